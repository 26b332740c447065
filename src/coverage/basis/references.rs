//! The sections and files that a clause refers to: by a link, by a section's number, or in kramdown's braces.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::outline::{Outline, OutlineIndex};
use crate::base::DocumentIndex;
use crate::base::index::{TiVec, each};
use crate::base::path::FilePath;
use crate::config::Syntax;
use crate::markup::{Document, MarkKind};
use crate::sources::standard::{Clause, Link, Standards};

/// "Section 4.2" or "Sections 4 and 5", with any other document that is named before or after it.
static NUMBERS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let number = r"(?:[0-9]+|[A-Z])(?:\.[0-9]+)*(?-u:\b)";
    let noun =
        r"(?:(?i-u:\b(?:sections?|secs?\.?|chapters?|clauses?|appendix|appendices|annex(?:es)?)) |§§? ?)";
    let (before, after) =
        (r"(?<before>(?:\]`?|RFC ?[0-9]+),? )?", r"(?<after>,? (?:of|in) (?:the )?(?:[`\[A-Z]))?");
    Regex::new(&format!(r"{before}{noun}(?<numbers>{number}(?:(?:,? and |,? or |, ){number})*){after}")).ok()
});

/// What a reference leads to.
#[derive(Clone, PartialEq, Eq)]
pub enum Target {
    Section(OutlineIndex),
    /// A place that is no heading: a document, and an offset in it.
    Within(DocumentIndex, usize),
    File(FilePath),
}

pub struct Anchors<'a> {
    standards: &'a Standards,
    documents: HashMap<&'a FilePath, DocumentIndex>,
    /// The targets of each anchor in lower case, in any document.
    by_anchor: HashMap<String, Vec<(DocumentIndex, Target)>>,
    by_number: HashMap<&'a str, Vec<(DocumentIndex, Target)>>,
    /// For each document, its title's section or else what stands before its first heading.
    openings: TiVec<DocumentIndex, OutlineIndex>,
}

impl<'a> Anchors<'a> {
    pub fn of(standards: &'a Standards, outline: &Outline<'a>) -> Self {
        let documents = standards
            .documents
            .iter_enumerated()
            .rev()
            .map(|(index, document)| (document.source.path(), index))
            .collect();
        let mut anchors = Self {
            standards,
            documents,
            by_anchor: HashMap::default(),
            by_number: HashMap::default(),
            openings: TiVec::new(),
        };
        for (index, document) in standards.documents.iter_enumerated() {
            anchors.add(index, &document.content, outline);
        }
        anchors
    }

    /// Those that the clause's wording names. Its links are apart, since many clauses may share them.
    pub fn named_by(&self, clause: &Clause) -> Vec<Target> {
        let mut targets = Vec::new();
        for part in clause.wording.parts() {
            let has_number = part.contains(|c: char| c.is_ascii_digit())
                || part.contains("ppendi")
                || part.contains("nnex");
            for found in NUMBERS.iter().filter(|_| has_number).flat_map(|numbers| numbers.captures_iter(part))
            {
                if found.name("before").or(found.name("after")).is_none() {
                    let numbers = found["numbers"].split([' ', ',']);
                    targets.extend(
                        numbers
                            .filter_map(|number| self.nearest(self.by_number.get(number)?, clause.document)),
                    );
                }
            }
            let braced = part.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
            targets.extend(braced.filter_map(|anchor| {
                self.anchored(anchor.trim_start_matches(['<', '!', '?']), clause.document)
            }));
        }
        targets
    }

    /// None for a place in a standard that is not there.
    pub fn follow(&self, Link { file, fragment }: &Link, from: DocumentIndex) -> Option<Target> {
        let Some(file) = file else { return self.anchored(fragment.as_ref()?, from) };
        let Some(document) = self.document_at(file) else { return Some(Target::File(file.clone())) };
        match fragment {
            None => Some(Target::Section(self.openings[document])),
            Some(anchor) => self.in_document(anchor, document),
        }
    }

    pub fn is_document(&self, file: &FilePath) -> bool {
        self.documents.contains_key(file)
    }

