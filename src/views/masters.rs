//! The arrangement of the two master lists. It is worked out once, since each links to the other's headings.

use foldhash::HashMap;
use serde::Serialize;

use super::headings::{Heading, Headings};
use crate::config::Config;
use crate::coverage::Coverage;
use crate::registry::{Check, Family, Registry};
use crate::vocabulary::CheckId;

#[derive(Serialize)]
pub struct Masters {
    pub version: Option<String>,
    pub sources: Vec<crate::path::FilePath>,
    /// None unless some check says whether it is scored.
    pub scored: Option<usize>,
    pub methods: Vec<Tally>,
    pub severities: Vec<Tally>,
    /// Without configured areas there is one, with no name.
    pub areas: Vec<AreaOutline>,
    pub themes: Vec<ThemeOutline>,
    #[serde(skip)]
    pub check_anchors: HashMap<CheckId, String>,
    #[serde(skip)]
    pub playbook_anchors: HashMap<String, String>,
}

#[derive(Serialize)]
pub struct Tally {
    name: String,
    /// A method's label, or a severity's meaning.
    label: Option<String>,
    count: usize,
}

#[derive(Serialize)]
pub struct AreaOutline {
    name: Option<String>,
    question: Option<String>,
    #[serde(flatten)]
    heading: Heading,
    count: usize,
    severities: Vec<Tally>,
    families: Vec<FamilyOutline>,
}

#[derive(Serialize)]
struct FamilyOutline {
    #[serde(flatten)]
    family: Family,
    #[serde(flatten)]
    heading: Heading,
    severities: Vec<Tally>,
    checks: Vec<Headed<CheckId>>,
}

#[derive(Serialize)]
pub struct ThemeOutline {
    #[serde(flatten)]
    heading: Heading,
    /// Each by its index in `playbooks`.
    playbooks: Vec<Headed<usize>>,
}

#[derive(Serialize)]
struct Headed<T> {
    id: T,
    #[serde(flatten)]
    heading: Heading,
}

impl Masters {
    pub fn new(coverage: &Coverage) -> Self {
        let (config, registry) = (&coverage.read.config, &coverage.read.registry);
        let all: Vec<&Check> = registry.checks.iter().collect();
        let (areas, themes) = (areas(config, registry), themes(config, registry));
        let checks = areas.iter().flat_map(|area| &area.families).flat_map(|family| &family.checks);
        let playbooks = themes.iter().flat_map(|theme| &theme.playbooks);
        let method_label = |name: &str| config.methods.get(name).cloned();
        let mut methods =
            tally(all.iter().filter_map(|check| check.details.method.as_deref()), [], method_label);
        methods.sort_by_key(|method| std::cmp::Reverse(method.count));
        Self {
            version: registry.version.clone(),
            sources: registry.sources.clone(),
            scored: all
                .iter()
                .any(|check| check.details.scored.is_some())
                .then(|| all.iter().filter(|check| check.details.scored == Some(true)).count()),
            methods,
            severities: severities(config, &all),
            check_anchors: checks.map(|check| (check.id.clone(), check.heading.anchor.clone())).collect(),
            playbook_anchors: playbooks
                .map(|playbook| {
                    (registry.playbooks[playbook.id].name.clone(), playbook.heading.anchor.clone())
                })
                .collect(),
            areas,
            themes,
        }
    }
}

fn headings(config: &Config, fixed: &[&str]) -> Headings {
    Headings::beside(config.page.iter().filter_map(|page| page.title.as_deref()).chain(fixed.iter().copied()))
}

