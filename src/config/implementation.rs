//! `[[implementation]]`: another project's verdicts on the same standard.

use schemars::JsonSchema;
use serde::Deserialize;

use super::At;
use super::value::ConfigFile;
use crate::base::finding::Result;
use crate::base::path::FilePath;

/// A column of the `matrix` page.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImplementationConfig {
    pub name: At<String>,
    /// What `mustcov report --format json` wrote there.
    pub report: At<FilePath>,
}

pub(super) fn validate(implementations: &[ImplementationConfig], file: ConfigFile<'_>) -> Result<()> {
    for (position, ImplementationConfig { name, .. }) in implementations.iter().enumerate() {
        if name.trim().is_empty() {
            return file.refuse(name, "the implementation's name is empty", "use a name such as `go`");
        }
        if implementations[..position].iter().any(|earlier| *earlier.name == **name) {
            return file.refuse(name, format!("two implementations are called `{}`", **name), "rename one");
        }
    }
    Ok(())
}
