//! `suggest`: the checks and tests that may enforce a clause, for a person or an agent to choose from.

mod ranking;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use self::ranking::{FULL_WEIGHT, Fit, Ranking, TextIndex, terms};
use super::edit::Patch;
use crate::base::Disposition;
use crate::base::Text;
use crate::base::finding::{Place, Result};
use crate::base::index::TiVec;
use crate::base::path::FilePath;
use crate::base::phrase::shorten;
use crate::files::Existing;
use crate::project::Project;
use crate::sources::evidence::Declared;
use crate::sources::registry::Check;
use crate::sources::standard::Clause;
pub use ranking::Counts;

/// In characters. More would crowd the other candidates out of an agent's context.
const LONGEST_CODE: usize = 4000;

/// It reads every evidence file, so it is made once for many clauses.
pub fn index(project: &Project) -> Result<Index> {
    index_of(project, |_| true)
}

/// Of the checks and tests in some files only.
pub fn index_of(project: &Project, is_wanted: impl Fn(&FilePath) -> bool) -> Result<Index> {
    let sources = project.sources();
    let mut entries: Vec<(Subject, Counts)> =
        sources.registry.checks.iter().map(|check| check_entry(project, check)).collect();
    entries.extend(sources.test_files(&project.inputs).map_tests(test_entry)?.into_iter().flatten());
    entries.retain(|(subject, _)| is_wanted(&subject.file));
    Ok(Index::new(entries))
}

fn check_entry(project: &Project, check: &Check) -> (Subject, Counts) {
    let details = &check.details;
    let own_keys = details.extra.values().filter_map(serde_json::Value::as_str);
    let files: Vec<String> = own_keys.clone().filter_map(|value| file_named(project, value)).collect();
    let described = [&details.passes, &details.why, &details.instruction, &details.rule];
    let described = described.into_iter().flatten().chain(&details.description).map(String::as_str);
    let source = match &check.source {
        Some(Place::Span(source, span)) => source.text().get(span.clone()),
        _ => None,
    };
    let body = [check.id.as_str()].into_iter().chain(described).chain(own_keys).chain(source);
    let body = body.chain(files.iter().map(String::as_str));
    let counts = Counts::new(details.title.as_deref().unwrap_or(check.id.as_str()), body);
    let subject = Subject {
        kind: Kind::Check,
        id: check.id.to_string(),
        title: details.title.clone().or_else(|| details.passes.clone()),
        file: check.prose.file().clone(),
        line: check.prose.line(),
        code: source.or(files.first().map(String::as_str)).map(|code| shorten(code, LONGEST_CODE).into()),
    };
    (subject, counts)
}

/// A catalogue may name each check's source in a key of its own, such as `module`.
fn file_named(project: &Project, value: &str) -> Option<String> {
    let path =
        Some(FilePath::new(value)).filter(|path| !path.extension().is_empty() && !path.leads_outside())?;
    let Ok(Existing::Text(file)) = project.inputs.consult(&path) else { return None };
    Some(file.text)
}

/// None for a test that does not run, or that a ledger could not name.
fn test_entry(declared: Declared<'_, '_>) -> Option<(Subject, Counts)> {
    let (line, text, test) = (declared.line(), declared.text(), declared.test);
    if !test.runs() || !test.has_a_name() {
        return None;
    }
    let body = test.suite_names().chain([test.file.stem(), text]);
    let counts = Counts::new(&test.name, body);
    let code = Some(shorten(text, LONGEST_CODE).into());
    Some((
        Subject { kind: Kind::Test, id: test.name, title: None, file: test.file, line: Some(line), code },
        counts,
    ))
}

/// What a word counts for in a clause's stems, its items and its nearest heading, where one of its text counts 1.
const SURROUNDING_WEIGHT: f64 = 0.5;
/// A candidate is confident if its title and the clause say the same: the clause has this much of the title, the title
/// has one in so many of the clause's terms and at least two, and the next of its kind is this far behind.
const CONFIDENT_SHARE: f64 = 0.75;
const MOST_TERMS_FOR_A_MATCH: usize = 3;
const FEWEST_MATCHES: usize = 2;
const CONFIDENT_LEAD: f64 = 1.25;

pub struct Index {
    subjects: TiVec<TextIndex, Subject>,
    ranking: Ranking,
    by_id: HashMap<String, TextIndex>,
}

/// A check or a test.
#[derive(Serialize)]
pub struct Subject {
    pub kind: Kind,
    /// A check's id, or a test's name.
    pub id: String,
    pub title: Option<String>,
    pub file: FilePath,
    pub line: Option<usize>,
    /// None for a check whose source is not known.
    pub code: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Check,
    Test,
}

impl Kind {
    pub fn disposition(self) -> Disposition {
        match self {
            Self::Check => Disposition::Checked,
            Self::Test => Disposition::Tested,
        }
    }

    /// The verdict that this check or test enforces a clause, with what `carried_over` keeps of an earlier one.
    pub fn verdict(self, id: String, carried_over: impl FnOnce(Disposition) -> Patch) -> Patch {
        let kept = carried_over(self.disposition());
        match self {
            Self::Check => Patch { checks: Some(vec![id]), ..kept },
            Self::Test => Patch { tests: Some(vec![id]), ..kept },
        }
    }
}

