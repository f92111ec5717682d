//! One plain fight that is alike in every game, for trying a rule in all of them.
//!
//! Cook and Mate face Near, Next and Far. Each has 20 points to lose and no armor, and the table rolls the dice.

use serde_json::{Value, json};

use super::{Client, Table};

const FULL: i64 = 20;

/// An id, a side, a hex and a span.
type Part = (&'static str, &'static str, (i32, i32), i32);

const CAST: [Part; 5] = [
    ("cook", "heroes", (0, 0), 0),
    ("mate", "heroes", (1, -1), 0),
    ("near", "foes", (1, 0), 0),
    ("next", "foes", (2, 0), 2),
    ("far", "foes", (9, 0), 9),
];

/// Cook has the `house_rules`, and the first turn.
pub fn setup(ruleset: &str, house_rules: Value) -> Value {
    let sky = |guard: &str| {
        json!({
            "dice": {"attack": "d6", "brace": "d6", "compel": "d6", "maneuver": "d6"},
            "attributes": {"agility": 1, "strength": 1, "will": 1, "intellect": 1},
            guard: 3, "stamina": 3, "spirit": 3, "awareness": 3, "life": FULL, "arms": [{"id": "club"}],
        })
    };
    let combatant = |(place, (id, side, (q, r), span)): (usize, Part)| {
        let (sheet, position) = match ruleset {
            "shattered-wilds" => (json!({"overrides": {"vp": FULL}}), json!({"q": q, "r": r})),
            "scarterra" => (
                json!({"boxes": vec![0; FULL as usize], "weapons": [{"id": "knife"}]}),
                Value::Null,
            ),
            _ => (sky(if ruleset == "skysea" { "grace" } else { "guard" }), json!({"span": span})),
        };
        let mut combatant =
            json!({"id": id, "name": id, "side": side, "initiative": 100 - place, "sheet": sheet});
        if !position.is_null() {
            combatant["position"] = position;
        }
        combatant
    };
    let mut setup = json!({"name": "Sparring", "seed": 1, "dice": "table", "combatants": CAST.into_iter().enumerate().map(combatant).collect::<Vec<_>>()});
    setup["combatants"][0]["sheet"]["house_rules"] = house_rules;
    if ruleset == "shattered-wilds" {
        setup["map"] = json!({});
    }
    setup
}

pub struct Sparring {
    pub ruleset: String,
    pub gm: Table,
}

impl Sparring {
    pub async fn start(fray: &Client, ruleset: &str, setup: Value) -> Self {
        println!("{ruleset}");
        Self { ruleset: ruleset.into(), gm: fray.create(ruleset, setup).await }
    }

    pub fn vital(&self) -> &'static str {
        match &*self.ruleset {
            "shattered-wilds" => "vp",
            "scarterra" => "health",
            _ => "life",
        }
    }

    pub fn attack(&self, target: &str) -> Value {
        let kind = match &*self.ruleset {
            "shattered-wilds" => "strike",
            "scarterra" => "attack",
            _ => "melee_attack",
        };
        json!({"type": kind, "target": target})
    }

    /// An area, aimed so far along the line that the foes stand on. In the game with no map it names the `caught`.
    pub fn aimed(&self, id: &str, distance: i32, caught: &[&str]) -> Value {
        match &*self.ruleset {
            "shattered-wilds" => json!({"type": "custom", "id": id, "at": {"q": distance, "r": 0}}),
            "scarterra" => json!({"type": "custom", "id": id, "targets": caught}),
            _ => json!({"type": "custom", "id": id, "at": {"span": distance}}),
        }
    }

    pub async fn combatant(&self, id: &str) -> Value {
        self.gm.view().await["combatants"]
            .as_array()
            .unwrap()
            .iter()
            .find(|one| one["id"] == id)
            .unwrap()
            .clone()
    }

    /// What Cook, Mate, Near, Next and Far have lost.
    pub async fn losses(&self) -> [i64; 5] {
        println!("{}", self.gm.get("/transcript").await.text);
        let view = self.gm.view().await;
        std::array::from_fn(|index| {
            FULL - view["combatants"][index]["pools"][self.vital()]["value"].as_i64().unwrap()
        })
    }

    /// Plays an action to its end, and gives its events. The `lucky` roll as high as they can, and the rest fail.
    pub async fn play(&self, actor: &str, action: Value, lucky: &[&str]) -> Vec<Value> {
        self.play_by(actor, action, |roller, _| lucky.contains(&roller)).await
    }

    /// The same, where luck goes by the roller and the roll's purpose.
    pub async fn play_by(
        &self,
        actor: &str,
        action: Value,
        is_lucky: impl Fn(&str, &str) -> bool,
    ) -> Vec<Value> {
        self.settle(json!({"actor": actor, "action": action}), is_lucky).await
    }

    pub async fn order(&self, order: Value) -> Vec<Value> {
        self.settle(json!({"action": order}), |_, _| false).await
    }

    /// Each die of a formula shows 2, and every other prompt gets its default.
    pub async fn settle(
        &self,
        mut submission: Value,
        is_lucky: impl Fn(&str, &str) -> bool,
    ) -> Vec<Value> {
        let mut events = Vec::new();
        loop {
            let entry = self.gm.submit(submission).await.ok();
            events.extend_from_slice(entry["events"].as_array().unwrap());
            let Some(prompt) = entry["prompts"].get(0) else { return events };
            submission = prompt["default"].clone();
            if let Some(dice) = prompt["dice"].as_array() {
                let face = |die: &Value| match prompt["purpose"].as_str().unwrap() {
                    "formula" => json!(2),
                    purpose if is_lucky(prompt["actor"].as_str().unwrap(), purpose) => {
                        die["sides"].clone()
                    }
                    _ => json!(1),
                };
                submission["faces"] = dice.iter().map(face).collect();
            }
        }
    }

    /// Skips turns until `id` may act.
    pub async fn reach_turn_of(&self, id: &str) {
        while !self.gm.view().await["turn"].as_array().unwrap().contains(&json!(id)) {
            self.order(json!({"type": "skip_turn"})).await;
        }
    }

    /// The same, after any turn that `id` has now.
    pub async fn next_turn_of(&self, id: &str) {
        if self.gm.view().await["turn"].as_array().unwrap().contains(&json!(id)) {
            self.order(json!({"type": "skip_turn", "target": id})).await;
        }
        self.reach_turn_of(id).await;
    }
}
