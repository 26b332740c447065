//! The command line: one file for each command. Only this module prints, or picks an exit code.

mod accept;
mod audit;
mod check;
mod diff;
mod explain;
mod extract;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod github;
mod init;
mod list;
mod lsp;
mod migrate;
mod new;
mod options;
mod output;
mod prove;
mod report;
mod review;
mod sarif;
mod set;
mod show;
mod suggest;
mod update;

use std::ffi::OsString;
use std::fmt::Write;
use std::io::Read;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::output::Output;
use crate::base::finding::human::Extent;
use crate::base::finding::{Finding, Refusal, Result};
use crate::base::path::FilePath;
use crate::files::{Disk, Memory, SIZE_LIMIT, too_large};
use crate::project::{self, Project};
use crate::render::schema::SchemaName;

/// Joins every MUST of a standard to the checks, decisions and tests behind it, and fails when they drift apart.
#[derive(Parser)]
#[command(name = "mustcov", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Run as if started in this folder
    #[arg(short = 'C', value_name = "DIR", global = true, default_value = ".", hide_default_value = true, help_heading = GLOBAL)]
    folder: PathBuf,
    /// Show every finding and whole diffs, not just the first few
    #[arg(long, global = true, help_heading = GLOBAL)]
    all_findings: bool,
    /// When to use colour; `auto` follows the terminal and NO_COLOR
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto", help_heading = GLOBAL)]
    color: clap::ColorChoice,
}

const STDIN: &str = "-";
const GLOBAL: &str = "Global options";
const EXAMPLES: &str = "\
Examples:
  mustcov extract STANDARD.md    See the clauses of any document
  mustcov init                   Write a config, a ledger and the pages
  mustcov review                 Give each clause a verdict
  mustcov update                 Regenerate the pages
  mustcov check                  Fail if anything has drifted

`mustcov COMMAND --help` explains a command.
Exit codes: 0 clean, 1 errors were found, 2 it could not do what was asked.";

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Show the clauses of any document, and where each keyword went; needs no config
    Extract(extract::Args),
    /// Find the standard, and write a config, a ledger and the pages
    Init(init::Args),
    /// Regenerate the pages
    Update(update::Args),
    /// Fail if a verdict or a page is out of date; changes nothing
    Check(check::Args),
    /// Give clauses their verdicts, also from a sheet, or record that a ruling is applied
    Set(set::Args),
    /// Accept changes to clauses, to what their verdicts rest on, or to counts
    Accept(accept::Args),
    /// Settle the open questions one by one, at a terminal
    Review(review::Args),
    /// Rank the checks and tests that may enforce a clause
    Suggest(suggest::Args),
    /// List the clauses
    List(list::Args),
    /// Show one clause, check, ruling or decision
    Show(show::Args),
    /// Show how the obligations changed since a git revision
    Diff(diff::Args),
    /// Write all clauses, checks and findings as JSON, HTML or CSV
    Report(report::Args),
    /// Start a pack, a check, a decision, a template or a part of one
    #[command(subcommand)]
    New(new::What),
    /// Show that each check fires on its fixture, and that tests fail under their clause's breaks
    Prove(prove::Args),
    /// Run the checks on a repository, and judge it clause by clause
    Audit(audit::Args),
    /// Serve findings, verdicts and fixes to an editor, as a language server
    Lsp(lsp::Args),
    /// Bring the config and the ledger of an earlier release up to date
    Migrate,
    /// Explain a finding's code, or list them all
    Explain(explain::Args),
    /// Print the JSON Schema of the config, the ledger or the report
    Schema { name: SchemaName },
    /// Print a shell's completions
    #[command(
        after_help = "Example:\n  mustcov completions bash > ~/.local/share/bash-completion/completions/mustcov"
    )]
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Clean = 0,
    Errors = 1,
    Refused = 2,
}

/// The forms of a command whose result is text for people.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

/// What every command is given.
struct Session {
    /// Where paths on the command line start from.
    here: Disk,
    output: Output,
}

