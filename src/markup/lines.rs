//! Markdown line by line, for what is defined by its lines: check files, packs, playbooks and the markers of regions.
//!
//! CommonMark would misread those, since in them nothing nests. A fence counts at any indentation, nothing but a
//! fence hides the lines after it, and a row needs no table around it.

/// The indentation that makes a line code.
pub(super) const CODE_INDENT: usize = 4;
/// The fewest marks that make a fence or a rule.
const FEWEST_MARKS: usize = 3;
const DEEPEST_HEADING: usize = 6;

/// A line without its ending.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub text: &'a str,
    pub start: usize,
    pub kind: LineKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Prose,
    /// The fence that opens code.
    Opener,
    Code,
    Closer,
}

/// The lines of a text with any line endings.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    lines_where(text, |_| false)
}

/// The same, where a fence holds prose if that is what its info string says.
pub fn lines_where(text: &str, holds_prose: impl Fn(&str) -> bool) -> impl Iterator<Item = Line<'_>> {
    let mut around_code: Option<&str> = None;
    let mut around_prose: Vec<&str> = Vec::new();
    plain_lines(text).map(move |(start, text)| {
        let is_closed = |opener: &mut &str| closes(opener, without_margin(text));
        let kind = if around_code.is_some() {
            around_code.take_if(is_closed).map_or(LineKind::Code, |_| LineKind::Closer)
        } else if around_prose.pop_if(is_closed).is_some() {
            LineKind::Closer
        } else if let Some((opener, info)) = opening_fence(text) {
            if holds_prose(info) {
                around_prose.push(opener);
            } else {
                around_code = Some(opener);
            }
            LineKind::Opener
        } else {
            LineKind::Prose
        };
        Line { text, start, kind }
    })
}

/// Each line with its offset.
pub fn plain_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let line = (start, &rest[..length]);
        start += length + if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        Some(line)
    })
}

/// The run of backticks or tildes that opens a fence, and the info string after it.
pub fn fence(line: &str) -> Option<(&str, &str)> {
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    let opener = &line[..line.len() - info.len()];
    (opener.len() >= FEWEST_MARKS && !(mark == '`' && info.contains('`'))).then(|| (opener, info.trim()))
}

/// The [`fence`] that a line opens, also in a quote or after a bullet.
pub fn opening_fence(line: &str) -> Option<(&str, &str)> {
    let content = without_margin(line);
    fence(list_marker(content).map_or(content, |(_, item)| item))
}

fn without_margin(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>'])
}

pub fn closes(opener: &str, line: &str) -> bool {
    fence(line).is_some_and(|(closer, info)| closer.starts_with(opener) && info.is_empty())
}

/// The bullet or number that opens a list item, and the text after it.
pub fn list_marker(line: &str) -> Option<(&str, &str)> {
    let (marker, rest) = line.trim_start().split_once([' ', '\t'])?;
    let is_number = marker.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u32>().is_ok());
    (is_number || matches!(marker, "-" | "*" | "+")).then(|| (marker, rest.trim_start()))
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// The depth and text of a `#` heading.
pub fn heading(line: &str) -> Option<(usize, &str)> {
    let content = line.trim_start();
    let title = content.trim_start_matches('#');
    let depth = content.len() - title.len();
    if indentation(line) >= CODE_INDENT || !(1..=DEEPEST_HEADING).contains(&depth) {
        return None;
    }
    let unclosed = title.trim_end().trim_end_matches('#');
    let title = if unclosed.ends_with(' ') { unclosed } else { title };
    title.starts_with([' ', '\t']).then(|| (depth, title.trim()))
}

/// The cells of a table row, as Markdown. The row of dashes under a header has none.
pub fn cells(line: &str) -> Option<Vec<&str>> {
    let row = line.trim();
    let mut cells = Vec::new();
    let mut start = 0;
    for (at, _) in row.match_indices('|') {
        if !row[..at].ends_with('\\') {
            cells.push(row[start..at].trim());
            start = at + 1;
        }
    }
    if cells.is_empty() {
        return None;
    }
    if row.chars().all(|c| matches!(c, '|' | '-' | ':' | ' ')) && row.contains('-') {
        return Some(Vec::new());
    }
    if !row[start..].is_empty() {
        cells.push(row[start..].trim());
    }
    if row.starts_with('|') {
        cells.remove(0);
    }
    Some(cells)
}

impl<'a> Line<'a> {
    pub fn is_prose(&self) -> bool {
        self.kind == LineKind::Prose
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Whether it is a rule, such as `---` or `* * *`.
    pub fn is_rule(&self) -> bool {
        let mut marks = self.text.bytes().filter(|byte| !byte.is_ascii_whitespace());
        let first = marks.next().filter(|first| self.is_prose() && b"-*_".contains(first));
        marks.clone().count() + 1 >= FEWEST_MARKS && marks.all(|mark| Some(mark) == first)
    }

    /// Its [`heading`], unless it is code.
    pub fn heading(&self) -> Option<(usize, &'a str)> {
        if self.is_prose() { heading(self.text) } else { None }
    }

    /// Its [`cells`], unless it is code.
    pub fn cells(&self) -> Option<Vec<&'a str>> {
        if self.is_prose() { cells(self.text) } else { None }
    }
}
