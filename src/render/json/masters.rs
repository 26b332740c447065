//! The arrangement of the two master lists. It is worked out once, since each links to the other's headings.

use foldhash::HashMap;
use serde::Serialize;

use crate::base::CheckId;
use crate::base::path::FilePath;
use crate::base::text::fold;
use crate::config::Config;
use crate::markup::Anchors;
use crate::sources::registry::{Check, Family, Registry};

#[derive(Serialize)]
pub struct Masters {
    pub version: Option<String>,
    pub sources: Vec<FilePath>,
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
    pub name: String,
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

/// A family with its checks.
type Members<'a> = (&'a Family, Vec<&'a Check>);

impl Masters {
    pub fn new(config: &Config, registry: &Registry) -> Self {
        let all: Vec<&Check> = registry.checks.iter().collect();
        let areas = areas(config, registry);
        let themes = themes(config, registry);
        let checks = areas.iter().flat_map(|area| &area.families).flat_map(|family| &family.checks);
        let playbooks = themes.iter().flat_map(|theme| &theme.playbooks);
        let scored: Vec<bool> = all.iter().filter_map(|check| check.details.scored).collect();
        Self {
            version: registry.version.clone(),
            sources: registry.sources.clone(),
            scored: (!scored.is_empty()).then(|| scored.iter().filter(|is_scored| **is_scored).count()),
            methods: methods(config, &all),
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

/// The configured areas, and then one for the families that are in none.
fn areas(config: &Config, registry: &Registry) -> Vec<AreaOutline> {
    let mut headings = Headings::beside(&["Audit master list", "At a glance", "Read more"], config);
    let mut unplaced: HashMap<&str, Members<'_>> =
        registry.families.iter().map(|family| (family.code.as_str(), (family, Vec::new()))).collect();
    for check in &registry.checks {
        unplaced.entry(&check.family).and_modify(|(_, checks)| checks.push(check));
    }
    let mut areas = Vec::new();
    for area in &config.area {
        let members: Vec<_> =
            area.families.iter().filter_map(|code| unplaced.remove(code.as_str())).collect();
        areas.push(area_outline(Some(&area.name), area.question.as_deref(), &members, config, &mut headings));
    }
    let rest: Vec<_> =
        registry.families.iter().filter_map(|family| unplaced.remove(family.code.as_str())).collect();
    if !rest.is_empty() {
        let name = if config.area.is_empty() { None } else { Some("Other checks") };
        areas.push(area_outline(name, None, &rest, config, &mut headings));
    }
    areas
}

fn area_outline(
    name: Option<&str>,
    question: Option<&str>,
    members: &[Members<'_>],
    config: &Config,
    headings: &mut Headings,
) -> AreaOutline {
    let checks: Vec<&Check> = members.iter().flat_map(|(_, checks)| checks.iter().copied()).collect();
    AreaOutline {
        name: name.map(str::to_owned),
        question: question.map(str::to_owned),
        heading: name.map(|name| headings.add(name)).unwrap_or_default(),
        count: checks.len(),
        severities: severities(config, &checks),
        families: members.iter().map(|members| family_outline(members, config, headings)).collect(),
    }
}

fn family_outline((family, checks): &Members<'_>, config: &Config, headings: &mut Headings) -> FamilyOutline {
    let heading = headings.add(&match &family.name {
        Some(name) => format!("{name} (`{}`)", family.code),
        None if reads_as_a_name(&family.code) => family.code.clone(),
        None => format!("Family {}", family.code),
    });
    let headed = checks.iter().map(|check| {
        let title = check.details.title.as_deref().unwrap_or("");
        Headed { id: check.id.clone(), heading: headings.add(&format!("{} {title}", check.id)) }
    });
    FamilyOutline {
        family: (*family).clone(),
        heading,
        severities: severities(config, checks),
        checks: headed.collect(),
    }
}

/// As `Tests` does, and `TST` or `registry` do not.
fn reads_as_a_name(code: &str) -> bool {
    code.starts_with(char::is_uppercase) && code.contains(char::is_lowercase)
}

fn themes(config: &Config, registry: &Registry) -> Vec<ThemeOutline> {
    let fixed = ["Implement master list", "At a glance", "Checks without a playbook", "Read more"];
    let mut headings = Headings::beside(&fixed, config);
    // The playbooks come first, so that their anchors are their names.
    let named: Vec<Heading> =
        registry.playbooks.iter().map(|playbook| headings.add(&playbook.name)).collect();
    let has_themes = registry.playbooks.iter().any(|playbook| playbook.theme.is_some());
    let fallback = if has_themes { "Other playbooks" } else { "Playbooks" };
    let mut themes = Vec::new();
    let mut positions = HashMap::default();
    for (id, (playbook, heading)) in registry.playbooks.iter().zip(named).enumerate() {
        let theme = playbook.theme.as_deref().unwrap_or(fallback);
        let position = *positions.entry(theme).or_insert_with(|| {
            themes.push(ThemeOutline { heading: headings.add(theme), playbooks: Vec::new() });
            themes.len() - 1
        });
        themes[position].playbooks.push(Headed { id, heading });
    }
    themes
}

/// The most used first.
fn methods(config: &Config, checks: &[&Check]) -> Vec<Tally> {
    let names = checks.iter().filter_map(|check| check.details.method.as_deref());
    let mut methods = tally(names, [], |name| config.methods.get(name).cloned());
    methods.sort_by_key(|method| std::cmp::Reverse(method.count));
    methods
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
    for name in names.clone() {
        *counts.entry(name).or_default() += 1;
    }
    order
        .into_iter()
        .chain(names)
        .filter_map(|name| {
            Some(Tally { count: counts.remove(name)?, name: name.to_owned(), label: label(name) })
        })
        .collect()
}

// The headings of a generated page: each distinct, so that its anchor does not depend on the others.

#[derive(Clone, Default, Serialize)]
pub struct Heading {
    /// Plain text.
    pub heading: String,
    pub anchor: String,
}

pub struct Headings {
    anchors: Anchors,
    /// How often each heading was asked for, by its letters and digits.
    taken: HashMap<String, usize>,
}

impl Headings {
    /// `fixed` are the headings that the template writes itself. A page's title is one too.
    pub fn beside(fixed: &[&str], config: &Config) -> Self {
        let titles = config.page.iter().filter_map(|page| page.title.as_deref());
        let taken = titles.chain(fixed.iter().copied()).map(|heading| (letters(heading), 1)).collect();
        Self { anchors: Anchors::default(), taken }
    }

    pub fn is_free(&self, text: &str) -> bool {
        !self.taken.contains_key(&letters(text))
    }

    pub fn add(&mut self, text: &str) -> Heading {
        let text = fold(text);
        let text = text.trim_end_matches(['.', ',', ';', ':', '!', '。', '：', ' ']);
        let mut heading = text.to_owned();
        let mut key = letters(text);
        while key.is_empty() || self.taken.contains_key(&key) {
            let times = self.taken.entry(letters(text)).and_modify(|times| *times += 1).or_insert(1);
            heading = format!("{text} ({times})").trim_start().to_owned();
            key = letters(&heading);
        }
        self.taken.insert(key, 1);
        Heading { anchor: self.anchors.next(&heading).to_string(), heading }
    }
}

fn letters(text: &str) -> String {
    let mut letters = text.to_lowercase();
    letters.retain(char::is_alphanumeric);
    letters
}
