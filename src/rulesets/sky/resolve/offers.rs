//! What an action sets off: reactions, then a following action, then counters.
//!
//! Who is offered what is read from abilities alone. No ability is named here.

use serde::{Deserialize, Serialize};

use super::{
    act::{Act, Stage},
    steps::Step,
};
use crate::{
    engine::{
        model::{Input, Next, State, Window},
        primitives::{Id, Name},
        resolve::Cx,
        rules::Timing,
    },
    rulesets::sky::{
        Combatant, Sky,
        catalog::{Basic, UNCOUNTERABLE, Verb},
        combatant::{self, EVADING, HIDDEN},
        dice::Outcome,
        edition::Edition,
        settings::Preemption,
        sheet::{Ability, AbilityTrigger, Carried, Kind},
    },
};

/// The actions of one kind that an outcome gives to one character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Openings {
    pub owner: Id,
    pub kind: Kind,
    actions: Vec<Name>,
}

impl Kind {
    /// The kind of prompt that offers it.
    pub fn prompt<E: Edition>(self) -> &'static str {
        if self == Self::Following { E::FOLLOWING } else { self.name() }
    }

    pub fn offered_by<E: Edition>(prompt: &str) -> Option<Self> {
        [Self::Reaction, Self::Following, Self::Counter]
            .into_iter()
            .find(|kind| kind.prompt::<E>() == prompt)
    }
}

impl AbilityTrigger {
    /// An outcome that is not known yet could be any.
    fn fits(&self, act: &Act, on_ally: bool) -> bool {
        let is_open = act.course.stage < Stage::Damage;
        let came_out =
            || act.course.outcome.is_some_and(|outcome| self.outcomes.contains(&outcome));
        self.on_ally == on_ally
            && self.actions.iter().any(|name| *name == act.name || act.basic.goes_by(name))
            && (self.outcomes.is_empty() || is_open || came_out())
            && !self.unless.iter().any(|mark| act.bears(mark))
    }
}

impl Ability {
    pub fn is_set_off_by(&self, act: &Act, on_ally: bool) -> bool {
        self.triggers.iter().any(|cue| cue.fits(act, on_ally))
    }

    /// Whether it needs nothing of the attacker, and so can answer one whom the GM has hidden.
    fn only_dodges<E: Edition>(&self) -> bool {
        Verb::all::<E>().filter(|verb| self.grants(*verb)).all(|verb| verb.basic() == Basic::Dodge)
    }

    /// Whether `owner` has the condition, the weapon and the hands that it asks for.
    pub fn is_ready<E: Edition>(&self, owner: &Combatant<E>) -> bool {
        let armed =
            |tag: &Name| owner.sheet.carried(Carried::Wielded).any(|item| item.has_tag(tag));
        self.requires.as_ref().is_none_or(|condition| owner.has(condition))
            && self.weapon.as_ref().is_none_or(armed)
            && self.free_hands.is_none_or(|hands| owner.sheet.free_hands() >= hands)
    }
}

/// The rules of one kind that `act` sets off for `owner`.
pub fn set_off<'a, E: Edition>(
    state: &State<Sky<E>>,
    act: &'a Act,
    owner: &'a Combatant<E>,
    kind: Kind,
) -> impl Iterator<Item = &'a Ability> + use<'a, E> {
    let on_ally = concern(state, act, owner, kind);
    let is_unseen = state.get(&act.actor).is_none();
    on_ally.into_iter().flat_map(move |on_ally| {
        let rules = owner.sheet.rules::<E>().filter(move |rule| rule.kind == kind);
        rules
            .filter(move |rule| rule.is_set_off_by(act, on_ally) && rule.is_ready(owner))
            .filter(move |rule| !is_unseen || rule.only_dodges::<E>())
    })
}

/// `None` if `act` is no business of `owner`'s; otherwise whether that is for an ally's sake.
fn concern<E: Edition>(
    state: &State<Sky<E>>,
    act: &Act,
    owner: &Combatant<E>,
    kind: Kind,
) -> Option<bool> {
    if kind == Kind::Following {
        return (owner.id == act.actor).then_some(false);
    }
    if kind == Kind::Counter && (!can_be_countered(act) || act.course.barred.contains(&owner.id)) {
        return None;
    }
    let target = act.victim(state)?;
    let is_hostile = state.get(&act.actor).is_none_or(|actor| owner.is_enemy_of(actor));
    let is_beside = target.side == owner.side
        && target.position_or_default().span == owner.position_or_default().span;
    (is_beside && is_hostile && owner.is_up()).then_some(owner.id != target.id)
}

fn can_be_countered(act: &Act) -> bool {
    !act.bears(UNCOUNTERABLE) && !act.bears(HIDDEN)
}

/// The condition that keeps `owner` from countering `act`, if one does.
pub fn counter_bar<E: Edition>(act: &Act, owner: &Combatant<E>) -> Option<&'static str> {
    if owner.has(EVADING) || act.course.dodging.as_ref() == Some(&owner.id) {
        return Some(EVADING);
    }
    (E::HELD_BARS_COUNTERS && owner.has(E::HELD)).then_some(E::HELD)
}

pub fn barred<E: Edition>(state: &State<Sky<E>>, act: &Act) -> Vec<Id> {
    let barred =
        state.combatants().filter(|one| act.target.is_some() && counter_bar(act, one).is_some());
    barred.map(|one| one.id.clone()).collect()
}

