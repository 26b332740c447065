//! The enums of the rooms below as values of options. Those rooms are also built without clap.

use clap::ValueEnum;
use clap::builder::PossibleValue;
use strum::{EnumMessage, VariantArray};

use crate::base::{Outcome, Strength};
use crate::config::{BuiltIn, BuiltInExclusion, SplitLists, Syntax};
use crate::render::schema::SchemaName;
use crate::render::template::parts::Part;

macro_rules! value_enums {
    ($($kind:ty),+) => {$(
        impl ValueEnum for $kind {
            fn value_variants<'a>() -> &'a [Self] {
                Self::VARIANTS
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                let value = PossibleValue::new(<&str>::from(self));
                Some(self.get_documentation().into_iter().fold(value, |value, help| value.help(help.trim_end_matches('.'))))
            }
        }
    )+};
}

value_enums!(BuiltIn, BuiltInExclusion, Outcome, SchemaName, SplitLists, Strength, Syntax);

impl ValueEnum for Part {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name.trim_start_matches("parts/").into())
    }
}
