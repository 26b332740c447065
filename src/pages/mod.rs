//! The pages as they should be, compared with the files as they are. This alone decides what is fresh.

mod orphans;
mod page;
mod part;
pub mod region;
mod verify;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use orphans::has_banner;

use self::region::BadMarker;
use crate::config::{Config, PageConfig, Template};
use crate::coverage::Coverage;
use crate::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::inputs::{Decoded, Inputs, Newline, decode, unify_newlines};
use crate::outputs::Batch;
use crate::path::FilePath;
use crate::template::context::Context;
use crate::template::links::LinkChecker;
use crate::text::diff;

/// What `update` would write, and what `check` would say.
#[derive(Default)]
pub struct Plan {
    /// Each stale file, with its new content.
    pub writes: Vec<(FilePath, Vec<u8>)>,
    pub findings: Vec<Finding>,
}

struct Planner<'a> {
    config: &'a Config,
    inputs: &'a Inputs,
    links: LinkChecker<'a>,
    plan: Plan,
}

pub fn plan(coverage: &Arc<Coverage>, findings: &[Finding], inputs: &Arc<Inputs>) -> Result<Plan> {
    let (config, files) = (&coverage.read.config, inputs.files());
    let context = Context::new(coverage, findings);
    let rendered = config
        .page
        .iter()
        .map(|page| Ok((page, page::render(page, &context, inputs)?)))
        .collect::<Result<Vec<_>>>()?;
    // Only now are the templates among the inputs.
    let sources = protected_paths(config, inputs);
    let mut outputs = BTreeSet::new();
    let mut planner = Planner { config, inputs, links: LinkChecker::new(coverage), plan: Plan::default() };
    for (index, (page, text)) in rendered.iter().enumerate() {
        if rendered[..index].iter().any(|(earlier, _)| *earlier.output == *page.output) {
            continue;
        }
        let real = files.resolve(&page.output);
        planner.refuse_bad_output(page, sources.contains(&real), !outputs.insert(real))?;
        match page.region {
            None => planner.whole_file(page, text)?,
            Some(_) => planner
                .regions(&page.output, rendered.iter().filter(|(other, _)| *other.output == *page.output))?,
        }
    }
    let Planner { mut plan, mut links, .. } = planner;
    plan.findings.append(&mut links.findings);
    plan.findings.extend(orphans::find(config, files, &sources, &outputs)?);
    Ok(plan)
}

/// The real paths that no output may take: all that was read, and the ledger even before it exists.
pub fn protected_paths(config: &Config, inputs: &Inputs) -> BTreeSet<FilePath> {
    let mut paths = inputs.resolved_paths();
    paths.insert(inputs.files().resolve(&config.ledger_path()));
    paths
}

