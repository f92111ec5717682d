//! Something that is worked out once from what holds it.

use std::sync::OnceLock;

/// It is no part of what its holder is, so any two are equal.
#[derive(Clone, Debug)]
pub struct Cached<T>(OnceLock<T>);

impl<T> Cached<T> {
    #[inline]
    pub fn get_or_init(&self, work_out: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(work_out)
    }
}

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> From<T> for Cached<T> {
    fn from(value: T) -> Self {
        Self(value.into())
    }
}

impl<T> PartialEq for Cached<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
