//! The first connection: it checks that Fray can work here, and brings the schema up to date.

use std::time::Duration;

use sqlx::{ConnectOptions, Connection, Executor, PgConnection, Row, postgres::PgConnectOptions};
use tokio::time::timeout;

use crate::store::{OpenError, error::words, migrations};

const OWN_PLACE: &str = "give Fray a database of its own in DATABASE_URL, or a schema of its own \
    with `CREATE SCHEMA fray AUTHORIZATION name` and `ALTER ROLE name SET search_path = fray`, \
    for a role that only Fray uses";

const SHARED_SESSIONS: &str = "is a pooler in transaction or statement mode, and Fray needs \
    sessions of its own. Set DATABASE_URL to the database's direct URL, or to a pooler in session \
    mode (in PgBouncer, `pool_mode = session`)";

/// Words of an error on connecting, and what to change. These errors have no codes of their own.
const REMEDIES: [(&str, &str); 6] = [
    ("not valid for name", "connect by a name that the certificate lists under subjectAltName"),
    ("UnknownIssuer", "set `sslrootcert` to the authority that signed the server's certificate"),
    (
        "invalid peer certificate",
        "the server needs a current X.509 v3 certificate, signed by a separate authority that \
         `sslrootcert` holds",
    ),
    ("does not support TLS", "turn TLS on in the server, or set sslmode=disable"),
    (
        "unsupported startup parameter",
        "a pooler does not pass `options` on, so take it out of DATABASE_URL and PGOPTIONS, and \
         use `ALTER ROLE name SET …`",
    ),
    ("Connection refused", "start it, or correct the host and port in DATABASE_URL"),
];

/// The roles as which a host's data API, such as Supabase's, serves the public.
const EXPOSED_TO: &str = "
    SELECT rolname::text FROM pg_roles r, pg_class c
    WHERE rolname IN ('anon', 'authenticated') AND c.oid = 'entries'::regclass
        AND NOT relrowsecurity AND has_schema_privilege(r.oid, relnamespace, 'USAGE')
        AND has_table_privilege(r.oid, c.oid, 'SELECT, INSERT, UPDATE, DELETE')";

pub(super) async fn prepare(options: &PgConnectOptions, limit: Duration) -> Result<(), OpenError> {
    let host = options.get_socket().map(|socket| socket.display().to_string());
    let host = host.unwrap_or_else(|| options.get_host().to_owned());
    let place = format!("Postgres at {host}:{}", options.get_port());
    let failed = |error| explain(&place, &error);
    let silent = |_| {
        OpenError::Unusable(format!(
            "{place} did not answer within FRAY_DATABASE_TIMEOUT; check DATABASE_URL and, behind \
             a pooler, that its pool has room for FRAY_DATABASE_CONNECTIONS more"
        ))
    };

    let connect = async || timeout(limit, options.connect()).await.map_err(silent)?.map_err(failed);
    let (mut own, mut other) = (connect().await?, connect().await?);
    let shared = timeout(limit, share_sessions(&mut own, &mut other)).await.map_err(silent)?;
    if shared.map_err(failed)? {
        return Err(OpenError::Unusable(format!("{place} {SHARED_SESSIONS}")));
    }
    other.close().await.map_err(failed)?;

    // The migrator holds an advisory lock, so servers that start together take turns.
    migrations::run(&mut own, migrations::POSTGRES, &place, OWN_PLACE).await?;
    for row in own.fetch_all(EXPOSED_TO).await.map_err(failed)? {
        let role: String = row.try_get(0).map_err(failed)?;
        tracing::warn!(
            "the role `{role}` can use Fray's tables, so a data API may expose every fight's \
             secrets; revoke its privileges on them"
        );
    }
    own.close().await.map_err(failed)
}

/// Whether a pooler moves clients between sessions. One that hands out the session used last gives
/// both clients the same, and one that takes them in turn gives one client two.
///
/// These queries are not prepared, so they leave nothing in a session that others will use.
async fn share_sessions(own: &mut PgConnection, other: &mut PgConnection) -> sqlx::Result<bool> {
    async fn session(connection: &mut PgConnection) -> sqlx::Result<i32> {
        connection.fetch_one("SELECT pg_backend_pid()").await?.try_get(0)
    }
    let (first, second) = (session(own).await?, session(other).await?);
    let mut shared = first == second;
    for _ in 0..2 {
        shared |= session(other).await? != second;
        shared |= session(own).await? != first;
        shared |= session(own).await? != first;
    }
    Ok(shared)
}

fn explain(place: &str, error: &sqlx::Error) -> OpenError {
    let words = words(error);
    match REMEDIES.iter().find(|(sign, _)| words.contains(sign)) {
        Some((_, remedy)) => OpenError::Unusable(format!("cannot use {place}: {words}; {remedy}")),
        None => OpenError::at(place, error),
    }
}
