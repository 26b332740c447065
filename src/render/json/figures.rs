//! The figures of the join: for the whole, for each section, for each level and for each implementation.

use std::collections::BTreeMap;
use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use super::masters::{Heading, Headings};
use crate::base::path::FilePath;
use crate::base::{ClauseIndex, Disposition, Outcome, Strength, Text};
use crate::coverage::results::Refuted;
use crate::coverage::{Coverage, JoinedClause, Judgement};
use crate::markup::Section;
use crate::sources::Sources;
use crate::sources::standard::{Reason, Standards};

/// How many clauses have each disposition.
#[derive(Serialize)]
pub struct Summary {
    pub total: usize,
    /// The clauses that are no stem or header, and are neither grader-facing nor not applicable.
    pub enforceable: usize,
    /// Those that are checked, tested or house, less those whose test did not pass.
    pub enforced: usize,
    /// Rounded down. None if nothing is enforceable.
    pub percent: Option<usize>,
    /// The clauses that are new, or whose verdicts are in doubt. They have no disposition.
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
    pub clauses: Range<ClauseIndex>,
}

/// The tokens that are excluded for one reason.
#[derive(Serialize)]
pub struct ReasonOverview<'a> {
    pub name: &'a str,
    /// None for a configured reason, which speaks for itself.
    pub meaning: Option<&'static str>,
    pub tokens: usize,
}

/// The headings that the coverage template writes itself.
const FIXED_HEADINGS: [&str; 9] = [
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

impl Summary {
    pub fn of_all(coverage: &Coverage<'_>, refuted: &Refuted) -> Self {
        Self::of(&coverage.clauses, refuted)
    }

    /// Of the clauses at the gate's level.
    pub fn headline(coverage: &Coverage<'_>, refuted: &Refuted) -> Self {
        Self::of(coverage.gated(), refuted)
    }

    pub fn of<'a>(clauses: impl IntoIterator<Item = &'a JoinedClause<'a>>, refuted: &Refuted) -> Self {
        let mut counts = BTreeMap::<&Disposition, usize>::new();
        let mut pending = 0;
        let mut failed = 0;
        for clause in clauses {
            failed += usize::from(refuted.holds(clause));
            match &clause.disposition {
                Some(disposition) => *counts.entry(disposition).or_default() += 1,
                None => pending += 1,
            }
        }
        let sum = |holds: fn(&Disposition) -> bool| -> usize {
            counts.iter().filter(|(name, _)| holds(name)).map(|(_, count)| count).sum()
        };
        let enforced = sum(Disposition::is_enforced) - failed;
        let total = sum(|_| true) + pending;
        let enforceable = sum(Disposition::is_enforceable) + pending;
        let shares = counts.into_iter().map(|(name, count)| Share {
            name: name.clone(),
            count,
            is_open: name.is_enforceable() && !name.is_enforced(),
        });
        Self {
            total,
            enforceable,
            enforced,
            percent: (enforced * 100).checked_div(enforceable),
            pending,
            dispositions: shares.collect(),
        }
    }
}

/// The sections that have clauses.
pub fn sections(sources: &Sources, coverage: &Coverage<'_>, refuted: &Refuted) -> Vec<SectionOverview> {
    let mut headings = Headings::beside(&FIXED_HEADINGS, &sources.config);
    let mut overviews = Vec::new();
    let mut start = 0;
    for clauses in coverage
        .clauses
        .raw
        .chunk_by(|a, b| a.clause.document == b.clause.document && std::ptr::eq(topic(a), topic(b)))
    {
        let section = topic(&clauses[0]);
        let file = clauses[0].source.path();
        let prefix =
            if sources.standards.documents.len() > 1 { format!("{}: ", file.stem()) } else { String::new() };
        let own = if section.heading.is_empty() {
            format!("Start of {}", file.name())
        } else {
            format!("{prefix}{}", section.heading)
        };
        let heading = match &section.parent {
            // A repeated heading, such as "Requirements", is told apart by the one above it.
            Some(parent) if !headings.is_free(&own) => {
                format!("{prefix}{} › {}", parent.heading, section.heading)
            }
            _ => own,
        };
        overviews.push(SectionOverview {
            file: file.clone(),
            source_anchor: section.anchor.clone(),
            heading: headings.add(&heading),
            summary: Summary::of(clauses, refuted),
            clauses: start.into()..(start + clauses.len()).into(),
        });
        start += clauses.len();
    }
    overviews
}

/// The nearest section whose heading is more than one rule's label.
pub fn topic<'a>(joined: &JoinedClause<'a>) -> &'a Section {
    let own = &*joined.clause.section;
    own.lineage().find(|section| section.label.is_none()).unwrap_or(own)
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

// A standard's figures, level by level.

#[derive(Serialize, JsonSchema)]
pub struct Levels {
    must: Figures,
    should: Figures,
    may: Figures,
}

#[derive(Serialize, JsonSchema)]
struct Figures {
    total: usize,
    /// The clauses that are no stem or header, and are neither grader-facing nor not applicable.
    enforceable: usize,
    /// Those that are checked, tested or house, less those whose test did not pass.
    enforced: usize,
    /// How many clauses have each disposition. A pending clause has none.
    dispositions: BTreeMap<Disposition, usize>,
}

impl Levels {
    pub fn of(clauses: &[JoinedClause<'_>], refuted: &Refuted) -> Self {
        let at = |level: Strength| {
            let Summary { total, enforceable, enforced, dispositions, .. } =
                Summary::of(clauses.iter().filter(|joined| joined.clause.strength == level), refuted);
            let dispositions = dispositions.into_iter().map(|share| (share.name, share.count)).collect();
            Figures { total, enforceable, enforced, dispositions }
        };
        Self { must: at(Strength::Must), should: at(Strength::Should), may: at(Strength::May) }
    }
}

// How far each implementation has come with the standard's MUSTs.

#[derive(Serialize)]
pub struct ImplementationOverview<'a> {
    name: &'a str,
    /// The MUSTs, less the stems and those that it has judged as not to be enforced.
    enforceable: usize,
    /// Those that it enforces at today's wording, and whose tests did not fail.
    enforced: usize,
    implemented: usize,
    /// Those that it judged at other wording.
    stale: usize,
}

pub fn implementations<'a>(sources: &'a Sources, coverage: &Coverage<'_>) -> Vec<ImplementationOverview<'a>> {
    let musts = coverage.clauses.iter().filter(|joined| {
        joined.clause.strength == Strength::Must && joined.clause.shape.disposition().is_none()
    });
    let overviews = sources.implementations.iter().enumerate().map(|(position, implementation)| {
        let judgements = musts.clone().map(|joined| joined.implementations[position]);
        let count = |holds: fn(&Judgement<'_>) -> bool| judgements.clone().filter(holds).count();
        ImplementationOverview {
            name: &implementation.name,
            enforceable: count(|judgement| current(judgement).is_none_or(Disposition::is_enforceable)),
            enforced: count(|judgement| {
                current(judgement).is_some_and(Disposition::is_enforced)
                    && judgement.outcome.is_none_or(|outcome| outcome == Outcome::Passed)
            }),
            implemented: count(|judgement| current(judgement) == Some(&Disposition::Implemented)),
            stale: count(|judgement| judgement.is_stale),
        }
    });
    overviews.collect()
}

fn current<'a>(judgement: &Judgement<'a>) -> Option<&'a Disposition> {
    judgement.disposition.filter(|_| !judgement.is_stale)
}
