//! HTML's entities and character references, which Markdown, AsciiDoc and xml2rfc have too.

use pulldown_cmark::{Event, Parser};

/// In bytes after its `&`. No entity that HTML names is longer.
const LONGEST: usize = 34;

/// What the text starts with, if that has the shape of an entity. HTML need not know it.
pub fn entity_shape(text: &str) -> Option<&str> {
    let name = text.strip_prefix('&')?.bytes().take(LONGEST);
    let length = name.take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
    text.get(.."&;".len() + length).filter(|entity| entity.ends_with(';'))
}

/// The length and the meaning of the entity that the text starts with.
pub fn entity(text: &str) -> Option<(usize, String)> {
    let written = entity_shape(text)?;
    // pulldown-cmark has HTML's table, and shares it in no other way.
    let meaning = Parser::new(written).find_map(|event| match event {
        Event::Text(meaning) => Some(meaning),
        _ => None,
    });
    meaning
        .filter(|meaning| !meaning.starts_with(written))
        .map(|meaning| (written.len(), meaning.into_string()))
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
