//! A folder of playbooks, held against the checks that name them.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::prose::{self, Block, Heading, passages};
use super::reader::RegistryReader;
use super::{Check, Playbook, Step};
use crate::base::CheckIndex;
use crate::base::finding::{Code, Finding, Place, Result, Source};
use crate::base::path::FilePath;
use crate::base::spelling::Suggester;
use crate::config::At;
use crate::markup::markdown::inline;

/// What the README says of a playbook.
struct Listed {
    position: usize,
    theme: Option<String>,
}

impl RegistryReader<'_> {
    /// Reads the playbooks, and joins them to the checks from `first` on.
    pub fn playbooks(&mut self, folder: &At<FilePath>, first: CheckIndex) -> Result<()> {
        let (readmes, paths): (Vec<_>, Vec<_>) = self
            .markdown_in(folder)?
            .into_iter()
            .partition(|path| path.stem().eq_ignore_ascii_case("readme"));
        let listed = self.listed_in(&readmes, &paths)?;
        let cited: HashSet<&str> = self.checks[first..]
            .iter()
            .flat_map(|check| &check.details.playbooks)
            .map(String::as_str)
            .collect();
        let mut playbooks = Vec::new();
        for path in paths.iter().filter(|path| !path.name().starts_with('_')) {
            let listing = listed.get(path.stem());
            let theme = listing.and_then(|listing| listing.theme.clone());
            let playbook = read_playbook(&self.inputs.required(path)?, theme)?;
            // The folder may hold other notes too.
            if !playbook.steps.is_empty() || listing.is_some() || cited.contains(path.stem()) {
                playbooks.push(playbook);
            }
        }
        let unlisted = listed.len();
        playbooks
            .sort_by_key(|playbook| listed.get(&playbook.name).map_or(unlisted, |listing| listing.position));
        self.compare_named_playbooks(&playbooks, first);
        self.compare_resolved_checks(&playbooks);
        self.playbooks.extend(playbooks);
        Ok(())
    }

    fn listed_in(&mut self, readmes: &[FilePath], paths: &[FilePath]) -> Result<HashMap<String, Listed>> {
        let mut listed = HashMap::default();
        for readme in readmes {
            for row in read_readme(&self.inputs.required(readme)?)? {
                if paths.iter().all(|path| path.stem() != row.name) {
                    self.report(
                        Code::UnknownPlaybook,
                        row.place,
                        format!("there is no playbook `{}`", row.name),
                    );
                }
                let position = listed.len();
                listed.entry(row.name).or_insert(Listed { position, theme: row.theme });
            }
        }
        Ok(listed)
    }

    /// Each playbook that a check names has to exist, and to resolve it.
    fn compare_named_playbooks(&mut self, playbooks: &[Playbook], first: CheckIndex) {
        let by_name: HashMap<&str, &Playbook> =
            playbooks.iter().map(|playbook| (playbook.name.as_str(), playbook)).collect();
        let resolved: HashSet<(&str, &str)> =
            steps(playbooks).map(|(name, step)| (name.as_str(), step.check.as_str())).collect();
        let mut suggester = Suggester::default();
        for Check { id, place, details, .. } in &self.checks[first..] {
            for name in &details.playbooks {
                if resolved.contains(&(name.as_str(), id.as_str())) {
                    continue;
                }
                if let Some(Playbook { file, .. }) = by_name.get(name.as_str()) {
                    let message = format!("`{id}` names the playbook `{name}`, which does not resolve it");
                    let help = format!(
                        "add a row for it under `Checks resolved` in `{file}`, or drop the name here"
                    );
                    self.findings
                        .push(Finding::new(Code::RegistryMismatch, place.clone(), message).help(help));
                } else {
                    let message = format!("`{id}` names the playbook `{name}`, which does not exist");
                    let names = playbooks.iter().map(|playbook| playbook.name.as_str());
                    let help = suggester.suggest(name, names, "write it");
                    self.findings
                        .push(Finding::new(Code::UnknownPlaybook, place.clone(), message).help(help));
                }
            }
        }
    }

    /// Each check that a playbook resolves has to exist, and to name it.
    fn compare_resolved_checks(&mut self, playbooks: &[Playbook]) {
        let by_id: HashMap<&str, &Check> =
            self.checks.iter().map(|check| (check.id.as_str(), check)).collect();
        for (name, Step { check: id, place, .. }) in steps(playbooks) {
            let message = match by_id.get(id.as_str()) {
                Some(check) if check.details.playbooks.contains(name) => continue,
                Some(check) => format!("`{name}` resolves `{id}`, which does not name it at {}", check.place),
                None => format!("`{name}` resolves `{id}`, which is not in the catalogue"),
            };
            self.findings.push(Finding::new(Code::RegistryMismatch, place.clone(), message));
        }
    }
}

/// Each step, with the name of its playbook.
fn steps(playbooks: &[Playbook]) -> impl Iterator<Item = (&String, &Step)> {
    playbooks.iter().flat_map(|playbook| playbook.steps.iter().map(|step| (&playbook.name, step)))
}

// A playbook's file, and the README that gives the themes and the order.

/// A row whose first cell links to a Markdown file beside the README.
struct ReadmeRow {
    pub name: String,
    pub theme: Option<String>,
    pub place: Place,
}

fn read_readme(source: &Arc<Source>) -> Result<Vec<ReadmeRow>> {
    Ok(prose::read(source.text()).iter().filter_map(|block| readme_row(source, block)).collect())
}

fn read_playbook(source: &Arc<Source>, theme: Option<String>) -> Result<Playbook> {
    let blocks = prose::read(source.text());
    Ok(Playbook {
        name: source.path().stem().to_owned(),
        file: source.path().clone(),
        theme,
        goal: passages(section(&blocks, "goal")),
        steps: steps_in(source, section(&blocks, "checks resolved")),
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
fn steps_in(source: &Arc<Source>, section: &[Block<'_>]) -> Vec<Step> {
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
