//! A registry that lives in source code, found by a regular expression.

mod blocks;
mod code;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use regex::Captures;
use serde_json::{Map, Value};

use self::blocks::OwnText;
use super::Check;
use super::declaration::{Declaration, Entry};
use super::reader::Reader;
use crate::base::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::base::text::order;
use crate::config::{At, Pattern, RegistryConfig};
use crate::files::Ignored;

impl Reader<'_> {
    pub fn pattern(&mut self, settings: &RegistryConfig, pattern: &At<Pattern>) -> Result<()> {
        let first = self.checks.next_key();
        let paths = self.config.find(self.inputs, &settings.path, &settings.skip, Ignored::Skipped)?;
        let mut has_matched = false;
        for source in self.inputs.read_found(&paths)? {
            let matches: Vec<Captures<'_>> = pattern.captures_iter(source.text()).collect();
            if matches.is_empty() {
                self.findings.push(without_checks(&source));
                continue;
            }
            has_matched = true;
            let spans: Vec<_> = matches.iter().map(|groups| groups.get_match().range()).collect();
            for (groups, OwnText { span, digests }) in matches.iter().zip(blocks::own_texts(&source, &spans))
            {
                if let Some(declaration) = self.declare_match(pattern, groups, &source)
                    && self.claim_id(&declaration)
                {
                    let check = self.undescribed_check(declaration, settings);
                    self.checks.push(Check {
                        source: Some(source.place(span)),
                        text_digests: digests,
                        ..check
                    });
                }
            }
        }
        if !has_matched {
            let message = format!("the pattern matches nothing in `{}`", *settings.path);
            return Err(Refusal::at(self.config.place(pattern), message, "correct the pattern or the path"));
        }
        self.checks[first..].sort_by(|a, b| order::natural(a.id.as_str(), b.id.as_str()));
        self.lint_tools(first, &[]);
        Ok(())
    }

    fn declare_match(
        &mut self,
        pattern: &Pattern,
        groups: &Captures<'_>,
        source: &Arc<Source>,
    ) -> Option<Declaration> {
        let mut fields = Map::new();
        for name in pattern.capture_names().flatten() {
            if let Some(group) = groups.name(name) {
                fields.insert(name.to_owned(), field(name, group.as_str()));
            }
        }
        let keys = serde_json::from_value(Value::Object(fields)).unwrap_or_default();
        let span = groups.name("id").unwrap_or(groups.get_match()).range();
        let declaration = self.declare(Entry { keys, offset: span.start }, source)?;
        Some(Declaration { place: source.place(span), ..declaration })
    }
}

fn without_checks(source: &Source) -> Finding {
    let path = source.path();
    Finding::new(Code::UnreadFile, Place::File(path.clone()), format!("the pattern finds no check in `{path}`"))
        .help("if it declares one, correct the file or the registry's `pattern`; if not, name it in the registry's `skip`")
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
