//! The hex map: its terrain, where creatures stand, and how they see and move across it.

mod cover;
mod geometry;
mod hex;
mod placing;
mod search;
mod steps;

use std::collections::BTreeSet;

pub use cover::{COVER_CONDITIONS, Cover, is_in_the_way, is_walled};
pub use hex::{Hex, are_connected};
pub use placing::{nearest_free, obstruction, place};
pub use search::Search;
use serde::{Deserialize, Deserializer, Serialize};
pub use steps::{Obstruction, Walker};
use strum::EnumString;
use utoipa::ToSchema;

use self::hex::EXTENT;
use crate::engine::primitives::{Code, Refusal, refusal};

/// The battlefield. `{}` is flat, open ground without an edge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsMap)]
pub struct Map {
    /// Makes it a hexagon of this radius around (0, 0).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 10000)]
    pub radius: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bounds: Option<Bounds>,
    /// The hexes that are not flat, open ground. They come back sorted by `q` and then `r`.
    /// The server's limit on a side of the map bounds them, at 200 × 200 by default.
    #[serde(default, deserialize_with = "sorted")]
    #[schema(max_items = 100000000)]
    hexes: Vec<Terrain>,
}

/// The least and the greatest `q` and `r` on a map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsBounds)]
pub struct Bounds {
    pub min: Hex,
    pub max: Hex,
}

/// What one hex is like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WildsTerrain)]
pub struct Terrain {
    #[schema(minimum = -10000, maximum = 10000)]
    pub q: i16,
    #[schema(minimum = -10000, maximum = 10000)]
    pub r: i16,
    #[serde(default)]
    pub terrain: Ground,
    /// Its height. The default is 0; a step of more than 1 up or down takes a Climb.
    #[serde(default)]
    #[schema(minimum = -1000, maximum = 1000)]
    pub elevation: i16,
    /// The DC of the check to climb or swim into it. The default is no check.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 0, maximum = 1000)]
    pub dc: Option<u16>,
    /// Whether plants grow there, which matters to Light Feet and Grasping Vines.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub vegetation: bool,
}

/// `difficult` ground and a low `obstacle` cost 2 to enter, `water` is entered by swimming, and a
/// `blocked` hex is a wall. The default is `open`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = WildsGround)]
pub enum Ground {
    #[default]
    Open,
    Difficult,
    Obstacle,
    Water,
    Blocked,
}

fn sorted<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Terrain>, D::Error> {
    let mut hexes = Vec::<Terrain>::deserialize(deserializer)?;
    hexes.sort_by_key(Terrain::hex);
    Ok(hexes)
}

impl Terrain {
    fn open(Hex { q, r }: Hex) -> Self {
        Self { q, r, ..Self::default() }
    }

    pub fn hex(&self) -> Hex {
        Hex { q: self.q, r: self.r }
    }

    /// The movement that entering it uses.
    pub fn cost(&self) -> i32 {
        1 + i32::from(matches!(self.terrain, Ground::Difficult | Ground::Obstacle))
    }

    /// How much higher it is than `other`.
    pub fn above(&self, other: &Self) -> i32 {
        i32::from(self.elevation) - i32::from(other.elevation)
    }
}

impl Map {
    pub fn contains(&self, hex: Hex) -> bool {
        let within = |min: Hex, max: Hex| {
            (min.q..=max.q).contains(&hex.q) && (min.r..=max.r).contains(&hex.r)
        };
        within(Hex { q: -EXTENT, r: -EXTENT }, Hex { q: EXTENT, r: EXTENT })
            && self.radius.is_none_or(|radius| hex.axial().length() <= radius.into())
            && self.bounds.is_none_or(|bounds| within(bounds.min, bounds.max))
    }

    pub fn at(&self, hex: Hex) -> Terrain {
        self.listed_at(hex).copied().unwrap_or(Terrain::open(hex))
    }

    fn listed_at(&self, hex: Hex) -> Option<&Terrain> {
        self.hexes.get(self.hexes.binary_search_by_key(&hex, Terrain::hex).ok()?)
    }

    /// The reach that it takes to touch one hex from another. Reach covers one more of height than of distance.
    pub fn reach_between(&self, a: Hex, b: Hex) -> i32 {
        a.distance(b).max(self.at(a).above(&self.at(b)).abs() - 1)
    }

    /// How many hexes it lists.
    pub fn listed(&self) -> usize {
        self.hexes.len()
    }

    /// The hexes that it lists otherwise than `old` does. One that it no longer lists is open ground.
    pub fn changes_from(&self, old: &Self) -> Vec<Terrain> {
        let changed = self.hexes.iter().filter(|new| old.listed_at(new.hex()) != Some(new));
        let cleared =
            old.hexes.iter().map(Terrain::hex).filter(|hex| self.listed_at(*hex).is_none());
        changed.copied().chain(cleared.map(Terrain::open)).collect()
    }

