//! Source code in any language as a list of tokens, which wrapping and indenting leave as it is.

use crate::base::path::FilePath;
use crate::markup::lines::indentation;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Free,
    /// Indentation says which block a line is in.
    Indented,
}

const INDENTED_LANGUAGES: [&str; 12] =
    ["py", "pyi", "bzl", "star", "yaml", "yml", "hs", "elm", "fs", "nim", "coffee", "gd"];
/// In bytes. A quote that is not closed within them opens no string, which keeps a long line from being read often.
const LONGEST_STRING: usize = 1_000;
/// No token of the code holds a line break.
const INDENT: &str = "\n>";
const DEDENT: &str = "\n<";

impl Layout {
    pub fn of(path: &FilePath) -> Self {
        let is_indented = INDENTED_LANGUAGES.iter().any(|extension| path.has_extension(extension));
        if is_indented { Self::Indented } else { Self::Free }
    }
}

/// The lines are not blank. A comma that ends a list is left out, since wrapping the list adds one.
pub fn tokens<'a>(lines: impl Iterator<Item = &'a str>, layout: Layout) -> Vec<&'a str> {
    let mut tokens = Vec::new();
    let mut open_brackets = 0_usize;
    let mut indents = Vec::new();
    for line in lines {
        if layout == Layout::Indented && open_brackets == 0 {
            let indent = indentation(line);
            while indents.pop_if(|open| *open > indent).is_some() {
                tokens.push(DEDENT);
            }
            if indents.last() != Some(&indent) {
                indents.push(indent);
                tokens.push(INDENT);
            }
        }
        for token in tokens_of_line(line) {
            match token {
                "(" | "[" | "{" => open_brackets += 1,
                ")" | "]" | "}" => {
                    open_brackets = open_brackets.saturating_sub(1);
                    tokens.pop_if(|last| *last == ",");
                }
                _ => {}
            }
            tokens.push(token);
        }
    }
    tokens.pop_if(|last| *last == ",");
    tokens
}

/// A token is a word, a string with its quotes, or any other character but a space.
fn tokens_of_line(mut rest: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let length = match rest.chars().next()? {
            '"' | '\'' => string_length(rest.as_bytes()).unwrap_or(1),
            first if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            other => other.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(token)
    })
}

/// The text starts with a quote.
fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    while at < LONGEST_STRING {
        match *text.get(at)? {
            b'\\' => at += 2,
            byte if byte == text[0] => return Some(at + 1),
            _ => at += 1,
        }
    }
    None
}
