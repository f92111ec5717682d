//! Copies the embedded store as it is at one moment, whether or not a server is using it.

use std::path::Path;

use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};

use super::files::DATABASE;
use crate::store::{OpenError, error::words};

/// What a backup holds.
pub(crate) struct Contents {
    pub encounters: i64,
    pub characters: i64,
}

/// `target` appears only once the copy is checked and on disk, and only this user can read it.
pub(crate) async fn back_up(folder: &Path, target: &Path) -> Result<Contents, OpenError> {
    let source = folder.join(DATABASE);
    let refuse = |what: String| Err(OpenError::Unusable(what));
    let unwritable = |error| OpenError::File(target.to_owned(), error);
    if !source.try_exists().map_err(|error| OpenError::File(source.clone(), error))? {
        return refuse(format!("there is no {}; set FRAY_DATA_DIR", source.display()));
    }
    if target.symlink_metadata().is_ok() {
        return refuse(format!("{} exists already; name a new file", target.display()));
    }
    let whole_path = std::path::absolute(target).map_err(unwritable)?;
    let beside = whole_path.parent().unwrap_or(&whole_path);
    let draft = tempfile::NamedTempFile::new_in(beside).map_err(unwritable)?;
    let Some(name) = draft.path().to_str() else {
        return refuse(format!("the path of {} must be UTF-8", target.display()));
    };

    let (from, to) = (source.display(), target.display());
    let failed = |e| OpenError::Unusable(format!("cannot copy {from} to {to}: {}", words(&e)));
    copy(&source, name).await.map_err(failed)?;
    let (verdict, encounters, characters) = inspect(draft.path()).await.map_err(failed)?;
    if verdict != "ok" {
        return refuse(format!("the copy of {from} is damaged: {verdict}"));
    }
    draft.as_file().sync_all().map_err(unwritable)?;
    draft.persist_noclobber(target).map_err(|failed| unwritable(failed.error))?;
    // The new name must outlast a power cut too. Not every system can sync a folder.
    let _ = std::fs::File::open(beside).and_then(|folder| folder.sync_all());
    Ok(Contents { encounters, characters })
}

async fn copy(source: &Path, target: &str) -> sqlx::Result<()> {
    let mut connection = SqliteConnectOptions::new().filename(source).connect().await?;
    let copied = sqlx::query("VACUUM INTO $1").bind(target).execute(&mut connection).await;
    connection.close().await?;
    copied.map(drop)
}

async fn inspect(file: &Path) -> sqlx::Result<(String, i64, i64)> {
    let sql = "SELECT (SELECT quick_check FROM pragma_quick_check),
                      (SELECT count(*) FROM encounters), (SELECT count(*) FROM characters)";
    let mut connection = SqliteConnectOptions::new().filename(file).connect().await?;
    let found = sqlx::query_as(sql).fetch_one(&mut connection).await;
    connection.close().await?;
    found
}
