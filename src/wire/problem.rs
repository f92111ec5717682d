//! The one shape of every error.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    engine::primitives::{Code, Fact, Id, Name, Refusal},
    format::Unreadable,
};

/// An error, as RFC 9457 `application/problem+json`. A refused request has changed nothing.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Problem {
    /// A URI made from `code`.
    #[serde(rename = "type")]
    #[schema(examples("urn:fray:problem:insufficient_ap"))]
    pub kind: Box<str>,
    /// `code` in words.
    #[schema(examples("Insufficient AP"))]
    pub title: Box<str>,
    #[schema(examples(422))]
    pub status: u16,
    /// What to branch on. Codes are stable, and more may be added.
    #[schema(examples("insufficient_ap"))]
    pub code: &'static str,
    /// What went wrong, in the table's words.
    #[schema(examples("Strike costs 2 AP; Kira has 1."))]
    pub detail: Box<str>,
    /// The JSON pointer of the field at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pointer: Option<Box<str>>,
    /// The values that `detail` mentions, such as `needed` and `has`, or the `nearest` known name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facts: Option<Box<IndexMap<&'static str, Value>>>,
}

impl Problem {
    pub fn new(code: Code, detail: impl Into<Box<str>>) -> Self {
        Self {
            kind: format!("urn:fray:problem:{}", code.name).into(),
            title: title(code).into(),
            status: code.status,
            code: code.name,
            detail: detail.into(),
            pointer: None,
            facts: None,
        }
    }

    /// For stored or imported JSON that this Fray cannot read.
    pub fn unreadable(what: &str, cause: &Unreadable) -> Self {
        let problem = Self::new(Code::INVALID, format!("The {what} {cause}."));
        match cause {
            Unreadable::UnknownFormat(_) => problem.at("/format"),
            Unreadable::Malformed(_) => problem,
        }
    }

    /// Puts `path` in front of the pointer.
    pub fn at(self, path: impl std::fmt::Display) -> Self {
        let pointer = format!("{path}{}", self.pointer.unwrap_or_default());
        Self { pointer: Some(pointer.into()), ..self }
    }

    /// The same, for a problem that may be with no field at all.
    pub fn within(self, path: impl std::fmt::Display) -> Self {
        if self.pointer.is_some() { self.at(path) } else { self }
    }

    /// Words a refusal. `name_of` gives a combatant's name, unless the viewer may not know it.
    pub fn of<'a>(refusal: &'a Refusal, name_of: impl Fn(&'a Id) -> Option<&'a str>) -> Self {
        let mut facts = IndexMap::new();
        let mut words = Vec::new();
        for (key, fact) in &refusal.facts {
            let (value, text) = match fact {
                Fact::Combatant(id) => match name_of(id) {
                    Some(name) => (Value::from(&**id), name.to_owned()),
                    None => (Value::Null, "someone unseen".to_owned()),
                },
                Fact::Number(number) => (Value::from(*number), number.to_string()),
                Fact::Name(name) if *key == "action" => (Value::from(&**name), name.title()),
                Fact::Name(name) => (Value::from(&**name), name.words()),
                Fact::Text(text) => (Value::from(&**text), text.to_string()),
            };
            facts.insert(*key, value);
            words.push((*key, text));
        }
        Self {
            pointer: refusal.pointer.as_deref().map(Into::into),
            facts: (!facts.is_empty()).then(|| Box::new(facts)),
            ..Self::new(refusal.code, one_line(fill(refusal.template, &words)))
        }
    }
}

/// `not_your_turn` as `Not your turn`.
fn title(code: Code) -> String {
    if let Some(pool) = code.short_pool() {
        return format!("Insufficient {}", Name::from(pool).words());
    }
    let mut title = code.name.replace('_', " ");
    if let Some(initial) = title.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    title
}

/// For refusals that concern no encounter, and so no secret.
impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        Self::of(&refusal, |id| Some(id))
    }
}

/// Replaces each `{key}` in one pass, so that braces in people's text stay text.
pub fn fill(template: &str, words: &[(&str, impl AsRef<str>)]) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once('}').and_then(|(key, rest)| {
            words.iter().find(|(name, _)| *name == key).map(|(_, word)| [word.as_ref(), rest])
        });
        text.extend(known.unwrap_or(["{", piece]));
    }
    text
}

/// Keeps people's words from starting a line of their own in a chat log, or driving a terminal.
pub fn one_line(text: String) -> String {
    let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    // Looking at bytes first spares most sentences the decoding.
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        text
    } else {
        text.replace(breaks, " ")
    }
}
