//! What the source shows of a test that can never run, or that is expected to fail.

use std::fmt;

use foldhash::{HashMap, HashSet};

use super::patterns::{Patterns, Statement};
use super::{Form, Language, TestFile};
use crate::base::phrase::shorten;

/// In characters.
const LONGEST_MARK: usize = 60;

/// It displays as the end of a sentence that starts with the test.
#[derive(Clone, Debug)]
pub enum Hindrance {
    /// A line skips it, compiles it out or expects it to fail.
    Mark { line: usize, text: String },
    /// It, or its class, is defined again on this line, and only the last definition runs.
    Shadowed { line: usize },
}

/// The position of a declaration, or None for the whole file.
type Scope = Option<usize>;

#[derive(Default)]
pub(super) struct Hindrances {
    /// Where the statement is that skips each of these.
    skipped: HashMap<Scope, usize>,
    /// Where each of these is defined again.
    shadowed: HashMap<usize, usize>,
    with_teardown: HashSet<Scope>,
}

impl Hindrances {
    pub fn of(file: &TestFile<'_>, frameworks: &[Patterns]) -> Self {
        let mut all = Self { shadowed: shadowed(file), ..Self::default() };
        let statements =
            |kind| frameworks.iter().flat_map(move |patterns| patterns.statements(kind, file.mask));
        let mut seen = HashSet::default();
        for kind in [Statement::SkipsTest, Statement::SkipsAll] {
            for offset in statements(kind) {
                let scope = scope_of(file, offset);
                let test = scope.filter(|scope| file.is_test(*scope));
                if test.is_some() == (kind == Statement::SkipsTest)
                    && stands_directly_in(file, scope, offset)
                    && seen.insert(scope)
                    && !test.is_some_and(|test| may_return_before(file, test, offset))
                {
                    all.skipped.insert(scope, offset);
                }
            }
        }
        all.with_teardown.extend(statements(Statement::Teardown).map(|offset| scope_of(file, offset)));
        all
    }

    pub fn of_test(&self, file: &TestFile<'_>, test: usize) -> Option<Hindrance> {
        let source = file.source;
        if let Some(later) = file.lineage(test).find_map(|position| self.shadowed.get(&position)) {
            return Some(Hindrance::Shadowed { line: source.line(*later) });
        }
        let marked = file.lineage(test).find_map(|position| {
            let extent = &file.extents[position];
            let mut spans = [extent.head.clone()].into_iter().chain(file.lines.closing_line(extent));
            spans
                .find_map(|span| file.declarations[position].patterns.mark_in(span, source.text(), file.mask))
        });
        let offset =
            marked.or_else(|| scopes(file, test).find_map(|scope| self.skipped.get(&scope).copied()))?;
        let text = shorten(source.text()[source.line_span(offset)].trim(), LONGEST_MARK).into_owned();
        Some(Hindrance::Mark { line: source.line(offset), text })
    }

    pub fn has_teardown(&self, file: &TestFile<'_>, test: usize) -> bool {
        scopes(file, test).any(|scope| self.with_teardown.contains(&scope))
    }
}

impl fmt::Display for Hindrance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mark { line, text } => {
                write!(f, "is skipped or expected to fail, by `{text}` on line {line}")
            }
            Self::Shadowed { line } => {
                write!(f, "never runs, since its name is defined again on line {line}")
            }
        }
    }
}

fn scopes(file: &TestFile<'_>, test: usize) -> impl Iterator<Item = Scope> {
    file.lineage(test).map(Some).chain([None])
}

fn scope_of(file: &TestFile<'_>, offset: usize) -> Scope {
    let is_in_body =
        |position: &usize| file.extents[*position].head.end <= offset && file.has_in_body(*position, offset);
    file.lineage(file.last_begun(offset)?).find(is_in_body)
}

/// What is indented further depends on a condition.
fn stands_directly_in(file: &TestFile<'_>, scope: Scope, offset: usize) -> bool {
    let indent = scope.map_or(Some(0), |position| file.lines.indent_of_body(&file.extents[position]));
    indent == Some(file.lines.indent_at(offset))
}

fn may_return_before(file: &TestFile<'_>, test: usize, offset: usize) -> bool {
    memchr::memmem::find(&file.mask.bytes()[file.extents[test].head.end..offset], b"return").is_some()
}

/// In Python and Ruby, a second definition silently replaces the first. Only a class of Ruby is opened again.
fn shadowed(file: &TestFile<'_>) -> HashMap<usize, usize> {
    let mut shadowed = HashMap::default();
    let mut latest = HashMap::default();
    for (position, declaration) in file.declarations.iter().enumerate() {
        let replaces = match file.language {
            Language::Python => true,
            Language::Ruby => file.is_test(position),
            _ => return shadowed,
        };
        let parent = file.extents[position].parent;
        if replaces
            && declaration.patterns.naming().form == Form::Function
            && stands_directly_in(file, parent, declaration.span.start)
            && let Some(earlier) = latest.insert((parent, declaration.title.written()), position)
        {
            shadowed.insert(earlier, declaration.span.start);
        }
    }
    shadowed
}
