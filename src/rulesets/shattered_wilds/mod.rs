//! Shattered Wilds: 2d12 checks on a hex map, with one pool of AP for actions and reactions.
//!
//! An action is a row of `table`, a variant in `action`, its conditions in `judge` and its effect
//! in `resolve`. Every action goes through the one sequence of windows in `resolve::stages`.

mod about;
mod action;
mod creature;
mod dice;
mod event;
mod fighter;
mod judge;
mod map;
mod menu;
mod policy;
mod resolve;
pub mod rest;
pub mod share;
mod sheet;
mod stated;
mod table;
mod tell;
mod turns;

use self::{
    action::Action,
    creature::{AP, DEAD, VITALS, VP},
    event::Event,
    fighter::{Fighter, FighterView, Scene},
    map::{Hex, Map, Terrain},
    resolve::{Frame, Harm, Opening, Signal},
    sheet::{ARMORY, Derived, Equipment, Sheet},
    stated::Settings,
    table::Kind,
};
use crate::engine::{
    self, ActionInfo, Code, Condition, ConditionInfo, Cost, Id, Input, Limits, Name, Pool, Refusal,
    RollRequest, Ruleset, RulesetInfo, Topic, TurnStyle,
    house::{Deed, HouseCheck, HouseRules},
    refusal,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShatteredWilds;

type Check<'a> = engine::Check<'a, ShatteredWilds>;
type Creature = engine::Combatant<ShatteredWilds>;
type Cx<'a> = engine::Cx<'a, ShatteredWilds>;
type Menu = engine::Menu<ShatteredWilds>;
type Next = engine::Next<ShatteredWilds>;
type Plan = engine::Plan<ShatteredWilds>;
type Sight<'a> = engine::Sight<'a, ShatteredWilds>;
type State = engine::State<ShatteredWilds>;

impl Ruleset for ShatteredWilds {
    type Sheet = Sheet;
    type Derived = Derived;
    type Settings = Settings;
    type Map = Map;
    type Terrain = Terrain;
    type Position = Hex;
    type Fighter = Fighter;
    type FighterView = FighterView;
    type Scene = Scene;
    type SceneView = Scene;
    type Equipment = Equipment;
    type Action = Action;
    type Event = Event;
    type Frame = Frame;

    const INFO: RulesetInfo = about::INFO;
    const EXAMPLE: &'static str = include_str!("../../../examples/shattered-wilds/encounter.json");
    const TURNS: TurnStyle = TurnStyle::Initiative;
    const POOLS: &'static [Topic] = about::POOLS;
    const TURN_POOLS: &'static [&'static str] = &[AP];
    const CONDITIONS: &'static [ConditionInfo] = about::CONDITIONS;
    const PROMPTS: &'static [Topic] = about::PROMPTS;
    const QUESTIONS: &'static [Topic] = about::QUESTIONS;
    const RULINGS: &'static [Topic] = about::RULINGS;
    const TRAITS: &'static [Topic] = about::TRAITS;
    const ROLLS: &'static [&'static str] =
        &[dice::INITIATIVE, dice::ATTACK, dice::DEFENSE, dice::CHECK, dice::RESISTANCE];
    const OUTCOMES: &'static [&'static str] = &[about::SUCCESS, about::FAILURE];
    const MODIFIER_TARGETS: &'static [&'static str] = &[dice::MODIFIER_TARGET];
    const CODES: &'static [Code] = about::CODES;

    fn actions() -> Vec<ActionInfo> {
        Kind::all().map(Kind::info).collect()
    }

    fn equipment() -> Equipment {
        Equipment { items: ARMORY.clone() }
    }

    fn admit(sheet: &mut Sheet, settings: &Settings) -> Result<(), Refusal> {
        sheet::admit(sheet, &settings.equipment)
    }

    fn derive(sheet: &Sheet) -> Derived {
        sheet.derived()
    }

    fn house_rules(sheet: &Sheet) -> &HouseRules {
        &sheet.house_rules
    }

    fn pools(sheet: &Sheet, conditions: &[Condition]) -> Vec<Pool> {
        sheet.pools(conditions)
    }

    fn check_config(
        _: &Settings,
        map: Option<&Map>,
        _: Option<&Settings>,
        limits: &Limits,
    ) -> Result<(), Refusal> {
        map.map_or(Ok(()), |map| map.check(limits.map_side)).map_err(|refusal| refusal.at("/map"))
    }

    fn place(state: &State, id: &Id, wanted: Option<Hex>) -> Result<Option<Hex>, Refusal> {
        map::place(state, id, wanted)
    }

    fn reshape(map: Option<&Map>, terrain: Vec<Terrain>) -> Result<Map, Refusal> {
        map.ok_or_else(|| refusal!(Code::INVALID, "This fight has no map to set terrain on."))?
            .reshaped(terrain)
    }

    fn apply(state: &mut State, event: &Event) -> Result<(), Refusal> {
        event.apply(state)
    }

    fn validate(state: &State) -> Result<(), Refusal> {
        fighter::validate(state)
    }

    fn is_standing(creature: &Creature) -> bool {
        !creature.is_down()
    }

    /// Any of three pools can fell it, so the emptiest counts.
    fn vigor(creature: &Creature) -> (i32, i32) {
        let pools = VITALS.into_iter().filter_map(|name| creature.pool(name));
        let emptiest =
            pools.min_by_key(|pool| i64::from(pool.value) * 1000 / i64::from(pool.max.max(1)));
        emptiest.map_or((0, 0), |pool| (pool.value, pool.max))
    }

    fn takes_turns(creature: &Creature) -> bool {
        !creature.has(DEAD)
    }

    fn next_round(cx: &mut Cx) {
        turns::next_round(cx);
    }

    fn turn_started(cx: &mut Cx, id: &Id) {
        resolve::lose_preparation(cx, id, "expired");
    }

    fn turn_ending(cx: &mut Cx, id: &Id) {
        turns::turn_ending(cx, id);
    }

    fn turn_is_over(state: &State, creature: &Creature) -> bool {
        turns::turn_is_over(state, creature)
    }

    fn idle(_: &Check) -> Option<Action> {
        Some(Action::EndTurn {})
    }

    fn joined(cx: &mut Cx, id: &Id) {
        turns::joined(cx, id);
    }

    fn leaving(cx: &mut Cx, id: &Id) {
        turns::leaving(cx, id);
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
        let waits = held.is_some_and(|held| matches!(held.trigger, fighter::Cue::Described { .. }));
        if waits {
            cx.push(Frame::Signal(Signal { holder: id.clone() }));
        }
        waits
    }

    fn ordinary_cost() -> Cost {
        Cost::of(AP, 1)
    }

    fn admit_check(check: &HouseCheck) -> Result<(), Refusal> {
        judge::house_test(check).map(drop)
    }

    fn check_deed(check: &Check, deed: Deed) -> Result<Plan, Refusal> {
        judge::check_deed(check, deed)
    }

    fn harm(target: &Id, pool: &Name, amount: i32) -> Option<Frame> {
        (pool == VP).then(|| Frame::Harm(Harm::new(target, pool, amount, "damage")))
    }

    const UNTOLD: &'static [&'static str] = &["acted"];

    fn fighter_view(creature: &Creature, sight: &Sight) -> FighterView {
        FighterView::of(creature, sight)
    }

    fn scene_view(state: &State, _: &Sight) -> Scene {
        state.game.clone()
    }

    fn tell(event: &Event, sight: &Sight) -> Option<(Event, String)> {
        tell::tell(event, sight)
    }

    fn label(action: &Action) -> Option<String> {
        tell::label(action)
    }

    fn choice_label(action: &Action, sight: &Sight) -> Option<String> {
        tell::choice_label(action, sight)
    }

    const VITALS: &'static [&'static str] = &VITALS;
    const EVIDENT_ANSWERS: &'static [&'static str] = &[
        "basic_defense",
        "dodge",
        "shield_block",
        "take_cover",
        "steel_conviction",
        "shrug_off",
        "karmic_resistance",
        "resist_inspiration",
        "opportunity_attack",
        "flank",
        "taunt",
    ];

    fn policy(check: &Check) -> Option<Action> {
        policy::policy(check)
    }

    fn roll_class(state: &State, frame: &Frame, roll: &RollRequest, faces: &[u8]) -> Vec<i32> {
        let own =
            frame.act().filter(|act| act.actor == roll.by).and_then(|act| act.contest.as_ref());
        let (added, active) =
            own.map(|contest| (contest.added, contest.against.is_some())).unwrap_or_default();
        dice::class(state, roll, faces, added, active)
    }
}
