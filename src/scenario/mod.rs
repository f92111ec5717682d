//! Plays rule tests that are written as data, through the real router. `docs/scenarios.md` has the
//! format.

mod client;
mod expect;
mod file;
mod matching;
mod runner;

use std::path::Path;

pub use self::file::holds_a_cast;
use self::{
    file::{Scenario, Step},
    runner::Runner,
};
use crate::{Error, Server};

/// What went wrong, in words for the scenario's author.
type Outcome<T = ()> = Result<T, String>;

impl Server {
    /// Plays a scenario file, each of its branches in a new encounter. The error says which step
    /// failed and how.
    pub async fn check(&self, scenario: &Path) -> Result<(), Error> {
        let scenario = Scenario::read(scenario).map_err(Error::new)?;
        for steps in scenario.paths() {
            self.play(&scenario, &steps).await.map_err(Error::new)?;
        }
        Ok(())
    }

    async fn play(&self, scenario: &Scenario, steps: &[(String, &Step)]) -> Outcome {
        let mut table = Runner::set(self, scenario).await?;
        for (place, step) in steps {
            table
                .take(step)
                .await
                .map_err(|fault| format!("{place}: {fault}\n{}", table.story()))?;
        }
        Ok(())
    }
}
