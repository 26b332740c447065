//! A check's `rule`: which of its tool's rules stand for it.

use std::collections::BTreeSet;
use std::fmt;

use globset::{GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::base::text::phrase::list;

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// Ids or globs, in no order. A check that names no rule has none.
#[derive(Clone, Default, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Rules {
    names: BTreeSet<String>,
    #[serde(skip)]
    globs: Vec<GlobSet>,
}

impl Rules {
    pub fn new<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> Self {
        let trimmed = names.into_iter().map(|name| name.as_ref().trim().to_owned());
        let names: BTreeSet<String> = trimmed.filter(|name| !name.is_empty()).collect();
        let globs = names.iter().filter_map(|name| glob(name)).collect();
        Self { names, globs }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// All of them in one text, as pages and the ledger have it.
    pub fn spelt_out(&self) -> Option<String> {
        if self.is_empty() { None } else { Some(list(self.iter())) }
    }

    /// Whether the id that a tool printed is one of these rules, or a part of one as in `RULE/part`.
    pub fn cover(&self, id: &str) -> bool {
        let wider = id.match_indices('/').map(|(end, _)| &id[..end]);
        wider.chain([id]).any(|id| self.names.contains(id) || self.globs.iter().any(|glob| glob.is_match(id)))
    }
}

/// None for a plain id, and for a malformed glob: a tool that takes `{rule}` may read it in a syntax of its own.
fn glob(name: &str) -> Option<GlobSet> {
    if !name.contains(WILDCARDS) {
        return None;
    }
    let glob = GlobBuilder::new(name).backslash_escape(true).build().ok()?;
    // Compiling a single matcher panics on a glob that is too large; a set reports it.
    GlobSet::new([glob]).ok()
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrMany)
    }
}

struct OneOrMany;

impl<'de> Visitor<'de> for OneOrMany {
    type Value = Rules;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a rule or a list of rules")
    }

    fn visit_str<E>(self, name: &str) -> Result<Rules, E> {
        Ok(Rules::new([name]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Rules, A::Error> {
        let mut names: Vec<String> = Vec::new();
        while let Some(name) = items.next_element()? {
            names.push(name);
        }
        Ok(Rules::new(names))
    }
}

#[cfg(test)]
mod tests {
    use super::Rules;

    #[test]
    fn a_rule_covers_itself_its_parts_and_what_it_matches_as_a_glob() {
        for (rule, id) in [
            ("R1", "R1"),
            ("R1", "R1/md5"),
            ("js/sql", "js/sql/raw"),
            ("SEC_*", "SEC_4"),
            ("SEC_?", "SEC_4/md5"),
            ("*sql*", "js/sql-injection"),
            ("R{1,20}", "R20"),
            ("yaml[truthy]", "yaml[truthy]"),
            ("fn [", "fn ["),
        ] {
            assert!(Rules::new([rule]).cover(id), "{rule} and {id}");
        }
        for (rule, id) in
            [("R1", "R10"), ("R1", "r1"), ("R1/md5", "R1"), ("R1", "js/R1"), ("SEC_?", "SEC_40")]
        {
            assert!(!Rules::new([rule]).cover(id), "{rule} and {id}");
        }
    }

    #[test]
    fn a_list_has_no_order_and_no_blanks() {
        assert_eq!(Rules::new(["b", " a ", "", "b"]).spelt_out().as_deref(), Some("a, b"));
        assert_eq!(Rules::new([" "]).spelt_out(), None);
    }
}
