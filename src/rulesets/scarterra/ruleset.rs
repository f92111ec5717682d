//! Fits the game to the engine.

use super::{
    Check, Combatant, Cx, Menu, Next, Plan, Scarterra, Sight, State,
    action::Action,
    catalog,
    combatant::{Fighter, can_act},
    event::Event,
    gear::{self, Damage},
    judge, menu,
    names::{A, A_FORGONE, B, HEALTH, WILLPOWER},
    policy,
    resolve::{self, Frame, Harm},
    settings::Settings,
    sheet::Sheet,
    turns, view,
};
use crate::engine::{
    model::{HouseAction, Input, Pool},
    primitives::{Condition, Cost, Id, Name, Refusal, RollRequest},
    rules::{HouseCheck, HouseRules},
    ruleset::{Autoplay, GameCatalog, HouseRuleHooks, NoBoard, Ruleset, Turns, Views},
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

    fn sheet_effort(sheet: &Sheet) -> usize {
        8 * sheet.weapons.len() + 2 * sheet.attributes.other.len()
    }

    fn is_standing(combatant: &Combatant) -> bool {
        can_act(combatant)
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

impl HouseRuleHooks for Scarterra {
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
}

impl Views for Scarterra {
    type Derived = view::Derived;
    type FighterView = view::FighterView;
    type SceneView = view::SceneView;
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
}
