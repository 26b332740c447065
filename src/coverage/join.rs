//! Building the join, step by step: entries, ids, citations, dispositions, and then the lists that point back.

use foldhash::{HashMap, HashSet};

use super::basis::{self, Basis, Comparer, Held};
use super::pairing::{self, Match, Pairing, Partner, Side};
use super::quotes::{Covered, Coverer, Location, Locator};
use super::rules::clauses::{self, CitedLabels};
use super::{
    Citation, Cited, Coverage, JoinedCheck, JoinedClause, JoinedRuling, Judgement, Names, Standing,
    implementations,
};
use crate::base::finding::{Code, Finding, Refusal};
use crate::base::index::{TiSlice, TiVec};
use crate::base::path::FilePath;
use crate::base::spelling::Suggester;
use crate::base::{
    CheckIndex, ClauseId, ClauseIndex, Disposition, EntryIndex, ExclusionIndex, Label, RulingIndex,
};
use crate::config::{Classify, Config, Keywords, Selectors};
use crate::sources::Sources;
use crate::sources::evidence::Target;
use crate::sources::ledger::{Entry, PartKind, Verdict};
use crate::sources::standard::{self, Clause};

type Clauses<'a> = TiSlice<ClauseIndex, JoinedClause<'a>>;

/// What each clause is joined from.
struct ClauseJoiner<'a, 'p> {
    sources: &'a Sources,
    pairing: &'p Pairing<EntryIndex>,
    standings: TiVec<ClauseIndex, Standing>,
    cited_labels: CitedLabels<'a>,
    citations: TiVec<ClauseIndex, Vec<&'p Citation<'a>>>,
}

/// The findings are about what could not be joined: annotations, reports and selectors.
pub fn join<'a>(sources: &'a Sources, findings: &mut Vec<Finding>) -> Coverage<'a> {
    let pairing = pair_entries(sources);
    let ((names, citations, mut clauses), basis) =
        sources.cores().both(|| join_clauses(sources, &pairing, findings), || Basis::new(sources, &pairing));
    hold_bases(sources, &basis, &mut clauses);
    let rulings = rulings(sources, &clauses);
    findings.extend(unused_selections(&sources.config, &clauses.raw));
    let (recorded_exclusions, new_exclusions) = pair_exclusions(sources);
    Coverage {
        checks: checks(sources, &clauses),
        changes: basis::changes(&basis, &sources.ledger, &clauses, &rulings),
        rulings,
        basis,
        clauses,
        citations,
        stale_entries: pairing.gone.iter().map(|entry| &sources.ledger.entries[*entry]).collect(),
        recorded_exclusions,
        new_exclusions,
        pairing,
        names,
        config: &sources.config,
        registry: &sources.registry,
        decisions: &sources.decisions,
    }
}

fn join_clauses<'a>(
    sources: &'a Sources,
    pairing: &Pairing<EntryIndex>,
    findings: &mut Vec<Finding>,
) -> (Names, Vec<Citation<'a>>, TiVec<ClauseIndex, JoinedClause<'a>>) {
    let ids = ids(sources, pairing);
    let names = Names::new(&ids, &sources.standards);
    let citations = citations(sources, &ids, &names, findings);
    let joiner = ClauseJoiner {
        sources,
        pairing,
        standings: standings(sources, pairing),
        cited_labels: CitedLabels::new(&sources.annotations, &names),
        citations: by_clause(&citations, ids.len()),
    };
    let judged = ids.into_iter_enumerated().zip(implementations::join(sources, findings));
    let clauses = judged.map(|((index, id), judgements)| joiner.clause(index, id, judgements)).collect();
    (names, citations, clauses)
}

fn pair_entries(sources: &Sources) -> Pairing<EntryIndex> {
    let entries = &sources.ledger.entries;
    // A comment cites an entry by its id, so such an entry is not like its twin even if their verdicts are.
    let commented: HashSet<&ClauseId> =
        sources.annotations.iter().filter_map(|annotation| annotation.target.id()).collect();
    let are_alike = |a: EntryIndex, b: EntryIndex| {
        entries[a].verdict == entries[b].verdict
            && !commented.contains(&entries[a].id)
            && !commented.contains(&entries[b].id)
    };
    let old: TiVec<EntryIndex, Side<'_>> = entries.iter().map(Side::of_entry).collect();
    pairing::pair(&old, &sources.standards, &are_alike)
}

