//! Saying why a standard has no clauses, and which setting would give it some.

use std::sync::Arc;

use super::Account;
use crate::base::Text;
use crate::base::finding::{Code, Finding, Place, Source};
use crate::base::text::phrase::{count, list};
use crate::base::text::words;

const WEAKER_KEYWORDS: [&str; 4] = ["SHOULD", "MAY", "RECOMMENDED", "OPTIONAL"];
const LOWER_CASE_KEYWORDS: [&str; 4] = ["must", "shall", "Must", "Shall"];

pub fn finding(sources: &[Arc<Source>], account: Account, keywords: &[Text]) -> Option<Finding> {
    let start = sources.first()?.place(0..0);
    let subject = match sources {
        [only] => format!("`{}` holds", only.path()),
        _ => format!("these {} hold", count(sources.len(), "document")),
    };
    let at =
        |place| Finding::new(Code::NoClauses, place, format!("{subject} no clause with {}", list(keywords)));
    Some(if account.raw > 0 {
        at(start)
            .help("every keyword is excluded; to count some, name their reason in `include` or `--include`")
    } else if let Some((place, word)) = first_of(&WEAKER_KEYWORDS, sources) {
        at(place).help(format!(
            "to track `{word}` and the like, use `--keywords all`, or `keywords = \"all\"` in the config"
        ))
    } else if let Some((place, word)) = first_of(&LOWER_CASE_KEYWORDS, sources) {
        at(place).help(format!(
            "keywords match in the case given: try `--keywords {word}`, or `keywords = [\"{word}\"]` in the config"
        ))
    } else {
        at(start).help(Code::NoClauses.remedy())
    })
}

fn first_of<'a>(sought: &[&str], sources: &'a [Arc<Source>]) -> Option<(Place, &'a str)> {
    sources.iter().find_map(|source| {
        let word = words(source.text()).find(|word| sought.contains(word))?;
        Some((source.place_of(word), word))
    })
}
