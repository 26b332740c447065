//! A JSON, TOML or YAML file as a value. A fault is told without the file's text, which may be a secret.

use foldhash::HashMap;
use minijinja::Value;
use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::document::NESTING_LIMIT;
use crate::finding::{Refusal, Source};
use crate::inputs::parse;
use crate::path::FilePath;
use crate::template::context::of;

/// A value of a YAML file, and how many levels it has.
#[derive(Clone)]
struct Node {
    value: Value,
    depth: usize,
}

/// A list or a map that has not ended yet.
struct Open {
    anchor: usize,
    children: Vec<Node>,
}

pub fn parse(path: &FilePath, text: &str) -> Result<Value, String> {
    let source = Source::new(path.clone(), text.to_owned());
    let told = |Refusal { message, place, .. }| match place.and_then(|place| place.line()) {
        Some(line) => format!("{message}, at line {line}"),
        None => message,
    };
    match path.extension().to_ascii_lowercase().as_str() {
        "json" => parse::json::<serde_json::Value>(&source, source.text()).map(of).map_err(told),
        "toml" => parse::toml::<serde_json::Value>(&source).map(of).map_err(told),
        "yaml" | "yml" => {
            first_yaml_document(text).map_err(|cause| format!("`{path}` is malformed: {cause}"))
        }
        _ => Err(format!("`{path}` does not end in .json, .toml, .yaml or .yml")),
    }
}

/// yaml-rust2's own loader copies what each alias names, so that a few lines could fill the memory.
fn first_yaml_document(text: &str) -> Result<Value, String> {
    let mut parser = Parser::new_from_str(text);
    let mut anchored: HashMap<usize, Node> = HashMap::default();
    let mut open: Vec<Open> = Vec::new();
    loop {
        let (event, at) = parser
            .next_token()
            .map_err(|error| format!("{}, at line {}", error.info(), error.marker().line()))?;
        let closed = match event {
            Event::StreamEnd => return Ok(Value::from(())),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push(Open { anchor, children: Vec::new() });
                continue;
            }
            Event::Scalar(text, style, anchor, _) => {
                Some((anchor, Node { value: scalar(text, style), depth: 0 }))
            }
            Event::Alias(anchor) => anchored.get(&anchor).map(|node| (anchor, node.clone())),
            Event::SequenceEnd => open.pop().map(|list| list.close(Value::from)),
            Event::MappingEnd => open.pop().map(|map| map.close(pairs)),
            Event::Nothing | Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => continue,
        };
        let Some((anchor, node)) = closed.filter(|(_, node)| node.depth <= NESTING_LIMIT) else {
            return Err(format!(
                "it holds itself, or nests deeper than the limit of {NESTING_LIMIT}, at line {}",
                at.line()
            ));
        };
        anchored.insert(anchor, node.clone());
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => return Ok(node.value),
        }
    }
}

impl Open {
    fn close(self, make: fn(Vec<Value>) -> Value) -> (usize, Node) {
        let depth = 1 + self.children.iter().map(|child| child.depth).max().unwrap_or(0);
        (
            self.anchor,
            Node { value: make(self.children.into_iter().map(|child| child.value).collect()), depth },
        )
    }
}

/// A key that is a list or a map is left out, since comparing two of them could take without end.
fn pairs(keys_and_values: Vec<Value>) -> Value {
    let pairs = keys_and_values.chunks_exact(2).filter(|pair| pair[0].as_object().is_none());
    Value::from_pairs(pairs.map(|pair| (pair[0].clone(), pair[1].clone())))
}

fn scalar(text: String, style: TScalarStyle) -> Value {
    match Yaml::from_str(&text) {
        _ if style != TScalarStyle::Plain => text.into(),
        Yaml::Null => ().into(),
        Yaml::Boolean(truth) => truth.into(),
        Yaml::Integer(number) => number.into(),
        other => other.as_f64().map_or_else(|| text.into(), Value::from),
    }
}
