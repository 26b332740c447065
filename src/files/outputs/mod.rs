//! The one way out: what may be replaced, and writing it so that each file stays whole.

mod batch;
pub mod guard;
mod lock;

pub use batch::Batch;
pub use lock::Lock;
