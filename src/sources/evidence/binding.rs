//! Finding in the source the test that a citation stands by, or that the ledger names.

use std::sync::Arc;

use foldhash::HashMap;

use super::declared::{Language, Mask, TestFile};
use super::names::{FullName, Names};
use super::{Annotation, Declared, MANY_FILES, Target, Test};
use crate::base::finding::{Code, Finding, Result, Source};
use crate::base::parallel;
use crate::base::path::FilePath;
use crate::config::DuvetType;
use crate::files::{Candidate, Inputs, Markers};

#[derive(Clone, Debug, Default)]
pub enum Binding {
    /// It is no citation of a test, or stands in a language whose tests are not known.
    #[default]
    NotSought,
    Nothing,
    To(Arc<Test>),
    /// It stands at the head of a suite with these tests.
    ToSuite(Arc<[Test]>),
}

/// What becomes of a citation at the head of a suite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Suites {
    Count,
    Ignored,
}

impl Binding {
    pub fn test(&self) -> Option<&Test> {
        match self {
            Self::To(test) => Some(test),
            Self::NotSought | Self::Nothing | Self::ToSuite(_) => None,
        }
    }

    pub fn tests(&self) -> &[Test] {
        match self {
            Self::To(test) => std::slice::from_ref(test),
            Self::ToSuite(tests) => tests,
            Self::NotSought | Self::Nothing => &[],
        }
    }
}

/// The annotations are those of one file, in order.
pub(super) fn bind(
    annotations: &mut [Annotation],
    source: &Arc<Source>,
    language: Language,
    mask: &Mask,
    suites: Suites,
) {
    let offsets = offsets(annotations, source.text());
    let file = TestFile::new(source, language, mask);
    let tests = file.tests_at(offsets.iter().copied());
    for ((annotation, test), offset) in annotations.iter_mut().zip(tests).zip(offsets) {
        if annotation.role == DuvetType::Test {
            annotation.binding = match test {
                Some(test) => Binding::To(test),
                None if suites == Suites::Count => {
                    file.suite_at(offset).map_or(Binding::Nothing, Binding::ToSuite)
                }
                None => Binding::Nothing,
            };
        }
    }
}

/// Where each annotation counts as standing. Quotes that only blank lines part all stand where the last does.
fn offsets(annotations: &[Annotation], text: &str) -> Vec<usize> {
    let mut offsets: Vec<usize> =
        annotations.iter().map(|annotation| annotation.place.span().map_or(0, |span| span.start)).collect();
    for (position, annotation) in annotations.iter().enumerate().rev().skip(1) {
        let Target::Quote(quote) = &annotation.target else { continue };
        let next_start = annotations[position + 1].place.span().map_or(0, |span| span.start);
        if text.get(quote.written.end..next_start).is_some_and(|between| between.trim().is_empty()) {
            offsets[position] = offsets[position + 1];
        }
    }
    offsets
}

/// The finding about a citation that no test answers for.
pub(super) fn unbound(annotation: &Annotation) -> Option<Finding> {
    let id = annotation.target.id().filter(|_| annotation.lacks_its_test())?;
    let finding = |message| Finding::new(Code::UnboundCitation, annotation.place.clone(), message).about(id);
    Some(match annotation.binding.tests().first() {
        Some(test) => finding(format!("the test `{}` is marked as skipped, or as a to-do", test.name))
            .help("let it run, or remove the citation"),
        None => finding("this citation stands neither directly above a test nor in one".to_owned()),
    })
}

// Looking for the tests that the ledger names among those that the evidence files declare.

/// Every declaration of a test has one of these.
const MARKERS: [&str; 3] = ["(", "{", " "];

#[derive(Default)]
pub struct Inventory {
    /// Empty if the ledger names none, since then they are not sought.
    pub tests: Vec<Test>,
    /// Whether some file is in a language whose tests can be found.
    pub was_searched: bool,
    by_name: HashMap<String, Vec<usize>>,
}

/// The best comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Missing,
    Skipped,
    Present,
}

impl Inventory {
    pub fn look_up<'a>(
        named: impl Iterator<Item = &'a String>,
        files: &[FilePath],
        inputs: &Inputs,
    ) -> Result<Self> {
        let distinct: foldhash::HashSet<&str> = named.map(|name| name.trim()).collect();
        let named: Vec<FullName> = distinct
            .into_iter()
            .map(|name| FullName { name: name.to_owned(), ..FullName::default() })
            .collect();
        if named.is_empty() {
            return Ok(Self::default());
        }
        let tests = map_tests(files, inputs, |declared| declared.test)?;
        let names = Names::new(&named);
        let mut by_name = HashMap::<String, Vec<usize>>::default();
        for (index, test) in tests.iter().enumerate() {
            for position in names.that_may_mean(test) {
                by_name.entry(named[position].name.clone()).or_default().push(index);
            }
        }
        let was_searched = files.iter().any(|path| Language::of(path) != Language::Other);
        Ok(Self { tests, was_searched, by_name })
    }

    /// None if no file could have shown it.
    pub fn presence(&self, name: &str) -> Option<Presence> {
        let presences =
            self.named(name).map(|test| if test.is_skipped { Presence::Skipped } else { Presence::Present });
        self.was_searched.then(|| presences.max().unwrap_or(Presence::Missing))
    }

    /// The tests that a name in the ledger may mean.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Test> + use<'_> {
        self.by_name.get(name.trim()).into_iter().flatten().map(|index| &self.tests[*index])
    }
}

/// The comments, the declaration and the body of the test that this offset stands above, or else in.
pub fn test_text_at(source: &Arc<Source>, offset: usize) -> Option<String> {
    let language = Some(Language::of(source.path())).filter(|language| *language != Language::Other)?;
    let mask = Mask::new(source.text(), language);
    TestFile::new(source, language, &mask).text_at(offset).map(str::to_owned)
}

/// Makes something of each test that these files declare, in their order.
pub fn map_tests<T: Send>(
    files: &[FilePath],
    inputs: &Inputs,
    make: impl Fn(Declared<'_>) -> T + Sync,
) -> Result<Vec<T>> {
    let markers = Markers::new(&MARKERS);
    let of_file = |path: &FilePath| {
        let language = Language::of(path);
        let found = if language == Language::Other { None } else { inputs.search(path, &markers)? };
        let Some(Candidate { source, .. }) = found else { return Ok(Vec::new()) };
        let mask = Mask::new(source.text(), language);
        Ok(TestFile::new(&source, language, &mask).declared().map(&make).collect())
    };
    let of_files: Result<Vec<Vec<T>>> = parallel::map(files, MANY_FILES, of_file).into_iter().collect();
    Ok(of_files?.into_iter().flatten().collect())
}
