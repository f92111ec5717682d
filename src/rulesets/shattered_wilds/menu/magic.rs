//! Proposing spells and channelling: one option for each, with its targets as the choices.

use super::nearest;
use crate::{
    engine::{
        primitives::{Id, Name},
        rules::Relation,
    },
    rulesets::shattered_wilds::{
        Check, Combatant, Menu,
        action::{Action, Form, Spell},
        catalog::{FREE_FORM, Handling, Kind, KnownSpell, SPELLS},
        combatant::{AP, FP, VP},
        judge::{CLEANSED, prepaid},
        map::Hex,
    },
};

/// How a listed spell is aimed.
#[derive(Clone)]
pub enum Mark {
    Nothing,
    Creature(Id),
    Creatures(Vec<Id>),
    Middle(Hex),
    Ground(Hex),
}

pub fn propose_spells(check: &Check, menu: &mut Menu) {
    let (enemies, actor) = (nearest(check, true), check.actor);
    let is_hasty = prepaid(check).unwrap_or(actor.value(AP)) < 2;
    let cast = |spell: &KnownSpell, mark| Action::cast(&spell.rule.id, mark, is_hasty);
    let hexes = || enemies.iter().filter_map(|enemy| enemy.position);
    // With their usual casting time, three of them are listed as `spell_attack`.
    let is_listed_already = |spell: &KnownSpell| {
        !is_hasty
            && menu_has_spell_attack(check)
            && Spell::ALL.iter().any(|own| spell.rule.id == <&str>::from(own))
    };
    let (fixed, ruled): (Vec<_>, Vec<_>) =
        SPELLS.iter().partition(|spell| spell.handling == Handling::Offered);
    for spell in fixed.into_iter().filter(|spell| !is_listed_already(spell)) {
        match (spell.per_hex, spell.rule.area, spell.rule.target) {
            (Some(_), ..) => menu.vary("hexes", hexes().map(|hex| cast(spell, Mark::Ground(hex)))),
            (_, Some(_), _) if actor.position.is_some() => {
                menu.vary("at", hexes().map(|hex| cast(spell, Mark::Middle(hex))))
            }
            (_, Some(_), _) => menu.add(cast(
                spell,
                Mark::Creatures(
                    enemies
                        .iter()
                        .filter(|enemy| enemy.is_standing())
                        .map(|enemy| enemy.id.clone())
                        .collect(),
                ),
            )),
            (.., Some(Relation::Enemy)) => menu.vary(
                "target",
                enemies.iter().map(|enemy| cast(spell, Mark::Creature(enemy.id.clone()))),
            ),
            _ => menu.vary(
                "target",
                friends(check).map(|friend| cast(spell, Mark::Creature(friend.id.clone()))),
            ),
        }
    }
    // Those that the GM rules on share two options, with the spells as the choices.
    let (aimed, unaimed): (Vec<_>, Vec<_>) = ruled
        .into_iter()
        .filter(|spell| spell.rule.id != FREE_FORM)
        .partition(|spell| spell.rule.target.is_some());
    menu.vary("spell", unaimed.into_iter().map(|spell| cast(spell, Mark::Nothing)));
    if let Some(enemy) = enemies.first() {
        menu.vary(
            "spell",
            aimed.into_iter().map(|spell| cast(spell, Mark::Creature(enemy.id.clone()))),
        );
    }
}

fn menu_has_spell_attack(check: &Check) -> bool {
    check.actor.sheet.is_caster() && prepaid(check).is_none()
}

/// The actor, and then its allies.
fn friends<'a>(check: &Check<'a>) -> impl Iterator<Item = &'a Combatant> {
    std::iter::once(check.actor).chain(nearest(check, false))
}

/// `harm` is listed as `divine_attack`.
pub fn propose_channelling(check: &Check, menu: &mut Menu) {
    for pool in [VP, FP] {
        let mut patients: Vec<_> = friends(check).collect();
        patients.sort_by_key(|friend| friend.value(pool));
        menu.vary(
            "target",
            patients.into_iter().map(|friend| Action::channel(Form::Heal, &friend.id, Some(pool))),
        );
    }
    menu.vary(
        "target",
        friends(check).map(|friend| Action::channel(Form::Bless, &friend.id, None)),
    );
    menu.vary(
        "target",
        nearest(check, true)
            .into_iter()
            .map(|enemy| Action::channel(Form::Frighten, &enemy.id, None)),
    );
    for friend in friends(check) {
        menu.vary(
            "condition",
            CLEANSED
                .into_iter()
                .filter(|name| friend.has(name))
                .map(|name| Action::channel(Form::Cleanse, &friend.id, Some(name))),
        );
    }
    let mut open = Action::plain(Kind::Channel, &check.actor.id);
    if let Action::Channel { plea, .. } = &mut open {
        *plea = Some("Help us".into());
    }
    menu.add(open);
}

impl Action {
    pub fn cast(id: &Name, mark: Mark, is_hasty: bool) -> Self {
        let mut cast = Self::plain(Kind::Cast, &"".into());
        if let Self::Cast { spell, target, targets, at, hexes, ap, .. } = &mut cast {
            (*spell, *ap) = (id.clone(), is_hasty.then_some(1));
            match mark {
                Mark::Nothing => {}
                Mark::Creature(id) => *target = Some(id),
                Mark::Creatures(ids) => *targets = Some(ids),
                Mark::Middle(hex) => *at = Some(hex),
                Mark::Ground(hex) => *hexes = Some(vec![hex]),
            }
        }
        cast
    }

    /// `subject` is the pool to heal, or the condition to cleanse.
    pub fn channel(form: Form, target: &Id, subject: Option<&str>) -> Self {
        let subject_of = |own| subject.filter(|_| form == own).map(Name::from);
        Self::Channel {
            plea: None,
            form: Some(form),
            target: Some(target.clone()),
            pool: subject_of(Form::Heal),
            condition: subject_of(Form::Cleanse),
            skill: None,
            spend: None,
            situation: None,
        }
    }
}
