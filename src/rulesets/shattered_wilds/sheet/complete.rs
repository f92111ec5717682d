//! Holding a sheet to the rules, and filling in what it leaves to the catalog.

use super::{
    MAX_ITEMS, Sheet,
    armory::ARMORY,
    arms::UNARMED,
    item::{Item, ItemTrait, free_id},
    stats::{Stat, Tier},
};
use crate::{
    engine::{
        primitives::{Cached, Code, Refusal, refusal},
        rules::HouseRules,
    },
    rulesets::shattered_wilds::{
        catalog::terms::{CHANNEL, HONED},
        combatant::SP,
    },
};

/// How the game names the one feat that changes the stat tree.
const SPECIALIZATION: &str = "SkillSpecialization#";

/// `homebrew` is the table's own equipment, which comes before the game's.
pub fn complete_sheet(sheet: &mut Sheet, homebrew: &[Item]) -> Result<(), Refusal> {
    if sheet.class.is_none() {
        sheet.class = Some(sheet.class());
        sheet.class_feats.get_or_insert(false);
    }
    check_points(sheet)?;
    sheet.validate_overrides()?;
    for (field, stat) in [("plus", sheet.upbringing.plus), ("minus", sheet.upbringing.minus)] {
        if stat.tier() != Tier::Attribute || stat.parent() == Some(Stat::Body) {
            let refusal = refusal!(
                Code::INVALID,
                "An upbringing changes Mind or Soul attributes, and `{stat}` is not one.",
                stat = stat.id()
            );
            return Err(refusal.at(format_args!("/upbringing/{field}")));
        }
    }
    complete_feats(sheet)?;
    Refusal::within("items on a sheet", sheet.equipment.len(), MAX_ITEMS)
        .map_err(|refusal| refusal.at("/equipment"))?;
    let mut items: Vec<Item> = Vec::new();
    for (index, item) in sheet.equipment.iter().enumerate() {
        let mut item = complete(item, homebrew)
            .map_err(|refusal| refusal.at(format_args!("/equipment/{index}/id")))?;
        item.id =
            free_id(&item.id, |id| id == UNARMED || items.iter().any(|other| other.id == *id));
        items.push(item);
    }
    sheet.equipment = items;
    equip_by_default(sheet);
    sheet.training = Cached::default();
    check_honing(sheet)?;
    check_load(sheet).map_err(|refusal| refusal.at("/equipment"))
}

fn check_points(sheet: &Sheet) -> Result<(), Refusal> {
    for parent in std::iter::once(None).chain(Stat::all().map(Some)) {
        let held = parent.map_or(sheet.level.into(), |stat| sheet.points.get(stat));
        let children = Stat::all().filter(|stat| stat.parent() == parent);
        let (used, allowed) =
            (children.map(|stat| sheet.points.get(stat)).sum::<i32>(), (held - 1).max(0));
        if used > allowed {
            let refusal = refusal!(
                Code::INVALID,
                "{stat} {held} hands down {allowed} of its points, but the stats below it hold {used}.",
                stat = parent.map_or("Level".into(), Stat::title).as_str(),
                held = held,
                allowed = allowed,
                used = used,
            );
            return Err(
                refusal.at(parent.map_or("/level".into(), |stat| format!("/points/{}", stat.id())))
            );
        }
    }
    Ok(())
}

/// The skill that a feat, as the game spells it, specializes in.
pub fn specialized_skill(feat: &str) -> Option<Stat> {
    let skill = feat.strip_prefix(SPECIALIZATION)?.trim().parse::<Stat>().ok();
    skill.filter(|stat| stat.tier() == Tier::Skill)
}

fn complete_feats(sheet: &mut Sheet) -> Result<(), Refusal> {
    if let Some(index) = sheet.specializations.iter().position(|stat| stat.tier() != Tier::Skill) {
        let refusal = refusal!(
            Code::INVALID,
            "Only a skill can be specialized in, not a realm or an attribute."
        );
        return Err(refusal.at(format_args!("/specializations/{index}")));
    }
    sheet.specializations.extend(sheet.feats.iter().filter_map(|feat| specialized_skill(feat)));
    sheet.feats.retain(|feat| specialized_skill(feat).is_none());
    Refusal::within("specializations", sheet.specializations.len(), 100)
        .map_err(|refusal| refusal.at("/feats"))
}

