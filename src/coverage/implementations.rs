//! Joining other projects' verdicts to today's clauses. It goes by wording, since each project has ids of its own.

use super::pairing::{self, Location, Match, Partner, Side};
use crate::base::finding::{Code, Finding};
use crate::base::index::TiVec;
use crate::base::phrase::count;
use crate::base::{ClauseIndex, Disposition, Outcome};
use crate::sources::Sources;
use crate::sources::implementations::{Implementation, Reported, ReportedIndex};

/// Even a much older version of a standard has more in common with today's than one in so many clauses.
const MOST_CLAUSES_FOR_A_MATCH: usize = 4;

/// What one implementation says of one clause.
#[derive(Clone, Copy)]
pub struct Judgement<'a> {
    pub implementation: &'a str,
    /// None if its report lacks the clause, or has it pending.
    pub disposition: Option<&'a Disposition>,
    pub outcome: Option<Outcome>,
    /// Whether it was judged at other wording.
    pub is_stale: bool,
}

/// For each clause, what each implementation says, in the order of the config.
pub fn join<'a>(sources: &'a Sources, findings: &mut Vec<Finding>) -> TiVec<ClauseIndex, Vec<Judgement<'a>>> {
    let clauses = &sources.standards.clauses;
    let mut judgements: TiVec<ClauseIndex, Vec<Judgement<'a>>> = vec![Vec::new(); clauses.len()].into();
    for implementation in &sources.implementations {
        let theirs = &implementation.clauses;
        let sides: TiVec<ReportedIndex, Side<'_>> = theirs.iter().map(side).collect();
        let are_alike = |a: ReportedIndex, b: ReportedIndex| theirs[a].disposition == theirs[b].disposition;
        let partners = pairing::pair(&sides, &sources.standards, &are_alike).partners;
        findings.extend(foreign(implementation, partners.iter().flatten().count(), clauses.len()));
        for (index, partner) in partners.iter_enumerated() {
            let known = partner.filter(|partner| partner.how != Match::Ambiguous);
            let reported = known.map(|Partner { old, .. }| &theirs[old]);
            judgements[index].push(Judgement {
                implementation: &implementation.name,
                disposition: reported.and_then(|reported| reported.disposition.as_ref()),
                outcome: reported.and_then(|reported| reported.outcome),
                is_stale: reported.is_some_and(|reported| reported.wording != clauses[index].wording),
            });
        }
    }
    judgements
}

fn side(reported: &Reported) -> Side<'_> {
    Side {
        location: Location { file: &reported.file, section: &reported.section },
        wording: &reported.wording,
    }
}

fn foreign(implementation: &Implementation, paired: usize, ours: usize) -> Option<Finding> {
    let theirs = implementation.clauses.len();
    (paired * MOST_CLAUSES_FOR_A_MATCH < theirs.min(ours).max(1)).then(|| {
        let message = format!(
            "the report of `{}` is of another standard: it has {}, of which this project has {paired}",
            implementation.name,
            count(theirs, "clause")
        );
        Finding::new(Code::ForeignReport, implementation.place.clone(), message)
    })
}
