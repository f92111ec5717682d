//! What an entry's story says, and when.

use serde_json::{Value, json};

use super::{duel, list, settle, strike};
use crate::support::{Fray, Table, eventually, example, on_both_stores, rulesets};

fn say(words: &str) -> Value {
    json!({"action": {"type": "say", "words": words}})
}

/// 8 + 9 + 2 against 2 + 4 + 1, with 3 more for dodging, hits with one shift of 6: 2 of the goblin's 5 VP.
const EXCHANGE: &str =
    "Kira strikes Goblin, who dodges in vain (19 against 10): Goblin loses 2 VP (3 left).";

async fn dodge(gm: &Table) -> Value {
    let entry = gm
        .submit(json!({"actor": "goblin", "action": {"type": "dodge"}, "faces": [2, 4]}))
        .await
        .ok();
    settle(gm, entry).await
}

#[tokio::test]
async fn an_exchange_is_one_line_once_it_has_resolved_whatever_is_said_or_restarted_meanwhile() {
    on_both_stores(async |mut fray| {
        let gm = duel(&fray, json!({})).await;
        assert_eq!(gm.submit(strike()).await.ok()["story"], json!([]));
        // Enough that the fight is loaded from a snapshot taken in mid-exchange.
        for _ in 0..70 {
            assert_eq!(gm.submit(say("Hm.")).await.ok()["story"], json!(["The GM says: “Hm.”"]));
        }
        fray.restart().await;
        assert_eq!(dodge(&gm).await["story"], json!([EXCHANGE]));
        assert_eq!(gm.get("/transcript?style=short&after=72").await.text, format!("{EXCHANGE}\n"));
    })
    .await;
}

#[tokio::test]
async fn a_correction_and_an_undo_say_what_changed() {
    let fray = Fray::start().await;
    let gm = duel(&fray, json!({})).await;
    let set =
        json!({"type": "set", "target": "goblin", "pools": {"vp": 2}, "add": [{"name": "prone"}]});
    assert_eq!(
        gm.submit(json!({"action": set, "note": "A secret."})).await.ok()["story"],
        json!(["The GM makes a change: Goblin is Prone and loses 3 VP (2 left)."])
    );
    gm.submit(say("Wait.")).await.ok();
    assert_eq!(
        gm.post("/undo", json!({})).await.ok()["story"],
        json!(["The GM turns the fight back: Goblin goes from 2 to 5 VP and is no longer Prone."])
    );
    assert_eq!(
        gm.patch("/combatants/goblin", json!({"name": "Grik"})).await.ok()["story"],
        json!(["The GM makes a change: Goblin is now called Grik."])
    );
}

#[tokio::test]
async fn a_story_keeps_a_foes_numbers_and_what_was_done_unseen() {
    let fray = Fray::start().await;
    let gm = duel(&fray, json!({"foe_numbers": "hidden"})).await;
    let player = gm.seat("player", &["kira"]).await;
    let hide = async |hidden: bool| {
        gm.submit(json!({"action": {"type": "set", "target": "goblin", "hidden": hidden}}))
            .await
            .ok()
    };
    gm.submit(strike()).await.ok();
    dodge(&gm).await;
    assert_eq!(
        player.get("/transcript?style=short&after=1").await.text,
        "Kira strikes Goblin, who dodges in vain (19).\n"
    );

    gm.order("skip_turn").await.ok();
    let after = hide(true).await["version"].take();
    gm.submit(
        json!({"actor": "goblin", "action": {"type": "strike", "target": "kira"}, "faces": [1, 2]}),
    )
    .await
    .ok();
    hide(false).await;
    let told = player.get(&format!("/transcript?style=short&after={after}")).await.text;
    assert_eq!(told, "Someone unseen strikes Kira.\nThe GM makes a change: Goblin is revealed.\n");
}