fn standings(sources: &Sources, pairing: &Pairing<EntryIndex>) -> TiVec<ClauseIndex, Standing> {
    let has_other_label = |old: EntryIndex, clause: ClauseIndex| {
        sources.ledger.entries[old].label != sources.standards.clauses[clause].label
    };
    let standing = |(clause, partner): (ClauseIndex, &Option<Partner<EntryIndex>>)| match partner {
        None => Standing::New,
        Some(Partner { how: Match::Ambiguous, .. }) => Standing::Ambiguous,
        Some(Partner { old, .. })
            if sources.ledger.entries[*old].is_misjoined()
                || sources.ledger.entries[*old].is_unconfirmed() =>
        {
            Standing::Changed
        }
        Some(Partner { old, how: Match::Changed }) if is_only_renumbered(sources, *old, clause) => {
            Standing::Moved
        }
        Some(Partner { how: Match::Changed, .. }) => Standing::Changed,
        Some(Partner { old, how: Match::Same }) if has_other_label(*old, clause) => Standing::Moved,
        Some(Partner { how: Match::Same, .. }) => Standing::Current,
        Some(Partner { how: Match::Moved, .. }) => Standing::Moved,
    };
    pairing.partners.iter_enumerated().map(standing).collect()
}

/// Whether a clause that holds its own label has stayed where it was, and has no other new word.
fn is_only_renumbered(sources: &Sources, old: EntryIndex, index: ClauseIndex) -> bool {
    let entry = &sources.ledger.entries[old];
    let clause = &sources.standards.clauses[index];
    let pattern = &sources.standards.standard_of(clause.document).settings.label;
    Side::of_entry(entry).location == Side::of(clause, sources.standards.file_of(clause)).location
        && pattern.as_ref().is_some_and(|pattern| clauses::is_only_renumbered(entry, clause, pattern))
}

/// Finds each clause's basis, and holds it against the entry if a verdict rests on it.
fn hold_bases<'a>(sources: &'a Sources, basis: &Basis<'a>, clauses: &mut Clauses<'a>) {
    let no_verdict = Verdict::default();
    let of_run = |run: &&[ClauseIndex]| {
        let mut comparer = Comparer::new(basis);
        let of_clause = |&index: &ClauseIndex| {
            let clause = &clauses[index];
            let parts = basis.parts(
                index,
                clause.verdict().unwrap_or(&no_verdict),
                &clause.evidence,
                &sources.attachments,
            );
            let gives_verdict = |entry: &&Entry| {
                clause.disposition_with(entry, &sources.config).is_some_and(|given| given.is_verdict())
            };
            match clause.verdict().and(clause.entry).filter(gives_verdict) {
                Some(entry) => comparer.compare(index, parts, entry),
                None => parts.into_iter().map(Held::unjudged).collect(),
            }
        };
        run.iter().map(of_clause).collect::<Vec<_>>()
    };
    let cores = sources.cores();
    let all: Vec<ClauseIndex> = clauses.keys().collect();
    // Each run reads anew the parts that it shares with another.
    let bases = cores.map(&cores.runs(&all), of_run);
    clauses.iter_mut().zip(bases.into_iter().flatten()).for_each(|(clause, basis)| clause.basis = basis);
}

/// A clause has the id of its entry, or else a fresh one.
fn ids(sources: &Sources, pairing: &Pairing<EntryIndex>) -> TiVec<ClauseIndex, ClauseId> {
    let entries = &sources.ledger.entries;
    let recorded =
        pairing.partners.iter().map(|partner| partner.map(|partner| entries[partner.old].id.clone()));
    standard::ids(&sources.standards.clauses, recorded.collect(), entries.iter().map(|entry| &entry.id))
}

