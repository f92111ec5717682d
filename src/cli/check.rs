//! `fray check`: plays scenario files.

use std::path::PathBuf;

use super::print;
use crate::{Error, Server, scenario::holds_a_cast};

pub async fn run(files: Vec<PathBuf>) -> Result<(), Error> {
    let server = Server::throwaway().await?;
    // A shell's `*.json` also catches the casts, which are no scenarios.
    let is_cast = |file: &&PathBuf| files.len() > 1 && holds_a_cast(file);
    let (mut passed, mut failed) = (0, 0);
    for file in files.iter().filter(|file| !is_cast(file)) {
        match server.check(file).await {
            Ok(()) => {
                passed += 1;
                print(format_args!("ok    {}", file.display()))?;
            }
            Err(fault) => {
                failed += 1;
                print(format_args!("FAIL  {}\n  {fault}", file.display()))?;
            }
        }
    }
    server.close().await;
    let tally = format!("{passed} passed, {failed} failed");
    if failed == 0 { print(tally) } else { Err(Error::new(tally)) }
}
