//! Finding in the source the test that a citation stands by.

use std::sync::Arc;

use super::declared::{Language, Mask, TestFile};
use super::{Annotation, Target, Test};
use crate::base::finding::{Code, Finding, Source};
use crate::config::{DuvetType, EvidenceConfig};

#[derive(Clone, Debug, Default)]
pub enum Binding {
    /// It is no citation of a test.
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
pub(super) fn bind(annotations: &mut [Annotation], text: &str, file: &TestFile<'_>, suites: Suites) {
    let offsets = offsets(annotations, text);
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
    let finding = |message| {
        let finding = Finding::new(Code::UnboundCitation, annotation.place.clone(), message);
        annotation.target.id().into_iter().fold(finding, Finding::about)
    };
    let is_claim = !matches!(&annotation.target, Target::Quote(quote) if quote.words.is_empty());
    (is_claim && annotation.lacks_its_test()).then(|| match annotation.binding.tests().first() {
        Some(Test { name, hindrance: Some(hindrance), .. }) => {
            finding(format!("the test `{name}` {hindrance}")).help("let it run, or remove the citation")
        }
        _ if Language::of(annotation.place.file()) == Language::Other => finding(
            "this citation stands in no test, and mustcov knows no tests in such a file".to_owned(),
        )
        .help("move it to a test, or say how this file declares one with `declares` in its `[[evidence]]`"),
        _ => finding("this citation stands neither directly above a test nor in one".to_owned()),
    })
}

/// The comments, the declaration and the body of the test that this offset stands above, or else in.
pub fn test_text_at(source: &Arc<Source>, offset: usize, evidence: &[EvidenceConfig]) -> Option<String> {
    let mask = Mask::new(source.text(), Language::of(source.path()));
    TestFile::new(source, &mask, evidence).text_at(offset).map(str::to_owned)
}
