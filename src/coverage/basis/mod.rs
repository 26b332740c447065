//! A verdict's basis: all the text and code that its judge had to read, as a list of parts.
//!
//! A [`Part`] has a name, and reads as some [`Passage`]s. Their digest is what a verdict's entry holds, and `compare`
//! holds it against today's. Only for a part that differs does `changes` work out which sentences or lines did.

mod changes;
mod code;
mod compare;
mod cuts;
mod diagram;
mod outline;
mod prose;
mod references;
mod sections;
mod terms;

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

use self::prose::Housekeeping;
use self::references::{Anchors, Target};
use self::sections::{ClauseEdits, Layouts, Reading};
use self::terms::{TermIndex, Terms};
use super::Cited;
use super::pairing::Pairing;
use crate::base::finding::Place;
use crate::base::path::FilePath;
use crate::base::{CheckIndex, Checksum, ClauseIndex, Digest, EntryIndex, RulingIndex, composed_text};
use crate::sources::Sources;
use crate::sources::attachments::{Attachment, Attachments};
use crate::sources::decisions::Extent;
use crate::sources::evidence::Test;
use crate::sources::ledger::{PartKind, PartName, Verdict};
use crate::sources::standard::{Standards, Stretch};
pub use changes::{Change, Hunk, changes, hints, hunks};
pub use code::is_indented;
pub use compare::{Comparer, Held, State};
pub use cuts::gist;
pub use outline::{Outline, OutlineIndex};

/// One thing that a verdict rests on.
#[derive(Clone)]
pub struct Part<'a> {
    pub name: PartName,
    content: Content<'a>,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Surroundings(OutlineIndex),
    Subsections(OutlineIndex),
    Reference(OutlineIndex),
    Term(TermIndex),
    /// None for a linked file that is absent or out of reach.
    File(Option<&'a [Attachment]>),
    Check(CheckIndex, &'a Attachments),
    Test(&'a Test),
    Ruling(RulingIndex),
}

/// A paragraph, a row, a field of a check, or a piece of code.
#[derive(Clone)]
pub struct Passage {
    /// That of code is its first line, or without its pieces only where it starts.
    pub place: Place,
    /// For people.
    pub words: String,
    /// Its words and its shape, in a form that formatting leaves as it is.
    pub compared: String,
    /// Its sentences or lines, if they were asked for.
    pub pieces: Vec<Piece>,
}

#[derive(Clone)]
pub struct Piece {
    pub source: Range<usize>,
    pub words: String,
    mark: u16,
}

/// Cutting passages into pieces is slow, and serves only to show a change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Detail {
    Whole,
    Pieces,
}

/// Finds the parts of a clause's basis, and reads them.
pub struct Basis<'a> {
    sources: &'a Sources,
    pub outline: Outline<'a>,
    terms: Terms,
    anchors: Anchors<'a>,
    /// The files that each section shows as code.
    shown_files: HashMap<OutlineIndex, Vec<FilePath>>,
    edits: ClauseEdits,
    layouts: Layouts<'a>,
    /// What a file of checks holds besides them, which each of them rests on.
    shared_sources: Mutex<HashMap<(FilePath, Detail), Passage>>,
}

impl<'a> Basis<'a> {
    pub fn new(sources: &'a Sources, pairing: &Pairing<EntryIndex>) -> Self {
        let standards = &sources.standards;
        let layouts = Layouts::new(standards, pairing);
        let indexed = || {
            let outline = Outline::of(standards);
            (
                Terms::of(standards, &outline),
                Anchors::of(standards, &outline),
                ClauseEdits::new(sources, &outline, pairing),
                outline,
            )
        };
        // Every thread that compares would wait for these.
        let lay_out = || {
            let judged = pairing.partners.iter_enumerated().filter(|(_, partner)| {
                partner.is_some_and(|partner| !sources.ledger.entries[partner.old].basis.is_empty())
            });
            judged.for_each(|(clause, _)| _ = layouts.of(standards.clauses[clause].document));
        };
        let ((), (terms, anchors, edits, outline)) = sources.cores().both(lay_out, indexed);
        let mut shown_files = HashMap::<_, Vec<_>>::default();
        for (index, document) in standards.documents.iter_enumerated() {
            for (offset, file) in Standards::code_includes(&document.content) {
                shown_files.entry(outline.at(index, offset)).or_default().push(file);
            }
        }
        Self {
            sources,
            outline,
            terms,
            anchors,
            shown_files,
            edits,
            layouts,
            shared_sources: Mutex::default(),
        }
    }

