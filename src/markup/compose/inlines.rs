//! Inline markup. A notation says where each span lies and what it shows, and this writes the words.

use std::ops::Range;

use super::Composer;
use crate::base::Text;
use crate::base::finding::{Result, Source};
use crate::markup::MarkKind;
use crate::markup::mapped::MappedText;

/// How far a closer is looked for, in bytes and in false closers, so that stray openers cost little.
const LONGEST_SPAN: usize = 4_000;
const MOST_FALSE_CLOSERS: usize = 16;

pub trait Notation {
    /// Whether [`Self::span_at`] could find a span at this byte.
    fn is_special(&self, byte: u8) -> bool;

    /// The span that the special byte at this offset is part of. The text ends where the span around it does.
    fn span_at(&self, text: &str, at: usize) -> Option<Span>;
}

/// Its ranges are of the text that was searched. What `whole` has beyond `inner` is markup.
pub struct Span {
    pub whole: Range<usize>,
    pub inner: Range<usize>,
    pub content: Content,
    pub mark: Option<MarkKind>,
    pub id: Option<Text>,
    /// What a reader sees before and after it.
    pub around: [&'static str; 2],
}

/// What the inner text of a span is.
pub enum Content {
    Markup,
    Verbatim,
    /// What a cross reference leads to.
    Target,
    /// The name of a definition. Without one, the span is no span.
    Reference(String),
    /// It reads as this instead.
    Respelt(String),
    /// No prose, as an image's alt text.
    Aside,
}

pub struct Inlines<'a, N> {
    notation: &'a N,
    passage: &'a MappedText<'a>,
    /// Those whose inner text is being written, the innermost last.
    open: Vec<Span>,
}

impl Span {
    pub fn new(whole: Range<usize>, inner: Range<usize>, content: Content) -> Self {
        Self { whole, inner, content, mark: None, id: None, around: ["", ""] }
    }

    /// One whose opener and closer are given by their lengths.
    pub fn between(whole: Range<usize>, opener: usize, closer: usize, content: Content) -> Self {
        Self::new(whole.clone(), whole.start + opener..whole.end - closer, content)
    }

    pub fn respelt(whole: Range<usize>, text: impl Into<String>) -> Self {
        Self::new(whole.clone(), whole, Content::Respelt(text.into()))
    }

    pub fn marked(self, mark: MarkKind) -> Self {
        Self { mark: Some(mark), ..self }
    }

    pub fn linked(self, target: &str) -> Self {
        self.marked(MarkKind::Link { target: target.split_whitespace().collect::<String>().into() })
    }

    pub fn around(self, before: &'static str, after: &'static str) -> Self {
        Self { around: [before, after], ..self }
    }
}

impl<'a, N: Notation> Inlines<'a, N> {
    pub fn new(notation: &'a N, passage: &'a MappedText<'a>) -> Self {
        Self { notation, passage, open: Vec::new() }
    }

    pub fn write_all(mut self, composer: &mut Composer<'_>) -> Result<()> {
        self.write(composer, 0..self.passage.text.len())?;
        while let Some(span) = self.open.pop() {
            self.close(composer, &span);
        }
        Ok(())
    }

    /// Returns how far it came, which is past the range if a span that holds no markup goes on there.
    pub fn write(&mut self, composer: &mut Composer<'_>, range: Range<usize>) -> Result<usize> {
        let text = &*self.passage.text;
        let mut done = range.start;
        let mut at = range.start;
        while at < range.end {
            if let Some(span) = self.open.pop_if(|span| span.inner.end <= at) {
                composer.passage(self.passage, done..at);
                self.close(composer, &span);
                at = at.max(span.whole.end);
                done = at;
                continue;
            }
            let limit = self.open.last().map_or(text.len(), |span| span.inner.end);
            let stop = limit.min(range.end);
            let Some(skipped) =
                text.as_bytes()[at..stop].iter().position(|byte| self.notation.is_special(*byte))
            else {
                at = stop;
                continue;
            };
            at += skipped;
            match self
                .notation
                .span_at(&text[..limit], at)
                .filter(|span| span.whole.start >= done && is_known(span, composer))
            {
                Some(span) => {
                    composer.passage(self.passage, done..span.whole.start);
                    at = self.start(composer, span)?;
                    done = at;
                }
                None => at += 1,
            }
        }
        composer.passage(self.passage, done..at);
        Ok(at)
    }

