//! A campaign out, and back in.

use serde_json::json;

use super::*;
use crate::support::{Data, Fray, Member};

const IMPORT: &str = "/v1/shattered-wilds/campaigns/import?id=moved";

#[tokio::test]
async fn a_campaign_moves_whole_between_stores_without_its_tokens() {
    let from = Fray::start().await;
    let group = from.found(GAME, json!({"save_on_end": true, "settings": {"house_rules": {"pools": [{"id": "mana", "max": 6}]}}})).await;
    let setup = sparring_setup(&group).await;
    let sam = group.invite("player", &["cook"]).await;
    let over = group.fight(with(&setup, json!({"id": "over"}))).await;
    set(&over, "cook", json!({"pools": {"mana": 2}})).await;
    over.order("end").await.ok();
    let running = group.fight(with(&setup, json!({"id": "running"}))).await;
    let export = group.get(&group.at("/export")).await.ok();
    assert!(!export.to_string().contains("token_hash"));

    for data in Data::both().await {
        let to = Fray::on(data, &[]).await;
        let mut campaign = to.post(IMPORT, export.clone()).await.ok();
        campaign["id"] = group.id.clone().into();
        assert_eq!(campaign, group.get(&group.campaign).await.ok());
        group.via(&to).get("/v1/me").await.refused("unauthorized");
        let renewed = async |member: &Member| {
            let path = format!("/v1/{GAME}/campaigns/moved/members/{}/token", member.id);
            member.via(&to).holding(&to.request("POST", &path).await.ok())
        };
        let (gm, player) = (renewed(&group).await, renewed(&sam).await);
        assert_eq!(gm.get(&format!("/v1/{GAME}/campaigns/moved/export")).await.ok(), export);
        assert_eq!(player.get(&player.character("cook")).await.ok()["pools"]["mana"]["value"], 2);
        player.sit(&running).submit(end_turn("cook")).await.ok();
        gm.sit(&running).post("/save", json!({})).await.ok();
    }
}

#[tokio::test]
async fn a_bad_import_names_its_fault_and_stores_nothing() {
    let fray = Fray::start().await;
    let group = fray.found(GAME, json!({})).await;
    group.fight(sparring_setup(&group).await).await;
    let export = group.get(&group.at("/export")).await.ok();
    for (pointer, bad) in [
        ("/format", json!(99)),
        ("/ruleset", json!("skysea")),
        ("/campaign/name", json!(5)),
        ("/members/0/id", json!("a b")),
        ("/members/0/discord_id", json!("@everyone")),
        ("/characters/1/id", json!("cook")),
        ("/characters/0/data/sheet", json!({"level": -4})),
        ("/encounters/0/data/seed", json!("short")),
    ] {
        let mut broken = export.clone();
        *broken.pointer_mut(pointer).unwrap() = bad;
        let problem = fray.post(IMPORT, broken).await.refused("invalid");
        assert!(text(&problem["pointer"]).starts_with(pointer), "{problem}");
    }
    assert_eq!(list(&fray.get("/v1/campaigns").await.ok()["campaigns"]).len(), 1);
}
