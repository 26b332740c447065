//! The filters by which commands pick clauses.

use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::base::text::{spelling, words};
use crate::base::{ClauseIndex, Strength};
use crate::coverage::JoinedClause;
use crate::files::Glob;
use crate::markup::Section;
use crate::project::Project;
use crate::sources::standard::{Standard, Standards};

/// A part of the standards. Every filter given has to hold.
#[derive(Default, clap::Args)]
pub struct Scope {
    /// Only clauses in or below the section with this number, title or anchor
    #[arg(long)]
    section: Option<String>,
    /// Only clauses of this level
    #[arg(long, ignore_case = true)]
    level: Option<Strength>,
    /// Only clauses of the standard with this path, or whose name starts with these words
    #[arg(long, value_name = "NAME")]
    standard: Option<String>,
    /// Only clauses in this file, folder or glob, relative to the config
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
    /// Only clauses with this tag
    #[arg(long, value_name = "NAME")]
    tag: Option<String>,
}

impl Project {
    /// A misspelt filter is refused, since it would otherwise pass for "there are none".
    pub fn clauses_in(&self, scope: &Scope) -> Result<Vec<ClauseIndex>> {
        let standards = &self.read().standards;
        let file = scope.file.as_deref().map(|file| Glob::or_literal(FilePath::new(file)));
        self.refuse_unknown(scope, file.as_ref())?;
        let holds = |JoinedClause { clause, source, tags, .. }: &JoinedClause<'_>| {
            let is_in = |name: &String| clause.section.lineage().any(|section| is_section(section, name));
            let is_of = |name: &String| is_standard(standards.standard_of(clause.document), standards, name);
            scope.level.is_none_or(|level| level == clause.strength)
                && scope.tag.as_deref().is_none_or(|tag| tags.contains(&tag))
                && file.as_ref().is_none_or(|glob| glob.matches(source.path()))
                && scope.standard.as_ref().is_none_or(is_of)
                && scope.section.as_ref().is_none_or(is_in)
        };
        let clauses = &self.coverage().clauses;
        Ok(clauses.keys().filter(|clause| holds(&clauses[*clause])).collect())
    }

    fn refuse_unknown(&self, scope: &Scope, file: Option<&Glob>) -> Result<()> {
        let standards = &self.read().standards;
        let sections = standards.documents.iter().flat_map(|document| &document.content.sections);
        if let Some(name) = &scope.section
            && !sections.clone().any(|section| is_section(section, name))
        {
            return Err(unknown_filter("section", name, sections.map(|section| &*section.title)));
        }
        if let Some(name) = &scope.standard
            && !standards.standards.iter().any(|standard| is_standard(standard, standards, name))
        {
            return Err(unknown_filter(
                "standard",
                name,
                standards.standards.iter().map(|known| &*known.name),
            ));
        }
        let paths = standards.documents.iter().map(|document| document.source.path());
        if let Some(glob) = file
            && !paths.clone().any(|path| glob.matches(path))
        {
            return Err(unknown_filter("document", glob.as_path().as_str(), paths.map(FilePath::as_str)));
        }
        let tags = self.config().tag.iter().map(|tag| tag.name.as_str());
        if let Some(name) = &scope.tag
            && !tags.clone().any(|tag| tag == name)
        {
            return Err(unknown_filter("tag", name, tags));
        }
        Ok(())
    }
}

pub fn unknown_filter<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Refusal {
    let help = spelling::suggest(name, known, "leave the filter out to see all");
    Refusal::new(format!("no {noun} is called `{name}`"), help)
}

fn is_section(section: &Section, name: &str) -> bool {
    let is_below = section
        .own_number()
        .and_then(|number| number.strip_prefix(name.trim_end_matches('.')))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    is_below
        || [&section.title, &section.heading]
            .into_iter()
            .chain(section.anchors())
            .any(|known| known.to_lowercase() == name.to_lowercase())
}

fn is_standard(standard: &Standard, standards: &Standards, name: &str) -> bool {
    let lower_words = |text: &str| words(text).map(str::to_lowercase).collect::<Vec<_>>();
    let opening = lower_words(name);
    let is_its_file = match &standards.documents[standard.documents.clone()].raw {
        [only] => [only.source.path().as_str(), only.source.path().stem()].contains(&name),
        _ => false,
    };
    is_its_file
        || *standard.settings.path.as_path() == FilePath::new(name)
        || (!opening.is_empty() && lower_words(&standard.name).starts_with(&opening))
}
