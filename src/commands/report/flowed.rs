//! Drawing a document from its blocks and marks.

use std::ops::Range;

use foldhash::HashSet;

use super::drawing::{Addresses, Drawing, Element};
use crate::base::Text;
use crate::markup::{
    BlockIndex, BlockKind, CellSpan, Document, Inline, MarkIndex, MarkKind, Numbering, Numerals, Origin,
    Piece,
};

const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];

struct Drawer<'a, 'b> {
    document: &'a Document,
    addresses: Addresses<'b>,
    drawing: Drawing<'a>,
    /// Those that are still to be drawn.
    wordless_paragraphs: &'a [Range<MarkIndex>],
    /// Those that are still to be drawn.
    excerpts: &'b [Range<usize>],
    ids: HashSet<String>,
    /// The elements whose ids are still to be drawn, the next one last.
    element_ids: Vec<(usize, &'a Text)>,
}

/// `excerpts` are parts of the source that a reader would not see, and that are shown as written. They are in order.
pub(super) fn draw<'a>(
    document: &'a Document,
    addresses: Addresses<'_>,
    excerpts: &[Range<usize>],
) -> Drawing<'a> {
    let mut drawer = Drawer {
        document,
        addresses,
        drawing: Drawing::default(),
        wordless_paragraphs: &document.wordless_paragraphs,
        excerpts,
        ids: HashSet::default(),
        element_ids: document.directions.ids.iter().rev().map(|(source, id)| (source.start, id)).collect(),
    };
    drawer.blocks(document.all_blocks(), None);
    drawer.between_blocks(document.marks.next_key(), document.source.text().len(), None);
    drawer.drawing
}

/// Blocks.
impl Drawer<'_, '_> {
    /// Recursion is bounded by the document's limit on nesting.
    fn blocks(&mut self, range: Range<BlockIndex>, parent: Option<BlockKind>) {
        let document = self.document;
        for index in document.siblings(range) {
            let block = &document.blocks[index];
            self.between_blocks(block.marks.start, block.source.start, parent);
            let outside = self.drawing.depth();
            if !belongs_in(block.kind, parent) {
                self.open_all(room_in(parent));
                self.open_all(holders_of(block.kind));
            }
            self.block(index);
            self.drawing.close_to(outside);
        }
    }

    /// Leaves the block's elements open.
    fn block(&mut self, index: BlockIndex) {
        let document = self.document;
        match document.kind(index) {
            BlockKind::Paragraph => self.paragraph(index, "p", &[]),
            BlockKind::Term => self.paragraph(index, "p", &[("class", "term")]),
            BlockKind::Heading { section, depth } => {
                let section = &document.sections[section];
                self.drawing.new_part();
                for anchor in section.anchors() {
                    self.anchor(self.addresses.id(anchor));
                }
                self.paragraph(index, HEADINGS[usize::from(depth).clamp(1, HEADINGS.len()) - 1], &[]);
            }
            BlockKind::FootnoteLabel => {
                self.anchor(self.addresses.footnote_id(&document.footnote_name(index)));
                self.paragraph(index, "p", &[("class", "footnote")]);
            }
            BlockKind::Rule => self.drawing.void("hr"),
            BlockKind::Code(code) => {
                self.drawing.open(Element::Block("pre"), &[]);
                self.drawing.open(Element::Inline("code"), &[]);
                for piece in document.code_pieces(code) {
                    self.text(piece);
                }
            }
            BlockKind::Quote | BlockKind::Inset => self.container(index, "blockquote", &[]),
            BlockKind::List(Numbering::Unnumbered) => self.container(index, "ul", &[]),
            BlockKind::List(Numbering::From(first, Numerals::Decimal)) => {
                self.container(index, "ol", &[("start", &first.to_string())]);
            }
            BlockKind::List(Numbering::From(first, numerals)) => {
                self.container(index, "ol", &[("start", &first.to_string()), ("type", numerals.sample())]);
            }
            BlockKind::Item => self.container(index, "li", &[]),
            BlockKind::Definition => self.container(index, "div", &[("class", "definition")]),
            BlockKind::Table => self.container(index, "table", &[]),
            BlockKind::Row => self.container(index, "tr", &[]),
            BlockKind::Caption => self.container(index, "caption", &[]),
            BlockKind::HeaderCell => self.cell(index, "th"),
            BlockKind::Cell => self.cell(index, "td"),
        }
    }

    fn cell(&mut self, index: BlockIndex, name: &'static str) {
        match self.document.directions.cell_spans.get(&index) {
            Some(CellSpan { rows, columns }) => {
                self.container(
                    index,
                    name,
                    &[("rowspan", &rows.to_string()), ("colspan", &columns.to_string())],
                );
            }
            None => self.container(index, name, &[]),
        }
    }

