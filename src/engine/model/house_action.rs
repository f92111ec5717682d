//! A custom or improvised action on its way through a game's frame, target by target.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{
    frame::Window,
    house_frame::{HouseFrame, PendingEffects},
    scope::Numbers,
};
use crate::engine::{
    effects::Effect,
    primitives::{Cost, Id, Name, Place, Region},
    rules::{ALWAYS, CustomAction, HouseCheck, Timing},
};

/// A custom or improvised action, as one actor is taking it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HouseAction {
    pub name: Name,
    pub actor: Id,
    /// The one that it is being resolved against. The engine has checked that it exists and is on the right side.
    pub target: Option<Id>,
    pub cost: Cost,
    pub traits: Vec<Name>,
    pub range: Option<i32>,
    pub check: Option<HouseCheck>,
    pub(in crate::engine) effects: IndexMap<Name, Vec<Effect>>,
    #[serde(default)]
    pub(in crate::engine) numbers: Numbers,
    /// Given for an area, or for more than one target.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(in crate::engine) spread: Option<Spread>,
}

/// The targets of one roll.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// Its targets are caught and not aimed at, so it does not ask whether each is in reach or in sight.
    pub is_area: bool,
    /// None for an area with no map.
    pub region: Option<Region>,
    /// They may be hidden from whoever is judging the action.
    pub waiting: Vec<Id>,
    pub settled: Vec<Settled>,
    /// How many of those have had their chance to counter.
    pub countered: usize,
}

/// How an action came out against one of several targets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settled {
    pub target: Option<Id>,
    pub outcome: Name,
    pub degree: i32,
}

impl HouseAction {
    /// A rule's action, as yet with no target and no effects.
    pub(in crate::engine) fn outline(rule: &CustomAction, actor: &Id) -> Self {
        let (target, effects, numbers, spread) = Default::default();
        Self {
            name: rule.id.clone(),
            actor: actor.clone(),
            target,
            cost: rule.cost.clone(),
            traits: rule.traits.clone(),
            range: rule.range,
            check: rule.check.clone(),
            effects,
            numbers,
            spread,
        }
    }

    /// A rule's action against one target, which nobody has judged.
    pub fn against(rule: &CustomAction, actor: &Id, target: &Id) -> Self {
        Self {
            target: Some(target.clone()),
            effects: rule.effects.clone(),
            ..Self::outline(rule, actor)
        }
    }

    pub fn has_trait(&self, name: &str) -> bool {
        self.traits.iter().any(|own| own == name)
    }

    /// Whether it has an area or several targets.
    pub fn is_spread(&self) -> bool {
        self.spread.is_some()
    }

    pub fn is_area(&self) -> bool {
        self.spread.as_ref().is_some_and(|spread| spread.is_area)
    }

    /// Where its area is aimed.
    pub fn aimed_at(&self) -> Option<Place> {
        Some(self.spread.as_ref()?.region?.at)
    }

    /// The targets that come after the present one.
    pub fn waiting(&self) -> &[Id] {
        self.spread.as_ref().map_or(&[], |spread| &spread.waiting)
    }

    /// The targets that came before it.
    pub fn settled(&self) -> &[Settled] {
        self.spread.as_ref().map_or(&[], |spread| &spread.settled)
    }

    /// Turns to the next target, and says whether there was one. An area that has lost all of its own still
    /// comes down, on nobody.
    pub fn next_target(&mut self) -> bool {
        let Some(spread) = &mut self.spread else { return false };
        if !spread.waiting.is_empty() {
            self.target = Some(spread.waiting.remove(0));
            return true;
        }
        spread.is_area && spread.settled.is_empty() && self.target.take().is_some()
    }

    /// What follows from `outcome` against the present target, for [`Next::Effects`](super::Next::Effects).
    pub fn take_effects(
        &mut self,
        outcome: &str,
        degree: i32,
        extra_damage: i32,
    ) -> PendingEffects {
        let mut effects = Vec::new();
        for key in [outcome, ALWAYS] {
            let Some(listed) = self.effects.get_mut(key) else { continue };
            let has_target = self.target.is_some() || self.spread.is_none();
            effects.extend(
                listed.iter().filter(|effect| has_target || !effect.needs_target()).cloned(),
            );
            listed.retain(|effect| !effect.is_placed() && (key != ALWAYS || effect.needs_target()));
        }
        let region = self.spread.as_mut().and_then(|spread| {
            spread.settled.push(Settled {
                target: self.target.clone(),
                outcome: outcome.into(),
                degree,
            });
            spread.region
        });
        let numbers = Numbers { degree, ..self.numbers };
        PendingEffects {
            numbers,
            region,
            extra_damage,
            ..PendingEffects::new(&self.name, Some(&self.actor), self.target.as_ref(), effects)
        }
    }

    /// Its effects alone, as a success against each target.
    pub(in crate::engine) fn into_effects(mut self) -> HouseFrame {
        let (region, mut waiting) = self
            .spread
            .take()
            .map(|spread| (Some(spread.region), spread.waiting))
            .unwrap_or_default();
        let mut effects =
            PendingEffects { region: region.flatten(), ..self.take_effects("success", 0, 0) };
        waiting.splice(..0, effects.target.take());
        if waiting.is_empty() && region.is_some() {
            effects.effects.retain(|effect| !effect.needs_target());
        }
        HouseFrame::Each { effects, waiting }
    }

    /// The outcome that counts for a following action: a success against any target, or else the first.
    pub fn best_outcome(&self) -> Option<&Settled> {
        self.settled().iter().min_by_key(|settled| settled.outcome != "success")
    }

    /// The next target that may counter it, and whether another has had its chance already.
    pub fn next_to_counter(&mut self) -> Option<(Settled, bool)> {
        let spread = self.spread.as_mut()?;
        let next = spread.settled.get(spread.countered)?.clone();
        spread.countered += 1;
        Some((next, spread.countered > 1))
    }

    /// The window in which that target may counter.
    pub fn next_counter_window(&mut self) -> Option<Window> {
        let (Settled { target, outcome, .. }, is_repeat) = self.next_to_counter()?;
        Some(
            Window::new(Timing::Counter.into(), Vec::new())
                .timing(Timing::Counter, Some(outcome))
                .about(target, is_repeat),
        )
    }

    /// The effort of copying it.
    pub fn effort(&self) -> usize {
        self.traits.len()
            + self.effects.values().map(|effects| Effect::effort(effects)).sum::<usize>()
    }
}
