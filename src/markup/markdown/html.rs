//! HTML within Markdown. Its tags give structure, and the text between them is read as Markdown again.

use std::mem::discriminant;
use std::ops::Range;

use super::tag::{Form, Role, Tag};
use super::words::Destination;
use super::{Built, MarkdownReader, inline};
use crate::config::BuiltInExclusion;
use crate::markup::entities::decoded;
use crate::markup::lines::{indentation, plain_lines};
use crate::markup::mapped::{MappedText, ZERO_WIDTH_SPACE};
use crate::markup::{BlockKind, Closure, MarkKind, Numbering, TooDeep};

/// How often Markdown in HTML in Markdown is read again. Each time costs one more pass over the text.
const DEEPEST_FRAGMENT: usize = 8;
/// How far the backticks that close some code are looked for, so that stray ones cost little.
const LONGEST_CODE: usize = 4_000;

/// An element whose content is no prose, as ranges of its HTML block.
struct Element {
    whole: Range<usize>,
    content: Range<usize>,
    closure: Closure,
}

impl MarkdownReader<'_> {
    pub(super) fn may_recurse(&self) -> bool {
        self.fragment_depth < DEEPEST_FRAGMENT
    }

    pub(super) fn html_block(&mut self, block: &MappedText<'_>) -> Built {
        let text = &*block.text;
        if !self.may_recurse() {
            self.text(text, block, 0..text.len());
            self.builder.end_paragraph();
            return Ok(());
        }
        let mut done = 0;
        let mut cursor = 0;
        while let Some(skipped) = memchr::memchr2(b'<', b'`', &text.as_bytes()[cursor..]) {
            let at = cursor + skipped;
            let onward = &text[at..];
            if onward.starts_with('`') {
                cursor = at + code_length(onward);
            } else if onward.starts_with("<!--") && ends_at_line_start(&text[done..at]) {
                self.fragment(block, done..at)?;
                done = self.comment(block, at);
                cursor = done;
            } else if let Some(tag) = Tag::parse(onward)
                && is_block(tag.role())
                && tag.is_markup(self.closed)
            {
                self.fragment(block, done..at)?;
                done = self.block_tag(tag, block, at)?;
                cursor = done;
            } else {
                cursor = at + 1;
            }
        }
        self.fragment(block, done..text.len())
    }

    pub(super) fn inline_html(&mut self, input: &MappedText<'_>, range: Range<usize>) -> Built {
        let html = &input.text[range.clone()];
        let source = input.source_range(range.clone());
        if html.starts_with("<!--") {
            self.builder.extend_paragraph(source.clone());
            self.builder.aside(source, BuiltInExclusion::Comment);
            return Ok(());
        }
        let Some(tag) = Tag::parse(html).filter(|tag| tag.is_markup(self.closed)) else {
            self.text(html, input, range);
            return Ok(());
        };
        self.tag_aside(tag, source.clone());
        match &mut self.destination {
            Destination::Paragraph if is_block(tag.role()) => return self.structure(tag, source),
            Destination::Heading { anchor: anchor @ None, .. } => *anchor = tag.anchor().map(str::to_owned),
            _ => {}
        }
        self.builder.extend_paragraph(source.clone());
        self.tag_marks(tag, source.clone());
        match (tag.role(), tag.form) {
            (Role::LineBreak, _) => self.line_break(source.start),
            // Otherwise a raised 32 after a 2 would read as 232.
            (_, Form::Open) if tag.name == "sup" => self.text("^", input, range.start..range.start),
            (Role::Struck, Form::Open) => self.start_aside(source.start, BuiltInExclusion::StruckThrough),
            (Role::Struck, Form::Close) => self.end_aside(source.end),
            (Role::Code, Form::Open | Form::Close) => self.code_tag(tag.form, source),
            _ => {}
        }
        Ok(())
    }

    fn tag_aside(&mut self, tag: Tag<'_>, source: Range<usize>) {
        if tag.shows_its_attributes() {
            self.builder.component(source.clone());
        }
        self.builder.aside(source, BuiltInExclusion::Markup);
    }

    /// `<code>` reads as a code span, backticks and all.
    fn code_tag(&mut self, form: Form, source: Range<usize>) {
        if form == Form::Open && self.open_code.is_none() {
            self.builder.open_mark(MarkKind::Code, source.start);
        }
        match (&mut self.destination, form, self.open_code) {
            (Destination::Heading { text, .. }, ..) => text.push('`'),
            (Destination::Paragraph, Form::Open, None) => {
                self.open_code = Some(self.builder.unmapped("`", source.start));
            }
            (Destination::Paragraph, Form::Close, Some(start)) => {
                self.builder.unmapped("`", source.end);
                self.builder.code_span_from(start);
                self.open_code = None;
            }
            _ => {}
        }
        if form == Form::Close {
            self.builder.close_mark(&MarkKind::Code, source.end);
        }
    }

    /// Reads the text between two tags as Markdown.
    fn fragment(&mut self, block: &MappedText<'_>, range: Range<usize>) -> Built {
        if block.text[range.clone()].trim().is_empty() {
            return Ok(());
        }
        self.fragment_depth += 1;
        self.read(&unindented(block, range))?;
        self.fragment_depth -= 1;
        Ok(())
    }

    /// Returns the offset past the comment.
    fn comment(&mut self, block: &MappedText<'_>, start: usize) -> usize {
        // The opener's dashes can be the closer's too, as in `<!-->`.
        let comment = Element::find(&block.text, start..start + "<!".len(), "-->");
        let source = block.source_range(comment.whole.clone());
        self.builder.aside_with(source, BuiltInExclusion::Comment, comment.closure);
        comment.whole.end
    }

    /// Returns the offset past the tag, or past the whole element if that holds no prose.
    fn block_tag(&mut self, tag: Tag<'_>, block: &MappedText<'_>, start: usize) -> Result<usize, TooDeep> {
        let opener = start..start + tag.len;
        let holds_no_prose = matches!(tag.role(), Role::Heading(_) | Role::Preformatted | Role::Hidden);
        if tag.form != Form::Open || !holds_no_prose {
            let source = block.source_range(opener.clone());
            self.tag_aside(tag, source.clone());
            self.structure(tag, source)?;
            return Ok(opener.end);
        }
        let element = Element::find(&block.text, opener, &format!("</{}>", tag.name));
        let content = &block.text[element.content.clone()];
        let source = block.source_range(element.whole.clone());
        match tag.role() {
            Role::Heading(depth) => {
                self.start_heading(source.start, depth, tag.anchor());
                if let Some(shown) = self.shown_heading() {
                    shown.add_html(content);
                }
                self.text(&without_tags(&inline::plain(content)), block, element.content);
                self.end_heading_or_aside(source.end);
            }
            Role::Preformatted => {
                let inner = block.source_range(element.content);
                self.builder.code(source.clone(), inner, &preformatted(content));
                self.builder.aside_with(source, BuiltInExclusion::CodeBlock, element.closure);
            }
            _ => self.builder.aside_with(source, BuiltInExclusion::Markup, element.closure),
        }
        Ok(element.whole.end)
    }

    /// Opens or closes the block that a tag stands for.
    fn structure(&mut self, tag: Tag<'_>, source: Range<usize>) -> Built {
        self.end_words(source.start, BlockKind::Paragraph);
        match container_of(tag) {
            Some(kind) if tag.form == Form::Close => self.close_element(kind, source.clone()),
            Some(kind) => self.open_element(kind, source.clone())?,
            None if tag.role() == Role::Term || tag.name.eq_ignore_ascii_case("dl") => {
                self.close_previous(BlockKind::Definition);
            }
            None if tag.name.eq_ignore_ascii_case("hr") && tag.form != Form::Close => {
                self.builder.mark(MarkKind::Rule, source.clone());
                self.builder.end_paragraph();
            }
            None => {}
        }
        self.tag_anchor(tag, source);
        Ok(())
    }

    fn open_element(&mut self, kind: BlockKind, opener: Range<usize>) -> Built {
        self.close_previous(kind);
        if kind.is_cell() && self.builder.open_kinds().next_back() == Some(BlockKind::Table) {
            self.builder.open(BlockKind::Row, opener.clone())?;
        }
        if kind == BlockKind::Definition {
            self.builder.mark_term();
        }
        self.builder.open(kind, opener)
    }

    fn close_element(&mut self, kind: BlockKind, closer: Range<usize>) {
        if let Some(depth) = self.find_open(kind, |open| discriminant(&open) == discriminant(&kind)) {
            self.builder.close_to(depth + 1);
            self.builder.extend_container(closer);
            self.builder.close_to(depth);
        }
    }

    /// HTML lets the closing tag of a row, a cell, an item or a definition be left out before the next one.
    fn close_previous(&mut self, next: BlockKind) {
        let depth = match next {
            BlockKind::Cell | BlockKind::HeaderCell => self.find_open(next, BlockKind::is_cell),
            BlockKind::Row | BlockKind::Item | BlockKind::Definition => {
                self.find_open(next, |open| open == next)
            }
            _ => None,
        };
        if let Some(depth) = depth {
            self.builder.close_to(depth);
        }
    }

    /// The depth outside the innermost open element that is sought, if a tag of this kind can reach it.
    fn find_open(&self, tag: BlockKind, is_sought: impl Fn(BlockKind) -> bool) -> Option<usize> {
        let elements = self.builder.open_kinds().enumerate().skip(self.markdown_depth()).rev();
        let mut in_reach = elements.take_while(|(_, open)| !confines(*open, tag));
        in_reach.find(|(_, open)| is_sought(*open)).map(|(depth, _)| depth)
    }
}

