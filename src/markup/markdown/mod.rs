//! Markdown, with the HTML, the components and the directives that real documents mix into it.

mod code;
mod directives;
pub mod front_matter;
mod html;
pub mod includes;
pub mod inline;
mod words;
mod wrappers;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use pulldown_cmark::{
    BlockQuoteKind, BrokenLink, BrokenLinkCallback, CowStr, Event, Options, Parser, Tag, TagEnd,
};

use self::html::Tags;
use super::compose::{Composer, Element, Role};
use super::html::{Dialect, Origin, Tree};
use super::mapped::MappedText;
use super::{BlockKind, Document, Inheritance, MarkKind, Numbering, Numerals};
use crate::base::finding::{Result, Source};
use crate::config::BuiltInExclusion;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_DEFINITION_LIST);

type Events<'a> = pulldown_cmark::OffsetIter<'a, Definitions>;

/// The addresses of reference links by their labels in lower case, for text that is read again apart from them.
#[derive(Clone, Default)]
struct Definitions(Rc<RefCell<HashMap<String, String>>>);

impl<'a> BrokenLinkCallback<'a> for Definitions {
    fn handle_broken_link(&mut self, link: BrokenLink<'a>) -> Option<(CowStr<'a>, CowStr<'a>)> {
        Some((self.0.borrow().get(&link.reference.to_lowercase())?.clone().into(), "".into()))
    }
}

/// How often Markdown within HTML or within a directive is read again. Each time costs one more pass over the text.
const DEEPEST_FRAGMENT: usize = 8;

struct MarkdownReader<'a> {
    tags: &'a Tags,
    tree: Tree<'a>,
    /// The open elements that are Markdown's own, outermost first.
    open: Vec<Open>,
    /// The tree's depth at the start of the paragraph, whose end closes the inline tags in it.
    paragraph_depth: usize,
    /// For each open link, where its text ends so far in the source.
    link_text_ends: Vec<usize>,
    /// What the text stands in that is being read again, outermost first.
    fragments: Vec<Fragment>,
    definitions: Definitions,
    is_mdx: bool,
}

