//! Takes away what site generators wrap around Markdown: components, shortcodes and admonitions.
//!
//! CommonMark would read their content as one lump of HTML, or as indented code.

mod markers;

use std::ops::Range;

use self::markers::{Effect, End, Marker, Markers, Opaque, opens_with_component, trailing_closer};
use super::tag::Closed;
use crate::config::BuiltInExclusion;
use crate::markup::builder::Builder;
use crate::markup::lines::{CODE_INDENT, Line, indentation, lines, list_marker, plain_lines};
use crate::markup::mapped::{MappedText, ZERO_WIDTH_SPACE};

/// Stands in for either end of a shortcode that holds code. It is long so that no fence in the code closes it.
const FENCE: &str = "~~~~~~~~~~ ";
/// The least indentation that puts a line inside a list item: that of `- `.
const ITEM_INDENT: usize = 2;

struct Unwrapper<'a, 'b> {
    source: &'a str,
    markers: Markers<'a>,
    builder: &'b mut Builder,
    output: MappedText<'static>,
    open: Vec<Wrapper>,
    /// The sum of the open wrappers' insets.
    inset: usize,
    /// Whether the last line at the margin opened a list item, so that deeper lines are no code.
    is_in_list: bool,
    open_opaque: Option<Opaque>,
}

/// A wrapper whose content is being read.
struct Wrapper {
    /// How far its own first line is indented.
    indent: usize,
    /// How much further its content is, once a line of that has been seen.
    inset: Option<usize>,
    end: End,
}

/// The source from `start` on, with blank lines for its wrappers and their content moved to the margin.
pub(super) fn unwrap<'a>(
    source: &'a str,
    start: usize,
    closed: &'a Closed<'a>,
    builder: &mut Builder,
) -> MappedText<'a> {
    let body = &source[start..];
    let markers = Markers::new(source, start, closed);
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
        builder,
        output: MappedText::default(),
        open: Vec::new(),
        inset: 0,
        is_in_list: false,
        open_opaque: None,
    };
    let mut done = start;
    for line in lines(body) {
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
    unwrapper.output
}

impl Unwrapper<'_, '_> {
    /// Copies a line, and returns the offset up to which the source is dealt with.
    fn line(&mut self, line: Line<'_>) -> usize {
        let indent = indentation(line.text);
        let content = line.text.trim();
        let start = line.start + indent;
        let end = line.start + line.text.len();
        if !content.is_empty() {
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
        while self.open.last().is_some_and(|last| last.end == End::AtDedent && indent <= last.indent) {
            self.close();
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
        let reason = match marker.effect {
            Effect::Open(end) => {
                self.open.push(Wrapper { indent: indentation(line.text), inset: None, end });
                BuiltInExclusion::Markup
            }
            Effect::Close => {
                self.close();
                BuiltInExclusion::Markup
            }
            Effect::Alone(reason) => reason,
        };
        self.builder.aside(source.clone(), reason);
        if reason == BuiltInExclusion::Markup {
            self.builder.component(source.clone());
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
        self.copy(kept_indent);
        self.output.fill(filler);
        match trailing_closer(&self.source[start..end]) {
            Some(length) if line.is_prose() => {
                self.copy(start..start + length);
                self.output.fill("\n\n");
                self.builder.aside(start + length..end, BuiltInExclusion::Markup);
                self.builder.component(start + length..end);
                self.close();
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
        let closes_too = content.rfind("{%").is_some_and(|at| at > 0 && Opaque::is_closed_by(&content[at..]));
        if closes_too {
            self.opaque_closer(opaque, content, kept_indent.end);
        } else {
            self.open_opaque = Some(opaque);
            self.copy_opaque(content, kept_indent.end);
        }
        self.output.fill("\n");
    }

    fn opaque_content(&mut self, opaque: Opaque, kept_indent: Range<usize>, content: &str) {
        self.copy(kept_indent.clone());
        if Opaque::is_closed_by(content) {
            self.opaque_closer(opaque, content, kept_indent.end);
        } else {
            self.copy_opaque(content, kept_indent.end);
        }
        self.output.fill("\n");
    }

    fn opaque_closer(&mut self, opaque: Opaque, content: &str, start: usize) {
        self.open_opaque = None;
        match opaque {
            // A closing fence has its line to itself.
            Opaque::Code => self.output.fill(FENCE),
            Opaque::Comment => {
                self.copy_opaque(content, start);
                self.output.fill(" -->");
            }
        }
    }

    /// Copies a trimmed line as if it stood right after its spaces and tabs, which ledgers depend on.
    /// Other white space, such as a no-break space, moves it, and that must not split a character.
    fn copy_opaque(&mut self, content: &str, start: usize) {
        if self.source.is_char_boundary(start + content.len()) {
            self.output.copy(content, start);
        } else {
            let skipped = self.source[start..].find(content).unwrap_or(0);
            self.output.copy(content, start + skipped);
        }
    }

    fn copy(&mut self, source: Range<usize>) {
        self.output.copy(&self.source[source.clone()], source.start);
    }

    fn close(&mut self) {
        if let Some(Wrapper { inset: Some(inset), .. }) = self.open.pop() {
            self.inset -= inset;
        }
    }
}
