//! A campaign's share of the server.

use futures_util::future::join_all;
use serde_json::json;

use super::*;
use crate::support::{Fray, Receiver, on_both_stores_with};

#[tokio::test]
async fn counts_hold_exactly_under_a_race_and_for_one_campaign_alone() {
    let flags = ["characters", "encounters", "members", "webhooks"]
        .map(|what| format!("--max-campaign-{what}=3"));
    let flags: Vec<_> = flags.iter().map(String::as_str).chain([Receiver::LISTED]).collect();
    on_both_stores_with(&flags, async |fray| {
        let (receiver, setup) = (Receiver::answering(200).await, sparring::setup(GAME, json!({})));
        for _ in 0..2 {
            let group = fray.found(GAME, json!({})).await;
            for (path, body) in [
                (format!("/v1/{GAME}/characters"), json!({"name": "Cook", "sheet": {}})),
                (format!("/v1/{GAME}/encounters"), setup.clone()),
                (group.at("/members"), json!({"name": "Sam", "role": "player"})),
                (group.at("/webhooks"), json!({"url": receiver.url})),
            ] {
                for reply in join_all((0..6).map(|_| group.post(&path, body.clone()).into_future()))
                    .await
                    .into_iter()
                    .filter(|reply| reply.status != 201)
                {
                    reply.refused("limit_reached");
                }
                let usage = group.get(&group.at("/usage")).await.ok();
                assert_eq!(usage[path.rsplit('/').next().unwrap()], json!({"used": 3, "limit": 3}));
            }
        }
        for _ in 0..4 {
            fray.create(GAME, setup.clone()).await;
        }
    })
    .await;
}

#[tokio::test]
async fn a_full_campaign_can_end_a_fight_and_delete_it_to_make_room() {
    on_both_stores_with(&["--max-campaign-bytes=40000"], async |fray| {
        let group = fray.found(GAME, json!({})).await;
        let setup = sparring_setup(&group).await;
        let gm = group.fight(setup.clone()).await;
        let mut writes = 0;
        while gm.patch("", json!({"metadata": format!("{writes:2000}")})).await.json["code"]
            != "limit_reached"
        {
            writes += 1;
            assert!(writes < 20, "20 such entries are over the limit");
        }
        let used = group.get(&group.at("/usage")).await.ok()["bytes"]["used"].as_u64().unwrap();
        assert!((36_000..=40_000).contains(&used), "{used}");
        group.post("/v1/shattered-wilds/encounters", setup.clone()).await.refused("limit_reached");
        gm.order("end").await.ok();
        gm.delete("").await.ok();
        group.fight(setup).await;
    })
    .await;
}

#[tokio::test]
async fn a_campaign_cannot_take_all_the_streams_or_the_simulator() {
    let fray = Fray::with(&["--max-streams=8", "--simulation-time=3600"]).await;
    let (greedy, modest) = (fray.found(GAME, json!({})).await, fray.found(GAME, json!({})).await);
    let open = |group: &Group| group.get(&group.at("/feed/stream"));
    let _held = [open(&greedy).stream().await, open(&greedy).stream().await];
    open(&greedy).await.refused("rate_limited");
    open(&modest).stream().await;

    let setup = crate::support::example(GAME);
    let simulate = |group: &Group, runs: u32| {
        group
            .post("/v1/shattered-wilds/simulations", json!({"encounter": setup, "runs": runs}))
            .into_future()
    };
    let later = async {
        tokio::time::sleep(std::time::Duration::from_millis(300)).await;
        simulate(&modest, 1).await
    };
    tokio::select! {
        _ = join_all((0..3).map(|_| simulate(&greedy, 100_000))) => panic!("the short one waited"),
        reply = later => assert_eq!(reply.ok()["runs"], 1),
    }
}

#[tokio::test]
async fn an_import_that_stalls_holds_up_only_its_own_campaign() {
    use tokio::io::AsyncWriteExt;

    let fray = Fray::with(&["--body-timeout=3600"]).await;
    let (slow, other) = (fray.found(GAME, json!({})).await, fray.found(GAME, json!({})).await);
    let export = other.fight(sparring::setup(GAME, json!({}))).await.get("/export").await.ok();
    let head = format!(
        "POST /v1/{GAME}/imports HTTP/1.1\r\nHost: fray\r\nAuthorization: Bearer {}\r\nContent-Length: 99\r\n\r\n{{",
        slow.secret.as_ref().unwrap()
    );
    let mut stalled = Vec::new();
    for _ in 0..3 {
        let mut socket =
            tokio::net::TcpStream::connect(&fray.url()["http://".len()..]).await.unwrap();
        socket.write_all(head.as_bytes()).await.unwrap();
        stalled.push(socket);
    }
    for _ in 0..2 {
        other.post("/v1/shattered-wilds/imports", export.clone()).await.ok();
    }
}

#[tokio::test]
async fn a_members_requests_count_against_one_rate() {
    let fray = Fray::with(&["--token-rate=1", "--token-burst=3"]).await;
    let group = fray.found(GAME, json!({})).await;
    let sam = group.invite("player", &[]).await;
    let replies = join_all((0..20).map(|_| sam.get("/v1/encounters").into_future())).await;
    assert!(replies.iter().any(|reply| reply.json["code"] == "rate_limited"));
    group.get("/v1/encounters").await.ok();
}
