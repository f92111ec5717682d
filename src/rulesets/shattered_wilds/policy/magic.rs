//! When an automatic combatant casts or channels.

use super::turn::enemies;
use crate::{
    engine::{primitives::Name, rules::Relation},
    rulesets::shattered_wilds::{
        Check, Combatant,
        action::{Action, Form, Spell},
        catalog::{GRASPING_VINES, Kind, KnownSpell},
        combatant::{AP, DEAD, FP, SP, VP, pool_of},
        map::Cover,
        menu::Mark,
        sheet::Stat,
    },
};

/// Heals an ally who is down or nearly so, if that leaves SP to stand on.
pub fn heal(check: &Check) -> Option<Action> {
    let actor = check.actor;
    if actor.value(SP) <= 2 || !actor.knows(check.state, Kind::Channel) {
        return None;
    }
    let friends = check
        .state
        .combatants()
        .filter(|one| !one.is_enemy_of(actor) && one.out.is_none() && !one.has(DEAD));
    let needs = friends.flat_map(|friend| [VP, FP].map(|pool| (friend, pool)));
    let mut needs: Vec<_> = needs
        .filter(|(friend, pool)| {
            friend
                .pool(pool)
                .is_some_and(|own| own.value < own.max && own.value <= i32::from(*pool == VP))
        })
        .collect();
    needs.sort_by_key(|(friend, pool)| friend.value(pool));
    needs.into_iter().find_map(|(friend, pool)| {
        check.if_allowed(Action::channel(Form::Heal, &friend.id, Some(pool)))
    })
}

/// A spell or a divine attack, where that beats the `weapon`'s modifier and leaves a point to stand on.
pub fn cast(check: &Check, weapon: Option<i32>) -> Option<Action> {
    let (actor, sheet) = (check.actor, &check.actor.sheet);
    let caster = sheet.is_caster();
    let able = if caster {
        actor.value(FP) > 1
    } else {
        actor.value(SP) > 1 && actor.is_divine(check.state)
    };
    if !able
        || actor.game.notes.held_spell.is_some()
        || weapon.is_some_and(|modifier| {
            modifier >= sheet.modifier(if caster { sheet.casting_stat() } else { Stat::Div })
        })
    {
        return None;
    }
    let range = actor.influence_range(check.state);
    let in_range = enemies(check).filter(|enemy| {
        actor.hexes_to(enemy).is_none_or(|hexes| hexes <= 2 * range)
            && !Cover::is_walled_off(check, enemy)
    });
    let spells = if caster { &Spell::ALL[..] } else { &[Spell::ErodeWill] };
    let mut choices: Vec<_> =
        in_range.flat_map(|enemy| spells.iter().map(move |spell| (enemy, *spell))).collect();
    choices.sort_by_cached_key(|(enemy, spell)| {
        let is_signature = sheet.training().is_on
            && sheet
                .signature_spell
                .as_deref()
                .map(Name::from)
                .is_some_and(|own| own == <&str>::from(spell));
        let handicap = 3 * (i32::from(*spell == Spell::RockSmash) - i32::from(is_signature))
            + actor.hexes_to(enemy).unwrap_or(0) / 2;
        2 * enemy.value(pool_of(spell.realm()))
            + enemy.sheet.defense(Kind::BasicDefense, spell.realm())
            + handicap
    });
    choices.into_iter().find_map(|(enemy, spell)| match caster {
        true => better_spell(check, enemy, spell)
            .or_else(|| check.if_allowed(Action::spell(&enemy.id, spell, None))),
        false => check.if_allowed(Action::plain(Kind::DivineAttack, &enemy.id)),
    })
}

/// A spell that only `cast` has, where it suits `enemy` better than the `usual` one.
fn better_spell(check: &Check, enemy: &Combatant, usual: Spell) -> Option<Action> {
    let (actor, sheet) = (check.actor, &check.actor.sheet);
    actor.knows(check.state, Kind::Cast).then_some(())?;
    let on_enemy = |id: &str| {
        check.if_allowed(Action::cast(&id.into(), Mark::Creature(enemy.id.clone()), false))
    };
    let is_untouched = enemy.conditions.is_empty();
    // Holding vines rules out other spells, so they come with the last FP that can be spared.
    let vines = (is_untouched && actor.value(FP) == 2).then(|| on_enemy(GRASPING_VINES)).flatten();
    let signature =
        sheet.signature_spell.as_deref().map(Name::from).and_then(|id| KnownSpell::named(&id));
    let signature = signature.filter(|known| {
        known.rule.target == Some(Relation::Enemy)
            && known.sequel.is_none()
            && is_untouched
            && actor.value(AP) > 2
    });
    let is_easier_to_burn = enemy.sheet.modifier(Stat::Evasiveness)
        < enemy.sheet.defense(Kind::BasicDefense, Stat::Body);
    vines.or_else(|| on_enemy(&signature?.rule.id)).or_else(|| {
        (usual == Spell::RockSmash && is_easier_to_burn).then(|| on_enemy("evoke_flames"))?
    })
}
