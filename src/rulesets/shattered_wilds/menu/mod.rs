//! The actions that are proposed on each occasion. The judge decides which of them are options.

mod attacks;
mod feats;
mod hands;
mod magic;
mod moves;

pub use magic::Mark;

use super::{
    Check, Combatant, Menu,
    action::Action,
    catalog::{Group, Kind},
    combatant::INSPIRED,
    fighter::PreparedTrigger,
    judge::ready,
    resolve::{Frame, Opening, extra_attributes},
};
use crate::engine::{judge::Occasion, primitives::Id};

/// How many lower values Decrease Initiative offers.
const LOWER_INITIATIVES: i32 = 30;

pub fn menu(check: &Check, menu: &mut Menu) {
    let Occasion::Answer { frame, .. } = check.occasion else {
        Kind::all()
            .filter(|kind| !kind.is_answer() && is_worth_listing(check, *kind))
            .for_each(|kind| propose(check, kind, menu));
        if let Some(frame) = check.asked.frame.filter(|_| menu.wants(Kind::OpportunityAttack.id()))
        {
            propose_answer(check, frame, Kind::OpportunityAttack, menu);
        }
        return;
    };
    if let Some((kind, _)) = frame.owed_action(check.actor) {
        return propose(check, kind, menu);
    }
    let answers = frame.opening().into_iter().flat_map(Opening::answers);
    answers
        .filter(|kind| is_worth_listing(check, **kind))
        .for_each(|kind| propose_answer(check, frame, *kind, menu));
}

/// What belongs to a feat that the actor lacks is not even shown as unavailable.
fn is_worth_listing(check: &Check, kind: Kind) -> bool {
    match kind {
        Kind::LetGo => check.actor.game.notes.held_spell.is_some(),
        Kind::ClearDebris => !check.state.game.debris.is_empty(),
        _ => {
            check.actor.knows(check.state, kind) || check.asked.offering(kind.id()).next().is_some()
        }
    }
}

/// The others on one side, those still standing and nearest first.
pub fn nearest<'a>(check: &Check<'a>, enemies: bool) -> Vec<&'a Combatant> {
    let actor = check.actor;
    let mut others: Vec<_> = check
        .state
        .combatants()
        .filter(|other| other.id != actor.id && other.is_enemy_of(actor) == enemies)
        .collect();
    others.sort_by_key(|other| (other.is_down(), actor.hexes_to(other)));
    others
}

fn propose(check: &Check, kind: Kind, menu: &mut Menu) {
    let (actor, state) = (check.actor, check.state);
    if !menu.wants(kind.id()) {
        return;
    }
    // Where the whole kind is ruled out, one form of it is enough to give the reason. An option may yet allow an Aim.
    if ready(check, kind).is_err() && !(kind == Kind::Aim && check.own_turn().is_ok()) {
        return menu.add(Action::plain(kind, &actor.id));
    }
    match kind {
        Kind::Charge => attacks::propose(check, kind, menu),
        Kind::SheatheUnsheathe => hands::propose(check, menu),
        Kind::Inspire => {
            let others = nearest(check, false).into_iter().chain(nearest(check, true));
            menu.vary("target", others.map(|other| Action::plain(kind, &other.id)));
        }
        Kind::Escape if actor.grapplers().next().is_some() => {
            menu.vary(
                "target",
                actor
                    .grapplers()
                    .map(|id| Action::Escape { target: Some(id.clone()), spend: None }),
            );
        }
        Kind::Release if state.combatants().any(|other| other.is_held_by(&actor.id)) => {
            let held = state.combatants().filter(|other| other.is_held_by(&actor.id));
            menu.vary(
                "target",
                held.map(|other| Action::Release { target: Some(other.id.clone()) }),
            );
        }
        Kind::DecreaseInitiative => {
            let now = actor.game.initiative.unwrap_or(0);
            let values =
                (1..=LOWER_INITIATIVES).map(|drop| now.saturating_sub(drop).max(-1_000_000));
            menu.vary("value", values.map(|value| Action::DecreaseInitiative { value }));
        }
        Kind::PrepareAction => propose_preparing(check, menu),
        Kind::Cast => magic::propose_spells(check, menu),
        Kind::Channel => magic::propose_channelling(check, menu),
        Kind::Calm | Kind::WriteHistory => feats::propose(check, kind, menu),
        _ if kind.came_with_feats() => feats::propose(check, kind, menu),
        _ if kind.row().group == Group::Movement => moves::propose(check, kind, menu),
        _ if kind.row().group == Group::Attack => attacks::propose(check, kind, menu),
        _ => menu.add(Action::plain(kind, &actor.id)),
    }
}

fn propose_preparing(check: &Check, menu: &mut Menu) {
    let described = PreparedTrigger::Described { description: "When the GM says so".into() };
    for trigger in [
        PreparedTrigger::Approach { who: None, within: 1 },
        PreparedTrigger::Attack { who: None },
        described,
    ] {
        let (attacks, rest): (Vec<_>, Vec<_>) = Kind::all()
            .filter(|kind| kind.can_be_prepared() && check.actor.knows(check.state, *kind))
            .partition(|kind| kind.row().group == Group::Attack);
        let prepare =
            |action| Action::PrepareAction { action, trigger: trigger.clone(), situation: None };
        menu.vary("action", attacks.into_iter().chain(rest).map(prepare));
    }
}

fn propose_answer(check: &Check, frame: &Frame, kind: Kind, menu: &mut Menu) {
    let (actor, act) = (check.actor, frame.act());
    match kind {
        Kind::OpportunityAttack => {
            let target =
                act.map(|act| act.actor.clone()).filter(|id| check.state.get(id).is_some());
            for attack in Kind::MELEE {
                menu.add(Action::opportunity_attack(target.clone(), attack));
            }
        }
        Kind::LuckDie | Kind::KarmicResistance | Kind::Leverage | Kind::DistributedShifts => {
            feats::propose_answer(check, act, kind, menu)
        }
        Kind::ExtraDie => {
            let stat = act.and_then(|act| act.contest.as_ref()).map(|contest| contest.stat);
            let attributes = stat.into_iter().flat_map(|stat| extra_attributes(stat, actor));
            menu.vary(
                "attribute",
                attributes.map(|attribute| Action::ExtraDie { attribute: Some(attribute) }),
            );
        }
        _ => {
            menu.add(Action::plain(kind, &actor.id));
            if kind.row().group == Group::Defense && actor.has(INSPIRED) {
                menu.add(Action::plain(kind, &actor.id).inspired());
            }
        }
    }
}

impl Action {
    pub fn opportunity_attack(target: Option<Id>, attack: Kind) -> Self {
        let attack = Some(attack);
        Self::OpportunityAttack {
            target,
            attack,
            weapon: None,
            mode: None,
            spend: None,
            situation: None,
            item: None,
            prone: None,
        }
    }

    /// This defense, spending the bonus from Inspire.
    pub fn inspired(mut self) -> Self {
        if let Self::BasicDefense { inspiration }
        | Self::Dodge { inspiration }
        | Self::ShieldBlock { inspiration }
        | Self::TakeCover { inspiration }
        | Self::SteelConviction { inspiration, .. } = &mut self
        {
            *inspiration = Some(true);
        }
        self
    }
}
