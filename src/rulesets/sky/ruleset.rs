//! Fits an edition to the engine.

use super::{
    Character, Edition, Sky, catalog,
    data::{AWARENESS, Action, ActionDie, LIFE, Map, Position, SPIRIT, STAMINA, Sheet, Span},
    event::Event,
    judge::{self, house},
    menu, policy,
    resolve::{self, Frame, IDEAL, RESULT, STRUGGLE, rounds},
    states::{
        self, BOLSTERED, DEAD, DEFEATED, DYING, EVADING, Fighter, HIDDEN, RECEPTIVE, STABLE,
        STANDING_FAST,
    },
    tailor::Tailored,
    view::{Derived, FighterView, SceneView},
};
use crate::engine::{
    ActionInfo, Check, Code, Condition, ConditionInfo, Cost, Cx, Id, Input, Limits, Menu, Name,
    Next, Plan, Pool, Refusal, RollRequest, Ruleset, RulesetInfo, Sight, State, Topic, TurnStyle,
    house::{Deed, HouseCheck, HouseRules},
    refusal,
};

impl<E: Edition> Ruleset for Sky<E> {
    type Sheet = Tailored<E, Sheet>;
    type Derived = Derived;
    type Settings = E::Settings;
    type Map = Map;
    type Terrain = Span;
    type Position = Position;
    type Fighter = Fighter;
    type FighterView = FighterView;
    type Scene = ();
    type SceneView = SceneView;
    type Equipment = catalog::Equipment;
    type Action = Tailored<E, Action>;
    type Event = Event;
    type Frame = Frame;

