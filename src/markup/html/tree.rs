//! Which elements are open, and what each is to a reader. HTML lets an author leave some end tags out.

use std::ops::Range;

use super::Dialect;
use super::tag::{Form, Tag};
use crate::base::Text;
use crate::base::finding::Result;
use crate::config::BuiltInExclusion;
use crate::markup::compose::{Composer, Element, Role};
use crate::markup::{
    BlockKind, CellSpan, Closure, Document, Included, MarkKind, NESTING_LIMIT, Numbering, Status,
};

const TABLE_PARTS: [&str; 8] = ["td", "th", "tr", "thead", "tbody", "tfoot", "caption", "colgroup"];
const OTHER_OPTIONAL_ENDS: [&str; 7] = ["p", "li", "dt", "dd", "html", "head", "body"];
const VOID: [&str; 14] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track",
    "wbr",
];
/// The end tag of one of these does not end a block that has opened in it.
const PHRASES: [&str; 8] = ["a", "b", "i", "u", "em", "strong", "font", "span"];
/// A block in one of these does not end the `<p>` around it.
const EMBEDDED: [&str; 4] = ["svg", "template", "button", "object"];

pub struct Tree<'a> {
    pub composer: Composer<'a>,
    dialect: Dialect,
    /// One for each that the composer has open.
    open: Vec<Node>,
    /// How many of them are preformatted.
    verbatim: usize,
}

struct Node {
    origin: Origin,
    level: Level,
}

#[derive(PartialEq, Eq)]
pub enum Origin {
    Tag(String),
    /// A block of Bikeshed's Markdown, and the column of its marker.
    Markdown(Marker, usize),
    /// An element of a Markdown file. Its parser says where that ends, so no tag reaches out of it.
    CommonMark,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    Bullets,
    Steps,
    /// An item, a term or a definition.
    Entry,
    Quote,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Inline,
    Block,
    Verbatim,
}

impl<'a> Tree<'a> {
    pub fn new(composer: Composer<'a>, dialect: Dialect) -> Self {
        Self { composer, dialect, open: Vec::new(), verbatim: 0 }
    }