impl Element {
    /// Without its closer, it runs to the end of the text.
    fn find(text: &str, opener: Range<usize>, closer: &str) -> Self {
        match text[opener.end..].find(closer) {
            Some(length) => Self {
                whole: opener.start..opener.end + length + closer.len(),
                content: opener.end..opener.end + length,
                closure: Closure::Closed,
            },
            None => Self {
                whole: opener.start..text.len(),
                content: opener.end..text.len(),
                closure: Closure::Unclosed,
            },
        }
    }
}

fn container_of(tag: Tag<'_>) -> Option<BlockKind> {
    Some(match tag.role() {
        Role::Table => BlockKind::Table,
        Role::Row => BlockKind::Row,
        Role::Cell => BlockKind::Cell,
        Role::HeaderCell => BlockKind::HeaderCell,
        Role::List if tag.name.eq_ignore_ascii_case("ol") => {
            BlockKind::List(Numbering::of_list(tag.attribute("start"), None))
        }
        Role::List => BlockKind::List(Numbering::Unnumbered),
        Role::Item => BlockKind::Item,
        Role::Quote => BlockKind::Quote,
        Role::Definition => BlockKind::Definition,
        _ => return None,
    })
}

/// Whether a tag inside this container leaves alone all that is outside it, as `<tr>` does in an inner table.
fn confines(container: BlockKind, tag: BlockKind) -> bool {
    match tag {
        BlockKind::Row => container == BlockKind::Table,
        BlockKind::Cell | BlockKind::HeaderCell => matches!(container, BlockKind::Row | BlockKind::Table),
        BlockKind::Item | BlockKind::Definition => matches!(container, BlockKind::List(_) | BlockKind::Cell),
        _ => false,
    }
}

