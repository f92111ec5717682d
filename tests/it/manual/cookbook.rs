//! Every recipe in `docs/house-rules.md` does what the page says, in every game that it is for.

use serde_json::{Value, json};

use crate::support::{
    Fray, Table, rulesets,
    sparring::{self, Sparring},
};

/// The JSON under a heading, as the page says to write it for a game.
fn recipes(heading: &str, ruleset: &str) -> Vec<Value> {
    let page = std::fs::read_to_string("docs/house-rules.md").unwrap();
    let section =
        |heading: &str| page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let column = match ruleset {
        "shattered-wilds" => 1,
        "scarterra" => 5,
        _ => 3,
    };
    let rows = section("In the other games").lines().filter(|line| line.starts_with("| `"));
    let text = rows
        .map(|row| row.split('`').collect::<Vec<_>>())
        .fold(section(heading).to_owned(), |text, cells| text.replace(cells[1], cells[column]));
    text.split("```json")
        .skip(1)
        .map(|rest| serde_json::from_str(rest.split("```").next().unwrap()).unwrap())
        .collect()
}

/// A fight in which Cook has the recipe and the first turn.
async fn kitchen(fray: &Fray, heading: &str, ruleset: &str) -> Sparring {
    Sparring::start(fray, ruleset, sparring::setup(ruleset, recipes(heading, ruleset).remove(0)))
        .await
}

async fn kitchens(fray: &Fray, heading: &str) -> Vec<Sparring> {
    let mut all = Vec::new();
    for ruleset in rulesets() {
        all.push(kitchen(fray, heading, &ruleset).await);
    }
    all
}

fn has(combatant: &Value, condition: &str) -> bool {
    combatant["conditions"].as_array().unwrap().iter().any(|held| held["name"] == condition)
}

#[tokio::test]
async fn a_breath_burns_each_enemy_in_the_cone_by_its_own_save_and_takes_three_turns_to_return() {
    let fray = Fray::start().await;
    for fight in kitchens(&fray, "A breath weapon").await {
        let breath = fight.aimed("breath", 1, &["near", "next"]);
        fight.play("cook", breath.clone(), &["next"]).await;
        // Each die of a formula shows 2.
        assert_eq!(fight.losses().await, [0, 0, 4, 2, 0]);
        fight.next_turn_of("cook").await;
        fight.next_turn_of("cook").await;
        fight.gm.submit(json!({"actor": "cook", "action": breath})).await.refused("cannot_pay");
        fight.next_turn_of("cook").await;
        fight.play("cook", breath, &[]).await;
        assert_eq!(fight.losses().await, [0, 0, 8, 6, 0]);
    }
}

#[tokio::test]
async fn a_fireball_burns_friend_and_foe_and_one_undo_takes_it_all_back() {
    let fray = Fray::start().await;
    for fight in kitchens(&fray, "A fireball").await {
        fight.play("cook", fight.aimed("fireball", 0, &["cook", "mate", "near"]), &["cook"]).await;
        assert_eq!(fight.losses().await, [0, 5, 5, 0, 0]);
        fight.gm.post("/undo", json!({})).await.ok();
        assert_eq!(fight.losses().await, [0; 5]);
    }
}

#[tokio::test]
async fn a_poison_follows_a_hit_unless_the_save_is_made_and_stings_twice() {
    let fray = Fray::start().await;
    for fight in kitchens(&fray, "A poison with a save").await {
        let events = fight.play("cook", fight.attack("near"), &[]).await;
        assert!(events.iter().all(|event| event["action"] != "venom"), "a miss set it off");
        fight.gm.post("/undo", json!({})).await.ok();

        fight
            .play_by("cook", fight.attack("near"), |roller, purpose| {
                roller == "cook" || ["resistance", "brace"].contains(&purpose)
            })
            .await;
        assert!(!has(&fight.combatant("near").await, "envenomed"));
        fight.gm.post("/undo", json!({})).await.ok();

        fight.play("cook", fight.attack("near"), &["cook"]).await;
        let wound = fight.losses().await[2];
        for stings in [1, 2, 2] {
            fight.next_turn_of("cook").await;
            assert_eq!(fight.losses().await[2], wound + stings);
        }
    }
}

