//! The words of a paragraph, a cell or a heading, with the little of their markup that bears on a status.

use crate::document::{Document, Inline, Mark, MarkKind, Origin, Piece};
use crate::text::{fold, words};
use crate::vocabulary::composed_text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Word(String),
    Space,
    /// Any other character.
    Sign(char),
    /// Its text is kept apart, since the title of another decision says nothing about this one.
    Link {
        target: String,
        text: Vec<Token>,
    },
    Struck,
    /// A line starts at this offset of the source.
    Line(usize),
    /// Emphasis starts here.
    Emphasis,
}

struct Tokenizer<'a> {
    source: &'a str,
    tokens: Vec<Token>,
    /// Text that is not cut yet, because an entity or markup may stand in the middle of a word.
    pending: String,
    /// How far the source has been read. None at the start of a line.
    read_to: Option<usize>,
}

pub(super) fn of_inlines(document: &Document, inlines: Vec<Inline<'_>>) -> Vec<Token> {
    let source = document.source.text();
    let mut tokenizer = Tokenizer { source, tokens: Vec::new(), pending: String::new(), read_to: None };
    let mut inlines = inlines.into_iter();
    while let Some(inline) = inlines.next() {
        match inline {
            Inline::Start(mark) => tokenizer.mark(mark, &mut inlines),
            Inline::Text(piece) => tokenizer.piece(piece),
            Inline::End => {}
        }
    }
    tokenizer.cut_pending();
    tokenizer.tokens
}

pub(super) fn of_text(text: &str) -> Vec<Token> {
    let text = composed_text(text);
    let sign = |c: char| if c.is_whitespace() { Token::Space } else { Token::Sign(c) };
    let mut tokens = Vec::new();
    let mut rest = &*text;
    for word in words(&text) {
        let onward = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        tokens.extend(rest[..rest.len() - onward.len()].chars().map(sign));
        tokens.push(Token::Word(word.to_owned()));
        rest = &onward[word.len()..];
    }
    tokens.extend(rest.chars().map(sign));
    tokens
}

/// The tokens as a reader would say them.
pub(super) fn text(tokens: &[Token]) -> String {
    let mut said = String::new();
    for token in tokens {
        match token {
            Token::Word(word) => said.push_str(word),
            Token::Space => said.push(' '),
            Token::Sign(sign) => said.push(*sign),
            Token::Link { text: inner, .. } => said.push_str(&text(inner)),
            Token::Struck | Token::Line(_) | Token::Emphasis => {}
        }
    }
    fold(&said)
}

/// The tokens from the first that `is_skipped` leaves.
pub(super) fn skip(tokens: &[Token], is_skipped: impl Fn(&Token) -> bool) -> &[Token] {
    &tokens[tokens.iter().take_while(|token| is_skipped(token)).count()..]
}

/// The tokens from the first word or link on.
pub(super) fn from_first_word(tokens: &[Token]) -> &[Token] {
    skip(tokens, |token| !token.has_words())
}

pub(super) fn opens_with_colon(tokens: &[Token]) -> bool {
    matches!(skip(tokens, Token::is_blank).first(), Some(Token::Sign(':' | '：')))
}

impl Token {
    pub fn is_one_of(&self, words: &[&str]) -> bool {
        matches!(self, Self::Word(word) if words.iter().any(|known| known.eq_ignore_ascii_case(word)))
    }

    pub fn has_words(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Link { .. })
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Space | Self::Line(_) | Self::Emphasis)
    }

    pub fn is_link(&self) -> bool {
        matches!(self, Self::Link { .. })
    }

    pub fn is_capitalised(&self) -> bool {
        matches!(self, Self::Word(word) if !word.starts_with(char::is_lowercase))
    }
}

impl Tokenizer<'_> {
    fn piece(&mut self, Piece { text, origin }: Piece<'_>) {
        if let Origin::Verbatim(offset) | Origin::Respelt(offset) = origin {
            self.move_to(offset);
        }
        self.pending.push_str(text);
    }

    fn mark<'a>(&mut self, mark: &Mark, inlines: &mut impl Iterator<Item = Inline<'a>>) {
        self.move_to(mark.source.start);
        match &mark.kind {
            MarkKind::Emphasis | MarkKind::Strong => self.push(Token::Emphasis),
            MarkKind::Code => self.push(Token::Sign('`')),
            MarkKind::HardBreak => {
                self.push(Token::Space);
                self.read_to = None;
            }
            MarkKind::Link { target } => {
                let text = of_text(&self.text_inside(mark, inlines));
                self.push(Token::Link { target: target.to_string(), text });
            }
            MarkKind::Struck => {
                self.text_inside(mark, inlines);
                self.push(Token::Struck);
            }
            MarkKind::Image { .. } | MarkKind::FootnoteReference { .. } => {
                self.text_inside(mark, inlines);
            }
            MarkKind::Anchor { .. } | MarkKind::Rule | MarkKind::Words(_) => {}
        }
    }

    /// Takes all up to the end of a mark that has just started.
    fn text_inside<'a>(&mut self, mark: &Mark, inlines: &mut impl Iterator<Item = Inline<'a>>) -> String {
        let mut text = String::new();
        let mut inner_marks = 0_usize;
        for inline in inlines {
            match inline {
                Inline::Start(_) => inner_marks += 1,
                Inline::Text(piece) => text.push_str(piece.text),
                Inline::End if inner_marks == 0 => break,
                Inline::End => inner_marks -= 1,
            }
        }
        self.read_to = Some(mark.source.end);
        text
    }

    fn move_to(&mut self, offset: usize) {
        let is_on_same_line =
            |from| self.source.get(from..offset).is_none_or(|passed| !passed.contains('\n'));
        if !self.read_to.is_some_and(is_on_same_line) {
            self.push(Token::Line(offset));
        }
        self.read_to = self.read_to.max(Some(offset));
    }

    fn push(&mut self, token: Token) {
        self.cut_pending();
        self.tokens.push(token);
    }

    fn cut_pending(&mut self) {
        self.tokens.extend(of_text(&std::mem::take(&mut self.pending)));
    }
}
