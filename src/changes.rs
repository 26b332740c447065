//! How the obligations differ between two revisions of a project.

use std::cmp::Ordering;

use serde::Serialize;

use crate::coverage::Coverage;
use crate::pairing;
use crate::pairing::{Match, Side};
use crate::standard::{Clause, Standards};
use crate::vocabulary::Disposition;

pub struct Change<'a> {
    pub kind: Kind,
    /// The clause's index in the old revision, and in the new.
    pub old: Option<usize>,
    pub new: Option<usize>,
    /// For an added or removed clause: the sentence that it was or has become, with a keyword that is not tracked.
    pub untracked: Option<&'a Clause>,
    pub shift: Option<Shift>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Added,
    Removed,
    Changed,
    Moved,
    Disposition,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Shift {
    Strengthened,
    Weakened,
    /// A duty became a ban, or a ban a duty.
    Reversed,
}

/// A revision, and its standards read again with all of RFC 2119's keywords.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub coverage: &'a Coverage,
    pub widened: &'a Standards,
}

pub fn between<'a>(old: Version<'a>, new: Version<'a>) -> Vec<Change<'a>> {
    let (before, after) = (&old.coverage.read.standards, &new.coverage.read.standards);
    let pairing = pairing::pair(&sides(before), after, &|_, _| true);
    let counterparts = pairing::pair(&sides(old.widened), new.widened, &|_, _| true).partners;
    let counterparts = counterparts
        .iter()
        .zip(&new.widened.clauses)
        .filter_map(|(partner, clause)| Some((&old.widened.clauses[partner.as_ref()?.0], clause)));
    let shifted: Vec<(&Clause, &Clause)> =
        counterparts.filter(|(was, is)| was.strength != is.strength).collect();
    let key = |clause: &Clause| (clause.document, clause.span.start);
    let became: foldhash::HashMap<_, _> = shifted.iter().map(|(was, is)| (key(was), *is)).collect();
    let came_from: foldhash::HashMap<_, _> = shifted.iter().map(|(was, is)| (key(is), *was)).collect();
    let mut changes = Vec::new();
    for (index, (partner, is)) in pairing.partners.iter().zip(&after.clauses).enumerate() {
        let change = |kind, shift| Change {
            kind,
            old: partner.map(|(old, _)| old),
            new: Some(index),
            untracked: None,
            shift,
        };
        let Some((old_index, how)) = *partner else {
            let untracked = came_from.get(&key(is)).copied();
            changes
                .push(Change { untracked, ..change(Kind::Added, untracked.and_then(|was| shift(was, is))) });
            continue;
        };
        let was = &before.clauses[old_index];
        if was.wording != is.wording {
            changes.push(change(Kind::Changed, shift(was, is)));
        } else if how != Match::Same {
            changes.push(change(Kind::Moved, None));
        }
        // A changed clause has no disposition until it is accepted, and that is no verdict.
        let (earlier, later) =
            (&old.coverage.clauses[old_index].disposition, &new.coverage.clauses[index].disposition);
        let checks = |version: Version<'a>, clause| {
            version.coverage.verdict(clause).map_or(&[][..], |verdict| &verdict.checks)
        };
        if later.is_some()
            && (earlier.is_some() || *later != Some(Disposition::Unreviewed))
            && (earlier != later || checks(old, old_index) != checks(new, index))
        {
            changes.push(change(Kind::Disposition, None));
        }
    }
    changes.extend(pairing.gone.iter().map(|index| {
        let was = &before.clauses[*index];
        let untracked = became.get(&key(was)).copied();
        Change {
            kind: Kind::Removed,
            old: Some(*index),
            new: None,
            untracked,
            shift: untracked.and_then(|is| shift(was, is)),
        }
    }));
    changes
}

fn sides(standards: &Standards) -> Vec<Side<'_>> {
    standards.clauses.iter().map(|clause| Side::of(clause, standards)).collect()
}

fn shift(was: &Clause, is: &Clause) -> Option<Shift> {
    match is.strength.cmp(&was.strength) {
        Ordering::Greater => Some(Shift::Strengthened),
        Ordering::Less => Some(Shift::Weakened),
        Ordering::Equal => (was.negated != is.negated).then_some(Shift::Reversed),
    }
}
