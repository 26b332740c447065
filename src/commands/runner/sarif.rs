//! `output = "sarif"`: each result of the log is a finding, unless it is suppressed or harmless.
//!
//! Sections are those of SARIF 2.1.0.

use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::ToolFinding;
use super::output::{QUOTE_LENGTH, relative};
use crate::base::path::FilePath;
use crate::base::phrase::{count, shorten};
use crate::base::text::fold;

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
    let message = message_text(&item["message"], descriptor);
    ToolFinding {
        file: file_of(run, &location["artifactLocation"], folder),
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

// What the tool or one of its extensions says of a rule, or of a kind of notification (3.52 and 3.54).

struct Descriptor<'a> {
    /// As the result or the notification gives it. It may go on after the descriptor's own, as in `RULE/part`.
    given_id: Option<&'a str>,
    /// The driver or an extension. It is null if the reference leads nowhere.
    component: &'a Value,
    /// A tool need not describe its rules.
    object: Option<&'a Value>,
}

impl<'a> Descriptor<'a> {
    pub fn of_result(run: &'a Value, result: &'a Value) -> Self {
        let reference = &result["rule"];
        let id = result["ruleId"].as_str().or(reference["id"].as_str());
        let index = number(&reference["index"]).or(number(&result["ruleIndex"]));
        Self::look_up(run, "rules", reference, id, index)
    }

    pub fn of_notification(run: &'a Value, reference: &'a Value) -> Self {
        Self::look_up(run, "notifications", reference, reference["id"].as_str(), number(&reference["index"]))
    }

    pub fn id(&self) -> Option<&'a str> {
        self.given_id.or_else(|| self.object?["id"].as_str())
    }

    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.component, other.component) && self.id().is_some() && self.id() == other.id()
    }

    pub fn default_level(&self) -> Option<&'a str> {
        self.object?["defaultConfiguration"]["level"].as_str()
    }

    /// The descriptor's own message with this id, or else its component's (3.11.7).
    pub fn message_string(&self, id: &str) -> Option<&'a str> {
        let own = self.object.and_then(|object| object["messageStrings"][id]["text"].as_str());
        own.or(self.component["globalMessageStrings"][id]["text"].as_str())
    }

    fn look_up(
        run: &'a Value,
        kind: &str,
        reference: &Value,
        given_id: Option<&'a str>,
        index: Option<usize>,
    ) -> Self {
        let component = component(&run["tool"], &reference["toolComponent"]);
        let all = list(&component[kind]);
        let object = match (index, reference["guid"].as_str(), given_id) {
            (Some(index), ..) => all.get(index),
            (None, Some(guid), _) => all.iter().find(|object| has_guid(object, guid)),
            // The standard asks for an index or a guid here, but many tools give only the id.
            (None, None, Some(id)) => with_id(all, id).or_else(|| with_id(all, id.rsplit_once('/')?.0)),
            (None, None, None) => None,
        };
        Self { given_id, component, object }
    }
}

fn component<'a>(tool: &'a Value, reference: &Value) -> &'a Value {
    match (number(&reference["index"]), reference["guid"].as_str()) {
        (Some(index), _) => &tool["extensions"][index],
        (None, Some(guid)) => {
            let mut all = list(&tool["extensions"]).iter().chain([&tool["driver"]]);
            all.find(|component| has_guid(component, guid)).unwrap_or(&Value::Null)
        }
        (None, None) => &tool["driver"],
    }
}

fn with_id<'a>(all: &'a [Value], id: &str) -> Option<&'a Value> {
    all.iter().find(|object| object["id"] == id)
}

fn has_guid(object: &Value, guid: &str) -> bool {
    object["guid"].as_str().is_some_and(|own| own.eq_ignore_ascii_case(guid))
}

// The file that an `artifactLocation` stands for (3.4).

/// How many bases may build on each other. It also ends a loop of them.
const MOST_BASES: usize = 16;

fn file_of(run: &Value, location: &Value, folder: &Path) -> Option<FilePath> {
    let location = match location["uri"] {
        Value::String(_) => location,
        _ => &run["artifacts"][number(&location["index"])?]["location"],
    };
    let uri = resolved(location, &run["originalUriBaseIds"])?;
    Some(relative(&percent_decode_str(path_of(&uri)).decode_utf8_lossy(), folder))
}

