//! What a documentation site needs of a page: front matter, MDX that compiles, and nothing that Liquid would run.

use regex::{Captures, Regex};
use yaml_rust2::{Yaml, YamlEmitter};

/// The kind of Markdown that a page is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Markdown,
    Mdx,
}

impl Dialect {
    /// `markdown` is what mustcov made of a user's text, so each `<` and backtick that is only text is escaped.
    pub fn adapt(self, markdown: String) -> String {
        match self {
            Self::Markdown => markdown,
            Self::Mdx => as_mdx(&markdown),
        }
    }
}

/// MDX takes `{` for an expression, `<https://…>` for a tag, and a line that starts with `import` for code.
fn as_mdx(markdown: &str) -> String {
    let (opening, mut rest) = match markdown.split_once(' ') {
        Some(("import", _)) => ("&#105;", &markdown[1..]),
        Some(("export", _)) => ("&#101;", &markdown[1..]),
        _ => ("", markdown),
    };
    let mut mdx = opening.to_owned();
    while let Some(at) = rest.find(['\\', '`', '{', '<']) {
        let (plain, onward) = rest.split_at(at);
        let (special, after) = onward.split_at(special_length(onward));
        mdx.push_str(plain);
        match special.strip_prefix('<').and_then(|link| link.strip_suffix('>')) {
            Some(url) => mdx.push_str(&super::markdown::link_to(url).replace('{', "\\{")),
            None if special == "{" || special == "<" => mdx.extend(["\\", special]),
            None => mdx.push_str(special),
        }
        rest = after;
    }
    mdx + rest
}

/// The length of the escape, the code span, the address or the single sign that the text starts with.
fn special_length(text: &str) -> usize {
    let after_ticks = text.trim_start_matches('`');
    let ticks = text.len() - after_ticks.len();
    match text.as_bytes() {
        [b'`', ..] => super::markdown::closing_ticks(after_ticks, ticks).map_or(ticks, |end| end + 2 * ticks),
        [b'\\', escaped, ..] if escaped.is_ascii() => 2,
        [b'<', ..] => text.find('>').map_or(1, |end| end + 1),
        _ => 1,
    }
}

/// Jekyll runs Liquid before it reads any Markdown, so its tags work inside comments, which no reader sees.
pub fn hidden_from_liquid(page: String) -> String {
    if !page.contains("{{") && !page.contains("{%") {
        return page;
    }
    // Nothing else can end the raw block. A word joiner takes no room.
    let defused = match Regex::new(r"\{(%[-\s]*endraw)") {
        Ok(ending) => ending.replace_all(&page, |found: &Captures<'_>| format!("{{\u{2060}{}", &found[1])),
        Err(_) => page.as_str().into(),
    };
    format!("<!-- {{% raw %}} -->\n\n{}\n\n<!-- {{% endraw %}} -->\n", defused.trim())
}

/// The block of YAML for the top of a page, and the blank line after it.
pub fn front_matter(table: &toml::Table) -> String {
    let mut block = String::new();
    // Writing to a string cannot fail.
    let _ = YamlEmitter::new(&mut block).dump(&mapping(table));
    block + "\n---\n\n"
}

fn mapping(table: &toml::Table) -> Yaml {
    Yaml::Hash(table.iter().map(|(key, value)| (Yaml::String(key.clone()), yaml(value))).collect())
}

fn yaml(value: &toml::Value) -> Yaml {
    match value {
        toml::Value::String(text) => Yaml::String(text.clone()),
        toml::Value::Integer(number) => Yaml::Integer(*number),
        toml::Value::Float(number) => Yaml::Real(format!("{number:?}")),
        toml::Value::Boolean(flag) => Yaml::Boolean(*flag),
        // The emitter writes this kind as it is, and YAML spells a date as TOML does.
        toml::Value::Datetime(moment) => Yaml::Real(moment.to_string()),
        toml::Value::Array(items) => Yaml::Array(items.iter().map(yaml).collect()),
        toml::Value::Table(table) => mapping(table),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::template::markdown::text;

    #[test]
    fn mdx_has_no_expression_tag_or_import_outside_code() {
        assert_eq!(as_mdx(&text(r"{a} `{b} <c>` <d> \{e}")), r"\{a} `{b} <c>` \<d> \\\{e}");
        assert_eq!(
            as_mdx(&text("See https://example.org/{a}_.")),
            r"See [https://example.org/\{a}\_](https://example.org/\{a}_)."
        );
        assert_eq!(as_mdx(&text("import it")), "&#105;mport it");
    }
}
