//! An encounter's tokens, by their hashes. Each change raises the encounter's `seats` revision.

use super::{Change, Key, Result, Statement, Store};

impl<'a> Change<'a> {
    /// Stores a token's seat, or with `None` revokes it. Fails unless the tokens are still at
    /// revision `seats`. `member` is the hash of a member's token that it is not to outlive.
    pub fn set_token(
        key: Key,
        seats: i64,
        hash: &'a [u8],
        seat: Option<&'a [u8]>,
        member: Option<&'a [u8]>,
    ) -> Self {
        let raise = "UPDATE encounters SET seats = seats + 1 WHERE encounter = $1 AND seats = $2";
        let upsert = "INSERT INTO tokens VALUES ($1, $2, $3, $4)
                      ON CONFLICT (encounter, hash) DO UPDATE SET seat = excluded.seat,
                          member = coalesce(excluded.member, tokens.member)";
        let write = match seat {
            Some(seat) => Statement::new(upsert).int(key).bytes(hash).bytes(seat).bytes(member),
            None => revoke(key, hash),
        };
        Self(vec![Statement::new(raise).int(key).int(seats).required(), write])
    }

    /// Revokes the tokens that are not to outlive a member's.
    pub fn revoke_tokens_of(member: &'a [u8]) -> Self {
        let raise = "UPDATE encounters SET seats = seats + 1
                     WHERE encounter IN (SELECT encounter FROM tokens WHERE member = $1)";
        Self(
            [raise, "DELETE FROM tokens WHERE member = $1"]
                .map(|sql| Statement::new(sql).bytes(member))
                .into(),
        )
    }

    /// Also revokes these tokens.
    pub fn revoking(mut self, key: Key, hashes: &[&'a [u8]]) -> Self {
        self.0.extend(hashes.iter().map(|hash| revoke(key, hash)));
        self
    }
}

fn revoke(key: Key, hash: &[u8]) -> Statement<'_> {
    Statement::new("DELETE FROM tokens WHERE encounter = $1 AND hash = $2").int(key).bytes(hash)
}

impl Store {
    /// Every token's hash and seat.
    pub async fn tokens(&self, key: Key) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let sql = "SELECT hash, seat FROM tokens WHERE encounter = $1";
        self.backend.fetch(Statement::new(sql).int(key)).await
    }

    /// One token's seat, if it and its encounter exist.
    pub async fn token(&self, key: Key, hash: &[u8]) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT seat FROM tokens t JOIN encounters e ON e.encounter = t.encounter
                   WHERE t.encounter = $1 AND hash = $2";
        let row = self.backend.fetch_one(Statement::new(sql).int(key).bytes(hash)).await?;
        Ok(row.map(|(seat,)| seat))
    }
}
