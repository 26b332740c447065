//! Two branches edit, judge and accept at random, and are merged at random. A model keeps what a person confirmed.

use foldhash::HashSet;
use proptest::prelude::*;
use proptest::sample::select;
use similar::{DiffTag, TextDiff};

use crate::base::Disposition;
use crate::commands::edit::{Edit, Patch, Sweep};
use crate::files::Memory;
use crate::project::Project;
use crate::sources::ledger::Verdict;

const CONFIG: &str = "ledger = 'l.toml'
standard = [{ path = 'S.md' }]
registry = [{ kind = 'catalogue', path = 'c.json' }]
evidence = [{ kind = 'comments', path = 't.rs' }]";
/// What `accept` calls each part. The first is the wording, whose name confirms them all.
const PARTS: [&str; 7] = ["S.md:17", "S.md#lids", "S.md#limits", "S.md#terms", "K", "fits", "g.sh"];

#[derive(Clone)]
struct Branch {
    /// Of each part.
    versions: [u8; PARTS.len()],
    ledger: String,
}

#[derive(Clone, Debug)]
enum Step {
    Change(usize, u8),
    Judge(&'static str),
    Accept(usize),
    AcceptAll,
}

/// Each disposition, with a part and the version of it that a person confirmed it on.
type Confirmed = HashSet<(Disposition, usize, u8)>;

impl Branch {
    fn load(&self) -> Option<Project> {
        let [wording, prose, limit, term, check, test, guard] = self.versions;
        let standard = format!(
            "# Kilns\n\n## Terms\n\nA *wide gap* is one of {term} mm.\n\n## Limits\n\nIt is {limit} degrees.\n\n\
             ## Lids\n\nA lid weighs {prose} kg.\n\nIt is round.\n\n\
             It MUST leave no wide gap for {wording} hours below [the limit](#limits).\n"
        );
        let files = Memory::default()
            .with("mustcov.toml", CONFIG)
            .with("S.md", standard)
            .with("l.toml", &*self.ledger);
        let files = files.with("c.json", format!(r#"{{"checks": [{{"id": "K", "title": "{check}"}}]}}"#));
        let files = files.with("t.rs", format!("#[test]\nfn fits() {{\n    fit({test});\n}}\n"));
        Project::load(files.with("g.sh", format!("exit {guard}"))).ok()
    }

    fn take(&mut self, step: &Step, confirmed: &mut Confirmed) {
        let project = self.load().unwrap();
        let mut edit = Edit::new(&project);
        let clause = &project.coverage().clauses.raw[0];
        let mut disposition = clause.verdict().map(|verdict| verdict.disposition.clone()).unwrap_or_default();
        let parts = match *step {
            Step::Change(part, version) => return self.versions[part] = version,
            Step::Judge(name) => {
                disposition = name.into();
                let named = |name: &str| Some(vec![name.to_owned()]);
                let patch = Patch {
                    checks: named("K"),
                    tests: named("fits"),
                    guards: named("g.sh"),
                    note: Some("So.".to_owned()),
                    ..Patch::default()
                };
                edit.set(
                    0.into(),
                    patch.applied_to(Verdict { disposition: disposition.clone(), ..Verdict::default() }),
                )
                .unwrap();
                0..PARTS.len()
            }
            Step::Accept(part) => {
                drop(edit.accept(&[PARTS[part].to_owned()]));
                if part == 0 { 0..PARTS.len() } else { part..part + 1 }
            }
            Step::AcceptAll => {
                [Sweep::New, Sweep::Moved, Sweep::Changed].into_iter().for_each(|sweep| edit.sweep(sweep));
                0..0
            }
        };
        confirmed.extend(parts.map(|part| (disposition.clone(), part, self.versions[part])));
        self.ledger = edit.ledger_text().unwrap();
    }

    /// Wherever the two differ, either will do. That takes in every clean merge, and every way to settle a conflict.
    fn merged(&self, other: &Self, mut coins: impl Iterator<Item = bool>) -> Self {
        let mut is_ours = || coins.next().unwrap_or_default();
        let versions = std::array::from_fn(|part| if is_ours() { self } else { other }.versions[part]);
        let diff = TextDiff::from_lines(&self.ledger, &other.ledger);
        let lines = diff.ops().iter().flat_map(|op| {
            let (ledger, lines) = if op.tag() == DiffTag::Equal || is_ours() {
                (&self.ledger, op.old_range())
            } else {
                (&other.ledger, op.new_range())
            };
            ledger.split_inclusive('\n').take(lines.end).skip(lines.start)
        });
        Self { versions, ledger: lines.collect() }
    }

    /// The disposition that counts.
    fn counting(&self) -> Option<Disposition> {
        self.load()?.coverage().clauses.raw[0].disposition.clone().filter(Disposition::is_verdict)
    }

    fn counts_only_if_confirmed(&self, confirmed: &Confirmed) -> bool {
        self.counting().is_none_or(|given| {
            (0..PARTS.len()).all(|part| confirmed.contains(&(given.clone(), part, self.versions[part])))
        })
    }
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let step = prop_oneof![
        3 => (0..PARTS.len(), 0..3_u8).prop_map(|(part, version)| vec![Step::Change(part, version)]),
        3 => (0..PARTS.len(), 0..3_u8).prop_map(|(part, version)| vec![Step::Change(part, version), Step::Accept(part)]),
        2 => select(&["checked", "tested", "house"][..]).prop_map(|name| vec![Step::Judge(name)]),
        1 => (0..PARTS.len()).prop_map(|part| vec![Step::Accept(part)]),
        1 => Just(vec![Step::AcceptAll]),
    ];
    prop::collection::vec(step, 1..4).prop_map(|steps| steps.concat())
}

fn judged(confirmed: &mut Confirmed) -> Branch {
    let mut branch = Branch { versions: Default::default(), ledger: String::new() };
    branch.take(&Step::Judge("checked"), confirmed);
    branch
}

/// The property would also hold if no verdict ever counted.
// mustcov: tests verdict-must-count-only-while-part-cd8a
#[test]
fn each_part_lapses_the_verdict_until_it_is_accepted() {
    let mut confirmed = Confirmed::default();
    let mut branch = judged(&mut confirmed);
    for (part, name) in PARTS.iter().enumerate() {
        branch.take(&Step::Change(part, 1), &mut confirmed);
        assert_eq!(branch.counting(), None, "{name}");
        branch.take(&Step::Accept(part), &mut confirmed);
        assert_eq!(branch.counting(), Some(Disposition::Checked), "{name}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    // mustcov: tests merge-must-not-silently-join-one-6cab, verdict-must-count-only-while-part-cd8a
    #[test]
    fn no_verdict_counts_on_a_basis_that_nobody_confirmed(ours in steps(), theirs in steps(), coins: [bool; 24]) {
        let mut confirmed = Confirmed::default();
        let base = judged(&mut confirmed);
        let mut branches = [base.clone(), base];
        for (branch, steps) in branches.iter_mut().zip([ours, theirs]) {
            for step in &steps {
                branch.take(step, &mut confirmed);
                prop_assert!(branch.counts_only_if_confirmed(&confirmed), "after {step:?}");
            }
        }
        prop_assert!(branches[0].merged(&branches[1], coins.into_iter()).counts_only_if_confirmed(&confirmed));
    }
}
