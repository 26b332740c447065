//! Filling the regions of a hand-written file, and leaving every other byte of it as it is.

use super::{Planner, Rendered, out_of_date};
use crate::base::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::config::{PageConfig, Template};
use crate::files::{Newline, Purpose, unify_newlines};
use crate::markup::lines::plain_lines;
use crate::render::region::{self, BadMarker};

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
        let region = match region::locate(host, name) {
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
        region::locate(host, name).map(drop).map_err(|fault| {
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
