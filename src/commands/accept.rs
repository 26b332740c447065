//! `accept`, and the editing of the ledger and the gate. Each operation returns what it did, a line for each thing.

use foldhash::HashSet;

use super::edit::{Edit, GateEdit, Sweep};
use super::workspace::Workspace;
use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::config::Counted;
use crate::files;
use crate::files::outputs::{Batch, Lock};
use crate::project::Project;
use crate::sources::ledger::Entry;

/// What a person accepts. The default is nothing.
#[derive(Default)]
pub struct Acceptance {
    /// Of clauses, checks, rulings and sections.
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

pub fn accept(
    workspace: &Workspace,
    Acceptance { ids, sweeps, bounds, quotes }: &Acceptance,
) -> Result<Vec<String>> {
    let change = |project: &Project, edit: &mut Edit<'_>| {
        project.refuse_blind_sweep(sweeps)?;
        let named: HashSet<&str> = ids.iter().filter_map(|id| project.coverage().in_full(id).ok()).collect();
        project.refuse_unread("this would drop", |entry| {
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
    let _lock = Lock::wait_for(&workspace.disk)?;
    let project = workspace.load()?;
    let mut edit = project.edit();
    change(&project, &mut edit)?;
    let mut batch = workspace.batch();
    let mut edited = None;
    if !edit.done.is_empty() {
        let path = &project.config().ledger;
        let bytes = project.ledger_bytes(&edit)?;
        batch.add(path, &bytes)?;
        if bounds == Bounds::Renewed {
            edited = Some(Project::load(workspace.files().with(path.as_str(), bytes))?);
        }
    }
    let mut done = edit.done;
    if bounds == Bounds::Renewed {
        done.extend(edited.as_ref().unwrap_or(&project).renew_bounds(&mut batch)?);
    }
    if quotes == Quotes::Corrected {
        done.extend(project.correct_quotes(workspace.files(), &mut batch)?);
    }
    batch.commit()?;
    Ok(done)
}

impl Project {
    pub fn edit(&self) -> Edit<'_> {
        Edit::new(self.read(), self.coverage())
    }

    /// The bytes of the edited ledger, with the byte-order mark and the line endings that the file has.
    pub fn ledger_bytes(&self, edit: &Edit<'_>) -> Result<Vec<u8>> {
        self.inputs.rewritten(&self.config().ledger, &edit.ledger_text()?)
    }

    fn renew_bounds(&self, batch: &mut Batch<'_>) -> Result<Vec<String>> {
        if self.config().bounds.is_empty() {
            let help =
                "add a `[gate]` with `max = { gap = 0 }` or `min = { enforced = 0 }`, and run this again";
            return Err(Refusal::at(
                self.config().whole_file(),
                "the config has no ceiling and no floor",
                help,
            ));
        }
        self.refuse_broken_account("accepted in bulk")?;
        // Some findings come only with the pages, which are not made unless a ceiling counts findings.
        let counts_findings =
            self.config().bounds.iter().any(|bound| matches!(bound.counted, Counted::Findings(_)));
        let findings = if counts_findings { &self.plan()?.findings } else { &self.findings };
        let gate = self.gate(findings);
        let GateEdit { text, mut done } = GateEdit::new(self.config(), &gate);
        let has_moved = text != self.config().text();
        if let Some(clause) = gate.first_unsettled() {
            let message = format!("the counts of clauses are not final while `{}` is pending", clause.id);
            if !has_moved {
                let help = "settle what `mustcov check` reports of it; for a new clause, `--new` does that";
                return Err(Refusal::at(clause.place(), message, help));
            }
            done.push(format!("note: {message}, so their bounds stay"));
        }
        if has_moved {
            let path = FilePath::new(files::CONFIG_FILE);
            batch.add(&path, &self.inputs.rewritten(&path, &text)?)?;
        }
        Ok(done)
    }

    /// The clauses of a file that was not read only seem to be gone. `harm` is what would befall the entries at stake.
    pub(super) fn refuse_unread(&self, harm: &str, is_at_stake: impl Fn(&Entry) -> bool) -> Result<()> {
        let Some(unread) = &self.first_unread else { return Ok(()) };
        let read: HashSet<&FilePath> = self.documents().collect();
        let Some(entry) = self
            .coverage()
            .stale_entries
            .iter()
            .find(|entry| !read.contains(&entry.file) && is_at_stake(entry))
        else {
            return Ok(());
        };
        let message =
            format!("{harm} the entries of `{}`, which may only be unread: {}", entry.file, unread.message);
        Err(Refusal::at(unread.place.clone(), message, unread.remedy()))
    }

    /// While the standard is misread, a clause that seems to be gone may only be hidden, as by a stray fence.
    fn refuse_blind_sweep(&self, sweeps: &[Sweep]) -> Result<()> {
        let coverage = self.coverage();
        if sweeps.contains(&Sweep::Changed)
            && coverage.clauses.is_empty()
            && !coverage.stale_entries.is_empty()
        {
            let message = "the standard has no clause now, so this would drop every entry";
            return Err(Refusal::new(message, "restore the standard; to start again, delete the ledger"));
        }
        if sweeps.is_empty() { Ok(()) } else { self.refuse_broken_account("accepted in bulk") }
    }

    /// `undone` is what is not done, such as "migrated".
    pub(super) fn refuse_broken_account(&self, undone: &str) -> Result<()> {
        let Some(error) = self.findings.iter().find(|finding| finding.code.is_fixed()) else { return Ok(()) };
        let message = format!("nothing is {undone} while the account has an error: {}", error.message);
        Err(Refusal::at(error.place.clone(), message, error.remedy()))
    }
}
