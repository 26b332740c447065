//! Where a key stands in a catalogue. Parsed values have no spans, so it is sought in the text.

use std::ops::Range;
use std::sync::Arc;

use crate::base::finding::{Place, Source};

/// What may stand around a key's name.
const PADDING: [char; 4] = ['"', '\'', ' ', '\t'];

/// A key of a catalogue, which is sought from `offset` on if something has to be said of it.
#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    pub name: &'a str,
    pub source: &'a Arc<Source>,
    pub offset: usize,
}

impl Key<'_> {
    /// It may also be part of a dotted key, or of a header such as `[checks.positive]`.
    pub fn start(self) -> Option<usize> {
        let text = self.source.text();
        let is_key = |start: &usize| {
            let after = text[start + self.name.len()..].trim_start_matches(PADDING);
            let before = text[..*start].trim_end_matches(PADDING);
            let may_start =
                before.is_empty() || before.ends_with(['\n', '{', ',', '[']) || before.ends_with("[checks.");
            may_start && after.starts_with(['=', ':', ']', '.'])
        };
        text.get(self.offset..)?.match_indices(self.name).map(|(at, _)| self.offset + at).find(is_key)
    }

    pub fn place(self) -> Place {
        self.source
            .place(self.start().map_or(self.offset..self.offset, |start| start..start + self.name.len()))
    }

    /// The place of a span of the key's expression. None if that is empty, or if the file spells it with escapes.
    pub fn place_in(self, expression: &str, span: Range<usize>) -> Option<Place> {
        if expression.is_empty() {
            return None;
        }
        let text = self.source.text();
        let after_key = self.start()? + self.name.len();
        let value = text[after_key..].trim_start_matches(|c: char| c.is_whitespace() || "=:\"'".contains(c));
        let opening_quotes = expression.len() - expression.trim_start_matches(['"', '\'']).len();
        let start = self.source.offset_of(value).checked_sub(opening_quotes)?;
        let written = text.get(start..start + expression.len()).filter(|written| *written == expression)?;
        Some(self.source.place_of(written.get(span)?))
    }
}
