//! What each element of HTML is to a reader.

use super::Dialect;
use super::tag::Tag;
use crate::base::Text;
use crate::config::BuiltInExclusion;
use crate::markup::compose::{Element, Role};
use crate::markup::{BlockKind, CellSpan, MarkKind, Numbering, Status};

/// The classes that generators give to a heading's link to itself, and to panels that open on a click.
const CONTROLS: [&str; 7] =
    ["pilcrow", "self-link", "headerlink", "permalink", "anchor-link", "dfn-panel", "mdn-anno"];
/// ReSpec numbers its headings itself, by how their sections nest.
const RESPECS_TOP_DEPTH: usize = 2;

pub(super) fn element(tag: &Tag<'_>, dialect: Dialect) -> Element {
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
    let status = if has_status { Status::of_classes(attributes.classes()) } else { Status::Normative };
    Element { role, id: id.filter(|id| !id.is_empty()).map(Text::from), status }
}

pub(super) fn is_void(name: &str) -> bool {
    matches!(
        name,
        "area"
            | "base"
            | "br"
            | "col"
            | "embed"
            | "hr"
            | "img"
            | "input"
            | "link"
            | "meta"
            | "param"
            | "source"
            | "track"
            | "wbr"
    )
}

pub(super) fn is_heading(name: &str) -> bool {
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
        "tr" => Role::Container(BlockKind::Row),
        "th" => cell(BlockKind::HeaderCell),
        "td" => cell(BlockKind::Cell),
        "ul" | "menu" => Role::Container(BlockKind::List(Numbering::Unnumbered)),
        "ol" => Role::Container(BlockKind::List(Numbering::starting_at(attributes.get("start")))),
        "li" => Role::Container(BlockKind::Item),
        "dt" => Role::Term,
        "dd" => Role::Container(BlockKind::Definition),
        "blockquote" => Role::Container(BlockKind::Quote),
        "pre" | "xmp" | "listing" => Role::Preformatted,
        "title" => Role::Title,
        "script" | "style" => Role::Hidden(BuiltInExclusion::CodeBlock),
        "template" | "svg" | "button" | "select" | "textarea" | "annotation" => {
            Role::Hidden(BuiltInExclusion::Markup)
        }
        "s" | "del" | "strike" => Role::Hidden(BuiltInExclusion::StruckThrough),
        "code" | "tt" | "samp" | "kbd" => Role::Marked(MarkKind::Code),
        "em" | "i" | "dfn" | "var" | "cite" => Role::Marked(MarkKind::Emphasis),
        "strong" | "b" => Role::Marked(MarkKind::Strong),
        "a" => link(tag, dialect),
        "p" | "div" | "dl" | "hr" | "details" | "summary" | "aside" | "header" | "footer" | "main"
        | "center" | "figure" | "figcaption" | "caption" | "thead" | "tbody" | "tfoot" | "address"
        | "hgroup" | "form" | "fieldset" | "legend" | "body" | "head" | "html" => Role::Division,
        name => match heading_depth(name) {
            Some(_) if dialect == Dialect::ReSpec => Role::Heading(RESPECS_TOP_DEPTH),
            Some(depth) => Role::Heading(depth),
            None => Role::Inline,
        },
    }
}

/// ReSpec and Bikeshed fill in an empty link to a section.
fn link(tag: &Tag<'_>, dialect: Dialect) -> Role {
    let Some(target) = tag.attributes.text("href").or_else(|| tag.attributes.text("data-cite")) else {
        return Role::Inline;
    };
    match target.strip_prefix('#').filter(|_| dialect != Dialect::Published) {
        Some(name) => Role::Reference { name: name.to_owned(), target: target.into() },
        None => Role::Marked(MarkKind::Link { target: target.into() }),
    }
}
