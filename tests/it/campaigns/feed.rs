//! Who is awaited, in lists and in the feed.

use serde_json::{Value, json};

use super::*;
use crate::support::{Data, Fray, Member, on_both_stores};

async fn awaiting(member: &Member) -> Vec<String> {
    column(&member.get("/v1/encounters?waiting_for=me").await.ok()["encounters"], "id")
        .into_iter()
        .map(Into::into)
        .collect()
}

#[tokio::test]
async fn a_list_says_whom_each_fight_waits_for() {
    on_both_stores(async |fray| {
        let group = fray.found(GAME, json!({})).await;
        let setup = sparring_setup(&group).await;
        let (sam, kim) =
            (group.invite("player", &["cook"]).await, group.invite("player", &["mate"]).await);
        let mut fights = Vec::new();
        for id in ["a", "b", "c", "d"] {
            fights.push(group.fight(with(&setup, json!({"id": id}))).await);
        }
        fights[1].submit(end_turn("cook")).await.ok();
        let entry = fights[2]
            .submit(json!({"actor": "cook", "action": {"type": "strike", "target": "near"}}))
            .await
            .ok();
        fights[3].order("pause").await.ok();
        assert_eq!(
            [awaiting(&sam).await, awaiting(&kim).await, awaiting(&group).await],
            [["a"], ["b"], ["c"]]
        );
        let listed = sam.get("/v1/encounters").await.ok()["encounters"].take();
        assert_eq!(
            listed[3]["waiting_on"],
            json!([{"combatant": "cook", "name": "cook", "member": sam.id, "kind": "turn"}])
        );
        assert_eq!(
            listed[1]["waiting_on"],
            json!([{"combatant": "near", "name": "near", "kind": "defense"}])
        );
        assert_eq!(
            (&listed[1]["updated_at"], &listed[0]["waiting_on"]),
            (&entry["at"], &json!([]))
        );

        set(&fights[1], "mate", json!({"hidden": true})).await;
        for (member, seen) in [(&sam, 0), (&kim, 1), (&group.gm, 1)] {
            assert_eq!(
                list(&member.get("/v1/encounters").await.ok()["encounters"][2]["waiting_on"]).len(),
                seen
            );
        }
        assert_eq!(
            sam.get(&format!("/v1/encounters?waiting_for={}", kim.id)).await.ok()["encounters"],
            json!([])
        );
    })
    .await;
}

#[tokio::test]
async fn the_feed_starts_with_unfinished_fights_and_then_tells_the_last_state_of_each_that_changes()
{
    on_both_stores(async |mut fray| {
        let group = fray.found(GAME, json!({})).await;
        let setup = sparring_setup(&group).await;
        let mut fights = Vec::new();
        for id in ["over", "a", "b"] {
            fights.push(group.fight(with(&setup, json!({"id": id}))).await);
        }
        fights[0].order("end").await.ok();
        let first = group.feed(&Value::Null, "limit=1").await.ok();
        let start = group.feed(&first, "").await.ok();
        assert_eq!(
            [column(&first["notices"], "encounter"), column(&start["notices"], "encounter")],
            [["a"], ["b"]]
        );
        assert_eq!(
            group.feed(&start, "").await.ok(),
            json!({"notices": [], "next": start["next"]})
        );

        for actor in ["cook", "mate"] {
            fights[1].submit(end_turn(actor)).await.ok();
        }
        fray.restart().await;
        let moved = group.feed(&start, "").await.ok();
        assert_eq!(
            (list(&moved["notices"]).len(), &moved["notices"][0]["version"]),
            (1, &json!(3))
        );
        assert_eq!(column(&moved["notices"][0]["waiting_on"], "combatant"), ["near"]);

        fights[0].patch("", json!({"name": "Renamed when over"})).await.ok();
        fights[2].delete("").await.ok();
        let page = group.feed(&moved, "").await.ok();
        assert_eq!(column(&page["notices"], "encounter"), ["b", "over"]);
        assert_eq!(
            [&page["notices"][0]["deleted"], &page["notices"][1]["version"]],
            [&json!(true), &json!(3)]
        );
        assert_eq!(
            column(&group.feed(&start, "").await.ok()["notices"], "encounter"),
            ["a", "b", "over"]
        );

        let other = fray.found(GAME, json!({})).await;
        other.feed(&start, "").await.refused("invalid");
        other.feed(&json!({"next": "1"}), "").await.refused("invalid");
    })
    .await;
}

#[tokio::test]
async fn a_long_poll_and_a_stream_are_woken_by_another_server_and_resume() {
    let Some(data) = Data::postgres().await else { return };
    let (here, there) = (Fray::on(data.clone(), &[]).await, Fray::on(data, &[]).await);
    let group = here.found(GAME, json!({})).await;
    let setup = sparring_setup(&group).await;
    let watcher = group.invite("spectator", &[]).await.via(&there);
    let start = watcher.feed(&Value::Null, "").await.ok();
    let url = watcher.at(&format!("/feed/stream?token={}", watcher.secret.as_ref().unwrap()));
    let mut stream = there.anonymous().get(&url).stream().await;
    let (page, gm) = tokio::join!(watcher.feed(&start, "wait=50"), group.fight(setup));
    assert_eq!(page.ok()["notices"], json!([stream.next().await.unwrap()]));

    gm.order("end").await.ok();
    let mut resumed =
        here.anonymous().get(&url).header("Last-Event-ID", &stream.last_id).stream().await;
    assert_eq!(resumed.next().await.unwrap()["status"], "ended");
}
