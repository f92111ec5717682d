//! Fits an edition to the engine.

use super::{
    Combatant, Sky,
    action::Action,
    catalog,
    combatant::{self, Fighter, STANDING_FAST},
    dice::LIFE,
    edition::Edition,
    edition_schema::ForEdition,
    estimates,
    event::Event,
    judge::{self, house},
    map::{Map, Position, Span},
    menu, policy,
    resolve::{self, Frame, Test, saves},
    sheet::{ARMORY, Ability, Armament, Sheet},
    turns,
    view::{Derived, FighterView, SceneView},
};
use crate::engine::{
    effects::SaveRoll,
    judge::{Check, Menu, Plan},
    model::{Deed, Hit, HouseAction, Input, Next, Pool, State, Verdict},
    primitives::{Code, Condition, Cost, Id, Limits, Name, Refusal, RollRequest, refusal},
    resolve::Cx,
    rules::{HouseCheck, HouseRules, Passive, Timing},
    ruleset::{Autoplay, Board, GameCatalog, HouseRuleHooks, Ruleset, TurnStyle, Turns, Views},
    visibility::Sight,
};

impl<E: Edition> Ruleset for Sky<E> {
    type Sheet = ForEdition<E, Sheet>;
    type Settings = E::Settings;
    type Fighter = Fighter;
    type Scene = ();
    type Action = ForEdition<E, Action>;
    type Event = Event;
    type Frame = Frame;

    const CATALOG: GameCatalog = catalog::catalog::<E>();

    fn complete_sheet(sheet: &mut Self::Sheet, _: &Self::Settings) -> Result<(), Refusal> {
        sheet.inner.complete::<E>()
    }

    fn pools(sheet: &Self::Sheet, conditions: &[Condition]) -> Vec<Pool> {
        let stands_fast = conditions.iter().any(|condition| condition.name == STANDING_FAST);
        let raise =
            |name| if stands_fast && name == E::GUARD { sheet.attributes.strength } else { 0 };
        sheet
            .maximums::<E>()
            .map(|(name, max)| Pool::full(name, max.saturating_add(raise(name))))
            .into()
    }

    fn apply(state: &mut State<Self>, event: &Event) -> Result<(), Refusal> {
        event.apply(state)
    }

    fn validate_state(state: &State<Self>) -> Result<(), Refusal> {
        state
            .combatants()
            .try_for_each(|one| one.position_or_default().placed_on(state.map()).map(drop))
    }

    #[inline]
    fn sheet_effort(sheet: &Self::Sheet) -> usize {
        60 * sheet.custom_abilities.len() + 10 * (sheet.abilities.len() + sheet.arms.len())
    }

    #[inline]
    fn is_standing(combatant: &Combatant<E>) -> bool {
        combatant.has_life()
    }

    fn reconcile(cx: &mut Cx<Self>) {
        combatant::reconcile(cx);
    }

    fn action_type(action: &Self::Action) -> &'static str {
        action.verb.name()
    }

    fn check(check: &Check<Self>, action: &Self::Action) -> Result<Plan<Self>, Refusal> {
        judge::check(check, action)
    }

    fn menu(check: &Check<Self>, menu: &mut Menu<Self>) {
        menu::fill(check, menu);
    }

    fn answered(frame: &mut Frame, actor: &Id, action: &Self::Action, cx: &mut Cx<Self>) {
        frame.answered(actor, action.verb, cx);
    }

    fn step(frame: &mut Frame, input: Input, cx: &mut Cx<Self>) -> Option<Next<Self>> {
        frame.step(&input, cx)
    }

    fn comes_later(state: &State<Self>, frame: &Frame, actor: &Id, action: &Self::Action) -> bool {
        frame
            .act()
            .zip(state.get(actor))
            .is_some_and(|(act, owner)| act.may_yet_offer(state, owner, action.verb))
    }

    fn validate_settings(
        settings: &E::Settings,
        before: Option<&E::Settings>,
    ) -> Result<(), Refusal> {
        let preemption = |settings| E::shared_settings(settings).preemption;
        if before.is_some_and(|before| preemption(before) != preemption(settings)) {
            let refusal =
                refusal!(Code::INVALID, "`preemption` cannot change once the fight has started.");
            return Err(refusal.at("/preemption"));
        }
        Ok(())
    }
}

impl<E: Edition> Turns for Sky<E> {
    const TURNS: TurnStyle = TurnStyle::AnyOrder;

    fn takes_turns(combatant: &Combatant<E>) -> bool {
        !combatant.is_out()
    }

    fn next_round(cx: &mut Cx<Self>) {
        turns::next_round(cx);
    }

    fn rounds_until_turn(state: &State<Self>, combatant: &Combatant<E>, count: u32) -> u32 {
        turns::rounds_until_turn(state, combatant, count)
    }

    fn turn_is_over(state: &State<Self>, combatant: &Combatant<E>) -> bool {
        combatant.has_acted(state)
    }

    fn joined(cx: &mut Cx<Self>, id: &Id) {
        turns::joined(cx, id);
    }
}

impl<E: Edition> Board for Sky<E> {
    type Map = Map;
    type Terrain = Span;
    type Position = Position;

    fn describe(Position { span, height, feature }: &Position) -> String {
        let part = feature.map_or("open ground", |feature| feature.words());
        let height = if *height > 0 { format!(", at height {height}") } else { String::new() };
        format!("the {part} of span {span}{height}")
    }

    fn place(
        state: &State<Self>,
        _: &Id,
        wanted: Option<Position>,
    ) -> Result<Option<Position>, Refusal> {
        wanted.unwrap_or_default().placed_on(state.map()).map(Some)
    }

