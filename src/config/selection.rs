//! `[[tag]]` and `[[classify]]`, which pick clauses by what they say and where they stand.

use schemars::JsonSchema;
use serde::Deserialize;

use super::value::ConfigFile;
use super::{At, Pattern};
use crate::base::finding::Result;
use crate::base::text::spelling;
use crate::base::{Disposition, Strength};
use crate::files::Glob;

/// Tags the clauses for which every selector given holds. Several tables may give one tag.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tag {
    pub name: At<String>,
    /// Matches the clause's own text.
    text: Option<Pattern>,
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
    /// Matches any stem above the clause.
    context: Option<Pattern>,
    /// Matches any heading above the clause, as written, number included.
    section: Option<Pattern>,
    file: Option<Glob>,
    level: Option<Strength>,
    /// The name of a `[[tag]]`.
    tag: Option<At<String>>,
}

/// What a clause has to fit. A selector that is None holds for every clause.
pub struct Selectors<'a> {
    pub text: Option<&'a Pattern>,
    pub context: Option<&'a Pattern>,
    pub section: Option<&'a Pattern>,
    pub file: Option<&'a Glob>,
    pub level: Option<Strength>,
    pub tag: Option<&'a str>,
}

impl Tag {
    pub fn selectors(&self) -> Selectors<'_> {
        Selectors {
            text: self.text.as_ref(),
            context: self.context.as_ref(),
            section: self.section.as_ref(),
            file: self.file.as_ref(),
            level: self.level,
            tag: None,
        }
    }
}

impl Classify {
    pub fn selectors(&self) -> Selectors<'_> {
        Selectors {
            text: self.text.as_ref(),
            context: self.context.as_ref(),
            section: self.section.as_ref(),
            file: self.file.as_ref(),
            level: self.level,
            tag: self.tag.as_deref().map(String::as_str),
        }
    }
}

impl Selectors<'_> {
    fn is_empty(&self) -> bool {
        matches!(self, Self { text: None, context: None, section: None, file: None, level: None, tag: None })
    }
}

pub(super) fn validate(tags: &[Tag], rules: &[Classify], file: ConfigFile<'_>) -> Result<()> {
    for tag in tags {
        if tag.name.trim().is_empty() {
            return file.refuse(&tag.name, "the tag's name is empty", "use a name such as `server`");
        }
        if tag.selectors().is_empty() {
            let help = "add `text`, `context`, `section`, `file` or `level`";
            return file.refuse(&tag.name, "this tag has no selector", help);
        }
    }
    let known = tags.iter().map(|tag| tag.name.as_str());
    for rule in rules {
        if rule.selectors().is_empty() {
            let help = "add `text`, `context`, `section`, `file`, `level` or `tag`";
            return file.refuse(&rule.disposition, "this rule has no selector", help);
        }
        if let Some(tag) = &rule.tag
            && !known.clone().any(|name| name == **tag)
        {
            let help = spelling::suggest(tag, known, "declare it as a `[[tag]]`");
            return file.refuse(tag, format!("no tag is called `{}`", **tag), help);
        }
    }
    Ok(())
}
