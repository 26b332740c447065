//! `[decisions]`: where the decision records are, and in what words they are written.

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::At;
use super::value::ConfigFile;
use crate::base::finding::Result;
use crate::base::text::words;
use crate::files::Glob;

/// Where the decision records are.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Decisions {
    /// Their folder, or a glob.
    pub path: At<Glob>,
    #[serde(default)]
    pub words: DecisionWords,
}

/// Your own words and phrases, in addition to the English ones. Letter case and punctuation do not count.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
pub struct DecisionWords {
    /// The heading, label or key of the status.
    pub status: Vec<At<String>>,
    /// The heading of the section that says what was decided.
    pub decision: Vec<At<String>>,
    /// The statuses that put a decision in force.
    pub accepted: Vec<At<String>>,
    pub proposed: Vec<At<String>>,
    pub rejected: Vec<At<String>>,
    pub deprecated: Vec<At<String>>,
    pub superseded: Vec<At<String>>,
    /// What stands before a successor.
    pub superseded_by: Vec<At<String>>,
    /// What stands before a predecessor.
    pub supersedes: Vec<At<String>>,
}

impl DecisionWords {
    pub(super) fn validate(&self, file: ConfigFile<'_>) -> Result<()> {
        let lists = [
            ("status", &self.status),
            ("decision", &self.decision),
            ("accepted", &self.accepted),
            ("proposed", &self.proposed),
            ("rejected", &self.rejected),
            ("deprecated", &self.deprecated),
            ("superseded", &self.superseded),
            ("superseded-by", &self.superseded_by),
            ("supersedes", &self.supersedes),
        ];
        let mut keys: HashMap<Vec<String>, &str> = HashMap::default();
        for (key, phrases) in lists {
            for phrase in phrases {
                let its_words: Vec<String> = words(phrase).map(str::to_lowercase).collect();
                if its_words.is_empty() {
                    return file.refuse(phrase, "this has no letter or digit", "write a word, or remove it");
                }
                if let Some(other) = keys.insert(its_words, key).filter(|other| *other != key) {
                    let message = format!("`{}` stands under both `{other}` and `{key}`", **phrase);
                    return file.refuse(phrase, message, "remove one of the two");
                }
            }
        }
        Ok(())
    }
}
