//! What a cited check or ruling says has to be what it said when it was cited; and every ruling needs a clause.

use foldhash::HashMap;

use crate::coverage::Coverage;
use crate::decisions::{Extent, Status};
use crate::finding::{Code, Finding, Policy};
use crate::ledger::CheckRecord;
use crate::registry::Check;
use crate::text::phrase::{argument, count, shorten};
use crate::text::{diff, fold};

/// What the ledger would record of a check today.
pub fn check_record(check: &Check) -> CheckRecord {
    let details = &check.details;
    let [severity, tool, rule, passes, instruction] =
        [&details.severity, &details.tool, &details.rule, &details.passes, &details.instruction]
            .map(|field| field.as_deref().map(fold));
    CheckRecord { id: check.id.clone(), severity, tool, rule, passes, instruction, origin: None }
}

pub(super) fn checks(coverage: &Coverage) -> Vec<Finding> {
    let mut records: HashMap<&str, Vec<&CheckRecord>> = HashMap::default();
    coverage
        .read
        .ledger
        .checks
        .iter()
        .for_each(|record| records.entry(record.id.as_str()).or_default().push(record));
    let reports_unused = coverage.read.config.policy(Code::UnusedCheck) != Policy::Allow;
    let findings =
        coverage.read.registry.checks.iter().zip(&coverage.check_clauses).filter_map(|(check, clauses)| {
            let id = check.id.as_str();
            if clauses.is_empty() {
                return reports_unused.then(|| {
                    Finding::new(Code::UnusedCheck, check.place.clone(), format!("no clause cites `{id}`"))
                });
            }
            let finding = |message: String| {
                let help = format!(
                    "if it still enforces {}, run `mustcov accept {}`",
                    count(clauses.len(), "clause"),
                    argument(id)
                );
                Finding::new(Code::ChangedCheck, check.place.clone(), message).help(help)
            };
            let Some(records) = records.get(id) else {
                return Some(
                    finding(format!("what `{id}` says is not on record"))
                        .caused_by("it is cited, but not on record", Some(id)),
                );
            };
            let today = check_record(check);
            let differing = records.iter().find(|record| record.fields() != today.fields())?;
            let fields = differing.fields().into_iter().zip(today.fields()).filter(|(old, new)| old != new);
            let changed = finding(format!("`{id}` changed since it was cited"));
            Some(fields.fold(changed, |finding, ((name, old), (_, new))| {
                finding.note(name, diff::words(old.unwrap_or(""), new.unwrap_or("")))
            }))
        });
    findings.collect()
}

pub(super) fn rulings(coverage: &Coverage) -> Vec<Finding> {
    let (decisions, ledger) = (&coverage.read.decisions, &coverage.read.ledger);
    // An entry whose clause has gone still carries its rulings until it is dropped.
    let mut is_carried = vec![false; decisions.rulings.len()];
    let cited = ledger
        .entries
        .iter()
        .flat_map(|entry| &entry.verdict.rulings)
        .filter_map(|id| decisions.find(id.as_str()));
    cited.for_each(|ruling| is_carried[ruling] = true);
    let in_force = decisions
        .rulings
        .iter()
        .enumerate()
        .filter(|(_, ruling)| decisions.decision_of(ruling).status == Status::Accepted);
    let findings = in_force.filter_map(|(index, ruling)| {
        let (id, place) = (argument(ruling.id.as_str()), ruling.place.clone());
        if !is_carried[index] && coverage.applied(index).is_none() {
            let help = format!("cite it with `mustcov set ID --disposition ruled --ruling {id}`,\nor, if it is carried out, run `mustcov set {id} --applied --note 'How.'`");
            let finding = Finding::new(Code::UncarriedRuling, place, format!("no clause carries the ruling `{}`", ruling.id));
            return (ruling.extent == Extent::Row).then(|| finding.help(help));
        }
        let records = &coverage.ruling_records[index];
        let finding = match records.iter().map(|record| &ledger.rulings[*record]).find(|record| record.text != ruling.text) {
            Some(old) => Finding::new(Code::ChangedRuling, place, format!("the ruling `{}` changed since it was cited", ruling.id))
                .note("was", diff::words(&old.text, &ruling.text)),
            None if records.is_empty() => Finding::new(Code::ChangedRuling, place, format!("what the ruling `{}` says is not on record", ruling.id))
                .note("says", shorten(&ruling.text, 400)),
            None => return None,
        };
        Some(finding.help(format!("if its clauses' verdicts still hold, run `mustcov accept {id}`")))
    });
    let vanished = ledger
        .rulings
        .iter()
        .filter(|record| record.applied && decisions.find(record.id.as_str()).is_none())
        .map(|record| {
            Finding::new(
                Code::UnknownRuling,
                ledger.place(record.origin, "id"),
                format!("no decision holds the applied ruling `{}`", record.id),
            )
            .help(format!(
                "restore it, or drop the record with `mustcov accept {}`",
                argument(record.id.as_str())
            ))
        });
    findings.chain(vanished).collect()
}
