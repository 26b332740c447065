//! Which clauses the config's tags and classifications take in.

use super::JoinedClause;
use crate::base::finding::{Code, Finding};
use crate::base::path::FilePath;
use crate::config::{Classify, Config, Selectors};
use crate::sources::standard::Clause;

/// A clause as the selectors see it.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub clause: &'a Clause,
    pub file: &'a FilePath,
    pub tags: &'a [&'a str],
}

/// In the order of the config.
pub fn tags<'a>(config: &'a Config, clause: &Clause, file: &FilePath) -> Vec<&'a str> {
    let untagged = Candidate { clause, file, tags: &[] };
    let mut tags = Vec::new();
    for tag in &config.tag {
        if !tags.contains(&tag.name.as_str()) && untagged.fits(&tag.selectors()) {
            tags.push(tag.name.as_str());
        }
    }
    tags
}

/// The tags and classifications that take in no clause, most likely through a slip.
pub fn unused(config: &Config, clauses: &[JoinedClause<'_>]) -> Vec<Finding> {
    let is_unused =
        |selectors: Selectors<'_>| !clauses.iter().any(|clause| clause.candidate().fits(&selectors));
    let mut findings = Vec::new();
    for tag in config.tag.iter().filter(|tag| is_unused(tag.selectors())) {
        let message = format!("no clause fits the selectors of the tag `{}`", *tag.name);
        findings.push(Finding::new(Code::UnusedPattern, config.place(&tag.name), message));
    }
    for rule in config.classify.iter().filter(|rule| is_unused(rule.selectors())) {
        let message = "no clause fits the selectors of this classification";
        findings.push(Finding::new(Code::UnusedPattern, config.place(&rule.disposition), message));
    }
    findings
}

impl Candidate<'_> {
    pub fn classification(self, config: &Config) -> Option<&Classify> {
        config.classify.iter().find(|rule| self.fits(&rule.selectors()))
    }

    fn fits(self, Selectors { text, context, section, file, level, tag }: &Selectors<'_>) -> bool {
        let clause = self.clause;
        level.is_none_or(|level| level == clause.strength)
            && tag.is_none_or(|tag| self.tags.contains(&tag))
            && file.is_none_or(|glob| glob.matches(self.file))
            && text.is_none_or(|pattern| pattern.is_match(&clause.wording.text))
            && context.is_none_or(|pattern| clause.wording.context.iter().any(|stem| pattern.is_match(stem)))
            && section
                .is_none_or(|pattern| clause.section.lineage().any(|above| pattern.is_match(&above.heading)))
    }
}
