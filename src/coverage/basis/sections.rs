//! The text of a section: as the surroundings of its clauses, as what a clause refers to, and as a term's definition.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::cuts::{Cuts, Cutting, gist};
use super::outline::{Members, Outline, OutlineIndex, OutlineSection};
use super::prose::{Housekeeping, Layout, Prose, Writer};
use super::terms::Term;
use super::{Basis, Detail, Passage};
use crate::base::index::TiVec;
use crate::base::text::words;
use crate::base::{ClauseIndex, Digest, DocumentIndex, EntryIndex};
use crate::coverage::pairing::{Match, Pairing, Side};
use crate::sources::Sources;
use crate::sources::standard::Standards;

/// One way to read a section's surroundings.
///
/// A clause that is new, changed or gone has a finding of its own, and is no change of the surroundings. But it may
/// move words between its wording and the prose, or give a subsection its first clause. So surroundings that differ
/// are also read as they would be without such edits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reading {
    cuts: CutsAs,
    members: MembersAs,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum CutsAs {
    Today,
    BeforeBorrowing,
    BeforeReleasing,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum MembersAs {
    Today,
    /// Only the clauses on record count.
    Recorded,
    /// The same, and a section whose clauses are all new is taken to be new itself.
    RecordedWithoutNew,
}

/// How today's clauses differ from the ledger's.
pub struct ClauseEdits {
    /// The gist of each piece of wording that was changed or removed.
    released: HashSet<String>,
    /// For each [`MembersAs`]. There is only the first unless a clause has changed.
    members: Vec<Members>,
    /// For each clause, the wording of the one before it in its section, as the ledger has it. A section in which
    /// clauses have changed places has none.
    recorded_predecessors: HashMap<ClauseIndex, Option<EntryIndex>>,
}

/// Each document's, made when it is first asked for.
pub struct Layouts<'a> {
    standards: &'a Standards,
    is_unchanged: TiVec<ClauseIndex, bool>,
    made: TiVec<DocumentIndex, OnceLock<Layout>>,
}

impl<'a> Layouts<'a> {
    pub fn new(standards: &'a Standards, pairing: &Pairing<EntryIndex>) -> Self {
        let made = standards.documents.iter().map(|_| OnceLock::new()).collect();
        Self { standards, is_unchanged: unchanged(pairing).collect(), made }
    }

    pub fn of(&self, index: DocumentIndex) -> &Layout {
        self.made[index].get_or_init(|| {
            let cuts = Cuts::new(self.standards, index, |clause| self.is_unchanged[clause]);
            Layout::new(&self.standards.documents[index].content, cuts, Housekeeping::Muted)
        })
    }
}

/// For each clause, whether the ledger has its wording.
fn unchanged(pairing: &Pairing<EntryIndex>) -> impl Iterator<Item = bool> {
    pairing.partners.iter().map(|partner| partner.is_some_and(|partner| partner.how != Match::Changed))
}

impl Reading {
    pub const TODAY: Self = Self { cuts: CutsAs::Today, members: MembersAs::Today };
}

