//! Cutting the coverage page into slices that can be rendered side by side. A template knows its own as `part`.

use minijinja::value::merge_maps;
use minijinja::{Value, context};

/// Enough to keep a few cores busy when the sections differ in length.
const SLICES_OF_SECTIONS: usize = 12;

/// The `part` of a template that writes its page in one go.
pub(super) fn whole(sections: Value) -> Value {
    context! { is_first => true, is_last => true, sections }
}

/// The page's variables for each slice: what stands above the sections, runs of them, and what stands below.
pub(super) fn of_page(variables: &Value) -> Vec<Value> {
    let sections = variables.get_attr("sections").and_then(|sections| sections.try_iter());
    let sections: Vec<Value> = sections.into_iter().flatten().collect();
    let runs = sections.chunks(sections.len().div_ceil(SLICES_OF_SECTIONS).max(1));
    let none = Value::from(Vec::<Value>::new());

    let mut parts = vec![context! { is_first => true, is_last => false, sections => none.clone() }];
    parts.extend(runs.map(|run| context! { is_first => false, is_last => false, sections => run.to_vec() }));
    parts.push(context! { is_first => false, is_last => true, sections => none });
    parts.into_iter().map(|part| merge_maps([variables.clone(), context! { part }])).collect()
}
