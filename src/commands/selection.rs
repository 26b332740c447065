//! How a command picks clauses: by filters, or by name.

use foldhash::HashSet;

use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::base::phrase::shorten;
use crate::base::text::words;
use crate::base::{ClauseId, ClauseIndex, Strength, spelling};
use crate::coverage::{Coverage, JoinedClause};
use crate::files::Glob;
use crate::markup::Section;
use crate::project::Project;
use crate::sources::standard::{Clause, Standard, Standards};

/// A part of the standards. Every filter given has to hold.
#[derive(Default, clap::Args)]
pub struct Scope {
    /// Only clauses in or below the section with this number, title or anchor; without numbers, by their labels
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

/// A misspelt filter is refused, since it would otherwise pass for "there are none".
pub fn clauses_in(project: &Project, scope: &Scope) -> Result<Vec<ClauseIndex>> {
    let standards = &project.sources().standards;
    let file = scope.file.as_deref().map(|file| Glob::or_literal(FilePath::new(file)));
    refuse_unknown(project, scope, file.as_ref())?;
    let holds = |JoinedClause { clause, source, tags, .. }: &JoinedClause<'_>| {
        let is_in = |name: &String| {
            clause.section.lineage().any(|section| is_section(section, name))
                || is_labelled_below(clause, name)
        };
        let is_of = |name: &String| is_standard(standards.standard_of(clause.document), standards, name);
        scope.level.is_none_or(|level| level == clause.strength)
            && scope.tag.as_deref().is_none_or(|tag| tags.contains(&tag))
            && file.as_ref().is_none_or(|glob| glob.matches(source.path()))
            && scope.standard.as_ref().is_none_or(is_of)
            && scope.section.as_ref().is_none_or(is_in)
    };
    let clauses = &project.coverage().clauses;
    Ok(clauses.keys().filter(|clause| holds(&clauses[*clause])).collect())
}

fn refuse_unknown(project: &Project, scope: &Scope, file: Option<&Glob>) -> Result<()> {
    let standards = &project.sources().standards;
    let sections = standards.documents.iter().flat_map(|document| &document.content.sections);
    if let Some(name) = &scope.section
        && !sections.clone().any(|section| is_section(section, name))
        && !standards.clauses.iter().any(|clause| is_labelled_below(clause, name))
    {
        return Err(unknown_filter("section", name, sections.map(|section| &*section.title)));
    }
    if let Some(name) = &scope.standard
        && !standards.standards.iter().any(|standard| is_standard(standard, standards, name))
    {
        return Err(unknown_filter("standard", name, standards.standards.iter().map(|known| &*known.name)));
    }
    let paths = standards.documents.iter().map(|document| document.source.path());
    if let Some(glob) = file
        && !paths.clone().any(|path| glob.matches(path))
    {
        return Err(unknown_filter("document", glob.as_path().as_str(), paths.map(FilePath::as_str)));
    }
    let tags = project.config().tag.iter().map(|tag| tag.name.as_str());
    if let Some(name) = &scope.tag
        && !tags.clone().any(|tag| tag == name)
    {
        return Err(unknown_filter("tag", name, tags));
    }
    Ok(())
}

pub fn unknown_filter<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Refusal {
    let help = spelling::suggest(name, known, "leave the filter out to see all");
    Refusal::new(format!("no {noun} is called `{name}`"), help)
}