    /// The listed hexes that lie within 2 of the line from `a` to `b`, and a few more.
    fn along(&self, a: Hex, b: Hex) -> impl Iterator<Item = &Terrain> {
        let (a, b) = (a.min(b), a.max(b));
        let (columns, rise) = (i32::from(b.q) - i32::from(a.q), i32::from(b.r) - i32::from(a.r));
        let row_at = move |q: i32| {
            i32::from(a.r) + rise * (q - i32::from(a.q)).clamp(0, columns) / columns.max(1)
        };
        // A map with no edge has far more columns than it lists.
        let listed = self.hexes.first().zip(self.hexes.last());
        let (first, last) = listed.map_or((1, 0), |(first, last)| (first.q, last.q));
        (first.max(a.q.saturating_sub(1))..=last.min(b.q.saturating_add(1))).flat_map(move |q| {
            let ends = if columns == 0 {
                [a.r, b.r].map(i32::from)
            } else {
                [-2, 2].map(|step| row_at(i32::from(q) + step))
            };
            let (low, high) = (ends[0].min(ends[1]) - 3, ends[0].max(ends[1]) + 3);
            let start = self.hexes.partition_point(|hex| (hex.q, i32::from(hex.r)) < (q, low));
            self.hexes[start..].iter().take_while(move |hex| hex.q == q && i32::from(hex.r) <= high)
        })
    }

    /// This map with some hexes replaced; of two for one hex, the later wins.
    pub fn reshaped(&self, terrain: Vec<Terrain>) -> Result<Self, Refusal> {
        if let Some(outside) = terrain.iter().find(|terrain| !self.contains(terrain.hex())) {
            return Err(Obstruction::Edge.refusal(Code::INVALID, outside.hex()));
        }
        let changed: BTreeSet<_> = terrain.iter().map(Terrain::hex).collect();
        let mut hexes: Vec<_> =
            terrain.into_iter().rev().chain(self.hexes.iter().copied()).collect();
        hexes.sort_by_key(Terrain::hex);
        hexes.dedup_by_key(|terrain| terrain.hex());
        hexes.retain(|hex| *hex != Terrain::open(hex.hex()) || !changed.contains(&hex.hex()));
        Ok(Self { hexes, ..*self })
    }

    /// Refuses a map that contradicts itself, or is more than `side` hexes across.
    pub fn check(&self, side: usize) -> Result<(), Refusal> {
        let across = |field: &str, size: usize| {
            Refusal::within("hexes along a side of the map", size, side)
                .map_err(|refusal| refusal.at(field))
        };
        across("/radius", self.radius.map_or(0, |radius| 2 * usize::from(radius) + 1))?;
        if let Some(Bounds { min, max }) = self.bounds {
            if min.q > max.q || min.r > max.r {
                return Err(
                    refusal!(Code::INVALID, "The map's `min` lies beyond its `max`.").at("/bounds")
                );
            }
            across("/bounds", span([min, max].into_iter()))?;
        }
        let listed = self.hexes.iter().map(Terrain::hex);
        across("/hexes", span(listed.clone()))?;
        if let Some((twice, _)) = listed.clone().zip(listed.clone().skip(1)).find(|(a, b)| a == b) {
            return Err(
                refusal!(Code::INVALID, "The map lists {hex} twice.", hex = twice).at("/hexes")
            );
        }
        let outside = listed.into_iter().find(|hex| !self.contains(*hex));
        outside
            .map_or(Ok(()), |hex| Err(Obstruction::Edge.refusal(Code::INVALID, hex).at("/hexes")))
    }
}

/// The longer side of the smallest area that holds `hexes`. A rectangle of offset rows or columns
/// is a slanted area in axial coordinates, so it is measured in whichever way is kindest.
fn span(hexes: impl Iterator<Item = Hex> + Clone) -> usize {
    let width = |measure: &dyn Fn(i32, i32) -> i32| {
        let values = hexes.clone().map(|hex| measure(hex.q.into(), hex.r.into()));
        values.clone().max().zip(values.min()).map_or(0, |(max, min)| max.abs_diff(min) as usize)
    };
    let (columns, rows) = (width(&|q, _| q), width(&|_, r| r));
    let offset_rows = rows.max(width(&|q, r| 2 * q + r) / 2);
    let offset_columns = columns.max(width(&|q, r| 2 * r + q) / 2);
    columns.max(rows).min(offset_rows).min(offset_columns) + 1
}
