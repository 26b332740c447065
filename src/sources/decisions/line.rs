//! A decision record as lines of words.

use crate::base::composed_text;
use crate::base::text::{fold, is_unspaced_script};
use crate::config::Container;
use crate::markup::{BlockIndex, Document, Inline, MarkKind, Origin, Piece};

#[derive(Clone, Default)]
pub(super) struct Line {
    pub words: Vec<Word>,
    /// The signs after the last word.
    pub end: String,
    /// Where it starts in the source.
    pub offset: usize,
    /// Whether it is an item of a list or a row of a table.
    pub is_item: bool,
}

/// A link is one word, since the title of another decision says nothing about this one.
#[derive(Clone)]
pub(super) struct Word {
    /// The spaces and signs between it and the word before.
    pub before: String,
    pub text: String,
    pub link: Option<String>,
}

/// What becomes of the text in a mark. Of nested marks, the greatest holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Treatment {
    Words,
    LinkText,
    LeftOut,
}

/// The lines of a paragraph, without what is struck out. One that goes on with a sentence is joined to it.
pub(super) fn lines_of(document: &Document, paragraph: BlockIndex) -> Vec<Line> {
    let mut read_to = document.blocks[paragraph].source.start;
    let mut lines = Vec::new();
    let mut line = Line::of("", read_to);
    let mut open_marks = Vec::new();
    for inline in document.inlines(paragraph) {
        let treatment = open_marks.last().copied().unwrap_or(Treatment::Words);
        let (offset, mark) = match inline {
            Inline::Start(mark) => (mark.source.start, Some(&mark.kind)),
            Inline::Text(Piece { origin: Origin::Verbatim(offset), .. }) => (offset, None),
            _ => (read_to, None),
        };
        let is_new_line = mark == Some(&MarkKind::HardBreak)
            || document.source.text().get(read_to..offset).is_some_and(|passed| passed.contains('\n'));
        if is_new_line && treatment == Treatment::Words {
            lines.push(std::mem::replace(&mut line, Line::of("", offset)));
        }
        read_to = read_to.max(offset);
        match (mark, treatment) {
            (Some(MarkKind::Link { target }), Treatment::Words) => {
                line.push_word(String::new(), Some(target.to_string()))
            }
            (Some(MarkKind::Code), Treatment::Words) => line.end.push('`'),
            _ => {}
        }
        match (inline, treatment, line.words.last_mut()) {
            (Inline::Start(mark), ..) => open_marks.push(treatment.max(match mark.kind {
                MarkKind::Link { .. } => Treatment::LinkText,
                MarkKind::Struck | MarkKind::Image { .. } | MarkKind::FootnoteReference { .. } => {
                    Treatment::LeftOut
                }
                _ => Treatment::Words,
            })),
            (Inline::End, ..) => drop(open_marks.pop()),
            (Inline::Text(piece), Treatment::Words, _) => line.push_text(piece.text),
            (Inline::Text(piece), Treatment::LinkText, Some(link)) => link.text.push_str(piece.text),
            (Inline::Text(_), ..) => {}
        }
    }
    lines.push(line);
    lines.retain(|line| !line.words.is_empty());
    lines.dedup_by(|line, before| {
        let goes_on = line.goes_on_from(before);
        if goes_on {
            before.append(" ", line);
        }
        goes_on
    });
    if let Some(first) = lines.first_mut() {
        first.is_item = document.blocks[paragraph].within.holds(Container::List);
    }
    lines
}

impl Line {
    pub fn of(text: &str, offset: usize) -> Self {
        let mut line = Self { offset, ..Self::default() };
        line.push_text(text);
        line
    }

    pub fn append(&mut self, separator: &str, other: &Self) {
        self.end.push_str(separator);
        for word in &other.words {
            self.end.push_str(&word.before);
            self.push_word(word.text.clone(), word.link.clone());
        }
        self.end.push_str(&other.end);
    }

    /// Whether it opens with one or two words and a colon, as `Decision makers: Ann` does.
    pub fn has_label(&self) -> bool {
        self.words.iter().skip(1).take(2).any(Word::follows_colon)
    }

    pub fn quote(&self) -> String {
        format!("{}{}", text(&self.words), self.end.trim_end())
    }

    fn goes_on_from(&self, before: &Self) -> bool {
        let is_unfinished = before.end.trim_end().ends_with(',')
            || before.words.last().is_some_and(|last| last.is(&["and", "by"]));
        let opens_no_sentence =
            |first: &Word| first.link.is_some() || first.text.starts_with(char::is_lowercase);
        !self.has_label() && (is_unfinished || self.words.first().is_some_and(opens_no_sentence))
    }

    fn push_text(&mut self, text: &str) {
        for c in composed_text(text).chars() {
            let is_open = |last: &&mut Word| last.link.is_none() && !last.text.ends_with(is_unspaced_script);
            match self.words.last_mut().filter(is_open) {
                _ if !c.is_alphanumeric() => self.end.push(c),
                Some(last) if self.end.is_empty() && !is_unspaced_script(c) => last.text.push(c),
                _ => self.push_word(c.to_string(), None),
            }
        }
    }

    fn push_word(&mut self, text: String, link: Option<String>) {
        self.words.push(Word { before: std::mem::take(&mut self.end), text, link });
    }
}

impl Word {
    pub fn is(&self, any_of: &[&str]) -> bool {
        any_of.iter().any(|word| word.eq_ignore_ascii_case(&self.text))
    }

    pub fn is_number(&self) -> bool {
        self.link.is_none() && self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn follows_colon(&self) -> bool {
        self.before.trim_start().starts_with([':', '：'])
    }
}

pub(super) fn text(words: &[Word]) -> String {
    let parts = words.iter().flat_map(|word| [&*word.before, &word.text]).skip(1);
    fold(&parts.collect::<String>().replace('`', ""))
}

pub(super) fn skip(words: &[Word], is_skipped: impl Fn(&Word) -> bool) -> &[Word] {
    &words[words.iter().take_while(|word| is_skipped(word)).count()..]
}

pub(super) fn sentences(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    words.chunk_by(|_, next| !(next.before.contains(". ") || next.before.contains([';', '。'])))
}
