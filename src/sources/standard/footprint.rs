//! Where in its document a clause's wording stands.

use std::ops::Range;

use crate::markup::{BlockIndex, TextSpan};

pub struct Footprint {
    /// Its text.
    pub own: TextSpan,
    /// Its context and its items, which other clauses may share.
    pub borrowed: Vec<Stretch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stretch {
    Text(TextSpan),
    /// Whole blocks, with any code in them.
    Blocks(Range<BlockIndex>),
}
