//! A pack's `pack.json`.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::rubric::Rubric;
use super::shapes::{self, Object};
use crate::base::finding::{Code, Result, Source};
use crate::files::parse;
use crate::sources::registry::Detection;
use crate::sources::registry::declaration::{Declaration, Entry, value_place};
use crate::sources::registry::reader::Reader;

/// The pack's own keys are looked for from the top of the file.
const TOP: usize = 0;

pub(super) struct Manifest {
    /// The pack's id, or else the name of its folder.
    pub code: String,
    pub name: Option<String>,
    pub applies_when: Vec<String>,
    pub tools: Vec<String>,
    /// Each is in the pack's family, and has the pack's conditions before its own.
    pub checks: Vec<Declaration>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object that describes a pack")]
struct Keys<'a> {
    id: String,
    name: String,
    version: String,
    applies_when: Vec<String>,
    tools: Vec<String>,
    #[serde(borrow)]
    checks: Vec<&'a RawValue>,
}

impl Reader<'_> {
    pub(super) fn manifest(&mut self, source: &Arc<Source>, rubric: Option<&Rubric>) -> Result<Manifest> {
        let keys: Keys<'_> = parse::json_object(source)?;
        self.require_pack_keys(&keys, source);
        self.findings.extend(shapes::findings(Object::Pack, source.text(), source, self.config));
        for check in &keys.checks {
            self.findings.extend(shapes::findings(Object::Check, check.get(), source, self.config));
        }
        let code = if is_blank(&keys.id) { source.path().folder().name().to_owned() } else { keys.id };
        let conditions = self.conditions(&keys.applies_when, source, TOP);
        let mut checks = Vec::new();
        for entry in Entry::all_in_json(source, &keys.checks)? {
            let Some(declaration) = self.declare(entry, source) else { continue };
            self.require_check_keys(&declaration);
            if let Some(rubric) = rubric {
                self.findings.extend(rubric.compare(&declaration));
            }
            if self.claim_id(&declaration) {
                let applies_when = [conditions.clone(), declaration.applies_when].concat();
                checks.push(Declaration { family: code.clone(), applies_when, ..declaration });
            }
        }
        let name = if is_blank(&keys.name) { None } else { Some(keys.name) };
        Ok(Manifest { code, name, applies_when: keys.applies_when, tools: keys.tools, checks })
    }

    fn require_pack_keys(&mut self, keys: &Keys<'_>, source: &Arc<Source>) {
        for (key, is_missing) in [
            ("id", is_blank(&keys.id)),
            ("name", is_blank(&keys.name)),
            ("version", is_blank(&keys.version)),
            ("applies_when", keys.applies_when.is_empty()),
            ("checks", keys.checks.is_empty()),
        ] {
            if is_missing {
                let message = format!("the pack has no `{key}`");
                self.report(Code::IncompleteCheck, value_place(source, TOP, key), message);
            }
        }
    }

    fn require_check_keys(&mut self, declaration: &Declaration) {
        let Declaration { id, place, details, .. } = declaration;
        let needs_tool = matches!(details.detection, Some(Detection::Tool | Detection::Hybrid));
        for (key, is_missing) in [
            ("severity", details.severity.is_none()),
            ("confidence", details.confidence.is_none()),
            ("detection", details.detection.is_none()),
            ("tool", needs_tool && details.tool.is_none()),
        ] {
            if is_missing {
                self.report(Code::IncompleteCheck, place.clone(), format!("`{id}` has no `{key}`"));
            }
        }
    }
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}
