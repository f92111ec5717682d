//! The hex map: its terrain, where creatures stand, and how they see and move across it.

mod cover;
mod hex;
mod placing;
mod search;
mod steps;

pub use cover::{COVER_CONDITIONS, Cover};
pub use hex::Hex;
pub use placing::{obstruction, place};
pub use search::Search;
pub use steps::{Obstruction, Walker};

use serde::{Deserialize, Deserializer, Serialize};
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
    #[serde(default, deserialize_with = "sorted")]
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
}

/// `difficult` ground and a low `obstacle` cost 2 to enter, `water` is entered by swimming, and a
/// `blocked` hex is a wall. The default is `open`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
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
        let found = self.hexes.binary_search_by_key(&hex, Terrain::hex).ok();
        let listed = found.and_then(|index| self.hexes.get(index)).copied();
        listed.unwrap_or(Terrain { q: hex.q, r: hex.r, ..Terrain::default() })
    }

    /// The listed hexes whose `q` is within 1 of the stretch from `a` to `b`.
    fn columns(&self, a: Hex, b: Hex) -> impl Iterator<Item = &Terrain> {
        let (first, last) = (a.q.min(b.q).saturating_sub(1), a.q.max(b.q).saturating_add(1));
        let start = self.hexes.partition_point(|hex| hex.q < first);
        self.hexes.iter().skip(start).take_while(move |hex| hex.q <= last)
    }

    /// This map with some hexes replaced; of two for one hex, the later wins.
    pub fn reshaped(&self, terrain: Vec<Terrain>) -> Result<Self, Refusal> {
        if let Some(outside) = terrain.iter().find(|terrain| !self.contains(terrain.hex())) {
            return Err(Obstruction::Edge.refusal(Code::INVALID, outside.hex()));
        }
        let mut hexes: Vec<_> =
            terrain.into_iter().rev().chain(self.hexes.iter().copied()).collect();
        hexes.sort_by_key(Terrain::hex);
        hexes.dedup_by_key(|terrain| terrain.hex());
        hexes.retain(|hex| *hex != Terrain { q: hex.q, r: hex.r, ..Terrain::default() });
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
