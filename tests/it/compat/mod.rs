//! The promises of `docs/compatibility.md`, held against what each release left in `tests/compat/`.

mod breaks;
mod campaign;
mod contract;
mod freeze;
mod rarities;
mod stored;

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use flate2::read::GzDecoder;
use serde_json::Value;

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty(), "{} is empty", folder.display());
    paths
}

fn releases() -> Vec<PathBuf> {
    files("tests/compat".as_ref())
}

fn bytes(path: &Path) -> Vec<u8> {
    let stored = fs::read(path).unwrap();
    if path.extension().is_none_or(|extension| extension != "gz") {
        return stored;
    }
    let mut bytes = Vec::new();
    GzDecoder::new(&*stored).read_to_end(&mut bytes).unwrap();
    bytes
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&bytes(path)).unwrap()
}
