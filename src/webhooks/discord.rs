//! Messages for a Discord channel's webhook.

use serde_json::{Value, json};
use url::Url;

/// Discord's limit on `content`. It is counted here in UTF-16 units, which is never less than Discord's count.
const LONGEST: usize = 2000;
const MOST_MENTIONS: usize = 100;
/// The flag that keeps links from unfolding.
const SUPPRESS_EMBEDS: u32 = 1 << 2;
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// Someone to call.
pub struct Call {
    pub name: String,
    pub kind: String,
    pub users: Vec<String>,
}

/// With `wait`, Discord answers only once it has stored the message.
pub fn waiting(mut url: Url) -> Url {
    let others: Vec<_> =
        url.query_pairs().into_owned().filter(|(name, _)| name != "wait").collect();
    url.query_pairs_mut().clear().extend_pairs(others).append_pair("wait", "true");
    url
}

/// The bodies that tell `lines` under a title, and then call whoever is awaited.
pub fn messages(title: &str, lines: &[String], calls: &[Call]) -> Vec<Value> {
    let mut draft = Draft::default();
    draft.add_line(format!("**{}**", escape(title)), &[]);
    lines.iter().for_each(|line| draft.add_line(escape(line), &[]));
    for Call { name, kind, users } in calls {
        let users = &users[..users.len().min(MOST_MENTIONS / 4)];
        let mentions: String = users.iter().map(|user| format!(" <@{user}>")).collect();
        draft.add_line(format!("Waiting for {} ({}){mentions}", escape(name), escape(kind)), users);
    }
    draft.finish();
    draft.finished
}

#[derive(Default)]
struct Draft {
    finished: Vec<Value>,
    content: String,
    users: Vec<String>,
}

impl Draft {
    /// A line is cut only if it is too long for a message of its own, and never within an escape.
    fn add_line(&mut self, line: String, users: &[String]) {
        let mut length = self.content.encode_utf16().count();
        if length + 1 + line.encode_utf16().count() > LONGEST
            || self.users.len() + users.len() > MOST_MENTIONS
        {
            self.finish();
            length = 0;
        }
        self.content.extend((length > 0).then_some('\n'));
        let mut letters = line.chars();
        while let Some(letter) = letters.next() {
            let escaped = (letter == '\\').then(|| letters.next()).flatten();
            let width = letter.len_utf16() + escaped.map_or(0, char::len_utf16);
            if length + width > LONGEST {
                self.finish();
                length = 0;
            }
            self.content.extend([letter].into_iter().chain(escaped));
            length += width;
        }
        self.users.extend_from_slice(users);
    }

    fn finish(&mut self) {
        let (content, mut users) =
            (std::mem::take(&mut self.content), std::mem::take(&mut self.users));
        users.sort_unstable();
        users.dedup();
        if !content.trim().is_empty() {
            self.finished.push(json!({"content": content, "allowed_mentions": {"parse": [], "users": users}, "flags": SUPPRESS_EMBEDS}));
        }
    }
}

/// Keeps people's words from becoming markup, links or mentions.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (index, letter) in text.char_indices() {
        if "\\*_~`|<>[]#".contains(letter) || index == 0 && letter == '-' {
            escaped.push('\\');
        }
        escaped.push(if letter.is_control() { ' ' } else { letter });
        if letter == '@' || text[index..].starts_with("://") {
            escaped.push(ZERO_WIDTH_SPACE);
        }
    }
    escaped
}
