//! The files of a standard: those that were named, each followed by those that it includes.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::base::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::base::phrase::list;
use crate::base::text::is_within;
use crate::config::{StandardConfig, Syntax};
use crate::files::{Glob, Inputs, Kind, Listing, Route};
use crate::markup::{
    self, Definitions, Document, Include, Included, Inheritance, Lookup, NESTING_LIMIT, Status,
};

const NO_SUCH_FILE: &str = "there is no such file";

/// A file, and how it is to be read.
#[derive(Clone)]
pub struct Part {
    pub source: Arc<Source>,
    pub syntax: Syntax,
    pub inheritance: Inheritance,
    /// Each file that includes it, with the offset at which that does.
    pub included_at: Vec<(FilePath, usize)>,
}

/// One walk through the includes.
struct Walk<'a> {
    settings: &'a StandardConfig,
    inputs: &'a Inputs,
    parts: Vec<Part>,
    /// Of each among the parts, by its path with links resolved.
    positions: HashMap<FilePath, usize>,
    included: HashSet<FilePath>,
    /// The files that lead to the one being read, which is the last.
    chain: Vec<FilePath>,
    definitions: Definitions,
    listing: Listing,
    findings: Vec<Finding>,
}

impl Part {
    /// A file on its own, whose includes are not followed.
    pub fn alone(source: Arc<Source>, settings: &StandardConfig) -> Result<Self> {
        let syntax = settings.syntax.map_or_else(|| markup::syntax_of(&source), Ok)?;
        Ok(Self { source, syntax, inheritance: Inheritance::default(), included_at: Vec::new() })
    }

    pub fn is_included(&self) -> bool {
        !self.included_at.is_empty()
    }

    /// It is greater for one that is normative, and then for one that has no condition.
    fn binding(&self) -> (bool, bool) {
        (self.inheritance.status != Status::Informative, self.inheritance.conditions.is_empty())
    }

    /// Finding the includes takes a reading of its own, which a document with no sign of one can do without.
    fn may_include(&self) -> bool {
        markup::may_include(self.source.text(), self.syntax)
    }

    pub fn parse(&self) -> Result<Document> {
        Document::parse_with(&self.inheritance, &self.source, self.syntax)
    }
}

/// Refuses a file that no reader takes, before anything opens it.
pub fn refuse_foreign(paths: &[FilePath], settings: &StandardConfig) -> Result<()> {
    if settings.syntax.is_some() {
        return Ok(());
    }
    paths.iter().try_for_each(markup::refuse_foreign)
}

