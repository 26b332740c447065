//! From a check and its tool to the commands that run it.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

use foldhash::HashSet;

use super::model::{self, Examined, ModelAnswer};
use super::probe::Prober;
use super::{InstalledTool, ToolFinding, output, process};
use crate::base::path::FilePath;
use crate::config::{ToolArgument, ToolOutput};
use crate::sources::registry::{Check, Registry};

/// The bytes that file names may take on one command line, well within what the system allows. For a `.cmd` program
/// on Windows, that is 8,191 characters.
const COMMAND_LINE_ROOM: usize = if cfg!(windows) { 6_000 } else { 500_000 };
/// What an argument takes besides its name: a pointer, a terminator, and perhaps a `./`.
const ARGUMENT_OVERHEAD: usize = 12;

/// All that one run depends on, so that equal runs can be made once. `{files}` is still to be filled in.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Invocation<'a> {
    tool: &'a str,
    /// The arguments of each command. A tool that takes `{rule}` has one for each of the check's rules.
    commands: Vec<Vec<Argument>>,
    /// What a model is asked.
    question: Option<String>,
}

pub struct Outcome {
    /// Everything that the tool has found, or why its answer cannot be trusted.
    pub found: Result<Vec<ToolFinding>, String>,
    /// What a model printed for each call.
    said: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Argument {
    Text(OsString),
    Files,
}

impl<'a> Invocation<'a> {
    pub fn new(tool: &InstalledTool<'a>, check: &'a Check, folder: &Path) -> Result<Self, String> {
        let rules = &check.details.rules;
        let commands = if tool.settings.takes("{rule}") && !rules.is_empty() {
            rules.iter().map(|rule| arguments(tool, check, Some(rule), folder)).collect::<Result<_, _>>()?
        } else {
            vec![arguments(tool, check, None, folder)?]
        };
        let question = tool.is_model().then(|| model::question(check, tool.settings));
        Ok(Self { tool: tool.name, commands, question })
    }

    /// Runs it in the prober's folder.
    pub fn run(&self, tool: &InstalledTool<'_>, prober: &Prober, files: &[&FilePath]) -> Outcome {
        let mut said = Vec::new();
        let found = self.find(tool, prober, files, &mut said);
        Outcome { found: found.map_err(|cause| format!("`{}` {cause}", tool.name)), said }
    }

