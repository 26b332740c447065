//! A clause as a template sees it: the fields of its JSON, each made only when it is read.

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

use minijinja::Value;
use minijinja::value::{Enumerator, Object};

use crate::coverage::Coverage;
use crate::template::context::of;
use crate::views::report::ClauseView;
use crate::vocabulary::Text;

pub struct ClauseValue {
    coverage: Arc<Coverage>,
    index: usize,
    whole: OnceLock<Value>,
}

static EMPTY: LazyLock<Value> = LazyLock::new(|| Vec::<Value>::new().into());

impl ClauseValue {
    pub fn of(coverage: &Arc<Coverage>, index: usize) -> Value {
        Value::from_object(Self { coverage: Arc::clone(coverage), index, whole: OnceLock::new() })
    }

    fn whole(&self) -> &Value {
        self.whole.get_or_init(|| of(ClauseView::new(&self.coverage, self.index)))
    }

    /// The fields that a page reads of every clause. Building the whole for those took a third of a run.
    fn common(&self, field: &str) -> Option<Value> {
        let (coverage, index) = (&*self.coverage, self.index);
        let (joined, clause, verdict) =
            (&coverage.clauses[index], coverage.clause(index), coverage.verdict(index));
        let texts = |texts: &[Text]| {
            if texts.is_empty() { EMPTY.clone() } else { texts.iter().cloned().map(Value::from).collect() }
        };
        let source = || coverage.read.standards.source(clause.document);
        Some(match field {
            "id" => joined.id.as_str().into(),
            "file" => source().path().as_str().into(),
            "line" => source().line(clause.span.start).into(),
            "text" => Arc::clone(&clause.wording.text).into(),
            "context" => texts(&clause.wording.context),
            "items" => texts(&clause.wording.items),
            "disposition" => joined.disposition.as_ref().map(|disposition| disposition.name()).into(),
            "note" => verdict.and_then(|verdict| verdict.note.as_deref()).into(),
            "checks" if verdict.is_none_or(|verdict| verdict.checks.is_empty()) => EMPTY.clone(),
            "checks" => verdict
                .iter()
                .flat_map(|verdict| &verdict.checks)
                .map(|check| Value::from(check.as_str()))
                .collect(),
            "rulings" if verdict.is_none_or(|verdict| verdict.rulings.is_empty()) => EMPTY.clone(),
            "guards" if verdict.is_none_or(|verdict| verdict.guards.is_empty()) => EMPTY.clone(),
            "tests" if verdict.is_none_or(|verdict| verdict.tests.is_empty()) => EMPTY.clone(),
            "evidence" if joined.evidence.is_empty() => EMPTY.clone(),
            _ => return None,
        })
    }
}

impl Object for ClauseValue {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        self.common(key).or_else(|| self.whole().get_attr(key).ok().filter(|value| !value.is_undefined()))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.whole().try_iter().into_iter().flatten().collect())
    }
}

impl fmt::Debug for ClauseValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.whole().fmt(f)
    }
}
