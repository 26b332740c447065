//! The filters that `list` and `review` take.

use super::Session;
use super::list::{PENDING, disposition_name};
use super::results::Results;
use crate::base::finding::Result;
use crate::base::{ClauseIndex, Disposition, Outcome};
use crate::commands::scope::{Scope, unknown_filter};
use crate::coverage::JoinedClause;
use crate::project::Project;
use crate::sources::Readings;

#[derive(clap::Args)]
pub struct Filter {
    /// Only clauses with this disposition; `pending` is for new and changed ones
    #[arg(long, short, value_name = "NAME")]
    disposition: Option<String>,
    /// Only clauses that cite this check
    #[arg(long, value_name = "ID")]
    check: Option<String>,
    #[command(flatten)]
    scope: Scope,
    /// Only clauses for which this is the worst result of their tests
    #[arg(long, requires = "junit")]
    outcome: Option<Outcome>,
    #[command(flatten)]
    results: Results,
}

impl Filter {
    /// The project, with the results that the filter needs.
    pub fn open(&self, session: &Session) -> Result<Project> {
        self.results.join(session.project()?, session)
    }

    /// In the order of the standards.
    pub fn clauses(&self, project: &Project) -> Result<Vec<ClauseIndex>> {
        self.refuse_unknown(project.read())?;
        let mut clauses = project.clauses_in(&self.scope)?;
        clauses.retain(|clause| self.selects(&project.coverage().clauses[*clause], project.outcome(*clause)));
        Ok(clauses)
    }

    pub fn looks_at_verdicts(&self) -> bool {
        self.disposition.is_some() || self.check.is_some() || self.outcome.is_some()
    }

    fn selects(&self, clause: &JoinedClause<'_>, outcome: Option<Outcome>) -> bool {
        self.disposition.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(disposition_name(clause)))
            && self.check.as_ref().is_none_or(|id| clause.checks().iter().any(|check| check.as_str() == id))
            && (self.outcome.is_none() || self.outcome == outcome)
    }

    /// A misspelt filter would otherwise pass for "there are none".
    fn refuse_unknown(&self, read: &Readings) -> Result<()> {
        let dispositions = &read.config.dispositions;
        if let Some(name) = &self.disposition
            && !name.eq_ignore_ascii_case(PENDING)
            && !dispositions.has(&name.as_str().into())
        {
            return Err(unknown_filter(
                "disposition",
                name,
                dispositions.all().iter().map(Disposition::name),
            ));
        }
        if let Some(id) = &self.check
            && read.registry.position(id).is_none()
        {
            return Err(unknown_filter("check", id, read.registry.ids()));
        }
        Ok(())
    }
}
