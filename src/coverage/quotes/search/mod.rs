//! Finding a quotation in a section's source, whatever its white space.

mod index;
mod nearest;
mod slip;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::index::IndexedText;
use crate::base::index::each;
use crate::base::text::{is_within, range_in};
use crate::markup::lines::plain_lines;
use crate::markup::{Document, Inline, Origin};
pub use nearest::nearest;

/// A section without its white space, page headers and footers.
pub struct Squeezed {
    text: IndexedText,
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

struct WordStart {
    squeezed: usize,
    source: usize,
    /// How many of its bytes stand there: all, or none if the source spells it in another way.
    written: usize,
}

impl Squeezed {
    /// `furniture` holds the spans of the page headers and footers, in order.
    pub fn new(source: &str, section: Range<usize>, furniture: &[Range<usize>]) -> Self {
        let mut text = String::with_capacity(section.len());
        let mut words = Vec::new();
        for (offset, line) in plain_lines(&source[section.clone()]) {
            let start_of = |word: &str| section.start + offset + range_in(line, word).start;
            if is_within(furniture, start_of(line.trim_start())) {
                continue;
            }
            for word in line.split_whitespace() {
                words.push(WordStart { squeezed: text.len(), source: start_of(word), written: word.len() });
                text.push_str(word);
            }
        }
        Self { text: IndexedText::new(text), words }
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
            for word in piece.text.split_whitespace() {
                let (source, written) = match piece.origin {
                    Origin::Verbatim(start) => (start + range_in(piece.text, word).start, word.len()),
                    Origin::Respelt(at) => (at, 0),
                    Origin::Unplaced => continue,
                };
                words.push(WordStart { squeezed: text.len(), source, written });
                text.push_str(word);
            }
        }
        Self { text: IndexedText::new(text), words }
    }

    /// The first span of the source that equals the quote or, failing that, is one character from it.
    pub fn find(&self, quote: &str) -> Option<(Range<usize>, Fit)> {
        let quote: String = quote.split_whitespace().collect();
        let mut spans =
            self.text.occurrences(&quote).map(|start| self.source_span(start..start + quote.len()));
        if let Some(first) = spans.next() {
            return Some((first?, spans.next().flatten().map_or(Fit::Exact, Fit::Twice)));
        }
        let span = slip::find(&self.text, &quote)?;
        let again =
            self.text.occurrences(&self.text.as_str()[span.clone()]).find(|start| *start > span.start);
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
        let onward = &self.words[self.words.partition_point(|word| word.squeezed <= span.start)..];
        let breaks = onward.iter().map(|word| word.squeezed).take_while(|start| *start < span.end);
        let bounds: Vec<usize> = [span.start].into_iter().chain(breaks).chain([span.end]).collect();
        let words: Option<Vec<&str>> =
            bounds.windows(2).map(|word| self.text.as_str().get(word[0]..word[1])).collect();
        Some(words?.join(" "))
    }

    fn source_span(&self, squeezed: Range<usize>) -> Option<Range<usize>> {
        let first = self.source_of_byte(squeezed.start)?;
        let last = self.source_of_byte(squeezed.end.checked_sub(1)?)?;
        Some(first.start..last.end.max(first.start))
    }

    fn source_of_byte(&self, squeezed: usize) -> Option<Range<usize>> {
        let started = self.words.partition_point(|word| word.squeezed <= squeezed);
        let word = self.words[..started].last()?;
        let at = |squeezed: usize| word.source + word.written.min(squeezed - word.squeezed);
        Some(at(squeezed)..at(squeezed + 1))
    }
}
