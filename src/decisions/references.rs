//! The decisions that a sentence names, by a link or by an id.

use super::id;
use super::tokens::{self, Token};
use crate::path::FilePath;

/// These may stand between `Superseded by` and an id.
const FILLERS: [&str; 6] = ["adr", "adrs", "decision", "decisions", "record", "the"];
/// With one of these, only some of a predecessor is superseded.
const RESTRICTIONS: &[&str] = &["except", "only", "part", "partial", "partially", "partly", "parts"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Reference {
    /// A file's stem, a folder's name, or an id.
    pub name: String,
    pub form: Form,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Written,
    /// A link to this path, seen from the folder of the file in which it stands.
    Linked(FilePath),
    /// A link to a web address, which may be that of another project's decision.
    Address,
}

/// What stands between two spaces or commas.
enum Item {
    /// It can only be a decision: a link to one, `ADR-7` or `0007`.
    Certain(Reference),
    /// A bare number, which is a decision only in the right place.
    Number(Reference),
    Filler,
    Separator,
    Other,
}

/// Those that follow `Superseded by`.
pub(super) fn successors(after: &[Token]) -> Vec<Reference> {
    let items = items(after);
    match leading(&items) {
        [Item::Number(_), ..] => list(leading(&items)),
        _ => first_certain(&items),
    }
}

/// Those that a sentence mentions. A bare number there is more likely part of a date.
pub(super) fn mentioned(sentence: &[Token]) -> Vec<Reference> {
    match sentence.iter().position(|token| token.is_one_of(&["by"])) {
        Some(by) => successors(&sentence[by + 1..]),
        None => first_certain(&items(sentence)),
    }
}

/// Those that follow `Supersedes`. This puts them out of force, so they have to follow at once, and whole.
pub(super) fn predecessors(after: &[Token]) -> Vec<Reference> {
    let items = items(after);
    match leading(&items) {
        _ if after.iter().any(|token| token.is_one_of(RESTRICTIONS)) => Vec::new(),
        // "Supersedes 3 earlier drafts."
        [Item::Number(_), Item::Other, ..] => Vec::new(),
        named @ [Item::Certain(_) | Item::Number(_), ..] => list(named),
        _ => Vec::new(),
    }
}

/// Whether what follows `Superseded` says "in part" or "partly". "As part of" is no restriction.
pub(super) fn is_partial(after: &[Token]) -> bool {
    let words: Vec<&Token> = after.iter().filter(|token| token.has_words()).collect();
    words.iter().any(|word| word.is_one_of(&["partly", "partially"]))
        || words.windows(2).any(|pair| pair[0].is_one_of(&["in"]) && pair[1].is_one_of(&["part"]))
}

fn leading(items: &[Item]) -> &[Item] {
    &items[items.iter().take_while(|item| matches!(item, Item::Filler | Item::Separator)).count()..]
}

fn first_certain(items: &[Item]) -> Vec<Reference> {
    let first = items.iter().position(|item| matches!(item, Item::Certain(_)));
    first.map_or_else(Vec::new, |first| list(&items[first..]))
}

/// The first item, and those that commas and "and" join to it. Other words may be its title.
fn list(items: &[Item]) -> Vec<Reference> {
    let mut found = Vec::new();
    for part in items.split(|item| matches!(item, Item::Separator)) {
        match leading(part) {
            [] => {}
            [Item::Certain(reference), ..] | [Item::Number(reference)] => found.push(reference.clone()),
            [Item::Number(reference), ..] if found.is_empty() => found.push(reference.clone()),
            _ => break,
        }
    }
    found
}

fn items(sentence: &[Token]) -> Vec<Item> {
    let is_boundary = |token: &Token| match token {
        Token::Word(_) => false,
        Token::Sign(sign) => !matches!(sign, '-' | '_' | '.' | '/' | '\'' | '’'),
        _ => true,
    };
    let mut items = Vec::new();
    for piece in sentence.split_inclusive(is_boundary) {
        let (name, boundary) = match piece.split_last() {
            Some((last, name)) if is_boundary(last) => (name, Some(last)),
            _ => (piece, None),
        };
        if name.iter().any(Token::has_words) {
            let follows_filler = matches!(items.last(), Some(Item::Filler));
            items.push(written(&tokens::text(name), follows_filler));
        }
        match boundary {
            Some(Token::Sign(',' | '&')) => items.push(Item::Separator),
            Some(Token::Link { target, text }) => items.push(linked(target, text)),
            _ => {}
        }
    }
    items
}

fn written(text: &str, follows_filler: bool) -> Item {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    if text.eq_ignore_ascii_case("and") {
        return Item::Separator;
    }
    if FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(text)) {
        return Item::Filler;
    }
    let path = FilePath::new(text);
    let name = if is_record(&path) { path.folder().join(path.stem()) } else { path };
    let reference = Reference { name: name.as_str().to_owned(), form: Form::Written };
    match name.name() {
        // "ADR-3's rule on lids" is not ADR-3.
        last if last.contains(['\'', '’']) || id::is_date(text) => Item::Other,
        last if last.bytes().all(|byte| byte.is_ascii_digit()) && last == text && !last.starts_with('0') => {
            if follows_filler {
                Item::Certain(reference)
            } else {
                Item::Number(reference)
            }
        }
        last if id::is_serial(last) => Item::Certain(reference),
        _ => Item::Other,
    }
}

fn linked(target: &str, text: &[Token]) -> Item {
    let address = target.split(['#', '?']).next().unwrap_or(target).replace("%20", " ");
    let path = FilePath::new(&address);
    let is_address = address.contains("://");
    // A site's links may lack the extension, but an address that ends in a number is as likely an issue's.
    let name = if is_record(&path) { id::name_of(&path) } else { path.name().trim_end_matches(".html") };
    let is_decision =
        if is_record(&path) { id::in_name(name).is_some() } else { !is_address && id::is_serial(name) };
    if is_decision {
        let name = name.to_owned();
        return Item::Certain(Reference {
            name,
            form: if is_address { Form::Address } else { Form::Linked(path) },
        });
    }
    successors(text).into_iter().next().map_or(Item::Other, Item::Certain)
}

fn is_record(path: &FilePath) -> bool {
    super::files::syntax_of(path).is_some()
}
