//! Starting a pack, a check, a decision or a template. A file that exists is at most added to.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;
use serde_json::value::RawValue;

use crate::config::{BuiltIn, CatalogueFolders, Config, RegistryConfig, RegistryKind};
use crate::document::lines::lines;
use crate::finding::{Refusal, Result, Source};
use crate::inputs::{Disk, Ignored, Inputs, Walk, parse};
use crate::outputs::{Batch, Lock};
use crate::path::FilePath;
use crate::registry::check_file::is_check_file;
use crate::registry::{Check, Registry};
use crate::scaffold::Scaffold;
use crate::template::loader::built_in_source;
use crate::text::fold;
use crate::{decisions, registry};

pub struct Starter<'a> {
    inputs: Inputs,
    config: Config,
    batch: Batch<'a>,
    files: Vec<FilePath>,
    _lock: Lock,
}

pub struct Started {
    pub files: Vec<FilePath>,
    /// What the user does next.
    pub next: String,
}

const FILL_IN: &str = "Fill it in; `mustcov check` lists what is missing.";

impl<'a> Starter<'a> {
    pub fn new(disk: &'a Disk) -> Result<Self> {
        let (_lock, inputs) = (Lock::wait_for(disk)?, Inputs::new(disk.clone()));
        Ok(Self { config: Config::load(&inputs)?, inputs, batch: Batch::new(disk), files: Vec::new(), _lock })
    }

    pub fn pack(mut self, id: &str) -> Result<Started> {
        let (namespace, name) = id.split_once('/').unwrap_or(("local", id));
        if ![namespace, name].into_iter().all(is_pack_name) {
            return Err(Refusal::new(
                format!("`{id}` is no name for a pack"),
                "use lower-case letters, digits, `-` and `_`",
            ));
        }
        let configured = self
            .config
            .registry
            .iter()
            .find(|settings| matches!(settings.kind, RegistryKind::Packs { .. }))
            .map(|settings| settings.path.base());
        let folder = configured.clone().unwrap_or(FilePath::new("packs")).join(name);
        let variables = json!({ "pack": format!("{namespace}/{name}"), "name": name, "id": format!("{name}/first-check") });
        self.create(&folder.join("pack.json"), &Scaffold::PackManifest.render(&variables)?)?;
        self.create(&folder.join("checks.md"), &Scaffold::PackChecks.render(&variables)?)?;
        self.finish(configured.map_or("Add a `[[registry]]` with `kind = \"packs\"` and `path = \"packs\"` to the config, and fill the pack in.", |_| FILL_IN))
    }

