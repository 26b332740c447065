//! Decision records, and the rulings in their tables.

mod fields;
mod id;
mod lexicon;
mod line;
mod references;
mod rulings;
mod status;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use self::id::Names;
use self::lexicon::Lexicon;
use self::references::{Directory, Successors};
use self::rulings::Row;
use self::status::Stated;
use crate::base::finding::{Code, Finding, Place, Policy, Result, Source};
use crate::base::index::TiVec;
use crate::base::path::FilePath;
use crate::base::{DecisionId, DecisionIndex, RulingId, RulingIndex};
use crate::config::{Config, Syntax};
use crate::files::{Ignored, Inputs, Kind};
use crate::markup::Document;
pub use id::number_of;
pub use status::{Doubt, Status};

#[derive(Default)]
pub struct Decisions {
    pub decisions: TiVec<DecisionIndex, Decision>,
    /// For each decision, the rows of its tables and then one for the whole of it.
    pub rulings: TiVec<RulingIndex, Ruling>,
    /// Every spelling by which a ruling can be cited.
    citable: HashMap<RulingId, RulingIndex>,
}

pub struct Decision {
    pub id: DecisionId,
    pub title: String,
    pub status: Status,
    /// With a doubt the status is `Other`, unless the record states none.
    pub doubt: Option<Doubt>,
    /// Where its status stands, or else its start.
    pub place: Place,
    pub superseded_by: Vec<DecisionId>,
    /// Those of its successors that exist.
    successors: Vec<DecisionIndex>,
    pub unclear_successors: Vec<UnclearSuccessor>,
    pub document: Document,
}

/// A decision that says it supersedes an accepted one, while its own status is in doubt.
#[derive(Clone)]
pub struct UnclearSuccessor {
    pub id: DecisionId,
    /// Where its status stands, or else its start.
    pub place: Place,
}

pub struct Ruling {
    pub id: RulingId,
    pub decision: DecisionIndex,
    pub extent: Extent,
    pub place: Place,
    /// All that it says, as plain text.
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Row,
    WholeDecision,
}

/// What one file says, before its successors are looked up among the others.
struct Record<'a> {
    file: &'a DecisionFile<'a>,
    source: Arc<Source>,
    title: String,
    title_offset: usize,
    stated: Stated,
    rows: Vec<Row>,
    outcome: Option<String>,
    document: Document,
    unread: Vec<Finding>,
}

pub fn load(config: &Config, inputs: &Inputs) -> Result<(Decisions, Vec<Finding>)> {
    let Some(settings) = &config.decisions else { return Ok(Default::default()) };
    // A folder with no decision yet is fine; a path that names nothing is not.
    let paths = match inputs.kind(settings.path.as_path()) {
        Some(Kind::Folder) => inputs.find(&settings.path, Ignored::Listed)?,
        _ => config.find(inputs, &settings.path, &[], Ignored::Listed)?,
    };
    let root = settings.path.base();
    let (files, others) = sort_files(&paths, &root);
    let lexicon = Lexicon::new(&settings.words);
    let records = files.iter().map(|file| Record::read(file, inputs, &lexicon));
    let records = records.collect::<Result<TiVec<DecisionIndex, _>>>()?;
    let (names, mut findings) = id::names_of_all(&files, &root);
    let names = TiVec::from(names);
    let successors = references::successors(&records, &names, &Directory::new(&files, &root));
    let mut decisions = Decisions::default();
    for ((mut record, names), successors) in records.into_iter().zip(names).zip(successors) {
        let unread = std::mem::take(&mut record.unread);
        let status = decisions.add(record, names, successors);
        // Nobody will edit a decision that has ended, and its rulings would not count.
        if matches!(status, Status::Proposed | Status::Accepted | Status::Other) {
            findings.extend(unread);
        }
    }
    // Opening a file can fail, which must not stop a project that does not ask about it.
    if config.policy(Code::UnreadRuling) != Policy::Allow {
        for path in others {
            findings.extend(rulings::unread_in_other_file(path, config, inputs)?);
        }
    }
    findings.extend(references::cycles(&decisions.decisions));
    Ok((decisions, findings))
}

impl Decisions {
    /// The index of the ruling that is cited so.
    pub fn find(&self, citation: &str) -> Option<RulingIndex> {
        self.citable.get(citation).copied()
    }

    pub fn decision_of(&self, ruling: &Ruling) -> &Decision {
        &self.decisions[ruling.decision]
    }

    /// The accepted decisions at the ends of the chains that supersede this one.
    pub fn live_successors(&self, decision: DecisionIndex) -> Vec<&Decision> {
        references::live(&self.decisions, decision)
    }

    /// Returns its status, which a successor overrides.
    fn add(&mut self, record: Record<'_>, names: Names, successors: Successors) -> Status {
        let decision = self.decisions.next_key();
        for Row { clause, place, text } in &record.rows {
            let id = |name: &String| RulingId::from(format!("{name}: {clause}").as_str());
            let ruling = Ruling {
                id: id(&names.own),
                decision,
                extent: Extent::Row,
                place: place.clone(),
                text: text.clone(),
            };
            self.add_ruling(ruling, names.others.iter().map(id));
        }
        let whole = Ruling {
            id: names.own.as_str().into(),
            decision,
            extent: Extent::WholeDecision,
            place: record.source.line_place(record.title_offset),
            text: record.outcome.as_ref().unwrap_or(&record.title).clone(),
        };
        self.add_ruling(whole, names.others.iter().map(|name| name.as_str().into()));
        let stated = &record.stated;
        let status = if successors.ids.is_empty() { stated.status } else { Status::Superseded };
        self.decisions.push(Decision {
            id: names.id,
            title: record.title.clone(),
            status,
            doubt: stated.doubt.clone().filter(|_| status == stated.status),
            place: record.source.line_place(stated.offset),
            superseded_by: successors.ids,
            successors: successors.existing,
            unclear_successors: successors.unclear,
            document: record.document,
        });
        status
    }

    fn add_ruling(&mut self, ruling: Ruling, other_spellings: impl Iterator<Item = RulingId>) {
        let index = self.rulings.next_key();
        self.citable.insert(ruling.id.clone(), index);
        for spelling in other_spellings {
            self.citable.entry(spelling).or_insert(index);
        }
        self.rulings.push(ruling);
    }
}

impl<'a> Record<'a> {
    fn read(file: &'a DecisionFile<'a>, inputs: &Inputs, lexicon: &Lexicon) -> Result<Self> {
        let source = inputs.required(file.path)?;
        let document = Document::parse(&source, syntax_of(file.path).unwrap_or(Syntax::Markdown))?;
        let first_section = document.sections.first();
        Ok(Self {
            file,
            source,
            title: first_section
                .map_or(file.name, |section| id::without_id(&section.heading, file.id))
                .to_owned(),
            title_offset: first_section.map_or(0, |section| section.start),
            stated: status::read(&document, lexicon),
            rows: rulings::rows(&document),
            outcome: rulings::outcome(&document, lexicon),
            unread: rulings::unread_in_decision(&document),
            document,
        })
    }
}

// Which files are decisions.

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
