//! Source code in a form that its comments and its formatter leave as it is. Ledgers hold digests of that form.

use super::{Detail, Passage, Piece};
use crate::base::finding::{Place, Source};
use crate::base::path::FilePath;
use crate::base::text::{code_tokens, fold, range_in};
use crate::markup::lines::indentation;
use crate::sources::evidence::{Language, Paint, comments_and_strings};

/// Indentation says which block a line is in.
const INDENTED_LANGUAGES: [&str; 12] =
    ["py", "pyi", "bzl", "star", "yaml", "yml", "hs", "elm", "fs", "nim", "coffee", "gd"];
/// In bytes. In a language that is not known, a quote that is not closed within them opens no string.
const LONGEST_STRING: usize = 1_000;
/// In bytes, with the space around it.
const USUAL_TOKEN: usize = 4;
/// An expression follows these, so a parenthesis after one opens no call.
const KEYWORDS: [&str; 5] = ["async", "if", "in", "return", "while"];
const PYTHON_KEYWORDS: [&str; 3] = ["assert", "elif", "with"];
/// Nor does one after these, but there a pair of parentheses may matter.
const OPERATORS: [&str; 6] = ["and", "else", "is", "not", "or", "yield"];

/// It stands for a `return` without a value, and can be no word of the code.
const EMPTY_RETURN: &str = "return;";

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
    /// Where its last statement starts.
    statement: usize,
}

/// Tells which tokens a formatter may add or take away.
struct Formatting<'t> {
    tokens: &'t [Placed<'t>],
    language: Language,
    open: Vec<Open>,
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
    let words = Vec::from_iter(pieces.iter().map(|line| line.words.as_str())).join(" ");
    // Finding a line takes a pass through the whole file.
    let place = if detail == Detail::Pieces { source.line_place(start) } else { source.place(start..start) };
    Some(Passage { place, words, compared: spelt(&tokens), pieces })
}

pub fn is_indented(path: &FilePath) -> bool {
    let own = path.extension();
    INDENTED_LANGUAGES.iter().any(|extension| own.eq_ignore_ascii_case(extension))
}

fn tokens(text: &str, language: Language) -> Vec<Placed<'_>> {
    let mut tokens = Vec::with_capacity(text.len() / USUAL_TOKEN);
    let add = |tokens: &mut Vec<_>, code, longest_string| {
        for token in code_tokens(code, longest_string).filter(|token| !token.starts_with(char::is_whitespace))
        {
            let is_string = token.len() > 1 && token.starts_with(['"', '\'']);
            tokens.push((
                range_in(text, token).start,
                if is_string { Token::String(token) } else { Token::Plain(token) },
            ));
        }
    };
    if language == Language::Other {
        text.lines().for_each(|line| add(&mut tokens, line.trim_ascii_start(), LONGEST_STRING));
        return with_ends_of_comments(tokens, text);
    }
    let mut done = 0;
    for (span, paint) in comments_and_strings(text, language) {
        let written = &text[span.clone()];
        let is_code = match paint {
            Paint::Comment => matches!(language, Language::C | Language::CSharp) && written.starts_with('#'),
            // An empty string counts as its two quotation marks.
            Paint::String => written.len() == 2,
        };
        if !is_code {
            add(&mut tokens, &text[done..span.start], 0);
            tokens.extend((paint == Paint::String).then_some((span.start, Token::String(written))));
            done = span.end;
        }
    }
    add(&mut tokens, &text[done..], 0);
    // In JavaScript, a line break ends a `return` as a semicolon does.
    for (offset, token) in tokens.iter_mut().filter(|_| language == Language::JavaScript) {
        let after = text[*offset..].strip_prefix("return").map(|after| after.trim_start_matches([' ', '\t']));
        if after.is_some_and(|after| after.starts_with([';', '\n', '}']) || after.starts_with("//")) {
            *token = Token::Plain(EMPTY_RETURN);
        }
    }
    tokens
}

