//! HTML's entities and character references, which Markdown, AsciiDoc and xml2rfc have too.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser};
use regex::Regex;

/// In bytes after its `&`. No entity that HTML names is longer.
const LONGEST: usize = 34;
/// The names that a browser knows without their semicolon too.
const OLDEST_NAMES: &str = "Aacute|aacute|Acirc|acirc|acute|AElig|aelig|Agrave|agrave|AMP|amp|Aring|aring|Atilde|atilde|Auml|auml|\
    brvbar|Ccedil|ccedil|cedil|cent|COPY|copy|curren|deg|divide|Eacute|eacute|Ecirc|ecirc|Egrave|egrave|ETH|\
    eth|Euml|euml|frac12|frac14|frac34|GT|gt|Iacute|iacute|Icirc|icirc|iexcl|Igrave|igrave|iquest|Iuml|iuml|\
    laquo|LT|lt|macr|micro|middot|nbsp|not|Ntilde|ntilde|Oacute|oacute|Ocirc|ocirc|Ograve|ograve|ordf|ordm|\
    Oslash|oslash|Otilde|otilde|Ouml|ouml|para|plusmn|pound|QUOT|quot|raquo|REG|reg|sect|shy|sup1|sup2|sup3|\
    szlig|THORN|thorn|times|Uacute|uacute|Ucirc|ucirc|Ugrave|ugrave|uml|Uuml|uuml|Yacute|yacute|yen|yuml";
static WITHOUT_SEMICOLON: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(&format!("^&(?:#[0-9]+|#[xX][0-9a-fA-F]+|{OLDEST_NAMES})")).ok());

/// What the text starts with, if that has the shape of an entity. HTML need not know it.
pub fn entity_shape(text: &str) -> Option<&str> {
    let name = text.strip_prefix('&')?.bytes().take(LONGEST);
    let length = name.take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
    text.get(.."&;".len() + length).filter(|entity| entity.ends_with(';'))
}

/// The length and the meaning of the entity that the text starts with.
pub fn entity(text: &str) -> Option<(usize, String)> {
    let written = entity_shape(text)?;
    if let Some(number) = written.strip_prefix("&#") {
        return Some((written.len(), numbered(number.trim_end_matches(';'))?));
    }
    // pulldown-cmark has HTML's table, and shares it in no other way.
    let meaning = Parser::new(written).find_map(|event| match event {
        Event::Text(meaning) => Some(meaning),
        _ => None,
    });
    meaning
        .filter(|meaning| !meaning.starts_with(written))
        .map(|meaning| (written.len(), meaning.into_string()))
}

/// The [`entity`] that a browser finds in the text of a page, where some need no semicolon.
pub fn entity_in_page(text: &str) -> Option<(usize, String)> {
    entity(text).or_else(|| {
        let written = WITHOUT_SEMICOLON.as_ref()?.find(text)?.as_str();
        Some((written.len(), entity(&format!("{written};"))?.1))
    })
}

/// Browsers read the numbers up to 255 as Windows-1252, in which 150 is a dash and no control character.
fn numbered(number: &str) -> Option<String> {
    let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |digits| (digits, 16));
    let code = u32::from_str_radix(digits, radix).ok()?;
    Some(match u8::try_from(code) {
        Ok(byte @ 1..) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(&[byte]).0.into_owned(),
        _ => char::from_u32(code).filter(|c| *c != '\0').unwrap_or(char::REPLACEMENT_CHARACTER).into(),
    })
}

/// The text with each entity decoded. One that HTML does not know stays as it is written.
pub fn decoded(html: &str) -> String {
    let mut text = String::new();
    let mut rest = html;
    while let Some(at) = rest.find('&') {
        let (length, meaning) = entity(&rest[at..]).unwrap_or((1, "&".to_owned()));
        text.extend([&rest[..at], &meaning]);
        rest = &rest[at + length..];
    }
    text + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_entity_is_decoded_once_and_all_else_stays() {
        assert_eq!(decoded("&lt;a&gt;&nbsp;&#39;&#x41;&#32;&amp;lt;&ngE;"), "<a>\u{A0}'A &lt;≧̸");
        assert_eq!(decoded("R&D &kiln; &; &#; &amp é&"), "R&D &kiln; &; &#; &amp é&");
    }
}
