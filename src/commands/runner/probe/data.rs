//! A JSON, TOML or YAML file as a value. An error never quotes the file, which may hold a secret.

use minijinja::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy};

use crate::base::finding::{Refusal, Source};
use crate::base::path::FilePath;
use crate::files::{Bulk, parse};
use crate::markup::NESTING_LIMIT;
use crate::render::template::context::of;

pub fn parse(path: &FilePath, text: &str) -> Result<Value, String> {
    let source = Source::new(path.clone(), text.to_owned());
    let with_line = |Refusal { message, place, .. }| match place.and_then(|place| place.line()) {
        Some(line) => format!("{message}, at line {line}"),
        None => message,
    };
    Bulk::admit(&source).map_err(with_line)?;
    match path.extension().to_ascii_lowercase().as_str() {
        "json" => parse::json::<serde_json::Value>(&source, source.text()).map(of).map_err(with_line),
        "toml" => {
            // A `toml::Value` would quote a number that is too large for it, so that is refused first.
            parse::toml::<serde_json::Value>(&source).map_err(with_line)?;
            parse::toml::<toml::Table>(&source)
                .map(|table| of_toml(toml::Value::Table(table)))
                .map_err(with_line)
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

/// An empty file is an empty table. An error completes a sentence that starts with the file's name.
pub fn parse_yaml(text: &str) -> Result<Value, String> {
    let options = serde_saphyr::options! {
        // A pipeline may well use three anchors a hundred times. What they repeat is limited all the same.
        budget: serde_saphyr::budget! { max_depth: NESTING_LIMIT, enforce_alias_anchor_ratio: false },
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        // The `on` of a workflow is no `true`.
        strict_booleans: true,
        with_snippet: false,
    };
    let mut documents = serde_saphyr::from_multiple_with_options(text, options)
        .map_err(|error| format!("is malformed, or past a limit: {error}"))?;
    match documents.pop() {
        Some(_) if !documents.is_empty() => Err("has a second document".to_owned()),
        only => Ok(only.unwrap_or_else(|| minijinja::context! {})),
    }
}
