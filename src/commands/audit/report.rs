//! An audit's report: the gravest first, each failure with its clauses and its playbooks.

use foldhash::{HashMap, HashSet};
use minijinja::value::merge_maps;
use minijinja::{Value, context};
use serde::Serialize;

use super::{Audit, CheckResult, CheckStatus, Score};
use crate::base::Disposition;
use crate::base::finding::human::Extent;
use crate::base::finding::{Refusal, Result};
use crate::base::path::FilePath;
use crate::base::phrase::shorten;
use crate::base::text::fold;
use crate::commands::report;
use crate::commands::report::{Destination, html};
use crate::coverage::JoinedClause;
use crate::files::Disk;
use crate::markup::Anchors;
use crate::project::Project;
use crate::render::json::masters::Masters;
use crate::render::pages::signature::AUDIT_BANNER;
use crate::render::template::context::of;
use crate::render::template::{self, filters, markdown};
use crate::sources::registry::Playbook;

/// Without `--all-findings`, so many are shown under a check.
const FEW_FINDINGS: u32 = 10;
/// In characters.
const LONGEST_FAULT: usize = 100;

#[derive(Serialize)]
pub struct AuditOutline<'a> {
    pub score: Score,
    /// Failures first, and among equals the gravest.
    pub items: Vec<AuditItem<'a>>,
    /// Those of the failures, the gravest first.
    severities: Vec<Severity<'a>>,
    /// Without configured areas there is one, with no name.
    areas: Vec<Area<'a>>,
    /// The clauses that a person has to verify.
    manual: Vec<AuditedClause<'a>>,
    /// Those that mend a failure, in the order of their first.
    playbooks: Vec<&'a Playbook>,
}

#[derive(Serialize)]
pub struct AuditItem<'a> {
    #[serde(flatten)]
    pub result: &'a CheckResult<'a>,
    pub title: Option<&'a str>,
    /// What is wrong, if it has failed.
    fault: String,
    scored: bool,
    pub passes: Option<&'a str>,
    why: Option<&'a str>,
    /// Where `passes` and `why` are written.
    file: &'a FilePath,
    area: Option<&'a str>,
    /// The clauses that cite it.
    pub rules: Vec<AuditedClause<'a>>,
    pub remedies: Vec<PlaybookStep<'a>>,
}

#[derive(Serialize)]
pub struct AuditedClause<'a> {
    pub wording: String,
    pub place: String,
    note: Option<&'a str>,
}

/// What one playbook does for one check.
#[derive(Serialize)]
pub struct PlaybookStep<'a> {
    pub playbook: &'a str,
    /// None if the registry has no folder of playbooks.
    pub file: Option<&'a FilePath>,
    pub step: Option<&'a str>,
}

#[derive(Serialize)]
struct Severity<'a> {
    name: Option<&'a str>,
    meaning: Option<&'a str>,
}

#[derive(Serialize)]
struct Area<'a> {
    name: Option<&'a str>,
    question: Option<&'a str>,
    score: Score,
}

#[derive(Clone, Copy)]
pub enum AuditFormat {
    Markdown,
    Html,
}

pub fn outline<'a>(project: &'a Project, audit: &'a Audit<'a>) -> AuditOutline<'a> {
    let registry = &project.sources().registry;
    let playbooks: HashMap<&str, &Playbook> =
        registry.playbooks.iter().map(|playbook| (playbook.name.as_str(), playbook)).collect();
    let severities = Masters::new(project.config(), registry).severities;
    let gravity = |item: &AuditItem<'_>| {
        severities.iter().position(|tally| Some(tally.name.as_str()) == item.result.severity)
    };
    let mut items: Vec<AuditItem<'a>> =
        audit.checks.iter().map(|result| item(project, result, &playbooks)).collect();
    items.sort_by_key(|item| (item.result.status, gravity(item).unwrap_or(usize::MAX), !item.scored));

    let configured =
        project.config().area.iter().map(|area| (Some(area.name.as_str()), area.question.as_deref()));
    let areas = configured.chain([(None, None)]).filter_map(|(name, question)| {
        let results: Vec<_> = items.iter().filter(|item| item.area == name).map(|item| item.result).collect();
        (!results.is_empty()).then(|| Area { name, question, score: Score::of(results) })
    });
    let failed = items.iter().filter(|item| item.result.status == CheckStatus::Fail);
    let mut named: Vec<Option<&str>> = failed.clone().map(|item| item.result.severity).collect();
    named.dedup();
    let meaning = |name| {
        let configured =
            project.config().severity.iter().find(|severity| Some(severity.name.as_str()) == name);
        configured.map(|severity| severity.meaning.as_str())
    };
    let mut seen = HashSet::default();
    let needed = failed.flat_map(|item| &item.remedies).filter(|remedy| seen.insert(remedy.playbook));
    let manual =
        project.coverage().clauses.iter().filter(|clause| clause.disposition == Some(Disposition::Manual));
    AuditOutline {
        score: Score::of(&audit.checks),
        severities: named.into_iter().map(|name| Severity { name, meaning: meaning(name) }).collect(),
        areas: areas.collect(),
        manual: manual.map(AuditedClause::new).collect(),
        playbooks: needed.filter_map(|remedy| playbooks.get(remedy.playbook).copied()).collect(),
        items,
    }
}

