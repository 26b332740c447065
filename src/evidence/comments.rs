//! `// mustcov: tests ID` and `# mustcov: implements ID`, in any comment style.

use std::sync::Arc;

use super::{Annotation, Claim, Found, Target, line_at};
use crate::finding::Source;
use crate::text::spelling::nearest;

/// The end of `mustcov:`, however a writer has capitalised it.
pub(super) const MARKERS: [&str; 2] = ["ov:", "OV:"];
const MOST_IDS_ON_A_LINE: usize = 50;

pub(super) fn read(source: &Arc<Source>, found: &mut Found) {
    let text = source.text();
    let mut markers: Vec<usize> =
        MARKERS.iter().flat_map(|marker| memchr::memmem::find_iter(text.as_bytes(), marker)).collect();
    markers.sort_unstable();
    let mut read_up_to = 0;
    for marker in markers {
        if marker >= read_up_to {
            let line = line_at(text, marker);
            read_line(source, line, found);
            read_up_to = source.offset_of(line) + line.len();
        }
    }
}

fn read_line(source: &Arc<Source>, line: &str, found: &mut Found) {
    let Some(directive) = directive(line) else { return };
    let mut words =
        directive.split_inclusive([' ', '\t', ',']).map(str::trim_end).filter(|word| !word.is_empty());
    let verb = words.next().unwrap_or("");
    let kind = match verb.to_lowercase().as_str() {
        "tests" => Claim::Tests,
        "implements" => Claim::Implements,
        // The markers of a page's region.
        "begin" | "end" => return,
        // A bullet in a document, or a key in YAML.
        other if line.trim_start().starts_with("- ") && nearest(other, ["tests", "implements"]).is_none() => {
            return;
        }
        _ => {
            let help = "write `mustcov: tests ID` or `mustcov: implements ID`";
            return found.broken(
                source.place_of(line.trim()),
                format!("`{verb}` is no kind of annotation"),
                help,
            );
        }
    };
    let ids = ids(words);
    if ids.is_empty() || ids.len() > MOST_IDS_ON_A_LINE {
        let message = format!(
            "an annotation names from 1 to {MOST_IDS_ON_A_LINE} clauses, but this names {}",
            ids.len()
        );
        return found.broken(source.place_of(line.trim()), message, "`mustcov list` shows the ids");
    }
    for id in ids {
        let target = Target::Id(id.into());
        found.annotations.push(Annotation { kind, place: source.place_of(id), target, reason: None });
    }
}

/// What follows `mustcov:`, on a line that has only a comment marker before that.
fn directive(line: &str) -> Option<&str> {
    let is_marker = |c: char| c.is_ascii_punctuation() && !matches!(c, '"' | '\'' | '`');
    let text = line.trim_start();
    let rest = text.trim_start_matches(|c: char| is_marker(c) || c.is_whitespace());
    let (name, directive) = rest.split_once(':')?;
    let is_comment = rest.len() < text.len();
    let is_rust_path = directive.starts_with(':');
    (is_comment && name.eq_ignore_ascii_case("mustcov") && !is_rust_path).then_some(directive)
}

/// A further id follows a comma, or has a hyphen. Anything else starts a remark, or closes the comment.
fn ids<'a>(words: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut ids = Vec::new();
    let mut previous: Option<&str> = None;
    for word in words {
        let id = word.trim_start_matches('`').trim_end_matches(|c: char| !c.is_alphanumeric());
        let is_expected = previous.is_none_or(|previous| previous.ends_with(','));
        if !id.starts_with(char::is_alphanumeric) || !(is_expected || id.contains('-')) {
            break;
        }
        ids.push(id);
        previous = Some(word);
    }
    ids
}
