//! Running the checks' probes and tools, on their fixtures or on a repository, and running tests. Only `prove`, `audit`, `init` and `--run` come here.
#![expect(
    clippy::disallowed_types,
    clippy::disallowed_methods,
    reason = "it lays out fixtures, starts tools and times them"
)]

pub mod fixture;
pub mod invocation;
pub mod model;
pub mod output;
pub mod probe;
pub mod process;
pub mod sarif;
pub mod scratch;
pub mod signals;
pub mod testing;
pub mod trial;
#[cfg(unix)]
mod unix;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashSet;
use serde::Serialize;

use crate::base::finding::{Code, Finding, Place, Refusal, Result};
use crate::base::path::FilePath;
use crate::base::{parallel, spelling};
use crate::config::{FromCommand, MODEL, Tool, ToolArgument};
use crate::files::{Decoded, Disk, Encoding};
use crate::project::{Project, Strictness};
use crate::sources::registry::Check;

pub struct Runner<'a> {
    pub project: &'a Project,
    /// The project's folder.
    pub root: &'a Disk,
    /// Those to run.
    pub checks: Vec<&'a Check>,
    pub strictness: Strictness,
    jobs: Option<NonZeroUsize>,
    progress: Progress<'a>,
}

/// What `prove` and `audit` run, and how.
#[derive(clap::Args)]
pub struct Scope {
    /// Run only this check; repeatable
    #[arg(long = "check", value_name = "ID")]
    pub checks: Vec<String>,
    /// How many tools may run at once [default: one for each core]
    #[arg(long, short)]
    pub jobs: Option<NonZeroUsize>,
}

/// It is called with the runs that are done, and the number of all.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Something that a tool found.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct ToolFinding {
    /// Relative to the folder examined.
    pub file: Option<FilePath>,
    pub line: Option<usize>,
    pub message: String,
    /// The rule or check that the tool named.
    pub rule: Option<String>,
}

impl<'a> Runner<'a> {
    pub fn new(
        project: &'a Project,
        root: &'a Disk,
        scope: &Scope,
        strictness: Strictness,
        progress: Progress<'a>,
    ) -> Result<Self> {
        let registry = &project.sources().registry;
        if let Some(unknown) = scope.checks.iter().find(|id| registry.position(id).is_none()) {
            let help = spelling::suggest(unknown, registry.ids(), "name a check of the registry");
            return Err(Refusal::new(format!("the registry has no check `{unknown}`"), help));
        }
        let checks = registry.checks.iter().filter(|check| scope.includes(check)).collect();
        Ok(Self { project, root, checks, strictness, jobs: scope.jobs, progress })
    }

    /// A run's own findings, and those of `check` that make its result mean less: a cited check that
    /// is gone did not run, and one that takes the findings of others may have fired for their sake.
    pub fn with_doubts(&self, own: Vec<Finding>) -> Vec<Finding> {
        let places: HashSet<_> =
            self.checks.iter().map(|check| (check.place.file(), check.place.span())).collect();
        let doubts = self.project.findings.iter().filter(|Finding { code, place, .. }| match code {
            Code::UnknownCheck => true,
            Code::SharedRule => places.contains(&(place.file(), place.span())),
            _ => false,
        });
        self.strictness.apply(doubts.cloned().chain(self.project.at_their_levels(own)).collect())
    }

    pub fn threads(&self) -> NonZeroUsize {
        self.jobs.unwrap_or_else(parallel::core_count)
    }

    /// Works through the items in parallel. The results are in the items' order.
    pub fn each<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Result<Vec<R>> {
        let done = AtomicUsize::new(0);
        let work_and_count = |item: &T| {
            let result = work(item);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
            result
        };
        signals::watch(|| {
            (self.progress)(0, items.len());
            parallel::map_on(self.threads(), items, work_and_count)
        })
    }
}

