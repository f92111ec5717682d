//! A [`Ruleset`] as a [`Game`].

use std::{
    marker::PhantomData,
    sync::{Arc, LazyLock},
};

use serde_json::value::RawValue;

use super::{
    catalog,
    character::Table,
    hooks::Hooks,
    interface::{CharacterRules, Encounter, Game, Playouts},
    playouts,
    version::{LazySchemas, Origin, Version},
};
use crate::{
    engine::{
        primitives::Limits,
        ruleset::{Ruleset, RulesetInfo},
    },
    spec::Schemas,
    wire::{Catalog, Problem, Setup},
};

pub fn of<R: Ruleset>(hooks: Hooks) -> Box<dyn Game> {
    let build = move || Schemas::of::<R>(|game| hooks.describe(game));
    Box::new(Adapter::<R> {
        schemas: Arc::new(LazyLock::new(Box::new(build))),
        hooks,
        ruleset: PhantomData,
    })
}

struct Adapter<R> {
    schemas: LazySchemas,
    hooks: Hooks,
    ruleset: PhantomData<R>,
}

impl<R: Ruleset> Game for Adapter<R> {
    fn info(&self) -> RulesetInfo {
        R::CATALOG.info
    }

    fn schemas(&self) -> &Schemas {
        &self.schemas
    }

    fn hooks(&self) -> &Hooks {
        &self.hooks
    }

    fn catalog(&self) -> Catalog {
        catalog::of::<R>()
    }

    fn gear(&self) -> &'static [&'static str] {
        R::CATALOG.gear
    }

    fn character_rules(
        &self,
        settings: Option<&RawValue>,
    ) -> Result<Box<dyn CharacterRules>, Problem> {
        Ok(Box::new(Table::<R>::new(self.schemas.clone(), self.hooks.rest, settings)?))
    }

    fn blank(&self, origin: Origin) -> Arc<dyn Encounter> {
        Arc::new(Version::<R>::blank(self.schemas.clone(), origin))
    }

    fn restore(&self, origin: Origin, snapshot: &[u8]) -> Result<Arc<dyn Encounter>, Problem> {
        Ok(Arc::new(Version::<R>::restore(self.schemas.clone(), origin, snapshot)?))
    }

    fn prepare_playouts(
        &self,
        setup: &Setup,
        limits: &Limits,
    ) -> Result<Box<dyn Playouts>, Problem> {
        Ok(Box::new(playouts::prepare::<R>(setup, limits)?))
    }
}
