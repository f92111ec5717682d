//! Fits the game to the engine.

use super::{
    Check, Combatant, Cx, Menu, Next, Plan, Scarterra, Sight, State,
    action::Action,
    catalog,
    combatant::{Fighter, is_standing},
    dice::Test,
    estimates,
    event::Event,
    gear::{self, Damage},
    judge, menu,
    names::{A, A_FORGONE, B, HEALTH, WILLPOWER},
    policy,
    resolve::{self, Frame, Harm, saves},
    settings::Settings,
    sheet::Sheet,
    turns, view,
};
use crate::engine::{
    effects::SaveRoll,
    model::{Deed, Hit, HouseAction, Input, Pool, Verdict},
    primitives::{Condition, Cost, Id, Name, Refusal, RollRequest},
    rules::{HouseCheck, HouseRules},
    ruleset::{Autoplay, GameCatalog, Geometry, HouseRuleHooks, NoBoard, Ruleset, Turns, Views},
};

impl Ruleset for Scarterra {
    type Sheet = Sheet;
    type Settings = Settings;
    type Fighter = Fighter;
    type Scene = ();
    type Action = Action;
    type Event = Event;
    type Frame = Frame;

    const CATALOG: GameCatalog = catalog::CATALOG;

    fn complete_sheet(sheet: &mut Sheet, settings: &Settings) -> Result<(), Refusal> {
        sheet.validate(settings)
    }

    fn pools(sheet: &Sheet, conditions: &[Condition]) -> Vec<Pool> {
        let forgone = conditions.iter().any(|condition| condition.name == A_FORGONE);
        vec![
            Pool::full(HEALTH, sheet.box_count()),
            Pool::full(WILLPOWER, sheet.willpower),
            Pool::full(A, 1),
            Pool::full(B, 1 + i32::from(forgone)),
        ]
    }

    fn apply(state: &mut State, event: &Event) -> Result<(), Refusal> {
        event.apply(state)
    }

    fn validate_state(state: &State) -> Result<(), Refusal> {
        state.combatants().try_for_each(|combatant| combatant.sheet.check_ranges())
    }

    #[inline]
    fn sheet_effort(sheet: &Sheet) -> usize {
        8 * sheet.weapons.len() + 2 * sheet.attributes.other.len()
    }

    #[inline]
    fn is_standing(combatant: &Combatant) -> bool {
        is_standing(combatant)
    }

    fn reconcile(cx: &mut Cx) {
        resolve::reconcile(cx);
    }

    fn action_type(action: &Action) -> &'static str {
        action.into()
    }

    fn check(check: &Check, action: &Action) -> Result<Plan, Refusal> {
        judge::check(check, action)
    }

    fn menu(check: &Check, menu: &mut Menu) {
        menu::propose(check, menu);
    }

    fn answered(frame: &mut Frame, _: &Id, action: &Action, _: &mut Cx) {
        if let (Frame::Sequence(sequence), Action::Waive {}) = (frame, action) {
            sequence.waive();
        }
    }

    fn step(frame: &mut Frame, input: Input, cx: &mut Cx) -> Option<Next> {
        frame.step(&input, cx)
    }

    fn comes_later(_: &State, frame: &Frame, actor: &Id, action: &Action) -> bool {
        matches!(frame, Frame::Act(act) if act.will_offer_defense(actor)) && action.defends()
    }

    fn validate_settings(settings: &Settings, _: Option<&Settings>) -> Result<(), Refusal> {
        settings.validate()
    }
}

impl Turns for Scarterra {
    fn next_round(cx: &mut Cx) {
        turns::next_round(cx);
    }

    fn turn_ending(cx: &mut Cx, id: &Id) {
        turns::forgo_unused_a(cx, id);
    }

    fn turn_is_over(state: &State, combatant: &Combatant) -> bool {
        state.settings().auto_end_turn && combatant.value(A) == 0
    }

    fn joined(cx: &mut Cx, id: &Id) {
        turns::joined(cx, id);
    }
}

impl NoBoard for Scarterra {}

impl Geometry for Scarterra {}

impl HouseRuleHooks for Scarterra {
    #[inline]
    fn house_rules(sheet: &Sheet) -> &HouseRules {
        &sheet.house_rules
    }

    fn ordinary_cost() -> Cost {
        Cost::of(A, 1)
    }

    fn validate_check(check: &HouseCheck) -> Result<(), Refusal> {
        judge::validate_check(check)
    }

    fn check_house_action(check: &Check, deed: HouseAction) -> Result<Plan, Refusal> {
        judge::check_house_action(check, deed)
    }

