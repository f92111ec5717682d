//! A change of settings or map, as the log holds it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{settings::Config, state::State};
use crate::engine::{primitives::Refusal, ruleset::Ruleset};
/// What differs between one configuration and the next, since a map may be large.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct ConfigChange<R: Ruleset> {
    /// None if nothing but the terrain changes.
    pub config: Option<Arc<Config<R>>>,
    /// The map stays, and so is not in `config`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_map: bool,
    /// The places to replace on the map that stays.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terrain: Vec<R::Terrain>,
}

impl<R: Ruleset> Default for ConfigChange<R> {
    fn default() -> Self {
        Self { config: None, keeps_map: false, terrain: Vec::new() }
    }
}

impl<R: Ruleset> ConfigChange<R> {
    pub fn between(old: &Config<R>, new: &Config<R>) -> Self {
        let terrain = old.map.as_ref().zip(new.map.as_ref()).and_then(|(old, new)| {
            if Arc::ptr_eq(old, new) || old == new {
                return Some(Vec::new());
            }
            let terrain = R::changed_terrain(old, new);
            R::reshape(Some(old), terrain.clone()).is_ok_and(|map| map == **new).then_some(terrain)
        });
        let rest = Config { map: None, ..new.clone() };
        let same_rest = rest == Config { map: None, ..old.clone() };
        match terrain {
            Some(terrain) => Self {
                config: (!same_rest).then(|| Arc::new(rest)),
                keeps_map: !same_rest,
                terrain,
            },
            None if same_rest && old.map.is_none() && new.map.is_none() => Self::default(),
            None => Self { config: Some(Arc::new(new.clone())), ..Self::default() },
        }
    }

    pub fn replaces_map(&self) -> bool {
        self.config.is_some() && !self.keeps_map
    }
}

impl<R: Ruleset> State<R> {
    pub(super) fn reconfigure(&mut self, change: &ConfigChange<R>) -> Result<(), Refusal> {
        let ConfigChange { config, terrain, .. } = change;
        let rest = config.as_ref().unwrap_or(&self.config);
        self.config = if change.replaces_map() || config.is_none() && terrain.is_empty() {
            rest.clone()
        } else if terrain.is_empty() {
            Arc::new(Config { map: self.config.map.clone(), ..(**rest).clone() })
        } else {
            let map = Some(Arc::new(R::reshape(self.map(), terrain.clone())?));
            Arc::new(Config { map, ..(**rest).clone() })
        };
        Ok(())
    }
}
