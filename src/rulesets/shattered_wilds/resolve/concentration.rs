//! Holding a spell, and what becoming Distracted does to whoever is concentrating.

use serde::{Deserialize, Serialize};

use super::{Frame, feats::note, prepared::lose_preparation, windows::Opening};
use crate::{
    engine::{
        model::{Input, Status},
        primitives::{Condition, Id},
    },
    rulesets::shattered_wilds::{
        Combatant, Cx, Next,
        catalog::Kind,
        combatant::{DISTRACTED, ENRAGED, INCAPACITATED},
        event::Event,
        fighter::{Composure, HeldSpell},
    },
};

/// Ends the spell that `id` holds, with the conditions that it gave.
pub fn let_go(cx: &mut Cx, id: &Id, cause: &str) {
    let Some(held) = cx.get(id).and_then(|caster| caster.game.notes.held_spell.clone()) else {
        return;
    };
    note(cx, id, |notes| notes.held_spell = None);
    cx.emit(Event::SpellEnded {
        combatant: id.clone(),
        spell: held.spell.clone(),
        cause: cause.into(),
    });
    for bearer in cx.state().in_order(|bearer| held.lies_on(bearer, id)) {
        cx.end_conditions(&bearer, &held.spell, |condition| held.gave(condition, id));
    }
}

impl HeldSpell {
    fn gave(&self, condition: &Condition, caster: &Id) -> bool {
        self.gives.iter().any(|name| condition.is_from(name, caster))
    }

    fn lies_on(&self, bearer: &Combatant, caster: &Id) -> bool {
        bearer.conditions.iter().any(|condition| self.gave(condition, caster))
    }
}

/// Ends whatever `id` can no longer concentrate on.
pub fn settle_concentration(cx: &mut Cx, id: &Id) -> Option<()> {
    let composure = composure(cx, cx.get(id)?);
    if composure == Composure::Wavering && cx.get(id)?.game.notes.composure != composure {
        cx.push(Frame::Lapse(Lapse { who: id.clone() }));
    }
    note(cx, id, |notes| notes.composure = composure);
    if cx.get(id)?.has_lost_focus() {
        lose_preparation(cx, id, DISTRACTED);
    }
    let (state, caster) = (cx.state(), cx.get(id)?);
    let held = caster.game.notes.held_spell.as_ref()?;
    let is_spent =
        !held.gives.is_empty() && !state.combatants().any(|bearer| held.lies_on(bearer, id));
    let causes = [
        (INCAPACITATED, !caster.is_conscious()),
        (DISTRACTED, caster.has_lost_focus()),
        (ENRAGED, caster.is_enraged(state)),
        ("without_a_target", is_spent),
    ];
    let (cause, _) = causes.into_iter().find(|(_, holds)| *holds)?;
    let_go(cx, id, cause);
    Some(())
}

fn composure(cx: &Cx, one: &Combatant) -> Composure {
    let is_asked = || {
        cx.frames()
            .into_iter()
            .any(|frame| matches!(frame, Frame::Lapse(lapse) if lapse.who == one.id))
    };
    let is_concentrating = || {
        one.game.prepared.is_some()
            || one.game.notes.held_spell.is_some()
            || cx
                .frames()
                .into_iter()
                .filter_map(Frame::act)
                .any(|act| act.actor == one.id && act.holds_attention())
    };
    let is_running = matches!(cx.state().progress.status, Status::Active | Status::Paused);
    match one.game.notes.composure {
        _ if !one.has(DISTRACTED) => Composure::Untested,
        Composure::Untested
            if is_running
                && one.knows(cx.state(), Kind::CognitiveResilience)
                && is_concentrating() =>
        {
            Composure::Wavering
        }
        Composure::Wavering if !is_asked() => Composure::Lost,
        settled => settled,
    }
}

/// The chance to keep concentrating, before anything is lost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lapse {
    pub who: Id,
}

impl Lapse {
    pub fn step(&self, input: &Input, cx: &mut Cx) -> Option<Next> {
        if !matches!(input, Input::Closed(_)) && cx.get(&self.who).is_some() {
            cx.set_trigger(&self.who, DISTRACTED, Vec::new());
            return Some(Next::Ask(Opening::Lapse.window(vec![self.who.clone()])));
        }
        settle_concentration(cx, &self.who);
        Some(Next::Done)
    }

    pub fn keep(&self, cx: &mut Cx) {
        note(cx, &self.who, |notes| notes.composure = Composure::Kept);
    }
}
