//! Accepting changes of a basis, and the lines that follow for the ledger. A line that does not match stays as it is
//! until a person confirms its part.

use foldhash::{HashMap, HashSet};

use super::Edit;
use crate::base::finding::{Code, Result};
use crate::base::index::TiVec;
use crate::base::phrase::count;
use crate::base::{ClauseIndex, Digest, Text};
use crate::coverage::basis::{Change, Comparer, Detail, Held, Part, State, hints};
use crate::coverage::{Standing, Weight};
use crate::project::Project;
use crate::sources::attachments::Attachments;
use crate::sources::ledger::{Entry, PartKind, PartName, PartRecord, Seal, Stamp};

/// What a person has confirmed in this edit.
#[derive(Default)]
pub(super) struct Confirmed {
    /// Each with its whole basis.
    pub clauses: HashSet<ClauseIndex>,
    changes: HashSet<(Code, Text)>,
    /// Whether new citations and new checks go on record.
    takes_new: bool,
    /// While a file is unread, a citation that seems to be gone may stand in it.
    has_unread_file: bool,
    /// The parts that an earlier ledger shows to have changed. No line is to confirm these.
    withheld: HashSet<PartName>,
}

/// The entries with their lines, and what the ledger is to show of each part.
pub(super) struct Sealed {
    pub entries: TiVec<ClauseIndex, Option<Entry>>,
    pub parts: HashMap<PartName, PartRecord>,
}

struct Sealer<'s> {
    edit: &'s Edit<'s>,
    attachments: &'s Attachments,
    comparer: Comparer<'s>,
    /// The parts that have a line which matches.
    current: HashMap<PartName, Part<'s>>,
    /// Those that have a line which does not.
    outdated: HashSet<PartName>,
}

impl Confirmed {
    pub fn nothing(project: &Project) -> Self {
        Self { has_unread_file: project.first_unread.is_some(), ..Self::default() }
    }
}

