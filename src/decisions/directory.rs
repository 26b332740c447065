//! Finding the decision that another one names.

use std::hash::Hash;

use foldhash::HashMap;

use super::DecisionFile;
use super::id::{self, Key};
use super::references::{Form, Reference};
use crate::path::FilePath;
use crate::vocabulary::DecisionIndex;

pub(super) struct Directory<'a> {
    root: &'a FilePath,
    by_name: Register<String>,
    by_key: Register<Key>,
}

/// Decisions by something that several of them may share.
struct Register<K> {
    /// None if several in that folder share it.
    in_folder: HashMap<(FilePath, K), Option<DecisionIndex>>,
    anywhere: HashMap<K, Option<DecisionIndex>>,
}

impl<'a> Directory<'a> {
    pub fn new(files: &[DecisionFile<'_>], root: &'a FilePath) -> Self {
        let mut by_name = Register::new();
        let mut by_key = Register::new();
        for (index, file) in files.iter().enumerate() {
            by_name.add(&file.folder, file.name.to_lowercase(), index.into());
            if let Some(key) = key_in(file.name) {
                by_key.add(&file.folder, key, index.into());
            }
        }
        Self { root, by_name, by_key }
    }

    pub fn find(
        &self,
        Reference { name, form }: &Reference,
        from: &DecisionFile<'_>,
    ) -> Option<DecisionIndex> {
        match form {
            Form::Address => self.by_name.find(&from.folder, name.to_lowercase()),
            Form::Linked(path) => {
                let target = from.path.folder().join(path.as_str());
                let folder =
                    if id::is_front_page(&target) { target.folder().folder() } else { target.folder() };
                // A file that was given a new title keeps its number.
                let renamed = || self.by_key.find_in(&folder, key_in(name)?);
                self.by_name.find(&folder, name.to_lowercase()).or_else(renamed)
            }
            Form::Written => match name.rsplit_once('/') {
                Some((category, name)) => {
                    let folders =
                        [self.root.join(category), from.folder.join(category), FilePath::new(category)];
                    folders.iter().find_map(|folder| {
                        let by_key = || self.by_key.find_in(folder, key_in(name)?);
                        self.by_name.find_in(folder, name.to_lowercase()).or_else(by_key)
                    })
                }
                None => self.find_written(name, from),
            },
        }
    }

    fn find_written(&self, name: &str, from: &DecisionFile<'_>) -> Option<DecisionIndex> {
        let is_bare_id = id::in_name_with_code(name) == Some(name) && key_in(name).is_some();
        if !is_bare_id && let Some(found) = self.by_name.find(&from.folder, name.to_lowercase()) {
            return Some(found);
        }
        let key = key_in(name)?;
        // A number alone means one of the same team, if there is one.
        let of_own_team =
            key_in(from.name).filter(|_| key.code.is_empty()).map(|own| Key { number: key.number, ..own });
        of_own_team.into_iter().chain([key]).find_map(|key| self.by_key.find(&from.folder, key))
    }
}

impl<K: Clone + Eq + Hash> Register<K> {
    fn new() -> Self {
        Self { in_folder: HashMap::default(), anywhere: HashMap::default() }
    }

    fn add(&mut self, folder: &FilePath, key: K, decision: DecisionIndex) {
        self.in_folder
            .entry((folder.clone(), key.clone()))
            .and_modify(|only| *only = None)
            .or_insert(Some(decision));
        self.anywhere.entry(key).and_modify(|only| *only = None).or_insert(Some(decision));
    }

    /// The only one that there is, or else the only one in this folder.
    fn find(&self, folder: &FilePath, key: K) -> Option<DecisionIndex> {
        self.anywhere.get(&key)?.or_else(|| self.find_in(folder, key))
    }

    fn find_in(&self, folder: &FilePath, key: K) -> Option<DecisionIndex> {
        *self.in_folder.get(&(folder.clone(), key))?
    }
}

fn key_in(name: &str) -> Option<Key> {
    Key::of(id::in_name_with_code(name)?)
}
