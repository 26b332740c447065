//! Which files are decisions.

use foldhash::HashSet;

use super::id;
use crate::base::path::FilePath;
use crate::config::Syntax;

pub struct DecisionFile<'a> {
    pub path: &'a FilePath,
    /// The file's stem, or the name of the folder whose README it is.
    pub name: &'a str,
    pub id: &'a str,
    /// The folder that holds it beside other decisions.
    pub folder: FilePath,
}

/// The decisions among the files below `root`, and the other files.
pub fn sort_files<'a>(paths: &'a [FilePath], root: &FilePath) -> (Vec<DecisionFile<'a>>, Vec<&'a FilePath>) {
    let folders = decision_folders(paths, root);
    let mut without_readme = folders.clone();
    let mut decisions = Vec::new();
    let mut others = Vec::new();
    for path in paths {
        let is_readme =
            path.is_markdown() && id::is_front_page(path) && without_readme.remove(&path.folder());
        let is_attachment = !is_readme && folders_above(path, root).any(|folder| folders.contains(&folder));
        let name = if is_readme { id::name_of(path) } else { path.stem() };
        let folder = if is_readme { path.folder().folder() } else { path.folder() };
        match id::in_name_with_code(name) {
            Some(id) if syntax_of(path).is_some() && !is_attachment => {
                decisions.push(DecisionFile { path, name, id, folder })
            }
            _ => others.push(path),
        }
    }
    (decisions, others)
}

/// Whether a file could be a decision, to judge by its path alone.
pub fn may_be_decision(path: &FilePath) -> bool {
    syntax_of(path).is_some() && id::in_name(id::name_of(path)).is_some()
}

/// None if no decision is written so.
pub fn syntax_of(path: &FilePath) -> Option<Syntax> {
    Syntax::named_by(path)
        .filter(|syntax| matches!(syntax, Syntax::Markdown | Syntax::Asciidoc | Syntax::Rst))
}

/// The numbered folders with a README. One that holds numbered records is a category, such as `2024/`.
fn decision_folders(paths: &[FilePath], root: &FilePath) -> HashSet<FilePath> {
    let mut folders = HashSet::default();
    let mut categories = HashSet::default();
    for path in paths.iter().filter(|path| path.is_markdown() && id::is_serial(id::name_of(path))) {
        let mut above = folders_above(path, root);
        if id::is_front_page(path) {
            folders.extend(above.next());
        }
        categories.extend(above);
    }
    folders.retain(|folder| !categories.contains(folder));
    folders
}

/// From the inside out, without the root.
fn folders_above(path: &FilePath, root: &FilePath) -> impl Iterator<Item = FilePath> {
    let count = path.below(root).map_or(0, |rest| rest.matches('/').count());
    std::iter::successors(Some(path.folder()), |folder| Some(folder.folder())).take(count)
}
