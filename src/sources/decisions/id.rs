//! A decision's id, which comes from the name of its file or folder, and the names that it is cited by.

use foldhash::HashMap;

use super::DecisionFile;
use crate::base::DecisionId;
use crate::base::finding::{Code, Finding, Place};
use crate::base::path::FilePath;
use crate::base::text::words;

/// How a name starts if it is a date, with a zero for each digit.
const DATE_SHAPES: [&str; 2] = ["00000000", "0000-00-00"];
/// Names such as `s3` and `option-1` have fewer digits.
const FEWEST_DIGITS_IN_A_SERIAL: usize = 3;
/// The stems of the file that speaks for its folder.
const FRONT_PAGES: [&str; 3] = ["readme", "index", "_index"];

/// What makes `ADR-KILN-0007` and `kiln-7` the same id.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    /// The team's code, in lower case. Most ids have none.
    pub code: String,
    pub number: u64,
}

/// The name up to the end of its first number.
pub(super) fn in_name(name: &str) -> Option<&str> {
    let id = &name[..end_of_number(name)?];
    let title = name[id.len()..].trim_matches(['-', '_']).to_lowercase();
    if number_of(id) == Some(0) && ["template", "adr-template"].contains(&title.as_str()) {
        None
    } else if opens_with_date(name) {
        // Several decisions can share a day.
        Some(name)
    } else {
        Some(id)
    }
}

/// The same, but a digit in a team's code, as in `ADR-K8S-0007`, does not end it.
pub(super) fn in_name_with_code(name: &str) -> Option<&str> {
    let short = in_name(name)?;
    let ends_in_code = short.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with(char::is_alphabetic);
    let code = words(short).last().unwrap_or(short);
    let rest = name[short.len()..].trim_start_matches(char::is_alphanumeric).trim_start_matches(['-', '_']);
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    if ends_in_code && !is_serial_id(code) && digits >= FEWEST_DIGITS_IN_A_SERIAL {
        Some(&name[..name.len() - rest.len() + digits])
    } else {
        Some(short)
    }
}

/// The stem of a file, or for a README the name of its folder.
pub(super) fn name_of(path: &FilePath) -> &str {
    let folder = path.as_str().rsplit('/').nth(1);
    folder.filter(|_| is_front_page(path)).unwrap_or(path.stem())
}

pub(super) fn is_front_page(path: &FilePath) -> bool {
    FRONT_PAGES.iter().any(|stem| stem.eq_ignore_ascii_case(path.stem()))
}

/// Whether a name is numbered as only decisions are.
pub(super) fn is_serial(name: &str) -> bool {
    in_name_with_code(name).is_some_and(is_serial_id)
}

/// Whether it is a date and no more: `2024-01-31`, `31/1/2024`.
pub(super) fn is_date(text: &str) -> bool {
    text.contains(['-', '/', '.']) && !text.contains(char::is_alphabetic)
}

/// The number at the end of an id, without leading zeros.
pub fn number_of(id: &str) -> Option<u64> {
    id.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// A title without the id that opens it: `7. Lids`, `ADR-0007: Lids`. Ledgers hold titles, so this cannot change.
pub(super) fn without_id<'a>(heading: &'a str, id: &str) -> &'a str {
    let unprefixed = ["ADR", "adr"].iter().find_map(|word| heading.strip_prefix(word)).unwrap_or(heading);
    let numbered = unprefixed.trim_start_matches([' ', '-']);
    let (digits, rest) = numbered.split_at(numbered.bytes().take_while(u8::is_ascii_digit).count());
    let title = rest.trim_start_matches(['.', ':', '-', '–', '—', ' ']);
    let is_its_number = digits.parse().is_ok_and(|number| Some(number) == number_of(id));
    if is_its_number && !title.is_empty() { title } else { heading }
}

impl Key {
    /// An id that is a date and a title has none.
    pub fn of(id: &str) -> Option<Self> {
        let prefix = id.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase();
        let code: Vec<&str> = words(&prefix).filter(|word| *word != "adr").collect();
        Some(Self { code: code.join("-"), number: number_of(id)? })
    }
}

fn is_serial_id(id: &str) -> bool {
    let prefix = id.trim_end_matches(|c: char| c.is_ascii_digit());
    id.starts_with(|c: char| c.is_ascii_digit())
        || id.len() - prefix.len() >= FEWEST_DIGITS_IN_A_SERIAL
        || id[prefix.len()..].starts_with('0')
        || words(prefix).any(|word| word.eq_ignore_ascii_case("adr"))
}

