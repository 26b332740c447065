//! The JSON Schemas of the config, the ledger and the report, made from the types that read and write them.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde_json::Value;
use strum::{EnumMessage, IntoStaticStr, VariantArray};

use super::json::Report;
use crate::base::Disposition;
use crate::base::finding::Code;
use crate::config::{At, BuiltIn, Keywords, Pattern, Settings, Template};
use crate::files::Glob;
use crate::sources::ledger::LedgerFile;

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
        let for_toml = || SchemaSettings::draft07().with_transform(RecursiveTransform(drop_null_default));
        match self {
            SchemaName::Config => text_of::<Settings>(for_toml()),
            SchemaName::Ledger => text_of::<LedgerFile>(for_toml()),
            SchemaName::Report => text_of::<Report<'_>>(SchemaSettings::draft07().for_serialize()),
        }
    }
}

fn text_of<T: JsonSchema>(settings: SchemaSettings) -> String {
    serde_json::to_string_pretty(&settings.into_generator().into_root_schema_for::<T>()).unwrap_or_default()
}

/// TOML has no null, so an editor must not offer one.
fn drop_null_default(schema: &mut Schema) {
    if schema.get("default").is_some_and(Value::is_null) {
        schema.remove("default");
    }
}

impl JsonSchema for Disposition {
    fn schema_name() -> Cow<'static, str> {
        "Disposition".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({
            "description": "A built-in disposition, or one declared under `[dispositions]`.",
            "type": "string",
            "examples": Self::BUILT_IN,
        })
    }
}

impl<T: JsonSchema> JsonSchema for At<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

impl JsonSchema for Pattern {
    fn schema_name() -> Cow<'static, str> {
        "Pattern".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({ "description": "A regular expression, in the syntax of Rust's regex crate.", "type": "string" })
    }
}

impl JsonSchema for Template {
    fn schema_name() -> Cow<'static, str> {
        "Template".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({
            "description": "A built-in template's name, or the path of a minijinja template.",
            "type": "string",
            "examples": Vec::from_iter(BuiltIn::all().map(BuiltIn::name)),
        })
    }
}

impl JsonSchema for Keywords {
    fn schema_name() -> Cow<'static, str> {
        "Keywords".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({
            "description": "Words in the case to match, each as `WORD` or `WORD=should`. `all` stands for RFC 2119's seven.",
            "type": ["array", "string"],
            "items": { "type": "string" },
        })
    }
}

impl JsonSchema for Code {
    fn schema_name() -> Cow<'static, str> {
        "Code".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({ "type": "string", "enum": Self::ALL })
    }
}

impl JsonSchema for Glob {
    fn schema_name() -> Cow<'static, str> {
        "Glob".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({ "description": "A path or a glob, relative to the config.", "type": "string" })
    }
}
