//! What opening and closing each kind of element does.

use std::ops::Range;

use super::Composer;
use super::words::Destination;
use crate::base::finding::Result;
use crate::base::text::fold;
use crate::base::{Text, shared_text};
use crate::config::BuiltInExclusion;
use crate::markup::section::Anchoring;
use crate::markup::{BlockKind, CellSpan, Closure, MarkKind, NESTING_LIMIT, Status, TooDeep};

/// A level of a list is two elements.
const MOST_OPEN: usize = 2 * NESTING_LIMIT;

pub struct Element {
    pub role: Role,
    pub id: Option<Text>,
    /// The values of its other attributes that may name it.
    pub names: Option<Text>,
    /// What it says of itself.
    pub status: Option<Status>,
}

#[derive(Clone)]
pub enum Role {
    /// It only ends the paragraphs before it and in it.
    Division,
    /// Its first heading takes its id, and lies below that of the section around it.
    Section,
    Container(BlockKind),
    Cell(BlockKind, CellSpan),
    Term,
    Heading(usize),
    /// The document's.
    Title,
    Preformatted,
    Hidden(BuiltInExclusion),
    Marked(MarkKind),
    /// A link, and the name that is shown if it has no words.
    Reference {
        target: Box<str>,
        name: String,
    },
    Inline,
}

pub(super) struct Open {
    element: Element,
    opener: Range<usize>,
    writings_before: usize,
    /// That of a section's own heading, once it has one.
    heading_depth: Option<usize>,
}

impl From<Role> for Element {
    fn from(role: Role) -> Self {
        Self { role, id: None, names: None, status: None }
    }
}

impl Element {
    /// The values of those attributes that do not point at something else, one to a line.
    pub fn names_among<'t>(attributes: impl Iterator<Item = (&'t str, &'t str)>) -> Option<Text> {
        const ENDINGS: [&str; 9] =
            ["id", "name", "label", "identifier", "key", "req", "requirement", "rule", "tag"];
        const POINTERS: [&str; 5] = ["parent", "link", "ref", "target", "related"];
        let is_naming = |name: &str| {
            let name = name.to_ascii_lowercase();
            name != "id"
                && ENDINGS.iter().any(|ending| name.ends_with(ending))
                && !POINTERS.iter().any(|pointer| name.contains(pointer))
        };
        let values: Vec<&str> =
            attributes.filter(|(name, _)| is_naming(name)).map(|(_, value)| value).collect();
        (!values.is_empty()).then(|| values.join("\n").into())
    }
}

impl From<BlockKind> for Element {
    fn from(kind: BlockKind) -> Self {
        Role::Container(kind).into()
    }
}

impl Role {
    pub fn is_inline(&self) -> bool {
        matches!(self, Self::Hidden(_) | Self::Marked(_) | Self::Reference { .. } | Self::Inline)
    }
}

