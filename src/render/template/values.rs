//! Lists and maps for templates that are cheap to make, since a page has several for each clause.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr};

/// A list whose items are made when they are read, so that a long one takes no memory.
struct LazyList<F> {
    indices: Range<usize>,
    item: F,
}

#[derive(Debug)]
struct Record<const N: usize>([(&'static str, Value); N]);

/// Most lists of most clauses are empty, and then share one value.
pub fn list(items: impl IntoIterator<Item: Into<Value>>) -> Value {
    thread_local!(static EMPTY: Value = Vec::<Value>::new().into());
    let mut items = items.into_iter().peekable();
    if items.peek().is_none() { EMPTY.with(Value::clone) } else { items.collect() }
}

pub fn lazy_list(indices: Range<usize>, item: impl Fn(usize) -> Value + Send + Sync + 'static) -> Value {
    if indices.is_empty() { list(None::<Value>) } else { Value::from_object(LazyList { indices, item }) }
}

pub fn record<const N: usize>(fields: [(&'static str, Value); N]) -> Value {
    Value::from_object(Record(fields))
}

impl<F: Fn(usize) -> Value + Send + Sync> Object for LazyList<F> {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.indices.clone().nth(key.as_usize()?).map(&self.item)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.indices.len())
    }
}

impl<F> fmt::Debug for LazyList<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{} items]", self.indices.len())
    }
}

impl<const N: usize> Object for Record<N> {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        self.0.iter().find(|(name, _)| *name == key).map(|(_, value)| value.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.iter().map(|(name, _)| Value::from(*name)).collect())
    }
}
