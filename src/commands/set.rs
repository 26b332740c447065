//! `set`: verdicts for clauses that are named, that filters pick, or that a sheet lists.

use std::sync::Arc;

use foldhash::HashMap;

use super::Workspace;
use super::accept::edit_ledger;
use super::edit::{Edit, Patch};
use super::selection::Scope;
use super::sheet::{self, Row, Sheet};
use crate::base::finding::{Place, Refusal, Result, Source};
use crate::base::phrase::count;
use crate::base::text::fold;
use crate::base::{ClauseIndex, Disposition};
use crate::commands::selection;
use crate::project::Project;
use crate::sources::ledger::Verdict;

pub enum Selection<'a> {
    Names(&'a [String]),
    Scope(&'a Scope),
}

/// What becomes of the parts of a verdict that are not given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Omitted {
    Dropped,
    Kept,
}

pub fn set(
    workspace: &Workspace,
    selection: Selection<'_>,
    patch: &Patch,
    rest: Omitted,
) -> Result<Vec<String>> {
    edit_ledger(workspace, |project, edit| {
        let coverage = project.coverage();
        let clauses = match selection {
            Selection::Names(names) => coverage.all_named(names)?,
            Selection::Scope(scope) => coverage.without_stems(&selection::clauses_in(project, scope)?),
        };
        if clauses.is_empty() {
            return Err(Refusal::new(
                "no clause fits all these filters",
                "`mustcov list` takes the same, and shows what they pick",
            ));
        }
        clauses.into_iter().try_for_each(|clause| patch_verdict(project, edit, clause, patch, rest))
    })
}

/// `note` says how the ruling was carried out.
pub fn mark_applied(workspace: &Workspace, ids: &[String], note: &str) -> Result<Vec<String>> {
    edit_ledger(workspace, |project, edit| {
        ids.iter().try_for_each(|id| mark_ruling_applied(project, edit, id, note))
    })
}

/// It is all or nothing.
pub fn import(workspace: &Workspace, source: &Arc<Source>) -> Result<Vec<String>> {
    let rows = sheet::rows(source)?;
    let mut skipped = 0;
    let mut done = edit_ledger(workspace, |project, edit| {
        let mut import =
            Import { project, sheet: Sheet::new(project.coverage()), seen: HashMap::default(), changing: 0 };
        edit.seek_tests(Vec::from_iter(rows.iter().flat_map(|row| import.sheet.tests(row))).iter())?;
        let mut faults = Vec::new();
        for row in &rows {
            if let Err(Refusal { message, help, .. }) = import.row(row, edit) {
                faults.push(format!("{}: {message}; {}", row.place, fold(&help)));
            }
        }
        skipped = rows.len() - import.changing;
        if faults.is_empty() {
            return Ok(());
        }
        let message =
            format!("nothing was changed, since `{}` has {}", source.path(), count(faults.len(), "bad row"));
        Err(Refusal::new(message, format!("correct or remove each:\n{}", faults.join("\n"))))
    })?;
    done.push(format!("Of {}, {skipped} said nothing new.", count(rows.len(), "row")));
    Ok(done)
}

struct Import<'a> {
    project: &'a Project,
    sheet: Sheet<'a>,
    /// What an earlier row has said of each clause.
    seen: HashMap<ClauseIndex, (Place, Option<Verdict>)>,
    changing: usize,
}

impl Import<'_> {
    fn row(&mut self, row: &Row, edit: &mut Edit<'_>) -> Result<()> {
        let done_before = edit.done.len();
        for (clause, mut verdict) in self.sheet.verdicts(row)? {
            let joined = &self.project.coverage().clauses[clause];
            if let Some((place, earlier)) = self.seen.get(&clause) {
                let as_it_is = joined.verdict().cloned().unwrap_or_default();
                let [earlier, own] =
                    [earlier, &verdict].map(|verdict| verdict.as_ref().unwrap_or(&as_it_is).clone());
                let is_like =
                    |other: &Verdict| (Verdict { breaks: other.breaks.clone(), ..own.clone() }) == *other;
                // A further row may repeat the verdict, or do no more than add a break.
                if !(is_like(&earlier) || (verdict.is_some() && is_like(&as_it_is))) {
                    let message = format!("{place} gives `{}` another verdict", joined.id);
                    return Err(Refusal::new(message, "make the two rows one"));
                }
                let both = Patch { more_breaks: own.breaks, ..Patch::default() }.applied_to(earlier.clone());
                if both == earlier {
                    continue;
                }
                verdict = Some(both);
            }
            self.seen.insert(clause, (row.place.clone(), verdict.clone()));
            if let Some(verdict) = verdict {
                edit.set(clause, verdict)?;
            }
        }
        if edit.done.len() > done_before {
            self.changing += 1;
        }
        Ok(())
    }
}

/// What outlasts a change of disposition: rulings, `depends` and breaks hold whatever it is, and a note is a person's own words.
pub fn carried_over(project: &Project, earlier: Option<&Verdict>, disposition: Disposition) -> Patch {
    let in_force = |id: &&str| project.coverage().ruling(id).is_some_and(|ruling| ruling.is_in_force());
    let rulings =
        earlier.into_iter().flat_map(|verdict| &verdict.rulings).map(|id| id.as_str()).filter(in_force);
    Patch {
        disposition: Some(disposition),
        rulings: Some(rulings.map(str::to_owned).collect()),
        depends: earlier.map(|verdict| verdict.depends.iter().map(ToString::to_string).collect()),
        breaks: earlier.map(|verdict| verdict.breaks.clone()),
        note: earlier.and_then(|verdict| verdict.note.clone()),
        ..Patch::default()
    }
}

pub(super) fn patch_verdict(
    project: &Project,
    edit: &mut Edit<'_>,
    clause: ClauseIndex,
    patch: &Patch,
    rest: Omitted,
) -> Result<()> {
    let joined = &project.coverage().clauses[clause];
    if patch.disposition.is_none() {
        joined.refuse_if_pending()?;
    }
    let kept = joined.verdict().filter(|_| rest == Omitted::Kept).cloned().unwrap_or_default();
    edit.set(clause, patch.applied_to(kept))
}

pub(super) fn mark_ruling_applied(
    project: &Project,
    edit: &mut Edit<'_>,
    id: &str,
    note: &str,
) -> Result<()> {
    let coverage = project.coverage();
    let Some(ruling) = project.sources().decisions.find(id) else {
        if coverage.named(id).is_empty() {
            return Err(coverage.unknown_id(id));
        }
        return Err(Refusal::new(format!("`{id}` is no ruling"), "only a ruling can be `--applied`"));
    };
    if note.trim().is_empty() {
        return Err(Refusal::new("the note is empty", "say how the ruling was carried out"));
    }
    edit.mark_applied(ruling, note);
    Ok(())
}
