//! Duvet's `.duvet/config.toml`.

use serde::{Deserialize, Serialize};

use super::FoundEvidence;
use crate::base::finding::Result;
use crate::base::path::FilePath;
use crate::config::DuvetStyle;
use crate::files::{Inputs, parse};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DuvetConfig {
    #[serde(alias = "sources")]
    source: Vec<Sources>,
    #[serde(alias = "specifications")]
    pub specification: Vec<Specification>,
    #[serde(alias = "requirements")]
    requirement: Vec<Sources>,
    report: Reports,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Sources {
    pattern: String,
    #[serde(rename = "type")]
    default_type: Option<String>,
    comment_style: Option<CommentStyle>,
}

#[derive(Deserialize)]
struct CommentStyle {
    meta: Option<String>,
    content: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Specification {
    /// An address, or a path.
    pub source: String,
    pub format: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reports {
    html: HtmlReport,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct HtmlReport {
    blob_link: Option<String>,
    issue_link: Option<String>,
}

/// The values of `[links]`.
#[derive(Default, Serialize)]
pub struct FoundLinks {
    file: Option<String>,
    issue: Option<String>,
}

impl DuvetConfig {
    pub fn read(inputs: &Inputs) -> Result<Option<Self>> {
        inputs.optional(&FilePath::new(".duvet/config.toml"))?.as_ref().map(parse::toml).transpose()
    }

    pub fn evidence(&self) -> Vec<FoundEvidence> {
        // The config is among the files of this glob, so it matches even before the first exception is written.
        let own_tables = FoundEvidence::new(".duvet/**/*.toml".to_owned(), None);
        self.source.iter().chain(&self.requirement).map(Sources::evidence).chain([own_tables]).collect()
    }

    pub fn links(&self) -> FoundLinks {
        let HtmlReport { blob_link, issue_link } = &self.report.html;
        FoundLinks {
            file: blob_link
                .as_deref()
                .and_then(fixed_address)
                .map(|base| format!("{base}/{{file}}#L{{line}}")),
            issue: issue_link.as_deref().and_then(fixed_address).map(|base| format!("{base}/{{issue}}")),
        }
    }
}

impl Sources {
    fn evidence(&self) -> FoundEvidence {
        let usual = DuvetStyle::default();
        let prefixes = self.comment_style.as_ref().map(|CommentStyle { meta, content }| {
            [meta.clone().unwrap_or(usual.key_prefix), content.clone().unwrap_or(usual.quote_prefix)]
        });
        let default_type = self.default_type.as_deref().map(str::to_lowercase);
        FoundEvidence { default_type, ..FoundEvidence::new(self.pattern.clone(), prefixes) }
    }
}

/// A page may not depend on the environment, so `${{ GITHUB_REF || 'main' }}` becomes its fallback.
fn fixed_address(address: &str) -> Option<String> {
    let mut pieces = address.split("${{");
    let mut fixed = pieces.next()?.to_owned();
    for piece in pieces {
        let (expression, rest) = piece.split_once("}}")?;
        fixed.extend([expression.split('\'').nth(1)?, rest]);
    }
    (fixed.starts_with("https://") && !fixed.contains(['{', '}']))
        .then(|| fixed.trim_end_matches('/').to_owned())
}
