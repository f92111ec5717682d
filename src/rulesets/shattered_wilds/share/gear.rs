//! A share string's equipment, in either of the sheet app's two layouts.

use serde::Deserialize;
use serde_json::Value;

use super::{POOLS, Warnings, excerpt};
use crate::{
    engine::{
        primitives::{Code, Name, Refusal, refusal, slug},
        rules::Passive,
    },
    rulesets::shattered_wilds::{
        catalog::{Kind, terms::HONED},
        sheet::{
            ARMOR_TAGS, ARMORY, Armor, Component, ComponentKind, Item, ItemTrait, MAX_ITEMS, Mode,
            UNARMED, WeaponMode, free_id,
        },
    },
};

/// The older layout has an `itemType`. The newer has a `slot`, and puts all numbers in `modes`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Exported {
    name: String,
    item_type: Option<Name>,
    slot: Option<Name>,
    is_equipped: Option<bool>,
    traits: Option<Vec<Name>>,
    modes: Option<Vec<Usage>>,
    #[serde(flatten)]
    own: Usage,
}

/// One way to use an item.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Usage {
    #[serde(rename = "__type")]
    role: Option<String>,
    #[serde(rename = "type")]
    kind: Option<Name>,
    component: Option<Name>,
    bonus: Option<Number>,
    range: Option<Number>,
    dex_penalty: Option<Number>,
    sp_cost: Option<Number>,
    costs: Option<Vec<Price>>,
}

#[derive(Deserialize)]
struct Price {
    resource: String,
    amount: Number,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "a bonus, range, penalty or cost is not a whole number")]
enum Number {
    Bare(i32),
    Wrapped { value: i32 },
}

fn number<T: TryFrom<i32>>(given: Option<Number>) -> Result<T, Refusal> {
    let (Number::Bare(value) | Number::Wrapped { value }) = given.unwrap_or(Number::Bare(0));
    T::try_from(value)
        .map_err(|_| refusal!(Code::INVALID, "{value} is out of range for an item.", value = value))
}

pub fn read(json: &str, warnings: &mut Warnings) -> Result<Vec<Item>, Refusal> {
    let unreadable = |error: serde_json::Error| {
        let cause: String = error.to_string().chars().take(200).collect();
        refusal!(Code::INVALID, "It is not a JSON list of items: {cause}.", cause = &*cause)
    };
    let listed: Vec<Value> = serde_json::from_str(json).map_err(unreadable)?;
    Refusal::within("items on a sheet", listed.len(), MAX_ITEMS)?;
    let mut items: Vec<Item> = Vec::new();
    for entry in listed {
        let exported = match entry {
            Value::String(inner) => serde_json::from_str(&inner),
            object => serde_json::from_value(object),
        };
        let mut item = Exported::into_item(exported.map_err(unreadable)?, warnings)?;
        // Plain gear that happens to be called a staff must not gain the catalog's numbers.
        let borrows = |id: &Name| !item.has_numbers() && ARMORY.iter().any(|own| own.id == *id);
        let taken = |id: &Name| id == UNARMED || items.iter().any(|other| other.id == *id);
        let id = free_id(&item.id, |id| taken(id) || borrows(id));
        rename(&mut item, id);
        stow_if_no_room(&mut item, &items, warnings);
        items.push(item);
    }
    // The usual choice of what to hold is only for a list that marks nothing.
    if items.iter().any(|item| item.equipped.is_some()) {
        items.iter_mut().for_each(|item| item.equipped = Some(item.is_equipped()));
    }
    Ok(items)
}

fn stow_if_no_room(item: &mut Item, earlier: &[Item], warnings: &mut Warnings) {
    let mut equipped = earlier.iter().filter(|other| other.is_equipped());
    let hands = equipped.clone().map(Item::hands).sum::<usize>() + item.hands();
    let second_armor = item.armor.is_some() && equipped.any(|other| other.armor.is_some());
    if item.is_equipped() && (hands > 2 || second_armor) {
        item.equipped = Some(false);
        warnings.push(format!("`{}` is only carried: there are two hands and one armor.", item.id));
    }
}

impl Exported {
    fn into_item(self, warnings: &mut Warnings) -> Result<Item, Refusal> {
        let mut item = Item::plain(slug(&self.name, 48).as_deref().unwrap_or("item"), &self.name);
        let mut ignored = Vec::new();
        item.equipped = self.is_equipped;
        for name in self.traits.iter().flatten() {
            match name.parse() {
                Ok(known) => add_trait(&mut item, known),
                Err(_) => ignored.push(format!("the trait {}", name.title())),
            }
        }
        match (self.slot.as_deref(), self.own.kind.as_deref()) {
            (Some("two_hands"), _) | (None, Some("large_shield")) => {
                add_trait(&mut item, ItemTrait::TwoHanded)
            }
            (Some("free" | "none" | "armor"), _) => add_trait(&mut item, ItemTrait::HandsFree),
            _ => {}
        }
        for usage in self.modes.iter().flatten() {
            let role = usage.role.as_deref().unwrap_or("WeaponMode");
            usage.add_to(&mut item, role, &mut ignored)?;
        }
        if let Some(role) = self.item_type.filter(|role| role != "weapon" && role != "other") {
            self.own.add_to(&mut item, &role, &mut ignored)?;
        }
        read_tags(&mut item, &mut ignored);
        let id = &item.id;
        warnings.extend(ignored.iter().map(|what| format!("On `{id}`, {what} is not enforced.")));
        Ok(item)
    }
}

