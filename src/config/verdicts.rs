//! `[dispositions]`, `[[tag]]` and `[[classify]]`: the verdicts that a project knows, and those that its config gives.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::value::ConfigFile;
use super::{At, Pattern};
use crate::base::finding::Result;
use crate::base::{Disposition, Need, Strength, spelling};
use crate::files::Glob;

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

// `[[tag]]` and `[[classify]]`, which pick clauses by what they say and where they stand.

/// Tags the clauses for which every selector given holds. Several tables may give one tag.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tag {
    pub name: At<String>,
    /// Matches the clause's own text.
    text: Option<Pattern>,
    /// Matches the words before a keyword of the clause, or of a stem above it.
    subject: Option<Pattern>,
    /// Matches any stem above the clause.
    context: Option<Pattern>,
    /// Matches any heading above the clause, as written, number included.
    section: Option<Pattern>,
    file: Option<Glob>,
    level: Option<Strength>,
}

/// Gives a disposition to the clauses for which every selector given holds.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Classify {
    pub disposition: At<Disposition>,
    /// Matches the clause's own text.
    text: Option<Pattern>,
    /// Matches the words before a keyword of the clause, or of a stem above it.
    subject: Option<Pattern>,
    /// Matches any stem above the clause.
    context: Option<Pattern>,
    /// Matches any heading above the clause, as written, number included.
    section: Option<Pattern>,
    file: Option<Glob>,
    level: Option<Strength>,
    /// The name of a `[[tag]]`.
    tag: Option<At<String>>,
    /// The name of a `[[tag]]` that keeps a clause out.
    unless: Option<At<String>>,
}

/// What a clause has to fit. A selector that is None holds for every clause.
pub struct Selectors<'a> {
    pub text: Option<&'a Pattern>,
    pub subject: Option<&'a Pattern>,
    pub context: Option<&'a Pattern>,
    pub section: Option<&'a Pattern>,
    pub file: Option<&'a Glob>,
    pub level: Option<Strength>,
    pub tag: Option<&'a str>,
    pub unless: Option<&'a str>,
}

impl Tag {
    pub fn selectors(&self) -> Selectors<'_> {
        Selectors {
            text: self.text.as_ref(),
            subject: self.subject.as_ref(),
            context: self.context.as_ref(),
            section: self.section.as_ref(),
            file: self.file.as_ref(),
            level: self.level,
            tag: None,
            unless: None,
        }
    }
}

impl Classify {
    pub fn selectors(&self) -> Selectors<'_> {
        Selectors {
            text: self.text.as_ref(),
            subject: self.subject.as_ref(),
            context: self.context.as_ref(),
            section: self.section.as_ref(),
            file: self.file.as_ref(),
            level: self.level,
            tag: self.tag.as_deref().map(String::as_str),
            unless: self.unless.as_deref().map(String::as_str),
        }
    }
}

impl Selectors<'_> {
    fn is_empty(&self) -> bool {
        matches!(
            self,
            Self {
                text: None,
                subject: None,
                context: None,
                section: None,
                file: None,
                level: None,
                tag: None,
                unless: _
            }
        )
    }
}

pub(super) fn validate_selections(tags: &[Tag], rules: &[Classify], file: ConfigFile<'_>) -> Result<()> {
    for tag in tags {
        if tag.name.trim().is_empty() {
            return file.refuse(&tag.name, "the tag's name is empty", "use a name such as `server`");
        }
        if tag.selectors().is_empty() {
            let help = "add `text`, `subject`, `context`, `section`, `file` or `level`";
            return file.refuse(&tag.name, "this tag has no selector", help);
        }
    }
    let known = tags.iter().map(|tag| tag.name.as_str());
    for rule in rules {
        if rule.selectors().is_empty() {
            let help = "add `text`, `subject`, `context`, `section`, `file`, `level` or `tag`";
            return file.refuse(&rule.disposition, "this rule has no selector", help);
        }
        if let Some(tag) =
            rule.tag.iter().chain(&rule.unless).find(|tag| !known.clone().any(|name| name == ***tag))
        {
            let help = spelling::suggest(tag, known, "declare it as a `[[tag]]`");
            return file.refuse(tag, format!("no tag is called `{}`", **tag), help);
        }
    }
    Ok(())
}
