//! `mustcov.toml`: parsed with spans, then validated.

mod keyword;
mod page;
mod registry;
mod settings;
mod standard;
mod tool;
mod validate;
mod value;

use std::ops::Deref;
use std::sync::Arc;

pub use keyword::{Keyword, Keywords};
pub use page::{BuiltIn, PageConfig, Template};
pub use registry::{Area, RegistryConfig, RegistryKind};
pub use settings::{DuvetType, EvidenceConfig, EvidenceKind, Settings};
pub use standard::{BuiltInExclusion, Container, SplitLists, StandardConfig, Syntax};
pub use tool::{Tool, ToolOutput};
pub use value::{At, Pattern};

use crate::finding::{Code, Place, Policy, Refusal, Result, Source};
use crate::inputs::{Glob, Ignored, Inputs, parse};
use crate::path::FilePath;
use crate::vocabulary::{Disposition, Need};

pub const FILE_NAME: &str = "mustcov.toml";
pub const FORMAT: i64 = 1;

/// Settings that have passed validation, with the file that their spans point into.
#[derive(Debug)]
pub struct Config {
    settings: Settings,
    source: Arc<Source>,
}

impl Config {
    pub fn load(inputs: &Inputs) -> Result<Self> {
        let source = inputs.required(&FilePath::new(FILE_NAME))?;
        parse::refuse_unknown_version(&source, "format", FORMAT)?;
        let config = Self { settings: parse::toml(&source)?, source };
        validate::config(&config)?;
        Ok(config)
    }

    /// This config with nothing to read but the standards whose path is wanted.
    pub fn only_standards(mut self, is_wanted: impl Fn(&Glob) -> bool) -> Self {
        let settings = &mut self.settings;
        settings.standard.retain(|standard| is_wanted(&standard.path));
        (settings.registry, settings.decisions, settings.evidence) = Default::default();
        self
    }

    pub fn place<T>(&self, value: &At<T>) -> Place {
        self.source.place(value.span())
    }

    pub fn whole_file(&self) -> Place {
        Place::File(self.source.path().clone())
    }

    /// The files of a `path` setting, less those that `skip` names.
    pub fn find(
        &self,
        inputs: &Inputs,
        path: &At<Glob>,
        skip: &[Glob],
        ignored: Ignored,
    ) -> Result<Vec<FilePath>> {
        let mut found = inputs.matching(path, ignored).map_err(|refusal| refusal.or_at(self.place(path)))?;
        found.retain(|file| !skip.iter().any(|glob| glob.matches(file)));
        if found.is_empty() {
            let message = format!("`{}` matches no file that `skip` leaves", **path);
            return Err(Refusal::at(self.place(path), message, "narrow `skip`, or correct the path"));
        }
        Ok(found)
    }

    pub fn ledger_path(&self) -> FilePath {
        self.ledger.as_deref().cloned().unwrap_or_else(|| FilePath::new("mustcov.ledger.toml"))
    }

    /// The command that brings the pages up to date.
    pub fn regenerate_command(&self) -> &str {
        self.regenerate.as_deref().unwrap_or("mustcov update")
    }

    pub fn policy(&self, code: Code) -> Policy {
        self.findings.get(&code).map_or(code.default_policy(), |policy| **policy)
    }

    /// The built-in dispositions, then the user's own.
    pub fn known_dispositions(&self) -> Vec<Disposition> {
        let own = self.dispositions.keys().map(|name| name.as_str().into());
        Disposition::BUILT_IN.into_iter().chain(own).collect()
    }

    /// What a disposition means and needs, or nothing if it is not declared.
    pub fn terms(&self, disposition: &Disposition) -> Option<(&str, &[Need])> {
        let own = || {
            self.dispositions.get(disposition.name()).map(|own| (own.meaning.as_str(), own.needs.as_slice()))
        };
        disposition.built_in_terms().or_else(own)
    }
}

impl Deref for Config {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}
