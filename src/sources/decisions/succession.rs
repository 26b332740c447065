//! Which decisions supersede which.

use foldhash::HashSet;

use super::names::Names;
use super::references::Directory;
use super::status::Stated;
use super::{Decision, Record, Status, UnclearSuccessor};
use crate::base::finding::{Code, Finding};
use crate::base::index::{TiSlice, TiVec};
use crate::base::text::phrase::list;
use crate::base::{DecisionId, DecisionIndex};

/// The successors of one decision, each once.
#[derive(Clone, Default)]
pub(super) struct Successors {
    pub ids: Vec<DecisionId>,
    /// Those of them that exist.
    pub existing: Vec<DecisionIndex>,
    /// The decisions that say they supersede it, but whose own status is in doubt.
    pub unclear: Vec<UnclearSuccessor>,
}

/// A decision on the way of a depth-first walk.
struct Step<'a> {
    decision: DecisionIndex,
    untried: std::slice::Iter<'a, DecisionIndex>,
}

/// For each decision, the successors that it names, and then those that name it.
pub(super) fn successors(
    records: &TiSlice<DecisionIndex, Record<'_>>,
    names: &TiSlice<DecisionIndex, Names>,
    directory: &Directory<'_>,
) -> TiVec<DecisionIndex, Successors> {
    let mut all: TiVec<DecisionIndex, Successors> = vec![Successors::default(); records.len()].into();
    let mut seen = HashSet::default();
    let mut unclear = Vec::new();
    let mut add = |older: DecisionIndex, id: DecisionId, newer: Option<DecisionIndex>| {
        if seen.insert((older, id.clone(), newer)) {
            all[older].ids.push(id);
            all[older].existing.extend(newer);
        }
    };
    for (older, record) in records.iter_enumerated() {
        for reference in &record.stated.successors {
            let newer = directory.find(reference, record.file);
            add(
                older,
                newer.map_or_else(|| reference.name.as_str().into(), |newer| names[newer].id.clone()),
                newer,
            );
        }
    }
    for (newer, record) in records.iter_enumerated() {
        let Stated { status, doubt, offset, predecessors, .. } = &record.stated;
        let named = predecessors.iter().filter_map(|reference| directory.find(reference, record.file));
        for older in named.filter(|older| *older != newer) {
            let id = names[newer].id.clone();
            if doubt.is_some() && records[older].stated.status == Status::Accepted {
                let place = record.source.line_place(*offset);
                unclear.push((older, UnclearSuccessor { id: id.clone(), place }));
            }
            // What a decision put out of force does not come back when that decision ends.
            if matches!(status, Status::Accepted | Status::Deprecated | Status::Superseded) {
                add(older, id, Some(newer));
            }
        }
    }
    for (older, successor) in unclear {
        if all[older].unclear.last().is_none_or(|last| last.id != successor.id) {
            all[older].unclear.push(successor);
        }
    }
    all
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
