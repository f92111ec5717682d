//! Holds the data of feats and spells to the game, and the scenarios and the manual to the data.

use std::path::Path;

use serde_json::{Value, json};

use super::{GAME, catalog, list, read, rows_under, text};
use crate::support::Fray;

const PAGE: &str = "shattered-wilds-feats";

async fn data(kind: &str) -> Vec<Value> {
    list(&catalog().await["equipment"][kind]).to_vec()
}

fn count(items: &[Value], handlings: &[&str]) -> usize {
    items.iter().filter(|item| handlings.contains(&text(&item["handling"]))).count()
}

#[tokio::test]
async fn the_catalog_has_the_games_90_feats_and_21_spells() {
    let feats = data("feats").await;
    let counts = [&["automatic", "offered"][..], &["gm"], &["none"]].map(|of| count(&feats, of));
    assert_eq!(counts, [62, 6, 22]);
    let spells = data("spells").await;
    let published =
        |spell: &&Value| spell["official"] != false && spell["rule"]["id"] != "free_form";
    assert_eq!(spells.iter().filter(published).count(), 21);
    assert_eq!(data("forms").await.len(), 5);
}

#[tokio::test]
async fn a_table_can_copy_any_of_them_into_its_house_rules() {
    let fray = Fray::start().await;
    let feats = data("feats").await;
    let rules = |kind: &str| -> Vec<Value> {
        feats.iter().flat_map(|feat| list(&feat["rules"][kind])).cloned().collect()
    };
    let spells = data("spells").await.into_iter().map(|mut spell| spell["rule"].take());
    let actions: Vec<_> = spells.chain(data("forms").await).chain(rules("actions")).collect();
    let house_rules = json!({"actions": actions, "conditions": rules("conditions"), "passives": rules("passives")});
    fray.create(
        GAME,
        json!({"name": "Copies", "start": false, "settings": {"house_rules": house_rules}}),
    )
    .await;
}

fn kebab(id: &str) -> String {
    let spell = |letter: char| match letter {
        '_' => "-".to_owned(),
        'A'..='Z' => format!("-{}", letter.to_ascii_lowercase()),
        _ => letter.into(),
    };
    id.chars().map(spell).collect::<String>().trim_start_matches('-').into()
}

#[tokio::test]
async fn every_feat_spell_and_form_that_bears_on_a_fight_has_a_scenario() {
    let mut wanted = Vec::new();
    for feat in data("feats").await.iter().filter(|feat| feat["handling"] != "none") {
        wanted.push(format!("feats/{}", kebab(text(&feat["id"]))));
    }
    for spell in data("spells").await {
        wanted.push(format!("spells/{}", kebab(text(&spell["rule"]["id"]))));
    }
    for form in data("forms").await {
        wanted.push(format!("forms/{}", text(&form["id"])));
    }
    wanted.retain(|name| {
        let file = format!("tests/scenarios/{GAME}/{name}.json");
        !Path::new(&file).exists() || !read(&file).to_string().contains(r#""expect":"#)
    });
    assert_eq!(wanted, [""; 0], "these have no scenario that expects something");
}

fn cells(row: &str) -> Vec<&str> {
    row.trim_matches('|').split('|').map(str::trim).collect()
}

/// The names that a piece of Markdown has in backticks.
fn names(markdown: &str) -> impl Iterator<Item = &str> {
    markdown.split('`').skip(1).step_by(2)
}

#[tokio::test]
async fn the_manuals_feats_are_the_catalogs() {
    let (idle, feats): (Vec<_>, Vec<_>) =
        data("feats").await.into_iter().partition(|feat| feat["handling"] == "none");
    let rows = rows_under(PAGE, "| Feat |");
    assert_eq!(rows.len(), feats.len());
    for (row, feat) in rows.iter().zip(&feats) {
        let lists: Vec<_> = list(&feat["lists"]).iter().map(text).collect();
        let level = feat.get("level").map(|level| format!(" {level}")).unwrap_or_default();
        let [id, slot, handling, summary] =
            ["id", "slot", "handling", "summary"].map(|key| text(&feat[key]));
        let submit = cells(row)[4];
        let made = format!(
            "| `{id}` | {} | {slot}{level} | {handling} | {submit} | {summary} |",
            lists.join(", ")
        );
        assert_eq!(*row, made);
        for name in names(submit).filter(|name| !["using", "custom"].contains(name)) {
            assert!(
                feat["rules"].to_string().contains(&format!("\"{name}\"")),
                "{id} has no {name}"
            );
        }
    }
    let page = std::fs::read_to_string(format!("docs/rulesets/{PAGE}.md")).unwrap();
    let paragraph = page.split("\n\n").find(|part| part.starts_with("These have no part")).unwrap();
    assert_eq!(
        names(paragraph).collect::<Vec<_>>(),
        idle.iter().map(|feat| text(&feat["id"])).collect::<Vec<_>>()
    );
}

fn spell_row(spell: &Value) -> String {
    let rule = &spell["rule"];
    let traits = list(&rule["traits"]).iter().map(text).filter(|name| !name.ends_with("_attack"));
    let school = traits.collect::<Vec<_>>().join(", ");
    let per_hex = spell.get("per_hex").map(|each| format!(", {each} a hex")).unwrap_or_default();
    format!(
        "| `{}` | {} | {}{per_hex} | {} | {} | {}{} |",
        text(&rule["id"]),
        if school.is_empty() { "any" } else { &school },
        rule["check"]["bonus"].as_i64().unwrap_or(0),
        rule["check"]["against"].as_str().unwrap_or_default(),
        text(&spell["handling"]),
        text(&rule["description"]),
        if spell["official"] == false { " Fray's own." } else { "" },
    )
}

fn form_row(form: &Value) -> String {
    let against = [&form["check"]["against"], &form["check"]["difficulty"]]
        .into_iter()
        .filter(|part| !part.is_null());
    let against: Vec<_> = against.map(|part| part.to_string().replace('"', "")).collect();
    format!(
        "| `{}` | {} | {} |",
        text(&form["id"]),
        against.join(", at least "),
        text(&form["description"])
    )
}

#[tokio::test]
async fn the_manuals_spells_and_forms_are_the_catalogs() {
    let spells: Vec<_> = data("spells").await.iter().map(spell_row).collect();
    assert_eq!(rows_under(PAGE, "| Spell |"), spells);
    let forms: Vec<_> = data("forms").await.iter().map(form_row).collect();
    assert_eq!(rows_under(PAGE, "| Form |"), forms);
}
