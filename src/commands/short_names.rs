//! How a person names a clause: by its id, its label, the start of its id, or `FILE:LINE`.

use foldhash::HashSet;

use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::base::text::phrase::shorten;
use crate::base::{ClauseId, ClauseIndex};
use crate::coverage::{Coverage, JoinedClause};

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
        let candidates: Vec<&ClauseId> = match name.rsplit_once(':').map(|(file, line)| (file, line.parse()))
        {
            Some((file, Ok(line))) => {
                let in_file = self.clauses.iter().filter(|clause| is_file(clause.source.path(), file));
                at_line(in_file, line).into_iter().map(|clause| &clause.id).collect()
            }
            _ => self
                .clauses
                .iter()
                .map(|clause| &clause.id)
                .chain(stale)
                .filter(|id| id.as_str().starts_with(name))
                .collect(),
        };
        match candidates[..] {
            [] => Ok(name),
            [only] => Ok(only.as_str()),
            _ => Err(self.ambiguous(name, &candidates)),
        }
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
