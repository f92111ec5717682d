//! Webhooks, to receivers on loopback. The client's tests verify their signatures, and Discord's types.

use serde_json::{Value, json};

use super::*;
use crate::support::{Fray, Receiver, eventually, on_both_stores_with};

async fn hook(group: &Group, receiver: &Receiver, fields: Value) -> String {
    let made =
        group.post(&group.at("/webhooks"), with(&json!({"url": receiver.url}), fields)).await.ok();
    group.at(&format!("/webhooks/{}", text(&made["id"])))
}

async fn story(seat: &Table, after: u64) -> Vec<Value> {
    seat.get(&format!("/transcript?style=short&after={after}"))
        .await
        .text
        .lines()
        .map(Into::into)
        .collect()
}

#[tokio::test]
async fn they_are_off_until_hosts_are_listed_and_call_only_those() {
    let receiver = Receiver::answering(200).await;
    for flags in [&[][..], &["--webhook-hosts=bot.example"]] {
        let fray = Fray::with(flags).await;
        let group = fray.found(GAME, json!({})).await;
        let problem = group
            .post(&group.at("/webhooks"), json!({"url": receiver.url}))
            .await
            .refused("invalid");
        assert!(text(&problem["detail"]).contains("FRAY_WEBHOOK_HOSTS"), "{problem}");
    }
    let fray = Fray::with(&["--webhook-hosts=localhost"]).await;
    let group = fray.found(GAME, json!({})).await;
    let by_name =
        hook(&group, &receiver, json!({"url": receiver.url.replace("127.0.0.1", "localhost")}))
            .await;
    let delivery = group.request("POST", &format!("{by_name}/test")).await.ok();
    assert!(
        text(&delivery["error"]).contains("private address") && receiver.received().is_empty(),
        "{delivery}"
    );
}

#[tokio::test]
async fn a_hook_is_told_the_story_from_when_it_was_made_as_its_member_or_a_spectator_sees_it() {
    on_both_stores_with(&[Receiver::LISTED], async |fray| {
        let group = fray.found(GAME, json!({})).await;
        let gm = group.fight(sparring_setup(&group).await).await;
        let (public, private) = (Receiver::answering(204).await, Receiver::answering(200).await);
        let helper = group.invite("gm", &[]).await;
        hook(&group, &public, json!({})).await;
        hook(&group, &private, json!({"member": helper.id})).await;
        set(&gm, "near", json!({"hidden": true})).await;
        for value in 0..70 {
            set(&gm, ["cook", "near"][value % 2], json!({"pools": {"vp": 1 + value % 19}})).await;
        }
        let spectator = group.invite("spectator", &[]).await.sit(&gm);
        assert_eq!(public.story_up_to(&gm.id, 72).await, story(&spectator, 1).await);
        assert_eq!(private.story_up_to(&gm.id, 72).await, story(&gm, 1).await);

        group.delete(&group.at(&format!("/members/{}", helper.id))).await.ok();
        assert_eq!(list(&group.get(&group.at("/webhooks")).await.ok()["webhooks"]).len(), 1);
        gm.delete("").await.ok();
        eventually("the deletion is told", async || {
            public.received().last().unwrap().body["type"] == "encounter.deleted"
        })
        .await;
    })
    .await;
}

