//! What opening and closing each kind of element does.

use std::ops::Range;

use super::Composer;
use super::words::{Destination, HeadingText};
use crate::base::finding::Result;
use crate::base::text::fold;
use crate::base::{Text, shared_text};
use crate::config::{BuiltInExclusion, Syntax};
use crate::markup::section::{Anchoring, MarkdownAnchors};
use crate::markup::{BlockKind, CellSpan, Closure, MarkKind, NESTING_LIMIT, SectionIndex, Status, TooDeep};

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
    /// Markdown has no informative parts, so its title gives it no status. It may end in `{#id}`.
    MarkdownHeading(usize),
    /// The document's.
    Title,
    Preformatted,
    Hidden(BuiltInExclusion),
    Struck,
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
    section_before: Option<SectionIndex>,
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
        matches!(
            self,
            Self::Hidden(_) | Self::Struck | Self::Marked(_) | Self::Reference { .. } | Self::Inline
        )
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
        if let Some(heading) = self.heading_text().filter(|heading| heading.anchor.is_none()) {
            heading.anchor.clone_from(&id);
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
            Role::Heading(_) | Role::MarkdownHeading(_) => {
                self.destinations.push(Destination::Heading(HeadingText::default()));
            }
            Role::Title => self.destinations.push(Destination::Line(String::new())),
            Role::Struck => {
                self.open_mark(MarkKind::Struck, opener.start);
                self.destinations.push(Destination::Struck);
            }
            Role::Preformatted => self.destinations.push(Destination::Code(String::new())),
            Role::Hidden(reason) => self.destinations.push(Destination::Nowhere(*reason)),
            Role::Marked(kind) => self.open_mark(kind.clone(), opener.start),
            Role::Reference { target, .. } => {
                self.open_mark(MarkKind::Link { target: target.clone() }, opener.start)
            }
            Role::Division | Role::Section | Role::Term | Role::Inline => {}
        }
        let element = Element { role, id, names, status };
        self.open.push(Open {
            element,
            opener,
            writings_before: self.writings,
            heading_depth: None,
            section_before: self.builder.outline.current(),
        });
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
        let Some(Open { mut element, opener, writings_before, heading_depth, section_before }) =
            self.open.pop()
        else {
            return;
        };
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
            Role::Division | Role::Section => {
                self.end_paragraph();
                // With none around it, what follows is mostly a footer, which would bear on every clause as the file's start.
                if let Some(around) = heading_depth.and(section_before) {
                    self.builder.outline.resume((whole.end, around));
                }
            }
            Role::Term => {
                self.end_paragraph();
                self.builder.mark_term(opener.start);
            }
            Role::Container(_) | Role::Cell(..) => {
                self.end_paragraph();
                if !closer.is_empty() {
                    self.builder.extend_container(closer.clone());
                }
                self.builder.close_to(self.builder.depth().saturating_sub(1));
            }
            Role::Heading(depth) => {
                self.statuses.add_heading(whole.start, element.status, self.depth(), self.writings);
                self.heading(whole.clone(), depth, element.id.take(), closure);
            }
            Role::MarkdownHeading(depth) => self.markdown_heading(whole.clone(), depth),
            Role::Struck => {
                self.destinations.pop();
                self.close_mark(&MarkKind::Struck, closer.end);
                self.hide_with(whole.clone(), BuiltInExclusion::StruckThrough, closure);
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

    /// Gives some source the id, the names and the status of an element whose content is read apart from it.
    pub fn describe(&mut self, element: Element, source: Range<usize>) {
        self.ids.extend(element.id.map(|id| (source.clone(), id)));
        self.names.extend(element.names.map(|names| (source.clone(), names)));
        self.statuses.of_elements.extend(element.status.map(|status| (source, status)));
    }

    /// A heading, code and what is hidden hold no blocks.
    fn possible(&self, role: Role) -> Role {
        match role {
            _ if self.is_prose() => role,
            Role::Struck if self.is_gathering() => Role::Marked(MarkKind::Struck),
            Role::Hidden(_) | Role::Struck | Role::Marked(_) | Role::Reference { .. } => role,
            _ => Role::Inline,
        }
    }

    fn heading(&mut self, source: Range<usize>, stated_depth: usize, id: Option<Text>, closure: Closure) {
        let (text, HeadingText { shown, anchor, .. }) = self.end_heading();
        self.hide_with(source.clone(), BuiltInExclusion::Heading, closure);
        if text.is_empty() {
            return;
        }
        let mut sections =
            self.open.iter_mut().rev().filter(|open| matches!(open.element.role, Role::Section));
        let mut depth = stated_depth;
        let mut id = id;
        match sections.next() {
            // ReSpec's headings state no depth, and a later one must not leave its section.
            Some(Open { heading_depth: Some(first), .. }) => depth = depth.max(*first),
            Some(own) => {
                depth = sections
                    .find_map(|outer| outer.heading_depth)
                    .map_or(depth, |above| depth.max(above + 1));
                own.heading_depth = Some(depth);
                id = own.element.id.clone().or(id);
            }
            None => {}
        }
        let id = id.or(anchor).as_deref().map(shared_text);
        let anchoring = match self.syntax {
            Syntax::Markdown => Anchoring::Markdown(MarkdownAnchors { shown, tagged: id, braced: None }),
            _ => Anchoring::Stated(id),
        };
        self.builder.heading(source, depth, &text, anchoring);
    }

    fn markdown_heading(&mut self, source: Range<usize>, depth: usize) {
        let (text, HeadingText { shown, anchor, .. }) = self.end_heading();
        let (title, braced) = split_braced_anchor(&text).unzip();
        let anchors = MarkdownAnchors { shown, tagged: anchor, braced: braced.map(shared_text) };
        self.builder.heading(source, depth, title.unwrap_or(&text), Anchoring::Markdown(anchors));
    }

    /// Its title with the white space folded, and the rest of what was gathered.
    fn end_heading(&mut self) -> (String, HeadingText) {
        let rest = self.heading_text().map(|heading| HeadingText {
            title: String::new(),
            shown: std::mem::take(&mut heading.shown),
            anchor: heading.anchor.take(),
        });
        (fold(&self.gathered()), rest.unwrap_or_default())
    }
}

/// `Title {#anchor}`. Other braces, as in `GET /users/{id}`, are part of the title.
fn split_braced_anchor(heading: &str) -> Option<(&str, &str)> {
    let (title, inner) = heading.strip_suffix('}')?.rsplit_once('{')?;
    let anchor = inner.trim_start_matches(':').split_whitespace().next()?.strip_prefix('#')?;
    Some((title.trim_end(), anchor))
}
