//! What members may do, and how soon they may not.

use serde_json::{Value, json};

use super::*;
use crate::support::{Data, Fray, on_both_stores};

#[tokio::test]
async fn a_player_plays_the_copies_of_its_own_characters_in_every_fight() {
    on_both_stores(async |fray| {
        let group = fray.found(GAME, json!({"id": "salt"})).await;
        let setup = sparring_setup(&group).await;
        let sam = group.invite("player", &["cook"]).await;
        let me = sam.get("/v1/me").await.ok();
        assert_eq!(
            [&me["role"], &me["campaign"], &me["characters"]],
            [&json!("player"), &json!("salt"), &json!(["cook"])]
        );
        for _ in 0..2 {
            let seat = sam.sit(&group.fight(setup.clone()).await);
            assert_eq!(seat.view().await["you"]["combatants"], json!(["cook"]));
            assert_eq!(seat.submit(end_turn("cook")).await.ok()["by"]["token_id"], sam.id);
            seat.submit(end_turn("mate")).await.refused("forbidden");
        }
        let page = sam.get("/v1/shattered-wilds/characters").await.ok();
        assert_eq!(column(&page["characters"], "id"), ["cook"]);
        sam.patch(&sam.character("cook"), json!({"name": "Chef"})).await.ok();
        let other =
            sam.patch(&sam.character("mate"), json!({"name": "Chef"})).await.refused("not_found");
        group.delete(&group.character("mate")).await.ok();
        assert_eq!(sam.get(&sam.character("mate")).await.json, other);
    })
    .await;
}

#[tokio::test]
async fn a_character_that_takes_an_old_id_is_not_the_players_and_neither_is_an_imports() {
    let fray = Fray::start().await;
    let (group, other) = (fray.found(GAME, json!({})).await, fray.found(GAME, json!({})).await);
    let (setup, foreign) = (sparring_setup(&group).await, sparring_setup(&other).await);
    let sam = group.invite("player", &["cook"]).await;
    let export = other.fight(foreign).await.get("/export").await.ok();
    let imported = group.table(&group.post("/v1/shattered-wilds/imports", export).await.ok());
    assert_eq!(sam.sit(&imported).view().await["you"]["combatants"], json!([]));
    assert_eq!(
        imported.post("/save", json!({})).await.ok(),
        json!({"characters": [], "skipped": ["cook", "mate"]})
    );

    group.delete(&group.character("cook")).await.ok();
    group.store(json!({"id": "cook", "name": "Impostor", "sheet": {}})).await;
    let gm = group.fight(setup).await;
    sam.get(&sam.character("cook")).await.refused("not_found");
    sam.sit(&gm).submit(end_turn("cook")).await.refused("forbidden");
    group
        .patch(&group.at(&format!("/members/{}", sam.id)), json!({"characters": ["cook"]}))
        .await
        .ok();
    sam.sit(&gm).submit(end_turn("cook")).await.ok();
}

#[tokio::test]
async fn a_fight_that_is_being_prepared_is_the_gms_alone() {
    let fray = Fray::start().await;
    let group = fray.found(GAME, json!({})).await;
    let setup = with(&sparring_setup(&group).await, json!({"id": "ambush", "start": false}));
    let sam = group.invite("player", &["cook"]).await;
    let unknown = sam.get("/v1/shattered-wilds/encounters/ambush").await.refused("not_found");
    let gm = group.fight(setup).await;
    assert_eq!(sam.sit(&gm).get("").await.json, unknown);
    assert_eq!(sam.get("/v1/encounters").await.ok()["encounters"], json!([]));
    assert_eq!(sam.feed(&Value::Null, "").await.ok()["notices"], json!([]));
    gm.order("start").await.ok();
    assert_eq!(gm.get(&format!("?as={}", sam.id)).await.ok(), sam.sit(&gm).view().await);
}

#[tokio::test]
async fn a_change_to_a_member_holds_at_once_on_another_server_and_for_its_streams() {
    let Some(data) = Data::postgres().await else { return };
    let (here, there) = (Fray::on(data.clone(), &[]).await, Fray::on(data, &[]).await);
    let group = here.found(GAME, json!({})).await;
    let gm = group.fight(sparring_setup(&group).await).await;
    let sam = group.invite("player", &["cook"]).await.via(&there);
    let (seat, member) = (sam.sit(&gm), group.at(&format!("/members/{}", sam.id)));
    let (mut entries, mut notices) =
        (seat.get("/stream").stream().await, sam.get(&sam.at("/feed/stream")).stream().await);
    assert_eq!(notices.next().await.unwrap()["version"], 1);

    group.patch(&member, json!({"characters": ["mate"]})).await.ok();
    seat.submit(end_turn("cook")).await.refused("forbidden");
    while entries.frame().await.unwrap() != ": seat changed" {}

    group.delete(&member).await.ok();
    gm.submit(end_turn("cook")).await.ok();
    seat.submit(end_turn("mate")).await.refused("unauthorized");
    assert_eq!((entries.next().await, notices.next().await), (None, None));
}

