//! Plain text: its words, its white space, and spans of it.

use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use memchr_n::MemchrN;
use serde::de::{Deserializer, Visitor};

/// A search for any of some bytes.
pub type Signs = LazyLock<MemchrN>;

/// Some bytes, for asking of one at a time whether it is among them.
pub struct ByteSet([bool; 256]);

/// For going through all the lines of a text, where `memchr` would start anew for each.
pub static LINE_BREAKS: Signs = Signs::new(|| MemchrN::new(b"\n"));

const ALPHANUMERIC: &ByteSet =
    &ByteSet::of(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
/// What a name in code is made of, as far as that is ASCII.
pub const IN_NAME: &ByteSet =
    &ByteSet::of(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_");

impl ByteSet {
    pub const fn of(mut bytes: &[u8]) -> Self {
        let mut table = [false; 256];
        while let [byte, rest @ ..] = bytes {
            table[*byte as usize] = true;
            bytes = rest;
        }
        Self(table)
    }

    pub fn holds(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }
}

/// The characters that start with one of these bytes, and their offsets. It is much quicker than decoding them all.
pub fn chars_at<'a>(starts: &'a MemchrN, text: &'a str) -> impl Iterator<Item = (usize, char)> {
    starts.iter(text.as_bytes()).filter_map(|at| Some((at, text.get(at..)?.chars().next()?)))
}

/// The text with each stretch of white space as one space, and none at its ends.
pub fn fold(text: &str) -> String {
    let text = text.trim();
    if is_folded(text) {
        return text.to_owned();
    }
    let mut folded = String::with_capacity(text.len());
    for word in between_spaces(text) {
        if !folded.is_empty() {
            folded.push(' ');
        }
        folded.push_str(word);
    }
    folded
}

/// Whether the text is printable ASCII with single spaces. Written without early exits so that it vectorises.
pub fn is_folded(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_odd = bytes.iter().fold(false, |found, byte| found | !(b' '..=b'~').contains(byte));
    !is_odd && !has_two_spaces(text)
}

pub fn has_two_spaces(text: &str) -> bool {
    let pairs = text.as_bytes().iter().zip(text.as_bytes().get(1..).unwrap_or_default());
    pairs.fold(false, |found, (a, b)| found | ((*a == b' ') & (*b == b' ')))
}

/// What `split_whitespace` gives, at several times its speed on ASCII.
pub fn between_spaces(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let graphic = rest.bytes().position(|byte| !byte.is_ascii_graphic()).unwrap_or(rest.len());
        if rest.as_bytes().get(graphic).is_some_and(u8::is_ascii_whitespace) {
            return Some(take(&mut rest, graphic));
        }
        rest = rest.trim_start();
        let length = rest.find(char::is_whitespace).unwrap_or(rest.len());
        (length > 0).then(|| take(&mut rest, length))
    })
}

/// Whether the character belongs to a script that puts no spaces between words.
pub fn is_unspaced_script(c: char) -> bool {
    matches!(c, '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF00}'..='\u{FFEF}' | '\u{20000}'..='\u{3FFFF}')
}

/// The words of a text. In a script without spaces each character counts as one.
pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        // Most words are ASCII, and going by bytes is several times as fast.
        rest = &rest[rest.bytes().position(|byte| ALPHANUMERIC.holds(byte) || !byte.is_ascii())?..];
        let ascii = rest.bytes().position(|byte| !ALPHANUMERIC.holds(byte)).unwrap_or(rest.len());
        if rest.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
            return Some(take(&mut rest, ascii));
        }
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = rest.chars().next()?;
        let length = rest.find(|c: char| !c.is_alphanumeric() || is_unspaced_script(c)).unwrap_or(rest.len());
        Some(take(&mut rest, length.max(first.len_utf8())))
    })
}

fn take<'a>(rest: &mut &'a str, length: usize) -> &'a str {
    let (taken, after) = rest.split_at(length);
    *rest = after;
    taken
}

/// Source code, cut into words, strings with their quotes, and single characters. A quote that is not closed within
/// `longest_string` bytes opens no string.
pub fn code_tokens(mut rest: &str, longest_string: usize) -> impl Iterator<Item = &str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    std::iter::from_fn(move || {
        let ascii = rest.bytes().position(|byte| !IN_NAME.holds(byte)).unwrap_or(rest.len());
        let length = match (ascii, rest.as_bytes().get(ascii)) {
            (0, None) => return None,
            (0, Some(b'"' | b'\'')) => string_length(rest.as_bytes(), longest_string).unwrap_or(1),
            (_, None | Some(..0x80)) => ascii.max(1),
            _ => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()).max(rest.chars().next()?.len_utf8()),
        };
        Some(take(&mut rest, length))
    })
}

/// The text starts with a quote.
fn string_length(text: &[u8], longest: usize) -> Option<usize> {
    let mut at = 1;
    while at < longest {
        match *text.get(at)? {
            b'\\' => at += 2,
            byte if byte == text[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
    None
}

/// Reads a string for serde without copying it. `fault` is the error where `parse` gives nothing.
pub fn parsed<'de, D: Deserializer<'de>, T>(
    from: D,
    parse: impl FnOnce(&str) -> Option<T>,
    fault: &'static str,
) -> Result<T, D::Error> {
    struct Parser<F>(F, &'static str);

    impl<T, F: FnOnce(&str) -> Option<T>> Visitor<'_> for Parser<F> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a string")
        }

        fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<T, E> {
            self.0(text).ok_or_else(|| E::custom(self.1))
        }
    }

    from.deserialize_str(Parser(parse, fault))
}

/// The line that holds `offset`. It looks at no other line.
pub fn line_at(text: &str, offset: usize) -> &str {
    let start = memchr::memrchr(b'\n', &text.as_bytes()[..offset]).map_or(0, |at| at + 1);
    let end = memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at);
    &text[start..end]
}

/// Whether the offset lies in one of the spans, which are in order and do not overlap.
pub fn is_within(spans: &[Range<usize>], offset: usize) -> bool {
    let ended = spans.partition_point(|span| span.end <= offset);
    spans.get(ended).is_some_and(|span| span.start <= offset)
}

/// The last boundary between characters that is not after `offset`.
pub fn boundary_up_to(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rfind(|at| text.is_char_boundary(*at)).unwrap_or(0)
}

/// Where a slice of the text stands in it.
pub fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr()).min(text.len());
    start..text.len().min(start + part.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_quick_searches_find_what_the_plain_ones_do(text in "[a-c .é\u{A0}\u{B}\t\x01]{0,30}") {
            let words = Vec::from_iter(text.split_whitespace());
            prop_assert_eq!(fold(&text), words.join(" "));
            prop_assert_eq!(Vec::from_iter(between_spaces(&text)), words);
        }
    }

    #[test]
    fn a_string_is_one_token_if_it_closes_in_time() {
        let tokens = |longest| Vec::from_iter(code_tokens(r#"f("é\"", 'b)"#, longest));
        assert_eq!(tokens(99), ["f", "(", r#""é\"""#, ",", " ", "'", "b", ")"]);
        assert_eq!(tokens(3)[2..5], ["\"", "é", "\\"]);
    }
}
