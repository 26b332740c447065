//! A verdict has to hold what its disposition needs, name only what exists, and agree with the evidence.

use foldhash::HashMap;

use crate::base::finding::{Code, Finding};
use crate::base::path::FilePath;
use crate::base::phrase::list;
use crate::base::spelling::Suggester;
use crate::base::{CheckId, Disposition, Need, RulingId};
use crate::coverage::{Coverage, JoinedClause, JoinedRuling};
use crate::sources::Sources;
use crate::sources::decisions::Status;
use crate::sources::evidence::{Claim, Inventory, Test};
use crate::sources::ledger::{Ledger, Verdict};

/// What is wrong with a verdict, whether it stands in the ledger or is given to `set`.
pub struct Fault {
    pub code: Code,
    /// The key of the entry that it is about.
    key: &'static str,
    pub message: String,
    pub help: String,
}

/// Holds verdicts against what exists.
pub struct Validator<'a> {
    sources: &'a Sources,
    coverage: &'a Coverage<'a>,
    /// Whether a guard or a `depends` finds anything.
    exists: &'a dyn Fn(&FilePath) -> bool,
    /// It has sought the tests that the verdicts name.
    tests: &'a Inventory,
    suggester: Suggester,
}

pub(super) fn duplicates(ledger: &Ledger, coverage: &Coverage<'_>) -> Vec<Finding> {
    let mut seen = HashMap::with_capacity_and_hasher(ledger.entries.len(), Default::default());
    let mut findings = Vec::new();
    for entry in &ledger.entries {
        if let Some(earlier) = seen.insert(&entry.id, entry.origin) {
            let message = format!("the id `{}` also stands at {}", entry.id, ledger.place(earlier, "id"));
            let place = ledger.place(entry.origin, "id");
            findings.push(Finding::new(Code::DuplicateEntry, place, message).about(&entry.id));
        }
    }
    // A citation of such an id may be meant for any of the clauses that have it.
    let mut by_id: HashMap<_, _> = findings
        .iter_mut()
        .filter_map(|finding| Some((finding.clause.as_ref()?, &mut finding.at_stake)))
        .collect();
    for (index, clause) in coverage.clauses.iter_enumerated() {
        if let Some(at_stake) = by_id.get_mut(&clause.id) {
            at_stake.push(index);
        }
    }
    findings
}

pub(super) fn entries(sources: &Sources, coverage: &Coverage<'_>) -> Vec<Finding> {
    let exists = |name: &FilePath| sources.attachments.get(name).is_some();
    let mut validator = Validator::new(sources, coverage, &exists, &sources.attachments.tests);
    let mut findings = Vec::new();
    for (index, clause) in coverage.clauses.iter_enumerated() {
        let Some(entry) = clause.entry else { continue };
        for Fault { code, key, message, help } in validator.faults(clause, &entry.verdict) {
            let finding = Finding::new(code, sources.ledger.place(entry.origin, key), &message);
            findings.push(finding.about(&entry.id).doubting(&[index]).help(help).caused_by(message));
        }
    }
    findings
}

impl<'a> Validator<'a> {
    pub fn new(
        sources: &'a Sources,
        coverage: &'a Coverage<'a>,
        exists: &'a dyn Fn(&FilePath) -> bool,
        tests: &'a Inventory,
    ) -> Self {
        Self { sources, coverage, exists, tests, suggester: Suggester::default() }
    }

    pub fn faults(&mut self, clause: &JoinedClause<'_>, verdict: &Verdict) -> Vec<Fault> {
        let mut faults = self.of_disposition(clause, verdict);
        faults.extend(verdict.checks.iter().filter_map(|id| self.of_check(id)));
        faults.extend(verdict.rulings.iter().filter_map(|id| self.of_ruling(id)));
        for guard in verdict.guards.iter().filter(|guard| !(self.exists)(guard)) {
            faults.push(Fault {
                code: Code::MissingGuard,
                key: "guards",
                message: format!("the guard `{guard}` does not exist in the project"),
                help: "name a file of the project that git does not ignore, relative to `mustcov.toml`, or some of its lines as `FILE#WORDS`".to_owned(),
            });
        }
        faults.extend(verdict.tests.iter().filter_map(|name| self.of_test(name)));
        faults.extend(verdict.depends.iter().filter_map(|name| self.of_dependency(name)));
        faults
    }

