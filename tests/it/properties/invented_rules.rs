//! House rules made at random from a game's catalog.

use serde_json::{Value, json};

use super::run::{Luck, list, text};

const RELATIONS: [&str; 5] = ["self", "ally", "friend", "enemy", "anyone"];
const HAPPENINGS: [&str; 6] = [
    "turn_started",
    "turn_ended",
    "pool_lost",
    "pool_gained",
    "condition_gained",
    "condition_ended",
];

struct Inventor<'a> {
    luck: &'a mut Luck,
    catalog: &'a Value,
    pools: Vec<String>,
    conditions: Vec<String>,
    actions: Vec<String>,
}

/// Every name that they define starts with `prefix`.
pub fn invent(catalog: &Value, luck: &mut Luck, prefix: &str) -> Value {
    let own = |kind: &str, count: usize| -> Vec<String> {
        (0..count).map(|index| format!("{prefix}_{kind}_{index}")).collect()
    };
    let (pools, conditions, actions) =
        (own("pool", 2), own("mark", 3), own("trick", 3 + luck.below(5)));
    let mut inventor = Inventor {
        luck,
        catalog,
        pools: pools.clone(),
        conditions: conditions.clone(),
        actions: actions.clone(),
    };
    json!({
        "pools": pools.iter().map(|id| inventor.pool(id)).collect::<Vec<_>>(),
        "conditions": conditions.iter().map(|id| inventor.condition(id)).collect::<Vec<_>>(),
        "actions": actions.iter().map(|id| inventor.action(id)).collect::<Vec<_>>(),
    })
}

impl Inventor<'_> {
    fn one_of(&mut self, words: &[&str]) -> Value {
        json!(self.luck.pick(words))
    }

    /// A name from one of the catalog's lists.
    fn stock(&mut self, kind: &str) -> Value {
        let item = self.luck.pick(list(&self.catalog[kind])).unwrap();
        item.get("name")
            .filter(|_| kind != "actions")
            .or_else(|| item.get("type"))
            .unwrap_or(item)
            .clone()
    }

    /// More often one of its own.
    fn name(&mut self, kind: &str) -> Value {
        if self.luck.one_in(3) {
            return self.stock(kind);
        }
        json!(self.luck.pick(match kind {
            "pools" => &self.pools,
            "conditions" => &self.conditions,
            _ => &self.actions,
        }))
    }

    fn amount(&mut self) -> Value {
        json!(self.luck.pick(&[-1000, -3, -1, -1, 1, 1, 2, 1000]))
    }

    fn maybe(&mut self, make: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.luck.one_in(2) { make(self) } else { Value::Null }
    }

    fn pool(&mut self, id: &str) -> Value {
        json!({"id": id, "max": self.luck.pick(&[1, 5, 1000]), "start": self.luck.below(2), "each_turn": self.maybe(Self::amount)})
    }

    fn condition(&mut self, id: &str) -> Value {
        json!({
            "id": id,
            "modifiers": self.maybe(|this| json!([this.modifier()])),
            "forbids": self.maybe(|this| json!([this.name("actions"), this.name("actions")])),
            "each_turn": self.maybe(|this| this.effects(false)),
        })
    }

    fn modifier(&mut self) -> Value {
        json!({"source": "Omen", "amount": self.luck.pick(&[-20, -1, 2, 20])})
    }

    fn until(&mut self) -> Value {
        json!({"at": self.one_of(&["turn_start", "turn_end", "round_end"]), "of": self.maybe(|_| "self".into()), "count": self.luck.below(3)})
    }

    fn effects(&mut self, has_target: bool) -> Value {
        let count = *self.luck.pick(&[1, 1, 2, 3, 12]).unwrap();
        (0..count).map(|_| self.effect(has_target)).collect()
    }

    fn effect(&mut self, has_target: bool) -> Value {
        let mut effect = match self.luck.below(12) {
            0..=3 => {
                json!({"type": "change_pool", "pool": self.name("pools"), "amount": self.amount()})
            }
            4..=6 => {
                json!({"type": "add_condition", "condition": self.name("conditions"), "until": self.maybe(Self::until)})
            }
            7 => json!({"type": "clear_condition", "condition": self.name("conditions")}),
            8 => {
                json!({"type": "add_modifier", "modifier": self.modifier(), "until": self.maybe(Self::until)})
            }
            9 | 10 => json!({"type": "grant", "actions": [self.name("actions")]}),
            _ => return json!({"type": "ask_gm", "question": "What then?"}),
        };
        if has_target && self.luck.one_in(3) {
            effect["on"] = "self".into();
        }
        effect
    }

    fn trigger(&mut self) -> Value {
        let relation = self.maybe(|this| this.one_of(&RELATIONS));
        match self.luck.below(6) {
            0 | 1 => {
                json!({"type": "action", "kind": self.one_of(&["reaction", "following", "counter"]), "by": relation})
            }
            2..=4 => json!({"type": "event", "event": self.one_of(&HAPPENINGS), "to": relation}),
            _ => json!({"type": "grant"}),
        }
    }

    fn action(&mut self, id: &str) -> Value {
        let target = self.maybe(|this| this.one_of(&RELATIONS));
        json!({
            "id": id,
            "cost": self.maybe(|this| json!({text(&this.name("pools")): 1})),
            "trigger": self.maybe(Self::trigger),
            "effects": {"always": self.effects(!target.is_null())},
            "target": target,
        })
    }
}
