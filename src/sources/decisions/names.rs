//! The names by which each decision is cited, where numbers may repeat.

use foldhash::HashMap;

use super::DecisionFile;
use crate::base::DecisionId;
use crate::base::finding::{Code, Finding, Place};
use crate::base::path::FilePath;

pub(super) struct Names {
    pub id: DecisionId,
    /// The one that the ledger and the pages use.
    pub own: String,
    /// The further ones by which it can be cited.
    pub others: Vec<String>,
}

/// Also returns a finding for each decision whose id an earlier one in its folder has.
pub(super) fn of_all(files: &[DecisionFile<'_>], root: &FilePath) -> (Vec<Names>, Vec<Finding>) {
    let spellings: Vec<Spellings> = files.iter().map(|file| Spellings::of(file, root)).collect();
    let mut bearers: HashMap<&str, Vec<usize>> = HashMap::default();
    let mut first_in_folder: HashMap<&str, usize> = HashMap::default();
    let mut is_duplicate = vec![false; files.len()];
    let mut findings = Vec::new();
    for (index, its) in spellings.iter().enumerate() {
        for spelling in its.all() {
            let bearers = bearers.entry(spelling).or_default();
            if bearers.last() != Some(&index) {
                bearers.push(index);
            }
        }
        let first = *first_in_folder.entry(&its.folder_id).or_insert(index);
        if first != index {
            is_duplicate[first] = true;
            is_duplicate[index] = true;
            let message =
                format!("`{}` has the id `{}` too, so neither can be cited by it", files[first].path, its.id);
            findings.push(Finding::new(
                Code::DuplicateDecision,
                Place::File(files[index].path.clone()),
                message,
            ));
        }
    }
    let is_unique = |spelling: &str| bearers[spelling].len() == 1;
    // Once categories number their own, a number that is still unique will not stay so.
    let is_numbered_by_folder =
        spellings.iter().zip(&is_duplicate).any(|(its, twice)| !twice && !is_unique(&its.id));
    let names = spellings.iter().enumerate().map(|(index, its)| {
        let (id, own) = if is_duplicate[index] {
            (&its.id, if is_unique(&its.name) { &its.name } else { &its.folder_name })
        } else if is_numbered_by_folder {
            (&its.folder_id, &its.folder_id)
        } else {
            (&its.id, &its.id)
        };
        let others = its.all().into_iter().filter(|other| other != own && is_unique(other));
        Names { id: id.as_str().into(), own: own.clone(), others: others.map(str::to_owned).collect() }
    });
    (names.collect(), findings)
}

/// `0001`, `0001-lids`, `kiln/0001` and `kiln/0001-lids`.
struct Spellings {
    id: String,
    name: String,
    folder_id: String,
    folder_name: String,
}

impl Spellings {
    fn of(DecisionFile { name, id, folder, .. }: &DecisionFile<'_>, root: &FilePath) -> Self {
        let category = folder.below(root).filter(|category| !category.is_empty());
        let in_folder =
            |last: &str| category.map_or_else(|| last.to_owned(), |category| format!("{category}/{last}"));
        Self {
            id: (*id).to_owned(),
            name: (*name).to_owned(),
            folder_id: in_folder(id),
            folder_name: in_folder(name),
        }
    }

    fn all(&self) -> [&str; 4] {
        [&self.id, &self.name, &self.folder_id, &self.folder_name]
    }
}
