//! Markdown, with the HTML and the components that real documents mix into it.

pub mod front_matter;
mod html;
pub mod inline;
mod marks;
pub mod tag;
mod words;
mod wrappers;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use self::tag::Closed;
use self::words::Destination;
use super::builder::Builder;
use super::lines::{closes, fence};
use super::mapped::{MappedText, ZERO_WIDTH_SPACE};
use super::{BlockKind, Closure, Document, MarkKind, Numbering, Numerals, TextOffset, TooDeep};
use crate::base::finding::Source;
use crate::base::text::fold;
use crate::config::BuiltInExclusion;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_DEFINITION_LIST);

type Events<'a> = pulldown_cmark::OffsetIter<'a>;
type Built = Result<(), TooDeep>;

struct MarkdownReader<'a> {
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
    let mut reader = MarkdownReader {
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
impl MarkdownReader<'_> {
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
            Tag::List(Some(first)) => {
                self.open(BlockKind::List(Numbering::From(first, Numerals::Decimal)), source)?
            }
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

// Markdown's code spans and code blocks.

impl MarkdownReader<'_> {
    fn code_span(&mut self, code: &str, input: &MappedText<'_>, range: Range<usize>) {
        let written = &input.text[range.clone()];
        // The indentation of a wrapped line is no part of the code.
        let code = if written.contains('\n') { &fold(&code.replace(ZERO_WIDTH_SPACE, "")) } else { code };
        let source = input.source_range(range.clone());
        self.builder.open_mark(MarkKind::Code, source.start);
        match &mut self.destination {
            Destination::Paragraph => self.prose_code(code, input, range),
            Destination::Heading { text, .. } => {
                text.push_str(&inline::code_span(code));
                self.builder.aside_words(code, source.clone());
            }
            Destination::Aside { .. } => self.builder.aside_words(code, source.clone()),
        }
        self.builder.close_mark(&MarkKind::Code, source.end);
    }

    fn prose_code(&mut self, code: &str, input: &MappedText<'_>, range: Range<usize>) {
        let written = &input.text[range.clone()];
        let source = input.source_range(range.clone());
        if is_between_single_backticks(code, written) {
            let start = self.builder.verbatim(written, source.start);
            return self.builder.code_span_from(start);
        }
        let (open, close) = inline::code_delimiters(code);
        let start = self.builder.unmapped(&open, source.start);
        self.respelt_code(code, input, range);
        self.builder.unmapped(&close, source.end);
        self.builder.code_span_from(start);
    }

    fn code_block(
        &mut self,
        kind: &CodeBlockKind<'_>,
        input: &MappedText<'_>,
        range: Range<usize>,
        events: &mut Events<'_>,
    ) -> Built {
        let closure = match kind {
            CodeBlockKind::Indented if self.indents_prose() && self.may_recurse() => {
                return self.html_block(&content_of(input, events));
            }
            CodeBlockKind::Indented => Closure::Closed,
            CodeBlockKind::Fenced(_) => fence_closure(&input.text[range.clone()]),
        };
        let (content, inner) = code_lines(events);
        let inner = inner.unwrap_or(range.start..range.start);
        let source = input.source_range(range);
        self.builder.code(source.clone(), input.source_range(inner), &without_filler(&content));
        self.builder.aside_with(source, BuiltInExclusion::CodeBlock, closure);
        Ok(())
    }

    /// MDX has no indented code, and in HTML indentation is only layout.
    fn indents_prose(&self) -> bool {
        self.is_mdx || self.fragment_depth > 0 || self.builder.depth() > self.markdown_depth()
    }

    /// Line breaks and escaped pipes make code differ from its source, so it is found there word by word.
    fn respelt_code(&mut self, code: &str, input: &MappedText<'_>, range: Range<usize>) {
        const SEPARATORS: [char; 2] = [' ', '|'];
        let written = &input.text[range.clone()];
        let pieces: Vec<&str> = if written.contains(['\n', '|']) {
            code.split_inclusive(SEPARATORS).collect()
        } else {
            vec![code]
        };
        let is_intact = pieces.len() == 1 && written.contains(code);
        let mut done = range.start;
        for piece in pieces {
            let word = if is_intact { piece } else { piece.trim_end_matches(SEPARATORS) };
            if let Some(skipped) = input.text[done..range.end].find(word) {
                self.builder.verbatim(word, input.source_start(done + skipped));
                done += skipped + word.len();
            } else {
                self.builder.unmapped(word, input.source_start(done));
            }
            let separator = &piece[word.len()..];
            if !separator.is_empty() {
                self.builder.unmapped(separator, input.source_start(done));
            }
        }
    }
}

fn is_between_single_backticks(code: &str, written: &str) -> bool {
    let inner = written.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    inner == Some(code) && !written.starts_with("``")
}

/// The content of the code block that has just started, and the range from its first line to its last.
fn code_lines<'a>(events: &mut Events<'a>) -> (Cow<'a, str>, Option<Range<usize>>) {
    let mut content = Cow::Borrowed("");
    let mut extent: Option<Range<usize>> = None;
    while let Some((Event::Text(lines), range)) = events.next() {
        content += Cow::from(lines);
        let start = extent.map_or(range.start, |so_far| so_far.start);
        extent = Some(start..range.end);
    }
    (content, extent)
}

fn without_filler(content: &str) -> Cow<'_, str> {
    if content.contains(ZERO_WIDTH_SPACE) {
        content.replace(&format!("{ZERO_WIDTH_SPACE}<"), "<").into()
    } else {
        content.into()
    }
}

fn fence_closure(block: &str) -> Closure {
    let (first_line, rest) = block.split_once('\n').unwrap_or((block, ""));
    let last_line = rest.trim_end().rsplit('\n').next().unwrap_or("").trim_start_matches([' ', '\t', '>']);
    match fence(first_line.trim_start()) {
        Some((opener, _)) if closes(opener, last_line) => Closure::Closed,
        _ => Closure::Unclosed,
    }
}
