//! What a test names in its own file: the functions, constants and types that are defined beside it or further out.
//!
//! As for the tests themselves, indentation says how far a definition reaches and what it stands in.

use foldhash::HashMap;

use super::lines::{Line, Lines};
use crate::base::text::{ByteSet, IN_NAME};

const HEAD_ENDS: &ByteSet = &ByteSet::of(b"(={;");

/// A name, after the position of the line that it stands in. That is None at the top of the file.
type Scoped<'a> = (Option<usize>, &'a [u8]);

pub(super) struct Helpers<'a> {
    /// The position of each name's last definition.
    last: HashMap<Scoped<'a>, usize>,
    /// For each line that defines a name again, the position of the definition before it.
    earlier: HashMap<usize, usize>,
    /// For each line, where all ends that stands in it.
    ends: Vec<usize>,
    /// For each line, the position of the one that it stands in.
    parents: Vec<Option<usize>>,
}

impl<'a> Helpers<'a> {
    /// `tests` are the positions of their lines. A test can name only what stands at the top, or in a line around it.
    pub fn of(lines: &Lines<'a>, tests: impl Iterator<Item = usize>) -> Self {
        let (parents, ends) = nesting(&lines.0);
        let around = |test: usize| std::iter::successors(parents[test], |inner| parents[*inner]);
        let mut is_scope = vec![false; parents.len()];
        tests.flat_map(around).for_each(|scope| is_scope[scope] = true);
        // What the tests stand in, such as their class, would take in every other test.
        let in_reach = Vec::from_iter((0..parents.len()).filter(|position| {
            lines.0[*position].opens_statement()
                && parents[*position].is_none_or(|parent| is_scope[parent])
                && !is_scope[*position]
        }));
        let mut last = HashMap::with_capacity_and_hasher(in_reach.len(), Default::default());
        let mut earlier = HashMap::default();
        for position in in_reach {
            let before = defined_by(lines.0[position].rest)
                .and_then(|name| last.insert((parents[position], name), position));
            earlier.extend(before.map(|before| (position, before)));
        }
        Self { last, earlier, ends, parents }
    }

    /// What a test's code names, in order: the position of each one's line, and where it ends. `line` is the test's.
    pub fn named_by(&self, code: &'a [u8], line: usize) -> Vec<(usize, usize)> {
        let scopes =
            std::iter::successors(Some(self.parents[line]), |inner| inner.map(|inner| self.parents[inner]));
        let keys = names(code).flat_map(|name| scopes.clone().map(move |scope| (scope, name)));
        let mut lasts = Vec::from_iter(keys.filter_map(|key| self.last.get(&key).copied()));
        lasts.sort_unstable();
        lasts.dedup();
        let all = |last| std::iter::successors(Some(last), |later| self.earlier.get(later).copied());
        let mut named = Vec::from_iter(lasts.into_iter().flat_map(all).map(|line| (line, self.ends[line])));
        named.sort_unstable();
        named
    }
}

/// For each line, the one that it stands in, and where all ends that stands in it.
fn nesting(lines: &[Line<'_>]) -> (Vec<Option<usize>>, Vec<usize>) {
    let mut parents = Vec::with_capacity(lines.len());
    let mut ends = vec![0; lines.len()];
    let mut open: Vec<usize> = Vec::new();
    let mut last_end = 0;
    for (position, line) in lines.iter().enumerate() {
        let is_outside = |outer: &mut usize| line.ends_what_is_at(lines[*outer].indent);
        while let Some(ended) = open.pop_if(is_outside) {
            ends[ended] = last_end;
        }
        parents.push(open.last().copied());
        if line.opens_statement() {
            open.push(position);
        }
        if !line.is_comment() {
            last_end = line.end();
        }
    }
    open.into_iter().for_each(|ended| ends[ended] = last_end);
    (parents, ends)
}

fn names(code: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    code.split(|byte| !IN_NAME.holds(*byte)).filter(|name| !name.is_empty())
}

/// Whether a definition's name follows this word.
#[rustfmt::skip]
fn is_definer(word: &[u8]) -> bool {
    matches!(
        word,
        b"class" | b"const" | b"def" | b"enum" | b"final" | b"fn" | b"fun" | b"func" | b"function" | b"impl" | b"interface"
            | b"let" | b"macro_rules" | b"mut" | b"self" | b"struct" | b"trait" | b"type" | b"val" | b"var"
    )
}

/// The name after a word such as `def`, or else the one before a `=`, or after a type and before a `(`.
fn defined_by(line: &[u8]) -> Option<&[u8]> {
    let after = |opener: &str, closer: u8| {
        let rest = line.strip_prefix(opener.as_bytes())?;
        Some(&rest[memchr::memchr(closer, rest)? + 1..])
    };
    // RSpec's, and a method of Go.
    if let Some(rest) = after("let(", b':').or_else(|| after("let!(", b':')).or_else(|| after("func (", b')'))
    {
        return names(rest).next();
    }
    let first = &line[..line.iter().position(|byte| *byte == b' ').unwrap_or(0)];
    if line == b"}"
        || matches!(first, b"assert" | b"await" | b"from" | b"import" | b"return" | b"use" | b"using")
    {
        return None;
    }
    let line = after("pub(", b')').unwrap_or(line);
    let (head, rest) = line.split_at(HEAD_ENDS.find(line).unwrap_or(line.len()));
    let is_assignment = rest.starts_with(b"=") && !rest.starts_with(b"==");
    let without_type = &head[..head.windows(2).position(|pair| pair == b": ").unwrap_or(head.len())];
    match names(without_type).skip_while(|name| !is_definer(name)).find(|name| !is_definer(name)) {
        // `impl<T> Fit for Lid<T>` belongs to `Lid`.
        Some(_) if head.starts_with(b"impl") => {
            let mut outside =
                head.split(|byte| *byte == b'>').filter_map(|part| part.split(|byte| *byte == b'<').next());
            outside.rfind(|part| names(part).next().is_some()).and_then(|part| names(part).next_back())
        }
        // In Java, a type stands between the two.
        Some(name) if !is_assignment || !names(head).any(|name| name == b"final") => Some(name),
        _ if is_assignment => names(without_type).rfind(|name| !name[0].is_ascii_digit()),
        _ => names(head)
            .next_back()
            .filter(|_| rest.starts_with(b"(") && head.trim_ascii_end().contains(&b' ')),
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