    /// The clause's own section comes first. What a verdict names and cannot be found is left to its own finding.
    pub fn parts<'p>(
        &self,
        index: ClauseIndex,
        verdict: &Verdict,
        evidence: &Cited<'p>,
        attachments: &'p Attachments,
    ) -> Vec<Part<'p>> {
        let Sources { standards, registry, decisions, .. } = self.sources;
        let clause = &standards.clauses[index];
        let own = self.outline.section_of[index];
        let around = self.outline.lineage(own);
        let mut parts: Vec<Part<'p>> = Vec::with_capacity(around.len() + evidence.shown().count() + 1);
        parts.extend(around.iter().map(|section| self.surroundings(*section)));

        let has_members =
            |home: &&OutlineIndex| self.readings().any(|reading| !self.members(**home, reading).is_empty());
        parts.extend(around.first().filter(has_members).map(|home| self.subsections(*home)));

        let document = &standards.documents[clause.document].content;
        let links = clause.stretches().flat_map(|stretch: Stretch| stretch.links(document));
        let linked = links.filter_map(|link| self.anchors.follow(&link, clause.document));
        let shown = around.iter().chain([&own]).filter_map(|section| self.shown_files.get(section)).flatten();
        let depends =
            Vec::from_iter(verdict.depends.iter().filter_map(|name| self.dependency(name, attachments)));
        for target in linked
            .chain(self.anchors.named_by(clause))
            .chain(shown.cloned().map(Target::File))
            .chain(depends.clone())
        {
            let section = match target {
                Target::File(file) => {
                    parts.push(Part::file(PartKind::File, &file, attachments));
                    continue;
                }
                Target::Within(document, offset) => match self.terms.at(document, offset) {
                    Some(term)
                        if !around.contains(&self.terms.all[term].section)
                            || self.terms.all[term].is_in_other_clause(clause) =>
                    {
                        parts.push(self.term(term));
                        continue;
                    }
                    _ => self.outline.at(document, offset),
                },
                Target::Section(section) => section,
            };
            // An edit of a neighbouring clause is no change, even if the clause links to its own section.
            let counts = section != own || depends.contains(&Target::Section(own));
            parts.extend(counts.then(|| self.reference(section)));
        }
        parts.extend(self.terms.used_by(clause, &around, standards).into_iter().map(|term| self.term(term)));

        let checks = verdict.checks.iter().filter_map(|id| registry.position(id.as_str()));
        parts.extend(checks.map(|check| self.check(check, attachments)));
        let mut cited = Vec::from_iter(evidence.shown().map(|cite| cite.annotation.binding.tests()));
        cited.dedup_by_key(|tests| tests.as_ptr());
        let named = verdict.tests.iter().flat_map(|name| attachments.tests.running(name));
        parts.extend(cited.into_iter().flatten().chain(named).filter(|test| test.runs()).map(Part::test));
        let guards = verdict.guards.iter().filter(|guard| attachments.get(guard).is_some());
        parts.extend(guards.map(|guard| Part::file(PartKind::Guard, guard, attachments)));
        parts.extend(
            verdict
                .rulings
                .iter()
                .filter_map(|id| decisions.find(id.as_str()))
                .map(|ruling| self.ruling(ruling)),
        );

        let mut seen = HashSet::with_capacity_and_hasher(parts.len(), Default::default());
        parts.retain(|part| seen.insert(part.key()));
        parts
    }

    /// The parts that a clause has whatever its verdict is.
    pub fn text_around(&self, index: ClauseIndex) -> Vec<Part<'a>> {
        self.parts(index, &Verdict::default(), &Cited::default(), &self.sources.attachments)
    }

    /// The section or the term that has this name today, whether or not any clause still rests on it.
    pub fn find(&self, name: &PartName) -> Option<Part<'static>> {
        match name.kind {
            PartKind::Section => Some(self.surroundings(self.section_named(&name.name)?)),
            PartKind::Subsections => Some(self.subsections(self.section_named(&name.name)?)),
            PartKind::Reference => Some(self.reference(self.section_named(&name.name)?)),
            PartKind::Term => Some(self.term(self.terms.all.position(|term| term.name == name.name)?)),
            _ => None,
        }
    }

    pub fn section_named(&self, name: &str) -> Option<OutlineIndex> {
        self.anchors.section_named(name, &self.outline)
    }

    /// Whether a `depends` is about the standards, and so names nothing unless [`Self::section_named`] finds it.
    pub fn is_in_standards(&self, name: &FilePath) -> bool {
        name.as_str().rsplit_once('#').is_some_and(|(file, _)| self.anchors.is_document(&FilePath::new(file)))
    }

    /// The sections whose text a part holds.
    pub fn sections_of(&self, part: &Part<'_>) -> Vec<OutlineIndex> {
        let with_included =
            |section: &OutlineIndex| self.outline.with_descendants(*section, |child| child.is_included());
        match part.content {
            Content::Surroundings(section) => with_included(&section),
            Content::Subsections(section) => {
                self.members(section, Reading::TODAY).iter().flat_map(with_included).collect()
            }
            Content::Reference(section) => self.referred_to(section),
            Content::Term(term) => vec![self.terms.all[term].section],
            Content::File(_) | Content::Check(..) | Content::Test(_) | Content::Ruling(_) => Vec::new(),
        }
    }

    /// Where a part starts. None for a file that is not there.
    pub fn place(&self, part: &Part<'_>) -> Option<Place> {
        let Sources { standards, registry, decisions, .. } = self.sources;
        Some(match part.content {
            Content::Surroundings(section) | Content::Subsections(section) | Content::Reference(section) => {
                let section = &self.outline.sections[section];
                standards.source(section.document).line_place(section.start())
            }
            Content::Term(term) => {
                standards.source(self.terms.all[term].document).line_place(self.terms.all[term].source.start)
            }
            Content::Check(check, _) => registry.checks[check].place.clone(),
            Content::Ruling(ruling) => decisions.rulings[ruling].place.clone(),
            Content::File(_) | Content::Test(_) => {
                self.passages(part, Detail::Pieces).into_iter().next()?.place
            }
        })
    }

    pub fn passages(&self, part: &Part<'_>, detail: Detail) -> Vec<Passage> {
        let Sources { config, registry, decisions, .. } = self.sources;
        let of_code =
            |places: &[Place]| Vec::from_iter(places.iter().filter_map(|place| code::passage(place, detail)));
        match part.content {
            Content::Surroundings(section) => {
                self.surrounding_prose(section, Reading::TODAY, detail).passages
            }
            Content::Subsections(section) => self.prose_below(section, Reading::TODAY, detail),
            Content::Reference(section) => self.referred_prose(section, detail),
            Content::Term(term) => self.definition(&self.terms.all[term], detail),
            Content::File(attachments) => attachments
                .into_iter()
                .flatten()
                .flat_map(|attached| {
                    own_name(attached, &part.name).into_iter().chain(of_attachment(attached, detail))
                })
                .collect(),
            Content::Test(test) => of_code(&test.code),
            Content::Check(check, attachments) => {
                let check = &registry.checks[check];
                let field = |(label, texts): (String, Vec<String>)| {
                    Passage::of_words(check.place.clone(), &format!("{label}: {}", texts.join(", ")))
                };
                let files = check.source_files.iter().filter_map(|file| attachments.get(file)).flatten();
                let fields = check.fields(config).0.into_iter().map(field);
                fields
                    .chain(of_code(check.source.as_slice()))
                    .chain(self.shared_source(&check.shared_source, detail))
                    .chain(files.flat_map(|attached| of_attachment(attached, detail)))
                    .collect()
            }
            Content::Ruling(ruling) => match &decisions.rulings[ruling] {
                row if row.extent == Extent::Row => vec![Passage::of_words(row.place.clone(), &row.text)],
                whole => prose::whole_document(
                    &decisions.decision_of(whole).document,
                    Housekeeping::Watched,
                    detail,
                ),
            },
        }
    }

    pub fn digest(&self, part: &Part<'_>) -> Digest {
        digest_of(part.name.kind, &self.passages(part, Detail::Whole))
    }

    pub fn ruling(&self, index: RulingIndex) -> Part<'static> {
        Part {
            name: PartKind::Ruling.named(self.sources.decisions.rulings[index].id.as_str()),
            content: Content::Ruling(index),
        }
    }

    fn shared_source(&self, places: &[Place], detail: Detail) -> Option<Passage> {
        let first = places.first()?;
        let mut known = self.shared_sources.lock().unwrap_or_else(PoisonError::into_inner);
        let passage = known.entry((first.file().clone(), detail)).or_insert_with(|| {
            let all: Vec<Passage> = places.iter().filter_map(|place| code::passage(place, detail)).collect();
            Passage {
                compared: Digest::of([String::from_iter(
                    all.iter().map(|passage| passage.compared.as_str()),
                )])
                .to_string(),
                pieces: all.into_iter().flat_map(|passage| passage.pieces).collect(),
                ..Passage::of_words(first.clone(), "the code that its file's checks share")
            }
        });
        Some(passage.clone())
    }

    fn check<'p>(&self, index: CheckIndex, attachments: &'p Attachments) -> Part<'p> {
        Part {
            name: PartKind::Check.named(self.sources.registry.checks[index].id.as_str()),
            content: Content::Check(index, attachments),
        }
    }

    fn surroundings(&self, section: OutlineIndex) -> Part<'static> {
        Part {
            name: PartKind::Section.named(self.outline.sections[section].name.clone()),
            content: Content::Surroundings(section),
        }
    }

    fn subsections(&self, section: OutlineIndex) -> Part<'static> {
        Part {
            name: PartKind::Subsections.named(self.outline.sections[section].name.clone()),
            content: Content::Subsections(section),
        }
    }

    fn reference(&self, section: OutlineIndex) -> Part<'static> {
        Part {
            name: PartKind::Reference.named(self.outline.sections[section].name.clone()),
            content: Content::Reference(section),
        }
    }

    fn term(&self, term: TermIndex) -> Part<'static> {
        Part { name: PartKind::Term.named(self.terms.all[term].name.clone()), content: Content::Term(term) }
    }

    fn dependency(&self, name: &FilePath, attachments: &Attachments) -> Option<Target> {
        match self.section_named(name.as_str()) {
            None if self.is_in_standards(name) => None,
            None => attachments.get(name).map(|_| Target::File(name.clone())),
            section => section.map(Target::Section),
        }
    }
}

