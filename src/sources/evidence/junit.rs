//! Test results, in the JUnit XML that most runners can write.

use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::names::FullName;
use crate::base::Outcome;
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::base::phrase::shorten;
use crate::files::{Glob, Ignored, Inputs, Markers};

/// In characters. Each case holds a copy of its suites' names, so a huge one must not be copied whole.
const LONGEST_SUITE_NAME: usize = 200;
const MOST_OUTER_SUITES: usize = 8;

/// The cases of all files, in two lists of one length.
#[derive(Default)]
pub struct TestResults {
    pub names: Vec<FullName>,
    pub outcomes: Vec<Outcome>,
}

/// How far the reading of one file has come.
#[derive(Default)]
struct Walk {
    depth: usize,
    /// The names of the open suites, outermost first.
    suites: Vec<String>,
    case: Option<(FullName, Outcome)>,
}

/// A file's first element.
#[derive(PartialEq)]
enum Root {
    Suite,
    Other,
    Unreadable,
}

impl TestResults {
    /// Adds a file, or the JUnit files in a folder or a glob. They have to hold a test case.
    pub fn add(&mut self, glob: &Glob, inputs: &Inputs) -> Result<()> {
        let before = self.names.len();
        let markers = Markers::new(&["<testsuite"]);
        for path in inputs.matching(glob, Ignored::Listed)? {
            if path == *glob.as_path() {
                self.add_file(&inputs.required(&path)?)?;
            } else if path.has_extension("xml") {
                // One that is empty or cut off is what a crashed runner leaves, so it must not be passed over.
                let source = inputs.required(&path)?;
                if root(source.text()) != Root::Other {
                    self.add_file(&source)?;
                }
            } else if let Some(found) = inputs.search(&path, &markers)?
                && root(found.source.text()) == Root::Suite
            {
                self.add_file(&found.source)?;
            }
        }
        if self.names.len() == before {
            let path = glob.as_path();
            let help = "run the tests, and give the JUnit XML that their runner wrote";
            return Err(Refusal::at(Place::File(path.clone()), format!("`{path}` holds no test case"), help));
        }
        Ok(())
    }

    /// Only XML's five predefined entities are read; one that the file defines is never expanded.
    fn add_file(&mut self, source: &Arc<Source>) -> Result<()> {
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
                    if let Some((name, outcome)) = walk.close(tag.local_name().as_ref()) {
                        self.names.push(name);
                        self.outcomes.push(outcome);
                    }
                }
                Event::Eof if walk.depth > 0 => {
                    return Err(refuse(at, &"it ends before its last element does"));
                }
                Event::Eof if root(source.text()) != Root::Suite => {
                    return Err(refuse(at, &"it has no <testsuites>"));
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }
}

impl Walk {
    fn open(&mut self, tag: &BytesStart<'_>) -> Result<(), String> {
        self.depth += 1;
        match (tag.local_name().as_ref(), &mut self.case) {
            ("testsuites", _) => {}
            ("testsuite", _) => {
                self.suites.push(shorten(&attribute(tag, "name")?, LONGEST_SUITE_NAME).into())
            }
            (other, _) if self.depth == 1 => {
                return Err(format!("it starts with <{other}>, not <testsuites>"));
            }
            ("testcase", Some(_)) => return Err("a <testcase> stands in another".to_owned()),
            ("testcase", None) => self.case = Some((self.full_name(tag)?, status(tag)?)),
            ("failure" | "error", Some((_, outcome))) => *outcome = Outcome::Failed,
            ("skipped", Some((_, outcome))) => *outcome = Outcome::Skipped.max(*outcome),
            _ => {}
        }
        Ok(())
    }

    /// Returns the test case that this ends, if it ends one.
    fn close(&mut self, name: &str) -> Option<(FullName, Outcome)> {
        self.depth = self.depth.saturating_sub(1);
        self.suites.pop_if(|_| name == "testsuite");
        self.case.take_if(|_| name == "testcase")
    }

    fn full_name(&self, case: &BytesStart<'_>) -> Result<FullName, String> {
        let mut suites = self.suites.iter().rev();
        let suite = suites.next().cloned().unwrap_or_default();
        let further =
            suites.take(MOST_OUTER_SUITES).fold(attribute(case, "file")?, |all, outer| all + " " + outer);
        Ok(FullName { name: attribute(case, "name")?, suite, class: attribute(case, "classname")?, further })
    }
}

/// GoogleTest, CTest and behave, among others, may tell the outcome by an attribute alone.
fn status(case: &BytesStart<'_>) -> Result<Outcome, String> {
    Ok(match attribute(case, "status")?.to_lowercase().as_str() {
        "fail" | "failed" | "failure" | "error" | "errored" | "broken" | "timeout" => Outcome::Failed,
        "notrun" | "disabled" | "skip" | "skipped" | "ignored" | "pending" | "todo" | "untested" => {
            Outcome::Skipped
        }
        _ => Outcome::Passed,
    })
}

/// Trimmed, and empty if it is not there.
fn attribute(tag: &BytesStart<'_>, key: &str) -> Result<String, String> {
    let Some(found) = tag.try_get_attribute(key).map_err(|error| error.to_string())? else {
        return Ok(String::new());
    };
    let value = found.normalized_value(XmlVersion::Implicit1_0).map_err(|error| error.to_string())?;
    Ok(value.trim().to_owned())
}

fn root(text: &str) -> Root {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                let is_suite = matches!(tag.local_name().as_ref(), "testsuites" | "testsuite");
                return if is_suite { Root::Suite } else { Root::Other };
            }
            Ok(Event::Eof) | Err(_) => return Root::Unreadable,
            Ok(_) => {}
        }
    }
}
