//! The data of one test, which outlives the servers that run on it.

use std::{fmt, path::Path, sync::Arc};

use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor, sqlite::SqliteConnectOptions};
use tempfile::TempDir;

use super::postgres::Schema;

#[derive(Clone)]
pub struct Data {
    folder: Arc<TempDir>,
    url: Option<String>,
    _schema: Option<Arc<Schema>>,
}

impl Data {
    pub fn embedded() -> Self {
        let folder = tempfile::Builder::new().prefix("fray-test-").tempdir().unwrap();
        Self { folder: Arc::new(folder), url: None, _schema: None }
    }

    /// An empty Postgres schema, or `None` where there is no Postgres.
    pub async fn postgres() -> Option<Self> {
        let schema = Schema::new().await?;
        Some(Self { url: Some(schema.url()), _schema: Some(Arc::new(schema)), ..Self::embedded() })
    }

    /// A Postgres database that the test looks after itself.
    pub fn at(url: String) -> Self {
        Self { url: Some(url), ..Self::embedded() }
    }

    pub async fn both() -> Vec<Self> {
        [Self::embedded()].into_iter().chain(Self::postgres().await).collect()
    }

    /// Runs SQL on it, behind any server's back.
    pub async fn execute(&self, sql: String) {
        if let Some(url) = &self.url {
            return super::postgres::execute(url, sql).await;
        }
        let file = SqliteConnectOptions::new().filename(self.folder().join("fray.db"));
        let mut connection = file.connect().await.unwrap();
        connection.execute(AssertSqlSafe(sql)).await.unwrap();
        connection.close().await.unwrap();
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The flags that put a server on this data.
    pub fn flags(&self) -> Vec<String> {
        let folder = format!("--data-dir={}", self.folder().display());
        [folder]
            .into_iter()
            .chain(self.url.iter().map(|url| format!("--database-url={url}")))
            .collect()
    }
}

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.url.is_some() { "Postgres" } else { "the embedded store" })
    }
}
