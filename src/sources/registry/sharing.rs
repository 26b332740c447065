//! Checks that share a tool have to be told apart, or each is blamed for the findings of the others.

use foldhash::HashMap;

use super::{Check, MODEL};
use crate::base::finding::{Code, Finding};
use crate::config::{Config, Tool, ToolOutput};

/// Why a check takes every finding of its tool.
#[derive(Clone, Copy)]
enum Cause {
    CheckNamesNoRule,
    ToolNamesNoRule,
}

pub fn findings(checks: &[Check], config: &Config) -> Vec<Finding> {
    // The model is asked once for each check, with that check's instruction.
    let with_tools = checks.iter().filter_map(|check| Some((check, check.tool_name()?)));
    let with_tools: Vec<(&Check, &str)> = with_tools.filter(|(_, tool)| *tool != MODEL).collect();
    let mut users: HashMap<&str, usize> = HashMap::default();
    for (_, tool) in &with_tools {
        *users.entry(tool).or_default() += 1;
    }
    let mut findings = Vec::new();
    for (check, tool) in with_tools {
        let sharers = users[tool];
        if sharers > 1
            && let Some(cause) = Cause::of(check, config.tools.get(tool))
        {
            findings.push(cause.finding(check, tool, sharers));
        }
    }
    findings
}

impl Cause {
    /// A tool that only a pack declares has no `settings`.
    fn of(check: &Check, settings: Option<&Tool>) -> Option<Self> {
        if settings.is_some_and(answers_by_check) {
            None
        } else if check.details.rules.is_empty() {
            Some(Self::CheckNamesNoRule)
        } else if settings.is_some_and(|tool| !answers_by_rule(tool)) {
            Some(Self::ToolNamesNoRule)
        } else {
            None
        }
    }

    fn finding(self, check: &Check, tool: &str, sharers: usize) -> Finding {
        let (cause, help) = match self {
            Self::CheckNamesNoRule => ("it names no rule", Code::SharedRule.remedy()),
            Self::ToolNamesNoRule => (
                "the tool's findings name no rule",
                "put `{rule}` in the tool's `run`, or read its output as SARIF or by a `pattern` with the group `rule`",
            ),
        };
        let fault = format!("takes every finding of `{tool}`, which {sharers} checks share: {cause}");
        let finding = Finding::new(Code::SharedRule, check.place.clone(), format!("`{}` {fault}", check.id));
        finding.help(help).caused_by(format!("each {fault}"))
    }
}

fn answers_by_check(tool: &Tool) -> bool {
    tool.takes("{check}") || matches!(tool.output, ToolOutput::FindingBlocks)
}

fn answers_by_rule(tool: &Tool) -> bool {
    let prints_rules = match &tool.output {
        ToolOutput::ExitCode => false,
        ToolOutput::Sarif | ToolOutput::FindingBlocks => true,
        ToolOutput::Pattern(pattern) => {
            pattern.capture_names().any(|name| matches!(name, Some("rule" | "check")))
        }
    };
    prints_rules || tool.takes("{rule}")
}
