//! Highlighting clauses in rendered text.
//!
//! Private-use characters are put into the source around each clause. Markdown takes them for letters, so they
//! come through rendering in place, and are then turned into tags.

use std::fmt::Write;
use std::ops::Range;

use super::escape;
use crate::config::{BuiltInExclusion, Syntax};
use crate::coverage::Joined;
use crate::standard::{Placement, Reason, StandardDocument};
use crate::vocabulary::{ClauseIndex, TokenIndex};

const OPEN: char = '\u{E000}';
const CLOSE: char = '\u{E001}';
/// A mark's number follows in digits counted from here.
const ZERO: u32 = 0xE010;

/// What a mark highlights.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Clause(ClauseIndex),
    Token(TokenIndex),
}

pub(super) struct Marks<'a> {
    joined: &'a Joined,
    marks: Vec<(Range<usize>, Subject)>,
}

/// One pass over rendered HTML.
struct Painter<'a> {
    marks: &'a Marks<'a>,
    out: String,
    open: Vec<usize>,
    /// Clauses that have ended inside a link, whose labels are links too and so have to wait.
    unlabelled: Vec<ClauseIndex>,
    is_in_link: bool,
}

pub(super) fn is_mark(c: char) -> bool {
    (OPEN..='\u{E01F}').contains(&c)
}

impl<'a> Marks<'a> {
    pub fn new(joined: &'a Joined, document: &StandardDocument) -> Self {
        let (standards, text) = (&joined.read().standards, document.source.text());
        let clauses = crate::index::each(document.clauses.clone()).map(|index| {
            let span = standards.clauses[index].span.clone();
            (
                if document.syntax == Syntax::Markdown { widened(text, span) } else { span },
                Subject::Clause(index),
            )
        });
        // A mark inside an address or a tag would break it.
        let is_shown = |index: &TokenIndex| match standards.tokens[*index].placement {
            Placement::Excluded(exclusion) => {
                standards.exclusions[exclusion].reason != Reason::BuiltIn(BuiltInExclusion::Markup)
            }
            Placement::Unreconciled => true,
            Placement::Clause(_) => false,
        };
        let tokens = crate::index::each(document.tokens.clone())
            .filter(is_shown)
            .map(|index| (standards.tokens[index].span(), Subject::Token(index)));
        Self { joined, marks: clauses.chain(tokens).collect() }
    }

    /// The ranges of the source, each with the marks in it.
    pub fn insert(&self, text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> Vec<String> {
        let edges = self
            .marks
            .iter()
            .enumerate()
            .flat_map(|(number, (span, _))| [(span.start, OPEN, number), (span.end, CLOSE, number)]);
        let mut edges: Vec<_> = edges.filter(|(at, ..)| text.is_char_boundary(*at)).collect();
        edges.sort_by_key(|(at, _, number)| (*at, *number));
        let mut edges = edges.into_iter().peekable();
        let marked = ranges.into_iter().map(|range| {
            let (mut marked, mut done) = (String::with_capacity(range.len()), range.start);
            while let Some((at, edge, number)) = edges.next_if(|(at, ..)| *at <= range.end) {
                marked.push_str(&text[done..at.max(done)].replace(is_mark, "\u{FFFD}"));
                marked.push(edge);
                marked.extend(
                    number
                        .to_string()
                        .bytes()
                        .filter_map(|digit| char::from_u32(ZERO + u32::from(digit - b'0'))),
                );
                done = at.max(done);
            }
            marked + &text[done..range.end].replace(is_mark, "\u{FFFD}")
        });
        marked.collect()
    }

    /// Turns the marks in rendered HTML into tags. Each stretch of text gets its own, so the HTML stays balanced.
    pub fn paint(&self, html: &str) -> String {
        let mut painter = Painter {
            marks: self,
            out: String::with_capacity(2 * html.len()),
            open: Vec::new(),
            unlabelled: Vec::new(),
            is_in_link: false,
        };
        let mut rest = html;
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '<' => rest.find('>').map_or(rest.len(), |end| end + 1),
                OPEN | CLOSE => rest[first.len_utf8()..]
                    .find(|c| !is_mark(c) || u32::from(c) < ZERO)
                    .map_or(rest.len(), |end| end + first.len_utf8()),
                _ => rest.find(['<', OPEN, CLOSE]).unwrap_or(rest.len()),
            };
            let (piece, after) = rest.split_at(length);
            match first {
                '<' => painter.tag(piece),
                OPEN | CLOSE => painter.edge(first, piece),
                _ => painter.text(piece),
            }
            rest = after;
        }
        painter.out
    }
}

