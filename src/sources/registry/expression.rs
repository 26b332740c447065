//! A probe's expression: parsing it, and learning which shared expressions it names.

use std::collections::BTreeSet;
use std::ops::Range;

use minijinja::Environment;

use super::probe::{FUNCTIONS, STACK_SIZE};
use crate::base::parallel;
use crate::base::spelling::Suggester;
use crate::base::text::code_tokens;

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
pub(super) fn names_used_in(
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
        let unsliced = without_slices(text);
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
        span: span_of(unknown, text),
    })
}

pub(super) fn is_function(name: &str) -> bool {
    FUNCTIONS.contains(&name) || Environment::new().globals().any(|(own, _)| own == name)
}

// An expression's text, cut so that nothing in its strings is mistaken for code.

/// The expression without the white space outside its strings. Ledgers hold a digest of this.
pub fn without_layout(expression: &str) -> String {
    tokens(expression).filter(|token| !is_space(token)).collect()
}

/// An expression with the same names, in which each slice is a subscript: `a[b:]` becomes `a[b or 0]`.
pub(super) fn without_slices(expression: &str) -> String {
    let mut rewritten = String::new();
    let mut open_brackets = Vec::new();
    let mut previous = "";
    for token in tokens(expression) {
        let is_in_subscript = open_brackets.last() == Some(&"[");
        match (previous, token) {
            ("[" | ":", ":") if is_in_subscript => rewritten.push_str("0 or "),
            (_, ":") if is_in_subscript => rewritten.push_str(" or "),
            (":", "]") => rewritten.push_str("0]"),
            _ => rewritten.push_str(token),
        }
        match token {
            "(" | "[" | "{" => open_brackets.push(token),
            ")" | "]" | "}" => {
                open_brackets.pop();
            }
            _ => {}
        }
        if !is_space(token) {
            previous = token;
        }
    }
    rewritten
}

/// Where the name first stands as a whole word, outside the strings.
pub(super) fn span_of(name: &str, expression: &str) -> Option<Range<usize>> {
    let mut start = 0;
    for token in tokens(expression) {
        if token == name {
            return Some(start..start + name.len());
        }
        start += token.len();
    }
    None
}

fn tokens(expression: &str) -> impl Iterator<Item = &str> {
    code_tokens(expression, LONGEST_EXPRESSION)
}

fn is_space(token: &str) -> bool {
    token.starts_with(char::is_whitespace)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_colons_of_a_slice_are_rewritten() {
        assert_eq!(without_slices("a[b:]"), "a[b or 0]");
        assert_eq!(without_slices("a[:f(b)][::-1]"), "a[0 or f(b)][0 or 0 or -1]");
        assert_eq!(without_slices("a[ : ]"), "a[ 0 or  0]");
        let no_slice = r"[{'a': b}, '\'[:]']";
        assert_eq!(without_slices(no_slice), no_slice);
    }

    #[test]
    fn strings_keep_their_layout_and_hold_no_name() {
        assert_eq!(without_layout("a ~\n'b \\' c' ~ \"d e\""), "a~'b \\' c'~\"d e\"");
        assert_eq!(span_of("e", "read('e', e)"), Some(10..11));
    }
}
