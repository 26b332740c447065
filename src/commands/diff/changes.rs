//! How the obligations differ between two revisions of a project.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;
use serde::Serialize;

use crate::base::Strength;
use crate::base::finding::Source;
use crate::base::index::TiSlice;
use crate::base::text::words;
use crate::base::{ClauseIndex, Disposition, DocumentIndex, Wording};
use crate::config::Keywords;
use crate::coverage::JoinedClause;
use crate::coverage::pairing::{self, Match, Pairing, Partner, Side};
use crate::sources::standard::keywords::{self, Force};
use crate::sources::standard::{Clause, Standards};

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
    /// Of a part of some basis, and so of no one clause.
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
            shift_between(&was.clause.wording, &is.clause.wording, keywords),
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
                && let Some(shift) = shift_between(&was.wording, &is.wording, new.keywords(is))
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

pub fn pair(old: &Standards, new: &Standards) -> Pairing<ClauseIndex> {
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

// Whether an edit made a clause stronger or weaker. That is judged keyword by keyword.

/// Each old keyword is held against each new one, so only so many of a clause are looked at.
const MOST_KEYWORDS: usize = 64;

/// Of several in one clause, the first in this order is shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shift {
    /// A duty became a ban, or a ban a duty.
    Reversed,
    Weakened,
    Strengthened,
}

pub fn shift_between(was: &Wording, is: &Wording, keywords: &Keywords) -> Option<Shift> {
    if was == is {
        return None;
    }
    let lines = [was.line(), is.line()];
    let [old, new] = lines.each_ref().map(|line| duties(line, keywords));
    pairs(&old, &new).into_iter().filter_map(|(was, is)| of_one(was, is)).min()
}

/// Each old keyword with the new one that governs the most of the same words. One that came or went has no partner.
fn pairs<'d, 'a>(old: &'d [Duty<'a>], new: &'d [Duty<'a>]) -> Vec<(&'d Duty<'a>, &'d Duty<'a>)> {
    let vocabularies = |duties: &[Duty<'a>]| -> Vec<HashSet<&'a str>> {
        duties.iter().take(MOST_KEYWORDS).map(|duty| words(duty.words).collect()).collect()
    };
    let new_words = vocabularies(new);
    let mut candidates = Vec::new();
    for (was, old_words) in vocabularies(old).iter().enumerate() {
        for (is, new_words) in new_words.iter().enumerate() {
            let shared = old_words.intersection(new_words).count();
            if shared > 0 || (old.len() == new.len() && was == is) {
                let is_shifted = of_one(&old[was], &new[is]).is_some();
                candidates.push((Reverse(shared), was.abs_diff(is), is_shifted, was, is));
            }
        }
    }
    candidates.sort_unstable();
    let mut taken: Vec<(usize, usize)> = Vec::new();
    for (.., was, is) in candidates {
        if taken.iter().all(|(old, new)| *old != was && *new != is) {
            taken.push((was, is));
        }
    }
    taken.into_iter().map(|(was, is)| (&old[was], &new[is])).collect()
}

fn of_one(was: &Duty<'_>, is: &Duty<'_>) -> Option<Shift> {
    let is_reversed = was.force.negated != is.force.negated;
    match is.force.strength.cmp(&was.force.strength) {
        _ if is_reversed && was.force.strength.min(is.force.strength) > Strength::May => {
            Some(Shift::Reversed)
        }
        Ordering::Greater => Some(Shift::Strengthened),
        Ordering::Less => Some(Shift::Weakened),
        Ordering::Equal => is_reversed.then_some(Shift::Reversed),
    }
}

// The keywords of a wording, each with the words that it governs.

pub struct Duty<'a> {
    pub force: Force,
    /// From the keyword to the next.
    pub words: &'a str,
}

pub fn duties<'a>(text: &'a str, keywords: &Keywords) -> Vec<Duty<'a>> {
    let found = keywords::scan(text, keywords).occurrences;
    let ends = found.iter().skip(1).map(|next| next.offset).chain([text.len()]);
    let duties = found.iter().zip(ends).map(|(occurrence, end)| {
        let span = occurrence.span();
        Duty {
            force: keywords::force(&text[..span.start], occurrence.keyword, &text[span.end..]),
            words: &text[span.end..end],
        }
    });
    duties.collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::coverage::Joined;

    fn joined(standard: &str) -> Joined {
        Joined::of(&[("mustcov.toml", "[[standard]]\npath = 'S.md'"), ("S.md", standard)]).0
    }

    /// The kind of each change, with its shift if it has one.
    #[track_caller]
    fn check(old: &str, new: &str, expected: &[&str]) {
        let sides = [old, new].map(joined);
        let widened = sides.each_ref().map(|side| side.sources().standards.widened().unwrap());
        let [old, new] = [0, 1].map(|side| Version {
            standards: &sides[side].sources().standards,
            clauses: &sides[side].coverage().clauses,
            widened: &widened[side],
        });
        let named = |change: &Change<'_>| {
            let names = [json!(change.kind), json!(change.shift)];
            Vec::from_iter(names.iter().filter_map(|name| name.as_str())).join(", ")
        };
        assert_eq!(Vec::from_iter(between(old, new).iter().map(named)), expected);
    }

    #[test]
    fn a_clause_is_added_removed_changed_or_moved() {
        let lid = "# Pots\n\nA lid MUST fit the pot well.\n";
        check(lid, &lid.replace(" the ", "\nthe "), &[]);
        check(lid, &format!("{lid}\nEach jug MUST pour.\n"), &["added"]);
        check(lid, "# Pots\n\nEach jug MUST pour.\n", &["added", "removed"]);
        check(lid, &lid.replace("well", "tightly"), &["changed"]);
        check(lid, &lid.replace("Pots", "Jars"), &["moved"]);
    }

    #[test]
    fn a_shift_is_seen_even_if_one_side_is_not_tracked() {
        let with = |keyword: &str| format!("Each jug MUST pour.\n\nA lid {keyword} fit the pot well.\n");
        check(&with("MUST"), &with("MUST NOT"), &["changed, reversed"]);
        check(&with("MUST"), &with("SHOULD"), &["removed, weakened"]);
        check(&with("MUST"), &with("SHOULD NOT"), &["removed, reversed"]);
        check(&with("MAY"), &with("MUST"), &["added, strengthened"]);
    }

    #[test]
    fn a_keyword_is_held_against_the_one_that_governs_the_same_words() {
        let old = "A lid MUST fit the pot well and MAY shine.";
        check(old, "A lid MAY shine and MUST fit the pot well.", &["changed"]);
        check(old, "A lid MAY fit the pot well and MUST shine.", &["changed, weakened"]);
    }
}
