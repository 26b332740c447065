//! Source code in a form that its comments and its formatter leave as it is. Ledgers hold digests of that form.

use std::ops::Range;

use super::{Detail, Passage, Piece};
use crate::base::finding::{Place, Source};
use crate::base::path::FilePath;
use crate::base::text::{code_tokens, fold, range_in};
use crate::markup::lines::indentation;
use crate::sources::evidence::{Language, Mask, Paint};

/// Indentation says which block a line is in.
const INDENTED_LANGUAGES: [&str; 12] =
    ["py", "pyi", "bzl", "star", "yaml", "yml", "hs", "elm", "fs", "nim", "coffee", "gd"];
/// In bytes. In a language that is not known, a quote that is not closed within them opens no string.
const LONGEST_STRING: usize = 1_000;
/// After these, parentheses around a whole expression only serve to wrap it.
const BEFORE_EXPRESSION: [&str; 10] =
    ["=", ">", ",", "assert", "elif", "if", "in", "return", "while", "with"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    /// A word or a sign.
    Plain(&'a str),
    /// Without its quotes.
    String(&'a str),
    /// Where indentation counts: a statement starts so many levels deep.
    Statement(usize),
}

/// A token, and its offset in the text.
type Placed<'a> = (usize, Token<'a>);

/// An opening bracket that is not closed yet.
struct Open {
    position: usize,
    has_comma: bool,
    has_semicolon: bool,
}

/// One passage, whose pieces are its lines.
pub(super) fn passage(place: &Place, detail: Detail) -> Option<Passage> {
    let Place::Span(source, span) = place else { return None };
    let text = &source.text()[span.clone()];
    let language = Language::of(source.path());
    let mut tokens = tokens(text, language);
    if is_indented(source.path()) {
        tokens = with_statements(tokens, text);
    }
    let tokens = without_formatting(tokens, language);
    let start = span.start + tokens.first()?.0;
    let pieces = if detail == Detail::Pieces { lines(&tokens, source, span.start) } else { Vec::new() };
    let words = pieces.iter().map(|line| line.words.as_str()).collect::<Vec<_>>().join(" ");
    Some(Passage { place: source.line_place(start), words, compared: spelt(&tokens), pieces })
}

pub fn is_indented(path: &FilePath) -> bool {
    INDENTED_LANGUAGES.iter().any(|extension| path.has_extension(extension))
}

fn tokens(text: &str, language: Language) -> Vec<Placed<'_>> {
    let mut tokens = Vec::new();
    let mut add = |span: Range<usize>, longest_string| {
        for token in text[span].lines().flat_map(|line| code_tokens(line, longest_string)) {
            let is_string = token.len() > 1 && token.starts_with(['"', '\'']);
            if !token.starts_with(char::is_whitespace) {
                tokens.push((
                    range_in(text, token).start,
                    if is_string { Token::String(token) } else { Token::Plain(token) },
                ));
            }
        }
    };
    if language == Language::Other {
        add(0..text.len(), LONGEST_STRING);
        return tokens;
    }
    let mut strings = Vec::new();
    for (span, paint) in Mask::new(text, language).stretches() {
        let is_directive =
            matches!(language, Language::C | Language::CSharp) && text[span.clone()].starts_with('#');
        match paint {
            Paint::Comment if !is_directive => {}
            Paint::Code | Paint::Comment => add(span, 0),
            Paint::String => strings.push((span.start, Token::String(&text[span]))),
        }
    }
    tokens.append(&mut strings);
    tokens.sort_by_key(|(offset, _)| *offset);
    tokens
}

