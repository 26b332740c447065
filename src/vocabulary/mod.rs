//! What the readers have to agree on without knowing each other: ids, wording and dispositions.

mod disposition;
mod id;
mod wording;

pub use disposition::{Disposition, Need};
pub use id::{CheckId, ClauseId, DecisionId, RulingId};
pub use wording::{Strength, Text, Wording, composed_text, shared_text, stable_hash};
