//! `mustcov explain`

use serde::Serialize;
use serde_json::json;

use super::output::{BOLD, FAINT, NAME, paint};
use super::{Exit, Format, Session};
use crate::base::finding::{Code, Result, Source};
use crate::base::path::FilePath;
use crate::sources::registry::check_file;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mustcov explain
  mustcov explain changed-clause")]
pub struct Args {
    /// The code in a finding's brackets [default: list them all]
    code: Option<Code>,
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Serialize)]
struct Explanation {
    code: Code,
    /// The default, which `[findings]` can change.
    level: &'static str,
    summary: &'static str,
    why: String,
    passes: String,
    remedy: &'static str,
}

/// The check files behind mustcov's own audit master list.
const REFERENCE: &str = concat!(
    include_str!("../../standard/checks/01-account.md"),
    include_str!("../../standard/checks/02-ledger.md"),
    include_str!("../../standard/checks/03-rulings.md"),
    include_str!("../../standard/checks/04-registry.md"),
    include_str!("../../standard/checks/05-evidence.md"),
    include_str!("../../standard/checks/06-pages.md"),
    include_str!("../../standard/checks/07-runner.md"),
);

pub fn run(args: &Args, session: &Session) -> Result<Exit> {
    let explanations = match args.code {
        Some(code) => explain(&[code]),
        None => explain(Code::ALL),
    };
    let each = explanations.iter();
    match (args.format, args.code) {
        (Format::Json, _) => session.output.json(json!({ "codes": explanations }))?,
        (Format::Human, Some(_)) => session.output.styled(&each.map(in_full).collect::<String>())?,
        (Format::Human, None) => session.output.styled(&each.map(in_one_line).collect::<String>())?,
    }
    Ok(Exit::Clean)
}

fn explain(codes: &[Code]) -> Vec<Explanation> {
    let reference = check_file::read(&Source::new(FilePath::default(), REFERENCE.to_owned())).checks;
    let explanation = |code: Code| {
        let described = reference.iter().find(|check| check.id == code.name());
        Explanation {
            code,
            level: code.default_policy().name(),
            summary: code.summary(),
            why: described.and_then(|check| check.why.clone()).unwrap_or_default(),
            passes: described.and_then(|check| check.passes.clone()).unwrap_or_default(),
            remedy: code.remedy(),
        }
    };
    codes.iter().copied().map(explanation).collect()
}

fn in_one_line(Explanation { code, level, summary, .. }: &Explanation) -> String {
    let code = paint(NAME, format_args!("{code:<20}"));
    let level = paint(FAINT, format_args!("{level:<5}"));
    format!("{code}  {level}  {summary}\n")
}

fn in_full(Explanation { code, level, summary, why, passes, remedy }: &Explanation) -> String {
    let change =
        if code.is_fixed() { "it cannot be lowered" } else { "`[findings]` in the config can change that" };
    let paragraphs = [
        paint(BOLD, format_args!("{code}: {summary}")),
        why.clone(),
        format!("It is clear when {passes}"),
        format!("To fix it, {remedy}."),
        format!("Its level is `{level}`; {change}."),
    ];
    paragraphs.join("\n\n") + "\n"
}
