//! Findings as a SARIF 2.1.0 log.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::base::finding::{Code, Finding, Fingerprints, Place};
use crate::base::path::FilePath;
use crate::sources::registry::Check;

/// What a result is filed under: a finding's code, or in an audit the check that fired.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rule<'a> {
    pub id: &'a str,
    pub summary: &'a str,
    pub description: &'a str,
    pub help: &'a str,
    /// The registry's word for how grave it is. It then decides the level.
    pub severity: Option<&'a str>,
}

/// The bytes that a path in a URI has to encode.
const NOT_IN_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

impl<'a> Rule<'a> {
    pub fn of_check(Check { id, details, .. }: &'a Check, severity: Option<&'a str>) -> Self {
        let summary = details.title.as_deref().unwrap_or(id.as_str());
        let help = details.passes.as_ref().or(details.description.first()).map_or(summary, String::as_str);
        Self {
            id: id.as_str(),
            summary,
            description: details.why.as_deref().unwrap_or(summary),
            help,
            severity,
        }
    }
}

impl From<Code> for Rule<'static> {
    fn from(code: Code) -> Self {
        Self {
            id: code.name(),
            summary: code.summary(),
            description: code.summary(),
            help: code.remedy(),
            severity: None,
        }
    }
}

/// `project` is the folder that the findings' paths start from, within its repository.
pub fn log(results: &[(Rule<'_>, &Finding)], project: &FilePath) -> Value {
    let mut rules: Vec<&Rule<'_>> = results.iter().map(|(rule, _)| rule).collect();
    rules.sort();
    rules.dedup_by_key(|rule| rule.id);
    let rules = rules.iter().map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": { "text": rule.summary },
            "fullDescription": { "text": rule.description },
            "help": { "text": rule.help },
        })
    });
    let mut fingerprints = Fingerprints::default();
    let results = results
        .iter()
        .map(|(rule, finding)| result(rule, finding, project, &fingerprints.next(rule.id, finding)));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "mustcov", "rules": rules.collect::<Vec<_>>() } },
            "columnKind": "unicodeCodePoints",
            "results": results.collect::<Vec<_>>(),
        }],
    })
}

/// The log, with what went wrong in making it. Those findings are about the run, not about the files examined.
pub fn with_notifications(mut log: Value, findings: &[Finding]) -> Value {
    let notifications = findings.iter().map(|finding| {
        json!({ "descriptor": { "id": finding.code }, "level": finding.level, "message": message(finding) })
    });
    log["runs"][0]["invocations"] = json!([{
        "executionSuccessful": !findings.iter().any(Finding::is_error),
        "toolExecutionNotifications": notifications.collect::<Vec<_>>(),
    }]);
    log
}

/// In a SARIF message, brackets make links and braces make placeholders.
fn message(finding: &Finding) -> Value {
    json!({ "text": finding.full_text().replace("](", "\\](").replace('{', "{{").replace('}', "}}") })
}

fn uri(path: &str) -> String {
    utf8_percent_encode(path, NOT_IN_PATH).to_string()
}

fn result(rule: &Rule<'_>, finding: &Finding, project: &FilePath, fingerprint: &str) -> Value {
    let path = project.join(finding.place.file().as_str());
    json!({
        "ruleId": rule.id,
        "level": level(rule, finding),
        "message": message(finding),
        "partialFingerprints": { "primaryLocationLineHash": fingerprint },
        "locations": [{
            "physicalLocation": {
                "artifactLocation": { "uri": uri(&path.to_string()) },
                "region": region(&finding.place),
            },
        }],
    })
}

fn level(rule: &Rule<'_>, finding: &Finding) -> Value {
    match rule.severity.map(str::to_lowercase).as_deref() {
        Some("low" | "info" | "note") => json!("note"),
        Some("medium" | "warning") => json!("warning"),
        _ => json!(finding.level),
    }
}

fn region(place: &Place) -> Value {
    // Code scanning wants a line even for a finding about a whole file.
    let line = place.line().unwrap_or(1);
    match (place.column(), place.end()) {
        (Some(column), Some((end_line, end_column))) => {
            json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column })
        }
        _ => json!({ "startLine": line }),
    }
}
