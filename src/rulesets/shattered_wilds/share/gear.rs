//! A share string's equipment, in either of the sheet app's two layouts.

use serde::Deserialize;
use serde_json::Value;

use super::Warnings;
use crate::{
    engine::primitives::{Code, Name, Refusal, refusal, slug},
    rulesets::shattered_wilds::sheet::{
        ARMORY, Armor, Component, ComponentKind, Item, ItemTrait, MAX_ITEMS, UNARMED, WeaponMode,
        free_id,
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
        item.id = free_id(&item.id, |id| taken(id) || borrows(id));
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
        ignored.extend(other.iter().map(|cost| format!("the cost in {}", cost.resource)));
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