#[tokio::test]
async fn the_gm_and_players_can_talk_at_any_time_and_it_changes_nothing() {
    let fray = Fray::start().await;
    let gm = duel(&fray, json!({})).await;
    let (player, spectator) = (gm.seat("player", &["kira"]).await, gm.seat("spectator", &[]).await);
    for order in ["pause", "resume", "end"] {
        gm.order(order).await.ok();
        let mut before = gm.view().await;
        let entry = player.submit(say("Look\nout!")).await.ok();
        assert_eq!(entry["story"], json!(["Kira says: “Look out!”"]));
        before["version"] = entry["version"].clone();
        assert_eq!(gm.view().await, before);
    }
    spectator.submit(say("Boo")).await.refused("forbidden");
    player
        .submit(json!({"actor": "goblin", "action": say("I yield")["action"]}))
        .await
        .refused("forbidden");
    player.submit(say("")).await.refused("invalid");
    assert_eq!(spectator.get("/transcript?style=short").await.text.matches("Kira says").count(), 3);
}

/// A turn's budget, and what only marks how it was spent.
const BOOKKEEPING: [&str; 8] =
    ["ap", "a", "b", "dodging", "parrying", "blocking", "a_forgone", "willpower_spent"];

#[tokio::test]
async fn the_short_transcript_is_a_quarter_of_the_full_one_and_tells_every_loss_fall_and_condition()
{
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let mut setup = example(&ruleset);
        setup["seed"] = 3.into();
        setup["combatants"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|one| one["automatic"] = true.into());
        let gm = fray.create(&ruleset, setup).await;
        eventually("the fight ends", async || {
            let view = gm.view().await;
            if let Some(ruling) =
                list(&view["prompts"]).iter().find(|prompt| prompt["actor"].is_null())
            {
                gm.submit(ruling["default"].clone()).await.ok();
            }
            view["status"] == "ended"
        })
        .await;
        let (full, short) =
            (gm.get("/transcript").await.text, gm.get("/transcript?style=short").await.text);
        println!("{ruleset}: {} lines of {}\n{short}", short.lines().count(), full.lines().count());
        assert!(4 * short.lines().count() <= full.lines().count());

        let (mut owed, mut told, mut kept) = (Vec::new(), Vec::new(), 0);
        for entry in gm.entries().await {
            owed.extend(list(&entry["events"]).iter().filter_map(words_for));
            told.extend(list(&entry["story"]).iter().map(|line| line.as_str().unwrap().to_owned()));
            if list(&entry["resolving"]).is_empty() {
                let so_far = told.join("\n").to_lowercase();
                for (words, is_once) in owed.drain(..) {
                    let since: usize =
                        told[..kept].iter().map(|line| line.to_lowercase().len() + 1).sum();
                    let within =
                        if is_once { so_far.get(since..).unwrap_or_default() } else { &so_far };
                    assert!(
                        within.contains(&words),
                        "{ruleset} leaves out {words:?} at {}",
                        entry["version"]
                    );
                }
                kept = told.len();
            }
        }
        assert_eq!(Vec::from_iter(short.lines()), told);
        assert!(
            short.contains(" left)") && short.lines().last().unwrap().starts_with("The fight ends")
        );
    }
}

/// What a story must say for an event, and whether in that very exchange. A condition that is renewed was told before.
fn words_for(event: &Value) -> Option<(String, bool)> {
    let named = |name: &Value| {
        name.as_str().filter(|name| !BOOKKEEPING.contains(name)).map(|name| name.replace('_', " "))
    };
    match event["type"].as_str()? {
        "pool_changed" if event["cause"] != "cost" && event["change"].as_i64()? < 0 => Some((
            format!(
                " {} {} ({} left)",
                -event["change"].as_i64()?,
                named(&event["pool"])?,
                event["value"]
            ),
            true,
        )),
        "condition_set" => Some((named(&event["condition"]["name"])?, false)),
        "fell" => {
            Some((event["text"].as_str()?.rsplit(' ').next()?.trim_end_matches('.').into(), true))
        }
        _ => None,
    }
}
