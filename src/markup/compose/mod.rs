//! From elements to blocks. Every reader of a markup language opens and closes elements here, and writes their words.

mod definitions;
mod elements;
mod informative;
mod inlines;
mod separated;
mod words;

use std::ops::Range;
use std::sync::Arc;

use self::definitions::Allowance;
use self::elements::Open;
use self::words::{CodeSpan, Destination};
use super::builder::Builder;
use super::directions::Directions;
use super::regions::Regions;
use super::{BlockKind, Closure, Document, Include, Included, Inheritance};
use crate::base::finding::Source;
use crate::base::text::range_in;
use crate::base::{Text, shared_text};
use crate::config::BuiltInExclusion;
pub use elements::{Element, Role};
pub use inlines::{Content, Inlines, Notation, Span, closer_of, entity, is_balanced, passage};
pub use separated::{records, separated};

pub(super) struct Composer<'a> {
    pub source: &'a Arc<Source>,
    inheritance: &'a Inheritance,
    builder: Builder,
    /// Outermost first.
    open: Vec<Open>,
    /// Where words go instead of the prose. The last one has them.
    destinations: Vec<Destination>,
    code_span: CodeSpan,
    /// How often words have been written, by which an element can tell that it had none.
    writings: usize,
    allowance: Allowance,
    directions: Directions,
    ids: Vec<(Range<usize>, Text)>,
    conditions: Vec<(Range<usize>, Text)>,
    /// Where the headings start that mark their sections as informative.
    informative_headings: Vec<usize>,
}

impl<'a> Composer<'a> {
    pub fn new(source: &'a Arc<Source>, inheritance: &'a Inheritance) -> Self {
        Self {
            source,
            inheritance,
            builder: Builder::new(source),
            open: Vec::new(),
            destinations: Vec::new(),
            code_span: CodeSpan::Outside,
            writings: 0,
            allowance: Allowance::for_file(source),
            directions: Directions::default(),
            ids: Vec::new(),
            conditions: Vec::new(),
            informative_headings: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Document {
        self.close_to(0, self.source.text().len());
        self.end_paragraph();
        let document = self.builder.finish();
        let informative =
            informative::stretches(&document, self.directions.informative, &self.informative_headings);
        let ids = Regions::new(self.ids);
        let conditions = Regions::new(self.conditions);
        Document { directions: Directions { informative, ids, conditions, ..self.directions }, ..document }
    }

    /// Where a slice of the source stands in it.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        range_in(self.source.text(), part)
    }

    pub fn set_title(&mut self, title: &str) {
        self.builder.set_title(Some(title));
    }

    /// Source that a reader does not see.
    pub fn hide(&mut self, source: Range<usize>, reason: BuiltInExclusion) {
        self.hide_with(source, reason, Closure::Closed);
    }

    pub fn hide_with(&mut self, source: Range<usize>, reason: BuiltInExclusion, closure: Closure) {
        if !self.is_gathering() || closure == Closure::Unclosed {
            self.builder.aside_with(source, reason, closure);
        }
    }

    /// Markup that is not seen, but that changes what the words around it mean.
    pub fn directive(&mut self, source: Range<usize>) {
        self.hide(source.clone(), BuiltInExclusion::Markup);
        self.builder.component(source);
    }

    pub fn include(&mut self, target: &str, source: Range<usize>) {
        self.include_as(Included::Document, target, source);
    }

    /// An empty target names no file, and as a path it would stand for the whole folder.
    pub fn include_as(&mut self, content: Included, target: &str, source: Range<usize>) {
        let target = target.trim();
        if !target.is_empty() {
            self.directions.includes.push(Include { target: target.to_owned(), source, content });
        }
    }

    pub fn condition(&mut self, words: &str, source: Range<usize>) {
        self.conditions.push((source, shared_text(words)));
    }

    /// `whole` has the block's own markup too.
    pub fn code(&mut self, whole: Range<usize>, inner: Range<usize>, content: &str, closure: Closure) {
        self.end_paragraph();
        if self.is_prose() {
            self.builder.code(whole.clone(), inner, content);
        }
        self.builder.aside_with(whole, BuiltInExclusion::CodeBlock, closure);
    }

    /// A block of code that is these lines of the source, less the indentation that they share.
    pub fn code_lines(&mut self, whole: Range<usize>, lines: &[&str], closure: Closure) {
        let inner = match lines.first().zip(lines.last()) {
            Some((first, last)) => self.range_of(first).start..self.range_of(last).end,
            None => whole.start..whole.start,
        };
        let indent = |line: &&str| super::lines::indentation(line);
        let margin = lines.iter().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
        let content: String =
            lines.iter().flat_map(|line| [line.get(margin..).unwrap_or(""), "\n"]).collect();
        self.code(whole, inner, &content, closure);
    }

    /// A line across the page.
    pub fn rule(&mut self, source: Range<usize>) {
        self.end_paragraph();
        if self.is_prose() {
            self.builder.add(BlockKind::Rule, source);
        }
    }
}
