//! The next version of the config, in which each ceiling and floor is today's count.

use crate::config::{Bound, Config};
use crate::coverage::Coverage;

pub struct GateEdit {
    /// The config's text, with nothing changed but those numbers.
    pub text: String,
    /// What was done, a line for each bound that moved.
    pub done: Vec<String>,
}

impl GateEdit {
    pub fn new(config: &Config, coverage: &Coverage<'_>) -> Self {
        let mut bounds: Vec<&Bound> = config.bounds.iter().collect();
        bounds.sort_by_key(|bound| bound.number.span().start);
        let old = config.text();
        let mut text = String::new();
        let mut copied = 0;
        let mut done = Vec::new();
        for bound @ Bound { kind, counted, number } in bounds {
            let today = coverage.count_of(counted);
            if today == **number {
                continue;
            }
            text.push_str(&old[copied..number.span().start]);
            text.push_str(&today.to_string());
            copied = number.span().end;
            let verb = if bound.allows(today) { "Tightened" } else { "Loosened" };
            done.push(format!("{verb} the {kind} of `{counted}` from {} to {today}", **number));
        }
        text.push_str(&old[copied..]);
        Self { text, done }
    }
}
