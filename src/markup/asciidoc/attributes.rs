//! What the lines above a block say of it.

use super::ADMONITIONS;
use super::line::Delimited;
use crate::base::Text;
use crate::markup::Status;
use crate::markup::compose::{Element, Role, separated};

const CODE_STYLES: [&str; 11] = [
    "source",
    "listing",
    "literal",
    "stem",
    "latexmath",
    "asciimath",
    "plantuml",
    "ditaa",
    "graphviz",
    "mermaid",
    "wavedrom",
];

#[derive(Default)]
pub(super) struct BlockAttributes<'a> {
    /// Where its first line of attributes starts.
    pub start: Option<usize>,
    pub titles: Vec<&'a str>,
    pub style: Option<&'a str>,
    pub status: Status,
    id: Option<&'a str>,
    options: Vec<&'a str>,
    named: Vec<(&'a str, &'a str)>,
}

impl<'a> BlockAttributes<'a> {
    /// `list` is `[id]`, or such as `source#id.role%option, name="value"`.
    pub fn add(&mut self, list: &'a str, start: usize) {
        self.start.get_or_insert(start);
        if let Some(anchor) = list.strip_prefix('[') {
            self.id = anchor.split([',', ']']).next();
            return;
        }
        for (position, attribute) in separated(list, ',').into_iter().enumerate() {
            match attribute
                .split_once('=')
                .map(|(name, value)| (name.trim(), value.trim().trim_matches(['"', '\''])))
            {
                Some(("id", id)) => self.id = Some(id),
                Some(("role", roles)) => roles.split(' ').for_each(|role| self.add_role(role)),
                Some(("options" | "opts", options)) => self.options.extend(options.split(',').map(str::trim)),
                Some(named) => self.named.push(named),
                None if position == 0 => self.add_shorthand(attribute),
                None => {}
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.named.iter().rev().find(|(known, _)| *known == name).map(|(_, value)| *value)
    }

    pub fn has_option(&self, option: &str) -> bool {
        self.options.contains(&option)
    }

    pub fn element(&self, role: Role) -> Element {
        Element { role, id: self.id.map(Text::from), status: self.status }
    }

    /// What the style makes of a block that is written as this kind.
    pub fn kind_of(&self, written: Delimited) -> Delimited {
        match (self.style, written) {
            (_, Delimited::Table | Delimited::Comment) => written,
            (Some("comment"), _) => Delimited::Comment,
            (Some(style), Delimited::Open) if CODE_STYLES.contains(&style) => Delimited::Code,
            (Some(style), Delimited::Open | Delimited::Example)
                if style == "quote" || ADMONITIONS.contains(&style) =>
            {
                Delimited::Quote
            }
            _ => written,
        }
    }

    fn add_shorthand(&mut self, shorthand: &'a str) {
        const SIGNS: [char; 3] = ['#', '.', '%'];
        let mut parts = shorthand.split(SIGNS);
        if let Some(style) = parts.next().filter(|style| !style.is_empty()) {
            self.style = Some(style);
            self.add_role(style);
        }
        for (sign, part) in shorthand.matches(SIGNS).zip(parts) {
            match sign {
                "#" => self.id = Some(part),
                "." => self.add_role(part),
                _ => self.options.push(part),
            }
        }
    }

    fn add_role(&mut self, role: &str) {
        if self.status == Status::Normative {
            self.status = Status::of_classes([role].into_iter());
        }
    }
}