/// What the command prints in the project's folder. An error completes a sentence that starts with the command.
pub fn printed_by(settings: &FromCommand, root: &Disk) -> Result<String, String> {
    let Some(program) = locate(&settings.program, root) else {
        return Err(format!("could not be run: `{}` is not installed", settings.program));
    };
    let mut command = Command::new(program);
    command.args(&settings.arguments).current_dir(root.root()).env("PWD", root.root());
    let finished = process::run(command, None, settings.timeout).map_err(|failure| failure.to_string())?;
    match output::exit_code(&finished)? {
        0 => match output::printed(&finished)? {
            Decoded { encoding: Encoding::Invalid(line), .. } => {
                Err(format!("printed a line {line} that is not valid UTF-8"))
            }
            Decoded { text, .. } => Ok(text),
        },
        code => Err(output::with_its_words(format!("exited with {code}"), &finished)),
    }
}

/// For a check that gave no answer, or none that counts.
pub fn failure(check: &Check, message: String) -> Finding {
    let finding = Finding::new(Code::ToolError, check.place.clone(), message);
    if check.details.probe.decides() {
        finding.help("correct the expression, or the file that it could not read")
    } else {
        finding
    }
}

impl Scope {
    pub fn includes(&self, check: &Check) -> bool {
        self.checks.is_empty() || self.checks.iter().any(|id| id == check.id.as_str())
    }
}

impl ToolFinding {
    pub fn place(&self) -> Place {
        let file = self.file.clone().unwrap_or_default();
        match self.line {
            None | Some(0) => Place::File(file),
            Some(line) => Place::Line(file, line),
        }
    }
}

// Which tool serves a check, and where its program is.

/// A tool of the config, whose program was found.
pub struct InstalledTool<'a> {
    pub name: &'a str,
    pub settings: &'a Tool,
    pub program: PathBuf,
}

impl<'a> Runner<'a> {
    /// The check's own tool, or why it cannot be run.
    pub(super) fn tool_for(&self, check: &'a Check) -> Result<InstalledTool<'a>, String> {
        self.installed(check.tool_name().ok_or("it names no tool")?, check)
    }

    pub(super) fn fallback_for(&self, check: &'a Check) -> Option<InstalledTool<'a>> {
        self.installed(check.details.fallback.as_deref()?, check).ok()
    }

    fn installed(&self, name: &'a str, check: &Check) -> Result<InstalledTool<'a>, String> {
        let Some(settings) = self.project.sources().config.tools.get(name) else {
            return Err(format!("`[tools.{name}]` is not configured"));
        };
        if name == MODEL && check.details.instruction.is_none() {
            return Err("it has no instruction for the model".to_owned());
        }
        let Some(program) = locate(&settings.program, self.root) else {
            return Err(format!("`{}` is not installed", settings.program));
        };
        Ok(InstalledTool { name, settings, program })
    }
}

/// A program with a `/` in its name lies in the project, and any other on the PATH.
pub(super) fn locate(program: &str, root: &Disk) -> Option<PathBuf> {
    if program.contains(['/', '\\']) {
        let path = root.root().join(program);
        // On Windows, `node_modules/.bin/lint` stands for the `lint.cmd` beside it.
        return which::which(&path).ok().or_else(|| path.is_file().then_some(path));
    }
    let search_path = std::env::var_os("PATH")?;
    // Through a relative part of PATH, the folder under audit could supply the program.
    let mut folders = std::env::split_paths(&search_path).filter(|folder| folder.is_absolute());
    folders.find_map(|folder| which::which_in(program, Some(&folder), &folder).ok())
}

impl InstalledTool<'_> {
    pub fn is_model(&self) -> bool {
        self.name == MODEL
    }

    /// The files that the tool looks at. None if it would have nothing to look at.
    pub fn files<'f>(&self, all: &'f [FilePath]) -> Option<Vec<&'f FilePath>> {
        let glob = self.settings.files.as_ref();
        let files: Vec<&FilePath> =
            all.iter().filter(|path| glob.is_none_or(|glob| glob.matches(path))).collect();
        let needs_files = glob.is_some() || self.settings.arguments.contains(&ToolArgument::Files);
        if needs_files && files.is_empty() { None } else { Some(files) }
    }
}
