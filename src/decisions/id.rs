//! A decision's id, which comes from the name of its file.

use crate::path::FilePath;

/// How a name starts if it is a date, with a zero for each digit.
const DATE_SHAPES: [&str; 2] = ["00000000", "0000-00-00"];

/// The id that a file has as a decision, if it is one.
pub fn id_of(path: &FilePath) -> Option<&str> {
    if !path.is_markdown() {
        return None;
    }
    let stem = path.stem();
    let start = stem.find(|c: char| c.is_ascii_digit())?;
    let number = stem[start..].split(|c: char| !c.is_ascii_digit()).next()?;
    let (id, name) = stem.split_at(start + number.len());
    let name = name.trim_matches(['-', '_']).to_lowercase();
    let is_template =
        number.bytes().all(|digit| digit == b'0') && ["template", "adr-template"].contains(&name.as_str());
    if is_template {
        None
    } else if opens_with_date(stem) {
        // Several decisions can share a day.
        Some(stem)
    } else {
        Some(id)
    }
}

/// The number at the end of an id, without leading zeros.
pub fn number_of(id: &str) -> Option<u64> {
    id.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// A title without the id that opens it: `7. Lids`, `ADR-0007: Lids`.
pub(super) fn without_id<'a>(heading: &'a str, id: &str) -> &'a str {
    let unprefixed = ["ADR", "adr"].iter().find_map(|word| heading.strip_prefix(word)).unwrap_or(heading);
    let numbered = unprefixed.trim_start_matches([' ', '-']);
    let (digits, rest) = numbered.split_at(numbered.bytes().take_while(u8::is_ascii_digit).count());
    let title = rest.trim_start_matches(['.', ':', '-', '–', '—', ' ']);
    let is_its_number = digits.parse().is_ok_and(|number| Some(number) == number_of(id));
    if is_its_number && !title.is_empty() { title } else { heading }
}

fn opens_with_date(stem: &str) -> bool {
    let shape = stem.replace(|c: char| c.is_ascii_digit(), "0");
    DATE_SHAPES.iter().any(|date| shape.starts_with(date))
        && (stem.starts_with("19") || stem.starts_with("20"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_come_from_file_names() {
        for (name, id) in [
            ("0059-lids.md", Some("0059")),
            ("ADR-12-lids.MD", Some("ADR-12")),
            ("20240131-lids.md", Some("20240131-lids")),
            ("2024-01-31-lids.md", Some("2024-01-31-lids")),
            ("0000-template.md", None),
            ("README.md", None),
            ("0001-lids.png", None),
        ] {
            assert_eq!(id_of(&FilePath::new(name)), id, "{name}");
        }
    }
}
