//! Copies of the embedded store, and files that are not fit to start from.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use super::*;
use crate::support::eventually;

fn backup(of: &Data, file: &Path) -> Command {
    let mut command = binary();
    command.arg("backup").arg(file).env("FRAY_DATA_DIR", of.folder());
    command
}

#[tokio::test]
async fn a_backup_holds_every_acknowledged_write_of_a_running_or_killed_server() {
    let mut fray = Fray::spawn(Data::embedded(), &[]).await;
    let gm = fight(&fray).await;
    let player = gm.seat("player", &["ilsa"]).await;
    for is_killed in [false, true] {
        rename(&gm, is_killed).await;
        let view = player.view().await;
        if is_killed {
            fray.kill();
        }
        let copy = Data::embedded();
        let file = copy.folder().join("fray.db");
        let output = backup(&fray.data, &file).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("Encounters: 1."), "{output:?}");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(fs::read_dir(copy.folder()).unwrap().count(), 1);
        assert_eq!(player.via(&*Fray::on(copy, &[]).await).view().await, view);
    }
}

#[tokio::test]
async fn a_backup_is_never_silently_empty_and_overwrites_nothing() {
    let (data, elsewhere) = (Data::embedded(), Data::embedded());
    let file = elsewhere.folder().join("copy.db");
    assert_refuses(&mut backup(&data, &file), &["there is no", "FRAY_DATA_DIR"]);
    Fray::on(data.clone(), &[]).await.stop().await;
    assert_refuses(backup(&data, &file).env("DATABASE_URL", "postgres:///fray"), &["pg_dump"]);
    assert_refuses(&mut backup(&data, &data.folder().join("fray.db")), &["exists already"]);
    assert!(!file.exists());
    assert!(assert_starts(&mut backup(&data, &file)).contains("is empty"));
}

#[tokio::test]
async fn an_idle_store_is_whole_in_its_one_file() {
    let fray = Fray::spawn(Data::embedded(), &[]).await;
    let gm = fight(&fray).await;
    rename(&gm, "Only in the log so far").await;
    let file = fray.data.folder().join("fray.db");
    let has_it = async || String::from_utf8_lossy(&fs::read(&file).unwrap()).contains("log so far");
    eventually("the write is in fray.db", has_it).await;
}

#[tokio::test]
async fn a_damaged_file_is_named_at_start_and_is_not_backed_up() {
    let (data, elsewhere) = (Data::embedded(), Data::embedded());
    Fray::on(data.clone(), &[]).await.stop().await;
    let file = data.folder().join("fray.db");
    let (whole, name) = (fs::read(&file).unwrap(), file.to_str().unwrap());
    for damaged in [&whole[..whole.len() / 2], &[b'x'; 5000], &[]] {
        fs::write(&file, damaged).unwrap();
        assert_refuses(&mut server_on(&data), &[name, "backup"]);
        assert_refuses(&mut backup(&data, &elsewhere.folder().join("copy.db")), &[name]);
        assert_eq!(fs::read_dir(elsewhere.folder()).unwrap().count(), 0);
    }
    let key = data.folder().join("key");
    fs::write(&key, [0xff]).unwrap();
    assert_refuses(&mut server_on(&data), &[key.to_str().unwrap()]);
}