    fn harm(target: &Id, pool: &Name, amount: i32) -> Option<Frame> {
        let harm = || Harm::levels(target, Damage::Lethal, amount, "house_rule");
        (pool == HEALTH).then(|| Frame::Harm(harm()))
    }

    fn damage(hit: Hit) -> Option<Frame> {
        Harm::of(hit).map(Frame::Harm)
    }

    fn stat(sheet: &Sheet, name: &str) -> Option<i32> {
        (sheet.is_attribute(name) || sheet.abilities.contains_key(name))
            .then(|| sheet.term(name).amount)
    }

    fn own_stats(sheet: &Sheet) -> Vec<Name> {
        sheet.abilities.keys().chain(sheet.attributes.other.keys()).cloned().collect()
    }

    fn own_marks(sheet: &Sheet) -> Vec<Name> {
        sheet
            .carried()
            .chain(gear::weapons::WEAPONS.iter().map(|arms| arms.id))
            .map(Name::from)
            .collect()
    }

    fn has_in_hand(sheet: &Sheet, mark: &str) -> bool {
        sheet.wielded() == mark || mark == "shield" && sheet.shield.is_some()
    }

    fn deed(frame: &Frame) -> Option<&dyn Deed> {
        match frame {
            Frame::Sequence(sequence) => Some(sequence),
            Frame::Act(act) => Some(&**act),
            Frame::Harm(_) | Frame::Initiative(_) => None,
        }
    }

    fn save_dice(state: &State, saver: &Combatant, save: &SaveRoll) -> Option<RollRequest> {
        saves::test(state, save)?.request(&saver.id)
    }

    fn read_save(cx: &mut Cx, save: &SaveRoll, input: &Input) -> Option<Verdict> {
        saves::read(cx, save, input)
    }
}

impl Views for Scarterra {
    type Derived = view::Derived;
    type FighterView = view::FighterView;
    type SceneView = view::SceneView;

    fn is_story(event: &Event) -> bool {
        match event {
            Event::InitiativeSet { .. } | Event::LoadChanged { .. } => false,
            // An attack is told as it resolves, and a wound as the loss that it is.
            Event::PartBegan { action, .. } => !matches!(&**action, "attack" | "shoot" | "throw"),
            Event::Damaged { amount, .. } => amount.is_none_or(|levels| levels == 0),
            _ => true,
        }
    }
    type Equipment = gear::Equipment;

    fn equipment() -> Self::Equipment {
        gear::equipment()
    }

    fn derive(sheet: &Sheet) -> Self::Derived {
        view::derive(sheet, &Settings::default())
    }

    fn fighter_view(combatant: &Combatant, sight: &Sight) -> Self::FighterView {
        view::fighter(combatant, sight)
    }

    fn scene_view(_: &State, _: &Sight) -> Self::SceneView {
        view::SceneView {}
    }

    fn tell(event: &Event, sight: &Sight) -> Option<(Event, String)> {
        event.tell(sight)
    }

    fn label(action: &Action) -> Option<String> {
        view::label(action)
    }

    fn choice_label(action: &Action, sight: &Sight) -> Option<String> {
        view::parts_label(action, sight)
    }
}

impl Autoplay for Scarterra {
    fn idle(_: &Check) -> Option<Action> {
        Some(Action::EndTurn {})
    }

    fn policy(check: &Check) -> Option<Action> {
        policy::choose(check)
    }

    fn roll_class(_: &State, frame: &Frame, roll: &RollRequest, faces: &[u8]) -> Vec<i32> {
        frame.roll_class(faces, faces.len() == roll.dice.len())
    }

    fn save_class(state: &State, save: &SaveRoll, roll: &RollRequest, faces: &[u8]) -> Vec<i32> {
        saves::test(state, save)
            .map(|test| Test::class(test.tally(faces), faces.len() == roll.dice.len()))
            .unwrap_or_default()
    }

    fn usual_damage(state: &State, attacker: &Combatant) -> f64 {
        estimates::usual_damage(state, attacker)
    }

    /// A B action is most often a defense, which is worth less than an attack.
    fn attacks_forgone(cost: &Cost, _: &[Name]) -> f64 {
        f64::from(cost.get(A)) + 0.4 * f64::from(cost.get(B))
    }

    fn chance(roller: &Combatant, check: &HouseCheck, target: Option<&Combatant>) -> f64 {
        estimates::chance(roller, check, target)
    }

    fn likely_loss(
        state: &State,
        target: &Combatant,
        form: &str,
        amount: f64,
    ) -> (&'static str, f64) {
        (HEALTH, estimates::after_soak(state, target, form, amount))
    }
}
