//! One test for each scenario file, named by its path.

use std::{
    error::Error,
    fs, io,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use fray::Server;
use libtest_mimic::{Arguments, Trial};
use tokio::runtime::Runtime;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let runtime = Arc::new(Runtime::new()?);
    let server = Arc::new(runtime.block_on(Server::throwaway())?);
    let mut paths = files(Path::new("tests/scenarios"))?;
    paths.extend(files(Path::new("examples/homebrew"))?);
    paths.sort();
    let trial = |path: PathBuf| {
        let (runtime, server) = (runtime.clone(), server.clone());
        let name = path.strip_prefix("tests/scenarios").unwrap_or(&path).with_extension("");
        Trial::test(name.to_string_lossy(), move || Ok(runtime.block_on(server.check(&path))?))
    };
    let trials = paths.into_iter().map(trial).collect();
    let conclusion = libtest_mimic::run(&Arguments::from_args(), trials);
    if let Some(server) = Arc::into_inner(server) {
        runtime.block_on(server.close());
    }
    Ok(conclusion.exit_code())
}

fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let path = entry?.path();
        let name = path.to_string_lossy();
        if path.is_dir() {
            found.extend(files(&path)?);
        } else if name.ends_with(".json") && fs::read_to_string(&path)?.contains(r#""ruleset""#) {
            found.push(path);
        }
    }
    Ok(found)
}
