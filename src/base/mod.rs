//! What every room agrees on: ids, paths, words, diffs and findings.

pub mod diff;
mod digest;
mod disposition;
pub mod finding;
mod id;
pub mod index;
pub mod parallel;
pub mod path;
pub mod phrase;
pub mod spelling;
pub mod text;
mod wording;

pub use digest::{Checksum, Digest, parse_hex};
pub use disposition::{Disposition, Need, Outcome};
pub use id::{CheckId, ClauseId, DecisionId, Label, RulingId};
pub use index::{
    CheckIndex, ClauseIndex, DecisionIndex, DocumentIndex, EntryIndex, ExclusionIndex, RulingIndex,
    TokenIndex,
};
pub use wording::{Strength, Text, Wording, composed, composed_text, shared_text, stable_hash};
