//! How the obligations differ between two revisions of a project.

pub mod context;
mod on_record;
mod shift;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use crate::base::finding::Source;
use crate::base::index::TiSlice;
use crate::base::{ClauseIndex, Disposition, DocumentIndex, Wording};
use crate::config::Keywords;
use crate::coverage::JoinedClause;
use crate::coverage::pairing::{self, Match, Pairing, Partner, Side};
use crate::sources::standard::{Clause, Standards};
pub use on_record::OnRecord;
pub use shift::Shift;

pub struct Change<'a> {
    pub kind: ChangeKind,
    pub old: Option<&'a JoinedClause<'a>>,
    pub new: Option<&'a JoinedClause<'a>>,
    /// For an added or removed clause: the sentence that it was or has become, with a keyword that is not tracked.
    pub untracked: Option<Untracked>,
    pub shift: Option<Shift>,
}

pub struct Untracked {
    pub wording: Wording,
    pub source: Arc<Source>,
    pub start: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
    Moved,
    Disposition,
    /// Of the surroundings, and so of no one clause.
    Context,
}

/// The standards at one time.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub standards: &'a Standards,
    pub clauses: &'a TiSlice<ClauseIndex, JoinedClause<'a>>,
    /// The standards, read again with the keywords that are not tracked.
    pub widened: &'a Standards,
}

/// Where a sentence starts.
type Start = (DocumentIndex, usize);

/// The same sentence on the other side, and how the new one differs from the old.
type Regrading<'a> = (&'a Clause, Shift);

/// The sentences whose strength has changed, such as from MUST to SHOULD, whether or not both are tracked.
struct Regraded<'a> {
    /// By the start of the old sentence.
    became: BTreeMap<Start, Regrading<'a>>,
    /// By the start of the new sentence.
    came_from: BTreeMap<Start, Regrading<'a>>,
}

impl<'a> Change<'a> {
    /// The clause as it is, or as it last was.
    pub fn latest(&self) -> Option<&'a JoinedClause<'a>> {
        self.new.or(self.old)
    }

    /// The wording before and after, if this is a change of words. One of the two may be untracked.
    pub fn edit(&self) -> Option<(&Wording, &Wording)> {
        let untracked = self.untracked.as_ref().map(|untracked| &untracked.wording);
        let was = self.old.map(|old| &old.clause.wording).or(untracked)?;
        let is = self.new.map(|new| &new.clause.wording).or(untracked)?;
        (was != is && self.kind != ChangeKind::Disposition).then_some((was, is))
    }
}

pub fn between<'a>(old: Version<'a>, new: Version<'a>) -> Vec<Change<'a>> {
    let pairing = pair(old.standards, new.standards);
    let regraded = Regraded::between(old.widened, new);
    let mut changes = Vec::new();
    for (partner, is) in pairing.partners.iter().zip(new.clauses) {
        match partner {
            Some(Partner { old: index, how }) => {
                changes.extend(continued(&old.clauses[*index], is, *how, new.keywords(is.clause)));
            }
            None => {
                let regrading = within(is.clause, &regraded.came_from);
                changes.push(Change {
                    kind: ChangeKind::Added,
                    old: None,
                    new: Some(is),
                    untracked: regrading.map(|(was, _)| Untracked::of(was, old.widened)),
                    shift: regrading.map(|(_, shift)| shift),
                });
            }
        }
    }
    for was in pairing.gone.iter().map(|index| &old.clauses[*index]) {
        let regrading = within(was.clause, &regraded.became);
        changes.push(Change {
            kind: ChangeKind::Removed,
            old: Some(was),
            new: None,
            untracked: regrading.map(|(is, _)| Untracked::of(is, new.widened)),
            shift: regrading.map(|(_, shift)| shift),
        });
    }
    changes
}

fn continued<'a>(
    was: &'a JoinedClause<'a>,
    is: &'a JoinedClause<'a>,
    how: Match,
    keywords: &Keywords,
) -> Vec<Change<'a>> {
    let change = |kind, shift| Change { kind, old: Some(was), new: Some(is), untracked: None, shift };
    let mut changes = Vec::new();
    let is_relabelled = was.clause.label.is_some() && was.clause.label != is.clause.label;
    if was.clause.wording != is.clause.wording {
        changes.push(change(
            ChangeKind::Changed,
            shift::between(&was.clause.wording, &is.clause.wording, keywords),
        ));
    } else if how != Match::Same || is_relabelled {
        changes.push(change(ChangeKind::Moved, None));
    }
    let is_judged_anew = match (&was.given, &is.given) {
        // A changed clause has no disposition until it is accepted, and that is no verdict.
        (_, None) | (None, Some(Disposition::Unreviewed)) => false,
        (earlier, later) => earlier != later || was.checks() != is.checks(),
    };
    if is_judged_anew {
        changes.push(change(ChangeKind::Disposition, None));
    }
    changes
}

impl<'a> Regraded<'a> {
    fn between(old: &'a Standards, new: Version<'a>) -> Self {
        let mut became = BTreeMap::new();
        let mut came_from = BTreeMap::new();
        for (partner, is) in pair(old, new.widened).partners.iter().zip(&new.widened.clauses) {
            let Some(partner) = partner else { continue };
            let was = &old.clauses[partner.old];
            if was.strength != is.strength
                && let Some(shift) = shift::between(&was.wording, &is.wording, new.keywords(is))
            {
                became.insert(start(was), (is, shift));
                came_from.insert(start(is), (was, shift));
            }
        }
        Self { became, came_from }
    }
}

impl Untracked {
    fn of(clause: &Clause, widened: &Standards) -> Self {
        let source = Arc::clone(widened.source(clause.document));
        Self { wording: clause.wording.clone(), source, start: clause.span.start }
    }
}

/// With more keywords a sentence can be cut at more semicolons, so any start inside the clause counts.
fn within<'a>(clause: &Clause, regraded: &BTreeMap<Start, Regrading<'a>>) -> Option<Regrading<'a>> {
    let (found, other) = regraded.range(start(clause)..).next()?;
    (*found < (clause.document, clause.span.end)).then_some(*other)
}

fn pair(old: &Standards, new: &Standards) -> Pairing<ClauseIndex> {
    pairing::pair(&Side::of_all(old), new, &|_, _| true)
}

fn start(clause: &Clause) -> Start {
    (clause.document, clause.span.start)
}

impl Version<'_> {
    /// All the keywords by which the strength of a clause in one of its documents is judged.
    fn keywords(&self, clause: &Clause) -> &Keywords {
        &self.widened.standard_of(clause.document).settings.keywords
    }
}
