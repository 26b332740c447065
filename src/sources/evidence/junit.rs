//! Test results, in the JUnit XML that most runners can write.

use std::sync::{Arc, LazyLock};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use regex::bytes::Regex;

use super::declared::{Language, compile};
use crate::base::Outcome;
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::base::phrase::shorten;
use crate::files::{Glob, Ignored, Inputs, Markers};

/// Of all files together.
const RESULT_LIMIT: usize = 1_000_000;
/// In characters. Each case holds a copy of its suites' names, so a huge one must not be copied whole.
const LONGEST_SUITE_NAME: usize = 1000;
const MOST_SUITES: usize = 9;
/// In characters.
const LONGEST_MESSAGE: usize = 1500;

/// XML has no room for the escape character, so runners leave it out, and the rest of the code stays.
static COLOUR: LazyLock<Regex> = LazyLock::new(|| compile(r"\x1B?\[\d[\d;]*m"));

/// The cases of all files.
#[derive(Default)]
pub struct TestResults {
    pub cases: Vec<Case>,
    pub files: Vec<FilePath>,
    /// How many `<testsuite>` elements they have.
    elements: usize,
}

/// One `<testcase>`.
pub struct Case {
    pub name: String,
    pub class: String,
    /// The name of the innermost `<testsuite>`.
    pub suite: Arc<str>,
    /// The names of all around it, outermost first.
    pub suites: Arc<str>,
    /// The number of that innermost element, since many may have one name.
    pub element: usize,
    /// Its attribute `file`, or that of a suite around it.
    pub file: Option<FilePath>,
    /// Its class, if that looks like the path of a source file.
    pub file_in_class: Option<FilePath>,
    /// The `path` of the `[[tests]]` that wrote it, whose tests alone can own it.
    pub among: Option<Arc<Glob>>,
    pub outcome: Outcome,
    /// What its failure says.
    pub message: String,
}

#[derive(Clone, Default)]
struct Suite {
    name: Arc<str>,
    /// With the names of those around it.
    path: Arc<str>,
    element: usize,
    file: Option<FilePath>,
}

/// How far the reading of one file has come.
#[derive(Default)]
struct Walk {
    depth: usize,
    elements: usize,
    /// Those that are open, outermost first.
    suites: Vec<Suite>,
    case: Option<Case>,
    /// The text so far of the open `<failure>` or `<error>`.
    failure: Option<String>,
}

/// A file's first element.
#[derive(PartialEq)]
enum Root {
    Suite,
    Other,
    Unreadable,
}

impl Case {
    pub fn stated_file(&self) -> Option<&FilePath> {
        self.file.as_ref().or(self.file_in_class.as_ref())
    }
}

impl TestResults {
    /// Adds a file, or the JUnit files in a folder or a glob. They have to hold a test case.
    pub fn add(&mut self, glob: &Glob, inputs: &Inputs) -> Result<()> {
        let before = self.cases.len();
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
        if self.cases.len() == before {
            let path = glob.as_path();
            let help = "run the tests, and give the JUnit XML that their runner wrote";
            return Err(Refusal::at(Place::File(path.clone()), format!("`{path}` holds no test case"), help));
        }
        Ok(())
    }

