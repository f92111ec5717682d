//! Proposing attacks: one option for each way to make one, with the targets as its choices.

use super::nearest;
use crate::{
    engine::primitives::Id,
    rulesets::shattered_wilds::{
        Check, Combatant, Menu,
        action::{Action, Situation, Spell},
        catalog::Kind,
        map::Cover,
        sheet::{Arms, ComponentKind, Mode},
    },
};

pub fn propose(check: &Check, kind: Kind, menu: &mut Menu) {
    let (sheet, enemies) = (&check.actor.sheet, nearest(check, true));
    let mut on_each = |form: &dyn Fn(&Id) -> Action| {
        menu.vary("target", enemies.iter().map(|enemy| form(&enemy.id)))
    };
    match kind {
        Kind::Strike | Kind::Feint => {
            // Fists and shields are listed only for want of a melee weapon, which reaches as far, or if they may cost less.
            let armed = !check.state.has_changed_costs(check.actor)
                && sheet
                    .arms()
                    .any(|arms| matches!(arms.mode, Mode::LightMelee | Mode::HeavyMelee));
            for arms in
                sheet.arms().filter(|arms| !armed || arms.mode != Mode::Unarmed || arms.range > 1)
            {
                on_each(&|target| Action::plain(kind, target).with(&arms));
            }
        }
        Kind::Charge => {
            for attack in [Kind::Strike, Kind::Trip, Kind::Shove] {
                on_each(&|target| Action::charge(target, attack));
            }
        }
        Kind::SpellAttack if sheet.is_caster() => {
            let usable = || {
                sheet
                    .component_kinds()
                    .iter()
                    .copied()
                    .filter(|kind| check.actor.usable_component(*kind).is_some())
            };
            let adds_focus =
                usable().count() > 1 && usable().any(|kind| kind == ComponentKind::Focal);
            for spell in Spell::ALL {
                on_each(&|target| Action::spell(target, spell, None));
                if adds_focus {
                    on_each(&|target| Action::spell(target, spell, Some(usable().collect())));
                }
            }
        }
        _ => on_each(&|target| Action::plain(kind, target)),
    }
    if let Some(target) =
        enemies.first().filter(|_| kind == Kind::Strike && check.state.map().is_none())
    {
        propose_situations(check, target, &enemies, menu);
    }
}

/// Without a map, the ways to say who is near and what is in between.
fn propose_situations(check: &Check, target: &Combatant, enemies: &[&Combatant], menu: &mut Menu) {
    let none = Situation::default;
    let taunters = enemies
        .iter()
        .skip(1)
        .map(|enemy| Situation { threatened_by: vec![enemy.id.clone()], ..none() });
    let flankers = nearest(check, false)
        .into_iter()
        .map(|ally| Situation { flankers: vec![ally.id.clone()], ..none() });
    let shoots = check.actor.sheet.arms().any(|arms| !arms.mode.is_melee());
    let covered =
        shoots.then(|| Situation { distance: Some(3), cover: Some(Cover::Standard), ..none() });
    let covered =
        covered.filter(|_| Cover::between(check.state, check.actor, target) <= Cover::Standard);
    let strike = |situation| Action::Strike {
        target: target.id.clone(),
        weapon: None,
        mode: None,
        spend: None,
        situation: Some(situation),
    };
    menu.vary("situation", covered.into_iter().chain(flankers).chain(taunters).map(strike));
}

impl Action {
    /// This Strike or Feint, made with `arms`.
    pub fn with(mut self, arms: &Arms) -> Self {
        if let Self::Strike { weapon, mode, .. } | Self::Feint { weapon, mode, .. } = &mut self {
            (*weapon, *mode) = (Some(arms.weapon.clone()), Some(arms.mode));
        }
        self
    }

    pub fn charge(target: &Id, with: Kind) -> Self {
        let mut charge = Self::plain(Kind::Charge, target);
        if let Self::Charge { attack, .. } = &mut charge {
            *attack = Some(with);
        }
        charge
    }

    pub fn spell(target: &Id, spell: Spell, components: Option<Vec<ComponentKind>>) -> Self {
        Self::SpellAttack {
            target: target.clone(),
            spell: Some(spell),
            components,
            spend: None,
            situation: None,
        }
    }
}
