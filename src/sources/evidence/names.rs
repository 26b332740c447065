//! Finding a test under the names that runners, and people, give it.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::bytes::Regex;

use super::Test;
use super::declared::{Language, compile};
use crate::base::path::FilePath;

/// What may stand between a suite, a module or a file, and the name of its test.
const SEPARATORS: [&str; 7] = ["::", " > ", " › ", "#", ".", "/", " "];
/// What starts the parameters after a name: those of pytest, JUnit and Surefire, rstest, PHPUnit, behave and Cucumber.
const PARAMETERS: [&str; 8] = ["[", "(", "{", "::", " with data set ", " -- @", " - Examples", " - #"];
/// A name is split at no more than this many of each separator, since each split is a search.
const MOST_SPLITS: usize = 16;

/// What a runner fills in, as in `lid fits %i` or `fits ${size}`.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| compile(r"%[sdifjopO#$]|[$#]\{[^}]*\}|\$\w[\w.]*|<[\w ]+>"));

/// A name in the results, or in the ledger.
#[derive(Default)]
pub struct FullName {
    pub name: String,
    /// The innermost `<testsuite>`.
    pub suite: String,
    pub class: String,
    /// Its file and its outer suites, as far as they are given.
    pub further: String,
}

/// Many names, with an index of their words.
pub struct Names<'a> {
    all: &'a [FullName],
    by_word: HashMap<&'a str, Vec<usize>>,
}

/// What is known of the test that is sought.
struct Wanted<'a> {
    /// Its name, cut at each placeholder.
    pieces: Vec<&'a str>,
    /// None for a name from the ledger, whose suites are unknown.
    suites: Option<&'a [String]>,
    /// A name without all of these words is another test's.
    required: Vec<&'a str>,
    /// Of several names, that with more of these words is the likelier.
    preferred: Vec<&'a str>,
    /// The last word of its suite or, without one, of its file. A namesake in a nested suite has another.
    parent: Option<&'a str>,
}

/// How well a name fits. Only the best count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    prefix: Prefix,
    preferred_words: usize,
    has_same_parent: bool,
    is_without_parameters: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prefix {
    Other,
    None,
    OwnSuites,
}

impl<'a> Names<'a> {
    pub fn new(all: &'a [FullName]) -> Self {
        let mut by_word = HashMap::<&str, Vec<usize>>::default();
        for (position, name) in all.iter().enumerate() {
            for word in words(&name.name).chain(name.surrounding_words()) {
                let positions = by_word.entry(word).or_default();
                if positions.last() != Some(&position) {
                    positions.push(position);
                }
            }
        }
        Self { all, by_word }
    }

    /// The positions of the results of a test in the source.
    pub fn of_declared(&self, test: &Test) -> Vec<usize> {
        let innermost = test.suites.last().map_or("", |suite| literal(suite));
        let mut required: Vec<&str> = words(innermost).collect();
        if test.is_reported_with_file {
            required.extend(words(test.file.stem()));
        }
        let outer = test.suites.iter().flat_map(|suite| words(suite));
        let preferred: Vec<&str> = words(test.file.as_str()).chain(outer).collect();
        let parent = words(if test.suites.is_empty() { test.file.stem() } else { innermost }).last();
        let found = spellings(test).map(|pieces| {
            let suites = Some(test.suites.as_slice());
            self.best(&Wanted {
                pieces,
                suites,
                required: required.clone(),
                preferred: preferred.clone(),
                parent,
            })
        });
        first_found(found)
    }

    /// The positions of the results that have this test's name, and say nothing of where they are from.
    pub fn bare(&self, test: &Test) -> Vec<usize> {
        let name = test.name.trim();
        let candidates =
            words(name).next().and_then(|word| self.by_word.get(word)).into_iter().flatten().copied();
        candidates
            .filter(|position| self.all[*position].is_bare() && self.all[*position].name == name)
            .collect()
    }

    /// The positions of the results of a test that a person has named, perhaps with its suite or its file.
    pub fn of_named(&self, name: &str) -> Vec<usize> {
        let name = name.trim();
        let splits = SEPARATORS.into_iter().flat_map(|separator| {
            let places = name.match_indices(separator).take(MOST_SPLITS);
            places.map(move |(at, _)| (&name[..at], &name[at + separator.len()..]))
        });
        let found = [("", name)].into_iter().chain(splits).map(|(qualifier, own)| {
            let required = required_by(qualifier);
            self.best(&Wanted {
                pieces: vec![own],
                suites: None,
                parent: required.last().copied(),
                required,
                preferred: words(qualifier).collect(),
            })
        });
        first_found(found)
    }

    /// The positions of all names that a test in the source may go by, whatever file or module they give it.
    pub fn that_may_mean(&self, test: &Test) -> Vec<usize> {
        let mut positions = Vec::new();
        for pieces in spellings(test).filter(|pieces| pieces.iter().any(|piece| !piece.is_empty())) {
            let wanted = Wanted {
                pieces,
                suites: Some(&test.suites),
                required: Vec::new(),
                preferred: Vec::new(),
                parent: None,
            };
            positions.extend(self.fits(&wanted).into_iter().map(|(position, _)| position));
        }
        positions
    }

