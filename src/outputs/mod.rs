//! The one way out: what may be replaced, and writing it so that each file stays whole.

#[cfg(feature = "cli")]
mod batch;
pub mod guard;
#[cfg(feature = "cli")]
mod lock;
pub mod region;
pub mod signature;

#[cfg(feature = "cli")]
pub use batch::Batch;
#[cfg(feature = "cli")]
pub use lock::Lock;
