//! `mustcov diff`

use serde_json::json;

use super::{Exit, Session};
use crate::config::FILE_NAME;
use crate::finding::Result;
use crate::project::{Project, ReadWith};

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

pub fn run(Args { revision, format }: &Args, session: &Session) -> Result<Exit> {
    let root = session.root()?;
    let project = Project::open(&root)?;
    let earlier = project.at_revision(&root, revision)?;
    if earlier.read_with == ReadWith::TodaysConfig {
        session.output.say(&format!(
            "note: `{revision}` has no `{FILE_NAME}` here, so its standards are read with today's"
        ));
    }
    let changelog = project.changes_since(&earlier)?;
    match format {
        DiffFormat::Markdown => session.output.raw(&changelog.markdown(revision)?)?,
        DiffFormat::Json => {
            session.output.json(json!({ "revision": revision, "changes": changelog.views() }))?
        }
    }
    Ok(Exit::Clean)
}