#[tokio::test]
async fn a_receiver_that_hangs_fails_or_redirects_delays_no_other_and_no_write() {
    // A hang outlasts the test, so whatever waited for it would never happen.
    on_both_stores_with(&[Receiver::LISTED, "--webhook-timeout=3600"], async |fray| {
        let group = fray.found(GAME, json!({})).await;
        let setup = sparring_setup(&group).await;
        let [hanging, failing, redirecting, well] = futures_util::future::join_all(
            [Receiver::HANG, 500, 307, 200].map(Receiver::answering),
        )
        .await
        .try_into()
        .ok()
        .unwrap();
        let mut hooks = Vec::new();
        for receiver in [&hanging, &failing, &redirecting, &well] {
            hooks.push(hook(&group, receiver, json!({})).await);
        }
        let gm = group.fight(setup).await;
        eventually("each is tried", async || {
            failing.received().len() > 1
                && [&hanging, &redirecting].iter().all(|one| !one.received().is_empty())
        })
        .await;
        gm.submit(end_turn("cook")).await.ok();
        let whole = well.story_up_to(&gm.id, 2).await;
        assert_eq!(hanging.received().len(), 1);
        assert!(redirecting.received().iter().all(|one| one.uri == "/hook"));
        assert_eq!(failing.notices().len(), 1, "a retry has the same id");
        let attempts = group.get(&format!("{}/deliveries", hooks[1])).await.ok();
        assert_eq!(
            [&attempts["deliveries"][0]["status"], &attempts["deliveries"][0]["delivered"]],
            [&json!(500), &json!(false)]
        );

        failing.answer(200);
        assert_eq!(failing.story_up_to(&gm.id, 2).await, whole);
    })
    .await;
}

#[tokio::test]
async fn a_410_disables_a_hook_until_a_test_message_arrives() {
    let (fray, receiver) = (Fray::with(&[Receiver::LISTED]).await, Receiver::answering(410).await);
    let group = fray.found(GAME, json!({})).await;
    let path = hook(&group, &receiver, json!({})).await;
    let gm = group.fight(sparring_setup(&group).await).await;
    let is_enabled =
        async || group.get(&group.at("/webhooks")).await.ok()["webhooks"][0]["enabled"] == true;
    eventually("it is disabled", async || !is_enabled().await).await;
    receiver.answer(200);
    assert_eq!(group.request("POST", &format!("{path}/test")).await.ok()["delivered"], true);
    eventually("it catches up", async || receiver.received().len() == 3).await;
    assert_eq!(receiver.received()[2].body["data"]["encounter"], gm.id);
}

#[tokio::test]
async fn discord_gets_short_escaped_messages_that_mention_only_who_is_awaited() {
    let (fray, receiver) = (Fray::with(&[Receiver::LISTED]).await, Receiver::answering(200).await);
    let group = fray.found(GAME, json!({})).await;
    let mut setup = sparring_setup(&group).await;
    for (character, discord_id) in [("cook", "111"), ("mate", "222")] {
        let member = json!({"name": "Sam", "role": "player", "characters": [character], "discord_id": discord_id});
        group.post(&group.at("/members"), member).await.ok();
    }
    hook(&group, &receiver, json!({"format": "discord"})).await;
    assert!(!group.get(&group.at("/webhooks")).await.text.contains("/hook"));
    setup["name"] = "@everyone <@222> [a](https://bot.example)".into();
    for one in setup["combatants"].as_array_mut().unwrap() {
        one["name"] = "*🐉".repeat(100).into();
    }
    let gm = group.fight(setup).await;
    for _ in 0..2 {
        gm.submit(json!({"action": {"type": "say", "words": "*🐉".repeat(300)}})).await.ok();
    }

    let is_call = |body: &Value| text(&body["content"]).ends_with("(turn) <@111>");
    eventually("Cook is called", async || {
        receiver.received().iter().skip(1).any(|one| is_call(&one.body))
    })
    .await;
    let received = receiver.received();
    assert!(received.len() > 1);
    assert!(text(&received[0].body["content"]).starts_with(
        "**@\u{200b}everyone \\<@\u{200b}222\\> \\[a\\](https:\u{200b}//bot.example)**\n"
    ));
    for one in received {
        assert_eq!(one.uri, "/hook?wait=true");
        assert!(text(&one.body["content"]).encode_utf16().count() <= 2000);
        assert_eq!(
            one.body["allowed_mentions"],
            json!({"parse": [], "users": Vec::from_iter(is_call(&one.body).then_some("111"))})
        );
    }
}
