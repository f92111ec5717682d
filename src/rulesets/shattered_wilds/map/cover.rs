//! Cover against ranged attacks: as stated, or as the map has it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    Ground, Map,
    hex::{Hex, cross, dot},
};
use crate::rulesets::shattered_wilds::{Check, Combatant, State};

/// How well a target is shielded: the attacker takes 0, -1, -3 or -6, or cannot attack at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WildsCover)]
pub enum Cover {
    None,
    Lesser,
    Standard,
    Greater,
    Total,
}

/// The conditions with which the GM states cover ahead of an attack.
pub const COVER_CONDITIONS: [(&str, Cover); 5] = [
    ("no_cover", Cover::None),
    ("lesser_cover", Cover::Lesser),
    ("standard_cover", Cover::Standard),
    ("greater_cover", Cover::Greater),
    ("total_cover", Cover::Total),
];

impl Cover {
    pub fn penalty(self) -> i32 {
        match self {
            Self::None => 0,
            Self::Lesser => -1,
            Self::Standard => -3,
            Self::Greater | Self::Total => -6,
        }
    }

    /// So many grades better or worse, short of total cover either way.
    pub fn shifted(self, grades: i32) -> Self {
        let partial = [Self::None, Self::Lesser, Self::Standard, Self::Greater];
        if self == Self::Total {
            self
        } else {
            partial[(self as i32).saturating_add(grades).clamp(0, 3) as usize]
        }
    }

    /// The cover that `target` has from `attacker` when the action states none.
    pub fn between(state: &State, attacker: &Combatant, target: &Combatant) -> Self {
        Self::stated_or_traced(state, attacker, target, state.settings().cover_from_map)
    }

    /// Whether a wall stops any shot, even at a table that leaves cover to the GM.
    pub fn is_walled_off(check: &Check, target: &Combatant) -> bool {
        check.effort.spend(Self::tracing_effort(check.state, check.actor, target));
        Self::stated_or_traced(check.state, check.actor, target, true) == Self::Total
    }

    pub fn tracing_effort(state: &State, attacker: &Combatant, target: &Combatant) -> usize {
        let hexes = attacker.hexes_to(target).unwrap_or(0).min(250).unsigned_abs() as usize;
        2 * state.roster.len() + state.map().map_or(0, |map| map.listed().min(12 * hexes) * 3)
    }

    fn stated_or_traced(
        state: &State,
        attacker: &Combatant,
        target: &Combatant,
        traces: bool,
    ) -> Self {
        let relevant = target
            .conditions
            .iter()
            .filter(|held| held.source.as_ref().is_none_or(|id| *id == attacker.id));
        let stated = relevant.filter_map(|held| {
            let (_, cover) = COVER_CONDITIONS.iter().find(|(name, _)| held.name == *name)?;
            Some((held.source.is_some(), *cover))
        });
        let traced = || {
            let map = state.map().filter(|_| traces)?;
            Some(Line { from: attacker.position?, to: target.position? }.cover(state, map))
        };
        stated.max().map(|(_, cover)| cover).or_else(traced).unwrap_or(Self::None)
    }
}

pub fn is_walled(map: &Map, from: Hex, to: Hex) -> bool {
    from != to && Line { from, to }.terrain_cover(map) == Cover::Total
}

/// Whether the line between two hexes touches a third.
pub fn is_in_the_way(from: Hex, to: Hex, hex: Hex) -> bool {
    Line { from, to }.meets(hex) != Meeting::Misses
}

/// The line between the centers of two hexes.
struct Line {
    from: Hex,
    to: Hex,
}

/// How a line meets a hex.
#[derive(PartialEq)]
enum Meeting {
    Misses,
    /// It cuts a corner or runs along an edge; the hex is on its left, or on its right.
    Clips {
        left: bool,
    },
    Crosses,
}

impl Line {
    fn meets(&self, hex: Hex) -> Meeting {
        let (line, offset) = (self.to.axial() - self.from.axial(), hex.axial() - self.from.axial());
        if hex == self.to || !(1..dot(line, line)).contains(&dot(line, offset)) {
            return Meeting::Misses;
        }
        let aside = cross(line, offset);
        // A hex's corners lie a third of the way to its diagonal neighbors.
        let mut corners = hexx::Hex::DIAGONAL_COORDS.iter().map(|diagonal| cross(line, *diagonal));
        if 2 * aside.abs() < line.length().into() {
            Meeting::Crosses
        } else if corners.any(|corner| 3 * aside.abs() <= corner) {
            Meeting::Clips { left: aside < 0 }
        } else {
            Meeting::Misses
        }
    }

    /// Whether `wall` is beside the target, on the attacker's side.
    fn is_screened_by(&self, wall: Hex) -> bool {
        let target = self.to.axial();
        wall.distance(self.to) == 1 && dot(wall.axial() - target, self.from.axial() - target) > 0
    }

    fn terrain_cover(&self, map: &Map) -> Cover {
        let is_wall_on_right = |hex: Hex| {
            map.at(hex).terrain == Ground::Blocked
                && self.meets(hex) == Meeting::Clips { left: false }
        };
        let terrain = map.along(self.from, self.to).map(|tile| {
            match (tile.terrain, self.meets(tile.hex())) {
                (Ground::Blocked, Meeting::Crosses) => Cover::Total,
                // Two walls that touch leave no gap between them.
                (Ground::Blocked, Meeting::Clips { left: true })
                    if tile.hex().neighbors().into_iter().any(is_wall_on_right) =>
                {
                    Cover::Total
                }
                (Ground::Blocked, Meeting::Clips { .. }) => Cover::Standard,
                (Ground::Blocked, Meeting::Misses) if self.is_screened_by(tile.hex()) => {
                    Cover::Lesser
                }
                (Ground::Obstacle, Meeting::Crosses | Meeting::Clips { .. }) => Cover::Lesser,
                _ => Cover::None,
            }
        });
        terrain.fold(Cover::None, Cover::max)
    }

    fn cover(&self, state: &State, map: &Map) -> Cover {
        // A hidden creature gives no cover, since the penalty would give it away.
        let upright =
            state.combatants().filter(|creature| !creature.is_down() && !creature.profile.hidden);
        let in_the_way = upright
            .filter_map(|creature| creature.position)
            .any(|hex| self.meets(hex) != Meeting::Misses);
        self.terrain_cover(map).max(if in_the_way { Cover::Lesser } else { Cover::None })
    }
}
