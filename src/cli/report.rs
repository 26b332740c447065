//! `mustcov report`

use std::path::PathBuf;

use super::{Exit, Session};
use crate::finding::{Refusal, Result};
use crate::inputs::Files;
use crate::outputs::Batch;
use crate::pages;
use crate::project::Project;
use crate::report::{csv, html};
use crate::views::report::Report;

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
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ReportFormat {
    Json,
    Html,
    Csv,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let (root, here) = (session.root()?, &session.here);
    let project = Project::open(&root)?;
    let target = args.output.as_ref().map(|path| here.name_of(path)).filter(|path| path.as_str() != "-");
    let by_extension =
        target.as_ref().and_then(|path| clap::ValueEnum::from_str(path.extension(), true).ok());
    let report = || Report::new(&project.coverage, &project.findings);
    let text = match (args.format.or(by_extension).unwrap_or(ReportFormat::Json), &target) {
        (ReportFormat::Json, None) => return session.output.document(report()).map(|()| Exit::Clean),
        (ReportFormat::Json, Some(_)) => serde_json::to_string_pretty(&report()).unwrap_or_default() + "\n",
        (ReportFormat::Html, _) => html::report(&project.coverage, &project.findings)?,
        (ReportFormat::Csv, _) => csv::clauses(&project.coverage)?,
    };
    let Some(target) = target else { return session.output.raw(&text).map(|()| Exit::Clean) };
    let real = root.name_of(&here.full_path(&here.resolve(&target)));
    if pages::protected_paths(project.config(), project.inputs()).contains(&real) {
        return Err(Refusal::new(
            format!("the output `{target}` is also an input"),
            "write the report to a file of its own",
        ));
    }
    let mut batch = Batch::new(here);
    batch.add_anywhere(&target, text.as_bytes())?;
    batch.commit()?;
    session.output.say(&format!("Wrote {target}"));
    Ok(Exit::Clean)
}
