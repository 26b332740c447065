//! The share of a page that one run of its template writes. Most pages have one part.

use std::sync::Arc;

use minijinja::Value;
use minijinja::value::Object;

use crate::template::context::Context;

#[derive(Clone, Debug)]
pub struct Part {
    context: Arc<Context>,
    index: usize,
    count: usize,
}

impl Part {
    pub fn new(context: &Arc<Context>, index: usize, count: usize) -> Self {
        Self { context: Arc::clone(context), index, count }
    }

    fn sections(&self) -> Option<Value> {
        let all = self.context.get_value(&"sections".into())?;
        let total = all.len()?;
        let boundary = |index: usize| total * index / self.count;
        Some(all.try_iter().ok()?.take(boundary(self.index + 1)).skip(boundary(self.index)).collect())
    }
}

impl Object for Part {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        match key.as_str()? {
            "is_first" => Some((self.index == 0).into()),
            "is_last" => Some((self.index + 1 == self.count).into()),
            "sections" => self.sections(),
            _ => None,
        }
    }
}
