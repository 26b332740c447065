//! `accept`: editing the ledger, the gate and the quotes. It returns what it did, a line for each thing.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::edit::{Edit, Sweep};
use super::{Workspace, update};
use crate::base::diff;
use crate::base::finding::{Finding, Fix, Refusal, Result};
use crate::base::path::FilePath;
use crate::base::phrase::count;
use crate::commands::edit::{self};
use crate::config::{Bound, BoundKind, Config, Counted};
use crate::coverage::Citation;
use crate::coverage::quotes::correction::{Correction, correction};
use crate::coverage::rules::gate::Gate;
use crate::files::output::{Batch, Lock};
use crate::files::{self, Memory, unify_newlines};
use crate::project::Project;
use crate::sources::evidence::Target;

/// What a person accepts. The default is nothing.
#[derive(Default)]
pub struct Acceptance {
    /// Of clauses, and of the parts of their bases.
    pub ids: Vec<String>,
    pub sweeps: Vec<Sweep>,
    pub bounds: Bounds,
    pub quotes: Quotes,
}

/// What becomes of the quotes that are one character off.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Quotes {
    #[default]
    Kept,
    Corrected,
}

/// What becomes of the ceilings and floors.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Bounds {
    #[default]
    Kept,
    /// Each is set to its count, as that is once the rest has been accepted.
    Renewed,
}

impl Acceptance {
    /// What the fix accepts, which is nothing unless its command is `accept`.
    pub fn of(fix: Fix) -> Self {
        let nothing = Self::default();
        match fix {
            Fix::Accept(ids) => Self { ids, ..nothing },
            Fix::AcceptNew => Self { sweeps: vec![Sweep::New], ..nothing },
            Fix::AcceptMoved => Self { sweeps: vec![Sweep::Moved], ..nothing },
            Fix::AcceptQuotes => Self { quotes: Quotes::Corrected, ..nothing },
            Fix::AcceptGate => Self { bounds: Bounds::Renewed, ..nothing },
            _ => nothing,
        }
    }
}

pub fn accept(
    workspace: &Workspace,
    Acceptance { ids, sweeps, bounds, quotes }: &Acceptance,
) -> Result<Vec<String>> {
    let change = |project: &Project, edit: &mut Edit<'_>| {
        refuse_blind_sweep(project, sweeps)?;
        let named: HashSet<&str> = ids.iter().filter_map(|id| project.coverage().in_full(id).ok()).collect();
        edit::refuse_unread(project, "this would drop", |entry| {
            sweeps.contains(&Sweep::Changed)
                || (named.contains(entry.id.as_str()) && project.inputs.kind(&entry.file).is_some())
        })?;
        // The ids come first, so that a change accepted by name keeps its verdict.
        edit.accept(ids)?;
        for sweep in sweeps {
            edit.sweep(*sweep);
        }
        Ok(())
    };
    edit_project(workspace, change, *bounds, *quotes)
}

