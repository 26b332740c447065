//! Recognising the lines that open and close a site generator's wrappers.

use foldhash::HashSet;

use crate::config::BuiltInExclusion;
use crate::markup::markdown::tag::{Closed, Form, Tag};

/// Hugo's two kinds of shortcode, and Liquid's tags.
const SHORTCODES: [(&str, &str); 3] = [("{{<", ">}}"), ("{{%", "%}}"), ("{%", "%}")];
const KRAMDOWN_PARTS: [&str; 3] = ["--- abstract", "--- middle", "--- back"];

/// Markup at the start of a line.
pub(super) struct Marker {
    pub effect: Effect,
    /// A tag or a comment may go on past its line.
    pub len: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Effect {
    Open(End),
    Close,
    /// It wraps nothing.
    Alone(BuiltInExclusion),
}

/// Where a wrapper ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    AtCloser,
    AtDedent,
}

/// A shortcode whose content is no prose.
#[derive(Clone, Copy)]
pub(super) enum Opaque {
    Code,
    Comment,
}

/// What has to be known of the whole document to tell a marker from words.
pub(super) struct Markers<'a> {
    source: &'a str,
    closed: &'a Closed<'a>,
    /// The shortcodes that have a closing twin. Any other stands for words of a sentence.
    paired: HashSet<&'a str>,
}

struct Shortcode<'a> {
    name: &'a str,
    len: usize,
}

impl<'a> Markers<'a> {
    pub fn new(source: &'a str, body_start: usize, closed: &'a Closed<'a>) -> Self {
        let body = &source[body_start..];
        let braces = memchr::memchr_iter(b'{', body.as_bytes());
        let paired = braces.filter_map(|at| Shortcode::parse(&body[at..])?.closes()).collect();
        Self { source, closed, paired }
    }

    pub fn has_paired_shortcodes(&self) -> bool {
        !self.paired.is_empty()
    }

    /// The marker that opens `content`, a trimmed line that stands at `start`.
    pub fn at(&self, start: usize, content: &str) -> Option<Marker> {
        let onward = self.source.get(start..)?;
        let first = content.as_bytes().first()?;
        // They differ if the line is indented with other white space than spaces and tabs.
        if onward.as_bytes().first() != Some(first) {
            return None;
        }
        let whole_line = Marker { effect: Effect::Alone(BuiltInExclusion::Markup), len: content.len() };
        match first {
            b'<' => self.component(onward),
            b'{' if content.starts_with("{/*") => mdx_comment(onward),
            // kramdown's attributes.
            b'{' if content.starts_with("{:") && content.ends_with('}') => Some(whole_line),
            b'{' => self.shortcode(content),
            b'-' if KRAMDOWN_PARTS.contains(&content) => Some(whole_line),
            b'i' if is_mdx_import(content) => Some(whole_line),
            b':' | b'!' | b'?' | b'=' => admonition(content),
            _ => None,
        }
    }

    fn component(&self, onward: &str) -> Option<Marker> {
        let tag = Tag::parse(onward)?;
        let wraps = tag.is_component() || matches!(tag.name, "details" | "aside");
        let rest = onward[tag.len..].trim_start_matches([' ', '\t']);
        let ends_line = rest.is_empty() || rest.starts_with('\n');
        if !wraps || !ends_line {
            return None;
        }
        let effect = match tag.form {
            Form::Open if self.closed.has(tag.name) => Effect::Open(End::AtCloser),
            Form::Open => return None,
            Form::Close => Effect::Close,
            Form::Empty => Effect::Alone(BuiltInExclusion::Markup),
        };
        Some(Marker { effect, len: tag.len })
    }

    fn shortcode(&self, content: &str) -> Option<Marker> {
        let shortcode = Shortcode::parse(content)?;
        let effect = match shortcode.closes() {
            Some(_) => Effect::Close,
            None if self.paired.contains(shortcode.name) => Effect::Open(End::AtCloser),
            None => return None,
        };
        Some(Marker { effect, len: shortcode.len })
    }
}

impl Opaque {
    pub fn opened_by(content: &str) -> Option<Self> {
        if content == "{::comment}" {
            return Some(Self::Comment);
        }
        let is_only_shortcode = || content.matches('{').count() <= 2 && content.matches("{%").count() <= 1;
        match Shortcode::parse(content)?.name {
            "comment" => Some(Self::Comment),
            "highlight" if is_only_shortcode() => Some(Self::Code),
            _ => None,
        }
    }

    pub fn is_closed_by(content: &str) -> bool {
        content.starts_with("{:/") || is_closing_shortcode(content)
    }
}

impl<'a> Shortcode<'a> {
    /// The shortcode that the text starts with.
    fn parse(text: &'a str) -> Option<Self> {
        let (opener, closer) = SHORTCODES.iter().find(|(opener, _)| text.starts_with(opener))?;
        let up_to_next = text[opener.len()..].split_inclusive(opener).next()?;
        let (inner, _) = up_to_next.split_once(closer)?;
        let name = inner.trim_matches('-').split_whitespace().next()?;
        Some(Self { name, len: opener.len() + inner.len() + closer.len() })
    }

    /// The name of the shortcode that this one closes: `note` for `/note` and for `endnote`.
    fn closes(&self) -> Option<&'a str> {
        self.name.strip_prefix('/').or_else(|| self.name.strip_prefix("end"))
    }
}

/// Where a closing shortcode starts, if one ends these words.
pub(super) fn trailing_closer(words: &str) -> Option<usize> {
    let words = words.trim_end();
    let (opener, _) = SHORTCODES.iter().find(|(_, closer)| words.ends_with(closer))?;
    words.rfind(opener).filter(|at| is_closing_shortcode(&words[*at..]))
}

pub(super) fn opens_with_component(content: &str) -> bool {
    Tag::parse(content).is_some_and(|tag| tag.is_component())
}

fn is_closing_shortcode(text: &str) -> bool {
    Shortcode::parse(text).is_some_and(|shortcode| shortcode.closes().is_some())
}

fn mdx_comment(onward: &str) -> Option<Marker> {
    const OPENER: &str = "{/*";
    const CLOSER: &str = "*/}";
    let up_to_next = onward.strip_prefix(OPENER)?.split_inclusive("/*").next()?;
    let len = OPENER.len() + up_to_next.find(CLOSER)? + CLOSER.len();
    Some(Marker { effect: Effect::Alone(BuiltInExclusion::Comment), len })
}

fn is_mdx_import(content: &str) -> bool {
    content.starts_with("import ")
        && content.trim_end_matches(';').ends_with(['"', '\''])
        && content.contains(" from ")
}

/// `:::note`, `:::`, and MkDocs' `!!! note`, `??? note` and `=== "Tab"`.
fn admonition(content: &str) -> Option<Marker> {
    let opening = |end: End, named: &str| {
        let title = named.trim_start().trim_start_matches(|c: char| c.is_alphanumeric() || c == '-');
        Marker { effect: Effect::Open(end), len: content.len() - title.len() }
    };
    if content.starts_with(":::") {
        return Some(match content.trim_start_matches(':') {
            "" => Marker { effect: Effect::Close, len: content.len() },
            named => opening(End::AtCloser, named),
        });
    }
    let note = ["!!! ", "??? ", "???+ "].iter().find_map(|opener| content.strip_prefix(opener));
    let tab = content.strip_prefix("=== ").filter(|title| title.starts_with('"'));
    Some(opening(End::AtDedent, note.or(tab)?))
}
