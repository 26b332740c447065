//! Prose inside code and comments, without the markers that open its lines.

use std::ops::Range;
use std::sync::Arc;

use super::Document;
use super::builder::Builder;
use super::lines::{fence, list_marker, plain_lines};
use crate::base::finding::Source;

/// A marker comes before any shorter one that it starts with.
const MARKERS: [(&str, LineStyle); 13] = [
    ("<!--", LineStyle::Unmarked),
    ("/**", LineStyle::BlockComment),
    ("/*", LineStyle::BlockComment),
    ("*/", LineStyle::BlockCommentEnd),
    ("*", LineStyle::BlockComment),
    ("///", LineStyle::LineComment("///")),
    ("//!", LineStyle::LineComment("//!")),
    ("//", LineStyle::LineComment("//")),
    ("#", LineStyle::LineComment("#")),
    ("--", LineStyle::LineComment("--")),
    (";", LineStyle::LineComment(";")),
    ("%", LineStyle::LineComment("%")),
    ("~~", LineStyle::Unmarked),
];
const CLOSERS: [&str; 3] = ["*/", "-->", "~~"];

/// Only lines of one style make a paragraph together.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineStyle {
    Unmarked,
    BlockComment,
    BlockCommentEnd,
    LineComment(&'static str),
}

pub(super) fn read(source: &Arc<Source>, range: Range<usize>) -> Document {
    let mut builder = Builder::new(source);
    let mut previous_style = LineStyle::Unmarked;
    for (_, line) in plain_lines(&source.text()[range]) {
        let content = line.trim_start_matches([' ', '\t', '>']);
        let (style, text) = split_marker(content);
        let text = without_closers(text);
        let item = list_marker(text).map(|(_, rest)| rest);
        let is_fence = fence(content).is_some();
        let is_doc_tag = text.starts_with('@');
        if style != previous_style || is_fence || is_doc_tag || item.is_some() || text.is_empty() {
            builder.end_paragraph();
        }
        previous_style = style;
        let words = item.unwrap_or(text);
        builder.words(words, source.offset_of(words));
        if is_fence {
            builder.end_paragraph();
        } else {
            builder.line_break();
        }
    }
    builder.finish()
}

fn split_marker(line: &str) -> (LineStyle, &str) {
    for (marker, style) in MARKERS {
        if let Some(text) = line.strip_prefix(marker) {
            // `###`, `;;` and `---` are one marker each.
            let repeats_marker = |c: char| matches!(c, '#' | ';' | '-') && marker.ends_with(c);
            return (style, text.trim_start_matches(repeats_marker).trim_start());
        }
    }
    (LineStyle::Unmarked, line.trim_start())
}

fn without_closers(line: &str) -> &str {
    let mut text = line.trim_end();
    for closer in CLOSERS {
        text = text.trim_end_matches(closer);
    }
    text
}