impl Planner<'_> {
    fn refuse_bad_output(&self, page: &PageConfig, is_read: bool, is_taken: bool) -> Result<()> {
        let (output, place) = (&*page.output, self.config.place(&page.output));
        Batch::refuse_outside(self.inputs.files(), output).map_err(|refusal| refusal.or_at(place.clone()))?;
        // A glob would take the page for a standard as soon as it exists.
        let would_be_read = self.config.standard.iter().any(|standard| {
            standard.path.matches(output) && !standard.skip.iter().any(|skip| skip.matches(output))
        });
        let cause = match (is_read || would_be_read, is_taken) {
            (true, _) => "is also an input",
            (false, true) => "is, through a link, the output of another page",
            (false, false) => return Ok(()),
        };
        Err(Refusal::at(
            place,
            format!("the output `{output}` {cause}"),
            "write the page to a file of its own",
        ))
    }

    fn whole_file(&mut self, page: &PageConfig, text: &str) -> Result<()> {
        let output = &*page.output;
        self.verify(page, text, 1);
        let Some(bytes) = self.inputs.files().read(output)? else {
            self.stale(
                output,
                Place::File(output.clone()),
                format!("`{output}` has not been generated yet"),
                None,
                text.into(),
            );
            return Ok(());
        };
        if bytes != text.as_bytes() {
            let old = decode(bytes).unwrap_or_default();
            if is_hand_written(&old.text, text) {
                let help =
                    "to fill only a part of it, give the page a `region`; to replace it, delete it first";
                return Err(Refusal::at(
                    self.config.place(&page.output),
                    format!("`{output}` looks hand-written, and would be lost"),
                    help,
                ));
            }
            let new = old.rewrite(&unify_newlines(text.to_owned()));
            self.compare(output, old.text, text.to_owned(), new);
        }
        Ok(())
    }

    fn regions<'p>(
        &mut self,
        output: &FilePath,
        pages: impl Iterator<Item = &'p (&'p PageConfig, String)>,
    ) -> Result<()> {
        let bytes = self.inputs.files().read(output)?.unwrap_or_default();
        let refuse =
            |cause: &str, help| Refusal::at(Place::File(output.clone()), format!("`{output}` {cause}"), help);
        let Decoded { text: old, encoding } =
            decode(bytes).ok_or_else(|| refuse("holds binary data", "name a text file"))?;
        let mut new = old.clone();
        for (page, text) in pages {
            let name = page.region.as_deref().map_or("", String::as_str);
            let region = match region::locate(&new, name) {
                Ok(region) => region,
                Err(fault) => {
                    self.bad_marker(output, &new, name, fault);
                    continue;
                }
            };
            let padding = if matches!(*page.template, Template::BuiltIn(_)) { "\n" } else { "" };
            let body = if padding.is_empty() { text.as_str() } else { text.trim_start() };
            let ending = if body.is_empty() || body.ends_with('\n') { "" } else { "\n" };
            let content = unify_newlines(format!("{padding}{body}{ending}{padding}"));
            self.verify(
                page,
                &content,
                crate::document::lines::plain_lines(&new[..region.start]).count() + 1,
            );
            if unify_newlines(new[region.clone()].to_owned()) != content {
                let newline = Newline::of(
                    &new[..region.start][new[..region.start].trim_end_matches(['\r', '\n']).len()..],
                );
                new.replace_range(region, &newline.apply(&content));
            }
            if let Err(BadMarker { message, .. }) = region::locate(&new, name) {
                let help = "keep markers and unclosed fences out of the template's output";
                return Err(Refusal::at(
                    self.config.place(&page.template),
                    format!("once this template has filled it, {message}"),
                    help,
                ));
            }
        }
        let encoded = encoding
            .encode(new.clone())
            .ok_or_else(|| refuse("is in Windows-1252, which cannot hold its region", "save it as UTF-8"))?;
        self.compare(output, old, new, encoded);
        Ok(())
    }

    /// Line endings are no drift.
    fn compare(&mut self, output: &FilePath, old: String, new: String, content: Vec<u8>) {
        let (old, new) = (unify_newlines(old), unify_newlines(new));
        if old != new {
            let line = 1 + old.lines().zip(new.lines()).take_while(|(before, after)| before == after).count();
            let place = Place::Line(output.clone(), line.min(old.lines().count().max(1)));
            self.stale(
                output,
                place,
                format!("`{output}` is out of date"),
                Some(diff::lines(&old, &new)),
                content,
            );
        }
    }

    fn stale(
        &mut self,
        output: &FilePath,
        place: Place,
        message: String,
        diff: Option<String>,
        content: Vec<u8>,
    ) {
        let mut finding = Finding::new(Code::StalePage, place, message)
            .help(format!("run `{}`", self.config.regenerate_command()));
        finding.diff = diff;
        self.plan.findings.push(finding);
        self.plan.writes.push((output.clone(), content));
    }

    fn bad_marker(
        &mut self,
        output: &FilePath,
        text: &str,
        name: &str,
        BadMarker { message, line }: BadMarker,
    ) {
        let source = Source::new(output.clone(), unify_newlines(text.to_owned()));
        let place =
            line.map_or(Place::File(output.clone()), |line| source.line_place(source.line_start(line)));
        self.plan.findings.push(
            Finding::new(Code::BadMarker, place, message)
                .help(Code::BadMarker.remedy().replace("NAME", name)),
        );
    }

    fn verify(&mut self, page: &PageConfig, text: &str, first_line: usize) {
        if matches!(*page.template, Template::File(_)) {
            verify::links(text, &page.output, first_line, &mut self.links);
        }
    }
}

/// A damaged page is simply written again, and so is one that another tool generated.
fn is_hand_written(old: &str, new: &str) -> bool {
    let head: String = old.chars().take(2_000).flat_map(char::to_lowercase).collect();
    let is_prose =
        old.lines().filter(|line| !line.trim().is_empty()).nth(2).is_some() && !old.contains("<<<<<<<");
    (region::has_markers(old) && !region::has_markers(new))
        || (has_banner(new) && is_prose && !head.contains("generated"))
}
