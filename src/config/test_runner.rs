//! `[[tests]]`: the commands that `check --run` and `prove` start to run tests.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::At;
use super::tool::{command_line, refuse_files_in_an_argument, timeout};
use super::value::ConfigFile;
use crate::base::finding::{Place, Result};
use crate::files::Glob;

const DEFAULT_TIMEOUT_SECONDS: u32 = 600;

#[derive(Debug)]
pub struct TestRunner {
    /// The test files that are this runner's. None for all.
    pub path: Option<Glob>,
    pub program: String,
    /// They may hold `{results}`, `{files}`, `{tests}` and `{dir}`.
    pub arguments: Vec<String>,
    /// Where it writes its results, unless it takes `{results}`.
    pub results: Option<Glob>,
    pub link: Vec<Glob>,
    pub env: BTreeMap<String, String>,
    pub timeout: Duration,
    pub place: Place,
}

/// A command that runs tests and writes JUnit XML. Only `mustcov check --run` and `mustcov prove` start it.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(rename = "TestRunner")]
#[serde(deny_unknown_fields)]
pub struct TestRunnerTable {
    /// The test files that are this runner's. Default: all. Of several runners, the first that fits has a file.
    path: Option<Glob>,
    /// The program and its arguments, with `{results}`, `{files}`, `{tests}` and `{dir}` filled in. No shell is used.
    run: At<Vec<String>>,
    /// For a runner that chooses the place of its results: that file, folder or glob. Old results there are removed.
    results: Option<At<Glob>>,
    /// Ignored files and folders that the scratch copy of `mustcov prove` needs, such as `node_modules`.
    #[serde(default)]
    link: Vec<At<Glob>>,
    /// Environment variables, with `{dir}` and `{results}` filled in.
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// Seconds until the runner and its children are ended. Default: 600.
    timeout: Option<NonZeroU32>,
}

impl TestRunner {
    pub fn takes(&self, placeholder: &str) -> bool {
        self.arguments.iter().chain(self.env.values()).any(|text| text.contains(placeholder))
    }
}

impl TestRunnerTable {
    pub(super) fn validated(self, file: ConfigFile<'_>) -> Result<TestRunner> {
        let (program, arguments) = command_line("run", &self.run, file)?;
        refuse_files_in_an_argument(&self.run, file)?;
        for glob in self.link.iter().chain(&self.results) {
            let path = glob.as_path();
            if path.as_str().is_empty() || path.as_str().starts_with('/') || path.is_in_git() {
                let help = "give a path relative to this file, outside `.git`";
                return file.refuse(glob, format!("`{path}` is no part of the project"), help);
            }
        }
        let runner = TestRunner {
            path: self.path,
            program: program.clone(),
            arguments: arguments.to_vec(),
            results: self.results.map(|glob| glob.into_parts().0),
            link: self.link.into_iter().map(|glob| glob.into_parts().0).collect(),
            env: self.env,
            timeout: timeout(self.timeout, DEFAULT_TIMEOUT_SECONDS),
            place: file.0.place(self.run.span()),
        };
        match (runner.takes("{results}"), &runner.results) {
            (false, None) => {
                let help = "pass `{results}` as the path of its JUnit XML, or give that path as `results`";
                file.refuse(&self.run, "nothing says where this runner writes its results", help)
            }
            (true, Some(_)) => {
                file.refuse(&self.run, "this runner has both `{results}` and `results`", "remove one")
            }
            _ => Ok(runner),
        }
    }
}
