//! What effects are likely to gain whoever uses them. The unit is one ordinary attack of that combatant's.

use crate::engine::{
    effects::Effect,
    model::{Combatant, Hit, Numbers, Scope, State},
    primitives::{Effort, Formula, Name, Region},
    rules::{ATTACKS, DAMAGE, Lasting, Party, Passive, Resistance},
    ruleset::Ruleset,
};
/// How many turns something lasts, as far as it is worth looking ahead.
const HORIZON: f64 = 2.5;
/// Conditions can give each other for ever, so weighing stops this deep.
const DEEPEST: u8 = 8;

pub(in crate::engine) struct Scales<'a, R: Ruleset> {
    pub state: &'a State<R>,
    /// Whose gain is weighed.
    pub actor: &'a Combatant<R>,
    /// Whom the effects call `self`: the actor, or the bearer of a condition that it gives.
    pub owner: &'a Combatant<R>,
    pub target: Option<&'a Combatant<R>>,
    /// Whom the effect in hand falls on.
    pub on: Option<&'a Combatant<R>>,
    /// What its formula comes to, on average.
    pub value: Option<f64>,
    pub numbers: Numbers,
    pub region: Option<Region>,
    pub pending_damage: Option<&'a Hit>,
    pub effort: Effort<'a>,
    pub depth: u8,
}

pub(in crate::engine) fn turns_of(until: Option<Lasting>) -> f64 {
    until.map_or(HORIZON, |until| f64::from(until.count.unwrap_or(1)).clamp(1.0, HORIZON))
}

/// What a bonus to one of the game's modifier targets or values is worth to its bearer in a turn.
pub(in crate::engine) fn bonus_worth<R: Ruleset>(to: Option<&str>, amount: f64) -> f64 {
    let each = match to {
        Some(DAMAGE) => 0.5,
        Some(ATTACKS) => 1.0,
        Some(to) if R::CATALOG.lower_is_better.contains(&to) => -0.25,
        _ => 0.25,
    };
    (amount * each).clamp(-1.5, 1.5)
}

impl<R: Ruleset> Scales<'_, R> {
    pub fn weigh<'e>(&self, effects: impl IntoIterator<Item = &'e Effect>) -> f64 {
        let weigh = |effect: &Effect| {
            self.effort
                .charge(Effort::STEP + 2 * effect.formula().map_or(0, Formula::effort))
                .ok()
                .filter(|()| self.depth < DEEPEST && !self.effort.is_low())?;
            let on = match effect.on() {
                Some(Party::Actor) => Some(self.owner),
                Some(Party::Target) => self.target,
                None => self.target.or(Some(self.owner)),
            };
            let value = effect.formula().map(|formula| self.scope().average(formula));
            effect.worth(&Scales { on, value, depth: self.depth + 1, ..*self })
        };
        effects.into_iter().filter_map(weigh).sum()
    }

    pub fn scope(&self) -> Scope<'_, R> {
        Scope {
            state: self.state,
            owner: Some(self.owner),
            target: self.target.or(Some(self.owner)),
            numbers: self.numbers,
        }
    }

    /// What the actor gains when the effect's recipient gains `worth`. It minds hurting a friend more than sparing an enemy.
    pub fn to_recipient(&self, worth: f64) -> Option<f64> {
        Some(match self.on? {
            enemy if self.actor.is_hostile_to(enemy) => {
                if enemy.is_standing() {
                    -worth
                } else {
                    -worth.max(0.0)
                }
            }
            bystander if self.actor.is_enemy_of(bystander) => worth.min(0.0),
            _ if worth < 0.0 => 1.5 * worth,
            _ => worth,
        })
    }

    pub fn pool_change(&self, pool: &str, change: f64) -> Option<f64> {
        let (left, max) =
            self.on?.pool(pool).map(|pool| (f64::from(pool.value), f64::from(pool.max)))?;
        let moved = change.clamp(-left, max - left);
        if !R::CATALOG.vitals.contains(&pool) {
            return self.to_recipient(0.2 * moved.clamp(-5.0, 5.0));
        }
        let attacks = moved / R::usual_damage(self.state, self.actor).max(0.25);
        self.to_recipient(match moved {
            ..0.0 => attacks - f64::from(-moved >= left),
            0.0 => 0.0,
            _ if left == 0.0 => attacks + 2.0,
            // Healing matters once someone is in danger.
            _ => attacks * if 2.0 * left <= max { 1.2 } else { 0.3 },
        })
    }

    /// What a turn of a condition on the recipient is worth, unless it does nothing by itself.
    pub fn known_condition(&self, name: &Name) -> Option<f64> {
        let bearer = self.on?;
        if let Some(info) = R::CATALOG.conditions.iter().find(|info| *name == info.name) {
            return self.to_recipient(if info.disables {
                -1.2
            } else if info.helps {
                0.35
            } else {
                -0.35
            });
        }
        let rule = self
            .state
            .rules_for(&self.owner.sheet)
            .into_iter()
            .chain(R::stock_rules(&self.owner.sheet))
            .find_map(|rules| rules.condition(name))
            .or_else(|| self.state.meaning(bearer, name))?;
        let borne = Scales {
            owner: bearer,
            target: None,
            numbers: Numbers {
                degree: 1,
                rank: self.value.map_or(1, |rank| rank as i32),
                ..self.numbers
            },
            ..*self
        };
        let modifiers = rule.modifiers.iter().map(|modifier| {
            bonus_worth::<R>(
                modifier.to.as_deref(),
                f64::from(modifier.amount)
                    + modifier.formula.as_ref().map_or(0.0, |more| borne.scope().average(more)),
            )
        });
        let resistances = rule
            .resistances
            .values()
            .map(|resistance| 0.03 * f64::from(10 - Resistance::lessen(&[*resistance], 10)));
        let passives = rule.passives.iter().map(|passive| borne.passive(passive));
        let standing = modifiers.chain(resistances).chain(passives).sum::<f64>()
            - 0.3 * rule.forbids.len().min(3) as f64;
        Some(self.to_recipient(standing)? + borne.weigh(&rule.each_turn))
            .filter(|worth| *worth != 0.0)
    }

    /// The same, where a mere marker is taken to be worth giving if it opens a rule, or is what the rule is aimed for.
    pub fn condition(&self, name: &Name) -> Option<f64> {
        let bearer = self.on?;
        let actions = self.state.custom_actions(bearer).map(|rule| &rule.requires);
        let opens = actions
            .chain(self.state.passives(bearer).map(|rule| &rule.requires))
            .any(|needed| needed.as_ref() == Some(name));
        let own = self.known_condition(name).or(self.target.filter(|_| !opens).map(|_| 0.2));
        Some(own.unwrap_or(0.0) + if opens { self.to_recipient(0.6)? } else { 0.0 })
    }

    /// What one use of a passive is worth to its bearer, its costs aside.
    pub fn passive(&self, rule: &Passive) -> f64 {
        self.effort.spend(rule.effort());
        let adds = rule.adds.iter().filter(|(value, _)| !value.ends_with("_cost"));
        let adds = adds
            .map(|(value, formula)| bonus_worth::<R>(Some(value), self.scope().average(formula)));
        adds.sum::<f64>() + rule.stand_in.as_ref().map_or(0.0, |_| 0.25)
    }
}
