//! Fits the game to the engine.

use super::{
    Check, Combatant, Cx, Menu, Next, Plan, ShatteredWilds, Sight, State,
    action::{Action, Form, Spend},
    catalog::{self, FEATS, FORMS, Feat, Kind, SPELLS},
    combatant::{AP, DEAD, VITALS, VP},
    dice,
    event::Event,
    fighter::{self, Fighter, PreparedTrigger, Scene},
    judge,
    map::{self, Hex, Map, Terrain},
    menu, policy,
    resolve::{self, Frame, Harm, Opening, Signal, lose_preparation},
    settings::Settings,
    sheet::{self, ARMORY, Derived, Equipment, Sheet},
    turns,
    view::{self, FighterView},
};
use crate::engine::{
    effects::SaveRoll,
    model::{Deed, Hit, HouseAction, Input, Pool, Verdict},
    primitives::{Code, Condition, Cost, Id, Limits, Name, Refusal, RollRequest, refusal},
    rules::{CustomAction, HouseCheck, HouseRules},
    ruleset::{Autoplay, Board, GameCatalog, HouseRuleHooks, Ruleset, Turns, Views},
};

impl Ruleset for ShatteredWilds {
    type Sheet = Sheet;
    type Settings = Settings;
    type Fighter = Fighter;
    type Scene = Scene;
    type Action = Action;
    type Event = Event;
    type Frame = Frame;

    const CATALOG: GameCatalog = catalog::CATALOG;

    fn complete_sheet(sheet: &mut Sheet, settings: &Settings) -> Result<(), Refusal> {
        sheet::complete_sheet(sheet, &settings.equipment)
    }

    fn pools(sheet: &Sheet, conditions: &[Condition]) -> Vec<Pool> {
        sheet.pools(conditions)
    }

    fn apply(state: &mut State, event: &Event) -> Result<(), Refusal> {
        event.apply(state)
    }

    fn validate_state(state: &State) -> Result<(), Refusal> {
        state.combatants().try_for_each(|creature| creature.sheet.validate_overrides())?;
        fighter::validate(state)
    }

    #[inline]
    fn sheet_effort(sheet: &Sheet) -> usize {
        8 * sheet.equipment.len()
            + 4 * sheet.specializations.len()
            + sheet.training().rules.passives.len()
    }

    fn retrieve_gear(state: &State, sheet: &mut Sheet, came_with: &Sheet) {
        state.game.retrieve(sheet, came_with);
    }

    #[inline]
    fn is_standing(creature: &Combatant) -> bool {
        !creature.is_down()
    }

    fn reconcile(cx: &mut Cx) {
        resolve::reconcile(cx);
    }

    fn action_type(action: &Action) -> &'static str {
        action.kind().id()
    }

    fn check(check: &Check, action: &Action) -> Result<Plan, Refusal> {
        judge::check(check, action)
    }

    fn menu(check: &Check, menu: &mut Menu) {
        menu::menu(check, menu);
    }

    fn default_answer(frame: &Frame, actor: &Id) -> Option<Action> {
        (frame.opening() == Some(Opening::Defense))
            .then(|| Action::plain(Kind::BasicDefense, actor))
    }

    fn answered(frame: &mut Frame, actor: &Id, action: &Action, cx: &mut Cx) {
        frame.answered(actor, action, cx);
    }

    fn step(frame: &mut Frame, input: Input, cx: &mut Cx) -> Option<Next> {
        frame.step(&input, cx)
    }

    fn comes_later(state: &State, frame: &Frame, actor: &Id, action: &Action) -> bool {
        frame.may_offer(state, actor, action.kind())
    }

    fn fire(cx: &mut Cx, id: &Id) -> bool {
        let held = cx.get(id).and_then(|holder| holder.game.prepared.as_ref());
        let waits =
            held.is_some_and(|held| matches!(held.trigger, PreparedTrigger::Described { .. }));
        if waits {
            cx.push(Frame::Signal(Signal { holder: id.clone() }));
        }
        waits
    }
}

impl Turns for ShatteredWilds {
    fn takes_turns(creature: &Combatant) -> bool {
        !creature.has(DEAD)
    }

