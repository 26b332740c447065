//! All tests that the evidence files declare: where each of them runs, and which of them a name in the ledger means.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::bytes::Regex;

use super::address::{Address, Package};
use super::declared::{Class, Language, Mask, Module, TestFile, Title, compile};
use super::names::{Spelling, WordIndex, words};
use super::{Declared, Form, MANY_FILES, Test};
use crate::base::finding::Result;
use crate::base::index::{TiVec, index_type};
use crate::base::parallel;
use crate::base::path::FilePath;
use crate::config::EvidenceConfig;
use crate::files::{Bulk, Candidate, Inputs, Markers, Whole};

index_type! {
    /// A test of an [`Inventory`].
    TestIndex
}

#[derive(Clone, Default)]
pub struct Inventory {
    /// In the order of the files. Only one that the ledger may name has its code.
    pub tests: TiVec<TestIndex, Test>,
    heirs: Vec<Class>,
    /// Of all files that could hold tests.
    stems: HashSet<String>,
    /// By the manifest's name and a folder of tests.
    packages: HashMap<(&'static str, FilePath), Option<Package>>,
    by_name: HashMap<String, Vec<Named>>,
}

/// A test that a name in the ledger means.
#[derive(Clone)]
pub struct Named {
    pub test: TestIndex,
    /// The end of the name, if that is one row of the test.
    pub row: Option<String>,
}

/// Where the files are, and how they declare tests.
#[derive(Clone, Copy)]
pub struct TestFiles<'a> {
    pub paths: &'a [FilePath],
    pub tables: &'a [EvidenceConfig],
    pub inputs: &'a Inputs,
}

impl TestFiles<'_> {
    /// Makes something of each test that they declare, in their order.
    pub fn map_tests<T: Send>(self, make: impl Fn(Declared<'_, '_>) -> T + Sync) -> Result<Vec<T>> {
        Ok(self.map(|file| Vec::from_iter(file.declared().map(&make)))?.into_iter().flatten().collect())
    }

    fn map<T: Send>(self, make: impl Fn(&TestFile<'_>) -> T + Sync) -> Result<Vec<T>> {
        let [any_text, script] = [Markers::none(), Markers::new(&["#!"])];
        let of_file = |path: &FilePath| {
            let language = Language::of(path);
            let may_declare = language != Language::Other
                || self.tables.iter().any(|table| table.declares_in(path).is_some());
            let found = self.inputs.search(path, if may_declare { &any_text } else { &script })?;
            let Some(Candidate { source, .. }) =
                found.filter(|found| may_declare || found.source.text().starts_with("#!"))
            else {
                return Ok(None);
            };
            Bulk::admit(&source)?;
            Ok(Some(make(&TestFile::new(&source, &Mask::new(source.text(), language), self.tables))))
        };
        parallel::map(self.paths, MANY_FILES, of_file).into_iter().filter_map(Result::transpose).collect()
    }
}

