//! The blocks of plain text: paragraphs and items, drawn tables, and ASN.1.

use std::ops::Range;

use super::pages::{Gap, Layout, TextLine, source_of};
use crate::base::text::{is_within, words};
use crate::config::Keywords;
use crate::markup::builder::Builder;
use crate::markup::{BlockKind, Numbering, Numerals, TooDeep};

/// More bytes before a colon are a sentence, not a term.
const LONGEST_TERM: usize = 39;
/// More words on a line of their own are a sentence, not a parameter's name.
const MOST_WORDS_IN_A_NAME: usize = 3;

pub(super) struct Paragraph<'l, 'a> {
    pub lines: &'l [TextLine<'a>],
    pub opening: Opening,
    /// The column at which it goes on, if that is deeper than its first line.
    pub hanging_indent: Option<usize>,
}

/// What a paragraph starts with.
pub(super) enum Opening {
    Bullet(Bullet),
    /// What it defines, as in `cone:  The heat.`
    Term,
    Words,
}

/// The mark or number that opens an item.
pub(super) struct Bullet {
    /// With the spaces after it.
    pub len: usize,
    pub numbering: Numbering,
}

impl<'l, 'a> Paragraph<'l, 'a> {
    /// The paragraph that these lines start with. There has to be at least one.
    pub fn at(lines: &'l [TextLine<'a>], layout: Layout) -> Self {
        if let [term, description, ..] = lines
            && is_lone_term(term, description)
        {
            return Self {
                lines: &lines[..1],
                opening: Opening::Term,
                hanging_indent: Some(description.indent),
            };
        }
        let mut length = 1;
        while lines.get(length).is_some_and(|next| continues(&lines[..length], next, layout)) {
            length += 1;
        }
        let lines = &lines[..length];
        let first = &lines[0];
        let hanging_indent = lines.get(1).map(|second| second.indent).filter(|indent| *indent > first.indent);
        let opening = match Bullet::of(first) {
            Some(bullet) => Opening::Bullet(bullet),
            None if length == 1 && has_short_term(first.text) => Opening::Term,
            None if hanging_indent.is_some() && has_term(first.text) => Opening::Term,
            None => Opening::Words,
        };
        Self { lines, opening, hanging_indent }
    }

    /// The paragraph of ASN.1 that these lines start with, in which only a name on a line of its own is a term.
    pub fn of_asn1(lines: &'l [TextLine<'a>], layout: Layout) -> Self {
        let paragraph = Self::at(lines, layout);
        if matches!(lines, [term, description, ..] if is_lone_term(term, description)) {
            return paragraph;
        }
        // A definition has no full stop, so the prose on the next page would seem to continue it.
        let goes_on = |previous: &TextLine<'_>, next: &TextLine<'_>| {
            next.gap != Gap::Page || (previous.indent > 0 && !previous.text.ends_with('}'))
        };
        let lines = paragraph.lines.chunk_by(goes_on).next().unwrap_or(paragraph.lines);
        Self { lines, opening: Opening::Words, hanging_indent: None }
    }
}

impl Bullet {
    pub fn of(line: &TextLine<'_>) -> Option<Self> {
        let (marker, rest) =
            line.text.split_at(line.text.bytes().position(|byte| matches!(byte, b' ' | b'\t'))?);
        let numbering = match marker {
            "o" | "*" | "-" | "+" | "•" => Numbering::Unnumbered,
            _ => numbering(marker.strip_suffix(['.', ')'])?.trim_start_matches('('))?,
        };
        Some(Self { len: line.text.len() - rest.trim_start().len(), numbering })
    }
}

/// Whether a title holds an RFC 2119 keyword, and so is more likely a rule.
pub(super) fn has_keyword(title: &str) -> bool {
    words(title).any(Keywords::is_rfc_2119)
}

/// Whether the line ends within a word, as in `ack-` / `eliciting` or `and/` / `or`.
pub(super) fn breaks_a_word(text: &str) -> bool {
    text.strip_suffix(['-', '/']).is_some_and(|before| before.ends_with(char::is_alphanumeric))
}

