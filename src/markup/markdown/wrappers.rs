//! Takes away what site generators wrap around Markdown: components, shortcodes and admonitions.
//!
//! CommonMark would read their content as one lump of HTML, or as indented code.

use std::ops::Range;

use foldhash::HashSet;

use super::directives::Directive;
use super::html::{Tags, is_component, name_in};
use super::includes::Written;
use crate::base::Text;
use crate::config::BuiltInExclusion;
use crate::markup::compose::{Composer, Element, Role};
use crate::markup::html::{Attributes, Dialect, Form, element};
use crate::markup::lines::{CODE_INDENT, Line, indentation, lines_where, list_marker, plain_lines};
use crate::markup::mapped::{MappedText, ZERO_WIDTH_SPACE};

/// Stands in for either end of a shortcode that holds code. It is long so that no fence in the code closes it.
const FENCE: &str = "~~~~~~~~~~ ";
const LONGEST_FENCE: usize = 32;
/// The least indentation that puts a line inside a list item: that of `- `.
const ITEM_INDENT: usize = 2;

struct Unwrapper<'a, 'b, 'c> {
    source: &'a str,
    markers: Markers<'a>,
    composer: &'b mut Composer<'c>,
    output: MappedText<'static>,
    open: Vec<Wrapper>,
    /// The sum of the open wrappers' insets.
    inset: usize,
    /// Whether the last line at the margin opened a list item, so that deeper lines are no code.
    is_in_list: bool,
    open_opaque: Option<Opaque>,
    /// Where the lines start that have come since the last blank one, if any of them has words.
    words_start: Option<usize>,
    /// The attributes that stand above or below those words, and where.
    attributes: Vec<(usize, Element)>,
}

/// A wrapper whose content is being read.
struct Wrapper {
    /// How far its own first line is indented.
    indent: usize,
    /// How much further its content is, once a line of that has been seen.
    inset: Option<usize>,
    end: Until,
    start: usize,
    element: Element,
}

/// The source from `start` on, with blank lines for its wrappers and their content moved to the margin.
pub(super) fn unwrap<'a>(
    source: &'a str,
    start: usize,
    tags: &'a Tags,
    composer: &mut Composer<'_>,
) -> MappedText<'a> {
    let body = &source[start..];
    let markers = Markers::new(source, start, tags);
    let is_marked = |(offset, line): (usize, &str)| {
        let content = line.trim_ascii();
        markers.at(start + offset + indentation(line), content).is_some()
            || opens_with_component(content)
            || Opaque::opened_by(content).is_some()
    };
    if !markers.has_paired_shortcodes() && !plain_lines(body).any(is_marked) {
        return MappedText::tail(source, start);
    }
    let mut unwrapper = Unwrapper {
        source,
        markers,
        composer,
        output: MappedText::default(),
        open: Vec::new(),
        inset: 0,
        is_in_list: false,
        open_opaque: None,
        words_start: None,
        attributes: Vec::new(),
    };
    let mut done = start;
    for line in lines_where(body, |info| Directive::holding_prose(info).is_some()) {
        let line = Line { start: start + line.start, ..line };
        let end = line.start + line.text.len();
        if done <= line.start {
            done = unwrapper.line(line);
        } else if done < end {
            // The rest of a line on which a long tag ended.
            unwrapper.copy(done..end);
            unwrapper.output.fill("\n");
        }
    }
    unwrapper.end_words(source.len());
    while unwrapper.open.last().is_some_and(|last| last.end == Until::Dedent) {
        unwrapper.close(source.len());
    }
    unwrapper.output
}

