//! The join: today's clauses, matched to the ledger's entries, the checks, the rulings and the evidence.
//! It borrows what was read, and reads nothing itself.

pub mod basis;
mod citations;
pub mod demotions;
mod implementations;
mod join;
mod names;
pub mod pairing;
pub mod quotes;
pub mod results;
pub mod rules;

use std::ops::Range;
use std::sync::Arc;

use self::basis::{Basis, Change, Held, Part, State};
use self::join::Candidate;
use self::pairing::{Pairing, Side};
use crate::base::finding::{Code, Finding, Fix, Place, Refusal, Remedy, Source};
use crate::base::index::TiVec;
use crate::base::{
    CheckId, CheckIndex, ClauseId, ClauseIndex, Disposition, EntryIndex, ExclusionIndex, Label, RulingIndex,
    spelling,
};
use crate::config::{BoundKind, Config, Counted, Keywords};
use crate::sources::Sources;
use crate::sources::decisions::{Decision, Decisions, Ruling, Status};
use crate::sources::evidence::Annotation;
use crate::sources::ledger::{Entry, PartKind, RulingRecord, Verdict};
use crate::sources::registry::{Check, Registry};
use crate::sources::standard::Clause;
pub use citations::{Cite, Cited, Weight};
pub use implementations::Judgement;
pub use names::{LabelKey, Names};

pub struct Coverage<'a> {
    pub clauses: TiVec<ClauseIndex, JoinedClause<'a>>,
    pub checks: TiVec<CheckIndex, JoinedCheck<'a>>,
    pub rulings: TiVec<RulingIndex, JoinedRuling<'a>>,
    pub citations: Vec<Citation<'a>>,
    /// The entries whose clauses are gone.
    pub stale_entries: Vec<&'a Entry>,
    /// For each of the ledger's `[[excluded]]` records, the exclusion that it stands for today.
    pub recorded_exclusions: Vec<Option<ExclusionIndex>>,
    pub new_exclusions: Vec<ExclusionIndex>,
    pub pairing: Pairing<EntryIndex>,
    pub basis: Basis<'a>,
    /// What has changed under the verdicts.
    pub changes: Vec<Change<'a>>,
    pub names: Names,
    config: &'a Config,
    registry: &'a Registry,
    decisions: &'a Decisions,
}

pub struct JoinedClause<'a> {
    pub id: ClauseId,
    pub clause: &'a Clause,
    pub source: &'a Arc<Source>,
    pub standing: Standing,
    /// None only for a new clause.
    pub entry: Option<&'a Entry>,
    /// The one that counts. None while it is pending.
    pub disposition: Option<Disposition>,
    /// The one that it was given at today's wording, even if that is in doubt.
    pub given: Option<Disposition>,
    /// The codes of the findings that keep it pending.
    pub doubts: Vec<Code>,
    pub evidence: Cited<'a>,
    /// All that a verdict on it rests on, besides its wording.
    pub basis: Vec<Held<'a>>,
    /// Those that its standard tracks.
    pub keywords: &'a Keywords,
    pub tags: Vec<&'a str>,
    /// If its label has changed, a citation of the old or the new one.
    pub doubted_citation: Option<&'a Annotation>,
    pub implementations: Vec<Judgement<'a>>,
}

/// How a clause stands to the ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Current,
    Moved,
    Changed,
    /// One of identical twins, of which another has gone.
    Ambiguous,
    New,
}

pub struct JoinedCheck<'a> {
    pub check: &'a Check,
    /// Those that cite it.
    pub clauses: Vec<ClauseIndex>,
    /// Whether the ledger has seen it.
    is_known: bool,
}

pub struct JoinedRuling<'a> {
    pub ruling: &'a Ruling,
    pub decision: &'a Decision,
    /// Those that carry it.
    pub clauses: Vec<ClauseIndex>,
    /// Of its being applied. A merge can leave more than one.
    pub records: Vec<&'a RulingRecord>,
}

pub struct Citation<'a> {
    pub annotation: &'a Annotation,
    pub clauses: Vec<ClauseIndex>,
    /// The source of the standard that it quotes.
    span: Option<Range<usize>>,
    /// The standard's words, if the quote is one character off.
    pub correct_words: Option<String>,
    /// Whether its quote may mean something else, so that it counts for none of its clauses.
    pub is_doubtful: bool,
}

/// What an id on the command line can name.
#[derive(Clone, Copy)]
pub enum Named {
    Clause(ClauseIndex),
    Check(CheckIndex),
    Ruling(RulingIndex),
}

self_cell::self_cell! {
    /// The sources and their join as one value, for a template, which cannot borrow.
    struct Cell {
        owner: Sources,
        #[covariant]
        dependent: Coverage,
    }
}

