//! A place on the map, in signed axial coordinates.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::engine::primitives::{Fact, Place};

/// How far from the origin a coordinate may lie.
pub const EXTENT: i16 = 10_000;

/// A hex in axial coordinates. Its neighbors differ by (1, 0), (0, 1), (-1, 1) and their opposites.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema,
)]
#[schema(as = WildsHex)]
pub struct Hex {
    #[schema(minimum = -10000, maximum = 10000)]
    pub q: i16,
    #[schema(minimum = -10000, maximum = 10000)]
    pub r: i16,
}

impl From<hexx::Hex> for Hex {
    fn from(hex: hexx::Hex) -> Self {
        let narrow = |value: i32| value.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        Self { q: narrow(hex.x), r: narrow(hex.y) }
    }
}

impl From<Hex> for Place {
    fn from(hex: Hex) -> Self {
        Self(hex.q.into(), hex.r.into())
    }
}

impl From<Place> for Hex {
    fn from(Place(q, r): Place) -> Self {
        hexx::Hex::new(q, r).into()
    }
}

impl std::fmt::Display for Hex {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({}, {})", self.q, self.r)
    }
}

impl From<Hex> for Fact {
    fn from(hex: Hex) -> Self {
        hex.to_string().as_str().into()
    }
}

impl Hex {
    #[inline]
    pub fn axial(self) -> hexx::Hex {
        hexx::Hex::new(self.q.into(), self.r.into())
    }

    #[inline]
    pub fn distance(self, other: Self) -> i32 {
        self.axial().distance_to(other.axial())
    }

    pub fn neighbors(self) -> [Self; 6] {
        self.axial().all_neighbors().map(Self::from)
    }

    /// The next hex in the direction that leads from `origin` to this one.
    pub fn away_from(self, origin: Self) -> Self {
        self.axial().neighbor(origin.axial().main_direction_to(self.axial())).into()
    }

    /// The neighbor that is one farther from `origin` or, for a `way` of -1, one nearer, and keeps closest to the
    /// line from there through `mark`.
    pub fn along(self, origin: Self, mark: Self, way: i32) -> Option<Self> {
        let line = mark.axial() - origin.axial();
        let onward = self
            .neighbors()
            .into_iter()
            .filter(|next| next.distance(origin) - self.distance(origin) == way);
        onward.min_by_key(|next| cross(line, next.axial() - origin.axial()).abs())
    }

    /// Whether `a` and `b` lie on exactly opposite sides of this hex.
    pub fn lies_between(self, a: Self, b: Self) -> bool {
        let (a, b) = (a.axial() - self.axial(), b.axial() - self.axial());
        cross(a, b) == 0 && dot(a, b) < 0
    }
}

/// How far `b` lies to one side of the line along `a`, scaled by the length of `a`.
#[inline]
pub fn cross(a: hexx::Hex, b: hexx::Hex) -> i64 {
    i64::from(a.x) * i64::from(b.y) - i64::from(a.y) * i64::from(b.x)
}

/// How far `b` lies along `a`, scaled by the length of `a`. Cube coordinates keep angles true.
#[inline]
pub fn dot(a: hexx::Hex, b: hexx::Hex) -> i64 {
    let times = |a: i32, b: i32| i64::from(a) * i64::from(b);
    times(a.x, b.x) + times(a.y, b.y) + times(a.z(), b.z())
}

/// Whether each of these can be reached from the first, by steps among them.
pub fn are_connected(hexes: &[Hex]) -> bool {
    let (mut reached, mut left): (Vec<Hex>, Vec<Hex>) =
        (hexes.iter().take(1).copied().collect(), hexes.iter().skip(1).copied().collect());
    while let Some(from) = reached.pop() {
        reached.extend(left.extract_if(.., |hex| hex.distance(from) <= 1));
    }
    left.is_empty()
}
