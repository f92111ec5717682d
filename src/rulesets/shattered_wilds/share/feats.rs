//! Whether a share string's feats fit the slots that they are in.

use super::excerpt;
use crate::rulesets::shattered_wilds::{
    catalog::{Feat, FeatSlot},
    sheet::{Class, specialized_skill},
};

/// What is wrong with `feat.<level>.<Minor or Major>.<n>: <written>`, if anything is.
pub fn misfit(key: &str, written: &str, class: Class) -> Option<String> {
    let Some(feat) = Feat::named(written) else {
        return Some(format!(
            "The feat {} is unknown. It is kept, and does nothing.",
            excerpt(written)
        ));
    };
    if feat.id == "SkillSpecialization" && specialized_skill(written).is_none() {
        return Some(format!(
            "The feat {} names no skill. It is kept, and does nothing.",
            excerpt(written)
        ));
    }
    let mut parts = key.split('.').skip(1);
    let level = parts.next().and_then(|level| level.parse::<u8>().ok());
    let is_minor_slot = parts.next().is_some_and(|slot| slot.eq_ignore_ascii_case("minor"));
    let why = match feat.slot {
        FeatSlot::Core => "a core feat takes no slot",
        FeatSlot::Major if is_minor_slot => "it is a Major feat in a Minor slot",
        _ if level.is_some() && level < feat.level => "its slot is of too low a level",
        _ if !feat.is_on_any(&["general"]) && !feat.is_on_any(&class.lists()) => {
            "it is not for this class"
        }
        _ => return None,
    };
    Some(format!("The feat {} does not fit, since {why}. It counts all the same.", feat.name))
}