/// A handle on some sources and their join, which is cheap to clone.
#[derive(Clone)]
pub struct Joined(Arc<Cell>);

impl Joined {
    /// Joins the sources, and holds the result to the [`rules`], but for those of the gate.
    pub fn new(sources: Sources) -> (Self, Vec<Finding>) {
        let mut findings = Vec::new();
        let cell = Cell::new(sources, |sources| {
            let mut coverage = join::join(sources, &mut findings);
            findings.extend(rules::all(sources, &coverage));
            coverage.withhold(&findings);
            coverage
        });
        (Self(Arc::new(cell)), findings)
    }

    /// The join of some files in memory, with its findings.
    #[cfg(test)]
    pub fn of(files: &[(&str, &str)]) -> (Self, Vec<Finding>, crate::files::Inputs) {
        let files =
            files.iter().fold(crate::files::Memory::default(), |files, (path, text)| files.with(path, *text));
        let mut inputs = crate::files::Inputs::new(files);
        let (sources, _) = Sources::load(Config::load(&mut inputs).unwrap(), &inputs).unwrap();
        let (joined, findings) = Self::new(sources);
        (joined, findings, inputs)
    }

    pub fn sources(&self) -> &Sources {
        self.0.borrow_owner()
    }

    pub fn coverage(&self) -> &Coverage<'_> {
        self.0.borrow_dependent()
    }
}

impl<'a> Coverage<'a> {
    /// Makes each verdict that is in doubt pending. This comes before any level, so no config can undo it.
    fn withhold(&mut self, findings: &[Finding]) {
        let of_findings =
            findings.iter().flat_map(|finding| finding.at_stake.iter().map(|clause| (*clause, finding.code)));
        let faulty = self
            .checks
            .iter()
            .filter_map(|joined| Some((joined, *self.registry.faulty.get(&joined.check.id)?)));
        let of_registry =
            faulty.flat_map(|(joined, code)| joined.clauses.iter().map(move |clause| (*clause, code)));
        for (index, code) in of_findings.chain(of_registry) {
            let clause = &mut self.clauses[index];
            if clause.given.as_ref().is_none_or(Disposition::is_verdict) && !clause.doubts.contains(&code) {
                clause.disposition = None;
                clause.doubts.push(code);
            }
        }
    }

    pub fn position(&self, id: &str) -> Option<ClauseIndex> {
        self.names.with_id(id)
    }

    /// The clause with this id, or else those with this label.
    pub fn clauses_named(&self, name: &str) -> &[ClauseIndex] {
        self.names.clauses(name)
    }

    /// The clauses that the headline, the ceilings and the floors count.
    pub fn gated(&self) -> impl Iterator<Item = &JoinedClause<'a>> {
        let level = self.config.gate_level;
        self.clauses.iter().filter(move |joined| level.is_none_or(|level| joined.clause.strength >= level))
    }

    pub fn clause(&self, id: &str) -> Option<&JoinedClause<'a>> {
        self.position(id).map(|index| &self.clauses[index])
    }

    pub fn check(&self, id: &str) -> Option<&JoinedCheck<'a>> {
        self.registry.position(id).map(|index| &self.checks[index])
    }

    pub fn ruling(&self, id: &str) -> Option<&JoinedRuling<'a>> {
        self.decisions.find(id).map(|index| &self.rulings[index])
    }

    /// The clauses that a ceiling or a floor is held against. A pending verdict lifts no floor, but stays under its
    /// ceiling, since it may come back.
    pub fn count_of(&self, kind: BoundKind, counted: &Counted) -> usize {
        let dispositions = self.gated().filter_map(|clause| match kind {
            BoundKind::Floor => clause.disposition.as_ref(),
            BoundKind::Ceiling => clause.given.as_ref().or_else(|| {
                let kept = &clause.verdict()?.disposition;
                kept.is_verdict().then_some(kept)
            }),
        });
        dispositions.filter(|disposition| counted.includes(disposition)).count()
    }

    /// Everything that the id names. One id may be both a clause's and a check's.
    pub fn named(&self, id: &str) -> Vec<Named> {
        let clauses = self.clauses_named(id).iter().copied().map(Named::Clause);
        let check = self.registry.position(id).map(Named::Check);
        let ruling = self.decisions.find(id).map(Named::Ruling);
        clauses.chain(check).chain(ruling).collect()
    }

    /// The parts of every clause's basis. One that several rest on comes once for each.
    pub fn parts(&self) -> impl Iterator<Item = &Part<'a>> {
        self.clauses.iter().flat_map(|clause| &clause.basis).filter_map(|held| held.part.as_ref())
    }

    /// Whether `accept` would know a part by this name, had it changed.
    pub fn has_part(&self, name: &str) -> bool {
        self.basis.section_named(name).is_some()
            || self.clauses.iter().flat_map(|clause| &clause.basis).any(|held| held.name().answers_to(name))
    }

    /// The refusal of an id that names nothing.
    pub fn unknown_id(&self, id: &str) -> Refusal {
        let stale = self.stale_entries.iter().map(|entry| entry.id.as_str());
        if stale.clone().any(|stale| stale == id) {
            let help = Remedy::offer("drop its entry with", Fix::accept(id));
            return Refusal::new(format!("the clause `{id}` is no longer in the standard"), help.to_string());
        }
        let clauses = self.clauses.iter().flat_map(JoinedClause::names);
        let rulings = self.decisions.rulings.iter().map(|ruling| ruling.id.as_str());
        let known = clauses.chain(stale).chain(self.registry.ids()).chain(rulings);
        let help = spelling::suggest(id, known, "`mustcov list` shows the clauses");
        Refusal::new(format!("no clause, check or ruling has the id `{id}`"), help)
    }
}

