//! Markdown, with the HTML and the components that real documents mix into it.

pub mod front_matter;
mod html;
pub mod inline;
pub mod tag;
mod view;
mod wrappers;

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use self::tag::Closed;
use self::view::View;
use super::builder::Builder;
use super::lines::{closes, fence};
use super::section::Anchoring;
use super::{BlockKind, Closure, Document, TooDeep};
use crate::config::BuiltInExclusion;
use crate::finding::Source;
use crate::text::fold;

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
    floors: Vec<usize>,
    /// Where the words go instead of into a paragraph, if anywhere.
    diversion: Option<Diversion>,
    /// Where in the plain text an open `<code>` started.
    open_code: Option<usize>,
    /// The offsets of open links, each with the end of its text so far.
    links: Vec<usize>,
    /// How deep the reading of HTML blocks and indented prose has recursed.
    fragments: usize,
    is_mdx: bool,
}

enum Diversion {
    Heading {
        start: usize,
        depth: usize,
        text: String,
        anchor: Option<String>,
    },
    /// Words that are no prose, up to the end of as many nested elements.
    Aside {
        start: usize,
        reason: BuiltInExclusion,
        nested: usize,
    },
}

pub(super) fn read(file: &Source) -> Result<Document, TooDeep> {
    let source = file.text();
    let (closed, mut builder) = (Closed::in_document(source), Builder::default());
    let start = front_matter::find(source).map_or(0, |(_, end)| end);
    builder.aside(0..start, BuiltInExclusion::FrontMatter);
    let view = wrappers::unwrap(source, start, &closed, &mut builder);
    let is_mdx = file.path().has_extension("mdx");
    let mut reader = Reader {
        closed: &closed,
        builder,
        floors: Vec::new(),
        diversion: None,
        open_code: None,
        links: Vec::new(),
        fragments: 0,
        is_mdx,
    };
    reader.read(&view)?;
    reader.end_diversion(source.len());
    Ok(reader.builder.finish())
}