    fn best(&self, wanted: &Wanted<'_>) -> Vec<usize> {
        let fits = self.fits(wanted);
        let best = fits.iter().map(|(_, fit)| *fit).max();
        fits.into_iter().filter(|(_, fit)| Some(*fit) == best).map(|(position, _)| position).collect()
    }

    /// Only the names with the rarest of the wanted words are looked at.
    fn fits(&self, wanted: &Wanted<'_>) -> Vec<(usize, Fit)> {
        let with_word = |word| self.by_word.get(word).map_or(&[][..], Vec::as_slice);
        let rarest = wanted.whole_words().map(with_word).min_by_key(|positions| positions.len());
        let fit = |position: usize| Some((position, wanted.fit(&self.all[position])?));
        match rarest {
            Some(positions) => positions.iter().copied().filter_map(fit).collect(),
            None => (0..self.all.len()).filter_map(fit).collect(),
        }
    }
}

impl FullName {
    /// Whether it has no suite, no class and no file.
    pub fn is_bare(&self) -> bool {
        self.surrounding_words().next().is_none()
    }

    fn surrounding_words(&self) -> impl Iterator<Item = &str> {
        [&self.suite, &self.class, &self.further].into_iter().flat_map(|text| words(text))
    }
}

impl<'a> Wanted<'a> {
    /// A word that touches a placeholder may be part of a longer one.
    fn whole_words(&self) -> impl Iterator<Item = &'a str> {
        let last = self.pieces.len() - 1;
        let own = self.pieces.iter().enumerate().flat_map(move |(position, piece)| {
            let piece = if position > 0 { piece.trim_start_matches(is_in_word) } else { piece };
            words(if position < last { piece.trim_end_matches(is_in_word) } else { piece })
        });
        own.chain(self.required.iter().copied())
    }

    fn fit(&self, full: &FullName) -> Option<Fit> {
        let name = full.name.as_str();
        let first = *self.pieces.first()?;
        let starts = name.match_indices(first).take(if first.is_empty() { 1 } else { MOST_SPLITS });
        starts.filter_map(|(start, _)| self.fit_from(full, start)).max()
    }

    fn fit_from(&self, full: &FullName, start: usize) -> Option<Fit> {
        let (before, onward) = full.name.split_at(start);
        let after = self.after_name(onward)?;
        // A subtest always counts, and a parametrised case unless the test has a result of its own.
        let is_without_parameters = after.is_empty() || after.starts_with('/');
        if !is_without_parameters && !PARAMETERS.iter().any(|opener| after.starts_with(opener)) {
            return None;
        }
        let prefix = self.prefix(before, full)?;
        let up_to_parameters = &full.name[..full.name.len() - after.len()];
        let has = |wanted: &&&str| {
            words(up_to_parameters).chain(full.surrounding_words()).any(|word| word == **wanted)
        };
        let preferred_words = self.preferred.iter().filter(has).count();
        let parent = words(&full.class).chain(words(before)).last();
        self.required.iter().all(|word| has(&word)).then_some(Fit {
            prefix,
            preferred_words,
            has_same_parent: self.parent.is_some() && self.parent == parent,
            is_without_parameters,
        })
    }

    /// What follows the name, if the text starts with it. A name with placeholders has to reach to the end.
    fn after_name<'t>(&self, text: &'t str) -> Option<&'t str> {
        match self.pieces.as_slice() {
            [] => None,
            [whole] => text.strip_prefix(whole),
            [first, middle @ .., last] => {
                let rest = text.strip_prefix(first)?;
                let rest = middle.iter().try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))?;
                rest.ends_with(last).then_some("")
            }
        }
    }

    fn prefix(&self, before: &str, full: &FullName) -> Option<Prefix> {
        if before.is_empty() {
            return Some(Prefix::None);
        }
        let separator = SEPARATORS.into_iter().find(|separator| before.ends_with(separator))?;
        if self.suites.is_some_and(|suites| words(before).eq(suites.iter().flat_map(|suite| words(suite)))) {
            return Some(Prefix::OwnSuites);
        }
        // Jest joins suites and names with a space, yet `door locks` is no result of the test `locks`.
        let ends_in_suite = match self.suites {
            Some(suites) => suites.last().is_some_and(|suite| before.trim_end().ends_with(literal(suite))),
            None => before.trim_end() == full.suite || self.pieces == [full.class.as_str()],
        };
        (separator != " " || ends_in_suite).then_some(Prefix::Other)
    }
}

/// Its name as it is written, its alias, and then its name with any placeholders cut out.
fn spellings(test: &Test) -> impl Iterator<Item = Vec<&str>> {
    let name = test.name.trim();
    let with_holes = std::iter::once_with(move || pieces(name)).filter(|pieces| pieces.len() > 1);
    [name].into_iter().chain(test.alias.as_deref()).map(|name| vec![name]).chain(with_holes)
}

fn pieces(name: &str) -> Vec<&str> {
    PLACEHOLDER.split(name.as_bytes()).filter_map(|piece| str::from_utf8(piece).ok()).collect()
}

