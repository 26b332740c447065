//! `--run`: comparing each standard and catalogue that comes `from` a command with what that command prints today.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::runner::{self, signals};
use crate::base::CheckId;
use crate::base::diff;
use crate::base::finding::{Code, Finding, Fix, Place, Refusal, Remedy, Result, Source};
use crate::base::path::FilePath;
use crate::base::phrase::{argument, count, list, shorten};
use crate::base::text::fold;
use crate::config::{Config, FromCommand};
use crate::files::{Disk, Inputs, Stored, unify_newlines};
use crate::project::Project;
use crate::sources::registry::catalogue::{Catalogue, Keys};

/// The characters of a command's output that a refusal quotes.
const QUOTE_LENGTH: usize = 120;

/// The next version of a file that is not what its command prints.
pub struct Renewal {
    pub path: FilePath,
    /// None for a standard, whose changes the ledger shows.
    difference: Option<Difference>,
    old: Stored,
    text: String,
}

/// Starts each command. One that fails is a refusal, so that no level can make it a pass.
pub fn renewals(config: &Config, inputs: &Inputs, root: &Disk) -> Result<Vec<Renewal>> {
    let mut renewals = Vec::new();
    for command in &config.standard_commands {
        let old = inputs.consult(&command.copy)?.into_text(&command.copy)?;
        let text = document(command, root)?;
        if text.trim_end() != unify_newlines(old.text.clone()).trim_end() {
            renewals.push(Renewal { path: command.copy.clone(), difference: None, old, text });
        }
    }
    for command in config.catalogue_commands() {
        let path = &command.copy;
        let old = inputs.consult(path)?.into_text(path)?;
        let on_file = on_file(path, &old)?;
        let printed = printed(command, root)?;
        if let Some(difference) = listing_in(&printed, command)?.since(&on_file) {
            let text = format!("{}\n", printed.text().trim_end());
            renewals.push(Renewal { path: path.clone(), difference: Some(difference), old, text });
        }
    }
    Ok(renewals)
}

/// What the command of a standard prints.
pub fn document(command: &FromCommand, root: &Disk) -> Result<String> {
    let printed = printed(command, root)?;
    if printed.text().trim().is_empty() {
        return Err(failure(command, "printed nothing", "make it print the document on standard output"));
    }
    Ok(printed.text().to_owned())
}

impl Renewal {
    /// Labelled lines, as in `gone: K1, K2`.
    pub fn notes(&self) -> Vec<(&'static str, String)> {
        self.difference.as_ref().map(Difference::notes).unwrap_or_default()
    }

    /// A server may answer with a page of its own, such as a login, which must not replace the standard.
    pub fn refuse_if_without_clauses(&self, renewed: &Project) -> Result<()> {
        let is_about_it =
            |finding: &Finding| finding.code == Code::NoClauses && *finding.place.file() == self.path;
        if self.old.text.trim().is_empty() || !renewed.findings.iter().any(is_about_it) {
            return Ok(());
        }
        let message = format!("what the command of `{}` prints has no clause", self.path);
        let help = "run it by hand; if that is the standard, delete the copy first";
        Err(Refusal::at(Place::File(self.path.clone()), message, help))
    }

    /// With the byte-order mark and the line endings that the file has.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.old.rewrite(&self.text)
    }
}

pub fn stale(project: &Project, root: &Disk) -> Result<Vec<Finding>> {
    let renewals = renewals(project.config(), &project.inputs, root)?;
    let stale = |renewal: &Renewal| match &renewal.difference {
        Some(difference) => stale_catalogue(project, &renewal.path, difference),
        None => stale_copy(renewal),
    };
    Ok(project.at_their_levels(renewals.iter().map(stale).collect()))
}

/// At the first line that differs.
fn stale_copy(Renewal { path, old, text, .. }: &Renewal) -> Finding {
    let on_file = unify_newlines(old.text.clone());
    let (same, line) = diff::first_difference(&on_file, text);
    let [was, is] = [&on_file, text].map(|text| text.lines().nth(same).unwrap_or_default());
    let place = Place::Line(path.clone(), line);
    Finding::new(Code::StaleCopy, place, format!("`{path}` is not what its command prints"))
        .edit("first change", was, is)
        .help(Remedy::offer("run", Fix::RenewCopies))
}

fn stale_catalogue(project: &Project, path: &FilePath, difference: &Difference) -> Finding {
    let gone: Vec<_> =
        difference.gone.iter().filter_map(|id| project.coverage().check(id.as_str())).collect();
    let place = gone.first().map_or(Place::File(path.clone()), |gone| gone.check.place.clone());
    let mut finding =
        Finding::new(Code::StaleRegistry, place, format!("`{path}` is not what its command prints"))
            .with_notes(difference.notes());
    for cited in gone.iter().filter(|gone| !gone.clauses.is_empty()) {
        let note = format!("`{}` is cited by {}", cited.check.id, count(cited.clauses.len(), "clause"));
        finding = finding.note("note", note);
    }
    finding.help(Remedy::offer("run", Fix::RenewCopies))
}

