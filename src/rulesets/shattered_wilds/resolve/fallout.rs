//! What follows from pools, conditions and positions: falling, rising, dying and letting go.

use super::{
    Frame,
    concentration::settle_concentration,
    feats::note,
    prepared::lose_preparation,
    travel::{STEPPED_BACK, bank, relocate},
};
use crate::{
    engine::primitives::{Condition, Id},
    rulesets::shattered_wilds::{
        Combatant, Cx,
        combatant::{
            AP, BLESSED, CONCEALED, DEAD, ENRAGED, EXHAUSTION, FATAL_EXHAUSTION, FEAR_INACTIVE,
            FRIGHTENED, IMMOBILIZED, INCAPACITATED, PRONE, SURPRISED, VITALS, VP,
        },
        event::Event,
        map::{COVER_CONDITIONS, nearest_free},
    },
};

/// Brings everyone into line. A pool that a running action has been paid from may yet be refilled,
/// so it fells nobody until that action is over.
pub fn reconcile(cx: &mut Cx) {
    let empty = cx.state().combatants().flat_map(|creature| {
        let pools = VITALS.into_iter().filter(|pool| creature.value(pool) == 0);
        pools
            .filter(|_| !(creature.game.drained && creature.is_down()))
            .map(|pool| (creature.id.clone(), pool))
    });
    for (id, pool) in empty.collect::<Vec<_>>() {
        let frames = cx.frames();
        if !frames
            .into_iter()
            .filter_map(Frame::act)
            .any(|act| act.actor == id && act.draws_on(pool))
        {
            fall_if_empty(cx, &id, pool);
        }
    }
    settle_all(cx);
    step_off_the_fallen(cx);
}

/// Two share a hex only while one is stepping over the other. If that move is cancelled, or the
/// other rises, the mover goes to the nearest free hex.
fn step_off_the_fallen(cx: &mut Cx) -> Option<()> {
    let (state, map) = (cx.state(), cx.state().map()?);
    let mut placed: Vec<_> =
        state.combatants().filter_map(|one| Some((one.position?, one))).collect();
    let precedence =
        |one: &Combatant| (!one.is_conscious(), state.progress.current.as_ref() != Some(&one.id));
    placed.sort_by(|(a, one), (b, other)| {
        a.cmp(b).then_with(|| precedence(one).cmp(&precedence(other)))
    });
    let is_moving = |one: &Combatant| {
        cx.frames()
            .into_iter()
            .filter_map(Frame::act)
            .any(|act| act.actor == one.id && act.route.is_some())
    };
    let mut shared = placed.array_windows().filter(|[(a, _), (b, _)]| a == b);
    let [(hex, mover), _] =
        shared.find(|[(_, a), (_, b)]| b.is_conscious() || !(is_moving(a) || is_moving(b)))?;
    let (id, free) = (mover.id.clone(), nearest_free(state, map, &mover.id, hex.axial())?);
    relocate(cx, &id, vec![free], 1, STEPPED_BACK);
    Some(())
}

pub fn fall_if_empty(cx: &mut Cx, id: &Id, pool: &str) {
    let Some(creature) =
        cx.get(id).filter(|creature| creature.value(pool) == 0 && !creature.has(DEAD))
    else {
        return;
    };
    if !creature.game.drained {
        cx.emit(Event::Fell { combatant: id.clone() });
    }
    cx.add_condition(id, Condition::new(INCAPACITATED));
}

/// Ends Incapacitated, at the price of a rank of Exhaustion.
pub fn revive(cx: &mut Cx, id: &Id) {
    let Some(creature) =
        cx.get(id).filter(|creature| creature.game.drained || creature.has(INCAPACITATED))
    else {
        return;
    };
    let exhaustion = creature.rank(EXHAUSTION).saturating_add(1).min(1000);
    cx.emit(Event::Recovered { combatant: id.clone() });
    cx.end_condition(id, INCAPACITATED, "recovered");
    cx.add_condition(id, Condition::new(EXHAUSTION).rank(exhaustion));
}

/// Applies what each creature's conditions imply.
pub fn settle_all(cx: &mut Cx) {
    let affected = cx.state().combatants().filter(|creature| {
        creature.game.drained
            || creature.out.is_some()
            || !creature.conditions.is_empty()
            || !creature.game.notes.is_blank()
    });
    for id in affected.map(|creature| creature.id.clone()).collect::<Vec<_>>() {
        widen(cx, &id);
        settle(cx, &id);
    }
    break_holds(cx);
}

