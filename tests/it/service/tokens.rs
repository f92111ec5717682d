//! Seats: making, handing over, borrowing and losing them.

use futures_util::future::join_all;
use serde_json::json;

use super::*;
use crate::support::{Fray, eventually, on_both_stores};

fn orders() -> Value {
    json!({"standing_orders": []})
}

#[tokio::test]
async fn a_token_is_shown_once_lasts_across_a_restart_and_is_no_entry() {
    on_both_stores(async |mut fray| {
        let gm = fight(&fray).await;
        let player =
            gm.seat_with(json!({"role": "player", "combatants": [HERO], "name": "Sam"})).await;
        join_all((0..10).map(|_| gm.seat("spectator", &[]))).await;
        fray.restart().await;
        let you = json!({"role": "player", "combatants": [HERO], "read_only": false});
        assert_eq!(player.view().await["you"], you);
        let me = fray.with_secret(player.secret.as_ref().unwrap()).get("/v1/me").await.ok();
        assert_eq!(
            [&me["kind"], &me["role"], &me["name"], &me["ruleset"]],
            ["token", "player", "Sam", GAME]
        );
        assert_eq!(me["encounter"], gm.id);
        let listed = gm.get("/tokens").await;
        assert!(!listed.text.contains(player.secret.as_ref().unwrap()));
        assert_eq!(items(&listed.json["tokens"]).len(), 11);
        assert_eq!(listed.json["tokens"][0]["name"], "Sam");
        assert_eq!(gm.version().await, 1);
    })
    .await;
}

#[tokio::test]
async fn control_is_handed_over_in_mid_fight() {
    on_both_stores(async |fray| {
        let gm = fight(&fray).await;
        let player = gm.seat("player", &[HERO]).await;
        let edit = |id| player.patch(&format!("/combatants/{id}"), orders());
        assert_eq!(
            edit(HERO).await.ok()["by"],
            json!({"role": "player", "token_id": player.token_id})
        );
        edit(FRIEND).await.refused("forbidden");

        let seat = format!("/tokens/{}", player.token_id);
        gm.patch(&seat, json!({"combatants": [FRIEND]})).await.ok();
        edit(HERO).await.refused("forbidden");
        edit(FRIEND).await.ok();

        gm.patch(&seat, json!({"read_only": true, "expires_in": 3600})).await.ok();
        edit(FRIEND).await.refused("forbidden");
        let reset = gm.patch(&seat, json!({"read_only": null, "expires_at": null})).await.ok();
        assert_eq!(reset["expires_at"], Value::Null);
        edit(FRIEND).await.ok();
    })
    .await;
}

#[tokio::test]
async fn a_gm_sees_and_acts_as_a_seat_with_that_seats_rights_at_most() {
    let fray = Fray::start().await;
    let gm = fight(&fray).await;
    let player = gm.seat("player", &[HERO]).await;
    let seat = format!("?as={}", player.token_id);
    assert_eq!(gm.get(&seat).await.ok(), player.view().await);
    let edit = |by: &Table, id| by.patch(&format!("/combatants/{id}{seat}"), orders());
    assert_eq!(edit(&gm, HERO).await.ok()["by"]["token_id"], player.token_id);
    edit(&gm, FRIEND).await.refused("forbidden");
    gm.get(&format!("/export{seat}")).await.refused("forbidden");
    gm.delete(&seat).await.refused("forbidden");
    gm.get("?as=none").await.refused("not_found");

    let watching = gm.seat_with(json!({"role": "gm", "read_only": true})).await;
    edit(&watching, HERO).await.refused("forbidden");
    player.get(&format!("?as={}", watching.token_id)).await.refused("forbidden");
}

#[tokio::test]
async fn an_expired_token_is_refused_and_its_stream_ends() {
    on_both_stores(async |fray| {
        let gm = fight(&fray).await;
        let guest = gm.seat_with(json!({"role": "gm", "expires_in": 3600})).await;
        let mut stream = guest.get("/stream").stream().await;
        gm.patch(&format!("/tokens/{}", guest.token_id), json!({"expires_in": 0.2})).await.ok();
        assert_eq!(stream.next().await, None);
        eventually("it expires", async || guest.get("").await.status == 401).await;
        guest.order("pause").await.refused("unauthorized");
        assert_eq!(gm.get("/tokens").await.ok()["tokens"], json!([]));
    })
    .await;
}

#[tokio::test]
async fn a_seat_that_makes_no_sense_is_refused() {
    let fray = Fray::start().await;
    let gm = fight(&fray).await;
    let unknown =
        gm.post("/tokens", json!({"role": "player", "combatants": [HERO, "nobody"]})).await;
    assert_eq!(unknown.refused("unknown_combatant")["pointer"], "/combatants/1");
    for wrong in [
        json!({"role": "spectator", "combatants": [HERO]}),
        json!({"role": "king"}),
        json!({"role": "gm", "expires_in": -1}),
        json!({"role": "gm", "expires_at": "2001-01-01T00:00:00Z"}),
        json!({"role": "gm", "expires_at": "tomorrow"}),
        json!({"role": "gm", "expires_at": "2201-01-01T00:00:00Z", "expires_in": 5}),
    ] {
        gm.post("/tokens", wrong).await.refused("invalid");
    }
    assert_eq!(gm.get("/tokens").await.ok()["tokens"], json!([]));
}

#[tokio::test]
async fn a_token_cannot_outlast_itself_or_its_maker() {
    on_both_stores(async |fray| {
        let key = fight(&fray).await;
        let guest = key.seat_with(json!({"role": "gm", "expires_in": 3600})).await;
        let own = format!("/tokens/{}", guest.token_id);
        for longer in [json!({"expires_at": null}), json!({"expires_in": 7200})] {
            guest.patch(&own, longer).await.refused("forbidden");
        }
        let heir = guest.seat("gm", &[]).await;
        let (grandchild, player) = (heir.seat("gm", &[]).await, heir.seat("player", &[HERO]).await);
        grandchild.view().await;

        key.delete(&own).await.ok();
        for seat in [heir, grandchild] {
            seat.get("").await.refused("unauthorized");
        }
        player.view().await;

        let guest = key.seat("gm", &[]).await;
        let heir = guest.seat("gm", &[]).await;
        key.patch(&format!("/tokens/{}", guest.token_id), json!({"expires_in": 1})).await.ok();
        eventually("the heir's end", async || heir.get("").await.status == 401).await;
    })
    .await;
}

#[tokio::test]
async fn a_stream_names_the_event_when_its_seat_changes() {
    let fray = Fray::start().await;
    let gm = fight(&fray).await;
    let player = gm.seat("player", &[HERO]).await;
    let mut stream = player.get("/stream?after=1").stream().await;
    gm.patch(&format!("/tokens/{}", player.token_id), json!({"combatants": [FRIEND]})).await.ok();
    while !stream.frame().await.expect("no such event").contains("event: seat_changed\ndata") {}
}
