//! Simulations, which take turns on threads of their own.

use std::{pin::pin, sync::Arc};

use tokio::{
    sync::Semaphore,
    time::{sleep, timeout},
};

use super::{Referee, Result, failure};
use crate::{
    engine::primitives::{Code, Refusal},
    game::Game,
    simulator::{DEFAULT_RUNS, Priority, Simulator},
    wire::{NewSimulation, Problem, Simulation},
};

pub(super) struct Queue {
    turn: Semaphore,
    /// A simulation's threads, unless a setting says. The other cores are left to the tables.
    threads: usize,
}

impl Queue {
    pub fn new(cores: usize) -> Self {
        Self { turn: Semaphore::new(1), threads: cores.div_ceil(2) }
    }
}

/// Stops a simulation when its request is dropped, as it is once the caller has gone.
struct StopOnDrop(Arc<Simulator>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Referee {
    pub async fn simulate(
        &self,
        game: &'static dyn Game,
        mut request: NewSimulation,
    ) -> Result<Simulation> {
        let (most, patience) = (self.settings.max_simulation_runs, self.settings.simulation_time);
        let runs = *request.runs.get_or_insert(DEFAULT_RUNS.min(most as u32));
        Refusal::within("runs in one simulation", runs as usize, most)
            .map_err(|refusal| refusal.at("/runs"))?;
        let within = |problem: Problem| problem.within("/encounter");
        let bytes = self.copy_characters(game, &mut request.encounter).await.map_err(within)?;
        let simulator =
            self.work(bytes, move |limits| Simulator::new(game, &request, limits)).await;
        let guard = StopOnDrop(Arc::new(simulator.map_err(within)?));

        let turn = timeout(patience, self.simulations.turn.acquire()).await;
        let _turn = turn.map_err(|_| {
            Problem::new(Code::UNAVAILABLE, "Other simulations are running; try again.")
        })?;
        let threads = self.settings.simulation_threads.unwrap_or(self.simulations.threads);
        let simulator = guard.0.clone();
        let mut running =
            pin!(tokio::task::spawn_blocking(move || simulator.run(threads, Priority::Low)));
        tokio::select! {
            finished = &mut running => return finished.map_err(failure)?,
            () = self.stopping.cancelled() => {}
            () = sleep(patience) => {}
        }
        drop(guard);
        let simulation = running.await.map_err(failure)??;
        if simulation.runs > 0 {
            return Ok(simulation);
        }
        let seconds = patience.as_secs_f64();
        let detail =
            format!("No fight was over within {seconds} seconds, the limit on a simulation.");
        Err(Problem::new(Code::LIMIT_REACHED, detail))
    }
}
