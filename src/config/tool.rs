//! `[tools.NAME]`: the commands that `prove` and `audit` run.

use std::collections::BTreeSet;
use std::num::{NonZeroU32, NonZeroUsize};
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::value::ConfigFile;
use super::{At, Pattern};
use crate::base::finding::{Fix, Place, Refusal, Remedy, Result};
use crate::base::path::FilePath;
use crate::files::Glob;
use crate::files::Inputs;

pub(super) const DEFAULT_TIMEOUT_SECONDS: u32 = 60;
const FILES: &str = "{files}";
/// The tool that serves checks which a model decides.
pub const MODEL: &str = "llm";

#[derive(Debug)]
pub struct Tool {
    pub program: String,
    pub arguments: Vec<ToolArgument>,
    /// The files that it looks at, relative to the folder examined.
    pub files: Option<Glob>,
    pub output: ToolOutput,
    /// The exit codes with which it has answered, if the config lists them.
    pub exits: Option<BTreeSet<i32>>,
    /// The bytes of text that a model gets in one call, if the config gives them.
    pub limit: Option<NonZeroUsize>,
    pub timeout: Duration,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ToolArgument {
    /// It may hold `{dir}`, `{check}` and `{rule}`.
    Text(String),
    /// One argument for each file.
    Files,
}

#[derive(Debug)]
pub enum ToolOutput {
    ExitCode,
    Sarif,
    Pattern(At<Pattern>),
    FindingBlocks,
}

/// A command that runs checks. Only `mustcov prove` and `mustcov audit` start it.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(rename = "Tool")]
#[serde(deny_unknown_fields)]
pub struct ToolTable {
    /// The program and its arguments, with `{files}`, `{dir}`, `{check}` and `{rule}` filled in. No shell is used.
    run: At<Vec<String>>,
    /// The files that it looks at, relative to the folder examined.
    files: Option<Glob>,
    /// Default: `exit-code`, and `finding-blocks` for `[tools.llm]`.
    output: Option<OutputName>,
    /// For `output = "pattern"`: tried on each line, with the groups `file`, `line`, `message` and `rule`.
    pattern: Option<At<Pattern>>,
    /// The exit codes with which it has answered, as in `[0, 1]`. Any other is an error.
    exits: Option<At<BTreeSet<i32>>>,
    /// For a model that gets its `files` on standard input: the bytes of them in one call. Default: 100000.
    limit: Option<At<NonZeroUsize>>,
    /// Seconds until the tool and its children are ended. Default: 60.
    timeout: Option<NonZeroU32>,
}

/// How a tool reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[schemars(rename = "ToolOutput")]
#[serde(rename_all = "kebab-case")]
enum OutputName {
    /// 0 is clean, 1 is a finding, and anything else an error.
    ExitCode,
    /// A SARIF log on standard output.
    Sarif,
    /// Lines that `pattern` matches.
    Pattern,
    /// Blocks of `FINDING: id`, `file: path:line` and `message: text`.
    FindingBlocks,
}

impl Tool {
    /// Whether, as a model, it gets the text of its files on standard input.
    pub fn is_given_text(&self) -> bool {
        self.files.is_some() && !self.arguments.contains(&ToolArgument::Files)
    }

