//! Building the join, step by step: entries, ids, citations, dispositions, and then the lists that point back.

use foldhash::{HashMap, HashSet};

use super::cited::Reach;
use super::{Citation, Cited, Coverage, JoinedCheck, JoinedClause, JoinedRuling, Standing, Watch};
use crate::config::Config;
use crate::evidence::Target;
use crate::finding::{Code, Finding};
use crate::index::{TiSlice, TiVec};
use crate::ledger::Entry;
use crate::pairing::{self, Match, Pairing, Partner, Side};
use crate::quotes::{Covered, QuoteFinder};
use crate::readings::Readings;
use crate::standard::{self, Clause};
use crate::surroundings::{Past, Stakes, Surroundings};
use crate::text::spelling::Suggester;
use crate::vocabulary::{
    CheckIndex, ClauseId, ClauseIndex, Disposition, EntryIndex, ExclusionIndex, Format, RulingIndex,
};

type Clauses<'a> = TiSlice<ClauseIndex, JoinedClause<'a>>;

/// The findings are about annotations that cite nothing, or not quite what is there.
pub(super) fn join<'a>(read: &'a Readings, findings: &mut Vec<Finding>) -> Coverage<'a> {
    let pairing = pair_entries(read);
    let ids = ids(read, &pairing);
    // Reversed, so that of two clauses with one id the first is found.
    let by_id = ids.iter_enumerated().rev().map(|(index, id)| (id.clone(), index)).collect();
    let citations = citations(read, &ids, &by_id, findings);
    let surroundings = (read.config.format > Format::One).then(|| surroundings(read, &pairing));
    let standings = standings(read, &pairing, surroundings.as_ref());
    let clauses = clauses(read, &pairing, standings, ids, &citations);
    let (recorded_exclusions, new_exclusions) = pair_exclusions(read);
    Coverage {
        checks: checks(read, &clauses),
        rulings: rulings(read, &clauses),
        watch: surroundings.map(|surroundings| watch(&read.config, surroundings, &clauses)),
        clauses,
        citations,
        stale_entries: pairing.gone.iter().map(|entry| &read.ledger.entries[*entry]).collect(),
        recorded_exclusions,
        new_exclusions,
        pairing,
        by_id,
        registry: &read.registry,
        decisions: &read.decisions,
    }
}

fn pair_entries(read: &Readings) -> Pairing<EntryIndex> {
    let entries = &read.ledger.entries;
    // A comment cites an entry by its id, so such an entry is not like its twin even if their verdicts are.
    let commented: HashSet<&ClauseId> =
        read.annotations.iter().filter_map(|annotation| annotation.target.id()).collect();
    let are_alike = |a: EntryIndex, b: EntryIndex| {
        entries[a].verdict == entries[b].verdict
            && !commented.contains(&entries[a].id)
            && !commented.contains(&entries[b].id)
    };
    let old: TiVec<EntryIndex, Side<'_>> = entries.iter().map(Side::of_entry).collect();
    pairing::pair(&old, &read.standards, &are_alike)
}

fn surroundings<'a>(read: &'a Readings, pairing: &Pairing<EntryIndex>) -> Surroundings<'a> {
    let ledger = &read.ledger;
    let past = Past::new(&ledger.surroundings, pairing, |entry| Side::of_entry(&ledger.entries[entry]));
    Surroundings::new(&read.config, &read.standards, past)
}

fn standings(
    read: &Readings,
    pairing: &Pairing<EntryIndex>,
    surroundings: Option<&Surroundings<'_>>,
) -> TiVec<ClauseIndex, Standing> {
    // Only the records of the sections say which headings were already there.
    let recorded = surroundings.filter(|_| !read.ledger.surroundings.is_empty());
    let standing = |(clause, partner): (ClauseIndex, &Option<Partner<EntryIndex>>)| match partner {
        None => Standing::New,
        Some(Partner { how: Match::Ambiguous, .. }) => Standing::Ambiguous,
        Some(Partner { how: Match::Changed, .. }) => Standing::Changed,
        Some(Partner { old, .. }) if read.ledger.entries[*old].is_misjoined() => Standing::Changed,
        Some(Partner { how: Match::Same, .. }) => Standing::Current,
        Some(_) if recorded.is_some_and(|recorded| recorded.is_displaced(clause)) => Standing::Changed,
        Some(Partner { how: Match::Moved, .. }) => Standing::Moved,
    };
    pairing.partners.iter_enumerated().map(standing).collect()
}

