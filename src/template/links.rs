//! Links in users' Markdown: where each leads, and whether anything is there.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::config::Syntax;
use crate::coverage::Coverage;
use crate::document::Document;
use crate::document::markdown::inline;
use crate::finding::{Code, Finding, Place, Source};
use crate::inputs::{Files, Kind, decode, unify_newlines};
use crate::path::FilePath;

/// What would end a link's destination, or a table's cell.
const NOT_IN_URL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'`')
    .add(b'|')
    .add(b'[')
    .add(b']');
const NOT_IN_PATH: &AsciiSet = &NOT_IN_URL.add(b'%').add(b'#').add(b'?').add(b':').add(b'&');

pub enum Destination<'a> {
    Web(&'a str),
    /// A file of the project, and the query and fragment after its name.
    Local(FilePath, &'a str),
    /// Any other scheme, such as `javascript:`.
    Unsafe,
}

/// Looks up the links of many texts, reading each target once.
pub struct LinkChecker<'a> {
    coverage: &'a Coverage,
    anchors: HashMap<FilePath, Option<HashSet<String>>>,
    pub findings: Vec<Finding>,
}

impl<'a> Destination<'a> {
    /// Where a link that stands in the file `from` leads. A leading `/` is the project's root.
    pub fn of(url: &'a str, from: &FilePath) -> Self {
        let (path, rest) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
        let scheme = path.split_once(':').map(|(scheme, _)| scheme).filter(|scheme| !scheme.contains('/'));
        let path = percent_decode_str(path).decode_utf8_lossy();
        match scheme.map(str::to_ascii_lowercase).as_deref() {
            Some("http" | "https" | "mailto" | "ftp") => Self::Web(url),
            Some(_) => Self::Unsafe,
            None if url.starts_with("//") => Self::Web(url),
            None if path.is_empty() => Self::Local(from.clone(), rest),
            None => Self::Local(
                path.strip_prefix('/').map_or_else(|| from.folder().join(&path), FilePath::new),
                rest,
            ),
        }
    }

    /// The destination of a link on a page in `folder`.
    pub fn seen_from(&self, folder: &FilePath) -> String {
        match self {
            Self::Web(url) => fragment(url),
            Self::Local(path, rest) => to_file(path, folder) + &fragment(rest),
            Self::Unsafe => "#".to_owned(),
        }
    }
}

pub fn to_file(path: &FilePath, folder: &FilePath) -> String {
    utf8_percent_encode(&path.seen_from(folder), NOT_IN_PATH).to_string()
}

/// Makes a part of an address safe in a link. Letters outside ASCII stay, so that anchors remain readable.
pub fn fragment(text: &str) -> String {
    let encoded = |c: char| {
        if c.is_ascii() {
            utf8_percent_encode(c.encode_utf8(&mut [0; 4]), NOT_IN_URL).to_string()
        } else {
            c.to_string()
        }
    };
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"#-_./".contains(&byte)) {
        text.to_owned()
    } else {
        text.chars().map(encoded).collect()
    }
}

/// The web address whose `://` is at `colon`.
pub fn bare_url(text: &str, colon: usize) -> Option<Range<usize>> {
    let start =
        colon - ["https", "http", "ftp"].iter().find(|scheme| text[..colon].ends_with(**scheme))?.len();
    let length = text[start..]
        .find(|c: char| !c.is_ascii_graphic() || matches!(c, '<' | '>' | '"' | '|' | '`' | '\\'))
        .unwrap_or(text.len() - start);
    let url =
        text[start..start + length].trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '\'', '*']);
    (start + url.len() > colon + 3).then(|| start..start + url.len())
}

