//! How much a status counts in each section of a decision.

use super::lexicon::{Label, Lexicon, Meaning};
use super::tokens;
use crate::document::{Document, Section};

/// What stands under a heading this deep is about one of the options, not about the decision.
const DEPTH_OF_OPTIONS: usize = 3;
/// Under these headings, as at the top of a record, `Superseded by` needs no colon.
const HEADINGS_OF_LINKS: [&str; 3] = ["links", "related", "related decisions"];
const HEAD: Setting = Setting { heading: None, rank: Rank::Head, lists_links: true };

/// Where a field stands. The status is read from the first of these that has one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    FrontMatter,
    /// Under a heading of its own, which starts at this offset.
    Section(usize),
    /// A label or a row before the first heading below the title.
    Head,
    /// In the later section that starts at this offset.
    Body(usize),
}

/// What a section makes of the text in it.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// The label that is its heading.
    pub heading: Option<Label>,
    pub rank: Rank,
    /// Whether `Superseded by` needs no colon in it.
    pub lists_links: bool,
}

/// For each section, its start and its setting. One about an option has none.
pub(super) struct Settings(Vec<(usize, Option<Setting>)>);

impl Settings {
    pub fn of(document: &Document, lexicon: &Lexicon) -> Self {
        Self(
            document
                .sections
                .iter()
                .map(|section| (section.start, setting(section, document, lexicon)))
                .collect(),
        )
    }

    pub fn at(&self, offset: usize) -> Option<Setting> {
        let next = self.0.partition_point(|(start, _)| *start <= offset);
        self.0[..next].last().map_or(Some(HEAD), |(_, setting)| *setting)
    }
}

fn setting(section: &Section, document: &Document, lexicon: &Lexicon) -> Option<Setting> {
    let is_title =
        |section: &Section| document.sections.first().is_some_and(|first| first.start == section.start);
    let is_deep = |section: &Section| section.depth >= DEPTH_OF_OPTIONS && !is_title(section);
    if section.lineage().skip(1).any(is_deep) {
        return None;
    }
    let title = tokens::of_text(&section.title);
    let heading = lexicon.label(&title);
    let names_status = match lexicon.opening(tokens::from_first_word(&title)) {
        Some((Meaning::Label(Label::Status), value)) => heading.is_some() || tokens::opens_with_colon(value),
        _ => false,
    };
    if is_title(section) && heading.is_none() {
        return Some(HEAD);
    }
    if is_deep(section) && !names_status {
        return None;
    }
    // `### Status` under some `##` may be an option's, so it yields to a label further up.
    let is_outermost = section.parent.as_deref().is_none_or(is_title);
    let rank =
        if names_status && is_outermost { Rank::Section(section.start) } else { Rank::Body(section.start) };
    let lists_links = HEADINGS_OF_LINKS.iter().any(|known| known.eq_ignore_ascii_case(&section.title));
    Some(Setting { heading, rank, lists_links })
}