    /// Only XML's five predefined entities are read; one that the file defines is never expanded.
    fn add_file(&mut self, source: &Arc<Source>) -> Result<()> {
        self.files.push(source.path().clone());
        let refuse = |at: u64, cause: &dyn std::fmt::Display| {
            let at = usize::try_from(at).unwrap_or(0).min(source.text().len());
            let message = format!("`{}` is no JUnit XML: {cause}", source.path());
            Refusal::at(source.place(at..at), message, "give the file that the test runner wrote, whole")
        };
        let mut reader = Reader::from_str(source.text());
        reader.config_mut().expand_empty_elements = true;
        let mut walk = Walk { elements: self.elements, ..Walk::default() };
        loop {
            let at = reader.buffer_position();
            match reader.read_event().map_err(|error| refuse(reader.error_position(), &error))? {
                Event::Start(_) if self.cases.len().max(walk.elements) >= RESULT_LIMIT => {
                    let message = format!(
                        "with `{}`, the results pass the limit of {RESULT_LIMIT} cases or suites",
                        source.path()
                    );
                    let help =
                        "give only the results of the tests that clauses rely on, as `check --run` does";
                    return Err(Refusal::at(Place::File(source.path().clone()), message, help));
                }
                Event::Start(tag) => walk.open(&tag).map_err(|cause| refuse(at, &cause))?,
                Event::End(tag) => self.cases.extend(walk.close(tag.local_name().as_ref())),
                Event::Eof if walk.depth > 0 => {
                    return Err(refuse(at, &"it ends before its last element does"));
                }
                Event::Eof if root(source.text()) != Root::Suite => {
                    return Err(refuse(at, &"it has no <testsuites>"));
                }
                Event::Eof => {
                    self.elements = walk.elements;
                    return Ok(());
                }
                Event::Text(text) => walk.hear(&text),
                Event::CData(text) => walk.hear(&text),
                Event::GeneralRef(name) => {
                    walk.hear(&quick_xml::escape::unescape(&format!("&{};", &*name)).unwrap_or_default());
                }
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
            ("testsuite", _) => self.open_suite(tag)?,
            (other, _) if self.depth == 1 => {
                return Err(format!("it starts with <{other}>, not <testsuites>"));
            }
            ("testcase", Some(_)) => return Err("a <testcase> stands in another".to_owned()),
            ("testcase", None) => self.case = Some(self.case_of(tag)?),
            ("failure" | "error", Some(case)) if case.message.is_empty() => {
                (case.outcome, case.message) = (Outcome::Failed, attribute(tag, "message")?);
                self.failure = Some(String::new());
            }
            // So Playwright marks a test that was expected to fail.
            ("property", Some(case)) if attribute(tag, "name")? == "fail" => {
                case.outcome = Outcome::Skipped.max(case.outcome)
            }
            ("skipped", Some(case)) => case.outcome = Outcome::Skipped.max(case.outcome),
            _ => {}
        }
        Ok(())
    }

    fn hear(&mut self, text: &str) {
        self.failure.iter_mut().for_each(|failure| failure.push_str(text));
    }

    /// Returns the test case that this ends, if it ends one.
    fn close(&mut self, name: &str) -> Option<Case> {
        self.depth = self.depth.saturating_sub(1);
        self.suites.pop_if(|_| name == "testsuite");
        if let Some((case, text)) = self.case.as_mut().zip(self.failure.take()) {
            let [said, first] = [&case.message, &text].map(|text| text.trim().lines().next().unwrap_or(""));
            let is_repeated = first.contains(said);
            let whole =
                if is_repeated { text } else { format!("{}\n{}", case.message, text.trim_matches('\n')) };
            case.message = String::from_utf8_lossy(
                &COLOUR.replace_all(shorten(whole.trim(), LONGEST_MESSAGE).as_bytes(), b""),
            )
            .into_owned();
        }
        self.case.take_if(|_| name == "testcase")
    }

    fn open_suite(&mut self, tag: &BytesStart<'_>) -> Result<(), String> {
        let name: Arc<str> = shorten(&name_of(tag)?, LONGEST_SUITE_NAME).into();
        let outer =
            self.suites[self.suites.len().saturating_sub(MOST_SUITES)..].iter().map(|outer| &*outer.name);
        let path = Vec::from_iter(outer.chain([&*name])).join("\n").into();
        self.elements += 1;
        self.suites.push(Suite { name, path, element: self.elements, file: self.file_of(tag)? });
        Ok(())
    }

    fn case_of(&self, tag: &BytesStart<'_>) -> Result<Case, String> {
        let Suite { name: suite, path: suites, element, .. } =
            self.suites.last().cloned().unwrap_or_default();
        let (name, class) = (name_of(tag)?, attribute(tag, "classname")?);
        let (file, outcome) = (self.file_of(tag)?, status(tag)?);
        // A suite may be called `Node.js`, and Jest repeats the name as the class.
        let file_in_class = as_source_file(&class).filter(|named| {
            file.as_ref().is_none_or(|file| file.name() == named.name())
                && (!name.ends_with(&class) || class == *suite)
        });
        Ok(Case {
            name,
            class,
            suite,
            suites,
            element,
            file,
            file_in_class,
            among: None,
            outcome,
            message: String::new(),
        })
    }

    fn file_of(&self, tag: &BytesStart<'_>) -> Result<Option<FilePath>, String> {
        let own = attribute(tag, "file")?;
        Ok(if own.is_empty() {
            self.suites.last().and_then(|suite| suite.file.clone())
        } else {
            Some(FilePath::new(&own))
        })
    }
}

/// None unless it has the extension of a language whose tests are known.
pub fn as_source_file(name: &str) -> Option<FilePath> {
    let (_, extension) = name.rsplit_once('.')?;
    (Language::with_extension(extension) != Language::Other).then(|| FilePath::new(name))
}

/// Node escapes a quotation mark twice.
fn name_of(tag: &BytesStart<'_>) -> Result<String, String> {
    attribute(tag, "name")
        .map(|name| if name.contains("&quot;") { name.replace("&quot;", "\"") } else { name })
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
pub(super) fn attribute(tag: &BytesStart<'_>, key: &str) -> Result<String, String> {
    let Some(found) = tag.try_get_attribute(key).map_err(|error| error.to_string())? else {
        return Ok(String::new());
    };
    let value = found.normalized_value(XmlVersion::Implicit1_0).map_err(|error| error.to_string())?;
    Ok(value.trim().to_owned())
}

/// Whether a file holds results, or nothing.
pub fn is_junit(text: &str) -> bool {
    text.trim().is_empty() || root(text) == Root::Suite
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
