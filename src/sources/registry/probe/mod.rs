//! Probes: checks that are expressions over the audited files. Here they are read; the runner evaluates them.

mod fixtures;
mod key;
mod names;
mod reading;
mod tokens;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

pub use reading::Shared;
pub use tokens::without_layout;

/// What an expression can call, besides minijinja's own functions.
const FUNCTIONS: [&str; 6] = ["data", "exists", "files", "grep", "ignored", "read"];
/// minijinja recurses to compile an expression. Only what is used of this takes memory.
pub const STACK_SIZE: usize = 64 << 20;

#[derive(Default, Serialize, JsonSchema)]
pub struct Probe {
    /// Unless this holds, the check does not apply.
    pub when: Option<Expression>,
    /// If this does not hold, that is a finding.
    pub require: Option<Expression>,
    /// Each item of this is a finding.
    pub forbid: Option<Expression>,
}

#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Expression {
    pub text: String,
    /// The shared expressions that it needs, however indirectly; or why it cannot be evaluated.
    #[serde(skip, default = "Expression::needs_nothing")]
    pub needs: Result<BTreeMap<String, String>, String>,
}

impl Probe {
    /// With only a `when`, a check is still decided by its tool.
    pub fn decides(&self) -> bool {
        self.require.is_some() || self.forbid.is_some()
    }
}

impl Expression {
    /// One of mustcov's own, which needs no other.
    pub fn built_in(text: &str) -> Self {
        Self { text: text.to_owned(), needs: Self::needs_nothing() }
    }

    /// Its own text, and those of all that it needs.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let needed = self.needs.iter().flat_map(BTreeMap::values);
        [&self.text].into_iter().chain(needed).map(String::as_str)
    }

    fn needs_nothing() -> Result<BTreeMap<String, String>, String> {
        Ok(BTreeMap::new())
    }
}
