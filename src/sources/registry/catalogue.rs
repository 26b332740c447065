//! A catalogue in JSON or TOML.

use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;
use serde_json::Value;

use super::declaration::{Declaration, Entry, Keys};
use super::reader::Reader;
use crate::base::finding::{Fix, Refusal, Remedy, Result, Source};
use crate::config::{At, CatalogueFolders, RegistryConfig};
use crate::files::{Ignored, parse};

#[derive(Deserialize)]
#[serde(expecting = "an object with a list of `checks`")]
pub struct Catalogue<T> {
    pub checks: Vec<T>,
    pub expressions: Option<Value>,
    #[serde(alias = "catalog_version")]
    catalogue_version: Option<Value>,
    version: Option<Value>,
}

impl Reader<'_> {
    pub fn catalogue(&mut self, settings: &RegistryConfig, folders: &CatalogueFolders) -> Result<()> {
        let declarations = self.declarations_in(settings)?;
        let mut descriptions = match &folders.checks {
            Some(folder) => self.check_files(folder, &declarations)?,
            None => HashMap::default(),
        };
        let first = self.checks.next_key();
        for declaration in declarations {
            let check = match descriptions.remove(declaration.id.as_str()) {
                Some(described) => self.described_check(declaration, described, settings),
                None => self.undescribed_check(declaration, settings),
            };
            self.checks.push(check);
        }
        if let Some(folder) = &folders.playbooks {
            self.playbooks(folder, first)?;
        }
        self.lint_tools(first, &[]);
        Ok(())
    }

    fn declarations_in(&mut self, settings: &RegistryConfig) -> Result<Vec<Declaration>> {
        if let Some(command) = settings.command()
            && self.inputs.kind(&command.catalogue).is_none()
        {
            let message = format!("`{}` has not been written yet", command.catalogue);
            let help = Remedy::offer("run", Fix::RenewCatalogues).and_say(", and commit the file");
            return Err(Refusal::at(self.config.place(&settings.path), message, help.to_string()));
        }
        let mut catalogues = Vec::new();
        for path in self.config.find(self.inputs, &settings.path, &settings.skip, Ignored::Listed)? {
            let source = self.inputs.required(&path)?;
            catalogues.push((Catalogue::parse(&source)?, source));
        }
        let tables = catalogues
            .iter()
            .filter_map(|(catalogue, source)| Some((source, catalogue.expressions.as_ref()?)));
        self.share(&tables.collect::<Vec<_>>());
        let mut declarations = Vec::new();
        for (catalogue, source) in catalogues {
            if self.version.is_none() {
                self.version = catalogue.version();
            }
            for entry in catalogue.checks {
                let offset = entry.offset;
                let Some(plain) = self.declare(entry, &source) else { continue };
                let declaration = self.with_probe(plain, &source, offset);
                if self.claim_id(&declaration) {
                    declarations.push(declaration);
                }
            }
        }
        Ok(declarations)
    }
}

impl Catalogue<Entry> {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        if source.path().has_extension("toml") { from_toml(source) } else { from_json(source) }
    }

    pub fn version(&self) -> Option<String> {
        match self.catalogue_version.as_ref().or(self.version.as_ref())? {
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        }
    }
}

fn from_json(source: &Arc<Source>) -> Result<Catalogue<Entry>> {
    let Catalogue { checks, expressions, catalogue_version, version } = parse::json_object(source)?;
    Ok(Catalogue { checks: Entry::all_in_json(source, &checks)?, expressions, catalogue_version, version })
}

fn from_toml(source: &Arc<Source>) -> Result<Catalogue<Entry>> {
    let Catalogue::<At<Keys>> { checks, expressions, catalogue_version, version } = parse::toml(source)?;
    let entries =
        checks.into_iter().map(At::into_parts).map(|(keys, span)| Entry { keys, offset: span.start });
    Ok(Catalogue { checks: entries.collect(), expressions, catalogue_version, version })
}
