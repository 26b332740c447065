//! From a check to the command that runs it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Hit, Runner, output, process};
use crate::config::{Tool, ToolArgument, ToolOutput};
use crate::path::FilePath;
use crate::registry::{Check, Detection};

/// The tool that serves checks which a model decides.
const MODEL: &str = "llm";

/// A tool that is configured and installed.
#[derive(Clone)]
pub(super) struct Ready<'a> {
    pub name: &'a str,
    tool: &'a Tool,
    program: PathBuf,
}

/// All that one run depends on, so that equal runs can be made once. `{files}` is still to be filled in.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Invocation<'a> {
    tool: &'a str,
    arguments: Vec<Argument>,
    input: Option<&'a str>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Argument {
    Text(OsString),
    Files,
}

impl<'a> Runner<'a> {
    /// The check's own tool, or why it cannot be run.
    pub(super) fn tool_for(&self, check: &'a Check) -> Result<Ready<'a>, String> {
        let details = &check.details;
        match (details.detection, details.tool.as_deref(), &details.instruction) {
            (Some(Detection::Llm), ..) | (None, None, Some(_)) => self.ready(MODEL, check),
            (_, Some(name), _) => self.ready(name, check),
            (_, None, _) => Err("it names no tool".to_owned()),
        }
    }

    pub(super) fn ready(&self, name: &'a str, check: &Check) -> Result<Ready<'a>, String> {
        let tool = self
            .joined
            .read()
            .config
            .tools
            .get(name)
            .ok_or_else(|| format!("`[tools.{name}]` is not configured"))?;
        if name == MODEL && check.details.instruction.is_none() {
            return Err("it has no instruction for the model".to_owned());
        }
        let written = &tool.program;
        let program = self.locate(written).ok_or_else(|| format!("`{written}` is not installed"))?;
        Ok(Ready { name, tool, program })
    }

    /// Relative parts of PATH are passed over, or the folder under audit could supply the program.
    fn locate(&self, program: &str) -> Option<PathBuf> {
        if program.contains(['/', '\\']) {
            return Some(self.disk.root().join(program)).filter(|path| path.is_file());
        }
        let search_path = std::env::var_os("PATH")?;
        let folders = std::env::split_paths(&search_path).filter(|folder| folder.is_absolute());
        let names = [program.to_owned(), format!("{program}{}", std::env::consts::EXE_SUFFIX)];
        folders.flat_map(|folder| names.each_ref().map(|name| folder.join(name))).find(|path| path.is_file())
    }

    /// Everything that the tool finds in `folder`, or why its answer cannot be trusted.
    pub(super) fn execute(
        &self,
        ready: &Ready<'_>,
        invocation: &Invocation<'_>,
        folder: &Path,
        files: &[&FilePath],
    ) -> Result<Vec<Hit>, String> {
        // The system limits the length of a command line.
        const ROOM: usize = if cfg!(windows) { 30_000 } else { 500_000 };
        let takes_files = invocation.arguments.contains(&Argument::Files);
        let longest = files.iter().map(|file| file.as_str().len() + 12).max().unwrap_or(1);
        let batches: Vec<&[&FilePath]> =
            if takes_files { files.chunks((ROOM / longest).max(1)).collect() } else { vec![&[]] };
        let mut hits = Vec::new();
        for batch in batches {
            let mut command = Command::new(&ready.program);
            for argument in &invocation.arguments {
                match argument {
                    Argument::Text(text) => command.arg(text),
                    Argument::Files => command.args(batch.iter().map(|file| as_argument(file))),
                };
            }
            command.current_dir(folder).env("PWD", folder);
            let finished = process::run(command, invocation.input, ready.tool.timeout, &self.interrupted)
                .map_err(|failure| failure.to_string());
            hits.extend(
                finished
                    .and_then(|finished| output::read(ready.tool, &finished, folder))
                    .map_err(|cause| format!("`{}` {cause}", ready.name))?,
            );
        }
        Ok(hits)
    }

    /// The hits that count for a check: all but those that name another rule or check.
    pub(super) fn hits_of(&self, check: &Check, ready: &Ready<'_>, hits: &[Hit]) -> Vec<Hit> {
        let registry = &self.joined.read().registry;
        // A rule is one of the check's own tool, and says nothing about what a fallback or a model prints.
        let has_rule = check.details.rule.is_some() && check.details.tool.as_deref() == Some(ready.name);
        let is_named = |check: &Check, named: &str| {
            check.id.as_str().eq_ignore_ascii_case(named) || check.details.rule.as_deref() == Some(named)
        };
        let is_anothers = |named: &str| {
            let is_fallback = check.details.tool.as_deref().is_some_and(|own| own != ready.name);
            let names_checks = matches!(ready.tool.output, ToolOutput::FindingBlocks);
            has_rule
                || names_checks
                || registry.position(named).is_some()
                || (is_fallback && registry.checks.iter().any(|other| is_named(other, named)))
        };
        let counts = |hit: &&Hit| {
            hit.rule.as_deref().is_none_or(|named| is_named(check, named) || !is_anothers(named))
        };
        hits.iter().filter(counts).cloned().collect()
    }
}

impl<'a> Ready<'a> {
    /// The files that the tool looks at. None if it would have nothing to look at.
    pub fn files<'f>(&self, all: &'f [FilePath]) -> Option<Vec<&'f FilePath>> {
        let files: Vec<&FilePath> = all
            .iter()
            .filter(|path| self.tool.files.as_ref().is_none_or(|glob| glob.matches(path)))
            .collect();
        let needs_files = self.tool.files.is_some() || self.tool.arguments.contains(&ToolArgument::Files);
        (!needs_files || !files.is_empty()).then_some(files)
    }

    pub fn invocation(&self, check: &'a Check, folder: &Path) -> Result<Invocation<'a>, String> {
        let arguments = self.tool.arguments.iter().map(|written| match written {
            ToolArgument::Files => Ok(Argument::Files),
            ToolArgument::Text(written) => fill(written, check, folder).map(Argument::Text),
        });
        let input = check.details.instruction.as_deref().filter(|_| self.name == MODEL);
        Ok(Invocation { tool: self.name, arguments: arguments.collect::<Result<_, _>>()?, input })
    }
}

/// In one pass, so that what is filled in is not searched for placeholders again.
fn fill(written: &str, check: &Check, folder: &Path) -> Result<OsString, String> {
    let (mut filled, mut rest) = (OsString::new(), written);
    while let Some(at) = rest.find('{') {
        filled.push(&rest[..at]);
        let name = ["{dir}", "{check}", "{rule}"]
            .into_iter()
            .find(|name| rest[at..].starts_with(name))
            .unwrap_or("{");
        match name {
            "{dir}" => filled.push(folder),
            "{check}" => filled.push(check.id.as_str()),
            "{rule}" => filled
                .push(check.details.rule.as_deref().ok_or("its tool takes a `{rule}`, but it names none")?),
            brace => filled.push(brace),
        }
        rest = &rest[at + name.len()..];
    }
    filled.push(rest);
    let became_option = !written.starts_with('-') && filled.as_encoded_bytes().starts_with(b"-");
    if became_option {
        Err(format!("`{}` would be taken for an option", filled.display()))
    } else {
        Ok(filled)
    }
}

/// A name that a tool could take for an option or a file of options gets a `./`.
fn as_argument(file: &FilePath) -> String {
    if file.as_str().starts_with(['-', '@', '+']) { format!("./{file}") } else { file.to_string() }
}
