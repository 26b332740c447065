//! A check's `rule`: which of its tool's rules stand for it, and whether other checks share them.

use std::collections::BTreeSet;
use std::fmt;

use foldhash::HashMap;
use globset::{GlobBuilder, GlobSet};
use schemars::JsonSchema;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::Check;
use crate::base::finding::{Code, Finding};
use crate::base::phrase::list;
use crate::config::MODEL;
use crate::config::{Config, Tool, ToolOutput};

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

// Checks that share a tool have to be told apart, or each is blamed for the findings of the others.

/// Why a check takes every finding of its tool.
#[derive(Clone, Copy)]
enum Cause {
    CheckNamesNoRule,
    ToolNamesNoRule,
}

pub fn shared_rules(checks: &[Check], config: &Config) -> Vec<Finding> {
    // The model is asked once for each check, with that check's instruction.
    let with_tools = checks.iter().filter_map(|check| Some((check, check.tool_name()?)));
    let with_tools: Vec<(&Check, &str)> = with_tools.filter(|(_, tool)| *tool != MODEL).collect();
    let mut users: HashMap<&str, usize> = HashMap::default();
    for (_, tool) in &with_tools {
        *users.entry(tool).or_default() += 1;
    }
    let mut findings = Vec::new();
    for (check, tool) in with_tools {
        let sharers = users[tool];
        if sharers > 1
            && let Some(cause) = Cause::of(check, config.tools.get(tool))
        {
            findings.push(cause.finding(check, tool, sharers));
        }
    }
    findings
}

impl Cause {
    /// A tool that only a pack declares has no `settings`.
    fn of(check: &Check, settings: Option<&Tool>) -> Option<Self> {
        if settings.is_some_and(answers_by_check) {
            None
        } else if check.details.rules.is_empty() {
            Some(Self::CheckNamesNoRule)
        } else if settings.is_some_and(|tool| !answers_by_rule(tool)) {
            Some(Self::ToolNamesNoRule)
        } else {
            None
        }
    }

    fn finding(self, check: &Check, tool: &str, sharers: usize) -> Finding {
        let (cause, help) = match self {
            Self::CheckNamesNoRule => ("it names no rule", Code::SharedRule.remedy()),
            Self::ToolNamesNoRule => (
                "the tool's findings name no rule",
                "put `{rule}` in the tool's `run`, or read its output as SARIF or by a `pattern` with the group `rule`",
            ),
        };
        let fault = format!("takes every finding of `{tool}`, which {sharers} checks share: {cause}");
        let finding = Finding::new(Code::SharedRule, check.place.clone(), format!("`{}` {fault}", check.id));
        finding.help(help).caused_by(format!("each {fault}"))
    }
}

fn answers_by_check(tool: &Tool) -> bool {
    tool.takes("{check}") || matches!(tool.output, ToolOutput::FindingBlocks)
}

fn answers_by_rule(tool: &Tool) -> bool {
    let prints_rules = match &tool.output {
        ToolOutput::ExitCode => false,
        ToolOutput::Sarif | ToolOutput::FindingBlocks => true,
        ToolOutput::Pattern(pattern) => {
            pattern.capture_names().any(|name| matches!(name, Some("rule" | "check")))
        }
    };
    prints_rules || tool.takes("{rule}")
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