/// The broken links in every text that a page may copy.
pub fn check_sources(coverage: &Coverage) -> Vec<Finding> {
    let (read, mut checker) = (&coverage.read, LinkChecker::new(coverage));
    for entry in &read.ledger.entries {
        checker.markdown(&entry.verdict.note, || read.ledger.place(entry.origin, "note"));
    }
    for record in &read.ledger.rulings {
        checker.markdown(&record.note, || read.ledger.place(record.origin, "note"));
    }
    for check in &read.registry.checks {
        let details = &check.details;
        let texts =
            [&details.why, &details.passes, &details.severity_rationale, &details.confidence_rationale];
        checker.markdown(texts.into_iter().flatten().chain(&details.description), || check.prose.clone());
    }
    for (family, file) in
        read.registry.families.iter().filter_map(|family| Some((family, family.file.as_ref()?)))
    {
        let reasons = family.conditions.iter().flat_map(|rationale| &rationale.reason);
        checker.markdown(family.scope.iter().chain(reasons), || Place::File(file.clone()));
    }
    for playbook in &read.registry.playbooks {
        checker.markdown(playbook.goal.iter().chain(&playbook.do_not), || Place::File(playbook.file.clone()));
        playbook.steps.iter().for_each(|step| checker.markdown([&step.text], || step.place.clone()));
    }
    for page in &read.config.page {
        page.intro.iter().for_each(|intro| checker.markdown([&**intro], || read.config.place(intro)));
        page.links.iter().for_each(|link| checker.url(&link.url, read.config.place(link)));
    }
    checker.findings
}

impl<'a> LinkChecker<'a> {
    pub fn new(coverage: &'a Coverage) -> Self {
        Self { coverage, anchors: HashMap::default(), findings: Vec::new() }
    }

    fn markdown<'t>(&mut self, texts: impl IntoIterator<Item = &'t String>, place: impl Fn() -> Place) {
        for url in texts.into_iter().flat_map(|text| inline::links(text)) {
            self.url(&url, place());
        }
    }

    /// `place` is in the file that the link stands in, at or before the link.
    pub fn url(&mut self, url: &str, place: Place) {
        let Destination::Local(path, rest) = Destination::of(url, place.file()) else { return };
        let read = &self.coverage.read;
        // A page may not be written yet, and its old headings say nothing about its new ones.
        if read.config.page.iter().any(|page| *page.output == path) {
            return;
        }
        let fragment = rest
            .split_once('#')
            .map(|(_, fragment)| percent_decode_str(fragment).decode_utf8_lossy().to_lowercase());
        let message = match (read.files.kind(&path), fragment.filter(|fragment| !fragment.is_empty())) {
            (None, _) => format!("this link leads to `{path}`, which does not exist"),
            (Some(Kind::File), Some(fragment)) if path.is_markdown() && !rest.starts_with('?') => {
                let anchors =
                    self.anchors.entry(path.clone()).or_insert_with(|| anchors_in(&*read.files, &path));
                if anchors.as_ref().is_none_or(|anchors| anchors.contains(&fragment)) {
                    return;
                }
                format!("`{path}` has no heading with the anchor `#{fragment}`")
            }
            _ => return,
        };
        self.findings.push(Finding::new(Code::BrokenLink, narrowed(place, url), message).note("link", url));
    }
}

/// The link's own place, if it can be found shortly after the given one.
fn narrowed(place: Place, url: &str) -> Place {
    const NEAR: usize = 8_000;
    let Place::Span(source, span) = &place else { return place };
    let bytes = source.text().as_bytes();
    let found = memchr::memmem::find(&bytes[span.start..bytes.len().min(span.start + NEAR)], url.as_bytes());
    found.map(|at| source.place(span.start + at..span.start + at + url.len())).unwrap_or(place)
}

/// In lower case. None if the file cannot be read, so that nothing can be said.
fn anchors_in(files: &dyn Files, path: &FilePath) -> Option<HashSet<String>> {
    let source = Source::new(path.clone(), unify_newlines(decode(files.read(path).ok()??)?.text));
    let document = Document::parse(&source, Syntax::Markdown).ok()?;
    let headings =
        document.sections.iter().flat_map(|section| [&*section.anchor, &*section.generated_anchor]);
    let text = source.text();
    let tagged = text
        .match_indices('<')
        .filter_map(|(at, _)| crate::document::markdown::tag::Tag::parse(&text[at..])?.anchor());
    Some(headings.chain(tagged).map(str::to_lowercase).collect())
}
