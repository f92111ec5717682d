//! The schema's migrations, compiled into the binary.
//!
//! They are listed by hand because `sqlx::migrate!` would build sqlx and both drivers a second time.

use sqlx::{
    SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

/// Each migration's description and SQL, from version 1 on.
pub(super) type Migrations = &'static [(&'static str, &'static str)];

pub(super) const POSTGRES: Migrations =
    &[("start", include_str!("../../migrations/postgres/0001_start.sql"))];

pub(super) const SQLITE: Migrations =
    &[("start", include_str!("../../migrations/sqlite/0001_start.sql"))];

pub(super) fn migrator(migrations: Migrations) -> Migrator {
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
