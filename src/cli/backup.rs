//! `fray backup`: copies the embedded store, and says what the copy holds.

use std::{
    io::{self, Write},
    path::Path,
};

use super::print;
use crate::{
    Error, Settings,
    store::{self, Location},
};

pub(super) async fn run(file: &Path, settings: &Settings) -> Result<(), Error> {
    let Location::Embedded(folder) = settings.location()? else {
        return Err(Error::new(
            "DATABASE_URL is set, so the data is in Postgres; back it up with \
             `pg_dump --format=custom --file=FILE \"$DATABASE_URL\"`",
        ));
    };
    let held = store::back_up(&folder, file).await.map_err(Error::new)?;
    let (folder, file) = (folder.display(), file.display());
    if held.encounters + held.characters == 0 {
        let doubt = "check that the server uses this FRAY_DATA_DIR, and no DATABASE_URL";
        let _ = writeln!(io::stderr(), "fray: the store in {folder} is empty; {doubt}");
    }
    let (encounters, characters) = (held.encounters, held.characters);
    print(format!("Copied {folder} to {file}. Encounters: {encounters}. Characters: {characters}."))
}