impl Unwrapper<'_, '_, '_> {
    /// Copies a line, and returns the offset up to which the source is dealt with.
    fn line(&mut self, line: Line<'_>) -> usize {
        let indent = indentation(line.text);
        let content = line.text.trim();
        let start = line.start + indent;
        let end = line.start + line.text.len();
        if content.is_empty() {
            self.end_words(line.start);
        } else {
            self.follow_indentation(indent, content);
        }
        let kept_indent = line.start + self.inset.min(indent)..start;
        // Four spaces outside any wrapper or list may be an example in indented code.
        let may_be_marked =
            line.is_prose() && (kept_indent.len() < CODE_INDENT || self.is_in_list || !self.open.is_empty());
        if let Some(opaque) = self.open_opaque {
            self.opaque_content(opaque, kept_indent, content);
        } else if !may_be_marked {
            self.words(line, kept_indent, "", start);
        } else if let Some(opaque) = Opaque::opened_by(content) {
            self.opaque_opener(opaque, kept_indent, content);
        } else if let Some(marker) = self.markers.at(start, content) {
            let marker_end = start + marker.len;
            self.marked_line(line, kept_indent, marker);
            return marker_end.max(end);
        } else if opens_with_component(content) {
            // `<Link>` would otherwise start an HTML block, as `<link>` does.
            self.words(line, kept_indent, ZERO_WIDTH_SPACE, start);
        } else {
            self.words(line, kept_indent, "", start);
        }
        end
    }

    /// Notes what the indentation of a line that is not blank says about the wrappers and lists around it.
    fn follow_indentation(&mut self, indent: usize, content: &str) {
        while self.open.last().is_some_and(|last| last.end == Until::Dedent && indent <= last.indent) {
            self.close(self.composer.range_of(content).start);
            self.output.fill("\n");
        }
        if let Some(last) = self.open.last_mut()
            && last.inset.is_none()
        {
            let inset = indent.saturating_sub(last.indent);
            last.inset = Some(inset);
            self.inset += inset;
        }
        if indent < self.inset + ITEM_INDENT {
            self.is_in_list = list_marker(content).is_some();
        }
    }

    fn marked_line(&mut self, line: Line<'_>, kept_indent: Range<usize>, marker: Marker) {
        let source = kept_indent.end..kept_indent.end + marker.len;
        let mut reason = BuiltInExclusion::Markup;
        match marker.effect {
            Effect::Open(end, element) => {
                let indent = indentation(line.text);
                self.open.push(Wrapper { indent, inset: None, end, start: source.start, element });
                if end == Until::Fence {
                    self.fence(kept_indent);
                    self.copy(source.end..line.start + line.text.len());
                    return self.output.fill("\n");
                }
            }
            Effect::Close => {
                if self.open.last().is_some_and(|last| last.end == Until::Fence) {
                    self.fence(kept_indent.clone());
                }
                self.close(source.end);
            }
            Effect::Describe(element) => self.attributes.push((source.start, element)),
            Effect::Alone(own) => reason = own,
        }
        match reason {
            BuiltInExclusion::Markup => self.composer.directive(source.clone()),
            _ => self.composer.hide(source.clone(), reason),
        }
        self.output.fill("\n");
        let Some(rest) = line.text.get(source.end - line.start..) else { return };
        self.words(line, kept_indent, "", source.end + indentation(rest));
        // An admonition's title is no part of the sentence after it.
        if self.source[source].starts_with([':', '!', '?', '=']) && trailing_closer(rest).is_none() {
            self.output.fill("\n");
        }
    }

    /// Copies a line from `start` on, up to any closing shortcode at its end.
    fn words(&mut self, line: Line<'_>, kept_indent: Range<usize>, filler: &str, start: usize) {
        let end = line.start + line.text.len();
        if start < end {
            self.words_start.get_or_insert(start);
        }
        self.copy(kept_indent);
        self.output.fill(filler);
        match trailing_closer(&self.source[start..end]) {
            Some(length) if line.is_prose() => {
                self.copy(start..start + length);
                self.output.fill("\n\n");
                self.composer.directive(start + length..end);
                self.close(end);
            }
            _ => {
                self.copy(start..end);
                self.output.fill("\n");
            }
        }
    }

    /// Copies the first line of a shortcode that holds code or a comment, behind Markdown's own mark for that.
    fn opaque_opener(&mut self, opaque: Opaque, kept_indent: Range<usize>, content: &str) {
        self.copy(kept_indent.clone());
        self.output.fill(match opaque {
            Opaque::Code => FENCE,
            Opaque::Comment => "<!-- ",
        });
        let closes_too = content.rfind("{%").is_some_and(|at| at > 0 && opaque.is_closed_by(&content[at..]));
        if closes_too {
            self.opaque_closer(opaque, content);
        } else {
            self.open_opaque = Some(opaque);
            self.copy_opaque(content);
        }
        self.output.fill("\n");
    }

    fn opaque_content(&mut self, opaque: Opaque, kept_indent: Range<usize>, content: &str) {
        self.copy(kept_indent.clone());
        if opaque.is_closed_by(content) {
            self.opaque_closer(opaque, content);
        } else {
            self.copy_opaque(content);
        }
        self.output.fill("\n");
    }

    fn opaque_closer(&mut self, opaque: Opaque, content: &str) {
        self.open_opaque = None;
        match opaque {
            // A closing fence has its line to itself.
            Opaque::Code => self.output.fill(FENCE),
            Opaque::Comment => {
                self.copy_opaque(content);
                self.output.fill(" -->");
            }
        }
    }

    /// An outer fence is longer than those in it.
    fn fence(&mut self, kept_indent: Range<usize>) {
        self.copy(kept_indent);
        self.output.fill(&"~".repeat(LONGEST_FENCE.saturating_sub(self.open.len()).max(FENCE.len())));
    }

    fn end_words(&mut self, end: usize) {
        if let Some(words_start) = self.words_start.take() {
            for (start, element) in self.attributes.drain(..) {
                self.composer.describe(element, start.min(words_start)..end);
            }
        }
    }

    /// `content` is a slice of the source.
    fn copy_opaque(&mut self, content: &str) {
        self.copy(self.composer.range_of(content));
    }

    fn copy(&mut self, source: Range<usize>) {
        self.output.copy(&self.source[source.clone()], source.start);
    }

    fn close(&mut self, end: usize) {
        if let Some(Wrapper { inset, start, element, .. }) = self.open.pop() {
            self.inset -= inset.unwrap_or(0);
            self.composer.describe(element, start..end);
        }
    }
}

