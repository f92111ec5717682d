//! A campaign, and its members.

use std::ops::Deref;

use serde_json::{Value, json};

use super::{Client, Table, client::Request, example};

/// A [`Client`] that holds a member's token.
#[derive(Clone)]
pub struct Member {
    client: Client,
    pub id: String,
    pub ruleset: String,
    /// Such as `/v1/skysea/campaigns/salt`.
    pub campaign: String,
}

/// A campaign. It is also its first GM.
pub struct Group {
    pub id: String,
    pub gm: Member,
}

impl Client {
    /// Creates a campaign with the key, and gives it a GM.
    pub async fn found(&self, ruleset: &str, mut campaign: Value) -> Group {
        campaign["name"] = campaign.get("name").cloned().unwrap_or("The Salt Road".into());
        let id = self.post(&format!("/v1/{ruleset}/campaigns"), campaign).await.ok()["id"]
            .as_str()
            .unwrap()
            .to_owned();
        let key = Member {
            client: self.clone(),
            id: String::new(),
            ruleset: ruleset.into(),
            campaign: format!("/v1/{ruleset}/campaigns/{id}"),
        };
        Group { id, gm: key.invite("gm", &[]).await }
    }
}

impl Member {
    pub async fn invite(&self, role: &str, characters: &[&str]) -> Self {
        self.holding(
            &self
                .post(
                    &self.at("/members"),
                    json!({"name": "Sam", "role": role, "characters": characters}),
                )
                .await
                .ok(),
        )
    }

    /// The member to whom a token has been `issued`.
    pub fn holding(&self, issued: &Value) -> Self {
        Self {
            client: self.with_secret(issued["token"].as_str().unwrap()),
            id: issued["id"].as_str().unwrap().into(),
            ..self.clone()
        }
    }

    /// The same member, through another server.
    pub fn via(&self, server: &Client) -> Self {
        Self { client: server.with_secret(self.secret.as_ref().unwrap()), ..self.clone() }
    }

    /// A path under the campaign.
    pub fn at(&self, path: &str) -> String {
        format!("{}{path}", self.campaign)
    }

    pub fn character(&self, id: &str) -> String {
        format!("/v1/{}/characters/{id}", self.ruleset)
    }

    pub async fn store(&self, character: Value) -> Value {
        self.post(&format!("/v1/{}/characters", self.ruleset), character).await.ok()
    }

    /// Stores the example's heroes, and gives its setup with them as copies.
    pub async fn store_party(&self) -> Value {
        let mut setup = example(&self.ruleset);
        setup["seed"] = 7.into();
        for hero in setup["combatants"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .filter(|one| one["side"] == "heroes")
        {
            let sheet = hero.as_object_mut().unwrap().shift_remove("sheet");
            hero["character"] = self
                .store(json!({"id": hero["id"], "name": hero["name"], "sheet": sheet}))
                .await["id"]
                .take();
        }
        setup
    }

    pub async fn fight(&self, setup: Value) -> Table {
        self.create(&self.ruleset, setup).await
    }

    pub fn sit(&self, table: &Table) -> Table {
        self.table(&json!({"ruleset": self.ruleset, "id": table.id}))
    }

    /// Reads the feed after a page, or from its start if that is null.
    pub fn feed(&self, after: &Value, query: &str) -> Request {
        let after = after["next"].as_str().map(|next| format!("after={next}&")).unwrap_or_default();
        self.get(&self.at(&format!("/feed?{after}{query}")))
    }
}

impl Deref for Member {
    type Target = Client;
    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Deref for Group {
    type Target = Member;
    fn deref(&self) -> &Member {
        &self.gm
    }
}
