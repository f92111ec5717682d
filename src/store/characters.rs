//! Stored characters, by campaign, ruleset and id.

use super::{Change, Result, Shelf, Store};

impl<'a> Change<'a> {
    /// Takes a character from `old` to `new`, where `None` is not existing. Fails unless it is
    /// still as `old` has it.
    pub fn swap_character(
        shelf: Shelf,
        id: &'a str,
        old: Option<&'a [u8]>,
        new: Option<&'a [u8]>,
    ) -> Self {
        let named = |sql| shelf.statement(sql).text(id);
        let statement = match (old, new) {
            (None, _) => named(
                "INSERT INTO characters (campaign, ruleset, id, body) VALUES ($1, $2, $3, $4)
                 ON CONFLICT DO NOTHING",
            )
            .bytes(new),
            (Some(_), None) => {
                named("DELETE FROM characters WHERE campaign = $1 AND ruleset = $2 AND id = $3 AND body = $4")
                    .bytes(old)
            }
            (Some(_), Some(_)) => named(
                "UPDATE characters SET body = $5
                 WHERE campaign = $1 AND ruleset = $2 AND id = $3 AND body = $4",
            )
            .bytes(old)
            .bytes(new),
        };
        Self(vec![statement.required()])
    }
}

impl Store {
    pub async fn character(&self, shelf: Shelf, id: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT body FROM characters WHERE campaign = $1 AND ruleset = $2 AND id = $3";
        Ok(self.backend.fetch_one(shelf.statement(sql).text(id)).await?.map(|(body,)| body))
    }

    /// Ids and bodies in order of id, from just past `after`.
    pub async fn characters(
        &self,
        shelf: Shelf,
        after: &str,
        limit: i64,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let sql = "SELECT id, body FROM characters WHERE campaign = $1 AND ruleset = $2 AND id > $3
                   ORDER BY id LIMIT $4";
        self.backend.fetch(shelf.statement(sql).text(after).int(limit)).await
    }
}