// Recognising the lines that open and close a site generator's wrappers.

/// Hugo's two kinds of shortcode, and Liquid's tags.
const SHORTCODES: [(&str, &str); 3] = [("{{<", ">}}"), ("{{%", "%}}"), ("{%", "%}")];
const KRAMDOWN_PARTS: [&str; 3] = ["--- abstract", "--- middle", "--- back"];

/// Markup at the start of a line.
struct Marker {
    pub effect: Effect,
    /// A tag or a comment may go on past its line.
    pub len: usize,
}

enum Effect {
    Open(Until, Element),
    Close,
    /// It gives an id or a class to the words above or below it.
    Describe(Element),
    /// It wraps nothing.
    Alone(BuiltInExclusion),
}

/// Where a wrapper ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    Closer,
    Dedent,
    /// At a closer too. It is a directive of MyST between colons, which the parser gets between tildes.
    Fence,
}

/// A shortcode whose content is no prose.
#[derive(Clone, Copy)]
enum Opaque {
    Code,
    Comment,
}

/// What has to be known of the whole document to tell a marker from words.
struct Markers<'a> {
    source: &'a str,
    tags: &'a Tags,
    /// The shortcodes that have a closing twin. Any other stands for words of a sentence.
    paired: HashSet<&'a str>,
}

struct Shortcode<'a> {
    name: &'a str,
    len: usize,
    /// What a closer has before the name: Hugo's `/` or Liquid's `end`.
    closing: &'static str,
}

impl<'a> Markers<'a> {
    pub fn new(source: &'a str, body_start: usize, tags: &'a Tags) -> Self {
        let body = &source[body_start..];
        let braces = memchr::memchr_iter(b'{', body.as_bytes());
        let paired = braces.filter_map(|at| Shortcode::parse(&body[at..])?.closes()).collect();
        Self { source, tags, paired }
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
        // MDX and VitePress write theirs as an import and as a comment.
        if let Some(Written { length, .. }) =
            Written::at(onward).filter(|written| written.length >= content.len())
        {
            return Some(Marker { len: length, ..whole_line });
        }
        match first {
            b'<' => self.component(onward),
            b'{' if content.starts_with("{/*") => mdx_comment(onward),
            b'{' | b'(' if attributes(content).is_some() => {
                Some(Marker { effect: Effect::Describe(attributes(content)?), ..whole_line })
            }
            b'{' => self.shortcode(content),
            b'-' if KRAMDOWN_PARTS.contains(&content) => Some(whole_line),
            b'i' if is_mdx_import(content) => Some(whole_line),
            b':' | b'!' | b'?' | b'=' => admonition(content),
            _ => None,
        }
    }

    fn component(&self, onward: &str) -> Option<Marker> {
        let name = name_in(onward);
        let tag = (is_component(name) || matches!(name, "details" | "aside"))
            .then(|| self.tags.at(onward, 0))??;
        let rest = onward[tag.source.end..].trim_start_matches([' ', '\t']);
        let effect = match tag.form {
            _ if !rest.is_empty() && !rest.starts_with('\n') => return None,
            Form::Start if self.tags.is_closed(name) => {
                Effect::Open(Until::Closer, element(&tag, Dialect::Published))
            }
            Form::Start | Form::Unfinished => return None,
            Form::End => Effect::Close,
            Form::Empty => Effect::Alone(BuiltInExclusion::Markup),
        };
        Some(Marker { effect, len: tag.source.end })
    }

