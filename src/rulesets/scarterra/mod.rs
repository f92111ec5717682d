//! Scarterra d10: pools of ten-sided dice, an A action on one's turn and a B action at any time.
//!
//! The two slots are pools, and what lasts for a round (a defense and its bank, a forgone A) is a
//! condition, so the GM's `set` reaches all of it. Positions are not tracked.

mod act;
mod action;
mod armor;
mod attributes;
mod catalog;
mod damage;
mod defense;
mod dice;
mod draft;
mod event;
mod frame;
mod gear;
mod health;
mod house;
mod menu;
mod names;
mod parts;
mod policy;
mod rounds;
mod settings;
mod sheet;
mod slots;
mod view;

use crate::engine::{
    self, ActionInfo, Code, Condition, ConditionInfo, Cost, Id, Input, Limits, Name, Pool, Refusal,
    RollRequest, Ruleset, RulesetInfo, Topic, TurnStyle,
    house::{Deed, HouseCheck, HouseRules},
};
use action::Action;
use event::Event;
use frame::Frame;
use names::{A, A_FORGONE, B, HEALTH, WILLPOWER};
use settings::{Nowhere, Settings};
use sheet::Sheet;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scarterra;

type Check<'a> = engine::Check<'a, Scarterra>;
type Combatant = engine::Combatant<Scarterra>;
type Cx<'a> = engine::Cx<'a, Scarterra>;
type Menu = engine::Menu<Scarterra>;
type Next = engine::Next<Scarterra>;
type Plan = engine::Plan<Scarterra>;
type Sight<'a> = engine::Sight<'a, Scarterra>;
type State = engine::State<Scarterra>;

impl Ruleset for Scarterra {
    type Sheet = Sheet;
    type Derived = view::Derived;
    type Settings = Settings;
    type Map = Nowhere;
    type Terrain = Nowhere;
    type Position = Nowhere;
    type Fighter = event::Fighter;
    type FighterView = view::FighterView;
    type Scene = ();
    type SceneView = view::SceneView;
    type Equipment = gear::Equipment;
    type Action = Action;
    type Event = Event;
    type Frame = Frame;

    const INFO: RulesetInfo = catalog::INFO;
    const EXAMPLE: &'static str = include_str!("../../../examples/scarterra/encounter.json");
    const TURNS: TurnStyle = TurnStyle::Initiative;
    const POOLS: &'static [Topic] = catalog::POOLS;
    const TURN_POOLS: &'static [&'static str] = &[A, B];
    const CONDITIONS: &'static [ConditionInfo] = catalog::CONDITIONS;
    const PROMPTS: &'static [Topic] = catalog::PROMPTS;
    const QUESTIONS: &'static [Topic] = catalog::QUESTIONS;
    const RULINGS: &'static [Topic] = catalog::RULINGS;
    const TRAITS: &'static [Topic] = catalog::TRAITS;
    const ROLLS: &'static [&'static str] = catalog::ROLLS;
    const OUTCOMES: &'static [&'static str] = &["success", "failure", "botch"];
    const MODIFIER_TARGETS: &'static [&'static str] = &["dice", "difficulty", "successes"];
    const CODES: &'static [Code] = names::CODES;

    fn actions() -> Vec<ActionInfo> {
        catalog::actions()
    }

    fn equipment() -> Self::Equipment {
        gear::equipment()
    }

    fn admit(sheet: &mut Sheet, settings: &Settings) -> Result<(), Refusal> {
        sheet.admit(settings)
    }

    fn derive(sheet: &Sheet) -> Self::Derived {
        view::derive(sheet, &Settings::default())
    }

    fn house_rules(sheet: &Sheet) -> &HouseRules {
        &sheet.house_rules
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

    fn check_config(
        settings: &Settings,
        map: Option<&Nowhere>,
        _: Option<&Settings>,
        _: &Limits,
    ) -> Result<(), Refusal> {
        settings.admit().map_err(|refusal| refusal.at("/settings"))?;
        map.map_or(Ok(()), |_| Err(Nowhere::refusal().at("/map")))
    }

    fn place(_: &State, _: &Id, wanted: Option<Nowhere>) -> Result<Option<Nowhere>, Refusal> {
        wanted.map_or(Ok(None), |_| Err(Nowhere::refusal()))
    }

    fn reshape(_: Option<&Nowhere>, _: Vec<Nowhere>) -> Result<Nowhere, Refusal> {
        Err(Nowhere::refusal())
    }

    fn apply(state: &mut State, event: &Event) -> Result<(), Refusal> {
        event.apply(state)
    }

    fn validate(state: &State) -> Result<(), Refusal> {
        state.combatants().try_for_each(|combatant| combatant.sheet.check_ranges())
    }

    fn is_standing(combatant: &Combatant) -> bool {
        health::can_act(combatant)
    }

    fn vigor(combatant: &Combatant) -> (i32, i32) {
        (combatant.value(HEALTH), combatant.sheet.box_count())
    }

    fn takes_turns(combatant: &Combatant) -> bool {
        health::can_act(combatant)
    }

    fn next_round(cx: &mut Cx) {
        rounds::next_round(cx);
    }

    fn turn_ending(cx: &mut Cx, id: &Id) {
        rounds::forgo_unused_a(cx, id);
    }

    fn turn_is_over(state: &State, combatant: &Combatant) -> bool {
        state.settings().auto_end_turn && combatant.value(A) == 0
    }

    fn idle(_: &Check) -> Option<Action> {
        Some(Action::EndTurn {})
    }

    fn joined(cx: &mut Cx, id: &Id) {
        rounds::joined(cx, id);
    }

    fn reconcile(cx: &mut Cx) {
        health::reconcile(cx);
    }

    fn action_type(action: &Action) -> &'static str {
        action.into()
    }

    fn check(check: &Check, action: &Action) -> Result<Plan, Refusal> {
        slots::check(check, action)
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

    fn ordinary_cost() -> Cost {
        Cost::of(A, 1)
    }

    fn admit_check(check: &HouseCheck) -> Result<(), Refusal> {
        house::admit_check(check)
    }

    fn check_deed(check: &Check, deed: Deed) -> Result<Plan, Refusal> {
        house::check_deed(check, deed)
    }

    fn harm(target: &Id, pool: &Name, amount: i32) -> Option<Frame> {
        let harm = || damage::Harm::levels(target, health::Damage::Lethal, amount, "house_rule");
        (pool == HEALTH).then(|| Frame::Harm(harm()))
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

    const VITALS: &'static [&'static str] = &[HEALTH];
    const EVIDENT_ANSWERS: &'static [&'static str] = &["dodge", "parry", "block"];

    fn policy(check: &Check) -> Option<Action> {
        policy::choose(check)
    }

    fn roll_class(_: &State, frame: &Frame, roll: &RollRequest, faces: &[u8]) -> Vec<i32> {
        frame.roll_class(faces, faces.len() == roll.dice.len())
    }
}
