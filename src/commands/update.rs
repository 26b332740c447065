//! `update`: writing the stale pages, and with `--run` the stale catalogues.

use super::Workspace;
use super::catalogues::{Renewal, renewals};
use crate::base::finding::{Code, Finding, Fix, Refusal, Result};
use crate::base::path::FilePath;
use crate::config::Config;
use crate::files::Inputs;
use crate::files::output::Lock;
use crate::project::Project;
use crate::render::pages::Plan;

/// What becomes of the generated files that no page produces any more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Orphans {
    Reported,
    Deleted,
}

/// What becomes of the catalogues that come from a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Catalogues {
    Kept,
    Renewed,
}

pub struct Updated {
    pub state: Pages,
    /// The catalogues that were written.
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

pub fn update(workspace: &Workspace, orphans: Orphans, catalogues: Catalogues) -> Result<Updated> {
    update_locked(&Lock::wait_for(&workspace.disk)?, workspace, orphans, catalogues)
}

pub(super) fn update_locked(
    _: &Lock,
    workspace: &Workspace,
    orphans: Orphans,
    catalogues: Catalogues,
) -> Result<Updated> {
    let root = &workspace.disk;
    let renewed = match catalogues {
        Catalogues::Kept => Vec::new(),
        Catalogues::Renewed => {
            let mut inputs = Inputs::new(workspace.files());
            let config = Config::load(&mut inputs)?;
            if config.catalogue_commands().next().is_none() {
                let help = "give a catalogue its `from`, or leave out `--run`";
                return Err(Refusal::at(config.whole_file(), "no registry comes from a command", help));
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
    let Plan { writes, mut findings } = project.plan()?;
    findings.retain(|finding| finding.code != Code::StalePage);
    if findings.iter().any(|finding| finding.is_error() && !finding.code.is_drift()) {
        // The catalogues are written all the same, or no clause could be given a check that replaces another.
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
