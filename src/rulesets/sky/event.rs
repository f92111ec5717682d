//! The events that the engine's own do not cover: how each is folded, and how it is told.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Sky,
    dice::Outcome,
    edition::Edition,
    map::{Feature, Position},
    sheet::Carried,
};
use crate::engine::{
    model::State,
    primitives::{Code, Id, Label, Name, Refusal, Term, refusal},
    visibility::Sight,
};

/// The `cause` of a shot that finds the other party to a hold.
pub const STRAY_SHOT: &str = "stray_shot";

/// The game's own events.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schema(as = SkyEvent)]
pub enum Event {
    /// A combatant spent its turn's action.
    Acted { combatant: Id, round: u32 },
    /// A combatant moved, or was moved.
    Moved { combatant: Id, from: Position, to: Position },
    /// An armament was taken in hand, put away, or left lying in `span`.
    ArmsChanged {
        combatant: Id,
        item: Name,
        carried: Carried,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        span: Option<i32>,
    },
    /// An ability had a part in the action just declared.
    AbilityUsed { combatant: Id, ability: Name },
    /// A hero invoked an ideal, and was awarded a die of so many `sides`.
    IdealInvoked {
        combatant: Id,
        ideal: Name,
        sides: u8,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        description: Option<Label>,
    },
    /// An attack turned on `combatant`, who stepped in or was in the way.
    Retargeted { combatant: Id, cause: Name },
    /// A struggle was paid for, or not, and so `combatant`'s action counts as `outcome`.
    StruggleSettled { combatant: Id, action: Name, outcome: Outcome },
    /// A hit's lethal damage to `combatant`, which is the sum of the `terms`.
    Damaged {
        combatant: Id,
        #[schema(required)]
        attacker: Option<Id>,
        amount: i32,
        terms: Vec<Term>,
    },
    /// A maintained effect was paid for.
    EffectMaintained { combatant: Id, effect: Name },
    /// A maintained effect went unpaid, and ended.
    EffectEnded { combatant: Id, effect: Name },
}

impl Event {
    pub fn apply<E: Edition>(&self, state: &mut State<Sky<E>>) -> Result<(), Refusal> {
        match self {
            Self::Acted { combatant, round } => {
                let fighter = &mut state.get_mut(combatant)?.game;
                fighter.acted_in = Some(*round);
                fighter.kept_up.clear();
            }
            Self::Moved { combatant, to, .. } => state.get_mut(combatant)?.position = Some(*to),
            Self::ArmsChanged { combatant, item, carried, span } => {
                let arms = &mut Arc::make_mut(&mut state.get_mut(combatant)?.sheet).inner.arms;
                let Some(armament) = arms.iter_mut().find(|armament| armament.id == *item) else {
                    return Err(refusal!(
                        Code::INVALID,
                        "{owner} has no {item}.",
                        owner = combatant,
                        item = item
                    ));
                };
                (armament.carried, armament.span) = (*carried, *span);
            }
            Self::EffectMaintained { combatant, effect } => {
                state.get_mut(combatant)?.game.kept_up.push(effect.clone());
            }
            Self::EffectEnded { combatant, effect } => {
                let sheet = &mut Arc::make_mut(&mut state.get_mut(combatant)?.sheet).inner;
                sheet.maintained.retain(|kept| kept.id != *effect);
            }
            Self::AbilityUsed { .. }
            | Self::IdealInvoked { .. }
            | Self::Retargeted { .. }
            | Self::StruggleSettled { .. }
            | Self::Damaged { .. } => {}
        }
        Ok(())
    }

    pub fn tell<E: Edition>(&self, sight: &Sight<Sky<E>>) -> Option<(Self, String)> {
        let (who, what) = match self {
            Self::Acted { .. } => return None,
            Self::Moved { combatant, from, to } => (combatant, movement(*from, *to)),
            Self::ArmsChanged { combatant, item, carried, .. } => {
                let item = item.words();
                let what = match carried {
                    Carried::Wielded => format!("wields the {item}"),
                    Carried::Stowed => format!("puts the {item} away"),
                    Carried::Dropped => format!("leaves the {item} behind"),
                };
                (combatant, what)
            }
            Self::AbilityUsed { combatant, ability } => {
                (combatant, format!("adds {}", ability.title()))
            }
            Self::IdealInvoked { combatant, ideal, sides, .. } => {
                (combatant, format!("invokes {}, and is awarded a d{sides}", ideal.title()))
            }
            Self::Retargeted { combatant, cause } if cause == STRAY_SHOT => {
                (combatant, "is in the way, and becomes the target".into())
            }
            Self::Retargeted { combatant, .. } => (combatant, "becomes the target instead".into()),
            Self::StruggleSettled { combatant, action, outcome } => {
                let ends = if *outcome == Outcome::Success { "succeeds" } else { "fails" };
                (combatant, format!("{ends} with {}, after a struggle", action.title()))
            }
            Self::Damaged { combatant, attacker, amount, terms } => {
                let known = attacker.iter().chain([combatant]).all(|id| sight.knows_numbers(id));
                (known.then_some(combatant)?, damage(*amount, terms))
            }
            Self::EffectMaintained { combatant, effect } => {
                (combatant, format!("keeps up {}", effect.title()))
            }
            Self::EffectEnded { combatant, effect } => {
                (combatant, format!("lets {} end", effect.title()))
            }
        };
        Some((self.clone(), format!("{} {what}.", sight.find(who)?.name)))
    }
}

fn movement(from: Position, to: Position) -> String {
    match to.feature {
        _ if to.span != from.span => format!("moves to span {}", to.span),
        Some(Feature::OnHigh) if !from.is_in(Feature::OnHigh) => "takes the high ground".into(),
        _ if to.height > from.height => format!("climbs to height {}", to.height),
        Some(Feature::Cover) => "moves into cover".into(),
        Some(Feature::Threshold) => "moves into the threshold".into(),
        Some(Feature::OnHigh) => format!("drops to height {}", to.height),
        None => "ends up on open ground".into(),
    }
}

fn damage(amount: i32, terms: &[Term]) -> String {
    let term = |term: &Term| format!("{} {:+}", term.source.replace('_', " "), term.amount);
    let terms: Vec<_> = terms.iter().map(term).collect();
    format!("takes {amount} lethal damage ({})", terms.join(", "))
}
