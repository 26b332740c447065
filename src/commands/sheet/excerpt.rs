//! Holding the words that a row quotes against the clauses'.

use std::iter::successors;

use foldhash::HashMap;

use crate::base::index::TiVec;
use crate::base::text::words;
use crate::base::{ClauseIndex, Wording};
use crate::coverage::Coverage;

/// Fewer words, such as a bullet's, could stand in a longer text by chance.
const FEWEST_OPENING_WORDS: usize = 4;

/// Words without their case, markup and punctuation, in the pieces that `…` parts.
pub struct Excerpt(Vec<String>);

/// A wording in the same form.
pub struct Plain {
    text: String,
    whole: String,
}

/// Those of all clauses.
pub struct Wordings {
    pub plain: TiVec<ClauseIndex, Plain>,
    by_word: HashMap<String, Vec<ClauseIndex>>,
    by_opening: HashMap<String, Vec<ClauseIndex>>,
}

/// The best is last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// The excerpt has other words too, such as those of the sentence before.
    Around,
    InWording,
    InText,
    SameText,
    SameWording,
}

impl Excerpt {
    pub fn new(text: &str) -> Self {
        let pieces = text.split('…').flat_map(|piece| piece.split("..."));
        Self(pieces.map(plain).filter(|piece| !piece.is_empty()).collect())
    }

    pub fn likeness(&self, wording: &Plain) -> Option<Likeness> {
        match &self.0[..] {
            [] => None,
            [only] if *only == wording.whole => Some(Likeness::SameWording),
            [only] if *only == wording.text => Some(Likeness::SameText),
            _ if self.is_in(&wording.text) => Some(Likeness::InText),
            _ if self.is_in(&wording.whole) => Some(Likeness::InWording),
            pieces => pieces.iter().any(|piece| runs_into(piece, &wording.text)).then_some(Likeness::Around),
        }
    }

    fn is_in(&self, text: &str) -> bool {
        let after_piece = |rest: &str, piece: &String| Some(rest.find(piece.as_str())? + piece.len());
        self.0.iter().try_fold(text, |rest, piece| rest.get(after_piece(rest, piece)?..)).is_some()
    }
}

/// Whether the piece holds all of the text, or ends in its opening words.
fn runs_into(piece: &str, text: &str) -> bool {
    let mut starts = opening_of(text).into_iter().flat_map(|opening| piece.match_indices(opening));
    starts.any(|(start, _)| piece[start..].starts_with(text) || text.starts_with(&piece[start..]))
}

fn opening_of(text: &str) -> Option<&str> {
    let mut ends = text.match_indices(' ').map(|(at, _)| at).chain([text.len()]);
    ends.nth(FEWEST_OPENING_WORDS - 1).map(|end| &text[..end])
}

impl Wordings {
    pub fn of(coverage: &Coverage<'_>) -> Self {
        let plain: TiVec<_, _> =
            coverage.clauses.iter().map(|joined| Plain::of(&joined.clause.wording)).collect();
        let mut by_word = HashMap::<String, Vec<ClauseIndex>>::default();
        let mut by_opening = HashMap::<String, Vec<ClauseIndex>>::default();
        for (clause, wording) in plain.iter_enumerated() {
            if let Some(opening) = opening_of(&wording.text) {
                by_opening.entry(opening.to_owned()).or_default().push(clause);
            }
            for word in wording.whole.split(' ') {
                let clauses = by_word.entry(word.to_owned()).or_default();
                clauses.extend((clauses.last() != Some(&clause)).then_some(clause));
            }
        }
        Self { plain, by_word, by_opening }
    }

    /// The clauses with the excerpt's rarest whole word, and those whose opening it holds. None if it has no whole word.
    pub fn candidates(&self, excerpt: &Excerpt) -> Option<Vec<ClauseIndex>> {
        let whole_words = excerpt.0.iter().flat_map(|piece| {
            let last = piece.matches(' ').count();
            let is_whole = move |(at, word): &(usize, &str)| (1..last).contains(at) || word.starts_with('<');
            piece.split(' ').enumerate().filter(is_whole)
        });
        let clauses = whole_words.map(|(_, word)| self.by_word.get(word).map_or(&[][..], Vec::as_slice));
        let mut clauses = clauses.min_by_key(|clauses| clauses.len())?.to_vec();
        let onward = excerpt
            .0
            .iter()
            .flat_map(|piece| successors(Some(piece.as_str()), |rest| Some(rest.split_once(' ')?.1)));
        clauses.extend(onward.filter_map(|rest| self.by_opening.get(opening_of(rest)?)).flatten());
        clauses.sort_unstable();
        clauses.dedup();
        Some(clauses)
    }
}

impl Plain {
    pub fn of(wording: &Wording) -> Self {
        Self { text: plain(&wording.text), whole: plain(&wording.line()) }
    }
}

/// A Markdown link counts as its text.
fn plain(text: &str) -> String {
    let mut pieces = text.split("](");
    let first = pieces.next();
    let shown =
        first.into_iter().chain(pieces.map(|piece| piece.split_once(')').map_or(piece, |(_, rest)| rest)));
    shown.flat_map(words).map(whole_if_number).collect::<Vec<_>>().join(" ").to_lowercase()
}

/// An excerpt may be cut off in a word, but `10` must not pass for the start or the end of `100`.
fn whole_if_number(word: &str) -> String {
    if word.contains(char::is_numeric) { format!("<{word}>") } else { word.to_owned() }
}
