//! The old side of a diff: a git revision, another copy of the standard, or the ledger's record.

use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Earlier;
use super::changes::{Version, duties};
use crate::base::finding::{Code, Refusal, Result, Source};
use crate::base::index::TiVec;
use crate::base::path::FilePath;
use crate::base::{ClauseIndex, DocumentIndex, Strength};
use crate::commands::migrate::Converted;
use crate::config::{Config, Keywords, StandardConfig, Syntax};
use crate::coverage::{Cited, JoinedClause, Standing};
use crate::files::{self, Disk, Files, Glob, Ignored, Inputs, Kind, Memory, Revision, kind_at};
use crate::markup::{Document, Section};
use crate::project::Project;
use crate::sources::Sources;
use crate::sources::ledger::Entry;
use crate::sources::standard::{Clause, Shape, StandardDocument, Standards, gather};

pub(super) fn at_revision(project: &Project, root: &Disk, name: &str) -> Result<Earlier> {
    let revision = Revision::open(root, name)?;
    let dated = |refusal: Refusal| Refusal {
        message: format!("at the revision `{name}`, {}", refusal.message),
        ..refusal
    };
    for document in &project.sources().standards.documents {
        revision.refuse_unreadable(document.source.path()).map_err(dated)?;
    }
    let config = FilePath::new(files::CONFIG_FILE);
    if revision.kind(&config).is_some() {
        let project = Converted::of(Memory::over(revision))
            .and_then(|files| files.project(load_committed))
            .map_err(dated)?;
        return Ok(Earlier { project, notes: Vec::new() });
    }
    let files = Memory::over(revision).with(files::CONFIG_FILE, project.inputs.required(&config)?.text());
    load_standards(Inputs::new(files), name).map_err(dated)
}

fn load_committed(mut inputs: Inputs) -> Result<Project> {
    let config = Config::load(&mut inputs)?;
    if let Some(absent) = config.standard.iter().find(|standard| !exists(&standard.path, &inputs)) {
        let message = format!("the standard `{}` matches no file: git does not hold it", *absent.path);
        let help =
            "commit it, or compare without git: `mustcov diff --ledger`, or `mustcov diff --from PATH`";
        return Err(Refusal::new(message, help));
    }
    Project::load_with(config, inputs)
}

/// The revision is from before mustcov was adopted, so only those of today's standards that it has are read.
fn load_standards(mut inputs: Inputs, name: &str) -> Result<Earlier> {
    let config = Config::load(&mut inputs)?;
    let mut notes = vec![format!(
        "`{name}` has no `{}` here, so its standards are read with today's",
        files::CONFIG_FILE
    )];
    for absent in config.standard.iter().filter(|standard| standard.track && !exists(&standard.path, &inputs))
    {
        notes.push(format!(
            "`{name}` lacks the standard `{}`, so all its clauses count as added",
            *absent.path
        ));
    }
    let config = config.only_standards(|path| exists(path, &inputs));
    Ok(Earlier { project: Project::load_with(config, inputs)?, notes })
}

fn exists(path: &Glob, inputs: &Inputs) -> bool {
    inputs.matching(path, Ignored::Listed).is_ok()
}

// A project with the documents of another copy of its standard in place of its own.

/// The documents that the copy has of one standard.
struct Counterparts<'a> {
    settings: &'a StandardConfig,
    /// The project's folder that the copy's stands for.
    folder: FilePath,
    /// Their paths start from there.
    sources: Vec<Arc<Source>>,
}

pub(super) fn with_copy(project: &Project, root: &Disk, path: &Path, name: &str) -> Result<Earlier> {
    let is_folder = kind_at(path) == Some(Kind::Folder);
    let folder = Disk::open(if is_folder { path } else { path.parent().unwrap_or(path) })?;
    let copy = Inputs::new(folder);
    let mut files = Memory::over(root.clone());
    let mut notes = Vec::new();
    let mut counterparts = Vec::new();
    if is_folder {
        for settings in project.config().standard.iter().filter(|settings| settings.track) {
            let Some(found) = counterparts_in(project, settings, &copy)? else {
                notes.push(format!(
                    "`{name}` lacks the standard `{}`, so that is not compared",
                    *settings.path
                ));
                continue;
            };
            files = project.documents().filter(|own| settings.matches(own)).fold(files, Memory::hiding);
            counterparts.push(found);
        }
    } else {
        let theirs = FilePath::new(&path.file_name().unwrap_or_default().to_string_lossy());
        counterparts.extend(only_counterpart(project, &copy.required(&theirs)?));
    }
    if counterparts.is_empty() {
        let help = "name a file that is called like one of its documents, or a folder that holds them as this one does";
        return Err(Refusal::new(format!("`{name}` is no copy of a standard of this project"), help));
    }
    for Counterparts { settings, folder, sources } in counterparts {
        // An include that is not taken from the copy would be today's file, and so seem unchanged.
        let mut findings = Vec::new();
        for part in gather(&sources, settings, &copy, &mut findings)? {
            files = files.with(folder.child(part.source.path().as_str()).as_str(), part.source.text());
        }
        for unread in findings.iter().filter(|finding| finding.code == Code::UnreadFile) {
            notes.push(format!("in `{name}`, {}; so that is not compared", unread.message));
        }
    }
    Ok(Earlier { project: Project::load(files)?, notes })
}

