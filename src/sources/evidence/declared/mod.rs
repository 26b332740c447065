//! The tests that a source file declares, and the test that a place in it belongs to.

mod frameworks;
mod helpers;
mod language;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use self::frameworks::{Declaration, Kind, Patterns};
use self::helpers::Helpers;
use self::language::COMMENT;
use crate::base::finding::{Place, Source};
use crate::base::path::FilePath;
pub use language::{Language, Mask, Paint, compile};

/// Suites that are further out tell no two tests apart.
const MOST_SUITES: usize = 8;
/// It stands for a name that an expression gives, and so fits any.
const ANY_NAME: &str = "${name}";

#[derive(Debug)]
pub struct Test {
    /// As it is written, so it may have placeholders.
    pub name: String,
    /// Another name under which a runner may report it.
    pub alias: Option<String>,
    /// Outermost first. One whose name an expression gives is empty.
    pub suites: Vec<String>,
    pub file: FilePath,
    /// Whether each of its results names its file.
    pub is_reported_with_file: bool,
    /// Whether it, or one of its suites, is marked as skipped or as a to-do.
    pub is_skipped: bool,
    /// Its own, with its attributes, and then that of what it names in its file.
    pub code: Vec<Place>,
}

pub struct Declared<'a> {
    pub test: Test,
    pub line: usize,
    /// Its comments, its declaration and its body.
    pub text: &'a str,
}

impl Test {
    pub fn has_a_name(&self) -> bool {
        self.name != ANY_NAME
    }
}

pub struct TestFile<'a> {
    source: &'a Arc<Source>,
    language: Language,
    mask: &'a Mask,
    lines: Lines<'a>,
    declarations: Vec<Declaration>,
    /// One for each declaration.
    extents: Vec<Extent>,
    helpers: OnceCell<Helpers<'a>>,
}

impl<'a> TestFile<'a> {
    pub fn new(source: &'a Arc<Source>, language: Language, mask: &'a Mask) -> Self {
        let declarations = declarations(source.text(), language, mask);
        let lines = Lines::of(mask);
        let extents = lines.extents(&declarations, language);
        Self { source, language, mask, lines, declarations, extents, helpers: OnceCell::new() }
    }