    fn changed_terrain(old: &Map, new: &Map) -> Vec<Span> {
        new.spans.iter().filter(|span| !old.spans.contains(span)).cloned().collect()
    }

    fn reshape(map: Option<&Map>, terrain: Vec<Span>) -> Result<Map, Refusal> {
        Ok(map.cloned().unwrap_or_default().with(terrain))
    }

    fn validate_map(map: &Map, limits: &Limits) -> Result<(), Refusal> {
        map.validate(limits)
    }
}

impl<E: Edition> HouseRuleHooks for Sky<E> {
    #[inline]
    fn house_rules(sheet: &ForEdition<E, Sheet>) -> &HouseRules {
        &sheet.house_rules
    }

    fn validate_check(check: &HouseCheck) -> Result<(), Refusal> {
        Test::of::<E>(check).map(drop)
    }

    fn check_house_action(check: &Check<Self>, deed: HouseAction) -> Result<Plan<Self>, Refusal> {
        house::plan(check, deed)
    }

    fn harm(target: &Id, pool: &Name, amount: i32) -> Option<Frame> {
        (pool == LIFE).then(|| Frame::Wound { target: target.clone(), amount })
    }

    fn damage(hit: Hit) -> Option<Frame> {
        Some(Frame::Hit(hit))
    }

    fn stat(sheet: &ForEdition<E, Sheet>, name: &str) -> Option<i32> {
        sheet.stat(name)
    }

    fn own_marks(sheet: &ForEdition<E, Sheet>) -> Vec<Name> {
        sheet.arms.iter().chain(&*ARMORY).flat_map(Armament::tags).cloned().collect()
    }

    fn has_in_hand(sheet: &ForEdition<E, Sheet>, mark: &str) -> bool {
        sheet.has_ready(mark)
    }

    #[inline]
    fn stock_passives(sheet: &ForEdition<E, Sheet>) -> impl Iterator<Item = &Passive> {
        sheet.rules::<E>().map(Ability::passive)
    }

    fn deed(frame: &Frame) -> Option<&dyn Deed> {
        Some(frame.act()?)
    }

    fn lets_answer(
        state: &State<Self>,
        frame: &Frame,
        owner: &Combatant<E>,
        rule: &Passive,
        timing: Timing,
    ) -> bool {
        frame.act().is_some_and(|act| act.lets_answer(state, owner, rule, timing))
    }

    fn chosen_pool(action: &ForEdition<E, Action>) -> Option<&Name> {
        action.pay.as_ref()
    }

    fn save_dice(
        state: &State<Self>,
        saver: &Combatant<E>,
        save: &SaveRoll,
    ) -> Option<RollRequest> {
        saves::request(state, saver, save)
    }

    fn read_save(cx: &mut Cx<Self>, save: &SaveRoll, input: &Input) -> Option<Verdict> {
        saves::read(cx, save, input)
    }
}

impl<E: Edition> Views for Sky<E> {
    type Derived = Derived;
    type FighterView = FighterView;
    type SceneView = SceneView;

    fn is_story(event: &Event) -> bool {
        !matches!(event, Event::Damaged { .. } | Event::AbilityUsed { .. })
    }
    type Equipment = catalog::Equipment;

    fn equipment() -> Self::Equipment {
        catalog::equipment::<E>()
    }

    fn derive(sheet: &ForEdition<E, Sheet>) -> Derived {
        Derived::new::<E>(sheet)
    }

    fn fighter_view(combatant: &Combatant<E>, sight: &Sight<Self>) -> FighterView {
        FighterView::new(combatant, sight)
    }

    fn scene_view(_: &State<Self>, _: &Sight<Self>) -> SceneView {
        SceneView {}
    }

    fn tell(event: &Event, sight: &Sight<Self>) -> Option<(Event, String)> {
        event.tell(sight)
    }

    fn label(action: &ForEdition<E, Action>) -> Option<String> {
        menu::label(action)
    }

    fn choice_label(action: &ForEdition<E, Action>, sight: &Sight<Self>) -> Option<String> {
        action.to.map(|to| menu::place_label(to, sight.state.map()))
    }
}

impl<E: Edition> Autoplay for Sky<E> {
    fn idle(check: &Check<Self>) -> Option<ForEdition<E, Action>> {
        policy::idle(check).map(Into::into)
    }

    fn policy(check: &Check<Self>) -> Option<ForEdition<E, Action>> {
        policy::choose(check).map(Into::into)
    }

    fn roll_class(_: &State<Self>, _: &Frame, roll: &RollRequest, faces: &[u8]) -> Vec<i32> {
        resolve::contenders(roll, faces)
    }

    fn save_class(_: &State<Self>, _: &SaveRoll, roll: &RollRequest, faces: &[u8]) -> Vec<i32> {
        resolve::contenders(roll, faces)
    }

    fn usual_damage(_: &State<Self>, attacker: &Combatant<E>) -> f64 {
        estimates::usual_damage(attacker)
    }

    fn attacks_forgone(_: &Cost, traits: &[Name]) -> f64 {
        f64::from(traits.iter().all(|own| own != catalog::FREE))
    }

    fn chance(roller: &Combatant<E>, check: &HouseCheck, target: Option<&Combatant<E>>) -> f64 {
        estimates::chance(roller, check, target)
    }

    fn likely_loss(
        _: &State<Self>,
        target: &Combatant<E>,
        form: &str,
        amount: f64,
    ) -> (&'static str, f64) {
        estimates::likely_loss(target, form, amount)
    }
}
