//! `--junit`: the project together with the results of a run, and what a release cannot confirm without one.

use super::update::Catalogues;
use crate::base::Disposition;
use crate::base::finding::{Code, Finding, Result};
use crate::config::RegistryConfig;
use crate::coverage::results::{Outcomes, Refuted};
use crate::files::{Files, Glob, Inputs};
use crate::project::Project;
use crate::sources::evidence::junit::TestResults;
use crate::sources::evidence::map_tests;
use crate::sources::evidence::names::FullName;

/// Reads the files that these globs match, from the folder `here`. Without a glob, it stays as it is.
pub fn with_results(project: Project, globs: &[Glob], here: impl Files + 'static) -> Result<Project> {
    if globs.is_empty() {
        return Ok(project);
    }
    let inputs = Inputs::users_own(here);
    let mut results = TestResults::default();
    for glob in globs {
        results.add(glob, &inputs)?;
    }
    let files =
        if results.names.iter().any(FullName::is_bare) { &project.sources().evidence_files[..] } else { &[] };
    let declared = map_tests(files, &project.inputs, |declared| declared.test)?;
    let mut outcomes = Outcomes::new(project.sources(), project.coverage(), &results, &declared);
    if !outcomes.findings.iter().any(Finding::is_error) {
        let floors =
            project.gate(&project.findings).floors_without(&Refuted::of(project.coverage(), Some(&outcomes)));
        outcomes.findings.extend(project.at_their_levels(floors));
    }
    Ok(Project { outcomes: Some(outcomes), ..project })
}

/// What a release would otherwise take on trust.
pub fn unconfirmed(project: &Project, catalogues: Catalogues) -> Vec<Finding> {
    let mut findings = Vec::from_iter(tested_without_results(project));
    if catalogues == Catalogues::Kept {
        for command in project.config().registry.iter().filter_map(RegistryConfig::command) {
            let message = format!("`{}` was not compared with what its command prints", command.catalogue);
            let finding = Finding::new(Code::Unconfirmed, command.place.clone(), message);
            findings.push(finding.help("add `--run`, which starts that command"));
        }
    }
    project.at_their_levels(findings)
}

fn tested_without_results(project: &Project) -> Option<Finding> {
    let mut clauses = project.coverage().clauses.iter_enumerated().filter(|(index, clause)| {
        clause.disposition == Some(Disposition::Tested) && project.outcome(*index).is_none()
    });
    let (_, first) = clauses.next()?;
    let message = match 1 + clauses.count() {
        1 => "this clause is `tested`, but has no test result".to_owned(),
        number => format!("{number} clauses are `tested`, but have no test result; this is the first"),
    };
    let help = if project.outcomes.is_none() {
        "run the tests, and give their results with `--junit FILE`"
    } else {
        "what cites such a clause stands in no test that mustcov knows; cite it from one, or name its test with `mustcov set`"
    };
    Some(Finding::new(Code::Unconfirmed, first.place(), message).help(help))
}

/// How many of the tests that the ledger names neither results nor the source could confirm.
pub fn unconfirmed_tests(project: &Project) -> usize {
    if project.outcomes.is_some() || project.sources().attachments.tests.was_searched {
        return 0;
    }
    let verdicts = project.coverage().clauses.iter().filter_map(|clause| clause.verdict());
    verdicts.flat_map(|verdict| &verdict.tests).collect::<foldhash::HashSet<_>>().len()
}
