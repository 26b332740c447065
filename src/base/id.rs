//! The names by which clauses, checks, decisions and rulings are cited.

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        #[serde(transparent)]
        pub struct $name(Arc<str>);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $name {
            fn from(name: &str) -> Self {
                Self(name.into())
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

id! {
    /// A clause's id: a slug and a hash at first, and whatever the ledger says from then on.
    ClauseId
}
id! {
    /// The standard's own name for a rule, such as `1.4.7`. Several clauses may share it.
    Label
}
id! {
    /// A check's id, as its registry spells it.
    CheckId
}
id! {
    /// A decision's id, taken from its file name.
    DecisionId
}
id! {
    /// `DECISION: clause cell` for one row of a decision, or the id of a whole decision.
    RulingId
}