impl Inventory {
    /// `names` are those that the ledger gives.
    pub fn load<'a>(names: impl Iterator<Item = &'a String>, files: TestFiles<'_>) -> Result<Self> {
        let names = Vec::from_iter(names.map(|name| name.trim()).collect::<HashSet<_>>());
        let mut index = WordIndex::default();
        names.iter().enumerate().for_each(|(position, name)| index.add(position, &[name]));
        let is_named = |test: &Test| !names.is_empty() && !occurrences(test, &names, &index).is_empty();
        let of_file = |file: &TestFile<'_>| {
            let tests =
                file.declared().map(|each| if is_named(&each.test) { each.with_code() } else { each.test });
            (Vec::from_iter(tests), file.heirs())
        };
        let sources = files.paths.iter().filter(|path| Language::of(path) != Language::Other);
        let mut inventory =
            Self { stems: sources.map(|path| path.stem().to_owned()).collect(), ..Self::default() };
        for (tests, heirs) in files.map(of_file)? {
            if let Some((manifest, test)) = tests.iter().find_map(|test| Some((manifest_of(test)?, test))) {
                let package = inventory.packages.entry((manifest, test.file.folder()));
                package.or_insert_with(|| package_of(&test.file, manifest, files.inputs));
            }
            inventory.tests.extend(tests);
            inventory.heirs.extend(heirs);
        }
        if !names.is_empty() {
            inventory.by_name = inventory.resolve(&names, &index);
        }
        Ok(inventory)
    }

    pub fn named(&self, name: &str) -> &[Named] {
        self.by_name.get(name.trim()).map_or(&[], Vec::as_slice)
    }

    /// Whether a result's class names an evidence file.
    pub fn knows_file_of(&self, class: &str) -> bool {
        words(class).any(|word| self.stems.contains(word))
    }

    pub fn has_sought(&self, name: &str) -> bool {
        self.by_name.contains_key(name.trim())
    }

    /// Those that a name in the ledger means, and that run.
    pub fn running(&self, name: &str) -> impl Iterator<Item = &Test> + use<'_> {
        self.named(name).iter().map(|named| &self.tests[named.test]).filter(|test| test.runs())
    }

    /// In the order of the tests.
    pub fn addresses(&self) -> Vec<Address<'_>> {
        let ancestry = Ancestry::of(self);
        let mut addresses = Vec::with_capacity(self.tests.len());
        let mut package = (None, None);
        for (index, test) in self.tests.iter_enumerated() {
            if package.0 != Some(&test.file) {
                let found =
                    manifest_of(test).and_then(|manifest| self.packages.get(&(manifest, test.file.folder())));
                package = (Some(&test.file), found.and_then(Option::as_ref));
            }
            let own = Address::new(index, test, package.1);
            addresses
                .extend(ancestry.heirs_of(test).into_iter().map(|(heir, inner)| own.in_heir(heir, inner)));
            // Some runners of Gherkin leave out the rule that a scenario stands in.
            if test.suites.len() > 1 && Language::of(&test.file) == Language::Gherkin {
                addresses.push(Address { suites: vec![&test.suites[0]], module: Vec::new(), ..own });
            }
            // A suite of testify is run by a test of any name, which the source may not show.
            let is_testify = test.naming.module == Module::GoPackage && !test.suites.is_empty();
            let unknown_runner =
                || Address { suites: vec![&Title::Computed], module: own.module.clone(), ..own };
            addresses.extend(is_testify.then(unknown_runner));
            addresses.push(own);
        }
        addresses
    }

    /// A name means the tests that spell out most of it. Each word before a test's own name has to be of its address.
    fn resolve(&self, names: &[&str], index: &WordIndex<'_>) -> HashMap<String, Vec<Named>> {
        let mut best = HashMap::<usize, (_, Vec<Named>)>::default();
        for address in self.addresses().iter().filter(|address| !address.test.code.is_empty()) {
            for (position, start, weight) in occurrences(address.test, names, index) {
                let (before, own) = names[position].split_at(start);
                if !words(before).all(|word| address.has_word(word)) {
                    continue;
                }
                // `KilnTest#locks` does not mean the namesake in a nested class.
                let innermost = address.suites.last().and_then(|suite| suite.written()).unwrap_or("");
                let rank = (weight, !before.is_empty() && words(innermost).all(|word| before.contains(word)));
                let (best_rank, tests) = best.entry(position).or_insert((rank, Vec::new()));
                if rank > *best_rank {
                    (*best_rank, *tests) = (rank, Vec::new());
                }
                if rank == *best_rank && tests.last().is_none_or(|last| last.test != address.index) {
                    let is_whole = own == address.test.name || Some(own) == address.test.alias.as_deref();
                    tests.push(Named { test: address.index, row: (!is_whole).then(|| own.to_owned()) });
                }
            }
        }
        let named = |(position, name): (usize, &&str)| {
            ((*name).to_owned(), best.remove(&position).unwrap_or_default().1)
        };
        names.iter().enumerate().map(named).collect()
    }
}