    pub fn declared(&self) -> impl Iterator<Item = Declared<'a>> {
        let text = self.source.text();
        let positions = (0..self.declarations.len()).filter(|position| self.is_test(*position));
        let tests = positions.map(move |position| Declared {
            test: self.test(position),
            line: self.source.line(self.declarations[position].span.end.saturating_sub(1)),
            text: self.text(position),
        });
        tests.chain(self.program().map(|test| Declared { test, line: 1, text }))
    }

    pub fn text_at(&self, offset: usize) -> Option<&'a str> {
        self.position_at(offset).map(|position| self.text(position))
    }

    fn text(&self, position: usize) -> &'a str {
        let Extent { head, end, .. } = &self.extents[position];
        let text = self.source.text();
        text.get(head.start..head.end.max(*end).min(text.len())).unwrap_or_default()
    }

    /// For each offset, the test that it stands directly above, or else in. The offsets are in order.
    pub fn tests_at(&self, offsets: impl Iterator<Item = usize>) -> Vec<Option<Arc<Test>>> {
        let program = self.program().map(Arc::new);
        let mut made: Vec<Option<Arc<Test>>> = vec![None; self.declarations.len()];
        let mut test_at = |offset| match self.position_at(offset) {
            Some(position) => Some(made[position].get_or_insert_with(|| self.test(position).into()).clone()),
            None => program.clone(),
        };
        offsets.map(&mut test_at).collect()
    }

    /// The tests of the suite at whose head this offset is, if it has any.
    pub fn suite_at(&self, offset: usize) -> Option<Arc<[Test]>> {
        let suite = self.extents.partition_point(|extent| extent.head.start <= offset).checked_sub(1)?;
        let Extent { head, end, .. } = &self.extents[suite];
        if !head.contains(&offset) {
            return None;
        }
        let inner =
            (suite + 1..self.extents.len()).take_while(|inner| self.extents[*inner].head.start < *end);
        let tests: Arc<[Test]> =
            inner.filter(|inner| self.is_test(*inner)).map(|test| self.test(test)).collect();
        (!tests.is_empty()).then_some(tests)
    }

    fn position_at(&self, offset: usize) -> Option<usize> {
        let last_begun = self.extents.partition_point(|extent| extent.head.start <= offset).checked_sub(1)?;
        self.lineage(last_begun).find(|position| {
            let Extent { head, end, indent, .. } = &self.extents[*position];
            let is_in_body = offset < *end && self.lines.indent_at(offset) > *indent;
            self.is_test(*position) && (head.contains(&offset) || is_in_body)
        })
    }

    fn test(&self, position: usize) -> Test {
        let Declaration { name, suite, patterns, .. } = &self.declarations[position];
        let name = name.clone().unwrap_or_else(|| ANY_NAME.to_owned());
        let head = self.extents[position].head.clone();
        let head_text = self.source.text().get(head.clone()).unwrap_or("");
        let around: Vec<usize> = self.lineage(position).filter(|outer| !self.is_test(*outer)).collect();
        let suites =
            around.iter().rev().map(|outer| self.declarations[*outer].name.clone().unwrap_or_default());
        Test {
            alias: patterns.alias(&name, head_text, &self.mask.bytes()[head]),
            name,
            suites: suites.chain(suite.clone()).collect(),
            file: self.source.path().clone(),
            is_reported_with_file: self.language.reports_file(self.source.path()),
            is_skipped: self.is_skipped(position) || around.iter().any(|outer| self.is_skipped(*outer)),
            code: self.code(position),
        }
    }

    fn code(&self, position: usize) -> Vec<Place> {
        let helpers = self.helpers.get_or_init(|| {
            Helpers::of(
                &self.lines,
                self.extents.iter().map(|extent| self.lines.first_statement(extent)),
                self.language,
            )
        });
        let extent = &self.extents[position];
        let own = extent.head.start..self.lines.end_of_code(extent);
        let named = helpers.named_by(own.clone(), self.lines.first_statement(extent), self.mask.bytes());
        [own].into_iter().chain(named).map(|span| self.source.place(span)).collect()
    }

    /// A file with a `main` and no test is one test, unless it is the product itself.
    fn program(&self) -> Option<Test> {
        let path = self.source.path();
        let is_product = || {
            let is_among_sources = path.stem() == "main" || path.parts().any(|part| part == "src");
            is_among_sources && !path.as_str().to_lowercase().contains("test")
        };
        let has_no_test = self.declarations.is_empty();
        let is_program = has_no_test && !is_product() && frameworks::has_own_main(self.mask);
        is_program.then(|| Test {
            name: path.stem().to_owned(),
            alias: None,
            suites: Vec::new(),
            file: path.clone(),
            is_reported_with_file: false,
            is_skipped: false,
            code: vec![self.source.place(0..self.source.text().len())],
        })
    }

    fn is_skipped(&self, position: usize) -> bool {
        let extent = &self.extents[position];
        let next_head = self.extents.get(position + 1).map_or(usize::MAX, |next| next.head.start);
        let end = self.lines.end_of_opening(extent).min(next_head).max(extent.head.end);
        self.declarations[position].patterns.mark_as_skipped(&self.mask.bytes()[extent.head.start..end])
    }

    fn is_test(&self, position: usize) -> bool {
        self.declarations[position].kind == Kind::Test
    }

    /// A declaration, and then those that it stands in.
    fn lineage(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(position), |inner| self.extents[*inner].parent).take(1 + MOST_SUITES)
    }
}

/// In order, and without overlaps. A framework's suites count only in a file that has its tests.
fn declarations(text: &str, language: Language, mask: &Mask) -> Vec<Declaration> {
    let mut declarations = Vec::new();
    for patterns in Patterns::for_text(text, language) {
        let tests = patterns.declarations(Kind::Test, text, mask);
        if !tests.is_empty() {
            declarations.extend(tests);
            declarations.extend(patterns.declarations(Kind::Suite, text, mask));
        }
    }
    declarations.sort_by_key(|declaration| declaration.span.start);
    declarations.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    declarations
}

// How far each declaration reaches, by indentation: up over its attributes and comments, and down over its body.

/// A line that starts with one of these goes on with the declaration above it, even at the same depth.
const CONTINUATIONS: [&str; 4] = ["{", ")", "]", "where"];

/// The lines of a mask.
struct Lines<'a>(Vec<Line<'a>>);

struct Line<'a> {
    start: usize,
    indent: usize,
    /// What follows the indentation.
    rest: &'a [u8],
}

