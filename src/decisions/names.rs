//! The names by which each decision is cited, where numbers may repeat.

use foldhash::HashMap;

use super::{DecisionFile, id};
use crate::finding::{Code, Finding, Place};
use crate::path::FilePath;
use crate::vocabulary::DecisionId;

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
    let mut short_ids: HashMap<&str, usize> = HashMap::default();
    let mut is_duplicate = vec![false; files.len()];
    let mut findings = Vec::new();
    for (index, its) in spellings.iter().enumerate() {
        for spelling in its.all() {
            let bearers = bearers.entry(spelling).or_default();
            if bearers.last() != Some(&index) {
                bearers.push(index);
            }
        }
        *short_ids.entry(&its.short_id).or_default() += 1;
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
        // Older ledgers cite the last of several files with one name by that name alone.
        let is_last_so_named = bearers[its.name.as_str()].last() == Some(&index);
        let is_citable = |other: &str| is_unique(other) || (other == its.name && is_last_so_named);
        let short_id =
            Some(its.short_id.as_str()).filter(|id| short_ids[id] == 1 && !bearers.contains_key(id));
        let others = its.all().into_iter().filter(|other| other != own && is_citable(other)).chain(short_id);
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
    /// Up to the first number, as older ledgers have it: `ADR-K8` for `ADR-K8S-0012`.
    short_id: String,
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
            short_id: id::in_name(name).unwrap_or(id).to_owned(),
        }
    }

    fn all(&self) -> [&str; 4] {
        [&self.id, &self.name, &self.folder_id, &self.folder_name]
    }
}
