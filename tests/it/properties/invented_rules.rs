//! House rules made at random from a game's catalog.

use serde_json::{Value, json};

use super::run::{Luck, list, text};

const RELATIONS: [&str; 5] = ["self", "ally", "friend", "enemy", "anyone"];
const OTHERS: [&str; 4] = ["ally", "friend", "enemy", "anyone"];
const HAPPENINGS: [&str; 8] = [
    "turn_started",
    "turn_ended",
    "pool_lost",
    "pool_gained",
    "condition_gained",
    "condition_ended",
    "fell",
    "damage_pending",
];
const KINDS: [&str; 3] = ["fire", "physical", "any"];

/// Every type of effect. The last four need ground.
const EFFECTS: [&str; 15] = [
    "change_pool",
    "add_condition",
    "clear_condition",
    "add_modifier",
    "grant",
    "ask_gm",
    "damage",
    "reduce_damage",
    "save",
    "if",
    "summon",
    "push",
    "move",
    "terrain",
    "zone",
];

struct Inventor<'a> {
    luck: &'a mut Luck,
    catalog: &'a Value,
    pools: Vec<String>,
    conditions: Vec<String>,
    actions: Vec<String>,
}

/// Where an effect stands.
#[derive(Clone, Copy, Default)]
struct Setting {
    has_target: bool,
    has_pending_damage: bool,
    depth: usize,
}

/// Every name that they define starts with `prefix`.
pub fn invent(catalog: &Value, luck: &mut Luck, prefix: &str) -> Value {
    let own = |kind: &str, count: usize| -> Vec<String> {
        (0..count).map(|index| format!("{prefix}_{kind}_{index}")).collect()
    };
    let (pools, conditions, actions) =
        (own("pool", 2), own("mark", 3), own("trick", 4 + luck.below(5)));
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
        "passives": own("knack", 3).iter().map(|id| inventor.latent_passive(id)).collect::<Vec<_>>(),
        "resistances": inventor.maybe(Inventor::resistances),
    })
}

