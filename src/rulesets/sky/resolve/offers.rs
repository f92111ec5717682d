//! What an action sets off: reactions, then a following action, then counters.
//!
//! Who is offered what is read from passives alone. No ability is named here.

use serde::{Deserialize, Serialize};

use super::{
    act::{Act, Stage},
    steps::Step,
};
use crate::{
    engine::{
        model::{Cue, CueOutcome, Deed, Input, Next, State, Window},
        primitives::{Id, Name},
        resolve::Cx,
        rules::{Passive, Timing},
    },
    rulesets::sky::{
        Combatant, Sky,
        catalog::{Basic, UNCOUNTERABLE, Verb},
        combatant::{self, EVADING, HIDDEN},
        dice::Outcome,
        edition::Edition,
        settings::Preemption,
    },
};

/// The actions of one kind that an outcome gives to one character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Openings {
    pub owner: Id,
    pub kind: Timing,
    actions: Vec<Name>,
}

/// The kind of prompt that offers what has this timing.
fn prompt<E: Edition>(timing: Timing) -> &'static str {
    if timing == Timing::Following { E::FOLLOWING } else { timing.into() }
}

pub fn is_offered(rule: &Passive, verb: Verb) -> bool {
    rule.offers.iter().any(|name| name == verb.name())
}

/// The passives that `act` sets off for `owner`, and that offer it something. An outcome that is not known yet
/// could be any.
pub fn set_off<'a, E: Edition>(
    state: &'a State<Sky<E>>,
    act: &'a Act,
    owner: &'a Combatant<E>,
    timing: Timing,
) -> impl Iterator<Item = &'a Passive> {
    let outcome = if act.course.stage < Stage::Damage {
        CueOutcome::Open
    } else {
        CueOutcome::Known(act.course.outcome.map(Outcome::name))
    };
    let cue = Cue {
        timing,
        actor: &act.actor,
        action: &act.name,
        targets: act.target.as_slice(),
        deed: Some(act),
        outcome,
        is_repeat: false,
    };
    state.passives(owner).filter(move |rule| {
        !rule.offers.is_empty()
            && rule.is_cued(state, owner, &cue)
            && act.admits(state, owner, rule, timing)
    })
}

