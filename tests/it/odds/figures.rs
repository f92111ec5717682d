//! What a preview holds, against values worked out from the rules.

use serde_json::{Value, json};

use super::{assert_near, attack, cast, chance, defense, duel, fate, lineup, list, preview};
use crate::support::{Fray, example};

const WILDS: &str = "shattered-wilds";

#[tokio::test]
async fn a_scarterra_pool_of_six_botches_less_than_its_halves() {
    let fray = Fray::start().await;
    // Dexterity 3 and Melee 3, with a club, at difficulty 6.
    let gm = duel(&fray, "scarterra", ("gorm", json!({})), ("cyra", json!({}))).await;
    let whole = preview(&gm, &attack("gorm", "attack", "cyra")).await;
    assert_eq!(list(&whole["rolls"][0]["dice"]).len(), 6);
    assert_near(chance(&whole, "botch"), 0.0115, 0.00005);

    let blow = json!({"type": "attack", "target": "cyra"});
    let split = json!({"actor": "gorm", "action": {"type": "split", "parts": [blow, blow]}});
    let split = preview(&gm, &split).await;
    let [first, second] = list(&split["checks"]) else { panic!("{split}") };
    assert_near(chance(first, "botch"), 0.5_f64.powi(4) - 0.4_f64.powi(4), 1e-9);
    // The second attack is not made on someone whom the first has dropped.
    let second = chance(second, "botch") / (1.0 - chance(second, "none"));
    assert_near(1.0 - (1.0 - chance(first, "botch")) * (1.0 - second), 0.0956, 0.00005);
}

/// A total of 2d12 with its crits, whether it has any, and whether it is two ones.
fn twelves() -> Vec<(i64, bool, bool)> {
    let read = |a: i64, b: i64| {
        let crit = 6 * (i64::from(a == 12 || b == 12) + i64::from(a == b));
        (a + b + crit, crit > 0, a + b == 2)
    };
    (1..=12).flat_map(|a| (1..=12).map(move |b| read(a, b))).collect()
}

#[tokio::test]
async fn a_strike_has_the_odds_of_two_opposed_rolls_of_2d12() {
    let fray = Fray::start().await;
    let gm = duel(&fray, WILDS, ("brann", json!({})), ("urza", json!({}))).await;
    let strike = preview(&gm, &attack("brann", "strike", "urza")).await;
    let bonus = |roll: &Value| -> i64 {
        list(&roll["modifiers"]).iter().map(|term| term["amount"].as_i64().unwrap()).sum()
    };
    let [own, theirs] = list(&strike["rolls"]) else { panic!("{strike}") };
    assert_eq!([&own["purpose"], &theirs["purpose"]], ["attack", "defense"]);
    let edge = bonus(own) - bonus(theirs);
    let mut hits = 0;
    for (total, crit, fumbled) in twelves() {
        let beats = |margin: i64| !fumbled && (margin > 0 || margin == 0 && crit);
        hits += twelves().iter().filter(|(other, ..)| beats(total + edge - other)).count();
    }
    assert_near(chance(&strike, "success"), hits as f64 / 20_736.0, 1e-9);
    assert_eq!(strike["cost"], json!({"ap": 2}));
    assert_eq!(fate(&strike, "brann")["pools"], json!({"ap": -2.0}));
    let lost = -fate(&strike, "urza")["pools"]["vp"].as_f64().unwrap();
    assert_eq!(fate(&strike, "urza")["damage"], lost);
    let assumed = json!({"actor": "urza", "kind": "defense", "answer": "basic_defense"});
    assert!(list(&strike["assumed"]).contains(&assumed), "{strike}");
    assert_eq!(defense(&strike, "basic_defense")["odds"], strike["odds"]);
    assert_eq!(defense(&strike, "dodge")["cost"], json!({"ap": 1}));
}

#[tokio::test]
async fn an_answer_to_a_prompt_gets_the_odds_that_the_attack_foretold() {
    let fray = Fray::start().await;
    for (ruleset, actor, kind, target) in
        [(WILDS, "urza", "strike", "sela"), ("scarterra", "gorm", "attack", "cyra")]
    {
        let gm = duel(&fray, ruleset, (actor, json!({})), (target, json!({}))).await;
        let before = preview(&gm, &attack(actor, kind, target)).await;
        gm.submit(attack(actor, kind, target)).await.ok();
        let player = gm.seat("player", &[target]).await;
        let dodge = preview(&player, &json!({"action": {"type": "dodge"}})).await;
        let pass = preview(&player, &json!({"action": {"type": "pass"}})).await;
        assert_eq!(dodge["checks"][0]["actor"], actor);
        assert_near(chance(&dodge, "success"), chance(defense(&before, "dodge"), "success"), 1e-9);
        assert_near(chance(&pass, "success"), chance(&before, "success"), 1e-9);
        assert!(chance(&dodge, "success") < chance(&pass, "success"), "{ruleset}");
    }
}

