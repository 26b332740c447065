//! Running probes and conditions on a folder. No process is started.

mod data;
mod evaluation;
mod functions;
mod hit;
mod path_argument;
mod repository;
pub mod yaml;

use std::sync::Arc;

use minijinja::Value;
use minijinja::value::ValueKind;

use self::evaluation::{Examination, Outcome};
use self::hit::Hit;
use self::repository::Repository;
use super::ToolFinding;
use crate::base::finding::Refusal;
use crate::base::parallel;
use crate::base::path::FilePath;
use crate::config::Config;
use crate::files::Disk;
use crate::sources::registry::condition::Condition;
use crate::sources::registry::probe::{Expression, Probe, STACK_SIZE};

/// Asks expressions of one folder. Each error says why there is no answer.
pub(super) struct Prober(Arc<Examination>);

/// An expression's value, and each thing that it looked at.
struct Answer {
    value: Value,
    seen: Vec<String>,
}

impl Prober {
    pub fn new(folder: &Disk) -> Result<Self, Refusal> {
        Ok(Self(Examination::new(Repository::list(folder)?)))
    }

    pub fn files(&self) -> &[FilePath] {
        &self.0.repository.files
    }

    pub fn meets(&self, condition: &Condition, config: &Config) -> Result<bool, String> {
        match condition {
            Condition::BuiltIn(name, probes) => {
                for probe in *probes {
                    if self.answer(name, &Expression::built_in(probe))?.value.is_true() {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Condition::Own(name) => Ok(config
                .conditions
                .get(name)
                .is_some_and(|globs| self.files().iter().any(|file| globs.matches(file)))),
            Condition::Unknown(name) => Err(format!("no condition is called `{name}`")),
        }
    }

    /// Whether its `when` holds, if it has one.
    pub fn applies(&self, probe: &Probe) -> Result<bool, String> {
        probe.when.as_ref().map_or(Ok(true), |when| Ok(self.answer("when", when)?.value.is_true()))
    }

    pub fn findings(&self, probe: &Probe) -> Result<Vec<ToolFinding>, String> {
        let mut findings = Vec::new();
        if let Some(require) = &probe.require {
            let Answer { value, seen } = self.answer("require", require)?;
            if !value.is_true() {
                findings.push(finding(
                    None,
                    None,
                    format!("the requirement is not met; {}", looked_at(&seen)),
                ));
            }
        }
        if let Some(forbid) = &probe.forbid {
            let Answer { value, seen } = self.answer("forbid", forbid)?;
            let items = match value.try_iter() {
                Ok(items) if value.kind() == ValueKind::Seq => items.collect(),
                _ => Vec::from_iter(value.is_true().then_some(value)),
            };
            findings.extend(items.iter().map(|item| self.forbidden(item, forbid, &seen)));
            // Two matches on one line would read the same.
            findings.dedup();
        }
        Ok(findings)
    }

    fn forbidden(&self, item: &Value, forbid: &Expression, seen: &[String]) -> ToolFinding {
        if let Some(Hit { file, line, name }) = item.downcast_object_ref() {
            let message = name
                .as_ref()
                .map_or_else(|| "this line does not pass".to_owned(), |name| format!("found `{name}`"));
            return finding(Some(file.clone()), Some(*line), message);
        }
        let repository = &self.0.repository;
        match item.as_str().filter(|words| self.0.may_show(words, forbid.texts())) {
            Some(path) if repository.lists(&repository.path(path)) => {
                finding(Some(repository.path(path)), None, "this file does not pass".to_owned())
            }
            Some(words) => {
                let remarked = seen.iter().find(|thing| thing.starts_with(&format!("`{words}` (")));
                finding(None, None, remarked.cloned().unwrap_or_else(|| format!("found `{words}`")))
            }
            None => finding(None, None, format!("found what is forbidden; {}", looked_at(seen))),
        }
    }

    fn answer(&self, key: &str, expression: &Expression) -> Result<Answer, String> {
        let shared = Arc::new(expression.needs.clone().map_err(|cause| format!("its `{key}` {cause}"))?);
        let Outcome { value, seen, .. } =
            parallel::with_stack(STACK_SIZE, || self.0.evaluate(&expression.text, &shared));
        Ok(Answer { value: value.map_err(|cause| format!("its `{key}` failed: {cause}"))?, seen })
    }
}

fn looked_at(seen: &[String]) -> String {
    match seen {
        [] => "it looked at no file".to_owned(),
        [only] => format!("it looked at {only}"),
        [others @ .., last] => format!("it looked at {} and {last}", others.join(", ")),
    }
}

fn finding(file: Option<FilePath>, line: Option<usize>, message: String) -> ToolFinding {
    ToolFinding { file, line, message, rule: None }
}
