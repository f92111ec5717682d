//! The embedded store's files: claiming them, and finding out whether they can be written.

use std::{
    fs::{File, TryLockError},
    io::{self, ErrorKind, Write},
    path::Path,
    sync::Arc,
};

use crate::store::OpenError;

pub(super) const DATABASE: &str = "fray.db";

/// Claims the folder. The system lets go of the lock however the process ends.
pub(super) fn lock(folder: &Path) -> Result<File, OpenError> {
    let path = folder.join("fray.lock");
    let file = File::create(&path).map_err(|error| OpenError::File(path.clone(), error))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse(folder.to_owned())),
        Err(TryLockError::Error(error)) => Err(OpenError::File(path, error)),
    }
}

/// SQLite would say nothing, and open a protected file for reading only, or an empty one as a
/// new store. Call this before it has them open, since closing a file drops this process's locks.
pub(super) fn check(folder: &Path) -> Result<(), OpenError> {
    for name in [DATABASE, "fray.db-wal", "fray.db-shm"] {
        let path = folder.join(name);
        let fault = match File::options().write(true).open(&path).and_then(|f| f.metadata()) {
            Ok(found) if name == DATABASE && found.len() == 0 => {
                "it is empty; restore it from a backup, or delete it to start afresh".to_owned()
            }
            Err(error) if error.kind() != ErrorKind::NotFound => {
                format!("{error}; Fray's user must be able to write to it")
            }
            _ => continue,
        };
        return Err(OpenError::Unusable(format!("cannot use {}: {fault}", path.display())));
    }
    Ok(())
}

/// Fails if the folder's disk has no room, before a write has to find that out.
pub(in crate::store) async fn check_room(folder: Arc<Path>) -> sqlx::Result<()> {
    let write = move || tempfile::tempfile_in(folder)?.write_all(&[1; 16 << 10]);
    Ok(tokio::task::spawn_blocking(write).await.map_err(io::Error::other)??)
}