impl Edit<'_> {
    /// Returns what it did, if any change answers to the name.
    pub(super) fn accept_changes_named(&mut self, name: &str) -> Option<String> {
        let coverage = self.coverage;
        let changes: Vec<_> =
            coverage.changes.iter().filter(|change| change.answers_to(name, &coverage.basis)).collect();
        changes.iter().for_each(|change| self.accept_change(change));
        let clauses: HashSet<_> = changes.iter().flat_map(|change| &change.at_stake).collect();
        match clauses.len() {
            _ if changes.is_empty() => None,
            0 => Some("recorded as it stands".to_owned()),
            verdicts => Some(format!("confirmed as it stands for {}", count(verdicts, "verdict"))),
        }
    }

    pub(super) fn accept_all_text(&mut self) {
        let changes: Vec<_> =
            self.coverage.changes.iter().filter(|change| change.code == Code::ChangedContext).collect();
        changes.iter().for_each(|change| self.accept_change(change));
        self.report(changes.len(), "change of text", "confirmed");
    }

    /// A renamed heading is one edit, so its clauses' moves are recorded with it.
    fn accept_change(&mut self, change: &Change<'_>) {
        self.confirmed.changes.insert((change.code, change.name.clone()));
        for index in change.at_stake.iter().filter(|_| change.code == Code::ChangedContext) {
            let clause = &self.coverage.clauses[*index];
            if clause.standing == Standing::Moved && clause.doubted_citation.is_none() {
                self.record(*index);
            }
        }
        let ruling = self.sources.decisions.find(&change.name).filter(|_| change.code == Code::ChangedRuling);
        if let Some(ruling) = ruling.filter(|ruling| self.coverage.rulings[*ruling].applied().is_some()) {
            self.record_applied(ruling, None);
        }
    }

    /// For `migrate`: confirms the clauses on today's basis, but leaves the withheld parts pending.
    pub fn confirm_unseen(
        &mut self,
        clauses: impl Iterator<Item = ClauseIndex>,
        withheld: HashSet<PartName>,
    ) {
        let verdicts =
            clauses.filter(|clause| self.confirm(*clause).verdict.disposition.is_verdict()).count();
        self.confirmed.withheld = withheld;
        self.report(verdicts, "verdict", "put on today's basis, of which the old ledger held only a part");
    }

    pub fn accept_new_parts(&mut self) {
        self.confirmed.takes_new = true;
        let clauses =
            || self.coverage.clauses.iter_enumerated().filter(|(_, clause)| !clause.has_pending_wording());
        let citations = clauses()
            .flat_map(|(_, clause)| &clause.basis)
            .filter(|held| held.state == State::NewCitation)
            .count();
        let is_unsealed =
            |index: ClauseIndex| self.entries[index].as_ref().is_some_and(|entry| entry.judged.is_none());
        let derived = clauses().filter(|(index, clause)| {
            clause.standing != Standing::New
                && is_unsealed(*index)
                && clause.given.as_ref().is_some_and(|given| given.is_verdict())
                && clause.basis.iter().all(|held| held.state != State::NewCitation)
        });
        let derived = derived.count();
        let removed = clauses().filter(|(index, _)| self.drops_citations(*index)).filter(|(_, clause)| {
            let is_gone = |stamp: &Stamp| {
                clause.basis.iter().all(|held| held.part.is_none() || held.stamp != Some(stamp))
            };
            let has_verdict = clause.given.as_ref().is_some_and(|given| given.is_verdict());
            clause.entry.is_some_and(|entry| {
                entry
                    .basis
                    .iter()
                    .any(|stamp| (stamp.part.kind == PartKind::Test || !has_verdict) && is_gone(stamp))
            })
        });
        let removed = removed.count();
        self.report(citations, "new citation", "recorded");
        self.report(derived, "derived verdict", "recorded");
        self.report(removed, "removed citation", "dropped");
        let checks = self.coverage.checks.iter().filter(|check| check.is_new());
        self.report(if self.watches_new_checks() { checks.count() } else { 0 }, "new check", "recorded");
    }

    fn watches_new_checks(&self) -> bool {
        !self.sources.standards.standards.is_empty()
    }

    /// Whether the lines of citations that a derived verdict has lost may go.
    fn drops_citations(&self, index: ClauseIndex) -> bool {
        let clause = &self.coverage.clauses[index];
        self.confirmed.takes_new
            && !self.confirmed.has_unread_file
            && clause.verdict().is_some_and(|verdict| !verdict.disposition.is_verdict())
            && clause.evidence.all.iter().all(|cite| cite.weight != Weight::Void)
    }

    pub(super) fn sealed(&self) -> Result<Sealed> {
        let sources = self.sources;
        let names_more = |index: &ClauseIndex| {
            let new = self.entries[*index].as_ref().map(|entry| &entry.verdict);
            new != self.coverage.clauses[*index].verdict()
                && new.is_some_and(|new| new.guards.len() + new.tests.len() + new.depends.len() > 0)
        };
        let reread = self.confirmed.clauses.iter().any(names_more).then(|| {
            let verdicts = self.entries.iter().flatten().map(|entry| &entry.verdict);
            Attachments::load(
                verdicts,
                (&sources.config, &sources.standards, &sources.registry),
                &sources.evidence_files,
                self.inputs,
            )
        });
        let reread = reread.transpose()?;
        let mut sealer = Sealer {
            edit: self,
            attachments: reread.as_ref().unwrap_or(&sources.attachments),
            comparer: Comparer::new(&self.coverage.basis),
            current: HashMap::default(),
            outdated: HashSet::default(),
        };
        let entries = self
            .entries
            .iter_enumerated()
            .map(|(index, entry)| Some(sealer.entry(index, entry.clone()?)))
            .collect();
        Ok(Sealed { entries, parts: sealer.records() })
    }
}

