//! The actions worth proposing on an occasion. The judge says which of them are legal.

use super::{
    Combatant, Sky,
    action::Action,
    catalog::{Access, Basic, Verb, hands_needed},
    dice::{AWARENESS, ActionDie},
    edition::Edition,
    judge::{self, Judge},
    map::{Destination, Map},
    resolve::{Act, IDEAL, STRUGGLE},
    sheet::{Armament, ArmamentKind, Carried},
};
use crate::engine::{
    judge::{Menu, Occasion},
    primitives::Name,
    rules::Passive,
};

pub fn fill<E: Edition>(check: &Judge<E>, menu: &mut Menu<Sky<E>>) {
    let mut proposer = Proposer { check, menu };
    match check.occasion {
        Occasion::Answer { kind, .. } if kind == IDEAL => {
            proposer.add(Action::new(Verb::InvokeIdeal))
        }
        Occasion::Answer { kind, .. } if kind == STRUGGLE => proposer.add(Action::new(Verb::Pay)),
        // What a window offers, passives offer.
        Occasion::Answer { .. } => {}
        Occasion::Granted => {
            for verb in Verb::all::<E>() {
                if proposer.menu.wants(verb.name()) {
                    proposer.propose(verb, check.asked.offering(verb.name()).next());
                }
            }
        }
        Occasion::Unprompted => {
            let open = Verb::all::<E>().filter(|verb| verb.access() != Access::Triggered);
            open.for_each(|verb| proposer.propose(verb, None));
        }
    }
}

struct Proposer<'a, 'c, E: Edition> {
    check: &'a Judge<'c, E>,
    menu: &'a mut Menu<Sky<E>>,
}

