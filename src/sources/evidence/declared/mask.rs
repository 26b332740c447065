//! Source code with its comments and strings painted over, so that a pattern meets nothing but code.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use memchr::{memchr, memchr3, memmem};
use memchr_n::MemchrN;
use regex::bytes::Regex;

use super::{Language, compile};
use crate::base::text::IN_NAME;

/// It is white space to a pattern.
pub(super) const COMMENT: u8 = 0x0B;
const STRING: u8 = 0x01;

/// Its offsets are those of the source. A comment or a string of several lines becomes part of one line.
pub struct Mask(Vec<u8>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Paint {
    Comment,
    String,
}

/// One way to write a comment or a string.
#[derive(Clone, Copy)]
struct Lexeme {
    opener: &'static str,
    /// Whether the opener counts between the text before it and that after it.
    opens: fn(&[u8], &[u8]) -> bool,
    end: End,
    paint: Paint,
}

#[derive(Clone, Copy)]
enum End {
    OfLine,
    At(&'static str),
    Matching(fn() -> &'static Regex),
    /// At the opener's sign, unless a backslash escapes that.
    Unescaped,
    /// The same, but only on its line, so that a stray quotation mark does little harm.
    UnescapedOnLine,
}

const fn comment(opener: &'static str, end: End) -> Lexeme {
    Lexeme { opener, opens: |_, _| true, end, paint: Paint::Comment }
}

const fn string(opener: &'static str, end: End) -> Lexeme {
    Lexeme { paint: Paint::String, ..comment(opener, end) }
}

const fn whole_line(opener: &'static str) -> Lexeme {
    comment(opener, End::OfLine).only_if(|before, _| is_indentation(before))
}

static HEREDOC_END: LazyLock<Regex> = LazyLock::new(|| compile(r"\n[ \t]*[A-Z_]+[;,)]*$"));
static BRANCH_END: LazyLock<Regex> = LazyLock::new(|| compile("#(?:endif|else)"));
static RAW_END: LazyLock<Regex> = LazyLock::new(|| compile(r#"\)\w*""#));
static VERBATIM_END: LazyLock<Regex> = LazyLock::new(|| compile(r#"\A(?:[^"]|"")*""#));

const SLASHES: &[Lexeme] = &[comment("//", End::OfLine), comment("/*", End::At("*/"))];
const HASH: Lexeme = comment("#", End::OfLine);
const QUOTED: &[Lexeme] = &[string("\"", End::UnescapedOnLine), string("'", End::UnescapedOnLine)];
const TRIPLE_QUOTED: &[Lexeme] = &[string(r#"""""#, End::At(r#"""""#)), string("'''", End::At("'''"))];
/// The next line that is one word in capitals ends it.
const HEREDOC: Lexeme = string("<<", End::Matching(|| &HEREDOC_END)).only_if(|_, after| names_heredoc(after));
/// A directive stands at the margin wherever it is, so it must not be taken for the end of a test.
const DIRECTIVES: &[Lexeme] = &[
    comment("#if ", End::Matching(|| &BRANCH_END))
        .only_if(|before, after| is_indentation(before) && matches!(first_word(after), b"0" | b"false")),
    whole_line("#"),
];

/// Of two that open at one place, the earlier wins.
#[rustfmt::skip]
const LEXEMES: &[(Language, &[&[Lexeme]])] = &[
    (Language::Rust, &[SLASHES, &[
        string("r###\"", End::At("\"###")),
        string("r##\"", End::At("\"##")),
        string("r#\"", End::At("\"#")),
        string("br\"", End::At("\"")).only_if(|before, _| !before.last().is_some_and(is_in_word)),
        string("r\"", End::At("\"")).only_if(|before, _| !before.last().is_some_and(is_in_word)),
        string("\"", End::Unescaped),
        string("'\"", End::At("'")).only_if(|_, after| after.starts_with(b"'")),
        string("'\\\"", End::At("'")).only_if(|_, after| after.starts_with(b"'")),
    ]]),
    (Language::Python, &[&[HASH], TRIPLE_QUOTED, QUOTED]),
    (Language::Go, &[SLASHES, QUOTED, &[string("`", End::At("`"))]]),
    (Language::JavaScript, &[SLASHES, QUOTED, &[
        string("`", End::Unescaped),
        // Only what precedes it tells a regular expression from a division.
        string("/", End::UnescapedOnLine).only_if(|before, after| {
            matches!(before.trim_ascii_end(), [.., b'(' | b',' | b'=' | b':']) && !after.starts_with(b"*")
        }),
    ]]),
    (Language::Java, &[SLASHES, TRIPLE_QUOTED, QUOTED, &[string("`", End::UnescapedOnLine)]]),
    (Language::CSharp, &[SLASHES, DIRECTIVES, TRIPLE_QUOTED, QUOTED, &[
        string("@\"", End::Matching(|| &VERBATIM_END)),
        string("@$\"", End::Matching(|| &VERBATIM_END)),
    ]]),
    (Language::C, &[SLASHES, DIRECTIVES, &[
        string("R\"", End::Matching(|| &RAW_END)).only_if(|_, after| after[first_word(after).len()..].starts_with(b"(")),
    ], QUOTED]),
    (Language::Ruby, &[QUOTED, &[
        HASH,
        HEREDOC,
        comment("=begin", End::At("\n=end")).only_if(|before, _| matches!(before, [] | [.., b'\n'])),
    ]]),
    (Language::Php, &[SLASHES, QUOTED, &[HASH.only_if(|_, after| !after.starts_with(b"[")), HEREDOC]]),
    (Language::Bats, &[QUOTED, &[HASH.only_if(|before, _| before.last().is_none_or(u8::is_ascii_whitespace)), HEREDOC]]),
    (Language::Gherkin, &[&[whole_line("#"), TRIPLE_QUOTED[0]]]),
    (Language::Other, &[&[
        SLASHES[1],
        comment("<!--", End::At("-->")),
        comment("{-", End::At("-}")),
        comment("(*", End::At("*)")),
        comment("--[[", End::At("]]")),
        comment("<#", End::At("#>")),
        comment("#=", End::At("=#")),
        comment("#|", End::At("|#")),
        comment("%{", End::At("%}")),
        comment(r#"""""#, End::At(r#"""""#)),
        comment("'''", End::At("'''")),
        whole_line("//"),
        whole_line("#"),
        whole_line("--"),
        whole_line(";"),
        whole_line("%"),
    ]]),
];

/// Those of one language. Each is sought by the first sign of its opener, since a letter is far too common.
struct Lexicon {
    signs: MemchrN,
    /// With how many letters stand before that sign.
    lexemes: Vec<(usize, Lexeme)>,
}

/// The comments and the strings of a text, in order. A string has its quotation marks.
pub fn comments_and_strings(text: &str, language: Language) -> impl Iterator<Item = (Range<usize>, Paint)> {
    let (text, Lexicon { signs, lexemes }) = (text.as_bytes(), Lexicon::of(language));
    // For each lexeme, how far it is known not to close. Else each stray opener would cost a pass over the rest.
    let mut unclosed_to = vec![0; lexemes.len()];
    let (mut done, mut signs) = (0, signs.iter(text));
    std::iter::from_fn(move || {
        loop {
            let sign = signs.next()?;
            let found = lexemes.iter().zip(&mut unclosed_to).find_map(|((letters, lexeme), unclosed_to)| {
                let start = sign.checked_sub(*letters).filter(|start| *start >= done.max(*unclosed_to))?;
                let inner = lexeme.opened_at(text, start)?;
                let end = lexeme.end_from(text, inner).inspect_err(|searched| *unclosed_to = *searched);
                Some((start..end.ok()?, lexeme.paint))
            });
            let Some((span, paint)) = found else { continue };
            done = span.end;
            signs.advance_to(done);
            let (before, token) = (&text[..span.start], &text[span.clone()]);
            match language {
                Language::Python if is_docstring(token, before) => return Some((span, Paint::Comment)),
                Language::Go if token.starts_with(b"//go:build") => {}
                _ => return Some((span, paint)),
            }
        }
    })
}

impl Mask {
    pub fn new(text: &str, language: Language) -> Self {
        let mut bytes = text.as_bytes().to_vec();
        for (span, paint) in comments_and_strings(text, language) {
            match paint {
                // The quotation marks stay, for the patterns of tests that are named by a string.
                Paint::String => bytes[span.start + 1..span.end - 1].fill(STRING),
                Paint::Comment => bytes[span].fill(COMMENT),
            }
        }
        Self(bytes)
    }

    pub fn is_in_string(&self, offset: usize) -> bool {
        self.0.get(offset) == Some(&STRING)
    }

    /// Whether a comment has begun before this offset, and goes on there.
    pub(super) fn is_within_comment(&self, offset: usize) -> bool {
        offset > 0 && self.0.get(offset - 1..=offset) == Some(&[COMMENT; 2])
    }

    /// Where the comment that goes on past this span starts, or the span if it lies wholly in the comment.
    pub fn comment_start(&self, span: Range<usize>) -> Option<usize> {
        let within = self.0.get(span.clone())?.iter().rev().take_while(|byte| **byte == COMMENT).count();
        (self.0.get(span.end) == Some(&COMMENT)).then_some(span.end - within)
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }
}

impl Lexicon {
    fn of(language: Language) -> &'static Self {
        static ALL: [OnceLock<Lexicon>; Language::COUNT] = [const { OnceLock::new() }; Language::COUNT];
        ALL[language as usize].get_or_init(|| {
            let own =
                LEXEMES.iter().filter(|(other, _)| *other == language).flat_map(|(_, own)| own.concat());
            let letters = |lexeme: &Lexeme| first_word(lexeme.opener.as_bytes()).len();
            let lexemes = Vec::from_iter(own.map(|lexeme| (letters(&lexeme), lexeme)));
            let signs = Vec::from_iter(lexemes.iter().map(|(at, lexeme)| lexeme.opener.as_bytes()[*at]));
            Self { signs: MemchrN::new(&signs), lexemes }
        })
    }
}

impl Lexeme {
    const fn only_if(self, opens: fn(&[u8], &[u8]) -> bool) -> Self {
        Self { opens, ..self }
    }

    /// Where its opener ends, if that stands at `start`.
    fn opened_at(&self, text: &[u8], start: usize) -> Option<usize> {
        let (before, onward) = text.split_at(start);
        let after = onward.get(self.opener.len()..)?;
        // Most differ in their first byte, for which a call to compare them all would be slow.
        let is_there = self.opener.bytes().zip(onward).all(|(own, byte)| own == *byte);
        (is_there && (self.opens)(before, after)).then_some(start + self.opener.len())
    }

    /// Where it ends, or else how far its end was sought.
    fn end_from(&self, text: &[u8], mut at: usize) -> Result<usize, usize> {
        let onward = &text[at..];
        let length = match self.end {
            End::OfLine => memchr(b'\n', onward).or(Some(onward.len())),
            End::At(closer) => memmem::find(onward, closer.as_bytes()).map(|start| start + closer.len()),
            End::Matching(closer) => closer().find(onward).map(|found| found.end()),
            End::Unescaped | End::UnescapedOnLine => loop {
                let quote = self.opener.as_bytes()[0];
                let Some(skipped) = text.get(at..).and_then(|rest| memchr3(quote, b'\\', b'\n', rest)) else {
                    break None;
                };
                at += skipped + 1;
                match (text[at - 1], self.end) {
                    (b'\\', _) => at += 1,
                    (b'\n', End::Unescaped) => {}
                    (b'\n', _) => return Err(at),
                    _ => return Ok(at),
                }
            },
        };
        length.map(|length| at + length).ok_or(text.len())
    }
}

fn is_in_word(byte: &u8) -> bool {
    IN_NAME.holds(*byte)
}

fn first_word(text: &[u8]) -> &[u8] {
    &text[..text.iter().take_while(|byte| is_in_word(byte)).count()]
}

/// Whether the text's last line holds nothing else.
fn is_indentation(before: &[u8]) -> bool {
    matches!(before.iter().rfind(|byte| !matches!(byte, b' ' | b'\t')), None | Some(b'\n'))
}

/// `EOF`, `~EOF` or `-'EOF'`.
fn names_heredoc(after: &[u8]) -> bool {
    let name = if let [b'<' | b'~' | b'-', name @ ..] = after { name } else { after };
    let name = first_word(if let [b'\'' | b'"', name @ ..] = name { name } else { name });
    !name.is_empty() && name.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'_')
}

fn is_docstring(token: &[u8], before: &[u8]) -> bool {
    let is_triple_quoted = token.starts_with(b"\"\"\"") || token.starts_with(b"'''");
    let mut on_its_line = before.iter().rev().take_while(|byte| **byte != b'\n');
    is_triple_quoted && on_its_line.all(|byte| b" \tr".contains(byte))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// With `#` for a comment, and `_` for what a string holds.
    fn painted(extension: &str, text: &str) -> String {
        let mask = Mask::new(text, Language::with_extension(extension));
        String::from_utf8(mask.0).unwrap().replace(char::from(COMMENT), "#").replace(char::from(STRING), "_")
    }

    #[test]
    fn each_language_has_its_comments_and_strings() {
        for (extension, text, mask) in [
            ("rs", "a // \"\nb /* c\n*/ \"d\\\"\n\"", "a ####\nb ####### \"____\""),
            ("rs", r###"r#"a"b"# br"\" for"\"" '"' &'a"###, r#"r______# b___" for"__" '_' &'a"#),
            ("py", "'''a'''\nb = '''c''' # '\n\"d\n\"", "#######\nb = '_____' ###\n\"d\n\""),
            ("go", "//go:build a\n`\\`", "//go:build a\n`_`"),
            ("js", "f(/'/, a / b / c, `\\``)", "f(/_/, a / b / c, `__`)"),
            ("cs", "@\"a\"\"\\\" b\n  #region", "@_____\" b\n  #######"),
            ("c", "#if 0\na\n#endif\nR\"x(\")x\"", "##############\nR______\""),
            ("rb", "a <<~B\n#\nB\n1 <<b\n=begin\n=end", "a <______B\n1 <<b\n###########"),
            ("php", "#[Test] # a", "#[Test] ###"),
            ("bats", "$#a # b", "$#a ###"),
            ("lua", "a -- b\n -- c\n--[[\n]] d", "a -- b\n ####\n####### d"),
        ] {
            assert_eq!(painted(extension, text), mask, "{text}");
        }
    }

    #[test]
    fn an_opener_that_never_closes_hides_nothing() {
        assert_eq!(painted("rs", "/* a /* b // c\n\"\\"), "/* a /* b ####\n\"\\");
        assert_eq!(painted("py", "it's\n'a'"), "it's\n'_'");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn in_any_text_they_are_in_order_and_cut_no_character(text in r##"([/*"'`\\#<@(=)é\n a]|r#|R"|<<A|\nA\n|#if 0|--\[\[){0,24}"##) {
            for (language, _) in LEXEMES {
                let bounds = Vec::from_iter(comments_and_strings(&text, *language).flat_map(|(span, _)| [span.start, span.end]));
                prop_assert!(bounds.is_sorted() && bounds.iter().all(|bound| text.is_char_boundary(*bound)));
                prop_assert_eq!(Mask::new(&text, *language).0.len(), text.len());
            }
        }
    }
}