impl<'s> Sealer<'s> {
    fn entry(&mut self, index: ClauseIndex, entry: Entry) -> Entry {
        let Edit { sources, coverage, confirmed, .. } = self.edit;
        let clause = &coverage.clauses[index];
        let is_whole = confirmed.clauses.contains(&index) || clause.entry.is_none();
        let Some(given) = clause.disposition_with(&entry, &sources.config).filter(|given| given.is_verdict())
        else {
            let is_cleared = is_whole || (self.edit.drops_citations(index) && !clause.has_pending_wording());
            return if is_cleared {
                Entry { judged: None, basis: Vec::new(), ..entry }
            } else {
                self.kept(entry)
            };
        };
        let today = Seal { wording: entry.wording.digest(), verdict: entry.verdict.digest(&given) };
        if is_whole {
            let parts = coverage.basis.parts(index, &entry.verdict, &clause.evidence, self.attachments);
            let basis = parts.iter().filter_map(|part| self.line(index, part, today.verdict)).collect();
            return Entry { judged: Some(today), basis, ..entry };
        }
        let is_sealable = entry.judged.is_some() || !clause.has_pending_wording();
        if clause.standing == Standing::Ambiguous || !is_sealable {
            return self.kept(entry);
        }
        let is_all_settled =
            !clause.has_pending_wording() && clause.basis.iter().all(|held| self.is_settled(index, held));
        let Some(seal) = (if is_all_settled { Some(today) } else { entry.judged }) else { return entry };
        let mut basis = Vec::new();
        for held in &clause.basis {
            basis.extend(match (&held.part, held.stamp) {
                (Some(part), _) if self.is_settled(index, held) && held.is_in_basis => {
                    self.line(index, part, seal.verdict)
                }
                _ if self.is_settled(index, held) => None,
                (_, stamp) => {
                    self.outdated.extend(stamp.map(|stamp| stamp.part.clone()));
                    stamp.cloned()
                }
            });
        }
        Entry { judged: Some(seal), basis, ..entry }
    }

    /// Whether the part may go on record as it is today, or its line may go if it has left the basis.
    fn is_settled(&self, index: ClauseIndex, held: &Held<'_>) -> bool {
        let Edit { coverage, confirmed, .. } = self.edit;
        match held.state {
            State::Unjudged | State::Confirmed => true,
            State::Changed => confirmed.changes.contains(&coverage.basis.change_of(held)),
            State::NewCitation => confirmed.takes_new && !coverage.clauses[index].has_pending_wording(),
            State::Unread => held.name().kind == PartKind::Test && self.edit.drops_citations(index),
        }
    }

    fn kept(&mut self, entry: Entry) -> Entry {
        self.outdated.extend(entry.basis.iter().map(|stamp| stamp.part.clone()));
        entry
    }

    fn line(&mut self, index: ClauseIndex, part: &Part<'s>, verdict: Digest) -> Option<Stamp> {
        if self.edit.confirmed.withheld.contains(&part.name) {
            return Some(Stamp { part: part.name.clone(), digest: Digest::default() });
        }
        let stamp = self.comparer.stamp(index, part, verdict)?;
        self.current.entry(part.name.clone()).or_insert_with(|| part.clone());
        Some(stamp)
    }

    /// While any verdict rests on a part as it was, the ledger goes on showing that.
    fn records(mut self) -> HashMap<PartName, PartRecord> {
        let Edit { sources, coverage, confirmed, unattached, rulings, .. } = self.edit;
        self.outdated.extend(
            unattached.iter().flatten().flat_map(|entry| &entry.basis).map(|stamp| stamp.part.clone()),
        );
        for record in rulings {
            let Some(part) =
                sources.decisions.find(record.id.as_str()).map(|index| coverage.basis.ruling(index))
            else {
                continue;
            };
            if record.digest == Some(coverage.basis.digest(&part)) {
                self.current.insert(part.name.clone(), part);
            } else {
                self.outdated.insert(part.name);
            }
        }
        let record = |name: &PartName, lines| {
            let origin = sources.ledger.part(name).and_then(|old| old.origin);
            (name.clone(), PartRecord { name: name.clone(), lines, origin })
        };
        let known = coverage
            .checks
            .iter()
            .filter(|check| self.edit.watches_new_checks() && (confirmed.takes_new || !check.is_new()));
        let mut records: HashMap<_, _> = known
            .map(|joined| record(&PartKind::Check.named(joined.check.id.as_str()), Vec::new()))
            .collect();
        records.extend(self.current.iter().map(|(name, part)| {
            record(name, hints(name.kind, &coverage.basis.passages(part, Detail::Pieces)))
        }));
        let is_shown = |old: &&PartRecord| !old.lines.is_empty() || !self.current.contains_key(&old.name);
        let old = self.outdated.iter().filter_map(|name| sources.ledger.part(name)).filter(is_shown);
        records.extend(old.map(|old| (old.name.clone(), old.clone())));
        records
    }
}
