//! `update`: writing the stale pages, and with `--run` the stale copies.

use super::Workspace;
use super::copies::{Renewal, renewals};
use crate::base::finding::{Code, Finding, Fix, Refusal, Result};
use crate::base::path::FilePath;
use crate::base::phrase::count;
use crate::config::Config;
use crate::files::output::Lock;
use crate::files::{self, Inputs};
use crate::project::Project;
use crate::render::pages::Plan;

/// What becomes of the generated files that no page produces any more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Orphans {
    Reported,
    Deleted,
}

/// What becomes of the standards and catalogues that come from a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Copies {
    Kept,
    Renewed,
}

pub struct Updated {
    pub state: Pages,
    /// The copies that were written.
    pub renewed: Vec<Renewal>,
    /// The pages that were written.
    pub written: Vec<FilePath>,
    pub removed: Vec<FilePath>,
    /// Those that are left.
    pub findings: Vec<Finding>,
}

/// How the pages stand afterwards.
pub enum Pages {
    Fresh,
    NoneConfigured,
    /// There are errors besides drift, so none was written.
    Blocked,
}

pub fn update(workspace: &Workspace, orphans: Orphans, copies: Copies) -> Result<Updated> {
    update_locked(&Lock::wait_for(&workspace.disk)?, workspace, orphans, copies)
}

/// The pages that a commit would lack.
pub fn untracked_pages(workspace: &Workspace) -> Result<Vec<FilePath>> {
    let config = Config::load(&mut Inputs::new(workspace.files()))?;
    let mut files = files::untracked(&workspace.disk).map_err(|reason| {
        Refusal::new(format!("git cannot say what it tracks: {reason}"), "leave out `--tracked`")
    })?;
    files.retain(|file| config.page.iter().any(|page| *page.output == *file));
    Ok(files)
}

/// Brings the pages in line with an edit that is saved. That edit stands whatever happens here, so this only tells.
pub(super) fn follow_edit(lock: &Lock, workspace: &Workspace, config: &Config) -> Vec<String> {
    if config.page.is_empty() {
        return Vec::new();
    }
    match update_locked(lock, workspace, Orphans::Reported, Copies::Kept) {
        Ok(Updated { state: Pages::Blocked, findings, .. }) => {
            let errors = findings.iter().filter(|finding| holds_pages_back(finding));
            vec![format!("The pages wait for {} that `mustcov check` shows.", count(errors.count(), "error"))]
        }
        Ok(Updated { written, .. }) => written.iter().map(|page| format!("Wrote {page}")).collect(),
        Err(refusal) => vec![format!("note: no page was written: {}", refusal.message)],
    }
}

fn holds_pages_back(finding: &Finding) -> bool {
    finding.is_error() && !finding.code.is_drift()
}

pub(super) fn update_locked(
    _: &Lock,
    workspace: &Workspace,
    orphans: Orphans,
    copies: Copies,
) -> Result<Updated> {
    let root = &workspace.disk;
    let renewed = match copies {
        Copies::Kept => Vec::new(),
        Copies::Renewed => {
            let mut inputs = Inputs::new(workspace.files());
            let config = Config::load(&mut inputs)?;
            if config.commands().next().is_none() {
                let help = "give a standard or a catalogue its `from`, or leave out `--run`";
                return Err(Refusal::at(
                    config.whole_file(),
                    "no standard and no registry comes from a command",
                    help,
                ));
            }
            renewals(&config, &inputs, root)?
        }
    };
    let mut batch = workspace.batch();
    let mut files = workspace.files();
    for renewal in &renewed {
        let bytes = renewal.bytes()?;
        batch.add(&renewal.path, &bytes)?;
        files = files.with(renewal.path.as_str(), bytes);
    }
    let project = Project::load(files)?;
    renewed.iter().try_for_each(|renewal| renewal.refuse_if_without_clauses(&project))?;
    let Plan { writes, mut findings } = project.plan()?;
    findings.retain(|finding| finding.code != Code::StalePage);
    if findings.iter().any(holds_pages_back) {
        // The copies are written all the same, or no clause could be given a check that replaces another.
        batch.commit()?;
        return Ok(Updated {
            state: Pages::Blocked,
            renewed,
            written: Vec::new(),
            removed: Vec::new(),
            findings,
        });
    }
    for write in &writes {
        batch.add(&write.path, &write.bytes)?;
    }
    let mut removed = Vec::new();
    if orphans == Orphans::Deleted {
        for fix in findings.iter().flat_map(Finding::fixes) {
            if let Fix::Prune(orphan) = fix {
                batch.remove(orphan)?;
                removed.push(orphan.clone());
            }
        }
        findings.retain(|finding| finding.code != Code::OrphanPage);
    }
    batch.commit()?;
    let written = writes.into_iter().map(|write| write.path).collect();
    let state = if project.config().page.is_empty() { Pages::NoneConfigured } else { Pages::Fresh };
    Ok(Updated { state, renewed, written, removed, findings })
}
