//! The options that several commands take, and the values of options.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use strum::{EnumMessage, VariantArray};

use super::Session;
use super::list::{PENDING, disposition_name};
use crate::base::finding::Result;
use crate::base::{ClauseIndex, Disposition, Outcome, Strength};
use crate::commands::results::{self, Run, Tests};
use crate::commands::selection;
use crate::commands::selection::{Scope, unknown_filter};
use crate::config::{BuiltIn, BuiltInExclusion, SplitLists, Syntax};
use crate::coverage::JoinedClause;
use crate::files::{Disk, Glob};
use crate::project::Project;
use crate::render::schema::SchemaName;
use crate::render::template::loader::Part;
use crate::sources::Sources;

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
        self.refuse_unknown(project.sources())?;
        let mut clauses = selection::clauses_in(project, &self.scope)?;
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
    fn refuse_unknown(&self, sources: &Sources) -> Result<()> {
        let dispositions = &sources.config.dispositions;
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
            && sources.registry.position(id).is_none()
        {
            return Err(unknown_filter("check", id, sources.registry.ids()));
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Results {
    /// Test results as JUnit XML: a file, a folder or a glob; repeatable
    #[arg(long, value_name = "FILE")]
    junit: Vec<PathBuf>,
    /// Line coverage as LCOV, Cobertura or JaCoCo: a file or a glob; repeatable
    #[arg(long, value_name = "FILE")]
    coverage: Vec<PathBuf>,
}

impl Results {
    pub fn join(&self, project: Project, session: &Session) -> Result<Project> {
        results::with_results(project, &self.run(&session.root()?, session), session.here.clone())
    }

    pub fn run<'a>(&self, root: &'a Disk, session: &Session) -> Run<'a> {
        let globs = |paths: &[PathBuf]| {
            paths.iter().map(|path| Glob::or_literal(session.here.name_of(path))).collect()
        };
        Run {
            junit: globs(&self.junit),
            coverage: globs(&self.coverage),
            root: Some(root),
            tests: Tests::LeftAlone,
        }
    }
}

// The enums of the rooms below as values of options. Those rooms are also built without clap.

macro_rules! value_enums {
    ($($kind:ty),+) => {$(
        impl ValueEnum for $kind {
            fn value_variants<'a>() -> &'a [Self] {
                Self::VARIANTS
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                let value = PossibleValue::new(<&str>::from(self));
                Some(self.get_documentation().into_iter().fold(value, |value, help| value.help(help.trim_end_matches('.'))))
            }
        }
    )+};
}

value_enums!(BuiltIn, BuiltInExclusion, Outcome, SchemaName, SplitLists, Strength, Syntax);

impl ValueEnum for Part {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name.trim_start_matches("parts/").into())
    }
}
