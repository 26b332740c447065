//! Whether `.gitignore` files name a path. A machine's own rules never count, or results would differ between machines.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Kind;
use crate::base::path::FilePath;

pub const CONFIG_FILE: &str = ".gitignore";

/// The rules of some folders, the outermost first. All paths start from one folder.
#[derive(Default)]
pub struct Rules(Vec<(FilePath, Gitignore)>);

impl Rules {
    /// `text` is that of the folder's `.gitignore`.
    pub fn add(&mut self, folder: FilePath, text: &str) {
        let mut builder = GitignoreBuilder::new("");
        // git passes over a line that is no pattern, too.
        text.lines().for_each(|line| drop(builder.add_line(None, line)));
        self.0.extend(builder.build().ok().map(|rules| (folder, rules)));
    }

    /// Whether they name the path, or a folder between `start` and it.
    pub fn ignore(&self, path: &FilePath, kind: Kind, start: &FilePath) -> bool {
        let mut folders = path.folders_above().filter(|folder| folder.below(start).is_some());
        folders.any(|folder| self.name(&folder, Kind::Folder)) || self.name(path, kind)
    }

    /// The nearest rule that matches decides.
    fn name(&self, path: &FilePath, kind: Kind) -> bool {
        let nearest_first = self.0.iter().rev();
        let mut verdicts = nearest_first
            .filter_map(|(folder, rules)| Some(rules.matched(path.below(folder)?, kind == Kind::Folder)));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}
