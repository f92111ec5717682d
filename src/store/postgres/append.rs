//! Appending a batch in one statement.

use futures_util::FutureExt;
use sqlx::{Arguments, Connection, PgConnection, postgres::PgArguments};

use crate::store::{Append, Key};

/// Inserts the entries of `batch` whose callers are still let in.
macro_rules! insert_entries {
    () => {
        "INSERT INTO entries (encounter, version, log_bytes, retry_key, request, record, snapshot, standing)
         SELECT encounter, version, log_bytes, retry_key, request, record, snapshot, standing FROM batch b
         WHERE revisions = (SELECT seats + revision FROM encounters e JOIN campaigns USING (campaign)
                            WHERE e.encounter = b.encounter)
         ON CONFLICT DO NOTHING RETURNING encounter"
    };
}

/// Most batches change no deadline and no status. Postgres sets up each part of a statement every time, even
/// one that touches no row.
const ENTRIES: &str = concat!(
    "WITH batch (encounter, revisions, version, log_bytes, retry_key, request, record, snapshot, standing) AS (
        SELECT * FROM unnest(
            $1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bytea[], $6::bytea[],
            $7::bytea[], $8::bytea[], $9::bytea[]
        )
        ), added AS (",
    insert_entries!(),
    ") SELECT ARRAY (SELECT encounter FROM added)"
);

const ENTRIES_AND_CHANGES: &str = concat!(
    "WITH batch (encounter, revisions, version, log_bytes, retry_key, request, record, snapshot, standing,
                 retimed, due, status, unsaved) AS (
        SELECT * FROM unnest(
            $1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bytea[], $6::bytea[],
            $7::bytea[], $8::bytea[], $9::bytea[], $10::boolean[], $11::bigint[], $12::text[], $13::bigint[]
        )
    ), added AS (",
    insert_entries!(),
    "), changed AS (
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
    SELECT ARRAY (SELECT encounter FROM added)"
);

/// About what an entry's columns take, apart from its record.
const OTHER_BYTES: usize = 512;

/// Commits what it can of the batch, and says for which encounters it did.
pub(in crate::store) async fn append(
    connection: &mut PgConnection,
    batch: &[Append],
) -> sqlx::Result<Vec<Key>> {
    if batch.iter().all(|append| append.card.is_none()) {
        return insert(connection, batch).await;
    }
    insert_with_cards(connection, batch).boxed().await
}

async fn insert_with_cards(
    connection: &mut PgConnection,
    batch: &[Append],
) -> sqlx::Result<Vec<Key>> {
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

    let only_entries = batch.iter().all(|append| append.due.is_none() && append.status.is_none());
    let mut arguments = PgArguments::default();
    arguments.reserve(13, batch.iter().map(|append| append.row.record.len() + OTHER_BYTES).sum());
    let sql = if only_entries { ENTRIES } else { ENTRIES_AND_CHANGES };
    let mut query = sqlx::query_scalar_with(sql, arguments)
        .bind(column(batch, |append| append.key))
        .bind(column(batch, |append| append.revisions))
        .bind(column(batch, |append| append.row.version))
        .bind(column(batch, |append| append.row.log_bytes))
        .bind(column(batch, Append::retry_key))
        .bind(column(batch, Append::request))
        .bind(column(batch, |append| append.row.record.as_slice()))
        .bind(column(batch, |append| append.row.snapshot.as_deref()))
        .bind(column(batch, |append| append.row.standing.as_slice()));
    if !only_entries {
        query = query
            .bind(column(batch, |append| append.due.is_some()))
            .bind(column(batch, |append| append.due.flatten()))
            .bind(column(batch, |append| append.status))
            .bind(column(batch, Append::unsaved));
    }
    // Reading to the end waits for the commit.
    Ok(query.fetch_all(connection).await?.pop().unwrap_or_default())
}
