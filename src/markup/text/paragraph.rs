//! Where a paragraph of plain text ends, and whether it is an item.

use super::pages::{Gap, Layout, TextLine};
use super::table;
use crate::base::text::words;
use crate::config::Keywords;
use crate::markup::Numbering;

/// More bytes before a colon are a sentence, not a term.
const LONGEST_TERM: usize = 39;
/// More words on a line of their own are a sentence, not a parameter's name.
const MOST_WORDS_IN_A_NAME: usize = 3;
/// That of `viii`.
const LONGEST_ROMAN_NUMERAL: usize = 4;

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
        let (marker, rest) = line.text.split_once([' ', '\t'])?;
        let numbering = match marker {
            "o" | "*" | "-" | "+" | "•" => Numbering::Unnumbered,
            _ => Numbering::From(ordinal(marker.strip_suffix(['.', ')'])?.trim_start_matches('('))?),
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
    match (next.gap, Bullet::of(next)) {
        (Gap::Blank, _) | (Gap::Page, Some(_)) => false,
        // A wrapped line can look like an item ("4. The"), but then it keeps to the paragraph's own column.
        (Gap::None, Some(_)) => {
            let ends_item = next.indent <= first.indent || ends_in_stop(previous.text);
            !(previous.text.ends_with(':') || (ends_item && Bullet::of(first).is_some()))
        }
        (Gap::None, None) => !table::is_border(next),
        (Gap::Page, None) => {
            let hangs = paragraph.len() == 1 && next.indent > previous.indent;
            let is_aligned = next.indent == previous.indent || hangs;
            let is_in_body = next.indent > 0 || layout == Layout::Flush;
            is_aligned && is_in_body && !table::is_border(next) && sentence_goes_on(previous.text, next.text)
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

/// The position that an item's label gives it: `2`, `b` and `ii` are all 2.
fn ordinal(label: &str) -> Option<u64> {
    if let Some(value) = roman_value(label) {
        return Some(value);
    }
    match label.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(u64::from(letter.to_ascii_lowercase() - b'a') + 1),
        [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'] => label.parse().ok(),
        _ => None,
    }
}

fn roman_value(label: &str) -> Option<u64> {
    if !(1..=LONGEST_ROMAN_NUMERAL).contains(&label.len()) {
        return None;
    }
    let mut total = 0;
    let mut largest = 0;
    for letter in label.chars().rev() {
        let value = match letter {
            'i' => 1,
            'v' => 5,
            'x' => 10,
            _ => return None,
        };
        total = if value < largest { u64::saturating_sub(total, value) } else { total + value };
        largest = largest.max(value);
    }
    Some(total)
}

/// Whether the line opens with what a hanging paragraph defines: `name:  …`.
fn has_term(text: &str) -> bool {
    text.contains(":  ")
        || text.split_once("  ").is_some_and(|(term, _)| !term.ends_with('.'))
        || text.ends_with(':')
}

fn has_short_term(text: &str) -> bool {
    text.split_once(":  ").is_some_and(|(term, _)| term.len() <= LONGEST_TERM)
}

/// Whether a parameter's name has a line to itself, with its description indented below.
fn is_lone_term(term: &TextLine<'_>, next: &TextLine<'_>) -> bool {
    let is_name = term.text.split(' ').count() <= MOST_WORDS_IN_A_NAME
        && !term.text.ends_with(['.', ',', '{', '('])
        && !has_keyword(term.text);
    is_name
        && next.gap == Gap::None
        && next.indent > term.indent
        && Bullet::of(term).is_none()
        && Bullet::of(next).is_none()
}
