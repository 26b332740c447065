//! Which of a tool's findings count for a check: all but those that name another rule or check.

use super::ToolFinding;
use super::tool::InstalledTool;
use crate::config::ToolOutput;
use crate::sources::registry::{Check, Registry};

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
    check.id.as_str().eq_ignore_ascii_case(name) || check.details.rules.cover(name)
}

/// `name` is neither the check's id nor its rule.
fn names_another(name: &str, check: &Check, tool: &InstalledTool<'_>, registry: &Registry) -> bool {
    if matches!(tool.settings.output, ToolOutput::FindingBlocks) || registry.position(name).is_some() {
        return true;
    }
    match check.details.tool.as_deref() {
        Some(own) if own == tool.name => !check.details.rules.is_empty(),
        // The check's rule is one of its own tool, and says nothing about what a fallback prints.
        Some(_) => registry.checks.iter().any(|other| claims(other, name, tool)),
        None => false,
    }
}

/// A glob such as `*` is meant for its check's own tool, and must not swallow the findings of any other.
fn claims(check: &Check, name: &str, tool: &InstalledTool<'_>) -> bool {
    if check.tool_name() == Some(tool.name) {
        return is_called(check, name);
    }
    check.id.as_str().eq_ignore_ascii_case(name) || check.details.rules.iter().any(|rule| rule == name)
}
