//! Headings, with the sections that they open and the anchors and labels that they hold.

use std::ops::Range;
use std::sync::Arc;

use finl_unicode::categories::{CharacterCategories, MajorCategory, MinorCategory};
use foldhash::HashMap;

use super::{Block, BlockKind, Document, MarkKind, Regions};
use crate::base::index::{TiVec, index_type};
use crate::base::text::fold;
use crate::base::{Label, Text, shared_text};
use crate::config::Pattern;

/// Anything longer between two dots is a date or a serial number.
const MOST_DIGITS: usize = 6;
/// Without a dot, "12 Lids" opens with a number, but "404 Not Found" with a word.
const MOST_UNMARKED_DIGITS: usize = 2;

index_type! {
    /// A section's position among those of its document.
    SectionIndex
}

/// A heading and all that follows it, up to the next heading of any depth or the end of its element.
#[derive(Clone, Debug, Default)]
pub struct Section {
    /// Where the heading starts in the source.
    pub start: usize,
    /// 1 for `#`, and 0 for what stands before the first heading.
    pub depth: usize,
    /// The heading as plain text, number included.
    pub heading: Text,
    /// Its own number, or else the nearest above it.
    pub number: Option<Text>,
    /// The heading without its number and its label.
    pub title: Text,
    /// The standard's own id in this very heading.
    pub label: Option<Label>,
    /// The one that links use.
    pub anchor: Text,
    /// That of `{#id}` or of a tag.
    pub explicit_anchor: Option<Text>,
    /// GitHub's anchor, or an RFC's.
    pub generated_anchor: Text,
    /// The anchor that people guess from `heading`. Markup in the heading can make GitHub's differ.
    pub plain_anchor: Text,
    /// The titles from the outermost heading down to this one.
    pub path: Vec<Text>,
    pub parent: Option<Arc<Section>>,
}

/// Where a heading's anchor comes from.
pub(super) enum Anchoring {
    Markdown(MarkdownAnchors),
    /// `section-4.2` or `appendix-A.1`.
    Rfc,
    /// The id that its markup gives it, or else one as GitHub makes it.
    Stated(Option<Text>),
}

pub(super) struct MarkdownAnchors {
    /// The heading's text as a browser has it.
    pub shown: String,
    /// From `<a name>` or `id=`, which GitHub honours.
    pub tagged: Option<Text>,
    /// From `{#id}`, which GitHub shows as text.
    pub braced: Option<Text>,
}

/// An offset of the source, and the section from there on.
pub type SectionStart = (usize, SectionIndex);

/// Makes sections of a document's headings, in order.
#[derive(Default)]
pub(super) struct Outline {
    pub sections: TiVec<SectionIndex, Arc<Section>>,
    /// Each heading's start, and where a section goes on after an inner one has ended, in order.
    pub starts: Vec<SectionStart>,
    /// One that counts only if a block comes before the next heading.
    resumption: Option<SectionStart>,
    anchors: Anchors,
    plain_anchors: Anchors,
}

impl Section {
    /// This section and those around it, from the inside out.
    pub fn lineage(&self) -> impl Iterator<Item = &Section> {
        std::iter::successors(Some(self), |section| section.parent.as_deref())
    }

    /// Its anchors on GitHub and on a site that knows `{#id}`. Some may be equal.
    pub fn anchors(&self) -> impl Iterator<Item = &Text> {
        [&self.anchor, &self.generated_anchor].into_iter().chain(&self.explicit_anchor)
    }

    /// The number that opens this very heading.
    pub fn own_number(&self) -> Option<&str> {
        split_number(&self.heading).map(|(number, _)| number)
    }

    /// The same, but `A.1` for `Appendix A.1`.
    pub fn bare_number(&self) -> Option<&str> {
        self.own_number()?.rsplit([' ']).next()
    }
}

impl Outline {
    pub fn add(&mut self, start: usize, depth: usize, heading: &str, anchoring: Anchoring) -> SectionIndex {
        let parent = self.innermost_above(depth).cloned();
        let heading = shared_text(heading);
        let numbered = split_number(&heading);
        let own_number = numbered.map(|(number, _)| number);
        let title = match numbered {
            Some((_, title)) if !title.is_empty() => Text::from(title),
            _ => heading.clone(),
        };
        let plain_anchor = match (&anchoring, own_number) {
            (Anchoring::Rfc, Some(number)) => rfc_anchor(number).into(),
            _ => self.plain_anchors.next(&heading),
        };
        let (anchor, explicit_anchor, generated_anchor) = match anchoring {
            Anchoring::Rfc => (plain_anchor.clone(), None, plain_anchor.clone()),
            Anchoring::Stated(id) => {
                (id.clone().unwrap_or_else(|| plain_anchor.clone()), id, plain_anchor.clone())
            }
            Anchoring::Markdown(MarkdownAnchors { shown, tagged, braced }) => {
                let generated = self.anchors.next(&shown);
                let explicit = braced.or_else(|| tagged.clone());
                (tagged.unwrap_or_else(|| generated.clone()), explicit, generated)
            }
        };
        let number = own_number.map(Text::from).or_else(|| parent.as_ref()?.number.clone());
        let titles_above = parent.as_ref().map_or(&[][..], |parent| &parent.path);
        let path = [titles_above, std::slice::from_ref(&title)].concat();
        let section = Section {
            start,
            depth,
            heading,
            number,
            title,
            label: None,
            anchor,
            explicit_anchor,
            generated_anchor,
            plain_anchor,
            path,
            parent,
        };
        let index = self.sections.push_and_get_key(Arc::new(section));
        self.resumption = None;
        self.starts.push((start, index));
        index
    }

