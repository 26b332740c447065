//! HTML tags and MDX components, as far as a reader of prose needs them.

use foldhash::HashSet;

/// An opening or closing tag.
#[derive(Clone, Copy, Debug)]
pub struct Tag<'a> {
    pub name: &'a str,
    pub form: Form,
    attributes: &'a str,
    /// The length of the whole tag.
    pub len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Open,
    Close,
    Empty,
}

/// What a tag means to the prose around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Table,
    Row,
    HeaderCell,
    Cell,
    List,
    Item,
    Term,
    Definition,
    Quote,
    Heading(usize),
    Preformatted,
    /// Its content is not shown.
    Hidden,
    /// Any other block: it only ends a paragraph.
    Division,
    LineBreak,
    Code,
    Struck,
    Inline,
}

/// The names that some closing tag in a document has.
pub(super) struct Closed<'a>(HashSet<&'a str>);

impl<'a> Tag<'a> {
    /// The longest tag that is looked for, so that a stray `<` costs little.
    const LONGEST: usize = 4_000;

    /// The tag that the text starts with.
    pub fn parse(text: &'a str) -> Option<Self> {
        let inner = text.strip_prefix('<')?;
        let named = inner.strip_prefix('/').unwrap_or(inner);
        let (name, rest) = named.split_at(name_length(named));
        if !name.starts_with(|c: char| c.is_ascii_alphabetic())
            || !rest.starts_with([' ', '\t', '\n', '/', '>'])
        {
            return None;
        }
        let end = attributes_end(&rest.as_bytes()[..rest.len().min(Self::LONGEST)])?;
        let attributes = &rest[..end];
        let form = if inner.starts_with('/') {
            Form::Close
        } else if attributes.ends_with('/') {
            Form::Empty
        } else {
            Form::Open
        };
        Some(Self { name, form, attributes, len: text.len() - rest.len() + end + 1 })
    }

    /// An MDX component, as opposed to an HTML element in either case.
    pub(super) fn is_component(&self) -> bool {
        self.name.starts_with(|c: char| c.is_ascii_uppercase())
            && self.name.contains(|c: char| c.is_ascii_lowercase())
    }

    /// Whether a reader sees more of it than its role says. A link's or an image's target is a mark instead.
    pub(super) fn shows_its_attributes(&self) -> bool {
        const SEEN: [&str; 5] = ["colspan", "rowspan", "src", "srcset", "data"];
        let is_custom_element = self.name.contains('-');
        let has_seen_attribute = || SEEN.iter().any(|name| self.after_equals(name).is_some());
        self.is_component()
            || is_custom_element
            || (!self.name.eq_ignore_ascii_case("img") && has_seen_attribute())
    }

    pub(super) fn role(&self) -> Role {
        if self.is_component() {
            return Role::Inline;
        }
        match self.name.to_ascii_lowercase().as_str() {
            "table" => Role::Table,
            "tr" => Role::Row,
            "th" => Role::HeaderCell,
            "td" => Role::Cell,
            "ul" | "ol" => Role::List,
            "li" => Role::Item,
            "dt" => Role::Term,
            "dd" => Role::Definition,
            "blockquote" => Role::Quote,
            "pre" => Role::Preformatted,
            "script" | "style" => Role::Hidden,
            "br" => Role::LineBreak,
            "code" | "tt" => Role::Code,
            "s" | "del" | "strike" => Role::Struck,
            "p" | "div" | "dl" | "hr" | "details" | "summary" | "section" | "article" | "aside"
            | "header" | "footer" | "main" | "nav" | "center" | "figure" | "figcaption" | "caption"
            | "thead" | "tbody" | "tfoot" | "colgroup" | "col" | "body" | "html" => Role::Division,
            name => match name.as_bytes() {
                [b'h', depth @ b'1'..=b'6'] => Role::Heading(usize::from(depth - b'0')),
                _ => Role::Inline,
            },
        }
    }

    /// Whether this is markup, rather than a placeholder such as `<name>` that a reader takes as text.
    pub(super) fn is_markup(&self, closed: &Closed<'_>) -> bool {
        let needs_no_closer = matches!(
            self.role(),
            Role::Row
                | Role::Cell
                | Role::HeaderCell
                | Role::Item
                | Role::Term
                | Role::Definition
                | Role::LineBreak
        ) || ["p", "hr", "wbr", "col", "thead", "tbody"]
            .iter()
            .any(|name| self.name.eq_ignore_ascii_case(name));
        self.form != Form::Open || self.attributes.contains('=') || needs_no_closer || closed.has(self.name)
    }

    /// The anchor that an `id` or a `name` gives.
    pub fn anchor(&self) -> Option<&'a str> {
        self.attribute("id").or_else(|| self.attribute("name")).filter(|anchor| !anchor.is_empty())
    }

    /// The first word of an attribute's value.
    pub(super) fn attribute(&self, name: &str) -> Option<&'a str> {
        let value = self.after_equals(name)?.trim_start_matches(['"', '\'']);
        value.split(['"', '\'', ' ']).next()
    }

    /// The whole of an attribute's value, as it is written.
    pub(super) fn attribute_value(&self, name: &str) -> Option<&'a str> {
        let onward = self.after_equals(name)?;
        match onward.chars().next()? {
            quote @ ('"' | '\'') => onward.split(quote).nth(1),
            _ => onward.split_whitespace().next(),
        }
    }

    /// All that follows `name=`.
    fn after_equals(&self, name: &str) -> Option<&'a str> {
        // Most tags have no attributes, and are asked for several.
        if self.attributes.len() <= name.len() {
            return None;
        }
        let key = format!("{name}=");
        let starts_word = |at: &usize| self.attributes[..*at].ends_with([' ', '\n']);
        let at = self.attributes.match_indices(&key).map(|(at, _)| at).find(starts_word)?;
        Some(&self.attributes[at + key.len()..])
    }
}

impl<'a> Closed<'a> {
    pub(super) fn in_document(source: &'a str) -> Self {
        let names = memchr::memmem::find_iter(source.as_bytes(), "</").map(|at| {
            let named = &source[at + 2..];
            &named[..name_length(named)]
        });
        Self(names.collect())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }
}

fn name_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.')).count()
}

/// The offset of the `>` that is outside quoted values and JSX braces.
fn attributes_end(bytes: &[u8]) -> Option<usize> {
    let mut quote = None;
    let mut braces = 0_usize;
    let mut previous = b' ';
    for (at, byte) in bytes.iter().copied().enumerate() {
        match byte {
            _ if quote == Some(byte) => quote = None,
            _ if quote.is_some() => {}
            b'"' | b'\'' if previous == b'=' => quote = Some(byte),
            b'{' => braces += 1,
            b'}' => braces = braces.saturating_sub(1),
            b'>' if braces == 0 => return Some(at),
            b'<' if braces == 0 => return None,
            _ => {}
        }
        previous = byte;
    }
    None
}