pub fn reactions<E: Edition>(state: &State<Sky<E>>, act: &Act) -> Window {
    let who =
        state.combatants().filter(|one| set_off(state, act, one, Kind::Reaction).next().is_some());
    Window::new(Kind::Reaction.name(), who.map(|one| one.id.clone()).collect())
        .timing(Timing::Reaction, None)
}

pub fn last_taken(input: &Input) -> Option<Name> {
    let Input::Closed(taken) = input else { return None };
    taken.last().map(|taken| taken.action.clone())
}

impl Act {
    /// Whether a window that has yet to open may offer `verb` to `owner`.
    pub fn may_yet_offer<E: Edition>(
        &self,
        state: &State<Sky<E>>,
        owner: &Combatant<E>,
        verb: Verb,
    ) -> bool {
        if verb == Verb::InvokeIdeal {
            return self.awaits_ideal_of(&owner.id);
        }
        let windows = [
            (Kind::Reaction, Stage::Reactions),
            (Kind::Following, Stage::Following),
            (Kind::Counter, Stage::Counters),
        ];
        let mut later = windows.into_iter().filter(|(_, stage)| self.course.stage < *stage);
        later.any(|(kind, _)| {
            let stands = self.course.stage < Stage::Following || self.offers(&owner.id, kind);
            stands && set_off(state, self, owner, kind).any(|rule| rule.grants(verb))
        })
    }

    /// Whom an attack or a brace that it sets off must be aimed at, if that is fixed.
    pub fn aim(&self, kind: Kind) -> Option<&Id> {
        match kind {
            Kind::Following => self.target.as_ref().filter(|_| self.basic.is_hostile()),
            _ => Some(&self.actor),
        }
    }

    pub fn offers(&self, owner: &Id, kind: Kind) -> bool {
        self.course.offers.iter().any(|offer| offer.owner == *owner && offer.kind == kind)
    }

    pub fn invite_following<E: Edition>(&mut self, cx: &mut Cx<Sky<E>>) -> Step<E> {
        combatant::reconcile(cx);
        let state = cx.state();
        let offer = |owner: &Combatant<E>| {
            let kind = if owner.id == self.actor { Kind::Following } else { Kind::Counter };
            let mut actions: Vec<_> =
                set_off(state, self, owner, kind).flat_map(|r| &r.actions).cloned().collect();
            actions.dedup();
            (!actions.is_empty()).then(|| Openings { owner: owner.id.clone(), kind, actions })
        };
        self.course.offers = state.combatants().filter_map(offer).collect();
        let next = self.invite(Kind::Following, Timing::Following, cx);
        self.then(Stage::Following, next)
    }

    pub fn invite_counters<E: Edition>(&mut self, input: &Input, cx: &mut Cx<Sky<E>>) -> Step<E> {
        if !can_be_countered(self) {
            return Some(Next::Done);
        }
        self.course.answer = last_taken(input);
        self.course.offers.retain(|offer| offer.kind == Kind::Counter);
        let next = self.invite(Kind::Counter, Timing::Counter, cx);
        self.then(Stage::Counters, next)
    }

    /// Strikes the offers that the step before has pre-empted, and opens the window for `kind`.
    fn invite<E: Edition>(
        &mut self,
        kind: Kind,
        timing: Timing,
        cx: &mut Cx<Sky<E>>,
    ) -> Next<Sky<E>> {
        let cancels = E::shared_settings(cx.state().settings()).preemption == Preemption::Cancel;
        let cancelled = cancels && self.course.answer.is_some();
        for offer in std::mem::take(&mut self.course.offers) {
            let Some(owner) = cx.get(&offer.owner) else { continue };
            let lost = self.lost_to(cx.state(), owner, offer.kind);
            match lost.or((cancelled && offer.kind == kind).then_some("cancelled")) {
                Some(reason) => {
                    let cause = self.course.answer.as_deref().unwrap_or(reason);
                    cx.strike_offer(&offer.owner, offer.kind.prompt::<E>(), offer.actions, cause);
                }
                None => self.course.offers.push(offer),
            }
        }
        if cancelled {
            return Next::Go;
        }
        let who =
            self.course.offers.iter().filter(|offer| offer.kind == kind).map(|o| o.owner.clone());
        let outcome = self.course.outcome.map(|outcome| outcome.name().into());
        let window = Window::new(kind.prompt::<E>(), who.collect()).timing(timing, outcome);
        let any_action = kind == Kind::Following
            && self.basic == Basic::Run
            && self.course.outcome == Some(Outcome::Success);
        Next::Ask(Window { any_action, ..window })
    }

    /// Why an offer to `owner` has become illegal, if it has.
    fn lost_to<E: Edition>(
        &self,
        state: &State<Sky<E>>,
        owner: &Combatant<E>,
        kind: Kind,
    ) -> Option<&'static str> {
        if kind == Kind::Following {
            return self.spoiled(state);
        }
        match state.get(&self.actor)? {
            actor if !actor.is_up() || !owner.is_up() => Some("down"),
            actor
                if self.basic.is_close()
                    && !actor.position_or_default().is_close_to(owner.position_or_default()) =>
            {
                Some("out_of_reach")
            }
            _ => counter_bar(self, owner),
        }
    }
}
