//! Finding a repository's standard, registry and decisions, for `init`.

mod registries;
mod standards;

use crate::base::finding::Result;
use crate::base::path::FilePath;
use crate::config::NestedProjects;
use crate::files::{Ignored, Inputs, Walk};
use crate::sources::decisions;
pub use registries::FoundRegistry;
pub use standards::FoundStandard;

/// The files of a repository.
pub struct Repository<'a> {
    inputs: &'a Inputs,
    /// Vendored ones too, and those that Duvet has downloaded.
    pub all_files: Vec<FilePath>,
    pub own_files: Vec<FilePath>,
    /// Those of its own that lie near its root, the shallowest first.
    paths: Vec<FilePath>,
}

const DUVET: &str = ".duvet";
const NOT_OURS: [&str; 8] =
    ["node_modules", "target", "vendor", "third_party", "fixtures", "testdata", "generated", DUVET];
const DECISION_FOLDERS: [&str; 6] =
    ["adr", "adrs", "decisions", "architecture-decisions", "decision-records", "decision-log"];
/// A project's own documents lie near its root, and the rest of a large tree would be slow to read.
const SEARCH_DEPTH: usize = 8;

impl<'a> Repository<'a> {
    pub fn list(inputs: &'a Inputs) -> Result<Self> {
        let listed = inputs.list(&FilePath::default(), Walk { ignored: Ignored::Skipped, ..Walk::DEEP })?;
        let of_duvet = inputs.list(&FilePath::new(DUVET), Walk::DEEP)?;
        let nested = NestedProjects::among(&listed);
        let is_own =
            |path: &&FilePath| path.parts().all(|part| !NOT_OURS.contains(&part)) && !nested.hold(path);
        let mut paths: Vec<FilePath> = listed.iter().filter(is_own).cloned().collect();
        let own_files = [paths.as_slice(), &of_duvet].concat();
        paths.retain(|path| path.parts().count() <= SEARCH_DEPTH);
        paths.sort_by_key(|path| path.parts().count());
        Ok(Self { inputs, all_files: [of_duvet, listed].concat(), own_files, paths })
    }

    pub fn decisions(&self) -> Option<FilePath> {
        // adr-tools keeps the folder's name in this file.
        if let Ok(Some(file)) = self.inputs.optional(&FilePath::new(".adr-dir")) {
            let stated = FilePath::new(file.text().trim());
            if !stated.as_str().is_empty() && self.inputs.kind(&stated).is_some() {
                return Some(stated);
            }
        }
        self.decision_folders().next()
    }

    /// A folder comes once for each decision in it.
    pub fn decision_folders(&self) -> impl Iterator<Item = FilePath> {
        self.paths.iter().filter_map(folder_of_decision)
    }
}

fn is_decision(path: &FilePath) -> bool {
    folder_of_decision(path).is_some()
}

/// The folder of decisions in which this file is one, perhaps in a category or as a folder's README.
fn folder_of_decision(path: &FilePath) -> Option<FilePath> {
    if !decisions::may_be_decision(path) {
        return None;
    }
    nearest_folder_called(&DECISION_FOLDERS, path)
}

/// `names` are in lower case.
fn nearest_folder_called(names: &[&str], path: &FilePath) -> Option<FilePath> {
    path.folders_above().filter(|folder| names.contains(&folder.name().to_lowercase().as_str())).last()
}
