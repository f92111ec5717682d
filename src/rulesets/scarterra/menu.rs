//! The actions that are proposed as options. `check` sifts them.

use std::cmp::Reverse;

use strum::VariantArray;

use super::{
    Check, Menu,
    action::{Action, ActionSlot, Angle, Defense, Guard, Part, Range},
    combatant::can_act,
    gear::{Arms, Damage, Trait},
    judge::{Judge, threat},
    names::{DEAD, WAIVER, WILLPOWER},
};
use crate::engine::{
    judge::Occasion,
    primitives::{Id, Name},
};

pub fn propose(check: &Check, menu: &mut Menu) {
    match check.occasion {
        Occasion::Answer { kind, .. } if kind == WAIVER => menu.add(Action::Waive {}),
        Occasion::Answer { .. } if threat(check).is_some() => answers(check, menu),
        Occasion::Answer { .. } => {}
        Occasion::Unprompted | Occasion::Granted => {
            let proposer = Proposer::new(check);
            proposer.attacks(menu);
            proposer.splits(menu);
            menu.add(Action::EndTurn {});
            proposer.defenses(menu);
            proposer.chores(menu);
            proposer.stated_rolls(menu);
            menu.add(Action::Forego { parts: Vec::new() });
            menu.add(Action::Speak { words: None });
        }
    }
}

/// The three defenses, the most promising first, so that a standing order takes that one.
pub fn ranked_defenses(check: &Check) -> [Defense; 3] {
    let promise = |defense: &Defense| {
        let mut judge = Judge::new(check);
        judge.may_repeat = true;
        let test = judge.act(&defense.part(None, None)).ok()?.test_now(check.state, check.actor)?;
        Some(test.promise())
    };
    let mut defenses = [Defense::Dodge, Defense::Parry, Defense::Block];
    defenses.sort_by_cached_key(|defense| Reverse(promise(defense)));
    defenses
}

fn answers(check: &Check, menu: &mut Menu) {
    let ranked = ranked_defenses(check);
    for defense in ranked {
        // The A action can pay only in an attack that interrupts the defender's own turn.
        let in_b = defense.part(None, None).alone(None);
        let in_a = check.state.has_turn(check.actor) && !check.allows(&in_b);
        menu.add(if in_a { defense.part(None, None).alone(Some(ActionSlot::A)) } else { in_b });
    }
    let [best, ..] = ranked;
    menu.add(best.part(None, Some(true)).alone(None));
    if check.actor.sheet.shield.is_some() {
        menu.vary(
            "with",
            [Guard::Shield, Guard::Weapon]
                .map(|with| Defense::Parry.part(Some(with), None).alone(None)),
        );
    }
    menu.vary("defense", ranked.map(full_defense));
    menu.vary(
        "parts",
        ranked.map(|defense| Action::Forego { parts: vec![defense.part(None, None)] }),
    );
    let sheet = &check.actor.sheet;
    let empty_bow =
        !sheet.loaded && sheet.arms(sheet.wielded(), check.state.settings()).is(Trait::Bow);
    let load = Action::split(Part::Load {}, Defense::Dodge.part(None, None));
    if empty_bow {
        menu.add(load);
    }
    let slot = (check.state.has_turn(check.actor) && check.actor.value(ActionSlot::B.pool()) == 0)
        .then_some(ActionSlot::A);
    let with_item =
        |defense: Defense| vec![Part::UseItem { description: None }, defense.part(None, None)];
    menu.vary(
        "parts",
        ranked.map(|defense| Action::Split {
            parts: with_item(defense),
            slot,
            between: Vec::new(),
        }),
    );
}

fn full_defense(defense: Defense) -> Action {
    Action::FullDefense { defense, with: None, willpower: None }
}

/// What is proposed to one combatant outside any prompt.
struct Proposer<'a> {
    check: &'a Check<'a>,
    in_hand: Arms<'a>,
    /// Everyone else who lives: standing enemies first, allies last.
    targets: Vec<&'a Id>,
    /// Whether an attack or spell could be paid for. If not, one target shows why.
    may_attack: bool,
}

impl<'a> Proposer<'a> {
    fn new(check: &'a Check<'a>) -> Self {
        let (actor, sheet) = (check.actor, &*check.actor.sheet);
        let mut others: Vec<_> = check
            .state
            .combatants()
            .filter(|other| other.id != actor.id && !other.has(DEAD))
            .collect();
        others.sort_by_key(|other| (!other.is_enemy_of(actor), !can_act(other)));
        Self {
            check,
            in_hand: sheet.arms(sheet.wielded(), check.state.settings()),
            targets: others.into_iter().map(|other| &other.id).collect(),
            may_attack: matches!(check.occasion, Occasion::Granted) || check.state.has_turn(actor),
        }
    }

    fn at_each(&self, menu: &mut Menu, field: &'static str, action: impl Fn(&Id) -> Action) {
        let count = if self.may_attack { self.targets.len() } else { 1 };
        menu.vary(field, self.targets.iter().take(count).map(|target| action(target)));
    }

    /// Proposes an attack and, where only the GM's `angle` would give it any dice, that form of it.
    fn attack(&self, menu: &mut Menu, part: impl Fn(&Id, Option<Angle>) -> Part) {
        let allowed = |target: &&Id, angle| self.check.allows(&part(target, angle).alone(None));
        let from_behind = self.check.by_gm
            && self.may_attack
            && !self.targets.iter().any(|target| allowed(target, None))
            && self.targets.iter().any(|target| allowed(target, Some(Angle::Rear)));
        self.at_each(menu, "target", |target| {
            part(target, from_behind.then_some(Angle::Rear)).alone(None)
        });
    }

