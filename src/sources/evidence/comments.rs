//! Citations in comments: `// mustcov: tests ID` in any comment style, or a project's own notation.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;

use super::declared::{Language, Mask};
use super::{Annotation, Found, Remarks, Target};
use crate::base::finding::Source;
use crate::base::spelling::nearest;
use crate::base::text::{is_within, line_at};
use crate::config::{DuvetType, Pattern};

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
        if word == "," {
            previous = Some(word);
            continue;
        }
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

// Citations in a project's own notation, such as `@spec-1.4.7`.

pub(super) fn read_pattern(source: &Arc<Source>, pattern: &Pattern, role: DuvetType, found: &mut Found) {
    for id in pattern.captures_iter(source.text()).filter_map(|citation| citation.name("id")) {
        let target = Target::Id(id.as_str().trim().into());
        found.annotations.extend(Annotation::new(role, source.place(id.range()), target, Remarks::default()));
    }
}

// Fenced samples in comments and documents, which show a citation without making one.

/// A line of three backticks or tildes, after any comment marker.
#[derive(Clone, Copy)]
struct Fence<'a> {
    start: usize,
    marker: &'a str,
    signs: &'a str,
}

pub(super) struct Samples(Vec<Range<usize>>);

impl Samples {
    /// A fence that is not closed within its comment opens no sample.
    pub fn of(text: &str) -> Self {
        let mut spans = Vec::new();
        let mut open: Option<Fence<'_>> = None;
        let mut start = 0;
        for line in text.split('\n') {
            open = open.filter(|opener| line.trim_start().starts_with(opener.marker));
            match (open, Fence::on(line, start)) {
                (Some(opener), Some(closer)) if closer.signs.starts_with(opener.signs) => {
                    spans.push(opener.start..start);
                    open = None;
                }
                (None, fence) => open = fence,
                (Some(_), _) => {}
            }
            start += line.len() + 1;
        }
        Self(spans)
    }

    pub fn hold(&self, offset: usize) -> bool {
        is_within(&self.0, offset)
    }
}

impl<'a> Fence<'a> {
    fn on(line: &'a str, start: usize) -> Option<Self> {
        let (marker, onward) = line.split_at(line.find(['`', '~'])?);
        let info = onward.trim_start_matches(['`', '~']);
        let signs = &onward[..onward.len() - info.len()];
        // A longer row of tildes is a banner or an underline.
        let is_fence = (signs.starts_with("```") || signs == "~~~") && !info.contains('`');
        let is_marker = marker.chars().all(|c| c.is_ascii_punctuation() || c.is_whitespace());
        (is_fence && is_marker).then_some(Self { start, marker: marker.trim(), signs })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fence_that_its_own_comment_closes_makes_a_sample() {
        for (text, is_sample) in [
            ("```\nCITE\n```", true),
            ("/// ```rust\n/// CITE\n/// ```", true),
            ("````\n```\nCITE\n````", true),
            ("```\na\n```\nCITE\n```\nb\n```", false),
            ("// ```\ncode\n// CITE\n// ```", false),
            ("# ~~~~~~~~\n# CITE\n# ~~~~~~~~", false),
            ("```\nCITE", false),
        ] {
            assert_eq!(Samples::of(text).hold(text.find("CITE").unwrap()), is_sample, "{text}");
        }
    }
}
