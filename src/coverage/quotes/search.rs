//! Finding a quotation in a section's source, whatever its white space.

use std::iter::Peekable;
use std::ops::Range;

use foldhash::HashSet;
use memchr::memmem::Finder;

use crate::base::index::each;
use crate::base::phrase::shorten;
use crate::base::text::{between_spaces, is_within, range_in, words};
use crate::markup::lines::plain_lines;
use crate::markup::{Document, Inline, Origin};

/// In bytes, with its space.
const USUAL_WORD: usize = 6;

/// A section without its white space, page headers and footers.
pub struct Squeezed {
    text: String,
    words: Vec<WordStart>,
}

/// How well a quote matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fit {
    Exact,
    /// It is exact, but also fits this later span.
    Twice(Range<usize>),
    /// The section has these words instead, and perhaps has them again at a later span.
    OneCharacterOff(String, Option<Range<usize>>),
}

impl Fit {
    /// The later span that has the same words.
    pub fn again(&self) -> Option<Range<usize>> {
        match self {
            Self::Exact => None,
            Self::Twice(again) => Some(again.clone()),
            Self::OneCharacterOff(_, again) => again.clone(),
        }
    }
}

/// No document is too long for these, and with `usize` the words would take four times as much as their text.
struct WordStart {
    squeezed: u32,
    source: u32,
    /// How many of its bytes stand there: all, or none if the source spells it in another way.
    written: u32,
}

impl WordStart {
    fn new(squeezed: usize, source: usize, written: usize) -> Self {
        Self { squeezed: squeezed as u32, source: source as u32, written: written as u32 }
    }

    fn squeezed(&self) -> usize {
        self.squeezed as usize
    }
}

impl Squeezed {
    /// `furniture` holds the spans of the page headers and footers, in order.
    pub fn new(source: &str, section: Range<usize>, furniture: &[Range<usize>]) -> Self {
        let mut text = String::with_capacity(section.len());
        let mut words = Vec::with_capacity(section.len() / USUAL_WORD);
        for (offset, line) in plain_lines(&source[section.clone()]) {
            let start_of = |word: &str| section.start + offset + range_in(line, word).start;
            if is_within(furniture, start_of(line.trim_start())) {
                continue;
            }
            for word in between_spaces(line) {
                words.push(WordStart::new(text.len(), start_of(word), word.len()));
                text.push_str(word);
            }
        }
        Self { text, words }
    }

    /// The words that a reader sees in a section, without the backticks of code.
    pub fn as_shown(document: &Document, section: Range<usize>) -> Self {
        let mut text = String::new();
        let mut words = Vec::new();
        let first = document.blocks.partition_point(|block| block.source.start < section.start);
        let blocks = each(first..document.blocks.next_key())
            .take_while(|block| document.blocks[*block].source.start < section.end);
        for inline in
            blocks.filter(|block| document.kind(*block).is_prose()).flat_map(|block| document.inlines(block))
        {
            let Inline::Text(piece) = inline else { continue };
            for word in between_spaces(piece.text) {
                let (source, written) = match piece.origin {
                    Origin::Verbatim(start) => (start + range_in(piece.text, word).start, word.len()),
                    Origin::Respelt(at) => (at, 0),
                    Origin::Unplaced => continue,
                };
                words.push(WordStart::new(text.len(), source, written));
                text.push_str(word);
            }
        }
        Self { text, words }
    }

    /// The first span of the source that equals the quote or, failing that, is one character from it.
    pub fn find(&self, quote: &str) -> Option<(Range<usize>, Fit)> {
        let quote = squeezed(quote);
        let mut spans =
            occurrences(&self.text, &quote).map(|start| self.source_span(start..start + quote.len()));
        if let Some(first) = spans.next() {
            return Some((first?, spans.next().flatten().map_or(Fit::Exact, Fit::Twice)));
        }
        let span = find_slip(&self.text, &quote)?;
        let again = occurrences(&self.text, &self.text[span.clone()]).find(|start| *start > span.start);
        let again = again.and_then(|start| self.source_span(start..start + span.len()));
        let words = self.with_spaces(self.to_the_ends(span.clone(), &quote))?;
        Some((self.source_span(span)?, Fit::OneCharacterOff(words, again)))
    }

