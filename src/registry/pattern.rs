//! A registry that lives in source code, found by a regular expression.

use serde_json::{Map, Value};

use super::Reader;
use crate::config::{At, Pattern};
use crate::finding::{Refusal, Result};
use crate::inputs::{Glob, Ignored};

impl Reader<'_> {
    pub(super) fn pattern(&mut self, path: &At<Glob>, pattern: &At<Pattern>) -> Result<()> {
        let mut matches = 0;
        for path in self.config.find(self.inputs, path, &[], Ignored::Skipped)? {
            let source = self.inputs.required(&path)?;
            for groups in pattern.captures_iter(source.text()) {
                matches += 1;
                let fields = pattern
                    .capture_names()
                    .flatten()
                    .filter_map(|name| Some((name.to_owned(), field(name, groups.name(name)?.as_str()))));
                let span = groups.name("id").unwrap_or(groups.get_match()).range();
                let declared =
                    serde_json::from_value(Value::Object(Map::from_iter(fields))).unwrap_or_default();
                if let Some(mut check) = self.declare(declared, &source, span.start) {
                    check.place = source.place(span);
                    check.prose = check.place.clone();
                    self.add(check);
                }
            }
        }
        if matches == 0 {
            let message = format!("the pattern matches nothing in `{}`", **path);
            return Err(Refusal::at(self.config.place(pattern), message, "correct the pattern or the path"));
        }
        Ok(())
    }
}

/// A group's text as the type that its field has in a catalogue.
fn field(name: &str, text: &str) -> Value {
    match name {
        "scored" => text.eq_ignore_ascii_case("true").into(),
        "playbooks" | "applies_when" => {
            let names = text.split(',').map(|name| name.trim_matches([' ', '\n', '"', '\'']));
            names.filter(|name| !name.is_empty()).collect()
        }
        _ => text.into(),
    }
}
