//! Bytes to text: UTF-8, or UTF-16 as Windows saves it, with or without a byte-order mark.

use std::{borrow::Cow, str::Utf8Error};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::half_a_character;
use crate::engine::primitives::{Code, Refusal, refusal};

const BYTE_ORDER_MARK: char = '\u{feff}';

pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Refusal> {
    // JSON starts with an ASCII character, so the zeros around it give the encoding away.
    match bytes {
        [0xff, 0xfe, 0, 0, ..]
        | [0, 0, 0xfe, 0xff, ..]
        | [1..=0xff, 0, 0, 0, ..]
        | [0, 0, 0, 1..=0xff, ..] => {
            Err(refusal!(Code::MALFORMED, "The body looks like UTF-32. Save it as UTF-8."))
        }
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => {
            Err(refusal!(Code::MALFORMED, "The body is compressed. Send the JSON itself."))
        }
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => utf16(bytes, UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => utf16(bytes, UTF_16BE),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Ok(text.trim_start_matches(BYTE_ORDER_MARK).into()),
            Err(error) => Err(not_utf8(bytes, error)),
        },
    }
}

fn utf16(bytes: &[u8], encoding: &'static Encoding) -> Result<Cow<'static, str>, Refusal> {
    if !bytes.len().is_multiple_of(2) {
        return Err(refusal!(
            Code::MALFORMED,
            "The body is UTF-16 with a byte missing. With curl, send it by `--data-binary`, not `-d`."
        ));
    }
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    Ok(text.ok_or_else(half_a_character)?.trim_start_matches(BYTE_ORDER_MARK).to_owned().into())
}

/// An 8-bit code page cannot be told from another, so this names the likeliest and does not guess.
fn not_utf8(bytes: &[u8], error: Utf8Error) -> Refusal {
    let (good, bad) = bytes.split_at_checked(error.valid_up_to()).unwrap_or_default();
    if let [0xed, 0xa0..=0xbf, 0x80..=0xbf, ..] = bad {
        return half_a_character();
    }
    let byte = bad.first().copied().unwrap_or_default();
    refusal!(
        Code::MALFORMED,
        "The body is not UTF-8: line {line} has the byte {byte}, which is `{character}` in Windows-1252. Save it as UTF-8.",
        line = good.split(|byte| *byte == b'\n').count(),
        byte = &*format!("{byte:#04x}"),
        character = &*WINDOWS_1252.decode_without_bom_handling(&[byte]).0,
    )
}
