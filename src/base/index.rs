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