    /// Returns where to go on.
    fn start(&mut self, composer: &mut Composer<'_>, span: Span) -> Result<usize> {
        let inner = &self.passage.text[span.inner.clone()];
        let source = self.passage.source_range(span.whole.clone());
        if let (Content::Aside, Some(mark)) = (&span.content, &span.mark) {
            composer.mark(mark.clone(), inner, source.clone());
            composer.markup(source);
            return Ok(span.whole.end);
        }
        let opener = self.passage.source_range(span.whole.start..span.inner.start);
        composer.markup(opener.clone());
        composer.respelt(span.around[0], opener.start..opener.start);
        if let Some(mark) = &span.mark {
            composer.open_mark(mark.clone(), source.start);
        }
        match &span.content {
            Content::Markup => {
                let next = span.inner.start;
                self.open.push(span);
                return Ok(next);
            }
            Content::Verbatim => composer.passage(self.passage, span.inner.clone()),
            Content::Target => {
                composer.markup(source.clone());
                composer.name(inner, source);
            }
            Content::Respelt(text) => {
                composer.markup(source.clone());
                composer.respelt(text, source);
            }
            Content::Aside => composer.markup(source),
            Content::Reference(name) => {
                let value = composer.definition(name).unwrap_or_default();
                composer.expand(&value, source, |composer, value| {
                    Inlines::new(self.notation, &MappedText::tail(value, 0)).write_all(composer)
                })?;
            }
        }
        self.close(composer, &span);
        Ok(span.whole.end)
    }

    fn close(&self, composer: &mut Composer<'_>, span: &Span) {
        let whole = self.passage.source_range(span.whole.clone());
        let end = whole.end;
        if composer.is_prose() {
            composer.ids.extend(span.id.clone().map(|id| (whole, id)));
        }
        if let Some(mark) = &span.mark {
            composer.close_mark(mark, end);
        }
        composer.respelt(span.around[1], end..end);
        if span.inner.end < span.whole.end {
            composer.markup(self.passage.source_range(span.inner.end..span.whole.end));
        }
    }
}

fn is_known(span: &Span, composer: &Composer<'_>) -> bool {
    match &span.content {
        Content::Reference(name) => composer.definition(name).is_some(),
        _ => true,
    }
}

/// Lines of the source, as one text.
pub fn passage<'a>(source: &Source, lines: impl IntoIterator<Item = &'a str>) -> MappedText<'static> {
    let mut passage = MappedText::default();
    for line in lines {
        if !passage.text.is_empty() {
            passage.fill("\n");
        }
        passage.copy(line, source.offset_of(line));
    }
    passage
}

/// Where the first closer after `from` starts that is accepted at that offset, within the paragraph.
pub fn closer_of(text: &str, from: usize, closer: &str, accepts: impl Fn(usize) -> bool) -> Option<usize> {
    let nearby = text.as_bytes().get(from..text.len().min(from + LONGEST_SPAN))?;
    let candidates = memchr::memchr_iter(*closer.as_bytes().first()?, nearby).take(MOST_FALSE_CLOSERS);
    let found = candidates.map(|at| from + at).find(|at| text[*at..].starts_with(closer) && accepts(*at))?;
    let is_blank = |line: &[u8]| line.ends_with(b"\n") && line.trim_ascii().is_empty();
    (!text.as_bytes()[from..found].split_inclusive(|byte| *byte == b'\n').skip(1).any(is_blank))
        .then_some(found)
}

/// Whether the text closes as many of these brackets as it opens.
pub fn is_balanced(text: &str, [open, close]: [char; 2]) -> bool {
    text.matches(open).count() <= text.matches(close).count()
}

// Values between separators, as slices that keep their place in the source.

/// The parts of a line between the separators that stand outside quotation marks, without the white space around them.
pub fn separated(line: &str, separator: char) -> Vec<&str> {
    let mut is_quoted = false;
    let parts = line.split(|c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    });
    parts.map(str::trim).collect()
}

/// Each row of some CSV, each of its cells, and each line of that. A cell in quotation marks may have several.
pub fn records<'a>(lines: &[&'a str], separator: char) -> Vec<Vec<Vec<&'a str>>> {
    let mut rows: Vec<Vec<Vec<&str>>> = Vec::new();
    let mut is_quoted = false;
    for line in lines.iter().map(|line| line.trim_matches(' ')) {
        if !is_quoted && line.trim().is_empty() {
            continue;
        }
        let mut row = rows.pop_if(|_| is_quoted).unwrap_or_default();
        let mut rest = Some(line);
        while let Some(onward) = rest {
            let mut cell = row.pop_if(|_| is_quoted).unwrap_or_default();
            // Only a mark that opens a cell quotes it, so `5" wide` is three words.
            let quoted =
                if is_quoted { Some(onward) } else { onward.trim_start_matches(' ').strip_prefix('"') };
            let closed = quoted.and_then(|inner| closing_quote(inner, separator));
            is_quoted = quoted.is_some() && closed.is_none();
            let (words, after) = closed.or(quoted.map(|inner| (inner, None))).unwrap_or_else(|| {
                onward.split_once(separator).map_or((onward, None), |(words, after)| (words, Some(after)))
            });
            cell.push(words.trim());
            row.push(cell);
            rest = after;
        }
        rows.push(row);
    }
    rows
}

/// The words before the mark that ends a quoted cell, and what follows the separator after that.
fn closing_quote(text: &str, separator: char) -> Option<(&str, Option<&str>)> {
    text.match_indices('"').step_by(2).find_map(|(at, _)| {
        let after = text[at + 1..].trim_start_matches(' ');
        (after.is_empty() || after.starts_with(separator))
            .then(|| (&text[..at], after.strip_prefix(separator)))
    })
}
