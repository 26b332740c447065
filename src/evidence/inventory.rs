//! Looking for the tests that the ledger names among those that the evidence files declare.

use foldhash::HashMap;

use super::MANY_FILES;
use super::declared::{Language, Mask, Test, TestFile};
use super::names::{FullName, Names};
use crate::finding::Result;
use crate::inputs::{Inputs, Markers};
use crate::parallel;
use crate::path::FilePath;

/// Every declaration of a test has one of these.
const MARKERS: [&str; 3] = ["(", "{", " "];

#[derive(Default)]
pub struct Inventory {
    /// Empty if the ledger names none, since then they are not sought.
    pub tests: Vec<Test>,
    by_name: HashMap<String, Presence>,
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
        let named: Vec<FullName> =
            named.map(|name| FullName { name: name.trim().to_owned(), ..FullName::default() }).collect();
        if named.is_empty() {
            return Ok(Self::default());
        }
        let markers = Markers::new(&MARKERS);
        let mut tests = Vec::new();
        for of_file in parallel::map(files, MANY_FILES, |path| tests_in(path, &markers, inputs)) {
            tests.extend(of_file?);
        }
        let names = Names::new(&named);
        let mut by_name = HashMap::<String, Presence>::default();
        for test in &tests {
            let presence = if test.is_skipped { Presence::Skipped } else { Presence::Present };
            for position in names.that_may_mean(test) {
                let best = by_name.entry(named[position].name.clone()).or_insert(presence);
                *best = presence.max(*best);
            }
        }
        Ok(Self { tests, by_name })
    }

    /// None if the files hold no test at all, and so say nothing.
    pub fn presence(&self, name: &str) -> Option<Presence> {
        (!self.tests.is_empty()).then(|| self.by_name.get(name.trim()).copied().unwrap_or(Presence::Missing))
    }
}

fn tests_in(path: &FilePath, markers: &Markers, inputs: &Inputs) -> Result<Vec<Test>> {
    let language = Language::of(path);
    if language == Language::Other {
        return Ok(Vec::new());
    }
    let Some(found) = inputs.search(path, markers)? else { return Ok(Vec::new()) };
    let mask = Mask::new(found.source.text(), language);
    Ok(TestFile::new(&found.source, language, &mask).tests())
}