    pub fn current(&self) -> Option<SectionIndex> {
        Some(self.resumption.as_ref().or(self.starts.last())?.1)
    }

    /// What follows `</section>` belongs to the section around that one.
    pub fn resume(&mut self, start: SectionStart) {
        self.resumption = Some(start);
    }

    pub fn note_block(&mut self) {
        self.starts.extend(self.resumption.take());
    }

    /// The section in which a new heading of this depth stands.
    fn innermost_above(&self, depth: usize) -> Option<&Arc<Section>> {
        let mut section = self.sections.last()?;
        while section.depth >= depth {
            section = section.parent.as_ref()?;
        }
        Some(section)
    }
}

/// The number that opens a heading (`3.10`, `A.1`, `Appendix A`), and the title after it.
pub(super) fn split_number(heading: &str) -> Option<(&str, &str)> {
    let heading = heading.trim_start_matches(['§', ' ']);
    let (first, rest) = split_word(heading);
    let is_appendix = ["appendix", "annex"].iter().any(|word| first.eq_ignore_ascii_case(word));
    let (label, title) = split_word(if is_appendix { rest } else { heading });
    let number = label.trim_end_matches(['.', ':', ')']);
    let mut parts = number.split(['.']);
    let head = parts.next()?;
    let head_is_number = if is_appendix || label.contains(['.', ')']) {
        is_digits(head) || matches!(head.as_bytes(), [b'A'..=b'Z'])
    } else {
        is_digits(head) && head.len() <= MOST_UNMARKED_DIGITS
    };
    if !head_is_number || !parts.all(is_digits) {
        return None;
    }
    let number_start = if is_appendix { heading.len() - rest.len() } else { 0 };
    let title = ["- ", "– ", "— "].iter().find_map(|dash| title.strip_prefix(dash)).unwrap_or(title);
    Some((&heading[..number_start + number.len()], title))
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once([' ']).unwrap_or((text, ""))
}

fn is_digits(part: &str) -> bool {
    (1..=MOST_DIGITS).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
}

fn rfc_anchor(number: &str) -> String {
    let label = number.rsplit(' ').next().unwrap_or(number);
    if label.starts_with(|c: char| c.is_ascii_digit()) {
        format!("section-{label}")
    } else {
        format!("appendix-{label}")
    }
}

// The anchors that GitHub gives to headings.

/// The anchors of one page, which stay distinct as on GitHub: `lids`, `lids-1`.
#[derive(Default)]
pub struct Anchors {
    /// For each that is given out, how often it was asked for again.
    repeats: HashMap<Text, usize>,
}

impl Anchors {
    /// The anchor of the page's next heading, given as plain text.
    pub fn next(&mut self, heading: &str) -> Text {
        let slug = Text::from(slug(heading));
        let mut anchor = slug.clone();
        while anchor.is_empty() || self.repeats.contains_key(&anchor) {
            let repeats = self.repeats.entry(slug.clone()).or_default();
            *repeats += 1;
            anchor = format!("{slug}-{repeats}").into();
        }
        self.repeats.insert(anchor.clone(), 0);
        anchor
    }
}

/// GitHub keeps what words are made of, and dashes.
fn slug(heading: &str) -> String {
    let mut slug = heading.to_lowercase().replace(' ', "-");
    slug.retain(|c| {
        c.is_ascii_lowercase()
            || match c.get_major_category() {
                MajorCategory::L | MajorCategory::M | MajorCategory::N => true,
                _ => c == '-' || c.get_minor_category() == MinorCategory::Pc,
            }
    });
    slug
}

// The standard's own ids: in headings, and in the markup.

/// The title of a heading that is nothing but a label.
const NO_TITLE: &str = "§";

/// The labels in a text, and where each starts.
pub fn labels_in<'t>(text: &'t str, pattern: &Pattern) -> impl Iterator<Item = (usize, &'t str)> {
    pattern.parts("label", text).map(|label| (label.start(), label.as_str()))
}

