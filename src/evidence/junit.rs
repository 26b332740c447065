//! Test results, in the JUnit XML that cargo-nextest, pytest and Maven Surefire write.

use std::sync::Arc;

use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::finding::{Refusal, Result, Source};

/// The worst outcome under each name by which a test can be cited.
#[derive(Default)]
pub struct TestResults(HashMap<String, Outcome>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Passed,
    Skipped,
    Failed,
}

struct Case {
    class: String,
    name: String,
    outcome: Outcome,
}

/// How far the reading of one file has come.
#[derive(Default)]
struct Walk {
    depth: usize,
    has_root: bool,
    case: Option<Case>,
}

impl TestResults {
    pub fn outcome(&self, test: &str) -> Option<Outcome> {
        self.0.get(test).copied()
    }

    /// Sorted, so that a suggestion is the same on every run.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.0.keys().map(String::as_str).collect();
        names.sort_unstable();
        names
    }

    /// Only XML's five predefined entities are read; one that the file defines is never expanded.
    pub fn add(&mut self, source: &Arc<Source>) -> Result<()> {
        let refuse = |at: u64, cause: &dyn std::fmt::Display| {
            let at = usize::try_from(at).unwrap_or(0).min(source.text().len());
            let message = format!("`{}` is no JUnit XML: {cause}", source.path());
            Refusal::at(source.place(at..at), message, "give the file that the test runner wrote, whole")
        };
        let mut reader = Reader::from_str(source.text());
        reader.config_mut().expand_empty_elements = true;
        let mut walk = Walk::default();
        loop {
            let at = reader.buffer_position();
            match reader.read_event().map_err(|error| refuse(reader.error_position(), &error))? {
                Event::Start(tag) => walk.open(&tag).map_err(|cause| refuse(at, &cause))?,
                Event::End(tag) => {
                    if let Some(case) = walk.close(tag.local_name().as_ref()) {
                        self.record(&case);
                    }
                }
                Event::Eof if walk.depth > 0 => {
                    return Err(refuse(at, &"it ends before its last element does"));
                }
                Event::Eof if !walk.has_root => return Err(refuse(at, &"it has no <testsuites>")),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    /// A parametrised test also counts under its plain name: `test_lid[2]`, `fits(int)[1]`.
    fn record(&mut self, Case { class, name, outcome }: &Case) {
        for name in [name.as_str(), name.split(['[', '(']).next().unwrap_or(name)] {
            for cited in [name.to_owned(), format!("{class}::{name}")] {
                self.0.entry(cited).and_modify(|worst| *worst = (*worst).max(*outcome)).or_insert(*outcome);
            }
        }
    }
}

impl Walk {
    fn open(&mut self, tag: &BytesStart<'_>) -> std::result::Result<(), String> {
        self.depth += 1;
        match (tag.local_name().as_ref(), &mut self.case) {
            ("testsuites" | "testsuite", _) => self.has_root = true,
            (other, _) if !self.has_root => {
                return Err(format!("it starts with <{other}>, not <testsuites>"));
            }
            ("testcase", _) => self.case = Some(case(tag).map_err(|error| error.to_string())?),
            ("failure" | "error", Some(case)) => case.outcome = Outcome::Failed,
            ("skipped", Some(case)) => case.outcome = case.outcome.max(Outcome::Skipped),
            _ => {}
        }
        Ok(())
    }

    /// Returns the test case that this ends, if it ends one.
    fn close(&mut self, name: &str) -> Option<Case> {
        self.depth = self.depth.saturating_sub(1);
        self.case.take_if(|_| name == "testcase")
    }
}

fn case(tag: &BytesStart<'_>) -> std::result::Result<Case, quick_xml::Error> {
    let attribute = |key| -> std::result::Result<String, quick_xml::Error> {
        tag.try_get_attribute(key)?.map_or(Ok(String::new()), |found| {
            Ok(found.normalized_value(XmlVersion::Implicit1_0)?.into_owned())
        })
    };
    // GoogleTest and CTest mark a test that did not run with an attribute alone.
    let outcome = if ["notrun", "disabled"].contains(&attribute("status")?.as_str()) {
        Outcome::Skipped
    } else {
        Outcome::Passed
    };
    Ok(Case { class: attribute("classname")?, name: attribute("name")?, outcome })
}
