//! Typed positions in lists, so that a clause's cannot be mistaken for an entry's.

pub use typed_index_collections::{TiSlice, TiVec};

/// What every type that [`index_type`] declares can do.
pub trait Index: Copy + Ord + std::hash::Hash + From<usize> + Into<usize> {}

/// Declares the type by which one kind of [`TiVec`] is indexed.
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(usize);

        impl $crate::base::index::Index for $name {}

        impl From<usize> for $name {
            fn from(position: usize) -> Self {
                Self(position)
            }
        }

        impl From<$name> for usize {
            fn from(index: $name) -> Self {
                index.0
            }
        }
    };
}
pub(crate) use index_type;

/// Each index of a range. Rust can step only through ranges of its own number types.
pub fn each<I: From<usize> + Into<usize>>(
    range: std::ops::Range<I>,
) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone {
    (range.start.into()..range.end.into()).map(I::from)
}

// The positions by which the things of one run point at each other. None of them is ever stored.

index_type! {
    /// A file of a standard.
    DocumentIndex
}
index_type! {
    /// A clause of today's standards, in document order.
    ClauseIndex
}
index_type! {
    /// A keyword of today's standards, in document order.
    TokenIndex
}
index_type! {
    /// An excluded sentence or line of today's standards.
    ExclusionIndex
}
index_type! {
    /// An entry of the ledger, in the order of the file.
    EntryIndex
}
index_type! {
    /// A check of the registry.
    CheckIndex
}
index_type! {
    /// A decision record.
    DecisionIndex
}
index_type! {
    /// A row of a decision's table, or a whole decision.
    RulingIndex
}
