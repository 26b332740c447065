//! `mustcov report`

use std::path::PathBuf;

use super::options::Results;
use super::{Exit, Session};
use crate::base::finding::Result;
use crate::commands::report;
use crate::commands::report::{Destination, ReportFormat};
use crate::project::Project;

#[derive(clap::Args)]
#[command(after_help = "It exits 0 even if the join has errors; they are part of the report.

Examples:
  mustcov report -o coverage.html
  mustcov report --format json | jq '.clauses[] | select(.disposition == \"gap\")'")]
pub struct Args {
    /// [default: the extension of the output, or else json]
    #[arg(long)]
    format: Option<ReportFormat>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    results: Results,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let root = session.root()?;
    let project = args.results.join(Project::open(&root)?, session)?;
    let target =
        args.output.as_ref().map(|path| session.here.name_of(path)).filter(|path| path.as_str() != "-");
    let by_extension =
        target.as_ref().and_then(|path| clap::ValueEnum::from_str(path.extension(), true).ok());
    match (args.format.or(by_extension).unwrap_or(ReportFormat::Json), target) {
        (ReportFormat::Json, None) => session.output.document(project.report())?,
        (format, None) => session.output.raw(&report::text(&project, format)?)?,
        (format, Some(target)) => {
            report::write(&project, format, Destination { root: &root, here: &session.here, file: &target })?;
            session.output.say(&format!("Wrote {target}"));
        }
    }
    Ok(Exit::Clean)
}
