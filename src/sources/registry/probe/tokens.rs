//! An expression's text, cut so that nothing in its strings is mistaken for code.

use std::ops::Range;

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

/// A token is a word, a string with its quotes, or any other character.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    std::iter::from_fn(move || {
        let length = match rest.chars().next()? {
            quote @ ('"' | '\'') => string_length(rest, quote),
            first if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            other => other.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(token)
    })
}

/// The text starts with the quote. A string that is not closed takes all of it.
fn string_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == quote {
            return at + 1;
        }
        if character == '\\' {
            characters.next();
        }
    }
    text.len()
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
        assert_eq!(without_layout("a ~\n'b \\' c' ~ \"d e"), "a~'b \\' c'~\"d e");
        assert_eq!(span_of("e", "read('e', e)"), Some(10..11));
    }
}
