//! `mustcov init`

use std::fmt::Write;
use std::path::PathBuf;

use super::output::{BOLD, paint};
use super::{Exit, Session};
use crate::config::Keywords;
use crate::finding::{Finding, Result};
use crate::scaffold::init::{Adoption, adopt};
use crate::text::phrase::{count, list, printable};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mustcov init
  mustcov init spec/core.md spec/http.md --keywords all")]
pub struct Args {
    /// The standard's documents [default: found in this folder]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The words to track, as for `extract`
    #[arg(long, value_name = "WORDS")]
    keywords: Option<Keywords>,
}

const RECIPES: [(&str, &str); 3] = [
    ("In a Makefile", "update-masters:\n\tmustcov update\nmasters-check:\n\tmustcov check"),
    (
        "As a Rust test",
        "#[test]\nfn standard_is_covered() {\n    mustcov::assert_fresh(env!(\"CARGO_MANIFEST_DIR\"));\n}",
    ),
    ("Before a release, such as in npm's prepublishOnly", "mustcov check --release"),
];

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let given: Vec<_> = args.files.iter().map(|file| session.here.name_of(file)).collect();
    let Adoption { project, written, lowered, notes } = adopt(&session.here, &given, args.keywords.as_ref())?;
    notes.iter().for_each(|note| session.output.say(&format!("note: {note}")));
    let is_shown = |finding: &&Finding| {
        (finding.is_error() && !written.is_empty())
            || finding.code.is_fixed()
            || lowered.contains(&finding.code)
    };
    session.output.findings(&project.findings.iter().filter(is_shown).cloned().collect::<Vec<_>>());
    if written.is_empty() {
        session.output.say("Nothing was written. Fix these, and run `mustcov init` again.");
        return Ok(Exit::Errors);
    }
    let read = project.read();
    let counts = [
        (read.standards.clauses.len(), "clause"),
        (read.registry.checks.len(), "check"),
        (read.decisions.decisions.len(), "decision"),
        (read.annotations.len(), "annotation"),
    ];
    let found =
        list(counts.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)));
    let names = read
        .standards
        .standards
        .iter()
        .map(|standard| standard.name.clone())
        .chain(read.registry.sources.iter().map(ToString::to_string));
    let mut out =
        printable(&format!("Read {}: {found}.\nWrote {}.\n", list(names), list(&written))).into_owned();
    if !lowered.is_empty() {
        let _ = writeln!(
            out,
            "Until you fix them, the config lowers these errors to warnings: {}.",
            list(&lowered)
        );
    }
    if Exit::after(&project.findings) == Exit::Errors {
        session
            .output
            .styled(&(out + "The ledger that was here has drifted; `mustcov check` shows how.\n"))?;
        return Ok(Exit::Errors);
    }
    let next = if read.standards.clauses.is_empty() {
        ""
    } else {
        " Next, give the clauses their verdicts with `mustcov review`."
    };
    let _ = writeln!(out, "`mustcov check` now passes.{next}");
    for (title, lines) in RECIPES {
        let _ = writeln!(out, "\n{}\n\n{lines}", paint(BOLD, format!("{title}:")));
    }
    session.output.styled(&out).map(|()| Exit::Clean)
}
