//! The tests that a source file declares, and the test that a place in it belongs to.

mod classes;
mod frameworks;
mod helpers;
mod hindrances;
mod language;
mod lines;
mod mask;
mod patterns;
#[cfg(test)]
mod tests;

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use self::classes::Namespaces;
use self::helpers::Helpers;
use self::hindrances::Hindrances;
use self::lines::{Extent, Lines};
use self::patterns::{Declaration, Kind, Patterns};
use crate::base::finding::{Place, Source};
use crate::base::path::FilePath;
use crate::base::text::words;
use crate::config::EvidenceConfig;
pub use classes::Class;
pub use frameworks::{Form, Module, Naming};
pub use hindrances::Hindrance;
pub use language::{Language, compile};
pub use mask::{Mask, Paint, comments_and_strings};
pub use patterns::Title;

/// Suites that are further out tell no two tests apart.
const MOST_SUITES: usize = 8;
/// It stands for a name that an expression gives, and so fits any.
const ANY_NAME: &str = "${name}";

#[derive(Clone, Debug)]
pub struct Test {
    /// As it is written, so it may have placeholders.
    pub name: String,
    /// Another name under which a runner may report it.
    pub alias: Option<String>,
    /// Outermost first.
    pub suites: Vec<Title>,
    pub file: FilePath,
    /// Where its declaration starts.
    offset: usize,
    /// The `package` or `namespace` that it stands in.
    pub namespace: Option<Arc<str>>,
    pub naming: Naming,
    /// Why it can never pass as a test does.
    pub hindrance: Option<Hindrance>,
    /// Whether a hook runs after it, which may fail under a name of its own.
    pub has_teardown: bool,
    /// Its own, with its attributes, and then that of what it names in its file. Empty unless it is asked for.
    pub code: Vec<Place>,
}

/// A test, with the file that it is still part of.
pub struct Declared<'f, 'a> {
    pub test: Test,
    file: &'f TestFile<'a>,
    /// None for a test program.
    position: Option<usize>,
}

impl Test {
    pub fn has_a_name(&self) -> bool {
        self.name != ANY_NAME
    }

    /// What tells it from every other test, however often its file is read.
    pub fn key(&self) -> (&FilePath, usize) {
        (&self.file, self.offset)
    }

    pub fn runs(&self) -> bool {
        self.hindrance.is_none()
    }

    /// Those that are written out.
    pub fn suite_names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.suites.iter().filter_map(Title::written)
    }
}

impl<'a> Declared<'_, 'a> {
    /// Whether it is a whole script or program, and no test of a framework.
    pub fn is_program(&self) -> bool {
        self.position.is_none()
    }

    pub fn line(&self) -> usize {
        let end = self.position.map_or(0, |position| self.file.declarations[position].span.end);
        self.file.source.line(end.saturating_sub(1))
    }

    /// Its comments, its declaration and its body.
    pub fn text(&self) -> &'a str {
        let text = self.file.source.text();
        let Some(position) = self.position else { return text };
        let extent = &self.file.extents[position];
        text.get(extent.head.start..self.file.lines.end_of_code(extent)).unwrap_or_default()
    }

    pub fn with_code(self) -> Test {
        let source = self.file.source;
        let code = match self.position {
            Some(position) => self.file.code(position),
            None => vec![source.place(0..source.text().len())],
        };
        Test { code, ..self.test }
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
    hindrances: Hindrances,
    namespaces: Namespaces,
    helpers: OnceCell<Helpers<'a>>,
    /// The tests of each that has been asked for, since a suite may have many tags.
    suites: RefCell<HashMap<usize, Option<Arc<[Test]>>>>,
}

