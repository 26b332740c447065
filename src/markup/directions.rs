//! What markup says about a document's words, besides their blocks and marks.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::{BlockIndex, TextSpan};
use crate::base::Text;

/// The values of entities, attributes, macros and substitutions, by name, as they are written.
pub type Definitions = HashMap<String, Text>;

#[derive(Default)]
pub struct Directions {
    /// The source of examples and informative parts, in order and apart.
    pub informative: Vec<Range<usize>>,
    /// Those of them that have no end.
    pub unclosed: Vec<Range<usize>>,
    pub ids: Regions,
    /// The values of the other attributes that may name an element, such as `sid="R-1"`.
    pub names: Regions,
    /// When each branch of a conditional holds, in words.
    pub conditions: Regions,
    /// In order.
    pub expansions: Vec<Expansion>,
    /// Of the cells that take more than one row or column.
    pub cell_spans: HashMap<BlockIndex, CellSpan>,
    /// In order.
    pub includes: Vec<Include>,
    pub definitions: Definitions,
}

/// Prose that a reference to a definition stands for.
pub struct Expansion {
    pub reference: Range<usize>,
    pub text: TextSpan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellSpan {
    pub rows: usize,
    pub columns: usize,
}

pub struct Include {
    /// As it is written. An AsciiDoc attribute in it may be defined by another document.
    pub target: String,
    pub source: Range<usize>,
    pub content: Included,
    pub lookup: Lookup,
}

/// Where the target of an include is sought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    /// From the folder of the file that names it.
    Beside,
    /// The same, but a leading `/` stands for the folder of the first document.
    Sphinx,
    /// The same, for a document that is named without its extension.
    SphinxDocument,
    /// From the folder in which the site is built, which is one of those above the file.
    Above,
    /// In the `_includes` of such a folder, as by Jekyll, or else beside the file, or else as [`Self::Above`].
    Liquid,
}

/// What the file of an include holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Included {
    Document,
    /// A table's cells, as CSV. No reader takes them, but they may state rules.
    Cells,
    /// What is shown as it stands, and states no rules.
    Code,
}

/// What a document takes over from the others of its standard.
#[derive(Clone, Default)]
pub struct Inheritance {
    /// Its own come first.
    pub definitions: Arc<Definitions>,
    pub status: Status,
    /// Those under which it is included, the outermost first.
    pub conditions: Vec<Text>,
    /// That of an element which holds nothing but its include.
    pub id: Option<Text>,
}

/// Whether words are meant to bind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Informative,
    #[default]
    Normative,
}

impl CellSpan {
    pub const SINGLE: Self = Self { rows: 1, columns: 1 };
    /// No real table has a wider cell, and each of its columns costs work in every row.
    const MOST_COLUMNS: usize = 64;

    /// What is no positive number counts as 1.
    pub(super) fn parse(rows: Option<&str>, columns: Option<&str>) -> Self {
        let number = |text: Option<&str>| text.and_then(|text| text.trim().parse().ok()).unwrap_or(1).max(1);
        Self { rows: number(rows), columns: number(columns).min(Self::MOST_COLUMNS) }
    }
}

impl Status {
    /// What the classes, roles or styles of a block say. Where they say both, it is read.
    pub(super) fn of_classes<'a>(classes: impl Iterator<Item = &'a str>) -> Option<Self> {
        const INFORMATIVE: [&str; 6] =
            ["informative", "non-normative", "nonnormative", "example", "illegal-example", "exampleblock"];
        let of_class = |class: &str| match class {
            _ if class.eq_ignore_ascii_case("normative") => Some(Self::Normative),
            _ => {
                INFORMATIVE.iter().any(|known| class.eq_ignore_ascii_case(known)).then_some(Self::Informative)
            }
        };
        classes.filter_map(of_class).max()
    }
}

/// A target with AsciiDoc's `{name}` put in, as far as that is defined.
pub fn with_attributes<'d>(target: &str, definition: impl Fn(&str) -> Option<&'d Text>) -> String {
    let mut parts = target.split('{');
    let mut done = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once('}').and_then(|(name, rest)| {
            Some((definition(name).or_else(|| definition(&name.to_lowercase()))?, rest))
        }) {
            Some((value, rest)) => done.extend([&**value, rest]),
            None => done.extend(["{", part]),
        }
    }
    done
}

// Stretches of the source that each have a name, such as an element's id or the condition of a branch.

/// In the order in which they start.
#[derive(Default)]
pub struct Regions(Vec<Region>);

struct Region {
    source: Range<usize>,
    name: Text,
    /// The position of the region in which it starts.
    parent: Option<usize>,
}

impl Regions {
    pub(super) fn new(mut named: Vec<(Range<usize>, Text)>) -> Self {
        named.sort_by_key(|(source, _)| (source.start, Reverse(source.end)));
        let mut regions = Self(Vec::with_capacity(named.len()));
        for (source, name) in named {
            let parent = regions.positions_around(source.start).next();
            regions.0.push(Region { source, name, parent });
        }
        regions
    }

    /// The names of those that hold this offset, the innermost first.
    pub fn around(&self, offset: usize) -> impl Iterator<Item = &Text> {
        self.positions_around(offset).map(|position| &self.0[position].name)
    }

    /// The same, each with the offset at which it starts.
    pub fn starts_around(&self, offset: usize) -> impl Iterator<Item = (usize, &Text)> {
        self.positions_around(offset).map(|position| (self.0[position].source.start, &self.0[position].name))
    }

    /// The source of each, and its name.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Range<usize>, &Text)> {
        self.0.iter().map(|region| (region.source.clone(), &region.name))
    }

    fn positions_around(&self, offset: usize) -> impl Iterator<Item = usize> {
        let last_begun = self.0.partition_point(|region| region.source.start <= offset).checked_sub(1);
        std::iter::successors(last_begun, |position| self.0[*position].parent)
            .filter(move |position| offset < self.0[*position].source.end)
    }
}
