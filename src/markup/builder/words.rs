//! Adding the words of a paragraph, with their white space folded and their place in the source.

use std::ops::Range;

use super::{Builder, cover};
use crate::base::text::is_unspaced_script;
use crate::markup::{Run, TextOffset, TextSpan};

/// What lies between the last word and the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spacing {
    None,
    Space,
    LineBreak,
    /// None, whatever the source has.
    Barred,
}

impl Builder {
    pub fn space(&mut self) {
        self.add_spacing(Spacing::Space);
    }

    pub fn line_break(&mut self) {
        self.add_spacing(Spacing::LineBreak);
    }

    /// Makes the paragraph cover this source, which may be markup that has no words.
    pub fn extend_paragraph(&mut self, source: Range<usize>) {
        match &mut self.paragraph_source {
            Some(so_far) => cover(so_far, source),
            None => self.paragraph_source = Some(source),
        }
    }

    /// Adds text that stands at `source` letter for letter, and folds its white space.
    pub fn words(&mut self, text: &str, source: usize) {
        if is_folded(text) {
            return self.folded_words(text, source);
        }
        let mut start = 0;
        for (at, c) in text.char_indices() {
            // A single space between words can stay inside a run.
            let is_inner =
                c == ' ' && at > start && text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_graphic);
            if is_inner || !(c.is_whitespace() || is_invisible(c)) {
                continue;
            }
            self.verbatim(&text[start..at], source + start);
            start = at + c.len_utf8();
            if c == '\n' {
                self.line_break();
            } else if c.is_whitespace() {
                self.space();
            }
        }
        self.verbatim(&text[start..], source + start);
    }

    /// Adds text that the source spells in another way, such as an entity.
    pub fn decoded(&mut self, text: &str, source: usize) {
        for c in text.chars() {
            if c.is_whitespace() {
                self.space();
            } else if !is_invisible(c) {
                self.unmapped(c.encode_utf8(&mut [0; 4]), source);
            }
        }
    }

    /// Like [`Self::decoded`], but its last character stands at the end of the source, so that it spans all of that.
    pub fn respelt(&mut self, text: &str, source: Range<usize>) {
        let last = text.trim_end().char_indices().next_back().map_or(0, |(at, _)| at);
        let (start, end) = text.split_at(if last == 0 { text.len() } else { last });
        self.decoded(start, source.start);
        self.decoded(end, source.end);
    }

    /// Adds a sign that no space follows. Returns where it starts in the plain text.
    pub fn opener(&mut self, sign: &str, source: usize) -> TextOffset {
        let start = self.unmapped(sign, source);
        self.spacing = Spacing::Barred;
        start
    }

    /// Adds a sign before any space that has come since the last word.
    pub fn closer(&mut self, sign: &str, source: usize) {
        let spacing = std::mem::replace(&mut self.spacing, Spacing::None);
        self.unmapped(sign, source);
        if spacing != Spacing::Barred {
            self.spacing = spacing;
        }
    }

    pub fn text_end(&self) -> TextOffset {
        self.text.end()
    }

    /// Where the paragraph's source ends so far.
    pub fn source_end(&self) -> usize {
        self.paragraph_source.as_ref().map_or(0, |source| source.end)
    }

    /// Adds text as it is, and notes only where it starts. Returns where it starts in the plain text.
    pub fn unmapped(&mut self, text: &str, source: usize) -> TextOffset {
        let start = self.push_text(text).start;
        self.extend_paragraph(source..source);
        self.runs.push(Run::new(start.to(start), source));
        start
    }

    /// Adds text as it is. Returns where it starts in the plain text.
    pub fn verbatim(&mut self, text: &str, source: usize) -> TextOffset {
        if text.is_empty() {
            return self.text.end();
        }
        let span = self.push_text(text);
        self.extend_paragraph(source..source + text.len());
        match self.runs.last_mut() {
            Some(run) if run.text.end == span.start && run.source().end == source => run.text.end = span.end,
            _ => self.runs.push(Run::new(span, source)),
        }
        span.start
    }

    /// Notes that the plain text from `start` on is a code span, in which no sentence ends.
    pub fn code_span_from(&mut self, start: TextOffset) {
        let start = self.code_spans.last().map_or(start, |previous| start.max(previous.end));
        self.code_spans.push(start.to(self.text.end()));
    }

    fn add_spacing(&mut self, spacing: Spacing) {
        self.spacing = self.spacing.max(spacing);
        // No paragraph's plain text starts with a space, but a reader sees the one after an opening image.
        if self.paragraph_start.is_none() && self.marking.has_untaken() {
            self.aside_space();
        }
        self.marking.note_space();
    }

    fn folded_words(&mut self, text: &str, source: usize) {
        let onward = text.trim_start_matches(' ');
        if text.starts_with(' ') {
            self.space();
        }
        self.verbatim(onward.trim_end_matches(' '), source + text.len() - onward.len());
        if onward.ends_with(' ') {
            self.space();
        }
    }

    fn push_text(&mut self, text: &str) -> TextSpan {
        if self.paragraph_start.is_none() {
            self.paragraph_start = Some(self.text.end());
        } else if self.needs_space_before(text) {
            self.text.push(" ");
            self.marking.move_past_space(self.text.end());
        }
        self.spacing = Spacing::None;
        self.text.push(text)
    }

    fn needs_space_before(&self, text: &str) -> bool {
        match self.spacing {
            Spacing::None | Spacing::Barred => false,
            Spacing::Space => true,
            // Chinese and Japanese wrap in mid-word, so a line break there is no space.
            Spacing::LineBreak => {
                !(self.text.as_str().ends_with(is_unspaced_script) && text.starts_with(is_unspaced_script))
            }
        }
    }
}

/// Characters that a reader cannot see. The joiners are not among them, since some scripts spell with those.
pub fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}')
}

/// Whether the text is printable ASCII with single spaces. Written without early exits so that it vectorises.
fn is_folded(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_odd = bytes.iter().fold(false, |found, byte| found | !(b' '..=b'~').contains(byte));
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    !is_odd && !pairs.fold(false, |found, (a, b)| found | ((*a == b' ') & (*b == b' ')))
}
