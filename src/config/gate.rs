//! `[gate]`: how many clauses may, or have to, have a disposition, and how many findings of a code may pass.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use super::value::ConfigFile;
use super::{At, Dispositions};
use crate::base::finding::{Code, Result};
use crate::base::{Disposition, Strength};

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

/// What a bound is about.
#[derive(Debug, PartialEq, Eq)]
pub enum Counted {
    Enforced,
    With(Disposition),
    /// Only a ceiling counts these.
    Findings(Code),
}

/// Limits on the verdicts and the findings. `mustcov accept --gate` moves them to today's counts.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[schemars(rename = "Gate")]
#[serde(deny_unknown_fields, default)]
pub struct GateTable {
    /// The headline, the badge, the ceilings and the floors leave out the clauses that are weaker than this.
    pub level: Option<Strength>,
    /// The most clauses that may have each disposition, and the most findings of each code that pass as warnings.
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
                } else if let Some(code) = name.parse().ok().filter(|_| !dispositions.has(&disposition)) {
                    Counted::Findings(code)
                } else {
                    dispositions.refuse_unknown(&disposition, &kind.other_keys(), &number, file)?;
                    Counted::With(disposition)
                };
                if let Some((message, help)) = counted.misfit(kind) {
                    return file.refuse(&number, format!("`{counted}` {message}"), help);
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
    fn other_keys(self) -> Vec<&'static str> {
        match self {
            Self::Ceiling => Code::ALL.iter().map(|code| code.name()).collect(),
            Self::Floor => vec![ENFORCED],
        }
    }
}

impl Counted {
    pub fn includes(&self, disposition: &Disposition) -> bool {
        match self {
            Self::Enforced => disposition.is_enforced(),
            Self::With(own) => own == disposition,
            Self::Findings(_) => false,
        }
    }

    /// Why it cannot have this kind of bound, and what to do.
    fn misfit(&self, kind: BoundKind) -> Option<(&'static str, &'static str)> {
        match (self, kind) {
            (Self::Enforced, BoundKind::Ceiling) => {
                Some(("can have a floor, but no ceiling", "move it to `min`"))
            }
            (Self::Findings(_), BoundKind::Floor) => {
                Some(("can have a ceiling, but no floor", "move it to `max`"))
            }
            (Self::Findings(code), _) if code.is_fixed() || code.is_about_gate() => {
                Some(("is a finding that can have no ceiling", "remove it from `max`"))
            }
            _ => None,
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
            Self::Findings(code) => code.fmt(f),
        }
    }
}