fn watch<'a>(config: &Config, surroundings: Surroundings<'a>, clauses: &Clauses<'a>) -> Watch<'a> {
    // A pending clause has no disposition, but may get its old one back.
    let has_verdict = |index: ClauseIndex| {
        let JoinedClause { clause, entry, evidence, .. } = &clauses[index];
        disposition(config, clause, *entry, evidence)
            .is_some_and(|given| given != Disposition::Unreviewed && !given.is_structural())
    };
    let needs_line = |index: ClauseIndex| clauses[index].entry.is_some_and(|entry| entry.judged.is_some());
    let changes = surroundings.changes(&Stakes { has_verdict: &has_verdict, needs_line: &needs_line });
    Watch { surroundings, changes }
}

/// A clause has the id of its entry, or else a fresh one.
fn ids(read: &Readings, pairing: &Pairing<EntryIndex>) -> TiVec<ClauseIndex, ClauseId> {
    let entries = &read.ledger.entries;
    let recorded =
        pairing.partners.iter().map(|partner| partner.map(|partner| entries[partner.old].id.clone()));
    standard::ids(&read.standards.clauses, recorded.collect(), entries.iter().map(|entry| &entry.id))
}

fn citations<'a>(
    read: &'a Readings,
    ids: &TiSlice<ClauseIndex, ClauseId>,
    by_id: &HashMap<ClauseId, ClauseIndex>,
    findings: &mut Vec<Finding>,
) -> Vec<Citation<'a>> {
    let mut quotes = QuoteFinder::new(&read.standards);
    let mut suggester = Suggester::default();
    let mut citations = Vec::new();
    for annotation in &read.annotations {
        let covered = match &annotation.target {
            Target::Quote(quote) => quotes.find(quote, &annotation.place, &mut suggester),
            Target::Id(id) => match by_id.get(id) {
                Some(clause) => Covered { clauses: vec![*clause], span: None, finding: None },
                None => {
                    let known = ids.iter().map(ClauseId::as_str);
                    let help = suggester.suggest(id.as_str(), known, "`mustcov list` shows the ids");
                    let message = format!("no clause has the id `{id}`");
                    Covered::by_nothing(
                        Finding::new(Code::BrokenAnnotation, annotation.place.clone(), message).help(help),
                    )
                }
            },
        };
        findings.extend(covered.finding);
        citations.push(Citation { annotation, clauses: covered.clauses, span: covered.span });
    }
    findings.extend(quotes.unknown_documents());
    citations
}

fn clauses<'a>(
    read: &'a Readings,
    pairing: &Pairing<EntryIndex>,
    standings: TiVec<ClauseIndex, Standing>,
    ids: TiVec<ClauseIndex, ClauseId>,
    citations: &[Citation<'a>],
) -> TiVec<ClauseIndex, JoinedClause<'a>> {
    let mut reaches: TiVec<ClauseIndex, Vec<Reach<'a>>> = vec![Vec::new(); ids.len()].into();
    for citation in citations {
        for clause in &citation.clauses {
            reaches[*clause].push((citation.annotation, citation.span.clone()));
        }
    }
    let joined = ids.into_iter_enumerated().zip(reaches).map(|((index, id), reaches)| {
        let evidence = Cited::new(&reaches, index, &read.standards, read.config.format);
        let clause = &read.standards.clauses[index];
        let entry = pairing.partners[index].map(|partner| &read.ledger.entries[partner.old]);
        let standing = standings[index];
        let disposition = match standing {
            Standing::Changed | Standing::Ambiguous => None,
            Standing::Current | Standing::Moved | Standing::New => {
                disposition(&read.config, clause, entry, &evidence)
            }
        };
        let source = read.standards.source(clause.document);
        JoinedClause { id, clause, source, standing, entry, disposition, evidence }
    });
    joined.collect()
}