/// Runs the whole command line, and returns its exit code: 0 if clean, 1 for errors found, 2 if it could not work.
///
/// `args` start with the program's name, as [`std::env::args_os`] does. The name may be left out. It is made for a
/// process that ends soon after, so `check` does not free its memory.
pub fn run<I, T>(args: I) -> ExitCode
where
    I: IntoIterator<Item = T>,
    T: Into<OsString>,
{
    let mut args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    let is_argument = |first: &str| first.starts_with('-') || Command::has_subcommand(first);
    if args.first().is_none_or(|first| first.to_str().is_some_and(is_argument)) {
        args.insert(0, "mustcov".into());
    }
    let matches = help_by_task(Cli::command()).try_get_matches_from(args);
    let cli = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) => {
            // If even this cannot be printed, the exit code is all that is left.
            let _ = error.print();
            let exit = if error.use_stderr() { Exit::Refused } else { Exit::Clean };
            return exit.into();
        }
    };
    let output = Output::new(cli.color, if cli.all_findings { Extent::All } else { Extent::FirstFew });
    let result = Disk::open(&cli.folder).and_then(|here| cli.command.run(&Session { here, output }));
    let exit = result.unwrap_or_else(|refusal| {
        output.refusal(&refusal);
        Exit::Refused
    });
    exit.into()
}

impl Command {
    fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Extract(args) => extract::run(args, session),
            Self::Init(args) => init::run(&args, session),
            Self::Update(args) => update::run(&args, session),
            Self::Check(args) => check::run(&args, session),
            Self::Set(args) => set::run(args, session),
            Self::Accept(args) => accept::run(args, session),
            Self::Review(args) => review::run(&args, session),
            Self::Suggest(args) => suggest::run(&args, session),
            Self::List(args) => list::run(&args, session),
            Self::Show(args) => show::run(&args, session),
            Self::Diff(args) => diff::run(&args, session),
            Self::Report(args) => report::run(&args, session),
            Self::New(what) => new::run(what, session),
            Self::Prove(args) => prove::run(&args, session),
            Self::Audit(args) => audit::run(&args, session),
            Self::Lsp(_) => lsp::run(),
            Self::Migrate => migrate::run(session),
            Self::Explain(args) => explain::run(&args, session),
            Self::Schema { name } => session.output.raw(&(name.text() + "\n")).map(|()| Exit::Clean),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "mustcov", &mut script);
                session.output.raw(&String::from_utf8_lossy(&script)).map(|()| Exit::Clean)
            }
        }
    }
}

impl Exit {
    fn after(findings: &[Finding]) -> Self {
        if findings.iter().any(Finding::is_error) { Self::Errors } else { Self::Clean }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

impl Session {
    /// The project's folder.
    fn root(&self) -> Result<Disk> {
        project::locate(self.here.root())
    }

    fn project(&self) -> Result<Project> {
        Project::open(&self.root()?)
    }

    /// The files from here on, and standard input as the file `-` if that is among those `given`.
    fn files_with_input(&self, given: &[PathBuf]) -> Result<Memory> {
        let files = Memory::over(self.here.clone());
        if given.iter().all(|file| file.as_os_str() != STDIN) {
            return Ok(files);
        }
        let mut bytes = Vec::new();
        let read = std::io::stdin().take(SIZE_LIMIT + 1).read_to_end(&mut bytes);
        read.map_err(|error| {
            Refusal::new(format!("cannot read standard input: {error}"), "name a file instead")
        })?;
        if bytes.len() as u64 > SIZE_LIMIT {
            Err(too_large(&FilePath::new(STDIN)))
        } else {
            Ok(files.with(STDIN, bytes))
        }
    }
}

// The text of `mustcov --help`, which lists the commands by task. clap would list them all under one heading.

const TASKS: [(&str, &[&str]); 6] = [
    ("Start", &["extract", "init"]),
    ("Keep the pages and the ledger true", &["update", "check", "lsp"]),
    ("Give verdicts", &["review", "set", "accept", "suggest"]),
    ("Look things up", &["list", "show", "diff", "report", "explain"]),
    ("Write and run checks", &["new", "prove", "audit"]),
    ("Maintain the setup", &["migrate", "schema", "completions"]),
];

pub fn help_by_task(command: clap::Command) -> clap::Command {
    let heading = command.get_styles().get_header();
    let literal = command.get_styles().get_literal();
    let width = command.get_subcommands().map(|each| each.get_name().len()).max().unwrap_or(0);
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (task, names) in TASKS {
        let _ = writeln!(template, "\n{heading}{task}:{heading:#}");
        for name in names {
            let about = command.find_subcommand(name).and_then(clap::Command::get_about);
            let about = about.map(ToString::to_string).unwrap_or_default();
            let _ = writeln!(template, "  {literal}{name:width$}{literal:#}  {about}");
        }
    }
    let _ = write!(template, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn each_command_is_under_one_task() {
        let command = super::Cli::command();
        let mut all: Vec<&str> = command.get_subcommands().map(clap::Command::get_name).collect();
        let mut listed = TASKS.map(|(_, names)| names).concat();
        all.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, all);
    }
}
