//! The list of every clause, which is nearly all the work of the coverage page, rendered in slices side by side.

use std::sync::Arc;

use minijinja::{Environment, Value, context};

use super::context::Context;
use super::{render_here, template_refusal};
use crate::base::finding::Result;
use crate::base::parallel;
use crate::files::Inputs;

/// The part that lists the clauses of its `sections`.
const PART: &str = "parts/sections";
/// More than one, so that a core that gets the short sections does not wait for long.
const SLICES_FOR_EACH_CORE: usize = 8;

/// Renders the part for some of the sections at a time, and puts their text in its place.
pub(super) fn render_ahead(
    environment: &mut Environment<'_>,
    context: &Arc<Context>,
    page: &Value,
    inputs: &Inputs,
) -> Result<()> {
    let refusal = |error| template_refusal(&error, PART, inputs);
    let sections = context.with(context! {}).get_attr("sections").and_then(|sections| sections.try_iter());
    let sections = Vec::from_iter(sections.map_err(refusal)?);
    let length = sections.len().div_ceil(SLICES_FOR_EACH_CORE * parallel::cores().get());
    let slices = Vec::from_iter(sections.chunks(length.max(1)));
    let texts = parallel::map(&slices, 2, |slice| {
        let variables = context.with(context! { page => page.clone(), sections => slice.to_vec() });
        render_here(environment, PART, variables, inputs).map(Value::from)
    });
    environment.add_global("slices", texts.into_iter().collect::<Result<Value>>()?);
    environment.remove_template(PART);
    environment.add_template(PART, "{% for text in slices %}{{ text }}{% endfor %}").map_err(refusal)
}