#[tokio::test]
async fn a_gms_seat_does_not_outlive_the_member_that_made_it() {
    on_both_stores(async |fray| {
        let group = fray.found(GAME, json!({})).await;
        let table = group.fight(sparring_setup(&group).await).await;
        for (method, path, body) in [
            ("DELETE", "", None),
            ("PATCH", "", Some(json!({"role": "player"}))),
            ("POST", "/token", None),
        ] {
            let helper = group.invite("gm", &[]).await;
            let (seat, guest) = (
                helper.sit(&table).seat("gm", &[]).await,
                helper.sit(&table).seat("spectator", &[]).await,
            );
            let further = seat.seat("gm", &[]).await;
            let request =
                group.request(method, &group.at(&format!("/members/{}{path}", helper.id)));
            body.iter().fold(request, |request, body| request.json(body)).await.ok();
            for gone in [seat, further] {
                gone.order("pause").await.refused("unauthorized");
            }
            assert!(matches!(helper.sit(&table).order("pause").await.status, 401 | 403));
            guest.view().await;
        }
    })
    .await;
}

#[tokio::test]
async fn the_key_works_in_the_campaign_that_it_names_and_ids_are_each_campaigns_own() {
    on_both_stores(async |fray| {
        let group = fray.found(GAME, json!({"id": "salt"})).await;
        let store = |name: &str| {
            fray.post(
                "/v1/shattered-wilds/characters",
                json!({"id": "kira", "name": name, "sheet": {}}),
            )
            .retry_key("k")
        };
        store("Of the default").await.ok();
        store("Of Salt").header("Fray-Campaign", "salt").await.ok();
        store("Of nowhere").header("Fray-Campaign", "none").await.refused("not_found");
        assert_eq!(group.get(&group.character("kira")).await.ok()["name"], "Of Salt");
        group
            .get(&group.character("kira"))
            .header("Fray-Campaign", "default")
            .await
            .refused("not_found");
        group.get("/v1/skysea/characters").await.refused("not_found");
        fray.post("/v1/skysea/campaigns", json!({"id": "salt", "name": "Again"}))
            .await
            .refused("id_taken");
        assert_eq!(column(&fray.get("/v1/campaigns").await.ok()["campaigns"], "id"), ["salt"]);

        let seat = group.fight(sparring_setup(&group).await).await.seat("gm", &[]).await;
        for _ in 0..2 {
            fray.delete(&group.campaign).retry_key("d").await.ok();
        }
        group.get("/v1/me").await.refused("unauthorized");
        seat.order("pause").await.refused("unauthorized");
        let again = fray.found(GAME, json!({"id": "salt"})).await;
        again.get(&again.character("kira")).await.refused("not_found");
        assert_eq!(fray.get(&again.character("kira")).await.ok()["name"], "Of the default");
        fray.delete("/v1/skysea/campaigns/default").await.refused("invalid");
    })
    .await;
}

#[tokio::test]
async fn the_command_line_makes_and_lists_campaigns_with_or_without_a_server() {
    for data in Data::both().await {
        let mut fray = Fray::spawn(data, &[]).await;
        let run = |fray: &Fray, args: &[&str]| {
            let mut command = crate::support::binary();
            command.args(fray.data.flags()).env("FRAY_KEY", fray.secret.as_ref().unwrap());
            let output = command
                .env("FRAY_LISTEN", &fray.url()["http://".len()..])
                .arg("campaign")
                .args(args)
                .output()
                .unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            String::from_utf8(output.stdout).unwrap()
        };
        let made = run(&fray, &["create", "The Salt Road", "--ruleset=skysea", "--id=salt"]);
        fray.stop().await;
        assert_eq!(run(&fray, &["list"]), "salt\tskysea\tThe Salt Road\n");
        let linked = run(&fray, &["link", "salt", "--url=https://fray.example/"]);
        assert!(linked.contains("https://fray.example/#token="), "{linked}");
        fray.restart().await;
        for printed in [made, linked] {
            let me = fray
                .with_secret(printed.trim().rsplit("#token=").next().unwrap())
                .get("/v1/me")
                .await
                .ok();
            assert_eq!([&me["role"], &me["campaign"]], ["gm", "salt"]);
        }
    }
}
