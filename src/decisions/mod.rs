//! Decision records, and the rulings in their tables.

mod fields;
mod rulings;
mod status;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
pub use status::Status;

use self::status::Successor;
use crate::config::{Config, Syntax};
use crate::document::Document;
use crate::finding::{Code, Finding, Place, Result, Source};
use crate::inputs::{Ignored, Inputs, Kind};
use crate::path::FilePath;
use crate::text::phrase::list;
use crate::vocabulary::{DecisionId, RulingId};

#[derive(Default)]
pub struct Decisions {
    pub decisions: Vec<Decision>,
    /// The rows of every table, then one for each whole decision.
    pub rulings: Vec<Ruling>,
    /// Every spelling by which a ruling can be cited.
    citable: HashMap<RulingId, usize>,
}

pub struct Decision {
    pub id: DecisionId,
    pub title: String,
    pub status: Status,
    /// Where its status stands, or else its start.
    pub place: Place,
    pub superseded_by: Vec<DecisionId>,
    /// The indices of those of its successors that exist.
    successors: Vec<usize>,
}

pub struct Ruling {
    pub id: RulingId,
    pub decision: usize,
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

pub fn load(config: &Config, inputs: &Inputs) -> Result<(Decisions, Vec<Finding>)> {
    let Some(settings) = &config.decisions else { return Ok(Default::default()) };
    // A folder with no decision yet is fine; a path that names nothing is not.
    let mut paths = match inputs.files().kind(settings.path.as_path()) {
        Some(Kind::Folder) => settings.path.find(inputs.files(), Ignored::Listed)?,
        _ => config.find(inputs, &settings.path, &[], Ignored::Listed)?,
    };
    paths.retain(|path| id_of(path).is_some());
    let sources = paths.iter().map(|path| inputs.required(path)).collect::<Result<Vec<_>>>()?;
    let (mut decisions, mut findings) = (Decisions::default(), Vec::new());
    let mut first_with_id: HashMap<&str, &FilePath> = HashMap::default();
    let mut repeated = HashSet::default();
    for (path, id) in paths.iter().filter_map(|path| Some((path, id_of(path)?))) {
        if let Some(first) = first_with_id.get(id) {
            repeated.insert(id);
            let message = format!("`{first}` has the id `{id}` too, so neither can be cited by it");
            findings.push(Finding::new(Code::DuplicateDecision, Place::File(path.clone()), message));
        }
        first_with_id.entry(id).or_insert(path);
    }
    let successors =
        sources.iter().map(|source| decisions.add(source, &repeated)).collect::<Result<Vec<_>>>()?;
    decisions.link(&paths, successors);
    findings.extend(decisions.cycles());
    Ok((decisions, findings))
}

/// The id that a file has as a decision, if it is one.
pub fn id_of(path: &FilePath) -> Option<&str> {
    let stem = path.stem();
    let start = stem.find(|c: char| c.is_ascii_digit()).filter(|_| path.is_markdown())?;
    let number = stem[start..].split(|c: char| !c.is_ascii_digit()).next()?;
    let name = stem[start + number.len()..].trim_matches(['-', '_']).to_lowercase();
    let is_template =
        number.bytes().all(|digit| digit == b'0') && ["template", "adr-template"].contains(&name.as_str());
    let digits: String = stem.chars().take(10).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let is_dated = (digits.starts_with("00000000") || digits == "0000-00-00")
        && (stem.starts_with("19") || stem.starts_with("20"));
    (!is_template).then(|| if is_dated { stem } else { &stem[..start + number.len()] })
}

/// The number at the end of an id, without leading zeros.
pub fn number_of(id: &str) -> Option<u64> {
    id.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

impl Decisions {
    /// The index of the ruling that is cited so.
    pub fn find(&self, citation: &str) -> Option<usize> {
        self.citable.get(citation).copied()
    }

    pub fn decision_of(&self, ruling: &Ruling) -> &Decision {
        &self.decisions[ruling.decision]
    }

    /// The accepted decisions at the ends of the chains that supersede this one.
    pub fn live_successors(&self, decision: usize) -> Vec<&Decision> {
        let (mut seen, mut live) = (HashSet::from_iter([decision]), Vec::new());
        let mut pending = vec![decision];
        while let Some(index) = pending.pop() {
            let next = &self.decisions[index];
            live.extend((next.status == Status::Accepted).then_some(next));
            pending.extend(next.successors.iter().rev().filter(|successor| seen.insert(**successor)));
        }
        live
    }

    fn add(&mut self, source: &Arc<Source>, repeated: &HashSet<&str>) -> Result<Vec<Successor>> {
        let (document, stem) = (Document::parse(source, Syntax::Markdown)?, source.path().stem());
        let (id, decision) = (id_of(source.path()).unwrap_or(stem), self.decisions.len());
        let name = if repeated.contains(id) { stem } else { id };
        let stated = status::read(source, &document);
        let title =
            document.sections.first().map_or(stem, |section| without_id(&section.heading, id)).to_owned();
        let whole = (
            None,
            source.line_place(document.sections.first().map_or(0, |first| first.start)),
            rulings::outcome(&document, &title),
        );
        let rows =
            rulings::rows(source, &document).into_iter().map(|row| (Some(row.clause), row.place, row.text));
        for (clause, place, text) in rows.chain([whole]) {
            let cited_as = |name: &str| {
                RulingId::from(
                    clause.as_ref().map_or(name.to_owned(), |clause| format!("{name}: {clause}")).as_str(),
                )
            };
            self.citable.extend([name, stem].map(|name| (cited_as(name), self.rulings.len())));
            let extent = if clause.is_some() { Extent::Row } else { Extent::WholeDecision };
            self.rulings.push(Ruling { id: cited_as(name), decision, extent, place, text });
        }
        let place = source.line_place(stated.offset);
        self.decisions.push(Decision {
            id: id.into(),
            title,
            status: stated.status,
            place,
            superseded_by: Vec::new(),
            successors: Vec::new(),
        });
        Ok(stated.successors)
    }

    fn link(&mut self, paths: &[FilePath], successors: Vec<Vec<Successor>>) {
        let by_stem: HashMap<&str, usize> =
            paths.iter().enumerate().map(|(index, path)| (path.stem(), index)).collect();
        let numbered = self
            .decisions
            .iter()
            .enumerate()
            .filter_map(|(index, decision)| Some((number_of(decision.id.as_str())?, index)));
        let by_number: HashMap<u64, usize> = numbered.collect();
        for (index, named) in successors.into_iter().enumerate() {
            for Successor { name, number } in named {
                let found = by_stem.get(name.as_str()).or_else(|| by_number.get(&number?)).copied();
                let id = found.map_or_else(|| name.as_str().into(), |found| self.decisions[found].id.clone());
                let decision = &mut self.decisions[index];
                if !decision.superseded_by.contains(&id) {
                    decision.superseded_by.push(id);
                    decision.successors.extend(found);
                }
            }
        }
    }

    /// One finding for each circle, found by a depth-first walk.
    fn cycles(&self) -> Vec<Finding> {
        let (mut findings, mut seen) = (Vec::new(), vec![false; self.decisions.len()]);
        for start in 0..self.decisions.len() {
            let mut trail =
                Vec::from_iter((!std::mem::replace(&mut seen[start], true)).then_some((start, 0)));
            while let Some((current, tried)) = trail.pop() {
                let Some(&next) = self.decisions[current].successors.get(tried) else { continue };
                trail.push((current, tried + 1));
                if !std::mem::replace(&mut seen[next], true) {
                    trail.push((next, 0));
                } else if let Some(from) = trail.iter().position(|(member, _)| *member == next) {
                    let ids = trail[from..].iter().map(|(member, _)| &self.decisions[*member].id);
                    let message = format!("these decisions supersede each other in a cycle: {}", list(ids));
                    findings.push(Finding::new(
                        Code::SupersessionCycle,
                        self.decisions[current].place.clone(),
                        message,
                    ));
                }
            }
        }
        findings
    }
}

/// A title without the id that opens it: `7. Lids`, `ADR-0007: Lids`.
fn without_id<'a>(heading: &'a str, id: &str) -> &'a str {
    let numbered = ["ADR", "adr"]
        .iter()
        .find_map(|word| heading.strip_prefix(word))
        .unwrap_or(heading)
        .trim_start_matches([' ', '-']);
    let title = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_its_number = numbered[..numbered.len() - title.len()]
        .parse()
        .ok()
        .is_some_and(|number| Some(number) == number_of(id));
    Some(title.trim_start_matches(['.', ':', '-', '–', '—', ' ']))
        .filter(|title| is_its_number && !title.is_empty())
        .unwrap_or(heading)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_come_from_file_names() {
        for (name, id) in [
            ("0059-lids.md", Some("0059")),
            ("ADR-12-lids.MD", Some("ADR-12")),
            ("20240131-lids.md", Some("20240131-lids")),
            ("2024-01-31-lids.md", Some("2024-01-31-lids")),
            ("0000-template.md", None),
            ("README.md", None),
            ("0001-lids.png", None),
        ] {
            assert_eq!(id_of(&FilePath::new(name)), id, "{name}");
        }
    }
}