#[tokio::test]
async fn an_aura_helps_an_ally_and_not_its_owner_and_ends_when_that_falls() {
    let fray = Fray::start().await;
    for fight in kitchens(&fray, "An aura").await {
        let bonus = async |actor: &str| {
            let preview = fight
                .gm
                .post(
                    "/preview",
                    json!({"actor": actor, "action": fight.attack("near"), "force": true}),
                )
                .await
                .ok();
            let mut rolls = preview["rolls"].as_array().unwrap().iter();
            let roll = rolls.find(|roll| roll["purpose"] == "attack").unwrap();
            let mut terms = ["modifiers", "pool"]
                .into_iter()
                .filter_map(|list| roll[list].as_array())
                .flatten();
            terms.find(|term| term["source"] == "banner").map(|term| term["amount"].clone())
        };
        assert_eq!((bonus("mate").await, bonus("cook").await), (Some(json!(2)), None));
        fight.order(json!({"type": "set", "target": "cook", "pools": {fight.vital(): 0}})).await;
        assert_eq!(bonus("mate").await, None);
    }
}

#[tokio::test]
async fn resistances_halve_double_stop_and_lessen_damage() {
    let fray = Fray::start().await;
    for fight in kitchens(&fray, "A resistance").await {
        for (kind, loss) in [("fire", 2), ("cold", 10), ("poison", 0), ("physical", 4), ("acid", 5)]
        {
            fight
                .order(json!({"type": "apply", "targets": ["cook"], "effects": [{"type": "damage", "formula": 5, "kind": kind}]}))
                .await;
            assert_eq!(fight.losses().await[0], loss, "{kind}");
            fight.gm.post("/undo", json!({})).await.ok();
        }
        fight.next_turn_of("near").await;
        let mut wounds = Vec::new();
        for (index, target) in ["cook", "mate"].into_iter().enumerate() {
            fight.play("near", fight.attack(target), &["near"]).await;
            wounds.push(fight.losses().await[index]);
            fight.gm.post("/undo", json!({})).await.ok();
        }
        assert_eq!(wounds[0] + 1, wounds[1]);
    }
}

#[tokio::test]
async fn a_once_a_fight_power_adds_to_one_blow() {
    let fray = Fray::start().await;
    for fight in kitchens(&fray, "A once-a-fight power").await {
        fight.play("cook", fight.attack("near"), &["cook"]).await;
        let plain = fight.losses().await[2];
        fight.gm.post("/undo", json!({})).await.ok();

        let mut blow = fight.attack("near");
        blow["using"] = json!(["crushing_blow"]);
        let options = fight.gm.options().await;
        assert!(
            options.iter().any(|option| option["submission"]["action"]["using"] == blow["using"]
                && option["cost"]["might"] == 1)
        );
        fight.play("cook", blow.clone(), &["cook"]).await;
        assert_eq!(fight.losses().await[2], plain + 3);
        fight.next_turn_of("cook").await;
        fight.gm.submit(json!({"actor": "cook", "action": blow})).await.refused("cannot_pay");
    }
}

#[tokio::test]
async fn a_boss_changes_as_it_drops_below_half() {
    let fray = Fray::start().await;
    for fight in kitchens(&fray, "A two-phase boss").await {
        let harm = |amount: i32| json!({"type": "apply", "targets": ["cook"], "effects": [{"type": "damage", "formula": amount}]});
        let rampage = json!({"type": "custom", "id": "rampage", "targets": ["near", "next"]});
        fight.order(harm(10)).await;
        fight
            .gm
            .submit(json!({"actor": "cook", "action": rampage}))
            .await
            .refused("requirement_unmet");
        fight.order(harm(1)).await;
        fight.play("cook", rampage, &[]).await;
        assert_eq!(fight.losses().await, [11, 0, 3, 3, 0]);
    }
}

