//! What a webhook is sent next.

use serde_json::{Value, json};

use super::{notice, webhooks::StoredWebhook};
use crate::{
    engine::primitives::Code,
    game::Viewer,
    referee::{
        Access, LogCursor, Referee, Result,
        campaigns::{CampaignState, CurrentCampaign},
        json,
        listing::status_name,
        now, random_id, story_lines, time,
    },
    store::{Key, NoticeRow, WebhookRow},
    webhooks::{
        Message,
        discord::{self, Call},
    },
    wire::{Awaited, Notice, Role, WebhookFormat},
};

/// The messages for one piece of one fight, which may be none, and how far they take the webhook.
pub(super) struct News {
    pub messages: Vec<Message>,
    /// The number of the last notice that is now wholly told.
    pub noticed: i64,
    /// A fight, and the version that it is now told up to.
    pub bookmark: Option<(Key, i64)>,
}

impl Referee {
    /// The first of what a webhook has yet to be told.
    pub(super) async fn news_for(
        &self,
        row: &WebhookRow,
        webhook: &StoredWebhook,
    ) -> Result<Option<News>> {
        let Some(next) = self.store.notices(row.campaign, row.progress.noticed, 0, 1).await?.pop()
        else {
            return Ok(None);
        };
        let nothing = News { messages: Vec::new(), noticed: next.number, bookmark: None };
        match self.tell_webhook(row, webhook, next).await {
            Err(problem) if problem.code == Code::UNAVAILABLE.name => Err(problem),
            // A fight that cannot be read must not hold up the others. The failure has been logged.
            news => Ok(Some(news.ok().flatten().unwrap_or(nothing))),
        }
    }

    async fn tell_webhook(
        &self,
        row: &WebhookRow,
        webhook: &StoredWebhook,
        mut next: NoticeRow,
    ) -> Result<Option<News>> {
        let Some(campaign) = self.current_campaign(row.campaign).await? else { return Ok(None) };
        let member = campaign
            .state
            .stored
            .members
            .iter()
            .find(|member| webhook.member.as_ref() == Some(&member.id));
        let viewer = member.map_or(Viewer { role: Role::Spectator, ..Viewer::KEY }, |member| {
            member.viewer(&next.ruleset)
        });
        let mut cursor =
            LogCursor::after(self.store.bookmark(row.key, next.encounter).await?.cast_unsigned());
        let (last, mut noticed, mut name, mut story) =
            (next.version.cast_unsigned(), next.number, next.id.clone(), Vec::new());
        if next.deleted == 0 {
            if cursor.after >= last || notice(&campaign.state, &next, &viewer)?.is_none() {
                return Ok(None);
            }
            // If it has just been deleted, a later notice says so.
            let Some(cached) = self.current(next.encounter).await? else { return Ok(None) };
            let access = Access { tip: cached.tip(), cached, viewer: viewer.clone().into() };
            let told = self.tell(&access, &mut cursor, last, story_lines).await?;
            story = String::from_utf8_lossy(&told).lines().map(str::to_owned).collect();
            let reached = match cursor.version.take() {
                Some(part_way) => part_way,
                None => self.past(&access, last).await?,
            };
            name = reached.name().into();
            if reached.version() < last {
                noticed = row.progress.noticed;
                (next.version, next.status, next.standing) = (
                    reached.version().cast_signed(),
                    status_name(reached.status()).into(),
                    Some(json(&reached.standing())?),
                );
            }
        }
        let bodies = match notice(&campaign.state, &next, &viewer)? {
            Some(notice) if webhook.format == WebhookFormat::Json => {
                vec![as_json(&campaign, &notice, &name, &story)]
            }
            Some(notice) if !story.is_empty() => {
                discord::messages(&name, &story, &calls(&campaign.state, &notice))
            }
            _ => Vec::new(),
        };
        let messages = bodies.iter().map(message).collect::<Result<_>>()?;
        Ok(Some(News { messages, noticed, bookmark: Some((next.encounter, next.version)) }))
    }
}

fn as_json(campaign: &CurrentCampaign, notice: &Notice, name: &str, story: &[String]) -> Value {
    let mut data = json!(notice);
    json_patch::merge(
        &mut data,
        &json!({"campaign": campaign.cached.id, "name": name, "story": story}),
    );
    let kind = if notice.deleted.is_some() { "encounter.deleted" } else { "encounter.updated" };
    json!({"type": kind, "timestamp": notice.updated_at, "data": data})
}

/// Whatever no member plays is the GMs' to answer.
fn calls(campaign: &CampaignState, notice: &Notice) -> Vec<Call> {
    let call = |awaited: &[Awaited]| {
        let first = awaited.first()?;
        let called = campaign.stored.members.iter().filter(|member| {
            awaited.iter().any(|one| {
                one.member.as_ref().map_or(member.role == Role::Gm, |id| *id == member.id)
            })
        });
        Some(Call {
            name: first.name.as_deref().unwrap_or("the GM").into(),
            kind: first.kind.words(),
            users: called.filter_map(|member| member.discord_id.clone()).collect(),
        })
    };
    notice
        .waiting_on
        .chunk_by(|a, b| (&a.combatant, &a.kind) == (&b.combatant, &b.kind))
        .filter_map(call)
        .collect()
}

pub(super) fn test_message(webhook: &StoredWebhook, campaign: &CurrentCampaign) -> Result<Message> {
    message(&match webhook.format {
        WebhookFormat::Json => {
            json!({"type": "webhook.test", "timestamp": time(now()), "data": {"campaign": campaign.cached.id}})
        }
        WebhookFormat::Discord => {
            discord::messages(&campaign.state.stored.name, &["Fray can post here.".into()], &[])
                .pop()
                .unwrap_or_default()
        }
    })
}

fn message(body: &Value) -> Result<Message> {
    Ok(Message { id: format!("msg_{}{}", random_id()?, random_id()?), body: body.to_string() })
}