    pub fn finish(mut self, end: usize) -> Document {
        self.cut_to(0, end);
        self.composer.finish()
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn is_verbatim(&self) -> bool {
        self.verbatim > 0
    }

    /// Does what a tag says. Its source is that of the file.
    pub fn tag(&mut self, tag: &Tag<'_>) -> Result<()> {
        let source = tag.source.clone();
        if !tag.sign().is_empty() {
            self.composer.respelt(tag.sign(), source.start..source.start);
        }
        match tag.form {
            Form::Start | Form::Empty => self.start(tag)?,
            Form::End => self.end(&tag.name, source),
            Form::Unfinished => self.composer.hide_with(source, BuiltInExclusion::Markup, Closure::Unclosed),
        }
        Ok(())
    }

    fn start(&mut self, tag: &Tag<'_>) -> Result<()> {
        let mut element = element(tag, self.dialect);
        let source = tag.source.clone();
        // Outside a paragraph, a button is a control of the page.
        if tag.name == "button" && self.find(|open| open == "p", Node::is_block).is_some() {
            element.role = Role::Inline;
        }
        if !self.is_verbatim() {
            self.end_implied_by(&tag.name, &element.role, source.start);
        }
        // People leave inline tags open without meaning them to nest.
        let is_stray =
            matches!(element.role, Role::Inline | Role::Marked(_)) && self.depth() >= NESTING_LIMIT;
        self.push(Origin::Tag(tag.name.to_string()), element, source.clone())?;
        let text = |name| tag.attributes.text(name).unwrap_or_default();
        match &*tag.name {
            "br" => self.composer.hard_break(source.clone()),
            "hr" => self.composer.mark(MarkKind::Rule, "", source.clone()),
            "img" => self.composer.mark(
                MarkKind::Image { target: text("src").into() },
                &text("alt"),
                source.clone(),
            ),
            _ => {}
        }
        if let Some(target) = tag.attributes.text("data-include") {
            self.composer.directive(source.clone());
            let is_shown = self.is_verbatim() || tag.attributes.get("data-include-format") == Some("text");
            let content = if is_shown { Included::Code } else { Included::Document };
            self.composer.include_as(content, &target, source.clone());
        }
        if tag.form == Form::Empty || VOID.contains(&&*tag.name) || is_stray {
            self.end(&tag.name, source.end..source.end);
        }
        Ok(())
    }

    pub fn push(&mut self, origin: Origin, element: impl Into<Element>, source: Range<usize>) -> Result<()> {
        let element = element.into();
        let level = match &element.role {
            Role::Preformatted => Level::Verbatim,
            role if role.is_inline() => Level::Inline,
            _ => Level::Block,
        };
        self.composer.open(element, source)?;
        if level == Level::Verbatim {
            self.verbatim += 1;
        }
        self.open.push(Node { origin, level });
        Ok(())
    }

    /// An end tag that closes nothing is ignored, and none but a table's own reaches out of that.
    fn end(&mut self, name: &str, source: Range<usize>) {
        let is_it = |open: &str| open == name || (is_heading(open) && is_heading(name));
        let is_phrase = PHRASES.contains(&name);
        let is_html_block = |node: &Node| node.is_block() && matches!(node.origin, Origin::Tag(_));
        match self.find(is_it, |node| node.is_tag("table") || (is_phrase && is_html_block(node))) {
            Some(depth) => {
                self.cut_to(depth + 1, source.start);
                self.pop(source, Closure::Closed);
            }
            None if name == "p" => self.composer.end_paragraph(),
            None => self.composer.hide(source, BuiltInExclusion::Markup),
        }
    }

    /// Closes elements whose end tags have not come, until `depth` are left.
    pub fn cut_to(&mut self, depth: usize, at: usize) {
        while let Some(node) = self.open.get(depth..).and_then(<[Node]>::last) {
            let needs_end_tag = match &node.origin {
                Origin::Tag(name) => {
                    !TABLE_PARTS.contains(&&**name) && !OTHER_OPTIONAL_ENDS.contains(&&**name)
                }
                Origin::Markdown(..) | Origin::CommonMark => false,
            };
            self.pop(at..at, if needs_end_tag { Closure::Unclosed } else { Closure::Closed });
        }
    }

    /// Closes the inline elements that are innermost, as far as `depth`.
    pub fn cut_inlines_to(&mut self, depth: usize, at: usize) {
        let blocks =
            self.open.iter().rposition(|node| node.level != Level::Inline).map_or(0, |last| last + 1);
        self.cut_to(depth.max(blocks), at);
    }

    /// Ends a `<p>` before a block, which it cannot hold.
    pub fn end_p(&mut self, at: usize) {
        let confines = |node: &Node| node.is_block() || EMBEDDED.iter().any(|name| node.is_tag(name));
        if let Some(depth) = self.find(|open| open == "p", confines) {
            self.cut_to(depth, at);
        }
    }

    /// The innermost block that is no paragraph, and the depth outside it.
    pub fn innermost_container(&self) -> Option<(usize, &Origin)> {
        let depth = self.open.iter().rposition(|node| node.level != Level::Inline && !node.is_tag("p"))?;
        Some((depth, &self.open[depth].origin))
    }

    pub fn has_open(&self, origin: &Origin) -> bool {
        let mut in_reach = self.open.iter().rev().take_while(|node| {
            node.level == Level::Inline || node.is_tag("p") || matches!(node.origin, Origin::Markdown(..))
        });
        in_reach.any(|node| node.origin == *origin)
    }

    fn pop(&mut self, closer: Range<usize>, closure: Closure) {
        if let Some(node) = self.open.pop() {
            if node.level == Level::Verbatim {
                self.verbatim -= 1;
            }
            self.composer.close(closer, closure);
        }
    }

    fn end_implied_by(&mut self, name: &str, role: &Role, at: usize) {
        let in_list = |node: &Node| ["ul", "ol", "menu", "dl", "table"].iter().any(|list| node.is_tag(list));
        let in_table = |node: &Node| node.is_tag("table");
        let kin: &[&str] = match name {
            "li" => &["li"],
            "dt" | "dd" => &["dt", "dd"],
            "td" | "th" => &["td", "th", "caption", "colgroup"],
            "tr" => &["tr", "caption", "colgroup"],
            "thead" | "tbody" | "tfoot" => &TABLE_PARTS[2..],
            "body" => &["head"],
            _ => &[],
        };
        let ended = match name {
            "a" | "button" => self.find(|open| open == name, Node::is_block),
            _ if is_heading(name) => self.find(is_heading, Node::is_block),
            "li" | "dt" | "dd" => self.find(|open| kin.contains(&open), in_list),
            _ if !kin.is_empty() => self.find(|open| kin.contains(&open), in_table),
            _ => None,
        };
        if let Some(depth) = ended {
            self.cut_to(depth, at);
        }
        if !role.is_inline() {
            self.end_p(at);
        }
    }

    /// The depth outside the innermost element that is sought, unless one that confines the search comes first.
    fn find(&self, is_sought: impl Fn(&str) -> bool, confines: impl Fn(&Node) -> bool) -> Option<usize> {
        let is_it = |node: &Node| matches!(&node.origin, Origin::Tag(name) if is_sought(name));
        self.open
            .iter()
            .rposition(|node| is_it(node) || confines(node) || node.origin == Origin::CommonMark)
            .filter(|depth| is_it(&self.open[*depth]))
    }
}

impl Node {
    fn is_block(&self) -> bool {
        self.level != Level::Inline
    }