/// In a language that is not known, the end of a line may end a comment, so it counts after a `#` or a `//`.
fn with_ends_of_comments<'a>(tokens: Vec<Placed<'a>>, text: &str) -> Vec<Placed<'a>> {
    let mut all = Vec::with_capacity(tokens.len());
    let mut comment_end = None;
    for (offset, token) in tokens {
        all.extend(comment_end.take_if(|end| *end < offset).map(|end| (end, Token::Plain(""))));
        if comment_end.is_none() && (token == Token::Plain("#") || text[offset..].starts_with("//")) {
            comment_end = Some(text[offset..].find('\n').map_or(text.len(), |length| offset + length));
        }
        all.push((offset, token));
    }
    all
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

/// Leaves out what a formatter adds when it wraps a line: a last comma or semicolon, and brackets around a whole expression.
fn without_formatting(mut tokens: Vec<Placed<'_>>, language: Language) -> Vec<Placed<'_>> {
    let mut formatting = Formatting { tokens: &tokens, language, open: Vec::new() };
    let mut is_kept = vec![true; tokens.len()];
    for position in 0..tokens.len() {
        match formatting.plain(position) {
            "(" | "[" | "{" => {
                formatting.open.push(Open { position, has_comma: false, statement: position + 1 })
            }
            "," => {
                is_kept[position] = formatting.needs_comma(position);
                formatting.open.last_mut().into_iter().for_each(|open| open.has_comma = true);
            }
            ";" => {
                is_kept[position] = formatting.needs_semicolon(position);
                formatting
                    .open
                    .last_mut()
                    .filter(|_| is_kept[position])
                    .into_iter()
                    .for_each(|open| open.statement = position + 1);
            }
            ")" | "]" | "}" => {
                if let Some(open) = formatting.open.pop().filter(|open| formatting.only_wraps(open, position))
                {
                    (is_kept[open.position], is_kept[position]) = (false, false);
                }
            }
            _ => {}
        }
    }
    let mut is_kept = is_kept.into_iter();
    tokens.retain(|_| is_kept.next() == Some(true));
    tokens
}

impl<'t> Formatting<'t> {
    /// It is empty between statements, and past either end.
    fn plain(&self, position: usize) -> &'t str {
        match self.tokens.get(position) {
            Some((_, Token::Plain(written))) => written,
            Some((_, Token::String(_))) => "\"",
            Some((_, Token::Statement(_))) | None => "",
        }
    }

    /// The two tokens before a position.
    fn lead(&self, position: usize) -> [&'t str; 2] {
        [2, 1].map(|back| position.checked_sub(back).map_or("", |before| self.plain(before)))
    }

    fn is_keyword(&self, token: &str) -> bool {
        KEYWORDS.contains(&token) || (self.language == Language::Python && PYTHON_KEYWORDS.contains(&token))
    }

    fn opens_call(&self, open: &Open) -> bool {
        let [before, last] = self.lead(open.position);
        last.ends_with(|c: char| c.is_alphanumeric() || "_)]!>".contains(c))
            && !self.is_keyword(last)
            && (self.language != Language::Python || !OPERATORS.contains(&last))
            && [before, last] != ["=", ">"]
    }

    /// `(1,)` is a tuple, but `f(1,)` is `f(1)`. In Rust, an arm of a `match` has a comma only if it has no braces.
    fn needs_comma(&self, position: usize) -> bool {
        match (self.plain(position + 1), self.open.last()) {
            (")", Some(open)) => {
                !open.has_comma && !self.opens_call(open) && self.language != Language::JavaScript
            }
            (")" | "]" | "}", _) => false,
            (_, Some(open)) if self.language == Language::Rust => self.plain(open.position) != "{",
            _ => position + 1 < self.tokens.len(),
        }
    }

    fn needs_semicolon(&self, position: usize) -> bool {
        let leaves_block =
            |open: &Open| matches!(self.plain(open.statement), "return" | "break" | "continue");
        match self.language {
            Language::JavaScript => self.open.last().is_some_and(|open| self.plain(open.position) == "("),
            Language::Rust => {
                !(self.plain(position + 1) == "}" && self.open.last().is_some_and(leaves_block))
            }
            _ => true,
        }
    }

    /// Whether a pair of brackets holds a whole expression, and so could go.
    fn only_wraps(&self, open: &Open, closer: usize) -> bool {
        let [before, last] = self.lead(open.position);
        let after = self.plain(closer + 1);
        let is_arrow = [before, last] == ["=", ">"];
        // `a == (b or c)` needs its brackets.
        let is_assigned = last == "=" && !matches!(before, "=" | "!" | "<" | ">");
        match (self.language, self.plain(closer)) {
            (Language::Rust, "}") => open.statement == open.position + 1 && (last == "|" || is_arrow),
            (_, _) if closer == open.position + 1 => false,
            (Language::JavaScript, ")") if after == "=" => !open.has_comma && !self.opens_call(open),
            (Language::Python, ")") if open.has_comma => {
                (is_assigned || last == "return") && after.is_empty() && self.open.is_empty()
            }
            (Language::Python | Language::JavaScript, ")") => {
                let opens_expression = is_arrow
                    || is_assigned
                    || matches!(last, "," | ":")
                    || (self.is_keyword(last) && last != "in");
                !open.has_comma && opens_expression && matches!(after, "" | "," | ":" | ";" | ")" | "]" | "}")
            }
            _ => false,
        }
    }
}