/// The copy may be the whole project, or any folder on the way to the standard's documents.
fn counterparts_in<'a>(
    project: &Project,
    settings: &'a StandardConfig,
    copy: &Inputs,
) -> Result<Option<Counterparts<'a>>> {
    let own: HashSet<&FilePath> = project.documents().collect();
    let pattern = settings.path.as_path();
    let base = settings.path.base();
    let folders = [FilePath::default()].into_iter().chain(base.folders_above()).chain([base.clone()]);
    for folder in folders {
        let ours = |theirs: &FilePath| folder.child(theirs.as_str());
        let rest = Glob::or_literal(FilePath::new(pattern.below(&folder).unwrap_or_default()));
        let mut found = copy.find(&rest, Ignored::Listed)?;
        found.retain(|theirs| settings.matches(&ours(theirs)));
        if found.iter().any(|theirs| own.contains(&ours(theirs))) {
            let sources = found.iter().map(|theirs| copy.required(theirs)).collect::<Result<_>>()?;
            return Ok(Some(Counterparts { settings, folder, sources }));
        }
    }
    Ok(None)
}

/// A single file stands for the project's only document, or else for its only one of this name.
fn only_counterpart<'a>(project: &'a Project, theirs: &Arc<Source>) -> Option<Counterparts<'a>> {
    let standards = &project.sources().standards;
    let is_alone = standards.documents.len() == 1;
    let documents = standards.documents.iter_enumerated().map(|(index, own)| (index, own.source.path()));
    let alike: Vec<_> = documents.filter(|(_, own)| is_alone || own.name() == theirs.path().name()).collect();
    let [(document, ours)] = alike[..] else { return None };
    Some(Counterparts {
        settings: &standards.standard_of(document).settings,
        folder: ours.folder(),
        sources: vec![Source::new(FilePath::new(ours.name()), theirs.text().to_owned())],
    })
}

// The standards as the ledger has them: wordings and their places, without the documents around them.

/// It has one clause for each entry, in their order.
pub struct OnRecord<'a> {
    sources: &'a Sources,
    standards: Standards,
    /// For an entry whose file belongs to no standard any more.
    default_keywords: Keywords,
}

impl<'a> OnRecord<'a> {
    pub fn of(sources: &'a Sources) -> Result<Self> {
        let mut standards = Standards::default();
        let mut documents = HashMap::default();
        let default_keywords = Keywords::default().widened();
        for entry in &sources.ledger.entries {
            if !documents.contains_key(&entry.file) {
                documents.insert(&entry.file, standards.documents.push_and_get_key(empty_document(entry)?));
            }
            let keywords = keywords_of(entry, &sources.config).unwrap_or(&default_keywords);
            let position = standards.clauses.len();
            standards.clauses.push(clause(entry, documents[&entry.file], position, keywords));
        }
        Ok(Self { sources, standards, default_keywords })
    }

    pub fn clauses(&self) -> TiVec<ClauseIndex, JoinedClause<'_>> {
        let joined =
            self.sources.ledger.entries.iter().zip(&self.standards.clauses).map(|(entry, clause)| {
                JoinedClause {
                    id: entry.id.clone(),
                    clause,
                    source: self.standards.source(clause.document),
                    standing: Standing::Current,
                    entry: Some(entry),
                    disposition: Some(entry.verdict.disposition.clone()),
                    given: Some(entry.verdict.disposition.clone()),
                    doubts: Vec::new(),
                    evidence: Cited::default(),
                    basis: Vec::new(),
                    keywords: keywords_of(entry, &self.sources.config).unwrap_or(&self.default_keywords),
                    tags: Vec::new(),
                    doubted_citation: None,
                    implementations: Vec::new(),
                }
            });
        joined.collect()
    }

    /// `clauses` are its own. The ledger holds no untracked sentence, so there are none to widen it by.
    pub fn version<'v>(&'v self, clauses: &'v TiVec<ClauseIndex, JoinedClause<'v>>) -> Version<'v> {
        Version { standards: &self.standards, clauses, widened: &self.standards }
    }
}

fn keywords_of<'a>(entry: &Entry, config: &'a Config) -> Option<&'a Keywords> {
    config.standard.iter().find(|settings| settings.matches(&entry.file)).map(|settings| &settings.keywords)
}

fn empty_document(entry: &Entry) -> Result<StandardDocument> {
    let source = Source::new(entry.file.clone(), String::new());
    Ok(StandardDocument::untracked(Document::parse(&source, Syntax::Text)?))
}

/// Its span only tells it from the others.
fn clause(entry: &Entry, document: DocumentIndex, position: usize, keywords: &Keywords) -> Clause {
    let title = entry.section.last().cloned().unwrap_or_default();
    let section =
        Section { heading: title.clone(), title, path: entry.section.clone(), ..Section::default() };
    let mut from_own_text = [&entry.wording.text].into_iter().chain(entry.wording.context.iter().rev());
    let force = from_own_text.find_map(|text| {
        duties(text, keywords).into_iter().rev().map(|duty| duty.force).max_by_key(|force| force.strength)
    });
    Clause {
        document,
        span: position..position + 1,
        section: Arc::new(section),
        wording: entry.wording.clone(),
        footprint: None,
        strength: force.map_or(Strength::Must, |force| force.strength),
        negated: force.is_some_and(|force| force.negated),
        shape: Shape::Sentence,
        label: entry.label.clone(),
        labelled_at: 0,
        selected_by: None,
    }
}
