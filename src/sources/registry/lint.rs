//! The rules that hold for the checks of every kind of registry.

use foldhash::HashSet;

use super::reader::Reader;
use super::{Check, sharing};
use crate::base::CheckIndex;
use crate::base::finding::{Code, Finding};
use crate::base::text::phrase::list;
use crate::base::text::spelling::Suggester;

impl Reader<'_> {
    /// Severities and areas are only looked at if the config lists some.
    pub fn lint(&mut self) {
        let config = self.config;
        let severities: Vec<&str> = config.severity.iter().map(|severity| severity.name.as_str()).collect();
        let placed: HashSet<&str> =
            config.area.iter().flat_map(|area| &area.families).map(|family| family.as_str()).collect();
        let mut seen = HashSet::default();
        for Check { id, place, family, details, .. } in &self.checks {
            if let Some(severity) = &details.severity
                && !severities.is_empty()
                && !severities.contains(&severity.as_str())
            {
                let message = format!("`{id}` has the severity `{severity}`");
                let help = format!("use one of {}, or {}", list(&severities), Code::UnknownSeverity.remedy());
                self.findings.push(Finding::new(Code::UnknownSeverity, place.clone(), message).help(help));
            }
            let is_first_of_family = seen.insert(family);
            if is_first_of_family && !config.area.is_empty() && !placed.contains(family.as_str()) {
                let message = format!("the family `{family}` is in no area");
                self.findings.push(Finding::new(Code::UnplacedFamily, place.clone(), message));
            }
        }
        self.findings.extend(sharing::findings(&self.checks.raw, config));
    }

    /// Looks at the tools of the checks from `first` on. A pack may declare some besides the config's.
    pub fn lint_tools(&mut self, first: CheckIndex, pack_tools: &[String]) {
        let declared: Vec<&str> =
            pack_tools.iter().chain(self.config.tools.keys()).map(String::as_str).collect();
        let mut suggester = Suggester::default();
        for Check { id, place, details, .. } in &self.checks[first..] {
            if let Some(tool) = details.tool.as_deref()
                && !declared.contains(&tool)
            {
                let message = format!("`{id}` names the tool `{tool}`, which nothing declares");
                let help = suggester.suggest(tool, declared.iter().copied(), Code::UnknownTool.remedy());
                self.findings.push(Finding::new(Code::UnknownTool, place.clone(), message).help(help));
                self.faulty.insert(id.clone(), Code::UnknownTool);
            }
        }
    }
}