    fn is_tag(&self, name: &str) -> bool {
        matches!(&self.origin, Origin::Tag(own) if own == name)
    }
}

// What each element of HTML is to a reader.

/// The classes that generators give to a heading's link to itself, and to panels that open on a click.
const CONTROLS: [&str; 7] =
    ["pilcrow", "self-link", "headerlink", "permalink", "anchor-link", "dfn-panel", "mdn-anno"];
/// ReSpec numbers its headings itself, by how their sections nest.
const RESPECS_TOP_DEPTH: usize = 2;

pub fn element(tag: &Tag<'_>, dialect: Dialect) -> Element {
    let attributes = &tag.attributes;
    let id = attributes.get("id").or_else(|| attributes.get("name").filter(|_| tag.name == "a"));
    let role = if is_navigation(tag) {
        Role::Hidden(BuiltInExclusion::Heading)
    } else if attributes.classes().any(|class| CONTROLS.contains(&class)) && !is_heading(&tag.name) {
        Role::Hidden(BuiltInExclusion::Markup)
    } else {
        role(tag, dialect)
    };
    // On an inline element, the class `example` is a way to set a word.
    let has_status = !role.is_inline() || tag.name == "span" || tag.name.contains('-');
    let status = Status::of_classes(attributes.classes()).filter(|_| has_status);
    let names = Element::names_among(attributes.iter());
    Element { role, id: id.filter(|id| !id.is_empty()).map(Text::from), names, status }
}

fn is_heading(name: &str) -> bool {
    heading_depth(name).is_some()
}

fn heading_depth(name: &str) -> Option<usize> {
    match name.as_bytes() {
        [b'h', digit @ b'1'..=b'6'] => Some(usize::from(digit - b'0')),
        _ => None,
    }
}

fn is_navigation(tag: &Tag<'_>) -> bool {
    let attributes = &tag.attributes;
    let could_be_contents = matches!(&*tag.name, "div" | "section" | "ul" | "ol");
    tag.name == "nav"
        || attributes.get("role") == Some("navigation")
        || (could_be_contents && attributes.classes().chain(attributes.get("id")).any(|name| name == "toc"))
}

fn role(tag: &Tag<'_>, dialect: Dialect) -> Role {
    let attributes = &tag.attributes;
    let cell = |kind| Role::Cell(kind, CellSpan::parse(attributes.get("rowspan"), attributes.get("colspan")));
    match &*tag.name {
        "section" | "article" => Role::Section,
        "table" => Role::Container(BlockKind::Table),
        "caption" => Role::Container(BlockKind::Caption),
        "tr" => Role::Container(BlockKind::Row),
        "th" => cell(BlockKind::HeaderCell),
        "td" => cell(BlockKind::Cell),
        "ul" | "menu" | "dir" => Role::Container(BlockKind::List(Numbering::Unnumbered)),
        "ol" => Role::Container(BlockKind::List(Numbering::of_list(
            attributes.get("start"),
            attributes.get("type"),
        ))),
        "li" => Role::Container(BlockKind::Item),
        "dt" => Role::Term,
        "dd" => Role::Container(BlockKind::Definition),
        "blockquote" => Role::Container(BlockKind::Quote),
        "pre" | "xmp" | "listing" => Role::Preformatted,
        "title" => Role::Title,
        "script" | "style" => Role::Hidden(BuiltInExclusion::CodeBlock),
        "template" | "svg" | "button" | "select" | "textarea" | "annotation" | "annotation-xml" | "wpt" => {
            Role::Hidden(BuiltInExclusion::Markup)
        }
        "s" | "del" | "strike" => Role::Struck,
        "code" | "tt" | "samp" | "kbd" => Role::Marked(MarkKind::Code),
        "em" | "i" | "dfn" | "var" | "cite" => Role::Marked(MarkKind::Emphasis),
        "strong" | "b" => Role::Marked(MarkKind::Strong),
        "a" => link(tag, dialect),
        "p" | "div" | "dl" | "hr" | "details" | "summary" | "aside" | "header" | "footer" | "main"
        | "center" | "figure" | "figcaption" | "thead" | "tbody" | "tfoot" | "address" | "hgroup"
        | "form" | "fieldset" | "legend" | "dialog" | "search" | "body" | "head" | "html" => Role::Division,
        name => match heading_depth(name) {
            Some(_) if dialect == Dialect::ReSpec => Role::Heading(RESPECS_TOP_DEPTH),
            Some(depth) => Role::Heading(depth),
            None => Role::Inline,
        },
    }
}

/// ReSpec and Bikeshed fill in an empty link to a section, and ReSpec one to a document.
fn link(tag: &Tag<'_>, dialect: Dialect) -> Role {
    let Some(target) = tag.attributes.text("href").or_else(|| tag.attributes.text("data-cite")) else {
        return Role::Inline;
    };
    let cited = Some(&*target).filter(|_| tag.attributes.get("href").is_none());
    match target.strip_prefix('#').or(cited).filter(|_| dialect != Dialect::Published) {
        Some(name) => Role::Reference { name: name.to_owned(), target: target.into() },
        None => Role::Marked(MarkKind::Link { target: target.into() }),
    }
}
