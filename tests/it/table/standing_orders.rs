//! Answers given in advance.

use serde_json::{Value, json};

use super::{
    games::{Game, WILDS, in_every_game, in_games},
    reading::{each, event, events, list, pool, text, who},
};

fn order(on: &str, answer: &str) -> Value {
    json!({"on": on, "answer": answer})
}

/// The entry of Ana's attack on a Gob that has these orders.
async fn attack_against(game: &Game, orders: Value) -> Value {
    let fight = game.fight_with(json!({"cast": {"gob": {"standing_orders": orders}}})).await;
    fight.attack("ana", "gob").await.ok()
}

fn is_asked(game: &Game, entry: &Value) -> bool {
    list(&entry["prompts"]).iter().any(|p| p["actor"] == "gob" && p["kind"] == game.window)
}

/// What Gob did by a standing order.
fn ordered(entry: &Value) -> Vec<Value> {
    let declared = events(entry, "declared").into_iter();
    each(declared.filter(|event| event["by"] == "standing_order"), "action")
}

#[tokio::test]
async fn always_and_never_replace_the_prompt_and_the_log_says_so() {
    in_every_game(async |game| {
        let always = attack_against(&game, json!([order(game.answers[0], "always")])).await;
        assert!(!is_asked(&game, &always));
        assert_eq!(ordered(&always), [game.answers[0]]);
        let never = attack_against(&game, json!([order(game.window, "never")])).await;
        assert!(!is_asked(&game, &never));
        assert!(game.answers.iter().all(|answer| !ordered(&never).contains(&json!(answer))));
        for entry in [always, never] {
            let told = each(list(&entry["events"]), "text");
            assert!(told.iter().any(|line| text(line).contains("standing order")), "{told:?}");
        }
        assert!(is_asked(&game, &attack_against(&game, json!([order(game.window, "ask")])).await));
    })
    .await;
}

#[tokio::test]
async fn the_first_order_that_can_be_followed_wins() {
    in_every_game(async |game| {
        let [one, other] = game.answers;
        for [first, second] in [[one, other], [other, one]] {
            let orders = json!([order(first, "always"), order(second, "always")]);
            assert_eq!(ordered(&attack_against(&game, orders).await), [first]);
            let orders = json!([order(first, "never"), order(second, "always")]);
            assert_eq!(ordered(&attack_against(&game, orders).await), [second]);
            let orders = json!([order(first, "ask"), order(second, "always")]);
            assert!(is_asked(&game, &attack_against(&game, orders).await));
        }
    })
    .await;
}

#[tokio::test]
async fn an_order_keeps_back_what_it_is_told_to() {
    in_every_game(async |game| {
        let full = pool(&game.fight().await.view().await, "gob", game.reserve);
        for (keep, is_taken) in [(full - 1, true), (full, false)] {
            let thrifty =
                json!({"on": game.answers[0], "answer": "always", "keep": {game.reserve: keep}});
            let entry = attack_against(&game, json!([thrifty, order(game.window, "never")])).await;
            assert_eq!(ordered(&entry).contains(&json!(game.answers[0])), is_taken);
        }
    })
    .await;
}

#[tokio::test]
async fn with_orders_set_an_attack_takes_one_request() {
    in_every_game(async |game| {
        let rest = [game.window, "reaction", "counter"].map(|kind| order(kind, "never"));
        let orders = [[order(game.answers[0], "always")].as_slice(), &rest].concat();
        let entry = attack_against(&game, orders.into()).await;
        assert_eq!((&entry["prompts"], &entry["resolving"]), (&json!([]), &json!([])));
        event(&entry, "resolved");
    })
    .await;
}

#[tokio::test]
async fn a_player_edits_its_own_orders_and_nothing_else() {
    in_every_game(async |game| {
        let fight = game.fight().await;
        let (player, other) = (fight.player(&["bo"]).await, fight.player(&["ana"]).await);
        let orders = json!({"standing_orders": [order(game.answers[0], "always")]});
        player.edit("bo", orders.clone()).await.ok();
        assert_eq!(who(&player.view().await, "bo")["standing_orders"], orders["standing_orders"]);
        assert_eq!(who(&other.view().await, "bo").get("standing_orders"), None);
        fight.refuses(player.edit("ana", orders), "forbidden").await;
        for more in
            [json!({"pools": {game.health: 1}}), json!({"dice": "table"}), json!({"hidden": true})]
        {
            fight.refuses(player.edit("bo", more), "forbidden").await;
        }
        let misspelt = json!({"standing_orders": [order("dodgge", "always")]});
        let problem = fight.refuses(player.edit("bo", misspelt), "invalid").await;
        assert_eq!(problem["pointer"], "/standing_orders/0/on");
        fight.go_to("gob").await;
        assert_eq!(ordered(&fight.attack("gob", "bo").await.ok()), [game.answers[0]]);
    })
    .await;
}

#[tokio::test]
async fn a_luck_die_is_asked_about_only_by_order() {
    in_games(&[&WILDS], async |game| {
        for (orders, asked) in [(json!([]), false), (json!([order("luck_die", "ask")]), true)] {
            let fight =
                game.mid_attack(json!({"cast": {"ana": {"standing_orders": orders}}})).await;
            fight.settle().await;
            let log = fight.entries().await;
            let kinds = each(log.iter().flat_map(|entry| list(&entry["prompts"])), "kind");
            assert_eq!(kinds.contains(&json!("bonus")), asked);
        }
    })
    .await;
}
