//! `mustcov diff`

use std::path::PathBuf;

use super::{Exit, Session};
use crate::base::finding::Result;
use crate::commands::diff;
use crate::commands::diff::Baseline;
use crate::project::Project;

#[derive(clap::Args)]
#[command(after_help = "It compares an earlier state with the files as they are now.

Examples:
  mustcov diff v1.0 >> RELEASE-NOTES.md
  mustcov diff origin/main...            What this branch has changed
  mustcov diff --ledger                  What has changed since it was judged
  mustcov diff --from ../spec-1.0")]
pub struct Args {
    #[command(flatten)]
    since: Since,
    #[arg(long, default_value = "markdown")]
    format: DiffFormat,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Since {
    /// A commit, a branch or a tag; `REV...` is where this branch left it
    #[arg(value_name = "REV")]
    revision: Option<String>,
    /// The wording that the ledger has on record; this needs no git
    #[arg(long)]
    ledger: bool,
    /// Another copy of the standard: a document, or a folder of them
    #[arg(long, value_name = "PATH")]
    from: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DiffFormat {
    #[value(alias = "human")]
    Markdown,
    Json,
}

pub fn run(Args { since, format }: &Args, session: &Session) -> Result<Exit> {
    let baseline = match (&since.revision, &since.from) {
        (Some(revision), _) => Baseline::Revision(revision.clone()),
        (None, Some(path)) => {
            Baseline::Copy { path: session.here.root().join(path), name: path.display().to_string() }
        }
        (None, None) => Baseline::Ledger,
    };
    let root = session.root()?;
    let diff = diff::diff(&Project::open(&root)?, &root, &baseline)?;
    for note in &diff.notes {
        session.output.say(&format!("note: {note}"));
    }
    match format {
        DiffFormat::Markdown => session.output.raw(&diff.markdown)?,
        DiffFormat::Json => session.output.json(diff.json)?,
    }
    Ok(Exit::Clean)
}
