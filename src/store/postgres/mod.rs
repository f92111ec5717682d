//! Connecting to Postgres.

mod append;
mod options;
mod start;
mod tls;

use std::{sync::Arc, time::Duration};

use sqlx::{Connection, Executor, postgres::PgPoolOptions};

use super::{OpenError, Tuning, backend::Pools, health::Health};

pub(super) use append::append;

/// Every query goes by an index. Saying so keeps a plan made while the tables were small from
/// scanning them once they are large, and lets each statement be planned once. Large records are
/// compressed by the quicker method, where the server has it. Keys settle every race, and at a
/// stricter isolation the loser would get an error in place of "no rows".
const SESSION: &str = "
    SET enable_seqscan = off; SET plan_cache_mode = force_generic_plan; SET jit = off;
    SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '10s';
    SELECT set_config(name, 'lz4', false) FROM pg_settings
    WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals);
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'";

/// A connection unused for this long is tried before it is trusted with a request.
const SUSPECT_AFTER: Duration = Duration::from_millis(500);

pub(super) async fn open(
    url: &str,
    tuning: Tuning,
    health: Arc<Health>,
) -> Result<Pools, OpenError> {
    let options = options::read(url).map_err(OpenError::Unusable)?;
    start::prepare(&options, tuning.timeout).await?;
    let pool = PgPoolOptions::new()
        .max_connections(tuning.connections)
        .acquire_timeout(tuning.timeout / 2)
        .test_before_acquire(false)
        .before_acquire(move |connection, meta| {
            let is_usable = !health.has_retired(meta.age);
            Box::pin(async move {
                if is_usable && meta.idle_for > SUSPECT_AFTER {
                    connection.ping().await?;
                }
                Ok(is_usable)
            })
        })
        .after_connect(|connection, _| {
            Box::pin(async move { connection.execute(SESSION).await.map(drop) })
        })
        .connect_lazy_with(options);
    Ok(Pools::Postgres(pool))
}
