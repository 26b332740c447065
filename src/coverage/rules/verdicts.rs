//! An entry has to hold what its disposition needs, and name only what exists.

use foldhash::HashMap;

use crate::coverage::Coverage;
use crate::decisions::Status;
use crate::evidence::Claim;
use crate::finding::{Code, Finding};
use crate::ledger::{Entry, Verdict};
use crate::text::phrase::list;
use crate::text::spelling::Suggester;
use crate::vocabulary::{Disposition, Need, RulingId};

/// What is wrong with a verdict, whether it stands in the ledger or is given to `set`.
pub struct Fault {
    pub code: Code,
    /// The key of the entry that it is about.
    pub key: &'static str,
    pub message: String,
    pub help: String,
}

pub(super) fn duplicates(coverage: &Coverage) -> Vec<Finding> {
    let ledger = &coverage.read.ledger;
    let mut first: HashMap<&str, &Entry> =
        HashMap::with_capacity_and_hasher(ledger.entries.len(), Default::default());
    let findings = ledger.entries.iter().filter_map(|entry| {
        let earlier = first.insert(entry.id.as_str(), entry)?;
        let message = format!("the id `{}` also stands at {}", entry.id, ledger.place(earlier.origin, "id"));
        Some(Finding::new(Code::DuplicateEntry, ledger.place(entry.origin, "id"), message).about(&entry.id))
    });
    findings.collect()
}

pub(super) fn entries(coverage: &Coverage) -> Vec<Finding> {
    let (mut findings, mut suggester) = (Vec::new(), Suggester::default());
    for (index, entry) in
        (0..coverage.clauses.len()).filter_map(|index| Some((index, coverage.entry(index)?)))
    {
        for Fault { code, key, message, help } in faults(coverage, index, &entry.verdict, &mut suggester) {
            let finding = Finding::new(code, coverage.read.ledger.place(entry.origin, key), &message)
                .about(&entry.id)
                .help(help);
            findings.push(finding.caused_by(message, None));
        }
    }
    findings
}

pub fn faults(
    coverage: &Coverage,
    clause: usize,
    verdict: &Verdict,
    suggester: &mut Suggester,
) -> Vec<Fault> {
    let read = &coverage.read;
    let mut faults = Vec::new();
    let mut fault = |code: Code, key, message, help: String| faults.push(Fault { code, key, message, help });
    let disposition = &verdict.disposition;
    match read.config.terms(disposition) {
        None => {
            let known = read.config.known_dispositions();
            let otherwise = format!(
                "use one of {}, or declare it under `[dispositions]`",
                list(known.iter().filter(|known| !known.is_structural()))
            );
            let help = suggester.suggest(disposition.name(), known.iter().map(Disposition::name), &otherwise);
            fault(
                Code::UnknownDisposition,
                "disposition",
                format!("no disposition is called `{disposition}`"),
                help,
            );
        }
        Some((_, needs)) => {
            for (what, how) in needs.iter().filter_map(|need| lack(coverage, clause, verdict, *need)) {
                fault(
                    Code::IncompleteEntry,
                    "disposition",
                    format!("`{disposition}` needs {what}"),
                    format!("{how}, or choose another disposition"),
                );
            }
        }
    }
    if disposition.is_structural()
        && coverage.clause(clause).shape.disposition().as_ref() != Some(disposition)
    {
        let message = format!("`{disposition}` is found by structure, and this clause is none");
        fault(Code::IncompleteEntry, "disposition", message, "choose another disposition".to_owned());
    }
    for check in verdict.checks.iter().filter(|check| read.registry.position(check.as_str()).is_none()) {
        let help =
            suggester.suggest(check.as_str(), read.registry.ids(), "add it to the registry, or cite another");
        fault(Code::UnknownCheck, "checks", format!("the registry has no check `{check}`"), help);
    }
    for id in &verdict.rulings {
        let Some(ruling) = read.decisions.find(id.as_str()).map(|ruling| &read.decisions.rulings[ruling])
        else {
            let known = read.decisions.rulings.iter().map(|ruling| ruling.id.as_str());
            let help = suggester.suggest(
                id.as_str(),
                known,
                "cite `DECISION: clause cell`, or a whole decision by its id",
            );
            fault(Code::UnknownRuling, "rulings", format!("no decision holds the ruling `{id}`"), help);
            continue;
        };
        let decision = read.decisions.decision_of(ruling);
        if decision.status != Status::Accepted {
            let successors =
                list(read.decisions.live_successors(ruling.decision).iter().map(|successor| &successor.id));
            let instead = if successors.is_empty() {
                String::new()
            } else {
                format!("; {successors} is in force instead")
            };
            let state =
                if decision.status == Status::Other { "not accepted" } else { decision.status.name() };
            fault(
                Code::InactiveRuling,
                "rulings",
                format!("the decision {} is {state}{instead}", decision.id),
                Code::InactiveRuling.remedy().to_owned(),
            );
        }
    }
    for guard in
        verdict.guards.iter().filter(|guard| guard.as_str().is_empty() || read.files.kind(guard).is_none())
    {
        fault(
            Code::MissingGuard,
            "guards",
            format!("the guard `{guard}` does not exist"),
            "name a file of the project, relative to `mustcov.toml`".to_owned(),
        );
    }
    faults
}

/// What is lacking of a need, and how to give it.
fn lack(
    coverage: &Coverage,
    clause: usize,
    verdict: &Verdict,
    need: Need,
) -> Option<(&'static str, &'static str)> {
    let is_applied = |id: &RulingId| {
        coverage.read.decisions.find(id.as_str()).is_some_and(|ruling| coverage.applied(ruling).is_some())
    };
    let cites_as = |wanted: &[Claim]| {
        coverage.clauses[clause]
            .evidence
            .iter()
            .any(|annotation| wanted.contains(&coverage.read.annotations[*annotation].kind))
    };
    let evidence: &[Claim] = if verdict.disposition == Disposition::Tested {
        &[Claim::Tests]
    } else {
        &[Claim::Tests, Claim::Implements]
    };
    Some(match need {
        Need::Checks if verdict.checks.is_empty() => ("a check", "name one with `--check`, or in `checks`"),
        Need::Rulings if verdict.rulings.is_empty() => {
            ("a ruling", "name one with `--ruling`, or in `rulings`")
        }
        Need::Rulings
            if verdict.disposition == Disposition::Ruled && verdict.rulings.iter().all(is_applied) =>
        {
            ("a ruling that is not applied yet", "say with `mustcov set` how the clause stands now")
        }
        Need::Guards if verdict.guards.is_empty() => {
            ("a guard", "name a file with `--guard`, or in `guards`")
        }
        Need::Tests if verdict.tests.iter().all(|test| test.trim().is_empty()) && !cites_as(evidence) => {
            ("evidence", "name a test with `--test` or in `tests`, or cite the clause in a comment")
        }
        Need::Note if verdict.note.as_deref().is_none_or(|note| note.trim().is_empty()) => {
            ("a note", "write one with `--note`, or in `note`")
        }
        _ => return None,
    })
}