    fn next_round(cx: &mut Cx) {
        turns::next_round(cx);
    }

    fn turn_started(cx: &mut Cx, id: &Id) {
        lose_preparation(cx, id, "expired");
    }

    fn turn_ending(cx: &mut Cx, id: &Id) {
        turns::turn_ending(cx, id);
    }

    fn fight_ending(cx: &mut Cx) {
        turns::fight_ending(cx);
    }

    fn turn_is_over(state: &State, creature: &Combatant) -> bool {
        turns::turn_is_over(state, creature)
    }

    fn joined(cx: &mut Cx, id: &Id) {
        turns::joined(cx, id);
    }

    fn leaving(cx: &mut Cx, id: &Id) {
        turns::leaving(cx, id);
    }
}

impl Board for ShatteredWilds {
    type Map = Map;
    type Terrain = Terrain;
    type Position = Hex;

    fn place(state: &State, id: &Id, wanted: Option<Hex>) -> Result<Option<Hex>, Refusal> {
        map::place(state, id, wanted)
    }

    fn describe(position: &Hex) -> String {
        position.to_string()
    }

    fn path(frame: &Frame) -> &[Hex] {
        frame.act().and_then(|act| act.route.as_ref()).map_or(&[], |route| &route.path)
    }

    fn changed_terrain(old: &Map, new: &Map) -> Vec<Terrain> {
        new.changes_from(old)
    }

    fn reshape(map: Option<&Map>, terrain: Vec<Terrain>) -> Result<Map, Refusal> {
        map.ok_or_else(|| refusal!(Code::INVALID, "This fight has no map to set terrain on."))?
            .reshaped(terrain)
    }

    fn validate_map(map: &Map, limits: &Limits) -> Result<(), Refusal> {
        map.check(limits.map_side)
    }
}

impl HouseRuleHooks for ShatteredWilds {
    #[inline]
    fn house_rules(sheet: &Sheet) -> &HouseRules {
        &sheet.house_rules
    }

    fn ordinary_cost() -> Cost {
        Cost::of(AP, 1)
    }

    fn validate_check(check: &HouseCheck) -> Result<(), Refusal> {
        judge::house_test(check).map(drop)
    }

    fn check_house_action(check: &Check, deed: HouseAction) -> Result<Plan, Refusal> {
        judge::check_house_action(check, deed)
    }

    fn harm(target: &Id, pool: &Name, amount: i32) -> Option<Frame> {
        (pool == VP).then(|| Frame::Harm(Harm::new(target, pool, amount, "damage")))
    }

    fn damage(hit: Hit) -> Option<Frame> {
        Some(Frame::Harm(Harm::of(hit)))
    }

    fn stat(sheet: &Sheet, name: &str) -> Option<i32> {
        sheet.number(name)
    }

    fn own_marks(sheet: &Sheet) -> Vec<Name> {
        sheet
            .equipment
            .iter()
            .chain(&*ARMORY)
            .map(|item| item.id.clone())
            .chain(
                SPELLS.iter().map(|spell| &spell.rule).chain(&*FORMS).map(|rule| rule.id.clone()),
            )
            .chain(FEATS.iter().flat_map(Feat::rule_ids).cloned())
            .collect()
    }

    fn stock_rules(sheet: &Sheet) -> impl Iterator<Item = &HouseRules> + Clone {
        sheet.stock_rules()
    }

    fn gear_rules(sheet: &Sheet) -> Vec<(String, &HouseRules)> {
        let items = sheet.equipment.iter().enumerate();
        items
            .filter_map(|(index, item)| {
                Some((format!("/equipment/{index}/house_rules"), item.house_rules.as_deref()?))
            })
            .collect()
    }

    fn sheet_under(sheet: &Sheet, settings: &Settings) -> Option<Sheet> {
        sheet.with_feats(settings.feats)
    }

    fn reserves(action: &str) -> bool {
        Kind::all().any(|kind| kind.id() == action && !kind.came_with_feats())
    }

