//! Counts of the join, for the whole and section by section.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::headings::{Heading, Headings};
use crate::coverage::Coverage;
use crate::path::FilePath;
use crate::standard::{Reason, Standards};
use crate::vocabulary::{Disposition, Text};

/// How many clauses have each disposition.
#[derive(Serialize)]
pub struct Summary {
    pub total: usize,
    /// The clauses that are no stem or header, and are neither grader-facing nor not applicable.
    pub enforceable: usize,
    /// Those that are checked, tested or house.
    pub enforced: usize,
    /// Rounded down. None if nothing is enforceable.
    pub percent: Option<usize>,
    /// The new and the changed clauses, which have no disposition.
    pub pending: usize,
    /// Only those that some clause has, in the order in which the pages show them.
    pub dispositions: Vec<Share>,
}

#[derive(Serialize)]
pub struct Share {
    pub name: Disposition,
    pub count: usize,
    /// Whether it leaves something to enforce.
    pub is_open: bool,
}

/// The clauses under one heading.
pub struct SectionOverview {
    pub file: FilePath,
    /// Its anchor in the standard.
    pub source_anchor: Text,
    /// On the coverage page.
    pub heading: Heading,
    pub summary: Summary,
    pub clauses: Range<usize>,
}

/// The tokens that are excluded for one reason.
#[derive(Serialize)]
pub struct ReasonOverview<'a> {
    pub name: &'a str,
    /// None for a configured reason, which speaks for itself.
    pub meaning: Option<&'static str>,
    pub tokens: usize,
}

impl Summary {
    pub fn of_all(coverage: &Coverage) -> Self {
        Self::of(coverage, 0..coverage.clauses.len())
    }

    fn of(coverage: &Coverage, clauses: Range<usize>) -> Self {
        let mut counts: BTreeMap<&Disposition, usize> = BTreeMap::new();
        coverage.clauses[clauses.clone()]
            .iter()
            .flat_map(|clause| &clause.disposition)
            .for_each(|name| *counts.entry(name).or_default() += 1);
        let sum = |holds: fn(&Disposition) -> bool| {
            counts.iter().filter(|(name, _)| holds(name)).map(|(_, count)| count).sum::<usize>()
        };
        let (total, enforced) = (clauses.len(), sum(Disposition::is_enforced));
        let pending = total - sum(|_| true);
        let enforceable = sum(Disposition::is_enforceable) + pending;
        let dispositions = counts
            .into_iter()
            .map(|(name, count)| Share {
                name: name.clone(),
                count,
                is_open: name.is_enforceable() && !name.is_enforced(),
            })
            .collect();
        Self {
            total,
            enforceable,
            enforced,
            percent: (enforced * 100).checked_div(enforceable),
            pending,
            dispositions,
        }
    }
}

/// The sections that have clauses.
pub fn sections(coverage: &Coverage) -> Vec<SectionOverview> {
    const FIXED: [&str; 9] = [
        "Standard coverage",
        "Dispositions",
        "Open work",
        "The account",
        "Rulings",
        "Every clause",
        "Excluded keywords",
        "Read more",
        "Checks that no clause cites",
    ];
    let standards = &coverage.read.standards;
    let titles = coverage.read.config.page.iter().filter_map(|page| page.title.as_deref());
    let (mut headings, mut start) = (Headings::beside(FIXED.into_iter().chain(titles)), 0);
    let runs =
        standards.clauses.chunk_by(|a, b| a.document == b.document && Arc::ptr_eq(&a.section, &b.section));
    let overviews = runs.map(|run| {
        let (section, file) = (&run[0].section, standards.file_of(&run[0]));
        let prefix = if standards.documents.len() > 1 { format!("{}: ", file.stem()) } else { String::new() };
        let own = if section.heading.is_empty() {
            format!("Start of {}", file.name())
        } else {
            format!("{prefix}{}", section.heading)
        };
        // A repeated heading, such as "Requirements", is told apart by the one above it.
        let qualified = section
            .parent
            .as_ref()
            .filter(|_| !headings.is_free(&own))
            .map(|parent| format!("{prefix}{} › {}", parent.heading, section.heading));
        let clauses = start..start + run.len();
        start = clauses.end;
        let (heading, summary) =
            (headings.add(&qualified.unwrap_or(own)), Summary::of(coverage, clauses.clone()));
        SectionOverview {
            file: file.clone(),
            source_anchor: section.anchor.clone(),
            heading,
            summary,
            clauses,
        }
    });
    overviews.collect()
}

/// Those with the most tokens first.
pub fn reasons(standards: &Standards) -> Vec<ReasonOverview<'_>> {
    let mut reasons: BTreeMap<&str, ReasonOverview<'_>> = BTreeMap::new();
    for exclusion in &standards.exclusions {
        let name = exclusion.reason.name();
        let meaning =
            if let Reason::BuiltIn(built_in) = exclusion.reason { Some(built_in.meaning()) } else { None };
        reasons.entry(name).or_insert(ReasonOverview { name, meaning, tokens: 0 }).tokens += exclusion.tokens;
    }
    let mut reasons: Vec<_> = reasons.into_values().collect();
    reasons.sort_by_key(|reason| std::cmp::Reverse(reason.tokens));
    reasons
}
