//! The product from outside: each test builds a throwaway project and runs the real binary in it.
#![expect(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]
#![expect(
    clippy::disallowed_types,
    clippy::disallowed_methods,
    reason = "these tests write projects, and run the binary"
)]

mod adoption;
mod anchors;
mod audit_reports;
mod baselines;
mod basis;
#[cfg(unix)]
mod boundary;
mod bounds;
#[cfg(unix)]
mod breaks;
mod changes;
mod cited_checks;
mod context;
mod controls;
#[cfg(unix)]
mod copies;
mod decisions;
mod doubt;
mod duvet_projects;
mod editor;
mod evidence;
mod gate;
mod guards;
mod keywordless;
mod labels;
mod ledger;
mod line_coverage;
mod lsp_client;
mod manual;
mod matrix;
mod migration;
#[cfg(unix)]
mod models;
mod orphans;
mod own;
mod packs;
mod pages;
#[cfg(unix)]
mod passes;
#[cfg(unix)]
mod printed_catalogues;
mod probes;
mod project;
mod registry;
mod reports;
mod results;
#[cfg(target_os = "linux")]
mod review;
#[cfg(unix)]
mod rules;
#[cfg(unix)]
mod runner;
mod safety;
mod seals;
mod selection;
mod sheets;
mod sites;
mod suggestions;
mod syntaxes;
mod templates;
#[cfg(unix)]
mod unread;
mod verdicts;
mod watch;
#[cfg(windows)]
mod windows;