/// The address with its bases before it (3.14.14). A base that the log does not give is the folder examined.
fn resolved<'a>(mut location: &'a Value, bases: &'a Value) -> Option<String> {
    let mut uri = location["uri"].as_str()?.to_owned();
    for _ in 0..MOST_BASES {
        let Some(id) = location["uriBaseId"].as_str().filter(|_| !is_absolute(&uri)) else { break };
        location = &bases[id];
        match location["uri"].as_str() {
            None | Some("") => {}
            Some(base) if base.ends_with('/') => uri.insert_str(0, base),
            Some(base) => uri = format!("{base}/{uri}"),
        }
    }
    Some(uri)
}

fn is_absolute(uri: &str) -> bool {
    uri.split('/').next().is_some_and(|first| first.ends_with(':')) || uri.starts_with('/')
}

/// The path of `file:/a`, `file:///a` or `file://localhost/a`. Any other address stays as it is.
fn path_of(uri: &str) -> &str {
    let Some((_, rest)) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))
    else {
        return uri;
    };
    let path = match rest.strip_prefix("//") {
        Some(host_and_path) => match host_and_path.strip_prefix("localhost") {
            Some(path) if path.starts_with('/') => path,
            _ => host_and_path,
        },
        None => rest,
    };
    match path.as_bytes() {
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => &path[1..],
        _ => path,
    }
}

// The text of a message (3.11).

/// About where a message is cut. A long text or argument that is used many times could otherwise fill the memory.
const LONGEST_FILLED: usize = 10_000;

fn message_text(message: &Value, descriptor: &Descriptor<'_>) -> Option<String> {
    let looked_up = || descriptor.message_string(message["id"].as_str()?);
    let form = message["text"].as_str().or_else(looked_up)?;
    Some(fill(&shorten(form, LONGEST_FILLED), list(&message["arguments"])))
}

/// `{0}` is the first argument, and `{{` and `}}` are braces. Any other brace stays, since few tools double theirs.
fn fill(form: &str, arguments: &[Value]) -> String {
    let mut filled = String::new();
    let mut rest = form;
    while let Some(brace) = rest.find(['{', '}']) {
        if filled.len() > LONGEST_FILLED {
            return filled + "…";
        }
        let (before, onward) = rest.split_at(brace);
        let (piece, after) = match placeholder(onward, arguments) {
            Some(argument_and_rest) => argument_and_rest,
            None if onward.starts_with("{{") || onward.starts_with("}}") => (&onward[..1], &onward[2..]),
            None => onward.split_at(1),
        };
        filled.extend([before, piece]);
        rest = after;
    }
    filled + rest
}

