//! `new pack`, and a new check in a pack.

use serde_json::json;

use super::{FILL_IN, Scaffolded, Scaffolder};
use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::commands::scaffold::Scaffold;
use crate::config::RegistryKind;
use crate::markup::lines::{Line, lines};

const CONFIGURE: &str = "Add a `[[registry]]` with `kind = \"packs\"` and `path = \"packs\"` to the config, and fill the pack in.";

impl Scaffolder<'_> {
    pub fn pack(mut self, id: &str) -> Result<Scaffolded> {
        let (namespace, name) = id.split_once('/').unwrap_or(("local", id));
        if !is_pack_name(namespace) || !is_pack_name(name) {
            let help = "use lower-case letters, digits, `-` and `_`";
            return Err(Refusal::new(format!("`{id}` is no name for a pack"), help));
        }
        let configured =
            self.config.registry.iter().find(|settings| matches!(settings.kind, RegistryKind::Packs { .. }));
        let next = if configured.is_some() { FILL_IN } else { CONFIGURE };
        let folder =
            configured.map_or_else(|| FilePath::new("packs"), |settings| settings.path.base()).join(name);
        let variables = json!({
            "pack": format!("{namespace}/{name}"),
            "name": name,
            "id": format!("{name}/first-check"),
        });
        self.create(&folder.join("pack.json"), &Scaffold::PackManifest.render(&variables)?)?;
        self.create(&folder.join("checks.md"), &Scaffold::PackChecks.render(&variables)?)?;
        self.finish(next)
    }

    pub(super) fn pack_check(mut self, id: &str, manifest: &FilePath) -> Result<Scaffolded> {
        let fields = [("id", id), ("severity", "medium"), ("confidence", "medium"), ("detection", "llm")];
        self.extend(manifest, |source| super::json::with_check(source, &fields))?;
        let section = Scaffold::PackCheck.render(json!({ "id": id }))?;
        self.extend(&manifest.folder().join("checks.md"), |source| {
            Ok(with_section(source.text(), &section))
        })?;
        self.finish(FILL_IN)
    }
}

fn is_pack_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'))
}

/// A `checks.md` with the section at the end of its `## Checks`.
fn with_section(text: &str, section: &str) -> String {
    let is_checks =
        |line: &Line<'_>| line.heading().is_some_and(|(_, title)| title.to_lowercase().starts_with("checks"));
    let main_headings = lines(text).filter(|line| matches!(line.heading(), Some((2, _))));
    match main_headings.skip_while(|line| !is_checks(line)).nth(1) {
        Some(next_heading) => {
            let (before, after) = text.split_at(next_heading.start);
            format!("{}\n\n{section}\n{after}", before.trim_end())
        }
        None => format!("{}\n\n{section}", text.trim_end()),
    }
}