    /// Whether the text of an argument holds a placeholder such as `{rule}`.
    pub fn takes(&self, placeholder: &str) -> bool {
        self.arguments
            .iter()
            .any(|argument| matches!(argument, ToolArgument::Text(text) if text.contains(placeholder)))
    }
}

impl ToolTable {
    pub(super) fn validated(self, name: &str, file: ConfigFile<'_>) -> Result<Tool> {
        let (program, arguments) = command_line("run", &self.run, file)?;
        refuse_files_in_an_argument(&self.run, file)?;
        if let Some(exits) = self.exits.as_ref().filter(|exits| !exits.contains(&0)) {
            return file.refuse(exits, "`exits` lacks 0, so no check could pass", "add 0 to the list");
        }
        let output = self.output.unwrap_or(if name == MODEL {
            OutputName::FindingBlocks
        } else {
            OutputName::ExitCode
        });
        if output != OutputName::Pattern {
            file.refuse_key("pattern", &self.pattern, "output = \"pattern\"")?;
        }
        let output = match (output, self.pattern) {
            (OutputName::ExitCode, _) => ToolOutput::ExitCode,
            (OutputName::Sarif, _) => ToolOutput::Sarif,
            (OutputName::FindingBlocks, _) => ToolOutput::FindingBlocks,
            (OutputName::Pattern, Some(pattern)) => ToolOutput::Pattern(pattern),
            (OutputName::Pattern, None) => {
                let help = "add a `pattern` that matches one line of its findings";
                return file.refuse(&self.run, "this tool has no `pattern`", help);
            }
        };
        let argument = |text: &String| {
            if text == FILES { ToolArgument::Files } else { ToolArgument::Text(text.clone()) }
        };
        let tool = Tool {
            program: program.clone(),
            arguments: arguments.iter().map(argument).collect(),
            files: self.files,
            output,
            exits: self.exits.map(|exits| exits.into_parts().0),
            limit: self.limit.as_deref().copied(),
            timeout: timeout(self.timeout, DEFAULT_TIMEOUT_SECONDS),
        };
        match &self.limit {
            Some(limit) if name != MODEL || !tool.is_given_text() => {
                let message =
                    "`limit` has a meaning only for `[tools.llm]` with `files`, and without `{files}`";
                file.refuse(limit, message, "remove it")
            }
            _ => Ok(tool),
        }
    }
}

/// The program and its arguments.
pub(super) fn command_line<'a>(
    key: &str,
    words: &'a At<Vec<String>>,
    file: ConfigFile<'_>,
) -> Result<(&'a String, &'a [String])> {
    match words.split_first() {
        Some((program, arguments)) if !program.is_empty() => Ok((program, arguments)),
        _ => file.refuse(words, format!("`{key}` names no program"), "give the program, then its arguments"),
    }
}

pub(super) fn refuse_files_in_an_argument(run: &At<Vec<String>>, file: ConfigFile<'_>) -> Result<()> {
    if run.iter().any(|argument| argument != FILES && argument.contains(FILES)) {
        return file.refuse(run, "`{files}` is part of an argument", "make it an argument of its own");
    }
    Ok(())
}

pub(super) fn timeout(seconds: Option<NonZeroU32>, default: u32) -> Duration {
    Duration::from_secs(seconds.map_or(default, NonZeroU32::get).into())
}

/// The command that prints a catalogue or a standard. Only `--run` starts it.
#[derive(Debug)]
pub struct FromCommand {
    pub program: String,
    pub arguments: Vec<String>,
    pub timeout: Duration,
    /// The file that holds what it printed last.
    pub copy: FilePath,
    /// Where the config gives it.
    pub place: Option<Place>,
}

impl FromCommand {
    /// One that no config gives yet.
    pub fn of(program: &str, arguments: Vec<String>, copy: FilePath) -> Self {
        let timeout = timeout(None, DEFAULT_TIMEOUT_SECONDS);
        Self { program: program.to_owned(), arguments, timeout, copy, place: None }
    }

    /// That of a table with these values of `from`, `timeout` and `path`.
    pub(super) fn new(
        from: &Option<At<Vec<String>>>,
        seconds: &Option<At<NonZeroU32>>,
        path: &At<Glob>,
        file: ConfigFile<'_>,
    ) -> Result<Option<Self>> {
        let Some(from) = from else {
            file.refuse_key("timeout", seconds, "from")?;
            return Ok(None);
        };
        let (program, arguments) = command_line("from", from, file)?;
        if path.base() != *path.as_path() {
            let message = "a command prints one file, but this is a glob";
            return file.refuse(path, message, "name the file that is to hold it");
        }
        Ok(Some(Self {
            timeout: timeout(seconds.as_deref().copied(), DEFAULT_TIMEOUT_SECONDS),
            place: Some(file.0.place(from.span())),
            ..Self::of(program, arguments.to_vec(), path.as_path().clone())
        }))
    }

    /// A missing copy is no mistake in the config.
    pub fn refuse_unwritten(&self, inputs: &Inputs) -> Result<()> {
        if inputs.kind(&self.copy).is_some() {
            return Ok(());
        }
        let help = Remedy::offer("run", Fix::RenewCopies).and_say(", and commit the file");
        let refusal = Refusal::new(format!("`{}` has not been written yet", self.copy), help.to_string());
        Err(Refusal { place: self.place.clone(), ..refusal })
    }
}
