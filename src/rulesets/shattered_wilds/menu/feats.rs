//! Proposing the actions that feats teach or widen.

use super::nearest;
use crate::rulesets::shattered_wilds::{
    Check, Combatant, Menu,
    action::{Action, Purse},
    catalog::{Group, Kind},
    resolve::Act,
    sheet::feat,
};

/// How many amounts of Leverage are listed.
const LISTED_AMOUNTS: u8 = 10;

pub fn propose(check: &Check, kind: Kind, menu: &mut Menu) {
    let actor = check.actor;
    match kind {
        Kind::ExertAuthority => {
            let (attacks, rest): (Vec<_>, Vec<_>) = Kind::all()
                .filter(|kind| kind.can_be_commanded())
                .partition(|kind| kind.row().group == Group::Attack);
            let mut allies = nearest(check, false);
            allies.retain(|ally| ally.can_heed(check.actor));
            for other in if allies.is_empty() { nearest(check, true) } else { allies } {
                let known = attacks
                    .iter()
                    .chain(&rest)
                    .filter(|kind| is_worth_commanding(check, other, **kind));
                menu.vary(
                    "action",
                    known.map(|action| Action::ExertAuthority {
                        target: other.id.clone(),
                        action: *action,
                    }),
                );
            }
        }
        Kind::QuickDraw if actor.sheet.equipment.iter().any(|item| !item.is_equipped()) => {
            let stowed = actor.sheet.equipment.iter().filter(|item| !item.is_equipped());
            menu.vary("item", stowed.map(|item| Action::QuickDraw { item: Some(item.id.clone()) }));
        }
        Kind::ClearDebris => {
            let mut hexes: Vec<_> =
                check.state.game.debris.iter().map(|debris| debris.at).collect();
            hexes.sort_by_key(|hex| actor.position.map(|own| own.distance(*hex)));
            menu.vary(
                "at",
                hexes.into_iter().take(7).map(|at| Action::ClearDebris { at: Some(at) }),
            );
        }
        Kind::Calm if actor.sheet.has_feat(feat::SACRED_CALM) => {
            menu.add(Action::plain(kind, &actor.id));
            menu.vary(
                "target",
                nearest(check, false)
                    .into_iter()
                    .map(|ally| Action::Calm { target: Some(ally.id.clone()) }),
            );
        }
        _ => purses(actor).for_each(|pay| {
            if pay.is_none() || kind == Kind::WriteHistory {
                menu.add(Action::plain(kind, &actor.id).paid_from(pay))
            }
        }),
    }
}

fn is_worth_commanding(check: &Check, other: &Combatant, kind: Kind) -> bool {
    other.knows(check.state, kind)
        && (kind != Kind::ClearDebris || !check.state.game.debris.is_empty())
}

/// The usual purse, and those that its feats open.
fn purses(actor: &Combatant) -> impl Iterator<Item = Option<Purse>> {
    let others = [(Purse::Sp, feat::BOUNTIFUL_LUCK), (Purse::Fp, feat::BEGINNERS_LUCK)].into_iter();
    std::iter::once(None)
        .chain(others.filter(|(_, feat)| actor.sheet.has_feat(feat)).map(|(purse, _)| Some(purse)))
}

pub fn propose_answer(check: &Check, act: Option<&Act>, kind: Kind, menu: &mut Menu) {
    let actor = check.actor;
    match kind {
        Kind::Leverage => menu.vary(
            "amount",
            (1..=LISTED_AMOUNTS).map(|amount| Action::Leverage { amount: Some(amount) }),
        ),
        Kind::DistributedShifts => {
            let shifts = act.and_then(Act::shifts).unwrap_or(0).unsigned_abs() as usize;
            let ways = nearest(check, true)
                .into_iter()
                .flat_map(|enemy| (1..=shifts).rev().map(|points| vec![enemy.id.clone(); points]));
            menu.vary("targets", ways.map(|targets| Action::DistributedShifts { targets }));
        }
        // A Luck Die that is free needs no second purse.
        _ => purses(actor)
            .filter(|pay| pay.is_none() || kind != Kind::LuckDie || actor.luck_die_price() > 0)
            .for_each(|pay| menu.add(Action::plain(kind, &actor.id).paid_from(pay))),
    }
}

impl Action {
    pub fn paid_from(mut self, purse: Option<Purse>) -> Self {
        if let Self::LuckDie { pay }
        | Self::KarmicResistance { pay }
        | Self::WriteHistory { pay, .. } = &mut self
        {
            *pay = purse;
        }
        self
    }
}