struct Open {
    /// The tree's depth outside it.
    outside: usize,
    /// How many containers are open inside it. Any further one is HTML's.
    containers: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fragment {
    Html,
    Directive,
}

pub(super) fn read(file: &Arc<Source>, inheritance: &Inheritance) -> Result<Document> {
    let source = file.text();
    let tags = Tags::of(source);
    let mut composer = Composer::new(file, inheritance).for_markdown();
    let (metadata, start) = front_matter::find(source).unwrap_or_default();
    let entries = front_matter::yaml_entries(&source[metadata]);
    composer.set_title(entries.iter().find(|(key, _)| key == "title").map_or("", |(_, title)| title));
    composer.hide(0..start, BuiltInExclusion::FrontMatter);
    let input = wrappers::unwrap(source, start, &tags, &mut composer);
    let mut reader = MarkdownReader {
        tags: &tags,
        tree: Tree::new(composer, Dialect::Published),
        open: Vec::new(),
        paragraph_depth: 0,
        link_text_ends: Vec::new(),
        fragments: Vec::new(),
        definitions: Definitions::default(),
        is_mdx: file.path().has_extension("mdx"),
    };
    reader.read(&input)?;
    let mut document = reader.tree.finish(source.len());
    includes::add_to(&mut document);
    Ok(document)
}

/// A `range` is of the parser's input, and a `source` of the file.
impl MarkdownReader<'_> {
    fn read(&mut self, input: &MappedText<'_>) -> Result<()> {
        let mut events =
            Parser::new_with_broken_link_callback(&input.text, OPTIONS, Some(self.definitions.clone()))
                .into_offset_iter();
        for (label, definition) in events.reference_definitions().iter() {
            self.definitions
                .0
                .borrow_mut()
                .entry(label.to_lowercase())
                .or_insert_with(|| definition.dest.to_string());
            self.tree.composer.hide(input.source_range(definition.span.clone()), BuiltInExclusion::Markup);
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
                Event::Start(Tag::Image { dest_url, .. }) => self.image(&dest_url, source, &mut events),
                Event::Start(tag) => self.start(tag, source)?,
                Event::End(tag) => self.end(tag, source.end),
                Event::Rule => self.tree.composer.rule(source),
                inline => self.inline(inline, input, range, source)?,
            }
        }
        Ok(())
    }

    /// Reads Markdown that the parser took for HTML or for code.
    fn read_again(&mut self, fragment: Fragment, text: &MappedText<'_>) -> Result<()> {
        if self.fragments.len() < DEEPEST_FRAGMENT {
            self.fragments.push(fragment);
            self.read(text)?;
            self.fragments.pop();
        } else {
            self.tree.composer.passage(text, 0..text.text.len());
            self.tree.composer.end_paragraph();
        }
        Ok(())
    }

    fn start(&mut self, tag: Tag<'_>, source: Range<usize>) -> Result<()> {
        match tag {
            Tag::BlockQuote(alert) => {
                self.open(BlockKind::Quote, source.clone())?;
                if let Some(alert) = alert {
                    self.tree.composer.mark(MarkKind::Strong, title_of(alert), source.start..source.start);
                }
            }
            Tag::List(first) => {
                let numbering = first.map(|first| Numbering::From(first, Numerals::Decimal));
                self.open(BlockKind::List(numbering.unwrap_or(Numbering::Unnumbered)), source)?;
            }
            Tag::Item => self.open(BlockKind::Item, source)?,
            Tag::DefinitionListTitle => self.open(Role::Term, source)?,
            Tag::DefinitionListDefinition => self.open(BlockKind::Definition, source)?,
            Tag::Table(_) => self.open(BlockKind::Table, source)?,
            Tag::TableRow => self.open(BlockKind::Row, source)?,
            Tag::Heading { level, .. } => self.open(Role::MarkdownHeading(level as usize), source)?,
            Tag::Paragraph => self.start_block(source.start),
            Tag::Strikethrough => {
                self.tree.composer.cover(source.clone());
                self.push(Role::Struck.into(), source)?;
            }
            inline => self.start_mark(&inline, source.start),
        }
        Ok(())
    }

    fn end(&mut self, tag: TagEnd, end: usize) {
        match tag {
            TagEnd::Paragraph => self.end_paragraph(end),
            TagEnd::DefinitionList => {}
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link => self.end_mark(tag, end),
            _ => self.close(end),
        }
    }

    fn footnote(&mut self, name: &str, input: &MappedText<'_>, range: Range<usize>) -> Result<()> {
        // The parser folds the name's white space, so it may be longer as it is written.
        let earliest_end = range.end.min(range.start + "[^".len() + name.len());
        let onward = &input.text.as_bytes()[earliest_end..range.end];
        let name_end = earliest_end + memchr::memchr(b']', onward).unwrap_or(onward.len());
        let label_end = range.end.min(name_end + "]".len());
        self.start_block(input.source_start(range.start));
        if let Some(builder) = self.tree.composer.prose() {
            builder.footnote_label(name, input.source_range(range.start..label_end));
        }
        self.tree.composer.hide(input.source_range(range.start..name_end), BuiltInExclusion::Markup);
        self.open(BlockKind::Inset, input.source_range(range))
    }

    fn open(&mut self, element: impl Into<Element>, source: Range<usize>) -> Result<()> {
        self.start_block(source.start);
        self.push(element.into(), source)?;
        self.paragraph_depth = self.tree.depth();
        Ok(())
    }

    fn push(&mut self, element: Element, source: Range<usize>) -> Result<()> {
        let outside = self.tree.depth();
        let containers_outside = self.tree.composer.containers();
        self.tree.push(Origin::CommonMark, element, source.start..source.start)?;
        let containers = self.tree.composer.containers();
        // The parser counts the blank lines after a block to it.
        let length = self.tree.composer.source.text()[source.clone()].trim_end().len();
        if let Some(builder) = self.tree.composer.prose().filter(|_| containers > containers_outside) {
            builder.extend_container(source.start..source.start + length);
        }
        self.open.push(Open { outside, containers });
        Ok(())
    }

    /// Closes the innermost of Markdown's own elements, with the tags that are left open in it.
    fn close(&mut self, end: usize) {
        if let Some(Open { outside, .. }) = self.open.pop() {
            self.tree.cut_to(outside, end);
        }
    }

    /// Markdown's block ends a `<p>` before it. Between two tags, a paragraph is only the words of their element.
    fn start_block(&mut self, at: usize) {
        if !self.is_in_html() {
            self.tree.end_p(at);
        }
        self.tree.composer.end_paragraph();
        self.paragraph_depth = self.tree.depth();
    }

    fn end_paragraph(&mut self, at: usize) {
        if !self.is_in_html() {
            self.tree.cut_inlines_to(self.paragraph_depth, at);
        }
        self.tree.composer.end_paragraph();
    }

    fn is_in_html(&self) -> bool {
        self.fragments.last() == Some(&Fragment::Html)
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

/// The title that GitHub shows for `> [!NOTE]` and its kin.
fn title_of(alert: BlockQuoteKind) -> &'static str {
    match alert {
        BlockQuoteKind::Note => "Note",
        BlockQuoteKind::Tip => "Tip",
        BlockQuoteKind::Important => "Important",
        BlockQuoteKind::Warning => "Warning",
        BlockQuoteKind::Caution => "Caution",
    }
}
