//! First answers to writes, kept with the write itself so that a retry can be given the same.

use super::{Change, Key, Result, Statement, Store};

/// What makes a request repeatable.
#[derive(Clone, Copy)]
pub(crate) struct Retry {
    /// A hash of the caller and its idempotency key.
    pub key: [u8; 16],
    /// A hash of what was asked.
    pub request: [u8; 16],
}

impl<'a> Change<'a> {
    /// Also keeps the answer, and fails if the retry key has been used.
    pub fn with_receipt(
        mut self,
        campaign: Key,
        retry: Option<&'a Retry>,
        answer: &'a [u8],
        now: i64,
    ) -> Self {
        if let Some(retry) = retry {
            let sql = "INSERT INTO receipts VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING";
            let keyed = Statement::new(sql).bytes(&retry.key[..]).bytes(&retry.request[..]);
            self.0.insert(0, keyed.bytes(answer).int(now).int(campaign).required());
        }
        self
    }
}

impl Store {
    /// The hash of the first request made under this retry key, and its answer.
    pub async fn receipt(&self, retry: &Retry) -> Result<Option<(Vec<u8>, Vec<u8>)>> {
        let sql = "SELECT request, answer FROM receipts WHERE retry_key = $1";
        self.backend.fetch_one(Statement::new(sql).bytes(&retry.key[..])).await
    }

    /// Forgets the answers given before `time`.
    pub async fn sweep_receipts(&self, time: i64) -> Result<()> {
        let sql = "DELETE FROM receipts
                   WHERE retry_key IN (SELECT retry_key FROM receipts WHERE at < $1 LIMIT 1000)";
        while self.backend.execute(Statement::new(sql).int(time)).await? > 0 {}
        Ok(())
    }
}