pub(super) fn edit_ledger(
    workspace: &Workspace,
    change: impl FnOnce(&Project, &mut Edit<'_>) -> Result<()>,
) -> Result<Vec<String>> {
    edit_project(workspace, change, Bounds::Kept, Quotes::Kept)
}

/// Reads the project, and edits its ledger, its gate and its quotes, all under its lock.
fn edit_project(
    workspace: &Workspace,
    change: impl FnOnce(&Project, &mut Edit<'_>) -> Result<()>,
    bounds: Bounds,
    quotes: Quotes,
) -> Result<Vec<String>> {
    let lock = Lock::wait_for(&workspace.disk)?;
    let project = workspace.load()?;
    let mut edit = Edit::new(&project);
    change(&project, &mut edit)?;
    let mut batch = workspace.batch();
    let mut edited = None;
    if !edit.done.is_empty() {
        let path = &project.config().ledger;
        let bytes = edit::ledger_bytes(&project, &edit)?;
        batch.add(path, &bytes)?;
        if bounds == Bounds::Renewed {
            edited = Some(Project::load(workspace.files().with(path.as_str(), bytes))?);
        }
    }
    let mut done = edit.done;
    if bounds == Bounds::Renewed {
        done.extend(renew_bounds(edited.as_ref().unwrap_or(&project), &mut batch)?);
    }
    if quotes == Quotes::Corrected {
        done.extend(correct_quotes(&project, workspace.files(), &mut batch)?);
    }
    let has_changed = !batch.is_empty();
    batch.commit()?;
    if has_changed {
        done.extend(update::follow_edit(&lock, workspace, project.config()));
    }
    Ok(done)
}

/// Lowers each ceiling that is above today's count, and writes the pages.
pub fn tighten(workspace: &Workspace) -> Result<Vec<String>> {
    let lock = Lock::wait_for(&workspace.disk)?;
    let project = workspace.load()?;
    let mut done = Vec::new();
    if edit::refuse_broken_account(&project, "tightened").is_ok() {
        let is_slack = |bound: &Bound, today| bound.kind == BoundKind::Ceiling && bound.allows(today);
        let edit = GateEdit::new(project.config(), &project.gate(&counted_findings(&project)?), is_slack);
        let mut batch = workspace.batch();
        edit.stage(&project, &mut batch)?;
        batch.commit()?;
        done = edit.done;
    }
    done.extend(update::follow_edit(&lock, workspace, project.config()));
    Ok(done)
}

/// Some findings come only with the pages, which are not made unless a ceiling counts findings.
fn counted_findings(project: &Project) -> Result<Vec<Finding>> {
    let counts_findings =
        project.config().bounds.iter().any(|bound| matches!(bound.counted, Counted::Findings(_)));
    Ok(if counts_findings { project.plan()?.findings } else { project.findings.clone() })
}

fn renew_bounds(project: &Project, batch: &mut Batch<'_>) -> Result<Vec<String>> {
    if project.config().bounds.is_empty() {
        let help = "add a `[gate]` with `max = { gap = 0 }` or `min = { enforced = 0 }`, and run this again";
        return Err(Refusal::at(
            project.config().whole_file(),
            "the config has no ceiling and no floor",
            help,
        ));
    }
    edit::refuse_broken_account(project, "accepted in bulk")?;
    let findings = counted_findings(project)?;
    let gate = project.gate(&findings);
    let edit = GateEdit::new(project.config(), &gate, |_, _| true);
    let has_moved = edit.stage(project, batch)?;
    let mut done = edit.done;
    if let Some(clause) = gate.first_unsettled() {
        let message = format!("the counts of clauses are not final while `{}` is pending", clause.id);
        if !has_moved {
            let help = "settle what `mustcov check` reports of it; for a new clause, `--new` does that";
            return Err(Refusal::at(clause.place(), message, help));
        }
        done.push(format!("note: {message}, so their bounds stay"));
    }
    Ok(done)
}

/// While the standard is misread, a clause that seems to be gone may only be hidden, as by a stray fence.
fn refuse_blind_sweep(project: &Project, sweeps: &[Sweep]) -> Result<()> {
    let coverage = project.coverage();
    if sweeps.contains(&Sweep::Changed) && coverage.clauses.is_empty() && !coverage.stale_entries.is_empty() {
        let message = "the standard has no clause now, so this would drop every entry";
        return Err(Refusal::new(message, "restore the standard; to start again, delete the ledger"));
    }
    if sweeps.is_empty() { Ok(()) } else { edit::refuse_broken_account(project, "accepted in bulk") }
}

// The next version of the config, in which each ceiling and floor is today's count.

pub struct GateEdit {
    /// The config's text, with nothing changed but those numbers.
    pub text: String,
    /// What was done, a line for each bound that moved, and for each that may not.
    pub done: Vec<String>,
}

impl GateEdit {
    /// A ceiling on findings is never raised. While the counts of clauses are not final, their bounds stay.
    pub fn new(config: &Config, gate: &Gate<'_>, may_move: impl Fn(&Bound, usize) -> bool) -> Self {
        let is_final = gate.first_unsettled().is_none();
        let mut bounds: Vec<&Bound> = config.bounds.iter().collect();
        bounds.sort_by_key(|bound| bound.number.span().start);
        let old = config.text();
        let mut text = String::new();
        let mut copied = 0;
        let mut done = Vec::new();
        for bound @ Bound { kind, counted, number } in bounds {
            let today = gate.count(bound).filter(|today| *today != **number && may_move(bound, *today));
            let Some(today) = today else { continue };
            let verb = match (counted, bound.allows(today)) {
                (Counted::Findings(_), false) => {
                    done.push(format!(
                        "The ceiling of `{counted}` stays at {}, although there are {today}",
                        **number
                    ));
                    continue;
                }
                (Counted::Enforced | Counted::With(_), _) if !is_final => continue,
                (_, true) => "Tightened",
                (_, false) => "Loosened",
            };
            text.push_str(&old[copied..number.span().start]);
            text.push_str(&today.to_string());
            copied = number.span().end;
            done.push(format!("{verb} the {kind} of `{counted}` from {} to {today}", **number));
        }
        text.push_str(&old[copied..]);
        Self { text, done }
    }

    /// Returns whether any bound has moved.
    fn stage(&self, project: &Project, batch: &mut Batch<'_>) -> Result<bool> {
        let has_moved = self.text != project.config().text();
        if has_moved {
            let path = FilePath::new(files::CONFIG_FILE);
            batch.add(&path, &project.inputs.rewritten(&path, &self.text)?)?;
        }
        Ok(has_moved)
    }
}

// `accept --quotes`: rewriting the quotes that are one character off.

/// Stages the corrected files, and returns a line for each quote. `files` are those that it was read from.
pub(super) fn correct_quotes(
    project: &Project,
    mut files: Memory,
    batch: &mut Batch<'_>,
) -> Result<Vec<String>> {
    let mut by_file: BTreeMap<&FilePath, Vec<&Citation<'_>>> = BTreeMap::new();
    for citation in inexact_quotes(project) {
        by_file.entry(citation.annotation.place.file()).or_default().push(citation);
    }
    if by_file.is_empty() {
        return Ok(Vec::new());
    }
    let mut done = Vec::new();
    for (path, citations) in by_file {
        let stored = project.inputs.consult(path)?.into_text(path)?;
        let text = corrected(&stored.text, &citations, &mut done);
        if text != stored.text {
            let bytes = stored.encode(&text)?;
            batch.add(path, &bytes)?;
            files = files.with(path.as_str(), bytes);
        }
    }
    let by_hand = |refusal: Refusal| Refusal {
        message: format!("with its quotes rewritten, {}", refusal.message),
        help: "correct them by hand in this file".to_owned(),
        ..refusal
    };
    let after = Project::load(files).map_err(by_hand)?;
    refuse_other_citations(project, &after)?;
    let left = inexact_quotes(&after).count();
    done.push(format!("{} rewritten", count(inexact_quotes(project).count().saturating_sub(left), "quote")));
    if left > 0 {
        done.push(format!("{} left to correct by hand; `mustcov check` shows where", count(left, "quote")));
    }
    Ok(done)
}

pub fn inexact_quotes(project: &Project) -> impl Iterator<Item = &Citation<'_>> {
    project.coverage().citations.iter().filter(|citation| citation.correct_words.is_some())
}

/// A new character could end a comment or a string, so the files are tried before they are written.
fn refuse_other_citations(project: &Project, after: &Project) -> Result<()> {
    let mut now = after.coverage().citations.iter();
    for before in &project.coverage().citations {
        if now.next().is_none_or(|now| now.clauses.len() < before.clauses.len()) {
            let message = "rewriting the quotes would change what this annotation cites";
            return Err(Refusal::at(before.annotation.place.clone(), message, "correct its quote by hand"));
        }
    }
    Ok(())
}

/// `text` has the file's own line endings, and keeps them. The citations are in order.
fn corrected(text: &str, citations: &[&Citation<'_>], done: &mut Vec<String>) -> String {
    let unified = unify_newlines(text.to_owned());
    // Where each CRLF stands in the unified text, in which it is one byte shorter.
    let shortened: Vec<usize> =
        text.match_indices("\r\n").enumerate().map(|(earlier, (at, _))| at - earlier).collect();
    let in_text = |offset: usize| offset + shortened.partition_point(|at| *at < offset);
    let mut out = String::new();
    let mut copied = 0;
    for Citation { annotation, correct_words, .. } in citations {
        if let (Target::Quote(quote), Some(words)) = (&annotation.target, correct_words)
            && let Some(Correction { span, replacement }) = correction(quote, words, &unified)
            && let Some(before) = text.get(copied..in_text(span.start))
        {
            out.extend([before, &replacement]);
            copied = in_text(span.end);
            done.push(format!("{}: {}", annotation.place, diff::words(&quote.words, words)));
        }
    }
    out + &text[copied..]
}
