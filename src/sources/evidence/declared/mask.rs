//! Source code with its comments and strings painted over, so that a pattern meets nothing but code.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::Language;

/// It is white space to a pattern.
pub(super) const COMMENT: u8 = 0x0B;
const STRING: u8 = 0x01;

/// Its offsets are those of the source. A comment or a string of several lines becomes part of one line.
pub struct Mask(Vec<u8>);

impl Mask {
    pub fn new(text: &str, language: Language) -> Self {
        Self::through_item_at(text, language, text.len())
    }

    /// It ends with the outermost item that is at `offset`, since painting is most of the cost of finding a test.
    pub fn through_item_at(text: &str, language: Language, offset: usize) -> Self {
        static PATTERNS: [OnceLock<Regex>; Language::COUNT] = [const { OnceLock::new() }; Language::COUNT];
        let pattern =
            PATTERNS[language as usize].get_or_init(|| compile(&language.comments_and_strings().join("|")));
        let mut bytes = text.as_bytes().to_vec();
        let mut item_starts = item_starts_after(text, offset).peekable();
        for found in pattern.find_iter(text.as_bytes()) {
            if item_starts.peek().is_some_and(|start| *start <= found.start()) {
                break;
            }
            while item_starts.next_if(|start| *start < found.end()).is_some() {}
            let token = found.as_bytes().trim_ascii_start();
            let start = found.end() - token.len();
            let is_docstring = language == Language::Python && is_docstring(token, &bytes[..start]);
            if is_comment(token) || is_docstring || language == Language::Other {
                bytes[start..found.end()].fill(COMMENT);
            } else {
                // The quotation marks stay, for the patterns of tests that are named by a string.
                bytes[start + 1..found.end() - 1].fill(STRING);
            }
        }
        bytes.truncate(item_starts.next().unwrap_or(text.len()));
        Self(bytes)
    }

    pub fn is_whole(&self, text: &str) -> bool {
        self.0.len() == text.len()
    }

    pub fn is_in_string(&self, offset: usize) -> bool {
        self.0.get(offset) == Some(&STRING)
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

/// `^` and `$` stand for the ends of a line, and `\w` for ASCII alone.
#[expect(clippy::expect_used, reason = "the patterns are mustcov's own, and a test compiles each")]
pub fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).multi_line(true).build().expect("a valid pattern")
}

/// The lines that follow a blank one and are not indented. Some may lie in a comment or a string.
fn item_starts_after(text: &str, offset: usize) -> impl Iterator<Item = usize> {
    let rest = text.as_bytes().get(offset..).unwrap_or_default();
    let after_blanks = memchr::memchr_iter(b'\n', rest).filter(|at| rest[..*at].ends_with(b"\n"));
    after_blanks
        .filter(|at| rest.get(at + 1).is_some_and(u8::is_ascii_graphic))
        .map(move |at| offset + at + 1)
}

fn is_comment(token: &[u8]) -> bool {
    matches!(token, [b'#', ..] | [b'/', b'/' | b'*', ..]) || token.starts_with(b"=begin")
}

fn is_docstring(token: &[u8], before: &[u8]) -> bool {
    let is_triple_quoted = token.starts_with(b"\"\"\"") || token.starts_with(b"'''");
    let mut on_its_line = before.iter().rev().take_while(|byte| **byte != b'\n');
    is_triple_quoted && on_its_line.all(|byte| b" \tr".contains(byte))
}
