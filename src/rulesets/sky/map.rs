//! Spans along a line, their features, and where a character stands among them.

use serde::{Deserialize, Serialize};
use strum::EnumString;
use utoipa::ToSchema;

use super::dice::Thresholds;
use crate::engine::primitives::{Code, Label, Limits, Refusal, refusal};

/// How far the line runs each way when nothing bounds it, and how high anyone can climb.
const FURTHEST: i32 = 1000;

/// The scene: numbered spans along a line. With no map there are spans, but no features to enter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkyMap)]
pub struct Map {
    /// How many spans there are, numbered from 0. The default is a line with no ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 1, maximum = 1000)]
    pub length: Option<i32>,
    /// The spans that are more than open ground.
    #[serde(default)]
    #[schema(max_items = 1000)]
    pub spans: Vec<Span>,
}

/// One span of the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkySpan)]
pub struct Span {
    #[schema(minimum = -1000, maximum = 1000)]
    pub span: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(max_length = 200)]
    pub name: Option<Label>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(max_items = 3)]
    pub features: Vec<Feature>,
    /// How hard it is to Run into this span, or within it. The default is 2 and 4.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<Thresholds>,
    /// How hard it is to Climb here. The default is 2 and 4.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub climb: Option<Thresholds>,
}

/// In `cover` one can Hide. In a `threshold` one cannot Evade or be Outflanked. `on_high` is a
/// place at height 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = SkyFeature)]
pub enum Feature {
    Cover,
    Threshold,
    OnHigh,
}

impl Feature {
    pub fn words(self) -> &'static str {
        match self {
            Self::Cover => "cover",
            Self::Threshold => "threshold",
            Self::OnHigh => "high ground",
        }
    }
}

/// Where a character stands. The default is the open ground of span 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkyPosition)]
pub struct Position {
    /// The span's number along the line.
    #[serde(default)]
    #[schema(minimum = -1000, maximum = 1000)]
    pub span: i32,
    /// 0 on the ground, and 1 more for each Climb.
    #[serde(default)]
    #[schema(minimum = 0, maximum = 1000)]
    pub height: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feature: Option<Feature>,
}

/// Where one move leads: the next span, or a feature or the open ground of one's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = SkyDestination)]
pub struct Destination {
    #[schema(minimum = -1000, maximum = 1000)]
    pub span: i32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feature: Option<Feature>,
}

impl From<Destination> for Position {
    fn from(Destination { span, feature }: Destination) -> Self {
        Self { span, height: i32::from(feature == Some(Feature::OnHigh)), feature }
    }
}

impl Position {
    pub fn spans_to(self, other: Self) -> i32 {
        self.span.saturating_sub(other.span).saturating_abs()
    }

    /// Whether a melee attack or a brace can get from one to the other.
    pub fn is_close_to(self, other: Self) -> bool {
        self.span == other.span && self.height.abs_diff(other.height) <= 1
    }

    pub fn is_in(self, feature: Feature) -> bool {
        self.feature == Some(feature)
    }

    /// One step higher, and so out of any feature on the ground.
    pub fn climbed(self) -> Self {
        let feature = self.feature.filter(|feature| *feature == Feature::OnHigh);
        Self { height: self.height.saturating_add(1).min(FURTHEST), feature, ..self }
    }

    /// Out of its feature, if it is in one.
    pub fn shoved(self) -> Self {
        let height = if self.is_in(Feature::OnHigh) { 0 } else { self.height };
        Self { height, feature: None, ..self }
    }

    /// Everywhere that one move leads.
    pub fn exits(self, map: Option<&Map>) -> impl Iterator<Item = Destination> {
        let features = Map::span(map, self.span).into_iter().flat_map(|span| &span.features);
        let here =
            features.copied().map(Some).chain([None]).map(move |feature| (self.span, feature));
        let beside = [1, -1].map(|step| (self.span.saturating_add(step), None));
        let all =
            beside.into_iter().chain(here).map(|(span, feature)| Destination { span, feature });
        all.filter(move |to| Map::holds(map, to.span) && Self::from(*to) != self)
    }

    /// Refuses a place that is off the map, and raises one that is on high.
    pub fn placed_on(self, map: Option<&Map>) -> Result<Self, Refusal> {
        if !Map::holds(map, self.span) {
            return Err(refusal!(Code::INVALID, "The map has no span {span}.", span = self.span));
        }
        let lowest = i32::from(self.is_in(Feature::OnHigh));
        Ok(Self { height: self.height.clamp(lowest, FURTHEST), ..self })
    }
}

impl Map {
    pub fn span(map: Option<&Self>, number: i32) -> Option<&Span> {
        map?.spans.iter().find(|span| span.span == number)
    }

    pub fn holds(map: Option<&Self>, span: i32) -> bool {
        match map.and_then(|map| map.length) {
            Some(length) => (0..length).contains(&span),
            None => (-FURTHEST..=FURTHEST).contains(&span),
        }
    }

    pub fn validate(&self, limits: &Limits) -> Result<(), Refusal> {
        Refusal::within("spans on a map", self.spans.len(), limits.map_side)
            .map_err(|r| r.at("/spans"))?;
        for (index, Span { span, .. }) in self.spans.iter().enumerate() {
            let refusal = if !Self::holds(Some(self), *span) {
                refusal!(Code::INVALID, "The map has no span {span}.", span = *span)
            } else if self.spans.iter().take(index).any(|earlier| earlier.span == *span) {
                refusal!(Code::INVALID, "Span {span} is described twice.", span = *span)
            } else {
                continue;
            };
            return Err(refusal.at(format_args!("/spans/{index}/span")));
        }
        Ok(())
    }

    pub fn with(mut self, replacements: Vec<Span>) -> Self {
        for replacement in replacements {
            self.spans.retain(|span| span.span != replacement.span);
            self.spans.push(replacement);
        }
        self.spans.sort_by_key(|span| span.span);
        self
    }
}
