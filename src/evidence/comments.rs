//! `// mustcov: tests ID` and `# mustcov: implements ID`, in any comment style.

use std::sync::Arc;

use super::{Annotation, Claim, Cursor, Found, Target};
use crate::finding::Source;
use crate::text::spelling::nearest;

/// The end of `mustcov:`, however a writer has capitalised it.
pub(super) const MARKERS: [&str; 2] = ["ov:", "OV:"];
const MOST_IDS_ON_A_LINE: usize = 50;

pub(super) fn read(source: &Arc<Source>, found: &mut Found) {
    let bytes = source.text().as_bytes();
    let mut hits: Vec<usize> =
        MARKERS.iter().flat_map(|marker| memchr::memmem::find_iter(bytes, marker)).collect();
    hits.sort_unstable();
    let (mut cursor, mut done) = (Cursor::new(source), 0);
    for hit in hits {
        if hit < done {
            continue;
        }
        let line = cursor.line_at(hit);
        done = source.offset_of(line) + line.len();
        let Some(directive) = directive(line) else { continue };
        let mut words =
            directive.split_inclusive([' ', '\t', ',']).map(str::trim_end).filter(|word| !word.is_empty());
        let verb = words.next().unwrap_or("");
        let kind = match verb.to_lowercase().as_str() {
            "tests" => Claim::Tests,
            "implements" => Claim::Implements,
            // The markers of a page's region.
            "begin" | "end" => continue,
            // A bullet in a document, or a key in YAML.
            other
                if line.trim_start().starts_with("- ")
                    && nearest(other, ["tests", "implements"]).is_none() =>
            {
                continue;
            }
            _ => {
                let help = "write `mustcov: tests ID` or `mustcov: implements ID`";
                found.broken(cursor.place(line.trim()), format!("`{verb}` is no kind of annotation"), help);
                continue;
            }
        };
        // A further id follows a comma, or has a hyphen. Anything else starts a remark, or closes the comment.
        let mut follows_comma = true;
        let ids = words.map_while(|word| {
            let id = word.trim_start_matches('`').trim_end_matches(|c: char| !c.is_alphanumeric());
            let is_id = id.starts_with(char::is_alphanumeric) && (follows_comma || id.contains('-'));
            follows_comma = word.ends_with(',');
            is_id.then_some(id)
        });
        let ids: Vec<&str> = ids.collect();
        if ids.is_empty() || ids.len() > MOST_IDS_ON_A_LINE {
            let message = format!(
                "an annotation names from 1 to {MOST_IDS_ON_A_LINE} clauses, but this names {}",
                ids.len()
            );
            found.broken(cursor.place(line.trim()), message, "`mustcov list` shows the ids");
            continue;
        }
        let annotation = |id: &str| Annotation {
            kind,
            place: cursor.place(id),
            target: Target::Id(id.into()),
            reason: None,
        };
        found.annotations.extend(ids.into_iter().map(annotation));
    }
}

/// What follows `mustcov:`, on a line that has only a comment marker before that.
fn directive(line: &str) -> Option<&str> {
    let is_marker = |c: char| c.is_ascii_punctuation() && !matches!(c, '"' | '\'' | '`');
    let text = line.trim_start();
    let rest = text.trim_start_matches(|c: char| is_marker(c) || c.is_whitespace());
    let (name, directive) = rest.split_once(':')?;
    // `mustcov::run` is a Rust path.
    (rest.len() < text.len() && name.eq_ignore_ascii_case("mustcov") && !directive.starts_with(':'))
        .then_some(directive)
}
