//! A store that answers and takes no writes.

use super::*;
use crate::support::eventually;

async fn assert_blocked(fray: &Fray, gm: &Table, reason: &str) {
    for reply in [gm.order("pause").await, fray.get("/readyz").await, fray.get("/readyz").await] {
        let problem = reply.refused("unavailable");
        assert!(problem["detail"].as_str().unwrap().contains(reason), "{problem}");
    }
    gm.view().await;
}

/// Readiness must return with no write to help it, and then be true.
async fn assert_recovered(fray: &Fray, gm: &Table) {
    fray.get("/readyz").await.ok();
    gm.order("pause").await.ok();
    fight(fray).await;
}

#[tokio::test]
async fn a_read_only_postgres_is_not_ready_until_it_is_writable_again() {
    let Some(url) = database("read_only").await else { return };
    let admin = CLUSTER.as_ref().unwrap().url();
    let fray = Fray::spawn(Data::at(url), &[]).await;
    let gm = fight(&fray).await;
    let set = |to| format!("ALTER DATABASE read_only SET default_transaction_read_only = {to}");
    let cut = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'read_only'";
    execute(&admin, set("on")).await;
    execute(&admin, cut.into()).await;
    let says_so = async || fray.get("/readyz").await.text.contains("read-only");
    eventually("it notices, with no write", says_so).await;
    eventually("a write is told why", async || gm.order("pause").await.text.contains("read-only"))
        .await;
    assert_blocked(&fray, &gm, "read-only").await;
    assert_refuses(binary().args(["ready", "--listen", &fray.url()[7..]]), &["read-only"]);
    assert_refuses(&mut server_on(&fray.data), &["read-only"]);

    execute(&admin, set("off")).await;
    assert_recovered(&fray, &gm).await;
}

#[tokio::test]
async fn a_postgres_with_a_full_disk_is_not_ready_until_it_has_room() {
    let Some(data) = Data::postgres().await else { return };
    let fray = Fray::on(data.clone(), &[]).await;
    let gm = fight(&fray).await;
    let fill = "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
                    AS 'BEGIN RAISE disk_full; END';
                CREATE TRIGGER no_room BEFORE INSERT ON entries
                    FOR EACH ROW EXECUTE FUNCTION no_room()";
    data.execute(fill.into()).await;
    assert_blocked(&fray, &gm, "disk is full").await;
    data.execute("DROP TRIGGER no_room ON entries".into()).await;
    assert_recovered(&fray, &gm).await;
}

#[tokio::test]
async fn a_statement_that_cannot_work_is_no_outage() {
    for data in Data::both().await {
        let fray = Fray::spawn(data.clone(), &[]).await;
        data.execute("DROP TABLE entries".into()).await;
        // Not through the usual client, which fails a test on any 500.
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        let create = http.post(fray.url() + ENCOUNTERS).json(&example("skysea"));
        let reply = create.bearer_auth(fray.secret.as_ref().unwrap()).send().await.unwrap();
        assert_eq!(reply.status(), 500, "on {data}");
        assert!(fray.log().contains("entries"), "{}", fray.log());
        fray.get("/readyz").await.refused("unavailable");
    }
}

#[cfg(target_os = "linux")]
mod embedded {
    use std::{
        fs,
        os::unix::{fs::PermissionsExt, process::CommandExt},
    };

    use super::*;

    /// A limit on the size of files stands in for a full disk, which only root could make.
    fn limit_files(fray: &Fray, bytes: libc::rlim_t) {
        let limit = libc::rlimit { rlim_cur: bytes, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: it reads `limit`, and changes only our own child.
        let failed =
            unsafe { libc::prlimit(fray.pid(), libc::RLIMIT_FSIZE, &limit, std::ptr::null_mut()) };
        assert_eq!(failed, 0);
    }

    #[tokio::test]
    async fn a_disk_with_no_room_is_not_ready_until_it_has_some() {
        let fray = Fray::spawn_with(Data::embedded(), &[], |command| {
            // SAFETY: `signal` may be called between fork and exec.
            unsafe {
                command.pre_exec(|| {
                    libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
                    Ok(())
                });
            }
        })
        .await;
        let gm = fight(&fray).await;
        limit_files(&fray, 0);
        fray.get("/readyz").await.refused("unavailable");
        assert_blocked(&fray, &gm, "disk").await;
        limit_files(&fray, libc::RLIM_INFINITY);
        assert_recovered(&fray, &gm).await;
    }

    #[tokio::test]
    async fn a_read_only_file_is_named_at_start() {
        const CAP_DAC_OVERRIDE: libc::c_ulong = 1;
        let data = Data::embedded();
        Fray::on(data.clone(), &[]).await.stop().await;
        let file = data.folder().join("fray.db");
        fs::set_permissions(&file, fs::Permissions::from_mode(0o444)).unwrap();
        let mut server = server_on(&data);
        // SAFETY: one system call, which makes root heed a file's mode as others do.
        unsafe {
            server.pre_exec(|| {
                libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
                Ok(())
            });
        }
        assert_refuses(&mut server, &[file.to_str().unwrap(), "write"]);
    }
}