    /// `FILE#ANCHOR`, or `FILE#` for what stands before the first heading.
    pub fn section_named(&self, name: &str, outline: &Outline<'_>) -> Option<OutlineIndex> {
        let (file, anchor) = name.rsplit_once('#')?;
        let document = *self.documents.get(&FilePath::new(file))?;
        match self.in_document(anchor, document) {
            _ if anchor.is_empty() => Some(outline.top_of(document)),
            Some(Target::Section(section)) => Some(section),
            Some(Target::Within(document, offset)) => Some(outline.at(document, offset)),
            Some(Target::File(_)) | None => None,
        }
    }

    /// A site's links may lack the extension, or have that of the page that is made.
    fn document_at(&self, file: &FilePath) -> Option<DocumentIndex> {
        let stem = file.as_str().strip_suffix(".html").unwrap_or(file.as_str());
        let endings = [".md", ".mdx", ".adoc", ".rst", "/README.md", "/index.md", "/index.mdx"];
        let spellings = endings.into_iter().map(|ending| FilePath::new(&format!("{stem}{ending}")));
        [file.clone()].into_iter().chain(spellings).find_map(|path| self.documents.get(&path).copied())
    }

    fn anchored(&self, anchor: &str, from: DocumentIndex) -> Option<Target> {
        self.nearest(self.by_anchor.get(&anchor.to_lowercase())?, from)
    }

    fn in_document(&self, anchor: &str, document: DocumentIndex) -> Option<Target> {
        let targets = self.by_anchor.get(&anchor.to_lowercase())?;
        let first = targets.get(targets.partition_point(|(other, _)| *other < document));
        first.filter(|(other, _)| *other == document).map(|(_, target)| target.clone())
    }

    /// The first in the same document, or else the only one in its standard.
    fn nearest(&self, targets: &[(DocumentIndex, Target)], from: DocumentIndex) -> Option<Target> {
        let among = |documents: std::ops::Range<DocumentIndex>| {
            let [start, end] = [documents.start, documents.end]
                .map(|bound| targets.partition_point(|(other, _)| *other < bound));
            &targets[start..end]
        };
        match (
            among(from..(usize::from(from) + 1).into()),
            among(self.standards.standard_of(from).documents.clone()),
        ) {
            ([(_, target), ..], _) => Some(target.clone()),
            (_, [(first, target), .., (last, _)]) if first == last => Some(target.clone()),
            (_, [(_, target)]) => Some(target.clone()),
            _ => None,
        }
    }

    fn add(&mut self, index: DocumentIndex, document: &'a Document, outline: &Outline<'_>) {
        let mut add = |anchor: &str, target| {
            self.by_anchor.entry(anchor.to_lowercase()).or_default().push((index, target))
        };
        for section in &document.sections {
            let target = Target::Section(outline.at(index, section.start));
            let title = Some(&section.title).filter(|_| document.syntax == Syntax::Rst);
            let mut anchors: Vec<_> = section.anchors().chain([&section.plain_anchor]).chain(title).collect();
            anchors.dedup();
            anchors.into_iter().for_each(|anchor| add(anchor, target.clone()));
            if let Some(number) = section.own_number().and_then(|number| number.rsplit(' ').next()) {
                self.by_number.entry(number).or_default().push((index, target));
            }
        }
        let marked = document.marks.iter().filter_map(|mark| match &mark.kind {
            MarkKind::Anchor { id } => Some((mark.source.start, &**id)),
            _ => None,
        });
        let text = document.source.text();
        // An entry of xml2rfc's bibliography counts where it is cited, and its neighbours do not.
        let ids = document
            .directions
            .ids
            .iter()
            .filter(|(source, _)| !text[source.clone()].starts_with("<reference"));
        for (offset, id) in marked.chain(ids.map(|(source, id)| (source.start, &**id))) {
            // An anchor directly above a heading stands for that.
            let next = each(
                document.blocks.partition_point(|block| block.source.start < offset)
                    ..document.blocks.next_key(),
            )
            .next();
            let heading = next
                .map(|next| &document.blocks[next])
                .filter(|next| next.kind.is_heading() && document.block_at(offset).is_none());
            add(
                id,
                heading.map_or(Target::Within(index, offset), |heading| {
                    Target::Section(outline.at(index, heading.source.start))
                }),
            );
        }
        let title = document.sections.first().filter(|first| document.title() == Some(&first.heading));
        self.openings.push(title.map_or(outline.top_of(index), |title| outline.at(index, title.start)));
    }
}
