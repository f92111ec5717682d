//! Markers are planted in every secret, and looked for in all that a player or spectator can get.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::run::{Luck, fights, list, order, server, text};
use crate::support::{Reply, Table};

const STEPS: usize = 60;
const HIDDEN: [&str; 2] = ["zzyzx-1", "zzyzx-2"];
const SEED: u64 = 8_675_309_424_242;
const NUMBER: u64 = 771_771;

fn assert_clean(said: &str) {
    let said = said.to_lowercase();
    for marker in ["zzyzx".to_owned(), SEED.to_string(), format!(":{NUMBER}"), format!(" {NUMBER}")]
    {
        let found =
            said.find(&marker).map(|at| &said[said.floor_char_boundary(at.saturating_sub(300))..]);
        assert!(found.is_none(), "a secret is out: {:.600}", found.unwrap_or_default());
    }
}

fn clean(reply: Reply) -> Reply {
    assert_clean(&reply.text);
    reply
}

/// Hides a foe and a hero, and marks what is secret of the foes that are in sight.
fn plant(setup: &mut Value, luck: &mut Luck) {
    setup["seed"] = SEED.into();
    setup["settings"]["foe_numbers"] = json!(luck.pick(&["rough", "hidden"]));
    setup["settings"]["reveal_on_attack"] = false.into();
    let combatants = setup["combatants"].as_array_mut().unwrap();
    for (side, id) in ["foes", "heroes"].into_iter().zip(HIDDEN) {
        let index = combatants.iter().rposition(|combatant| combatant["side"] == side).unwrap();
        json_patch::merge(
            &mut combatants[index],
            &json!({"id": id, "name": "Zzyzx", "hidden": true, "metadata": {"token": "zzyzx"}}),
        );
    }
    for combatant in combatants {
        combatant["notes"] = "zzyzx plots".into();
        if combatant["side"] == "foes" {
            let pools = &mut combatant["sheet"]["house_rules"]["pools"];
            *pools = list(pools)
                .iter()
                .cloned()
                .chain([json!({"id": "zzyzx", "max": NUMBER, "start": 1, "each_turn": 1})])
                .collect();
            // A trick that nothing ever grants, and a standing order that names it.
            let actions = &mut combatant["sheet"]["house_rules"]["actions"];
            let trick = json!({"id": "zzyzx_trick", "trigger": {"type": "grant"}});
            *actions = list(actions).iter().cloned().chain([trick]).collect();
            let orders = &mut combatant["standing_orders"];
            let order = json!({"on": "zzyzx_trick", "answer": "never"});
            *orders = list(orders).iter().cloned().chain([order]).collect();
        }
    }
}

pub async fn holds(ruleset: &str) {
    let fray = server().await;
    for (seed, mut setup) in fights(ruleset, 1) {
        let mut luck = Luck::new(seed);
        plant(&mut setup, &mut luck);
        let gm = fray.create(ruleset, setup).await;
        let view = gm.view().await;
        assert!(
            view.to_string().contains(&NUMBER.to_string()) && view.to_string().contains(HIDDEN[0])
        );
        let heroes = list(&view["combatants"])
            .iter()
            .filter(|c| c["side"] == "heroes" && c["hidden"] == false);
        let player =
            gm.seat("player", &heroes.map(|hero| text(&hero["id"])).collect::<Vec<_>>()).await;
        let spectator = gm.seat("spectator", &[]).await;
        let mut streams = Vec::new();
        for seat in [&player, &spectator] {
            streams.push(seat.get("/stream?after=0").stream().await);
        }
        for foe in list(&view["combatants"]).iter().filter(|one| one["side"] == "foes") {
            let omen = json!({"source": "Zzyzx's omen", "amount": 1});
            gm.submit(order(json!({"type": "set", "target": foe["id"], "modifier": omen})))
                .await
                .ok();
        }
        for _ in 0..STEPS {
            step(&gm, &player, &mut luck).await;
        }
        gm.delete(&format!("/combatants/{}", HIDDEN[0])).await.ok();
        gm.post("/undo", json!({})).await.ok();
        for (seat, stream) in [&player, &spectator].into_iter().zip(&mut streams) {
            assert_clean(&json!(stream.until(gm.version().await).await).to_string());
            assert_clean(&json!(seat.entries().await).to_string());
            for path in [
                "",
                "?version=1",
                "/transcript",
                "/transcript?style=short",
                "/options",
                "/options?odds=true&assume=likely",
                "/export",
                "/tokens",
            ] {
                clean(seat.get(path).await);
            }
        }
    }
}

/// The player moves if it can, on what it knows. Otherwise the GM does, with a note.
async fn step(gm: &Table, player: &Table, luck: &mut Luck) {
    let view = clean(player.get("").await).ok();
    let menu = clean(player.get("/options").await).ok();
    let (own, all) = (list(&menu["options"]), gm.options().await);
    if !own.is_empty() && !luck.one_in(4) {
        let submission = luck.choose(own, &BTreeSet::new());
        assert_hidden_is_unknown(player, &submission).await;
        assert_eq!(clean(player.post("/preview", submission.clone()).await).ok()["legal"], true);
        clean(player.submit(submission).await).ok();
    } else if !all.is_empty() {
        let mut submission = luck.choose(&all, &BTreeSet::new());
        submission["note"] = "zzyzx is behind this".into();
        let is_foe = |one: &Value| one["id"] == submission["actor"] && one["side"] == "foes";
        if list(&view["combatants"]).iter().any(is_foe)
            && let Some(awaited) = submission.pointer_mut("/action/trigger/description")
        {
            *awaited = "when zzyzx whistles".into();
        }
        gm.submit(submission).await.ok();
    }
    let can_act = !list(&view["turn"]).is_empty() || !list(&view["prompts"]).is_empty();
    assert!(can_act || view["waiting_for_gm"] == true || view["status"] == "ended", "{view}");
}

/// Naming a hidden combatant gets the very answer that naming nobody does.
async fn assert_hidden_is_unknown(player: &Table, submission: &Value) {
    let ask = async |id: &str| {
        let (mut aimed, mut acting) = (submission.clone(), submission.clone());
        (aimed["action"]["target"], acting["actor"]) = (id.into(), id.into());
        let replies = [
            player.post("/preview", aimed).await,
            player.submit(acting).await,
            player.get(&format!("/options?actor={id}")).await,
            player.patch(&format!("/combatants/{id}"), json!({"standing_orders": []})).await,
        ];
        replies.map(|reply| (reply.status, reply.text.replace(id, "?")))
    };
    assert_eq!(ask(HIDDEN[0]).await, ask("zzyzx-9").await);
}
