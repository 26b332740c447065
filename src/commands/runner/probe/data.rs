//! A JSON, TOML or YAML file as a value. An error never quotes the file, which may hold a secret.

use foldhash::HashMap;
use minijinja::Value;
use minijinja::value::ValueKind;
use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser, Tag};
use yaml_rust2::scanner::TScalarStyle;

use crate::base::finding::{Refusal, Source};
use crate::base::path::FilePath;
use crate::files::parse;
use crate::markup::NESTING_LIMIT;
use crate::render::template::context::of;

pub fn parse(path: &FilePath, text: &str) -> Result<Value, String> {
    let source = Source::new(path.clone(), text.to_owned());
    let told = |Refusal { message, place, .. }| match place.and_then(|place| place.line()) {
        Some(line) => format!("{message}, at line {line}"),
        None => message,
    };
    match path.extension().to_ascii_lowercase().as_str() {
        "json" => parse::json::<serde_json::Value>(&source, source.text()).map(of).map_err(told),
        "toml" => {
            // A `toml::Value` would quote a number that is too large for it, so that is refused first.
            parse::toml::<serde_json::Value>(&source).map_err(told)?;
            parse::toml::<toml::Table>(&source).map(|table| of_toml(toml::Value::Table(table))).map_err(told)
        }
        "yaml" | "yml" => parse_yaml(text).map_err(|cause| format!("`{path}` {cause}")),
        _ => Err(format!("`{path}` does not end in .json, .toml, .yaml or .yml")),
    }
}

/// Through serde, a date would become a table with a private key. The parser limits how deep this recurses.
fn of_toml(value: toml::Value) -> Value {
    match value {
        toml::Value::Datetime(moment) => moment.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(of_toml).collect(),
        toml::Value::Table(table) => {
            Value::from_pairs(table.into_iter().map(|(key, value)| (key, of_toml(value))))
        }
        plain => of(plain),
    }
}

// A YAML file as a value. yaml-rust2's own loader copies what each alias names, without a limit.

/// The values and bytes that all aliases may repeat. Sixty lines could otherwise take for ever to compare or print.
const MOST_REPEATED: usize = 10_000_000;
/// Its value is a map, or a list of maps, whose pairs the surrounding map takes over.
const MERGE_KEY: &str = "<<";

#[derive(Clone)]
struct Node {
    value: Value,
    /// How many levels it has.
    depth: usize,
    /// Its values and their bytes, with each alias written out.
    size: usize,
}

/// A list or a map that has not ended yet.
struct Open {
    anchor: usize,
    children: Vec<Node>,
}

/// An empty file is an empty table. An error completes a sentence that starts with the file's name.
pub fn parse_yaml(text: &str) -> Result<Value, String> {
    let mut parser = Parser::new_from_str(text);
    let mut anchored: HashMap<usize, Node> = HashMap::default();
    let mut open: Vec<Open> = Vec::new();
    let mut repeated = 0;
    let mut document = None;
    loop {
        let (event, at) = parser
            .next_token()
            .map_err(|error| format!("is malformed: {}, at line {}", error.info(), error.marker().line()))?;
        let fault = |cause: &str| format!("{cause}, at line {}", at.line());
        let closed = match event {
            Event::StreamEnd => return Ok(document.unwrap_or_else(|| minijinja::context! {})),
            Event::SequenceStart(..) | Event::MappingStart(..) if document.is_some() => {
                return Err(fault("has a second document"));
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push(Open { anchor, children: Vec::new() });
                continue;
            }
            Event::Scalar(text, style, anchor, tag) => {
                Some((anchor, Node { size: 1 + text.len(), value: scalar(text, style, tag), depth: 0 }))
            }
            Event::Alias(anchor) => {
                repeated += anchored.get(&anchor).map_or(0, |node| node.size);
                if repeated > MOST_REPEATED {
                    return Err(fault(&format!(
                        "has aliases that repeat more than the limit of {MOST_REPEATED} bytes"
                    )));
                }
                anchored.get(&anchor).map(|node| (anchor, node.clone()))
            }
            Event::SequenceEnd => open.pop().map(|list| list.close(Value::from)),
            Event::MappingEnd => open.pop().map(|map| map.close(table)),
            Event::Nothing | Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => continue,
        };
        let Some((anchor, node)) = closed.filter(|(_, node)| node.depth <= NESTING_LIMIT) else {
            return Err(fault(&format!("holds itself, or nests deeper than the limit of {NESTING_LIMIT}")));
        };
        anchored.insert(anchor, node.clone());
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            // A `---` before or after the only document makes an empty one.
            None if node.value.is_none() => {}
            None if document.is_some() => return Err(fault("has a second document")),
            None => document = Some(node.value),
        }
    }
}

impl Open {
    fn close(self, make: fn(Vec<Value>) -> Value) -> (usize, Node) {
        let depth = 1 + self.children.iter().map(|child| child.depth).max().unwrap_or(0);
        let size = 1 + self.children.iter().map(|child| child.size).sum::<usize>();
        let value = make(self.children.into_iter().map(|child| child.value).collect());
        (self.anchor, Node { value, depth, size })
    }
}

/// A key that is a list or a map is left out, since comparing two of them could take long.
fn table(keys_and_values: Vec<Value>) -> Value {
    let mut merged = Vec::new();
    let mut own = Vec::new();
    for pair in keys_and_values.chunks_exact(2).filter(|pair| pair[0].as_object().is_none()) {
        match pair[1].kind() {
            ValueKind::Map if pair[0].as_str() == Some(MERGE_KEY) => merged.push(pair[1].clone()),
            ValueKind::Seq if pair[0].as_str() == Some(MERGE_KEY) => {
                merged.extend(pair[1].try_iter().into_iter().flatten())
            }
            _ => own.push((pair[0].clone(), pair[1].clone())),
        }
    }
    // Of two pairs with one key the later stays, and YAML prefers the map's own and then the first that is merged.
    let inherited = merged.iter().rev().filter_map(|map| map.as_object()?.try_iter_pairs()).flatten();
    Value::from_pairs(inherited.chain(own))
}

fn scalar(text: String, style: TScalarStyle, tag: Option<Tag>) -> Value {
    if style != TScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str") {
        return text.into();
    }
    match Yaml::from_str(&text) {
        Yaml::Null => ().into(),
        Yaml::Boolean(truth) => truth.into(),
        Yaml::Integer(number) => number.into(),
        _ if matches!(text.as_str(), "Null" | "NULL") => ().into(),
        other => other.as_f64().map_or_else(|| text.into(), Value::from),
    }
}
