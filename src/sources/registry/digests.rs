//! A digest of each part of a check, in which layout makes no difference. Ledgers hold them, so these rules are fixed.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::condition::Condition;
use super::expression::without_layout;
use super::probe::{Expression, Probe};
use super::{Check, Details, Detection, Fixtures};
use crate::base::CheckDigests;
use crate::base::phrase::list;
use crate::base::text::fold;
use crate::config::{Config, Tool, ToolArgument, ToolOutput};

impl Check {
    /// Those of every part that the ledger does not spell out.
    pub fn digests(&self, config: &Config) -> CheckDigests {
        let mut digests = self.text_digests.clone();
        add_details(&mut digests, &self.details);
        digests.add(
            "family",
            Some(&self.family).filter(|family| *family != Self::default_family(self.id.as_str())),
        );
        digests.add("rubric", &self.rated);
        digests.add("applies_when", conditions(&self.applies_when, config));
        match &self.fixtures {
            Some(Fixtures::Inline { name, positive, negative }) => {
                digests.add("fixtures", [name, positive, negative].map(|text| fold(text)));
            }
            Some(Fixtures::Tables { positive, negative }) => {
                digests.add("fixtures", [positive, negative].map(|tables| canonical(&json!(tables))));
            }
            Some(Fixtures::Folder(_)) | None => {}
        }
        for (part, name) in
            [("command", self.tool_name()), ("fallback_command", self.details.fallback.as_deref())]
        {
            if let Some(tool) = name.and_then(|name| config.tools.get(name)) {
                digests.add(part, command(tool));
            }
        }
        digests
    }
}

fn add_details(digests: &mut CheckDigests, details: &Details) {
    // Every field is named, so that a new one cannot go unwatched by oversight.
    let Details {
        severity: _,
        tool: _,
        rule: _,
        // They follow from `rule` and `wiring`.
        rules: _,
        passes: _,
        instruction: _,
        title,
        method,
        scored,
        why,
        playbooks,
        confidence,
        detection,
        fallback,
        description,
        severity_rationale,
        confidence_rationale,
        wiring,
        probe: Probe { when, require, forbid },
        extra,
    } = details;
    for (part, text) in [
        ("title", title),
        ("method", method),
        ("why", why),
        ("confidence", confidence),
        ("fallback", fallback),
        ("severity_rationale", severity_rationale),
        ("confidence_rationale", confidence_rationale),
        ("wiring", wiring),
    ] {
        digests.add(part, text.as_deref().map(fold));
    }
    digests.add("scored", scored.map(|scored| scored.to_string()));
    digests.add("detection", detection.map(Detection::name));
    digests.add("playbooks", playbooks.iter().collect::<BTreeSet<_>>());
    digests.add("description", description.iter().map(|paragraph| fold(paragraph)));
    for (part, expression) in [("when", when), ("require", require), ("forbid", forbid)] {
        digests.add(part, expression.iter().flat_map(Expression::texts).map(without_layout));
    }
    for (key, value) in extra {
        digests.add(&format!("extra.{key}"), [canonical(value)]);
    }
}

/// Each condition's name and, if it is the config's own, its globs. Their order means nothing.
fn conditions(conditions: &[Condition], config: &Config) -> BTreeSet<String> {
    let mut pieces = BTreeSet::new();
    for name in conditions.iter().map(Condition::name) {
        pieces.insert(name.to_owned());
        if let Some(globs) = config.conditions.get(name) {
            pieces.extend(globs.as_slice().iter().map(|glob| format!("{name}={glob}")));
        }
    }
    pieces
}

/// What is run, on which files, and how the answer is read. A timeout can only turn an answer into an error.
fn command(Tool { program, arguments, files, output, exits, timeout: _ }: &Tool) -> Vec<String> {
    let output = match output {
        ToolOutput::ExitCode => ["exit-code", ""],
        ToolOutput::Sarif => ["sarif", ""],
        ToolOutput::FindingBlocks => ["finding-blocks", ""],
        ToolOutput::Pattern(pattern) => ["pattern", pattern.as_str()],
    };
    let exits = exits.as_ref().map(|codes| format!("exits {}", list(codes)));
    let mut pieces = Vec::from_iter(exits.as_deref());
    pieces.extend(output);
    pieces.push(files.as_ref().map_or("", |glob| glob.as_path().as_str()));
    pieces.push(program);
    pieces.extend(arguments.iter().map(|argument| match argument {
        ToolArgument::Text(text) => text.as_str(),
        ToolArgument::Files => "{files}",
    }));
    pieces.into_iter().map(str::to_owned).collect()
}

/// One spelling for equal values. Keys are sorted here, since another crate can make serde_json keep their order.
fn canonical(value: &Value) -> String {
    match value {
        Value::String(text) => Value::from(fold(text)).to_string(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(",")),
        Value::Object(fields) => {
            let sorted: BTreeMap<&String, &Value> = fields.iter().collect();
            let fields = sorted
                .into_iter()
                .map(|(key, value)| format!("{}:{}", Value::from(key.as_str()), canonical(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(","))
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}
