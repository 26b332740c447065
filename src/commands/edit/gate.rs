//! The next version of the config, in which each ceiling and floor is today's count.

use crate::config::{Bound, Config, Counted};
use crate::coverage::rules::gate::Gate;

pub struct GateEdit {
    /// The config's text, with nothing changed but those numbers.
    pub text: String,
    /// What was done, a line for each bound that moved, and for each that may not.
    pub done: Vec<String>,
}

impl GateEdit {
    /// A ceiling on findings is never raised. While the counts of clauses are not final, their bounds stay.
    pub fn new(config: &Config, gate: &Gate<'_>) -> Self {
        let is_final = gate.first_unsettled().is_none();
        let mut bounds: Vec<&Bound> = config.bounds.iter().collect();
        bounds.sort_by_key(|bound| bound.number.span().start);
        let old = config.text();
        let mut text = String::new();
        let mut copied = 0;
        let mut done = Vec::new();
        for bound @ Bound { kind, counted, number } in bounds {
            let Some(today) = gate.count(bound).filter(|today| *today != **number) else { continue };
            let verb = match (counted, bound.allows(today)) {
                (Counted::Findings(_), false) => {
                    done.push(format!(
                        "The ceiling of `{counted}` stays at {}, although there are {today}",
                        **number
                    ));
                    continue;
                }
                (Counted::Enforced | Counted::With(_), _) if !is_final => continue,
                (_, true) => "Tightened",
                (_, false) => "Loosened",
            };
            text.push_str(&old[copied..number.span().start]);
            text.push_str(&today.to_string());
            copied = number.span().end;
            done.push(format!("{verb} the {kind} of `{counted}` from {} to {today}", **number));
        }
        text.push_str(&old[copied..]);
        Self { text, done }
    }
}
