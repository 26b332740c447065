//! Whether `.gitignore` files name a path. A machine's own rules never count, or results would differ between machines.

use std::fs;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Kind;

pub const GIT: &str = ".git";
pub const GITIGNORE: &str = ".gitignore";

/// The rules of some folders, the outermost first.
#[derive(Default)]
pub struct Rules(Vec<Level>);

struct Level {
    folder: PathBuf,
    patterns: Gitignore,
    /// Inside a work tree of its own, such as a submodule, the rules further out do not hold.
    is_work_tree: bool,
}

/// Whether the `.gitignore` files from `top` downward name the path, or a folder on the way. It need not exist.
pub fn ignores(top: &Path, path: &Path, kind: Kind) -> bool {
    let mut rules = Rules::default();
    let mut here = top.to_owned();
    path.strip_prefix(top).into_iter().flatten().any(|part| {
        rules.enter(&here);
        here.push(part);
        rules.name(&here, if here == path { kind } else { Kind::Folder })
    })
}

impl Rules {
    /// `text` is that of the folder's `.gitignore`.
    pub fn add(&mut self, folder: &Path, text: &str) {
        self.0.push(Level { folder: folder.to_owned(), patterns: patterns(text), is_work_tree: false });
    }

    /// Takes up the rules of a folder on disk, in place of those of any folder that does not hold it.
    pub fn enter(&mut self, folder: &Path) {
        while self.0.pop_if(|level| !folder.starts_with(&level.folder)).is_some() {}
        // git follows no link to its rules, and a pipe would never end.
        let file = Some(folder.join(GITIGNORE))
            .filter(|file| file.symlink_metadata().is_ok_and(|own| own.is_file()));
        let bytes = file.and_then(|file| fs::read(file).ok()).unwrap_or_default();
        let is_work_tree = folder.join(GIT).exists();
        if is_work_tree || !bytes.is_empty() {
            let patterns = patterns(&encoding_rs::UTF_8.decode(&bytes).0);
            self.0.push(Level { folder: folder.to_owned(), patterns, is_work_tree });
        }
    }

    pub fn are_none(&self) -> bool {
        self.0.iter().all(|level| level.patterns.is_empty())
    }

    /// Whether they name the path itself. The nearest rule that matches decides.
    pub fn name(&self, path: &Path, kind: Kind) -> bool {
        for Level { folder, patterns, is_work_tree } in self.0.iter().rev() {
            let Ok(below) = path.strip_prefix(folder) else { continue };
            let verdict = patterns.matched(below, kind == Kind::Folder);
            if *is_work_tree || !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}

fn patterns(text: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new("");
    for line in text.lines() {
        // To git, a brace is a plain character, and a line that is no pattern matches nothing.
        let plain = line.replace("\\{", "{").replace("\\}", "}").replace('{', "\\{").replace('}', "\\}");
        let _ = builder.add_line(None, &plain);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_rule_of_the_work_tree_decides() {
        let top = tempfile::tempdir().unwrap();
        for (path, text) in [
            (".gitignore", "*.log\nbuilt/\n*.{a,b}\n\\{x\n"),
            ("src/.gitignore", "!own.log\n"),
            ("vendor/.git", ""),
            ("vendor/.gitignore", "*.o\n"),
        ] {
            fs::create_dir_all(top.path().join(path).parent().unwrap()).unwrap();
            fs::write(top.path().join(path), text).unwrap();
        }
        let is_ignored = |path: &str| ignores(top.path(), &top.path().join(path), Kind::File);
        for path in ["src/a.log", "src/built/own.log", "vendor/a.o", "c.{a,b}", "{x"] {
            assert!(is_ignored(path), "{path}");
        }
        for path in ["src/own.log", "built", "vendor/a.log", "c.a"] {
            assert!(!is_ignored(path), "{path}");
        }
    }
}