    /// `0x2` fits the start of `0x02` with its last character changed, but more likely lacks the one before that.
    fn to_the_ends(&self, span: Range<usize>, quote: &str) -> Range<usize> {
        let text = self.text.as_str();
        let found = &text[span.clone()];
        let is_changed = found.chars().count() == quote.chars().count();
        let first = quote
            .chars()
            .next()
            .filter(|c| is_changed && !found.starts_with(*c) && text[..span.start].ends_with(*c));
        let last = quote
            .chars()
            .next_back()
            .filter(|c| is_changed && !found.ends_with(*c) && text[span.end..].starts_with(*c));
        span.start - first.map_or(0, char::len_utf8)..span.end + last.map_or(0, char::len_utf8)
    }

    fn with_spaces(&self, span: Range<usize>) -> Option<String> {
        let onward = &self.words[self.words.partition_point(|word| word.squeezed() <= span.start)..];
        let breaks = onward.iter().map(WordStart::squeezed).take_while(|start| *start < span.end);
        let bounds: Vec<usize> = [span.start].into_iter().chain(breaks).chain([span.end]).collect();
        let words: Option<Vec<&str>> =
            bounds.windows(2).map(|word| self.text.get(word[0]..word[1])).collect();
        Some(words?.join(" "))
    }

    fn source_span(&self, squeezed: Range<usize>) -> Option<Range<usize>> {
        let first = self.source_of_byte(squeezed.start)?;
        let last = self.source_of_byte(squeezed.end.checked_sub(1)?)?;
        Some(first.start..last.end.max(first.start))
    }

    fn source_of_byte(&self, squeezed: usize) -> Option<Range<usize>> {
        let started = self.words.partition_point(|word| word.squeezed() <= squeezed);
        let word = self.words[..started].last()?;
        let at =
            |squeezed: usize| word.source as usize + (squeezed - word.squeezed()).min(word.written as usize);
        Some(at(squeezed)..at(squeezed + 1))
    }
}

fn squeezed(text: &str) -> String {
    let mut squeezed = String::with_capacity(text.len());
    squeezed.extend(between_spaces(text));
    squeezed
}

/// Those that do not overlap. Preparing a search for a whole quote takes longer than a short section's search, so
/// there it is sought by its start.
fn occurrences<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = usize> {
    const START: usize = 8;
    let (text, needle) = (text.as_bytes(), needle.as_bytes());
    let finder = Finder::new(needle.get(..START).filter(|_| text.len() <= LONG_SECTION).unwrap_or(needle));
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let start = next + finder.find(text.get(next..)?)?;
            next = start + 1;
            if text[start..].starts_with(needle) {
                next = next.max(start + needle.len());
                return Some(start);
            }
        }
    })
}

// Finding a quotation that is one character off.

/// How many occurrences of each half of a quote are tried. It bounds the work in a repetitive section.
const MOST_TRIED: usize = 1_000;
/// In bytes. In a shorter one, trying them all costs less than ruling them out.
const LONG_SECTION: usize = 10_000;

/// What the quote did to one character of the text.
#[derive(Clone, Copy)]
enum Slip {
    Changed,
    Dropped,
    Added,
}

/// The first span that is one slip from the quote.
fn find_slip(text: &str, quote: &str) -> Option<Range<usize>> {
    if text.len() > LONG_SECTION && needs_two_slips(text, quote) { None } else { find_by_halves(text, quote) }
}

/// Rules out most stale quotes, which saves trying each occurrence of a half that many sentences share.
/// The first slip comes at the latest after the longest start of the quote that the text has.
fn needs_two_slips(text: &str, quote: &str) -> bool {
    let occurs = |piece: &str| occurrences(text, piece).next().is_some();
    let ends: Vec<usize> = quote.char_indices().map(|(start, c)| start + c.len_utf8()).collect();
    let latest_slip = ends.partition_point(|end| occurs(&quote[..*end]));
    ends.get(latest_slip).is_some_and(|after_slip| !occurs(&quote[*after_slip..]))
}