#[tokio::test]
async fn a_trap_is_unseen_and_goes_off_once() {
    let fray = Fray::start().await;
    for ruleset in rulesets().into_iter().filter(|ruleset| ruleset != "scarterra") {
        let fight = kitchen(&fray, "A trap", &ruleset).await;
        let (at, step) = match &*fight.ruleset {
            "shattered-wilds" => (json!({"q": 1, "r": 1}), "stride"),
            _ => (json!({"span": 1}), "run"),
        };
        fight.play("cook", json!({"type": "custom", "id": "set_snare", "at": at}), &[]).await;
        let zones = async |seat: &Table| seat.view().await["zones"].as_array().map_or(0, Vec::len);
        assert_eq!(
            (zones(&fight.gm).await, zones(&fight.gm.seat("player", &["mate"]).await).await),
            (1, 0)
        );
        fight.next_turn_of("next").await;
        fight.play("next", json!({"type": step, "to": at}), &[]).await;
        assert_eq!((fight.losses().await, zones(&fight.gm).await), ([0, 0, 0, 2, 0], 0));
    }
}

#[tokio::test]
async fn summoned_rats_obey_their_summoners_player_and_leave_in_time() {
    let fray = Fray::start().await;
    for fight in kitchens(&fray, "A summon").await {
        let player = fight.gm.seat("player", &["cook"]).await;
        fight.play("cook", json!({"type": "custom", "id": "call_rats"}), &[]).await;
        assert_eq!(
            player.view().await["you"]["combatants"],
            json!(["cook", "giant-rat", "giant-rat-2"])
        );
        let rat = fight.combatant("giant-rat-2").await;
        assert_eq!(
            [&rat["name"], &rat["side"], &rat["summoner"]],
            ["Giant Rat 2", "heroes", "cook"]
        );
        fight.next_turn_of("cook").await;
        fight.order(json!({"type": "skip_turn", "target": "cook"})).await;
        fight.reach_turn_of("giant-rat").await;
        assert!(
            player
                .options()
                .await
                .iter()
                .any(|option| option["submission"]["actor"] == "giant-rat")
        );

        fight.reach_turn_of("cook").await;
        assert_eq!(player.view().await["combatants"].as_array().unwrap().len(), 7);
        fight.order(json!({"type": "skip_turn", "target": "cook"})).await;
        assert_eq!(player.view().await["you"]["combatants"], json!(["cook"]));
    }
}

#[tokio::test]
async fn a_potion_raises_a_fallen_ally() {
    let fray = Fray::start().await;
    for fight in kitchens(&fray, "A healing potion").await {
        fight.order(json!({"type": "set", "target": "mate", "pools": {fight.vital(): 0}})).await;
        fight.play("cook", json!({"type": "custom", "id": "potion", "target": "mate"}), &[]).await;
        assert_eq!(fight.losses().await[1], 17);
        assert_eq!(fight.combatant("mate").await["health"], "badly_hurt");
        assert_eq!(fight.combatant("cook").await["pools"]["potions"]["value"], 1);
    }
}

#[tokio::test]
async fn an_improvised_action_gets_the_gms_effects() {
    let [improvise, ruling] = recipes("Improvising", "shattered-wilds").try_into().unwrap();
    let one = |id: &str, side: &str, initiative: i32| json!({"id": id, "name": id, "side": side, "initiative": initiative, "sheet": {}});
    let fray = Fray::start().await;
    let table = fray
        .create(
            "shattered-wilds",
            json!({"name": "Rope", "combatants": [one("kira", "heroes", 20), one("ogre", "foes", 5)]}),
        )
        .await;
    table.submit(improvise).await.ok();
    table.submit(ruling).await.ok();
    assert!(has(&table.view().await["combatants"][1], "prone"));
}

#[tokio::test]
async fn the_catalog_offers_each_recipe_as_the_page_has_it() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let catalog = fray.get(&format!("/v1/{ruleset}/catalog")).await.ok();
        let offered = catalog["recipes"].as_array().unwrap();
        assert_eq!(offered.len(), if ruleset == "scarterra" { 9 } else { 10 });
        for recipe in offered {
            let mut sheet = catalog["example"]["combatants"][0]["sheet"].clone();
            sheet["house_rules"] = recipes(recipe["name"].as_str().unwrap(), &ruleset).remove(0);
            let path = format!("/v1/{ruleset}/sheets/preview");
            let tried = fray.post(&path, json!({"name": "Cook", "sheet": sheet})).await.ok();
            assert_eq!(tried["sheet"]["house_rules"], recipe["house_rules"]);
        }
    }
}
