//! The feats that a character has, and the rules that come with them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Sheet, item::ComponentKind, stats::Stat};
use crate::{
    engine::{
        primitives::{Cached, Label},
        rules::HouseRules,
    },
    rulesets::shattered_wilds::catalog::{FEATS, Feat, FeatSlot, Handling},
};

/// The feats that the rule language cannot write, so that the code asks for them by id.
pub mod feat {
    pub const ARMOR_FAMILIARITY: &str = "ArmorFamiliarity";
    pub const ARCANE_CASTING: &str = "ArcaneCasting";
    pub const BEGINNERS_LUCK: &str = "BeginnersLuck";
    pub const BOUNTIFUL_LUCK: &str = "BountifulLuck";
    pub const EFFORTLESS_ATTUNING: &str = "EffortlessAttuning";
    pub const FANCY_FOOTWORK: &str = "FancyFootwork";
    pub const PERSONALIZED_BLESSING: &str = "PersonalizedBlessing";
    pub const SACRED_CALM: &str = "SacredCalm";
    pub const SPIN_ATTACK: &str = "SpinAttack";
}

const UPBRINGINGS: [&str; 5] = ["urban", "nomadic", "tribal", "sylvan", "telluric"];

/// The feats that a sheet may have worked into its armor's numbers, each with how the armor's name then says so.
pub const ARMOR_TAGS: [(&str, &str); 2] =
    [(feat::ARMOR_FAMILIARITY, "armor familiarity"), ("ToughSkin", "tough skin")];

/// What a sheet's feats come to in a fight. The default is that of a table which plays without them.
#[derive(Debug, Default)]
pub struct Training {
    pub is_on: bool,
    pub eases_armor: bool,
    feats: Vec<&'static Feat>,
    pub rules: HouseRules,
}

/// A feat that a character has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsFeatHeld)]
pub struct FeatHeld {
    pub id: Label,
    pub name: Label,
    /// What follows the `#`, such as a tool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parameter: Option<Label>,
    /// Whether it comes with the class or the upbringing.
    pub core: bool,
    pub handling: Handling,
    pub summary: Label,
}

impl Training {
    fn of(sheet: &Sheet) -> Self {
        let mut feats: Vec<&Feat> = Vec::new();
        for feat in
            sheet.core_feats().chain(sheet.feats.iter().filter_map(|written| Feat::named(written)))
        {
            if feat.handling != Handling::None
                && !sheet.has_worked_in(feat)
                && feats.iter().all(|other| other.id != feat.id)
            {
                feats.push(feat);
            }
        }
        let mut rules = HouseRules::default();
        for feat in &feats {
            rules.actions.extend_from_slice(&feat.rules.actions);
            rules.conditions.extend_from_slice(&feat.rules.conditions);
            rules.passives.extend_from_slice(&feat.rules.passives);
        }
        let eases_armor = feats.iter().any(|own| own.id == feat::ARMOR_FAMILIARITY);
        Self { is_on: true, eases_armor, feats, rules }
    }
}

impl Sheet {
    #[inline]
    pub fn training(&self) -> &Training {
        self.training.get_or_init(|| Arc::new(Training::of(self)))
    }

    /// This sheet with its feats on or off, unless they are so already.
    pub fn with_feats(&self, on: bool) -> Option<Self> {
        let training = || if on { Cached::default() } else { Arc::new(Training::default()).into() };
        (self.training().is_on != on).then(|| Self { training: training(), ..self.clone() })
    }

    pub fn has_feat(&self, id: &str) -> bool {
        self.training().feats.iter().any(|feat| feat.id == id)
    }

    /// The rules of its feats, and of the items that it has equipped.
    pub fn stock_rules(&self) -> impl Iterator<Item = &HouseRules> + Clone {
        std::iter::once(&self.training().rules).chain(self.item_rules())
    }

    pub fn item_rules(&self) -> impl Iterator<Item = &HouseRules> + Clone {
        self.equipment
            .iter()
            .filter_map(|item| item.house_rules.as_deref().filter(|_| item.is_equipped()))
    }

    fn core_feats(&self) -> impl Iterator<Item = &'static Feat> + use<> {
        let mut lists =
            if self.class_feats == Some(false) { Vec::new() } else { self.class().lists() };
        let upbringing = self.upbringing.name.as_deref().unwrap_or("urban").trim();
        lists.extend(UPBRINGINGS.into_iter().find(|known| known.eq_ignore_ascii_case(upbringing)));
        lists.push("origin");
        FEATS.iter().filter(move |feat| feat.slot == FeatSlot::Core && feat.is_on_any(&lists))
    }

    /// Whether the armor that it wears already counts the feat.
    fn has_worked_in(&self, feat: &Feat) -> bool {
        let tag = ARMOR_TAGS.into_iter().find(|(id, _)| feat.id == *id);
        tag.is_some_and(|(_, tag)| {
            self.equipped().any(|item| item.armor.is_some() && item.has_tag(tag))
        })
    }

    /// Every feat that it has, known to Fray or not.
    pub fn feats_held(&self) -> Vec<FeatHeld> {
        let specialized = self
            .specializations
            .iter()
            .map(|skill| format!("SkillSpecialization#{}", skill.title()));
        let chosen = specialized
            .chain(self.feats.iter().map(ToString::to_string))
            .map(|written| (written, false));
        let mut all: Vec<FeatHeld> = Vec::new();
        for (written, core) in
            self.core_feats().map(|feat| (feat.id.to_string(), true)).chain(chosen)
        {
            let (id, parameter) = written
                .split_once('#')
                .map_or((&*written, None), |(id, rest)| (id, Some(rest.into())));
            let (id, name, handling, summary) = match Feat::named(id) {
                Some(feat) if self.has_worked_in(feat) => (
                    feat.id.clone(),
                    feat.name.clone(),
                    feat.handling,
                    "Its armor's numbers count this already.".into(),
                ),
                Some(feat) => {
                    (feat.id.clone(), feat.name.clone(), feat.handling, feat.summary.clone())
                }
                None => (
                    id.into(),
                    id.into(),
                    Handling::Unknown,
                    "Fray does not know this feat.".into(),
                ),
            };
            if all.iter().all(|held| held.id != id || held.parameter != parameter) {
                all.push(FeatHeld { id, name, parameter, core, handling, summary });
            }
        }
        all
    }

    /// The kinds of component that it casts with. One who is no Caster by class casts as its feats say.
    pub fn component_kinds(&self) -> &'static [ComponentKind] {
        use ComponentKind::{Focal, Somatic, Verbal};
        match self.class().components() {
            [] if self.has_feat("ToolAssistedCasting") => &[Somatic],
            [] if self.has_feat("FocalConnection") => &[Focal],
            [] if self.has_feat("LyricResonance") => &[Verbal],
            [] => &[Verbal, Somatic, Focal],
            own => own,
        }
    }

    /// The attribute that it casts with. One who is no Caster by class takes its best of the Mind's.
    pub fn casting_stat(&self) -> Stat {
        let best = || {
            [Stat::Cha, Stat::Wis, Stat::Int].into_iter().max_by_key(|stat| self.modifier(*stat))
        };
        (!self.class().is_caster()).then(best).flatten().unwrap_or(self.primary())
    }

    pub fn is_caster(&self) -> bool {
        self.class().is_caster() || self.has_feat(feat::ARCANE_CASTING)
    }
}
