//! `mustcov audit`

use std::path::PathBuf;

use serde_json::json;

use super::gate::GateFormat;
use super::output::views;
use super::{Exit, Session, audit_text, github, sarif};
use crate::base::finding::Result;
use crate::commands::audit_outline::AuditFormat;
use crate::commands::report::Destination;
use crate::commands::runner::Scope;
use crate::commands::tools::Audited;
use crate::files::Disk;
use crate::project::Project;
use crate::project::check::Strictness;

#[derive(clap::Args)]
#[command(
    after_help = "It starts the commands that `[tools]` names, so run it only with a config that you trust.

Examples:
  mustcov audit ../some-repository
  mustcov audit . --release
  mustcov audit . -o audit.html
  mustcov audit . --format sarif > audit.sarif"
)]
pub struct Args {
    /// The repository to examine
    #[arg(value_name = "DIR")]
    target: PathBuf,
    /// Fail if a check that applies could not be run, or a cited one is gone
    #[arg(long)]
    release: bool,
    /// Write a report by area and severity to this .md or .html file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    scope: Scope,
    #[arg(long, default_value = "human")]
    format: GateFormat,
}

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let output = session.output;
    let root = session.root()?;
    let project = Project::open(&root)?;
    let target = Disk::open(&session.here.root().join(&args.target))?;
    let report_file = args.output.as_ref().map(|path| session.here.name_of(path));
    let report_format = report_file.as_ref().map(AuditFormat::of).transpose()?;
    let progress = |done, total| output.progress("Auditing", done, total);
    let strictness = if args.release { Strictness::Release } else { Strictness::AsConfigured };
    let audited = project.audit(&root, &target, &args.scope, strictness, &progress)?;
    let audit = &audited.audit;
    let findings = audited.all_findings();
    let outline = project.audit_outline(audit);
    if let Some((file, format)) = report_file.as_ref().zip(report_format) {
        project.write_audit(
            &outline,
            &target,
            format,
            Destination { root: &root, here: &session.here, file },
        )?;
        output.say(&format!("Wrote {file}"));
    }
    match args.format {
        GateFormat::Json => output.json(json!({
            "score": outline.score,
            "results": audit.checks,
            "verdicts": audit.clauses.raw,
            "findings": views(&findings),
        }))?,
        GateFormat::Github => output.raw(&as_github(&audited, &root, &target))?,
        GateFormat::Sarif => output.document(as_sarif(&audited, &target))?,
        GateFormat::Human => {
            output.findings(&audit.findings);
            output.styled(&match report_file {
                Some(_) => audit_text::totals(audit, outline.score),
                None => audit_text::whole(audit, &outline, output.extent),
            })?;
        }
    }
    Ok(Exit::after(&findings))
}

/// The audit's own findings are about the project's files, and the violations about the target's.
fn as_github(audited: &Audited<'_>, root: &Disk, target: &Disk) -> String {
    github::commands(&audited.audit.findings, &root.within_repository())
        + &github::commands(&audited.violations_in_files(), &target.within_repository())
}

fn as_sarif(audited: &Audited<'_>, target: &Disk) -> serde_json::Value {
    let findings = audited.violations_in_files();
    let rules =
        audited.violations.iter().map(|violation| sarif::Rule::of_check(violation.check, violation.severity));
    let results: Vec<_> = rules.zip(&findings).collect();
    sarif::with_notifications(sarif::log(&results, &target.within_repository()), &audited.audit.findings)
}
