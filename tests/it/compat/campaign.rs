//! Stores a campaign to be frozen, with members, a webhook, feats, a held spell and an area in mid-chain.

use serde_json::{Value, json};

use crate::{
    properties::run::{list, text},
    support::{Fray, Receiver, Table},
};

const GAME: &str = "shattered-wilds";

/// Gives its fight, and what its members read. The server must list the receiver's host.
pub async fn stock(fray: &Fray) -> (Table, Value) {
    let catalog = fray.get(&format!("/v1/{GAME}/catalog")).await.ok();
    let fireball = list(&catalog["recipes"]).iter().find(|recipe| recipe["name"] == "A fireball");
    let settings = json!({"house_rules": fireball.unwrap()["house_rules"]});
    let gm = fray
        .found(GAME, json!({"id": "frozen", "settings": settings, "save_on_end": true}))
        .await
        .gm;
    let sheet =
        json!({"level": 3, "class": "wizard", "points": {"mind": 2}, "feats": ["SweepAttack"]});
    gm.store(json!({"id": "vex", "name": "Vex", "sheet": sheet, "standing_orders": [{"on": "defense", "answer": "auto"}]})).await;
    let (player, spectator) =
        (gm.invite("player", &["vex"]).await, gm.invite("spectator", &[]).await);
    let receiver = Receiver::answering(200).await;
    gm.post(&gm.at("/webhooks"), json!({"url": receiver.url, "member": player.id})).await.ok();

    let foe = |q| json!({"creature": "skeleton", "side": "foes", "position": {"q": q, "r": 0}, "initiative": q, "dice": "table"});
    let vex = json!({"character": "vex", "side": "heroes", "position": {"q": 0, "r": 0}, "initiative": 30});
    let setup = json!({"id": "campaign", "name": "The crypt", "seed": 1, "map": {"radius": 5}, "combatants": [vex, foe(3), foe(4)]});
    let table = gm.fight(setup).await;
    let hold = json!({"type": "cast", "spell": "harden_fists", "target": "vex"});
    table.submit(json!({"actor": "vex", "action": hold, "faces": [12, 11]})).await.ok();
    player
        .sit(&table)
        .submit(json!({"action": {"type": "say", "words": "Stand back!"}}))
        .await
        .ok();
    let submission = json!({"actor": "vex", "action": {"type": "custom", "id": "fireball", "at": {"q": 3, "r": 0}}});
    let answer = table.submit(submission.clone()).retry_key("fireball").await.ok();
    assert_eq!(list(&answer["resolving"][0]["targets"]).len(), 2, "{answer}");
    assert_eq!(table.view().await["combatants"][0]["game"]["held_spell"], "harden_fists");
    receiver.story_up_to(&table.id, answer["version"].as_u64().unwrap()).await;

    let encounter = format!("/v1/{GAME}/encounters/campaign");
    let for_all = [
        "/v1/me".into(),
        "/v1/encounters".into(),
        gm.at(""),
        format!("{encounter}/events"),
        encounter,
    ];
    let for_gm = [gm.at("/members"), gm.at("/webhooks"), gm.character("vex")];
    let asked = [&gm, &player, &spectator]
        .into_iter()
        .flat_map(|member| for_all.iter().map(move |path| (member, path)));
    let mut readings = Vec::new();
    for (member, path) in asked.chain(for_gm.iter().map(|path| (&gm, path))) {
        readings.push(
            json!({"token": member.secret, "path": path, "answer": member.get(path).await.ok()}),
        );
    }
    let frozen = json!({
        "encounter": {"ruleset": GAME, "id": "campaign"},
        "token": gm.secret,
        "readings": readings,
        "retry": {"submission": submission, "key": "fireball", "answer": answer},
        "export": gm.get(&gm.at("/export")).await.ok(),
    });
    (table, frozen)
}

/// A frozen campaign's export opens on another server, and loses nothing.
pub async fn assert_export_opens(export: &Value) {
    let (fray, campaigns) =
        (Fray::start().await, format!("/v1/{}/campaigns", text(&export["ruleset"])));
    let campaign = fray.post(&format!("{campaigns}/import"), export.clone()).await.ok();
    let again = fray.get(&format!("{campaigns}/{}/export", text(&campaign["id"]))).await.ok();
    assert_eq!(super::stored::loss(export, &again, &["format"]), None);
}
