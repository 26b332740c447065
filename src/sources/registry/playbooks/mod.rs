//! A folder of playbooks, held against the checks that name them.

mod markdown;

use foldhash::{HashMap, HashSet};

use super::reader::Reader;
use super::{Check, Playbook, Step};
use crate::base::CheckIndex;
use crate::base::finding::{Code, Finding, Result};
use crate::base::path::FilePath;
use crate::base::text::spelling::Suggester;
use crate::config::At;

/// What the README says of a playbook.
struct Listed {
    position: usize,
    theme: Option<String>,
}

impl Reader<'_> {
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
            let playbook = markdown::playbook(&self.inputs.required(path)?, theme)?;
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
            for row in markdown::readme(&self.inputs.required(readme)?)? {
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
