//! The blocks of a document.

use std::ops::Range;

use super::{Document, MarkIndex, SectionIndex, TextSpan};
use crate::base::index::index_type;
use crate::config::Container;

index_type! {
    /// A block's position in reading order.
    BlockIndex
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    /// With its own markup, such as a bullet or a fence. It covers its descendants' source.
    pub source: Range<usize>,
    /// A paragraph's words, or those of all the paragraphs in it. Headings and code have none.
    pub text: TextSpan,
    /// Its own marks, or all those in it.
    pub marks: Range<MarkIndex>,
    /// The index past its last descendant.
    pub end: BlockIndex,
    pub within: Within,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// It has at least one word: an image alone makes no paragraph.
    Paragraph,
    /// A paragraph that names what a [`BlockKind::Definition`] defines.
    Term,
    Heading {
        section: SectionIndex,
        /// 1 for `#`.
        depth: u8,
    },
    /// A line across the page, such as `---`.
    Rule,
    Code(CodeIndex),
    /// `[^name]`. The footnote itself is the [`BlockKind::Inset`] after it.
    FootnoteLabel,
    Quote,
    /// Blocks set apart in some other way: a footnote, or deeper-indented text.
    Inset,
    List(Numbering),
    Item,
    Definition,
    Table,
    /// A table's title, which stands in the table before its rows.
    Caption,
    Row,
    HeaderCell,
    Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    Unnumbered,
    /// The first item's number. Letters and Roman numerals count too: `b.` is 2.
    From(u64, Numerals),
}

/// How the items of a list are counted, so that "step (b)" can be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numerals {
    Decimal,
    LowerLetters,
    UpperLetters,
    LowerRoman,
    UpperRoman,
}

/// That of `viii`.
const LONGEST_ROMAN_NUMERAL: usize = 4;

/// The kinds of container that something stands in, at any depth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Within(u8);

impl BlockIndex {
    /// The block after this one in reading order, which is its first child if it has any.
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

impl Numbering {
    /// That of an `<ol>` with these attributes. Its `type` is what the first item of such a list shows, as in `a`.
    pub(super) fn of_list(start: Option<&str>, kind: Option<&str>) -> Self {
        let numerals = match kind.and_then(Self::of_label) {
            Some(Self::From(_, numerals)) => numerals,
            _ => Numerals::Decimal,
        };
        Self::From(start.and_then(|number| number.parse().ok()).unwrap_or(1), numerals)
    }

    /// That of a list whose first item has this label: `2`, `b` and `ii` all start at 2.
    pub(super) fn of_label(label: &str) -> Option<Self> {
        let (roman, letters) = if label.starts_with(|c: char| c.is_ascii_uppercase()) {
            (Numerals::UpperRoman, Numerals::UpperLetters)
        } else {
            (Numerals::LowerRoman, Numerals::LowerLetters)
        };
        Some(match (roman_value(label), label.as_bytes()) {
            (Some(value), _) => Self::From(value, roman),
            (None, [letter]) if letter.is_ascii_alphabetic() => {
                Self::From(u64::from(letter.to_ascii_lowercase() - b'a') + 1, letters)
            }
            (None, [b'0'..=b'9', ..]) => Self::From(label.parse().ok()?, Numerals::Decimal),
            (None, _) => return None,
        })
    }
}

impl Numerals {
    /// The `type` of an `<ol>` that counts so.
    pub fn sample(self) -> &'static str {
        match self {
            Self::Decimal => "1",
            Self::LowerLetters => "a",
            Self::UpperLetters => "A",
            Self::LowerRoman => "i",
            Self::UpperRoman => "I",
        }
    }
}

fn roman_value(label: &str) -> Option<u64> {
    if !(1..=LONGEST_ROMAN_NUMERAL).contains(&label.len()) {
        return None;
    }
    let mut total = 0;
    let mut largest = 0;
    for letter in label.chars().rev() {
        let value = match letter.to_ascii_lowercase() {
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

impl BlockKind {
    /// Whether it holds words instead of other blocks.
    pub fn is_prose(self) -> bool {
        matches!(self, Self::Paragraph | Self::Term)
    }

    /// Whether what comes after it has nothing to do with what came before.
    pub fn is_divider(self) -> bool {
        matches!(self, Self::Heading { .. } | Self::Rule | Self::FootnoteLabel)
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::List(_))
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Code(_))
    }

    pub fn is_heading(self) -> bool {
        matches!(self, Self::Heading { .. })
    }

    pub fn is_cell(self) -> bool {
        matches!(self, Self::Cell | Self::HeaderCell)
    }
}

impl Within {
    pub fn holds(self, container: Container) -> bool {
        self.0 & Self::bit(container) != 0
    }

    pub(super) fn entering(self, kind: BlockKind) -> Self {
        let container = match kind {
            BlockKind::Quote => Container::Quote,
            BlockKind::Table => Container::Table,
            BlockKind::List(_) => Container::List,
            _ => return self,
        };
        Self(self.0 | Self::bit(container))
    }

    fn bit(container: Container) -> u8 {
        1 << container as u8
    }
}

index_type! {
    /// A code block's position among those of its document.
    CodeIndex
}

pub struct Code {
    /// The source between its fences or tags, with the markers of any list or quote around it.
    pub inner_source: Range<usize>,
    /// Its content, if that is not the inner source as it stands.
    cleaned: Option<Box<str>>,
}

impl Code {
    pub(super) fn new(inner_source: Range<usize>, content: &str, source: &str) -> Self {
        let is_as_written = source.get(inner_source.clone()) == Some(content);
        let cleaned = if is_as_written { None } else { Some(content.into()) };
        Self { inner_source, cleaned }
    }
}

impl Document {
    /// The code as a reader would copy it, without the indentation and markers of the blocks around it.
    pub fn code_content(&self, code: CodeIndex) -> &str {
        let code = &self.code_blocks[code];
        match &code.cleaned {
            Some(content) => content,
            None => &self.source.text()[code.inner_source.clone()],
        }
    }
}
