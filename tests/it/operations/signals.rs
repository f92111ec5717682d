//! A terminal that closes.

use std::{fs, os::unix::process::CommandExt};

use super::*;

async fn with_hangup(handling: libc::sighandler_t) -> Fray {
    Fray::spawn_with(Data::embedded(), &[], move |command| {
        // With the terminal gone, no log line can be written.
        command.stderr(std::io::pipe().unwrap().1);
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            command.pre_exec(move || {
                libc::signal(libc::SIGHUP, handling);
                Ok(())
            });
        }
    })
    .await
}

#[tokio::test]
async fn a_hangup_leaves_the_store_as_one_file() {
    let mut fray = with_hangup(libc::SIG_DFL).await;
    let gm = fight(&fray).await;
    let view = gm.view().await;
    fray.stop_by(libc::SIGHUP).await;
    let copy = Data::embedded();
    fs::copy(fray.data.folder().join("fray.db"), copy.folder().join("fray.db")).unwrap();
    assert_eq!(gm.via(&*Fray::on(copy, &[]).await).view().await, view);
}

#[tokio::test]
async fn under_nohup_a_hangup_is_ignored() {
    let mut fray = with_hangup(libc::SIG_IGN).await;
    // SAFETY: a signal to our own child, which has not been waited for.
    assert_eq!(unsafe { libc::kill(fray.pid(), libc::SIGHUP) }, 0);
    fight(&fray).await;
    fray.get("/readyz").await.ok();
    fray.stop().await;
}
