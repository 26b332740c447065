//! What a reader sees in a line besides its plain text: emphasis, links, images and the like.

use std::ops::Range;

use super::{BlockIndex, Document, TextSpan};
use crate::base::index::index_type;

index_type! {
    /// A mark's position in reading order. Each comes before those that it holds.
    MarkIndex
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub kind: MarkKind,
    /// The plain text that it covers. If it holds no prose, this is empty and says where it stands.
    pub text: TextSpan,
    pub source: Range<usize>,
    /// The mark directly around it.
    pub parent: Option<MarkIndex>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Emphasis,
    Strong,
    /// Its plain text has backticks at either end, which a reader does not see.
    Code,
    Struck,
    Link {
        target: Box<str>,
    },
    /// The marks in it are its alt text.
    Image {
        target: Box<str>,
    },
    FootnoteReference {
        name: Box<str>,
    },
    /// A place to which links may lead.
    Anchor {
        id: Box<str>,
    },
    HardBreak,
    /// A line across the page that, unlike [`BlockKind::Rule`](super::BlockKind::Rule), parts no clause from its stem.
    Rule,
    /// Words that are seen but are no prose, and so are not in the plain text: a heading's, struck ones, alt text.
    Words(Box<str>),
}

impl MarkKind {
    /// Whether it shows something of its own, as opposed to styling the plain text.
    pub(super) fn stands_apart(&self) -> bool {
        matches!(self, Self::Struck | Self::Image { .. } | Self::FootnoteReference { .. })
    }
}

impl Document {
    /// The name in a [`BlockKind::FootnoteLabel`](super::BlockKind::FootnoteLabel).
    pub fn footnote_name(&self, label: BlockIndex) -> String {
        let mut name = String::new();
        for mark in &self.marks[self.blocks[label].marks.clone()] {
            if let MarkKind::Words(words) = &mark.kind {
                name.push_str(words);
            }
        }
        name
    }
}