/// For each place where a test's name stands in one of these: which that is, where, and how much is written out.
fn occurrences(test: &Test, names: &[&str], index: &WordIndex<'_>) -> Vec<(usize, usize, usize)> {
    let mut found = Vec::new();
    for spelling in Spelling::all(test).iter().filter(|spelling| spelling.weight() > 0 && test.has_a_name()) {
        for position in index.with_all(spelling.whole_words()) {
            let places = spelling.occurrences(names[position], test.naming.form);
            found.extend(places.map(|place| (position, place.before.len(), spelling.weight())));
        }
    }
    found
}

fn manifest_of(test: &Test) -> Option<&'static str> {
    match test.naming.module {
        Module::Crate => Some("Cargo.toml"),
        Module::GoPackage => Some("go.mod"),
        Module::None | Module::Path | Module::Namespace => None,
    }
}

fn package_of(file: &FilePath, manifest: &str, inputs: &Inputs) -> Option<Package> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| compile(r#"(?:^module +"?|^\[package\](?s:.*?)^name *= *["'])([^\s"']+)"#));
    let folders = Vec::from_iter([FilePath::default()].into_iter().chain(file.folders_above()));
    let (folder, source) =
        folders.into_iter().rev().find_map(|folder| match inputs.whole(&folder.join(manifest))? {
            Whole::Text(source) => Some((folder, source)),
            Whole::Binary(_) => None,
        })?;
    let name = source.text().get(NAME.captures(source.text().as_bytes())?.get(1)?.range())?;
    Some(Package { folder, name: name.to_owned() })
}

// Which classes inherit a test. A base is known only by its last name, as in `class TestGas(doors.TestDoor)`.

/// A class, as its file and its name.
type ClassName<'a> = (&'a FilePath, &'a str);

#[derive(Default)]
struct Ancestry<'a> {
    by_base: HashMap<&'a str, Vec<&'a Class>>,
    classes: HashSet<ClassName<'a>>,
    /// Each with the name of a test that it declares.
    members: HashSet<(ClassName<'a>, &'a str)>,
}

impl<'a> Ancestry<'a> {
    fn of(inventory: &'a Inventory) -> Self {
        let mut ancestry = Self::default();
        for heir in &inventory.heirs {
            ancestry.classes.insert(Self::name_of(heir));
            heir.bases.iter().for_each(|base| ancestry.by_base.entry(base).or_default().push(heir));
        }
        for test in inventory.tests.iter().filter(|_| !inventory.heirs.is_empty()) {
            if let Some(class) = test.suite_names().next_back() {
                ancestry.classes.insert((&test.file, class));
                ancestry.members.insert(((&test.file, class), &test.name));
            }
        }
        ancestry
    }

    /// Each with the test's suites within the class that it inherits. One that overrides the test is no heir of it.
    fn heirs_of(&self, test: &'a Test) -> Vec<(&'a Class, &'a [Title])> {
        let mut heirs = Vec::new();
        for (position, suite) in test.suites.iter().enumerate().filter(|_| test.naming.form == Form::Function)
        {
            let Some(name) = suite.written().filter(|name| self.by_base.contains_key(name)) else { continue };
            let inner = &test.suites[position + 1..];
            let mut waiting = vec![(&test.file, name)];
            let mut seen = HashSet::from_iter(waiting.clone());
            while let Some((file, base)) = waiting.pop() {
                for heir in self.by_base.get(base).into_iter().flatten() {
                    let own = Self::name_of(heir);
                    let means_its_own =
                        own.0 != file && own.1 != base && self.classes.contains(&(own.0, base));
                    let overrides = inner.is_empty() && self.members.contains(&(own, &test.name));
                    let is_same_language = Language::of(own.0) == Language::of(file);
                    if is_same_language && !means_its_own && !overrides && seen.insert(own) {
                        heirs.push((*heir, inner));
                        waiting.push(own);
                    }
                }
            }
        }
        heirs
    }

    fn name_of(class: &'a Class) -> ClassName<'a> {
        (&class.file, class.path.last().and_then(Title::written).unwrap_or(""))
    }
}
