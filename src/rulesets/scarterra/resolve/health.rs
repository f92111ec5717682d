//! Marking the boxes of a health track, and who falls or rises by it.

use crate::{
    engine::primitives::{Condition, Id},
    rulesets::scarterra::{
        Cx,
        action::Defense,
        combatant::{Wounds, can_act},
        event::Event,
        gear::Damage,
        names::{A, AGGRAVATED, AIMING, B, BASHED, DEAD, HEALTH, INCAPACITATED},
    },
};

/// Marks `levels` boxes. Past a full track, bashing turns bashing boxes lethal, and anything else kills.
pub fn mark(cx: &mut Cx, id: &Id, damage: Damage, levels: i32, cause: &str) {
    let Some(mut wounds) = cx.get(id).map(Wounds::of) else { return };
    let filled = -cx.adjust(id, HEALTH, -levels.max(0), cause);
    let mut overflow = levels.saturating_sub(filled);
    match damage {
        Damage::Lethal => {}
        Damage::Aggravated => wounds.aggravated += filled,
        Damage::Bashing => {
            let turned = overflow.min(wounds.bashing + filled).max(0);
            wounds.bashing += filled - turned;
            overflow -= turned;
        }
    }
    record(cx, id, wounds, cause);
    if overflow > 0 {
        cx.add_condition(id, Condition::new(DEAD));
    }
    reconcile(cx);
}

fn record(cx: &mut Cx, id: &Id, wounds: Wounds, cause: &str) {
    for (name, count) in [(BASHED, wounds.bashing), (AGGRAVATED, wounds.aggravated)] {
        if count == 0 {
            cx.end_condition(id, name, cause);
        } else if cx.get(id).is_some_and(|combatant| combatant.rank(name) != count) {
            cx.set_condition(id, Condition::new(name).rank(count));
        }
    }
}

/// Brings conditions and slots into line with each health track.
pub fn reconcile(cx: &mut Cx) {
    let mut index = 0;
    while let Some(combatant) = cx.state().roster.get(index).cloned() {
        index += 1;
        let id = &combatant.id;
        if combatant.has(BASHED) || combatant.has(AGGRAVATED) {
            record(cx, id, Wounds::of(&combatant), "healed");
        }
        // `fallen` tells wounds from a GM's own `incapacitated`, which healing must not end.
        let full = combatant.value(HEALTH) == 0;
        if full && !combatant.game.fallen {
            cx.emit(Event::Fell { combatant: id.clone() });
        } else if !full && combatant.game.fallen {
            cx.emit(Event::Recovered { combatant: id.clone() });
            cx.end_condition(id, INCAPACITATED, "healed");
        }
        if combatant.has(DEAD) {
            cx.end_condition(id, INCAPACITATED, DEAD);
        } else if full && !combatant.has(INCAPACITATED) {
            cx.add_condition(id, Condition::new(INCAPACITATED));
        }
        if cx.get(id).is_some_and(|combatant| !can_act(combatant)) {
            cx.set_pool(id, A, 0, INCAPACITATED);
            cx.set_pool(id, B, 0, INCAPACITATED);
            cx.end_conditions(id, INCAPACITATED, |held| {
                held.name == AIMING || Defense::named(&held.name).is_some()
            });
        }
    }
}
