//! From elements to blocks. Every reader of a markup language opens and closes elements here, and writes their words.

mod elements;
mod inlines;
mod status;
mod words;

use std::ops::Range;
use std::sync::Arc;

use self::elements::Open;
use self::status::Statuses;
use self::words::{CodeSpan, Destination};
use super::builder::Builder;
use super::directions::{Directions, Expansion, Regions};
use super::{BlockKind, Closure, Document, Include, Included, Inheritance, Lookup};
use crate::base::finding::{Refusal, Result, Source};
use crate::base::text::range_in;
use crate::base::{Text, shared_text};
use crate::config::{BuiltInExclusion, Syntax};
pub use elements::{Element, Role};
pub use inlines::{Content, Inlines, Notation, Span, closer_of, is_balanced, passage, records, separated};

pub struct Composer<'a> {
    pub source: &'a Arc<Source>,
    syntax: Syntax,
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
    names: Vec<(Range<usize>, Text)>,
    conditions: Vec<(Range<usize>, Text)>,
    statuses: Statuses,
}

impl<'a> Composer<'a> {
    pub fn new(source: &'a Arc<Source>, inheritance: &'a Inheritance) -> Self {
        Self {
            source,
            syntax: Syntax::Html,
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
            names: Vec::new(),
            statuses: Statuses::default(),
        }
    }

    /// Its headings have the anchors that GitHub gives them.
    pub fn for_markdown(self) -> Self {
        Self { syntax: Syntax::Markdown, ..self }
    }

    pub fn finish(mut self) -> Document {
        self.close_to(0, self.source.text().len());
        self.end_paragraph();
        let document = self.builder.finish();
        let informative = self.statuses.informative(&document, self.inheritance.status);
        self.ids.extend(self.inheritance.id.clone().map(|id| (0..self.source.text().len(), id)));
        let [ids, names, conditions] = [self.ids, self.names, self.conditions].map(Regions::new);
        Document {
            directions: Directions { informative, ids, names, conditions, ..self.directions },
            ..document
        }
    }

    /// How many lists, tables, quotes and their parts are open.
    pub fn containers(&self) -> usize {
        self.builder.depth()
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

    pub fn include_as(&mut self, content: Included, target: &str, source: Range<usize>) {
        self.include_by(Lookup::Beside, content, target, source);
    }

    /// An empty target names no file, and as a path it would stand for the whole folder.
    pub fn include_by(&mut self, lookup: Lookup, content: Included, target: &str, source: Range<usize>) {
        let target = target.trim();
        if !target.is_empty() {
            self.directions.includes.push(Include { target: target.to_owned(), source, content, lookup });
        }
    }

    pub fn condition(&mut self, words: &str, source: Range<usize>) {
        self.conditions.push((source, shared_text(words)));
    }

    /// `whole` has the block's own markup too.
    pub fn code(&mut self, whole: Range<usize>, inner: Range<usize>, content: &str, closure: Closure) {
        self.end_paragraph();
        if self.is_prose() {
            self.writings += 1;
            self.builder.code(whole.clone(), inner, content);
        } else {
            self.respelt(content, inner);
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

// Entities, attributes, macros and substitutions, which may expand only so far.

/// In bytes. A file's references may stand for this much text, and so many times its own length.
const BASE_ALLOWANCE: usize = 128 << 10;
const ALLOWANCE_PER_BYTE: usize = 4;
/// How many definitions may lead from a reference to its words.
const DEEPEST_EXPANSION: usize = 32;

struct Allowance {
    bytes_left: usize,
    depth: usize,
    /// The reference in the document's own text that is being expanded.
    outermost: Range<usize>,
}

impl Allowance {
    pub fn for_file(source: &Source) -> Self {
        Self {
            bytes_left: BASE_ALLOWANCE + ALLOWANCE_PER_BYTE * source.text().len(),
            depth: 0,
            outermost: 0..0,
        }
    }
}

impl Composer<'_> {
    pub fn define(&mut self, name: &str, value: &str) {
        self.directions.definitions.insert(name.to_owned(), value.into());
    }

    pub fn definition(&self, name: &str) -> Option<Text> {
        self.directions.definitions.get(name).or_else(|| self.inheritance.definitions.get(name)).cloned()
    }

    /// Puts the words that `write` makes of a definition's value in the place of a reference to it.
    pub fn expand(
        &mut self,
        value: &str,
        reference: Range<usize>,
        write: impl FnOnce(&mut Self, &str) -> Result<()>,
    ) -> Result<()> {
        if self.allowance.depth == 0 {
            self.allowance.outermost = reference.clone();
        }
        let bytes_left = self.allowance.bytes_left.checked_sub(value.len());
        let Some(bytes_left) = bytes_left.filter(|_| self.allowance.depth < DEEPEST_EXPANSION) else {
            let message = format!(
                "this expands past the limit of {DEEPEST_EXPANSION} levels, or of {} KiB and {ALLOWANCE_PER_BYTE} times the file's size",
                BASE_ALLOWANCE >> 10
            );
            let help = "look for a definition that refers to itself, or repeats another many times";
            return Err(Refusal::at(self.source.place(self.allowance.outermost.clone()), message, help));
        };
        self.allowance.bytes_left = bytes_left;
        self.allowance.depth += 1;
        self.destinations.push(Destination::Line(String::new()));
        write(self, value)?;
        let words = self.gathered();
        self.allowance.depth -= 1;

        let start = self.builder.text_end();
        self.markup(reference.clone());
        self.respelt(&words, reference.clone());
        if self.is_prose() {
            self.directions.expansions.push(Expansion { reference, text: start.to(self.builder.text_end()) });
        }
        Ok(())
    }
}
