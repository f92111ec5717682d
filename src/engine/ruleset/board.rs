//! A game's map, and where combatants stand on it.

use std::{borrow::Cow, marker::PhantomData};

use serde::{Deserialize, Serialize};
use utoipa::{
    PartialSchema, ToSchema,
    openapi::{ObjectBuilder, RefOr, Schema},
};

use super::{Data, Ruleset};
use crate::engine::{
    model::State,
    primitives::{Code, Id, Limits, Refusal, refusal},
};

pub trait Board<R: Ruleset = Self> {
    type Map: Data + ToSchema;
    /// One place on the map, as the GM's `set` replaces it.
    type Terrain: Data + ToSchema;
    type Position: Data + ToSchema;

    /// Refuses a map that breaks the rules or the limits, with a pointer from the map's root.
    fn validate_map(_map: &Self::Map, _limits: &Limits) -> Result<(), Refusal> {
        Ok(())
    }

    /// Where `id` stands when it joins, is moved by the GM, or the map changes: `wanted`, if that
    /// is a place where it can be, or else a default if nothing is wanted.
    fn place(
        state: &State<R>,
        id: &Id,
        wanted: Option<Self::Position>,
    ) -> Result<Option<Self::Position>, Refusal>;

    /// A position, as a story says it after "to".
    fn describe(_position: &Self::Position) -> String {
        "another place".into()
    }

    /// The positions that an action sets out to take its actor through.
    fn path(_frame: &R::Frame) -> &[Self::Position] {
        &[]
    }

    /// The places that [`reshape`](Self::reshape) would replace to make `new` of `old`. Where that does not
    /// give `new`, the log holds the whole map.
    fn changed_terrain(_old: &Self::Map, _new: &Self::Map) -> Vec<Self::Terrain> {
        Vec::new()
    }

    /// The map with some places replaced.
    fn reshape(map: Option<&Self::Map>, terrain: Vec<Self::Terrain>) -> Result<Self::Map, Refusal>;
}

/// Marks a game that has no map. It gets a [`Board`] that refuses maps and positions.
pub trait NoBoard {}

impl<R: Ruleset, G: NoBoard + Ruleset> Board<R> for G {
    type Map = Nowhere<G>;
    type Terrain = Nowhere<G>;
    type Position = Nowhere<G>;

    fn validate_map(_: &Nowhere<G>, _: &Limits) -> Result<(), Refusal> {
        Err(no_board::<G>())
    }

    fn place(
        _: &State<R>,
        _: &Id,
        wanted: Option<Nowhere<G>>,
    ) -> Result<Option<Nowhere<G>>, Refusal> {
        wanted.map_or(Ok(None), |_| Err(no_board::<G>()))
    }

    fn reshape(_: Option<&Nowhere<G>>, _: Vec<Nowhere<G>>) -> Result<Nowhere<G>, Refusal> {
        Err(no_board::<G>())
    }
}

fn no_board<G: Ruleset>() -> Refusal {
    let game = G::CATALOG.info.name;
    refusal!(
        Code::INVALID,
        "{game} has no map or positions; keep your own in `metadata`.",
        game = game
    )
}

/// What stands in the API for the map and positions of a game that has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Nowhere<G> {
    #[serde(skip)]
    game: PhantomData<G>,
}

impl<G: Ruleset> PartialSchema for Nowhere<G> {
    fn schema() -> RefOr<Schema> {
        let game = G::CATALOG.info.name;
        let description =
            format!("{game} is refereed with no map or positions, so leave this out.");
        ObjectBuilder::new().description(Some(description)).into()
    }
}

impl<G: Ruleset> ToSchema for Nowhere<G> {
    fn name() -> Cow<'static, str> {
        format!("{}Nowhere", G::CATALOG.info.prefix).into()
    }
}
