//! Cuts `checks.md` at each heading and each label.

use super::label::{self, Label};
use crate::sources::registry::prose::{Block, Heading};

/// A heading or a label, and all up to the next one.
pub(super) struct Part<'a, 'b> {
    pub opener: Opener<'a>,
    /// With the opener's own line.
    pub blocks: &'b [Block<'a>],
    /// Without the opener's own line.
    pub body: &'b [Block<'a>],
}

#[derive(Clone, Copy)]
pub(super) enum Opener<'a> {
    Heading(Heading<'a>),
    /// With the rest of its line.
    Label(Label, &'a str),
    StartOfFile,
}

pub(super) fn cut<'a, 'b>(blocks: &'b [Block<'a>]) -> Vec<Part<'a, 'b>> {
    blocks.chunk_by(|_, next| Opener::of(next).is_none()).map(Part::new).collect()
}

/// The value and the body of each part with this label.
pub(super) fn labelled<'a, 'b>(
    parts: &[Part<'a, 'b>],
    wanted: Label,
) -> impl DoubleEndedIterator<Item = (&'a str, &'b [Block<'a>])> {
    parts.iter().filter_map(move |part| match part.opener {
        Opener::Label(label, value) if label == wanted => Some((value, part.body)),
        _ => None,
    })
}

impl<'a, 'b> Part<'a, 'b> {
    pub fn heading(&self) -> Option<Heading<'a>> {
        match self.opener {
            Opener::Heading(heading) => Some(heading),
            _ => None,
        }
    }

    fn new(blocks: &'b [Block<'a>]) -> Self {
        match blocks.first().and_then(Opener::of) {
            Some(opener) => Self { opener, blocks, body: &blocks[1..] },
            None => Self { opener: Opener::StartOfFile, blocks, body: blocks },
        }
    }
}

impl<'a> Opener<'a> {
    fn of(block: &Block<'a>) -> Option<Self> {
        match block {
            Block::Heading(heading) => Some(Self::Heading(*heading)),
            Block::Line(line) => label::split(line).map(|(label, value)| Self::Label(label, value)),
            Block::Fence(_) | Block::Break => None,
        }
    }
}