impl Composer<'_> {
    /// How many elements are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// `opener` is markup, and may be empty. Returns the depth outside the element.
    pub fn open(&mut self, element: impl Into<Element>, opener: Range<usize>) -> Result<usize> {
        let outside = self.depth();
        if outside >= MOST_OPEN {
            return Err(TooDeep(opener.start).refusal(self.source));
        }
        let Element { role, id, names, status } = element.into();
        if role.is_inline() {
            self.markup(opener.clone());
        } else {
            self.end_paragraph();
            self.hide(opener.clone(), BuiltInExclusion::Markup);
        }
        let role = self.possible(role);
        match &role {
            Role::Container(kind) | Role::Cell(kind, _) => {
                let index = self.builder.next_block();
                self.builder.open(*kind, opener.clone()).map_err(|too_deep| too_deep.refusal(self.source))?;
                if let Role::Cell(_, span) = role
                    && span != CellSpan::SINGLE
                {
                    self.directions.cell_spans.insert(index, span);
                }
            }
            Role::Heading(_) | Role::Title => self.destinations.push(Destination::Line(String::new())),
            Role::Preformatted => self.destinations.push(Destination::Code(String::new())),
            Role::Hidden(reason) => self.destinations.push(Destination::Nowhere(*reason)),
            Role::Marked(kind) => self.open_mark(kind.clone(), opener.start),
            Role::Reference { target, .. } => {
                self.open_mark(MarkKind::Link { target: target.clone() }, opener.start)
            }
            Role::Division | Role::Section | Role::Term | Role::Inline => {}
        }
        let element = Element { role, id, names, status };
        self.open.push(Open { element, opener, writings_before: self.writings, heading_depth: None });
        Ok(outside)
    }

    /// Closes elements that need no closer, until `depth` are left.
    pub fn close_to(&mut self, depth: usize, at: usize) {
        while self.depth() > depth {
            self.close(at..at, Closure::Closed);
        }
    }

    /// Closes the innermost element. `closer` is markup, and may be empty.
    pub fn close(&mut self, closer: Range<usize>, closure: Closure) {
        let Some(Open { element, opener, writings_before, .. }) = self.open.pop() else { return };
        let whole = opener.start..closer.end.max(opener.end);
        let is_empty = self.writings == writings_before;
        let is_inline = element.role.is_inline();
        if !is_inline {
            self.statuses.end_element(self.depth(), self.writings, whole.end);
        }
        if let Some(status) = element.status.filter(|_| !matches!(element.role, Role::Heading(_))) {
            self.statuses.of_elements.push((whole.clone(), status));
            if status == Status::Informative && closure == Closure::Unclosed {
                self.directions.unclosed.push(whole.clone());
            }
        }
        match element.role {
            Role::Division | Role::Section => self.end_paragraph(),
            Role::Term => self.end_paragraph_as(BlockKind::Term),
            Role::Container(_) | Role::Cell(..) => {
                self.end_paragraph();
                if !closer.is_empty() {
                    self.builder.extend_container(closer.clone());
                }
                self.builder.close_to(self.builder.depth().saturating_sub(1));
            }
            Role::Heading(depth) => {
                self.statuses.add_heading(whole.start, element.status, self.depth(), self.writings);
                return self.heading(whole, depth, element.id, closure);
            }
            Role::Title => {
                let title = self.gathered();
                self.set_title(&title);
                self.hide_with(whole.clone(), BuiltInExclusion::FrontMatter, closure);
            }
            Role::Preformatted => {
                let content = self.gathered();
                let inner = opener.end..closer.start.max(opener.end);
                self.code(whole.clone(), inner, content.strip_prefix('\n').unwrap_or(&content), closure);
            }
            Role::Hidden(reason) => {
                self.destinations.pop();
                if closure == Closure::Unclosed {
                    self.hide_with(whole.clone(), reason, closure);
                }
            }
            Role::Marked(MarkKind::Code) if closure == Closure::Unclosed => self.give_up_code_span(),
            Role::Marked(kind) => self.close_mark(&kind, closer.end),
            Role::Reference { target, name } => {
                if is_empty {
                    self.name(&name, whole.clone());
                }
                self.close_mark(&MarkKind::Link { target }, closer.end);
            }
            Role::Inline => {}
        }
        if is_inline {
            self.markup(closer);
        } else {
            self.hide(closer, BuiltInExclusion::Markup);
        }
        self.names.extend(element.names.map(|names| (whole.clone(), names)));
        match element.id {
            Some(id) if is_inline && is_empty => self.mark(MarkKind::Anchor { id: (*id).into() }, "", whole),
            Some(id) => self.ids.push((whole, id)),
            None => {}
        }
    }

    /// A heading, code and what is hidden hold no blocks.
    fn possible(&self, role: Role) -> Role {
        match role {
            _ if self.is_prose() => role,
            Role::Hidden(_) | Role::Marked(_) | Role::Reference { .. } => role,
            _ => Role::Inline,
        }
    }

    fn heading(&mut self, source: Range<usize>, stated_depth: usize, id: Option<Text>, closure: Closure) {
        let text = fold(&self.gathered());
        self.hide_with(source.clone(), BuiltInExclusion::Heading, closure);
        if text.is_empty() {
            return;
        }
        let mut sections =
            self.open.iter_mut().rev().filter(|open| matches!(open.element.role, Role::Section));
        let mut depth = stated_depth;
        let mut id = id;
        if let Some(own) = sections.next().filter(|section| section.heading_depth.is_none()) {
            depth =
                sections.find_map(|outer| outer.heading_depth).map_or(depth, |above| depth.max(above + 1));
            own.heading_depth = Some(depth);
            id = own.element.id.clone().or(id);
        }
        self.builder.aside_words(&text.replace('`', ""), source.clone());
        self.builder.heading(source, depth, &text, Anchoring::Stated(id.as_deref().map(shared_text)));
    }
}
