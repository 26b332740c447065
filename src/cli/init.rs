//! `mustcov init`

use std::fmt::Write;
use std::path::PathBuf;

use super::{Exit, Session};
use crate::base::finding::{Code, Finding, Fix, Result};
use crate::base::phrase::{count, list, printable};
use crate::commands::accept;
use crate::commands::init::{Adoption, Given, adopt};
use crate::config::Keywords;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mustcov init
  mustcov init spec/core.md spec/http.md --keywords all
  mustcov init https://www.rfc-editor.org/rfc/rfc9000.txt")]
pub struct Args {
    /// The standard's documents. An address, Word or PDF is copied with curl, pandoc or pdftotext [default: found in this folder]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The words to track, as for `extract`
    #[arg(long, value_name = "WORDS")]
    keywords: Option<Keywords>,
}

/// The titles of more standards would fill the screen.
const MOST_NAMED: usize = 4;

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let output = session.output;
    let given = |file: &PathBuf| match file
        .to_str()
        .filter(|name| name.starts_with("http://") || name.starts_with("https://"))
    {
        Some(address) => Given::Address(address.to_owned()),
        None => Given::File(session.here.name_of(file)),
    };
    let given: Vec<_> = args.files.iter().map(given).collect();
    let adoption = adopt(&session.here, &given, args.keywords.as_ref())?;
    for note in &adoption.notes {
        output.say(&format!("note: {note}"));
    }
    output.findings(&findings_to_show(&adoption));
    if adoption.written.is_empty() {
        output.say("Nothing was written. Fix these, and run `mustcov init` again.");
        return Ok(Exit::Errors);
    }
    let exit = Exit::after(&adoption.project.findings);
    let ending = if exit == Exit::Clean {
        next_step(&adoption).to_owned()
    } else {
        "The ledger that was here has drifted; `mustcov check` shows how.\n".to_owned()
    };
    output.styled(&(summary(&adoption) + &ending))?;
    Ok(exit)
}

/// Those that stopped `init`, that it gave a ceiling, that name an unread file, or that still fail the gate.
fn findings_to_show(Adoption { project, written, ceilings, .. }: &Adoption) -> Vec<Finding> {
    let is_shown = |finding: &&Finding| {
        finding.code.is_fixed()
            || finding.code == Code::UnreadFile
            || ceilings.contains_key(&finding.code)
            || (finding.is_error() && !written.is_empty())
    };
    project.findings.iter().filter(is_shown).cloned().collect()
}

fn summary(Adoption { project, written, ceilings, tests, .. }: &Adoption) -> String {
    let sources = project.sources();
    let counts = [
        (sources.standards.clauses.len(), "clause"),
        (sources.registry.checks.len(), "check"),
        (sources.decisions.decisions.len(), "decision"),
        (*tests, "test"),
        (sources.annotations.len(), "annotation"),
    ];
    let found =
        list(counts.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)));
    let standards = sources.standards.standards.iter().map(|standard| standard.name.clone());
    let registries = sources.registry.sources.iter().map(ToString::to_string);
    let names: Vec<String> = standards.chain(registries).collect();
    let names = if names.len() > MOST_NAMED {
        count(sources.standards.standards.len(), "standard")
    } else {
        list(names)
    };
    let mut out = printable(&format!("Read {names}: {found}.\nWrote {}.\n", list(written))).into_owned();
    let inexact = accept::inexact_quotes(project).count();
    if inexact > 0 {
        let quotes = count(inexact, "quote");
        let _ = writeln!(out, "`{}` corrects {quotes} with one character off.", Fix::AcceptQuotes);
    }
    if !ceilings.is_empty() {
        let codes = list(ceilings.iter().map(|(code, number)| format!("{number} of `{code}`")));
        let _ = writeln!(
            out,
            "Ceilings in the config let today's errors pass as warnings, but no more: {codes}."
        );
    }
    out
}

fn next_step(Adoption { project, .. }: &Adoption) -> &'static str {
    if project.sources().standards.clauses.is_empty() {
        "`mustcov check` now passes.\n"
    } else {
        "`mustcov check` now passes. Next, say how each rule is enforced, with `mustcov review`.\n"
    }
}
