//! Generated regions of hand-written files: finding and filling them, and leaving every other byte as it is.

use std::ops::Range;

use super::{Planner, Rendered, out_of_date};
use crate::base::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::config::{PageConfig, Template};
use crate::files::{Newline, Purpose, unify_newlines};
use crate::markup::lines::{lines, plain_lines};
use crate::markup::region::{Edge, MARKER, marker};

/// What is wrong with a region's markers, and on which line.
pub struct BadMarker {
    pub message: String,
    pub line: Option<usize>,
}

/// The lines between a region's two markers. Markers in code fences are examples, and do not count.
pub fn locate(text: &str, name: &str) -> Result<Range<usize>, BadMarker> {
    let fault = |what: &str, line| Err(BadMarker { message: format!("the region `{name}` {what}"), line });
    let mut state = State::Before;
    let mut all = lines(text).zip(1..).peekable();
    while let Some((line, number)) = all.next() {
        let Some((edge, found)) = marker(&line) else { continue };
        if found != name {
            if let State::Inside { .. } = state {
                return fault(&format!("has not ended at this marker of `{found}`"), Some(number));
            }
            continue;
        }
        state = match (state, edge) {
            (State::Before, Edge::Begin) => State::Inside {
                start: all.peek().map_or(text.len(), |(next, _)| next.start),
                marker_line: number,
            },
            (State::Before, Edge::End) => return fault("ends before it begins", Some(number)),
            (State::Inside { start, .. }, Edge::End) => State::After(start..line.start),
            (State::After(_), Edge::End) => return fault("ends a second time", Some(number)),
            (_, Edge::Begin) => return fault("begins a second time", Some(number)),
        };
    }
    match state {
        State::Before => fault("has no markers in this file", None),
        State::Inside { marker_line, .. } => fault("never ends", Some(marker_line)),
        State::After(region) => Ok(region),
    }
}

/// The names of the regions that hold more than white space, as slices of their begin markers.
pub fn filled(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut open = None;
    for line in lines(text) {
        match marker(&line) {
            Some((Edge::Begin, name)) => open = Some((name, line.start + line.text.len())),
            Some((Edge::End, ended)) => {
                if let Some((name, start)) = open.take()
                    && name == ended
                    && !text[start..line.start].trim().is_empty()
                {
                    names.push(name);
                }
            }
            None => {}
        }
    }
    names
}

pub fn has_markers(text: &str) -> bool {
    text.contains(MARKER) && lines(text).any(|line| marker(&line).is_some())
}

/// Where a walk through the file stands to the region.
enum State {
    Before,
    Inside { start: usize, marker_line: usize },
    After(Range<usize>),
}

// Filling the regions of a hand-written file, and leaving every other byte of it as it is.

impl Planner<'_> {
    /// The pages all have the same output.
    pub(super) fn regions(&mut self, pages: &[Rendered<'_>]) -> Result<()> {
        let Some(Rendered { page: first, .. }) = pages.first() else { return Ok(()) };
        let output = &*first.output;
        let existing = self.inputs.consult(output)?;
        if self.inputs.purpose_of(output) == Some(Purpose::Read) {
            return Err(self.is_an_input(first));
        }
        let old = existing.into_text(output)?;
        let mut host = old.text.clone();
        for rendered in pages {
            self.fill(&mut host, rendered)?;
        }
        if !old.holds(&host) {
            self.stale(out_of_date(output, &old.text, &host), old.encode(&host)?);
        }
        Ok(())
    }

    fn fill(&mut self, host: &mut String, Rendered { page, text }: &Rendered<'_>) -> Result<()> {
        let name = page.region.as_deref().map_or("", String::as_str);
        let region = match locate(host, name) {
            Ok(region) => region,
            Err(fault) => {
                self.plan.findings.push(bad_marker(&page.output, host, name, fault));
                return Ok(());
            }
        };
        let before = &host[..region.start];
        let content = indented(&content(page, text), before);
        self.links.page(page, &content, plain_lines(before).count() + 1);
        if unify_newlines(host[region.clone()].to_owned()) != content {
            let marker_ending = &before[before.trim_end_matches(['\r', '\n']).len()..];
            let newline = Newline::of(marker_ending);
            host.replace_range(region, &newline.apply(&content));
        }
        locate(host, name).map(drop).map_err(|fault| {
            let message = format!("once this template has filled it, {}", fault.message);
            let help = "keep markers and unclosed fences out of the template's output";
            Refusal::at(self.config.place(&page.template), message, help)
        })
    }
}

/// Whole lines with LF endings. A built-in page gets the blank lines around it that Prettier would add.
fn content(page: &PageConfig, text: &str) -> String {
    let (padding, body) = match *page.template {
        Template::BuiltIn(_) => ("\n", text.trim_start()),
        Template::File(_) => ("", text),
    };
    let ending = if body.is_empty() || body.ends_with('\n') { "" } else { "\n" };
    unify_newlines(format!("{padding}{body}{ending}{padding}"))
}

/// With the indentation of the marker, which is the last line before it.
fn indented(content: &str, before: &str) -> String {
    let marker = plain_lines(before.trim_end()).last().map_or("", |(_, line)| line);
    let margin = &marker[..marker.len() - marker.trim_start_matches([' ', '\t']).len()];
    content.split_inclusive('\n').flat_map(|line| [if line == "\n" { "" } else { margin }, line]).collect()
}

fn bad_marker(output: &FilePath, host: &str, name: &str, BadMarker { message, line }: BadMarker) -> Finding {
    let source = Source::new(output.clone(), unify_newlines(host.to_owned()));
    let place = line.map_or(Place::File(output.clone()), |line| source.line_place(source.line_start(line)));
    let help = Code::BadMarker.remedy().replace("NAME", name);
    let help =
        if output.has_extension("mdx") { help.replace("<!--", "{/*").replace("-->", "*/}") } else { help };
    Finding::new(Code::BadMarker, place, message).help(help)
}