fn complete(item: &Item, homebrew: &[Item]) -> Result<Item, Refusal> {
    let known = || homebrew.iter().chain(ARMORY.iter());
    let mut whole = match known().find(|known| known.id == item.id) {
        Some(base) if !item.has_numbers() => Item {
            name: item.name.clone().or_else(|| base.name.clone()),
            traits: if item.traits.is_empty() { &base.traits } else { &item.traits }.clone(),
            equipped: item.equipped,
            empty: item.empty,
            honed: item.honed,
            house_rules: item.house_rules.clone().or_else(|| base.house_rules.clone()),
            ..base.clone()
        },
        None if item.id.is_empty()
            || !item.has_numbers() && item.name.is_none() && item.house_rules.is_none() =>
        {
            return Err(Refusal::unknown("item", &item.id, known().map(|known| &*known.id)));
        }
        _ => item.clone(),
    };
    whole.name.get_or_insert_with(|| item.id.title().as_str().into());
    whole.house_rules.iter_mut().for_each(|rules| mark_channelling(rules));
    Ok(whole)
}

fn equip_by_default(sheet: &mut Sheet) {
    let roles: [fn(&Item) -> bool; 3] = [
        |item| item.armor.is_some(),
        |item| !item.attacks.is_empty(),
        |item| item.shield.is_some() || !item.components.is_empty(),
    ];
    for plays in roles {
        let (filled, used) = (sheet.equipped().any(plays), sheet.hands_used());
        let fits =
            |item: &&mut Item| item.equipped.is_none() && plays(item) && used + item.hands() <= 2;
        if let Some(item) = sheet.equipment.iter_mut().find(fits).filter(|_| !filled) {
            item.equipped = Some(true);
        }
    }
    for item in &mut sheet.equipment {
        item.equipped.get_or_insert(
            item.house_rules.is_some() && item.has(ItemTrait::HandsFree) && item.armor.is_none(),
        );
    }
}

fn check_load(sheet: &Sheet) -> Result<(), Refusal> {
    if sheet.hands_used() > 2 {
        return Err(refusal!(
            Code::HANDS_FULL,
            "The equipped items need {hands} hands.",
            hands = sheet.hands_used()
        ));
    }
    if sheet.equipped().filter(|item| item.armor.is_some()).count() > 1 {
        return Err(refusal!(Code::INVALID, "Only one armor can be worn."));
    }
    Ok(())
}

/// An item's power that costs SP is a Channel action.
fn mark_channelling(rules: &mut HouseRules) {
    for action in rules.actions.iter_mut().filter(|rule| rule.cost.get(SP) > 0) {
        if action.traits.iter().all(|own| own != CHANNEL) {
            action.traits.push(CHANNEL.into());
        }
    }
    for passive in &mut rules.passives {
        let raises_cost =
            passive.cost_changes().any(|(pool, by)| pool == SP && by.constant() > Some(0));
        let picks_rolls = !(passive.when.rolls.is_empty() && passive.when.stats.is_empty());
        if (passive.cost.get(SP) > 0 || raises_cost) && !picks_rolls {
            passive.adds.entry(CHANNEL.into()).or_insert(1.into());
        }
    }
}

fn check_honing(sheet: &Sheet) -> Result<(), Refusal> {
    for (count, (index, item)) in
        sheet.equipment.iter().enumerate().filter(|(_, item)| item.honed).enumerate()
    {
        let refusal = match count {
            _ if item.attacks.is_empty() => refusal!(Code::INVALID, "Only a weapon can be honed."),
            _ if item.has_tag(HONED) => {
                refusal!(Code::INVALID, "Its name says that its bonus counts the honing already.")
            }
            0 => continue,
            _ => refusal!(Code::INVALID, "Only one weapon can be honed at a time."),
        };
        return Err(refusal.at(format_args!("/equipment/{index}/honed")));
    }
    Ok(())
}