    pub fn check(self, id: &str, title: Option<&str>) -> Result<Started> {
        if !id.starts_with(char::is_alphanumeric)
            || !id.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c))
        {
            return Err(Refusal::new(
                format!("`{id}` is no id for a check"),
                "use letters, digits, `-`, `_`, `.` and `/`",
            ));
        }
        let (registry, _) = registry::load(&self.config, &self.inputs)?;
        if let Some(check) = registry.get(id) {
            return Err(Refusal::at(
                check.place.clone(),
                format!("the check `{id}` already exists"),
                "choose another id",
            ));
        }
        let namespace = id.split_once('/').map(|(namespace, _)| namespace);
        let in_packs = || {
            registry.checks.iter().filter(|check| check.place.file().name().eq_ignore_ascii_case("pack.json"))
        };
        let by_folder = in_packs().find(|check| Some(check.place.file().folder().name()) == namespace);
        match by_folder.or_else(|| in_packs().find(|check| check.id.as_str().split('/').next() == namespace))
        {
            Some(sibling) => self.pack_check(id, sibling),
            None => self.catalogue_check(id, &fold(title.unwrap_or("Untitled")), &registry),
        }
    }

    pub fn decision(mut self, title: &str) -> Result<Started> {
        let configured = self.config.decisions.as_ref().map(|settings| settings.path.base());
        let folder = configured.clone().unwrap_or(FilePath::new("docs/adr"));
        let (title, existing) = (fold(title), self.inputs.list(&folder, Walk::DEEP)?);
        let slug: String = slug::slugify(&title).chars().take(80).collect();
        let ids = || existing.iter().filter_map(|path| Some((path, decisions::id_of(path)?)));
        if let Some((same, _)) =
            ids().find(|(path, id)| path.stem().strip_prefix(id) == Some(&format!("-{slug}")))
        {
            return Err(Refusal::new(
                format!("`{same}` already has this title"),
                "edit it, or choose another title",
            ));
        }
        // The new id follows the highest one in its form: `0007`, `ADR-7`.
        let (last, form) =
            ids().filter_map(|(_, id)| Some((decisions::number_of(id)?, id))).max().unwrap_or((0, "0000"));
        let (prefix, number) = (form.trim_end_matches(|c: char| c.is_ascii_digit()), last.saturating_add(1));
        let name = format!(
            "{prefix}{number:0width$}-{}.md",
            if slug.is_empty() { "decision" } else { &slug },
            width = form.len() - prefix.len()
        );
        self.create(
            &folder.join(&name),
            &Scaffold::Decision.render(json!({ "number": number, "title": title }))?,
        )?;
        self.finish(configured.map_or(
            "Add `[decisions]` with `path = \"docs/adr\"` to the config, and write the decision.",
            |_| "Write the decision. Its rulings bind once its status is Accepted.",
        ))
    }

    pub fn template(mut self, template: BuiltIn) -> Result<Started> {
        let path = FilePath::new(&format!(
            "templates/{}.{}.j2",
            template.name(),
            if template == BuiltIn::Badge { "svg" } else { "md" }
        ));
        self.create(&path, built_in_source(template))?;
        self.finish(&format!("Use it with `template = \"{path}\"` in a `[[page]]`."))
    }

    fn pack_check(mut self, id: &str, sibling: &Check) -> Result<Started> {
        let entry = [("id", id), ("severity", "medium"), ("confidence", "medium"), ("detection", "llm")];
        self.extend(sibling.place.file(), |source| with_json_check(source, &entry))?;
        let section = Scaffold::PackCheck.render(json!({ "id": id }))?;
        self.extend(&sibling.place.file().folder().join("checks.md"), |source| {
            let is_h2 = |title: Option<(usize, &str)>, start: &str| {
                title.is_some_and(|(depth, title)| depth == 2 && title.to_lowercase().starts_with(start))
            };
            let after = lines(source.text())
                .skip_while(|line| !is_h2(line.heading(), "checks"))
                .skip(1)
                .find(|line| is_h2(line.heading(), ""));
            let (before, after) =
                source.text().split_at(after.map_or(source.text().len(), |line| line.start));
            Ok(format!(
                "{}\n\n{section}{}{after}",
                before.trim_end(),
                if after.is_empty() { "" } else { "\n" }
            ))
        })?;
        self.finish(FILL_IN)
    }

    fn catalogue_check(mut self, id: &str, title: &str, registry: &Registry) -> Result<Started> {
        let help =
            "for a pack, give `namespace/name` with the pack's namespace; otherwise configure a catalogue";
        let (settings, folders) = self
            .catalogue()
            .ok_or_else(|| Refusal::new(format!("there is no catalogue or pack for `{id}`"), help))?;
        let (catalogues, folder) = (
            self.config.find(&self.inputs, &settings.path, &[], Ignored::Listed)?,
            folders.checks.as_deref().cloned(),
        );
        let family = Check::default_family(id);
        let sibling = registry
            .checks
            .iter()
            .rfind(|check| check.family == family && catalogues.contains(check.place.file()));
        let catalogue = sibling.map_or(&catalogues[0], |sibling| sibling.place.file());
        let severity = self.config.severity.last().map(|severity| severity.name.clone());
        let entry: Vec<(&str, &str)> = [("id", id), ("title", title)]
            .into_iter()
            .chain(severity.as_deref().map(|name| ("severity", name)))
            .collect();
        self.extend(catalogue, |source| {
            let keys: String = entry
                .iter()
                .map(|(key, value)| format!("{key} = {}\n", toml_edit::Value::from(*value)))
                .collect();
            if !catalogue.has_extension("toml") {
                return with_json_check(source, &entry);
            }
            let extended = format!("{}\n\n[[checks]]\n{keys}", source.text().trim_end());
            let refusal = |_| {
                Refusal::new(
                    format!("`{catalogue}` lists its checks inline"),
                    "add the check by hand, or write them as `[[checks]]` tables",
                )
            };
            extended.parse::<toml::Table>().map(|_| extended).map_err(refusal)
        })?;
        let Some(folder) = folder else { return self.finish("Describe it in the catalogue.") };
        let section = Scaffold::Check.render(json!({ "id": id, "title": title, "severity": severity }))?;
        match sibling.map(|sibling| sibling.prose.file()).filter(|file| is_check_file(file)) {
            Some(file) => {
                self.extend(file, |source| Ok(format!("{}\n\n{section}", source.text().trim_end())))?
            }
            None => {
                let last = self
                    .inputs
                    .list(&folder, Walk::FLAT)?
                    .iter()
                    .filter(|path| is_check_file(path))
                    .filter_map(|path| path.name()[..2].parse::<u8>().ok())
                    .max();
                let name = format!("{:02}-{}.md", (last.unwrap_or(0) + 1).min(99), slug::slugify(family));
                self.create(&folder.join(&name), &format!("# {family} (`{family}`)\n\n{section}"))?;
            }
        }
        self.finish(FILL_IN)
    }

    fn catalogue(&self) -> Option<(&RegistryConfig, &CatalogueFolders)> {
        self.config.registry.iter().find_map(|settings| match &settings.kind {
            RegistryKind::Catalogue(folders) => Some((settings, folders)),
            _ => None,
        })
    }

    fn create(&mut self, path: &FilePath, text: &str) -> Result<()> {
        self.files.push(path.clone());
        self.batch.add_new(path, text.as_bytes())
    }

    fn extend(
        &mut self,
        path: &FilePath,
        extended: impl FnOnce(&Arc<Source>) -> Result<String>,
    ) -> Result<()> {
        let text = extended(&self.inputs.required(path)?)?;
        self.files.push(path.clone());
        self.batch.add(path, &self.inputs.consult(path)?.into_text(path)?.rewrite(&text)?)
    }

    fn finish(self, next: &str) -> Result<Started> {
        self.batch.commit().map(|()| Started { files: self.files, next: next.to_owned() })
    }
}

fn is_pack_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'))
}

/// The file with one more object at the end of its `checks`, and all else as it was written.
fn with_json_check(source: &Arc<Source>, entry: &[(&str, &str)]) -> Result<String> {
    let file: BTreeMap<String, &RawValue> = parse::json_object(source)?;
    let list =
        file.get("checks").map(|list| list.get()).and_then(|list| list.strip_suffix(']')).map(str::trim_end);
    let list =
        list.ok_or_else(|| Refusal::new(format!("`{}` has no list of `checks`", source.path()), "add one"))?;
    let (before, after) = source.text().split_at(source.offset_of(list) + list.len());
    let keys: Vec<String> =
        entry.iter().map(|(key, value)| format!("      {}: {}", json!(key), json!(value))).collect();
    Ok(format!("{before}{}\n    {{\n{}\n    }}{after}", if list == "[" { "" } else { "," }, keys.join(",\n")))
}
