//! What a reader gets from a line besides its prose: targets, footnotes, alt text and struck words.

use std::fmt::Write;
use std::ops::Range;

use foldhash::HashMap;

use crate::base::text::fold;
use crate::markup::{Block, BlockIndex, Document, Mark, MarkKind};

/// What each footnote says, by its name in lower case.
pub(super) type Footnotes = HashMap<String, String>;

/// The marks of a block that start in some bytes of its text, or at their end.
pub(super) fn starting_in<'a>(document: &'a Document, block: BlockIndex, bytes: &Range<usize>) -> &'a [Mark] {
    let block = &document.blocks[block];
    let marks = &document.marks[block.marks.clone()].raw;
    let onward = &marks[marks.partition_point(|mark| offset_in(block, mark) < bytes.start)..];
    &onward[..onward.partition_point(|mark| offset_in(block, mark) <= bytes.end)]
}

/// Where a mark starts in its block's text.
pub(super) fn offset_in(block: &Block, mark: &Mark) -> usize {
    mark.text.start.max(block.text.start) - block.text.start
}

/// The marks in words. It is empty if they only style the text.
pub(super) fn describe<'a>(
    document: &Document,
    marks: impl IntoIterator<Item = &'a Mark>,
    footnotes: &Footnotes,
) -> String {
    let mut words = String::new();
    for mark in marks {
        let _ = match &mark.kind {
            // An address reads the same with and without its angle brackets.
            MarkKind::Link { target } if document.text[mark.text] == **target => Ok(()),
            MarkKind::Link { target } => write!(words, " <{target}> "),
            MarkKind::Image { target } => write!(words, " !<{target}> "),
            MarkKind::Struck => write!(words, " ~~ "),
            MarkKind::FootnoteReference { name } => {
                write!(words, " [^{}] ", footnotes.get(&name.to_lowercase()).map_or("", String::as_str))
            }
            MarkKind::Words(_) if names_a_footnote(document, mark) => Ok(()),
            MarkKind::Words(own) => write!(words, "{own}"),
            MarkKind::Emphasis
            | MarkKind::Strong
            | MarkKind::Code
            | MarkKind::Anchor { .. }
            | MarkKind::HardBreak
            | MarkKind::Rule => Ok(()),
        };
    }
    fold(&words)
}

/// Like a heading's number, a footnote's name is formatting.
fn names_a_footnote(document: &Document, words: &Mark) -> bool {
    words
        .parent
        .is_some_and(|parent| matches!(document.marks[parent].kind, MarkKind::FootnoteReference { .. }))
}
