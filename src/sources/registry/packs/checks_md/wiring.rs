//! A check's Spine Wiring block: YAML, in which people also write prose.

use crate::markup::markdown::front_matter;
use crate::sources::registry::prose::Fence;
use crate::sources::registry::rules::Rules;

/// Values that say that there is no tool, or no rule.
const DENIALS: [&str; 5] = ["", "~", "null", "none", "n/a"];
/// What may follow a name, as in `kit (if it is installed)`.
const REMARK_OPENERS: [&str; 4] = [" #", " (", " — ", " - "];

pub struct Wiring<'a> {
    /// The line that opens its fence.
    pub opener: &'a str,
    pub text: String,
    /// Its keys and values.
    pub entries: Vec<(String, String)>,
    pub tool: Option<Wired<'a>>,
    pub rule: Option<Wired<'a>>,
}

/// What one key of the block names.
pub struct Wired<'a> {
    /// The key's own line.
    pub line: &'a str,
    /// There are none for a value such as `~`.
    pub names: Vec<String>,
}

impl<'a> Wiring<'a> {
    pub(super) fn read(fence: &Fence<'a>) -> Option<Self> {
        let text = fence.content();
        // Each line is read alone, since prose in the block may be no valid YAML.
        let unindented = text.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_alphabetic()));
        let entries: Vec<_> = unindented.flat_map(front_matter::yaml_entries).collect();
        let is_wiring = entries.iter().any(|(key, _)| key == "check_id" || key == "detection");
        let tool = Wired::read("tool:", &text, fence);
        let rule = Wired::read("rule:", &text, fence);
        is_wiring.then_some(Self { opener: fence.opener, text, entries, tool, rule })
    }

    /// The rules that it gives a check with this tool. Prose, or a form such as `kit/<kind>`, would
    /// match no finding and let the check pass, so it gives none.
    pub fn rules_for(&self, tool: Option<&str>) -> Rules {
        let is_id = |name: &String| !name.contains(|c: char| c.is_whitespace() || c == '<');
        let is_for_tool = self.tool.as_ref().is_none_or(|wired| wired.is(tool));
        match &self.rule {
            Some(Wired { names, .. }) if is_for_tool && names.iter().all(is_id) => Rules::new(names),
            _ => Rules::default(),
        }
    }
}

impl<'a> Wired<'a> {
    /// Whether it names this one thing, or for None nothing.
    pub fn is(&self, name: Option<&str>) -> bool {
        self.names.iter().map(String::as_str).eq(name)
    }

    /// `text` is the fence's content, without its indentation.
    fn read(key: &str, text: &str, fence: &Fence<'a>) -> Option<Self> {
        let mut lines = text.lines().zip(&fence.lines).skip_while(|(line, _)| !line.starts_with(key));
        let (first, line) = lines.next()?;
        let continues = |line: &&str| line.starts_with([' ', '\t', '-', ']']);
        let more = lines.map(|(line, _)| line).take_while(continues);
        let yaml = std::iter::once(first).chain(more).collect::<Vec<_>>().join("\n");
        let mut values: Vec<String> =
            front_matter::yaml_entries(&yaml).into_iter().map(|(_, value)| value).collect();
        let own = first[key.len()..].trim();
        // YAML wants quotes around `@scope/rule` and `*sql*`, and people leave them out.
        if values.is_empty() && !own.starts_with('[') {
            values.push(own.to_owned());
        }
        Some(Self { line: line.trim(), names: values.iter().flat_map(|value| names(value)).collect() })
    }
}

/// The names in `a, b (and why)`.
fn names(value: &str) -> Vec<String> {
    let end = REMARK_OPENERS.iter().filter_map(|opener| value.find(opener)).min();
    let listed = value[..end.unwrap_or(value.len())].split(", ").map(|name| name.trim_matches(['`', ' ']));
    let is_denial = |name: &str| DENIALS.iter().any(|denial| denial.eq_ignore_ascii_case(name));
    listed.filter(|name| !is_denial(name)).map(str::to_owned).collect()
}
