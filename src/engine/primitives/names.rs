//! The three kinds of short text: a combatant's id, a rule's name, and words for people.

use std::{borrow::Borrow, fmt, ops::Deref};

use serde::{Deserialize, Deserializer, Serialize};
use smol_str::SmolStr;
use utoipa::ToSchema;

/// A combatant's id, such as `kira` or `goblin-2`. It is never reused within an encounter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[schema(as = CombatantId, value_type = String, examples("kira"))]
pub struct Id(SmolStr);

/// The `snake_case` name of an action, pool, condition or other rule. `Off Guard` and
/// `off-guard` are read as `off_guard`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
#[schema(value_type = String)]
pub struct Name(SmolStr);

/// Words for people to read, kept exactly as given.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[schema(value_type = String)]
pub struct Label(SmolStr);

macro_rules! text {
    ($($kind:ident),*) => {$(
        impl Deref for $kind {
            type Target = str;
            #[inline]
            fn deref(&self) -> &str {
                &self.0
            }
        }
        impl Borrow<str> for $kind {
            #[inline]
            fn borrow(&self) -> &str {
                &self.0
            }
        }
        impl PartialEq<str> for $kind {
            #[inline]
            fn eq(&self, other: &str) -> bool {
                is_same(&self.0, other)
            }
        }
        impl PartialEq<&str> for $kind {
            #[inline]
            fn eq(&self, other: &&str) -> bool {
                is_same(&self.0, other)
            }
        }
        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    )*};
}
text!(Id, Name, Label);

/// Most names that differ do so in length or at an end, which saves a call to compare them.
#[inline]
fn is_same(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    a.len() == b.len() && a.first() == b.first() && a.last() == b.last() && (a.len() <= 2 || a == b)
}

/// Rules name things all the time, mostly by literals, for which this folds to a constant.
#[inline]
fn small(text: &str) -> SmolStr {
    const INLINE_BYTES: usize = 23;
    if text.len() <= INLINE_BYTES { SmolStr::new_inline(text) } else { text.into() }
}

impl From<&str> for Id {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<&str> for Label {
    #[inline]
    fn from(text: &str) -> Self {
        Self(small(text))
    }
}

impl From<&Name> for Label {
    fn from(name: &Name) -> Self {
        Self(name.0.clone())
    }
}

impl From<&str> for Name {
    #[inline]
    fn from(text: &str) -> Self {
        if text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')) {
            return Self(small(text));
        }
        Self::respell(text)
    }
}

impl Name {
    #[cold]
    fn respell(text: &str) -> Self {
        let words = text.split(|c: char| c == '-' || c.is_whitespace());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        Self(words.join("_").to_lowercase().into())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SmolStr::deserialize(deserializer).map(|text| Self::from(text.as_str()))
    }
}

impl Name {
    /// `leaf_on_the_wind` as `Leaf on the Wind`.
    pub fn title(&self) -> String {
        let last = self.0.matches('_').count();
        let mut title = String::with_capacity(self.0.len());
        for (index, word) in self.0.split('_').enumerate() {
            let mut letters = word.chars();
            if index > 0 {
                title.push(' ');
            }
            if !((1..last).contains(&index) && matches!(word, "of" | "on" | "the")) {
                title.extend(letters.next().into_iter().flat_map(char::to_uppercase));
            }
            title.push_str(letters.as_str());
        }
        title
    }

    /// `side_step` as `side step`; a two-letter name is an abbreviation, so `ap` is `AP`.
    pub fn words(&self) -> String {
        let is_short = self.0.len() <= 2 && self.0.bytes().all(|byte| byte.is_ascii_alphabetic());
        if is_short { self.0.to_uppercase() } else { self.0.replace('_', " ") }
    }
}

/// A map's key as one step of a JSON pointer.
pub fn pointer_token(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}
