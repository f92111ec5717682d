//! The ids that stand in URLs.

use super::refusal::{Code, Refusal, refusal};

pub(in crate::engine) const LONGEST_ID: usize = 128;

/// Refuses an id that would not stand in a URL as it is.
pub fn check_id(id: &str) -> Result<(), Refusal> {
    let plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    if plain && id.len() <= LONGEST_ID && id.bytes().any(|byte| byte != b'.') {
        return Ok(());
    }
    Err(refusal!(
        Code::INVALID,
        "An id is 1 to {most} ASCII letters, digits, `-`, `_` and `.`.",
        most = LONGEST_ID
    ))
}

/// A name as an id of at most `longest` characters: `Kira O'Dóna` is `kira-odona`.
pub fn slug(name: &str, longest: usize) -> Option<String> {
    let ascii = deunicode::deunicode(name).to_ascii_lowercase().replace('\'', "");
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(longest).collect();
    (!slug.is_empty()).then(|| slug.trim_end_matches('-').into())
}