/// Puts a [`Token::Statement`] before each line that starts outside all brackets.
fn with_statements<'a>(tokens: Vec<Placed<'a>>, text: &'a str) -> Vec<Placed<'a>> {
    let mut all = Vec::with_capacity(tokens.len());
    let mut indents: Vec<usize> = Vec::new();
    let mut open_brackets = 0_usize;
    let mut previous_end = 0;
    for (offset, token) in tokens {
        let line_start = text[previous_end..offset].rfind('\n').map(|at| previous_end + at + 1);
        let goes_on =
            all.pop_if(|last| line_start.is_some() && matches!(last, (_, Token::Plain("\\")))).is_some();
        if let Some(start) =
            line_start.or(all.is_empty().then_some(0)).filter(|_| open_brackets == 0 && !goes_on)
        {
            let indent = indentation(&text[start..]);
            indents.retain(|open| *open < indent);
            all.push((offset, Token::Statement(indents.len())));
            indents.push(indent);
        }
        match token {
            Token::Plain("(" | "[" | "{") => open_brackets += 1,
            Token::Plain(")" | "]" | "}") => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        previous_end = offset
            + if let Token::Plain(written) | Token::String(written) = token { written.len() } else { 0 };
        all.push((offset, token));
    }
    all
}

/// Leaves out what a formatter adds when it wraps a line: a last comma, and brackets around a whole expression.
fn without_formatting(tokens: Vec<Placed<'_>>, language: Language) -> Vec<Placed<'_>> {
    let plain = |position: Option<usize>| match position.and_then(|position| tokens.get(position)) {
        Some((_, Token::Plain(written))) => *written,
        Some((_, Token::String(_))) => "\"",
        Some((_, Token::Statement(_))) | None => "",
    };
    let mut is_kept = vec![true; tokens.len()];
    let mut open: Vec<Open> = Vec::new();
    for position in 0..tokens.len() {
        let (before, after) = (plain(position.checked_sub(1)), plain(Some(position + 1)));
        match plain(Some(position)) {
            "(" | "[" | "{" => open.push(Open { position, has_comma: false, has_semicolon: false }),
            "," => {
                let is_last =
                    matches!(after, ")" | "]" | "}" | "") && (after != "" || position + 1 == tokens.len());
                // `(1,)` is a tuple, but `f(1,)` is `f(1)`.
                let makes_tuple = after == ")"
                    && open.last().is_some_and(|open| {
                        !open.has_comma && !is_callee(plain(open.position.checked_sub(1)))
                    });
                is_kept[position] = makes_tuple
                    || !(is_last
                        || language == Language::Rust
                            && open.last().is_some_and(|open| plain(Some(open.position)) == "{"));
                open.last_mut().into_iter().for_each(|open| open.has_comma = true);
            }
            ";" => {
                is_kept[position] = language != Language::JavaScript
                    || open.last().is_some_and(|open| plain(Some(open.position)) == "(");
                open.last_mut().into_iter().for_each(|open| open.has_semicolon = true);
            }
            closer @ (")" | "]" | "}") => {
                let Some(Open { position: opener, has_comma, has_semicolon }) = open.pop() else { continue };
                let lead = plain(opener.checked_sub(1));
                let only_wraps = match (closer, language) {
                    ("}", Language::Rust) => {
                        !has_semicolon
                            && (lead == "|" || (lead == ">" && plain(opener.checked_sub(2)) == "="))
                    }
                    (")", Language::JavaScript) if after == "=" => {
                        !has_comma && !is_callee(lead) && before != "("
                    }
                    (")", Language::Python | Language::JavaScript) => {
                        !has_comma
                            && before != "("
                            && BEFORE_EXPRESSION.contains(&lead)
                            && matches!(after, "" | "," | ":" | ";" | ")")
                    }
                    _ => false,
                };
                is_kept[opener] = !only_wraps;
                is_kept[position] = !only_wraps;
            }
            _ => {}
        }
    }
    tokens.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(token, _)| *token).collect()
}

fn is_callee(token: &str) -> bool {
    token.ends_with(|c: char| c.is_alphanumeric() || "_)]!>".contains(c))
        && !BEFORE_EXPRESSION[..].iter().chain(&["async"]).any(|word| *word == token && token != ">")
}

/// A NUL ends each token, since no text holds one.
fn spelt(tokens: &[Placed<'_>]) -> String {
    let mut spelt = String::new();
    for (_, token) in tokens {
        match token {
            Token::Plain("'") => spelt.push('"'),
            Token::Plain(written) => spelt.push_str(written),
            Token::String(written) => {
                spelt.push('"');
                spelt.push_str(&content(written).replace("\\\"", "\"").replace("\\'", "'"));
            }
            Token::Statement(depth) => spelt.extend(std::iter::repeat_n('\n', depth + 1)),
        }
        spelt.push('\0');
    }
    spelt
}

fn content(string: &str) -> &str {
    let between = |quote: &str| string.strip_prefix(quote)?.strip_suffix(quote);
    ["\"\"\"", "'''", "\"", "'"].into_iter().find_map(between).unwrap_or(string)
}

/// `start` is where the tokens' text starts in the source.
fn lines(tokens: &[Placed<'_>], source: &Source, start: usize) -> Vec<Piece> {
    let mut lines = Vec::new();
    let mut rest = tokens;
    while let Some((first, _)) = rest.first() {
        let span = start + first..source.line_span(start + first).end;
        let (line, later) = rest.split_at(rest.partition_point(|(offset, _)| start + offset <= span.end));
        lines.push(Piece::new(span.clone(), fold(&source.text()[span]), &spelt(line)));
        rest = later;
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_change(name: &str, old: &str, new: &str) -> bool {
        let [old, new] = [old, new].map(|text| {
            let source = Source::new(FilePath::new(name), text.to_owned());
            passage(&source.place(0..text.len()), Detail::Pieces).unwrap().compared
        });
        old != new
    }

    // mustcov: tests change-code-must-not-lapse-verdict-3255
    #[test]
    fn what_a_formatter_does_is_no_change() {
        for (name, old, new) in [
            ("a.rs", "f(a, |x| g(x)); // é", "f(\n    a,\n    |x| {\n        g(x)\n    },\n);"),
            (
                "a.rs",
                "match a { A => f(1), B => g() }",
                "match a {\n    A => {\n        f(1)\n    }\n    B => g(),\n}",
            ),
            (
                "a.rs",
                "fn f<'a>(a: &'a str, b: &'a u8) {}",
                "fn f<'a>(\n    a: &'a str,\n    b: &'a u8,\n) {\n}",
            ),
            (
                "a.py",
                "if a:\n  assert b == 'it\\'s', m",
                "if a:\n    # Why.\n    assert (\n        b == \"it's\"\n    ), m",
            ),
            ("a.py", "x = a + \\\n  f(b)", "x = a + f(\n    b,\n)"),
            ("a.js", "it('a', x => { f(x, '') })", "it(\"a\", (x) => {\n  f(x, \"\");\n});"),
            ("a.json", "{\"a\": [1, 2]}", "{\n  \"a\": [\n    1,\n    2\n  ]\n}"),
            ("a.yml", "a:\n  b: 'c'", "a:\n    b: \"c\""),
        ] {
            assert!(!is_change(name, old, new), "{new}");
        }
    }

    // mustcov: tests change-code-must-not-lapse-verdict-3255
    #[test]
    fn all_else_is() {
        for (name, old, new) in [
            ("a.rs", "f(\"a b\")", "f(\"ab\")"),
            ("a.rs", "f(|x| { g(x); })", "f(|x| g(x))"),
            ("a.rs", "let a = (1,);", "let a = (1);"),
            ("a.py", "if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
            ("a.py", "x = (a + b) * c", "x = a + b * c"),
            ("a.py", "assert a, m", "assert (a, m)"),
            ("a.py", "f(a\n, b)\ng()", "f(a, b) g()"),
            ("a.js", "f(a, (b, c))", "f(a, b, c)"),
            ("a.js", "f('a // b')", "f('a // c')"),
            ("a.c", "#define N 1\nf();", "#define N 2\nf();"),
            ("a.json", "[\"a/*\", \"b\", \"*/\"]", "[\"a/*\", \"c\", \"*/\"]"),
            ("a.yml", "a:\n  b: 1", "a:\nb: 1"),
        ] {
            assert!(is_change(name, old, new), "{new}");
        }
    }
}
