//! A clause as a template sees it: the JSON's object, which is made only if a page asks for more than the usual.

use std::fmt;
use std::sync::{Arc, OnceLock};

use minijinja::value::{Enumerator, Object, from_args};
use minijinja::{Error, ErrorKind, State, Value};

use super::citations::citations;
use super::context::of;
use super::values::{lazy_list, list};
use crate::base::ClauseIndex;
use crate::coverage::Joined;
use crate::render::json::{ClauseView, SectionView};

struct LazyClause {
    joined: Joined,
    index: ClauseIndex,
    whole: OnceLock<Value>,
}

pub fn clause(joined: &Joined, index: ClauseIndex) -> Value {
    Value::from_object(LazyClause { joined: joined.clone(), index, whole: OnceLock::new() })
}

/// The coverage page asks only whether there is any.
fn lazy_evidence(joined: &Joined, index: ClauseIndex) -> Value {
    let (joined, whole) = (joined.clone(), OnceLock::new());
    lazy_list(0..joined.coverage().clauses[index].evidence.shown().count(), move |position: usize| {
        let whole = whole.get_or_init(|| of(ClauseView::evidence_of(&joined.coverage().clauses[index])));
        whole.get_item_by_index(position).unwrap_or_default()
    })
}

impl LazyClause {
    fn whole(&self) -> &Value {
        self.whole.get_or_init(|| of(ClauseView::new(&self.joined.coverage().clauses[self.index])))
    }
}

impl Object for LazyClause {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    /// It has a short way to each field that the coverage page reads of every clause.
    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        let joined = &self.joined.coverage().clauses[self.index];
        let (clause, verdict) = (joined.clause, joined.verdict());
        Some(match key {
            "id" => joined.id.as_str().into(),
            "label" => clause.label.as_ref().map(|label| label.as_str()).into(),
            "tags" => list(joined.tags.iter().copied()),
            "file" => joined.source.path().as_str().into(),
            "line" => joined.source.line(clause.span.start).into(),
            "section" => of(SectionView::new(&clause.section)),
            "text" => Arc::clone(&clause.wording.text).into(),
            "disposition" => joined.disposition.as_ref().map(|disposition| disposition.name()).into(),
            "checks" => list(joined.checks().iter().map(of)),
            "rulings" => list(verdict.iter().flat_map(|verdict| &verdict.rulings).map(of)),
            "guards" => list(verdict.iter().flat_map(|verdict| &verdict.guards).map(of)),
            "tests" => list(verdict.iter().flat_map(|verdict| &verdict.tests).map(of)),
            "breaks" => list(verdict.iter().flat_map(|verdict| &verdict.breaks).map(of)),
            "note" => verdict.and_then(|verdict| verdict.note.as_deref()).into(),
            "evidence" => lazy_evidence(&self.joined, self.index),
            "held_back" => joined.is_held_back().into(),
            _ => self.whole().as_object()?.get_value_by_str(key)?,
        })
    }

    fn call_method(
        self: &Arc<Self>,
        _: &mut State<'_, '_>,
        name: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        if name != "citations" {
            return Err(ErrorKind::UnknownMethod.into());
        }
        let (lines,) = from_args(arguments)?;
        Ok(citations(&self.joined.coverage().clauses[self.index], lines))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        self.whole().as_object().map_or(Enumerator::Empty, |whole| whole.enumerate())
    }
}

impl fmt::Debug for LazyClause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.whole().fmt(f)
    }
}
