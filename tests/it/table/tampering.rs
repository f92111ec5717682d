//! An import is a log that nobody trusts: one that does not hold together is refused, with why.

use serde_json::{Value, json};

use crate::support::{Fray, example};

const IMPORTS: &str = "/v1/shattered-wilds/imports";
const FIRST: &str = "/events/1/combatant";
const THROWS: &str = "/pending/stack/0/wait/dice";

/// The export of a fight whose one entry leaves everybody to roll for initiative.
async fn opening(fray: &Fray) -> Value {
    let mut setup = example("shattered-wilds");
    setup["dice"] = "table".into();
    fray.create("shattered-wilds", setup).await.get("/export").await.ok()
}

async fn assert_refused(fray: &Fray, export: Value, reason: &str) {
    let problem = fray.post(IMPORTS, export).await.refused("invalid");
    assert!(problem["detail"].as_str().unwrap().contains(reason), "not {reason}: {problem}");
}

#[tokio::test]
async fn a_changed_field_is_refused_for_what_it_breaks() {
    let fray = Fray::start().await;
    let export = opening(&fray).await;
    let at = |pointer: &str| export["entries"][0].pointer(pointer).unwrap().clone();
    let request = at(&format!("{THROWS}/0/asked/1"));
    let made = |faces| json!({"made": {"request": request, "faces": faces, "entered": true}});
    for (pointer, value, reason) in [
        ("/events/0/config/name".into(), json!(" "), "A name cannot be empty"),
        (format!("{FIRST}/name"), json!(" "), "A name cannot be empty"),
        (format!("{FIRST}/pools/0/value"), json!(5), "a pool is out of its range"),
        (format!("{FIRST}/conditions"), json!([{"name": "prone", "source": "nobody"}]), "`nobody`"),
        (format!("{FIRST}/position"), at("/events/2/combatant/position"), "Two creatures share"),
        (format!("{FIRST}/position"), Value::Null, "must have a position"),
        ("/pending/undo_to".into(), json!(1), "its undo leads nowhere"),
        ("/pending/chain".into(), json!(2), "its chain starts in the future"),
        ("/pending/stack/0/root".into(), json!(1), "a frame belongs to a later one"),
        ("/pending/stack".into(), json!([]), "it waits for nobody"),
        (THROWS.into(), json!([]), "it waits for nobody"),
        (format!("{THROWS}/0/asked/0"), json!([2, 1]), "a prompt's id is not its own"),
        (format!("{THROWS}/0/asked/0"), at(&format!("{THROWS}/1/asked/0")), "not its own"),
        (format!("{THROWS}/0/asked/1/by"), json!("nobody"), "`nobody`"),
        (format!("{THROWS}/0"), made([13, 1]), "A d12 cannot show 13"),
    ] {
        let mut changed = export.clone();
        *changed["entries"][0].pointer_mut(&pointer).unwrap() = value;
        assert_refused(&fray, changed, reason).await;
    }
    let mut sound = export.clone();
    *sound["entries"][0].pointer_mut(&format!("{THROWS}/0")).unwrap() = made([12, 1]);
    fray.post(IMPORTS, sound).await.ok();
}

#[tokio::test]
async fn the_order_of_turns_must_hold_everybody_once() {
    let fray = Fray::start().await;
    let export = opening(&fray).await;
    let events = export["entries"][0]["events"].as_array().unwrap();
    let cast: Vec<_> = events.iter().filter_map(|event| event["combatant"].get("id")).collect();
    let first_twice = [&cast[..1], &cast[..]].concat();
    for order in [&cast[1..], &first_twice[..], &first_twice[..cast.len()]] {
        let mut changed = export.clone();
        let events = changed["entries"][0]["events"].as_array_mut().unwrap();
        events.push(json!({"type": "order_set", "order": order}));
        assert_refused(&fray, changed, "the order of turns does not match the cast").await;
    }
}
