//! Finding a quotation that is one character off.

use std::iter::Peekable;
use std::ops::Range;

use super::index::IndexedText;

/// How many occurrences of each half of a quote are tried. It bounds the work in a repetitive section.
const MOST_TRIED: usize = 1_000;

/// What the quote did to one character of the text.
#[derive(Clone, Copy)]
enum Slip {
    Changed,
    Dropped,
    Added,
}

/// The first span that is one slip from the quote.
pub fn find(indexed: &IndexedText, quote: &str) -> Option<Range<usize>> {
    if needs_two_slips(indexed, quote) { None } else { find_by_halves(indexed, quote) }
}

/// Rules out most stale quotes, which saves trying each occurrence of a half that many sentences share.
/// The first slip comes at the latest after the longest start of the quote that the text has.
fn needs_two_slips(indexed: &IndexedText, quote: &str) -> bool {
    let occurs = |piece: &str| indexed.occurrences(piece).next().is_some();
    let ends: Vec<usize> = quote.char_indices().map(|(start, c)| start + c.len_utf8()).collect();
    let latest_slip = ends.partition_point(|end| occurs(&quote[..*end]));
    ends.get(latest_slip).is_some_and(|after_slip| !occurs(&quote[*after_slip..]))
}

/// A single slip leaves one half of the quote intact.
pub fn find_by_halves(indexed: &IndexedText, quote: &str) -> Option<Range<usize>> {
    let (middle, _) = quote.char_indices().nth(quote.chars().count() / 2)?;
    let (head, tail) = quote.split_at(middle);
    if head.is_empty() {
        return None;
    }
    let text = indexed.as_str();
    let by_head = indexed.occurrences(head).take(MOST_TRIED).find_map(|start| {
        let middle = start + head.len();
        let length = matched_length(text[middle..].chars(), tail.chars())?;
        Some(start..middle + length)
    });
    let by_tail = indexed.occurrences(tail).take(MOST_TRIED).find_map(|middle| {
        let length = matched_length(text[..middle].chars().rev(), head.chars().rev())?;
        Some(middle - length..middle + tail.len())
    });
    match (by_head, by_tail) {
        (Some(by_head), Some(by_tail)) if by_tail.start < by_head.start => Some(by_tail),
        (by_head, by_tail) => by_head.or(by_tail),
    }
}

/// How many bytes at the start of `text` match `quote` but for one slip.
fn matched_length<C: Iterator<Item = char> + Clone>(text: C, quote: C) -> Option<usize> {
    let mut text = text.peekable();
    let mut quote = quote.peekable();
    let mut before_slip = 0;
    while let Some(same) = text.next_if(|c| quote.peek() == Some(c)) {
        quote.next();
        before_slip += same.len_utf8();
    }
    let from_slip = [Slip::Changed, Slip::Dropped, Slip::Added]
        .into_iter()
        .find_map(|slip| length_from_slip(slip, text.clone(), quote.clone()))?;
    Some(before_slip + from_slip)
}

/// The same, if this slip is at the very start.
fn length_from_slip<C: Iterator<Item = char>>(
    slip: Slip,
    mut text: Peekable<C>,
    mut quote: Peekable<C>,
) -> Option<usize> {
    let mut length = match slip {
        Slip::Changed | Slip::Dropped => text.next().map_or(0, char::len_utf8),
        Slip::Added => 0,
    };
    if let Slip::Changed | Slip::Added = slip {
        quote.next();
    }
    for wanted in quote {
        length += text.next_if_eq(&wanted)?.len_utf8();
    }
    Some(length)
}