/// A house rule makes its actor a condition's source. Cover or concealment from a friend is meant to
/// hold against every enemy, and nobody grapples itself.
fn widen(cx: &mut Cx, id: &Id) -> Option<()> {
    let bearer = cx.get(id)?;
    let is_gift = |held: &&Condition| {
        let giver = held.source.as_ref().and_then(|source| cx.get(source));
        let shelters =
            held.name == CONCEALED || COVER_CONDITIONS.iter().any(|(name, _)| held.name == *name);
        giver.is_some_and(|giver| {
            shelters && !giver.is_enemy_of(bearer) || held.name == IMMOBILIZED && giver.id == *id
        })
    };
    for gift in bearer.conditions.iter().filter(is_gift).cloned().collect::<Vec<_>>() {
        cx.end_conditions(id, "replaced", |held| *held == gift);
        cx.add_condition(id, Condition { source: None, ..gift });
    }
    Some(())
}

fn settle(cx: &mut Cx, id: &Id) -> Option<()> {
    let holds = |cx: &Cx, test: fn(&Combatant) -> bool| cx.get(id).is_some_and(test);
    if holds(cx, |c| c.game.drained && !c.has(DEAD) && VITALS.iter().all(|pool| c.value(pool) > 0))
    {
        revive(cx, id);
    }
    if holds(cx, |c| {
        !c.has(DEAD)
            && (c.rank(EXHAUSTION) >= FATAL_EXHAUSTION || c.pool(VP).is_some_and(|vp| vp.max == 0))
    }) {
        cx.add_condition(id, Condition::new(DEAD));
    }
    if holds(cx, |c| c.has(INCAPACITATED) && !c.has(PRONE)) {
        cx.add_condition(id, Condition::new(PRONE));
    }
    if holds(cx, |c| !c.is_conscious()) {
        lose_preparation(cx, id, INCAPACITATED);
        bank(cx, id, 0);
    }
    settle_concentration(cx, id);
    if cx.get(id).is_some_and(|one| one.is_down() && one.is_enraged(cx.state())) {
        cx.end_condition(id, ENRAGED, INCAPACITATED);
    }
    let (is_blessed, is_frightened) =
        (holds(cx, |c| c.has(BLESSED)), holds(cx, |c| c.has(FRIGHTENED)));
    note(cx, id, |notes| {
        notes.blessed_skill.take_if(|_| !is_blessed);
        notes.fear_dc.take_if(|_| !is_frightened);
    });
    if holds(cx, |c| c.has(SURPRISED)) {
        cx.set_pool(id, AP, 0, SURPRISED);
    }
    if holds(cx, |c| c.has(FEAR_INACTIVE) && !c.has(FRIGHTENED)) {
        cx.end_condition(id, FEAR_INACTIVE, "expired");
    }
    // Blessed and Frightened each keep the other out, so the later one goes.
    let mut moods = cx
        .get(id)?
        .conditions
        .iter()
        .filter(|held| held.name == BLESSED || held.name == FRIGHTENED);
    let (first, second) = (moods.next()?.name.clone(), moods.next()?.name.clone());
    cx.end_condition(id, &second, &first);
    Some(())
}

/// Who keeps up a hold by hand. One with a duration, such as a net's, keeps itself up.
pub fn grappler_of(condition: &Condition) -> Option<&Id> {
    condition.source.as_ref().filter(|_| condition.name == IMMOBILIZED && condition.until.is_none())
}

pub fn break_holds(cx: &mut Cx) {
    let state = cx.state();
    let holds = state
        .combatants()
        .flat_map(|held| held.conditions.iter().filter_map(grappler_of).map(move |id| (held, id)));
    let broken = holds.filter(|(held, id)| {
        !held.is_entangled_by(id)
            && state.get(id).is_none_or(|grappler| {
                !grappler.is_conscious()
                    || grappler.reach_to(held, state).is_some_and(|reach| reach > 1)
            })
    });
    for (held, grappler) in
        broken.map(|(held, id)| (held.id.clone(), id.clone())).collect::<Vec<_>>()
    {
        cx.end_conditions(&held, "parted", |hold| grappler_of(hold) == Some(&grappler));
    }
}
