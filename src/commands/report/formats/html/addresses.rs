//! The ids in the report's view of the standard, and where the standard's links lead there.

use foldhash::HashMap;

use crate::base::DocumentIndex;
use crate::base::path::FilePath;
use crate::render::template::links::{self, Destination};
use crate::sources::standard::Standards;

/// The documents that the report shows, by their paths.
pub(super) struct Shown<'a>(HashMap<&'a FilePath, DocumentIndex>);

/// Addresses as seen from one document.
#[derive(Clone, Copy)]
pub(super) struct Addresses<'a> {
    pub shown: &'a Shown<'a>,
    pub document: DocumentIndex,
    pub path: &'a FilePath,
}

impl<'a> Shown<'a> {
    pub fn of(standards: &'a Standards) -> Self {
        let documents = standards.documents.iter_enumerated();
        Self(documents.map(|(index, document)| (document.source.path(), index)).collect())
    }
}

impl Addresses<'_> {
    /// The id of one of the document's anchors. The empty anchor is its top.
    pub fn id(self, anchor: &str) -> String {
        id_in(self.document, anchor)
    }

    /// A footnote's name matches in any case. The colon keeps it apart from the anchors.
    pub fn footnote_id(self, name: &str) -> String {
        format!("d{}:{}", usize::from(self.document), name.to_lowercase())
    }

    pub fn footnote_href(self, name: &str) -> String {
        format!("#{}", links::fragment(&self.footnote_id(name)))
    }

    /// Where a link leads, if that is on the web or in the report.
    pub fn href(self, target: &str) -> Option<String> {
        match Destination::of(target, self.path) {
            Destination::Web(url) => Some(links::fragment(url)),
            Destination::Local(path, rest) => {
                let anchor = rest.split_once('#').map_or("", |(_, anchor)| anchor);
                Some(format!("#{}", id_in(*self.shown.0.get(&path)?, &links::fragment(anchor))))
            }
            Destination::Unsafe => None,
        }
    }
}

pub(super) fn id_in(document: DocumentIndex, anchor: &str) -> String {
    format!("d{}-{anchor}", usize::from(document))
}
