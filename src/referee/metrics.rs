//! The figures that Prometheus scrapes.

use std::time::Duration;

use prometheus_client::{
    encoding::{EncodeLabelSet, text::encode},
    metrics::{
        counter::Counter,
        family::Family,
        gauge::{ConstGauge, Gauge},
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

use super::{Referee, Result, failure};

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Served {
    method: &'static str,
    route: String,
    status: u16,
}

pub(crate) struct Metrics {
    requests: Family<Served, Histogram>,
    pub(super) entries: Counter,
    pub(super) conflicts: Counter,
    pub(super) due_moves: Counter,
    pub(super) loads: Counter,
    pub(super) streams: Gauge,
    pub(super) busy_workers: Gauge,
    pub(super) greatest_effort: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            requests: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.000_25, 2.0, 16))
            }),
            entries: Counter::default(),
            conflicts: Counter::default(),
            due_moves: Counter::default(),
            loads: Counter::default(),
            streams: Gauge::default(),
            busy_workers: Gauge::default(),
            greatest_effort: Gauge::default(),
        }
    }
}

impl Metrics {
    pub fn served(&self, method: &'static str, route: &str, status: u16, took: Duration) {
        let served = Served { method, route: route.to_owned(), status };
        self.requests.get_or_create(&served).observe(took.as_secs_f64());
    }
}

impl Referee {
    /// The metrics, as OpenMetrics text.
    pub fn report(&self) -> Result<String> {
        let Metrics {
            requests,
            entries,
            conflicts,
            due_moves,
            loads,
            streams,
            busy_workers,
            greatest_effort,
        } = &self.metrics;
        let gauge = |count: usize| ConstGauge::new(count as i64);
        let mut all = Registry::with_prefix("fray");
        all.register("request_seconds", "Time until an answer began", requests.clone());
        all.register("entries", "Entries committed", entries.clone());
        all.register("conflicts", "Appends that lost a race or repeated a key", conflicts.clone());
        all.register("due_moves", "Deadlines enforced and automatic moves made", due_moves.clone());
        all.register("cold_loads", "Encounters read into memory", loads.clone());
        all.register("open_streams", "Streams and long polls", streams.clone());
        all.register("cached_encounters", "Encounters in memory", gauge(self.cache.len()));
        all.register(
            "cached_bytes",
            "Memory that those hold, as estimated",
            gauge(self.cache.bytes()),
        );
        all.register("busy_workers", "Jobs running off the async runtime", busy_workers.clone());
        all.register(
            "greatest_effort",
            "The most effort that one such job has taken",
            greatest_effort.clone(),
        );
        all.register("queued_writes", "Entries waiting to commit", gauge(self.store.queued()));
        let mut text = String::new();
        encode(&mut text, &all).map_err(failure)?;
        Ok(text)
    }
}
