//! Twin fights, one of them with idle hidden foes, read alike to a player, but for the waits.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::run::{Luck, anonymous, assert_same, fights, list, server, text};
use crate::support::Table;

const STEPS: usize = 30;
const LURKERS: [&str; 2] = ["lurker-1", "lurker-2"];

struct Twin {
    gm: Table,
    player: Table,
    read: usize,
}

pub async fn holds(ruleset: &str) {
    let fray = server().await;
    for (seed, mut setup) in fights(ruleset, 1) {
        let mut luck = Luck::new(seed);
        // The table rolls, so that the lurkers use up none of the others' dice.
        setup["dice"] = "table".into();
        setup["settings"]["end_when_side_falls"] = false.into();
        setup["settings"]["foe_numbers"] = json!(luck.pick(&["exact", "rough", "hidden"]));
        let mut twins = Vec::new();
        for setup in [setup.clone(), with_lurkers(setup, &mut luck)] {
            let gm = fray.create(ruleset, setup).await;
            let view = gm.view().await;
            let heroes = list(&view["combatants"]).iter().filter(|one| one["side"] == "heroes");
            let player =
                gm.seat("player", &heroes.map(|hero| text(&hero["id"])).collect::<Vec<_>>()).await;
            twins.push(Twin { gm, player, read: 0 });
        }
        for _ in 0..STEPS {
            twins[1].let_lurkers_idle().await;
            assert_same(&twins[0].reading().await, &twins[1].reading().await);
            let (view, options) = (twins[0].gm.view().await, twins[0].gm.options().await);
            let prompt = list(&view["prompts"]).first();
            let options: Vec<_> = options
                .into_iter()
                .filter(|option| {
                    prompt.is_none_or(|prompt| option["submission"]["prompt"] == prompt["id"])
                })
                .collect();
            if options.is_empty() {
                break;
            }
            let mut submission = luck.choose(&options, &BTreeSet::new());
            if let Some(dice) = prompt
                .and_then(|prompt| prompt["dice"].as_array())
                .filter(|_| submission["action"]["type"] == "roll")
            {
                submission["faces"] = dice
                    .iter()
                    .map(|die| luck.below(die["sides"].as_u64().unwrap() as usize) + 1)
                    .collect();
            }
            submission.as_object_mut().unwrap().shift_remove("prompt");
            for twin in &twins {
                twin.gm.submit(submission.clone()).await.ok();
            }
        }
    }
}

/// Adds hidden copies of a foe. On a map they stand nowhere, since bumping into one would be fair news.
fn with_lurkers(mut setup: Value, luck: &mut Luck) -> Value {
    let combatants = setup["combatants"].as_array_mut().unwrap();
    let foe = combatants.iter().find(|one| one["side"] == "foes").unwrap().clone();
    for id in LURKERS {
        let mut lurker = json!({"id": id, "name": foe["name"], "side": "foes", "hidden": true, "dice": "server", "sheet": foe["sheet"]});
        if foe["position"].get("q").is_none() {
            lurker["position"] = foe["position"].clone();
        }
        combatants.insert(luck.below(combatants.len() + 1), lurker);
    }
    setup
}

impl Twin {
    async fn let_lurkers_idle(&self) {
        let is_lurker = |id: &Value| LURKERS.contains(&text(id));
        loop {
            let view = self.gm.view().await;
            let (prompts, turn) = (list(&view["prompts"]), list(&view["turn"]));
            let idling = match prompts.iter().find(|prompt| is_lurker(&prompt["actor"])) {
                Some(prompt) => prompt["default"].clone(),
                None if prompts.is_empty() && !turn.is_empty() && turn.iter().all(is_lurker) => {
                    json!({"action": {"type": "skip_turn", "target": turn[0]}})
                }
                None => return,
            };
            self.gm.submit(idling).await.ok();
        }
    }

    /// The player's view, options and new events, without the versions and the GM's skips that mark the waits.
    async fn reading(&mut self) -> Value {
        let (mut view, mut options) =
            (self.player.view().await, self.player.get("/options").await.ok());
        let page = self.player.get(&format!("/events?after={}", self.read)).await.ok();
        self.read += list(&page["entries"]).len();
        let events: Vec<_> = list(&page["entries"])
            .iter()
            .flat_map(|entry| list(&entry["events"]))
            .filter(|event| event["topic"] != "skip_turn")
            .collect();
        (view["version"], options["version"]) = (Value::Null, Value::Null);
        anonymous(&json!({"view": view, "options": options, "events": events}))
    }
}
