//! What a fight is: its state, the events that change it, and what is left to resolve.

mod action;
mod apply;
mod combatant;
mod config_change;
mod effort;
mod event;
mod fight;
mod frame;
mod house_frame;
mod house_rules;
mod pending;
mod settings;
mod standing_order;
mod state;

pub use action::{Action, CommonAction, Order};
pub(in crate::engine) use action::{IMPROVISE, is_common_type};
pub use combatant::{Combatant, Pool, Profile};
pub use config_change::ConfigChange;
pub use event::{Agent, COST, CoreEvent, Event, RecordEvent, RecordSummary, Verdict, damage};
pub use fight::{Fight, must_be_at};
pub use frame::{Amount, Input, Next, Question, Taken, Trigger, Window};
pub use house_frame::{HouseAction, HouseFrame, Invitation, Moment, PendingEffects};
pub use pending::{
    Answer, Asks, Closed, HowClosed, Offer, OpenPrompt, Pending, PromptKey, Reply, StackItem, Task,
    Throw, Wait, WaitingFaces,
};
pub use settings::{Config, Deadlines, FoeNumbers, Settings, TableSettings};
pub use standing_order::{StandingOrder, Willingness};
pub use state::{Progress, State, Status};
