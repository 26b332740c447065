//! Binding each citation of type test to the test that it stands above, or in.

use std::sync::Arc;

use super::declared::{Language, Mask, TestFile};
use super::{Annotation, Target, Test};
use crate::base::finding::{Code, Finding, Source};
use crate::config::DuvetType;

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

/// The annotations are those of one file, in order. The mask reaches at least past the last of them.
pub(super) fn bind(
    annotations: &mut [Annotation],
    source: &Source,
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
    // The rest of the file may show that it is a test program.
    let is_unbound = |annotation: &Annotation| matches!(annotation.binding, Binding::Nothing);
    if !mask.is_whole(source.text()) && annotations.iter().any(is_unbound) {
        bind(annotations, source, language, &Mask::new(source.text(), language), suites);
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
