//! Whose turn it is, what lasts until when, and when budgets come back.

use serde_json::{Value, json};

use super::{
    games::{
        BY_INITIATIVE, BY_SIDES, EVERYONE, Game, SCARTERRA, WILDS, in_every_game, in_games, server,
    },
    reading::{each, event, events, has, list, offered, pool, who},
};

#[tokio::test]
async fn removing_a_bystander_leaves_the_turn_and_its_budget() {
    in_every_game(async |game| {
        for leaver in ["ana", "gob", "orc"] {
            let fight = game.fight().await;
            fight.go_to("bo").await;
            fight.take("bo", game.errand).await.ok();
            let before = fight.view().await;
            let entry = fight.remove(leaver).await.ok();
            assert_eq!((&entry["turn"], &entry["removed"]), (&json!(["bo"]), &json!([leaver])));
            assert_eq!(entry["round"], before["round"]);
            assert_eq!(who(&fight.view().await, "bo"), who(&before, "bo"));
        }
    })
    .await;
}

#[tokio::test]
async fn removing_the_actor_passes_the_turn_on_and_skips_nobody() {
    in_every_game(async |game| {
        for (place, leaver) in EVERYONE.into_iter().enumerate() {
            for is_attacking in [false, true] {
                let fight = game.fight().await;
                fight.go_to(leaver).await;
                if is_attacking {
                    fight.attack(leaver, EVERYONE[(place + 2) % 4]).await.ok();
                }
                assert_eq!(fight.remove(leaver).await.ok()["prompts"], json!([]));
                let rest = [1, 2, 3, 1].map(|step| EVERYONE[(place + step) % 4]);
                assert_eq!(fight.turns(4).await, rest, "after {leaver}");
            }
        }
    })
    .await;
}

#[tokio::test]
async fn a_newcomer_disturbs_nobody() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({})).await;
        let before = fight.view().await;
        let entry = fight.join(game.recruit("imp", "foes", 99)).await.ok();
        assert_eq!(each(list(&entry["changed"]), "id"), ["imp"]);
        for field in ["turn", "round", "resolving"] {
            assert_eq!(entry[field], before[field]);
        }
        assert_eq!(each(list(&entry["prompts"]), "id"), each(list(&before["prompts"]), "id"));
        assert_eq!(event(&fight.settle().await, "resolved")["target"], "gob");
    })
    .await;
}

/// In Scarterra every latecomer waits for the next round.
#[tokio::test]
async fn a_newcomer_below_the_actor_goes_this_round_and_one_above_goes_next() {
    in_games(&BY_INITIATIVE, async |game| {
        let fight = game.fight().await;
        fight.go_to("bo").await;
        for (id, initiative) in [("first", 50), ("above", 35), ("below", 25), ("last", 5)] {
            fight.join(game.recruit(id, "foes", initiative)).await.ok();
        }
        let this_round: &[&str] = match game.is(&WILDS) {
            true => &["bo", "below", "gob", "orc", "last"],
            false => &["bo", "gob", "orc"],
        };
        assert_eq!(fight.turns(this_round.len()).await, this_round);
        let next_round = ["first", "ana", "above", "bo", "below", "gob", "orc", "last"];
        assert_eq!(fight.turns(8).await, next_round);
    })
    .await;
}

#[tokio::test]
async fn a_newcomer_acts_when_its_side_does() {
    in_games(&BY_SIDES, async |game| {
        let fight = game.fight().await;
        fight.go_to("orc").await;
        fight.join(game.recruit("cy", "heroes", 99)).await.ok();
        fight.join(game.recruit("imp", "foes", 0)).await.ok();
        assert_eq!(fight.turns(6).await, ["orc", "imp", "ana", "bo", "cy", "gob"]);
    })
    .await;
}

/// Shattered Wilds puts heroes first; then both games go by who joined first.
#[tokio::test]
async fn ties_break_the_same_way_for_everyone_and_for_good() {
    let mut fray = server().await;
    for (words, order) in [(&WILDS, ["bo", "ana", "gob", "orc"]), (&SCARTERRA, EVERYONE)] {
        let tied = json!({"initiative": 10});
        let cast = json!({"ana": {"initiative": 10, "side": "foes"}, "bo": tied, "gob": tied});
        let fight = Game::on(&fray, words).fight_with(json!({"cast": cast})).await;
        let seats = [fight.clone(), fight.player(&["bo"]).await, fight.spectator().await];
        fight.edit("orc", json!({"name": "Aardvark"})).await.ok();
        fray.restart().await;
        for seat in &seats {
            assert_eq!(seat.view().await["order"], json!(order));
        }
        assert_eq!(fight.turns(8).await, [order, order].concat());
    }
}

#[tokio::test]
async fn the_gm_rearranges_the_order_and_nobody_gains_or_loses_a_turn() {
    in_games(&BY_INITIATIVE, async |game| {
        let fight = game.fight().await;
        fight.go_to("bo").await;
        let order = ["orc", "gob", "bo", "ana"];
        let entry = fight.command(json!({"type": "reorder", "order": order})).await.ok();
        assert_eq!(event(&entry, "ruling")["topic"], "reorder");
        assert_eq!(event(&entry, "order_set")["order"], json!(order));
        assert_eq!(fight.turns(3).await, ["bo", "orc", "gob"]);
        assert_eq!(fight.turns(4).await, order);
        for (order, code) in [(["bo", "bo"], "invalid"), (["bo", "imp"], "unknown_combatant")] {
            fight.refuses(fight.command(json!({"type": "reorder", "order": order})), code).await;
        }
    })
    .await;
}

