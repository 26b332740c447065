//! Finding a repository's tests, the globs that take them in, and the runners that start them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::discover::Repository;
use crate::base::finding::Result;
use crate::base::path::FilePath;
use crate::files::{Glob, Inputs};
use crate::sources::evidence::{Language, TestFiles};

#[derive(Serialize)]
pub struct FoundTests {
    #[serde(skip)]
    pub count: usize,
    /// For the files that no other `[[evidence]]` takes in.
    globs: Vec<String>,
    runners: Vec<FoundRunner>,
    /// Python has to import those from the scratch copy, and not from where they are installed.
    has_python_in_src: bool,
}

#[derive(Serialize)]
struct FoundRunner {
    name: Runner,
    /// None if all tests are its own.
    path: Option<String>,
}

/// The config's template has the command of each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Runner {
    Pytest,
    Vitest,
    Jest,
    Mocha,
    Node,
    Cucumber,
    Nextest,
    Gotestsum,
    Rspec,
    Phpunit,
    Maven,
}

/// The first that fits runs a language's tests: one whose manifest, in any folder, holds these words.
const RUNNERS: [(Language, Runner, &str, &str); 10] = [
    (Language::JavaScript, Runner::Vitest, "package.json", "\"vitest\""),
    (Language::JavaScript, Runner::Jest, "package.json", "\"jest\""),
    (Language::JavaScript, Runner::Mocha, "package.json", "\"mocha\""),
    (Language::JavaScript, Runner::Node, "package.json", " --test"),
    (Language::Gherkin, Runner::Cucumber, "package.json", "\"@cucumber/cucumber\""),
    (Language::Rust, Runner::Nextest, "Cargo.toml", ""),
    (Language::Go, Runner::Gotestsum, "go.mod", ""),
    (Language::Ruby, Runner::Rspec, ".rspec", ""),
    (Language::Php, Runner::Phpunit, "composer.json", "phpunit"),
    (Language::Java, Runner::Maven, "pom.xml", ""),
];

const TEST_FOLDERS: [&str; 6] = ["test", "tests", "__tests__", "spec", "specs", "features"];
const TEST_ENDINGS: [&str; 6] = [".test", ".spec", "_test", "_spec", "Test", "Tests"];
/// A glob for more folders than these names none.
const MOST_FOLDERS: usize = 4;

impl FoundTests {
    pub fn find(repository: &Repository<'_>, inputs: &Inputs, taken: &[Glob]) -> Result<Self> {
        let is_source = |path: &&FilePath| Language::of(path) != Language::Other;
        let sources = Vec::from_iter(repository.own_files.iter().filter(is_source).cloned());
        let tests = TestFiles { paths: &sources, tables: &[], inputs }
            .map_tests(|declared| (!declared.is_program()).then_some(declared.test.file))?;
        let mut files = Vec::from_iter(tests.into_iter().flatten());
        let count = files.len();
        files.dedup();
        let is_in_src = |path: &FilePath| path.has_extension("py") && path.parts().next() == Some("src");
        Ok(Self {
            count,
            globs: globs(files.iter().filter(|file| !taken.iter().any(|glob| glob.matches(file)))),
            runners: runners(&files, repository, inputs),
            has_python_in_src: sources.iter().any(is_in_src),
        })
    }
}

/// One for each way of naming tests, so that a test that is added later is found too.
fn globs<'a>(files: impl Iterator<Item = &'a FilePath>) -> Vec<String> {
    let mut tops_by_ending = BTreeMap::<String, BTreeSet<String>>::new();
    for file in files {
        let folder = file.folder();
        let top = folder.parts().next().unwrap_or("");
        let ending = match folder.parts().find(|part| TEST_FOLDERS.contains(part)) {
            Some(name) if name == top => "*".to_owned(),
            Some(name) => format!("{name}/**/*"),
            None if file.stem().starts_with("test_") => "test_*".to_owned(),
            None => {
                format!("*{}", TEST_ENDINGS.iter().find(|end| file.stem().ends_with(**end)).unwrap_or(&""))
            }
        };
        tops_by_ending.entry(format!("{ending}.{}", file.extension())).or_default().insert(top.to_owned());
    }
    let is_plain = |top: &String| !top.is_empty() && globset::escape(top) == *top && !top.contains(',');
    let glob = |(ending, tops): (String, BTreeSet<String>)| {
        if tops.iter().all(String::is_empty) {
            ending
        } else if tops.len() <= MOST_FOLDERS && tops.iter().all(is_plain) {
            format!("{}/**/{ending}", any_of(tops.iter().map(String::as_str)))
        } else {
            format!("**/{ending}")
        }
    };
    tops_by_ending.into_iter().map(glob).collect()
}

fn runners(files: &[FilePath], repository: &Repository<'_>, inputs: &Inputs) -> Vec<FoundRunner> {
    let is_used = |manifest: &str, words: &str| {
        let mut manifests = repository.own_files.iter().filter(|path| path.name() == manifest);
        manifests.any(|path| inputs.skim(path).is_some_and(|file| file.text().contains(words)))
    };
    let mut extensions = BTreeMap::<Runner, Vec<&str>>::new();
    for extension in files.iter().map(FilePath::extension).collect::<BTreeSet<_>>() {
        let runner = match Language::with_extension(extension) {
            // It runs unittest's tests as well, and needs no manifest.
            Language::Python => Some(Runner::Pytest),
            language => RUNNERS
                .iter()
                .find(|(own, _, manifest, words)| *own == language && is_used(manifest, words))
                .map(|(_, runner, ..)| *runner),
        };
        if let Some(runner) = runner {
            extensions.entry(runner).or_default().push(extension);
        }
    }
    let found = extensions.into_iter().map(|(name, own)| {
        let has_all = files.iter().all(|file| own.contains(&file.extension()));
        FoundRunner { name, path: (!has_all).then(|| format!("**/*.{}", any_of(own.into_iter()))) }
    });
    found.collect()
}

/// As a part of a glob.
pub fn any_of<'a>(names: impl Iterator<Item = &'a str>) -> String {
    match Vec::from_iter(names).as_slice() {
        [only] => (*only).to_owned(),
        all => format!("{{{}}}", all.join(",")),
    }
}