/// The argument for the placeholder that opens the text, and what follows it.
fn placeholder<'a>(text: &'a str, arguments: &'a [Value]) -> Option<(&'a str, &'a str)> {
    let inside = text.strip_prefix('{')?;
    let (digits, after) = inside.split_at(inside.find(|c: char| !c.is_ascii_digit())?);
    let argument = arguments.get(digits.parse::<usize>().ok()?)?.as_str()?;
    Some((argument, after.strip_prefix('}')?))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use serde_json::{Value, json};

    use super::{Failure, read};
    use crate::commands::runner::ToolFinding;

    fn answer(run: &Value) -> Result<Vec<ToolFinding>, Failure> {
        read(&json!({ "runs": [run] }).to_string(), Path::new("/shop"))
    }

    fn tool() -> Value {
        json!({
            "driver": {
                "rules": [{ "id": "D0", "messageStrings": { "m": { "text": "Driver's {0}" } } }, { "id": "D1", "guid": "ab" }],
                "notifications": [{ "id": "N0", "defaultConfiguration": { "level": "error" } }, { "id": "N1" }],
                "globalMessageStrings": { "m": { "text": "Global {0}" } },
            },
            "extensions": [{ "guid": "cd", "rules": [{ "id": "E0", "messageStrings": { "m": { "text": "{1}, {0}" } } }] }],
        })
    }

    fn finding(result: &Value) -> ToolFinding {
        let run = json!({
            "tool": tool(),
            "artifacts": [{ "location": { "uri": "listed.c", "uriBaseId": "SRC" } }],
            "originalUriBaseIds": {
                "ROOT": { "uri": "file:///shop/" },
                "SRC": { "uri": "src/", "uriBaseId": "ROOT" },
                "SLASHLESS": { "uri": "file:/shop/lib" },
                "HIDDEN": {},
                "LOOP": { "uri": "", "uriBaseId": "LOOP" },
            },
            "results": [result],
        });
        answer(&run).unwrap().remove(0)
    }

    // mustcov: tests file-message-must-be-found-through-cb3e
    #[test]
    fn a_rule_is_sought_in_the_component_that_the_result_names() {
        for (result, rule) in [
            (json!({ "ruleId": "D0/md5", "ruleIndex": 0 }), Some("D0/md5")),
            (json!({ "rule": { "id": "X" } }), Some("X")),
            (json!({ "ruleIndex": 1 }), Some("D1")),
            (json!({ "ruleIndex": -1, "rule": { "guid": "AB" } }), Some("D1")),
            (json!({ "rule": { "index": 0, "toolComponent": { "index": 0 } } }), Some("E0")),
            (json!({ "ruleIndex": 0, "rule": { "toolComponent": { "guid": "cd" } } }), Some("E0")),
            (json!({ "rule": { "index": 0, "toolComponent": { "index": -1 } } }), Some("D0")),
            // Without a rule, it counts for every check.
            (json!({ "rule": { "index": 0, "toolComponent": { "index": 7 } } }), None),
        ] {
            assert_eq!(finding(&result).rule.as_deref(), rule, "{result}");
        }
    }

    // mustcov: tests file-message-must-be-found-through-cb3e
    #[test]
    fn a_message_is_looked_up_and_filled_in() {
        let by_id = json!({ "id": "m", "arguments": ["{1}", "b"] });
        for (result, message) in [
            (json!({ "ruleIndex": 0, "message": by_id }), "Driver's {1}"),
            (json!({ "ruleId": "D0/md5", "message": by_id }), "Driver's {1}"),
            (json!({ "ruleIndex": 1, "message": by_id }), "Global {1}"),
            (json!({ "rule": { "index": 0, "toolComponent": { "index": 0 } }, "message": by_id }), "b, {1}"),
            (
                json!({ "message": { "text": "{{0}} {{{0}}} {9} {x} {", "arguments": ["é"] } }),
                "{0} {é} {9} {x} {",
            ),
            (json!({ "message": { "id": "absent" } }), "the tool gave no message"),
        ] {
            assert_eq!(finding(&result).message, message, "{result}");
        }
        let swelling =
            json!({ "message": { "text": "{0}".repeat(3_000), "arguments": ["a".repeat(3_000)] } });
        assert!(finding(&swelling).message.len() < 20_000);
    }

    // mustcov: tests file-message-must-be-found-through-cb3e
    #[test]
    fn an_address_becomes_a_path_in_the_folder_examined() {
        for (location, file) in [
            (json!({ "uri": "a%20b.c" }), "a b.c"),
            (json!({ "uri": "file:/shop/a.c" }), "a.c"),
            (json!({ "uri": "FILE:///shop/a.c" }), "a.c"),
            (json!({ "uri": "file://localhost/shop/a.c" }), "a.c"),
            (json!({ "uri": "file:///elsewhere/a.c" }), "/elsewhere/a.c"),
            (json!({ "uri": "file:///C:/a.c" }), "C:/a.c"),
            (json!({ "uri": "a.c", "uriBaseId": "SRC" }), "src/a.c"),
            (json!({ "uri": "a.c", "uriBaseId": "SLASHLESS" }), "lib/a.c"),
            (json!({ "uri": "file:///shop/a.c", "uriBaseId": "SRC" }), "a.c"),
            (json!({ "uri": "a.c", "uriBaseId": "%SRCROOT%" }), "a.c"),
            (json!({ "uri": "a.c", "uriBaseId": "HIDDEN" }), "a.c"),
            (json!({ "uri": "a.c", "uriBaseId": "LOOP" }), "a.c"),
            (json!({ "index": 0 }), "src/listed.c"),
        ] {
            let result = json!({ "locations": [{ "physicalLocation": { "artifactLocation": location } }] });
            assert_eq!(finding(&result).file.unwrap().as_str(), file, "{location}");
        }
    }

    // mustcov: tests level-error-must-make-tool-answer-e4d3
    #[test]
    fn a_notification_fails_the_run_if_its_level_is_error() {
        let raised = json!([{ "descriptor": { "index": 1 }, "configuration": { "level": "error" } }]);
        for (notification, overrides, is_error) in [
            (json!({ "level": "error" }), &Value::Null, true),
            (json!({ "level": "warning" }), &Value::Null, false),
            (json!({}), &raised, false),
            (json!({ "descriptor": { "index": 0 } }), &Value::Null, true),
            (json!({ "descriptor": { "id": "N1" } }), &Value::Null, false),
            (json!({ "descriptor": { "id": "N1" } }), &raised, true),
        ] {
            for kind in ["toolExecutionNotifications", "toolConfigurationNotifications"] {
                let invocation =
                    json!({ kind: [notification], "notificationConfigurationOverrides": overrides });
                let answer = answer(&json!({ "tool": tool(), "invocations": [invocation], "results": [] }));
                assert_eq!(answer.is_err(), is_error, "{invocation}");
            }
        }
    }
}
