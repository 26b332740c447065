//! Findings as diagnostics, and their fixes as code actions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use foldhash::HashSet;
use lsp_types::notification::PublishDiagnostics;
use lsp_types::{
    CodeAction, CodeActionKind, Command, Diagnostic, DiagnosticSeverity, NumberOrString,
    PublishDiagnosticsParams, Range,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::notify;
use super::places::{Cursor, range_of, uri_of};
use super::projects::Served;
use super::server::Documents;
use crate::base::Disposition;
use crate::base::finding::{Code, Finding, Fix, Level, Place, Refusal, Result};
use crate::base::path::FilePath;
use crate::commands::Workspace;
use crate::commands::accept::{self, Acceptance};
use crate::commands::edit::Patch;
use crate::commands::set::{self, Omitted, Selection};
use crate::commands::suggest;
use crate::commands::suggest::{Kind, Subject};
use crate::commands::update::{self, Copies, Orphans, Pages};
use crate::coverage::{JoinedClause, Standing};
use crate::files::{self, State};
use crate::project::Project;

/// The files that have diagnostics in the editor.
#[derive(Default)]
pub struct Published(BTreeSet<PathBuf>);

impl Published {
    /// Sends all that there are, and clears those that are gone.
    pub fn renew<'a>(&mut self, projects: impl Iterator<Item = &'a Served>, documents: &Documents) {
        let earlier = std::mem::take(&mut self.0);
        let mut by_file: BTreeMap<PathBuf, Vec<Diagnostic>> =
            earlier.into_iter().map(|path| (path, Vec::new())).collect();
        for served in projects {
            let findings =
                served.findings.iter().map(|finding| (finding.place.file().clone(), diagnostic_of(finding)));
            for (file, diagnostic) in findings.chain(served.refusal.as_ref().map(of_refusal)) {
                by_file.entry(served.folder.path_of(&file)).or_default().push(diagnostic);
            }
        }
        for (path, diagnostics) in by_file {
            let open = documents.get(&path);
            let Some(uri) = open.map(|document| document.uri.clone()).or_else(|| uri_of(&path)) else {
                continue;
            };
            if !diagnostics.is_empty() {
                self.0.insert(path);
            }
            let version = open.map(|document| document.version);
            notify::<PublishDiagnostics>(PublishDiagnosticsParams { uri, diagnostics, version });
        }
    }
}

pub fn diagnostic_of(finding: &Finding) -> Diagnostic {
    let code = Some(NumberOrString::String(finding.code.name().to_owned()));
    Diagnostic { code, ..diagnostic(&finding.place, finding.level, finding.full_text()) }
}

/// One without a place is shown on the config.
fn of_refusal(Refusal { message, place, help }: &Refusal) -> (FilePath, Diagnostic) {
    let place = place.clone().unwrap_or(Place::File(FilePath::new(files::CONFIG_FILE)));
    (place.file().clone(), diagnostic(&place, Level::Error, format!("{message}\nhelp: {help}")))
}

fn diagnostic(place: &Place, level: Level, message: String) -> Diagnostic {
    let severity = match level {
        Level::Error => DiagnosticSeverity::ERROR,
        Level::Warning => DiagnosticSeverity::WARNING,
    };
    Diagnostic {
        range: range_of(place),
        severity: Some(severity),
        source: Some("mustcov".to_owned()),
        message,
        ..Diagnostic::default()
    }
}

// Code actions. Offering one writes nothing; running one is the operation that the command line would call.

pub const COMMAND: &str = "mustcov.run";
/// Of the likely checks, and of the likely tests.
const MOST_CANDIDATES: usize = 2;

/// The argument of the one command.
#[derive(Serialize, Deserialize)]
pub struct Picked {
    pub project: PathBuf,
    /// That for which the action was offered.
    pub state: State,
    pub action: Action,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Action {
    Apply(Fix),
    /// Gives a clause the verdict that this check or test enforces it.
    Judge {
        clause: String,
        kind: Kind,
        id: String,
    },
    /// Records the clause as unreviewed, for its verdict to be typed. The protocol cannot ask for a note.
    WriteVerdict(String),
}

struct Offer<'a> {
    title: String,
    action: Action,
    settles: Option<&'a Finding>,
}

/// Those for the findings in the range, and for the clause at its start.
pub fn code_actions(cursor: &Cursor<'_>, range: Range) -> Option<Vec<CodeAction>> {
    let project = cursor.served.current()?;
    let findings = &cursor.served.findings;
    let is_here = |finding: &&Finding| {
        let lines = || range_of(&finding.place);
        finding.place.file() == cursor.source.path()
            && lines().start.line <= range.end.line
            && range.start.line <= lines().end.line
    };
    let mut offers: Vec<_> = findings.iter().filter(is_here).flat_map(Offer::of_fixes).collect();
    if let Some(clause) = cursor.clause() {
        offers.extend(verdicts(&project.coverage().clauses[clause], project));
    }
    // A stale page is seldom open, so it is mended from where its cause is.
    if cursor.clause().is_some() || cursor.is_in_ledger() {
        let stale = findings.iter().find(|finding| finding.code == Code::StalePage);
        offers.extend(
            stale.into_iter().flat_map(Offer::of_fixes).map(|offer| Offer { settles: None, ..offer }),
        );
    }
    let mut seen = HashSet::default();
    offers.retain(|offer| seen.insert(offer.action.clone()));
    Some(offers.into_iter().map(|offer| offer.into_code_action(cursor, project.state)).collect())
}

