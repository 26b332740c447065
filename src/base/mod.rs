//! What the readers have to agree on without knowing each other: ids, indices, wording, dispositions and formats.

mod check_digests;
mod digest;
mod disposition;
pub mod finding;
mod id;
pub mod index;
mod indices;
mod outcome;
pub mod parallel;
pub mod path;
pub mod text;
mod wording;

pub use check_digests::CheckDigests;
pub use digest::Digest;
pub use disposition::{Disposition, Need};
pub use id::{CheckId, ClauseId, DecisionId, Label, RulingId};
pub use indices::{
    CheckIndex, ClauseIndex, DecisionIndex, DocumentIndex, EntryIndex, ExclusionIndex, RecordIndex,
    RulingIndex, TokenIndex,
};
pub use outcome::Outcome;
pub use wording::{Strength, Text, Wording, composed_text, shared_text, stable_hash};
