//! Items changing hands: drawn, shot empty, thrown, knocked loose and picked up.

use super::act::{Act, Detail};
use crate::{
    engine::primitives::{Id, Name},
    rulesets::shattered_wilds::{
        Cx,
        event::Event,
        map::Hex,
        sheet::{ItemTrait, MAX_ITEMS, Mode, UNARMED, free_id},
    },
};

pub fn set_empty(cx: &mut Cx, id: &Id, item: &Name, empty: bool) {
    if cx.get(id).and_then(|owner| owner.sheet.item(item)).is_some_and(|item| item.empty != empty) {
        cx.emit(Event::LoadChanged { combatant: id.clone(), item: item.clone(), empty });
    }
}

fn drop_item(cx: &mut Cx, id: &Id, item: Name, at: Option<Hex>) {
    let lies_as =
        free_id(&item, |id| cx.state().game.ground.iter().any(|lying| lying.item.id == *id));
    cx.emit(Event::ItemDropped { combatant: id.clone(), item, lies_as, at });
}

/// What making an attack does to its weapon.
pub fn expend(act: &Act, cx: &mut Cx) -> Option<()> {
    let (arms, actor) = (act.arms.as_ref()?, cx.get(&act.actor)?);
    let weapon = actor.sheet.item(&arms.weapon)?;
    if arms.mode == Mode::Thrown {
        // Landing at a hidden target's feet would show where it stands.
        let target = act.target().and_then(|id| cx.get(id)).filter(|target| !target.profile.hidden);
        let at = target.unwrap_or(actor).position;
        drop_item(cx, &act.actor, arms.weapon.clone(), at);
    } else if arms.mode == Mode::Ranged && weapon.has(ItemTrait::Reloadable) {
        set_empty(cx, &act.actor, &arms.weapon, true);
    }
    Some(())
}

/// Knocks the named item from `id`'s hand or, with none named, its weapon.
pub fn disarm(cx: &mut Cx, id: &Id, named: &Detail) {
    let Some(target) = cx.get(id) else { return };
    let item = match named {
        Detail::Item(named) => target.sheet.in_hand().find(|item| item.id == *named),
        _ => target.sheet.in_hand().min_by_key(|item| item.attacks.is_empty()),
    };
    if let Some((item, at)) = item.map(|item| (item.id.clone(), target.position)) {
        drop_item(cx, id, item, at);
    }
}

/// Whatever has gone or no longer fits since the action was declared is left out.
pub fn rearrange(cx: &mut Cx, id: &Id, hold: &[Name], pick_up: &[Name]) {
    let Some(owner) = cx.get(id) else { return };
    let kept =
        owner.sheet.equipment.iter().filter(|item| item.hands() > 0 && hold.contains(&item.id));
    if kept.clone().map(|item| item.hands()).sum::<usize>() <= 2
        && !kept.clone().eq(owner.sheet.in_hand())
    {
        cx.emit(Event::HandsChanged {
            combatant: id.clone(),
            holding: kept.map(|item| item.id.clone()).collect(),
        });
    }
    for item in pick_up {
        let Some(sheet) = cx.get(id).map(|owner| &owner.sheet) else { return };
        let lying = cx.state().game.ground.iter().find(|lying| lying.item.id == *item);
        if lying.is_some_and(|lying| sheet.hands_used() + lying.item.hands() <= 2)
            && sheet.equipment.len() < MAX_ITEMS
        {
            let held_as = free_id(item, |id| id == UNARMED || sheet.item(id).is_some());
            cx.emit(Event::ItemTaken { combatant: id.clone(), item: item.clone(), held_as });
        }
    }
}
