//! Tidying up: idle encounters leave memory, and old receipts and deleted logs leave the store.

use std::{sync::Arc, time::Duration};

use super::{Referee, Result, millis, now};

const ROUND: Duration = Duration::from_secs(60);
/// No append that raced a delete is still on its way after this long.
const TOMBSTONE_LIFETIME: Duration = Duration::from_secs(600);

/// How long a feed goes on telling that a fight was deleted.
const NEWS_OF_DELETION: Duration = Duration::from_secs(30 * 86_400);

impl Referee {
    pub(super) async fn do_chores(self: Arc<Self>) {
        tokio::join!(self.tidy(), self.store.checkpoint_when_idle());
    }

    async fn tidy(&self) {
        let pause = ROUND.min(self.settings.cache_idle).min(self.settings.retry_window);
        loop {
            tokio::time::sleep(pause).await;
            self.cache.retire_idle(self.settings.cache_idle);
            self.campaigns.retire_unused();
            // A failure has been logged, and the next round takes up what is left.
            let _ = self.sweep().await;
        }
    }

    async fn sweep(&self) -> Result<()> {
        self.store.sweep_receipts(now() - millis(self.settings.retry_window)).await?;
        self.store.sweep_notices(now() - millis(NEWS_OF_DELETION)).await?;
        Ok(self.store.sweep_tombstones(now() - millis(TOMBSTONE_LIFETIME)).await?)
    }
}
