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
    let swelling = json!({ "message": { "text": "{0}".repeat(3_000), "arguments": ["a".repeat(3_000)] } });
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
            let invocation = json!({ kind: [notification], "notificationConfigurationOverrides": overrides });
            let answer = answer(&json!({ "tool": tool(), "invocations": [invocation], "results": [] }));
            assert_eq!(answer.is_err(), is_error, "{invocation}");
        }
    }
}