#[tokio::test]
async fn a_side_acts_in_any_order_and_each_member_once() {
    in_games(&BY_SIDES, async |game| {
        let fight = game.fight().await;
        assert_eq!(fight.view().await["turn"], json!(["ana", "bo"]));
        let entry = fight.act("bo", game.idle()).await.ok();
        assert_eq!((&entry["turn"], &entry["to_act"]), (&json!(["ana"]), &json!(["ana"])));
        for kind in ["turn_started", "turn_ended"] {
            assert_eq!(each(events(&entry, kind), "combatant"), ["bo"]);
        }
        for early in ["bo", "gob"] {
            fight.refuses(fight.act(early, game.idle()), "not_your_turn").await;
        }
        assert_eq!(fight.act("ana", game.idle()).await.ok()["turn"], json!(["gob", "orc"]));
        // A turn that has been opened is finished before an ally's begins.
        assert_eq!(fight.take("orc", game.errand).await.ok()["turn"], json!(["orc"]));
        fight.refuses(fight.act("gob", game.idle()), "not_your_turn").await;
    })
    .await;
}

fn endings(entries: &[Value], condition: &str) -> usize {
    let ended = entries.iter().flat_map(|entry| events(entry, "condition_ended"));
    ended.filter(|event| event["condition"] == condition).count()
}

#[tokio::test]
async fn a_duration_ends_once_at_the_named_combatants_boundary() {
    in_every_game(async |game| {
        // Set as Gob is up: Orc is yet to act in this round, and Ana has acted.
        for (of, turns) in [("orc", 2), ("ana", 3)] {
            let fight = game.fight().await;
            fight.go_to("gob").await;
            let condition = json!({"name": game.condition, "until": {"at": "turn_end", "of": of}});
            fight.set("bo", json!({"add": [condition]})).await.ok();
            fight.turns(turns - 1).await;
            assert!(has(&fight.view().await, "bo", game.condition), "it ended before {of}'s turn");
            fight.turns(1).await;
            assert!(!has(&fight.view().await, "bo", game.condition), "it outlasted {of}'s turn");
            fight.turns(4).await;
            assert_eq!(endings(&fight.entries().await, game.condition), 1);
        }
    })
    .await;
}

#[tokio::test]
async fn a_duration_still_ends_when_its_combatant_leaves_or_is_skipped() {
    in_every_game(async |game| {
        for leaves in [true, false] {
            let fight = game.fight().await;
            let condition =
                json!({"name": game.condition, "until": {"at": "turn_end", "of": "gob"}});
            fight.set("orc", json!({"add": [condition]})).await.ok();
            fight.go_to("gob").await;
            if leaves {
                fight.remove("gob").await.ok();
                fight.turns(1).await;
            } else {
                fight.order("skip_turn").await.ok();
            }
            assert_eq!(endings(&fight.entries().await, game.condition), 1);
        }
    })
    .await;
}

#[tokio::test]
async fn inspire_lasts_to_the_end_of_the_targets_next_turn() {
    in_games(&[&WILDS], async |game| {
        for (actor, target, turns) in [("ana", "bo", 2), ("bo", "ana", 4)] {
            let fight = game.fight().await;
            fight.go_to(actor).await;
            let inspire = json!({"type": "inspire", "target": target});
            fight.submit(json!({"actor": actor, "action": inspire, "faces": [12, 11]})).await.ok();
            fight.turns(turns - 1).await;
            assert!(has(&fight.view().await, target, "inspired"));
            fight.turns(1).await;
            assert!(!has(&fight.view().await, target, "inspired"));
            assert_eq!(endings(&fight.entries().await, "inspired"), 1);
        }
    })
    .await;
}

#[tokio::test]
async fn what_a_reaction_costs_stays_spent_until_the_games_own_refill() {
    in_every_game(async |game| {
        let fight = game.mid_attack(json!({"dice": "table"})).await;
        if !game.has_initiative() {
            fight.take("ana", "roll").await.ok();
        }
        let left = async || pool(&fight.view().await, "gob", game.reserve);
        let full = left().await;
        fight.take("gob", game.answers[0]).await.ok();
        fight.settle_for("gob").await;
        fight.go_to("gob").await;
        assert_eq!(left().await, full - 1);
        // AP come back as one's turn ends, slots as a round starts, and awareness only by an action.
        fight.order("skip_turn").await.ok();
        assert_eq!(left().await == full, game.is(&WILDS) || game.is(&SCARTERRA));
        fight.go_to("ana").await;
        assert_eq!(left().await == full, game.has_initiative());
    })
    .await;
}

#[tokio::test]
async fn with_no_ap_dodge_is_refused_and_basic_defense_still_works() {
    in_games(&[&WILDS], async |game| {
        let fight = game.mid_attack(json!({})).await;
        fight.set("gob", json!({"pools": {"ap": 0}})).await.ok();
        assert!(!offered(&fight.options().await).contains(&"dodge"));
        fight.refuses(fight.take("gob", "dodge"), "insufficient_ap").await;
        event(&fight.take("gob", "basic_defense").await.ok(), "rolled");
        fight.settle().await;
        let again = fight.attack("ana", "gob").await.ok();
        assert_eq!(each(events(&again, "declared"), "action"), ["strike", "basic_defense"]);
    })
    .await;
}