impl Inventor<'_> {
    fn one_of(&mut self, words: &[&str]) -> Value {
        json!(self.luck.pick(words))
    }

    fn has_ground(&self) -> bool {
        !list(&self.catalog["terrains"]).is_empty()
    }

    /// A name from one of the catalog's lists.
    fn stock(&mut self, kind: &str) -> Value {
        let item = self.luck.pick(list(&self.catalog[kind])).unwrap();
        ["type", "id", "name"].into_iter().find_map(|field| item.get(field)).unwrap_or(item).clone()
    }

    /// More often one of its own.
    fn name(&mut self, kind: &str) -> Value {
        if kind != "actions" && self.luck.one_in(3) {
            return self.stock(kind);
        }
        if self.luck.one_in(3) && kind == "actions" {
            return self.attack();
        }
        json!(self.luck.pick(match kind {
            "pools" => &self.pools,
            "conditions" => &self.conditions,
            _ => &self.actions,
        }))
    }

    /// One of the game's own actions.
    fn attack(&mut self) -> Value {
        let own: Vec<_> = list(&self.catalog["actions"])
            .iter()
            .filter(|action| action["traits"] != json!(["common"]))
            .collect();
        let usual = own
            .iter()
            .find(|action| ["strike", "melee_attack", "attack"].contains(&text(&action["type"])));
        (if self.luck.one_in(2) { usual } else { self.luck.pick(&own) }).unwrap()["type"].clone()
    }

    fn amount(&mut self) -> Value {
        json!(self.luck.pick(&[-1000, -3, -1, -1, 1, 1, 2, 1000]))
    }

    fn formula(&mut self) -> Value {
        let name = if self.luck.one_in(2) { self.stock("stats") } else { self.name("pools") };
        if self.luck.one_in(2) {
            self.amount()
        } else {
            format!("{} - 1 + paid", text(&name)).into()
        }
    }

    fn dice(&mut self) -> Value {
        if self.luck.one_in(2) {
            self.formula()
        } else {
            self.one_of(&["1d4", "2d6 - degree", "(round)d2", "100d100 / 900"])
        }
    }

    fn maybe(&mut self, make: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.luck.one_in(2) { make(self) } else { Value::Null }
    }

    fn pool(&mut self, id: &str) -> Value {
        json!({"id": id, "max": self.luck.pick(&[1, 5, 1000]), "start": self.luck.below(2), "each_turn": self.maybe(Self::amount), "refill": self.maybe(|_| "fight".into())})
    }

    fn condition(&mut self, id: &str) -> Value {
        json!({
            "id": id,
            "modifiers": self.maybe(|this| json!([this.modifier()])),
            "forbids": self.maybe(|this| json!([this.name("actions"), this.name("actions")])),
            "each_turn": self.maybe(|this| this.effects(Setting::default())),
        "locks": self.maybe(|this| json!([this.name("pools")])),
            "passives": self.maybe(|this| json!([this.passive(id)])),
            "resistances": self.maybe(Self::resistances),
        })
    }

    fn resistances(&mut self) -> Value {
        let share = if self.luck.one_in(2) {
            self.amount()
        } else {
            self.one_of(&["immune", "half", "double"])
        };
        json!({text(&self.one_of(&KINDS)): share, text(&self.name("conditions")): "immune"})
    }

    fn passive(&mut self, id: &str) -> Value {
        let value = match self.luck.below(3) {
            0 => self.stock("modifier_targets"),
            1 => self.stock("values"),
            _ => format!("{}_cost", text(&self.stock("pools"))).into(),
        };
        let when = json!({"actions": [self.name("actions")], "against": self.maybe(|this| this.one_of(&RELATIONS))});
        match self.luck.below(4) {
            0 => {
                json!({"id": id, "when": {"stats": [self.stock("stats")]}, "stand_in": self.stock("stats")})
            }
            _ => json!({"id": id, "when": when, "adds": {text(&value): self.formula()}}),
        }
    }

    /// One that may be an aura, an option or an offer.
    fn latent_passive(&mut self, id: &str) -> Value {
        let (mut rule, cost) = (self.passive(id), json!({text(&self.name("pools")): 1}));
        let more = match self.luck.below(4) {
            0 => json!({"aura": {"to": self.one_of(&RELATIONS), "range": 2}}),
            1 => {
                json!({"optional": true, "times": 2, "cost": cost, "when": {"actions": [self.name("actions")]}})
            }
            2 => {
                json!({"offers": [self.attack()], "any_target": self.luck.one_in(2), "cost": cost, "triggers": [self.action_trigger()], "when": {"actions": null, "against": null}})
            }
            _ => json!({}),
        };
        json_patch::merge(&mut rule, &more);
        rule
    }

    fn modifier(&mut self) -> Value {
        json!({"source": "Omen", "amount": self.luck.pick(&[-20, -1, 2, 20]), "formula": self.maybe(Self::formula)})
    }

    fn until(&mut self) -> Value {
        json!({"at": self.one_of(&["turn_start", "turn_end", "round_end"]), "of": self.maybe(|_| "self".into()), "count": self.luck.below(3)})
    }

    fn check(&mut self, is_resisted: bool) -> Value {
        let (roll, against) = match text(&self.catalog["ruleset"]["id"]) {
            "shattered-wilds" => ("dex", "body_defense"),
            "scarterra" => ("stamina", "wits"),
            _ => ("brace", "stamina"),
        };
        json!({"roll": [roll], "against": is_resisted.then_some(against)})
    }

    fn effects(&mut self, setting: Setting) -> Value {
        let count = if setting.depth > 0 { 1 } else { *self.luck.pick(&[1, 1, 2, 3, 12]).unwrap() };
        (0..count).map(|_| self.effect(setting)).collect()
    }

    fn effect(&mut self, setting: Setting) -> Value {
        let kinds = &EFFECTS[..if self.has_ground() { 15 } else { 11 }];
        let inner = Setting { depth: setting.depth + 1, has_target: true, ..setting };
        let kind = if setting.has_pending_damage && self.luck.one_in(2) {
            "reduce_damage"
        } else {
            self.luck.pick(kinds).unwrap()
        };
        let mut effect = match kind {
            "change_pool" => {
                json!({"pool": self.name("pools"), "amount": self.amount(), "formula": self.maybe(Self::dice)})
            }
            "add_condition" => {
                json!({"condition": self.name("conditions"), "formula": self.maybe(Self::dice), "until": self.maybe(Self::until)})
            }
            "clear_condition" => json!({"condition": self.name("conditions")}),
            "add_modifier" => {
                json!({"modifier": self.modifier(), "until": self.maybe(Self::until)})
            }
            "grant" => json!({"actions": [self.name("actions")]}),
            "ask_gm" => json!({"question": "What then?"}),
            "damage" => {
                json!({"formula": self.dice(), "kind": self.one_of(&KINDS), "form": self.stock("damage_forms")})
            }
            "reduce_damage" if setting.has_pending_damage => json!({"formula": self.dice()}),
            "save" if setting.depth < 2 => {
                json!({"check": self.check(false), "effects": {"failure": self.effects(inner)}})
            }
            "if" if setting.depth < 2 => {
                json!({"formula": self.dice(), "then": self.effects(Setting { has_target: setting.has_target, ..inner })})
            }
            "summon" => {
                json!({"creature": self.stock("bestiary"), "until": self.maybe(Self::until)})
            }
            "push" if setting.has_target => json!({"formula": self.dice()}),
            "move" if setting.has_target => json!({}),
            "terrain" => json!({"terrain": self.stock("terrains")}),
            "zone" if setting.depth < 2 => json!({
                "id": self.one_of(&["mire", "fumes"]),
                text(&self.one_of(&["on_enter", "on_turn_end"])): self.effects(Setting { has_pending_damage: false, ..inner }),
                "hidden": self.luck.one_in(2), "once": self.luck.one_in(2), "until": self.maybe(Self::until),
            }),
            _ => return self.effect(setting),
        };
        effect["type"] = kind.into();
        if setting.has_target
            && !["ask_gm", "reduce_damage", "if"].contains(&kind)
            && self.luck.one_in(3)
        {
            effect["on"] = self.one_of(&["self", "target"]);
        }
        effect
    }

    fn action_trigger(&mut self) -> Value {
        json!({"type": "action", "kind": self.one_of(&["reaction", "following", "counter"]), "by": self.maybe(|this| this.one_of(&RELATIONS))})
    }

    fn trigger(&mut self) -> Value {
        let to = self.maybe(|this| this.one_of(&RELATIONS));
        match self.luck.below(10) {
            0..=2 => self.action_trigger(),
            3 => {
                json!({"type": "event", "event": self.one_of(&["fight_started", "round_started"])})
            }
            4 => {
                json!({"type": "event", "event": "pool_lost", "name": self.stock("pools"), "below": 3, "to": to})
            }
            5 if self.has_ground() => {
                json!({"type": "event", "event": "entered", "to": self.one_of(&OTHERS), "within": 1})
            }
            5..=8 => json!({"type": "event", "event": self.one_of(&HAPPENINGS), "to": to}),
            _ => json!({"type": "grant"}),
        }
    }

    fn action(&mut self, id: &str) -> Value {
        let (trigger, aim) = (self.maybe(Self::trigger), self.luck.below(4));
        let target = match aim {
            0 => Value::Null,
            1 => self.one_of(&RELATIONS),
            _ => self.one_of(&OTHERS),
        };
        let setting = Setting {
            has_target: aim > 0,
            has_pending_damage: trigger["event"] == "damage_pending",
            depth: 0,
        };
        let forced = !trigger.is_null() && self.luck.one_in(2);
        json!({
            "id": id,
            "cost": self.maybe(|this| json!({text(&this.name("pools")): 1})),
            "times": (!forced && self.luck.one_in(4)).then_some(2),
            "traits": self.maybe(|this| json!([this.stock("traits")])),
            "trigger": trigger, "forced": forced, "target": target,
            "max_targets": (aim == 2).then_some(3),
            "area": (aim == 3).then(|| json!({"shape": self.one_of(&["burst", "cone", "line"]), "size": self.luck.pick(&[1, 2, 20])})),
            "check": self.maybe(|this| this.check(aim > 0)),
            "effects": {text(&self.one_of(&["always", "success"])): self.effects(setting)},
        })
    }
}
