//! `If-Match`, and writes that change nothing.

use serde_json::json;

use super::*;
use crate::support::Fray;

#[tokio::test]
async fn if_match_holds_a_write_to_a_version() {
    let fray = Fray::start().await;
    let gm = fight(&fray).await;
    let rename = |tag: &str| gm.patch("", json!({"name": "New"})).header("if-match", tag);
    rename("\"2\"").await.refused("stale_version");
    rename("one").await.refused("invalid");
    assert_eq!(rename("\"1\"").await.ok()["version"], 2);
    assert_eq!(rename("*").await.ok()["version"], 3);
    gm.delete(&format!("/combatants/{HERO}"))
        .header("if-match", "\"2\"")
        .await
        .refused("stale_version");

    let character = json!({"name": "Ilsa", "sheet": sheet()});
    fray.post(CHARACTERS, character).header("if-match", "\"1\"").await.refused("invalid");
}

#[tokio::test]
async fn a_players_edit_that_changes_nothing_adds_no_entry() {
    let fray = Fray::start().await;
    let gm = fight(&fray).await;
    let (player, path) = (gm.seat("player", &[HERO]).await, format!("/combatants/{HERO}"));
    let orders = json!({"standing_orders": [{"on": "reaction", "answer": "never"}]});
    assert_eq!(player.patch(&path, orders.clone()).await.ok()["version"], 2);
    for idle in [json!({}), orders] {
        let entry = player.patch(&path, idle).await.ok();
        assert_eq!((&entry["version"], &entry["events"]), (&json!(2), &json!([])));
    }
    assert_eq!(gm.version().await, 2);
}