impl Document {
    /// A label is a position, as a number is. It leaves the titles, so that renumbering renames no section.
    pub fn with_labels(self, pattern: &Pattern) -> Self {
        let mut sections: TiVec<SectionIndex, Arc<Section>> = TiVec::new();
        for old in &self.sections {
            let parent = old.parent.as_ref().and_then(|parent| {
                let position = sections.binary_search_by_key(&parent.start, |section| section.start).ok()?;
                Some(Arc::clone(&sections[position]))
            });
            let found = labels_in(&old.heading, pattern).next();
            let title =
                found.map_or_else(|| old.title.clone(), |(start, label)| title_without(old, start, label));
            let above = parent.as_ref().map_or(&[][..], |parent| &parent.path);
            let path = [above, std::slice::from_ref(&title)].concat();
            let label = found.map(|(_, label)| Label::from(label));
            sections.push(Arc::new(Section { title, label, path, parent, ..Section::clone(old) }));
        }
        Self { sections, ..self }
    }

    /// What each of the ids that are sought is given to: its element; what follows its anchor in the paragraph, or
    /// else the next block; or what stands under its heading, up to the next.
    pub fn identified(&self, is_sought: impl Fn(&str) -> bool) -> Regions {
        let of_elements = self.directions.ids.iter().filter(|(_, id)| is_sought(id));
        let mut regions: Vec<(Range<usize>, Text)> =
            of_elements.map(|(source, id)| (source, id.clone())).collect();
        let end_of = |section: usize| {
            self.sections.raw.get(section + 1).map_or(self.source.text().len(), |next| next.start)
        };
        for (position, section) in self.sections.iter().enumerate() {
            let id = section.explicit_anchor.clone().filter(|id| is_sought(id));
            regions.extend(id.map(|id| (section.start..end_of(position), id)));
        }
        let anchors = self.marks.iter().filter_map(|mark| match &mark.kind {
            MarkKind::Anchor { id } if is_sought(id) => Some((mark, id)),
            _ => None,
        });
        let mut anchors = anchors.peekable();
        while let Some((mark, id)) = anchors.next() {
            let at = mark.source.start;
            let next = self.blocks.get(self.blocks.partition_point(|block| block.source.start <= at));
            let around = self.block_at(at).map(|block| &self.blocks[block]);
            let source = match (around, next) {
                (Some(block), _) if block.kind.is_heading() => continue,
                // After the last word, it can only mean those before it.
                (Some(block), _) if block.kind.is_prose() && mark.text.start >= block.text.end => {
                    block.source.clone()
                }
                (Some(block), _) if block.kind.is_prose() => {
                    at..anchors.peek().map_or(usize::MAX, |(next, _)| next.source.start).min(block.source.end)
                }
                (_, Some(Block { kind: BlockKind::Heading { section, .. }, .. })) => {
                    at..end_of((*section).into())
                }
                (_, Some(next)) => at..next.source.end,
                (_, None) => continue,
            };
            regions.push((source, (**id).into()));
        }
        Regions::new(regions)
    }
}

/// `start` is where the label stands in the heading, which ends with the title.
fn title_without(section: &Section, start: usize, label: &str) -> Text {
    let heading = &*section.heading;
    let title_start = heading.len().saturating_sub(section.title.len());
    let before = heading.get(title_start..start).unwrap_or_default();
    let after = heading.get((start + label.len()).max(title_start)..).unwrap_or_default();
    let rest = fold(&format!("{before} {after}")).replace("[ ]", "").replace("( )", "");
    match rest.trim_matches([' ', ':', '.', '-', '–', '—']) {
        "" => NO_TITLE.into(),
        title => title.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::split_number;

    #[test]
    fn a_number_opens_its_heading() {
        assert_eq!(split_number("3.10 Lids"), Some(("3.10", "Lids")));
        assert_eq!(split_number("7. Lids"), Some(("7", "Lids")));
        assert_eq!(split_number("A.1. Lids"), Some(("A.1", "Lids")));
        assert_eq!(split_number("Appendix A - Log"), Some(("Appendix A", "Log")));
        for title in ["Requirement 1.1", "A kiln", "404 Not Found", "1.x series", "Appendix", "3D parts"] {
            assert_eq!(split_number(title), None, "{title}");
        }
    }

    #[test]
    fn anchors_are_githubs() {
        let mut anchors = crate::markup::Anchors::default();
        let headings = ["8.2 Naming (`id`)", "Café — CI", "Lids", "Lids", "Lids 1"];
        assert_eq!(
            headings.map(|heading| anchors.next(heading).to_string()),
            ["82-naming-id", "café--ci", "lids", "lids-1", "lids-1-1"]
        );
    }
}
