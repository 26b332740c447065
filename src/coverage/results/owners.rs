//! Which results are each test's. A pass needs certainty, and a failure only plausibility.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::base::Outcome;
use crate::base::index::TiVec;
use crate::base::parallel::Cores;
use crate::base::path::FilePath;
use crate::sources::evidence::address::{Address, Fit, Shape};
use crate::sources::evidence::junit::{Case, TestResults, as_source_file};
use crate::sources::evidence::names::{Spelling, WordIndex, is_in_word, words};
use crate::sources::evidence::{Form, Hindrance, Inventory, Module, Naming, Test, TestIndex};

/// From this many tests on, they are matched side by side.
const MANY_TESTS: usize = 2000;

pub struct Owners<'a> {
    inventory: &'a Inventory,
    cases: &'a [Case],
    addresses: Vec<Address<'a>>,
    /// For each test, the positions of the cases that fit it, each with that of its address.
    fitting: TiVec<TestIndex, Vec<(usize, usize, Fit)>>,
    /// For each case, the tests that fit it, of which none fits better than another. Of equals, two are enough.
    owners: Vec<Vec<(TestIndex, Fit)>>,
    strays: Vec<Stray<'a>>,
    by_place: HashMap<(&'a FilePath, usize), TestIndex>,
}

/// What became of one test.
pub enum Fate<'a> {
    Passed,
    /// No result can be its own.
    Absent,
    /// This passed, but may as well be another test's. If mustcov knows that test, it is given too.
    Unsure(&'a Case, Option<&'a Test>),
    Skipped,
    /// This is its own, and failed.
    Failed(&'a Case),
    /// This failed, and is of its file, its class or a hook, or may be another test's.
    FailedAround(&'a Case),
}

/// A failure that is no test's own.
struct Stray<'a> {
    case: &'a Case,
    file_in_name: Option<FilePath>,
    is_in_evidence: bool,
}

/// The cases by their shape, since that decides which words of an address they have to hold.
struct Candidates<'a>(BTreeMap<Shape<'a>, WordIndex<'a>>);

impl<'a> Owners<'a> {
    pub fn new(inventory: &'a Inventory, results: &'a TestResults) -> Self {
        let cases = results.cases.as_slice();
        let cores = Cores::for_items(inventory.tests.len(), MANY_TESTS);
        let (addresses, candidates) = cores.both(|| inventory.addresses(), || Candidates::of(cases));
        let fits = cores.map(&addresses, |address| candidates.fitting(address, cases));
        let mut fitting: TiVec<TestIndex, Vec<_>> = vec![Vec::new(); inventory.tests.len()].into();
        let mut owners = vec![Vec::new(); cases.len()];
        for (position, (address, fits)) in addresses.iter().zip(fits).enumerate() {
            for (case, fit) in fits {
                fitting[address.index].push((case, position, fit));
                enter(&mut owners[case], address.index, fit);
            }
        }
        let is_stray = |(case, owners): &(&Case, &Vec<(TestIndex, Fit)>)| {
            case.outcome == Outcome::Failed
                && !owners.iter().any(|(test, _)| inventory.tests[*test].has_a_name())
        };
        let strays = cases
            .iter()
            .zip(&owners)
            .filter(is_stray)
            .map(|(case, _)| Stray {
                case,
                file_in_name: as_source_file(&case.name),
                is_in_evidence: inventory.knows_file_of(&case.class),
            })
            .collect();
        let by_place = inventory.tests.iter_enumerated().map(|(index, test)| (test.key(), index));
        Self { inventory, cases, addresses, fitting, owners, strays, by_place: by_place.collect() }
    }

    /// With a `row`, only the results of that count.
    pub fn fate(&self, test: &Test, row: Option<&str>) -> Fate<'a> {
        let Some(index) = self.by_place.get(&test.key()).copied() else { return Fate::Absent };
        let row = row.map(Spelling::literal);
        let fitting = self.fitting[index].iter().filter(|(case, ..)| {
            row.as_ref()
                .is_none_or(|row| row.occurrences(&self.cases[*case].name, Form::Function).next().is_some())
        });
        let mut fate = Fate::Absent;
        let mut last_place = None;
        for (position, address, fit) in fitting.clone() {
            let (case, owners) = (&self.cases[*position], &self.owners[*position]);
            if let Some((_, better)) = owners.iter().find(|(_, other)| other.beats(*fit)) {
                // One of its rows may look like another test's row, or have come out with that test's very name.
                let is_twin = |(other, ..): &(usize, usize, Fit)| {
                    other != position && self.cases[*other].is_twin_of(case)
                };
                if case.outcome == Outcome::Failed
                    && self.addresses[*address].has_holes()
                    && ((!better.is_exact && !fit.is_nested) || fitting.clone().any(is_twin))
                {
                    fate = fate.or_worse(Fate::FailedAround(case));
                }
                continue;
            }
            let rival =
                owners.iter().find(|(owner, other)| *owner != index && other.is_nested == fit.is_nested);
            let rival = rival.map(|(owner, _)| &self.inventory.tests[*owner]);
            fate = fate.or_worse(match (case.outcome, fit.is_sure && rival.is_none()) {
                (Outcome::Failed, true) if !case.failed_outside_its_test() => Fate::Failed(case),
                (Outcome::Failed, _) => Fate::FailedAround(case),
                (Outcome::Skipped | Outcome::Absent, _) => Fate::Skipped,
                (Outcome::Passed, true) => Fate::Passed,
                (Outcome::Passed, false) => Fate::Unsure(case, rival),
            });
            let place = Some((case.element, &case.class, address));
            if place != std::mem::replace(&mut last_place, place)
                && let Some(stray) =
                    self.strays.iter().find(|stray| bears_on(stray.case, case, &self.addresses[*address]))
            {
                fate = fate.or_worse(Fate::FailedAround(stray.case));
            }
        }
        let own = &self.addresses[self.addresses.partition_point(|address| address.index < index)..];
        for address in own.iter().take_while(|address| address.index == index) {
            if let Some(stray) = self.strays.iter().find(|stray| stray.may_be_of(address)) {
                fate = fate.or_worse(Fate::FailedAround(stray.case));
            }
        }
        // Of a test that is marked, nextest says nothing, and Jest says of a to-do that it passed.
        if test.runs() { fate } else { fate.or_worse(Fate::Skipped) }
    }
}

