//! `mustcov set`

use std::path::PathBuf;

use super::{Exit, Session};
use crate::base::Disposition;
use crate::base::finding::Result;
use crate::base::path::FilePath;
use crate::commands::edit::Patch;
use crate::commands::selection::Scope;
use crate::commands::set::{self, Omitted, Selection};
use crate::files::Inputs;
use crate::sources::ledger::Break;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("clauses").required(true).multiple(true)
    .args(["names", "from", "section", "level", "standard", "file", "tag"])))]
#[command(
    after_help = "It replaces each clause's whole entry, on today's wording and basis, and says what that drops.

Dispositions and what they need:
  checked         --check         partial         --check or --test, and --note
  ruled           --ruling        tested          --test, or a comment that cites it
  gap             --note          house           --guard and --note
  manual          --note          not-applicable  --note
  grader-facing                   unreviewed

Examples:
  mustcov set shelf-must STANDARD.md:12 --disposition checked --check K1
  mustcov set shelf-must --amend --note 'Only the top shelf.'
  mustcov set shelf-must --amend --break src/shelf.py 'if tilt > 1:' 'if False:'
  mustcov set --section 7 --disposition not-applicable --note 'We have no gas kiln.'
  mustcov set --from verdicts.csv
  mustcov set '0002: shelves' --applied --note 'Demoted in 1.1.'"
)]
pub struct Args {
    /// Ids, their unique starts, labels or FILE:LINE; with --applied, rulings
    #[arg(value_name = "CLAUSE", conflicts_with = "Scope")]
    names: Vec<String>,
    #[command(flatten)]
    verdict: VerdictArgs,
    /// Change only what is given; an empty value clears that part
    #[arg(long, requires = "VerdictArgs")]
    amend: bool,
    /// Read verdicts from a CSV sheet with the columns `id` or `text`, and `disposition`; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["names", "Scope", "VerdictArgs", "amend", "applied"])]
    from: Option<PathBuf>,
    /// Record that this ruling has been carried out
    #[arg(long, requires = "note", conflicts_with_all = ["Scope", "amend", "disposition", "checks", "rulings", "guards", "tests", "depends", "breaks", "no_breaks"])]
    applied: bool,
    #[command(flatten)]
    scope: Scope,
}

#[derive(clap::Args)]
struct VerdictArgs {
    /// How the clause is enforced, or why it is not
    #[arg(long, short, value_name = "NAME", required_unless_present_any = ["applied", "amend", "from"])]
    disposition: Option<String>,
    /// A check that enforces it; repeatable
    #[arg(long = "check", value_name = "ID")]
    checks: Option<Vec<String>>,
    /// A ruling that it carries; repeatable
    #[arg(long = "ruling", value_name = "ID")]
    rulings: Option<Vec<String>>,
    /// A file that enforces it, relative to the config, or its lines with some words: FILE#WORDS; repeatable
    #[arg(long = "guard", value_name = "PATH")]
    guards: Option<Vec<String>>,
    /// A test of the evidence files; repeatable
    #[arg(long = "test", value_name = "NAME")]
    tests: Option<Vec<String>>,
    /// Another section, as FILE#ANCHOR, or a file that the verdict rests on; repeatable
    #[arg(long, value_name = "NAME")]
    depends: Option<Vec<String>>,
    /// An edit of the implementation that violates it, for `mustcov prove`; repeatable, and `--amend` keeps the others
    #[arg(long = "break", num_args = 3, value_names = ["FILE", "FIND", "REPLACE"], allow_hyphen_values = true)]
    breaks: Vec<String>,
    /// Drop the breaks that it has
    #[arg(long)]
    no_breaks: bool,
    /// Inline Markdown, shown on the pages
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Option<String>,
}

pub fn run(args: Args, session: &Session) -> Result<Exit> {
    let workspace = session.root()?.into();
    let VerdictArgs { disposition, checks, rulings, guards, tests, depends, breaks, no_breaks, note } =
        args.verdict;
    let as_break = |[file, find, replace]: &[String; 3]| Break {
        file: FilePath::new(file),
        find: find.clone(),
        replace: replace.clone(),
    };
    let done = if let Some(file) = &args.from {
        let inputs = Inputs::users_own(session.files_with_input(std::slice::from_ref(file))?);
        set::import(&workspace, &inputs.required(&session.here.name_of(file))?)?
    } else if args.applied {
        set::mark_applied(&workspace, &args.names, note.as_deref().unwrap_or(""))?
    } else {
        let selection =
            if args.names.is_empty() { Selection::Scope(&args.scope) } else { Selection::Names(&args.names) };
        let patch = Patch {
            disposition: disposition.as_deref().map(Disposition::from),
            checks,
            rulings,
            guards,
            tests,
            depends,
            breaks: no_breaks.then(Vec::new),
            more_breaks: breaks.as_chunks().0.iter().map(as_break).collect(),
            note,
        };
        set::set(&workspace, selection, &patch, if args.amend { Omitted::Kept } else { Omitted::Dropped })?
    };
    for line in &done {
        session.output.say(line);
    }
    Ok(Exit::Clean)
}
