//! The join: today's clauses, matched to the ledger's entries, the checks, the rulings and the evidence.

mod citations;
pub mod rules;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
pub use rules::failing_tests;

use crate::config::Config;
use crate::decisions::Decisions;
use crate::evidence::{Annotation, Claim, Target};
use crate::finding::{Finding, Place, Refusal};
use crate::inputs::Files;
use crate::ledger::{Entry, Ledger, Verdict};
use crate::pairing::{self, Match, Pairing, Side};
use crate::registry::Registry;
use crate::standard::{Clause, Standards, fresh_ids};
use crate::text::{phrase, spelling};
use crate::vocabulary::{ClauseId, Disposition};

/// What the five readers have read.
pub struct Readings {
    pub config: Config,
    pub standards: Standards,
    pub registry: Registry,
    pub decisions: Decisions,
    pub annotations: Vec<Annotation>,
    pub ledger: Ledger,
    /// Asked only whether a guard exists.
    pub files: Arc<dyn Files>,
}

/// A clause is known everywhere by its index in the standards; so are checks, rulings and annotations in theirs.
pub struct Coverage {
    pub read: Readings,
    pub clauses: Vec<Joined>,
    /// For each annotation, the clauses that it cites.
    pub cited: Vec<Vec<usize>>,
    /// For each check, the clauses that cite it.
    pub check_clauses: Vec<Vec<usize>>,
    /// For each ruling, the clauses that carry it.
    pub ruling_clauses: Vec<Vec<usize>>,
    /// For each ruling, its records in the ledger. A merge can leave more than one.
    pub ruling_records: Vec<Vec<usize>>,
    /// For each exclusion, its record in the ledger.
    pub exclusion_records: Vec<Option<usize>>,
    pub pairing: Pairing,
    positions: HashMap<ClauseId, usize>,
}

/// What the join knows of one clause.
pub struct Joined {
    pub id: ClauseId,
    pub standing: Standing,
    pub disposition: Option<Disposition>,
    /// The annotations that cite it.
    pub evidence: Vec<usize>,
    pub entry: Option<usize>,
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

/// What an id on the command line can name.
#[derive(Clone, Copy)]
pub enum Subject {
    Clause(usize),
    Check(usize),
    Ruling(usize),
}

impl Coverage {
    pub fn join(read: Readings) -> (Self, Vec<Finding>) {
        let pairing = pair_entries(&read);
        let clauses = name_clauses(&read, &pairing);
        // Reversed, so that of two clauses with one id the first is found.
        let positions =
            clauses.iter().enumerate().rev().map(|(index, clause)| (clause.id.clone(), index)).collect();
        let mut coverage = Self {
            cited: Vec::new(),
            check_clauses: vec![Vec::new(); read.registry.checks.len()],
            ruling_clauses: vec![Vec::new(); read.decisions.rulings.len()],
            ruling_records: vec![Vec::new(); read.decisions.rulings.len()],
            exclusion_records: pair_exclusions(&read),
            read,
            clauses,
            pairing,
            positions,
        };
        let (cited, mut findings) = citations::resolve(&coverage);
        coverage.cited = cited;
        coverage.index();
        for index in 0..coverage.clauses.len() {
            coverage.clauses[index].disposition = coverage.dispose(index);
        }
        findings.extend(rules::all(&coverage));
        (coverage, findings)
    }

    pub fn clause(&self, index: usize) -> &Clause {
        &self.read.standards.clauses[index]
    }

