//! Campaigns, their members, and saving a party.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::{character::Character, view::Role};
use crate::engine::primitives::{GameSettings, GameSettingsPatch, Id, Label, Metadata};

/// A new campaign.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(examples(json!({"name": "The Salt Road", "save_on_end": true})))]
pub struct NewCampaign {
    /// Up to 128 letters, digits, `-`, `_` and `.`, unique on the server. The default is a random one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// What people call it.
    #[schema(value_type = String)]
    pub name: Label,
    /// What each new fight starts from. Its characters may name the pools, conditions and gear here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<GameSettings>,
    /// Whether the party is saved as each fight ends. The default is false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub save_on_end: Option<bool>,
    /// The integrator's own JSON, returned as given to every member.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Value>)]
    pub metadata: Option<Metadata>,
}

/// A JSON merge patch on a campaign: a field left out is kept, and `null` resets one.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(examples(json!({"settings": {"deadlines": {"prompt": 86400}}})))]
pub struct CampaignPatch {
    /// What people call it.
    #[schema(value_type = Option<String>)]
    pub name: Option<Label>,
    /// Fights that exist keep the settings that they have.
    pub settings: Option<GameSettingsPatch>,
    /// Whether the party is saved as each fight ends.
    pub save_on_end: Option<bool>,
    /// The integrator's own JSON.
    pub metadata: Option<Value>,
}

/// One group's game.
#[derive(Serialize, ToSchema)]
pub struct Campaign {
    /// Its name in paths, and in the header `Fray-Campaign`.
    pub id: String,
    /// The game's id.
    pub ruleset: String,
    /// What people call it.
    #[schema(value_type = String)]
    pub name: Label,
    /// As they were written, with no defaults filled in.
    pub settings: GameSettings,
    /// Whether the party is saved as each fight ends.
    pub save_on_end: bool,
    /// The integrator's own JSON.
    #[schema(required, value_type = Option<Value>)]
    pub metadata: Option<Metadata>,
}

/// A campaign in a list.
#[derive(Serialize, ToSchema)]
pub struct CampaignSummary {
    /// Its name in paths.
    pub id: String,
    /// The game's id.
    pub ruleset: String,
    /// What people call it.
    #[schema(value_type = String)]
    pub name: Label,
    /// When it was made or imported.
    pub created_at: DateTime<Utc>,
    /// The integrator's own JSON.
    #[schema(required, value_type = Option<Value>)]
    pub metadata: Option<Metadata>,
}

/// A page of campaigns.
#[derive(Serialize, ToSchema)]
pub struct CampaignPage {
    /// In the order of their ids.
    pub campaigns: Vec<CampaignSummary>,
    /// The `cursor` of the next page. It is null on the last.
    #[schema(required)]
    pub next: Option<String>,
}

/// What a campaign holds, against its limits.
#[derive(Serialize, ToSchema)]
pub struct Usage {
    /// Stored characters.
    pub characters: Allowance,
    /// Fights, finished or not.
    pub encounters: Allowance,
    /// Members of every role.
    pub members: Allowance,
    /// Webhooks, enabled or not.
    pub webhooks: Allowance,
    /// Its characters, its logs, and the answers that are kept for retries.
    pub bytes: Allowance,
}

/// How much of something is in use.
#[derive(Serialize, ToSchema)]
pub struct Allowance {
    /// What the campaign holds now.
    pub used: u64,
    /// The most that it may hold. It is null if there is no limit.
    #[schema(required)]
    pub limit: Option<u64>,
}

/// Someone to add to a campaign.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(examples(json!({"name": "Sam", "role": "player"})))]
pub struct NewMember {
    /// What people call the member.
    #[schema(value_type = String)]
    pub name: Label,
    /// A `gm` may do all that the key may within the campaign.
    pub role: Role,
    /// The ids of the stored characters that it plays.
    #[serde(default)]
    #[schema(max_items = 100)]
    pub characters: Vec<String>,
    /// The number of its Discord user, which a webhook mentions when it is awaited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discord_id: Option<String>,
}

/// A JSON merge patch on a member: a field left out is kept, and `null` resets one.
#[derive(Clone, Deserialize, ToSchema)]
#[schema(examples(json!({"role": "gm"})))]
#[expect(dead_code, reason = "a patch is held to it, and merged as JSON")]
pub struct MemberPatch {
    /// What people call the member.
    #[schema(value_type = Option<String>)]
    pub name: Option<Label>,
    /// It holds at once, for open streams too.
    pub role: Option<Role>,
    /// Replaces the whole list.
    #[schema(max_items = 100)]
    pub characters: Option<Vec<String>>,
    /// The number of its Discord user.
    pub discord_id: Option<String>,
}

/// A member of a campaign. Its token is shown only when it is made.
#[derive(Serialize, ToSchema)]
pub struct Member {
    /// No secret: it names the member in `waiting_on`, in `?as=` and in each entry's `by`.
    pub id: String,
    /// What people call the member.
    #[schema(value_type = String)]
    pub name: Label,
    /// What it may do.
    pub role: Role,
    /// The ids of the stored characters that it plays.
    pub characters: Vec<String>,
    /// The number of its Discord user.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub discord_id: Option<String>,
}

/// A member, with a new token.
#[derive(Serialize, ToSchema)]
pub struct IssuedMember {
    /// The secret to send as `Authorization: Bearer`. Fray keeps only its hash.
    pub token: String,
    #[serde(flatten)]
    pub member: Member,
}

/// A campaign's members.
#[derive(Serialize, ToSchema)]
pub struct MemberList {
    /// Oldest first.
    pub members: Vec<Member>,
}

/// What a credential is.
#[derive(Serialize, ToSchema)]
pub struct Identity {
    /// `key`, `member`, or `token` for a seat at one encounter.
    pub kind: &'static str,
    /// The key's is `gm`.
    pub role: Role,
    /// The id of the member or of the token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The name of the member or of the token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The id of a member's campaign, or of the one that the key names in `Fray-Campaign`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub campaign: Option<String>,
    /// The game of that campaign or encounter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ruleset: Option<String>,
    /// The stored characters that a member plays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub characters: Option<Vec<String>>,
    /// The id of a token's encounter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encounter: Option<String>,
}

/// How to save a party. Every field is optional.
#[derive(Clone, Default, Deserialize, ToSchema)]
#[schema(examples(json!({"force": false})))]
pub struct PartySave {
    /// Whom to save. The default is each hero that is the only copy of a stored character.
    pub combatants: Option<Vec<Id>>,
    /// Overwrites a character whose wounds, conditions or gear have changed since it was copied.
    pub force: Option<bool>,
    /// With `false`, each character keeps the gear that it has.
    pub gear: Option<bool>,
}

/// What a save came to.
#[derive(Serialize, ToSchema)]
pub struct SavedParty {
    /// As they are now stored.
    pub characters: Vec<Character>,
    /// The heroes whose character is deleted, or has several copies in the fight.
    pub skipped: Vec<Id>,
}