struct Extent {
    /// From the first of the attributes and comments directly above it to the end of its declaration's line.
    pub head: Range<usize>,
    /// Where its body ends.
    pub end: usize,
    pub indent: usize,
    /// The position of the declaration that it stands in.
    pub parent: Option<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(mask: &'a Mask) -> Self {
        let code = mask.bytes();
        let mut lines = Vec::new();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', code).chain([code.len()]) {
            let rest = code[start..end].trim_ascii_start();
            lines.push(Line { start, indent: end - start - rest.len(), rest });
            start = end + 1;
        }
        Self(lines)
    }

    pub fn indent_at(&self, offset: usize) -> usize {
        self.0[self.position(offset)].indent
    }

    /// Where the first statement of a body ends, or else its head.
    pub fn end_of_opening(&self, extent: &Extent) -> usize {
        let body = self.0[self.position(extent.head.end) + 1..].iter();
        let mut statements =
            body.take_while(|line| line.start < extent.end).filter(|line| line.opens_statement());
        statements.next().map_or(extent.head.end, Line::end)
    }

    /// The position of the first line of its head that is no comment.
    pub fn first_statement(&self, extent: &Extent) -> usize {
        let start = self.position(extent.head.start);
        start + self.0[start..].iter().position(|line| !line.is_comment()).unwrap_or(0)
    }

    /// Past its body and the line that closes that. Of several tests on one line, each ends where the next starts.
    pub fn end_of_code(&self, extent: &Extent) -> usize {
        if extent.head.end < self.0[self.position(extent.head.end)].end() {
            return extent.head.end;
        }
        let next = &self.0[self.position(extent.end)];
        if extent.end == next.start && next.ends_what_is_at(extent.indent) {
            next.start.max(extent.head.end)
        } else {
            next.end()
        }
    }

    /// One for each of the declarations, which are in order and do not overlap.
    pub fn extents(&self, declarations: &[Declaration], language: Language) -> Vec<Extent> {
        let mut extents: Vec<Extent> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        let mut waiting = declarations.iter().peekable();
        // Up to here, the lines are part of a declaration, and of a test's declaration.
        let mut declared_to = 0;
        let mut last_test_end = 0;
        for (position, line) in self.0.iter().enumerate() {
            if line.start >= declared_to && line.opens_statement() {
                while let Some(ended) = open.pop_if(|last| extents[*last].indent >= line.indent) {
                    extents[ended].end = line.start;
                }
            }
            while let Some(declaration) = waiting.next_if(|next| next.span.start <= line.end()) {
                let start = if line.start < last_test_end {
                    declaration.span.start
                } else {
                    self.start_of_head(position, last_test_end, language)
                };
                let end_of_line = self.0[self.position(declaration.span.end)].end();
                let head_end = waiting.peek().map_or(end_of_line, |next| next.span.start.min(end_of_line));
                let parent = open.last().copied();
                open.push(extents.len());
                extents.push(Extent { head: start..head_end, end: usize::MAX, indent: line.indent, parent });
                declared_to = declaration.span.end;
                if declaration.kind == Kind::Test {
                    last_test_end = declaration.span.end;
                }
            }
        }
        extents
    }

    /// A blank line ends the head: the comment of a deleted test must not pass to the next one.
    fn start_of_head(&self, position: usize, earliest: usize, language: Language) -> usize {
        let declaration = &self.0[position];
        let is_attribute =
            |line: &Line<'_>| language.attribute_opener().is_some_and(|opener| line.starts_with(opener));
        let mut start = declaration.start;
        // Whether the lines passed since `start` can only be the rest of an attribute further up.
        let mut is_in_attribute = false;
        for line in self.0[..position].iter().rev() {
            if line.start < earliest || line.rest.is_empty() {
                break;
            }
            if line.indent > declaration.indent || line.starts_with(")") || line.starts_with("]") {
                is_in_attribute = true;
            } else if (is_attribute(line) && line.indent == declaration.indent)
                || (line.is_comment() && !is_in_attribute)
            {
                start = line.start;
                is_in_attribute = false;
            } else {
                break;
            }
        }
        start
    }

    fn position(&self, offset: usize) -> usize {
        self.0.partition_point(|line| line.start <= offset).saturating_sub(1)
    }
}

impl Line<'_> {
    fn end(&self) -> usize {
        self.start + self.indent + self.rest.len()
    }

    fn starts_with(&self, text: &str) -> bool {
        self.rest.starts_with(text.as_bytes())
    }

    /// True of a blank line too.
    fn is_comment(&self) -> bool {
        self.rest.iter().all(|byte| *byte == COMMENT || byte.is_ascii_whitespace())
    }

    /// A line that closes a block still belongs to it.
    fn ends_what_is_at(&self, indent: usize) -> bool {
        let closes = self.starts_with("}") || self.rest.trim_ascii_end() == b"end";
        self.opens_statement() && (self.indent < indent || (self.indent == indent && !closes))
    }

    fn opens_statement(&self) -> bool {
        !self.is_comment() && !CONTINUATIONS.iter().any(|opener| self.starts_with(opener))
    }
}
