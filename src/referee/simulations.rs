//! Simulations, which take turns on threads of their own.

use std::{pin::pin, sync::Arc};

use tokio::time::{sleep, timeout};

use super::{GmAccess, Referee, Result, Turn, cores, failure};
use crate::{
    engine::primitives::{Code, Refusal},
    game::Game,
    simulator::{DEFAULT_RUNS, Priority, Simulator},
    wire::{NewSimulation, Problem, Simulation},
};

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
        access: &GmAccess,
        game: &'static dyn Game,
        mut request: NewSimulation,
    ) -> Result<Simulation> {
        let (most, patience) = (self.settings.max_simulation_runs, self.settings.simulation_time);
        let runs = *request.runs.get_or_insert(DEFAULT_RUNS.min(most as u32));
        Refusal::within("runs in one simulation", runs as usize, most)
            .map_err(|refusal| refusal.at("/runs"))?;
        let within = |problem: Problem| problem.within("/encounter");
        let bytes = self
            .draw_on_campaign(&access.campaign, game, &mut request.encounter)
            .await
            .map_err(within)?;
        let simulator = self
            .work(access.shares(), bytes, move |limits| Simulator::new(game, &request, limits))
            .await;
        let guard = StopOnDrop(Arc::new(simulator.map_err(within)?));

        let turn =
            timeout(patience, Turn::take(&access.shares().simulating, &self.simulating, 1)).await;
        let _turn = turn.map_err(|_| {
            Problem::new(Code::UNAVAILABLE, "Other simulations are running; try again.")
        })??;
        // The other cores are left to the tables.
        let threads = self.settings.simulation_threads.unwrap_or(cores().div_ceil(2));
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
