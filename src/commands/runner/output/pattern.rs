//! `output = "pattern"`: each line that the pattern matches is a finding.

use std::path::Path;

use super::relative;
use crate::commands::runner::ToolFinding;
use crate::config::Pattern;

pub(super) fn read(pattern: &Pattern, text: &str, folder: &Path) -> Vec<ToolFinding> {
    text.lines().filter_map(|line| finding(pattern, line, folder)).collect()
}

fn finding(pattern: &Pattern, line: &str, folder: &Path) -> Option<ToolFinding> {
    let groups = pattern.captures(line)?;
    let group = |name| groups.name(name).map(|found| found.as_str());
    Some(ToolFinding {
        file: group("file").map(|file| relative(file, folder)),
        line: group("line").and_then(|line| line.parse().ok()),
        message: group("message").unwrap_or(line).to_owned(),
        rule: group("rule").or(group("check")).map(str::to_owned),
    })
}