/// Only an empty file or a catalogue may be replaced, since a mistaken `path` could name anything.
fn on_file(path: &FilePath, old: &Stored) -> Result<Listing> {
    if old.text.trim().is_empty() {
        return Ok(Listing::default());
    }
    Listing::parse(&Source::new(path.clone(), unify_newlines(old.text.clone()))).map_err(|refusal| Refusal {
        help: "only a catalogue is replaced; if the command is to write this file, delete it first"
            .to_owned(),
        ..refusal
    })
}

/// The output, as if it were the file.
fn printed(command: &FromCommand, root: &Disk) -> Result<Arc<Source>> {
    let text = signals::watch(|| runner::printed_by(command, root))?.map_err(|cause| {
        failure(command, &cause, "run it by hand, and correct it, or its `from` or `timeout`")
    })?;
    Ok(Source::new(command.copy.clone(), unify_newlines(text)))
}

fn listing_in(printed: &Arc<Source>, command: &FromCommand) -> Result<Listing> {
    let refuse = |cause: &str| {
        let sample = if printed.path().has_extension("toml") {
            "`[[checks]]` with an `id` for each check"
        } else {
            r#"`{"checks": [{"id": "K1"}]}`"#
        };
        failure(command, cause, &format!("make it print {sample}, and anything else on standard error"))
    };
    if printed.text().trim().is_empty() {
        return Err(refuse("printed nothing"));
    }
    let listing = Listing::parse(printed).map_err(|malformed| {
        let at = malformed.place.as_ref().and_then(Place::span).map_or(0, |span| span.start);
        let words = fold(&shorten(&printed.text()[printed.line_span(at)], QUOTE_LENGTH));
        let line = printed.line(at);
        refuse(&format!("printed no catalogue; with its line {line}, `{words}`, {}", malformed.message))
    })?;
    match listing.first_without_id() {
        _ if listing.is_empty() => Err(refuse("printed no check")),
        Some(position) => Err(refuse(&format!("printed a check without an `id`, as number {position}"))),
        None => Ok(listing),
    }
}

fn failure(command: &FromCommand, cause: &str, help: &str) -> Refusal {
    let words: Vec<_> =
        [&command.program].into_iter().chain(&command.arguments).map(|word| argument(word)).collect();
    Refusal { place: command.place.clone(), ..Refusal::new(format!("`{}` {cause}", words.join(" ")), help) }
}

// What a catalogue says, apart from its layout, so that the file can be compared with what its command prints.

#[derive(Default, PartialEq)]
pub struct Listing {
    version: Option<String>,
    expressions: Option<serde_json::Value>,
    checks: Vec<Keys>,
}

/// How a later listing differs from an earlier one. If all lists are empty, something besides the checks does.
pub struct Difference {
    pub new: Vec<CheckId>,
    pub gone: Vec<CheckId>,
    pub changed: Vec<CheckId>,
}

impl Listing {
    pub fn parse(source: &Arc<Source>) -> Result<Self> {
        let catalogue = Catalogue::parse(source)?;
        let version = catalogue.version();
        let checks = catalogue.checks.into_iter().map(|entry| entry.keys).collect();
        Ok(Self { version, expressions: catalogue.expressions, checks })
    }

    pub fn is_empty(&self) -> bool {
        self.checks.is_empty()
    }

    /// The position, from 1, of the first check that has no id.
    pub fn first_without_id(&self) -> Option<usize> {
        self.checks.iter().position(|keys| keys.id().is_none()).map(|index| index + 1)
    }

    pub fn since(&self, earlier: &Self) -> Option<Difference> {
        if self == earlier {
            return None;
        }
        let before: HashMap<CheckId, &Keys> = earlier.by_id().collect();
        let mut new = Vec::new();
        let mut changed = Vec::new();
        for (id, keys) in self.by_id() {
            match before.get(&id) {
                None => new.push(id),
                Some(old) if *old != keys => changed.push(id),
                Some(_) => {}
            }
        }
        let now: HashSet<CheckId> = self.by_id().map(|(id, _)| id).collect();
        let gone = earlier.by_id().map(|(id, _)| id).filter(|id| !now.contains(id)).collect();
        Some(Difference { new, gone, changed })
    }

    fn by_id(&self) -> impl Iterator<Item = (CheckId, &Keys)> {
        self.checks.iter().filter_map(|keys| Some((keys.id()?, keys)))
    }
}

impl Difference {
    /// Labelled lines, as in `gone: K1, K2`.
    pub fn notes(&self) -> Vec<(&'static str, String)> {
        let kinds = [("new", &self.new), ("gone", &self.gone), ("changed", &self.changed)];
        let notes: Vec<_> = kinds
            .into_iter()
            .filter(|(_, ids)| !ids.is_empty())
            .map(|(label, ids)| (label, list(ids)))
            .collect();
        if notes.is_empty() {
            vec![("changed", "the order of the checks, the shared expressions or the version".to_owned())]
        } else {
            notes
        }
    }
}