    pub fn place(&self, clause: usize) -> Place {
        self.read.standards.place_of(self.clause(clause))
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub fn entry(&self, clause: usize) -> Option<&Entry> {
        self.clauses[clause].entry.map(|entry| &self.read.ledger.entries[entry])
    }

    /// What the ledger says of the clause. An ambiguous twin's entry may be another's, and so says nothing.
    pub fn verdict(&self, clause: usize) -> Option<&Verdict> {
        self.entry(clause)
            .filter(|_| self.clauses[clause].standing != Standing::Ambiguous)
            .map(|entry| &entry.verdict)
    }

    /// The entries whose clauses are gone.
    pub fn stale_entries(&self) -> impl Iterator<Item = &Entry> {
        self.pairing.gone.iter().map(|entry| &self.read.ledger.entries[*entry])
    }

    /// The note on how a ruling was carried out, if it was.
    pub fn applied(&self, ruling: usize) -> Option<&str> {
        let mut records = self.ruling_records[ruling].iter().map(|record| &self.read.ledger.rulings[*record]);
        records.find(|record| record.applied).map(|record| record.note.as_deref().unwrap_or(""))
    }

    pub fn count(&self, disposition: &Disposition) -> usize {
        self.clauses.iter().filter(|clause| clause.disposition.as_ref() == Some(disposition)).count()
    }

    /// Everything that the id names. One id may be both a clause's and a check's.
    pub fn subjects(&self, id: &str) -> impl Iterator<Item = Subject> + use<> {
        let clause = self.position(id).map(Subject::Clause);
        let check = self.read.registry.position(id).map(Subject::Check);
        [clause, check, self.read.decisions.find(id).map(Subject::Ruling)].into_iter().flatten()
    }

    /// The refusal of an id that names nothing.
    pub fn unknown_id(&self, id: &str) -> Refusal {
        let clauses = self
            .clauses
            .iter()
            .map(|clause| clause.id.as_str())
            .chain(self.stale_entries().map(|entry| entry.id.as_str()));
        let known = clauses
            .chain(self.read.registry.ids())
            .chain(self.read.decisions.rulings.iter().map(|ruling| ruling.id.as_str()));
        if self.stale_entries().any(|entry| entry.id.as_str() == id) {
            let help = format!("drop its entry with `mustcov accept {}`", phrase::argument(id));
            return Refusal::new(format!("the clause `{id}` is no longer in the standard"), help);
        }
        let help = spelling::suggest(id, known, "`mustcov list` shows the clauses");
        Refusal::new(format!("no clause, check or ruling has the id `{id}`"), help)
    }

    fn index(&mut self) {
        for (annotation, clauses) in self.cited.iter().enumerate() {
            clauses.iter().for_each(|clause| self.clauses[*clause].evidence.push(annotation));
        }
        let Readings { registry, decisions, ledger, .. } = &self.read;
        for (index, clause) in
            self.clauses.iter().enumerate().filter(|(_, clause)| clause.standing != Standing::Ambiguous)
        {
            let Some(verdict) = clause.entry.map(|entry| &ledger.entries[entry].verdict) else { continue };
            let note = |clauses: &mut Vec<usize>| {
                clauses.extend(Some(index).filter(|_| clauses.last() != Some(&index)))
            };
            verdict
                .checks
                .iter()
                .filter_map(|id| registry.position(id.as_str()))
                .for_each(|check| note(&mut self.check_clauses[check]));
            verdict
                .rulings
                .iter()
                .filter_map(|id| decisions.find(id.as_str()))
                .for_each(|ruling| note(&mut self.ruling_clauses[ruling]));
        }
        for (index, record) in ledger.rulings.iter().enumerate() {
            decisions
                .find(record.id.as_str())
                .into_iter()
                .for_each(|ruling| self.ruling_records[ruling].push(index));
        }
    }

    /// The first that applies: an authored verdict, structure, evidence, `[[classify]]`, an unreviewed entry.
    fn dispose(&self, index: usize) -> Option<Disposition> {
        if matches!(self.clauses[index].standing, Standing::Changed | Standing::Ambiguous) {
            return None;
        }
        match self.verdict(index).map(|verdict| &verdict.disposition) {
            Some(authored) if *authored != Disposition::Unreviewed => {
                self.read.config.terms(authored).map(|_| authored.clone())
            }
            recorded => self.derived(index).or(recorded.cloned()),
        }
    }

    /// The disposition that a clause has without anyone's verdict.
    pub fn derived(&self, index: usize) -> Option<Disposition> {
        let clause = self.clause(index);
        let claim = self.clauses[index]
            .evidence
            .iter()
            .map(|annotation| self.read.annotations[*annotation].kind)
            .min();
        let classified =
            || self.read.config.classify.iter().find(|rule| rule.text.is_match(&clause.wording.text));
        clause
            .shape
            .disposition()
            .or(claim.map(claimed))
            .or_else(|| classified().map(|rule| (*rule.disposition).clone()))
    }
}

fn claimed(claim: Claim) -> Disposition {
    match claim {
        Claim::Todo => Disposition::Gap,
        Claim::Tests => Disposition::Tested,
        Claim::Implements => Disposition::Implemented,
        Claim::Exception => Disposition::NotApplicable,
    }
}

fn pair_entries(read: &Readings) -> Pairing {
    let entries = &read.ledger.entries;
    let old: Vec<Side<'_>> = entries.iter().map(Side::of_entry).collect();
    // A comment cites an entry by its id, so such an entry is not like its twin even if their verdicts are.
    let commented = read
        .annotations
        .iter()
        .filter_map(|annotation| if let Target::Id(id) = &annotation.target { Some(id) } else { None });
    let commented: HashSet<&ClauseId> = commented.collect();
    let are_alike = |a: usize, b: usize| {
        entries[a].verdict == entries[b].verdict
            && [a, b].iter().all(|entry| !commented.contains(&entries[*entry].id))
    };
    pairing::pair(&old, &read.standards, &are_alike)
}

fn name_clauses(read: &Readings, pairing: &Pairing) -> Vec<Joined> {
    let entries = &read.ledger.entries;
    let taken =
        std::cell::LazyCell::new(|| entries.iter().map(|entry| entry.id.as_str()).collect::<HashSet<_>>());
    let fresh = fresh_ids(
        &read.standards.clauses,
        |index| pairing.partners[index].is_none(),
        |id| taken.contains(id),
    );
    let joined = pairing.partners.iter().zip(fresh).map(|(partner, fresh)| {
        let standing = partner.map_or(Standing::New, |(_, how)| match how {
            Match::Same => Standing::Current,
            Match::Moved => Standing::Moved,
            Match::Changed => Standing::Changed,
            Match::Ambiguous => Standing::Ambiguous,
        });
        let entry = partner.map(|(entry, _)| entry);
        let id = entry.map(|entry| entries[entry].id.clone()).or(fresh).unwrap_or_else(|| "".into());
        Joined { id, standing, disposition: None, evidence: Vec::new(), entry }
    });
    joined.collect()
}

/// Each record stands for one exclusion with its reason and text, in whatever file that now is.
fn pair_exclusions(read: &Readings) -> Vec<Option<usize>> {
    let mut unused: HashMap<(&str, &str), Vec<usize>> = HashMap::default();
    for (index, record) in read.ledger.exclusions.iter().enumerate().rev() {
        unused.entry((&record.reason, &record.text)).or_default().push(index);
    }
    read.standards
        .exclusions
        .iter()
        .map(|exclusion| unused.get_mut(&(exclusion.reason.name(), &*exclusion.text))?.pop())
        .collect()
}