    fn container(&mut self, index: BlockIndex, name: &'static str, attributes: &[(&'static str, &str)]) {
        let block = &self.document.blocks[index];
        self.drawing.open(Element::Block(name), attributes);
        self.blocks(self.document.descendants(index), Some(block.kind));
        self.between_blocks(block.marks.end, block.source.end, Some(block.kind));
    }

    fn paragraph(&mut self, index: BlockIndex, name: &'static str, attributes: &[(&'static str, &str)]) {
        self.drawing.open(Element::Block(name), attributes);
        let end = self.document.blocks[index].source.end;
        while let Some((_, id)) = self.element_ids.pop_if(|(start, _)| *start < end) {
            self.anchor(self.addresses.id(id));
        }
        self.inlines(self.document.inlines(index));
        self.excerpts_before(end, Element::Inline("span"));
    }

    /// Draws all that makes no block and stands before this mark and this offset of the source.
    fn between_blocks(&mut self, next_mark: MarkIndex, offset: usize, parent: Option<BlockKind>) {
        let count = self.wordless_paragraphs.iter().take_while(|marks| marks.end <= next_mark).count();
        let (due, later) = self.wordless_paragraphs.split_at(count);
        self.wordless_paragraphs = later;
        if due.is_empty() && self.excerpts.first().is_none_or(|excerpt| excerpt.start >= offset) {
            return;
        }
        let outside = self.drawing.depth();
        self.open_all(room_in(parent));
        let inside = self.drawing.depth();
        for marks in due {
            self.excerpts_before(self.document.marks[marks.start].source.start, Element::Block("pre"));
            self.drawing.open(Element::Block("div"), &[("class", "wordless")]);
            self.inlines(self.document.wordless_inlines(marks.clone()));
            self.drawing.close_to(inside);
        }
        self.excerpts_before(offset, Element::Block("pre"));
        self.drawing.close_to(outside);
    }

    fn open_all(&mut self, names: &[&'static str]) {
        for name in names {
            self.drawing.open(Element::Block(name), &[]);
        }
    }
}

/// What is in a line.
impl<'a> Drawer<'a, '_> {
    fn inlines(&mut self, inlines: Vec<Inline<'a>>) {
        let mut depths_outside = Vec::new();
        for inline in inlines {
            match inline {
                Inline::Start(mark) => {
                    self.excerpts_before(mark.source.start, Element::Inline("span"));
                    depths_outside.push(self.drawing.depth());
                    self.mark(&mark.kind);
                }
                Inline::Text(piece) => self.text(piece),
                Inline::End => {
                    if let Some(depth) = depths_outside.pop() {
                        self.drawing.close_to(depth);
                    }
                }
            }
        }
    }

    /// Leaves the mark's elements open.
    fn mark(&mut self, kind: &MarkKind) {
        match kind {
            MarkKind::Emphasis => self.drawing.open(Element::Inline("em"), &[]),
            MarkKind::Strong => self.drawing.open(Element::Inline("strong"), &[]),
            MarkKind::Code => self.drawing.open(Element::Inline("code"), &[]),
            MarkKind::Struck => self.drawing.open(Element::Inline("del"), &[]),
            MarkKind::Link { target } => {
                if let Some(href) = self.addresses.href(target) {
                    self.link(&href);
                }
            }
            MarkKind::FootnoteReference { name } => {
                self.drawing.open(Element::Inline("sup"), &[]);
                self.link(&self.addresses.footnote_href(name));
            }
            MarkKind::Anchor { id } => self.anchor(self.addresses.id(id)),
            MarkKind::HardBreak => self.drawing.void("br"),
            MarkKind::Rule => self.drawing.void("hr"),
            // The report loads nothing, so an image is only its alt text.
            MarkKind::Image { .. } | MarkKind::Words(_) => {}
        }
    }

    /// HTML has no links within links.
    fn link(&mut self, href: &str) {
        if !self.drawing.is_in_link() {
            self.drawing.open(Element::Link, &[("href", href)]);
        }
    }

    /// The first place with an id keeps it.
    fn anchor(&mut self, id: String) {
        if !self.ids.contains(&id) {
            self.drawing.anchor(&id);
            self.ids.insert(id);
        }
    }

    fn text(&mut self, piece: Piece<'a>) {
        if let Origin::Verbatim(offset) | Origin::Respelt(offset) = piece.origin {
            self.excerpts_before(offset, Element::Inline("span"));
        }
        self.drawing.text(piece);
    }

    fn excerpts_before(&mut self, offset: usize, element: Element) {
        while let [excerpt, later @ ..] = self.excerpts
            && excerpt.start < offset
        {
            self.excerpts = later;
            let outside = self.drawing.depth();
            self.drawing.open(element, &[("class", "comment")]);
            self.drawing.text(self.document.source_piece(excerpt.clone()));
            self.drawing.close_to(outside);
        }
    }
}

/// Whether it is a part of just this kind of container. A source may put it anywhere, but a browser would move it.
fn belongs_in(kind: BlockKind, parent: Option<BlockKind>) -> bool {
    match parent {
        Some(BlockKind::Table) => matches!(kind, BlockKind::Row | BlockKind::Caption),
        Some(BlockKind::Row) => kind.is_cell(),
        Some(BlockKind::List(_)) => kind == BlockKind::Item,
        _ => false,
    }
}

/// The elements that let this container hold any block.
fn room_in(parent: Option<BlockKind>) -> &'static [&'static str] {
    match parent {
        Some(BlockKind::Table) => &["tr", "td"],
        Some(BlockKind::Row) => &["td"],
        _ => &[],
    }
}

/// The elements that let this block stand anywhere.
fn holders_of(kind: BlockKind) -> &'static [&'static str] {
    match kind {
        BlockKind::Row | BlockKind::Caption => &["table"],
        BlockKind::Cell | BlockKind::HeaderCell => &["table", "tr"],
        BlockKind::Item => &["ul"],
        _ => &[],
    }
}