/// Nothing, if the name has a placeholder.
fn literal(name: &str) -> &str {
    if name.contains(['%', '$', '#', '<']) && pieces(name).len() > 1 { "" } else { name }
}

/// Of a path, results are sure to have the stem alone: `tests/test_kiln.py` can be `test_kiln`.
fn required_by(qualifier: &str) -> Vec<&str> {
    let first = qualifier.split("::").next().and_then(|first| first.split(" > ").next()).unwrap_or("");
    if Language::of(&FilePath::new(first)) == Language::Other {
        return words(qualifier).collect();
    }
    let file = first.rsplit(['/', '\\']).next().unwrap_or(first);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    words(stem).chain(words(&qualifier[first.len()..])).collect()
}

fn first_found(mut searches: impl Iterator<Item = Vec<usize>>) -> Vec<usize> {
    searches.find(|positions| !positions.is_empty()).unwrap_or_default()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each result is `classname|name`.
    fn results(cases: &[&str]) -> Vec<FullName> {
        let full = |case: &&str| {
            let (class, name) = case.split_once('|').unwrap();
            FullName { name: name.to_owned(), class: class.to_owned(), ..FullName::default() }
        };
        cases.iter().map(full).collect()
    }

    #[track_caller]
    fn named(name: &str, cases: &[&str], expected: &[usize]) {
        assert_eq!(Names::new(&results(cases)).of_named(name), expected, "{name} among {cases:?}");
    }

    /// `path` is the suites and the name, parted by `/`.
    #[track_caller]
    fn declared(file: &str, path: &str, cases: &[&str], expected: &[usize]) {
        let mut suites: Vec<String> = path.split('/').map(str::to_owned).collect();
        let file = FilePath::new(file);
        let test = Test {
            name: suites.pop().unwrap(),
            alias: None,
            suites,
            is_reported_with_file: Language::of(&file).reports_file(&file),
            file,
            is_skipped: false,
            code: Vec::new(),
        };
        assert_eq!(Names::new(&results(cases)).of_declared(&test), expected, "{path} among {cases:?}");
    }

    #[test]
    fn a_name_may_have_its_suite_or_its_file_before_it() {
        let cases = ["tests.test_door.TestLid|test_fits", "tests.test_kiln|test_fits"];
        named(" test_fits ", &cases, &[0, 1]);
        named("tests/test_door.py::TestLid::test_fits", &cases, &[0]);
        named("tests.test_kiln.test_fits", &cases, &[1]);
        named("tests/test_oven.py::test_fits", &cases, &[]);
        named("DoorTest#locks", &["a.DoorTest|locks", "a.LidTest|locks"], &[0]);
    }

    // mustcov: tests result-must-not-count-test-whose-fe7b
    #[test]
    fn a_part_of_a_name_is_no_name() {
        named("locks", &["a|unlocks", "a|locks_twice", "a|door locks", "a|locks twice", "locks|other"], &[]);
        declared("a.js", "lid/locks", &["a|door locks", "a|lid never locks"], &[]);
    }

    #[test]
    fn an_exact_name_wins_over_its_variants_but_subtests_always_count() {
        named("fits", &["a|fits[1]", "a|fits(int)[2]", "a|fits{int}[3]"], &[0, 1, 2]);
        named("fits", &["a|fits [slow]", "a|fits", "a|fits(again)"], &[1]);
        named("TestFits", &["a|TestFits", "a|TestFits/wide", "a|TestFitsToo"], &[0, 1]);
    }

    #[test]
    fn tests_of_one_name_are_told_apart_by_their_file_and_suite() {
        let cases = ["shop|door::tests::locks", "shop|lid::tests::locks"];
        declared("src/lid.rs", "tests/locks", &cases, &[1]);
        declared("src/door/mod.rs", "tests/locks", &cases, &[0]);
        declared("src/kiln.rs", "tests/locks", &cases, &[]);
        declared("a.test.js", "lid/locks", &["a|door locks", "a|lid locks"], &[1]);
        declared("a.test.js", "lid/locks", &["a|door > locks", "a|lid > locks"], &[1]);
    }

    #[test]
    fn a_namesake_in_a_nested_suite_is_another_test() {
        let cases = ["k.KilnTest|locks", "k.KilnTest$WhenHot|locks"];
        declared("KilnTest.java", "KilnTest/locks", &cases, &[0]);
        declared("KilnTest.java", "KilnTest/WhenHot/locks", &cases, &[1]);
        named("KilnTest#locks", &cases, &[0]);
        let cases = ["test_kiln|test_locks", "test_kiln.TestDoor|test_locks"];
        declared("test_kiln.py", "test_locks", &cases, &[0]);
        named("test_kiln.py::test_locks", &cases, &[0]);
    }

    #[test]
    fn a_placeholder_stands_for_what_the_runner_fills_in() {
        declared("a.js", "fits %i pots", &["a|fits 1 pots", "a|fits 20 pots", "a|fits 3 lids"], &[0, 1]);
        declared("a.js", "fits ${size}", &["a|fits wide", "a|seals"], &[0]);
    }
}
