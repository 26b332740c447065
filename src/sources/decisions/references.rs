//! The decisions that a line names, by a link or by an id, and so which supersede which.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::id::{self, Key, Names};
use super::lexicon::PREPOSITIONS;
use super::line::{self, Line, Word};
use super::status::Stated;
use super::{Decision, DecisionFile, Record, Status, UnclearSuccessor};
use crate::base::finding::{Code, Finding};
use crate::base::index::{TiSlice, TiVec};
use crate::base::path::FilePath;
use crate::base::phrase::list;
use crate::base::{DecisionId, DecisionIndex};
use crate::sources::decisions;

/// These may stand before an id.
const FILLERS: &[&str] = &["adr", "adrs", "and", "decision", "decisions", "record", "the"];
/// These join the words of one name, such as `kiln/ADR-7.md`.
const JOINERS: [&str; 6] = ["-", "_", ".", "/", "'", "’"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Reference {
    /// A file's stem, a folder's name, or an id.
    pub name: String,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Written,
    /// A link to this path, seen from the folder of the file in which it stands.
    Linked(FilePath),
    /// A link to a web address, which may be that of another project's decision.
    Address,
}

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

/// The decision with which the words open, and those that commas and "and" join to it.
pub(super) fn listed(words: &[Word]) -> Vec<Reference> {
    words
        .chunk_by(|_, next| !next.before.contains([',', '&']) && !next.is(&["and"]))
        .map_while(opening)
        .collect()
}

/// Other words may follow it, such as its title.
fn opening(words: &[Word]) -> Option<Reference> {
    let names = words.chunk_by(|_, next| next.link.is_none() && JOINERS.contains(&&*next.before));
    let mut names = names.skip_while(|name| matches!(name, [word] if word.is(FILLERS)));
    let name = names.next()?;
    if let [Word { link: Some(target), text, .. }, ..] = name {
        return linked(target).or_else(|| opening(&Line::of(text, 0).words));
    }
    let text = line::text(name);
    // "2 earlier drafts" is not ADR-2, and nor is "ADR-2's rule on lids".
    let is_noun = |next: &Word| next.before == " " && !next.is(PREPOSITIONS);
    let is_count = matches!(name, [number] if number.is_number() && !number.text.starts_with('0'))
        && !words.first()?.is(&["adr", "decision"])
        && names.flatten().next().is_some_and(is_noun);
    let path = FilePath::new(&text);
    let name = if is_record(&path) { path.folder().join(path.stem()) } else { path };
    let is_id = id::is_serial(name.name()) && !(is_count || text.contains(['\'', '’']) || id::is_date(&text));
    is_id.then(|| Reference { name: name.as_str().to_owned(), form: Form::Written })
}

fn linked(target: &str) -> Option<Reference> {
    let address = target.split(['#', '?']).next().unwrap_or(target).replace("%20", " ");
    let path = FilePath::new(&address);
    let is_address = address.contains("://");
    // A site's links may lack the extension, but an address that ends in a number is as likely an issue's.
    let name = if is_record(&path) { id::name_of(&path) } else { path.name().trim_end_matches(".html") };
    let is_decision =
        if is_record(&path) { id::in_name(name).is_some() } else { !is_address && id::is_serial(name) };
    let name = is_decision.then(|| name.to_owned())?;
    Some(Reference { name, form: if is_address { Form::Address } else { Form::Linked(path) } })
}

fn is_record(path: &FilePath) -> bool {
    decisions::syntax_of(path).is_some()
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

// Which decisions supersede which.

/// The successors of one decision, each once.
#[derive(Clone, Default)]
pub(super) struct Successors {
    pub ids: Vec<DecisionId>,
    /// Those of them that exist.
    pub existing: Vec<DecisionIndex>,
    /// The decisions that say they supersede it, but whose own status is in doubt.
    pub unclear: Vec<UnclearSuccessor>,
}

/// A decision on the way of a depth-first walk.
struct Step<'a> {
    decision: DecisionIndex,
    untried: std::slice::Iter<'a, DecisionIndex>,
}

/// For each decision, the successors that it names, and then those that name it.
pub(super) fn successors(
    records: &TiSlice<DecisionIndex, Record<'_>>,
    names: &TiSlice<DecisionIndex, Names>,
    directory: &Directory<'_>,
) -> TiVec<DecisionIndex, Successors> {
    let mut all: TiVec<DecisionIndex, Successors> = vec![Successors::default(); records.len()].into();
    let mut seen = HashSet::default();
    let mut unclear = Vec::new();
    let mut add = |older: DecisionIndex, id: DecisionId, newer: Option<DecisionIndex>| {
        if seen.insert((older, id.clone(), newer)) {
            all[older].ids.push(id);
            all[older].existing.extend(newer);
        }
    };
    for (older, record) in records.iter_enumerated() {
        for reference in &record.stated.successors {
            let newer = directory.find(reference, record.file);
            add(
                older,
                newer.map_or_else(|| reference.name.as_str().into(), |newer| names[newer].id.clone()),
                newer,
            );
        }
    }
    for (newer, record) in records.iter_enumerated() {
        let Stated { status, doubt, offset, predecessors, .. } = &record.stated;
        let named = predecessors.iter().filter_map(|reference| directory.find(reference, record.file));
        for older in named.filter(|older| *older != newer) {
            let id = names[newer].id.clone();
            if doubt.is_some() && records[older].stated.status == Status::Accepted {
                let place = record.source.line_place(*offset);
                unclear.push((older, UnclearSuccessor { id: id.clone(), place }));
            }
            // What a decision put out of force does not come back when that decision ends.
            if matches!(status, Status::Accepted | Status::Deprecated | Status::Superseded) {
                add(older, id, Some(newer));
            }
        }
    }
    for (older, successor) in unclear {
        if all[older].unclear.last().is_none_or(|last| last.id != successor.id) {
            all[older].unclear.push(successor);
        }
    }
    all
}

/// The accepted decisions that can be reached from this one through its successors.
pub(super) fn live(decisions: &TiSlice<DecisionIndex, Decision>, start: DecisionIndex) -> Vec<&Decision> {
    let mut live = Vec::new();
    let mut seen = HashSet::from_iter([start]);
    let mut pending = vec![start];
    while let Some(index) = pending.pop() {
        let decision = &decisions[index];
        if decision.status == Status::Accepted {
            live.push(decision);
        }
        for &successor in decision.successors.iter().rev() {
            if seen.insert(successor) {
                pending.push(successor);
            }
        }
    }
    live
}

/// One finding for each cycle.
pub(super) fn cycles(decisions: &TiSlice<DecisionIndex, Decision>) -> Vec<Finding> {
    let step_to = |decision: DecisionIndex| Step { decision, untried: decisions[decision].successors.iter() };
    let mut findings = Vec::new();
    let mut is_seen: TiVec<DecisionIndex, bool> = vec![false; decisions.len()].into();
    for start in decisions.keys() {
        if is_seen[start] {
            continue;
        }
        is_seen[start] = true;
        let mut way = vec![step_to(start)];
        while let Some(step) = way.last_mut() {
            let current = step.decision;
            let Some(&next) = step.untried.next() else {
                way.pop();
                continue;
            };
            if !is_seen[next] {
                is_seen[next] = true;
                way.push(step_to(next));
            } else if let Some(from) = way.iter().position(|step| step.decision == next) {
                let ids = way[from..].iter().map(|step| &decisions[step.decision].id);
                let message = format!("these decisions supersede each other in a cycle: {}", list(ids));
                findings.push(Finding::new(
                    Code::SupersessionCycle,
                    decisions[current].place.clone(),
                    message,
                ));
            }
        }
    }
    findings
}
