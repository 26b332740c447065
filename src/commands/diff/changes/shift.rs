//! Whether an edit made a clause stronger or weaker. That is judged keyword by keyword.

use std::cmp::{Ordering, Reverse};

use foldhash::HashSet;
use serde::Serialize;

use crate::base::Wording;
use crate::base::text::words;
use crate::commands::diff::duties::{Duty, duties};
use crate::config::Keywords;

/// Each old keyword is held against each new one, so only so many of a clause are looked at.
const MOST_KEYWORDS: usize = 64;

/// Of several in one clause, the first in this order is told.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shift {
    /// A duty became a ban, or a ban a duty.
    Reversed,
    Weakened,
    Strengthened,
}

pub fn between(was: &Wording, is: &Wording, keywords: &Keywords) -> Option<Shift> {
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
    match is.force.strength.cmp(&was.force.strength) {
        Ordering::Greater => Some(Shift::Strengthened),
        Ordering::Less => Some(Shift::Weakened),
        Ordering::Equal => (was.force.negated != is.force.negated).then_some(Shift::Reversed),
    }
}