/// A NUL ends each token, since no text holds one.
fn spelt(tokens: &[Placed<'_>]) -> String {
    let mut spelt = String::with_capacity(2 * USUAL_TOKEN * tokens.len());
    for (_, token) in tokens {
        match token {
            Token::Plain("'") => spelt.push('"'),
            Token::Plain(written) => spelt.push_str(written),
            // What a template string holds in `${…}` is code, whose quotes a formatter changes too.
            Token::String(template) if template.starts_with('`') => {
                let mut parts = template.split("${");
                spelt.extend(parts.next());
                for (code, text) in parts.map(|part| part.split_at(part.find('}').unwrap_or(0))) {
                    spelt.extend(["${", &code.replace('\'', "\""), text]);
                }
            }
            Token::String(written) if !written.contains('\\') => spelt.extend(["\"", content(written)]),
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
            (
                "a.rs",
                "let Some(a) = with(b) else { return };",
                "let Some(a) = with(\n    b,\n) else {\n    return;\n};",
            ),
            ("a.py", "a, b = c, d", "a, b = (\n    c,\n    d,\n)"),
            ("a.js", "if (a) return\nb()", "if (a) return;\nb();"),
            ("a.js", "match(a, /it's/)", "match(\n  a,\n  /it's/,\n);"),
            ("a.js", "f(`a ${b('c')}`)", "f(`a ${b(\"c\")}`)"),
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
            ("a.py", "assert a == (b or c)", "assert a == b or c"),
            ("a.js", "ok(a > (b || c))", "ok(a > b || c)"),
            ("a.js", "f(`'a' ${b}`)", "f(`\"a\" ${b}`)"),
            ("a.py", "assert a, m", "assert (a, m)"),
            ("a.py", "f(a\n, b)\ng()", "f(a, b) g()"),
            ("a.js", "f(a, (b, c))", "f(a, b, c)"),
            ("a.js", "f('a // b')", "f('a // c')"),
            ("a.c", "#define N 1\nf();", "#define N 2\nf();"),
            ("a.json", "[\"a/*\", \"b\", \"*/\"]", "[\"a/*\", \"c\", \"*/\"]"),
            ("a.yml", "a:\n  b: 1", "a:\nb: 1"),
            ("a.js", "return expect(a)", "return;\nexpect(a)"),
            ("a.js", "return expect(a)", "return\nexpect(a)"),
            ("a.py", "assert a() or (b())", "assert a() or (b(),)"),
            ("a.sh", "# Refuse\nexit 1", "# Refuse exit 1"),
        ] {
            assert!(is_change(name, old, new), "{new}");
        }
    }
}
