//! From each annotation to the clauses that it cites.

use std::ops::Range;

use foldhash::HashMap;

use super::Coverage;
use crate::evidence::{Annotation, Target};
use crate::finding::{Code, Finding};
use crate::path::FilePath;
use crate::quotes::search::{self as quote, Fit, Squeezed};
use crate::standard::{Placement, Shape, StandardDocument};
use crate::text::phrase::count;
use crate::text::spelling::Suggester;

struct Resolver<'a> {
    coverage: &'a Coverage,
    documents: HashMap<String, usize>,
    /// For each document that is cited, its sections under all their names.
    sections: HashMap<usize, HashMap<String, usize>>,
    squeezed: HashMap<(usize, Option<usize>), Squeezed>,
    /// The documents that are not configured, each with its first annotation and their number.
    unknown: Vec<(&'a str, &'a Annotation, usize)>,
    suggester: Suggester,
    findings: Vec<Finding>,
}

pub(super) fn resolve(coverage: &Coverage) -> (Vec<Vec<usize>>, Vec<Finding>) {
    let named = coverage.read.standards.documents.iter().enumerate().flat_map(|(index, document)| {
        [Some(document.source.path().as_str()), document.url.as_deref()]
            .into_iter()
            .flatten()
            .map(move |name| (address(name), index))
    });
    let mut resolver = Resolver {
        coverage,
        documents: named.collect(),
        sections: HashMap::default(),
        squeezed: HashMap::default(),
        unknown: Vec::new(),
        suggester: Suggester::default(),
        findings: Vec::new(),
    };
    let cited = coverage
        .read
        .annotations
        .iter()
        .map(|annotation| resolver.clauses(annotation).unwrap_or_default())
        .collect();
    for (document, first, times) in resolver.unknown {
        let message = format!(
            "`{document}` is no standard of this project, but is cited by {}",
            count(times, "annotation")
        );
        resolver.findings.push(Finding::new(Code::UnknownStandard, first.place.clone(), message));
    }
    (cited, resolver.findings)
}

impl<'a> Resolver<'a> {
    fn clauses(&mut self, annotation: &'a Annotation) -> Option<Vec<usize>> {
        let coverage = self.coverage;
        let (name, section, quote) = match &annotation.target {
            Target::Quote { document, section, quote } => (document, section, quote),
            Target::Id(id) => {
                let found = coverage.position(id.as_str());
                if found.is_none() {
                    let known = coverage.clauses.iter().map(|clause| clause.id.as_str());
                    let help = self.suggester.suggest(id.as_str(), known, "`mustcov list` shows the ids");
                    self.broken(annotation, format!("no clause has the id `{id}`"), help);
                }
                return found.map(|clause| vec![clause]);
            }
        };
        let Some(&index) = self.documents.get(&address(name)) else {
            match self
                .unknown
                .iter_mut()
                .rev()
                .take(1_000)
                .find(|(known, ..)| *known == name || address(known) == address(name))
            {
                Some((.., times)) => *times += 1,
                None => self.unknown.push((name, annotation, 1)),
            }
            return None;
        };
        let document = &coverage.read.standards.documents[index];
        let section = match section {
            Some(name) => Some(self.section(index, name, annotation)?),
            None => None,
        };
        if quote.trim().is_empty() {
            return None;
        }
        let (text, extent) = (document.source.text(), extent(document, section));
        let squeezed = self
            .squeezed
            .entry((index, section))
            .or_insert_with(|| Squeezed::new(text, extent.clone(), &document.furniture));
        let Some((span, fit)) = squeezed.find(quote) else {
            let mut finding = Finding::new(
                Code::BrokenAnnotation,
                annotation.place.clone(),
                "the quoted words are not in that section",
            );
            if let Some(near) =
                self.suggester.may_search().then(|| quote::nearest(&text[extent], quote)).flatten()
            {
                finding = finding.note("nearest", crate::text::diff::words(quote, &near));
            }
            self.findings.push(finding.help(
                "if this code still meets the rule, quote today's words; otherwise remove the annotation",
            ));
            return None;
        };
        if fit == Fit::OneCharacterOff {
            let finding =
                Finding::new(Code::InexactQuote, annotation.place.clone(), "the quote is one character off");
            self.findings.push(
                finding
                    .note("standard", crate::text::diff::words(quote, text.get(span.clone()).unwrap_or(""))),
            );
        }
        Some(self.covered(document, span))
    }

