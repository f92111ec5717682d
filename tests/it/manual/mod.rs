//! Holds the README and `docs/` to the product.

mod commands;
mod cookbook;
mod rules;

use std::{fs, path::Path};

use serde_json::Value;

use crate::support::{Fray, rulesets};

/// A fenced block of code.
struct Block {
    language: String,
    text: String,
    /// Whether it starts on the line after another ends.
    adjoins: bool,
}

fn blocks(page: &str) -> Vec<Block> {
    let text = fs::read_to_string(page).unwrap();
    let pieces: Vec<_> = text.split("\n```").collect();
    let block = |pair: &[&str]| {
        let (language, text) = pair[1].split_once('\n').unwrap();
        Block { language: language.into(), text: format!("{text}\n"), adjoins: pair[0].is_empty() }
    };
    pieces.chunks_exact(2).map(block).collect()
}

fn pages() -> Vec<String> {
    let files = ["docs", "docs/rulesets"].into_iter().flat_map(|dir| fs::read_dir(dir).unwrap());
    let paths = files.map(|file| file.unwrap().path().to_str().unwrap().replace('\\', "/"));
    paths.filter(|path| path.ends_with(".md")).chain(["README.md".into()]).collect()
}

fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    let kept = |c: &char| c.is_alphanumeric() || "-_ ".contains(*c);
    headings
        .map(|line| line.chars().filter(kept).collect::<String>().trim().replace(' ', "-"))
        .collect()
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let page = Path::new(&page);
            let target = if file.is_empty() { page.into() } else { page.with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !anchors(&target).contains(&anchor.into())
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string("README.md").unwrap();
    for page in pages().iter().filter(|page| page.starts_with("docs/")) {
        assert!(readme.contains(&format!("]({page})")), "{page} is not listed");
    }
}

#[tokio::test]
async fn the_errors_page_has_every_code_and_no_other() {
    let fray = Fray::start().await;
    let page = fs::read_to_string("docs/errors.md").unwrap();
    let mut rows = Vec::new();
    for ruleset in rulesets() {
        let catalog = fray.get(&format!("/v1/{ruleset}/catalog")).await.ok();
        for code in catalog["codes"].as_array().unwrap() {
            let (name, summary) =
                (code["code"].as_str().unwrap(), code["summary"].as_str().unwrap());
            rows.push(format!("| {} | `{name}` | {summary} |", code["status"]));
        }
    }
    let listed: Vec<_> =
        page.lines().filter(|l| l.starts_with("| 4") || l.starts_with("| 5")).collect();
    let missing: Vec<_> = rows.iter().filter(|row| !listed.contains(&row.as_str())).collect();
    let stale: Vec<_> = listed.iter().filter(|row| !rows.iter().any(|own| own == *row)).collect();
    assert!(missing.is_empty() && stale.is_empty(), "missing: {missing:#?}\nstale: {stale:#?}");
}

#[tokio::test]
async fn the_integration_guides_setup_can_be_posted_and_started() {
    let setup: Value = serde_json::from_str(&blocks("docs/integrating.md")[0].text).unwrap();
    let fray = Fray::start().await;
    let table = fray.create("shattered-wilds", setup).await;
    assert_eq!(table.order("start").await.ok()["status"], "active");
}
