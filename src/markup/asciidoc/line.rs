//! What a line is, where a block may start.

use super::lists::Item;

const DEEPEST_HEADING: usize = 6;
const SHORTEST_DELIMITER: usize = 4;
/// The signs under a title of the older form, from the document's own down.
const UNDERLINES: [char; 5] = ['=', '-', '~', '^', '+'];
const BLOCK_MACROS: [&str; 6] = ["include", "image", "video", "audio", "toc", "bibliography"];

pub(super) enum Line<'a> {
    Blank,
    Comment,
    /// A `+`, which attaches the next block to an item.
    Continuation,
    /// `:name: value`
    Entry {
        name: &'a str,
        value: &'a str,
    },
    /// What stands between the outer brackets.
    Attributes(&'a str),
    /// A block's.
    Title(&'a str),
    Heading {
        depth: usize,
        title: &'a str,
        lines: usize,
    },
    Delimiter(Delimited),
    Macro {
        name: &'a str,
        target: &'a str,
    },
    Rule,
    Item(Item<'a>),
    Words,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delimited {
    Code,
    Comment,
    Example,
    Quote,
    Table,
    /// Any other: its content is read as if it stood alone.
    Open,
}

impl<'a> Line<'a> {
    /// The first of these lines. The second may underline it.
    pub fn classify(lines: &[&'a str]) -> Self {
        let line = lines.first().copied().unwrap_or_default();
        let found = match line.as_bytes() {
            [] => Some(Self::Blank),
            _ if line.trim_start() == "+" => Some(Self::Continuation),
            b"'''" | b"---" | b"***" => Some(Self::Rule),
            b"<<<" => Some(Self::Macro { name: line, target: "" }),
            [b'/', b'/', ..] if !line.starts_with("///") => Some(Self::Comment),
            [b':', ..] => entry(line),
            [b'[', .., b']'] => attributes(line),
            [b'.', next, ..] if !b". \t".contains(next) => Some(Self::Title(&line[1..])),
            [b'=' | b'#', ..] => heading(line),
            [.., b']'] => block_macro(line),
            _ => None,
        };
        found
            .or_else(|| delimiter(line).map(Self::Delimiter))
            .or_else(|| Item::parse(line).map(Self::Item))
            .or_else(|| underlined(line, lines.get(1)?))
            .unwrap_or(Self::Words)
    }
}

fn entry(line: &str) -> Option<Line<'_>> {
    let (name, value) = line[1..].split_once(':')?;
    let is_name =
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '!'));
    (is_name && (value.is_empty() || value.starts_with([' ', '\t']))).then_some(Line::Entry { name, value })
}

/// A sentence that opens and ends with brackets of its own is none.
fn attributes(line: &str) -> Option<Line<'_>> {
    let inner = &line[1..line.len() - 1];
    let unquoted = inner.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(inner);
    let has_more_brackets = unquoted.split(['"', '\'']).step_by(2).any(|part| part.contains(']'));
    (!has_more_brackets && !inner.starts_with(' ')).then_some(Line::Attributes(inner))
}

fn heading(line: &str) -> Option<Line<'_>> {
    let (marks, title) = line.split_once([' ', '\t'])?;
    let is_heading = marks.len() <= DEEPEST_HEADING && is_run(marks);
    let title = title.trim().strip_suffix(marks).filter(|rest| rest.ends_with(' ')).unwrap_or(title).trim();
    is_heading.then_some(Line::Heading { depth: marks.len(), title, lines: 1 })
}

fn underlined<'a>(title: &'a str, next: &str) -> Option<Line<'a>> {
    let level = UNDERLINES.iter().position(|sign| next.starts_with(*sign))?;
    let fits = is_run(next) && next.len() > "--".len() && title.chars().count().abs_diff(next.len()) <= 1;
    (fits && title.starts_with(char::is_alphanumeric)).then_some(Line::Heading {
        depth: level + 1,
        title,
        lines: 2,
    })
}

fn block_macro(line: &str) -> Option<Line<'_>> {
    let (name, rest) = line.split_once("::").filter(|(name, _)| BLOCK_MACROS.contains(name))?;
    Some(Line::Macro { name, target: rest.split_once('[')?.0 })
}

pub(super) fn delimiter(line: &str) -> Option<Delimited> {
    match line.as_bytes() {
        b"--" => Some(Delimited::Open),
        [b'`', b'`', b'`', info @ ..] if !info.contains(&b'`') => Some(Delimited::Code),
        _ if line.len() < SHORTEST_DELIMITER => None,
        [b'|' | b'!' | b',' | b':', b'=', ..] if is_run(&line[1..]) => Some(Delimited::Table),
        _ if !is_run(line) => None,
        [b'-' | b'.', ..] => Some(Delimited::Code),
        [b'/', ..] => Some(Delimited::Comment),
        [b'=', ..] => Some(Delimited::Example),
        [b'_', ..] => Some(Delimited::Quote),
        [b'*' | b'+', ..] => Some(Delimited::Open),
        _ => None,
    }
}

/// The line that ends the block which this delimiter opens.
pub(super) fn closer_of(opener: &str) -> &str {
    if opener.starts_with("```") { "```" } else { opener }
}

pub(super) fn is_run(text: &str) -> bool {
    text.as_bytes().first().is_some_and(|first| text.bytes().all(|byte| byte == *first))
}
