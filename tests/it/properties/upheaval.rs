//! Play mixed with joins, removals, edits, overrides, timeouts and undos, at any moment.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{
    house_rules::assert_editable,
    mirror::Mirror,
    run::{Luck, assert_log_folds, assert_sound, fights, list, order, server, text},
};
use crate::support::{Reply, Table};

const STEPS: usize = 70;

struct Upheaval<'a> {
    gm: Table,
    luck: Luck,
    catalog: &'a Value,
    setup: Value,
    view: Value,
    /// Every action that has been listed, for forcing at the wrong moment.
    forms: Vec<Value>,
}

pub async fn holds(ruleset: &str) {
    let fray = server().await;
    let catalog = &fray.get(&format!("/v1/{ruleset}/catalog")).await.ok();
    for (seed, mut setup) in fights(ruleset, 1) {
        let mut luck = Luck::new(seed);
        setup["dice"] = json!(["server", "server", "table"][luck.below(3)]);
        let gm = fray.create(ruleset, setup.clone()).await;
        let view = gm.view().await;
        let player = gm.seat("player", &[text(&view["combatants"][0]["id"])]).await;
        let mut mirrors = [
            Mirror::of(gm.clone()).await,
            Mirror::of(player).await,
            Mirror::of(gm.seat("spectator", &[]).await).await,
        ];
        let mut fight = Upheaval { gm, luck, catalog, setup, view, forms: Vec::new() };
        let mut everyone = BTreeSet::new();
        for _ in 0..STEPS {
            everyone.extend(fight.ids().iter().map(|id| text(id).to_owned()));
            fight.step().await;
            let present = fight.ids();
            let gone: Vec<_> = everyone.iter().filter(|id| !present.contains(&json!(id))).collect();
            assert!(!mentions(&fight.view, &gone), "one of {gone:?} has left, but {}", fight.view);
            for mirror in &mut mirrors {
                mirror.assert_keeps_up().await;
            }
        }
        for mirror in &mirrors {
            mirror.assert_past_stands().await;
        }
        assert_editable(&fight.gm).await;
        assert_log_folds(&fray, ruleset, &fight.gm).await;
    }
}

/// Puts a fight that is under way through upheavals.
pub async fn stir(gm: &Table, catalog: &Value, setup: Value, luck: Luck) {
    let view = gm.view().await;
    let mut fight = Upheaval { gm: gm.clone(), luck, catalog, setup, view, forms: Vec::new() };
    for _ in 0..STEPS {
        fight.step().await;
    }
}

/// Whether one of `ids` stands anywhere in `value` but in what people wrote.
fn mentions(value: &Value, ids: &[&String]) -> bool {
    match value {
        Value::String(word) => ids.contains(&word),
        Value::Array(items) => items.iter().any(|item| mentions(item, ids)),
        Value::Object(fields) => fields.iter().any(|(key, field)| {
            ids.contains(&key)
                || !["sheet", "settings", "name", "label", "metadata"].contains(&key.as_str())
                    && mentions(field, ids)
        }),
        _ => false,
    }
}

