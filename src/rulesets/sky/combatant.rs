//! Conditions, and what follows from them and from life and place: who is down, held or hidden.

use serde::{Deserialize, Serialize};

use super::{
    Combatant, Sky,
    dice::{AWARENESS, LIFE},
    edition::Edition,
    map::{Feature, Position},
};
use crate::engine::{
    model::State,
    primitives::{Condition, Id, Name, Side},
    resolve::Cx,
};

pub const HIDDEN: &str = "hidden";
pub const STANDING_FAST: &str = "standing_fast";
pub const EVADING: &str = "evading";
pub const BOLSTERED: &str = "bolstered";
pub const RECEPTIVE: &str = "receptive";
pub const DYING: &str = "dying";
pub const STABLE: &str = "stable";
pub const DEAD: &str = "dead";
pub const DEFEATED: &str = "defeated";

/// What is tracked for a character between turns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fighter {
    /// The round in which it last spent its turn's action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub acted_in: Option<u32>,
    /// The maintained effects that it has paid for since then.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub kept_up: Vec<Name>,
}

impl<E: Edition> Combatant<E> {
    pub fn position_or_default(&self) -> Position {
        self.position.unwrap_or_default()
    }

    #[inline]
    pub fn has_life(&self) -> bool {
        self.value(LIFE) > 0 && !self.has(DEAD)
    }

    pub fn is_up(&self) -> bool {
        self.is_standing()
    }

    /// The side in whose round it acts.
    pub fn round_side(&self) -> Side {
        if self.side == Side::Heroes { Side::Heroes } else { Side::Foes }
    }

    /// Whether it is down for good, and takes no more turns.
    pub fn is_out(&self) -> bool {
        self.out.is_some() || self.has(DEAD) || (self.side != Side::Heroes && !self.is_up())
    }

    pub fn has_acted(&self, state: &State<Sky<E>>) -> bool {
        self.game.acted_in == Some(state.progress.round)
    }

    /// What foregoing regains, unless the player says otherwise.
    pub fn needier_defense(&self) -> &'static str {
        let usual = self.sheet.full_guard();
        if self.value(E::GUARD) < usual { E::GUARD } else { AWARENESS }
    }

    pub fn is_held_by(&self, holder: &Id) -> bool {
        self.conditions.iter().any(|held| held.is_from(E::HELD, holder))
    }

    pub fn shares_hold_with(&self, other: &Self) -> bool {
        self.is_held_by(&other.id) || other.is_held_by(&self.id)
    }

    /// Whether a hold pins it in place: it is held, or holds someone who is no smaller.
    pub fn is_locked(&self, state: &State<Sky<E>>) -> bool {
        let pins = |held: &Self| held.is_held_by(&self.id) && held.sheet.size >= self.sheet.size;
        self.has(E::HELD) || state.combatants().any(pins)
    }

    pub fn shares_cover_with_enemy(&self, state: &State<Sky<E>>) -> bool {
        let is_inside = |other: &Self| {
            other.position_or_default().span == self.position_or_default().span
                && other.position_or_default().is_in(Feature::Cover)
        };
        self.enemies(state).any(is_inside)
    }

    /// Its enemies who are still up.
    pub fn enemies<'a>(
        &'a self,
        state: &'a State<Sky<E>>,
    ) -> impl Iterator<Item = &'a Self> + Clone + use<'a, E> {
        state.combatants().filter(move |other| self.is_enemy_of(other) && other.is_up())
    }

    /// What its life says that it is: `None` while it has some, or is dead.
    fn fate(&self) -> Option<&'static str> {
        match self.side {
            _ if self.value(LIFE) > 0 || self.has(DEAD) => None,
            Side::Foes | Side::Neutral => Some(DEFEATED),
            Side::Heroes if self.has(STABLE) => Some(STABLE),
            Side::Heroes => Some(DYING),
        }
    }

    /// Why a condition of its can last no longer, if that is so.
    fn outlived(&self, condition: &Condition, state: &State<Sky<E>>) -> Option<&'static str> {
        let name = &*condition.name;
        match name {
            DYING | STABLE | DEFEATED => {
                (self.fate() != Some(name)).then(|| self.fate().unwrap_or(LIFE))
            }
            HIDDEN | STANDING_FAST | EVADING if !self.is_up() => Some("down"),
            HIDDEN if !self.position_or_default().is_in(Feature::Cover) => Some("out_of_cover"),
            HIDDEN => self.shares_cover_with_enemy(state).then_some("found"),
            _ if name != E::HELD => None,
            _ if !self.is_up() => Some("down"),
            _ => match state.get(condition.source.as_ref()?)? {
                holder if !holder.is_up() => Some("down"),
                holder => (!holder.position_or_default().is_close_to(self.position_or_default()))
                    .then_some("parted"),
            },
        }
    }
}

/// Brings everyone's conditions into line with their life and their places.
pub fn reconcile<E: Edition>(cx: &mut Cx<Sky<E>>) {
    let (mut gained, mut ended) = (Vec::new(), Vec::new());
    for one in cx.state().combatants() {
        gained.extend(one.fate().filter(|fate| !one.has(fate)).map(|fate| (one.id.clone(), fate)));
        for condition in &one.conditions {
            let cause = one.outlived(condition, cx.state());
            ended.extend(cause.map(|cause| (one.id.clone(), condition.clone(), cause)));
        }
    }
    for (id, fate) in gained {
        cx.add_condition(&id, Condition::new(fate));
    }
    for (id, condition, cause) in ended {
        cx.end_conditions(&id, cause, |held| *held == condition);
    }
}

/// Ends `holder`'s hold on `only` one, or on everyone.
pub fn release<E: Edition>(cx: &mut Cx<Sky<E>>, holder: &Id, only: Option<&Id>, cause: &str) {
    let held = cx.state().combatants().filter(|one| one.is_held_by(holder));
    let freed = held.map(|one| one.id.clone()).filter(|id| only.is_none_or(|only| only == id));
    for id in freed.collect::<Vec<_>>() {
        cx.end_conditions(&id, cause, |held| held.is_from(E::HELD, holder));
    }
}

/// Takes life, which also breaks any hold that the victim has.
pub fn wound<E: Edition>(cx: &mut Cx<Sky<E>>, id: &Id, amount: i32, cause: &str) {
    if cx.adjust(id, LIFE, amount.max(0).saturating_neg(), cause) < 0 {
        release(cx, id, None, "wounded");
    }
}
