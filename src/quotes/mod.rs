//! Finding the words that an annotation quotes.

pub mod search;
