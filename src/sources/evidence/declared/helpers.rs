//! What a test names in its own file: the functions, constants and types that are defined beside it or further out.
//!
//! As for the tests themselves, indentation says how far a definition reaches and what it stands in.

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hasher};
use std::iter::successors;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::Language;
use super::lines::Lines;
use crate::base::text::{ByteSet, IN_NAME};

const HEAD_ENDS: &ByteSet = &ByteSet::of(b"(={;");
const NO_DEFINITIONS: [&[u8]; 7] =
    [b"assert ", b"await ", b"from ", b"import ", b"return ", b"use ", b"using "];
/// Few files have shorter ones on average.
const LINES_IN_A_DEFINITION: usize = 4;

pub(super) struct Helpers<'a> {
    /// In order. The first is the whole file.
    scopes: Vec<Scope>,
    /// In order.
    definitions: Vec<Definition<'a>>,
    /// For each hash of a key, the position of the last definition that has it. Filling a `HashMap` takes several times as
    /// long, and few of a file's names are ever looked up.
    last: Vec<Option<u32>>,
}

/// The position of a scope, and a name.
type Key<'a> = (usize, &'a [u8]);

/// A block that holds tests.
struct Scope {
    /// The positions of the lines below its first.
    body: Range<usize>,
    parent: Option<usize>,
}

struct Definition<'a> {
    key: Key<'a>,
    /// The positions of its lines.
    lines: Range<usize>,
    /// The definition before it whose key has the same hash.
    earlier: Option<u32>,
    /// With its comments and attributes.
    span: OnceCell<Range<usize>>,
}

impl<'a> Helpers<'a> {
    /// `tests` are the positions of their lines, in order. A test can name only what stands at the top, or in a block
    /// around it. Those blocks themselves, such as its class, would take in every other test.
    pub fn of(lines: &Lines<'a>, tests: impl Iterator<Item = usize>) -> Self {
        let expected = lines.0.len() / LINES_IN_A_DEFINITION;
        let mut scopes = vec![Scope { body: 0..lines.0.len(), parent: None }];
        let mut definitions = Vec::with_capacity(expected);
        let mut last = vec![None; (expected + 1).next_power_of_two()];
        let (mut tests, mut next) = (tests.peekable(), 0);
        while let Some(start) = (next..lines.0.len()).find(|position| lines.0[*position].opens_block()) {
            let (end, scope) = (lines.past_block(start), innermost(&scopes, start));
            while tests.next_if(|test| *test <= start).is_some() {}
            if tests.peek().is_some_and(|test| *test < end) {
                next = start + 1;
                scopes.push(Scope { body: next..end, parent: Some(scope) });
                continue;
            }
            if let Some(name) = defined_by(lines.0[start].rest) {
                let (key, slot) = ((scope, name), slot((scope, name), &last));
                let earlier = last[slot].replace(definitions.len() as u32);
                definitions.push(Definition { key, lines: start..end, earlier, span: OnceCell::new() });
            }
            next = end;
        }
        Self { scopes, definitions, last }
    }

    /// The spans of what a test's code names, in order. `line` is the position of the test's.
    pub fn named_by(
        &self,
        (code, line): (&'a [u8], usize),
        lines: &Lines<'_>,
        language: Language,
    ) -> impl Iterator<Item = Range<usize>> {
        let begun = &self.scopes[..self.scopes.partition_point(|scope| scope.body.start <= line)];
        let scopes = successors(Some(innermost(begun, line)), |inner| self.scopes[*inner].parent);
        let mut lasts = Vec::new();
        for scope in scopes {
            let keys = names(code).map(|name| (scope, name));
            lasts.extend(keys.filter_map(|key| self.with_key(key, self.last[slot(key, &self.last)]).next()));
        }
        lasts.sort_unstable();
        lasts.dedup();
        let all = |last: usize| self.with_key(self.definitions[last].key, Some(last as u32));
        let mut named = Vec::from_iter(lasts.into_iter().flat_map(all));
        named.sort_unstable();
        named.into_iter().map(move |position| self.definitions[position].span(lines, language))
    }

    /// The positions of its definitions, from `last` backward.
    fn with_key(&self, key: Key<'a>, last: Option<u32>) -> impl Iterator<Item = usize> {
        let all =
            successors(last, |later| self.definitions[*later as usize].earlier).map(|each| each as usize);
        all.filter(move |position| self.definitions[*position].key == key)
    }
}

impl Definition<'_> {
    fn span(&self, lines: &Lines<'_>, language: Language) -> Range<usize> {
        let find = || {
            let last = lines.0[self.lines.clone()].iter().rfind(|line| !line.is_comment());
            lines.start_of_head(self.lines.start, 0, language)..last.map_or(0, |last| last.end())
        };
        self.span.get_or_init(find).clone()
    }
}

