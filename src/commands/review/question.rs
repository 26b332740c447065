//! What waits for a person.

use foldhash::HashMap;

use crate::base::finding::{Code, Finding, Fix};
use crate::base::{ClauseId, ClauseIndex, Disposition, ExclusionIndex};
use crate::coverage::{JoinedClause, JoinedRuling, Standing};
use crate::project::Project;
use crate::sources::ledger::Entry;
use crate::sources::standard::Exclusion;

#[derive(Clone, Copy)]
pub enum Question<'a> {
    Clause(ClauseIndex, &'a JoinedClause<'a>),
    Removal(&'a Entry),
    Exclusion(ExclusionIndex, &'a Exclusion),
    /// Of a section's surroundings, a check or a ruling, which `accept` takes by this name.
    Change(&'a str, &'a Finding),
    Uncarried(&'a JoinedRuling<'a>),
}

/// What tells a question from the others when the project is read again.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Topic {
    Clause(ClauseId),
    Exclusion(ExclusionIndex),
    Change(Code, String),
}

/// Findings that only a new verdict settles.
const FAULTS_OF_A_VERDICT: [Code; 7] = [
    Code::IncompleteEntry,
    Code::UnknownDisposition,
    Code::UnknownCheck,
    Code::MissingGuard,
    Code::UnknownRuling,
    Code::InactiveRuling,
    Code::MissingTest,
];

impl Project {
    /// What fails the gate comes first, then what is merely unreviewed. A ruling may be carried by any of those.
    pub fn questions(&self) -> Vec<Question<'_>> {
        let coverage = self.coverage();
        let faults = self.faults_of_verdicts();
        let mut questions = Vec::new();
        let mut unreviewed = Vec::new();
        for (index, clause) in coverage.clauses.iter_enumerated() {
            if clause.standing != Standing::Current || faults.contains_key(&clause.id) {
                questions.push(Question::Clause(index, clause));
            } else if clause.disposition == Some(Disposition::Unreviewed) {
                unreviewed.push(Question::Clause(index, clause));
            }
        }
        let exclusions = &self.read().standards.exclusions;
        questions.extend(coverage.stale_entries.iter().copied().map(Question::Removal));
        questions.extend(
            coverage.new_exclusions.iter().map(|index| Question::Exclusion(*index, &exclusions[*index])),
        );
        let fixes = self.findings.iter().flat_map(|finding| finding.fixes().map(move |fix| (finding, fix)));
        let mut uncarried = Vec::new();
        for (finding, fix) in fixes {
            match fix {
                Fix::Accept(names) if finding.clause.is_none() => {
                    questions.extend(names.first().map(|name| Question::Change(name, finding)));
                }
                Fix::MarkApplied(id) => {
                    uncarried.extend(coverage.ruling(id.as_str()).map(Question::Uncarried))
                }
                _ => {}
            }
        }
        [questions, unreviewed, uncarried].concat()
    }

    pub fn faults_of_verdicts(&self) -> HashMap<&ClauseId, Vec<&Finding>> {
        let mut faults: HashMap<&ClauseId, Vec<&Finding>> = HashMap::default();
        for finding in self.findings.iter().filter(|finding| FAULTS_OF_A_VERDICT.contains(&finding.code)) {
            if let Some(clause) = &finding.clause {
                faults.entry(clause).or_default().push(finding);
            }
        }
        faults
    }
}

impl Question<'_> {
    /// The clauses of today whose verdicts the question is about.
    pub fn clauses_at_stake(&self) -> &[ClauseIndex] {
        match self {
            Self::Clause(index, _) => std::slice::from_ref(index),
            Self::Change(_, finding) => &finding.at_stake,
            Self::Removal(_) | Self::Exclusion(..) | Self::Uncarried(_) => &[],
        }
    }

    pub fn topic(self) -> Topic {
        match self {
            Self::Clause(_, JoinedClause { id, .. }) | Self::Removal(Entry { id, .. }) => {
                Topic::Clause(id.clone())
            }
            Self::Exclusion(index, _) => Topic::Exclusion(index),
            Self::Change(name, finding) => Topic::Change(finding.code, name.to_owned()),
            Self::Uncarried(joined) => Topic::Change(Code::UncarriedRuling, joined.ruling.id.to_string()),
        }
    }
}
