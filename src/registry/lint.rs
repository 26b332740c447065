//! The rules that hold for the checks of every kind of registry.

use foldhash::HashSet;

use super::Reader;
use crate::finding::{Code, Finding};
use crate::text::phrase::list;
use crate::text::spelling::Suggester;
use crate::vocabulary::CheckIndex;

impl Reader<'_> {
    pub(super) fn lint(&mut self) {
        let config = self.config;
        let severities: Vec<&str> = config.severity.iter().map(|severity| severity.name.as_str()).collect();
        let mut placed: HashSet<String> =
            config.area.iter().flat_map(|area| &area.families).map(|family| family.to_string()).collect();
        for check in &mut self.registry.checks {
            if let Some(severity) = check.details.severity.as_mut().filter(|_| !severities.is_empty()) {
                match severities.iter().find(|known| known.eq_ignore_ascii_case(severity)) {
                    Some(known) => (*known).clone_into(severity),
                    None => {
                        let finding = Finding::new(
                            Code::UnknownSeverity,
                            check.place.clone(),
                            format!("`{}` has the severity `{severity}`", check.id),
                        );
                        self.findings.push(finding.help(format!(
                            "use one of {}, or {}",
                            list(&severities),
                            Code::UnknownSeverity.remedy()
                        )));
                    }
                }
            }
            if !config.area.is_empty() && placed.insert(check.family.clone()) {
                let message = format!("the family `{}` is in no area", check.family);
                self.findings.push(Finding::new(Code::UnplacedFamily, check.place.clone(), message));
            }
        }
    }

    /// Looks at the tools of the checks from `first` on. `own` are those that their pack declares.
    pub(super) fn lint_tools(&mut self, first: CheckIndex, own: &[String]) {
        let declared = || own.iter().chain(self.config.tools.keys()).map(String::as_str);
        let mut suggester = Suggester::default();
        for check in &self.registry.checks[first..] {
            if let Some(tool) =
                check.details.tool.as_deref().filter(|tool| declared().all(|known| known != *tool))
            {
                let finding = Finding::new(
                    Code::UnknownTool,
                    check.place.clone(),
                    format!("`{}` names the tool `{tool}`, which nothing declares", check.id),
                );
                self.findings.push(finding.help(suggester.suggest(
                    tool,
                    declared(),
                    Code::UnknownTool.remedy(),
                )));
            }
        }
    }
}
