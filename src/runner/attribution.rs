//! Which of a tool's findings count for a check: all but those that name another rule or check.

use super::ToolFinding;
use super::tool::InstalledTool;
use crate::config::ToolOutput;
use crate::registry::{Check, Registry};

pub(super) fn findings_for(
    check: &Check,
    tool: &InstalledTool<'_>,
    found: &[ToolFinding],
    registry: &Registry,
) -> Vec<ToolFinding> {
    let counts = |finding: &&ToolFinding| match &finding.rule {
        Some(name) => is_called(check, name) || !names_another(name, check, tool, registry),
        None => true,
    };
    found.iter().filter(counts).cloned().collect()
}

fn is_called(check: &Check, name: &str) -> bool {
    check.id.as_str().eq_ignore_ascii_case(name) || check.details.rule.as_deref() == Some(name)
}

/// `name` is neither the check's id nor its rule.
fn names_another(name: &str, check: &Check, tool: &InstalledTool<'_>, registry: &Registry) -> bool {
    if matches!(tool.settings.output, ToolOutput::FindingBlocks) || registry.position(name).is_some() {
        return true;
    }
    match check.details.tool.as_deref() {
        Some(own) if own == tool.name => check.details.rule.is_some(),
        // The check's rule is one of its own tool, and says nothing about what a fallback prints.
        Some(_) => registry.checks.iter().any(|other| is_called(other, name)),
        None => false,
    }
}
