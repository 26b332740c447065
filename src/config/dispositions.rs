//! `[dispositions]`: the verdicts that a project knows.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::value::ConfigFile;
use super::{At, Classify};
use crate::base::finding::Result;
use crate::base::text::spelling;
use crate::base::{Disposition, Need};

/// The dispositions that a project knows: the built-in ones, and its own.
#[derive(Debug)]
pub struct Dispositions {
    own: BTreeMap<String, OwnDisposition>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OwnDisposition {
    /// What the pages say that it means.
    pub meaning: At<String>,
    /// What an entry with it has to hold.
    #[serde(default)]
    pub needs: Vec<Need>,
}

impl Dispositions {
    pub(super) fn new(own: BTreeMap<String, OwnDisposition>, file: ConfigFile<'_>) -> Result<Self> {
        for (name, declared) in &own {
            if Disposition::from(name.as_str()).built_in_terms().is_some() {
                let message = format!("`{name}` is a built-in disposition");
                return file.refuse(&declared.meaning, message, "choose another name");
            }
            if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') {
                let message = format!("`{name}` is no name for a disposition");
                return file.refuse(&declared.meaning, message, "use letters, digits and hyphens");
            }
        }
        Ok(Self { own })
    }

    /// The built-in dispositions, then the project's own.
    pub fn all(&self) -> Vec<Disposition> {
        let own = self.own.keys().map(|name| name.as_str().into());
        Disposition::BUILT_IN.into_iter().chain(own).collect()
    }

    /// One of the project's own as the config spells it, in whatever case it is given.
    pub fn spelt(&self, given: Disposition) -> Disposition {
        let own = self
            .own
            .keys()
            .find(|name| !self.has(&given) && name.to_lowercase() == given.name().to_lowercase());
        own.map_or(given, |name| name.as_str().into())
    }

    pub fn has(&self, disposition: &Disposition) -> bool {
        self.terms(disposition).is_some()
    }

    pub fn meaning(&self, disposition: &Disposition) -> Option<&str> {
        self.terms(disposition).map(|(meaning, _)| meaning)
    }

    /// What an entry with this disposition has to hold.
    pub fn needs(&self, disposition: &Disposition) -> &[Need] {
        self.terms(disposition).map_or(&[], |(_, needs)| needs)
    }

    pub(super) fn validate_rules(&self, rules: &[Classify], file: ConfigFile<'_>) -> Result<()> {
        for Classify { disposition, .. } in rules {
            self.refuse_unknown(disposition, &[], disposition, file)?;
            if disposition.is_structural() {
                let message = format!("`{}` is found by structure alone", **disposition);
                return file.refuse(disposition, message, "choose another");
            }
            if disposition.is_enforced() {
                let message =
                    format!("a pattern cannot make a clause `{}`, which counts as enforced", **disposition);
                let help =
                    "choose another, and give each clause that is enforced its verdict with `mustcov set`";
                return file.refuse(disposition, message, help);
            }
        }
        Ok(())
    }

    fn terms(&self, disposition: &Disposition) -> Option<(&str, &[Need])> {
        match self.own.get(disposition.name()) {
            Some(own) => Some((own.meaning.as_str(), &own.needs)),
            None => disposition.built_in_terms(),
        }
    }

    /// `others` are the names that could have been meant besides those of dispositions.
    pub(super) fn refuse_unknown<T>(
        &self,
        disposition: &Disposition,
        others: &[&str],
        value: &At<T>,
        file: ConfigFile<'_>,
    ) -> Result<()> {
        if self.has(disposition) {
            return Ok(());
        }
        let known = self.all();
        let names = known.iter().map(Disposition::name).chain(others.iter().copied());
        let help = spelling::suggest(disposition.name(), names, "declare it under `[dispositions]`");
        file.refuse(value, format!("no disposition is called `{disposition}`"), help)
    }
}