impl Reader<'_> {
    fn read(&mut self, view: &View<'_>) -> Built {
        let mut events = Parser::new_ext(&view.text, OPTIONS).into_offset_iter();
        for (_, definition) in events.reference_definitions().iter() {
            self.builder.aside(view.source_range(definition.span.clone()), BuiltInExclusion::Markup);
        }
        let mut is_header = false;
        while let Some((event, range)) = events.next() {
            match event {
                Event::Start(Tag::TableHead) | Event::End(TagEnd::TableHead) => {
                    is_header = !is_header;
                    if is_header {
                        self.open(BlockKind::Row, view, &range)?
                    } else {
                        self.close(view, &range)
                    }
                }
                Event::Start(Tag::TableCell) if is_header => {
                    self.open(BlockKind::HeaderCell, view, &range)?
                }
                Event::Start(Tag::CodeBlock(kind)) => self.code_block(&kind, view, range, &mut events)?,
                Event::Start(Tag::HtmlBlock) => self.html_block(&content_of(view, &mut events))?,
                Event::Start(tag) => self.start(tag, view, &range)?,
                Event::End(tag) => self.end(tag, view, &range),
                Event::Rule => drop(self.builder.add(BlockKind::Break)),
                inline => self.inline(inline, view, range)?,
            }
        }
        Ok(())
    }

    fn start(&mut self, tag: Tag<'_>, view: &View<'_>, range: &Range<usize>) -> Built {
        let start = view.source_start(range.start);
        match tag {
            Tag::BlockQuote(_) => self.open(BlockKind::Quote, view, range)?,
            Tag::List(_) => self.open(BlockKind::List, view, range)?,
            Tag::Item => self.open(BlockKind::Item, view, range)?,
            Tag::DefinitionListDefinition => self.open(BlockKind::Definition, view, range)?,
            Tag::Table(_) => self.open(BlockKind::Table, view, range)?,
            Tag::TableRow => self.open(BlockKind::Row, view, range)?,
            Tag::TableCell => self.open(BlockKind::Cell, view, range)?,
            Tag::FootnoteDefinition(label) => {
                self.builder.add(BlockKind::Break);
                self.builder.aside(
                    view.source_range(range.start..range.end.min(range.start + label.len() + 2)),
                    BuiltInExclusion::Markup,
                );
                self.open(BlockKind::Inset, view, range)?;
            }
            Tag::Heading { level, .. } => self.start_heading(start, level as usize, None),
            Tag::Strikethrough => self.start_aside(start, BuiltInExclusion::StruckThrough),
            Tag::Image { .. } => self.start_aside(start, BuiltInExclusion::Markup),
            Tag::Link { .. } => self.links.push(start),
            Tag::Paragraph | Tag::DefinitionListTitle => self.builder.end_paragraph(),
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, tag: TagEnd, view: &View<'_>, range: &Range<usize>) {
        let end = view.source_range(range.clone()).end;
        match tag {
            TagEnd::BlockQuote(_)
            | TagEnd::List(_)
            | TagEnd::Item
            | TagEnd::DefinitionListDefinition
            | TagEnd::Table
            | TagEnd::TableRow
            | TagEnd::TableCell
            | TagEnd::FootnoteDefinition => self.close(view, range),
            TagEnd::Paragraph | TagEnd::Heading(_) => self.end_leaf(end, BlockKind::Paragraph),
            TagEnd::DefinitionListTitle => self.end_leaf(end, BlockKind::Term),
            TagEnd::Strikethrough | TagEnd::Image => self.end_aside(end),
            // What follows a link's text is its destination and title.
            TagEnd::Link => {
                let text_end = self.links.pop().unwrap_or(end);
                self.builder.aside(text_end..end, BuiltInExclusion::Markup);
            }
            _ => {}
        }
    }

    fn inline(&mut self, event: Event<'_>, view: &View<'_>, range: Range<usize>) -> Built {
        if let Some(text_end) = self.links.last_mut() {
            *text_end = view.source_range(range.clone()).end;
        }
        match event {
            Event::InlineHtml(_) | Event::Html(_) => return self.inline_html(view, range),
            Event::FootnoteReference(_) => {
                self.builder.aside(view.source_range(range), BuiltInExclusion::Markup)
            }
            Event::Text(text) => self.text(&text, view, range),
            Event::Code(code) => self.code_span(&code, view, range),
            Event::SoftBreak | Event::HardBreak => self.line_break(),
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, text: &str, view: &View<'_>, range: Range<usize>) {
        match &mut self.diversion {
            Some(Diversion::Heading { text: heading, .. }) => heading.push_str(text),
            Some(Diversion::Aside { .. }) => {}
            None if std::ptr::eq(&view.text[range.clone()], text) || view.text[range.clone()] == *text => {
                let mut done = range.start;
                for (piece, source) in view.pieces_in(range) {
                    // Filler between two pieces is a line break.
                    if piece.start > done && view.text[done..piece.start].contains('\n') {
                        self.builder.line_break();
                    }
                    self.builder.words(&view.text[piece.clone()], source);
                    done = piece.end;
                }
            }
            None => self.builder.decoded(text, view.source_start(range.start)),
        }
    }

    fn line_break(&mut self) {
        match &mut self.diversion {
            Some(Diversion::Heading { text, .. }) => text.push(' '),
            Some(Diversion::Aside { .. }) => {}
            None => self.builder.line_break(),
        }
    }

    fn code_span(&mut self, code: &str, view: &View<'_>, range: Range<usize>) {
        // The indentation of a wrapped line is no part of the code.
        let is_wrapped = view.text[range.clone()].contains('\n');
        let code = if is_wrapped { &fold(&code.replace(html::SHIELD, "")) } else { code };
        if self.diversion.is_some() {
            return self.text(&inline::code_span(code), view, range);
        }
        let written = &view.text[range.clone()];
        if written.len() == code.len() + 2 && written[1..].starts_with(code) && !written[1..].starts_with('`')
        {
            self.builder.verbatim(written, view.source_start(range.start));
            return self.builder.code_span_from(self.builder.text_end() - written.len());
        }
        let (open, close) = inline::code_delimiters(code);
        self.builder.unmapped(&open, view.source_start(range.start));
        let start = self.builder.text_end() - open.len();
        // Line breaks and escaped pipes make the code differ from its source, so it is found there word by word.
        let mut cursor = 0;
        let pieces: Vec<&str> = if written.contains(['\n', '|']) {
            code.split_inclusive([' ', '|']).collect()
        } else {
            vec![code]
        };
        for piece in pieces {
            let word = if piece.len() == code.len() && written.contains(code) {
                piece
            } else {
                piece.trim_end_matches([' ', '|'])
            };
            match written[cursor..].find(word) {
                Some(at) => {
                    self.builder.verbatim(word, view.source_start(range.start + cursor + at));
                    cursor += at + word.len();
                }
                None => self.builder.unmapped(word, view.source_start(range.start + cursor)),
            }
            if word.len() < piece.len() {
                self.builder.unmapped(&piece[word.len()..], view.source_start(range.start + cursor));
            }
        }
        self.builder.unmapped(&close, view.source_range(range).end);
        self.builder.code_span_from(start);
    }

    fn code_block(
        &mut self,
        kind: &CodeBlockKind<'_>,
        view: &View<'_>,
        range: Range<usize>,
        events: &mut Events<'_>,
    ) -> Built {
        // MDX has no indented code, and in HTML indentation is only layout.
        let is_in_html =
            self.fragments > 0 || self.builder.depth() > self.floors.last().copied().unwrap_or(0);
        if *kind == CodeBlockKind::Indented && (self.is_mdx || is_in_html) && self.may_recurse() {
            return self.html_block(&content_of(view, events));
        }
        let mut lines = events.take_while(|(event, _)| !matches!(event, Event::End(_))).map(|(_, line)| line);
        let content = lines
            .next()
            .map_or(range.start..range.start, |first| first.start..lines.last().unwrap_or(first).end);
        let (opener, rest) =
            view.text[range.clone()].split_once('\n').unwrap_or((&view.text[range.clone()], ""));
        let last = rest.trim_end().rsplit('\n').next().unwrap_or("").trim_start_matches([' ', '\t', '>']);
        let is_open = *kind != CodeBlockKind::Indented
            && !fence(opener.trim_start()).is_some_and(|(opener, _)| closes(opener, last));
        self.builder.add(BlockKind::Code { source: view.source_range(content) });
        let closure = if is_open { Closure::Unclosed } else { Closure::Closed };
        self.builder.aside_with(view.source_range(range), BuiltInExclusion::CodeBlock, closure);
        Ok(())
    }

    fn open(&mut self, kind: BlockKind, view: &View<'_>, range: &Range<usize>) -> Built {
        let start = view.source_start(range.start);
        self.end_leaf(start, BlockKind::Paragraph);
        self.builder.open(kind, start)?;
        self.floors.push(self.builder.depth());
        Ok(())
    }

    fn close(&mut self, view: &View<'_>, range: &Range<usize>) {
        self.end_leaf(view.source_range(range.clone()).end, BlockKind::Paragraph);
        let floor = self.floors.pop().unwrap_or(1);
        self.builder.close_to(floor - 1);
    }

    fn end_leaf(&mut self, end: usize, kind: BlockKind) {
        self.end_diversion(end);
        self.open_code = None;
        self.builder.end_paragraph_as(kind);
    }

    fn start_heading(&mut self, start: usize, depth: usize, anchor: Option<&str>) {
        self.end_leaf(start, BlockKind::Paragraph);
        self.diversion =
            Some(Diversion::Heading { start, depth, text: String::new(), anchor: anchor.map(str::to_owned) });
    }

    fn start_aside(&mut self, start: usize, reason: BuiltInExclusion) {
        match &mut self.diversion {
            Some(Diversion::Heading { .. }) => {}
            Some(Diversion::Aside { nested, .. }) => *nested += 1,
            None => self.diversion = Some(Diversion::Aside { start, reason, nested: 0 }),
        }
    }

    fn end_aside(&mut self, end: usize) {
        match &mut self.diversion {
            Some(Diversion::Aside { nested: 0, .. }) => self.end_diversion(end),
            Some(Diversion::Aside { nested, .. }) => *nested -= 1,
            Some(Diversion::Heading { .. }) | None => {}
        }
    }

    fn end_diversion(&mut self, end: usize) {
        match self.diversion.take() {
            Some(Diversion::Aside { start, reason, .. }) => self.builder.aside(start..end, reason),
            Some(Diversion::Heading { start, depth, text, anchor }) => {
                let text = fold(&text.replace(super::builder::is_invisible, ""));
                let (text, braced) = split_braced_anchor(&text);
                let anchoring =
                    braced.map(str::to_owned).or(anchor).map_or(Anchoring::Generated, Anchoring::Explicit);
                self.builder.heading(start..end, depth, text, anchoring);
            }
            None => {}
        }
    }
}

/// The lines of the block that has just started, without the markers of the blocks around it.
fn content_of(view: &View<'_>, events: &mut Events<'_>) -> View<'static> {
    let mut content = View::default();
    for (event, range) in events.take_while(|(event, _)| !matches!(event, Event::End(_))) {
        match event {
            // The parser gives indentation that it had to make up, from a tab, an empty range.
            Event::Text(indent) if range.is_empty() => content.fill(&indent),
            _ => content.copy_from(view, range),
        }
    }
    content
}

/// `Title {#anchor}`. Other braces, as in `GET /users/{id}`, are part of the title.
fn split_braced_anchor(heading: &str) -> (&str, Option<&str>) {
    let braced = heading.strip_suffix('}').and_then(|open| open.rsplit_once('{'));
    let anchored = braced.and_then(|(title, inner)| {
        let anchor = inner.trim_start_matches(':').split_whitespace().next()?.strip_prefix('#')?;
        Some((title.trim_end(), Some(anchor)))
    });
    anchored.unwrap_or((heading, None))
}
