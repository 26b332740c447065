//! `output = "sarif"`: each result of the log is a finding, unless it is suppressed or harmless.

use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::relative;
use crate::runner::ToolFinding;

pub(super) fn read(text: &str, folder: &Path) -> Result<Vec<ToolFinding>, String> {
    let log: Value = serde_json::from_str(text).map_err(|error| format!("printed no SARIF ({error})"))?;
    let runs = list(&log["runs"]);
    if runs.is_empty() {
        return Err("printed SARIF without a run".to_owned());
    }
    let mut found = Vec::new();
    for run in runs {
        if has_failed(run) {
            return Err("reported in its SARIF that it failed".to_owned());
        }
        for result in list(&run["results"]) {
            if !result.is_object() {
                return Err("printed SARIF with a result that is no object".to_owned());
            }
            if !is_suppressed(result) && !is_harmless(result) {
                found.push(finding(run, result, folder));
            }
        }
    }
    Ok(found)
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

fn finding(run: &Value, result: &Value, folder: &Path) -> ToolFinding {
    let location = &result["locations"][0]["physicalLocation"];
    let file = location["artifactLocation"]["uri"].as_str().map(|uri| {
        let path = percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri)).decode_utf8_lossy();
        relative(&path, folder)
    });
    ToolFinding {
        file,
        line: number(&location["region"]["startLine"]),
        message: result["message"]["text"].as_str().unwrap_or("the tool gave no message").to_owned(),
        rule: rule(run, result).map(str::to_owned),
    }
}

/// A result names its rule, or gives its position among the tool's rules.
fn rule<'a>(run: &'a Value, result: &'a Value) -> Option<&'a str> {
    if let Some(id) = result["ruleId"].as_str().or(result["rule"]["id"].as_str()) {
        return Some(id);
    }
    let position = number(&result["ruleIndex"]).or(number(&result["rule"]["index"]))?;
    run["tool"]["driver"]["rules"][position]["id"].as_str()
}

fn number(value: &Value) -> Option<usize> {
    usize::try_from(value.as_u64()?).ok()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
