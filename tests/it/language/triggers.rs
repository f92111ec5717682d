//! What sets a rule off, and the order of those that are forced.

use serde_json::{Value, json};

use super::{WILDS, apply, damage, fights};
use crate::support::{
    Fray, rulesets,
    sparring::{self, Sparring},
};

fn forced(id: &str, trigger: Value, effect: Value) -> Value {
    json!({"id": id, "forced": true, "trigger": trigger, "effects": {"always": [effect]}})
}

fn count(amount: impl Into<Value>) -> Value {
    json!({"type": "change_pool", "on": "self", "pool": "tally", "amount": 0, "formula": amount.into()})
}

fn tallied(actions: Value) -> Value {
    json!({"pools": [{"id": "tally", "max": 1000, "start": 0}], "actions": actions})
}

async fn tally(fight: &Sparring) -> Value {
    fight.combatant("cook").await["pools"]["tally"]["value"].clone()
}

#[tokio::test]
async fn the_start_of_the_fight_and_of_each_round_set_rules_off() {
    let fray = Fray::start().await;
    let rules = tallied(json!([
        forced("opening", json!({"type": "event", "event": "fight_started"}), count(100)),
        forced("each_round", json!({"type": "event", "event": "round_started"}), count(1)),
    ]));
    for fight in fights(&fray, rules).await {
        assert_eq!(tally(&fight).await, 101);
        fight.next_turn_of("cook").await;
        assert_eq!(tally(&fight).await, 100 + fight.gm.view().await["round"].as_i64().unwrap());
    }
}

#[tokio::test]
async fn forced_rules_fire_as_written_whatever_the_standing_orders_and_leave_the_reaction() {
    let fray = Fray::start().await;
    let hurt = json!({"type": "event", "event": "pool_lost"});
    let chosen = json!({"id": "chosen", "trigger": hurt, "effects": {"always": [count(1)]}});
    let rules = tallied(json!([
        chosen,
        forced("add", hurt.clone(), count("amount")),
        forced("triple", hurt, count("2 * tally"))
    ]));
    for fight in fights(&fray, rules).await {
        let orders =
            json!([{"on": "add", "answer": "never"}, {"on": "chosen", "answer": "always"}]);
        fight.gm.patch("/combatants/cook", json!({"standing_orders": orders})).await.ok();
        fight.order(apply(&["cook"], damage(4))).await;
        assert_eq!(tally(&fight).await, 4 * 3 + 1);
    }
}

#[tokio::test]
async fn one_who_falls_can_burst_over_its_enemies() {
    let fray = Fray::start().await;
    let mut burst = forced("burst", json!({"type": "event", "event": "fell"}), damage(3));
    json_patch::merge(&mut burst, &json!({"target": "enemy", "max_targets": 2}));
    for fight in fights(&fray, json!({"actions": [burst]})).await {
        fight.order(apply(&["cook"], damage(20))).await;
        assert_eq!(fight.losses().await, [20, 0, 3, 3, 0]);
    }
}

#[tokio::test]
async fn a_ward_lessens_an_allys_damage_before_it_lands() {
    let fray = Fray::start().await;
    let trigger = json!({"type": "event", "event": "damage_pending", "name": "fire", "to": "ally"});
    let ward = forced("ward", trigger, json!({"type": "reduce_damage", "formula": "amount / 3"}));
    for fight in fights(&fray, json!({"actions": [ward]})).await {
        fight
            .order(apply(
                &["cook", "mate"],
                json!({"type": "damage", "formula": 7, "kind": "fire"}),
            ))
            .await;
        fight.order(apply(&["mate"], damage(3))).await;
        assert_eq!(fight.losses().await, [7, 5 + 3, 0, 0, 0]);
    }
}

#[tokio::test]
async fn two_forced_rules_that_answer_each_other_come_to_an_end() {
    let fray = Fray::start().await;
    for ruleset in rulesets() {
        let mut spite = forced("spite", json!({"type": "event", "event": "pool_lost"}), damage(1));
        spite["target"] = "enemy".into();
        let mut setup = sparring::setup(&ruleset, json!({}));
        setup["settings"] = json!({"house_rules": {"actions": [spite]}});
        let fight = Sparring::start(&fray, &ruleset, setup).await;
        fight
            .settle(json!({"actor": "cook", "action": apply(&["near"], damage(1))}), |_, _| false)
            .await;
        assert_eq!(fight.losses().await, [1, 0, 2, 0, 0]);
    }
}

#[tokio::test]
async fn a_cost_can_be_paid_several_times_and_effects_can_hang_on_it() {
    let fray = Fray::start().await;
    let branch = json!({"type": "if", "formula": "paid - 2", "then": [damage(10)], "else": [damage("2 * paid")]});
    let surge = json!({"id": "surge", "cost": {"mana": 1}, "times": 3, "target": "enemy", "effects": {"success": [branch]}});
    for fight in
        fights(&fray, json!({"pools": [{"id": "mana", "max": 9}], "actions": [surge]})).await
    {
        let surge = |target: &str, paid: i32| json!({"type": "custom", "id": "surge", "target": target, "paid": paid});
        fight
            .gm
            .submit(json!({"actor": "cook", "action": surge("near", 4)}))
            .await
            .refused("requirement_unmet");
        fight.play("cook", surge("near", 2), &[]).await;
        fight.next_turn_of("cook").await;
        fight.play("cook", surge("far", 3), &[]).await;
        assert_eq!(fight.losses().await, [0, 0, 4, 0, 10]);
        assert_eq!(fight.combatant("cook").await["pools"]["mana"]["value"], 4);
    }
}

#[tokio::test]
async fn a_forced_burst_that_catches_nobody_still_does_what_needs_no_target() {
    let fray = Fray::start().await;
    let mut burst = forced("burst", json!({"type": "event", "event": "fight_started"}), damage(3));
    let area = json!({"shape": "burst", "size": 1});
    json_patch::merge(
        &mut burst,
        &json!({"target": "enemy", "area": area, "effects": {"always": [damage(3), count(1)]}}),
    );
    let mut setup = sparring::setup(WILDS, tallied(json!([burst])));
    setup["combatants"][0]["position"] = json!({"q": -4, "r": 0});
    let fight = Sparring::start(&fray, WILDS, setup).await;
    assert_eq!((tally(&fight).await, fight.losses().await), (json!(1), [0; 5]));
}