fn citations<'a>(
    sources: &'a Sources,
    ids: &TiSlice<ClauseIndex, ClauseId>,
    names: &Names,
    findings: &mut Vec<Finding>,
) -> Vec<Citation<'a>> {
    let quoted = sources.annotations.iter().filter_map(|annotation| annotation.target.quote());
    let locator = Locator::new(&sources.standards).having_sought(quoted, sources.cores());
    let mut quotes = Coverer::new(&sources.standards);
    let mut suggester = Suggester::default();
    let recorded: HashSet<&str> = sources.ledger.entries.iter().map(|entry| entry.id.as_str()).collect();
    let mut citations = Vec::with_capacity(sources.annotations.len());
    for annotation in &sources.annotations {
        let covered = match &annotation.target {
            Target::Quote(quote) => match locator.locate(quote) {
                location @ Location::UnknownSection(..) if !annotation.kind.is_met() => Covered {
                    may_mean: quotes.clauses_at(locator.locate_in(None, quote)),
                    ..quotes.cover(quote, location, &annotation.place, &mut suggester)
                },
                location => quotes.cover(quote, location, &annotation.place, &mut suggester),
            },
            Target::Id(name) => match (names.clauses(name.as_str()), names.ambiguity(name.as_str())) {
                (_, Some(Refusal { message, help, .. })) => Covered::by_nothing(
                    Finding::new(Code::BrokenAnnotation, annotation.place.clone(), message).help(help),
                ),
                ([], None) => {
                    let labels = sources.standards.clauses.iter().filter_map(|clause| clause.label.as_ref());
                    let noun = if names.has_labels() { "id or label" } else { "id" };
                    let known = ids.iter().map(ClauseId::as_str).chain(labels.map(Label::as_str));
                    // A citation of a rule that has gone is no slip of the pen, and must not be sent to another.
                    let help = if recorded.contains(name.as_str()) {
                        "its rule has left the standard: remove the citation, or cite the rule that this tests today".to_owned()
                    } else {
                        suggester.suggest(name.as_str(), known, "`mustcov list` shows the ids")
                    };
                    let message = format!("no clause has the {noun} `{name}`");
                    Covered::by_nothing(
                        Finding::new(Code::BrokenAnnotation, annotation.place.clone(), message).help(help),
                    )
                }
                (clauses, None) => Covered { clauses: clauses.to_vec(), ..Covered::default() },
            },
        };
        let Covered { clauses, span, correct_words, finding, may_mean } = covered;
        let is_doubtful = finding.as_ref().is_some_and(|finding| finding.code != Code::InexactQuote);
        // Passing over a to-do or an exception would leave its clause better off than it may be.
        let at_stake = if is_doubtful && !annotation.kind.is_met() {
            [&clauses[..], &may_mean].concat()
        } else {
            Vec::new()
        };
        findings.extend(finding.map(|finding| finding.doubting(&at_stake)));
        citations.push(Citation { annotation, clauses, span, correct_words, is_doubtful });
    }
    findings.extend(quotes.unknown_documents());
    citations
}

fn by_clause<'a, 'p>(
    citations: &'p [Citation<'a>],
    clauses: usize,
) -> TiVec<ClauseIndex, Vec<&'p Citation<'a>>> {
    let mut citing: TiVec<ClauseIndex, Vec<_>> = vec![Vec::new(); clauses].into();
    for citation in citations {
        for clause in &citation.clauses {
            citing[*clause].push(citation);
        }
    }
    citing
}

impl<'a> ClauseJoiner<'a, '_> {
    fn clause(
        &self,
        index: ClauseIndex,
        id: ClauseId,
        implementations: Vec<Judgement<'a>>,
    ) -> JoinedClause<'a> {
        let Sources { config, standards, ledger, .. } = self.sources;
        let evidence = Cited::new(&self.citations[index], index, standards);
        let clause = &standards.clauses[index];
        let source = standards.source(clause.document);
        let entry = self.pairing.partners[index].map(|partner| &ledger.entries[partner.old]);
        let standing = self.standings[index];
        let keywords = &standards.standard_of(clause.document).settings.keywords;
        let untagged = Candidate { clause, file: source.path(), keywords, tags: &[] };
        let tags = tags(config, untagged);
        let doubted_citation =
            entry.and_then(|entry| self.cited_labels.at_stake(entry, clause, source.path()));
        let derived = disposition(config, Candidate { tags: &tags, ..untagged }, entry, &evidence);
        let doubt = match standing {
            Standing::Changed => Some(Code::ChangedClause),
            Standing::Ambiguous => Some(Code::AmbiguousTwin),
            Standing::Moved if doubted_citation.is_some() => Some(Code::RelabelledClause),
            Standing::New if derived.is_none() => Some(Code::UnmappedClause),
            Standing::Current | Standing::Moved | Standing::New => None,
        };
        let given = derived.filter(|_| doubt.is_none());
        JoinedClause {
            id,
            clause,
            source,
            standing,
            entry,
            disposition: given.clone(),
            given,
            doubts: doubt.into_iter().collect(),
            evidence,
            basis: Vec::new(),
            keywords,
            tags,
            doubted_citation,
            implementations,
        }
    }
}

/// The first that applies: an authored verdict, structure, evidence, `[[classify]]`, an unreviewed entry.
pub(super) fn disposition(
    config: &Config,
    candidate: Candidate<'_>,
    entry: Option<&Entry>,
    evidence: &Cited<'_>,
) -> Option<Disposition> {
    let recorded = entry.map(|entry| &entry.verdict.disposition);
    if let Some(authored) = recorded.filter(|recorded| **recorded != Disposition::Unreviewed) {
        return config.dispositions.has(authored).then(|| authored.clone());
    }
    if let Some(structural) = candidate.clause.shape.disposition() {
        return Some(structural);
    }
    if evidence.disposition.is_some() {
        return evidence.disposition.clone();
    }
    candidate.classification(config).map(|rule| &*rule.disposition).or(recorded).cloned()
}