impl ClauseEdits {
    pub fn new(
        Sources { standards, ledger, .. }: &Sources,
        outline: &Outline<'_>,
        pairing: &Pairing<EntryIndex>,
    ) -> Self {
        let entries = &ledger.entries;
        let partners =
            || pairing.partners.iter_enumerated().filter_map(|(clause, partner)| Some((clause, (*partner)?)));
        let mut edits = Self {
            members: vec![outline.members(outline.section_of.iter().copied(), |_| false)],
            released: HashSet::default(),
            recorded_predecessors: HashMap::default(),
        };
        if entries.is_empty()
            || (pairing.gone.is_empty() && unchanged(pairing).all(|is_unchanged| is_unchanged))
        {
            return edits;
        }
        let reworded = partners()
            .filter(|(clause, partner)| entries[partner.old].wording != standards.clauses[*clause].wording);
        let released = reworded.map(|(_, partner)| partner.old).chain(pairing.gone.iter().copied());
        edits.released = released.flat_map(|entry| entries[entry].wording.parts().map(gist)).collect();

        let old_section = |entry: EntryIndex| outline.find(Side::of_entry(&entries[entry]).location);
        let kept = partners()
            .map(|(clause, partner)| old_section(partner.old).unwrap_or(outline.section_of[clause]));
        let recorded: HashSet<OutlineIndex> =
            kept.chain(pairing.gone.iter().filter_map(|entry| old_section(*entry))).collect();
        let today: HashSet<OutlineIndex> =
            outline.section_of.iter().flat_map(|section| outline.lineage(*section)).collect();
        edits.members.push(outline.members(recorded.iter().copied(), |_| false));
        edits.members.push(outline.members(recorded.iter().copied(), |section| today.contains(&section)));

        let paired: Vec<(ClauseIndex, EntryIndex)> =
            partners().map(|(clause, partner)| (clause, partner.old)).collect();
        let runs = paired.chunk_by(|(a, _), (b, _)| outline.section_of[*a] == outline.section_of[*b]);
        for (clause, entry) in runs.filter(|run| run.is_sorted_by_key(|(_, entry)| *entry)).flatten() {
            let location = |entry: EntryIndex| Side::of_entry(&entries[entry]).location;
            let before = usize::from(*entry).checked_sub(1).map(EntryIndex::from);
            edits
                .recorded_predecessors
                .insert(*clause, before.filter(|before| location(*before) == location(*entry)));
        }
        edits
    }
}

