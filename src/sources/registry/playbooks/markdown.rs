//! A playbook's file, and the README that gives the themes and the order.

use std::sync::Arc;

use crate::base::finding::{Place, Result, Source};
use crate::base::path::FilePath;
use crate::markup::markdown::inline;
use crate::sources::registry::prose::{self, Block, Heading, passages};
use crate::sources::registry::{Playbook, Step};

/// A row whose first cell links to a Markdown file beside the README.
pub(super) struct ReadmeRow {
    pub name: String,
    pub theme: Option<String>,
    pub place: Place,
}

pub(super) fn readme(source: &Arc<Source>) -> Result<Vec<ReadmeRow>> {
    Ok(prose::read(source)?.iter().filter_map(|block| readme_row(source, block)).collect())
}

pub(super) fn playbook(source: &Arc<Source>, theme: Option<String>) -> Result<Playbook> {
    let blocks = prose::read(source)?;
    Ok(Playbook {
        name: source.path().stem().to_owned(),
        file: source.path().clone(),
        theme,
        goal: passages(section(&blocks, "goal")),
        steps: steps(source, section(&blocks, "checks resolved")),
        do_not: passages(section(&blocks, "do not do")),
    })
}

fn readme_row(source: &Arc<Source>, block: &Block<'_>) -> Option<ReadmeRow> {
    let cells = block.cells()?;
    let path = FilePath::new(inline::links(cells.first()?).first()?);
    if !path.is_markdown() || path.name() != path.as_str() {
        return None;
    }
    Some(ReadmeRow {
        name: path.stem().to_owned(),
        theme: cells.get(1).map(|theme| inline::plain(theme)).filter(|theme| !theme.is_empty()),
        place: source.place_of(block.line()?),
    })
}

/// What stands under the first `##` heading with this name. Hyphens in the heading count as spaces.
fn section<'a, 'b>(blocks: &'b [Block<'a>], name: &str) -> &'b [Block<'a>] {
    for section in blocks.chunk_by(|_, next| !next.heading().is_some_and(Heading::opens_section)) {
        if let [Block::Heading(Heading { depth: 2, title, .. }), body @ ..] = section
            && title.replace('-', " ").eq_ignore_ascii_case(name)
        {
            return body;
        }
    }
    &[]
}

/// The steps in a section's first table. Prose and further tables may follow it.
fn steps(source: &Arc<Source>, section: &[Block<'_>]) -> Vec<Step> {
    let is_row_of_dashes = |block: &Block<'_>| block.cells().is_some_and(|cells| cells.is_empty());
    let Some(dashes) = section.iter().position(is_row_of_dashes) else { return Vec::new() };
    let mut steps = Vec::new();
    for (line, cells) in section[dashes + 1..].iter().map_while(|block| block.line().zip(block.cells())) {
        let Some((ids, others)) = cells.split_first() else { continue };
        let text = others.last().unwrap_or(&"").replace("\\|", "|");
        let ids = inline::plain(ids).replace('`', "");
        for id in ids.split(',').map(str::trim).filter(|id| !id.is_empty()) {
            steps.push(Step { check: id.into(), text: text.clone(), place: source.place_of(line) });
        }
    }
    steps
}
