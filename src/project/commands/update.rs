//! `update`: writing the stale pages.

use crate::finding::{Code, Finding, Fix, Result};
use crate::inputs::Disk;
use crate::outputs::{Batch, Lock};
use crate::pages::Plan;
use crate::path::FilePath;
use crate::project::Project;

/// What becomes of the generated files that no page produces any more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Orphans {
    Reported,
    Deleted,
}

pub struct Updated {
    pub state: Pages,
    pub written: Vec<FilePath>,
    pub removed: Vec<FilePath>,
    /// Those that are left.
    pub findings: Vec<Finding>,
}

/// How the pages stand afterwards.
pub enum Pages {
    Fresh,
    NoneConfigured,
    /// There are errors besides drift, so nothing was written.
    Blocked,
}

pub fn update(root: &Disk, orphans: Orphans) -> Result<Updated> {
    let _lock = Lock::wait_for(root)?;
    let project = Project::open(root)?;
    let Plan { writes, mut findings } = project.plan()?;
    findings.retain(|finding| finding.code != Code::StalePage);
    if findings.iter().any(|finding| finding.is_error() && !finding.code.is_drift()) {
        return Ok(Updated { state: Pages::Blocked, written: Vec::new(), removed: Vec::new(), findings });
    }
    let mut batch = Batch::new(root);
    for write in &writes {
        batch.add(&write.path, &write.bytes)?;
    }
    batch.commit()?;
    let mut removed = Vec::new();
    if orphans == Orphans::Deleted {
        for fix in findings.iter().flat_map(Finding::fixes) {
            if let Fix::Prune(orphan) = fix {
                Batch::remove(root, orphan)?;
                removed.push(orphan.clone());
            }
        }
        findings.retain(|finding| finding.code != Code::OrphanPage);
    }
    let written = writes.into_iter().map(|write| write.path).collect();
    let state = if project.config().page.is_empty() { Pages::NoneConfigured } else { Pages::Fresh };
    Ok(Updated { state, written, removed, findings })
}
