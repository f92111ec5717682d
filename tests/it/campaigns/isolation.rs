//! Nothing of one campaign reaches another, however alike their ids are.

use std::collections::BTreeSet;

use serde_json::json;

use super::*;
use crate::properties::run::Luck;
use crate::support::{Data, Fray, Receiver, conformance::DOCUMENT, rulesets};

const MARKER: &str = "zebra";

/// A campaign in which every text that a user can write holds `word`.
async fn planted(
    fray: &Fray,
    ruleset: &str,
    word: &str,
    receiver: &Receiver,
) -> (Group, Table, String) {
    let metadata = json!({"shared": 1, "word": word});
    let settings = json!({"house_rules": {"pools": [{"id": word, "max": 3}]}});
    let group = fray.found(ruleset, json!({"id": format!("{word}-{ruleset}"), "name": word, "settings": settings, "metadata": metadata})).await;
    group.patch(&group.at(&format!("/members/{}", group.gm.id)), json!({"name": word})).await.ok();
    let hook = group
        .post(
            &group.at("/webhooks"),
            json!({"url": format!("{}/{word}", receiver.url), "member": group.gm.id}),
        )
        .await
        .ok();
    let mut setup = with(
        &group.store_party().await,
        json!({"id": "fight", "name": word, "metadata": metadata}),
    );
    for one in setup["combatants"].as_array_mut().unwrap() {
        json_patch::merge(one, &json!({"name": word, "notes": word, "metadata": metadata}));
        if let Some(id) = one["character"].as_str() {
            group
                .patch(&group.character(id), json!({"name": word, "metadata": metadata}))
                .retry_key(id)
                .await
                .ok();
        }
    }
    let view = group
        .post(&format!("/v1/{ruleset}/encounters"), setup)
        .retry_key("the same key")
        .await
        .ok();
    let table = group.table(&view);
    (group, table, text(&hook["id"]).into())
}

#[tokio::test]
async fn a_marker_in_one_campaign_is_in_nothing_that_anothers_members_feed_or_webhooks_get() {
    for data in Data::both().await {
        let fray = Fray::on(data, &[Receiver::LISTED, "--token-rate=100000"]).await;
        for (seed, ruleset) in (0..).zip(rulesets()) {
            let (ours, theirs) = (Receiver::answering(200).await, Receiver::answering(200).await);
            let (marked, marked_table, marked_hook) =
                planted(&fray, &ruleset, MARKER, &theirs).await;
            let (group, table, hook) = planted(&fray, &ruleset, "plain", &ours).await;
            let hero = text(&table.view().await["combatants"][0]["id"]).to_owned();
            let members = [
                group.gm.clone(),
                group.invite("player", &[&hero]).await,
                group.invite("spectator", &[]).await,
            ];
            let mut luck = Luck::new(seed);
            for _ in 0..30 {
                let gm = *luck.pick(&[&table, &marked_table]).unwrap();
                if luck.one_in(6) {
                    gm.post("/save", json!({})).await.ok();
                }
                let options = gm.options().await;
                if !options.is_empty() {
                    gm.submit(luck.choose(&options, &BTreeSet::new())).await.ok();
                }
            }

            let reads = DOCUMENT["paths"].as_object().unwrap().iter().filter(|(path, item)| {
                item["get"]["security"][0].is_object() && !path.ends_with("/stream")
            });
            for (template, _) in reads {
                let own = template
                    .replace("encounters/{id}", "encounters/fight")
                    .replace("characters/{id}", &format!("characters/{hero}"));
                let paths =
                    [(&group.id, &hook), (&group.id, &marked_hook), (&marked.id, &marked_hook)]
                        .map(|(id, hook)| own.replace("{id}", id).replace("{wid}", hook));
                let query = if template.ends_with("s")
                    && !template.contains('{')
                    && template != "/v1/campaigns"
                {
                    "?metadata=1"
                } else {
                    ""
                };
                for (member, path) in members.iter().flat_map(|member| {
                    BTreeSet::from_iter(&paths).into_iter().map(move |path| (member, path))
                }) {
                    let named = if luck.one_in(4) { &marked.id } else { &group.id };
                    let reply =
                        member.get(&format!("{path}{query}")).header("Fray-Campaign", named).await;
                    // A refusal repeats the id that it was sent.
                    let answer = if reply.status == 404 {
                        reply.text.replace(&marked.id, "")
                    } else {
                        reply.text
                    };
                    assert!(!answer.to_lowercase().contains(MARKER), "{path}: {answer:.300}");
                }
            }
            ours.story_up_to("fight", table.version().await).await;
            assert!(!json!(ours.notices()).to_string().to_lowercase().contains(MARKER));
            theirs.story_up_to("fight", 1).await;
            assert!(json!(theirs.notices()).to_string().contains(MARKER));
        }
    }
}