impl<'a> TestFile<'a> {
    pub fn new(source: &'a Arc<Source>, mask: &'a Mask, evidence: &[EvidenceConfig]) -> Self {
        let (text, language) = (source.text(), Language::of(source.path()));
        let mut declarations = Vec::new();
        let mut frameworks = Vec::new();
        let mut add = |patterns: Patterns, tests: Vec<Declaration>| {
            // A framework's suites count only in a file that has its tests.
            if !tests.is_empty() {
                declarations.extend(tests);
                declarations.extend(patterns.declarations(Kind::Suite, text, mask));
                frameworks.push(patterns);
            }
        };
        for patterns in Patterns::for_text(text, language) {
            add(patterns, patterns.declarations(Kind::Test, text, mask));
        }
        for pattern in evidence.iter().filter_map(|settings| settings.declares_in(source.path())) {
            let patterns = Patterns::for_declared(language);
            add(patterns, patterns::declared_by(pattern, patterns, text, mask));
        }
        declarations.sort_by_key(|declaration| declaration.span.start);
        declarations.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        let lines = Lines::of(mask);
        let file = Self {
            source,
            language,
            mask,
            extents: lines.extents(&declarations, language),
            lines,
            declarations,
            hindrances: Hindrances::default(),
            namespaces: Namespaces::of(text, language, mask),
            helpers: OnceCell::new(),
            suites: RefCell::default(),
        };
        Self { hindrances: Hindrances::of(&file, &frameworks), ..file }
    }

    pub fn declared(&self) -> impl Iterator<Item = Declared<'_, 'a>> {
        self.tests().map(|position| self.test(position)).chain(self.program())
    }

    /// All of a file that is named like tests or their support. Otherwise its tests, and in Rust their modules.
    pub fn test_code(&self) -> Vec<Range<usize>> {
        let is_rust = self.language == Language::Rust;
        let path = self.source.path();
        let is_for_tests = |name: &str| {
            ["test", "tests", "__tests__", "testdata", "conftest"].contains(&name)
                || (name == "spec" && self.language == Language::Ruby)
        };
        let is_telling = |word: &str| {
            ["test", "tests", "spec", "feature"].contains(&word)
                || word.trim_end_matches('s').ends_with("Test")
        };
        if path.folder().parts().chain([path.stem()]).any(is_for_tests)
            || (!is_rust && words(path.as_str()).any(is_telling) && self.declared().next().is_some())
        {
            return Vec::from_iter(Some(0..self.source.text().len()));
        }
        let extents = self
            .tests()
            .map(|own| &self.extents[self.extents[own].parent.filter(|_| is_rust).unwrap_or(own)]);
        extents.map(|extent| extent.head.start..self.lines.end_of_code(extent)).collect()
    }

