//! Finding a quotation in a section's source, whatever its white space.

use std::ops::Range;

use memchr::memmem;

use crate::document::lines::plain_lines;
use crate::text::phrase::shorten;
use crate::text::{fold, words};

/// A section without its white space, page headers and footers.
pub struct Squeezed {
    text: String,
    /// For each word, where it starts here and in the source.
    words: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Exact,
    OneCharacterOff,
}

impl Squeezed {
    pub fn new(source: &str, section: Range<usize>, furniture: &[Range<usize>]) -> Self {
        let mut squeezed = Self { text: String::with_capacity(section.len()), words: Vec::new() };
        let is_furniture = |at: usize| {
            furniture
                .get(furniture.partition_point(|span| span.end <= at))
                .is_some_and(|span| span.start <= at)
        };
        for (offset, line) in plain_lines(&source[section.clone()]) {
            let start_of =
                |word: &str| section.start + offset + (word.as_ptr().addr() - line.as_ptr().addr());
            if is_furniture(start_of(line.trim_start())) {
                continue;
            }
            for word in line.split_whitespace() {
                squeezed.words.push((squeezed.text.len(), start_of(word)));
                squeezed.text.push_str(word);
            }
        }
        squeezed
    }

    /// The first span of the source that equals the quote or, failing that, is one character from it.
    pub fn find(&self, quote: &str) -> Option<(Range<usize>, Fit)> {
        let quote: String = quote.split_whitespace().collect();
        let exact =
            memmem::find(self.text.as_bytes(), quote.as_bytes()).map(|at| (at..at + quote.len(), Fit::Exact));
        let (found, fit) = exact.or_else(|| Some((self.one_off(&quote)?, Fit::OneCharacterOff)))?;
        Some((self.source_of(found.start)?..self.source_of(found.end.checked_sub(1)?)? + 1, fit))
    }

    /// A single slip leaves one half of the quote intact.
    fn one_off(&self, quote: &str) -> Option<Range<usize>> {
        const MOST_TRIED: usize = 1_000;
        let (middle, _) =
            quote.char_indices().nth(quote.chars().count() / 2).filter(|(middle, _)| *middle > 0)?;
        let (head, tail) = quote.split_at(middle);
        let places = |half| memmem::find_iter(self.text.as_bytes(), half).take(MOST_TRIED);
        let by_head = places(head).find_map(|at| {
            let end = at + head.len();
            Some(at..end + matched_with_a_slip(self.text[end..].chars(), tail.chars())?)
        });
        let by_tail = places(tail).find_map(|at| {
            Some(
                at - matched_with_a_slip(self.text[..at].chars().rev(), head.chars().rev())?..at + tail.len(),
            )
        });
        by_head.into_iter().chain(by_tail).min_by_key(|span| span.start)
    }

    fn source_of(&self, offset: usize) -> Option<usize> {
        let (start, source) =
            self.words[..self.words.partition_point(|(start, _)| *start <= offset)].last()?;
        Some(source + offset - start)
    }
}

/// How many bytes at the start of `text` match `wanted` with one character changed, dropped or added.
fn matched_with_a_slip<C: Iterator<Item = char> + Clone>(text: C, wanted: C) -> Option<usize> {
    let same = text.clone().zip(wanted.clone()).take_while(|(ours, theirs)| ours == theirs).count();
    [(1, 1), (1, 0), (0, 1)].into_iter().find_map(|(ours, theirs)| {
        let mut rest = text.clone().skip(same + ours);
        let matches = wanted.clone().skip(same + theirs).all(|c| rest.next() == Some(c));
        matches.then(|| {
            text.clone()
                .take(same + ours + wanted.clone().skip(same + theirs).count())
                .map(char::len_utf8)
                .sum()
        })
    })
}

/// The stretch of a section, as long as the quote, that has the most of its words.
pub fn nearest(section: &str, quote: &str) -> Option<String> {
    let wanted: foldhash::HashSet<&str> = words(quote).collect();
    let all: Vec<&str> = section.split_whitespace().collect();
    let hits: Vec<usize> =
        all.iter().map(|word| usize::from(words(word).any(|word| wanted.contains(word)))).collect();
    let length = quote.split_whitespace().count().min(all.len());
    let mut score: usize = hits[..length].iter().sum();
    let mut best = (score, 0);
    for start in 1..=all.len() - length {
        score = score + hits[start + length - 1] - hits[start - 1];
        best = if score > best.0 { (score, start) } else { best };
    }
    (best.0 > 0).then(|| shorten(&fold(&all[best.1..best.1 + length].join(" ")), 600).into_owned())
}

#[cfg(test)]
mod tests {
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
}