    fn find(
        &self,
        tool: &InstalledTool<'_>,
        prober: &Prober,
        files: &[&FilePath],
        said: &mut Vec<String>,
    ) -> Result<Vec<ToolFinding>, String> {
        let inputs = match &self.question {
            Some(question) => {
                model::prompts(question, tool.settings, files, prober)?.into_iter().map(Some).collect()
            }
            None => vec![None],
        };
        let mut found = Vec::new();
        for arguments in &self.commands {
            for input in &inputs {
                // A tool may report the same thing for each rule, and a model for each call.
                let earlier: HashSet<ToolFinding> = found.iter().cloned().collect();
                for batch in batches(arguments, files) {
                    let command = command(tool, arguments, prober.folder(), batch);
                    let finished = process::run(command, input.as_deref(), tool.settings.timeout)
                        .map_err(|failure| failure.to_string())?;
                    let answer = read(tool, &finished, prober.folder(), said)?;
                    found.extend(answer.into_iter().filter(|finding| !earlier.contains(finding)));
                }
            }
        }
        Ok(found)
    }
}

impl Outcome {
    pub fn answers(&self, on: Examined) -> impl Iterator<Item = ModelAnswer> {
        self.said.iter().map(move |text| ModelAnswer { on, text: text.clone() })
    }
}

fn read(
    tool: &InstalledTool<'_>,
    finished: &process::Finished,
    folder: &Path,
    said: &mut Vec<String>,
) -> Result<Vec<ToolFinding>, String> {
    let text = tool.is_model().then(|| output::printed(finished)).transpose()?.map(|printed| printed.text);
    said.extend(text.clone());
    let found = output::read(tool.settings, finished, folder)?;
    if let (Some(text), ToolOutput::FindingBlocks) = (text, &tool.settings.output) {
        model::require_answer(&text, &found, finished)?;
    }
    Ok(found)
}

fn arguments(
    tool: &InstalledTool<'_>,
    check: &Check,
    rule: Option<&str>,
    folder: &Path,
) -> Result<Vec<Argument>, String> {
    if rule.is_none() && tool.settings.takes("{rule}") {
        return Err("its tool takes a `{rule}`, but it names none".to_owned());
    }
    let value_of = |name: &str| match name {
        "dir" => Some(folder.as_os_str()),
        "check" => Some(check.id.as_str().as_ref()),
        "rule" => rule.map(OsStr::new),
        _ => None,
    };
    let argument = |written: &ToolArgument| match written {
        ToolArgument::Files => Ok(Argument::Files),
        ToolArgument::Text(written) => fill(written, value_of).map(Argument::Text),
    };
    tool.settings.arguments.iter().map(argument).collect()
}

/// The files for each command line.
fn batches<'f>(arguments: &[Argument], files: &'f [&'f FilePath]) -> Vec<&'f [&'f FilePath]> {
    if !arguments.contains(&Argument::Files) {
        return vec![&[]];
    }
    let longest = files.iter().map(|file| file.as_str().len()).max().unwrap_or(0);
    let per_batch = COMMAND_LINE_ROOM / (longest + ARGUMENT_OVERHEAD);
    files.chunks(per_batch.max(1)).collect()
}

fn command(tool: &InstalledTool<'_>, arguments: &[Argument], folder: &Path, files: &[&FilePath]) -> Command {
    let mut command = Command::new(&tool.program);
    for argument in arguments {
        match argument {
            Argument::Text(text) => command.arg(text),
            Argument::Files => command.args(files.iter().map(|file| as_argument(file))),
        };
    }
    command.current_dir(folder).env("PWD", folder);
    command
}

/// In one pass, so that what is filled in is not searched for placeholders again. One without a value stays.
pub(super) fn fill<'v>(
    written: &str,
    value_of: impl Fn(&str) -> Option<&'v OsStr>,
) -> Result<OsString, String> {
    let mut filled = OsString::new();
    let mut rest = written;
    while let Some((before, after_brace)) = rest.split_once('{') {
        let known = after_brace.split_once('}').and_then(|(name, after)| Some((value_of(name)?, after)));
        let (value, after) = known.unwrap_or(("{".as_ref(), after_brace));
        filled.extend([before.as_ref(), value]);
        rest = after;
    }
    filled.push(rest);
    if !written.starts_with('-') && filled.as_encoded_bytes().starts_with(b"-") {
        return Err(format!("`{}` would be taken for an option", filled.display()));
    }
    Ok(filled)
}

/// A name that a tool could take for an option or a file of options gets a `./`.
pub(super) fn as_argument(file: &FilePath) -> String {
    if file.as_str().starts_with(['-', '@', '+']) { format!("./{file}") } else { file.to_string() }
}

// Which of a tool's findings count for a check: all but those that name another rule or check.

pub fn findings_for(
    check: &Check,
    tool: &InstalledTool<'_>,
    found: &[ToolFinding],
    registry: &Registry,
) -> Vec<ToolFinding> {
    let counts = |finding: &&ToolFinding| match &finding.rule {
        // A model is asked about one check, and may well shorten its id.
        Some(name) if !tool.is_model() => {
            is_called(check, name) || !names_another(name, check, tool, registry)
        }
        _ => true,
    };
    found.iter().filter(counts).cloned().collect()
}

fn is_called(check: &Check, name: &str) -> bool {
    check.id.as_str().eq_ignore_ascii_case(name) || check.details.rules.cover(name)
}

/// `name` is neither the check's id nor its rule.
fn names_another(name: &str, check: &Check, tool: &InstalledTool<'_>, registry: &Registry) -> bool {
    if matches!(tool.settings.output, ToolOutput::FindingBlocks) || registry.position(name).is_some() {
        return true;
    }
    match check.details.tool.as_deref() {
        Some(own) if own == tool.name => !check.details.rules.is_empty(),
        // The check's rule is one of its own tool, and says nothing about what a fallback prints.
        Some(_) => registry.checks.iter().any(|other| claims(other, name, tool)),
        None => false,
    }
}

/// A glob such as `*` is meant for its check's own tool, and must not swallow the findings of any other.
fn claims(check: &Check, name: &str, tool: &InstalledTool<'_>) -> bool {
    if check.tool_name() == Some(tool.name) {
        return is_called(check, name);
    }
    check.id.as_str().eq_ignore_ascii_case(name) || check.details.rules.iter().any(|rule| rule == name)
}
