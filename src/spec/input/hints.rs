//! Says why some text is not JSON, in terms of what people and their tools do to it.

use serde_json::Error;

use super::half_a_character;
use crate::engine::primitives::{Code, Refusal, refusal};

pub fn explain(text: &str, error: &Error) -> Refusal {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    if cause.contains("surrogate") || cause == "unexpected end of hex escape" {
        return half_a_character();
    }
    let (before, rest) = split_at_error(text, error);
    let hint = if error.is_eof() { None } else { whole_body(text).or(spot(cause, before, rest)) };
    let unfinished = "it ends too soon; a closing quote or bracket is missing";
    let line = before.rsplit('\n').next().unwrap_or_default();
    refusal!(
        Code::MALFORMED,
        "The body is not JSON (line {line}, column {column}): {cause}.",
        line = before.split('\n').count(),
        column = line.chars().count() + 1,
        cause = hint.unwrap_or(if error.is_eof() { unfinished } else { cause }),
    )
}

/// The text before the character that the parser stopped at, and the text from it on.
fn split_at_error<'a>(text: &'a str, error: &Error) -> (&'a str, &'a str) {
    let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = (lines.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
    text.split_at(text.floor_char_boundary(offset))
}

/// Mistakes that show in the body as a whole.
fn whole_body(text: &str) -> Option<&'static str> {
    let text = text.trim();
    let is_object = text.trim_start_matches('\'').starts_with('{');
    if is_object && text.contains(':') && !text.contains(['"', '“', '”']) && !text.contains("':")
    {
        Some(
            "it has no double quotes, so a shell may have removed them; put the JSON in a file and send it with `--data-binary @file`",
        )
    } else if text.starts_with("'{") {
        Some("it is wrapped in single quotes, which the Windows command prompt does not remove")
    } else if text.starts_with("{\\\"") {
        Some("its quotes have backslashes before them, which this shell does not need")
    } else if text.starts_with("```") {
        Some("it is wrapped in a Markdown code fence")
    } else if text.starts_with("--") {
        Some("it is a form upload; send the JSON itself as the body")
    } else if !text.contains('{') && text.ends_with(".json") {
        Some("it is the name of a file; curl sends a file's contents with `--data-binary @file`")
    } else if !text.contains('{') && text.contains('=') {
        Some("it is form data; send a JSON object")
    } else {
        None
    }
}

/// Mistakes that show where the parser stopped.
fn spot(cause: &str, before: &str, rest: &str) -> Option<&'static str> {
    const CURLY: &str = "it has a curly quote where JSON needs a straight one (\")";
    let first = rest.chars().next()?;
    let word_start = before.trim_end_matches(char::is_alphabetic).len();
    let in_word = first.is_alphabetic() || word_start < before.len();
    Some(match first {
        _ if cause == "trailing comma" => "JSON allows no comma before a closing bracket",
        _ if cause == "invalid escape" => "a backslash in text must be doubled (\\\\)",
        _ if cause == "number out of range" => "a number is too large",
        _ if cause == "invalid number" => {
            "a number has a leading zero, or no digit after its point"
        }
        _ if cause.starts_with("control character") => {
            "text runs over a line break or holds a tab; close its quote, or write \\n or \\t"
        }
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => CURLY,
        '\'' => "JSON takes double quotes, not single ones",
        '/' | '#' => "JSON allows no comments",
        '−' | '–' | '—' => "a negative number takes a plain hyphen (-)",
        _ if ["NaN", "Infinity"].iter().any(|word| rest.starts_with(word)) => {
            "JSON has no NaN or Infinity"
        }
        '+' => "a number takes no plus sign",
        '\u{200b}' | '\u{feff}' => "it has an invisible character outside quotes",
        _ if first.is_whitespace() && !first.is_ascii() => {
            "it has a no-break or other special space outside quotes"
        }
        _ if cause == "trailing characters" => "something follows the end; send one JSON object",
        _ if cause == "key must be a string" => "a field's name needs double quotes",
        _ if cause.starts_with("expected `,`") && first == '"' => "a comma is missing",
        _ if matches!(cause, "expected value" | "expected ident") && in_word => {
            "text needs double quotes, and the only bare words are true, false and null"
        }
        _ => return None,
    })
}
