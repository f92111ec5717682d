//! What is particular to Postgres: connecting, and appending a batch in one statement.

mod options;
mod start;
mod tls;

use std::{sync::Arc, time::Duration};

use sqlx::{Connection, Executor, PgConnection, postgres::PgPoolOptions};

use super::{Append, Key, OpenError, Tuning, backend::Pools, health::Health};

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

const APPEND: &str = "
    WITH batch AS (
        SELECT * FROM unnest(
            $1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bytea[], $6::bytea[],
            $7::bytea[], $8::bytea[], $9::boolean[], $10::bigint[], $11::text[], $12::bytea[], $13::bigint[]
        ) AS b (encounter, revisions, version, log_bytes, retry_key, request, record, snapshot,
                retimed, due, status, standing, unsaved)
    ), added AS (
        INSERT INTO entries (encounter, version, log_bytes, retry_key, request, record, snapshot, standing)
        SELECT encounter, version, log_bytes, retry_key, request, record, snapshot, standing FROM batch b
        WHERE revisions = (SELECT seats + revision FROM encounters e JOIN campaigns USING (campaign)
                           WHERE e.encounter = b.encounter)
        ON CONFLICT DO NOTHING RETURNING encounter
    ), changed AS (
        SELECT encounter, version, retimed, due, status, unsaved FROM batch
        WHERE (retimed OR status IS NOT NULL) AND encounter IN (SELECT encounter FROM added)
    ), timed AS (
        INSERT INTO deadlines SELECT encounter, due FROM changed WHERE retimed AND due IS NOT NULL
        ON CONFLICT (encounter) DO UPDATE SET due = excluded.due
    ), untimed AS (
        DELETE FROM deadlines
        WHERE encounter = ANY (ARRAY (SELECT encounter FROM changed WHERE retimed AND due IS NULL))
    ), listed AS (
        UPDATE encounters e SET (status, unsettled, unsaved) = (
            SELECT c.status, c.version, greatest(c.unsaved, e.unsaved) FROM changed c
            WHERE c.encounter = e.encounter
        )
        WHERE encounter = ANY (ARRAY (SELECT encounter FROM changed WHERE status IS NOT NULL))
    )
    SELECT encounter FROM added";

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

/// Commits what it can of the batch, and says for which encounters it did.
pub(super) async fn append(
    connection: &mut PgConnection,
    batch: &[Append],
) -> sqlx::Result<Vec<Key>> {
    if batch.iter().all(|append| append.card.is_none()) {
        return insert(connection, batch).await;
    }
    let mut transaction = connection.begin().await?;
    let added = insert(&mut transaction, batch).await?;
    for append in batch.iter().filter(|append| added.contains(&append.key)) {
        for statement in append.card_statements() {
            statement.query()?.execute(&mut *transaction).await?;
        }
    }
    transaction.commit().await?;
    Ok(added)
}

async fn insert(connection: &mut PgConnection, batch: &[Append]) -> sqlx::Result<Vec<Key>> {
    fn column<'a, T>(batch: &'a [Append], field: impl Fn(&'a Append) -> T) -> Vec<T> {
        batch.iter().map(field).collect()
    }
    sqlx::query_scalar(APPEND)
        .bind(column(batch, |append| append.key))
        .bind(column(batch, |append| append.revisions))
        .bind(column(batch, |append| append.row.version))
        .bind(column(batch, |append| append.row.log_bytes))
        .bind(column(batch, Append::retry_key))
        .bind(column(batch, Append::request))
        .bind(column(batch, |append| append.row.record.as_slice()))
        .bind(column(batch, |append| append.row.snapshot.as_deref()))
        .bind(column(batch, |append| append.due.is_some()))
        .bind(column(batch, |append| append.due.flatten()))
        .bind(column(batch, |append| append.status))
        .bind(column(batch, |append| append.row.standing.as_slice()))
        .bind(column(batch, Append::unsaved))
        .fetch_all(connection)
        .await
}
