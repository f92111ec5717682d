//! Other people's programs, run in a folder of the test's own.

use std::{
    fs::{self, File},
    net::{TcpListener, TcpStream},
    path::{Path, PathBuf},
    process::Child,
};

use crate::support::{
    eventually,
    postgres::{as_owner_of, untested},
};

/// Where a program is installed, or `None` with a notice.
pub fn installed(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(["/usr/sbin".into()]);
    let found = folders.map(|folder| folder.join(name)).find(|file| file.is_file());
    found.or_else(|| untested(name, "install it"))
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// A server that runs until this is dropped.
pub struct Daemon(Child);

impl Daemon {
    pub async fn start(program: &Path, args: &[&str], folder: &Path, port: u16) -> Self {
        let log = folder.join("stderr");
        let mut command = as_owner_of(folder, program);
        let mut daemon =
            Self(command.args(args).stderr(File::create(&log).unwrap()).spawn().unwrap());
        eventually("it listens", async || {
            assert!(daemon.0.try_wait().unwrap().is_none(), "{:?}", fs::read_to_string(&log));
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        })
        .await;
        daemon
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Makes two authorities, `ca.pem` and `other.pem`. The first signs `fray.pem`, for the name
/// `localhost` and the user `fray`. Its key is `fray.key`, and `locked.key` with a password.
pub fn make_certificates(folder: &Path) -> Option<()> {
    let openssl = installed("openssl")?;
    let new = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1";
    for line in [
        format!("{new} -subj /CN=ca -keyout ca.key -out ca.pem"),
        format!("{new} -subj /CN=other -keyout other.key -out other.pem"),
        format!(
            "{new} -subj /CN=fray -keyout fray.key -out fray.pem -CA ca.pem -CAkey ca.key \
             -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE"
        ),
        "pkey -in fray.key -out locked.key -aes128 -passout pass:hunter2".into(),
    ] {
        let output = as_owner_of(folder, &openssl).args(line.split(' ')).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    Some(())
}
