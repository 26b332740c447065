//! The operations that only the command line offers.

pub mod accept;
pub mod audit_outline;
mod catalogues;
pub mod diff;
pub mod edit;
pub mod extract;
mod listing;
pub mod migrate;
mod quotes;
pub mod report;
mod results;
pub mod review;
pub mod runner;
pub mod scaffold;
pub mod scope;
pub mod set;
pub mod sheet;
mod short_names;
pub mod suggest;
pub mod tools;
pub mod update;
pub mod workspace;
