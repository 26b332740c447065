//! Small pieces of the sentences that mustcov writes.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::LazyLock;

use regex::Regex;

/// `1 clause`, `2 clauses`, `3 families`.
pub fn count(number: usize, noun: &str) -> String {
    if number == 1 {
        return format!("1 {noun}");
    }
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{number} {stem}ies"),
        _ => format!("{number} {noun}s"),
    }
}

/// `a, b, c`.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// `a, b and 3 more`.
pub fn first_few<T: Display>(items: impl ExactSizeIterator<Item = T>, most: usize) -> String {
    match items.len().saturating_sub(most) {
        0 => list(items),
        more => format!("{} and {more} more", list(items.take(most))),
    }
}

/// The first `most` characters of the text, with an ellipsis if there were more.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()).into(),
        None => text.into(),
    }
}

/// The text with U+FFFD for each character that could drive a terminal, or that XML forbids.
///
/// Tabs stay, and so do line endings in LF or CRLF.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |(at, c): (usize, char)| match c {
        '\n' | '\t' => false,
        '\r' => !text[at..].starts_with("\r\n"),
        _ => c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'),
    };
    if !may_need_replacing(text) || !text.char_indices().any(is_unsafe) {
        return text.into();
    }
    text.char_indices()
        .map(|(at, c)| if is_unsafe((at, c)) { char::REPLACEMENT_CHARACTER } else { c })
        .collect()
}

/// The text with a backslash wherever a CI runner that reads the log would take users' text for a command.
pub fn without_commands(text: &str) -> Cow<'_, str> {
    // GitHub takes `::` after white space at the start of a line, and `##[` anywhere. Azure takes `##vso[`.
    static COMMANDS: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?m)^((?:[^\S\n]|\x1B\[[0-9;]*m)*)(::)|(##(?:vso)?)(\[)").ok());
    let may_hold_one = text.contains("::") || text.contains("##");
    match may_hold_one.then(|| COMMANDS.as_ref()).flatten() {
        Some(commands) => commands.replace_all(text, r"$1$3\$2$4"),
        None => text.into(),
    }
}

/// Whole pages pass through here. A fold has no early exit, so the compiler can test many bytes at once.
fn may_need_replacing(text: &str) -> bool {
    // In UTF-8, these bytes lead the controls from U+0080 on, and the two characters that XML forbids.
    let bytes = text.as_bytes();
    let mut wide = memchr::memchr2_iter(0xC2, 0xEF, bytes);
    let is_control = |byte: u8| (byte < b' ' && byte != b'\n' && byte != b'\t') || byte == 0x7F;
    wide.any(|at| matches!(bytes[at..], [0xC2, ..0xA0, ..] | [0xEF, 0xBF, ..]))
        || text.bytes().fold(false, |found, byte| found | is_control(byte))
}

/// The text as one argument of a command that the user can paste.
pub fn argument(text: &str) -> Cow<'_, str> {
    shlex::try_quote(text).unwrap_or_else(|_| text.replace('\0', "").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_properly() {
        assert_eq!(
            [count(1, "check"), count(0, "check"), count(2, "family")],
            ["1 check", "0 checks", "2 families"]
        );
    }

    #[test]
    fn no_line_is_a_workflow_command() {
        let text = "a::b\n::error::c\n \u{1B}[1m\t::stop\nd ##[error]e ##vso[f]";
        assert_eq!(
            without_commands(text),
            "a::b\n\\::error::c\n \u{1B}[1m\t\\::stop\nd ##\\[error]e ##vso\\[f]"
        );
    }

    #[test]
    fn an_argument_survives_a_shell() {
        let hostile = "0002: it's $(rm) `x`";
        assert_eq!(shlex::split(&argument(hostile)), Some(vec![hostile.to_owned()]));
    }
}