fn is_below(number: &str, name: &str) -> bool {
    number
        .strip_prefix(name.trim_end_matches('.'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Where no heading has a number, a label such as `1.1.2` stands for one.
fn is_labelled_below(clause: &Clause, name: &str) -> bool {
    clause.section.number.is_none()
        && clause.label.as_ref().is_some_and(|label| is_below(label.as_str(), name))
}

fn is_section(section: &Section, name: &str) -> bool {
    section.own_number().is_some_and(|number| is_below(number, name))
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

// How a person names a clause: by its id, its label, the start of its id, or `FILE:LINE`.

const MOST_LISTED: usize = 10;
/// In characters.
const LONGEST_TEXT: usize = 70;

impl Coverage<'_> {
    /// The id for which a short name stands. Any other name, known or not, stays as it is.
    pub fn in_full<'s>(&'s self, name: &'s str) -> Result<&'s str> {
        let stale = self.stale_entries.iter().map(|entry| &entry.id);
        if name.is_empty() || !self.named(name).is_empty() || stale.clone().any(|id| id.as_str() == name) {
            return Ok(name);
        }
        if let Some(refusal) = self.names.ambiguity(name).filter(|_| !self.has_part(name)) {
            return Err(refusal);
        }
        let candidates: Vec<&ClauseId> = match name.rsplit_once(':').map(|(file, line)| (file, line.parse()))
        {
            Some((file, Ok(line))) => {
                self.at_place(file, line).into_iter().map(|clause| &clause.id).collect()
            }
            _ => {
                let stale = stale.filter(|id| id.as_str().starts_with(name));
                self.names.starting_with(name).into_iter().chain(stale).collect()
            }
        };
        match candidates[..] {
            [] => Ok(name),
            [only] => Ok(only.as_str()),
            _ => Err(self.ambiguous(name, &candidates)),
        }
    }

    /// A sheet may ask this for each of its rows, so only a line on which no clause starts is sought among them all.
    fn at_place(&self, file: &str, line: usize) -> Vec<&JoinedClause<'_>> {
        let mut rest = &self.clauses.raw[..];
        let documents = std::iter::from_fn(|| {
            let document = rest.first()?.clause.document;
            rest.split_off(..rest.partition_point(|joined| joined.clause.document == document))
        });
        let named = Vec::from_iter(documents.filter(|clauses| is_file(clauses[0].source.path(), file)));
        let line_of = |joined: &JoinedClause<'_>| joined.source.line(joined.clause.span.start);
        let starting = named.iter().flat_map(|clauses| {
            let onward = &clauses[clauses.partition_point(|joined| line_of(joined) < line)..];
            onward.iter().take_while(|joined| line_of(joined) == line)
        });
        let starting = Vec::from_iter(starting);
        if starting.is_empty() { at_line(named.into_iter().flatten(), line) } else { starting }
    }

    /// The clauses with these names, each once.
    pub fn all_named(&self, names: &[String]) -> Result<Vec<ClauseIndex>> {
        let mut clauses = Vec::new();
        for name in names {
            let name = self.in_full(name)?;
            match self.clauses_named(name) {
                [] if self.named(name).is_empty() => return Err(self.unknown_id(name)),
                [] => {
                    return Err(Refusal::new(
                        format!("`{name}` is no clause"),
                        "`mustcov list` shows the clauses",
                    ));
                }
                [only] => clauses.push(*only),
                labelled => clauses.extend(self.without_stems(labelled)),
            }
        }
        let mut seen = HashSet::default();
        clauses.retain(|clause| seen.insert(*clause));
        Ok(clauses)
    }

    /// A stem or a table's header needs no verdict, so it is left out where several clauses are meant.
    pub fn without_stems(&self, clauses: &[ClauseIndex]) -> Vec<ClauseIndex> {
        clauses
            .iter()
            .copied()
            .filter(|clause| self.clauses[*clause].clause.shape.disposition().is_none())
            .collect()
    }

    fn ambiguous(&self, name: &str, candidates: &[&ClauseId]) -> Refusal {
        let mut help = "name one of them:".to_owned();
        for id in candidates.iter().take(MOST_LISTED) {
            let text = self
                .clause(id.as_str())
                .map_or("(no longer in the standard)", |joined| &joined.clause.wording.text);
            help += &format!("\n{id}  {}", shorten(text, LONGEST_TEXT));
        }
        if candidates.len() > MOST_LISTED {
            help += "\n…";
        }
        Refusal::new(format!("`{name}` could be any of {} clauses", candidates.len()), help)
    }
}

/// A file may be named without the folders that lead to it.
pub fn is_file(path: &FilePath, name: &str) -> bool {
    let rest = path.as_str().strip_suffix(FilePath::new(name).as_str());
    rest.is_some_and(|folders| folders.is_empty() || folders.ends_with('/'))
}

/// Those that start on the line, or else those that run over it.
pub fn at_line<'c, 'a>(
    clauses: impl Iterator<Item = &'c JoinedClause<'a>>,
    line: usize,
) -> Vec<&'c JoinedClause<'a>> {
    let lines = |joined: &JoinedClause<'_>| {
        joined.source.line(joined.clause.span.start)..=joined.source.line(joined.clause.span.end)
    };
    let (starting, passing): (Vec<_>, Vec<_>) = clauses
        .filter(|joined| lines(joined).contains(&line))
        .partition(|joined| *lines(joined).start() == line);
    if starting.is_empty() { passing } else { starting }
}
