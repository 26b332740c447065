//! Plain text: its words, its white space, and the order of names.

use std::ops::Range;

/// The text with each stretch of white space as one space, and none at its ends.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        folded.push_str(word);
    }
    folded
}

/// Whether the character belongs to a script that puts no spaces between words.
pub fn is_unspaced_script(c: char) -> bool {
    matches!(c, '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF00}'..='\u{FFEF}' | '\u{20000}'..='\u{3FFFF}')
}

/// The words of a text. In a script without spaces each character counts as one.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = rest.chars().next()?;
        let end = rest.find(|c: char| !c.is_alphanumeric() || is_unspaced_script(c)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(end.max(first.len_utf8()));
        rest = after;
        Some(word)
    })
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

// The order in which a person expects names that hold numbers.

/// A stretch of a name. A number of any size is compared without parsing it: by its length, and then by its digits.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Piece<'a> {
    Number { length: usize, digits: &'a [u8] },
    Other(&'a [u8]),
}

/// Puts `U2` before `U14`. Names that differ only in leading zeros are equal.
pub fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    pieces(a).cmp(pieces(b))
}

fn pieces(name: &str) -> impl Iterator<Item = Piece<'_>> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|bytes| {
        if !bytes.iter().all(u8::is_ascii_digit) {
            return Piece::Other(bytes);
        }
        let digits = &bytes[bytes.iter().take_while(|digit| **digit == b'0').count()..];
        Piece::Number { length: digits.len(), digits }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_count_by_their_value() {
        let sorted =
            ["9", "G1", "U", "U2", "U2.9", "U2.10", "U2a", "U003", "U14", "U100000000000000000000", "Ü1"];
        let mut names = sorted;
        names.reverse();
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, sorted);
    }
}
