//! `output = "sarif"`: each result of the log is a finding, unless it is suppressed or harmless.
//!
//! Sections are those of SARIF 2.1.0.

mod descriptor;
mod location;
mod message;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde_json::Value;

use self::descriptor::Descriptor;
use super::QUOTE_LENGTH;
use crate::base::text::fold;
use crate::base::text::phrase::{count, shorten};
use crate::commands::runner::ToolFinding;

/// Why a log is no answer.
#[derive(Debug)]
pub enum Failure {
    /// In the tool's own words.
    Explained(String),
    /// What else the tool printed may say more.
    Unexplained(String),
}

pub fn read(text: &str, folder: &Path) -> Result<Vec<ToolFinding>, Failure> {
    let unexplained = |cause: &str| Failure::Unexplained(cause.to_owned());
    let log: Value =
        serde_json::from_str(text).map_err(|error| unexplained(&format!("printed no SARIF ({error})")))?;
    let runs = list(&log["runs"]);
    if runs.is_empty() {
        return Err(unexplained("printed SARIF without a run"));
    }
    let mut found = Vec::new();
    for run in runs {
        refuse_errors(run, folder)?;
        if has_failed(run) {
            return Err(unexplained("reported in its SARIF that it failed"));
        }
        for result in list(&run["results"]) {
            if !result.is_object() {
                return Err(unexplained("printed SARIF with a result that is no object"));
            }
            if !is_suppressed(result) && !is_harmless(result) {
                found.push(finding(run, result, &Descriptor::of_result(run, result), folder));
            }
        }
    }
    Ok(found)
}

/// After a notification at the level `error`, the results cannot be taken for complete (Appendix I).
fn refuse_errors(run: &Value, folder: &Path) -> Result<(), Failure> {
    let mut errors = Vec::new();
    for invocation in list(&run["invocations"]) {
        for kind in ["toolConfigurationNotifications", "toolExecutionNotifications"] {
            for notification in list(&invocation[kind]) {
                let descriptor = Descriptor::of_notification(run, &notification["descriptor"]);
                if level(run, invocation, notification, &descriptor) == Some("error") {
                    errors.push(finding(run, notification, &descriptor, folder));
                }
            }
        }
    }
    let Some(first) = errors.first() else { return Ok(()) };
    let how_many = match errors.len() {
        1 => "an error".to_owned(),
        many => format!("{}, the first", count(many, "error")),
    };
    let place = if first.file.is_some() { format!(" at {}", first.place()) } else { String::new() };
    let words = fold(&first.message);
    Err(Failure::Explained(format!("reported {how_many}{place}: {}", shorten(&words, QUOTE_LENGTH))))
}

/// A notification's own level, or else the one that its kind has in this invocation, or by default (3.58.6).
fn level<'a>(
    run: &'a Value,
    invocation: &'a Value,
    notification: &'a Value,
    descriptor: &Descriptor<'a>,
) -> Option<&'a str> {
    let overridden = || {
        let mut overrides = list(&invocation["notificationConfigurationOverrides"]).iter();
        let own = overrides.find(|it| Descriptor::of_notification(run, &it["descriptor"]).is(descriptor))?;
        own["configuration"]["level"].as_str()
    };
    notification["level"].as_str().or_else(overridden).or_else(|| descriptor.default_level())
}

/// A run without a list of results is one that did not get as far as looking.
fn has_failed(run: &Value) -> bool {
    !run["results"].is_array()
        || list(&run["invocations"]).iter().any(|invocation| invocation["executionSuccessful"] == false)
}

fn is_suppressed(result: &Value) -> bool {
    let is_accepted = |suppression: &Value| matches!(suppression["status"].as_str(), None | Some("accepted"));
    list(&result["suppressions"]).iter().any(is_accepted)
}

fn is_harmless(result: &Value) -> bool {
    matches!(result["kind"].as_str(), Some("pass" | "notApplicable" | "informational"))
        || result["baselineState"] == "absent"
}

/// `item` is a result or a notification.
fn finding(run: &Value, item: &Value, descriptor: &Descriptor<'_>, folder: &Path) -> ToolFinding {
    let location = &item["locations"][0]["physicalLocation"];
    let message = message::text(&item["message"], descriptor);
    ToolFinding {
        file: location::file(run, &location["artifactLocation"], folder),
        line: number(&location["region"]["startLine"]),
        message: message.unwrap_or_else(|| "the tool gave no message".to_owned()),
        rule: descriptor.id().map(str::to_owned),
    }
}

/// None for -1 too, which is how SARIF writes that there is no index.
fn number(value: &Value) -> Option<usize> {
    usize::try_from(value.as_u64()?).ok()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