/// The number of `slots` is a power of two.
fn slot((scope, name): Key<'_>, slots: &[Option<u32>]) -> usize {
    let mut hasher = FixedState::with_seed(scope as u64).build_hasher();
    hasher.write(name);
    hasher.finish() as usize & (slots.len() - 1)
}

/// Of the scopes that have begun by this line, the one that it stands directly in.
fn innermost(begun: &[Scope], line: usize) -> usize {
    let mut outward = successors(begun.len().checked_sub(1), |inner| begun[*inner].parent);
    outward.find(|scope| begun[*scope].body.contains(&line)).unwrap_or(0)
}

fn names(code: &[u8]) -> impl Iterator<Item = &[u8]> {
    names_before(code, |_, _| false)
}

/// `ends` is given each byte that is no part of a name, and what follows it.
fn names_before(mut rest: &[u8], ends: impl Fn(u8, &[u8]) -> bool) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        while let [first, later @ ..] = rest
            && !IN_NAME.holds(*first)
        {
            rest = if ends(*first, later) { &[] } else { later };
        }
        let length = rest.iter().position(|byte| !IN_NAME.holds(*byte)).unwrap_or(rest.len());
        rest.split_off(..length).filter(|name| !name.is_empty())
    })
}

/// Whether a definition's name follows this word.
#[rustfmt::skip]
#[inline]
fn is_definer(word: &[u8]) -> bool {
    matches!(
        word,
        b"class" | b"const" | b"def" | b"enum" | b"final" | b"fn" | b"fun" | b"func" | b"function" | b"impl" | b"interface"
            | b"let" | b"macro_rules" | b"mut" | b"self" | b"struct" | b"trait" | b"type" | b"val" | b"var"
    )
}

/// The name after a word such as `def`, or else the one before a `=`, or after a type and before a `(`.
fn defined_by(line: &[u8]) -> Option<&[u8]> {
    let after = |closer: u8| Some(&line[memchr::memchr(closer, line)? + 1..]);
    let line = match line {
        _ if NO_DEFINITIONS.iter().any(|opener| line.starts_with(opener)) => return None,
        // RSpec's, and a method of Go.
        _ if (line.starts_with(b"let(") || line.starts_with(b"let!(")) && line.contains(&b':') => {
            return names(after(b':')?).next();
        }
        _ if line.starts_with(b"func (") => return names(after(b')')?).next(),
        _ if line.starts_with(b"pub(") => after(b')').unwrap_or(line),
        _ => line,
    };
    let untyped = || {
        names_before(line, |byte, later| HEAD_ENDS.holds(byte) || (byte == b':' && later.starts_with(b" ")))
    };
    let head_and_rest =
        || line.split_at(line.iter().position(|byte| HEAD_ENDS.holds(*byte)).unwrap_or(line.len()));
    let is_assignment = || matches!(head_and_rest().1, [b'=', later @ ..] if !later.starts_with(b"="));
    let mut is_final = false;
    let definers = untyped().skip_while(|name| !is_definer(name));
    match definers.inspect(|name| is_final |= *name == b"final").find(|name| !is_definer(name)) {
        // `impl<T> Fit for Lid<T>` belongs to `Lid`.
        Some(_) if line.starts_with(b"impl") => {
            let parts = head_and_rest().0.rsplit(|byte| *byte == b'>');
            parts
                .filter_map(|part| part.split(|byte| *byte == b'<').next())
                .find_map(|part| names(part).last())
        }
        // In Java, a type stands between the two.
        Some(name) if !is_final || !is_assignment() => Some(name),
        _ if is_assignment() => untyped().filter(|name| !name[0].is_ascii_digit()).last(),
        _ => {
            let (head, rest) = head_and_rest();
            names(head).last().filter(|_| rest.starts_with(b"(") && head.trim_ascii_end().contains(&b' '))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::defined_by;

    #[test]
    fn each_language_has_its_way_to_define_a_name() {
        for line in [
            "pub(crate) const fn lid<T>(a: u8) {",
            "static mut lid: [u8; 2] = [",
            "impl<T> Fit for lid<T> {",
            "macro_rules! lid {",
            "lid: list[int] = [",
            "lid=1",
            "async def lid(self):",
            "class lid(Base):",
            "func (k *Kiln) lid(a int) {",
            "export const lid = (a) => {",
            "function* lid() {",
            "private static final Map<String, int[]> lid = of(",
            "static std::string lid(int a) {",
            "int lid[3] = {",
            "let(:lid) { 1 }",
            "def self.lid",
        ] {
            assert_eq!(defined_by(line.as_bytes()), Some(&b"lid"[..]), "{line}");
        }
        for line in ["lid(1)", "import lid", "await lid()", "lid == 2"] {
            assert_eq!(defined_by(line.as_bytes()), None, "{line}");
        }
    }
}