/// A file that is both named and included stands once, where it is included.
pub fn gather(
    sources: &[Arc<Source>],
    settings: &StandardConfig,
    inputs: &Inputs,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Part>> {
    let alone: Vec<Result<Part>> =
        sources.iter().map(|source| Part::alone(Arc::clone(source), settings)).collect();
    let needs_a_walk =
        |part: &Part| part.may_include() || (sources.len() > 1 && part.syntax.is_markup_language());
    if !alone.iter().flatten().any(needs_a_walk) {
        return alone.into_iter().collect();
    }
    let first = Walk::through(alone.iter().flatten(), settings, inputs)?;
    let mut roots = Vec::new();
    for (source, part) in sources.iter().zip(alone) {
        if !first.included.contains(&inputs.resolve(source.path())) {
            roots.push(part?);
        }
    }
    let walk =
        if roots.len() == sources.len() { first } else { Walk::through(roots.iter(), settings, inputs)? };
    findings.extend(walk.findings);
    let definitions = Arc::new(walk.definitions);
    let with_definitions = |part: Part| Part {
        inheritance: Inheritance { definitions: Arc::clone(&definitions), ..part.inheritance },
        ..part
    };
    Ok(walk.parts.into_iter().map(with_definitions).collect())
}

impl<'a> Walk<'a> {
    fn through<'p>(
        roots: impl Iterator<Item = &'p Part>,
        settings: &'a StandardConfig,
        inputs: &'a Inputs,
    ) -> Result<Self> {
        let mut walk = Self {
            settings,
            inputs,
            parts: Vec::new(),
            positions: HashMap::default(),
            included: HashSet::default(),
            chain: Vec::new(),
            definitions: Definitions::default(),
            listing: Listing::default(),
            findings: Vec::new(),
        };
        for root in roots {
            walk.visit(root.clone(), &root.source.path().folder())?;
        }
        Ok(walk)
    }

    /// `home` is the folder of the document at which the includes start. Recursion is bounded by the limit on nesting.
    fn visit(&mut self, part: Part, home: &FilePath) -> Result<()> {
        let resolved = self.inputs.resolve(part.source.path());
        match self.positions.get(&resolved).and_then(|position| self.parts.get_mut(*position)) {
            // A file that is included twice is read as in the place where it binds more.
            Some(earlier) => {
                earlier.included_at.extend(part.included_at.iter().cloned());
                if part.binding() <= earlier.binding() {
                    return Ok(());
                }
                earlier.inheritance = part.inheritance.clone();
            }
            None => {
                self.positions.insert(resolved.clone(), self.parts.len());
                self.parts.push(part.clone());
            }
        }
        if !part.syntax.is_markup_language() && !part.may_include() {
            return Ok(());
        }
        let document = part.parse()?;
        for (name, value) in &document.directions.definitions {
            self.definitions.entry(name.clone()).or_insert_with(|| value.clone());
        }
        self.chain.push(resolved);
        for include in document.directions.includes.iter().filter(|include| include.content != Included::Code)
        {
            let place = part.source.place(include.source.clone());
            for source in self.sources_of(include, &part, home, &place)? {
                let is_informative = is_within(&document.directions.informative, include.source.start);
                let inheritance = Inheritance {
                    definitions: Arc::default(),
                    status: if is_informative { Status::Informative } else { Status::Normative },
                    conditions: document.conditions_at(include.source.start),
                    id: document.id_of_wordless(include.source.start).cloned(),
                };
                let syntax = match (part.syntax, Syntax::named_by(source.path())) {
                    (Syntax::Html | Syntax::Rst, Some(Syntax::Markdown)) => Syntax::Markdown,
                    (Syntax::Markdown, Some(named @ (Syntax::Html | Syntax::Rst | Syntax::Xml2rfc))) => named,
                    (syntax, _) => syntax,
                };
                let included_at = vec![(part.source.path().clone(), include.source.start)];
                self.visit(Part { source, syntax, inheritance, included_at }, home)?;
            }
        }
        self.chain.pop();
        Ok(())
    }

    /// There are several only for a glob. What cannot be read is a finding.
    fn sources_of(
        &mut self,
        include: &Include,
        from: &Part,
        home: &FilePath,
        place: &Place,
    ) -> Result<Vec<Arc<Source>>> {
        let target = markup::with_attributes(&include.target, |name| self.definitions.get(name));
        let path = self.path_of(&target, include.lookup, from, home);
        if self.is_skipped(&path) {
            return Ok(Vec::new());
        }
        if include.content == Included::Cells {
            let help =
                format!("write its rows into the table, or name `{path}` in `skip` if it states no rules");
            self.findings.push(unread(&target, &path, "it is a table in CSV", place).help(help));
            return Ok(Vec::new());
        }
        if let Some(cause) = obstacle(&target).filter(|_| !self.has_file(&path)) {
            self.findings.push(unread(&target, &path, cause, place));
            return Ok(Vec::new());
        }
        let glob = Glob::or_literal(path.clone());
        let route = if glob.base() == path { Route::Included } else { Route::Listed };
        if !self.admits(&glob.base(), route, place) {
            return Ok(Vec::new());
        }
        let mut matches = self.inputs.find_again(&glob, &mut self.listing)?;
        if matches.is_empty() {
            self.findings.push(unread(&target, &path, NO_SUCH_FILE, place));
        }
        // A glob may match the file in which it stands, and that is no loop.
        matches
            .retain(|path| !self.is_skipped(path) && (!target.contains('*') || path != from.source.path()));
        matches.retain(|path| self.admits(path, Route::Included, place));
        matches.iter().map(|path| self.read(path, place)).collect()
    }

    /// The first of the places where the target may lie that has a file, or else the likeliest of them.
    fn path_of(&self, target: &str, lookup: Lookup, from: &Part, home: &FilePath) -> FilePath {
        let file = from.source.path();
        let is_sphinx =
            from.syntax == Syntax::Rst || matches!(lookup, Lookup::Sphinx | Lookup::SphinxDocument);
        let beside = match target.strip_prefix('/') {
            Some(from_the_top) if is_sphinx => home.join(from_the_top),
            _ => file.folder().join(target),
        };
        let above = || [FilePath::default()].into_iter().chain(file.folders_above());
        let from_above = || above().map(|folder| folder.join(target.trim_start_matches('/')));
        let places: Vec<FilePath> = match lookup {
            _ if from.syntax == Syntax::Asciidoc => Vec::from_iter(antora_resource(target, file)),
            Lookup::Beside | Lookup::Sphinx => Vec::new(),
            Lookup::SphinxDocument if Syntax::named_by(&beside).is_some() => Vec::new(),
            Lookup::SphinxDocument => {
                let extensions = if from.syntax == Syntax::Rst { ["rst", "md"] } else { ["md", "rst"] };
                extensions.map(|extension| FilePath::new(&format!("{beside}.{extension}"))).into()
            }
            Lookup::Above => from_above().collect(),
            Lookup::Liquid => {
                let of_jekyll = above().map(|folder| folder.child("_includes").join(target));
                let of_jekyll = of_jekyll.filter(|path| self.has_file(path));
                of_jekyll.chain([beside.clone()]).chain(from_above()).collect()
            }
        };
        places.iter().find(|path| self.has_file(path)).or(places.first()).cloned().unwrap_or(beside)
    }

    fn has_file(&self, path: &FilePath) -> bool {
        self.inputs.kind(path) == Some(Kind::File)
    }

    /// What lies beyond the boundary is a finding.
    fn admits(&mut self, path: &FilePath, route: Route, place: &Place) -> bool {
        let Err(Refusal { message, help, .. }) = self.inputs.admit(path, route) else { return true };
        let finding =
            Finding::new(Code::UnreadFile, place.clone(), format!("this include is not read: {message}"));
        self.findings.push(finding.help(format!("{help}; or name `{path}` in `skip` if it states no rules")));
        false
    }

    fn read(&mut self, path: &FilePath, place: &Place) -> Result<Arc<Source>> {
        let resolved = self.inputs.resolve(path);
        if let Some(start) = self.chain.iter().position(|open| *open == resolved) {
            let message = format!(
                "this include makes a loop of {}",
                list(self.chain[start..].iter().map(|path| format!("`{path}`")))
            );
            return Err(Refusal::at(place.clone(), message, "remove one of these includes"));
        }
        if self.chain.len() >= NESTING_LIMIT {
            let message = format!("includes nest deeper than the limit of {NESTING_LIMIT}");
            return Err(Refusal::at(place.clone(), message, "include these files from one document"));
        }
        self.included.insert(resolved);
        self.inputs.required(path).map_err(|refusal| refusal.or_at(place.clone()))
    }

    fn is_skipped(&self, path: &FilePath) -> bool {
        self.settings.skip.iter().any(|skip| skip.matches(path))
    }
}