    const INFO: RulesetInfo = E::INFO;
    const EXAMPLE: &'static str = E::EXAMPLE;
    const TURNS: TurnStyle = TurnStyle::AnyOrder;
    const POOLS: &'static [Topic] = &[
        Topic::new(LIFE, "At 0 a foe is defeated, and a hero is dying."),
        Topic::new(E::GUARD, "What an attack must beat to hit. Hits and blocks wear it down."),
        Topic::new(STAMINA, "What a brace must beat."),
        Topic::new(SPIRIT, "What a compel must beat. It pays for ideals."),
        Topic::new(AWARENESS, "What a maneuver must beat."),
    ];
    const TURN_POOLS: &'static [&'static str] = &[];
    const CONDITIONS: &'static [ConditionInfo] = &[
        ConditionInfo::new(E::HELD, "Held by its source, and locked: no movement, maneuvers, shots or long weapons. The holder attacks it with brace advantage, and it attacks the holder with brace disadvantage.").per_source(),
        ConditionInfo::new(HIDDEN, "Enemies cannot target it, and it attacks with maneuver advantage. It needs cover."),
        ConditionInfo::new(STANDING_FAST, "Its defense against attacks can pass the maximum by its Strength, and blocking a melee attack offers a Shove. The rank is the roll.").private(),
        ConditionInfo::new(EVADING, "A Maneuver roll comes off each attack on it. It makes no counters."),
        ConditionInfo::new(BOLSTERED, "Its next Stand fast or Survive comes to at least the rank.").private(),
        ConditionInfo::new(RECEPTIVE, "Not hostile, so an enemy can Persuade it. The GM sets this."),
        ConditionInfo::new(DYING, "A hero at 0 life, who can only try to Survive.").lasting(),
        ConditionInfo::new(STABLE, "A hero at 0 life, who can try to Return, or forego.").lasting(),
        ConditionInfo::new(DEAD, "Takes no more part, until the GM clears this.").lasting(),
        ConditionInfo::new(DEFEATED, "A foe at 0 life."),
    ];
    const PROMPTS: &'static [Topic] = &[
        Topic::new("reaction", "One reaction to an action whose dice have fallen."),
        Topic::new(E::FOLLOWING, "One action that follows from your own."),
        Topic::new("counter", "One action aimed back at whoever has just acted."),
        Topic::new(IDEAL, "The last chance to invoke an ideal on a roll."),
        Topic::new(STRUGGLE, "Pay 1 point of a defense to win the struggle, or pass to lose it."),
    ];
    const QUESTIONS: &'static [Topic] = &[
        Topic::new("ideal_die", "Which die does {actor}'s invocation earn?"),
        Topic::new("damage", "How much life does {actor}'s hit take from {target}?"),
    ];
    const RULINGS: &'static [Topic] = E::RULINGS;
    const TRAITS: &'static [Topic] = house::TRAITS;
    const ROLLS: &'static [&'static str] =
        &["attack", "brace", "compel", "maneuver", "evade", E::OPENING_ROLL, IDEAL];
    const OUTCOMES: &'static [&'static str] = &["success", "struggle", "failure"];
    const MODIFIER_TARGETS: &'static [&'static str] = &[
        RESULT,
        ActionDie::Attack.advantage(),
        ActionDie::Brace.advantage(),
        ActionDie::Compel.advantage(),
        ActionDie::Maneuver.advantage(),
    ];
    const CODES: &'static [Code] = &[];

    fn actions() -> Vec<ActionInfo> {
        catalog::actions::<E>()
    }

    fn equipment() -> Self::Equipment {
        catalog::equipment::<E>()
    }

    fn admit(sheet: &mut Self::Sheet, _: &Self::Settings) -> Result<(), Refusal> {
        sheet.inner.admit::<E>()
    }

    fn derive(sheet: &Self::Sheet) -> Derived {
        Derived::new::<E>(sheet)
    }

    fn house_rules(sheet: &Self::Sheet) -> &HouseRules {
        &sheet.house_rules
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

    fn check_config(
        settings: &Self::Settings,
        map: Option<&Map>,
        before: Option<&Self::Settings>,
        limits: &Limits,
    ) -> Result<(), Refusal> {
        if before.is_some_and(|before| E::table(before).preemption != E::table(settings).preemption)
        {
            let refusal =
                refusal!(Code::INVALID, "`preemption` cannot change once the fight has started.");
            return Err(refusal.at("/settings/preemption"));
        }
        map.map_or(Ok(()), |map| map.admit(limits)).map_err(|refusal| refusal.at("/map"))
    }

    fn place(
        state: &State<Self>,
        _: &Id,
        wanted: Option<Position>,
    ) -> Result<Option<Position>, Refusal> {
        wanted.unwrap_or_default().admit(state.map()).map(Some)
    }

    fn reshape(map: Option<&Map>, terrain: Vec<Span>) -> Result<Map, Refusal> {
        Ok(map.cloned().unwrap_or_default().with(terrain))
    }

    fn apply(state: &mut State<Self>, event: &Event) -> Result<(), Refusal> {
        event.apply(state)
    }

    fn validate(state: &State<Self>) -> Result<(), Refusal> {
        state.combatants().try_for_each(|one| one.spot().admit(state.map()).map(drop))
    }

    fn is_standing(combatant: &Character<E>) -> bool {
        combatant.is_up()
    }

    fn vigor(combatant: &Character<E>) -> (i32, i32) {
        (combatant.value(LIFE), combatant.sheet.life)
    }

    fn takes_turns(combatant: &Character<E>) -> bool {
        !combatant.is_out()
    }

    fn next_round(cx: &mut Cx<Self>) {
        rounds::next_round(cx);
    }

    fn turn_is_over(state: &State<Self>, combatant: &Character<E>) -> bool {
        combatant.has_acted(state)
    }

    fn idle(check: &Check<Self>) -> Option<Self::Action> {
        policy::idle(check).map(Into::into)
    }

    fn joined(cx: &mut Cx<Self>, id: &Id) {
        rounds::joined(cx, id);
    }

    fn reconcile(cx: &mut Cx<Self>) {
        states::reconcile(cx);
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

    fn ordinary_cost() -> Cost {
        Cost::default()
    }

    fn admit_check(check: &HouseCheck) -> Result<(), Refusal> {
        house::test::<E>(check).map(drop)
    }

    fn check_deed(check: &Check<Self>, deed: Deed) -> Result<Plan<Self>, Refusal> {
        house::plan(check, deed)
    }

    fn harm(target: &Id, pool: &Name, amount: i32) -> Option<Frame> {
        (pool == LIFE).then(|| Frame::Wound { target: target.clone(), amount })
    }

    const UNTOLD: &'static [&'static str] = &["acted"];

    fn fighter_view(combatant: &Character<E>, sight: &Sight<Self>) -> FighterView {
        FighterView::new(combatant, sight)
    }

    fn scene_view(_: &State<Self>, _: &Sight<Self>) -> SceneView {
        SceneView {}
    }

    fn tell(event: &Event, sight: &Sight<Self>) -> Option<(Event, String)> {
        event.tell(sight)
    }

    fn label(action: &Self::Action) -> Option<String> {
        menu::label(action)
    }

    fn choice_label(action: &Self::Action, sight: &Sight<Self>) -> Option<String> {
        action.to.map(|to| menu::place_label(to, sight.state.map()))
    }

    const VITALS: &'static [&'static str] = &[LIFE];
    const EVIDENT_ANSWERS: &'static [&'static str] = &["pay"];

    fn policy(check: &Check<Self>) -> Option<Self::Action> {
        policy::choose(check).map(Into::into)
    }

    fn roll_class(_: &State<Self>, _: &Frame, roll: &RollRequest, faces: &[u8]) -> Vec<i32> {
        resolve::contenders(roll, faces)
    }
}
