//! Numbers that a sheet states outright, for a monster that is no legal hero.

use super::{Sheet, item::ComponentKind, stats::Stat};
use crate::{
    engine::primitives::{Code, Refusal, pointer_token, refusal},
    rulesets::shattered_wilds::{
        catalog::terms::INFLUENCE_RANGE,
        combatant::{AP, FP, HEROISM, SP, VP},
    },
};

pub const MOVEMENT: &str = "movement";
pub const INITIATIVE: &str = "initiative";

pub const REACH: &str = "reach";
/// The primary attribute of its class.
pub const PRIMARY: &str = "primary";

/// What a formula can read from a sheet, beside its stats.
pub const NUMBERS: [&str; 8] =
    ["level", MOVEMENT, INITIATIVE, INFLUENCE_RANGE, REACH, "size", PRIMARY, "focus_sp"];

/// What can be stated beside the stats, with the least and the most that each can be.
const RANGES: [(&str, i32, i32); 13] = [
    (AP, 1, 20),
    (VP, 1, 1000),
    (FP, 1, 1000),
    (SP, 1, 1000),
    (HEROISM, 0, 1000),
    (MOVEMENT, 1, 50),
    (INITIATIVE, -100, 100),
    (INFLUENCE_RANGE, 1, 1000),
    (REACH, 1, 10),
    ("basic_defense", -100, 100),
    ("dodge", -100, 100),
    ("take_cover", -100, 100),
    ("shield_block", -100, 100),
];

impl Sheet {
    pub fn stated(&self, name: &str) -> Option<i32> {
        self.overrides.get(name).copied()
    }

    /// A stat, or one of the other [`NUMBERS`].
    pub fn number(&self, name: &str) -> Option<i32> {
        Some(match name {
            "level" => self.level.into(),
            MOVEMENT => self.movement(),
            INITIATIVE => self.initiative(),
            INFLUENCE_RANGE => self.influence_range(),
            REACH => self.reach(),
            "size" => self.size() as i32,
            PRIMARY => self.modifier(self.primary()),
            "focus_sp" => {
                self.component(ComponentKind::Focal).map_or(0, |focus| focus.sp_cost.into())
            }
            _ => self.modifier(name.parse().ok()?),
        })
    }

    pub fn validate_overrides(&self) -> Result<(), Refusal> {
        let known = || RANGES.into_iter().chain(Stat::all().map(|stat| (stat.id(), -100, 100)));
        for (name, value) in &self.overrides {
            let refusal = match known().find(|(known, ..)| name == known) {
                Some((_, min, max)) if (min..=max).contains(value) => continue,
                Some((_, min, max)) => refusal!(
                    Code::INVALID,
                    "`{name}` must be from {min} to {max}.",
                    name = &**name,
                    min = min,
                    max = max
                ),
                None => Refusal::unknown(
                    "pool, stat or derived number",
                    name,
                    known().map(|(known, ..)| known),
                ),
            };
            return Err(refusal.at(format_args!("/overrides/{}", pointer_token(name))));
        }
        Ok(())
    }
}
