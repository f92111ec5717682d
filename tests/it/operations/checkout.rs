//! The files that an operator runs from a checkout.

use std::fs;

use super::{programs::installed, *};

#[test]
fn scripts_keep_their_line_ends_under_autocrlf() {
    let Some(git) = installed("git") else { return };
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &[&str]| {
        let mut command = Command::new(&git);
        // A hook's variables would point git at the real repository.
        command.env_clear().args(["-c", "core.autocrlf=true"]).args(args).current_dir(&folder);
        assert!(command.output().unwrap().status.success(), "git {args:?}");
    };
    let files =
        [(".gitattributes", ".gitattributes"), ("examples/play.sh", "play.sh"), (".ci/run", "run")];
    for (file, name) in files {
        fs::copy(file, folder.path().join(name)).unwrap();
    }
    run(&["init"]);
    run(&["add", "."]);
    run(&["checkout-index", "--all", "--prefix=out/"]);
    for (_, name) in files {
        assert!(
            !fs::read(folder.path().join("out").join(name)).unwrap().contains(&b'\r'),
            "{name}"
        );
    }
}

#[test]
fn compose_passes_on_every_setting() {
    let help = String::from_utf8(binary().arg("--help").output().unwrap().stdout).unwrap();
    let compose = fs::read_to_string("docker-compose.yml").unwrap();
    let names = help.split("[env: ").skip(1).filter_map(|rest| rest.split(['=', ']']).next());
    // The image sets these two.
    let names = names.filter(|name| !["FRAY_LISTEN", "FRAY_DATA_DIR"].contains(name));
    let missing: Vec<_> = names.filter(|name| !compose.contains(&format!(" {name}:"))).collect();
    assert!(
        help.contains("[env: FRAY_LOG") && missing.is_empty(),
        "add {missing:?} to docker-compose.yml"
    );
}
