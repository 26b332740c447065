//! Looking for the tests that the ledger names among those that the evidence files declare.

use foldhash::HashMap;

use super::declared::{Language, Mask, TestFile};
use super::names::{FullName, Names};
use super::{Declared, MANY_FILES, Test};
use crate::base::finding::{Result, Source};
use crate::base::parallel;
use crate::base::path::FilePath;
use crate::files::{Candidate, Inputs, Markers};

/// Every declaration of a test has one of these.
const MARKERS: [&str; 3] = ["(", "{", " "];

#[derive(Default)]
pub struct Inventory {
    /// Empty if the ledger names none, since then they are not sought.
    pub tests: Vec<Test>,
    /// Whether some file is in a language whose tests can be found.
    pub was_searched: bool,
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
        let tests = map_tests(files, inputs, |declared| declared.test)?;
        let names = Names::new(&named);
        let mut by_name = HashMap::<String, Presence>::default();
        for test in &tests {
            let presence = if test.is_skipped { Presence::Skipped } else { Presence::Present };
            for position in names.that_may_mean(test) {
                let best = by_name.entry(named[position].name.clone()).or_insert(presence);
                *best = presence.max(*best);
            }
        }
        let was_searched = files.iter().any(|path| Language::of(path) != Language::Other);
        Ok(Self { tests, was_searched, by_name })
    }

    /// None if no file could have shown it.
    pub fn presence(&self, name: &str) -> Option<Presence> {
        self.was_searched.then(|| self.by_name.get(name.trim()).copied().unwrap_or(Presence::Missing))
    }
}

/// The comments, the declaration and the body of the test that this offset stands above, or else in.
pub fn test_text_at(source: &Source, offset: usize) -> Option<String> {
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