/// Nothing for a clause whose verdict stands.
fn verdicts(joined: &JoinedClause<'_>, project: &Project) -> Vec<Offer<'static>> {
    let is_open = joined.given.as_ref().is_none_or(|given| *given == Disposition::Unreviewed);
    if !is_open || joined.standing == Standing::Moved || joined.clause.shape.disposition().is_some() {
        return Vec::new();
    }
    let clause = || joined.id.to_string();
    let mut offers = Vec::new();
    if let Ok(index) = suggest::index(project) {
        for candidate in index.candidates(joined.clause, MOST_CANDIDATES) {
            let Subject { kind, id, title, .. } = candidate.subject;
            let title = title.as_ref().map_or_else(String::new, |title| format!(" ({title})"));
            offers.push(Offer::new(
                format!("Give the verdict: {} by {id}{title}", kind.disposition()),
                Action::Judge { clause: clause(), kind: *kind, id: id.clone() },
            ));
        }
    }
    // Of a pending verdict, it would drop what the user may want to keep.
    if joined.refuse_if_pending().is_ok() {
        offers.push(Offer::new("Give a verdict in the ledger", Action::WriteVerdict(clause())));
    }
    offers
}

impl<'a> Offer<'a> {
    fn new(title: impl Into<String>, action: Action) -> Self {
        Self { title: title.into(), action, settles: None }
    }

    fn of_fixes(finding: &'a Finding) -> impl Iterator<Item = Self> {
        finding.fixes().filter_map(|fix| {
            Some(Self {
                title: title(fix, finding.code)?,
                action: Action::Apply(fix.clone()),
                settles: Some(finding),
            })
        })
    }

    fn into_code_action(self, cursor: &Cursor<'_>, state: State) -> CodeAction {
        let picked =
            Picked { project: cursor.served.folder.as_path().to_owned(), state, action: self.action };
        CodeAction {
            command: Some(Command::new(self.title.clone(), COMMAND.to_owned(), Some(vec![json!(picked)]))),
            title: self.title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: self.settles.map(|finding| vec![diagnostic_of(finding)]),
            ..CodeAction::default()
        }
    }
}

/// None for a fix that needs words, starts a tool or deletes a file.
fn title(fix: &Fix, code: Code) -> Option<String> {
    Some(match fix {
        Fix::Accept(names) => {
            let what = match code {
                Code::ChangedContext => "this text",
                Code::StaleEntry | Code::AmbiguousTwin => "this removal",
                _ => "this change",
            };
            format!("Accept {what} ({})", names.join(", "))
        }
        Fix::AcceptNew => "Record all new clauses, exclusions, citations and checks".to_owned(),
        Fix::AcceptMoved => "Accept all moved clauses".to_owned(),
        Fix::AcceptQuotes => "Correct all quotes that are one character off".to_owned(),
        Fix::AcceptGate => "Set each ceiling and floor to today's count".to_owned(),
        Fix::Regenerate(_) => "Regenerate the pages".to_owned(),
        Fix::Judge(..)
        | Fix::Carry(_)
        | Fix::MarkApplied(_)
        | Fix::Review
        | Fix::RenewCopies
        | Fix::Prune(_) => return None,
    })
}

impl Action {
    /// Returns what it did, a line for each thing. `project` is the one for which it was offered.
    pub fn run(self, workspace: &Workspace, project: &Project) -> Result<Vec<String>> {
        let set =
            |clause, patch: Patch, omitted| set::set(workspace, Selection::Names(&[clause]), &patch, omitted);
        match self {
            Self::Apply(Fix::Regenerate(_)) => regenerate(workspace),
            Self::Apply(fix) => accept::accept(workspace, &Acceptance::of(fix)),
            Self::Judge { clause, kind, id } => {
                let earlier = project.coverage().clause(&clause).and_then(JoinedClause::verdict);
                let patch = kind.verdict(id, |disposition| set::carried_over(project, earlier, disposition));
                set(clause, patch, Omitted::Dropped)
            }
            Self::WriteVerdict(clause) => {
                let patch = Patch { disposition: Some(Disposition::Unreviewed), ..Patch::default() };
                set(clause, patch, Omitted::Kept)
            }
        }
    }
}

fn regenerate(workspace: &Workspace) -> Result<Vec<String>> {
    let updated = update::update(workspace, Orphans::Reported, Copies::Kept)?;
    match updated.state {
        Pages::Blocked => {
            Err(Refusal::new("no page was written, since there are other errors", "settle those first"))
        }
        Pages::Fresh | Pages::NoneConfigured => {
            Ok(updated.written.iter().map(|page| format!("Wrote {page}")).collect())
        }
    }
}
