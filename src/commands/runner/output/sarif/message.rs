//! The text of a message (3.11).

use serde_json::Value;

use super::descriptor::Descriptor;
use super::list;
use crate::base::text::phrase::shorten;

/// About where a message is cut. A long text or argument that is used many times could otherwise fill the memory.
const LONGEST_FILLED: usize = 10_000;

pub(super) fn text(message: &Value, descriptor: &Descriptor<'_>) -> Option<String> {
    let looked_up = || descriptor.message_string(message["id"].as_str()?);
    let form = message["text"].as_str().or_else(looked_up)?;
    Some(fill(&shorten(form, LONGEST_FILLED), list(&message["arguments"])))
}

/// `{0}` is the first argument, and `{{` and `}}` are braces. Any other brace stays, since few tools double theirs.
fn fill(form: &str, arguments: &[Value]) -> String {
    let mut filled = String::new();
    let mut rest = form;
    while let Some(brace) = rest.find(['{', '}']) {
        if filled.len() > LONGEST_FILLED {
            return filled + "…";
        }
        let (before, onward) = rest.split_at(brace);
        let (piece, after) = match placeholder(onward, arguments) {
            Some(argument_and_rest) => argument_and_rest,
            None if onward.starts_with("{{") || onward.starts_with("}}") => (&onward[..1], &onward[2..]),
            None => onward.split_at(1),
        };
        filled.extend([before, piece]);
        rest = after;
    }
    filled + rest
}

/// The argument for the placeholder that opens the text, and what follows it.
fn placeholder<'a>(text: &'a str, arguments: &'a [Value]) -> Option<(&'a str, &'a str)> {
    let inside = text.strip_prefix('{')?;
    let (digits, after) = inside.split_at(inside.find(|c: char| !c.is_ascii_digit())?);
    let argument = arguments.get(digits.parse::<usize>().ok()?)?.as_str()?;
    Some((argument, after.strip_prefix('}')?))
}