impl<'c, E: Edition> Proposer<'_, 'c, E> {
    fn add(&mut self, action: Action) {
        self.menu.add(action.into());
    }

    fn vary(&mut self, field: &'static str, actions: impl IntoIterator<Item = Action>) {
        self.menu.vary(field, actions.into_iter().map(Into::into));
    }

    fn propose(&mut self, verb: Verb, rule: Option<&Passive>) {
        let plain = Action::new(verb);
        match verb.basic() {
            Basic::Chore => self.chore(plain),
            Basic::Melee | Basic::Ranged => self.with_each_weapon(&plain, rule),
            _ => self.aim(&plain, rule),
        }
    }

    /// The default weapon goes unnamed.
    fn with_each_weapon(&mut self, plain: &Action, rule: Option<&Passive>) {
        self.aim(plain, rule);
        let kind = if plain.verb.basic() == Basic::Melee {
            ArmamentKind::Melee
        } else {
            ArmamentKind::Ranged
        };
        let apt = |item: &&Armament| {
            rule.iter()
                .flat_map(|rule| &rule.needs)
                .all(|need| hands_needed(need).is_some() || item.has_tag(need))
        };
        for weapon in self.check.actor.sheet.wielded(kind).filter(apt).skip(1) {
            self.aim(&Action { weapon: Some(weapon.id.clone()), ..plain.clone() }, rule);
        }
    }

    /// Proposes an action with each value of the field that matters most for it.
    fn aim(&mut self, action: &Action, rule: Option<&Passive>) {
        let (check, basic) = (self.check, action.verb.basic());
        let bound = rule.and(judge::trigger(check)).and_then(Act::aim);
        let action = &match bound.filter(|_| basic.is_hostile()) {
            Some(target) => action.clone().at(target),
            None => action.clone(),
        };

        if basic.is_aimed() && action.target.is_none() {
            let targets = self.targets(basic);
            self.vary("target", targets.into_iter().map(|target| action.clone().at(&target.id)));
        } else if matches!(basic, Basic::Run | Basic::Move) {
            self.vary(
                "to",
                self.exits().into_iter().map(|to| Action { to: Some(to), ..action.clone() }),
            );
        } else if basic == Basic::Climb {
            self.vary(
                "die",
                ActionDie::ALL.iter().map(|&die| Action { die: Some(die), ..action.clone() }),
            );
        } else if let Some(rule) =
            rule.filter(|rule| !rule.other_costs.is_empty() && action.verb.takes("pay"))
        {
            let pools = rule.prices().filter_map(|price| Some(price.iter().next()?.0.clone()));
            self.vary("pay", pools.map(|pool| Action { pay: Some(pool), ..action.clone() }));
        } else {
            self.add(action.clone());
        }
    }

    /// Those who could be the target or, if nobody could, one who shows why not.
    fn targets(&self, basic: Basic) -> Vec<&'c Combatant<E>> {
        let Judge { state, actor, .. } = *self.check;
        let is_for = |other: &&Combatant<E>| match basic {
            Basic::Sway => other.id != actor.id && other.is_up(),
            Basic::Bolster => other.id != actor.id && !other.is_enemy_of(actor),
            _ => other.is_enemy_of(actor) && other.is_up(),
        };
        let is_near = |other: &&Combatant<E>| {
            basic == Basic::Ranged
                || other.position_or_default().span == actor.position_or_default().span
        };
        let is_waiting =
            matches!(self.check.occasion, Occasion::Unprompted) && !state.has_turn(actor);
        let near = state.combatants().filter(is_for).filter(is_near);
        let mut targets: Vec<_> = near.take(if is_waiting { 1 } else { usize::MAX }).collect();
        if targets.is_empty() {
            targets.push(state.combatants().find(is_for).unwrap_or(actor));
        }
        targets
    }

    /// Toward the nearest enemy first.
    fn exits(&self) -> Vec<Destination> {
        let Judge { state, actor, .. } = *self.check;
        let mut exits: Vec<_> = actor.position_or_default().exits(state.map()).collect();
        if let Some(enemy) = actor
            .enemies(state)
            .min_by_key(|enemy| actor.position_or_default().spans_to(enemy.position_or_default()))
        {
            exits.sort_by_key(|&exit| enemy.position_or_default().spans_to(exit.into()));
        }
        exits
    }

    fn chore(&mut self, plain: Action) {
        let Judge { state, actor, .. } = *self.check;
        let items = |how| {
            actor
                .sheet
                .carried(how)
                .map(|item| Action { item: Some(item.id.clone()), ..plain.clone() })
        };
        match plain.verb {
            Verb::Forego => {
                let mut pools = [AWARENESS, E::GUARD];
                pools.sort_by_key(|pool| *pool != actor.needier_defense());
                self.vary(
                    "regain",
                    pools.map(|pool| Action { regain: Some(pool.into()), ..plain.clone() }),
                );
            }
            Verb::Wield => self.vary("item", items(Carried::Stowed)),
            Verb::Stow => self.vary("item", items(Carried::Wielded)),
            Verb::PickUp => self.vary("item", items(Carried::Dropped)),
            Verb::InvolvedTask if E::INVOLVED_PRICE.len() > 1 => {
                let paying = |pool: &&str| Action { pay: Some((*pool).into()), ..plain.clone() };
                self.vary("pay", E::INVOLVED_PRICE.iter().map(paying));
            }
            Verb::Maintain => {
                let effects = actor.sheet.maintained.iter().map(|effect| Some(effect.id.clone()));
                self.vary("effect", effects.map(|effect| Action { effect, ..plain.clone() }));
            }
            Verb::Release => {
                let held = state.combatants().filter(|other| other.is_held_by(&actor.id));
                self.vary("target", held.map(|other| plain.clone().at(&other.id)));
            }
            _ => self.add(plain),
        }
    }
}

/// What an option's button says, where the action's name is not enough.
pub fn label(action: &Action) -> Option<String> {
    let detail = match action {
        Action { to: Some(Destination { feature: Some(feature), .. }), .. } => {
            format!("to the {}", feature.words())
        }
        Action { to: Some(Destination { span, .. }), .. } => format!("to span {span}"),
        Action { item: Some(name), .. } | Action { effect: Some(name), .. } => {
            format!("the {}", name.words())
        }
        Action { verb: Verb::Pay, .. } => "to win the struggle".into(),
        Action { regain: Some(pool), .. } => format!("for {}", pool.words()),
        Action { weapon: Some(weapon), .. } => format!("with {}", weapon.words()),
        _ => return None,
    };
    Some(format!("{} {detail}", Name::from(action.verb).title()))
}

/// A destination as a choice: `Span 2 (The stair)`, `Span 0, cover`.
pub fn place_label(to: Destination, map: Option<&Map>) -> String {
    let name = Map::span(map, to.span).and_then(|span| span.name.as_ref());
    let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
    let feature = to.feature.map(|feature| format!(", {}", feature.words())).unwrap_or_default();
    format!("Span {}{name}{feature}", to.span)
}
