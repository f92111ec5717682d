//! Fray behind a real PgBouncer.

use std::fs;

use futures_util::future::join_all;
use tempfile::TempDir;

use super::{
    programs::{Daemon, free_port, installed},
    *,
};
use crate::support::postgres::unprivileged_folder;

struct Pooler {
    url: String,
    _daemon: Daemon,
    _folder: TempDir,
}

/// PgBouncer with its defaults and these settings, before a new database.
async fn pooler(name: &str, settings: &str) -> Option<Pooler> {
    let program = installed("pgbouncer")?;
    database(name).await?;
    let (folder, port, behind) = (unprivileged_folder(), free_port(), CLUSTER.as_ref()?.port());
    let config = format!(
        "[databases]\n* = host=127.0.0.1 port={behind}\n\
         [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
         auth_type = md5\nauth_file = users\n{settings}\n"
    );
    fs::write(folder.path().join("config"), config).unwrap();
    fs::write(folder.path().join("users"), "\"fray\" \"secret\"\n").unwrap();
    let _daemon = Daemon::start(&program, &["config"], folder.path(), port).await;
    let url = format!("postgres://fray:secret@127.0.0.1:{port}/{name}");
    Some(Pooler { url, _daemon, _folder: folder })
}

#[tokio::test]
async fn session_mode_works_as_it_is_shipped() {
    let Some(pooler) = pooler("pooled", "").await else { return };
    let (data, flags) = (Data::at(pooler.url.clone()), ["--database-connections=8"]);
    let (mut one, other) = (Fray::on(data.clone(), &flags).await, Fray::on(data, &flags).await);
    let tables = join_all((0..20).map(|_| fight(&one))).await;
    let mut stream = tables[0].via(&other).get("/stream").stream().await;
    let entries = join_all(tables.iter().map(|gm| rename(gm, "Pooled"))).await;
    assert_eq!(stream.next().await.as_ref(), entries.first());
    // It is now given sessions that have been used before.
    one.restart().await;
    rename(&tables[0], "Again").await;
    one.get("/readyz").await.ok();

    let with_options = Data::at(format!("{}?options=-c%20work_mem%3D8MB", pooler.url));
    assert_refuses(&mut server_on(&with_options), &["ALTER ROLE"]);
}

#[tokio::test]
async fn a_pooler_that_shares_sessions_is_refused_with_the_remedy() {
    for (name, settings) in [
        ("by_transaction", "pool_mode = transaction"),
        ("in_turn", "pool_mode = transaction\nserver_round_robin = 1"),
        ("by_statement", "pool_mode = statement"),
    ] {
        let Some(pooler) = pooler(name, settings).await else { return };
        for sessions in 1..=3 {
            let busy = || execute(&pooler.url, "SELECT pg_sleep(0.05)".into());
            // Fills the pool with this many.
            join_all((0..sessions).map(|_| busy())).await;
            let data = Data::at(pooler.url.clone());
            assert_refuses(&mut server_on(&data), &["direct URL", "pool_mode = session"]);
        }
    }
}
