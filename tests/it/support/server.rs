//! A server on a free port: in this process, or the real binary.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    ops::Deref,
    process::{Child, Command, ExitStatus, Stdio},
};

use fray::Server;
use tokio::{net::TcpListener, sync::oneshot, task::JoinHandle};

use super::{Client, Data};

const KEY: &str = "the-key-of-a-test-server";

/// A running server. It is also a [`Client`] that holds the server key.
pub struct Fray {
    client: Client,
    flags: Vec<String>,
    running: Option<Running>,
    /// Only the binary has one.
    prepare: Option<Prepare>,
    pub data: Data,
}

type Prepare = Box<dyn Fn(&mut Command) + Send + Sync>;

enum Running {
    Task { stop: oneshot::Sender<()>, task: JoinHandle<()> },
    Process(Child),
}

/// The `fray` program, with none of the settings of whoever runs the tests.
pub fn binary() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fray"));
    for (name, _) in std::env::vars_os() {
        if name == "DATABASE_URL" || name.to_string_lossy().starts_with("FRAY_") {
            command.env_remove(name);
        }
    }
    command
}

impl Fray {
    /// A server on an empty embedded store.
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    pub async fn with(flags: &[&str]) -> Self {
        Self::on(Data::embedded(), flags).await
    }

    /// A server in this process. Two can share one Postgres, each with a clone of `data`.
    pub async fn on(data: Data, flags: &[&str]) -> Self {
        Self::new(data, flags, None).await
    }

    /// The real binary, which can be killed, and whose [`log`](Self::log) can be read.
    pub async fn spawn(data: Data, flags: &[&str]) -> Self {
        Self::spawn_with(data, flags, |_| {}).await
    }

    /// The same, with a last say on how it is run.
    pub async fn spawn_with(
        data: Data,
        flags: &[&str],
        prepare: impl Fn(&mut Command) + Send + Sync + 'static,
    ) -> Self {
        Self::new(data, flags, Some(Box::new(prepare))).await
    }

    async fn new(data: Data, flags: &[&str], prepare: Option<Prepare>) -> Self {
        // A busy machine must not pass for a database that is away.
        let usual = ["--listen=127.0.0.1:0", "--database-timeout=60", "--key", KEY];
        let flags = usual.iter().chain(flags).map(|flag| (*flag).to_owned());
        let flags = data.flags().into_iter().chain(flags).collect();
        let mut fray = Self { client: Client::new(KEY), flags, running: None, prepare, data };
        fray.restart().await;
        fray
    }

    /// Stops it if it is running, and starts it again on the same data. Its clients follow it.
    pub async fn restart(&mut self) {
        self.stop().await;
        let (running, url) = match &self.prepare {
            Some(prepare) => self.launch(prepare),
            None => self.open().await,
        };
        self.running = Some(running);
        self.client.move_to(url);
    }

    async fn open(&self) -> (Running, String) {
        let server = Server::open(&self.flags).await.unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (stop, stopped) = oneshot::channel();
        let task = tokio::spawn(server.serve(listener, async { stopped.await.unwrap_or(()) }));
        (Running::Task { stop, task }, url)
    }

    fn launch(&self, prepare: &Prepare) -> (Running, String) {
        let log = File::options().create(true).append(true).open(self.data.folder().join("log"));
        let mut command = binary();
        command.args(&self.flags).stdout(Stdio::piped()).stderr(log.unwrap());
        prepare(&mut command);
        let mut child = command.spawn().unwrap();
        let mut banner = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut banner).unwrap();
        let url = banner.split_whitespace().find(|word| word.starts_with("http://"));
        let url = url.unwrap_or_else(|| panic!("it did not start: {}", self.log())).to_owned();
        (Running::Process(child), url)
    }

    /// Shuts it down gracefully. The binary must then exit with success.
    pub async fn stop(&mut self) {
        self.stop_by(libc::SIGTERM).await;
    }

    pub async fn stop_by(&mut self, signal: i32) {
        match self.running.take() {
            Some(Running::Task { stop, task }) => {
                stop.send(()).unwrap();
                task.await.unwrap();
            }
            Some(Running::Process(child)) => {
                let status = terminate(child, signal).await;
                assert!(status.success(), "{status}: {}", self.log());
            }
            None => {}
        }
    }

    /// Kills the binary, with no chance to finish anything.
    pub fn kill(&mut self) {
        let Some(Running::Process(mut child)) = self.running.take() else {
            panic!("only a running binary can be killed");
        };
        child.kill().unwrap();
        child.wait().unwrap();
    }

    pub fn pid(&self) -> i32 {
        let Some(Running::Process(child)) = &self.running else { panic!("no binary is running") };
        child.id().cast_signed()
    }

    /// All that the binary has logged.
    pub fn log(&self) -> String {
        fs::read_to_string(self.data.folder().join("log")).unwrap()
    }
}

async fn terminate(mut child: Child, signal: i32) -> ExitStatus {
    // SAFETY: a signal to our own child, which has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id().cast_signed(), signal) }, 0);
    tokio::task::spawn_blocking(move || child.wait().unwrap()).await.unwrap()
}

impl Deref for Fray {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Fray {
    fn drop(&mut self) {
        if let Some(Running::Process(_)) = self.running {
            self.kill();
        }
    }
}
