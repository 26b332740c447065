//! One digest of all that a reader sees in a decision.
//!
//! It leaves out wrapping, emphasis, padding, bullet characters and comments. Ledgers hold it, so what goes
//! into it cannot change.

use std::ops::Range;

use crate::base::text::fold;
use crate::base::{Digest, composed_text};
use crate::markup::markdown::front_matter;
use crate::markup::{BlockIndex, BlockKind, Document, Inline, MarkIndex, MarkKind, Numbering};

struct Transcript<'a> {
    document: &'a Document,
    parts: Vec<String>,
    /// Those that are still to come.
    wordless_paragraphs: &'a [Range<MarkIndex>],
}

pub(super) fn of(document: &Document) -> String {
    let mut transcript =
        Transcript { document, parts: Vec::new(), wordless_paragraphs: &document.wordless_paragraphs };
    transcript.blocks(document.all_blocks());
    transcript.wordless_before(usize::MAX);
    let parts: Vec<_> = transcript.parts.iter().map(|part| composed_text(part)).collect();
    let source = document.source.text();
    let front_matter = front_matter::find(source).map(|(content, _)| content);
    let markup =
        front_matter.iter().chain(&document.components).map(|span| Digest::of_markup(&source[span.clone()]));
    markup.fold(Digest::of(parts.iter().map(|part| &**part)), Digest::and).to_string()
}

impl Transcript<'_> {
    /// Recursion is bounded by the document's limit on nesting.
    fn blocks(&mut self, range: Range<BlockIndex>) {
        let document = self.document;
        for index in document.siblings(range) {
            self.wordless_before(document.blocks[index].source.start);
            match document.kind(index) {
                BlockKind::Paragraph | BlockKind::Term => self.line("text", document.inlines(index)),
                BlockKind::Heading { depth, .. } => {
                    self.line(&format!("heading {depth}"), document.inlines(index))
                }
                BlockKind::FootnoteLabel => self.line("footnote", document.inlines(index)),
                BlockKind::Code(code) => {
                    let lines: Vec<&str> =
                        document.code_content(code).trim_end().lines().map(str::trim_end).collect();
                    self.parts.extend(["code".to_owned(), lines.join("\n")]);
                }
                BlockKind::Rule => self.parts.push("rule".to_owned()),
                // Another bullet character starts another list, which looks the same.
                BlockKind::List(Numbering::Unnumbered) => self.blocks(document.descendants(index)),
                BlockKind::List(Numbering::From(first)) => self.container(&format!("list {first}"), index),
                BlockKind::Item => self.container("item", index),
                BlockKind::Quote => self.container("quote", index),
                BlockKind::Inset | BlockKind::Definition => self.container("inset", index),
                BlockKind::Table => self.container("table", index),
                BlockKind::Row => self.container("row", index),
                BlockKind::HeaderCell | BlockKind::Cell => self.container("cell", index),
            }
        }
    }

    fn container(&mut self, kind: &str, index: BlockIndex) {
        self.parts.push(kind.to_owned());
        self.blocks(self.document.descendants(index));
        self.wordless_before(self.document.blocks[index].source.end);
        self.parts.push("end".to_owned());
    }

    fn wordless_before(&mut self, offset: usize) {
        let document = self.document;
        while let Some((marks, later)) = self.wordless_paragraphs.split_first()
            && document.marks[marks.start].source.start < offset
        {
            self.wordless_paragraphs = later;
            self.line("text", document.wordless_inlines(marks.clone()));
        }
    }

    fn line(&mut self, kind: &str, inlines: Vec<Inline<'_>>) {
        let mut seen = String::new();
        let mut closers = Vec::new();
        for inline in inlines {
            match inline {
                Inline::Text(piece) => seen.push_str(piece.text),
                Inline::Start(mark) => {
                    let (opener, closer) = notation(&mark.kind);
                    seen.push_str(opener);
                    closers.push(closer);
                }
                Inline::End => seen.extend(closers.pop()),
            }
        }
        let seen = fold(&seen);
        if !seen.is_empty() {
            self.parts.extend([kind.to_owned(), seen]);
        }
    }
}

/// What stands for a mark, before and after its text.
fn notation(kind: &MarkKind) -> (&'static str, String) {
    match kind {
        MarkKind::Link { target } => ("[", format!("]({target})")),
        MarkKind::Image { target } => ("![", format!("]({target})")),
        MarkKind::FootnoteReference { .. } => ("[^", "]".to_owned()),
        MarkKind::Struck => ("~~", "~~".to_owned()),
        MarkKind::HardBreak | MarkKind::Rule => (" ", String::new()),
        MarkKind::Emphasis
        | MarkKind::Strong
        | MarkKind::Code
        | MarkKind::Anchor { .. }
        | MarkKind::Words(_) => ("", String::new()),
    }
}
