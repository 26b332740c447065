//! Where in its document a clause's wording stands, and what it links to from there.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::{Clause, Standards};
use crate::base::index::each;
use crate::base::parallel::{Cores, MANY_ITEMS};
use crate::base::path::FilePath;
use crate::markup::{Block, BlockIndex, Document, Included, MarkKind, TextSpan, UnreadRole, with_attributes};

/// All of a block's text, however long that is.
pub const WHOLE: Range<usize> = 0..usize::MAX;

pub struct Footprint {
    /// Its text.
    pub own: TextSpan,
    /// Its context and its items, which other clauses may share.
    pub borrowed: Vec<Stretch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stretch {
    Text(TextSpan),
    /// Whole blocks, with any code in them.
    Blocks(Range<BlockIndex>),
}

/// A link that stays within the project.
#[derive(Clone)]
pub struct Link {
    /// None within its own document.
    pub file: Option<FilePath>,
    pub fragment: Option<String>,
}

impl Footprint {
    pub fn stretches(&self) -> impl Iterator<Item = Stretch> {
        [Stretch::Text(self.own)].into_iter().chain(self.borrowed.iter().cloned())
    }
}

impl Stretch {
    /// Its paragraphs and pieces of code, each with the bytes of it that the stretch takes.
    pub fn pieces<'a>(
        &self,
        document: &'a Document,
    ) -> impl Iterator<Item = (BlockIndex, Range<usize>)> + use<'a> {
        let (blocks, span) = match self {
            Self::Blocks(blocks) => (blocks.clone(), None),
            Self::Text(span) => (document.last_begun(span.start)..document.blocks.next_key(), Some(*span)),
        };
        let blocks = each(blocks).map(|index| (index, &document.blocks[index]));
        let reached =
            blocks.take_while(move |(_, block)| span.is_none_or(|span| block.text.start < span.end));
        reached.filter_map(move |(index, Block { kind, text, .. })| match span {
            None => (kind.is_prose() || kind.is_code()).then_some((index, WHOLE)),
            Some(span) => (kind.is_prose() && text.end > span.start)
                .then(|| (index, span.start.max(text.start).to(span.end.min(text.end)).bytes_in(*text))),
        })
    }

    pub fn links(&self, document: &Document) -> Vec<Link> {
        let mut links = Vec::new();
        for (block, bytes) in self.pieces(document) {
            let marks = document.marks_in(block, &bytes).iter().filter_map(|mark| match &mark.kind {
                MarkKind::Link { target } | MarkKind::Image { target } => Some(&**target),
                _ => None,
            });
            let unread = document.unread_in(block, &bytes).filter_map(|(_, unread)| match &unread.role {
                UnreadRole::Link(target) => Some(target.as_str()),
                UnreadRole::Markup | UnreadRole::Housekeeping => None,
            });
            links.extend(marks.chain(unread).filter_map(|target| Link::parse(target, document)));
        }
        links
    }
}

impl Link {
    /// None for an address on the web, or from the top of a site.
    pub fn parse(target: &str, document: &Document) -> Option<Self> {
        let target = with_attributes(target, |name| document.definition(name));
        let (path, fragment) =
            target.split_once('#').map_or((&*target, None), |(path, fragment)| (path, Some(fragment)));
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let path = decoded(path.split('?').next().unwrap_or(path));
        if path.contains(':') || path.starts_with('/') || (path.is_empty() && fragment.is_none()) {
            return None;
        }
        // AsciiDoc's `xref:id[words]` and Sphinx's `words <label>` name an id without a `#`.
        if fragment.is_none() && document.syntax.is_markup_language() && !path.contains(['.', '/']) {
            return Some(Self { file: None, fragment: Some(path) });
        }
        let file = (!path.is_empty()).then(|| document.source.path().folder().join(&path));
        Some(Self { file, fragment: fragment.filter(|fragment| !fragment.is_empty()).map(decoded) })
    }
}

impl Standards {
    /// The files that a document shows as code, each with the offset at which it does.
    pub fn code_includes(document: &Document) -> impl Iterator<Item = (usize, FilePath)> {
        let of_code = document.directions.includes.iter().filter(|include| include.content == Included::Code);
        of_code.filter_map(|include| {
            Some((include.source.start, Link::parse(&format!("./{}", include.target), document)?.file?))
        })
    }

    /// Each file that a clause links to, or that a document shows as code.
    pub fn linked_files(&self) -> Vec<FilePath> {
        let of_run = |clauses: &&[Clause]| {
            let mut seen = foldhash::HashSet::default();
            let mut links = Vec::new();
            for Clause { document, footprint, .. } in *clauses {
                let Some(Footprint { own, borrowed }) = footprint else { continue };
                let own = Stretch::Text(*own);
                let unseen = borrowed.iter().filter(|stretch| seen.insert((*document, *stretch)));
                let document = &self.documents[*document].content;
                links.extend(unseen.flat_map(|stretch| stretch.links(document)).chain(own.links(document)));
            }
            links
        };
        let cores = Cores::for_items(self.clauses.len(), MANY_ITEMS);
        let linked = cores
            .map(&cores.runs(&self.clauses.raw), of_run)
            .into_iter()
            .flatten()
            .filter_map(|link| link.file);
        let shown = self.documents.iter().flat_map(|document| Self::code_includes(&document.content));
        linked.chain(shown.map(|(_, file)| file)).collect()
    }
}

impl Clause {
    pub fn stretches(&self) -> impl Iterator<Item = Stretch> {
        self.footprint.iter().flat_map(Footprint::stretches)
    }
}
