//! Checking an encounter's name, settings and map.

use crate::engine::{
    model::Config,
    primitives::{Limits, Refusal},
    ruleset::Ruleset,
};

impl<R: Ruleset> Config<R> {
    pub(in crate::engine) fn validate(
        &self,
        before: Option<&R::Settings>,
        limits: &Limits,
    ) -> Result<(), Refusal> {
        limits.validate_name_and_metadata(&self.name, self.metadata.as_ref())?;
        R::validate_settings(&self.settings.game, before)
            .map_err(|refusal| refusal.at("/settings"))?;
        let map = self.map.iter().try_for_each(|map| R::validate_map(map, limits));
        map.map_err(|refusal| refusal.at("/map"))
    }
}