fn can_be_countered(act: &Act) -> bool {
    !act.is_marked(UNCOUNTERABLE) && !act.is_marked(HIDDEN)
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

pub fn last_taken(input: &Input) -> Option<Name> {
    let Input::Closed(taken) = input else { return None };
    taken.last().map(|taken| taken.action.clone())
}

impl Act {
    /// Whether `owner` is in a state to answer it with `rule`. One whom the GM has hidden can only be dodged.
    fn admits<E: Edition>(
        &self,
        state: &State<Sky<E>>,
        owner: &Combatant<E>,
        rule: &Passive,
        timing: Timing,
    ) -> bool {
        let only_dodges = || {
            rule.offers
                .iter()
                .all(|name| name.parse().is_ok_and(|verb: Verb| verb.basic() == Basic::Dodge))
        };
        let is_barred = timing == Timing::Counter
            && (!can_be_countered(self) || self.course.barred.contains(&owner.id));
        timing == Timing::Following
            || !is_barred && owner.is_up() && (state.get(&self.actor).is_some() || only_dodges())
    }

    /// The same, in a window that is open: an offer must not have been pre-empted since.
    pub fn lets_answer<E: Edition>(
        &self,
        state: &State<Sky<E>>,
        owner: &Combatant<E>,
        rule: &Passive,
        timing: Timing,
    ) -> bool {
        rule.offers.is_empty()
            || self.admits(state, owner, rule, timing)
                && (timing == Timing::Reaction || self.offers(&owner.id, timing))
    }

    /// The timing of the window that it has open.
    pub fn timing(&self) -> Option<Timing> {
        match self.course.stage {
            Stage::Reactions => Some(Timing::Reaction),
            Stage::Following => Some(Timing::Following),
            Stage::Counters => Some(Timing::Counter),
            _ => None,
        }
    }

    pub fn window<E: Edition>(&self, timing: Timing, who: Vec<Id>, is_repeat: bool) -> Window {
        let outcome = self.course.outcome.map(|outcome| outcome.name().into());
        let is_about_one =
            self.basic == Basic::Hide || self.spread().is_some() && timing != Timing::Following;
        Window::new(prompt::<E>(timing), who)
            .timing(timing, outcome)
            .about(self.target.clone().filter(|_| is_about_one), is_repeat)
    }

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
            (Timing::Reaction, Stage::Reactions),
            (Timing::Following, Stage::Following),
            (Timing::Counter, Stage::Counters),
        ];
        let mut later = windows.into_iter().filter(|(_, stage)| self.course.stage < *stage);
        later.any(|(timing, _)| {
            let stands = self.course.stage < Stage::Following || self.offers(&owner.id, timing);
            stands && set_off(state, self, owner, timing).any(|rule| is_offered(rule, verb))
        })
    }

    /// Whom an attack or a brace that answers it must be aimed at, if that is fixed.
    pub fn aim(&self) -> Option<&Id> {
        match self.timing()? {
            Timing::Following => self.target.as_ref().filter(|_| self.basic.is_hostile()),
            _ => Some(&self.actor),
        }
    }

    pub fn offers(&self, owner: &Id, timing: Timing) -> bool {
        self.course.offers.iter().any(|offer| offer.owner == *owner && offer.kind == timing)
    }

    fn openings<E: Edition>(&self, state: &State<Sky<E>>, kinds: &[Timing]) -> Vec<Openings> {
        let offer = |owner: &Combatant<E>, kind: Timing| {
            let mut actions: Vec<_> =
                set_off(state, self, owner, kind).flat_map(|rule| &rule.offers).cloned().collect();
            actions.dedup();
            (!actions.is_empty()).then(|| Openings { owner: owner.id.clone(), kind, actions })
        };
        state
            .combatants()
            .flat_map(|owner| kinds.iter().filter_map(move |kind| offer(owner, *kind)))
            .collect()
    }

    pub fn invite_following<E: Edition>(&mut self, cx: &mut Cx<Sky<E>>) -> Step<E> {
        combatant::reconcile(cx);
        self.course.stage = Stage::Following;
        let kinds: &[_] = if self.spread().is_some() {
            &[Timing::Following]
        } else {
            &[Timing::Following, Timing::Counter]
        };
        self.course.offers = self.openings(cx.state(), kinds);
        Some(self.invite(Timing::Following, false, cx))
    }

    /// Of several targets, each has its own chance to counter.
    pub fn invite_counters<E: Edition>(&mut self, cx: &mut Cx<Sky<E>>) -> Step<E> {
        let next = self.deed.as_mut().and_then(|deed| deed.next_to_counter());
        if !can_be_countered(self) || self.spread().is_some() && next.is_none() {
            return Some(Next::Done);
        }
        let is_repeat = next.as_ref().is_some_and(|(_, is_repeat)| *is_repeat);
        if let Some((settled, _)) = next {
            self.recall(settled);
            self.course.offers = self.openings(cx.state(), &[Timing::Counter]);
        }
        self.course.offers.retain(|offer| offer.kind == Timing::Counter);
        let next = self.invite(Timing::Counter, is_repeat, cx);
        self.then(Stage::Counters, next)
    }

    /// Strikes the offers that the step before has pre-empted, and opens the window for `timing`.
    fn invite<E: Edition>(
        &mut self,
        timing: Timing,
        is_repeat: bool,
        cx: &mut Cx<Sky<E>>,
    ) -> Next<Sky<E>> {
        let cancels = E::shared_settings(cx.state().settings()).preemption == Preemption::Cancel;
        let cancelled = cancels && self.course.answer.is_some();
        for offer in std::mem::take(&mut self.course.offers) {
            let Some(owner) = cx.get(&offer.owner) else { continue };
            let lost = self.lost_to(cx.state(), owner, offer.kind);
            match lost.or((cancelled && offer.kind == timing).then_some("cancelled")) {
                Some(reason) => {
                    let cause = self.course.answer.as_deref().unwrap_or(reason);
                    cx.strike_offer(&offer.owner, prompt::<E>(offer.kind), offer.actions, cause);
                }
                None => self.course.offers.push(offer),
            }
        }
        if cancelled {
            return Next::Go;
        }
        let who = self
            .course
            .offers
            .iter()
            .filter(|offer| offer.kind == timing)
            .map(|offer| offer.owner.clone());
        let any_action = timing == Timing::Following
            && self.basic == Basic::Run
            && self.course.outcome == Some(Outcome::Success);
        Next::Ask(Window { any_action, ..self.window::<E>(timing, who.collect(), is_repeat) })
    }

    /// Why an offer to `owner` has become illegal, if it has.
    fn lost_to<E: Edition>(
        &self,
        state: &State<Sky<E>>,
        owner: &Combatant<E>,
        timing: Timing,
    ) -> Option<&'static str> {
        if timing == Timing::Following {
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
