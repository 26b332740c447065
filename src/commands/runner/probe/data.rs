//! A JSON, TOML or YAML file as a value. A fault is told without the file's text, which may be a secret.

use minijinja::Value;

use super::yaml;
use crate::base::finding::{Refusal, Source};
use crate::base::path::FilePath;
use crate::files::parse;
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
        "yaml" | "yml" => yaml::parse(text).map_err(|cause| format!("`{path}` {cause}")),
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
