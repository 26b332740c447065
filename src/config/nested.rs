//! A folder with a config of its own is another project.

use foldhash::HashSet;

use crate::base::path::FilePath;
use crate::files::CONFIG_FILE;

/// The folders of the projects below this one.
pub struct NestedProjects(HashSet<FilePath>);

impl NestedProjects {
    pub fn among(files: &[FilePath]) -> Self {
        Self(files.iter().filter(|path| path.name() == CONFIG_FILE).map(FilePath::folder).collect())
    }

    pub fn hold(&self, path: &FilePath) -> bool {
        path.folders_above().any(|folder| self.0.contains(&folder))
    }
}