#[derive(Serialize)]
pub struct Candidate<'a> {
    #[serde(flatten)]
    pub subject: &'a Subject,
    /// It orders the candidates of one clause, and means nothing beyond that.
    pub score: f64,
    /// Whether it is likely enough to be offered as a verdict.
    pub confident: bool,
}

impl Index {
    pub fn new(entries: Vec<(Subject, Counts)>) -> Self {
        let (subjects, texts): (TiVec<TextIndex, Subject>, Vec<Counts>) = entries.into_iter().unzip();
        let by_id = subjects.iter_enumerated().rev().filter(|(_, subject)| looks_like_an_id(&subject.id));
        let by_id = by_id.map(|(index, subject)| (subject.id.clone(), index)).collect();
        Self { ranking: Ranking::new(&texts), subjects, by_id }
    }

    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.subjects.iter().filter(move |subject| subject.kind == kind).map(|subject| subject.id.as_str())
    }

    /// Those that the clause names, and then those whose words are closest to it: `most` of each kind.
    pub fn candidates(&self, clause: &Clause, most: usize) -> Vec<Candidate<'_>> {
        let query = query(clause);
        let mut fits = self.ranking.fits(query.iter().map(|(term, weight)| (term.as_str(), *weight)));
        let own_terms = query.values().filter(|weight| **weight >= FULL_WEIGHT).count();
        let named = self.named_by(clause);
        let best = fits.iter().map(|fit| fit.score).fold(1.0, f64::max);
        for index in &named {
            fits[*index].score += best;
        }
        let mut candidates = Vec::new();
        for kind in [Kind::Check, Kind::Test] {
            let leaders = self.leaders(kind, &fits, most);
            for (position, index) in leaders.iter().enumerate() {
                let runner_up = leaders.get(1).map_or(0.0, |second| fits[*second].score);
                let is_confident = if named.is_empty() {
                    is_convincing(fits[*index], runner_up, own_terms)
                } else {
                    named == [*index]
                };
                candidates.push(Candidate {
                    subject: &self.subjects[*index],
                    score: (fits[*index].score * 100.0).round() / 100.0,
                    confident: position == 0 && is_confident,
                });
            }
        }
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        candidates
    }

    fn named_by(&self, clause: &Clause) -> Vec<TextIndex> {
        let is_in_id = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '/' | '.');
        let names = clause.wording.parts().flat_map(|part| part.split(|c| !is_in_id(c)));
        let mut named: Vec<TextIndex> =
            names.filter_map(|name| self.by_id.get(name.trim_end_matches('.'))).copied().collect();
        named.sort_unstable();
        named.dedup();
        named
    }

    /// The best first. Of equals, the earlier comes first.
    fn leaders(&self, kind: Kind, fits: &TiVec<TextIndex, Fit>, most: usize) -> Vec<TextIndex> {
        let mut leaders: Vec<TextIndex> = Vec::new();
        for (index, fit) in fits.iter_enumerated() {
            let to_beat = leaders.get(most.saturating_sub(1)).map_or(0.0, |last| fits[*last].score);
            if fit.score > to_beat && self.subjects[index].kind == kind {
                leaders.insert(leaders.partition_point(|leader| fits[*leader].score >= fit.score), index);
                leaders.truncate(most);
            }
        }
        leaders
    }
}

/// The positions of the clauses, those first whose words are closest to this code. Equals keep their order.
pub fn clauses_for(code: &str, clauses: &[&Clause]) -> Vec<usize> {
    let counts = |clause: &&Clause| Counts::new(&clause.wording.text, around(clause).map(AsRef::as_ref));
    let ranking = Ranking::new(&clauses.iter().map(counts).collect::<Vec<_>>());
    let query: BTreeSet<String> = terms(code).collect();
    let fits = ranking.fits(query.iter().map(|term| (term.as_str(), FULL_WEIGHT))).raw;
    let mut positions: Vec<usize> = (0..clauses.len()).collect();
    positions.sort_by(|a, b| fits[*b].score.total_cmp(&fits[*a].score));
    positions
}

fn is_convincing(fit: Fit, runner_up: f64, own_terms: usize) -> bool {
    fit.title_share >= CONFIDENT_SHARE
        && fit.title_terms >= FEWEST_MATCHES.max(own_terms.div_ceil(MOST_TERMS_FOR_A_MATCH))
        && fit.score >= CONFIDENT_LEAD * runner_up
}

/// A plain word or number in a clause is not meant as a name.
fn looks_like_an_id(id: &str) -> bool {
    id.contains(char::is_alphabetic) && id.chars().skip(1).any(|c| !c.is_lowercase())
}

fn query(clause: &Clause) -> BTreeMap<String, f64> {
    let mut query: BTreeMap<String, f64> =
        around(clause).flat_map(|text| terms(text)).map(|term| (term, SURROUNDING_WEIGHT)).collect();
    query.extend(terms(&clause.wording.text).map(|term| (term, FULL_WEIGHT)));
    query
}

fn around(clause: &Clause) -> impl Iterator<Item = &Text> {
    clause.wording.context.iter().chain(&clause.wording.items).chain([&clause.section.title])
}
