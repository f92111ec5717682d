//! From one fight to the next: settings, saves and conflicts.

use serde_json::{Value, json};

use super::*;
use crate::support::{Fray, on_both_stores, rulesets, sparring::Sparring};

fn house_rules() -> Value {
    json!({"house_rules": {
        "pools": [{"id": "mana", "max": 6, "refill": "long_rest"}, {"id": "arrows", "max": 9}],
        "conditions": [{"id": "cursed", "lasting": true}, {"id": "muddy"}],
    }})
}

fn combatant<'a>(view: &'a Value, id: &str) -> &'a Value {
    list(&view["combatants"]).iter().find(|one| one["id"] == id).unwrap()
}

#[tokio::test]
async fn one_party_plays_three_fights_with_a_level_loot_a_curse_and_a_rest() {
    on_both_stores(async |fray| {
        let group = fray.found(GAME, json!({"settings": house_rules()})).await;
        let mut setup = sparring_setup(&group).await;
        setup["combatants"][2]["sheet"]["equipment"] = json!([{"id": "mace"}]);
        setup["dice"] = "table".into();
        let sam = group.invite("player", &["cook"]).await;
        let cook = sam.character("cook");
        sam.patch(&cook, json!({"sheet": {"equipment": [{"id": "javelin"}]}})).await.ok();

        // Cook disarms Near, throws the javelin, takes the mace, and is hurt and cursed.
        let first = Sparring::start(&group, GAME, setup.clone()).await;
        first.play("cook", json!({"type": "disarm", "target": "near"}), &["cook"]).await;
        first.play("cook", json!({"type": "strike", "target": "next", "mode": "thrown"}), &[]).await;
        first.next_turn_of("cook").await;
        sam.sit(&first.gm).submit(json!({"action": {"type": "sheathe_unsheathe", "pick_up": ["mace"]}})).await.ok();
        let orders = json!([{"on": "dodge", "answer": "always"}]);
        sam.sit(&first.gm).patch("/combatants/cook", json!({"standing_orders": orders})).await.ok();
        set(
            &first.gm,
            "cook",
            json!({"pools": {"vp": 7, "mana": 1, "arrows": 4}, "add": [{"name": "cursed"}, {"name": "muddy"}]}),
        )
        .await;
        first.gm.order("end").await.ok();
        assert_eq!(column(&first.gm.post("/save", json!({})).await.ok()["characters"], "id"), ["cook", "mate"]);
        sam.patch(&cook, json!({"sheet": {"level": 2}})).await.ok();

        let second = group.fight(setup.clone()).await;
        let view = sam.sit(&second).view().await;
        let own = combatant(&view, "cook");
        assert_eq!(["vp", "mana", "arrows"].map(|pool| &own["pools"][pool]["value"]), [7, 1, 4]);
        assert_eq!(column(&own["conditions"], "name"), ["cursed", "muddy"]);
        assert_eq!(column(&own["sheet"]["equipment"], "id"), ["mace", "javelin"]);
        assert_eq!((&own["sheet"]["level"], &own["standing_orders"]), (&json!(2), &orders));

        group.patch(&group.campaign, json!({"save_on_end": true})).await.ok();
        set(&second, "cook", json!({"pools": {"arrows": 2}})).await;
        second.order("end").await.ok();
        sam.post(&format!("{cook}/rest"), json!({"kind": "long"})).await.ok();

        let view = sam.sit(&group.fight(setup).await).view().await;
        let own = combatant(&view, "cook");
        assert_eq!(["vp", "mana", "arrows"].map(|pool| &own["pools"][pool]["value"]), [20, 6, 2]);
        assert_eq!(column(&own["conditions"], "name"), ["cursed"]);
    })
    .await;
}

#[tokio::test]
async fn a_stale_save_changes_nobody_unless_it_is_forced() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let group = fray.found(&ruleset, json!({})).await;
        let setup = sparring_setup(&group).await;
        let (first, second) =
            (Sparring::start(&group, &ruleset, setup.clone()).await, group.fight(setup).await);
        let vital = first.vital();
        let left =
            async |id| group.get(&group.character(id)).await.ok()["pools"][vital]["value"].take();
        // A fight does not conflict with its own earlier save, or with a change of name.
        for value in [15, 12] {
            set(&first.gm, "mate", json!({"pools": {vital: value}})).await;
            first.gm.post("/save", json!({})).await.ok();
            group.patch(&group.character("mate"), json!({"name": "First Mate"})).await.ok();
        }
        set(&second, "cook", json!({"pools": {vital: 3}})).await;
        second.post("/save", json!({})).await.refused("stale_version");
        second.request("POST", "/combatants/mate/save").await.refused("stale_version");
        assert_eq!([left("cook").await, left("mate").await], [20, 12]);
        second.post("/save", json!({"force": true})).await.ok();
        assert_eq!([left("cook").await, left("mate").await], [3, 20]);
    }
}

