//! `[tools.NAME]`: the commands that `prove` and `audit` run.

use std::num::NonZeroU32;
use std::time::Duration;

use serde::Deserialize;

use super::{At, Pattern};
use crate::inputs::Glob;

/// A command that runs checks. Only `mustcov prove` and `mustcov audit` start it.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Tool {
    /// The program and its arguments, with `{files}`, `{dir}`, `{check}` and `{rule}` filled in. No shell is used.
    pub run: At<Vec<String>>,
    /// The files that it looks at, relative to the folder examined.
    pub files: Option<Glob>,
    #[serde(default)]
    pub output: ToolOutput,
    /// For `output = "pattern"`: tried on each line, with the groups `file`, `line`, `message` and `rule`.
    pub pattern: Option<At<Pattern>>,
    /// Seconds until the tool and its children are ended. Default: 60.
    timeout: Option<NonZeroU32>,
}

/// How a tool reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum ToolOutput {
    /// 0 is clean, 1 is a finding, and anything else an error.
    #[default]
    ExitCode,
    /// A SARIF log on standard output.
    Sarif,
    /// Lines that `pattern` matches.
    Pattern,
    /// Blocks of `FINDING: id`, `file: path:line` and `message: text`.
    FindingBlocks,
}

impl Tool {
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.map_or(60, NonZeroU32::get).into())
    }
}
