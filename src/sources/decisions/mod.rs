//! Decision records, and the rulings in their tables.

mod digest;
mod fields;
mod files;
mod id;
mod lexicon;
mod line;
mod names;
mod references;
mod rulings;
mod status;
mod succession;
#[cfg(test)]
mod tests;
mod unread;

use std::sync::Arc;

use foldhash::HashMap;

use self::lexicon::Lexicon;
use self::names::Names;
use self::references::Directory;
use self::rulings::Row;
use self::status::Stated;
use self::succession::Successors;
use crate::base::finding::{Code, Finding, Place, Policy, Result, Source};
use crate::base::index::TiVec;
use crate::base::{DecisionId, DecisionIndex, RulingId, RulingIndex};
use crate::config::{Config, Syntax};
use crate::files::{Ignored, Inputs, Kind};
use crate::markup::Document;
pub use files::{DecisionFile, may_be_decision, sort_files};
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
    /// Of all that a reader sees in a whole decision. A row has none.
    pub digest: Option<String>,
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
    digest: String,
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
    let (names, mut findings) = names::of_all(&files, &root);
    let names = TiVec::from(names);
    let successors = succession::successors(&records, &names, &Directory::new(&files, &root));
    let mut decisions = Decisions::default();
    for ((record, names), successors) in records.into_iter().zip(names).zip(successors) {
        let status = decisions.add(&record, names, successors);
        // Nobody will edit a decision that has ended, and its rulings would not count.
        if matches!(status, Status::Proposed | Status::Accepted | Status::Other) {
            findings.extend(record.unread);
        }
    }
    // Opening a file can fail, which must not stop a project that does not ask about it.
    if config.policy(Code::UnreadRuling) != Policy::Allow {
        for path in others {
            findings.extend(unread::in_other_file(path, config, inputs)?);
        }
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

    /// Returns its status, which a successor overrides.
    fn add(&mut self, record: &Record<'_>, names: Names, successors: Successors) -> Status {
        let decision = self.decisions.next_key();
        for Row { clause, place, text } in &record.rows {
            let id = |name: &String| RulingId::from(format!("{name}: {clause}").as_str());
            let ruling = Ruling {
                id: id(&names.own),
                decision,
                extent: Extent::Row,
                place: place.clone(),
                text: text.clone(),
                digest: None,
            };
            self.add_ruling(ruling, names.others.iter().map(id));
        }
        let whole = Ruling {
            id: names.own.as_str().into(),
            decision,
            extent: Extent::WholeDecision,
            place: record.source.line_place(record.title_offset),
            text: record.outcome.as_ref().unwrap_or(&record.title).clone(),
            digest: Some(record.digest.clone()),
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
        let document = Document::parse(&source, files::syntax_of(file.path).unwrap_or(Syntax::Markdown))?;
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
            digest: digest::of(&document),
            unread: unread::in_decision(&document),
        })
    }
}
