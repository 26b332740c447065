//! The citations of one clause as a page lists them: by their kind, and with each file, test and remark once.

use std::collections::BTreeMap;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object};

use super::values::{list, record};
use crate::base::path::FilePath;
use crate::coverage::{JoinedClause, Weight};
use crate::sources::evidence::{Annotation, Remarks};

/// A citation, or on a page without lines all those of one file.
#[derive(Debug)]
pub struct CitedPlace {
    pub file: FilePath,
    pub line: Option<usize>,
    pub tests: Vec<String>,
}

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
        let remarks =
            |of: fn(&Remarks) -> Option<&str>| list(distinct(cited.iter().map(|each| of(&each.remarks))));
        let places = cited.chunk_by(|a, b| !lines && a.place.file() == b.place.file()).map(|together| {
            let place = &together[0].place;
            let tests = together.iter().map(|each| Some(each.binding.test()?.name.as_str()));
            Value::from_object(CitedPlace {
                file: place.file().clone(),
                line: lines.then(|| place.line()).flatten(),
                tests: distinct(tests).into_iter().map(str::to_owned).collect(),
            })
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

fn distinct<'a>(texts: impl Iterator<Item = Option<&'a str>>) -> Vec<&'a str> {
    let mut texts = Vec::from_iter(texts.flatten().filter(|text| !text.is_empty()));
    texts.sort_unstable();
    texts.dedup();
    texts
}

impl Object for CitedPlace {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        Some(match key.as_str()? {
            "file" => self.file.as_str().into(),
            "line" => self.line.into(),
            "tests" => list(self.tests.iter().map(String::as_str)),
            _ => return None,
        })
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Str(&["file", "line", "tests"])
    }
}
