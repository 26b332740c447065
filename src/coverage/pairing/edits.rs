//! Which changed clauses go back to one edit.
//!
//! A stem is context to the bullets below it, and a cell is part of its row and of the sentence above the table. The
//! clause that holds the others comes first, and its word diff shows their edits too.

use foldhash::{HashMap, HashSet};

use crate::base::Wording;
use crate::base::text::diff::{self, WordChange};

/// What stands between the cells of a row, and between the items that make one stem.
const SEPARATORS: [char; 2] = ['|', '•'];
/// Wherever a clause can end.
const STOPS: [char; 9] = ['.', '!', '?', ';', ':', '。', '！', '？', '：'];
/// What can close a sentence after its stop.
const CLOSERS: [char; 7] = [' ', ')', ']', '"', '”', '\'', '’'];

/// A cell or a sentence of a part of the wording that went or came. It is the same in every clause that holds it.
type Phrase<'a> = (WordChange, &'a str);

/// All that differs in one clause.
struct Edit<'a> {
    phrases: HashSet<Phrase<'a>>,
    /// Without this, a bullet that has lost its stem would pass for a part of that stem's rewording.
    kinds: HashSet<WordChange>,
}

/// The changed clauses so far whose edits no earlier one shows. `Name` is how the caller knows a clause.
pub struct Edits<'a, Name> {
    shown: Vec<(Name, Edit<'a>)>,
    /// For each phrase, the position in `shown` of the first clause that has it.
    first_with: HashMap<Phrase<'a>, usize>,
}

impl<'a, Name: Copy> Edits<'a, Name> {
    pub fn new() -> Self {
        Self { shown: Vec::new(), first_with: HashMap::default() }
    }

    /// The earlier clause whose word diff shows every edit of this one, or else this one. Call it in document order.
    pub fn shown_by(&mut self, name: Name, old: &'a Wording, new: &'a Wording) -> Name {
        let edit = Edit::between(old, new);
        // Two candidates keep the work linear. A miss only shows an edit twice.
        let earliest = edit.phrases.iter().filter_map(|phrase| self.first_with.get(phrase)).max();
        let latest = self.shown.last().filter(|_| earliest.is_some());
        let mut candidates = earliest.map(|position| &self.shown[*position]).into_iter().chain(latest);
        if let Some((earlier, _)) = candidates.find(|(_, shown)| shown.holds(&edit)) {
            return *earlier;
        }
        for phrase in &edit.phrases {
            self.first_with.entry(*phrase).or_insert(self.shown.len());
        }
        self.shown.push((name, edit));
        name
    }
}

impl<'a> Edit<'a> {
    fn between(old: &'a Wording, new: &'a Wording) -> Self {
        let old: Vec<&str> = old.parts().collect();
        let new: Vec<&str> = new.parts().collect();
        let mut phrases = HashSet::default();
        let mut kinds = HashSet::default();
        for (change, &part) in diff::differing(&old, &new) {
            let pieces = part.split(SEPARATORS).flat_map(|cell| cell.split(STOPS));
            let trimmed = pieces.map(|piece| piece.trim_matches(CLOSERS)).filter(|piece| !piece.is_empty());
            phrases.extend(trimmed.map(|piece| (change, piece)));
            kinds.insert(change);
        }
        Self { phrases, kinds }
    }

    fn holds(&self, other: &Self) -> bool {
        self.kinds == other.kinds && other.phrases.is_subset(&self.phrases)
    }
}