pub fn write(
    project: &Project,
    outline: &AuditOutline<'_>,
    audited: &Disk,
    format: AuditFormat,
    extent: Extent,
    destination: Destination<'_>,
) -> Result<()> {
    let setting = Setting {
        name: FilePath::of(audited.root()).name().to_owned(),
        project: FilePath::of(destination.root.root()),
        folder: FilePath::of(&destination.here.full_path(destination.file)).folder(),
    };
    let markdown = markdown(of(outline), &setting, extent)?;
    let text = match format {
        AuditFormat::Markdown => markdown,
        AuditFormat::Html => html::around_markdown(&format!("Audit of {}", setting.name), &markdown)?,
    };
    report::write_in_place_of_report(project, &text, "", destination)
}

fn item<'a>(
    project: &'a Project,
    result: &'a CheckResult<'a>,
    playbooks: &HashMap<&str, &'a Playbook>,
) -> AuditItem<'a> {
    let check = result.declared;
    let coverage = project.coverage();
    let area = project
        .config()
        .area
        .iter()
        .find(|area| area.families.iter().any(|family| family.as_str() == check.family));
    let citing = coverage.check(check.id.as_str()).into_iter().flat_map(|joined| &joined.clauses);
    let remedy = |name: &'a String| {
        let playbook = playbooks.get(name.as_str());
        let step = playbook.and_then(|playbook| playbook.steps.iter().find(|step| step.check == check.id));
        PlaybookStep {
            playbook: name,
            file: playbook.map(|playbook| &playbook.file),
            step: step.map(|step| step.text.as_str()).filter(|text| !text.is_empty()),
        }
    };
    AuditItem {
        result,
        title: check.details.title.as_deref(),
        fault: fault(result),
        scored: check.details.scored != Some(false),
        passes: check.details.passes.as_deref(),
        why: check.details.why.as_deref(),
        file: check.prose.file(),
        area: area.map(|area| area.name.as_str()),
        rules: citing.map(|clause| AuditedClause::new(&coverage.clauses[*clause])).collect(),
        remedies: check.details.playbooks.iter().map(remedy).collect(),
    }
}

/// A tool's message says what is wrong, where a probe's only says where.
fn fault(result: &CheckResult<'_>) -> String {
    let details = &result.declared.details;
    let of_tool = result.findings.first().filter(|_| result.tool.is_some());
    let fault = match (&details.fails, of_tool, &details.title) {
        (Some(fails), ..) => fails.clone(),
        (None, Some(first), _) => shorten(&first.message, LONGEST_FAULT).into_owned(),
        (None, None, Some(title)) => format!("Not so: {title}"),
        (None, None, None) => "This check has failed".to_owned(),
    };
    fold(&fault)
}

impl<'a> AuditedClause<'a> {
    fn new(joined: &'a JoinedClause<'_>) -> Self {
        Self {
            wording: joined.clause.wording.line().to_string(),
            place: joined.place().to_string(),
            note: joined.verdict().and_then(|verdict| verdict.note.as_deref()),
        }
    }
}

impl AuditFormat {
    pub fn of(file: &FilePath) -> Result<Self> {
        match file.extension().to_ascii_lowercase().as_str() {
            "md" | "markdown" => Ok(Self::Markdown),
            "html" | "htm" => Ok(Self::Html),
            _ => Err(Refusal::new(
                format!("the output `{file}` ends neither in .md nor in .html"),
                "choose one of these; or pass `--format json` or `sarif`, and redirect what is printed",
            )),
        }
    }
}

struct Setting {
    /// Of the folder that was audited.
    name: String,
    /// The folders of the project and of the report, both absolute, so that links can lead from one to the other.
    project: FilePath,
    folder: FilePath,
}

fn markdown(outline: Value, Setting { name, project, folder }: &Setting, extent: Extent) -> Result<String> {
    let mut environment = template::environment();
    let project = project.clone();
    let folder = folder.clone();
    environment.add_filter("markdown", move |value: &Value, file: &str| {
        filters::with_text(value, |text| markdown::rewritten(text, &project.join(file), &folder))
    });
    environment.add_filter("anchor", |heading: &str| Anchors::default().next(heading));
    let most = match extent {
        Extent::All => u32::MAX,
        Extent::FirstFew => FEW_FINDINGS,
    };
    let variables = merge_maps([outline, context! { most, name => name.as_str(), banner => AUDIT_BANNER }]);
    template::render_own(&environment, "audit.md", include_str!("../../../templates/audit.md.j2"), variables)
}
