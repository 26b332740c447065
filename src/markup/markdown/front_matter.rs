//! The metadata at the top of a file. The parser's own reading would also take rules in mid-document for it.

use std::ops::Range;

use yaml_rust2::parser::{Event, Parser};

use crate::markup::lines::plain_lines;

/// More words before a colon are a sentence between two rules.
const MOST_WORDS_IN_A_KEY: usize = 2;

/// The range of the front matter's content, and the offset at which the document proper starts.
pub fn find(source: &str) -> Option<(Range<usize>, usize)> {
    let mut lines = plain_lines(source).skip_while(|(_, line)| line.trim().is_empty());
    let (start, first) = lines.next()?;
    let separator = match first.trim_end() {
        "---" => ':',
        "+++" => '=',
        _ => return None,
    };
    // kramdown-rfc ends it by starting a part of the document.
    let closers = [first.trim_end(), "...", "--- abstract", "--- middle"];
    let (end, last) = lines.find(|(_, line)| closers.contains(&line.trim_end()))?;
    let content = start + first.len()..end;
    let first_entry = source[content.clone()]
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'));
    let has_key = |line: &str| {
        line.split_once(separator)
            .is_some_and(|(key, _)| key.split_whitespace().count() <= MOST_WORDS_IN_A_KEY)
    };
    first_entry.is_none_or(has_key).then(|| (content, end + last.len()))
}

/// The top-level keys of some YAML that have a plain value or a list of them, up to its first error.
///
/// Events are read instead of a tree, so that aliases are never expanded.
pub fn yaml_entries(yaml: &str) -> Vec<(String, String)> {
    let mut parser = Parser::new_from_str(yaml);
    let mut entries = Vec::new();
    let mut key: Option<String> = None;
    let mut depth = 0_usize;
    while let Ok((event, _)) = parser.next_token() {
        match event {
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => {
                depth = depth.saturating_sub(1);
                if depth <= 1 {
                    key = None;
                }
            }
            Event::Scalar(text, ..) if depth == 1 => match key.take() {
                Some(key) => entries.push((key, text.to_string())),
                None => key = Some(text.to_string()),
            },
            Event::Scalar(text, ..) if depth == 2 => {
                if let Some(key) = &key {
                    entries.push((key.clone(), text.to_string()));
                }
            }
            Event::Alias(_) if depth == 1 => key = None,
            Event::StreamEnd => break,
            _ => {}
        }
    }
    entries
}