impl Upheaval<'_> {
    fn ids(&self) -> Vec<Value> {
        list(&self.view["combatants"]).iter().map(|combatant| combatant["id"].clone()).collect()
    }

    /// As often as not, someone who is in the middle of something.
    fn anyone(&mut self) -> Value {
        let actions = list(&self.view["resolving"]).iter();
        let busy: Vec<_> = actions
            .flat_map(|action| list(&action["targets"]).iter().chain([&action["actor"]]))
            .chain(list(&self.view["turn"]))
            .cloned()
            .collect();
        let id = self.luck.pick(&busy).filter(|_| self.luck.one_in(2)).cloned();
        let combatants = list(&self.view["combatants"]);
        let found = combatants.iter().find(|combatant| Some(&combatant["id"]) == id.as_ref());
        found
            .or_else(|| self.luck.pick(combatants))
            .cloned()
            .unwrap_or_else(|| json!({"id": "nobody"}))
    }

    async fn step(&mut self) {
        let options = self.gm.options().await;
        assert_sound(&self.view, &options);
        self.forms
            .extend(self.luck.pick(&options).map(|option| option["submission"]["action"].clone()));
        if !options.is_empty() && self.luck.below(5) < 3 {
            let mut submission = self.luck.choose(&options, &BTreeSet::new());
            self.luck.throw(&self.view, &mut submission);
            self.gm.submit(submission).await.ok();
        } else {
            let reply = self.disturb().await;
            assert!(
                reply.status < 300 || matches!(reply.status, 404 | 409 | 422),
                "{}",
                reply.text
            );
            if reply.status >= 300 {
                assert_eq!(
                    self.gm.view().await,
                    self.view,
                    "a refusal changed the fight: {}",
                    reply.text
                );
            }
        }
        self.view = self.gm.view().await;
        // An undo can bring back deadlines, which would move the fight on between two reads.
        if self.view["settings"]["deadlines"] != json!({}) {
            let off = json!({"settings": {"deadlines": {"prompt": null, "turn": null}}});
            self.gm.patch("", off).await.ok();
            self.view = self.gm.view().await;
        }
    }

    async fn disturb(&mut self) -> Reply {
        let (someone, other) = (self.anyone(), self.anyone());
        let path = format!("/combatants/{}", text(&someone["id"]));
        let stopped = self.view["status"] != "active";
        match self.luck.below(16) {
            _ if stopped && self.luck.one_in(2) => self.gm.order("resume").await,
            0 | 1 => self.join().await,
            2 | 3 => self.gm.delete(&path).await,
            4 => {
                let edits = [
                    json!({"hidden": someone["hidden"] == false}),
                    json!({"side": other["side"]}),
                    json!({"name": "Renamed"}),
                    json!({"sheet": other["sheet"]}),
                ];
                self.gm.patch(&path, self.luck.pick(&edits).unwrap().clone()).await
            }
            5 | 6 => self.undo().await,
            7 => self.time_out().await,
            8 => {
                let settings = json!({"foe_numbers": self.luck.pick(&["exact", "rough", "hidden"]), "reveal_on_attack": self.luck.one_in(2)});
                self.gm.patch("", json!({"settings": settings})).await
            }
            9 | 10 => {
                let action =
                    self.luck.pick(&self.forms).cloned().unwrap_or_else(|| json!({"type": "pass"}));
                self.gm
                    .submit(json!({"actor": someone["id"], "action": action, "force": true}))
                    .await
            }
            _ => {
                let order = order(self.order(&someone, &other));
                self.gm.submit(order).await
            }
        }
    }

    fn order(&mut self, someone: &Value, other: &Value) -> Value {
        let target = &someone["id"];
        let pools: Vec<_> = someone["pools"].as_object().into_iter().flatten().collect();
        let level = |(name, pool): &(&String, &Value)| {
            (String::clone(name), pool["max"].as_u64().unwrap() as usize)
        };
        let (pool, max) = self.luck.pick(&pools).map(level).unwrap_or_default();
        let condition = &self.luck.pick(list(&self.catalog["conditions"])).unwrap()["name"];
        let until = json!({"at": self.luck.pick(&["turn_start", "turn_end", "round_end"]), "of": other["id"]});
        let orders = [
            json!({"type": "set", "target": target, "pools": {&pool: *self.luck.pick(&[0, max / 2, max]).unwrap()}}),
            json!({"type": "set", "target": target, "pools": {&pool: 0}}),
            json!({"type": "set", "target": target, "add": [{"name": condition, "source": other["id"], "until": until}]}),
            json!({"type": "set", "target": target, "clear": [someone["conditions"][0]["name"].as_str().unwrap_or("none")]}),
            json!({"type": "set", "target": target, "modifier": {"source": "Omen", "amount": -2, "uses": 1, "until": until}}),
            json!({"type": "set", "target": target, "hidden": someone["hidden"] == false}),
            json!({"type": "set", "target": target, "position": self.luck.pick(list(&self.setup["combatants"])).unwrap()["position"]}),
            json!({"type": "cancel", "innermost": self.luck.one_in(2)}),
            json!({"type": "skip_turn", "target": target}),
            json!({"type": "reorder", "order": [target, other["id"]]}),
            json!({"type": self.luck.pick(&["pause", "end", "fire", "skip_turn"])}),
        ];
        self.luck.pick(&orders).unwrap().clone()
    }

    async fn join(&mut self) -> Reply {
        let mut combatant = self.luck.pick(list(&self.setup["combatants"])).unwrap().clone();
        combatant["id"] = format!("newcomer-{}", self.view["version"]).into();
        combatant["hidden"] = self.luck.one_in(3).into();
        combatant.as_object_mut().unwrap().shift_remove("position");
        self.gm.post("/combatants", combatant).await
    }

    async fn undo(&mut self) -> Reply {
        let version = self.view["version"].as_u64().unwrap() as usize;
        let to = self.luck.one_in(2).then(|| version - self.luck.below(version.min(12)));
        self.gm.post("/undo", json!({"to": to, "fresh_dice": self.luck.one_in(3)})).await
    }

    /// Lets a deadline pass. On a busy machine a second may, so a seed repeats only up to here.
    async fn time_out(&mut self) -> Reply {
        let deadlines = |seconds: Value| json!({"settings": {"deadlines": {"prompt": seconds, "turn": seconds}}});
        let set = self.gm.patch("", deadlines(0.05.into())).await;
        if set.json["status"] != "active" {
            return self.gm.patch("", deadlines(Value::Null)).await;
        }
        let page =
            self.gm.get(&format!("/events?after={}&wait=60", set.json["version"])).await.ok();
        assert_eq!(page["entries"][0]["by"]["role"], "deadline");
        let (entry, timeout) = (&page["entries"][0], &page["entries"][0]["events"][0]);
        assert_eq!(timeout["type"], "timed_out");
        let is_over = list(&entry["events"]).iter().any(|event| event["type"] == "turn_ended");
        let moves_on = is_over || timeout["kind"] != "turn" || entry["prompts"] != json!([]);
        assert!(moves_on || entry["status"] == "ended", "the turn goes on: {entry}");
        self.gm.patch("", deadlines(Value::Null)).await
    }
}
