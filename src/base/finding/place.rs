//! Decoded text, and positions in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::base::path::FilePath;
use crate::base::text::{LINE_BREAKS, range_in};

/// The text of a file, with LF for every line ending.
#[derive(Debug)]
pub struct Source {
    path: FilePath,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// The length before every `STRIDE`th byte, so that columns stay cheap on a huge line.
    lengths: OnceLock<Vec<Length>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Length {
    characters: usize,
    units: usize,
}

/// Where a finding is.
#[derive(Clone, Debug)]
pub enum Place {
    Span(Arc<Source>, Range<usize>),
    /// A line of a file that mustcov has not read.
    Line(FilePath, usize),
    File(FilePath),
}

const STRIDE: usize = 512;
/// In bytes. Up to here, counting along the line is cheaper than counting the whole text once.
const SHORT_LINE: usize = 4_096;

impl Source {
    pub fn new(path: FilePath, text: String) -> Arc<Self> {
        Arc::new(Self { path, text, line_starts: OnceLock::new(), lengths: OnceLock::new() })
    }

    pub fn path(&self) -> &FilePath {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn place(self: &Arc<Self>, span: Range<usize>) -> Place {
        Place::Span(Arc::clone(self), span)
    }

    /// The line that holds `offset`, as a place.
    pub fn line_place(self: &Arc<Self>, offset: usize) -> Place {
        let line = self.line_span(offset);
        let indent = line.len() - self.text[line.clone()].trim_start().len();
        self.place(line.start + indent..line.end)
    }

    /// The place of `part`, which is a slice of this text.
    pub fn place_of(self: &Arc<Self>, part: &str) -> Place {
        let start = self.offset_of(part);
        self.place(start..start + part.len())
    }

    /// Moves places of this text to a copy whose other lines are empty. Thousands of files may each hold a citation,
    /// and keeping them whole would cost a fifth of the run.
    pub fn let_go<'p>(&self, places: impl Iterator<Item = &'p mut Place>) {
        let mut places = Vec::from_iter(places.filter_map(|place| Some((place.span()?, place))));
        places.sort_by_key(|(span, _)| span.start);
        let bytes = self.text.as_bytes();
        let mut kept = String::new();
        let mut done = 0;
        for (span, _) in &mut places {
            if span.end > done {
                let before = &bytes[done..span.start.max(done)];
                let start = memchr::memrchr(b'\n', before).map_or(done, |at| done + at + 1);
                let end = memchr::memchr(b'\n', &bytes[span.end..]).map_or(bytes.len(), |at| span.end + at);
                kept.extend(std::iter::repeat_n('\n', memchr::memchr_iter(b'\n', before).count()));
                kept.push_str(&self.text[start..end]);
                done = end;
            }
            let dropped = done - kept.len();
            *span = span.start.saturating_sub(dropped)..span.end.saturating_sub(dropped);
        }
        let thin = Self::new(self.path.clone(), kept);
        places.into_iter().for_each(|(span, place)| *place = thin.place(span));
    }

    /// Where `part`, which is a slice of this text, starts.
    pub fn offset_of(&self, part: &str) -> usize {
        range_in(&self.text, part).start
    }

    pub fn line(&self, offset: usize) -> usize {
        self.line_index(offset) + 1
    }

    pub fn column(&self, offset: usize) -> usize {
        self.count_in_line(offset).characters + 1
    }

    /// What stands before the offset in its line, in the units of UTF-16 that editors count.
    pub fn units_in_line(&self, offset: usize) -> usize {
        self.count_in_line(offset).units
    }

    fn count_in_line(&self, offset: usize) -> Length {
        let offset = offset.min(self.text.len());
        let start = self.line_span(offset).start;
        if offset - start <= SHORT_LINE {
            return Length::default().and(&self.text.as_bytes()[start..offset]);
        }
        let (whole, above) = (self.length_before(offset), self.length_before(start));
        Length { characters: whole.characters - above.characters, units: whole.units - above.units }
    }

    /// The line that holds `offset`, without its ending.
    pub fn line_span(&self, offset: usize) -> Range<usize> {
        let starts = self.line_starts();
        let index = self.line_index(offset);
        starts[index]..starts.get(index + 1).map_or(self.text.len(), |next| next - 1)
    }

    /// Where the line with this number starts, or the end of the text.
    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts().get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|start| *start <= offset) - 1
    }

    fn line_starts(&self) -> &[usize] {
        let after_breaks = || LINE_BREAKS.iter(self.text.as_bytes()).map(|at| at + 1);
        self.line_starts.get_or_init(|| [0].into_iter().chain(after_breaks()).collect())
    }

    fn length_before(&self, offset: usize) -> Length {
        let bytes = self.text.as_bytes();
        let totals = self.lengths.get_or_init(|| {
            let running = bytes.chunks(STRIDE).scan(Length::default(), |total, chunk| {
                *total = total.and(chunk);
                Some(*total)
            });
            [Length::default()].into_iter().chain(running).collect()
        });
        totals[offset / STRIDE].and(&bytes[offset - offset % STRIDE..offset])
    }
}

impl Length {
    /// With the characters that start in these bytes of UTF-8. One of four bytes takes two units.
    fn and(self, bytes: &[u8]) -> Self {
        let characters = bytes.iter().filter(|byte| **byte & 0xC0 != 0x80).count();
        let long = bytes.iter().filter(|byte| **byte >= 0xF0).count();
        Self { characters: self.characters + characters, units: self.units + characters + long }
    }
}

impl Place {
    pub fn file(&self) -> &FilePath {
        match self {
            Self::Span(source, _) => source.path(),
            Self::Line(path, _) | Self::File(path) => path,
        }
    }

    pub fn span(&self) -> Option<Range<usize>> {
        match self {
            Self::Span(_, span) => Some(span.clone()),
            Self::Line(..) | Self::File(_) => None,
        }
    }

    pub fn line(&self) -> Option<usize> {
        match self {
            Self::Span(source, span) => Some(source.line(span.start)),
            Self::Line(_, line) => Some(*line),
            Self::File(_) => None,
        }
    }

    pub fn column(&self) -> Option<usize> {
        match self {
            Self::Span(source, span) => Some(source.column(span.start)),
            Self::Line(..) | Self::File(_) => None,
        }
    }

    /// The line and column just past the place.
    pub fn end(&self) -> Option<(usize, usize)> {
        match self {
            Self::Span(source, span) => Some((source.line(span.end), source.column(span.end))),
            Self::Line(..) | Self::File(_) => None,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file())?;
        self.line().map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_on_short_and_long_lines() {
        let source = Source::new(FilePath::new("a"), format!("é\n{}x", "é".repeat(5_000)));
        let end = source.text().len() - 1;
        assert_eq!((source.line(2), source.column(2)), (1, 2));
        assert_eq!((source.line(end), source.column(end)), (2, 5_001));
    }

    #[test]
    fn places_keep_their_lines_and_columns_without_the_rest_of_the_file() {
        let source = Source::new(FilePath::new("a.rs"), "é\n  a b\nlong line\n\né c\nend".to_owned());
        let mut places = [5..6, 7..8, 23..24].map(|span| source.place(span));
        source.let_go(places.iter_mut().rev());
        let positions: Vec<_> = places.iter().map(|place| (place.line(), place.column())).collect();
        assert_eq!(positions, [(Some(2), Some(3)), (Some(2), Some(5)), (Some(5), Some(3))]);
        let Place::Span(thin, _) = &places[0] else { panic!("a span") };
        assert_eq!(thin.text(), "\n  a b\n\n\né c");
    }
}