fn checks<'a>(sources: &'a Sources, clauses: &Clauses<'a>) -> TiVec<CheckIndex, JoinedCheck<'a>> {
    let registry = &sources.registry;
    let mut citing: TiVec<CheckIndex, Vec<ClauseIndex>> = vec![Vec::new(); registry.checks.len()].into();
    for (index, clause) in clauses.iter_enumerated() {
        for check in clause.checks().iter().filter_map(|id| registry.position(id.as_str())) {
            push_once(&mut citing[check], index);
        }
    }
    let joined = registry.checks.iter().zip(citing).map(|(check, clauses)| {
        let is_known = sources.ledger.part(&PartKind::Check.named(check.id.as_str())).is_some();
        JoinedCheck { check, clauses, is_known }
    });
    joined.collect()
}

fn rulings<'a>(sources: &'a Sources, clauses: &Clauses<'a>) -> TiVec<RulingIndex, JoinedRuling<'a>> {
    let decisions = &sources.decisions;
    let mut carrying: TiVec<RulingIndex, Vec<ClauseIndex>> = vec![Vec::new(); decisions.rulings.len()].into();
    for (index, clause) in clauses.iter_enumerated() {
        let Some(verdict) = clause.verdict() else { continue };
        for ruling in verdict.rulings.iter().filter_map(|id| decisions.find(id.as_str())) {
            push_once(&mut carrying[ruling], index);
        }
    }
    let mut records: TiVec<RulingIndex, Vec<_>> = vec![Vec::new(); decisions.rulings.len()].into();
    for record in &sources.ledger.rulings {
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
fn pair_exclusions(sources: &Sources) -> (Vec<Option<ExclusionIndex>>, Vec<ExclusionIndex>) {
    let mut unrecorded = HashMap::<(&str, &str), Vec<ExclusionIndex>>::default();
    for (index, exclusion) in sources.standards.exclusions.iter_enumerated().rev() {
        unrecorded.entry((exclusion.reason.name(), &exclusion.text)).or_default().push(index);
    }
    let records = sources.ledger.exclusions.iter();
    let recorded =
        records.map(|record| unrecorded.get_mut(&(&*record.reason, &*record.text))?.pop()).collect();
    let mut new: Vec<ExclusionIndex> = unrecorded.into_values().flatten().collect();
    new.sort_unstable();
    (recorded, new)
}

// Which clauses the config's tags and classifications take in.

/// A clause as the selectors see it.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub clause: &'a Clause,
    pub file: &'a FilePath,
    pub keywords: &'a Keywords,
    pub tags: &'a [&'a str],
}

/// In the order of the config.
pub fn tags<'a>(config: &'a Config, untagged: Candidate<'_>) -> Vec<&'a str> {
    let mut tags = Vec::new();
    for tag in &config.tag {
        if !tags.contains(&tag.name.as_str()) && untagged.fits(&tag.selectors()) {
            tags.push(tag.name.as_str());
        }
    }
    tags
}

/// The tags and classifications that take in no clause, most likely through a slip.
pub fn unused_selections(config: &Config, clauses: &[JoinedClause<'_>]) -> Vec<Finding> {
    let is_unused =
        |selectors: Selectors<'_>| !clauses.iter().any(|clause| clause.candidate().fits(&selectors));
    let mut findings = Vec::new();
    for tag in config.tag.iter().filter(|tag| is_unused(tag.selectors())) {
        let message = format!("no clause fits the selectors of the tag `{}`", *tag.name);
        findings.push(Finding::new(Code::UnusedPattern, config.place(&tag.name), message));
    }
    for rule in config.classify.iter().filter(|rule| is_unused(rule.selectors())) {
        let message = "no clause fits the selectors of this classification";
        findings.push(Finding::new(Code::UnusedPattern, config.place(&rule.disposition), message));
    }
    findings
}

impl Candidate<'_> {
    pub fn classification(self, config: &Config) -> Option<&Classify> {
        config.classify.iter().find(|rule| self.fits(&rule.selectors()))
    }

    fn fits(
        self,
        Selectors { text, subject, context, section, file, level, tag, unless }: &Selectors<'_>,
    ) -> bool {
        let clause = self.clause;
        level.is_none_or(|level| level == clause.strength)
            && tag.is_none_or(|tag| self.tags.contains(&tag))
            && unless.is_none_or(|tag| !self.tags.contains(&tag))
            && subject
                .is_none_or(|pattern| clause.subjects(self.keywords).any(|words| pattern.is_match(words)))
            && file.is_none_or(|glob| glob.matches(self.file))
            && text.is_none_or(|pattern| pattern.is_match(&clause.wording.text))
            && context.is_none_or(|pattern| clause.wording.context.iter().any(|stem| pattern.is_match(stem)))
            && section
                .is_none_or(|pattern| clause.section.lineage().any(|above| pattern.is_match(&above.heading)))
    }
}