/// What tells a part from all others. Two tests, or two definitions of a term, may have one name.
pub type PartKey = (PartName, usize);

impl<'a> Part<'a> {
    pub fn key(&self) -> PartKey {
        let position = match self.content {
            Content::Term(term) => term.into(),
            Content::Test(test) => test.key().1,
            _ => 0,
        };
        (self.name.clone(), position)
    }

    fn file(kind: PartKind, name: &FilePath, attachments: &'a Attachments) -> Self {
        Self { name: kind.named(name.as_str()), content: Content::File(attachments.get(name)) }
    }

    fn test(test: &'a Test) -> Self {
        let suites = String::from_iter(test.suite_names().flat_map(|suite| [suite, "::"]));
        let name = [test.file.as_str(), "::", &suites, &test.name].concat();
        Self { name: PartKind::Test.named(name), content: Content::Test(test) }
    }
}

impl Passage {
    fn of_words(place: Place, words: &str) -> Self {
        Self {
            place,
            words: words.to_owned(),
            compared: composed_text(words).to_string(),
            pieces: Vec::new(),
        }
    }
}

impl Piece {
    fn new(source: Range<usize>, words: String, compared: &str) -> Self {
        Self { source, words, mark: Checksum::of([compared]).shortened() }
    }
}

fn digest_of(kind: PartKind, passages: &[Passage]) -> Digest {
    Digest::of([kind.into()].into_iter().chain(passages.iter().map(|passage| passage.compared.as_str())))
}

/// In a folder or a glob a file's name counts too, since renaming a hook can switch it off.
fn own_name(attachment: &Attachment, part: &PartName) -> Option<Passage> {
    let path = match attachment {
        Attachment::Code(place) => place.file(),
        Attachment::Document(document) => document.source.path(),
        Attachment::Binary(path, _) => path,
        Attachment::Generated => return None,
    };
    (!part.answers_to(path.as_str())).then(|| Passage::of_words(Place::File(path.clone()), path.as_str()))
}

fn of_attachment(attachment: &Attachment, detail: Detail) -> Vec<Passage> {
    match attachment {
        Attachment::Code(place) => Vec::from_iter(code::passage(place, detail)),
        Attachment::Document(document) => prose::whole_document(document, Housekeeping::Muted, detail),
        Attachment::Binary(path, digest) => {
            vec![Passage::of_words(Place::File(path.clone()), &format!("binary data {digest}"))]
        }
        Attachment::Generated => Vec::new(),
    }
}