fn areas(config: &Config, registry: &Registry) -> Vec<AreaOutline> {
    let mut headings = headings(config, &["Audit master list", "At a glance", "Read more"]);
    let mut unplaced: HashMap<&str, (&Family, Vec<&Check>)> =
        registry.families.iter().map(|family| (family.code.as_str(), (family, Vec::new()))).collect();
    for check in &registry.checks {
        unplaced.entry(&check.family).and_modify(|(_, checks)| checks.push(check));
    }
    let configured = config.area.iter().map(|area| {
        (
            Some(area.name.clone()),
            area.question.clone(),
            area.families.iter().map(|code| code.as_str()).collect(),
        )
    });
    let rest = (
        (!config.area.is_empty()).then(|| "Other checks".to_owned()),
        None,
        registry.families.iter().map(|family| family.code.as_str()).collect::<Vec<_>>(),
    );
    let mut areas = Vec::new();
    for (position, (name, question, codes)) in configured.chain([rest]).enumerate() {
        let members: Vec<(&Family, Vec<&Check>)> =
            codes.into_iter().filter_map(|code| unplaced.remove(code)).collect();
        if members.is_empty() && position == config.area.len() {
            continue;
        }
        let checks: Vec<&Check> = members.iter().flat_map(|(_, checks)| checks.iter().copied()).collect();
        let heading = name.as_ref().map(|name| headings.add(name)).unwrap_or_default();
        let families = members.iter().map(|(family, checks)| FamilyOutline {
            family: (*family).clone(),
            heading: headings.add(&family.name.as_ref().map_or_else(
                || format!("Family {}", family.code),
                |name| format!("{name} (`{}`)", family.code),
            )),
            severities: severities(config, checks),
            checks: checks
                .iter()
                .map(|check| Headed { id: check.id.clone(), heading: headings.add(&check_heading(check)) })
                .collect(),
        });
        areas.push(AreaOutline {
            name,
            question,
            heading,
            count: checks.len(),
            severities: severities(config, &checks),
            families: families.collect(),
        });
    }
    areas
}

fn check_heading(check: &Check) -> String {
    format!("{} {}", check.id, check.details.title.as_deref().unwrap_or(""))
}

fn themes(config: &Config, registry: &Registry) -> Vec<ThemeOutline> {
    let mut headings =
        headings(config, &["Implement master list", "At a glance", "Checks without a playbook", "Read more"]);
    // The playbooks come first, so that their anchors are their names.
    let named: Vec<Heading> =
        registry.playbooks.iter().map(|playbook| headings.add(&playbook.name)).collect();
    let (mut themes, mut positions) = (Vec::<ThemeOutline>::new(), HashMap::<&str, usize>::default());
    let fallback = if registry.playbooks.iter().any(|playbook| playbook.theme.is_some()) {
        "Other playbooks"
    } else {
        "Playbooks"
    };
    for (id, (playbook, heading)) in registry.playbooks.iter().zip(named).enumerate() {
        let theme = playbook.theme.as_deref().unwrap_or(fallback);
        let position = *positions.entry(theme).or_insert(themes.len());
        themes.extend(
            (position == themes.len())
                .then(|| ThemeOutline { heading: headings.add(theme), playbooks: Vec::new() }),
        );
        themes[position].playbooks.push(Headed { id, heading });
    }
    themes
}

/// In the config's order, or else from critical to info.
fn severities(config: &Config, checks: &[&Check]) -> Vec<Tally> {
    let order = config
        .severity
        .iter()
        .map(|severity| severity.name.as_str())
        .chain(["critical", "high", "error", "medium", "warning", "low", "info"]);
    let meaning = |name: &str| {
        config.severity.iter().find(|severity| severity.name == name).map(|severity| severity.meaning.clone())
    };
    tally(checks.iter().filter_map(|check| check.details.severity.as_deref()), order, meaning)
}

/// The names that occur: first those of `order`, then the others as they come.
fn tally<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    order: impl IntoIterator<Item = &'a str>,
    label: impl Fn(&str) -> Option<String>,
) -> Vec<Tally> {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    names.clone().for_each(|name| *counts.entry(name).or_default() += 1);
    order
        .into_iter()
        .chain(names)
        .filter_map(|name| {
            Some(Tally { count: counts.remove(name)?, name: name.to_owned(), label: label(name) })
        })
        .collect()
}
