//! One seeded fight, and what holds after every entry of it.

use std::{collections::BTreeSet, fs, ops::Range, path::Path};

use chacha20::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};
use serde_json::{Value, json};

use super::drawn_sheets::redraw;
use crate::support::{Fray, Table, example};

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn read(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// A server on which tokens may ask as fast as a test does.
pub async fn server() -> Fray {
    Fray::with(&["--token-rate=1000000", "--token-burst=1000000"]).await
}

/// Each seed with its setup, which is the example or one from `setups/`, each in turn.
pub fn fights(ruleset: &str, rounds: u64) -> Vec<(u64, Value)> {
    let paths =
        fs::read_dir("tests/it/properties/setups").unwrap().map(|entry| entry.unwrap().path());
    let paths: BTreeSet<_> = paths
        .filter(|path| path.file_name().unwrap().to_string_lossy().starts_with(ruleset))
        .collect();

    let setups: Vec<Value> = [example(ruleset)].into_iter().chain(paths.iter().map(read)).collect();
    let count = setups.len() as u64;
    let seeded = |seed: u64| {
        let mut setup = setups[(seed % count) as usize].clone();
        setup["seed"] = seed.into();
        if setup["metadata"]["sheets"] == "drawn" {
            redraw(&mut setup, &mut Luck::new(seed));
        }
        (seed, setup)
    };
    chosen_seeds().unwrap_or(0..rounds * count).map(seeded).collect()
}

pub fn chosen_seeds() -> Option<Range<u64>> {
    let seeds = std::env::var("FRAY_SEEDS").ok()?;
    let (first, end) = seeds.split_once("..").unwrap();
    Some(first.parse().unwrap()..end.parse().unwrap())
}

pub struct Luck(ChaCha8Rng);

impl Luck {
    pub fn new(seed: u64) -> Self {
        println!("seed {seed}");
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.below(items.len())])
    }

    /// A listed submission with one of its choices swapped in, and what that costs.
    pub fn vary(&mut self, option: &Value) -> (Value, Value) {
        let (mut submission, mut cost) = (option["submission"].clone(), option["cost"].clone());
        let fields: Vec<_> = option["choices"].as_object().into_iter().flatten().collect();
        if let Some((field, choices)) = self.pick(&fields) {
            let choice = self.pick(list(choices)).unwrap();
            submission["action"][field] = choice["value"].clone();
            cost = choice.get("cost").cloned().unwrap_or(cost);
        }
        (submission, cost)
    }

    /// Picks a type of action first, so that one with many forms does not crowd out the rest.
    pub fn choose(&mut self, options: &[Value], played: &BTreeSet<String>) -> Value {
        let kind = |option: &Value| text(&option["submission"]["action"]["type"]).to_owned();
        let kinds: BTreeSet<_> = options.iter().map(kind).collect();
        let (mut kinds, new): (Vec<_>, Vec<_>) =
            kinds.into_iter().partition(|kind| played.contains(kind));
        if !new.is_empty() {
            kinds = new;
        }
        let wanted = self.pick(&kinds).unwrap();
        let forms: Vec<_> = options.iter().filter(|option| kind(option) == *wanted).collect();
        let option = self.pick(&forms).unwrap();
        self.vary(option).0
    }

    /// Enters faces for a roll prompt, half of the time.
    pub fn throw(&mut self, view: &Value, submission: &mut Value) {
        let prompt =
            list(&view["prompts"]).iter().find(|prompt| prompt["id"] == submission["prompt"]);
        if let Some(dice) =
            prompt.and_then(|prompt| prompt["dice"].as_array()).filter(|_| self.one_in(2))
        {
            let face = |die: &Value| self.below(die["sides"].as_u64().unwrap() as usize) + 1;
            submission["faces"] = dice.iter().map(face).collect();
        }
    }
}

/// What holds of the GM's view and options at every version.
pub fn assert_sound(view: &Value, options: &[Value]) {
    assert_eq!(view["status"] == "active", !options.is_empty(), "stuck, or playing on: {view}");
    let combatants = list(&view["combatants"]);
    for pool in
        combatants.iter().flat_map(|combatant| combatant["pools"].as_object().unwrap().values())
    {
        assert!(
            (0..=pool["max"].as_i64().unwrap()).contains(&pool["value"].as_i64().unwrap()),
            "{view}"
        );
    }
    let places = combatants
        .iter()
        .map(|combatant| &combatant["position"])
        .filter(|place| place.get("q").is_some());
    let hexes: Vec<_> = places.map(|place| (place["q"].as_i64(), place["r"].as_i64())).collect();
    assert_eq!(hexes.iter().collect::<BTreeSet<_>>().len(), hexes.len(), "two share a hex: {view}");
    for offered in list(&view["prompts"]).iter().flat_map(|prompt| list(&prompt["options"])) {
        assert!(options.contains(offered), "a prompt offers what is not listed: {offered}");
    }
}

/// JSON with the encounter's own id and the tag of its prompts taken out.
pub fn anonymous(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(anonymous).collect(),
        Value::Object(fields) => {
            let is_prompt = fields.contains_key("trigger") && fields.contains_key("default");
            let own = |key: &str| {
                matches!(key, "prompt" | "at")
                    || key == "id" && (is_prompt || fields.contains_key("ruleset"))
            };
            fields
                .iter()
                .filter(|(key, _)| !own(key))
                .map(|(key, field)| (key.clone(), anonymous(field)))
                .collect()
        }
        other => other.clone(),
    }
}

/// An import folds the log and validates every version of it, running no rule.
pub async fn assert_log_folds(fray: &Fray, ruleset: &str, gm: &Table) {
    let export = gm.get("/export").await.ok();
    let imported = fray.post(&format!("/v1/{ruleset}/imports"), export).await.ok();
    assert_same(&anonymous(&imported), &anonymous(&gm.view().await));
}

/// Shows only what differs, since views are long.
#[track_caller]
pub fn assert_same(left: &Value, right: &Value) {
    assert!(left == right, "they differ by {}", json_patch::diff(left, right));
}

pub fn order(action: Value) -> Value {
    json!({ "action": action })
}
