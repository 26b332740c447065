//! A registry that lives in source code, found by a regular expression.

use serde_json::{Map, Value};

use super::Reader;
use super::declaration::{Declaration, Entry};
use crate::config::{At, Pattern, RegistryConfig};
use crate::finding::{Refusal, Result};
use crate::inputs::Ignored;

impl Reader<'_> {
    pub(super) fn pattern(&mut self, settings: &RegistryConfig, pattern: &At<Pattern>) -> Result<()> {
        let first = self.checks.next_key();
        let mut matches = 0;
        for path in self.config.find(self.inputs, &settings.path, &[], Ignored::Skipped)? {
            let source = self.inputs.required(&path)?;
            for groups in pattern.captures_iter(source.text()) {
                matches += 1;
                let mut fields = Map::new();
                for name in pattern.capture_names().flatten() {
                    if let Some(group) = groups.name(name) {
                        fields.insert(name.to_owned(), field(name, group.as_str()));
                    }
                }
                let keys = serde_json::from_value(Value::Object(fields)).unwrap_or_default();
                let span = groups.name("id").unwrap_or(groups.get_match()).range();
                let Some(declaration) = self.declare(Entry { keys, offset: span.start }, &source) else {
                    continue;
                };
                let declaration = Declaration { place: source.place(span), ..declaration };
                if self.claim_id(&declaration) {
                    self.checks.push(self.undescribed_check(declaration, settings));
                }
            }
        }
        if matches == 0 {
            let message = format!("the pattern matches nothing in `{}`", *settings.path);
            return Err(Refusal::at(self.config.place(pattern), message, "correct the pattern or the path"));
        }
        self.lint_tools(first, &[]);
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
