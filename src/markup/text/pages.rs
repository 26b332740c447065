//! The lines of a paginated text, without its page headers and footers.

use std::ops::Range;

use super::blocks::has_keyword;
use super::heading::ends_in_punctuation;
use crate::markup::builder::Builder;
use crate::markup::lines::plain_lines;
use crate::markup::section::split_number;

const FORM_FEED: char = '\u{C}';
const TAB_WIDTH: usize = 8;
/// The date, the document's title and the chapter's, of which one may wrap.
const MOST_HEADER_LINES: usize = 4;
/// A line that starts further right is centred or set flush right, and is no line of the body.
const DEEPEST_BODY_INDENT: usize = 12;
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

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
    let mut lines = written_lines(source);
    // Those that are kept move up, over the headers and footers.
    let (mut kept, mut next) = (0, 0);
    // What parts the next line from the last that was kept, at the least.
    let mut gap = Gap::None;
    let mut follows_footer = false;
    while let Some(&first) = lines.get(next) {
        let rest = &lines[next..];
        let is_top_of_page = follows_footer || first.gap == Gap::Page;
        follows_footer = is_footer(first.text);
        let furniture = match (follows_footer, is_top_of_page) {
            (true, _) => 1,
            (false, true) => header_length(rest),
            (false, false) => 0,
        };
        if furniture == 0 {
            lines[kept] = TextLine { gap: gap.max(first.gap), ..first };
            kept += 1;
            gap = Gap::None;
        } else {
            builder.furniture(source_of(&rest[..furniture]));
            gap = Gap::Page;
        }
        next += furniture.max(1);
    }
    lines.truncate(kept);
    lines
}

/// With the headers and footers.
fn written_lines(source: &str) -> Vec<TextLine<'_>> {
    let mut lines = Vec::with_capacity(memchr::memchr_iter(b'\n', source.as_bytes()).count());
    let mut gap = Gap::Blank;
    let mut feeds = memchr::memchr_iter(FORM_FEED as u8, source.as_bytes()).peekable();
    for (offset, whole) in plain_lines(source) {
        while feeds.next_if(|at| *at < offset + whole.len()).is_some() {
            gap = Gap::Page;
        }
        let text = without_bar(whole.trim_ascii_start().trim());
        if text.is_empty() {
            gap = gap.max(Gap::Blank);
            continue;
        }
        let margin = &whole[..whole.trim_end().len() - text.len()];
        lines.push(TextLine { text, start: offset + margin.len(), indent: width(margin), gap });
        gap = Gap::None;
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

/// How many of the lines at the top of a page are its header.
fn header_length(lines: &[TextLine<'_>]) -> usize {
    let further = lines[1..].iter().take(MOST_HEADER_LINES).take_while(|line| line.gap == Gap::None).count();
    let block = &lines[..=further];
    let is_dated = |line: &TextLine<'_>| is_header(line.text) || line.text.split("  ").any(is_month);
    if (2..=MOST_HEADER_LINES).contains(&block.len())
        && block.iter().any(is_dated)
        && block.iter().all(|line| is_header(line.text) || is_running_title(line))
    {
        block.len()
    } else if is_header(lines[0].text) {
        1
    } else {
        0
    }
}

/// Whether a line of a header could be the document's title or its chapter's, and no heading or prose.
fn is_running_title(line: &TextLine<'_>) -> bool {
    (line.indent == 0 || line.indent > DEEPEST_BODY_INDENT)
        && !ends_in_punctuation(line.text)
        && !has_keyword(line.text)
        && split_number(line.text).is_none()
}

/// `September 1981`
fn is_month(text: &str) -> bool {
    text.trim().split_once(' ').is_some_and(|(month, year)| MONTHS.contains(&month) && is_year(year))
}

fn is_year(word: &str) -> bool {
    word.len() == 4 && word.parse::<u16>().is_ok()
}

/// `RFC 1234      Title      August 2018`
fn is_header(text: &str) -> bool {
    let ends_in_year = text.rsplit(' ').next().is_some_and(is_year);
    let names_series = ["RFC ", "Internet-Draft", "INTERNET-DRAFT", "Internet Draft", "draft-"]
        .iter()
        .any(|name| text.starts_with(name));
    (ends_in_year || names_series) && text.contains("  ")
}
