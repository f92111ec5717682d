//! What a game supplies. Everything here is pure, and none of it may panic: any id may name
//! someone who has left or whom the caller cannot see, and any frame may come from an import.

use std::fmt::Debug;

use serde::{Serialize, de::DeserializeOwned};
use utoipa::ToSchema;

use super::{
    ActionInfo, Check, Code, Combatant, Condition, ConditionInfo, Cost, Cx, Id, Input, Limits,
    Menu, Name, Next, Plan, Pool, Refusal, RollRequest, RulesetInfo, Sight, State, Topic,
    house::{Deed, HouseCheck},
};

/// Anything that is stored.
pub trait Data:
    Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}
impl<T> Data for T where
    T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

/// How a round's turns are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnStyle {
    /// The engine opens each turn, down the order.
    Initiative,
    /// Anyone still to act may go; a [`Plan`] says that it opens the turn.
    AnyOrder,
}

pub trait Ruleset: Clone + Debug + Default + PartialEq + Send + Sync + 'static {
    /// A character's numbers and gear.
    type Sheet: Data + ToSchema;
    /// What follows from a sheet, shown beside a stored character.
    type Derived: Serialize + ToSchema;
    /// The game's settings. Each has a default, and they share one object with the table's.
    type Settings: Data + Default + ToSchema;
    type Map: Data + ToSchema;
    /// One place on the map, as the GM's `set` replaces it.
    type Terrain: Data + ToSchema;
    type Position: Data + ToSchema;
    /// What it tracks for a combatant, beyond sheet, pools, conditions and position.
    type Fighter: Data + Default;
    type FighterView: Serialize + ToSchema;
    /// What it tracks for the fight as a whole.
    type Scene: Data + Default;
    type SceneView: Serialize + ToSchema;
    /// The catalog's list of gear.
    type Equipment: Serialize + ToSchema;
    /// An enum tagged by `type`, with named fields.
    type Action: Data + ToSchema;
    /// An enum tagged by `type`, with named fields, for what the core events do not cover.
    type Event: Data + ToSchema;
    type Frame: Data;

    // The catalog.

    const INFO: RulesetInfo;
    /// The JSON of a setup that starts at once.
    const EXAMPLE: &'static str;
    const TURNS: TurnStyle;
    /// Every pool that [`pools`](Self::pools) can give, for the catalog and for checking house rules.
    const POOLS: &'static [Topic];
    /// The pools that are a turn's or a round's budget, and so are not saved back to a character.
    const TURN_POOLS: &'static [&'static str];
    const CONDITIONS: &'static [ConditionInfo];
    /// The kinds of its windows.
    const PROMPTS: &'static [Topic];
    /// The topics of its questions to the GM, each with its wording; `{actor}` and `{target}`
    /// stand for those of the action.
    const QUESTIONS: &'static [Topic];
    /// Where the published rules are silent or unclear, and what Fray does.
    const RULINGS: &'static [Topic];
    /// The traits that a house rule's action can have.
    const TRAITS: &'static [Topic];
    /// The purposes of its rolls.
    const ROLLS: &'static [&'static str];
    /// How an action can come out. `success` and `failure` are among them.
    const OUTCOMES: &'static [&'static str];
    /// What a [`Modifier`](super::Modifier) can change; the first is the default.
    const MODIFIER_TARGETS: &'static [&'static str];
    /// Its refusals, beyond the common ones.
    const CODES: &'static [Code];

    fn actions() -> Vec<ActionInfo>;
    fn equipment() -> Self::Equipment;

    // Sheets and state.

    /// Refuses a sheet that breaks the rules, with a pointer from the sheet's root, and fills in
    /// what it leaves to the catalog or the settings. Doing so twice changes nothing more.
    fn admit(sheet: &mut Self::Sheet, settings: &Self::Settings) -> Result<(), Refusal>;
    fn derive(sheet: &Self::Sheet) -> Self::Derived;
    fn house_rules(sheet: &Self::Sheet) -> &super::house::HouseRules;
    /// A combatant's pools as they start. The engine refits their maximums whenever the sheet or
    /// the conditions change.
    fn pools(sheet: &Self::Sheet, conditions: &[Condition]) -> Vec<Pool>;
    /// Refuses settings or a map that break the rules or the limits, with a pointer from the
    /// setup's root. `before` holds the settings of a fight that has started.
    fn check_config(
        settings: &Self::Settings,
        map: Option<&Self::Map>,
        before: Option<&Self::Settings>,
        limits: &Limits,
    ) -> Result<(), Refusal>;
    /// Where `id` stands when it joins, is moved by the GM, or the map changes: `wanted`, if that
    /// is a place where it can be, or else a default if nothing is wanted.
    fn place(
        state: &State<Self>,
        id: &Id,
        wanted: Option<Self::Position>,
    ) -> Result<Option<Self::Position>, Refusal>;
    /// The map with some places replaced.
    fn reshape(map: Option<&Self::Map>, terrain: Vec<Self::Terrain>) -> Result<Self::Map, Refusal>;
    /// Folds one of its events. It runs no rule.
    fn apply(state: &mut State<Self>, event: &Self::Event) -> Result<(), Refusal>;
    /// Whether its own part of the state holds together: ids resolve, and ranges hold.
    fn validate(state: &State<Self>) -> Result<(), Refusal>;
    /// Whether a combatant still counts for its side.
    fn is_standing(combatant: &Combatant<Self>) -> bool;
    /// How much fight is left in a combatant who is standing, as a value and a maximum.
    fn vigor(combatant: &Combatant<Self>) -> (i32, i32);

    // Turns. A hook may emit events, and [`push`](Cx::push) a frame if it needs dice.

    /// Whether a combatant's turn comes up at all.
    fn takes_turns(combatant: &Combatant<Self>) -> bool;
    /// Called whenever nobody is left to act, so also at the start, in round 0. It leads to
    /// [`Cx::start_round`], at once or from a frame that rolls for the order.
    fn next_round(cx: &mut Cx<Self>);
    fn turn_started(_cx: &mut Cx<Self>, _id: &Id) {}
    fn turn_ending(_cx: &mut Cx<Self>, _id: &Id) {}
    /// Whether the open turn ends by itself, now that nothing is left to resolve.
    fn turn_is_over(state: &State<Self>, combatant: &Combatant<Self>) -> bool;
    /// What a combatant does when its time runs out. Its turn then ends, whatever this is.
    fn idle(check: &Check<Self>) -> Option<Self::Action>;
    /// Gives a newcomer to a started fight its place; the engine has put it last in the order,
    /// with no turn in this round. Someone may join while the opening rolls are still awaited.
    fn joined(cx: &mut Cx<Self>, id: &Id);
    /// Ends whatever rests on `id`, who is about to be removed, beyond the conditions that are
    /// [`bound`](ConditionInfo::bound) to it.
    fn leaving(_cx: &mut Cx<Self>, _id: &Id) {}
    /// Brings what follows from pools, conditions and positions into line: who is down, which
    /// holds have broken. Called after every chain, edit, order and house effect, in any status.
    fn reconcile(cx: &mut Cx<Self>);

    // Actions.

    fn action_type(action: &Self::Action) -> &'static str;
    /// The one judge of an action. An action that the occasion does not offer is
    /// [`not_triggered`](Check::not_triggered), before any other reason.
    fn check(check: &Check<Self>, action: &Self::Action) -> Result<Plan<Self>, Refusal>;
    /// Proposes actions for the occasion; the engine keeps those that pass `check`. If any form of
    /// an action type is legal, one must be proposed. Propose the illegal too, for their reasons.
    fn menu(check: &Check<Self>, menu: &mut Menu<Self>);
    /// What a pass means in a window of `frame`, if not doing nothing.
    fn default_answer(_frame: &Self::Frame, _actor: &Id) -> Option<Self::Action> {
        None
    }
    /// Tells the frame that asked of an answer, once it is paid for and before its own frame runs.
    fn answered(frame: &mut Self::Frame, actor: &Id, action: &Self::Action, cx: &mut Cx<Self>);
    /// Takes one step. `None` means that the action is lost, as when someone it needs has left.
    fn step(frame: &mut Self::Frame, input: Input, cx: &mut Cx<Self>) -> Option<Next<Self>>;
    /// Whether `frame` may yet offer `actor` this action, so that it is only `out_of_order` now.
    fn comes_later(
        state: &State<Self>,
        frame: &Self::Frame,
        actor: &Id,
        action: &Self::Action,
    ) -> bool;
    /// Sets off whatever of `id`'s waits for the GM's word, and says whether anything did.
    fn fire(_cx: &mut Cx<Self>, _id: &Id) -> bool {
        false
    }

    // House rules: a game supplies only their costs and checks.

    /// The price of an improvised action that names none.
    fn ordinary_cost() -> Cost;
    /// Refuses a check that names what the game lacks, with a pointer from the check's root.
    fn admit_check(check: &HouseCheck) -> Result<(), Refusal>;
    /// Judges a custom or improvised action by the game's economy, traits and range. Its frame
    /// opens the usual windows, rolls the check and goes on to [`Deed::aftermath`].
    fn check_deed(check: &Check<Self>, deed: Deed) -> Result<Plan<Self>, Refusal>;
    /// Takes `amount` from a pool as harm, where that means more than the loss. A frame that it
    /// returns does the work; otherwise the engine just lowers the pool.
    fn harm(_target: &Id, _pool: &Name, _amount: i32) -> Option<Self::Frame> {
        None
    }

    // What viewers see.

    /// The types of its events that only keep the books. Nobody is told them, and the spec omits them.
    const UNTOLD: &'static [&'static str] = &[];

    /// It may depend on nothing but its arguments, since it is sent only when they change.
    fn fighter_view(combatant: &Combatant<Self>, sight: &Sight<Self>) -> Self::FighterView;
    fn scene_view(state: &State<Self>, sight: &Sight<Self>) -> Self::SceneView;
    /// An event as a viewer may have it, and its one sentence; `None` if it is secret.
    fn tell(event: &Self::Event, sight: &Sight<Self>) -> Option<(Self::Event, String)>;
    /// What an option's button says, less its target, where the action's name is not enough.
    fn label(action: &Self::Action) -> Option<String>;
    /// What tells one of an option's choices from the rest, where its value is an object or a list.
    fn choice_label(_action: &Self::Action, _sight: &Sight<Self>) -> Option<String> {
        None
    }

    // Automatic play and odds.

    /// The pools whose loss is damage, unless it pays a cost.
    const VITALS: &'static [&'static str];
    /// The answers that follow from what a player can see of a foe. A preview keeps quiet about any
    /// other, such as an ability or a prepared action.
    const EVIDENT_ANSWERS: &'static [&'static str];

    /// A sensible legal action for the occasion. `None` passes, or idles.
    fn policy(check: &Check<Self>) -> Option<Self::Action>;
    /// Sorts the first dice of a roll that `frame` asked for into classes: any two runs of faces
    /// in one class must lead to the same fight, whatever the remaining dice show. Odds resolve one
    /// member of each class, so fewer classes are quicker.
    fn roll_class(
        state: &State<Self>,
        frame: &Self::Frame,
        roll: &RollRequest,
        faces: &[u8],
    ) -> Vec<i32>;
}
