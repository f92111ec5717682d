//! The server under measurement, on data of its own.

use std::{
    fmt, fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use tempfile::TempDir;

use crate::postgres::Cluster;

pub const KEY: &str = "the-key-of-a-benchmark";

/// One client here plays faster than a token may, and waits while the others are set up.
const FLAGS: [&str; 3] = ["--listen=127.0.0.1:0", "--token-rate=1000000", "--idle-timeout=600"];

#[derive(Clone, Copy)]
pub enum Store<'a> {
    Postgres(&'a Cluster),
    Embedded,
}

impl fmt::Display for Store<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Postgres(_) => "Postgres",
            Self::Embedded => "The embedded store",
        })
    }
}

/// Makes an empty database in place of the last of that name, and gives its URL.
pub fn empty_database(cluster: &Cluster, name: &str) -> String {
    let drop = format!("DROP DATABASE IF EXISTS {name} WITH (FORCE)");
    let create = format!("CREATE DATABASE {name}");
    cluster.run("psql", &[&cluster.url(), "-c", &drop, "-c", &create, "-c", "CHECKPOINT"]);
    cluster.url_of(name)
}

pub struct Server {
    pub address: String,
    process: Child,
    _data: TempDir,
}

impl Server {
    pub fn start(binary: &Path, store: Store, flags: &[&str]) -> Self {
        Self::start_on(binary, store, "bench", flags)
    }

    pub fn start_on(binary: &Path, store: Store, database: &str, flags: &[&str]) -> Self {
        let data = tempfile::Builder::new().prefix("fray-bench-").tempdir().unwrap();
        let mut command = Command::new(binary);
        command.env_clear().env("FRAY_KEY", KEY).env("FRAY_LOG", "warn");
        command.env("FRAY_DATA_DIR", data.path()).args(FLAGS).args(flags);
        if let Store::Postgres(cluster) = store {
            command.env("DATABASE_URL", empty_database(cluster, database));
        }
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut banner = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut banner).unwrap();
        let address = banner.split_once("http://").unwrap().1.trim().to_owned();
        Self { address, process, _data: data }
    }

    /// Makes any allocation fail that would take it past `bytes`. Only Linux can.
    pub fn capped(self, bytes: u64) -> Self {
        let (process, cap) = (self.process.id().to_string(), format!("--data={bytes}"));
        let done = Command::new("prlimit").args(["--pid", &process, &cap]).status();
        assert!(done.expect("the cap needs `prlimit`").success());
        self
    }

    /// The most memory that it has held, in MiB. It is NaN where there is no `/proc`.
    pub fn peak_memory(&self) -> f64 {
        let status = self.read("status");
        let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let kibibytes = kibibytes.and_then(|text| text.trim_end_matches("kB").trim().parse().ok());
        kibibytes.unwrap_or(f64::NAN) / 1024.0
    }

    /// The processor time that it has used, in the kernel too.
    pub fn cpu(&self) -> Duration {
        let stat = self.read("stat");
        let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
        let ticks: u64 = fields.skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum();
        Duration::from_millis(10 * ticks)
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(format!("/proc/{}/{file}", self.process.id())).unwrap_or_default()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
