//! What a person is told of a clause, a check or a ruling, by `show` and in an editor.

use std::fmt::Display;

use crate::base::Disposition;
use crate::base::text::phrase::list;
use crate::base::text::{diff, fold};
use crate::coverage::pairing::Side;
use crate::coverage::{Cite, Coverage, JoinedClause, JoinedRuling, Standing};
use crate::sources::ledger::Verdict;
use crate::sources::registry::Check;
use crate::sources::registry::probe::Probe;

/// Labels, each with its plain text.
#[derive(Default)]
pub struct Facts(pub Vec<(&'static str, String)>);

impl Facts {
    pub fn of_clause(joined: &JoinedClause<'_>, coverage: &Coverage<'_>) -> Self {
        let mut facts = Self::default();
        facts.add_each("label", &joined.clause.label);
        facts.add_each("tag", &joined.tags);
        facts.standing(joined);
        if let Some(verdict) = joined.verdict() {
            facts.verdict(verdict, coverage);
        }
        for cite in joined.evidence.shown() {
            facts.cite(cite);
        }
        if joined.disposition == Some(Disposition::Gap) && joined.evidence.is_held_back() {
            facts.add("gap", "a to-do outweighs a test or an implementation");
        }
        facts
    }

    pub fn of_check(check: &Check) -> Self {
        let details = &check.details;
        let mut facts = Self::default();
        facts.add("family", &check.family);
        facts.add_each("severity", &details.severity);
        facts.add_each("confidence", &details.confidence);
        facts.add_each("method", &details.method);
        facts.add_each("tool", &details.tool);
        facts.add_each("rule", details.rules.iter());
        let Probe { when, require, forbid } = &details.probe;
        for (label, expression) in [("when", when), ("require", require), ("forbid", forbid)] {
            facts.add_each(label, expression.iter().map(|expression| fold(&expression.text)));
        }
        facts.add_each("passes when", &details.passes);
        facts.add_each("why", &details.why);
        facts.add_each("detection", details.detection.map(|detection| detection.name()));
        facts.add_each("playbook", &details.playbooks);
        facts
    }

    pub fn of_ruling(joined: &JoinedRuling<'_>) -> Self {
        let JoinedRuling { ruling, decision, .. } = joined;
        let mut facts = Self::default();
        facts.add("decision", format_args!("{} ({})", decision.title, decision.status.name()));
        facts.add_each("successor", &decision.superseded_by);
        facts.add("says", &ruling.text);
        facts.add_each("applied", joined.applied());
        facts
    }

    fn add(&mut self, label: &'static str, value: impl Display) {
        self.0.push((label, value.to_string().trim_end().to_owned()));
    }

    fn add_each(&mut self, label: &'static str, values: impl IntoIterator<Item: Display>) {
        for value in values {
            self.add(label, value);
        }
    }

    fn standing(&mut self, joined: &JoinedClause<'_>) {
        let Some(entry) = joined.entry else { return self.add("ledger", "it has no entry yet") };
        if joined.standing == Standing::Ambiguous {
            return self.add("ledger", "an identical clause has gone, and their verdicts differed");
        }
        let was = Side::of_entry(entry);
        let now = joined.side();
        if was.wording != now.wording {
            self.add("changed", diff::words(&was.wording.line(), &now.wording.line()));
        }
        if was.location != now.location {
            self.add("moved from", was.location);
        }
        if entry.label != joined.clause.label {
            self.add_each("old label", &entry.label);
        }
        if joined.standing == Standing::Changed {
            self.add("was", &entry.verdict.disposition);
        } else if let Some(given) = joined.given.as_ref().filter(|_| !joined.doubts.is_empty()) {
            self.add("was", format_args!("{given}, and is in doubt by {}", list(&joined.doubts)));
        }
    }

    fn verdict(&mut self, verdict: &Verdict, coverage: &Coverage<'_>) {
        for id in &verdict.checks {
            let title = coverage.check(id.as_str()).and_then(|joined| joined.check.details.title.as_deref());
            self.add("check", format_args!("{id}  {}", title.unwrap_or("")));
        }
        for id in &verdict.rulings {
            let text = coverage.ruling(id.as_str()).map_or("", |joined| &joined.ruling.text);
            self.add("ruling", format_args!("{id}  {text}"));
        }
        self.add_each("guard", &verdict.guards);
        self.add_each("test", &verdict.tests);
        self.add_each("note", &verdict.note);
    }

    fn cite(&mut self, cite: &Cite<'_>) {
        let annotation = cite.annotation;
        let remarks = &annotation.remarks;
        let parts = [
            cite.caveat().map(|caveat| format!("({caveat})")),
            annotation.binding.test().map(|test| test.name.clone()),
            remarks.reason.clone(),
            remarks.issue.as_ref().map(|issue| format!("issue {issue}")),
            remarks.feature.as_ref().map(|feature| format!("feature {feature}")),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        self.add(annotation.kind.name(), format_args!("{}  {}", annotation.place, parts.join("  ")));
    }
}