    fn attacks(&self, menu: &mut Menu) {
        let (sheet, held) = (&*self.check.actor.sheet, self.in_hand);
        let close = |weapon: &str, damage, willpower| {
            let weapon = Name::from(weapon);
            move |target: &Id, angle| Part::Attack {
                target: target.clone(),
                weapon: Some(weapon.clone()),
                damage,
                angle,
                willpower,
            }
        };
        let shot = |range, willpower| {
            move |target: &Id, angle| Part::Shoot {
                target: target.clone(),
                range,
                angle,
                willpower,
            }
        };
        self.attack(menu, shot(None, None));
        if held.is(Trait::Bow) {
            self.attack(menu, shot(None, Some(true)));
            self.attack(menu, shot(Some(Range::Short), None));
            self.attack(menu, shot(Some(Range::Long), None));
        } else {
            self.attack(menu, close(held.id, None, None));
            self.attack(menu, close(held.id, None, Some(true)));
        }
        if held.is(Trait::Convertible) {
            self.attack(menu, close(held.id, Some(Damage::Bashing), None));
        }
        let natural = |id: &&str| {
            *id != held.id && sheet.arms(id, self.check.state.settings()).is(Trait::Unarmed)
        };
        sheet.carried().filter(natural).for_each(|id| self.attack(menu, close(id, None, None)));
        self.attack(menu, |target, angle| Part::Throw {
            target: target.clone(),
            range: None,
            damage: None,
            angle,
            willpower: None,
        });
        self.at_each(menu, "target", |target| Action::Aim { target: target.clone() });
    }

    fn splits(&self, menu: &mut Menu) {
        if !self.in_hand.is(Trait::Bow) {
            let attack = |target: &Id| Part::attack(target, self.in_hand.id, None);
            self.at_each(menu, "parts", |target| Action::split(attack(target), attack(target)));
        } else if self.check.actor.sheet.loaded {
            let shots = |target: &Id| vec![Part::shoot(target, None); 2];
            self.at_each(menu, "parts", |target| Action::Split {
                parts: shots(target),
                slot: None,
                between: vec![Part::Load {}],
            });
        } else {
            self.at_each(menu, "parts", |target| {
                Action::split(Part::Load {}, Part::shoot(target, None))
            });
            menu.add(Action::split(Part::Load {}, Defense::Dodge.part(None, None)));
        }
        menu.add(Action::split(
            Part::Move { description: None },
            Part::UseItem { description: None },
        ));
    }

    fn either_slot(&self, menu: &mut Menu, part: Part) {
        menu.vary(
            "slot",
            [ActionSlot::B, ActionSlot::A].map(|slot| part.clone().alone(Some(slot))),
        );
    }

    fn defenses(&self, menu: &mut Menu) {
        Defense::VARIANTS
            .iter()
            .for_each(|defense| self.either_slot(menu, defense.part(None, None)));
        menu.vary("defense", ranked_defenses(self.check).map(full_defense));
    }

    fn chores(&self, menu: &mut Menu) {
        self.either_slot(menu, Part::Load {});
        let carried = self.check.actor.sheet.carried();
        menu.vary(
            "weapon",
            carried.map(|weapon| Part::Ready { weapon: weapon.into() }.alone(None)),
        );
        self.either_slot(menu, Part::Move { description: None });
        self.either_slot(menu, Part::Run { difficulty: None, willpower: None });
        self.either_slot(menu, Part::UseItem { description: None });
    }

    /// The rolls whose pool the caller names. Each has its usual pool or, if that is empty, the largest.
    fn stated_rolls(&self, menu: &mut Menu) {
        let (check, sheet) = (self.check, &*self.check.actor.sheet);
        let attributes = sheet.attributes.iter().chain([(WILLPOWER, sheet.willpower)]);
        let attribute =
            attributes.max_by_key(|(_, rating)| *rating).map(|(name, _)| Name::from(name));
        let ability =
            sheet.abilities.iter().max_by_key(|(_, rating)| **rating).map(|(name, _)| name.clone());
        let usable = |action: &dyn Fn(Option<Name>, Option<Name>) -> Part| {
            let largest = || action(attribute.clone(), ability.clone()).alone(None);
            if check.allows(&action(None, None).alone(None)) || !check.allows(&largest()) {
                (None, None)
            } else {
                (attribute.clone(), ability.clone())
            }
        };
        let cast = |target: &Id, attribute, ability| Part::Cast {
            target: Some(target.clone()),
            attribute,
            ability,
            difficulty: None,
            description: None,
            willpower: None,
        };
        let pool = usable(&|attribute, ability| cast(&check.actor.id, attribute, ability));
        let targets = self
            .targets
            .iter()
            .copied()
            .chain([&check.actor.id])
            .take(if self.may_attack { usize::MAX } else { 1 });
        menu.vary(
            "target",
            targets.map(|target| cast(target, pool.0.clone(), pool.1.clone()).alone(None)),
        );
        let influence = |target: &Id, attribute, ability| Part::Influence {
            target: target.clone(),
            attribute,
            ability,
            difficulty: None,
            description: None,
            willpower: None,
        };
        if let Some(first) = self.targets.first() {
            let pool = usable(&|attribute, ability| influence(first, attribute, ability));
            menu.vary(
                "target",
                self.targets
                    .iter()
                    .map(|target| influence(target, pool.0.clone(), pool.1.clone()).alone(None)),
            );
        }
        let attempt = |attribute: Option<Name>, ability| {
            let attribute = attribute.unwrap_or_else(|| WILLPOWER.into());
            Part::Attempt {
                attribute,
                ability,
                difficulty: None,
                description: None,
                willpower: None,
            }
        };
        let (attribute, ability) = usable(&attempt);
        menu.add(attempt(attribute, ability).alone(None));
    }
}