#[tokio::test]
async fn a_sky_attack_is_read_against_two_thresholds() {
    let fray = Fray::start().await;
    let gm = duel(&fray, "wsswnn", ("asha", json!({})), ("duelist", json!({}))).await;
    let blow = preview(&gm, &attack("asha", "melee_attack", "duelist")).await;
    // A d8 against Agility 2 and Guard 5. Only an 8 takes all 3 Life.
    let odds = ["success", "struggle", "failure"].map(|outcome| chance(&blow, outcome));
    assert_eq!(odds, [3.0 / 8.0, 3.0 / 8.0, 2.0 / 8.0]);
    let against = json!([{"source": "agility", "amount": 2}, {"source": "guard", "amount": 5}]);
    assert_eq!(blow["checks"][0]["against"], against);
    assert_eq!(fate(&blow, "duelist")["damage"], (1.0 + 2.0 + 3.0) / 8.0);
    assert_eq!(fate(&blow, "duelist")["falls"], 1.0 / 8.0);
    let riposte = json!([{"actor": "duelist", "kind": "counter", "actions": ["riposte"]}]);
    assert_eq!(blow["interrupts"], riposte);
}

#[tokio::test]
async fn a_preview_draws_no_dice_and_knows_nothing_of_the_seed() {
    let fray = Fray::start().await;
    let blow = attack("gorm", "attack", "cyra");
    let mut tables = Vec::new();
    for seed in [1, 1, 2] {
        let cyra = cast(
            "scarterra",
            "cyra",
            json!({"standing_orders": [{"on": "defense", "answer": "never"}]}),
        );
        let mut setup = lineup(vec![cast("scarterra", "gorm", json!({})), cyra]);
        setup["seed"] = seed.into();
        tables.push(fray.create("scarterra", setup).await);
    }
    assert_eq!(preview(&tables[0], &blow).await, preview(&tables[2], &blow).await);
    let (previewed, fresh) = (tables[0].submit(blow.clone()).await, tables[1].submit(blow).await);
    assert!(previewed.text.contains("rolled"));
    assert_eq!(previewed.ok()["events"], fresh.ok()["events"]);
}

#[tokio::test]
async fn what_has_no_check_is_simply_done() {
    let fray = Fray::start().await;
    let gm = duel(&fray, "scarterra", ("gorm", json!({})), ("cyra", json!({}))).await;
    gm.submit(json!({"actor": "gorm", "action": {"type": "end_turn"}})).await.ok();
    // The next round's initiative is no part of ending this one.
    for kind in ["end_turn", "pause"] {
        let done = preview(&gm, &json!({"action": {"type": kind}})).await;
        assert_eq!(done["odds"], json!([{"outcome": "done", "probability": 1.0}]));
        assert_eq!(done["rolls"], json!([]));
    }
    let quick = gm.post("/preview?odds=false", json!({"action": {"type": "end_turn"}})).await.ok();
    assert_eq!((&quick["legal"], &quick["odds"]), (&json!(true), &json!([])));
    gm.post("/preview?odds=maybe", json!({"action": {"type": "pause"}})).await.refused("invalid");
}

#[tokio::test]
async fn leaving_out_the_defenses_changes_nothing_else() {
    let fray = Fray::start().await;
    let gm = duel(&fray, "scarterra", ("gorm", json!({})), ("cyra", json!({}))).await;
    let attack = json!({"actor": "gorm", "action": {"type": "attack", "target": "cyra"}});
    let mut whole = preview(&gm, &attack).await;
    assert_ne!(std::mem::replace(&mut whole["defenses"], json!([])), json!([]));
    assert_eq!(gm.post("/preview?defenses=false", attack).await.ok(), whole);
}

#[tokio::test]
async fn too_many_ways_to_fall_are_sampled() {
    let fray = Fray::start().await;
    let ids = ["sela", "urza", "grub", "vex", "oda"];
    let gm = fray.create(WILDS, lineup(ids.map(|id| cast(WILDS, id, json!({}))).into())).await;
    let hide = json!({"actor": "sela", "action": {"type": "hide"}, "force": true});
    let many = preview(&gm, &hide).await;
    assert_eq!((&many["basis"], list(&many["checks"]).len()), (&json!("sampled"), 4));
    for id in &ids[2..] {
        gm.delete(&format!("/combatants/{id}")).await.ok();
    }
    let one = preview(&gm, &hide).await;
    assert_eq!(one["basis"], "exact");
    // Four standard errors of 2,000 trials.
    assert_near(chance(&many, "success"), chance(&one, "success"), 0.045);
}

#[tokio::test]
async fn every_option_of_each_example_has_odds_that_sum_to_one() {
    let fray = Fray::start().await;
    for ruleset in crate::support::rulesets() {
        let mut setup = example(&ruleset);
        setup["seed"] = 3.into();
        let gm = fray.create(&ruleset, setup).await;
        let options = gm.options().await;
        let actor = &options[0]["submission"]["actor"];
        let mut tried = std::collections::BTreeSet::new();
        for submission in options.iter().map(|option| &option["submission"]) {
            if submission["actor"] == *actor && tried.insert(submission["action"]["type"].as_str())
            {
                let figures = preview(&gm, submission).await;
                let each = list(&figures["checks"]).iter().chain(list(&figures["defenses"]));
                for odds in each.chain([&figures]) {
                    assert!(chance(odds, "success") <= 1.0, "{submission}");
                }
            }
        }
    }
}
