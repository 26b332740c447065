//! A project with the documents of another copy of its standard in place of its own.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::Earlier;
use crate::base::finding::{Code, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::config::StandardConfig;
use crate::files::{Disk, Glob, Ignored, Inputs, Memory};
use crate::project::Project;
use crate::sources::standard::gather;

/// The documents that the copy has of one standard.
struct Counterparts<'a> {
    settings: &'a StandardConfig,
    /// The project's folder that the copy's stands for.
    folder: FilePath,
    /// Their paths start from there.
    sources: Vec<Arc<Source>>,
}

impl Project {
    pub(super) fn with_copy(&self, root: &Disk, path: &Path, name: &str) -> Result<Earlier> {
        let is_folder = path.is_dir();
        let folder = Disk::open(if is_folder { path } else { path.parent().unwrap_or(path) })?;
        let copy = Inputs::new(folder);
        let mut files = Memory::over(root.clone());
        let mut notes = Vec::new();
        let mut counterparts = Vec::new();
        if is_folder {
            for settings in self.config().standard.iter().filter(|settings| settings.track) {
                let Some(found) = self.counterparts(settings, &copy)? else {
                    notes.push(format!(
                        "`{name}` lacks the standard `{}`, so that is not compared",
                        *settings.path
                    ));
                    continue;
                };
                files = self.documents().filter(|own| settings.matches(own)).fold(files, Memory::hiding);
                counterparts.push(found);
            }
        } else {
            let theirs = FilePath::new(&path.file_name().unwrap_or_default().to_string_lossy());
            counterparts.extend(self.only_counterpart(&copy.required(&theirs)?));
        }
        if counterparts.is_empty() {
            let help = "name a file that is called like one of its documents, or a folder that holds them as this one does";
            return Err(Refusal::new(format!("`{name}` is no copy of a standard of this project"), help));
        }
        for Counterparts { settings, folder, sources } in counterparts {
            // An include that is not taken from the copy would be today's file, and so seem unchanged.
            let mut findings = Vec::new();
            for part in gather(&sources, settings, &copy, &mut findings)? {
                files = files.with(folder.child(part.source.path().as_str()).as_str(), part.source.text());
            }
            for unread in findings.iter().filter(|finding| finding.code == Code::UnreadFile) {
                notes.push(format!("in `{name}`, {}; so that is not compared", unread.message));
            }
        }
        Ok(Earlier { project: Self::load(files)?, notes })
    }

    /// The copy may be the whole project, or any folder on the way to the standard's documents.
    fn counterparts<'a>(
        &self,
        settings: &'a StandardConfig,
        copy: &Inputs,
    ) -> Result<Option<Counterparts<'a>>> {
        let own: HashSet<&FilePath> = self.documents().collect();
        let pattern = settings.path.as_path();
        let base = settings.path.base();
        let folders = [FilePath::default()].into_iter().chain(base.folders_above()).chain([base.clone()]);
        for folder in folders {
            let ours = |theirs: &FilePath| folder.child(theirs.as_str());
            let rest = Glob::or_literal(FilePath::new(pattern.below(&folder).unwrap_or_default()));
            let mut found = copy.find(&rest, Ignored::Listed)?;
            found.retain(|theirs| settings.matches(&ours(theirs)));
            if found.iter().any(|theirs| own.contains(&ours(theirs))) {
                let sources = found.iter().map(|theirs| copy.required(theirs)).collect::<Result<_>>()?;
                return Ok(Some(Counterparts { settings, folder, sources }));
            }
        }
        Ok(None)
    }

    /// A single file stands for the project's only document, or else for its only one of this name.
    fn only_counterpart(&self, theirs: &Arc<Source>) -> Option<Counterparts<'_>> {
        let standards = &self.read().standards;
        let is_alone = standards.documents.len() == 1;
        let documents = standards.documents.iter_enumerated().map(|(index, own)| (index, own.source.path()));
        let alike: Vec<_> =
            documents.filter(|(_, own)| is_alone || own.name() == theirs.path().name()).collect();
        let [(document, ours)] = alike[..] else { return None };
        Some(Counterparts {
            settings: &standards.standard_of(document).settings,
            folder: ours.folder(),
            sources: vec![Source::new(FilePath::new(ours.name()), theirs.text().to_owned())],
        })
    }
}
