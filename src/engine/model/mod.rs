//! What a fight is: its state, the events that change it, and what is left to resolve.

mod action;
mod apply;
mod combatant;
mod config_change;
mod cue;
mod effort;
mod event;
mod fight;
mod frame;
mod ground;
mod house_action;
mod house_frame;
mod house_rules;
mod moment;
mod order;
mod passives;
mod pending;
mod rule_index;
mod scope;
mod settings;
mod standing_order;
mod state;

pub use action::{Action, CommonAction, Using};
pub(in crate::engine) use action::{IMPROVISE, is_common_type};
pub(in crate::engine) use apply::NOBODY;
pub use combatant::{Combatant, Original, Out, Pool, Profile, Summons};
pub use config_change::ConfigChange;
pub use cue::{Cue, CueOutcome};
pub use event::{Agent, COST, CoreEvent, Event, RecordEvent, RecordSummary, Verdict, damage};
pub use fight::{Fight, must_be_at};
pub use frame::{Amount, Input, Next, Question, Taken, Trigger, Window};
pub use ground::Zone;
pub use house_action::{HouseAction, Settled, Spread};
pub use house_frame::{Hit, HouseFrame, Invitation, PendingEffects};
pub use moment::Moment;
pub use order::Order;
pub use passives::{Circumstances, Deed, Engaged};
pub use pending::{
    Answer, Asks, Closed, HowClosed, Offer, OpenPrompt, Pending, PromptKey, Reply, StackItem, Task,
    Throw, Wait, WaitingFaces,
};
pub use scope::{Numbers, Scope};
pub use settings::{Config, Deadlines, FoeNumbers, Settings, TableSettings};
pub use standing_order::{StandingOrder, Willingness};
pub use state::{Progress, State, Status};
