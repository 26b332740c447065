//! Where each block stands among the lists, quotes and tables around it.

use crate::base::Digest;
use crate::base::index::TiVec;
use crate::markup::{BlockIndex, BlockKind, Document, Numbering};
use crate::sources::ledger::Order;

pub(super) struct Frames(TiVec<BlockIndex, Frame>);

#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// Of its kind and those around it, its column, and whether it opens its item. An item's number is left out,
    /// so that a new item does not move those after it.
    pub digest: Digest,
    pub order: Order,
    parent: Option<BlockIndex>,
}

/// A container that the walk is in.
struct Open {
    block: BlockIndex,
    children_so_far: usize,
}

impl Frames {
    pub fn of(document: &Document) -> Self {
        let mut frames: TiVec<BlockIndex, Frame> = TiVec::with_capacity(document.blocks.len());
        let mut open: Vec<Open> = Vec::new();
        for (index, block) in document.blocks.iter_enumerated() {
            while open.pop_if(|last| document.blocks[last.block].end <= index).is_some() {}
            let own = Digest::of([name(block.kind)]);
            frames.push(match open.last_mut() {
                None => Frame { digest: own, order: Order::Any, parent: None },
                Some(Open { block: parent, children_so_far }) => {
                    let position = std::mem::replace(children_so_far, *children_so_far + 1);
                    frames[*parent].child(*parent, document.kind(*parent), position, own)
                }
            });
            open.push(Open { block: index, children_so_far: 0 });
        }
        Self(frames)
    }

    pub fn get(&self, block: BlockIndex) -> Frame {
        self.0[block]
    }

    /// The innermost block that holds this offset of the source.
    pub fn around(&self, document: &Document, offset: usize) -> Option<BlockIndex> {
        let started = document.blocks.raw.partition_point(|block| block.source.start <= offset);
        let last = started.checked_sub(1).map(BlockIndex::from);
        std::iter::successors(last, |block| self.0[*block].parent)
            .find(|block| offset < document.blocks[*block].source.end)
    }
}

impl Frame {
    fn child(self, parent: BlockIndex, parent_kind: BlockKind, position: usize, own: Digest) -> Self {
        let telling_position = match parent_kind {
            BlockKind::Row => position,
            BlockKind::Item => position.min(1),
            _ => 0,
        };
        let order = match parent_kind {
            BlockKind::List(Numbering::From(_)) => Order::Numbered,
            _ => self.order,
        };
        Self { digest: self.digest.and_number(telling_position).and(own), order, parent: Some(parent) }
    }
}

/// Ledgers hold digests of these.
fn name(kind: BlockKind) -> &'static str {
    match kind {
        BlockKind::Paragraph => "paragraph",
        BlockKind::Term => "term",
        BlockKind::Heading { .. } => "heading",
        BlockKind::Rule => "rule",
        BlockKind::Code(_) => "code",
        BlockKind::FootnoteLabel => "footnote",
        BlockKind::Quote => "quote",
        BlockKind::Inset => "inset",
        BlockKind::List(Numbering::Unnumbered) => "bullets",
        BlockKind::List(Numbering::From(_)) => "steps",
        BlockKind::Item => "item",
        BlockKind::Definition => "definition",
        BlockKind::Table => "table",
        BlockKind::Row => "row",
        BlockKind::HeaderCell => "header",
        BlockKind::Cell => "cell",
    }
}