impl Painter<'_> {
    fn tag(&mut self, tag: &str) {
        self.out.extend(tag.split(is_mark));
        self.is_in_link = (self.is_in_link || tag.starts_with("<a ")) && tag != "</a>";
        self.label();
    }

    fn edge(&mut self, edge: char, mark: &str) {
        let number = mark.chars().skip(1).fold(0_usize, |number, digit| {
            number.saturating_mul(10).saturating_add((u32::from(digit) - ZERO) as usize)
        });
        match self.marks.marks.get(number) {
            Some(_) if edge == OPEN => self.open.push(number),
            Some((_, subject)) => {
                self.open.retain(|open| *open != number);
                match *subject {
                    Subject::Clause(clause) => self.unlabelled.push(clause),
                    Subject::Token(token) => {
                        let reason = escape(self.reason(token));
                        let _ = write!(self.out, "<small class=\"why\">{reason}</small>");
                    }
                }
                self.label();
            }
            None => {}
        }
    }

    fn text(&mut self, text: &str) {
        let Some((_, subject)) = self.open.last().map(|number| &self.marks.marks[*number]) else {
            return self.out.push_str(text);
        };
        let opener = match *subject {
            Subject::Clause(clause) => format!(
                "<mark class=\"{}\" data-c=\"{}\">",
                super::class_of(self.marks.joined, clause),
                usize::from(clause)
            ),
            Subject::Token(_) => "<mark class=\"excluded\">".to_owned(),
        };
        // The indentation of plain text, and the gaps between cells, stay unmarked.
        for line in text.split_inclusive('\n') {
            let words = if self.out.ends_with('\n') { line.trim_start() } else { line };
            let (indent, (words, ending)) =
                (&line[..line.len() - words.len()], words.split_at(words.trim_end_matches('\n').len()));
            self.out.extend(if words.is_empty() {
                [indent, ending, "", "", ""]
            } else {
                [indent, &opener, words, "</mark>", ending]
            });
        }
    }

    /// The disposition in words, which is also the link to the clause.
    fn label(&mut self) {
        for clause in self.unlabelled.extract_if(.., |_| !self.is_in_link) {
            let (joined, class) =
                (&self.marks.joined.coverage().clauses[clause], super::class_of(self.marks.joined, clause));
            let clause = usize::from(clause);
            let name = joined.disposition.as_ref().map_or("pending", |disposition| disposition.name());
            let _ = write!(
                self.out,
                "<a class=\"label {class}\" data-c=\"{clause}\" href=\"#{}\">{}</a>",
                escape(joined.id.as_str()),
                escape(name)
            );
        }
    }

    fn reason(&self, token: TokenIndex) -> &'_ str {
        let standards = &self.marks.joined.read().standards;
        match standards.tokens[token].placement {
            Placement::Excluded(exclusion) => standards.exclusions[exclusion].reason.name(),
            Placement::Clause(_) | Placement::Unreconciled => "unreconciled",
        }
    }
}

/// A mark must not part a backslash from its character, nor land inside a link's label or address.
fn widened(text: &str, span: Range<usize>) -> Range<usize> {
    let (before, after) = (text.get(..span.start).unwrap_or(""), text.get(span.end..).unwrap_or(""));
    let opens =
        before.ends_with(['\\', '[']) || (before.ends_with('<') && text[span.start..].starts_with("http"));
    let closes = after.starts_with('>') || (after.starts_with(']') && !after[1..].starts_with(['(', '[']));
    span.start - usize::from(opens)..span.end + usize::from(closes)
}