fn add_trait(item: &mut Item, added: ItemTrait) {
    if !item.has(added) {
        item.traits.push(added);
    }
}

impl Usage {
    fn add_to(
        &self,
        item: &mut Item,
        role: &str,
        ignored: &mut Vec<String>,
    ) -> Result<(), Refusal> {
        let (bonus, kind) = (number(self.bonus)?, self.kind.as_deref().unwrap_or_default());
        let casts = matches!(role, "ArcaneComponentMode" | "arcane_focus");
        let (spirit, other): (Vec<_>, Vec<_>) =
            self.costs.iter().flatten().partition(|cost| casts && cost.resource == "SpiritPoint");
        for cost in other {
            let used_for = match role {
                "WeaponMode" => kind,
                "ShieldMode" | "shield" => Kind::ShieldBlock.id(),
                _ if casts => self.component.as_deref().unwrap_or("focal"),
                _ => "",
            };
            match POOLS.into_iter().find(|(key, _)| *key == cost.resource).filter(|_| {
                !used_for.is_empty() && (role != "WeaponMode" || kind.parse::<Mode>().is_ok())
            }) {
                Some((_, pool)) => charge(
                    item,
                    used_for,
                    role == "WeaponMode",
                    pool,
                    number::<u8>(Some(cost.amount))?,
                ),
                None => ignored.push(format!("the cost in {}", excerpt(&cost.resource))),
            }
        }
        match role {
            "WeaponMode" => match kind.parse() {
                Ok(mode) => {
                    let range = number::<u16>(self.range)?.max(1);
                    item.attacks.push(WeaponMode { mode, bonus, range });
                }
                Err(_) => ignored.push(format!("the attack `{kind}`")),
            },
            "ArmorMode" | "armor" => {
                item.armor = Some(Armor { bonus, dex_penalty: number(self.dex_penalty)? })
            }
            "ShieldMode" | "shield" => item.shield = Some(bonus),
            _ if casts => {
                let named = self.component.as_ref().and_then(|name| name.parse().ok());
                let sp_cost = number(spirit.first().map(|cost| cost.amount).or(self.sp_cost))?;
                let kind = named.unwrap_or(ComponentKind::Focal);
                item.components.push(Component { kind, bonus, sp_cost });
            }
            _ => ignored.push(format!("its use as `{role}`")),
        }
        Ok(())
    }
}

/// Has one use of an item cost something, by a passive of the item's own.
fn charge(item: &mut Item, used_for: &str, is_attack: bool, pool: &str, amount: u8) {
    let mut rule = Passive::new(&format!("{}_{used_for}_{pool}", item.id).as_str().into());
    rule.when.with =
        std::iter::once(used_for.into()).chain(is_attack.then(|| item.id.clone())).collect();
    rule.adds.insert(format!("{pool}_cost").as_str().into(), i32::from(amount).into());
    let passives = &mut item.house_rules.get_or_insert_default().passives;
    if passives.iter().all(|other| other.id != rule.id) {
        passives.push(rule);
    }
}

fn rename(item: &mut Item, id: Name) {
    for rule in item.house_rules.iter_mut().flat_map(|rules| &mut rules.passives) {
        rule.id = rule.id.replacen(&*item.id, &id, 1).as_str().into();
        rule.when.with.iter_mut().skip(1).for_each(|mark| *mark = id.clone());
    }
    item.id = id;
}

/// Players note in an item's name what the sheet app has no field for.
fn read_tags(item: &mut Item, ignored: &mut Vec<String>) {
    for tag in item.tags().collect::<Vec<_>>() {
        let kind = match tag.split_once(' ') {
            Some(("one-handed" | "two-handed", "instrument")) => ComponentKind::Verbal,
            Some(("one-handed" | "two-handed", "tool")) => ComponentKind::Somatic,
            _ if tag == HONED || ARMOR_TAGS.iter().any(|(_, known)| tag.starts_with(known)) => {
                continue;
            }
            _ => {
                ignored.push(format!("the note [{}]", excerpt(&tag)));
                continue;
            }
        };
        let is_large = tag.starts_with("two");
        if !item.has_numbers() {
            item.components.push(Component { kind, bonus: 2 + i8::from(is_large), sp_cost: 0 });
            if is_large {
                add_trait(item, ItemTrait::TwoHanded);
            }
        }
    }
}
