//! `[gate]`: how many clauses may, or have to, have a disposition.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;

use super::value::ConfigFile;
use super::{At, Dispositions};
use crate::finding::Result;
use crate::vocabulary::{Disposition, Strength};

/// The key of a floor under all the dispositions that count as enforced.
const ENFORCED: &str = "enforced";

#[derive(Debug)]
pub struct Bound {
    pub kind: BoundKind,
    pub counted: Counted,
    pub number: At<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundKind {
    Ceiling,
    Floor,
}

/// The clauses that a bound is about.
#[derive(Debug, PartialEq, Eq)]
pub enum Counted {
    Enforced,
    With(Disposition),
}

/// Limits on the verdicts. `mustcov accept --gate` sets each to today's count.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "Gate"))]
#[serde(deny_unknown_fields, default)]
pub struct GateTable {
    /// The headline, the badge, the ceilings and the floors leave out the clauses that are weaker than this.
    pub level: Option<Strength>,
    /// The most clauses that may have each disposition.
    max: BTreeMap<String, At<usize>>,
    /// The fewest clauses that may have each disposition. `enforced` is `checked`, `tested` and `house` together.
    min: BTreeMap<String, At<usize>>,
}

impl GateTable {
    /// The ceilings, then the floors.
    pub(super) fn validated(self, dispositions: &Dispositions, file: ConfigFile<'_>) -> Result<Vec<Bound>> {
        let mut bounds = Vec::new();
        for (kind, table) in [(BoundKind::Ceiling, self.max), (BoundKind::Floor, self.min)] {
            for (name, number) in table {
                let disposition = Disposition::from(name.as_str());
                // A project may have a disposition of its own by this name.
                let counted = if name.eq_ignore_ascii_case(ENFORCED) && !dispositions.has(&disposition) {
                    Counted::Enforced
                } else {
                    dispositions.refuse_unknown(&disposition, kind.other_keys(), &number, file)?;
                    Counted::With(disposition)
                };
                if kind == BoundKind::Ceiling && counted == Counted::Enforced {
                    return file.refuse(
                        &number,
                        "`enforced` can have a floor, but no ceiling",
                        "move it to `min`",
                    );
                }
                bounds.push(Bound { kind, counted, number });
            }
        }
        Ok(bounds)
    }
}

impl Bound {
    pub fn allows(&self, count: usize) -> bool {
        match self.kind {
            BoundKind::Ceiling => count <= *self.number,
            BoundKind::Floor => count >= *self.number,
        }
    }
}

impl BoundKind {
    /// What its table may name besides a disposition.
    fn other_keys(self) -> &'static [&'static str] {
        match self {
            Self::Ceiling => &[],
            Self::Floor => &[ENFORCED],
        }
    }
}

impl Counted {
    pub fn includes(&self, disposition: &Disposition) -> bool {
        match self {
            Self::Enforced => disposition.is_enforced(),
            Self::With(own) => own == disposition,
        }
    }
}

impl fmt::Display for BoundKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ceiling => "ceiling",
            Self::Floor => "floor",
        })
    }
}

impl fmt::Display for Counted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Enforced => f.pad(ENFORCED),
            Self::With(disposition) => disposition.fmt(f),
        }
    }
}
