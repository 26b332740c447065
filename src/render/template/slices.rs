//! The list of every clause, which is nearly all the work of the coverage page, rendered in slices side by side.

use std::sync::Arc;

use minijinja::{Environment, Value, context};

use super::context::Context;
use super::loader::compiled_in;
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
    environment.add_template_owned(PART, inlined(PART)).map_err(refusal)?;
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

/// A built-in part with the parts that it includes written out, since an `include` for each clause is slow.
fn inlined(name: &str) -> String {
    let source = compiled_in(name).unwrap_or_default();
    let Some((before, (inner, after))) =
        source.split_once("include \"").and_then(|(before, rest)| Some((before, rest.split_once("\" %}")?)))
    else {
        return source.to_owned();
    };
    [before, "if true %}", &inlined(inner), "{% endif %}", after].concat()
}
