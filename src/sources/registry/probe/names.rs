//! Parsing an expression, to learn which shared expressions it names.

use std::collections::BTreeSet;
use std::ops::Range;

use minijinja::Environment;

use super::{FUNCTIONS, STACK_SIZE, tokens};
use crate::base::parallel;
use crate::base::text::spelling::Suggester;

/// In bytes. It bounds how deep minijinja recurses.
const LONGEST_EXPRESSION: usize = 4_000;

/// What is wrong with an expression.
pub(super) struct Fault {
    /// It completes a sentence that starts with the expression's name.
    pub cause: String,
    pub help: String,
    /// Within the expression.
    pub span: Option<Range<usize>>,
}

/// Those of the `shared` names that the expression uses.
pub(super) fn used_in(
    text: &str,
    shared: &BTreeSet<String>,
    suggester: &mut Suggester,
) -> Result<BTreeSet<String>, Fault> {
    if text.len() > LONGEST_EXPRESSION {
        let cause = format!("is longer than the limit of {LONGEST_EXPRESSION} bytes");
        return Err(Fault { cause, help: "move parts of it to `[expressions]`".to_owned(), span: None });
    }
    let environment = Environment::new();
    let parse = || {
        environment.compile_expression(text)?;
        // minijinja overlooks the names in what is sliced, such as `a` in `a[1:]`.
        let unsliced = tokens::without_slices(text);
        environment.compile_expression(&unsliced).map(|parsed| parsed.undeclared_variables(false))
    };
    let names = parallel::with_stack(STACK_SIZE, parse).map_err(|error| Fault {
        cause: format!("does not parse: {}", error.detail().map_or(error.kind().to_string(), str::to_owned)),
        help: "write a minijinja expression, such as `'make test' in read('AGENTS.md')`".to_owned(),
        span: error.range(),
    })?;
    let used: BTreeSet<String> = names.into_iter().filter(|name| !is_function(name)).collect();
    let Some(unknown) = used.difference(shared).next() else { return Ok(used) };
    let known = shared.iter().map(String::as_str).chain(FUNCTIONS);
    Err(Fault {
        cause: format!("names `{unknown}`, which is no function and no shared expression"),
        help: suggester.suggest(
            unknown,
            known,
            "put a text in quotes, or define the name under `[expressions]`",
        ),
        span: tokens::span_of(unknown, text),
    })
}

pub(super) fn is_function(name: &str) -> bool {
    FUNCTIONS.contains(&name) || Environment::new().globals().any(|(own, _)| own == name)
}