#[tokio::test]
async fn gear_that_a_fight_gave_is_saved_in_every_game() {
    let fray = Fray::start().await;
    for (ruleset, field, item) in [
        (GAME, "equipment", "bow"),
        ("skysea", "arms", "sword"),
        ("wsswnn", "arms", "sword"),
        ("scarterra", "weapons", "club"),
    ] {
        let group = fray.found(ruleset, json!({})).await;
        let gm = group.fight(sparring_setup(&group).await).await;
        let untouched = group.get(&group.character("mate")).await.ok()["sheet"].take();
        gm.patch("/combatants/cook", json!({"sheet": {field: [{"id": item}]}})).await.ok();
        let without = gm.post("/save", json!({"gear": false})).await.ok();
        assert_ne!(column(&without["characters"][0]["sheet"][field], "id"), [item]);
        let saved = gm.post("/save", json!({})).await.ok();
        assert_eq!(column(&saved["characters"][0]["sheet"][field], "id"), [item], "{ruleset}");
        assert_eq!(saved["characters"][1]["sheet"], untouched);
    }
}

#[tokio::test]
async fn a_party_that_ends_a_fight_is_saved_though_the_server_dies_and_the_fight_is_deleted() {
    for data in crate::support::Data::both().await {
        let mut fray = Fray::spawn(data, &[]).await;
        let group = fray.found(GAME, json!({"save_on_end": true})).await;
        let gm = group.fight(sparring_setup(&group).await).await;
        for id in ["cook", "mate"] {
            set(&gm, id, json!({"pools": {"vp": 4}})).await;
        }
        group.patch(&group.character("mate"), json!({"pools": {"vp": 9}})).await.ok();
        gm.order("end").await.ok();
        set(&gm, "cook", json!({"pools": {"vp": 1}})).await;
        fray.kill();
        fray.restart().await;
        gm.delete("").await.ok();
        let page = group.get("/v1/shattered-wilds/characters").await.ok();
        assert_eq!([0, 1].map(|index| &page["characters"][index]["pools"]["vp"]["value"]), [4, 9]);
    }
}

#[tokio::test]
async fn a_fights_settings_lie_over_its_campaigns() {
    let fray = Fray::start().await;
    let settings = with(&house_rules(), json!({"chain_limit": 5, "deadlines": {"turn": 900}}));
    let group = fray.found(GAME, json!({"settings": settings})).await;
    let own =
        json!({"deadlines": {"prompt": 600}, "house_rules": {"pools": [{"id": "mana", "max": 2}]}});
    let gm = group.fight(with(&sparring_setup(&group).await, json!({"settings": own}))).await;
    group.patch(&group.campaign, json!({"settings": {"chain_limit": 9}})).await.ok();
    let view = gm.view().await;
    assert_eq!(view["settings"]["chain_limit"], 5);
    assert_eq!(view["settings"]["deadlines"], json!({"prompt": 600.0, "turn": 900.0}));
    assert_eq!(["mana", "arrows"].map(|pool| &view["combatants"][0]["pools"][pool]["max"]), [2, 9]);

    group.patch(&group.character("cook"), json!({"conditions": [{"name": "cursed"}]})).await.ok();
    let problem = group
        .patch(&group.campaign, json!({"settings": {"house_rules": {"conditions": null}}}))
        .await
        .refused("invalid");
    assert!(text(&problem["detail"]).contains("`cook`"), "{problem}");
    let unknown =
        json!({"settings": {"house_rules": {"actions": [{"id": "zap", "cost": {"manna": 1}}]}}});
    let problem = group.patch(&group.campaign, unknown).await.refused("invalid");
    assert!(text(&problem["pointer"]).starts_with("/settings/house_rules/actions/0"), "{problem}");
}

#[tokio::test]
async fn an_edit_with_a_stale_tag_is_a_conflict() {
    let fray = Fray::start().await;
    let group = fray.found(GAME, json!({})).await;
    sparring_setup(&group).await;
    for path in [group.character("cook"), group.campaign.clone()] {
        let read = group.get(&path).await;
        let edit = |name: &str, tag: &str| {
            group.patch(&path, json!({"name": name})).header("If-Match", tag)
        };
        let edited = edit("First", read.header("etag")).await;
        edit("Second", read.header("etag")).await.refused("stale_version");
        group.delete(&path).header("If-Match", read.header("etag")).await.refused("stale_version");
        assert_eq!(group.get(&path).await.ok()["name"], "First");
        edit("Third", &format!("W/{}", edited.header("etag"))).await.ok();
    }
}

#[tokio::test]
async fn characters_are_listed_by_metadata_page_by_page() {
    let fray = Fray::start().await;
    let group = fray.found(GAME, json!({})).await;
    for number in 10..50 {
        group
            .store(
                json!({"id": format!("c{number}"), "name": "Someone", "sheet": {}, "metadata": {"tens": number % 10}}),
            )
            .await;
    }
    let page = async |cursor: &str| {
        group
            .get(&format!(
                "/v1/shattered-wilds/characters?metadata=7&metadata_key=tens&limit=3{cursor}"
            ))
            .await
            .ok()
    };
    let first = page("").await;
    assert_eq!(column(&first["characters"], "id"), ["c17", "c27", "c37"]);
    let last = page(&format!("&cursor={}", text(&first["next"]))).await;
    assert_eq!((column(&last["characters"], "id"), &last["next"]), (vec!["c47"], &Value::Null));
}
