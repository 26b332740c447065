//! `[links]`: where code and issues are on the web.

use schemars::JsonSchema;
use serde::Deserialize;

use super::At;
use super::value::ConfigFile;
use crate::base::finding::Result;

/// The addresses that pages and reports link to.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Links {
    /// That of a line of code, with `{file}` and perhaps `{line}`.
    pub file: Option<At<String>>,
    /// That of an issue, with `{issue}`.
    pub issue: Option<At<String>>,
}

impl Links {
    pub const FILE: &str = "{file}";
    pub const LINE: &str = "{line}";
    pub const ISSUE: &str = "{issue}";

    pub(super) fn validate(&self, file: ConfigFile<'_>) -> Result<()> {
        validate(self.file.as_ref(), Self::FILE, &[Self::LINE], file)?;
        validate(self.issue.as_ref(), Self::ISSUE, &[], file)
    }
}

fn validate(
    address: Option<&At<String>>,
    needed: &str,
    optional: &[&str],
    file: ConfigFile<'_>,
) -> Result<()> {
    let Some(address) = address else { return Ok(()) };
    if !address.starts_with("https://") && !address.starts_with("http://") {
        return file.refuse(address, "this is no web address", "start it with `https://`");
    }
    if !address.contains(needed) {
        return file.refuse(
            address,
            format!("this address lacks `{needed}`"),
            "put that where the name goes",
        );
    }
    let known = [&[needed], optional].concat();
    let rest = known.iter().fold((**address).clone(), |rest, placeholder| rest.replace(placeholder, ""));
    if rest.contains(['{', '}']) {
        let help = format!("use only {}", known.join(" and "));
        return file.refuse(address, "this address has an unknown placeholder", help);
    }
    Ok(())
}
