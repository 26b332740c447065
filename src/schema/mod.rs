//! The JSON Schemas of the config, the ledger and the report.

#[cfg(feature = "cli")]
mod derived;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum SchemaName {
    /// mustcov.toml
    Config,
    /// The ledger
    Ledger,
    /// The output of `report --format json`
    Report,
}

impl SchemaName {
    /// In draft 7, which the TOML plug-ins of editors read.
    #[cfg(feature = "cli")]
    pub fn text(self) -> String {
        derived::text(self)
    }

    /// The same text without the crates that derive it. These files are pages, so the gate keeps them fresh.
    #[cfg(not(feature = "cli"))]
    pub fn text(self) -> String {
        let page = match self {
            Self::Config => include_str!("../../generated/config.schema.json"),
            Self::Ledger => include_str!("../../generated/ledger.schema.json"),
            Self::Report => include_str!("../../generated/report.schema.json"),
        };
        page.trim_end().replace('\r', "")
    }
}
