//! The encounters in memory. The least recently used leave first, but never one that is in use.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use hashlink::LinkedHashMap;
use parking_lot::Mutex;

use super::cached_encounter::CachedEncounter;
use crate::store::{Key, Shelf};

/// How many encounters in use one insertion steps over, looking for one to let go.
const SEARCH: usize = 32;

pub(super) struct Cache {
    capacity: usize,
    /// In bytes.
    budget: usize,
    index: Mutex<Index>,
}

#[derive(Default)]
struct Index {
    /// The least recently used first.
    encounters: LinkedHashMap<Key, Held>,
    bytes: usize,
    names: HashMap<Shelf, HashMap<String, Key>>,
}

struct Held {
    cached: Arc<CachedEncounter>,
    used: Instant,
    bytes: usize,
}

impl Index {
    fn touch(&mut self, key: Key) -> Option<Arc<CachedEncounter>> {
        let Held { cached, used, .. } = self.encounters.to_back(&key)?;
        *used = Instant::now();
        Some(cached.clone())
    }

    fn remove(&mut self, key: Key) -> Option<Arc<CachedEncounter>> {
        let Held { cached, bytes, .. } = self.encounters.remove(&key)?;
        self.bytes -= bytes;
        let names = self.names.entry(cached.shelf()).or_default();
        if names.get(&cached.origin.id) == Some(&key) {
            names.remove(&cached.origin.id);
        }
        if names.is_empty() {
            self.names.remove(&cached.shelf());
        }
        Some(cached)
    }

    /// Takes out the oldest encounter, or sends it to the back if it is in use.
    fn retire_oldest(&mut self) -> Option<Arc<CachedEncounter>> {
        let (&key, Held { cached, .. }) = self.encounters.front()?;
        if Arc::strong_count(cached) == 1 {
            return self.remove(key);
        }
        self.touch(key);
        None
    }
}

impl Cache {
    pub fn new(capacity: usize, budget: usize) -> Self {
        Self { capacity, budget, index: Mutex::default() }
    }

    pub fn len(&self) -> usize {
        self.index.lock().encounters.len()
    }

    pub fn get(&self, key: Key) -> Option<Arc<CachedEncounter>> {
        self.index.lock().touch(key)
    }

    pub fn named(&self, shelf: Shelf, id: &str) -> Option<Arc<CachedEncounter>> {
        let mut index = self.index.lock();
        let key = *index.names.get(&shelf)?.get(id)?;
        index.touch(key)
    }

    /// Adds an encounter, and returns it or the one that another request has added meanwhile.
    pub fn insert(&self, cached: Arc<CachedEncounter>) -> Arc<CachedEncounter> {
        let mut index = self.index.lock();
        let names = index.names.entry(cached.shelf()).or_default();
        names.insert(cached.origin.id.clone(), cached.key);
        if let Some(known) = index.touch(cached.key) {
            return known;
        }
        index
            .encounters
            .insert(cached.key, Held { cached: cached.clone(), used: Instant::now(), bytes: 0 });
        drop(index);
        self.reweigh(&cached);
        cached
    }

    /// Notes how large an encounter is now, and makes room for it.
    pub fn reweigh(&self, cached: &CachedEncounter) {
        let bytes = cached.size().memory();
        // Declared first, so that they are freed after the lock is let go.
        let mut retired = Vec::new();
        let mut index = self.index.lock();
        let Some(held) = index.encounters.get_mut(&cached.key) else { return };
        let before = std::mem::replace(&mut held.bytes, bytes);
        index.bytes = index.bytes + bytes - before;
        let mut in_use = 0;
        while (index.encounters.len() > self.capacity || index.bytes > self.budget)
            && in_use < SEARCH
        {
            match index.retire_oldest() {
                Some(oldest) => retired.push(oldest),
                None => in_use += 1,
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.index.lock().bytes
    }

    /// Drops a deleted encounter, and tells its followers.
    pub fn forget(&self, cached: &CachedEncounter) {
        cached.mark_deleted();
        self.index.lock().remove(cached.key);
    }

    /// Lets go of the encounters that nobody has used for `idle`.
    pub fn retire_idle(&self, idle: Duration) {
        let mut retired = Vec::new();
        let mut index = self.index.lock();
        for _ in 0..index.encounters.len() {
            if index.encounters.front().is_none_or(|(_, held)| held.used.elapsed() < idle) {
                break;
            }
            retired.extend(index.retire_oldest());
        }
    }

    /// The encounters that someone follows, of `keys` or else of all.
    pub fn followed(
        &self,
        keys: Option<impl IntoIterator<Item = Key>>,
    ) -> Vec<Arc<CachedEncounter>> {
        let encounters = &self.index.lock().encounters;
        let followed = |Held { cached, .. }: &Held| cached.is_followed().then(|| cached.clone());
        match keys {
            Some(keys) => {
                keys.into_iter().filter_map(|key| followed(encounters.get(&key)?)).collect()
            }
            None => encounters.values().filter_map(followed).collect(),
        }
    }
}
