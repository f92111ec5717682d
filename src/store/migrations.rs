//! The schema's migrations, compiled into the binary.
//!
//! They are listed by hand because `sqlx::migrate!` would build sqlx and both drivers a second time.

use sqlx::{
    SqlSafeStr,
    migrate::{Migrate, MigrateError, Migration, MigrationType, Migrator},
};

use super::{OpenError, error::words};

/// Each migration's description and SQL, from version 1 on.
pub(super) type Migrations = &'static [(&'static str, &'static str)];

pub(super) const POSTGRES: Migrations = &[
    ("start", include_str!("../../migrations/postgres/0001_start.sql")),
    ("campaigns", include_str!("../../migrations/postgres/0002_campaigns.sql")),
];

pub(super) const SQLITE: Migrations = &[
    ("start", include_str!("../../migrations/sqlite/0001_start.sql")),
    ("campaigns", include_str!("../../migrations/sqlite/0002_campaigns.sql")),
];

/// Fray counts its versions from 1. Other programs mostly use the time.
const HIGHEST_VERSION: i64 = 9999;

/// Brings the database at `place` up to date. `own_place` says how to give Fray one of its own.
pub(super) async fn run(
    connection: &mut impl Migrate,
    migrations: Migrations,
    place: &str,
    own_place: &str,
) -> Result<(), OpenError> {
    let migrator = migrator(migrations);
    let Err(error) = migrator.run_direct(None, connection, false).await else { return Ok(()) };
    let taken = |sign: &str| {
        OpenError::Unusable(format!("{place} holds another program's tables ({sign}); {own_place}"))
    };
    if let MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) = &error {
        let code = error.as_database_error().and_then(|error| error.code());
        return Err(match (code.as_deref(), words(error)) {
            (code, words) if code == Some("42P07") || words.ends_with("already exists") => {
                taken(&words)
            }
            // There is no schema to create tables in, or no right to.
            (Some("3F000" | "42501"), words) => {
                OpenError::Unusable(format!("cannot use {place}: {words}; {own_place}"))
            }
            _ => OpenError::at(place, error),
        });
    }
    // Every program that uses sqlx lists its migrations in a table of the same name.
    let applied = connection.list_applied_migrations(&migrator.table_name).await;
    let is_ours = applied.is_ok_and(|applied| {
        applied.iter().any(|theirs| migrator.iter().any(|ours| ours.checksum == theirs.checksum))
            && applied.iter().all(|theirs| theirs.version <= HIGHEST_VERSION)
    });
    Err(match error {
        _ if !is_ours => taken("`_sqlx_migrations` lists migrations that are not Fray's"),
        MigrateError::VersionMissing(version) => OpenError::Newer { place: place.into(), version },
        other => OpenError::Unusable(format!("cannot migrate {place}: {other}")),
    })
}

fn migrator(migrations: Migrations) -> Migrator {
    let migration = |(version, &(description, sql)): (i64, &(&'static str, &'static str))| {
        Migration::new(
            version,
            description.into(),
            MigrationType::Simple,
            sql.into_sql_str(),
            false,
        )
    };
    Migrator::with_migrations((1..).zip(migrations).map(migration).collect())
}
