//! Markdown, with the HTML and the components that real documents mix into it.

mod code;
pub mod front_matter;
mod html;
pub mod inline;
mod marks;
mod shown;
pub mod tag;
mod words;
mod wrappers;

use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use self::tag::Closed;
use self::words::Destination;
use super::builder::Builder;
use super::mapped::MappedText;
use super::{BlockKind, Document, Numbering, TextOffset, TooDeep};
use crate::base::finding::Source;
use crate::config::BuiltInExclusion;
pub use shown::entity_at;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_DEFINITION_LIST);

type Events<'a> = pulldown_cmark::OffsetIter<'a>;
type Built = Result<(), TooDeep>;

struct Reader<'a> {
    closed: &'a Closed<'a>,
    builder: Builder,
    /// The builder's depth inside each open Markdown container. No HTML tag can close one of those.
    container_depths: Vec<usize>,
    destination: Destination,
    /// Where an open `<code>` started.
    open_code: Option<TextOffset>,
    /// For each open link, where its text ends so far in the source.
    link_text_ends: Vec<usize>,
    /// How deep the reading of HTML blocks and indented prose has recursed.
    fragment_depth: usize,
    is_mdx: bool,
}

pub(super) fn read(file: &Arc<Source>) -> Result<Document, TooDeep> {
    let source = file.text();
    let closed = Closed::in_document(source);
    let mut builder = Builder::new(file);
    let (metadata, start) = front_matter::find(source).unwrap_or_default();
    let entries = front_matter::yaml_entries(&source[metadata]);
    builder.set_title(entries.iter().find(|(key, _)| key == "title").map(|(_, title)| title.as_str()));
    builder.aside(0..start, BuiltInExclusion::FrontMatter);
    let input = wrappers::unwrap(source, start, &closed, &mut builder);
    let mut reader = Reader {
        closed: &closed,
        builder,
        container_depths: Vec::new(),
        destination: Destination::Paragraph,
        open_code: None,
        link_text_ends: Vec::new(),
        fragment_depth: 0,
        is_mdx: file.path().has_extension("mdx"),
    };
    reader.read(&input)?;
    reader.end_heading_or_aside(source.len());
    Ok(reader.builder.finish())
}

/// A `range` is of the parser's input, and a `source` of the file.
impl Reader<'_> {
    fn read(&mut self, input: &MappedText<'_>) -> Built {
        let mut events = Parser::new_ext(&input.text, OPTIONS).into_offset_iter();
        for (_, definition) in events.reference_definitions().iter() {
            self.builder.aside(input.source_range(definition.span.clone()), BuiltInExclusion::Markup);
        }
        let mut cell_kind = BlockKind::Cell;
        while let Some((event, range)) = events.next() {
            let source = input.source_range(range.clone());
            match event {
                Event::Start(Tag::TableHead) => {
                    cell_kind = BlockKind::HeaderCell;
                    self.open(BlockKind::Row, source)?;
                }
                Event::End(TagEnd::TableHead) => {
                    cell_kind = BlockKind::Cell;
                    self.close(source.end);
                }
                Event::Start(Tag::TableCell) => self.open(cell_kind, source)?,
                Event::Start(Tag::CodeBlock(kind)) => self.code_block(&kind, input, range, &mut events)?,
                Event::Start(Tag::HtmlBlock) => self.html_block(&content_of(input, &mut events))?,
                Event::Start(Tag::FootnoteDefinition(label)) => self.footnote(&label, input, range)?,
                Event::Start(tag) => self.start(tag, source)?,
                Event::End(tag) => self.end(tag, source.end),
                Event::Rule => self.builder.add(BlockKind::Rule, source),
                inline => self.inline(inline, input, range, source)?,
            }
        }
        Ok(())
    }

    fn start(&mut self, tag: Tag<'_>, source: Range<usize>) -> Built {
        match tag {
            Tag::BlockQuote(alert) => {
                self.open(BlockKind::Quote, source.clone())?;
                if let Some(alert) = alert {
                    self.alert_title(alert, source.start);
                }
            }
            Tag::List(Some(first)) => self.open(BlockKind::List(Numbering::From(first)), source)?,
            Tag::List(None) => self.open(BlockKind::List(Numbering::Unnumbered), source)?,
            Tag::Item => self.open(BlockKind::Item, source)?,
            Tag::DefinitionListDefinition => self.open(BlockKind::Definition, source)?,
            Tag::Table(_) => self.open(BlockKind::Table, source)?,
            Tag::TableRow => self.open(BlockKind::Row, source)?,
            Tag::Heading { level, .. } => self.start_heading(source.start, level as usize, None),
            Tag::Paragraph | Tag::DefinitionListTitle => self.builder.end_paragraph(),
            Tag::DefinitionList => {}
            inline => self.start_inline(&inline, source.start),
        }
        Ok(())
    }

    fn end(&mut self, tag: TagEnd, end: usize) {
        match tag {
            TagEnd::BlockQuote(_)
            | TagEnd::List(_)
            | TagEnd::Item
            | TagEnd::DefinitionListDefinition
            | TagEnd::Table
            | TagEnd::TableRow
            | TagEnd::TableCell
            | TagEnd::FootnoteDefinition => self.close(end),
            TagEnd::Paragraph | TagEnd::Heading(_) => self.end_words(end, BlockKind::Paragraph),
            TagEnd::DefinitionListTitle => self.end_words(end, BlockKind::Term),
            TagEnd::DefinitionList => {}
            inline => self.end_inline(inline, end),
        }
    }

    fn footnote(&mut self, name: &str, input: &MappedText<'_>, range: Range<usize>) -> Built {
        // The parser folds the name's white space, so it may be longer as it is written.
        let earliest_end = range.end.min(range.start + "[^".len() + name.len());
        let onward = &input.text.as_bytes()[earliest_end..range.end];
        let name_end = earliest_end + memchr::memchr(b']', onward).unwrap_or(onward.len());
        let label_end = range.end.min(name_end + "]".len());
        self.builder.footnote_label(name, input.source_range(range.start..label_end));
        self.builder.aside(input.source_range(range.start..name_end), BuiltInExclusion::Markup);
        self.open(BlockKind::Inset, input.source_range(range))
    }

    fn open(&mut self, kind: BlockKind, source: Range<usize>) -> Built {
        self.end_words(source.start, BlockKind::Paragraph);
        self.builder.open(kind, source)?;
        self.container_depths.push(self.builder.depth());
        Ok(())
    }

    fn close(&mut self, end: usize) {
        self.end_words(end, BlockKind::Paragraph);
        let outside = self.container_depths.pop().map_or(0, |inside| inside - 1);
        self.builder.close_to(outside);
    }

    /// The builder's depth inside the innermost Markdown container. Any deeper container is HTML's.
    fn markdown_depth(&self) -> usize {
        self.container_depths.last().copied().unwrap_or(0)
    }
}

/// The lines of the block that has just started, without the markers of the blocks around it.
fn content_of(input: &MappedText<'_>, events: &mut Events<'_>) -> MappedText<'static> {
    let mut content = MappedText::default();
    for (event, range) in events {
        match event {
            Event::End(_) => break,
            // The parser gives indentation that it had to make up, from a tab, an empty range.
            Event::Text(indent) if range.is_empty() => content.fill(&indent),
            _ => content.copy_from(input, range),
        }
    }
    content
}
