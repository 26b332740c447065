//! The lines of a paginated text, without its page headers and footers.

use std::ops::Range;

use crate::document::builder::Builder;
use crate::document::lines::plain_lines;

const FORM_FEED: char = '\u{C}';
const TAB_WIDTH: usize = 8;

/// A line that is not blank.
#[derive(Clone, Copy)]
pub(super) struct TextLine<'a> {
    /// Without the white space at either end.
    pub text: &'a str,
    pub start: usize,
    pub indent: usize,
    pub gap: Gap,
}

/// What parts a line from the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    Blank,
    Page,
}

/// Where most lines start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// Off the margin, so that whatever stands at the margin is likely a heading.
    Indented,
    Flush,
}

impl TextLine<'_> {
    pub fn source(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

impl Layout {
    pub fn of(lines: &[TextLine<'_>]) -> Self {
        let indented = lines.iter().filter(|line| line.indent > 0).count();
        if indented > lines.len() / 2 { Self::Indented } else { Self::Flush }
    }
}

pub(super) fn lines<'a>(source: &'a str, builder: &mut Builder) -> Vec<TextLine<'a>> {
    let mut lines = Vec::new();
    let mut gap = Gap::Blank;
    let mut is_top_of_page = false;
    for (offset, whole) in plain_lines(source) {
        if whole.contains(FORM_FEED) {
            gap = Gap::Page;
            is_top_of_page = true;
        }
        let text = without_bar(whole.trim());
        if text.is_empty() {
            gap = gap.max(Gap::Blank);
            continue;
        }
        let margin = &whole[..whole.trim_end().len() - text.len()];
        let line = TextLine { text, start: offset + margin.len(), indent: width(margin), gap };
        if is_footer(text) {
            builder.furniture(line.source());
            gap = Gap::Page;
            is_top_of_page = true;
        } else if is_top_of_page && is_header(text) {
            builder.furniture(line.source());
            is_top_of_page = false;
        } else {
            lines.push(line);
            gap = Gap::None;
            is_top_of_page = false;
        }
    }
    lines
}

/// The source from the first of these lines to the last.
pub(super) fn source_of(lines: &[TextLine<'_>]) -> Range<usize> {
    match (lines.first(), lines.last()) {
        (Some(first), Some(last)) => first.start..last.source().end,
        _ => 0..0,
    }
}

/// A note has a bar down its left side, where a table has one down each.
fn without_bar(line: &str) -> &str {
    match line.strip_prefix('|') {
        Some(rest) if rest.is_empty() || (rest.starts_with("  ") && !rest.contains('|')) => rest.trim_start(),
        _ => line,
    }
}

fn width(margin: &str) -> usize {
    margin.chars().fold(0, |column, c| match c {
        '\t' => (column / TAB_WIDTH + 1) * TAB_WIDTH,
        FORM_FEED => 0,
        _ => column + 1,
    })
}

/// `Author      Standards Track      [Page 7]`
fn is_footer(text: &str) -> bool {
    let page = text
        .strip_suffix(']')
        .and_then(|open| open.rsplit_once("[Page ").or_else(|| open.rsplit_once("[page ")));
    page.is_some_and(|(before, number)| {
        let before = before.trim_end_matches("FORMFEED");
        (before.is_empty() || before.ends_with("  ")) && number.chars().all(char::is_alphanumeric)
    })
}

/// `RFC 1234      Title      August 2018`
fn is_header(text: &str) -> bool {
    let ends_in_year =
        text.rsplit(' ').next().is_some_and(|year| year.len() == 4 && year.parse::<u16>().is_ok());
    let names_series = ["RFC ", "Internet-Draft", "INTERNET-DRAFT", "Internet Draft", "draft-"]
        .iter()
        .any(|name| text.starts_with(name));
    (ends_in_year || names_series) && text.contains("  ")
}
