//! The standard's own ids: in headings, and in the markup around a keyword.

use std::sync::Arc;

use super::{Document, MarkKind, Section, SectionIndex};
use crate::base::index::TiVec;
use crate::base::text::fold;
use crate::base::{Label, Text};
use crate::config::Pattern;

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

    /// The ids that the markup gives to what holds this offset of the source, the innermost first.
    pub fn ids_at(&self, offset: usize) -> impl Iterator<Item = &str> {
        let block = self.block_at(offset).into_iter();
        let marks = block.flat_map(|block| self.marks[self.blocks[block].marks.clone()].iter().rev());
        let anchors = marks.filter_map(move |mark| match &mark.kind {
            MarkKind::Anchor { id } if mark.source.start <= offset => Some(&**id),
            _ => None,
        });
        anchors.chain(self.directions.ids.around(offset).map(|id| &**id))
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