fn continues(paragraph: &[TextLine<'_>], next: &TextLine<'_>, layout: Layout) -> bool {
    let (Some(first), Some(previous)) = (paragraph.first(), paragraph.last()) else { return false };
    match (next.gap, (next.gap != Gap::Blank).then(|| Bullet::of(next)).flatten()) {
        (Gap::Blank, _) | (Gap::Page, Some(_)) => false,
        // A wrapped line can look like an item ("4. The"), but then it keeps to the paragraph's own column.
        (Gap::None, Some(_)) => {
            let ends_item = next.indent <= first.indent || ends_in_stop(previous.text);
            !(previous.text.ends_with(':') || (ends_item && Bullet::of(first).is_some()))
        }
        (Gap::None, None) => !is_border(next),
        (Gap::Page, None) => {
            let hangs = paragraph.len() == 1 && next.indent > previous.indent;
            let is_aligned = next.indent == previous.indent || hangs;
            let is_in_body = next.indent > 0 || layout == Layout::Flush;
            is_aligned && is_in_body && !is_border(next) && sentence_goes_on(previous.text, next.text)
        }
    }
}

fn sentence_goes_on(previous: &str, next: &str) -> bool {
    let is_abbreviation = previous.ends_with("e.g.") || previous.ends_with("i.e.");
    let is_mid_sentence = next.starts_with(char::is_lowercase) && !has_term(next) && !previous.ends_with(':');
    !ends_in_stop(previous) || is_abbreviation || is_mid_sentence
}

fn ends_in_stop(text: &str) -> bool {
    text.trim_end_matches([')', '"']).ends_with(['.', ':', '?', '!'])
}

/// A longer number is a value, and a word in capitals is a name.
fn numbering(label: &str) -> Option<Numbering> {
    Numbering::of_label(label).filter(|numbering| match numbering {
        Numbering::From(_, Numerals::Decimal) => label.len() <= 2,
        Numbering::From(_, Numerals::UpperRoman) => label.len() == 1,
        _ => true,
    })
}

/// Whether the line opens with what a hanging paragraph defines: `name:  …`.
fn has_term(text: &str) -> bool {
    text.contains(":  ")
        || text.split_once("  ").is_some_and(|(term, _)| !term.ends_with('.'))
        || text.ends_with(':')
}

fn has_short_term(text: &str) -> bool {
    text.match_indices(':').any(|(at, _)| at <= LONGEST_TERM && text[at..].starts_with(":  "))
}

/// Whether a parameter's name has a line to itself, with its description indented below.
fn is_lone_term(term: &TextLine<'_>, next: &TextLine<'_>) -> bool {
    next.gap == Gap::None
        && next.indent > term.indent
        && term.text.split(' ').nth(MOST_WORDS_IN_A_NAME).is_none()
        && !term.text.ends_with(['.', ',', '{', '('])
        && !has_keyword(term.text)
        && Bullet::of(term).is_none()
        && Bullet::of(next).is_none()
}

// Tables drawn with `+`, `-` and `|`.

/// What one line holds of a cell.
struct CellLine<'a> {
    text: &'a str,
    start: usize,
}

/// A line such as `+-----+====+`.
pub(super) fn is_border(line: &TextLine<'_>) -> bool {
    line.text.len() >= "+-+".len()
        && line.text.starts_with('+')
        && line.text.chars().all(|c| matches!(c, '+' | '-' | '='))
}