    fn of_disposition(&mut self, clause: &JoinedClause<'_>, verdict: &Verdict) -> Vec<Fault> {
        let disposition = &verdict.disposition;
        let dispositions = &self.sources.config.dispositions;
        if !dispositions.has(disposition) {
            return vec![self.unknown_disposition(disposition)];
        }
        let incomplete =
            |message, help| Fault { code: Code::IncompleteEntry, key: "disposition", message, help };
        let mut faults = Vec::new();
        for need in dispositions.needs(disposition) {
            if let Some(Lack { what, how }) = self.lack(clause, verdict, *need) {
                let help = format!("{how}, or choose another disposition");
                faults.push(incomplete(format!("`{disposition}` needs {what}"), help));
            }
        }
        if disposition.is_structural() && clause.clause.shape.disposition().as_ref() != Some(disposition) {
            let message = format!("`{disposition}` is found by structure, and this clause is none");
            faults.push(incomplete(message, "choose another disposition".to_owned()));
        }
        faults
    }

    fn unknown_disposition(&mut self, disposition: &Disposition) -> Fault {
        let known = self.sources.config.dispositions.all();
        let choices = list(known.iter().filter(|known| !known.is_structural()));
        let otherwise = format!("use one of {choices}, or declare it under `[dispositions]`");
        Fault {
            code: Code::UnknownDisposition,
            key: "disposition",
            message: format!("no disposition is called `{disposition}`"),
            help: self.suggester.suggest(disposition.name(), known.iter().map(Disposition::name), &otherwise),
        }
    }

    fn of_test(&mut self, name: &str) -> Option<Fault> {
        if self.tests.running(name).next().is_some() {
            return None;
        }
        let (what, help) = match self.tests.named(name).first().map(|named| &self.tests.tests[named.test]) {
            Some(Test { hindrance: Some(hindrance), file, .. }) => {
                (format!("{hindrance} of {file}"), "let it run, or name another".to_owned())
            }
            _ => {
                let known = self.tests.tests.iter().map(|known| known.name.as_str());
                let own_name = name.rsplit("::").next().unwrap_or(name);
                let help = self.suggester.suggest(own_name, known, Code::MissingTest.remedy());
                ("is in none of the evidence files".to_owned(), help)
            }
        };
        Some(Fault {
            code: Code::MissingTest,
            key: "tests",
            message: format!("the test `{name}` {what}"),
            help,
        })
    }

    fn of_dependency(&mut self, name: &FilePath) -> Option<Fault> {
        let basis = &self.coverage.basis;
        let is_found = if basis.is_in_standards(name) {
            basis.section_named(name.as_str()).is_some()
        } else {
            (self.exists)(name)
        };
        let sections = basis.outline.sections.iter().map(|section| &*section.name);
        let otherwise = "name a section as `FILE#ANCHOR`, or a file relative to `mustcov.toml`";
        (!is_found).then(|| Fault {
            code: Code::IncompleteEntry,
            key: "depends",
            message: format!(
                "the verdict depends on `{name}`, which is no section and no file of the project"
            ),
            help: self.suggester.suggest(name.as_str(), sections, otherwise),
        })
    }

    fn of_check(&mut self, id: &CheckId) -> Option<Fault> {
        let registry = &self.sources.registry;
        registry.position(id.as_str()).is_none().then(|| Fault {
            code: Code::UnknownCheck,
            key: "checks",
            message: format!("the registry has no check `{id}`"),
            help: self.suggester.suggest(
                id.as_str(),
                registry.ids(),
                "add it to the registry, or cite another",
            ),
        })
    }

    fn of_ruling(&mut self, id: &RulingId) -> Option<Fault> {
        match self.coverage.ruling(id.as_str()) {
            Some(ruling) if ruling.is_in_force() => None,
            Some(ruling) => Some(self.inactive(ruling)),
            None => {
                let known = self.sources.decisions.rulings.iter().map(|ruling| ruling.id.as_str());
                let otherwise = "cite `DECISION: clause cell`, or a whole decision by its id";
                Some(Fault {
                    code: Code::UnknownRuling,
                    key: "rulings",
                    message: format!("no decision holds the ruling `{id}`"),
                    help: self.suggester.suggest(id.as_str(), known, otherwise),
                })
            }
        }
    }

