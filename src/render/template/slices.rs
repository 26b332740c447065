//! The coverage page, nearly all of which is the list of every clause, rendered in slices side by side.

use std::sync::Arc;

use minijinja::{Environment, ErrorKind, Value, context};

use super::context::Context;
use super::loader::{built_in_source, compiled_in};
use super::{Capped, render_here, template_refusal};
use crate::base::finding::Result;
use crate::config::BuiltIn;
use crate::files::Inputs;

/// The part that lists the clauses of its `sections`.
const PART: &str = "parts/sections";

#[derive(Clone, Copy)]
enum Slice {
    /// What stands before the list, or after it.
    Frame(&'static str),
    /// So many slices of the list come before this one.
    List(usize),
}

pub(super) fn render(
    mut environment: Environment<'_>,
    context: &Arc<Context>,
    page: &Value,
    inputs: &Inputs,
) -> Result<String> {
    let name = BuiltIn::StandardCoverage.name();
    let refusal = |error| template_refusal(&error, name, inputs);
    let source = built_in_source(BuiltIn::StandardCoverage);
    let (head, tail) = source.split_once(&format!("\n{{%- include \"{PART}\" %}}")).unwrap_or((source, ""));
    // Each is compiled on the thread that first needs it.
    environment.set_loader(move |name| {
        Ok(match name {
            "head" => Some(head.to_owned()),
            "tail" => Some(tail.to_owned()),
            PART => Some(inlined(PART)),
            _ => compiled_in(name).map(str::to_owned),
        })
    });
    environment.set_path_join_callback(|name, _| name.into());
    let cores = context.sources().cores();
    let count = cores.pieces();
    // The tail comes first, since it alone need not wait for the `sections`.
    let frames = ["tail", "head"].map(Slice::Frame);
    let slices = Vec::from_iter(frames.into_iter().chain((0..count).map(Slice::List)));
    let mut texts = cores.map(&slices, |slice| {
        let variables = context.with(context! { page => page.clone() });
        let position = match *slice {
            Slice::Frame(name) => return render_here(&environment, name, variables, inputs),
            Slice::List(position) => position,
        };
        let all = variables.get_attr("sections").map_err(refusal)?;
        let length = all.len().unwrap_or(0).div_ceil(count);
        let sections: Value = all.try_iter().map_err(refusal)?.skip(position * length).take(length).collect();
        render_here(&environment, PART, context.with(context! { page => page.clone(), sections }), inputs)
    });
    texts.rotate_left(1);
    let texts = texts.into_iter().collect::<Result<Vec<_>>>()?;
    Capped::admit(texts.iter().map(String::len).sum())
        .map_err(|_| refusal(ErrorKind::WriteFailure.into()))?;
    Ok(texts.concat())
}

/// A built-in part with the part that it includes written out, since an `include` for each clause is slow.
fn inlined(name: &str) -> String {
    let source = compiled_in(name).unwrap_or_default();
    let Some((before, (inner, after))) =
        source.split_once("include \"").and_then(|(before, rest)| Some((before, rest.split_once("\" %}")?)))
    else {
        return source.to_owned();
    };
    [before, "if true %}", &inlined(inner), "{% endif %}", after].concat()
}
