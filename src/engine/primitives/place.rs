//! Where things are, in terms that suit any game's map.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The greatest `size` of an area.
pub const LARGEST_AREA: i32 = 20;

/// One place on a map, such as a hex or a span. Only the game knows what its two numbers mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place(pub i32, pub i32);

/// The ground that an action covers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Area {
    pub shape: AreaShape,
    /// The radius of a burst, where 0 is one place, or the length of a cone or a line.
    #[schema(minimum = 0, maximum = 20)]
    pub size: i32,
}

/// A `burst` spreads from the place that it is aimed at. A `cone` or a `line` starts from the actor, and
/// goes toward that place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AreaShape {
    Burst,
    Cone,
    Line,
}

/// An area that has been aimed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub area: Area,
    /// Where the actor stood.
    pub from: Place,
    pub at: Place,
}

impl Region {
    pub fn only(place: Place) -> Self {
        Self { area: Area { shape: AreaShape::Burst, size: 0 }, from: place, at: place }
    }

    /// The place that it spreads from.
    pub fn origin(self) -> Place {
        if self.area.shape == AreaShape::Burst { self.at } else { self.from }
    }

    pub fn size(self) -> i32 {
        self.area.size.clamp(0, LARGEST_AREA)
    }
}
