//! What a test names in its own file: the functions, constants and types that are defined beside it or further out.
//!
//! As for the tests themselves, indentation says how far a definition reaches and what it stands in.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex::bytes::Regex;

use super::{Language, Line, Lines, compile};

/// The start of a line that defines something, with its name: after a word such as `def`, or before a `=` or a `(`.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    let keyword = r"(?:class|const|def|enum|fn|fun|func|function\*?|interface|let|macro_rules!|static|struct|trait|type|va[lr])";
    let modifiers = r"(?:[\w@]+(?:\([\w :]*\))? +)*?";
    let patterns = [
        format!(
            r"{modifiers}{keyword} +(?:\([^)]*\) *)?(?:(?:mut|fn|final|self\.) *)?\b(\w+) *(?:[(<:=;{{\[!]|$|extends|implements|struct)"
        ),
        r"impl(?:<[^{]*?>)? +(?:[^{]* for +)?(\w+)".to_owned(),
        r"let!?\(:(\w+)".to_owned(),
        r"(?:[\w<>\[\],*&?.:]+ +)*[*&$@]*(\w+)(?:\[\w*\])* *(?::[^=]*)?=(?:[^=]|$)".to_owned(),
        r"(?:[\w<>\[\],*&?.:]+ +)+[*&]*(\w+) *\(".to_owned(),
    ];
    compile(&format!(r"\A(?:{})", patterns.join("|")))
});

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
                && let Some(name) = defined_by(line)
            {
                let start = lines.start_of_head(position, 0, language);
                definitions.entry((parents[position], name)).or_default().push(start..ends[position]);
            }
        }
        Self { definitions, parents }
    }

    /// The source of what the test's code names, in order. `line` is the position of its declaration.
    pub fn named_by(&self, test: Range<usize>, line: usize, mask: &'a [u8]) -> Vec<Range<usize>> {
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let names: HashSet<&[u8]> = mask[test.clone()].split(|byte| !is_in_name(byte)).collect();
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

fn defined_by<'a>(line: &Line<'a>) -> Option<&'a [u8]> {
    if ["import ", "from ", "use ", "using ", "return "].iter().any(|opener| line.starts_with(opener)) {
        return None;
    }
    DEFINITION.captures(line.rest)?.iter().skip(1).flatten().next().map(|name| name.as_bytes())
}
