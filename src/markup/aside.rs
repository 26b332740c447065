//! What a file holds besides prose: code, comments, headings and markup.

use std::ops::Range;

use super::Within;
use crate::config::BuiltInExclusion;

/// A part of the source that is no prose.
#[derive(Clone, Debug)]
pub struct Aside {
    pub source: Range<usize>,
    /// Why its keywords are no rules.
    pub reason: BuiltInExclusion,
    pub within: Within,
    pub closure: Closure,
}

/// Whether a fence, a comment or an element has the mark that ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closure {
    Closed,
    Unclosed,
}
