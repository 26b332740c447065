//! Markdown's code spans and code blocks.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event};

use super::directives::Directive;
use super::{Events, MarkdownReader, content_of, inline};
use crate::base::finding::Result;
use crate::base::text::fold;
use crate::markup::builder::Builder;
use crate::markup::lines::{closes, fence};
use crate::markup::mapped::{MappedText, ZERO_WIDTH_SPACE};
use crate::markup::{Closure, MarkKind};

impl MarkdownReader<'_> {
    pub(super) fn code_span(&mut self, code: &str, input: &MappedText<'_>, range: Range<usize>) {
        let written = &input.text[range.clone()];
        // The indentation of a wrapped line is no part of the code.
        let code = if written.contains('\n') { &fold(&code.replace(ZERO_WIDTH_SPACE, "")) } else { code };
        let source = input.source_range(range.clone());
        let composer = &mut self.tree.composer;
        let Some(builder) = composer.prose() else {
            composer.open_mark(MarkKind::Code, source.start);
            composer.passage(input, inner_range(written, range));
            return composer.close_mark(&MarkKind::Code, source.end);
        };
        builder.open_mark(MarkKind::Code, source.start);
        let start = if is_between_single_backticks(code, written) {
            builder.verbatim(written, source.start)
        } else {
            let (open, close) = inline::code_delimiters(code);
            let start = builder.unmapped(&open, source.start);
            respelt_code(builder, code, input, range);
            builder.unmapped(&close, source.end);
            start
        };
        builder.code_span_from(start);
        builder.close_mark(&MarkKind::Code, source.end);
    }

    pub(super) fn code_block(
        &mut self,
        kind: &CodeBlockKind<'_>,
        input: &MappedText<'_>,
        range: Range<usize>,
        events: &mut Events<'_>,
    ) -> Result<()> {
        let closure = match kind {
            CodeBlockKind::Indented if self.indents_prose() => {
                return self.html_block(&content_of(input, events));
            }
            CodeBlockKind::Indented => Closure::Closed,
            CodeBlockKind::Fenced(info) => match Directive::holding_prose(info) {
                Some(directive) => {
                    return self.directive(directive, input, range, &content_of(input, events));
                }
                None => fence_closure(&input.text[range.clone()]),
            },
        };
        let (content, inner) = code_lines(events);
        let inner = input.source_range(inner.unwrap_or(range.start..range.start));
        let source = input.source_range(range);
        self.start_block(source.start);
        self.tree.composer.code(source, inner, &without_filler(&content), closure);
        Ok(())
    }

    /// MDX has no indented code, and in HTML indentation is only layout.
    fn indents_prose(&self) -> bool {
        let own_containers = self.open.last().map_or(0, |open| open.containers);
        self.is_mdx || self.is_in_html() || self.tree.composer.containers() > own_containers
    }
}

/// That of a code span less its backticks, and the spaces that pad them.
fn inner_range(written: &str, range: Range<usize>) -> Range<usize> {
    let inner = crate::base::text::range_in(written, written.trim_matches('`').trim());
    range.start + inner.start..range.start + inner.end
}

/// Line breaks and escaped pipes make code differ from its source, so it is found there word by word.
fn respelt_code(builder: &mut Builder, code: &str, input: &MappedText<'_>, range: Range<usize>) {
    const SEPARATORS: [char; 2] = [' ', '|'];
    let written = &input.text[range.clone()];
    let pieces: Vec<&str> =
        if written.contains(['\n', '|']) { code.split_inclusive(SEPARATORS).collect() } else { vec![code] };
    let is_intact = pieces.len() == 1 && written.contains(code);
    let mut done = range.start;
    for piece in pieces {
        let word = if is_intact { piece } else { piece.trim_end_matches(SEPARATORS) };
        if let Some(skipped) = input.text[done..range.end].find(word) {
            builder.verbatim(word, input.source_start(done + skipped));
            done += skipped + word.len();
        } else {
            builder.unmapped(word, input.source_start(done));
        }
        let separator = &piece[word.len()..];
        if !separator.is_empty() {
            builder.unmapped(separator, input.source_start(done));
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
