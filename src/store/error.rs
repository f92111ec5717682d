//! What can go wrong with a store, sorted by who can put it right.

use std::{io, path::PathBuf, sync::Arc};

use sqlx::sqlite::SqliteError;

/// Why a store could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("another Fray is using {0}; stop it, or set FRAY_DATA_DIR to another folder")]
    InUse(PathBuf),
    #[error("{place} was written by a newer Fray (schema {version}); upgrade this one")]
    Newer { place: String, version: i64 },
    #[error("cannot use {0}: {1}")]
    File(PathBuf, io::Error),
    /// What is wrong, and what to change.
    #[error("{0}")]
    Unusable(String),
}

impl OpenError {
    /// For an error of the database at `place`, with the remedy if one is known.
    pub(super) fn at(place: impl std::fmt::Display, error: &sqlx::Error) -> Self {
        let hint = Obstacle::of(error).map(|found| format!("; {found}")).unwrap_or_default();
        Self::Unusable(format!("cannot use {place}: {}{hint}", words(error)))
    }
}

/// The database's own words, without the driver's around them.
pub(super) fn words(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |error| error.message().to_owned())
}

/// Why the store gave no answer. A write that fails so may still have committed, unless `Busy`
/// or `Mistake`.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("the queue of writes is too long")]
    Busy,
    #[error("the database did not answer in time")]
    Timeout,
    /// An outage, which may pass by itself.
    #[error(transparent)]
    Away(Arc<sqlx::Error>),
    /// It lasts until an operator does something.
    #[error("{1}; {0}")]
    Blocked(Obstacle, Arc<sqlx::Error>),
    /// The statement does not fit the database, so trying again cannot help.
    #[error(transparent)]
    Mistake(Arc<sqlx::Error>),
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        match Obstacle::of(&error) {
            Some(obstacle) => Self::Blocked(obstacle, Arc::new(error)),
            None if is_mistake(&error) => Self::Mistake(Arc::new(error)),
            None => Self::Away(Arc::new(error)),
        }
    }
}

/// What an operator must remove. Callers are shown these words, so they name no host or file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error("the disk is full, and space must be freed")]
    Full,
    #[error("the disk failed or is over a limit, and must be checked")]
    Disk,
    #[error("the database is read-only, and Fray needs one that it can write to")]
    ReadOnly,
    #[error("the database refused the login, so its name, user and password must be checked")]
    Login,
    #[error("Fray's user lacks a privilege, and should own its schema and tables")]
    Privilege,
    #[error("the data is damaged, and must be restored from a backup")]
    Damaged,
    #[error("a pooler is sharing Fray's sessions, and must be put in session mode")]
    Pooler,
}

impl Obstacle {
    fn of(error: &sqlx::Error) -> Option<Self> {
        if let sqlx::Error::Io(error) = error {
            return match error.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Some(Self::Full),
                io::ErrorKind::ReadOnlyFilesystem => Some(Self::ReadOnly),
                io::ErrorKind::FileTooLarge => Some(Self::Disk),
                _ => None,
            };
        }
        match Code::of(error)? {
            Code::Sqlite(FULL) => Some(Self::Full),
            Code::Sqlite(IOERR | CANTOPEN) => Some(Self::Disk),
            Code::Sqlite(READONLY | PERM) => Some(Self::ReadOnly),
            Code::Sqlite(CORRUPT | NOTADB) => Some(Self::Damaged),
            Code::Sqlite(_) => None,
            Code::Postgres(state) => match state.as_str() {
                "53100" => Some(Self::Full),
                "58030" => Some(Self::Disk),
                "25006" => Some(Self::ReadOnly),
                "28000" | "28P01" | "3D000" => Some(Self::Login),
                "42501" => Some(Self::Privilege),
                "XX001" | "XX002" | "58P01" => Some(Self::Damaged),
                // A prepared statement is there twice, or is missing.
                "42P05" | "26000" => Some(Self::Pooler),
                _ => None,
            },
        }
    }
}

/// A code that is not known here counts as an outage, since a retry is always safe.
fn is_mistake(error: &sqlx::Error) -> bool {
    use sqlx::Error::{ColumnDecode, ColumnIndexOutOfBounds, ColumnNotFound, Decode, Encode};
    match Code::of(error) {
        Some(Code::Sqlite(code)) => [ERROR, TOOBIG, CONSTRAINT, MISMATCH, RANGE].contains(&code),
        // Cardinality, data, constraints, syntax and names, limits, and what a trigger raises.
        Some(Code::Postgres(state)) => {
            ["21", "22", "23", "42", "54", "P0"].iter().any(|class| state.starts_with(class))
        }
        None => matches!(
            error,
            ColumnDecode { .. }
                | ColumnIndexOutOfBounds { .. }
                | ColumnNotFound(_)
                | Decode(_)
                | Encode(_)
        ),
    }
}

enum Code {
    /// A primary result code.
    Sqlite(u32),
    /// An SQLSTATE.
    Postgres(String),
}

impl Code {
    fn of(error: &sqlx::Error) -> Option<Self> {
        let error = error.as_database_error()?;
        let code = error.code()?;
        Some(match error.try_downcast_ref::<SqliteError>() {
            Some(_) => Self::Sqlite(code.parse::<u32>().ok()? & 0xff),
            None => Self::Postgres(code.into_owned()),
        })
    }
}

// SQLite's result codes, by its own names.
const ERROR: u32 = 1;
const PERM: u32 = 3;
const READONLY: u32 = 8;
const IOERR: u32 = 10;
const CORRUPT: u32 = 11;
const FULL: u32 = 13;
const CANTOPEN: u32 = 14;
const TOOBIG: u32 = 18;
const CONSTRAINT: u32 = 19;
const MISMATCH: u32 = 20;
const RANGE: u32 = 25;
const NOTADB: u32 = 26;
