//! The citations of one clause as a page lists them: by their kind, and with each file, test and remark once.

use std::collections::BTreeMap;

use minijinja::Value;

use super::values::{list, record};
use crate::coverage::{JoinedClause, Weight};
use crate::sources::evidence::{Annotation, Remarks};

/// Without `lines`, moving code within its file must leave the page as it is.
pub fn citations(clause: &JoinedClause<'_>, lines: bool) -> Value {
    let mut kinds = BTreeMap::<_, Vec<&Annotation>>::new();
    for cite in clause.evidence.shown() {
        kinds
            .entry((cite.annotation.role.into(), cite.weight == Weight::Partial))
            .or_default()
            .push(cite.annotation);
    }
    let group = |((kind, partial), cited): ((&str, bool), Vec<&Annotation>)| {
        let remarks = |of: fn(&Remarks) -> Option<&str>| distinct(cited.iter().map(|each| of(&each.remarks)));
        let places = cited.chunk_by(|a, b| !lines && a.place.file() == b.place.file()).map(|together| {
            let place = &together[0].place;
            let tests = together.iter().map(|each| Some(each.binding.test()?.name.as_str()));
            record([
                ("file", place.file().as_str().into()),
                ("line", lines.then(|| place.line()).flatten().into()),
                ("tests", distinct(tests)),
            ])
        });
        record([
            ("type", kind.into()),
            ("partial", partial.into()),
            ("places", places.collect()),
            ("reasons", remarks(|remarks| remarks.reason.as_deref())),
            ("issues", remarks(|remarks| remarks.issue.as_deref())),
            ("features", remarks(|remarks| remarks.feature.as_deref())),
        ])
    };
    kinds.into_iter().map(group).collect()
}

fn distinct<'a>(texts: impl Iterator<Item = Option<&'a str>>) -> Value {
    let mut texts = Vec::from_iter(texts.flatten().filter(|text| !text.is_empty()));
    texts.sort_unstable();
    texts.dedup();
    list(texts)
}
