//! The game's feats, which `feats.json` writes in the rule language.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::{
    primitives::{Label, Name, Part},
    rules::HouseRules,
};

/// One of the game's feats.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsFeat)]
pub struct Feat {
    /// As a share string spells it.
    pub id: Label,
    pub name: Label,
    /// Who can have it: everyone (`origin`, `general`), an upbringing, or a role or flavour of class.
    pub lists: Vec<Name>,
    pub slot: FeatSlot,
    /// The lowest level of slot that it fits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<u8>,
    pub handling: Handling,
    pub summary: Label,
    /// A house rule with one of these ids takes that rule's place.
    #[serde(default, skip_serializing_if = "HouseRules::is_empty")]
    pub rules: HouseRules,
}

/// A `core` feat comes with a class or an upbringing. The others are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WildsFeatSlot)]
pub enum FeatSlot {
    Core,
    Minor,
    Major,
}

/// Fray applies it (`automatic`), lists it among the options (`offered`), asks the `gm`, has nothing to do with it in
/// a fight (`none`), or does not know it (`unknown`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WildsHandling)]
pub enum Handling {
    Automatic,
    Offered,
    Gm,
    None,
    Unknown,
}

pub static FEATS: LazyLock<Vec<Feat>> = LazyLock::new(|| {
    let Part(mut feats): Part<Vec<Feat>> =
        serde_json::from_str(include_str!("feats.json")).unwrap_or_default();
    for Feat { summary, rules, .. } in &mut feats {
        let actions = rules.actions.iter_mut().map(|rule| &mut rule.description);
        for description in
            actions.chain(rules.passives.iter_mut().map(|rule| &mut rule.description))
        {
            description.get_or_insert_with(|| summary.clone());
        }
    }
    feats
});

/// Ids that the sheet app no longer writes, each with today's.
const RETIRED: [(&str, &str); 2] = [
    ("Retaliation", "OpportuneRetaliation"),
    ("EffortlessImbuedItemChanneling", "EffortlessAttuning"),
];

impl Feat {
    /// The feat that a sheet means by `Id` or `Id#parameter`. Its name will do too, in any case.
    pub fn named(written: &str) -> Option<&'static Self> {
        let id = written.split('#').next().unwrap_or_default();
        let id = RETIRED
            .into_iter()
            .find(|(old, _)| letters(old).eq(letters(id)))
            .map_or(id, |(_, new)| new);
        FEATS
            .iter()
            .find(|feat| letters(&feat.id).eq(letters(id)) || letters(&feat.name).eq(letters(id)))
    }

    pub fn rule_ids(&self) -> impl Iterator<Item = &Name> {
        self.rules
            .actions
            .iter()
            .map(|rule| &rule.id)
            .chain(self.rules.passives.iter().map(|rule| &rule.id))
    }

    pub fn is_on_any(&self, lists: &[&str]) -> bool {
        self.lists.iter().any(|list| lists.contains(&&**list))
    }
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|letter| letter.is_alphanumeric()).map(|letter| letter.to_ascii_lowercase())
}
