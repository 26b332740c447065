//! A new check in the catalogue, and its section in a check file.

use std::fmt::Write;

use serde_json::json;

use super::{FILL_IN, Scaffolded, Scaffolder};
use crate::base::finding::{Fix, Refusal, Remedy, Result, Source};
use crate::base::path::FilePath;
use crate::commands::scaffold::Scaffold;
use crate::config::{CatalogueCommand, CatalogueFolders, RegistryConfig, RegistryKind};
use crate::files::{Ignored, Walk};
use crate::sources::registry::check_file::is_check_file;
use crate::sources::registry::{Check, Registry};

/// A check file's name starts with two digits.
const HIGHEST_FILE_NUMBER: u8 = 99;

impl Scaffolder<'_> {
    pub(super) fn catalogue_check(
        mut self,
        id: &str,
        title: &str,
        registry: &Registry,
    ) -> Result<Scaffolded> {
        let nowhere = || {
            let help = "for a pack, give `namespace/name` with the pack's namespace; otherwise configure a catalogue";
            Refusal::new(format!("there is no catalogue or pack for `{id}`"), help)
        };
        let Some((settings, folders)) = self.catalogue() else {
            let command = self.config.registry.iter().find_map(RegistryConfig::command);
            return Err(command.map_or_else(nowhere, is_printed));
        };
        let catalogues = self.config.find(&self.inputs, &settings.path, &settings.skip, Ignored::Listed)?;
        let check_folder = folders.checks.as_deref().cloned();
        let family = Check::default_family(id);
        let sibling = registry
            .checks
            .iter()
            .rfind(|check| check.family == family && catalogues.contains(check.place.file()));
        let catalogue = match sibling {
            Some(sibling) => sibling.place.file(),
            None => catalogues.first().ok_or_else(nowhere)?,
        };

        let severity = self.config.severity.last().map(|severity| severity.name.clone());
        let mut fields = vec![("id", id), ("title", title)];
        if let Some(severity) = &severity {
            fields.push(("severity", severity));
        }
        if catalogue.has_extension("toml") {
            self.extend(catalogue, |source| with_toml_check(source, &fields))?;
        } else {
            self.extend(catalogue, |source| super::json::with_check(source, &fields))?;
        }

        let Some(check_folder) = check_folder else { return self.finish("Describe it in the catalogue.") };
        let section = Scaffold::Check.render(json!({ "id": id, "title": title, "severity": severity }))?;
        match sibling.map(|sibling| sibling.prose.file()) {
            Some(file) if is_check_file(file) => {
                self.extend(file, |source| Ok(format!("{}\n\n{section}", source.text().trim_end())))?;
            }
            _ => {
                let file = self.next_check_file(&check_folder, family)?;
                self.create(&file, &format!("# {family} (`{family}`)\n\n{section}"))?;
            }
        }
        self.finish(FILL_IN)
    }

    /// The first that is written by hand.
    fn catalogue(&self) -> Option<(&RegistryConfig, &CatalogueFolders)> {
        self.config.registry.iter().find_map(|settings| match &settings.kind {
            RegistryKind::Catalogue { folders, from: None } => Some((settings, folders)),
            _ => None,
        })
    }

    fn next_check_file(&self, folder: &FilePath, family: &str) -> Result<FilePath> {
        let files = self.inputs.list(folder, Walk::FLAT)?;
        let number_of = |file: &FilePath| file.name().get(..2)?.parse::<u8>().ok();
        let last = files.iter().filter(|file| is_check_file(file)).filter_map(number_of).max().unwrap_or(0);
        let number = (last + 1).min(HIGHEST_FILE_NUMBER);
        Ok(folder.join(&format!("{number:02}-{}.md", slug::slugify(family))))
    }
}

fn with_toml_check(source: &Source, fields: &[(&str, &str)]) -> Result<String> {
    let mut extended = format!("{}\n\n[[checks]]\n", source.text().trim_end());
    for (key, value) in fields {
        let _ = writeln!(extended, "{key} = {}", toml_edit::Value::from(*value));
    }
    if extended.parse::<toml::Table>().is_err() {
        let help = "add the check by hand, or write them as `[[checks]]` tables";
        return Err(Refusal::new(format!("`{}` lists its checks inline", source.path()), help));
    }
    Ok(extended)
}

fn is_printed(command: &CatalogueCommand) -> Refusal {
    let message =
        format!("`{}` comes from a command, so a check added to it would be lost", command.catalogue);
    let help = Remedy::offer("register the check in your code, and run", Fix::RenewCatalogues);
    Refusal::at(command.place.clone(), message, help.to_string())
}
