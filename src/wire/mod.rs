//! The JSON of the API. Doc comments here are the spec's descriptions.
//!
//! Every type is concrete, and the same in all games. Where games differ it holds a *slot*, such
//! as [`GameAction`], which the spec replaces with each game's own schema.

mod campaign;
mod catalog;
mod character;
mod listing;
mod notice;
mod options;
mod preview;
mod problem;
mod setup;
mod simulation;
mod submission;
mod token;
mod view;

pub use campaign::{
    Allowance, Campaign, CampaignPage, CampaignPatch, CampaignSummary, Identity, IssuedMember,
    Member, MemberList, MemberPatch, NewCampaign, NewMember, PartySave, SavedParty, Usage,
};
pub use catalog::{Catalog, CodeInfo, SettingInfo};
pub use character::{Character, CharacterPatch, NewCharacter, SavedBy, Share};
pub use listing::{CharacterPage, EncounterPage, EncounterSummary};
pub use notice::{
    Awaited, Delivery, DeliveryList, FeedPage, IssuedWebhook, NewWebhook, Notice, Webhook,
    WebhookFormat, WebhookList,
};
pub use options::{ActionOption, Choice, OptionOdds, Options, Unavailable};
pub use preview::{
    Assume, Assumption, Basis, CheckOdds, DefenseOdds, Expectation, ExpectedRoll, Interrupt, Odds,
    Preview,
};
pub use problem::{Problem, fill, one_line};
pub use setup::{
    CombatantPatch, Configuration, EncounterPatch, NewCombatant, PoolLevel, Setup, StatedPool,
};
pub use simulation::{
    Chances, CombatantFigures, Estimate, NewSimulation, RoundCount, Rounds, Simulation, Wins,
};
pub use submission::{Submission, Undo};
pub use token::{IssuedToken, NewToken, Token, TokenList, TokenPatch};
pub use view::{
    Author, CombatantView, ConfigurationChanges, Entry, Health, PoolView, Prompt, Role, Situation,
    TriggerView, View, You, ZoneView,
};