fn end_of_number(name: &str) -> Option<usize> {
    let start = name.find(|c: char| c.is_ascii_digit())?;
    Some(start + name[start..].bytes().take_while(u8::is_ascii_digit).count())
}

fn opens_with_date(stem: &str) -> bool {
    let shape = stem.replace(|c: char| c.is_ascii_digit(), "0");
    DATE_SHAPES.iter().any(|date| shape.starts_with(date))
        && (stem.starts_with("19") || stem.starts_with("20"))
}

// The names by which each decision is cited, where numbers may repeat.

pub(super) struct Names {
    pub id: DecisionId,
    /// The one that the ledger and the pages use.
    pub own: String,
    /// The further ones by which it can be cited.
    pub others: Vec<String>,
}

/// Also returns a finding for each decision whose id an earlier one in its folder has.
pub(super) fn names_of_all(files: &[DecisionFile<'_>], root: &FilePath) -> (Vec<Names>, Vec<Finding>) {
    let spellings: Vec<Spellings> = files.iter().map(|file| Spellings::of(file, root)).collect();
    let mut bearers: HashMap<&str, Vec<usize>> = HashMap::default();
    let mut first_in_folder: HashMap<&str, usize> = HashMap::default();
    let mut is_duplicate = vec![false; files.len()];
    let mut findings = Vec::new();
    for (index, its) in spellings.iter().enumerate() {
        for spelling in its.all() {
            let bearers = bearers.entry(spelling).or_default();
            if bearers.last() != Some(&index) {
                bearers.push(index);
            }
        }
        let first = *first_in_folder.entry(&its.folder_id).or_insert(index);
        if first != index {
            is_duplicate[first] = true;
            is_duplicate[index] = true;
            let message =
                format!("`{}` has the id `{}` too, so neither can be cited by it", files[first].path, its.id);
            findings.push(Finding::new(
                Code::DuplicateDecision,
                Place::File(files[index].path.clone()),
                message,
            ));
        }
    }
    let is_unique = |spelling: &str| bearers[spelling].len() == 1;
    // Once categories number their own, a number that is still unique will not stay so.
    let is_numbered_by_folder =
        spellings.iter().zip(&is_duplicate).any(|(its, twice)| !twice && !is_unique(&its.id));
    let names = spellings.iter().enumerate().map(|(index, its)| {
        let (id, own) = if is_duplicate[index] {
            (&its.id, if is_unique(&its.name) { &its.name } else { &its.folder_name })
        } else if is_numbered_by_folder {
            (&its.folder_id, &its.folder_id)
        } else {
            (&its.id, &its.id)
        };
        let others = its.all().into_iter().filter(|other| other != own && is_unique(other));
        Names { id: id.as_str().into(), own: own.clone(), others: others.map(str::to_owned).collect() }
    });
    (names.collect(), findings)
}

/// `0001`, `0001-lids`, `kiln/0001` and `kiln/0001-lids`.
struct Spellings {
    id: String,
    name: String,
    folder_id: String,
    folder_name: String,
}

impl Spellings {
    fn of(DecisionFile { name, id, folder, .. }: &DecisionFile<'_>, root: &FilePath) -> Self {
        let category = folder.below(root).filter(|category| !category.is_empty());
        let in_folder =
            |last: &str| category.map_or_else(|| last.to_owned(), |category| format!("{category}/{last}"));
        Self {
            id: (*id).to_owned(),
            name: (*name).to_owned(),
            folder_id: in_folder(id),
            folder_name: in_folder(name),
        }
    }

    fn all(&self) -> [&str; 4] {
        [&self.id, &self.name, &self.folder_id, &self.folder_name]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_come_from_names() {
        for (name, id) in [
            ("0059-lids", Some("0059")),
            ("ADR-12-lids", Some("ADR-12")),
            ("ADR-KILN-0012-lids", Some("ADR-KILN-0012")),
            ("ADR-K8S-0012-lids", Some("ADR-K8S-0012")),
            ("s3-012-lids", Some("s3-012")),
            ("adr1-404-pages", Some("adr1")),
            ("0001-404-pages", Some("0001")),
            ("20240131-lids", Some("20240131-lids")),
            ("2024-01-31-lids", Some("2024-01-31-lids")),
            ("0000-template", None),
            ("README", None),
        ] {
            assert_eq!(in_name_with_code(name), id, "{name}");
        }
    }
}
