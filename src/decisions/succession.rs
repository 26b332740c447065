//! Which decisions supersede which.

use foldhash::{HashMap, HashSet};

use super::status::Successor;
use super::{Decision, DecisionIndex, Record, Status, number_of};
use crate::finding::{Code, Finding};
use crate::index::{TiSlice, TiVec};
use crate::text::phrase::list;
use crate::vocabulary::DecisionId;

/// Finds decisions by the names that their predecessors give them.
pub(super) struct Directory<'a> {
    records: &'a TiSlice<DecisionIndex, Record<'a>>,
    by_stem: HashMap<&'a str, DecisionIndex>,
    by_number: HashMap<u64, DecisionIndex>,
}

/// The successors of one decision, each once.
pub(super) struct Successors {
    pub ids: Vec<DecisionId>,
    /// Those of them that exist.
    pub existing: Vec<DecisionIndex>,
}

/// A decision on the way of a depth-first walk.
struct Step<'a> {
    decision: DecisionIndex,
    untried: std::slice::Iter<'a, DecisionIndex>,
}

impl<'a> Directory<'a> {
    pub fn new(records: &'a TiSlice<DecisionIndex, Record<'a>>) -> Self {
        let mut by_stem = HashMap::default();
        let mut by_number = HashMap::default();
        for (index, record) in records.iter_enumerated() {
            by_stem.insert(record.stem, index);
            if let Some(number) = number_of(record.id) {
                by_number.insert(number, index);
            }
        }
        Self { records, by_stem, by_number }
    }

    pub fn resolve(&self, named: &[Successor]) -> Successors {
        let mut ids = Vec::new();
        let mut existing = Vec::new();
        for Successor { name, number } in named {
            let found = self.by_stem.get(name.as_str()).or_else(|| self.by_number.get(number.as_ref()?));
            let id = DecisionId::from(found.map_or(name.as_str(), |found| self.records[*found].id));
            if !ids.contains(&id) {
                ids.push(id);
                existing.extend(found);
            }
        }
        Successors { ids, existing }
    }
}

/// The accepted decisions that can be reached from this one through its successors.
pub(super) fn live(decisions: &TiSlice<DecisionIndex, Decision>, start: DecisionIndex) -> Vec<&Decision> {
    let mut live = Vec::new();
    let mut seen = HashSet::from_iter([start]);
    let mut pending = vec![start];
    while let Some(index) = pending.pop() {
        let decision = &decisions[index];
        if decision.status == Status::Accepted {
            live.push(decision);
        }
        for &successor in decision.successors.iter().rev() {
            if seen.insert(successor) {
                pending.push(successor);
            }
        }
    }
    live
}

/// One finding for each cycle.
pub(super) fn cycles(decisions: &TiSlice<DecisionIndex, Decision>) -> Vec<Finding> {
    let step_to = |decision: DecisionIndex| Step { decision, untried: decisions[decision].successors.iter() };
    let mut findings = Vec::new();
    let mut is_seen: TiVec<DecisionIndex, bool> = vec![false; decisions.len()].into();
    for start in decisions.keys() {
        if is_seen[start] {
            continue;
        }
        is_seen[start] = true;
        let mut way = vec![step_to(start)];
        while let Some(step) = way.last_mut() {
            let current = step.decision;
            let Some(&next) = step.untried.next() else {
                way.pop();
                continue;
            };
            if !is_seen[next] {
                is_seen[next] = true;
                way.push(step_to(next));
            } else if let Some(from) = way.iter().position(|step| step.decision == next) {
                let ids = way[from..].iter().map(|step| &decisions[step.decision].id);
                let message = format!("these decisions supersede each other in a cycle: {}", list(ids));
                findings.push(Finding::new(
                    Code::SupersessionCycle,
                    decisions[current].place.clone(),
                    message,
                ));
            }
        }
    }
    findings
}
