//! What a test names in its own file: the functions, constants and types that are defined beside it or further out.
//!
//! As for the tests themselves, indentation says how far a definition reaches and what it stands in.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::Language;
use super::lines::{Line, Lines};

/// A definition's name follows these.
#[rustfmt::skip]
const DEFINERS: &[&str] = &[
    "class", "const", "def", "enum", "final", "fn", "fun", "func", "function", "impl", "interface", "let", "macro_rules",
    "mut", "self", "struct", "trait", "type", "val", "var",
];
/// A line that opens with one of these defines nothing of its own.
const USERS: [&str; 7] = ["assert ", "await ", "from ", "import ", "return ", "use ", "using "];

/// A name, after the position of the line that it stands in. That is None at the top of the file.
type Scoped<'a> = (Option<usize>, &'a [u8]);

pub(super) struct Helpers<'a> {
    definitions: HashMap<Scoped<'a>, Vec<Range<usize>>>,
    /// For each line, the position of the one that it stands in.
    parents: Vec<Option<usize>>,
}

impl<'a> Helpers<'a> {
    /// `tests` are the positions of their lines. A test can name only what stands at the top, or in a line around it.
    pub fn of(lines: &Lines<'a>, tests: impl Iterator<Item = usize>, language: Language) -> Self {
        let (parents, ends) = nesting(&lines.0);
        let around = |test: usize| std::iter::successors(parents[test], |inner| parents[*inner]);
        let scopes: HashSet<usize> = tests.flat_map(around).collect();
        let mut definitions = HashMap::<_, Vec<_>>::default();
        for (position, line) in lines.0.iter().enumerate().filter(|(_, line)| line.opens_statement()) {
            let is_in_reach = parents[position].is_none_or(|parent| scopes.contains(&parent));
            // What the tests stand in, such as their class, would take in every other test.
            if is_in_reach
                && !scopes.contains(&position)
                && let Some(name) = defined_by(line.rest)
            {
                let start = lines.start_of_head(position, 0, language);
                definitions.entry((parents[position], name)).or_default().push(start..ends[position]);
            }
        }
        Self { definitions, parents }
    }

    /// The source of what the test's code names, in order. `line` is the position of its declaration.
    pub fn named_by(&self, test: Range<usize>, line: usize, mask: &'a [u8]) -> Vec<Range<usize>> {
        let names: HashSet<&[u8]> = names(&mask[test.clone()]).collect();
        let scopes =
            std::iter::successors(Some(self.parents[line]), |inner| inner.map(|inner| self.parents[inner]));
        let keys = scopes.flat_map(|scope| names.iter().map(move |name| (scope, *name)));
        let definitions = keys.filter_map(|key| self.definitions.get(&key)).flatten();
        let mut named: Vec<_> =
            definitions.filter(|span| span.end <= test.start || test.end <= span.start).cloned().collect();
        named.sort_by_key(|span| span.start);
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
    code.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').filter(|name| !name.is_empty())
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
    if USERS.iter().any(|opener| line.starts_with(opener.as_bytes())) {
        return None;
    }
    let line = after("pub(", b')').unwrap_or(line);
    let (head, rest) = line.split_at(
        line.iter().position(|byte| matches!(byte, b'(' | b'=' | b'{' | b';')).unwrap_or(line.len()),
    );
    let is_definer = |name: &&[u8]| DEFINERS.iter().any(|definer| definer.as_bytes() == *name);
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
