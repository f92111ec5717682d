//! Holds an export to its limits before it is parsed, since a tree of JSON can take eighty times
//! the memory of its text.

use crate::{Settings, engine::primitives::Refusal};

/// A record holds what a request held, a few levels further in.
pub(super) const EXTRA_DEPTH: usize = 16;

/// The level of the list of entries.
const ENTRIES: usize = 2;

/// Says whether the whole is small enough to make a tree of. It leaves the syntax to the parser.
pub(super) fn export(text: &str, settings: &Settings) -> Result<bool, Refusal> {
    let (most_values, most_depth) = (
        settings.max_body_bytes.max(settings.limits().encounter_bytes / 4),
        settings.max_json_depth + EXTRA_DEPTH,
    );
    let (mut depth, mut entry, mut values, mut all_values) = (0_usize, 0, 0, 0);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => skip_string(&mut bytes),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' if depth == ENTRIES => {
                (entry, values, all_values) = (entry + 1, 0, all_values + 1);
                // One past the limit is the entry that ended a full encounter.
                Refusal::within("entries in an encounter", entry, settings.max_entries)
                    .map_err(|refusal| refusal.at("/entries"))?;
            }
            b',' | b'[' | b'{' => {
                depth += usize::from(byte != b',');
                (values, all_values) = (values + 1, all_values + 1);
                Refusal::within("JSON nesting in an import", depth, most_depth)
                    .and_then(|()| Refusal::within("JSON values in an entry", values, most_values))
                    .map_err(|refusal| refusal.at(format_args!("/entries/{entry}")))?;
            }
            _ => {}
        }
    }
    Ok(all_values <= settings.body_values())
}

fn skip_string(bytes: &mut impl Iterator<Item = u8>) {
    while let Some(byte) = bytes.next().filter(|byte| *byte != b'"') {
        if byte == b'\\' {
            bytes.next();
        }
    }
}