impl<'a> JoinedClause<'a> {
    pub fn place(&self) -> Place {
        self.source.place(self.clause.span.clone())
    }

    /// Whether it has an entry, but for other words or another place.
    pub fn has_pending_wording(&self) -> bool {
        self.given.is_none() && self.standing != Standing::New
    }

    /// Changing a part of its verdict would confirm the rest for a basis that nobody has judged.
    pub fn refuse_if_pending(&self) -> Result<(), Refusal> {
        let or_accept = "give it a disposition too; or, if its verdict holds, first run";
        if self.has_pending_wording() {
            let help = Remedy::offer(or_accept, Fix::accept(self.id.as_str()));
            return Err(Refusal::new(
                format!("`{}` has changed since it was judged", self.id),
                help.to_string(),
            ));
        }
        if self.basis.iter().any(|held| held.state == State::Changed) {
            let message = format!("what `{}` rests on has changed since it was judged", self.id);
            return Err(Refusal::new(
                message,
                format!("{or_accept} the `accept` that `mustcov check` names"),
            ));
        }
        Ok(())
    }

    /// Its id, and its label if it has one.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        [self.id.as_str()].into_iter().chain(self.clause.label.as_ref().map(Label::as_str))
    }

    fn candidate(&self) -> Candidate<'_> {
        Candidate { clause: self.clause, file: self.source.path(), keywords: self.keywords, tags: &self.tags }
    }

    /// Its wording and location today.
    pub fn side(&self) -> Side<'a> {
        Side::of(self.clause, self.source.path())
    }

    /// What the ledger says of the clause. An ambiguous twin's entry may be another's, and so says nothing.
    pub fn verdict(&self) -> Option<&'a Verdict> {
        self.entry.filter(|_| self.standing != Standing::Ambiguous).map(|entry| &entry.verdict)
    }

    /// Whether it is a gap because a to-do outweighs a test or an implementation.
    pub fn is_held_back(&self) -> bool {
        [&self.disposition, &self.evidence.disposition] == [&Some(Disposition::Gap); 2]
            && self.evidence.shown().any(|cite| cite.annotation.kind.is_met())
    }

    /// The names of the checks, tests and guards in its basis.
    pub fn enforcers(&self) -> Vec<&str> {
        let names = self.basis.iter().map(Held::name);
        let enforcing =
            names.filter(|name| matches!(name.kind, PartKind::Check | PartKind::Test | PartKind::Guard));
        enforcing.map(|name| name.name.rsplit("::").next().unwrap_or(&name.name)).collect()
    }

    /// The disposition that it would have with this entry, if nothing were in doubt.
    pub fn disposition_with(&self, entry: &Entry, config: &Config) -> Option<Disposition> {
        join::disposition(config, self.candidate(), Some(entry), &self.evidence)
    }

    /// The disposition that a classification gives it, where nothing else gives it any.
    pub fn classified_as<'c>(&self, config: &'c Config) -> Option<&'c Disposition> {
        let classified = &*self.candidate().classification(config)?.disposition;
        (self.given.as_ref() == Some(classified) && self.evidence.disposition.is_none()).then_some(classified)
    }

    /// The checks that its verdict cites.
    pub fn checks(&self) -> &'a [CheckId] {
        self.verdict().map_or(&[], |verdict| &verdict.checks)
    }
}

impl JoinedCheck<'_> {
    /// Whether no clause cites it and the ledger has never seen it.
    pub fn is_new(&self) -> bool {
        self.clauses.is_empty() && !self.is_known
    }
}

impl<'a> JoinedRuling<'a> {
    pub fn is_in_force(&self) -> bool {
        self.decision.status == Status::Accepted
    }

    /// The note on how it was carried out, if it was.
    pub fn applied(&self) -> Option<&'a str> {
        let record = self.records.first()?;
        Some(record.note.as_deref().unwrap_or(""))
    }
}
