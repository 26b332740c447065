//! `// mustcov: tests ID` and `# mustcov: implements ID`, in any comment style.

use std::cell::LazyCell;
use std::sync::Arc;

use super::declared::{Language, Mask};
use super::samples::Samples;
use super::{Annotation, Found, Remarks, Target, line_at};
use crate::base::finding::Source;
use crate::base::text::spelling::nearest;
use crate::config::DuvetType;

/// The end of `mustcov:`, however a writer has capitalised it.
pub(super) const MARKERS: [&str; 2] = ["ov:", "OV:"];
const MOST_IDS_ON_A_LINE: usize = 50;
const NAME: &str = "mustcov:";
/// Comment markers that could also open a string or a sentence, as in Visual Basic, Vim, batch files and m4.
const DOUBTFUL_MARKERS: [&str; 7] = ["'", "'''", "\"", ".\\\"", "rem", "@rem", "dnl"];

/// `mask` is asked for only if a line may be a citation.
pub(super) fn read<'a>(source: &Arc<Source>, mask: &dyn Fn() -> &'a Mask, found: &mut Found) {
    let text = source.text();
    let samples = LazyCell::new(|| Samples::of(text));
    for line in lines_with_markers(source) {
        if let Some(directive) =
            in_comment(source, line, mask).filter(|_| !samples.hold(source.offset_of(line)))
        {
            read_directive(source, line, directive, found);
        }
    }
}

fn lines_with_markers(source: &Source) -> Vec<&str> {
    let text = source.text();
    let mut markers: Vec<usize> =
        MARKERS.iter().flat_map(|marker| memchr::memmem::find_iter(text.as_bytes(), marker)).collect();
    markers.sort_unstable();
    let mut lines = Vec::new();
    let mut read_up_to = 0;
    for marker in markers {
        if marker >= read_up_to {
            let line = line_at(text, marker);
            read_up_to = source.offset_of(line) + line.len();
            lines.push(line);
        }
    }
    lines
}

fn read_directive(source: &Arc<Source>, line: &str, directive: &str, found: &mut Found) {
    let mut words =
        directive.split_inclusive([' ', '\t', ',']).map(str::trim_end).filter(|word| !word.is_empty());
    let verb = words.next().unwrap_or("");
    let role = match verb.to_lowercase().as_str() {
        "tests" => DuvetType::Test,
        "implements" => DuvetType::Implementation,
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
        found.annotations.extend(Annotation::new(role, source.place_of(id), target, Remarks::default()));
    }
}

/// What follows `mustcov:`, where that opens a comment or a line of one.
fn in_comment<'t, 'a>(source: &Source, line: &'t str, mask: &dyn Fn() -> &'a Mask) -> Option<&'t str> {
    let at = line.to_ascii_lowercase().find(NAME)?;
    let start = source.offset_of(line);
    let is_known = Language::of(source.path()) != Language::Other;
    if let Some(directive) = after_punctuation(line) {
        return (!mask().is_in_string(start + at)).then_some(directive);
    }
    // Anywhere else, a misspelt verb is more likely a key or a sentence than a citation.
    let directive = &line[at + NAME.len()..];
    let verb = directive.split_whitespace().next()?.to_lowercase();
    if verb != "tests" && verb != "implements" {
        return None;
    }
    let opens_comment = match mask().comment_start(start..start + at) {
        Some(comment) => source.text()[comment..start + at].chars().all(|c| !c.is_alphanumeric() && c != '`'),
        None if is_known => false,
        None => {
            let marker = line[..at].trim().to_lowercase();
            // A string has an end on its line, and a comment does not.
            DOUBTFUL_MARKERS.contains(&marker.as_str()) && !directive.contains(&marker)
        }
    };
    opens_comment.then_some(directive)
}

/// What follows `mustcov:`, on a line that has only a comment marker before that.
fn after_punctuation(line: &str) -> Option<&str> {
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
