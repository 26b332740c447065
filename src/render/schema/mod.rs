//! The JSON Schemas of the config, the ledger and the report.

mod derived;

use serde::Deserialize;
use strum::{EnumMessage, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, Deserialize, VariantArray, IntoStaticStr, EnumMessage)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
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
    pub fn text(self) -> String {
        derived::text(self)
    }
}
