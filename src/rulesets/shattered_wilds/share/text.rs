//! From a share string as it was pasted to its keys and values.

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use indexmap::IndexMap;

use crate::engine::primitives::{Code, Refusal, refusal};

/// Selecting a string by a double click leaves its padding behind.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A sheet's values, by key.
pub struct Lines {
    values: IndexMap<String, String>,
    /// The app's keys have one spelling, and it writes a backstory raw, so there a line such as
    /// `Class: Fighter` is prose. Only a sheet that was typed by hand is read in any case.
    is_from_the_app: bool,
}

impl Lines {
    pub fn of(share: &str) -> Result<Self, Refusal> {
        let text = String::from_utf8(decode(share)?)
            .unwrap_or_else(|latin| latin.into_bytes().into_iter().map(char::from).collect());
        let pairs = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
        let pairs = pairs.filter_map(|line| line.split_once(':'));
        let pairs = pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned()));
        let values: IndexMap<_, _> = pairs.filter(|(_, value)| !value.is_empty()).collect();
        let is_from_the_app = ["name", "Level"].iter().all(|key| values.contains_key(*key));
        Ok(Self { values, is_from_the_app })
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let any_case = || {
            self.values
                .iter()
                .rfind(|(own, _)| own.eq_ignore_ascii_case(key))
                .filter(|_| !self.is_from_the_app)
        };
        self.values.get(key).or_else(|| Some(any_case()?.1)).map(String::as_str)
    }

    /// The keys that start with `prefix`, each with its value.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let is_under = move |key: &str| {
            key.starts_with(prefix)
                || !self.is_from_the_app && key.to_lowercase().starts_with(prefix)
        };
        self.values
            .iter()
            .filter(move |(key, _)| is_under(key))
            .map(|(key, value)| (&**key, &**value))
    }
}

/// What mail, chat and editors put into or around a long word.
fn is_wrapping(character: char) -> bool {
    character.is_whitespace() || "\u{ad}\u{200b}\u{2060}\u{feff}`'\"‘’“”".contains(character)
}

fn decode(share: &str) -> Result<Vec<u8>, Refusal> {
    let symbols = share.chars().filter(|character| !is_wrapping(*character));
    let symbols = symbols.collect::<String>().replace('-', "+").replace('_', "/");
    let is_foreign = |symbol: &char| !symbol.is_ascii_alphanumeric() && !"+/=".contains(*symbol);
    if let Some(foreign) = symbols.chars().find(is_foreign) {
        return Err(refusal!(
            Code::INVALID,
            "It is not base64, which has no `{character}`. Paste it as the sheet app gives it.",
            character = &*foreign.escape_debug().to_string()
        ));
    }
    BASE64.decode(symbols).map_err(|_| {
        refusal!(Code::INVALID, "It is not whole base64. Check that all of it was copied, once.")
    })
}
