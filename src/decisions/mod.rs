//! Decision records, and the rulings in their tables.

mod fields;
mod id;
mod rulings;
mod status;
mod succession;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
pub use id::{id_of, number_of};
pub use status::Status;

use self::rulings::Row;
use self::status::Stated;
use self::succession::{Directory, Successors};
use crate::config::{Config, Syntax};
use crate::document::Document;
use crate::finding::{Code, Finding, Place, Result, Source};
use crate::index::TiVec;
use crate::inputs::{Ignored, Inputs, Kind};
use crate::path::FilePath;
use crate::vocabulary::{DecisionId, DecisionIndex, RulingId, RulingIndex};

#[derive(Default)]
pub struct Decisions {
    pub decisions: TiVec<DecisionIndex, Decision>,
    /// The rows of every table, then one for each whole decision.
    pub rulings: TiVec<RulingIndex, Ruling>,
    /// Every spelling by which a ruling can be cited.
    citable: HashMap<RulingId, RulingIndex>,
}

pub struct Decision {
    pub id: DecisionId,
    pub title: String,
    pub status: Status,
    /// Where its status stands, or else its start.
    pub place: Place,
    pub superseded_by: Vec<DecisionId>,
    /// Those of its successors that exist.
    successors: Vec<DecisionIndex>,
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
    source: &'a Arc<Source>,
    stem: &'a str,
    id: &'a str,
    title: String,
    title_offset: usize,
    stated: Stated,
    rows: Vec<Row>,
    outcome: Option<String>,
}

pub fn load(config: &Config, inputs: &Inputs) -> Result<(Decisions, Vec<Finding>)> {
    let Some(settings) = &config.decisions else { return Ok(Default::default()) };
    // A folder with no decision yet is fine; a path that names nothing is not.
    let mut paths = match inputs.kind(settings.path.as_path()) {
        Some(Kind::Folder) => inputs.find(&settings.path, Ignored::Listed)?,
        _ => config.find(inputs, &settings.path, &[], Ignored::Listed)?,
    };
    paths.retain(|path| id_of(path).is_some());
    let sources = paths.iter().map(|path| inputs.required(path)).collect::<Result<Vec<_>>>()?;
    let records = sources.iter().map(Record::read).collect::<Result<TiVec<DecisionIndex, _>>>()?;
    let (repeated, mut findings) = repeated_ids(&paths);
    let directory = Directory::new(&records);
    let mut decisions = Decisions::default();
    for record in &records {
        let name = if repeated.contains(record.id) { record.stem } else { record.id };
        decisions.add(record, name, directory.resolve(&record.stated.successors));
    }
    findings.extend(succession::cycles(&decisions.decisions));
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
        succession::live(&self.decisions, decision)
    }

    /// Its rulings can be cited by `name`, and also by the stem of its file.
    fn add(&mut self, record: &Record<'_>, name: &str, successors: Successors) {
        let decision = self.decisions.next_key();
        for Row { clause, place, text } in &record.rows {
            let id = format!("{name}: {clause}").as_str().into();
            let ruling =
                Ruling { id, decision, extent: Extent::Row, place: place.clone(), text: text.clone() };
            self.add_ruling(ruling, &format!("{}: {clause}", record.stem));
        }
        let whole = Ruling {
            id: name.into(),
            decision,
            extent: Extent::WholeDecision,
            place: record.source.line_place(record.title_offset),
            text: record.outcome.as_ref().unwrap_or(&record.title).clone(),
        };
        self.add_ruling(whole, record.stem);
        self.decisions.push(Decision {
            id: record.id.into(),
            title: record.title.clone(),
            status: record.stated.status,
            place: record.source.line_place(record.stated.offset),
            superseded_by: successors.ids,
            successors: successors.existing,
        });
    }

    fn add_ruling(&mut self, ruling: Ruling, other_spelling: &str) {
        let index = self.rulings.next_key();
        self.citable.insert(ruling.id.clone(), index);
        self.citable.insert(other_spelling.into(), index);
        self.rulings.push(ruling);
    }
}

impl<'a> Record<'a> {
    fn read(source: &'a Arc<Source>) -> Result<Self> {
        let document = Document::parse(source, Syntax::Markdown)?;
        let stem = source.path().stem();
        let id = id_of(source.path()).unwrap_or(stem);
        let first_section = document.sections.first();
        Ok(Self {
            source,
            stem,
            id,
            title: first_section.map_or(stem, |section| id::without_id(&section.heading, id)).to_owned(),
            title_offset: first_section.map_or(0, |section| section.start),
            stated: status::read(&document),
            rows: rulings::rows(&document),
            outcome: rulings::outcome(&document),
        })
    }
}

/// The ids that several files have, and a finding for each of those files but the first.
fn repeated_ids(paths: &[FilePath]) -> (HashSet<&str>, Vec<Finding>) {
    let mut first_with_id: HashMap<&str, &FilePath> = HashMap::default();
    let mut repeated = HashSet::default();
    let mut findings = Vec::new();
    for path in paths {
        let Some(id) = id_of(path) else { continue };
        if let Some(first) = first_with_id.get(id) {
            repeated.insert(id);
            let message = format!("`{first}` has the id `{id}` too, so neither can be cited by it");
            findings.push(Finding::new(Code::DuplicateDecision, Place::File(path.clone()), message));
        } else {
            first_with_id.insert(id, path);
        }
    }
    (repeated, findings)
}
