//! Fray behind a real nginx, set up as the manual says.

use std::fs;

use tempfile::TempDir;

use super::{
    programs::{Daemon, free_port, installed, make_certificates},
    *,
};
use crate::support::{eventually, postgres::unprivileged_folder};

struct Nginx {
    port: u16,
    _daemon: Daemon,
    folder: TempDir,
}

impl Nginx {
    /// The manual's first block, after `edit`, which is also given the second.
    async fn before(fray: &Fray, edit: impl Fn(&str, &str) -> String) -> Option<Self> {
        let (program, folder, port) = (installed("nginx")?, unprivileged_folder(), free_port());
        make_certificates(folder.path())?;
        let manual = fs::read_to_string("docs/operations.md").unwrap();
        let mut blocks = manual.split("```nginx").skip(1).map(|b| b.split_once("```").unwrap().0);
        let site = edit(blocks.next().unwrap(), blocks.next().unwrap())
            .replace("listen 443", &format!("listen 127.0.0.1:{port}"))
            .replace("http://127.0.0.1:8080", &fray.url())
            .replace("/etc/ssl/", "")
            .replace("/var/log/nginx/", "");
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let temporary = temporary.map(|kind| format!("{kind}_temp_path temp;")).concat();
        let config = format!(
            "daemon off; master_process off; pid pid; error_log error.log; events {{}}\n\
             http {{ access_log access.log; gzip on; {temporary} {site} }}"
        );
        fs::write(folder.path().join("config"), config).unwrap();
        let args = ["-p", folder.path().to_str().unwrap(), "-c", "config", "-e", "error.log"];
        let _daemon = Daemon::start(&program, &args, folder.path(), port).await;
        Some(Self { port, _daemon, folder })
    }

    /// The answer's head and body.
    fn curl(&self, path: &str, args: &[&str]) -> String {
        let mut curl = Command::new("curl");
        curl.args(["-qsSi", "--noproxy", "*", "--cacert", "ca.pem"]).args(args);
        curl.arg(format!("https://localhost:{}{path}", self.port)).current_dir(&self.folder);
        let output = curl.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn log(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

fn as_it_is(site: &str, _: &str) -> String {
    site.into()
}

fn under_a_prefix(site: &str, prefixed: &str) -> String {
    format!("{}{prefixed}}}", site.split_once("location / ").unwrap().0)
}

#[tokio::test]
async fn no_log_holds_a_streams_token_while_fray_is_down() {
    let mut fray = Fray::spawn(Data::embedded(), &[]).await;
    let Some(plain) = Nginx::before(&fray, as_it_is).await else { return };
    let prefixed = Nginx::before(&fray, under_a_prefix).await.unwrap();
    assert!(plain.curl("/readyz", &[]).contains(r#""status":"ok""#));
    fray.stop().await;
    for (nginx, prefix) in [(plain, ""), (prefixed, "/fray")] {
        let path = format!("{prefix}{ENCOUNTERS}/ambush/stream?token=hunter2");
        assert!(nginx.curl(&path, &[]).contains(" 502"));
        eventually("it is logged", async || nginx.log("fray.log").contains("/stream\" 502")).await;
        for log in ["fray.log", "access.log", "error.log", "stderr"] {
            assert!(!nginx.log(log).contains("hunter2"), "{log}");
        }
    }
}

#[tokio::test]
async fn links_keep_a_prefix_and_a_compressed_page_is_cached() {
    let fray = Fray::spawn(Data::embedded(), &[]).await;
    let Some(nginx) = Nginx::before(&fray, under_a_prefix).await else { return };
    let header = |answer: &str, name: &str| {
        let mut lines = answer.lines().filter_map(|line| line.split_once(": "));
        lines.find(|(found, _)| found.eq_ignore_ascii_case(name)).unwrap().1.to_owned()
    };
    let key = format!("Authorization: Bearer {}", fray.secret.as_ref().unwrap());
    let setup = example("skysea").to_string();
    let created = nginx.curl(&format!("/fray{ENCOUNTERS}"), &["-H", &key, "-d", &setup]);
    assert!(nginx.curl(&header(&created, "location"), &["-f", "-H", &key]).contains("combatants"));

    for (path, link) in [
        ("/fray/", r#"<base href="/fray/">"#),
        ("/fray/page/main.js", "import"),
        ("/fray/docs", r#"<base href="/fray/docs/">"#),
        ("/fray/docs/swagger-initializer.js", r#""/fray/openapi.json""#),
        ("/fray/openapi.json", r#""servers":[{"url":"/fray"}]"#),
    ] {
        assert!(nginx.curl(path, &["-f"]).contains(link), "{path}");
    }

    let tag = header(&nginx.curl("/fray/", &["--compressed"]), "etag");
    assert!(tag.starts_with("W/"), "{tag}");
    assert!(nginx.curl("/fray/", &["-H", &format!("If-None-Match: {tag}")]).contains(" 304"));
}
