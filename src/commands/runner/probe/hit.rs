//! A match of `grep`, as an expression sees it.

use std::cell::Cell;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{DynObject, Object};

use crate::base::path::FilePath;

/// The group of a pattern whose text may be shown.
pub const NAME_GROUP: &str = "name";

thread_local! {
    /// Looking up a field cannot fail in minijinja, and a match may be shared by the expressions of several threads.
    static UNKNOWN_FIELD: Cell<Option<String>> = const { Cell::new(None) };
}

/// It does not hold the text that matched, which may be a secret.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit {
    pub file: FilePath,
    pub line: usize,
    pub name: Option<String>,
}

/// The work's result, and a field that it asked of a match in vain. A filter on such a field would select nothing.
pub fn with_unknown_field<T>(work: impl FnOnce() -> T) -> (T, Option<String>) {
    let of_outer_expression = UNKNOWN_FIELD.take();
    let result = work();
    (result, UNKNOWN_FIELD.replace(of_outer_expression))
}

impl Object for Hit {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        match key.as_str()? {
            "file" => Some(self.file.as_str().into()),
            "line" => Some(self.line.into()),
            NAME_GROUP => Some(self.name.as_deref().into()),
            unknown => {
                UNKNOWN_FIELD.set(Some(unknown.to_owned()));
                None
            }
        }
    }

    fn is_true(self: &Arc<Self>) -> bool {
        true
    }

    /// Without this, `in` and `unique` would take any two matches for the same.
    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        Some(Self::cmp(self, other.downcast_ref()?))
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
