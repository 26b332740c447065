//! `mustcov explain`

use std::fmt::Write;

use serde::Serialize;
use serde_json::json;

use super::output::{BOLD, FAINT, NAME, paint};
use super::{Exit, Format, Session};
use crate::finding::{Code, Result, Source};
use crate::path::FilePath;
use crate::registry::check_file;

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
    let described = check_file::read(&Source::new(FilePath::default(), REFERENCE.to_owned())).checks;
    let explanations =
        Code::ALL.iter().copied().filter(|code| args.code.is_none_or(|wanted| wanted == *code)).map(|code| {
            let texts = described
                .iter()
                .find(|check| check.id == code.name())
                .and_then(|check| check.why.clone().zip(check.passes.clone()));
            let (why, passes) = texts.unwrap_or_default();
            Explanation {
                code,
                level: code.default_policy().name(),
                summary: code.summary(),
                why,
                passes,
                remedy: code.remedy(),
            }
        });
    let explanations: Vec<Explanation> = explanations.collect();
    if args.format == Format::Json {
        return session.output.json(json!({ "codes": explanations })).map(|()| Exit::Clean);
    }
    let mut out = String::new();
    for Explanation { code, level, summary, why, passes, remedy } in explanations {
        let _ = if args.code.is_none() {
            writeln!(
                out,
                "{}  {}  {summary}",
                paint(NAME, format_args!("{code:<20}")),
                paint(FAINT, format_args!("{level:<5}"))
            )
        } else {
            let change = if code.is_fixed() {
                "it cannot be lowered"
            } else {
                "`[findings]` in the config can change that"
            };
            let title = paint(BOLD, format_args!("{code}: {summary}"));
            writeln!(
                out,
                "{title}\n\n{why}\n\nIt is clear when {passes}\n\nTo fix it, {remedy}.\n\nIts level is `{level}`; {change}."
            )
        };
    }
    session.output.styled(&out).map(|()| Exit::Clean)
}