fn is_block(role: Role) -> bool {
    !matches!(role, Role::LineBreak | Role::Code | Role::Struck | Role::Inline)
}

fn ends_at_line_start(text: &str) -> bool {
    let before = text.trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// Some lines of an HTML block, moved to the margin so that they do not read as indented code.
fn unindented(block: &MappedText<'_>, range: Range<usize>) -> MappedText<'static> {
    let text = &block.text[range.clone()];
    // A first line that follows a tag says nothing about the margin.
    let follows_tag = range.start > 0 && !block.text[..range.start].ends_with('\n');
    let telling = plain_lines(text).filter(|(at, line)| !line.trim().is_empty() && (*at > 0 || !follows_tag));
    let margin = telling.map(|(_, line)| indentation(line)).min();
    let mut moved = MappedText::default();
    for (offset, line) in plain_lines(text) {
        let start = range.start + offset;
        let indent = indentation(line);
        let dropped = match margin {
            Some(margin) if offset > 0 => margin.min(indent),
            _ => indent,
        };
        moved.copy_from(block, start + dropped..start + indent);
        if line[indent..].starts_with('<') {
            moved.fill(ZERO_WIDTH_SPACE);
        }
        moved.copy_from(block, start + indent..start + line.len());
        moved.fill("\n");
    }
    moved
}

/// The length of the code span or fence that the text starts with, or of its backticks if they close nothing nearby.
fn code_length(text: &str) -> usize {
    let ticks = text.len() - text.trim_start_matches('`').len();
    let onward = &text.as_bytes()[ticks..text.len().min(ticks + LONGEST_CODE)];
    match memchr::memmem::find(onward, &text.as_bytes()[..ticks]) {
        Some(length) => ticks + length + ticks,
        None => ticks,
    }
}

/// The text of a `<pre>`.
fn preformatted(html: &str) -> String {
    decoded(&without_tags(html.strip_prefix('\n').unwrap_or(html)))
}

fn without_tags(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some(at) = rest.find('<') {
        kept.push_str(&rest[..at]);
        if let Some(tag) = Tag::parse(&rest[at..]) {
            rest = &rest[at + tag.len..];
        } else {
            kept.push('<');
            rest = &rest[at + 1..];
        }
    }
    kept + rest
}
