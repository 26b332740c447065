//! `diff`: how the obligations changed since a git revision, the ledger's record or another copy.

mod baseline;
mod bullets;
mod changelog;
mod changes;
mod history;
mod parts;

use std::path::PathBuf;

use serde_json::{Value, json};

use self::baseline::OnRecord;
use self::changelog::{Changelog, Compared};
use self::changes::Version;
use self::parts::PartChange;
use crate::base::finding::{Refusal, Result};
use crate::files::Disk;
use crate::project::Project;
use crate::render::template::markdown;
use crate::sources::standard::Standards;
pub use history::History;

/// What today's files are compared with.
pub enum Baseline {
    Revision(String),
    Ledger,
    /// A document, or a folder of them.
    Copy {
        path: PathBuf,
        /// What the user called it.
        name: String,
    },
}

pub struct Diff {
    pub markdown: String,
    pub json: Value,
    /// What a person should know of how the old side was read.
    pub notes: Vec<String>,
}

/// The project at another time, or with other documents.
struct Earlier {
    project: Project,
    notes: Vec<String>,
}

pub fn diff(project: &Project, root: &Disk, baseline: &Baseline) -> Result<Diff> {
    let Earlier { project: earlier, notes } = match baseline {
        Baseline::Revision(name) => baseline::at_revision(project, root, name)?,
        Baseline::Copy { path, name } => baseline::with_copy(project, root, path, name)?,
        Baseline::Ledger => return diff_from_ledger(project),
    };
    let standards = &earlier.sources().standards;
    let widened = standards.widened()?;
    Ok(Diff {
        notes,
        ..diff_from(project, version(&earlier, &widened), parts::between(&earlier, project), baseline)?
    })
}

fn diff_from_ledger(project: &Project) -> Result<Diff> {
    let ledger = &project.sources().ledger;
    if ledger.entries.is_empty() {
        let message = format!("`{}` has no clause on record", ledger.path());
        return Err(Refusal::new(message, "record today's wording with `mustcov accept --new`"));
    }
    let on_record = OnRecord::of(project.sources())?;
    diff_from(
        project,
        on_record.version(&on_record.clauses()),
        parts::since_record(project),
        &Baseline::Ledger,
    )
}

fn diff_from(
    project: &Project,
    old: Version<'_>,
    changed: Vec<PartChange>,
    baseline: &Baseline,
) -> Result<Diff> {
    let standards = &project.sources().standards;
    let widened = standards.widened()?;
    let (since, revision, compared) = match baseline {
        Baseline::Revision(name) => (markdown::code(name), Some(name), Compared::Revision),
        Baseline::Copy { name, .. } => (format!("the copy {}", markdown::code(name)), None, Compared::Copy),
        Baseline::Ledger => ("the wording on record".to_owned(), None, Compared::Record),
    };
    let changelog = Changelog::between(old, version(project, &widened), changed, compared);
    Ok(Diff {
        markdown: changelog.markdown(&since)?,
        json: json!({ "revision": revision, "changes": changelog.views() }),
        notes: Vec::new(),
    })
}

fn version<'a>(project: &'a Project, widened: &'a Standards) -> Version<'a> {
    Version { standards: &project.sources().standards, clauses: &project.coverage().clauses, widened }
}