    fn section(&mut self, index: usize, name: &str, annotation: &Annotation) -> Option<usize> {
        let document = &self.coverage.read.standards.documents[index];
        let found = self
            .sections
            .entry(index)
            .or_insert_with(|| section_names(document))
            .get(&name.to_lowercase())
            .copied();
        if found.is_none() {
            let anchors = document.sections.iter().map(|section| &*section.anchor);
            let help = self.suggester.suggest(name, anchors, "name a section by its number or its anchor");
            self.broken(annotation, format!("`{}` has no section `{name}`", document.source.path()), help);
        }
        found
    }

    /// The clauses whose keywords lie in the span, and those without keywords that it overlaps.
    fn covered(&self, document: &StandardDocument, span: Range<usize>) -> Vec<usize> {
        let standards = &self.coverage.read.standards;
        let tokens = &standards.tokens[document.tokens.clone()];
        let within = tokens[tokens.partition_point(|token| token.offset < span.start)..]
            .iter()
            .take_while(|token| token.span().end <= span.end);
        let mut cited: Vec<usize> = within
            .filter_map(
                |token| if let Placement::Clause(clause) = token.placement { Some(clause) } else { None },
            )
            .collect();
        let clauses = &standards.clauses[document.clauses.clone()];
        // A table row starts before the clauses of its cells, so the search starts a little early.
        let first = clauses.partition_point(|clause| clause.span.start < span.start).saturating_sub(32);
        let nearby =
            clauses.iter().enumerate().skip(first).take_while(|(_, clause)| clause.span.start < span.end);
        let governed =
            nearby.filter(|(_, clause)| clause.shape == Shape::Governed && clause.span.end > span.start);
        cited.extend(governed.map(|(index, _)| document.clauses.start + index));
        cited.sort_unstable();
        cited.dedup();
        cited
    }

    fn broken(&mut self, annotation: &Annotation, message: String, help: String) {
        self.findings
            .push(Finding::new(Code::BrokenAnnotation, annotation.place.clone(), message).help(help));
    }
}

/// A section's source. Without one, it is the whole document.
fn extent(document: &StandardDocument, section: Option<usize>) -> Range<usize> {
    let start_of = |section: usize| {
        document.sections.get(section).map_or(document.source.text().len(), |section| section.start)
    };
    section.map_or(0, start_of)..start_of(section.map_or(usize::MAX, |section| section + 1))
}

/// Every name of every section, in lower case. Anchors come first, since they are unique.
fn section_names(document: &StandardDocument) -> HashMap<String, usize> {
    let (mut names, mut slugs) = (HashMap::default(), HashMap::<String, usize>::default());
    let sections = || document.sections.iter().enumerate();
    let anchors = sections().flat_map(|(index, section)| {
        [&section.anchor, &section.generated_anchor].map(|anchor| (anchor.to_string(), index))
    });
    // Duvet makes its slug of the heading's source, links and tags included.
    let duvet_slugs = sections().map(|(index, section)| {
        let slug = slug::slugify(&document.source.text()[document.source.line_span(section.start)]);
        match *slugs.entry(slug.clone()).and_modify(|seen| *seen += 1).or_default() {
            0 => (slug, index),
            earlier => (format!("{slug}-{earlier}"), index),
        }
    });
    let numbers =
        sections().filter_map(|(index, section)| Some((section.own_number()?.rsplit(' ').next()?, index)));
    let numbered = numbers.flat_map(|(number, index)| {
        ["", "section-", "appendix-"].map(|prefix| (format!("{prefix}{number}"), index))
    });
    let titled = sections().flat_map(|(index, section)| {
        [slug::slugify(&*section.heading), format!("name-{}", slug::slugify(&*section.title))]
            .map(|name| (name, index))
    });
    for (name, index) in anchors.chain(duvet_slugs).chain(numbered).chain(titled) {
        names.entry(name.to_lowercase()).or_insert(index);
    }
    names
}

/// One spelling for the ways of naming a document. An RFC has the same name on each of the IETF's sites.
fn address(name: &str) -> String {
    let located = name.split_once("://").map_or(name, |(_, rest)| rest);
    let bare =
        [".txt", ".html"].iter().find_map(|extension| located.strip_suffix(extension)).unwrap_or(located);
    let path = FilePath::new(bare);
    let is_ietf = path
        .parts()
        .next()
        .is_some_and(|host| host.ends_with("rfc-editor.org") || host.ends_with("ietf.org"));
    if is_ietf { format!("ietf:{}", path.name()) } else { path.to_string() }
}