    fn inactive(&self, JoinedRuling { ruling, decision, .. }: &JoinedRuling<'_>) -> Fault {
        let successors = self.sources.decisions.live_successors(ruling.decision);
        let instead = if successors.is_empty() {
            String::new()
        } else {
            format!("; {} is in force instead", list(successors.iter().map(|successor| &successor.id)))
        };
        let state = if decision.status == Status::Other { "not accepted" } else { decision.status.name() };
        Fault {
            code: Code::InactiveRuling,
            key: "rulings",
            message: format!("the decision {} is {state}{instead}", decision.id),
            help: Code::InactiveRuling.remedy().to_owned(),
        }
    }

    fn lack(&self, clause: &JoinedClause<'_>, verdict: &Verdict, need: Need) -> Option<Lack> {
        let is_applied =
            |id: &RulingId| self.coverage.ruling(id.as_str()).and_then(JoinedRuling::applied).is_some();
        let lack = |what, how| Some(Lack { what, how });
        match need {
            Need::Checks if verdict.checks.is_empty() => {
                lack("a check", "name one with `--check`, or in `checks`")
            }
            Need::Rulings if verdict.rulings.is_empty() => {
                lack("a ruling", "name one with `--ruling`, or in `rulings`")
            }
            Need::Rulings
                if verdict.disposition == Disposition::Ruled && verdict.rulings.iter().all(is_applied) =>
            {
                lack("a ruling that is not applied yet", "say with `mustcov set` how the clause stands now")
            }
            Need::Guards if verdict.guards.is_empty() => {
                lack("a guard", "name a file with `--guard`, or in `guards`")
            }
            Need::Tests if !has_evidence(clause, verdict) => {
                lack("evidence", "name a test with `--test` or in `tests`, or cite the clause in a comment")
            }
            Need::ChecksOrTests if verdict.checks.is_empty() && !has_evidence(clause, verdict) => lack(
                "a check or a test",
                "name one with `--check` or `--test`, or cite the clause from a test",
            ),
            Need::Note if verdict.note.as_deref().is_none_or(|note| note.trim().is_empty()) => {
                lack("a note", "write one with `--note`, or in `note`")
            }
            _ => None,
        }
    }
}

/// What is lacking of a need, and how to give it.
struct Lack {
    what: &'static str,
    how: &'static str,
}

fn has_evidence(clause: &JoinedClause<'_>, verdict: &Verdict) -> bool {
    let counts = |claim: Claim| match claim {
        Claim::Tests => true,
        Claim::Implements => !matches!(verdict.disposition, Disposition::Tested | Disposition::Partial),
        Claim::Todo | Claim::Exception => false,
    };
    verdict.tests.iter().any(|test| !test.trim().is_empty())
        || clause.evidence.shown().any(|cite| counts(cite.annotation.kind))
}

// Evidence has to agree with itself, and a break has to fit its file.

pub(super) fn conflicting_evidence(coverage: &Coverage<'_>) -> impl Iterator<Item = Finding> {
    coverage.clauses.iter_enumerated().filter_map(|(index, clause)| {
        let [exception, citation] = clause.evidence.conflict?;
        let message = format!("this excepts `{}`, which the code also cites", clause.id);
        let finding = Finding::new(Code::ConflictingEvidence, exception.place.clone(), message);
        Some(finding.note("cited at", citation.place.to_string()).about(&clause.id).doubting(&[index]))
    })
}

pub(super) fn stale_breaks(sources: &Sources, coverage: &Coverage<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for entry in coverage.clauses.iter().filter_map(|clause| clause.entry) {
        for edit in &entry.verdict.breaks {
            if let Some(misfit) = sources.attachments.misfits.get(edit) {
                let place = sources.ledger.place(entry.origin, "breaks");
                findings.push(
                    Finding::new(Code::StaleBreak, place, format!("the break {edit} {misfit}"))
                        .about(&entry.id),
                );
            }
        }
    }
    findings
}
