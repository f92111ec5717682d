//! Formulas made at random come to what arithmetic says, and any text at all is read or refused with its place.

use serde_json::{Value, json};

use super::{WILDS, apply, of_type};
use crate::support::{
    Chance, Fray, number_from,
    sparring::{self, Sparring},
};

/// Added to each formula, so that a negative one shows in a pool too.
const BASE: i64 = 500_000;

async fn table(fray: &Fray) -> Sparring {
    let mut setup =
        sparring::setup(WILDS, json!({"pools": [{"id": "result", "max": 1_000_000, "start": 0}]}));
    setup["combatants"][0]["sheet"]["overrides"]["str"] = 7.into();
    Sparring::start(fray, WILDS, setup).await
}

fn adding(formula: &str) -> Value {
    apply(
        &["cook"],
        json!({"type": "change_pool", "pool": "result", "amount": 0, "formula": formula}),
    )
}

/// Its text, its value if each die shows 2, and whether it is a sum.
fn invent(chance: &mut Chance, depth: usize) -> (String, i64, bool) {
    let small = chance.below(10) as i64;
    if depth == 0 {
        let leaves = [
            (small.to_string(), small),
            (format!("{small}d6"), 2 * small),
            ("d20".into(), 2),
            ("STR".into(), 7),
            ("target.max_vp".into(), 20),
            ("prone".into(), 0),
        ];
        let (text, value) = chance.pick(&leaves).clone();
        return (text, value, false);
    }
    let (left, right) = (invent(chance, depth - 1), {
        let depth = chance.below(depth);
        invent(chance, depth)
    });
    let bracketed = |(text, _, is_sum): &(String, i64, bool)| {
        if *is_sum { format!("({text})") } else { text.clone() }
    };
    let space = *chance.pick(&["", " "]);
    match chance.below(7) {
        0 => (format!("{}{space}+{space}{}", left.0, right.0), left.1 + right.1, true),
        1 => (format!("{}{space}-{space}{}", left.0, bracketed(&right)), left.1 - right.1, true),
        2 => (format!("{}{space}*{space}({})", bracketed(&left), right.0), left.1 * right.1, false),
        3 => (
            format!("{}{space}/{space}{}", bracketed(&left), small + 1),
            (left.1 as f64 / (small + 1) as f64).floor() as i64,
            false,
        ),
        4 => (format!("min({},{space}{})", left.0, right.0), left.1.min(right.1), false),
        5 => (format!("max({},{space}{})", left.0, right.0), left.1.max(right.1), false),
        _ => (format!("-({})", left.0), -left.1, false),
    }
}

#[tokio::test]
async fn formulas_come_to_what_arithmetic_says() {
    let fray = Fray::start().await;
    let (fight, mut chance) = (table(&fray).await, Chance::seeded(1));
    for _ in 0..number_from("FRAY_FORMULAS", 120) {
        let (text, value, _) = invent(&mut chance, 3);
        let events = fight.order(adding(&format!("{BASE} + {text}"))).await;
        assert_eq!(of_type(&events, "pool_changed")[0]["change"], BASE + value, "{text}");
        fight.gm.post("/undo", json!({})).await.ok();
    }
}

#[tokio::test]
async fn any_text_is_a_formula_or_is_refused_with_its_place() {
    let fray = Fray::start().await;
    let pieces = [
        "(",
        ")",
        "d",
        "D",
        "0",
        "1",
        "100",
        "1000000",
        "99999999999",
        "+",
        "-",
        "*",
        "/",
        ",",
        ".",
        " ",
        "min",
        "target",
        "str",
        "×",
        "é",
        "😀",
        "\n",
        "{what}",
        "((((((((((((((((",
    ];
    let (fight, mut chance) = (table(&fray).await, Chance::seeded(2));
    let end = std::time::Instant::now()
        + std::time::Duration::from_secs(number_from("FRAY_FORMULA_FUZZ_SECONDS", 0) as u64);
    let (mut read, mut refused) = (0, 0);
    while read + refused < 300 || std::time::Instant::now() < end {
        let mut characters: Vec<_> = invent(&mut chance, 2).0.chars().collect();
        for _ in 0..=chance.below(4) {
            let start = chance.below(characters.len() + 1);
            let cut = start..characters.len().min(start + chance.below(3));
            characters.splice(cut, chance.pick(&pieces).chars());
        }
        let text: String = characters.iter().collect();
        let preview =
            fight.gm.post("/preview?odds=false", json!({"action": adding(&text)})).await.ok();
        if preview["legal"] == true {
            read += 1;
            continue;
        }
        refused += 1;
        let place = preview["problem"]["facts"]["position"].as_u64().unwrap_or(0) as usize;
        assert!((1..=characters.len() + 1).contains(&place), "{text:?}: {preview}");
    }
    println!("{read} formulas were read, and {refused} refused");
    assert!(read > 0 && refused > 0);
}