/// Antora's `partial$lids.adoc` or `module:page$lids.adoc`, within the component of the file that names it.
fn antora_resource(target: &str, from: &FilePath) -> Option<FilePath> {
    let (coordinates, rest) = match target.split_once('$') {
        Some(parts) => parts,
        None => ("partial", target.strip_prefix("{partialsdir}/")?),
    };
    let modules = from.folders_above().filter(|folder| folder.name() == "modules").last()?;
    let own = from.below(&modules)?.split('/').next()?;
    let (module, family) = coordinates.split_once(':').unwrap_or((own, coordinates));
    let is_family = ["partial", "page", "example", "attachment"].contains(&family);
    is_family.then(|| modules.child(module).child(&format!("{family}s")).join(rest))
}

/// Why an include's target is not even looked for.
fn obstacle(target: &str) -> Option<&'static str> {
    if target.contains("://") {
        Some("nothing is fetched from the network")
    } else {
        target.contains('{').then_some("no document defines the attribute or variable in its name")
    }
}

fn unread(target: &str, path: &FilePath, cause: &str, place: &Place) -> Finding {
    Finding::new(Code::UnreadFile, place.clone(), format!("the include `{target}` is not read: {cause}"))
        .help(format!("put the file within reach, or name `{path}` in `skip` if it states no rules"))
}