    pub fn text_at(&self, offset: usize) -> Option<&'a str> {
        self.position_at(offset).map(|position| self.test(position).text())
    }

    /// For each offset, the test that it stands directly above, or else in. The offsets are in order.
    pub fn tests_at(&self, offsets: impl Iterator<Item = usize>) -> Vec<Option<Arc<Test>>> {
        let program = self.program().map(Declared::with_code).map(Arc::new);
        let positions = Vec::from_iter(offsets.map(|offset| self.position_at(offset)));
        let mut cited = Vec::from_iter(positions.iter().flatten().copied());
        cited.sort_unstable();
        cited.dedup();
        let mut made = Vec::from_iter(cited.into_iter().map(|own| (own, self.test(own).with_code())));
        self.source.let_go(made.iter_mut().flat_map(|(_, test)| &mut test.code));
        let made = Vec::from_iter(made.into_iter().map(|(own, test)| (own, Arc::new(test))));
        let test_at = |own| made.get(made.partition_point(|(other, _)| *other < own)).map(|(_, test)| test);
        positions.iter().map(|position| position.map_or(program.as_ref(), test_at).cloned()).collect()
    }

    /// The tests of the suite at whose head this offset is, if it has any.
    pub fn suite_at(&self, offset: usize) -> Option<Arc<[Test]>> {
        let suite = self.last_begun(offset).filter(|suite| self.extents[*suite].head.contains(&offset))?;
        self.suites.borrow_mut().entry(suite).or_insert_with(|| self.tests_of(suite)).clone()
    }

    fn tests_of(&self, suite: usize) -> Option<Arc<[Test]>> {
        let end = self.extents[suite].end;
        let inner = (suite + 1..self.extents.len()).take_while(|inner| self.extents[*inner].head.start < end);
        let tests: Arc<[Test]> =
            inner.filter(|inner| self.is_test(*inner)).map(|test| self.test(test).with_code()).collect();
        (!tests.is_empty()).then_some(tests)
    }

    fn last_begun(&self, offset: usize) -> Option<usize> {
        self.extents.partition_point(|extent| extent.head.start <= offset).checked_sub(1)
    }

    fn position_at(&self, offset: usize) -> Option<usize> {
        self.lineage(self.last_begun(offset)?).find(|position| {
            self.is_test(*position)
                && (self.extents[*position].head.contains(&offset) || self.has_in_body(*position, offset))
        })
    }

    fn has_in_body(&self, position: usize, offset: usize) -> bool {
        let Extent { end, indent, .. } = &self.extents[position];
        offset < *end && self.lines.indent_at(offset) > *indent
    }

    fn test(&self, position: usize) -> Declared<'_, 'a> {
        let Declaration { title, suite, patterns, span, .. } = &self.declarations[position];
        let name = title.written().unwrap_or(ANY_NAME).to_owned();
        let head = self.extents[position].head.clone();
        let head_text = self.source.text().get(head.clone()).unwrap_or("");
        let mut suites: Vec<Title> =
            self.lineage(position).skip(1).map(|outer| self.declarations[outer].title.clone()).collect();
        suites.reverse();
        suites.extend(suite.clone());
        let test = Test {
            alias: patterns.alias(&name, head_text, &self.mask.bytes()[head]),
            name,
            suites,
            file: self.source.path().clone(),
            offset: span.start,
            namespace: self.namespaces.at(span.start),
            naming: patterns.naming(),
            hindrance: self.hindrances.of_test(self, position),
            has_teardown: self.hindrances.has_teardown(self, position),
            code: Vec::new(),
        };
        Declared { test, file: self, position: Some(position) }
    }

    fn code(&self, position: usize) -> Vec<Place> {
        let helpers = self.helpers.get_or_init(|| {
            let tests = self.tests().map(|test| self.lines.first_statement(&self.extents[test]));
            Helpers::of(&self.lines, tests)
        });
        let extent = &self.extents[position];
        let own = extent.head.start..self.lines.end_of_code(extent);
        let test = (&self.mask.bytes()[own.clone()], self.lines.first_statement(extent));
        let named = helpers.named_by(test, &self.lines, self.language);
        let others = named.filter(|span| span.end <= own.start || own.end <= span.start);
        [own.clone()].into_iter().chain(others).map(|span| self.source.place(span)).collect()
    }

    /// A script or a file with a `main` is one test if it has no other, unless it is the product itself.
    fn program(&self) -> Option<Declared<'_, 'a>> {
        let path = self.source.path();
        let is_product = || {
            let is_among_sources =
                path.stem() == "main" || path.parts().any(|part| ["src", "bin"].contains(&part));
            is_among_sources && !path.as_str().to_lowercase().contains("test")
        };
        let is_program = self.declarations.is_empty()
            && !is_product()
            && patterns::is_program(self.source.text(), self.language, self.mask);
        let test = || Test {
            name: path.stem().to_owned(),
            alias: Some(path.name().to_owned()),
            suites: Vec::new(),
            file: path.clone(),
            offset: 0,
            namespace: None,
            naming: frameworks::PROGRAM,
            hindrance: None,
            has_teardown: false,
            code: Vec::new(),
        };
        is_program.then(|| Declared { test: test(), file: self, position: None })
    }

    fn tests(&self) -> impl Iterator<Item = usize> {
        (0..self.declarations.len()).filter(|position| self.is_test(*position))
    }

    fn is_test(&self, position: usize) -> bool {
        self.declarations[position].kind == Kind::Test
    }

    /// A declaration, and then those that it stands in.
    fn lineage(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(position), |inner| self.extents[*inner].parent).take(1 + MOST_SUITES)
    }
}