impl Fate<'_> {
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Passed => Outcome::Passed,
            Self::Absent | Self::Unsure(..) => Outcome::Absent,
            Self::Skipped => Outcome::Skipped,
            Self::Failed(_) | Self::FailedAround(_) => Outcome::Failed,
        }
    }

    /// Of one test's results, a sure pass outweighs one that is unsure, and anything else outweighs a pass.
    fn or_worse(self, other: Self) -> Self {
        let rank = |fate: &Self| match fate {
            Self::Absent => 0,
            Self::Unsure(..) => 1,
            Self::Passed => 2,
            Self::Skipped => 3,
            Self::FailedAround(_) => 4,
            Self::Failed(_) => 5,
        };
        if rank(&other) > rank(&self) { other } else { self }
    }
}

impl Case {
    fn is_twin_of(&self, other: &Self) -> bool {
        (&self.name, &self.class, self.element) == (&other.name, &other.class, other.element)
    }

    /// pytest gives a test the failure of its fixtures.
    fn failed_outside_its_test(&self) -> bool {
        ["failed on setup", "failed on teardown"].iter().any(|start| self.message.starts_with(start))
    }
}

impl Stray<'_> {
    /// It may be that of the test's whole file, or of the test in an heir that the source does not show to be one.
    fn may_be_of(&self, address: &Address<'_>) -> bool {
        let test = address.test;
        let may_be_inherited = matches!(
            test.naming,
            Naming { form: Form::Function, module: Module::Path | Module::Namespace | Module::None }
        );
        let has_its_name =
            || self.case.name.strip_prefix(&test.name).is_some_and(|row| !row.starts_with(is_in_word));
        (self.is_in_evidence && may_be_inherited && has_its_name())
            || address.is_named_by(self.case, self.file_in_name.as_ref())
    }
}

impl<'a> Candidates<'a> {
    fn of(cases: &'a [Case]) -> Self {
        let mut by_shape = BTreeMap::<_, WordIndex<'_>>::new();
        for (position, case) in cases.iter().enumerate() {
            let class = if case.class == case.name { "" } else { &case.class };
            let suites = if *case.suites == case.class { "" } else { &case.suites };
            let file = case.file.as_ref().map_or("", FilePath::as_str);
            by_shape.entry(Shape::of(case)).or_default().add(position, &[&case.name, class, suites, file]);
        }
        Self(by_shape)
    }

    fn fitting(&self, address: &Address<'_>, cases: &[Case]) -> Vec<(usize, Fit)> {
        if matches!(address.test.hindrance, Some(Hindrance::Shadowed { .. })) {
            return Vec::new();
        }
        let spellings = Spelling::all(address.test);
        let mut fits = Vec::new();
        for (shape, index) in &self.0 {
            let around = address.words_for(*shape);
            // What spells out nothing would fit every case, and could pass by none.
            for spelling in spellings.iter().filter(|spelling| spelling.weight() + around.len() > 0) {
                let positions = index.with_all(spelling.whole_words().chain(around.iter().copied()));
                fits.extend(
                    positions
                        .into_iter()
                        .filter_map(|position| Some((position, address.fit(spelling, &cases[position])?))),
                );
            }
        }
        fits
    }
}

/// Adds a test to a case's owners, unless one of them fits better.
fn enter(owners: &mut Vec<(TestIndex, Fit)>, test: TestIndex, fit: Fit) {
    let mut equals = owners.iter().filter(|(_, other)| other.ties(fit));
    let adds_nothing = equals.clone().count() > 1 || equals.any(|(owner, _)| *owner == test);
    if !adds_nothing && !owners.iter().any(|(_, other)| other.beats(fit)) {
        owners.retain(|(_, other)| !fit.beats(*other));
        owners.push((test, fit));
    }
}

/// Whether a failure that is no test's may be that of the file, the class or the suite in which `own` ran.
fn bears_on(stray: &Case, own: &Case, address: &Address<'_>) -> bool {
    let test = address.test;
    let is_beside = match stray.stated_file().zip(own.stated_file()) {
        Some((its, own)) => its == own,
        None if stray.class == own.class => stray.suite == own.suite && test.naming.form == Form::Function,
        None => false,
    };
    if test.naming.form != Form::Function {
        let mut suites = test.suite_names().flat_map(words);
        let names_a_suite =
            !stray.name.is_empty() && words(&stray.name).all(|word| suites.next() == Some(word));
        let is_beside = is_beside || (stray.element == own.element && stray.stated_file().is_none());
        return is_beside && (test.has_teardown || names_a_suite);
    }
    // A failure without a class may name one in brackets, as in `tearDownClass (kiln.Doors)`.
    let named = stray.name.split(['(', ')']).nth(1).unwrap_or(&stray.name);
    let names_its_class =
        own.class.strip_prefix(named).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let is_another_test = stray.name != "TestMain"
        && (stray.name.contains("::")
            || stray.name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("test")));
    if stray.class.is_empty() {
        names_its_class || (*stray.suite == own.class && !is_another_test)
    } else {
        is_beside && stray.class == own.class && !is_another_test
    }
}