/// How many of these lines make a table, if they start with one.
pub(super) fn table_length(lines: &[TextLine<'_>]) -> Option<usize> {
    match lines {
        [first, second, ..] if is_border(first) && second.text.starts_with('|') => {
            Some(lines.iter().take_while(|line| is_border(line) || line.text.starts_with('|')).count())
        }
        _ => None,
    }
}

pub(super) fn read_table(lines: &[TextLine<'_>], builder: &mut Builder) -> Result<(), TooDeep> {
    let outside = builder.depth();
    builder.open(BlockKind::Table, source_of(lines))?;
    let between_borders: Vec<_> = lines.split(is_border).filter(|lines| !lines.is_empty()).collect();
    match between_borders.as_slice() {
        [] => {}
        [body] => borderless_rows(body, builder)?,
        [header, body] => {
            row(header, BlockKind::HeaderCell, builder)?;
            borderless_rows(body, builder)?;
        }
        [header, rows @ ..] => {
            row(header, BlockKind::HeaderCell, builder)?;
            for lines in rows {
                row(lines, BlockKind::Cell, builder)?;
            }
        }
    }
    builder.close_to(outside);
    Ok(())
}

/// With no borders between them, a row starts with each filled first cell.
fn borderless_rows(lines: &[TextLine<'_>], builder: &mut Builder) -> Result<(), TooDeep> {
    let starts_row =
        |line: &TextLine<'_>| cells(line).first().is_some_and(|cell| !cell.text.trim().is_empty());
    for lines in lines.chunk_by(|_, next| !starts_row(next)) {
        row(lines, BlockKind::Cell, builder)?;
    }
    Ok(())
}

fn row(lines: &[TextLine<'_>], cell_kind: BlockKind, builder: &mut Builder) -> Result<(), TooDeep> {
    let mut columns: Vec<Vec<CellLine<'_>>> = Vec::new();
    for line in lines {
        for (column, cell) in cells(line).into_iter().enumerate() {
            match columns.get_mut(column) {
                Some(above) => above.push(cell),
                None => columns.push(vec![cell]),
            }
        }
    }
    let in_table = builder.depth();
    builder.open(BlockKind::Row, source_of(lines))?;
    let in_row = builder.depth();
    for column in columns {
        let start = column[0].start;
        builder.open(cell_kind, start..start)?;
        for line in column {
            builder.words(line.text, line.start);
            builder.line_break();
        }
        builder.close_to(in_row);
    }
    builder.close_to(in_table);
    Ok(())
}

fn cells<'a>(line: &TextLine<'a>) -> Vec<CellLine<'a>> {
    let mut cells = Vec::new();
    let mut start = line.start + "|".len();
    for text in line.text.strip_prefix('|').unwrap_or("").split_terminator('|') {
        cells.push(CellLine { text, start });
        start += text.len() + "|".len();
    }
    cells
}

// ASN.1, which RFCs set at the margin, where otherwise only headings stand.

const ASSIGNMENT: &str = "::=";

/// The ASN.1 of one document.
pub(super) struct Asn1 {
    layout: Layout,
    /// The source from each `BEGIN` to its `END`, in order.
    modules: Vec<Range<usize>>,
}

impl Asn1 {
    pub fn of(lines: &[TextLine<'_>], layout: Layout) -> Self {
        let mut modules = Vec::new();
        let mut begun = None;
        for line in lines {
            if begins_module(line.text) {
                begun = Some(line.start);
            } else if ends_module(line.text)
                && let Some(start) = begun.take()
            {
                modules.push(start..line.source().end);
            }
        }
        Self { layout, modules }
    }

    /// Whether these lines start with ASN.1 that stands to the left of the body.
    pub fn is_at(&self, lines: &[TextLine<'_>]) -> bool {
        let [first, rest @ ..] = lines else { return false };
        if self.layout == Layout::Flush || first.indent > 0 {
            return false;
        }
        let is_being_defined = rest.first().is_some_and(|next| continues_definition(first.text, next.text));
        has_its_signs(first.text) || is_being_defined || is_within(&self.modules, first.start)
    }
}

fn begins_module(text: &str) -> bool {
    matches!(text, "BEGIN" | "<CODE BEGINS>") || (text.ends_with(" BEGIN") && text.contains(ASSIGNMENT))
}

fn ends_module(text: &str) -> bool {
    matches!(text, "END" | "<CODE ENDS>")
}

fn has_its_signs(text: &str) -> bool {
    text.starts_with("--")
        || text.contains(ASSIGNMENT)
        || text.ends_with(['{', '}'])
        || begins_module(text)
        || ends_module(text)
}

/// A name can have a line to itself, above its value or its module's identifier.
fn continues_definition(name: &str, next: &str) -> bool {
    let opens_module = next.starts_with("{ ") || next.starts_with("DEFINITIONS ");
    next.starts_with(ASSIGNMENT) || (opens_module && !name.contains(' '))
}
