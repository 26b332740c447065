//! A project with the documents of another copy of its standard in place of its own.

use std::path::Path;

use super::Earlier;
use crate::config::StandardConfig;
use crate::finding::{Refusal, Result};
use crate::inputs::{Disk, Glob, Ignored, Inputs, Memory};
use crate::path::FilePath;
use crate::project::Project;

/// A file of the copy, and the path that it has in the project.
struct Counterpart {
    theirs: FilePath,
    ours: FilePath,
}

impl Project {
    pub(super) fn with_copy(&self, root: &Disk, path: &Path, name: &str) -> Result<Earlier> {
        let is_folder = path.is_dir();
        let folder = Disk::open(if is_folder { path } else { path.parent().unwrap_or(path) })?;
        let copy = Inputs::new(folder).in_format(self.config().format);
        let mut files = Memory::over(root.clone());
        let mut notes = Vec::new();
        let mut counterparts = Vec::new();
        if is_folder {
            for settings in self.config().standard.iter().filter(|settings| settings.track) {
                let found = self.counterparts(settings, &copy)?;
                if found.is_empty() {
                    notes.push(format!(
                        "`{name}` lacks the standard `{}`, so that is not compared",
                        *settings.path
                    ));
                    continue;
                }
                files = self.documents().filter(|own| settings.matches(own)).fold(files, Memory::hiding);
                counterparts.extend(found);
            }
        } else {
            let theirs = FilePath::new(&path.file_name().unwrap_or_default().to_string_lossy());
            copy.required(&theirs)?;
            counterparts.extend(self.only_document_like(&theirs).map(|ours| Counterpart { theirs, ours }));
        }
        if counterparts.is_empty() {
            let help = "name a file that is called like one of its documents, or a folder that holds them as this one does";
            return Err(Refusal::new(format!("`{name}` is no copy of a standard of this project"), help));
        }
        for Counterpart { theirs, ours } in counterparts {
            files = files.with(ours.as_str(), copy.required(&theirs)?.text());
        }
        Ok(Earlier { project: Self::load(files)?, notes })
    }

    /// The copy may be the whole project, or any folder on the way to the standard's documents.
    fn counterparts(&self, settings: &StandardConfig, copy: &Inputs) -> Result<Vec<Counterpart>> {
        let pattern = settings.path.as_path();
        let base = settings.path.base();
        let folders = [FilePath::default()].into_iter().chain(base.folders_above()).chain([base.clone()]);
        for folder in folders {
            let rest = Glob::or_literal(FilePath::new(pattern.below(&folder).unwrap_or_default()));
            let found = copy.find(&rest, Ignored::Listed)?.into_iter();
            let found = found.map(|theirs| Counterpart { ours: folder.child(theirs.as_str()), theirs });
            let found: Vec<Counterpart> = found.filter(|file| settings.matches(&file.ours)).collect();
            if self.documents().any(|own| found.iter().any(|file| file.ours == *own)) {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    /// The project's only document, or else its only one of this name.
    fn only_document_like(&self, file: &FilePath) -> Option<FilePath> {
        let is_alone = self.documents().count() == 1;
        let alike: Vec<&FilePath> =
            self.documents().filter(|own| is_alone || own.name() == file.name()).collect();
        if let [only] = alike[..] { Some(only.clone()) } else { None }
    }

    fn documents(&self) -> impl Iterator<Item = &FilePath> {
        self.read().standards.documents.iter().map(|document| document.source.path())
    }
}
