//! What follows when a standard renumbers its rules.

use foldhash::HashMap;

use super::names::{LabelKey, Names};
use crate::base::text::words;
use crate::base::{Label, Wording};
use crate::config::Pattern;
use crate::markup::labels_in;
use crate::sources::evidence::Annotation;
use crate::sources::ledger::Entry;
use crate::sources::standard::Clause;

/// For each label that something cites, the first citation.
pub struct CitedLabels<'a>(HashMap<LabelKey, &'a Annotation>);

impl<'a> CitedLabels<'a> {
    pub fn new(annotations: &'a [Annotation], names: &Names) -> Self {
        let by_label = annotations.iter().rev().filter_map(|annotation| {
            let name = annotation.target.id()?.as_str();
            names.with_id(name).is_none().then(|| (LabelKey::of(name), annotation))
        });
        Self(by_label.collect())
    }

    /// A citation that may now count for the wrong clause, since this one's label has changed.
    pub fn at_stake(&self, entry: &Entry, clause: &Clause) -> Option<&'a Annotation> {
        let old = entry.label.as_ref().filter(|_| entry.label != clause.label)?;
        [old].into_iter().chain(&clause.label).find_map(|label| self.0.get(&label.into()).copied())
    }
}

/// Whether the two wordings differ in nothing but the clause's own label.
pub fn is_only_renumbered(entry: &Entry, clause: &Clause, pattern: &Pattern) -> bool {
    let (Some(old), Some(new)) = (&entry.label, &clause.label) else { return false };
    old != new && without(&entry.wording, old, pattern) == without(&clause.wording, new, pattern)
}

/// Whether the clause's heading differs from that on record only because a new `label` pattern takes its label out.
pub fn is_only_labelled(entry: &Entry, clause: &Clause) -> bool {
    let (None, Some(label), Some(old_title)) = (&entry.label, &clause.section.label, entry.section.last())
    else {
        return false;
    };
    let Some((before, after)) = old_title.split_once(label.as_str()) else { return false };
    entry.section.len() == clause.section.path.len()
        && words(before).chain(words(after)).eq(words(&clause.section.title))
}

fn without(wording: &Wording, own: &Label, pattern: &Pattern) -> Vec<String> {
    let cut = |part: &str| match labels_in(part, pattern).find(|(_, label)| *label == own.as_str()) {
        Some((start, label)) => [&part[..start], &part[start + label.len()..]].concat(),
        None => part.to_owned(),
    };
    wording.parts().map(cut).collect()
}
