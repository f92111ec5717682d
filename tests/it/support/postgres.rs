//! A throwaway Postgres, started from its installed binaries, and a private schema in it for each test.

use std::{
    io::Write,
    net::TcpListener,
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::LazyLock,
};

use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor, postgres::PgConnectOptions};
use tempfile::TempDir;

/// Postgres will not run as root, so root runs it as `nobody`.
const NOBODY: u32 = 65534;

/// Waits for its input to close, which happens however the tests end, and then clears up.
const WATCHDOG: &str = r#"read -r _; "$1/pg_ctl" -D "$2/data" -m immediate stop; rm -rf "$2""#;

/// A Postgres server of its own, for as long as this value or this process lives.
pub struct Cluster {
    binaries: PathBuf,
    folder: PathBuf,
    port: u16,
    watchdog: Child,
}

impl Cluster {
    /// Makes and starts a cluster, or gives `None` where Postgres is not installed.
    pub fn new() -> Option<Self> {
        let remedy = "install it, or set TEST_DATABASE_URL";
        let binaries = binaries().or_else(|| untested("Postgres", remedy))?;
        let folder = unprivileged_folder().keep();
        let watchdog = as_owner_of(&folder, Path::new("/bin/sh"))
            .args(["-c", WATCHDOG, "watchdog"])
            .args([&binaries, &folder])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let cluster = Self { binaries, folder, port, watchdog };
        cluster.run("initdb", &["-D", "data", "-U", "fray", "-A", "trust", "-E", "UTF8", "-N"]);
        cluster.start();
        Some(cluster)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn url(&self) -> String {
        self.url_of("postgres")
    }

    pub fn url_of(&self, database: &str) -> String {
        format!("postgres://fray@127.0.0.1:{}/{database}", self.port)
    }

    /// Where [`run`](Self::run) runs programs.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn start(&self) {
        let options = format!("-p {} -h 127.0.0.1 -k '' -N 300", self.port);
        self.run("pg_ctl", &["-D", "data", "-l", "log", "-o", &options, "-w", "start"]);
    }

    /// Stops at once, as in a crash: the next start recovers from the write-ahead log.
    pub fn crash(&self) {
        self.run("pg_ctl", &["-D", "data", "-m", "immediate", "-w", "stop"]);
    }

    /// Runs one of Postgres's own programs, in the cluster's folder.
    pub fn run(&self, program: &str, args: &[&str]) {
        let output = as_owner_of(&self.folder, &self.binaries.join(program)).args(args).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // Waiting closes the watchdog's input first.
        self.watchdog.wait().unwrap();
    }
}

/// A new folder, whose owner is not root.
pub fn unprivileged_folder() -> TempDir {
    let folder = tempfile::Builder::new().prefix("fray-pg-").tempdir().unwrap();
    if folder.path().metadata().unwrap().uid() == 0 {
        std::os::unix::fs::chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
    }
    folder
}

pub fn as_owner_of(folder: &Path, program: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env("LC_ALL", "C");
    if folder.metadata().unwrap().uid() == NOBODY {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

/// The folder that holds `initdb`: on the path, or where Debian keeps it.
fn binaries() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    std::env::split_paths(&path)
        .chain(versions.map(|version| version.path().join("bin")))
        .find_map(|folder| Some(folder.join("initdb").canonicalize().ok()?.parent()?.to_owned()))
}

/// Says that a program is missing, which in CI is a failure.
pub fn untested<T>(program: &str, remedy: &str) -> Option<T> {
    let notice = format!("{} WENT UNTESTED: {remedy}.", program.to_uppercase());
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{notice}");
    // Not `eprintln!`, whose output a passing test would swallow.
    std::io::stderr().write_all(format!("{notice}\n").as_bytes()).unwrap();
    None
}

static SHARED: LazyLock<Option<Cluster>> = LazyLock::new(Cluster::new);

/// An empty schema in the Postgres that the tests share, dropped with this value.
pub struct Schema {
    server: String,
    name: String,
}

impl Schema {
    pub async fn new() -> Option<Self> {
        let given = std::env::var("TEST_DATABASE_URL").ok();
        let server = given.or_else(|| SHARED.as_ref().map(Cluster::url))?;
        let name = format!("fray_test_{:x}", getrandom::u64().unwrap());
        execute(&server, format!("CREATE SCHEMA {name}")).await;
        Some(Self { server, name })
    }

    pub fn url(&self) -> String {
        let joint = if self.server.contains('?') { '&' } else { '?' };
        format!("{}{joint}options=-c%20search_path%3D{}", self.server, self.name)
    }
}

impl Drop for Schema {
    fn drop(&mut self) {
        // The throwaway cluster goes as a whole; only someone's own database needs tidying.
        if std::env::var_os("TEST_DATABASE_URL").is_some() {
            let (server, sql) = (self.server.clone(), format!("DROP SCHEMA {} CASCADE", self.name));
            // Not waited for: the test's own connections may hold locks until its runtime ends.
            std::thread::spawn(move || {
                tokio::runtime::Runtime::new().unwrap().block_on(execute(&server, sql));
            });
        }
    }
}

pub async fn execute(url: &str, sql: String) {
    // PgBouncer refuses a client that sets the digits.
    let options = url.parse::<PgConnectOptions>().unwrap().extra_float_digits(None);
    let mut connection = options.connect().await.unwrap();
    connection.execute(AssertSqlSafe(sql)).await.unwrap();
    connection.close().await.unwrap();
}
