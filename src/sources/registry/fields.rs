//! Each field of a check, in a form in which layout makes no difference. Ledgers hold digests of these, so these rules
//! are fixed.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::condition::Condition;
use super::expression::without_layout;
use super::probe::{Expression, Probe};
use super::{Check, Details, Detection, Fixtures};
use crate::base::phrase::list;
use crate::base::text::fold;
use crate::config::{Config, Tool, ToolArgument, ToolOutput};

/// The name of each field that a check has, with its texts.
#[derive(Default)]
pub struct Fields(pub Vec<(String, Vec<String>)>);

impl Fields {
    fn add<T: AsRef<str>>(&mut self, name: &str, texts: impl IntoIterator<Item = T>) {
        let texts: Vec<String> = texts.into_iter().map(|text| text.as_ref().to_owned()).collect();
        if !texts.is_empty() {
            self.0.push((name.to_owned(), texts));
        }
    }
}

impl Check {
    /// All that it says, besides its source code.
    pub fn fields(&self, config: &Config) -> Fields {
        let mut fields = Fields::default();
        add_details(&mut fields, &self.details);
        fields.add("section", &self.rest_of_section);
        fields.add(
            "family",
            Some(&self.family).filter(|family| *family != Self::default_family(self.id.as_str())),
        );
        fields.add("rubric", &self.rated);
        fields.add("applies_when", conditions(&self.applies_when, config));
        match &self.fixtures {
            Some(Fixtures::Inline { name, positive, negative }) => {
                fields.add("fixtures", [name, positive, negative].map(|text| fold(text)));
            }
            Some(Fixtures::Tables { positive, negative }) => {
                fields.add("fixtures", [positive, negative].map(|tables| canonical(&json!(tables))));
            }
            Some(Fixtures::Folder(_)) | None => {}
        }
        for (part, name) in
            [("command", self.tool_name()), ("fallback_command", self.details.fallback.as_deref())]
        {
            if let Some(tool) = name.and_then(|name| config.tools.get(name)) {
                fields.add(part, command(tool));
            }
        }
        fields
    }
}

fn add_details(fields: &mut Fields, details: &Details) {
    // Every field is named, so that a new one cannot go unwatched by oversight.
    let Details {
        severity,
        tool,
        rule,
        // They follow from `rule` and `wiring`.
        rules: _,
        passes,
        instruction,
        title,
        fails,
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
        ("fails", fails),
        ("severity", severity),
        ("tool", tool),
        ("rule", rule),
        ("passes", passes),
        ("instruction", instruction),
        ("method", method),
        ("why", why),
        ("confidence", confidence),
        ("fallback", fallback),
        ("severity_rationale", severity_rationale),
        ("confidence_rationale", confidence_rationale),
        ("wiring", wiring),
    ] {
        fields.add(part, text.as_deref().map(fold));
    }
    fields.add("scored", scored.map(|scored| scored.to_string()));
    fields.add("detection", detection.map(Detection::name));
    fields.add("playbooks", playbooks.iter().collect::<BTreeSet<_>>());
    fields.add("description", description.iter().map(|paragraph| fold(paragraph)));
    for (part, expression) in [("when", when), ("require", require), ("forbid", forbid)] {
        fields.add(part, expression.iter().flat_map(Expression::texts).map(without_layout));
    }
    for (key, value) in extra {
        fields.add(&format!("extra.{key}"), [canonical(value)]);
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
fn command(Tool { program, arguments, files, output, exits, limit, timeout: _ }: &Tool) -> Vec<String> {
    let output = match output {
        ToolOutput::ExitCode => ["exit-code", ""],
        ToolOutput::Sarif => ["sarif", ""],
        ToolOutput::FindingBlocks => ["finding-blocks", ""],
        ToolOutput::Pattern(pattern) => ["pattern", pattern.as_str()],
    };
    let exits = exits.as_ref().map(|codes| format!("exits {}", list(codes)));
    let limit = limit.map(|bytes| format!("limit {bytes}"));
    let mut pieces = Vec::from_iter(exits.iter().chain(&limit).map(String::as_str));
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