impl Basis<'_> {
    /// Every way to read surroundings, today's first.
    pub(super) fn readings(&self) -> impl Iterator<Item = Reading> + use<> {
        let count = self.edits.members.len();
        let members =
            [MembersAs::Today, MembersAs::Recorded, MembersAs::RecordedWithoutNew].into_iter().take(count);
        let cuts = [CutsAs::Today, CutsAs::BeforeBorrowing, CutsAs::BeforeReleasing].into_iter().take(count);
        members.flat_map(move |members| cuts.clone().map(move |cuts| Reading { cuts, members }))
    }

    /// A section's heading and its prose, as the surroundings of its clauses.
    pub(super) fn surrounding_prose(&self, section: OutlineIndex, reading: Reading, detail: Detail) -> Prose {
        self.own_prose(section, self.cutting(reading), detail)
    }

    /// The headings and the prose of its subsections without clauses.
    pub(super) fn prose_below(
        &self,
        section: OutlineIndex,
        reading: Reading,
        detail: Detail,
    ) -> Vec<Passage> {
        let members = self.members(section, reading).iter();
        let mut all: Vec<_> =
            members.map(|member| self.own_prose(*member, self.cutting(reading), detail).passages).collect();
        // A heading with nothing below it says nothing, and nor does the order of sections.
        all.retain(|passages| passages.len() > 1);
        all.sort_by(|a, b| a[0].compared.cmp(&b[0].compared));
        all.concat()
    }

    fn cutting(&self, reading: Reading) -> Cutting<'_> {
        match reading.cuts {
            CutsAs::Today => Cutting::Clauses,
            CutsAs::BeforeBorrowing => Cutting::ButNotNewlyBorrowed,
            CutsAs::BeforeReleasing => Cutting::AlsoReleased(&self.edits.released),
        }
    }

    /// A section's heading and its prose, without the clauses and the subsections.
    pub fn prose_of(&self, section: OutlineIndex) -> Vec<Passage> {
        self.own_prose(section, Cutting::Clauses, Detail::Pieces).passages
    }

    pub(super) fn members(&self, section: OutlineIndex, reading: Reading) -> &[OutlineIndex] {
        &self.edits.members[reading.members as usize][section]
    }

    /// A section takes in its subsections only if it has no text of its own. A document's opening never does.
    pub(super) fn referred_to(&self, section: OutlineIndex) -> Vec<OutlineIndex> {
        let own = &self.outline.sections[section];
        let document = &self.sources.standards.documents[own.document].content;
        let is_title = |heading: &&crate::markup::Section| document.title() == Some(&heading.heading);
        if own.headings.first().is_none_or(is_title) {
            let top = self.outline.top_of(own.document);
            return if top == section { vec![top] } else { vec![section, top] };
        }
        let stands_alone = own.children.is_empty()
            || self.own_prose(section, Cutting::Nothing, Detail::Whole).passages.len() > 1;
        self.outline.with_descendants(section, |child| !stands_alone && !child.is_included())
    }

    pub(super) fn referred_prose(&self, section: OutlineIndex, detail: Detail) -> Vec<Passage> {
        self.referred_to(section)
            .into_iter()
            .flat_map(|each| self.own_prose(each, Cutting::Nothing, detail).passages)
            .collect()
    }

    pub(super) fn definition(&self, term: &Term, detail: Detail) -> Vec<Passage> {
        let mut prose = Prose::default();
        self.writer(term.document, Cutting::Nothing, detail).add(term.source.clone(), &mut prose);
        // A heading is a definition too, with nothing below it.
        let place = || self.sources.standards.source(term.document).line_place(term.source.start);
        if prose.passages.is_empty() { vec![Passage::of_words(place(), &term.name)] } else { prose.passages }
    }

    /// What is the clause's own in its section: where it stands among the prose, and what it holds besides its wording.
    /// A numbered step also has the clause before it, as that is today and as it is on record.
    pub(super) fn own_digests(&self, index: ClauseIndex, prose: &Prose) -> Vec<Digest> {
        let Sources { standards, ledger, .. } = self.sources;
        let clause = &standards.clauses[index];
        let writer = self.writer(clause.document, Cutting::Clauses, Detail::Whole);
        let position = prose.positions.get(&index).map(usize::to_string).unwrap_or_default();
        let own = Digest::of(
            [position].into_iter().chain(clause.stretches().map(|stretch| writer.unworded(&stretch))),
        );
        let first_block = clause.stretches().next().and_then(|own| own.pieces(writer.document).next());
        if !first_block.is_some_and(|(block, _)| writer.layout.is_step(writer.document, block)) {
            return vec![own];
        }
        let before = usize::from(index).checked_sub(1).map(ClauseIndex::from);
        let today =
            before.filter(|before| self.outline.section_of[*before] == self.outline.section_of[index]);
        let recorded = self
            .edits
            .recorded_predecessors
            .get(&index)
            .map(|entry| entry.map(|entry| &ledger.entries[entry].wording));
        let predecessors =
            [today.map(|before| &standards.clauses[before].wording)].into_iter().chain(recorded);
        predecessors
            .map(|wording| own.and(wording.map(|wording| wording.digest()).unwrap_or_default()))
            .collect()
    }

    /// With the text that it includes.
    fn own_prose(&self, index: OutlineIndex, cutting: Cutting<'_>, detail: Detail) -> Prose {
        let mut prose = Prose::default();
        for section in self.outline.with_descendants(index, |child| child.is_included()) {
            let section = &self.outline.sections[section];
            let writer = self.writer(section.document, cutting, detail);
            for (position, extent) in section.extents.iter().enumerate() {
                // The heading of one labelled rule comes and goes with its clause.
                let heading =
                    section.headings.get(position).filter(|heading| position == 0 || heading.label.is_none());
                let place = || writer.document.source.line_place(extent.start);
                prose.passages.extend(heading.map(|_| Passage::of_words(place(), &self.title(section))));
                writer.add(extent.clone(), &mut prose);
            }
        }
        prose
    }

    /// That of the document is without its version.
    fn title(&self, section: &OutlineSection<'_>) -> String {
        let title = section.location.title().map_or("", |title| title);
        let standard = self.sources.standards.standard_of(section.document);
        let has_version = |version: &&String| {
            section.headings.first().is_some_and(|first| first.depth == 1) && words(version).next().is_some()
        };
        standard
            .version
            .as_ref()
            .filter(has_version)
            .map_or_else(|| title.to_owned(), |version| title.replace(version, ""))
    }

    fn writer<'w>(&'w self, index: DocumentIndex, cutting: Cutting<'w>, detail: Detail) -> Writer<'w> {
        let (document, layout) = (&self.sources.standards.documents[index].content, self.layouts.of(index));
        Writer { document, layout, cutting, detail }
    }
}