/// A single slip leaves one half of the quote intact.
fn find_by_halves(text: &str, quote: &str) -> Option<Range<usize>> {
    let (middle, _) = quote.char_indices().nth(quote.chars().count() / 2)?;
    let (head, tail) = quote.split_at(middle);
    if head.is_empty() {
        return None;
    }
    let by_head = occurrences(text, head).take(MOST_TRIED).find_map(|start| {
        let middle = start + head.len();
        let length = matched_length(text[middle..].chars(), tail.chars())?;
        Some(start..middle + length)
    });
    let by_tail = occurrences(text, tail).take(MOST_TRIED).find_map(|middle| {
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

// What a section says now, in place of a quotation that it no longer holds.

/// In characters: enough to recognise the passage in a note.
const LONGEST_SHOWN: usize = 600;

/// The first stretch of a section, as long as the quote, that has the most of its words.
pub fn nearest(section: &str, quote: &str) -> Option<String> {
    let quoted: HashSet<&str> = words(quote).collect();
    let all: Vec<&str> = section.split_whitespace().collect();
    let is_quoted: Vec<bool> = all.iter().map(|word| words(word).any(|word| quoted.contains(word))).collect();
    let length = quote.split_whitespace().count().min(all.len());

    let mut score = is_quoted[..length].iter().filter(|is_quoted| **is_quoted).count();
    let mut best_score = score;
    let mut best_start = 0;
    for start in 1..=all.len() - length {
        if is_quoted[start + length - 1] {
            score += 1;
        }
        if is_quoted[start - 1] {
            score -= 1;
        }
        if score > best_score {
            best_score = score;
            best_start = start;
        }
    }
    if best_score == 0 {
        return None;
    }
    let stretch = all[best_start..best_start + length].join(" ");
    Some(shorten(&stretch, LONGEST_SHOWN).into_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn find(quote: &str) -> Option<(&'static str, bool)> {
        let source = "A café door MUST\n   lock, and a lid MUST fit.";
        Squeezed::new(source, 0..source.len(), &[])
            .find(quote)
            .map(|(span, fit)| (&source[span], fit == Fit::Exact))
    }

    #[test]
    fn white_space_does_not_matter() {
        assert_eq!(find("door MUST lock ,"), Some(("door MUST\n   lock,", true)));
    }

    #[test]
    fn one_slip_is_forgiven_in_either_half() {
        for quote in
            ["cafe door MUST lock", "caf door MUST lock", "café door MUST loock", "café door MUST lack"]
        {
            assert_eq!(find(quote), Some(("café door MUST\n   lock", false)), "{quote}");
        }
    }

    #[test]
    fn two_slips_are_not() {
        assert_eq!(find("cafe door MUST lack"), None);
    }

    #[test]
    fn an_empty_quote_or_section_has_no_match() {
        assert_eq!(find(" "), None);
        assert_eq!(Squeezed::new("", 0..0, &[]).find("lid"), None);
    }

    #[test]
    fn the_nearest_stretch_is_the_first_with_the_most_words() {
        assert_eq!(
            nearest("a lid may fit, a lid must fit, a lid must fit", "lid must close").unwrap(),
            "a lid must"
        );
        assert_eq!(nearest("a lid", "no door"), None);
    }

    /// A text of few letters, so that its pieces repeat, and a piece of it with up to two characters replaced.
    fn text_and_quote() -> impl Strategy<Value = (String, String)> {
        let slips = prop::collection::vec((any::<prop::sample::Index>(), "[abéx]{0,2}"), 0..3);
        ("(a|b|é|abababab|aaaaaaaaaaaaaaaa){1,60}", any::<prop::sample::Index>(), 1..150_usize, slips)
            .prop_map(|(text, start, length, slips)| {
                let start = start.index(text.chars().count());
                let mut quote: Vec<String> =
                    text.chars().skip(start).take(length).map(String::from).collect();
                for (at, replacement) in slips {
                    *at.get_mut(&mut quote) = replacement;
                }
                (text, quote.concat())
            })
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_quote_with_one_slip_is_ruled_out((text, quote) in text_and_quote()) {
            prop_assert_eq!(find_slip(&text, &quote), find_by_halves(&text, &quote));
        }

        #[test]
        fn a_match_is_as_near_as_it_claims((text, quote) in text_and_quote()) {
            match Squeezed::new(&text, 0..text.len(), &[]).find(&quote) {
                Some((span, Fit::Exact | Fit::Twice(_))) => prop_assert_eq!(Some(span.start), text.find(&quote)),
                Some((span, Fit::OneCharacterOff(..))) => prop_assert_eq!(strsim::levenshtein(&text[span], &quote), 1),
                None => prop_assert!(quote.is_empty() || !text.contains(&quote)),
            }
        }
    }
}