/// The first that applies: an authored verdict, structure, evidence, `[[classify]]`, an unreviewed entry.
fn disposition(
    config: &Config,
    clause: &Clause,
    entry: Option<&Entry>,
    evidence: &Cited<'_>,
) -> Option<Disposition> {
    let recorded = entry.map(|entry| &entry.verdict.disposition);
    if let Some(authored) = recorded.filter(|recorded| **recorded != Disposition::Unreviewed) {
        return config.dispositions.has(authored).then(|| authored.clone());
    }
    if let Some(structural) = clause.shape.disposition() {
        return Some(structural);
    }
    if evidence.disposition.is_some() {
        return evidence.disposition.clone();
    }
    let rule = config.classify.iter().find(|rule| rule.text.is_match(&clause.wording.text));
    rule.map(|rule| &*rule.disposition).or(recorded).cloned()
}

fn checks<'a>(read: &'a Readings, clauses: &Clauses<'a>) -> TiVec<CheckIndex, JoinedCheck<'a>> {
    let registry = &read.registry;
    let mut citing: TiVec<CheckIndex, Vec<ClauseIndex>> = vec![Vec::new(); registry.checks.len()].into();
    for (index, clause) in clauses.iter_enumerated() {
        for check in clause.checks().iter().filter_map(|id| registry.position(id.as_str())) {
            push_once(&mut citing[check], index);
        }
    }
    let mut records: TiVec<CheckIndex, Vec<_>> = vec![Vec::new(); registry.checks.len()].into();
    for record in &read.ledger.checks {
        if let Some(check) = registry.position(record.id.as_str()) {
            records[check].push(record);
        }
    }
    let parts = registry.checks.iter().zip(citing).zip(records);
    parts.map(|((check, clauses), records)| JoinedCheck { check, clauses, records }).collect()
}

fn rulings<'a>(read: &'a Readings, clauses: &Clauses<'a>) -> TiVec<RulingIndex, JoinedRuling<'a>> {
    let decisions = &read.decisions;
    let mut carrying: TiVec<RulingIndex, Vec<ClauseIndex>> = vec![Vec::new(); decisions.rulings.len()].into();
    for (index, clause) in clauses.iter_enumerated() {
        let Some(verdict) = clause.verdict() else { continue };
        for ruling in verdict.rulings.iter().filter_map(|id| decisions.find(id.as_str())) {
            push_once(&mut carrying[ruling], index);
        }
    }
    let mut records: TiVec<RulingIndex, Vec<_>> = vec![Vec::new(); decisions.rulings.len()].into();
    for record in &read.ledger.rulings {
        if let Some(ruling) = decisions.find(record.id.as_str()) {
            records[ruling].push(record);
        }
    }
    let joined = decisions.rulings.iter().zip(carrying).zip(records).map(|((ruling, clauses), records)| {
        JoinedRuling { ruling, decision: decisions.decision_of(ruling), clauses, records }
    });
    joined.collect()
}

/// An entry may cite the same thing twice.
fn push_once(clauses: &mut Vec<ClauseIndex>, clause: ClauseIndex) {
    if clauses.last() != Some(&clause) {
        clauses.push(clause);
    }
}

/// Each record stands for one exclusion with its reason and text, in whatever file that now is. Returns each
/// record's exclusion, and the exclusions that have no record.
fn pair_exclusions(read: &Readings) -> (Vec<Option<ExclusionIndex>>, Vec<ExclusionIndex>) {
    let mut unrecorded = HashMap::<(&str, &str), Vec<ExclusionIndex>>::default();
    for (index, exclusion) in read.standards.exclusions.iter_enumerated().rev() {
        unrecorded.entry((exclusion.reason.name(), &exclusion.text)).or_default().push(index);
    }
    let records = read.ledger.exclusions.iter();
    let recorded =
        records.map(|record| unrecorded.get_mut(&(&*record.reason, &*record.text))?.pop()).collect();
    let mut new: Vec<ExclusionIndex> = unrecorded.into_values().flatten().collect();
    new.sort_unstable();
    (recorded, new)
}