    fn shortcode(&self, content: &str) -> Option<Marker> {
        let shortcode = Shortcode::parse(content)?;
        let effect = match shortcode.closes() {
            Some(_) => Effect::Close,
            None if self.paired.contains(shortcode.name) => {
                Effect::Open(Until::Closer, Role::Division.into())
            }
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

    pub fn is_closed_by(self, content: &str) -> bool {
        let name = match self {
            Self::Code => "highlight",
            Self::Comment => "comment",
        };
        content.starts_with("{:/")
            || Shortcode::parse(content).is_some_and(|closer| closer.closes() == Some(name))
    }
}

impl<'a> Shortcode<'a> {
    /// The shortcode that the text starts with.
    fn parse(text: &'a str) -> Option<Self> {
        let (opener, closer) = SHORTCODES.iter().find(|(opener, _)| text.starts_with(opener))?;
        let up_to_next = text[opener.len()..].split_inclusive(opener).next()?;
        let (inner, _) = up_to_next.split_once(closer)?;
        let name = inner.trim_matches('-').split_whitespace().next()?;
        let closing = if *opener == "{%" { "end" } else { "/" };
        Some(Self { name, len: opener.len() + inner.len() + closer.len(), closing })
    }

    /// The name of the shortcode that this one closes: `note` for `/note` and for `endnote`.
    fn closes(&self) -> Option<&'a str> {
        self.name.strip_prefix(self.closing).or_else(|| self.name.strip_prefix('/'))
    }
}

/// Where a closing shortcode starts, if one ends these words.
fn trailing_closer(words: &str) -> Option<usize> {
    let words = words.trim_end();
    let (opener, _) = SHORTCODES.iter().find(|(_, closer)| words.ends_with(closer))?;
    words.rfind(opener).filter(|at| is_closing_shortcode(&words[*at..]))
}

fn opens_with_component(content: &str) -> bool {
    is_component(name_in(content))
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
        && (content.contains(" from \"") || content.contains(" from '"))
}

/// kramdown's `{: #id .class}`, Pandoc's `{#id key="value"}` and MyST's `(id)=`.
fn attributes(content: &str) -> Option<Element> {
    if let Some(id) = content.strip_prefix('(').and_then(|rest| rest.strip_suffix(")=")) {
        return Some(Element { id: Some(id.into()), ..Role::Division.into() });
    }
    let inner = content.strip_prefix('{')?.strip_suffix('}')?;
    let list = inner.strip_prefix(':').or(inner.starts_with(['#', '.']).then_some(inner))?;
    let (attributes, _) = Attributes::parse(list);
    let id = attributes.iter().find_map(|(name, _)| name.strip_prefix('#')).or(attributes.get("id"));
    Some(Element {
        id: id.map(Text::from),
        names: Element::names_among(attributes.iter()),
        ..Role::Division.into()
    })
}

/// `:::note`, `:::`, and MkDocs' `!!! note`, `??? note` and `=== "Tab"`.
fn admonition(content: &str) -> Option<Marker> {
    let opening = |end: Until, named: &str| {
        let title = named.trim_start().trim_start_matches(|c: char| c.is_alphanumeric() || c == '-');
        Marker { effect: Effect::Open(end, Role::Division.into()), len: content.len() - title.len() }
    };
    if content.starts_with(":::") {
        return Some(match content.trim_start_matches(':') {
            "" => Marker { effect: Effect::Close, len: content.len() },
            named if Directive::named_in(named.trim_start()).is_some() => Marker {
                effect: Effect::Open(Until::Fence, Role::Division.into()),
                len: content.len() - named.len(),
            },
            named => match attributes(named.trim_matches([' ', ':'])) {
                Some(element) => Marker { effect: Effect::Open(Until::Closer, element), len: content.len() },
                None => opening(Until::Closer, named),
            },
        });
    }
    let note = ["!!! ", "??? ", "???+ "].iter().find_map(|opener| content.strip_prefix(opener));
    let tab = content.strip_prefix("=== ").filter(|title| title.starts_with('"'));
    Some(opening(Until::Dedent, note.or(tab)?))
}
