//! What became of the clauses that are gone: the sentences that say the same with a keyword that is not tracked.

use foldhash::{HashMap, HashSet};

use super::pairing::{self, Location, Side};
use crate::base::finding::Place;
use crate::base::index::TiVec;
use crate::base::text::words;
use crate::base::{ClauseId, EntryIndex, Wording, diff};
use crate::config::{Config, Keywords};
use crate::sources::Sources;
use crate::sources::ledger::Entry;
use crate::sources::standard::{Clause, Standards};

/// Of the words of both sentences, at most one in so many may differ. With the half that pairing allows, a third of
/// the clauses that are deleted from a real standard would be taken for a neighbour.
const WORDS_FOR_EACH_DIFFERENCE: usize = 5;

/// The sentence that an entry's clause has become.
pub struct Demotion {
    pub place: Place,
    pub wording: Wording,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// It stands in the same section, and only keywords and their NOT differ.
    Sure,
    /// It is only alike. The ledger holds no untracked sentence, so this one may have been there all along.
    Guess,
}

/// By the entry's id.
pub type Demotions<'a> = HashMap<&'a ClauseId, Demotion>;

/// The words by which a demoted sentence may differ from its clause, in lower case.
struct KeywordWords(HashSet<String>);

/// The standards are read again only if some entry is stale.
pub fn find<'a>(sources: &Sources, stale: &[&'a Entry]) -> Demotions<'a> {
    if stale.is_empty() {
        return Demotions::default();
    }
    // More keywords can take a standard past a limit. That costs only the explanation.
    let Ok(mut untracked) = sources.standards.widened() else { return Demotions::default() };
    let tracked: HashSet<_> =
        sources.standards.clauses.iter().map(|clause| (clause.document, clause.span.start)).collect();
    untracked.clauses.retain(|clause| !tracked.contains(&(clause.document, clause.span.start)));

    let keywords = KeywordWords::of(&sources.config);
    let mut demotions = sure(stale, &untracked, &keywords);
    let left: TiVec<EntryIndex, &Entry> =
        stale.iter().copied().filter(|entry| !demotions.contains_key(&entry.id)).collect();
    demotions.extend(guesses(&left, &untracked, &keywords));
    demotions
}

/// Twins pair in their order.
fn sure<'a>(stale: &[&'a Entry], untracked: &Standards, keywords: &KeywordWords) -> Demotions<'a> {
    let mut waiting: HashMap<Location<'_>, HashMap<Vec<String>, Vec<&Entry>>> = HashMap::default();
    for entry in stale.iter().rev() {
        let in_section = waiting.entry(Side::of_entry(entry).location).or_default();
        in_section.entry(keywords.others(&entry.wording.line())).or_default().push(entry);
    }
    let mut demotions = Demotions::default();
    for clause in &untracked.clauses {
        if let Some(in_section) = waiting.get_mut(&Side::of(clause, untracked.file_of(clause)).location)
            && let Some(entry) =
                in_section.get_mut(&keywords.others(&clause.wording.line())).and_then(Vec::pop)
        {
            demotions.insert(&entry.id, Demotion::to(clause, untracked, Certainty::Sure));
        }
    }
    demotions
}

fn guesses<'a>(
    stale: &TiVec<EntryIndex, &'a Entry>,
    untracked: &Standards,
    keywords: &KeywordWords,
) -> Demotions<'a> {
    let gone: TiVec<EntryIndex, Side<'_>> = stale.iter().map(|entry| Side::of_entry(entry)).collect();
    let partners = pairing::pair(&gone, untracked, &|_, _| true).partners;
    let mut demotions = Demotions::default();
    for (partner, clause) in partners.iter().zip(&untracked.clauses) {
        let Some(partner) = partner else { continue };
        let entry = stale[partner.old];
        let old = keywords.others(&entry.wording.text);
        let new = keywords.others(&clause.wording.text);
        if diff::differing(&old, &new).len() * WORDS_FOR_EACH_DIFFERENCE <= old.len() + new.len() {
            demotions.insert(&entry.id, Demotion::to(clause, untracked, Certainty::Guess));
        }
    }
    demotions
}

impl Demotion {
    fn to(clause: &Clause, untracked: &Standards, certainty: Certainty) -> Self {
        let place = untracked.source(clause.document).place(clause.span.clone());
        Self { place, wording: clause.wording.clone(), certainty }
    }

    /// "it is this sentence, at STANDARD.md:7:", and on the next line a word diff.
    pub fn describe(&self, entry: &Entry) -> String {
        let is = match self.certainty {
            Certainty::Sure => "is",
            Certainty::Guess => "may be",
        };
        let edit = diff::words(&entry.wording.line(), &self.wording.line());
        format!("it {is} this sentence, at {}:\n{edit}", self.place)
    }
}

impl KeywordWords {
    fn of(config: &Config) -> Self {
        let all: Vec<Keywords> = config.standard.iter().map(|settings| settings.keywords.widened()).collect();
        let words = all.iter().flat_map(Keywords::iter).flat_map(|keyword| words(&keyword.word));
        Self(words.chain(["not"]).map(str::to_lowercase).collect())
    }

    /// The other words of the text, in lower case.
    fn others(&self, text: &str) -> Vec<String> {
        words(text).map(str::to_lowercase).filter(|word| !self.0.contains(word)).collect()
    }
}
