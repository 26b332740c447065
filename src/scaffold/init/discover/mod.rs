//! Finding a repository's standard, registry and decisions, for `init`.

mod registries;
mod standards;

pub use self::registries::FoundRegistry;
pub use self::standards::FoundStandard;
use crate::finding::Result;
use crate::inputs::{Ignored, Inputs, Walk};
use crate::path::FilePath;
use crate::{config, decisions};

/// The files of a repository that are its own.
pub struct Repository<'a> {
    inputs: &'a Inputs,
    /// The shallowest first.
    paths: Vec<FilePath>,
}

const NOT_OURS: [&str; 8] =
    ["node_modules", "target", "vendor", "third_party", "fixtures", "testdata", "generated", ".duvet"];
const DECISION_FOLDERS: [&str; 6] =
    ["adr", "adrs", "decisions", "architecture-decisions", "decision-records", "decision-log"];
/// A project's own documents lie near its root, and the rest of a large tree would be slow to read.
const SEARCH_DEPTH: usize = 8;

impl<'a> Repository<'a> {
    pub fn list(inputs: &'a Inputs) -> Result<Self> {
        let mut paths =
            inputs.list(&FilePath::default(), Walk { depth: SEARCH_DEPTH, ignored: Ignored::Skipped })?;
        // A folder with a config of its own is another project.
        let nested: Vec<FilePath> =
            paths.iter().filter(|path| path.name() == config::FILE_NAME).map(FilePath::folder).collect();
        paths.retain(|path| {
            path.parts().all(|part| !NOT_OURS.contains(&part))
                && nested.iter().all(|other| path.below(other).is_none())
        });
        paths.sort_by_key(|path| path.parts().count());
        Ok(Self { inputs, paths })
    }

    pub fn decisions(&self) -> Option<FilePath> {
        // adr-tools keeps the folder's name in this file.
        if let Ok(Some(file)) = self.inputs.optional(&FilePath::new(".adr-dir")) {
            let stated = FilePath::new(file.text().trim());
            if self.inputs.kind(&stated).is_some() {
                return Some(stated);
            }
        }
        self.paths.iter().find_map(folder_of_decision)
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
    let above = std::iter::successors(Some(path.folder()), |folder| Some(folder.folder()));
    let mut above = above.take_while(|folder| !folder.name().is_empty());
    above.find(|folder| DECISION_FOLDERS.contains(&folder.name().to_lowercase().as_str()))
}
