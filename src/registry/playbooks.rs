//! Playbooks, and the README that gives their themes and order.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Playbook, Reader, Step};
use crate::config::At;
use crate::document::lines::{Line, lines, passages};
use crate::document::markdown::inline;
use crate::finding::{Code, Finding, Result, Source};
use crate::path::FilePath;
use crate::text::spelling::Suggester;
use crate::vocabulary::CheckIndex;

impl Reader<'_> {
    /// Reads the playbooks, and joins them to the checks from `first` on.
    pub(super) fn playbooks(&mut self, folder: &At<FilePath>, first: CheckIndex) -> Result<()> {
        let (indexes, paths): (Vec<_>, Vec<_>) = self
            .markdown_in(folder)?
            .into_iter()
            .partition(|path| path.stem().eq_ignore_ascii_case("readme"));
        let mut listed: HashMap<String, (usize, Option<String>)> = HashMap::default();
        for index in &indexes {
            let source = self.inputs.required(index)?;
            for (name, theme, line) in lines(source.text()).filter_map(listing) {
                if paths.iter().all(|path| path.stem() != name) {
                    self.report(
                        Code::UnknownPlaybook,
                        source.place_of(line),
                        format!("there is no playbook `{name}`"),
                    );
                }
                let position = listed.len();
                listed.entry(name).or_insert((position, theme));
            }
        }
        let cited: HashSet<&str> = self.registry.checks[first..]
            .iter()
            .flat_map(|check| &check.details.playbooks)
            .map(String::as_str)
            .collect();
        let mut playbooks = Vec::new();
        for path in paths.iter().filter(|path| !path.name().starts_with('_')) {
            let playbook = read(
                &self.inputs.required(path)?,
                listed.get(path.stem()).and_then(|(_, theme)| theme.clone()),
            );
            if !playbook.steps.is_empty() || listed.contains_key(path.stem()) || cited.contains(path.stem()) {
                playbooks.push(playbook);
            }
        }
        playbooks
            .sort_by_key(|playbook| listed.get(&playbook.name).map_or(usize::MAX, |(position, _)| *position));
        self.compare_playbooks(&playbooks, first);
        self.registry.playbooks.extend(playbooks);
        Ok(())
    }

    fn compare_playbooks(&mut self, playbooks: &[Playbook], first: CheckIndex) {
        let by_name: HashMap<&str, &Playbook> =
            playbooks.iter().map(|playbook| (playbook.name.as_str(), playbook)).collect();
        let steps =
            || playbooks.iter().flat_map(|playbook| playbook.steps.iter().map(move |step| (playbook, step)));
        let resolved: HashSet<(&str, &str)> =
            steps().map(|(playbook, step)| (playbook.name.as_str(), step.check.as_str())).collect();
        let mut suggester = Suggester::default();
        for check in &self.registry.checks[first..] {
            for name in check
                .details
                .playbooks
                .iter()
                .filter(|name| !resolved.contains(&(name.as_str(), check.id.as_str())))
            {
                self.findings.push(match by_name.get(name.as_str()) {
                    Some(playbook) => {
                        let message =
                            format!("`{}` names the playbook `{name}`, which does not resolve it", check.id);
                        Finding::new(Code::RegistryMismatch, check.place.clone(), message).help(format!(
                            "add a row for it under `Checks resolved` in `{}`, or drop the name here",
                            playbook.file
                        ))
                    }
                    None => Finding::new(
                        Code::UnknownPlaybook,
                        check.place.clone(),
                        format!("`{}` names the playbook `{name}`, which does not exist", check.id),
                    )
                    .help(suggester.suggest(
                        name,
                        playbooks.iter().map(|playbook| playbook.name.as_str()),
                        "write it",
                    )),
                });
            }
        }
        for (playbook, step) in steps() {
            let message = match self.registry.get(step.check.as_str()) {
                Some(check) if check.details.playbooks.contains(&playbook.name) => continue,
                Some(check) => format!(
                    "`{}` resolves `{}`, which does not name it at {}",
                    playbook.name, step.check, check.place
                ),
                None => {
                    format!("`{}` resolves `{}`, which is not in the catalogue", playbook.name, step.check)
                }
            };
            self.findings.push(Finding::new(Code::RegistryMismatch, step.place.clone(), message));
        }
    }
}

/// A README row's playbook and theme, and the row itself.
fn listing(line: Line<'_>) -> Option<(String, Option<String>, &str)> {
    let cells = line.cells()?;
    let path = FilePath::new(inline::links(cells.first()?).first()?);
    let theme = cells.get(1).map(|theme| inline::plain(theme)).filter(|theme| !theme.is_empty());
    (path.is_markdown() && path.name() == path.as_str()).then(|| (path.stem().to_owned(), theme, line.text))
}

fn read(source: &Arc<Source>, theme: Option<String>) -> Playbook {
    let lines: Vec<Line<'_>> = lines(source.text()).collect();
    let section = |name: &str| {
        let is_named = |line: &Line<'_>| {
            line.heading().is_some_and(|(depth, title)| {
                depth == 2 && title.replace('-', " ").eq_ignore_ascii_case(name)
            })
        };
        let mut sections = lines.chunk_by(|_, next| next.heading().is_none_or(|(depth, _)| depth > 2));
        sections.find(|section| is_named(&section[0])).map_or(&[][..], |section| &section[1..])
    };
    // Only the first table: prose and further tables may follow it.
    let body = section("checks resolved")
        .iter()
        .skip_while(|line| line.cells().is_none_or(|cells| !cells.is_empty()))
        .skip(1);
    let rows = body.map_while(|line| Some((line, line.cells()?)));
    let steps = rows.flat_map(|(line, cells)| {
        let ids = inline::plain(cells.first().unwrap_or(&"")).replace('`', "");
        let text = cells.last().filter(|_| cells.len() > 1).unwrap_or(&"").replace("\\|", "|");
        let step =
            |id: &str| Step { check: id.into(), text: text.clone(), place: source.place_of(line.text) };
        ids.split(',').map(str::trim).filter(|id| !id.is_empty()).map(step).collect::<Vec<_>>()
    });
    let (name, file) = (source.path().stem().to_owned(), source.path().clone());
    Playbook {
        name,
        file,
        theme,
        goal: passages(section("goal")),
        steps: steps.collect(),
        do_not: passages(section("do not do")),
    }
}
