//! Adding a check to a JSON file without rewriting the rest.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;
use serde_json::value::RawValue;

use crate::base::finding::{Refusal, Result, Source};
use crate::files::parse;

/// The file with one more object at the end of its `checks`. `fields` are that object's keys and values.
pub fn with_check(source: &Arc<Source>, fields: &[(&str, &str)]) -> Result<String> {
    let file: BTreeMap<String, &RawValue> = parse::json_object(source)?;
    let Some(open_list) = file.get("checks").and_then(|list| list.get().strip_suffix(']')) else {
        return Err(Refusal::new(format!("`{}` has no list of `checks`", source.path()), "add one"));
    };
    let open_list = open_list.trim_end();
    let (before, after) = source.text().split_at(source.offset_of(open_list) + open_list.len());
    let comma = if open_list == "[" { "" } else { "," };
    let lines: Vec<String> =
        fields.iter().map(|(key, value)| format!("      {}: {}", json!(key), json!(value))).collect();
    Ok(format!("{before}{comma}\n    {{\n{}\n    }}{after}", lines.join(",\n")))
}
