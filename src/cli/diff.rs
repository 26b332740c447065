//! `mustcov diff`

use std::sync::Arc;

use serde_json::json;

use super::{Exit, Session};
use crate::changes;
use crate::changes::Version;
use crate::config::FILE_NAME;
use crate::finding::{Refusal, Result};
use crate::inputs::{Files, Memory, Revision};
use crate::path::FilePath;
use crate::project::Project;
use crate::report::changelog;

#[derive(clap::Args)]
#[command(after_help = "It compares the revision with the files as they are now.

Examples:
  mustcov diff origin/main
  mustcov diff v1.0 >> RELEASE-NOTES.md")]
pub struct Args {
    /// A commit, a branch or a tag
    #[arg(value_name = "REV")]
    revision: String,
    #[arg(long, default_value = "markdown")]
    format: DiffFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DiffFormat {
    #[value(alias = "human")]
    Markdown,
    Json,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let root = session.root()?;
    let (new, revision) = (Project::open(&root)?, Arc::new(Revision::open(&root, &args.revision)?));
    let then = |refusal: Refusal| Refusal {
        message: format!("at the revision `{}`, {}", args.revision, refusal.message),
        ..refusal
    };
    let config = FilePath::new(FILE_NAME);
    let is_before_adoption = revision.kind(&config).is_none();
    let old = match revision.kind(&config) {
        Some(_) => Project::load(revision),
        None => Project::load_standards(Arc::new(
            Memory::over(revision).with(FILE_NAME, root.read(&config)?.unwrap_or_default()),
        )),
    };
    if is_before_adoption {
        session.output.say(&format!(
            "note: `{}` has no `{FILE_NAME}` here, so its standards are read with today's",
            args.revision
        ));
    }
    let old = old.map_err(then)?;
    let (old_widened, new_widened) = (old.widened_standards()?, new.widened_standards()?);
    let changes = changes::between(
        Version { coverage: &old.coverage, widened: &old_widened },
        Version { coverage: &new.coverage, widened: &new_widened },
    );
    let views = changelog::views(&changes, &old.coverage, &new.coverage);
    match args.format {
        DiffFormat::Markdown => {
            session.output.raw(&changelog::markdown(&args.revision, &views, &old.coverage, &new.coverage)?)?
        }
        DiffFormat::Json => session.output.json(json!({ "revision": args.revision, "changes": views }))?,
    }
    Ok(Exit::Clean)
}