    fn rule_of<'a>(
        state: &'a State,
        actor: &'a Combatant,
        action: &Action,
    ) -> Option<&'a CustomAction> {
        match action {
            Action::Cast { spell, .. } => judge::spell_rule(state, actor, spell),
            Action::Channel { form, .. } => form.and_then(Form::rule),
            _ => None,
        }
    }

    fn has_in_hand(sheet: &Sheet, mark: &str) -> bool {
        sheet.has_ready(mark)
    }

    fn deed(frame: &Frame) -> Option<&dyn Deed> {
        Some(frame.act()?)
    }

    fn validate_save(check: &HouseCheck) -> Result<(), Refusal> {
        judge::validate_save(check)
    }

    fn save_dice(_: &State, saver: &Combatant, _: &SaveRoll) -> Option<RollRequest> {
        Some(dice::request(&saver.id, dice::RESISTANCE, Spend::default()))
    }

    fn read_save(cx: &mut Cx, save: &SaveRoll, input: &Input) -> Option<Verdict> {
        resolve::read_save(cx, save, input)
    }
}

impl Views for ShatteredWilds {
    type Derived = Derived;
    type FighterView = FighterView;
    type SceneView = Scene;

    fn is_story(event: &Event) -> bool {
        !matches!(
            event,
            Event::InitiativeSet { .. }
                | Event::MovementBanked { .. }
                | Event::DamagePending { .. }
                | Event::LoadChanged { .. }
                | Event::SpellHeld { .. }
        )
    }
    type Equipment = Equipment;

    fn equipment() -> Equipment {
        Equipment {
            items: ARMORY.clone(),
            feats: FEATS.clone(),
            spells: SPELLS.clone(),
            forms: FORMS.clone(),
        }
    }

    fn derive(sheet: &Sheet) -> Derived {
        sheet.derived()
    }

    fn fighter_view(creature: &Combatant, sight: &Sight) -> FighterView {
        FighterView::of(creature, sight)
    }

    fn scene_view(state: &State, _: &Sight) -> Scene {
        state.game.clone()
    }

    fn tell(event: &Event, sight: &Sight) -> Option<(Event, String)> {
        view::tell(event, sight)
    }

    fn label(action: &Action) -> Option<String> {
        view::label(action)
    }

    fn choice_label(action: &Action, sight: &Sight) -> Option<String> {
        view::choice_label(action, sight)
    }
}

impl Autoplay for ShatteredWilds {
    fn idle(_: &Check) -> Option<Action> {
        Some(Action::EndTurn {})
    }

    fn policy(check: &Check) -> Option<Action> {
        policy::policy(check)
    }

    fn roll_class(state: &State, frame: &Frame, roll: &RollRequest, faces: &[u8]) -> Vec<i32> {
        let own = frame
            .act()
            .filter(|act| act.actor == roll.by && act.purpose() == Some(&roll.purpose))
            .and_then(|act| act.contest.as_ref());
        let (added, active) =
            own.map(|contest| (contest.added, contest.against.is_some())).unwrap_or_default();
        dice::class(state, roll, faces, added, active || roll.purpose == dice::ATTUNEMENT)
    }

    fn save_class(state: &State, _: &SaveRoll, roll: &RollRequest, faces: &[u8]) -> Vec<i32> {
        dice::class(state, roll, faces, Spend::default(), false)
    }

    fn usual_damage(_: &State, attacker: &Combatant) -> f64 {
        policy::estimates::usual_damage(attacker)
    }

    fn appraise(check: &Check, rule: &Name) -> Option<f64> {
        policy::appraise(check, rule)
    }

    fn attacks_forgone(cost: &Cost, _: &[Name]) -> f64 {
        f64::from(cost.get(AP)) / f64::from(Kind::Strike.price(AP))
    }

    fn chance(roller: &Combatant, check: &HouseCheck, target: Option<&Combatant>) -> f64 {
        policy::estimates::chance(roller, check, target)
    }

    fn likely_loss(_: &State, _: &Combatant, form: &str, amount: f64) -> (&'static str, f64) {
        (VITALS.into_iter().find(|pool| *pool == form).unwrap_or(VP), amount)
    }
}
