//! A registry that lives in source code, found by a regular expression.

use std::ops::Range;
use std::sync::Arc;

use regex::Captures;
use serde_json::{Map, Value};

use super::Check;
use super::catalogue::{Declaration, Entry};
use super::reader::RegistryReader;
use crate::base::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::config::{At, Pattern, RegistryConfig};
use crate::files::Ignored;
use crate::markup::lines::{indentation, plain_lines};

impl RegistryReader<'_> {
    pub fn pattern(&mut self, settings: &RegistryConfig, pattern: &At<Pattern>) -> Result<()> {
        let first = self.checks.next_key();
        let paths = self.config.find(self.inputs, &settings.path, &settings.skip, Ignored::Skipped)?;
        let mut has_matched = false;
        for source in self.inputs.read_found(&paths)? {
            let matches: Vec<Captures<'_>> = pattern.captures_iter(source.text()).collect();
            if matches.is_empty() {
                self.findings.push(without_checks(&source));
                continue;
            }
            has_matched = true;
            let spans: Vec<_> = matches.iter().map(|groups| groups.get_match().range()).collect();
            let Division { own, shared } = divide(source.text(), &spans);
            let shared_source: Arc<[Place]> = shared.into_iter().map(|span| source.place(span)).collect();
            for (groups, span) in matches.iter().zip(own) {
                if let Some(declaration) = self.declare_match(pattern, groups, &source)
                    && self.claim_id(&declaration)
                {
                    let check = self.undescribed_check(declaration, settings);
                    self.checks.push(Check {
                        source: Some(source.place(span)),
                        shared_source: Arc::clone(&shared_source),
                        ..check
                    });
                }
            }
        }
        if !has_matched {
            let message = format!("the pattern matches nothing in `{}`", *settings.path);
            return Err(Refusal::at(self.config.place(pattern), message, "correct the pattern or the path"));
        }
        self.checks[first..].sort_by(|a, b| alphanumeric_sort::compare_str(a.id.as_str(), b.id.as_str()));
        self.lint_tools(first, &[]);
        Ok(())
    }

    fn declare_match(
        &mut self,
        pattern: &Pattern,
        groups: &Captures<'_>,
        source: &Arc<Source>,
    ) -> Option<Declaration> {
        let mut fields = Map::new();
        for name in pattern.capture_names().flatten() {
            if let Some(group) = groups.name(name) {
                fields.insert(name.to_owned(), field(name, group.as_str()));
            }
        }
        let keys = serde_json::from_value(Value::Object(fields)).unwrap_or_default();
        let span = groups.name("id").unwrap_or(groups.get_match()).range();
        let declaration = self.declare(Entry { keys, offset: span.start }, source)?;
        Some(Declaration { place: source.place(span), ..declaration })
    }
}

fn without_checks(source: &Source) -> Finding {
    let path = source.path();
    Finding::new(Code::UnreadFile, Place::File(path.clone()), format!("the pattern finds no check in `{path}`"))
        .help("if it declares one, correct the file or the registry's `pattern`; if not, name it in the registry's `skip`")
}

/// A group's text as the type that its field has in a catalogue.
fn field(name: &str, text: &str) -> Value {
    match name {
        "scored" => text.eq_ignore_ascii_case("true").into(),
        "playbooks" | "applies_when" => {
            let names = text.split(',').map(|name| name.trim_matches([' ', '\n', '"', '\'']));
            names.filter(|name| !name.is_empty()).collect()
        }
        _ => text.into(),
    }
}

// Which lines of a source file are one check's own. All its other lines may bear on any of its checks.

/// A line that is not blank.
struct Line<'a> {
    text: &'a str,
    /// Past its last byte.
    end: usize,
    indent: usize,
    follows_blank: bool,
}

/// The lines of a match, or of several that share a line.
struct Declared {
    lines: Range<usize>,
    matches: usize,
}

struct Division {
    /// For each match. It is the whole file if that holds no other.
    own: Vec<Range<usize>>,
    shared: Vec<Range<usize>>,
}

/// The matches are in order.
fn divide(text: &str, matches: &[Range<usize>]) -> Division {
    let lines = filled_lines(text);
    let declared = declared(&lines, matches);
    let blocks = blocks(&lines, &declared);
    let span = |block: &Range<usize>| {
        let (first, last) = lines[block.clone()].first().zip(lines[block.clone()].last())?;
        Some(first.end - first.text.len()..last.end)
    };
    let own = blocks
        .iter()
        .zip(&declared)
        .flat_map(|(block, declared)| std::iter::repeat_n(span(block).unwrap_or_default(), declared.matches));
    Division {
        own: own.collect(),
        shared: between(&blocks, lines.len()).filter_map(|gap| span(&gap)).collect(),
    }
}

fn filled_lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut follows_blank = true;
    for (start, text) in plain_lines(text) {
        let is_blank = text.trim().is_empty();
        if !is_blank {
            lines.push(Line { text, end: start + text.len(), indent: indentation(text), follows_blank });
        }
        follows_blank = is_blank;
    }
    lines
}

/// The ranges do not overlap, and only in a blank file is one empty.
fn declared(lines: &[Line<'_>], matches: &[Range<usize>]) -> Vec<Declared> {
    let last_line = lines.len().saturating_sub(1);
    let mut all: Vec<Declared> = Vec::new();
    for span in matches {
        let first = lines.partition_point(|line| line.end <= span.start).min(last_line);
        let last = lines.partition_point(|line| line.end + 1 < span.end).clamp(first, last_line);
        let end = lines.len().min(last + 1);
        match all.last_mut() {
            Some(previous) if first < previous.lines.end || lines.is_empty() => {
                previous.lines.end = end;
                previous.matches += 1;
            }
            _ => all.push(Declared { lines: first..end, matches: 1 }),
        }
    }
    all
}

/// The lines of each declaration's own block. A file with only one is its block whole.
fn blocks(lines: &[Line<'_>], declared: &[Declared]) -> Vec<Range<usize>> {
    let mut starts: Vec<usize> = declared
        .windows(2)
        .map(|pair| start_among(lines, pair[0].lines.end..pair[1].lines.start + 1))
        .collect();
    let Some(second) = starts.first() else { return std::iter::once(0..lines.len()).collect() };
    // The first block is indented like the second. A line further out opens the list that holds them both.
    let first_match = declared[0].lines.start;
    let outer = lines[..first_match].iter().rposition(|line| line.indent < lines[*second].indent);
    starts.insert(0, start_among(lines, outer.map_or(0, |outer| outer + 1)..first_match + 1));

    let limits = starts.iter().copied().skip(1).chain([lines.len()]);
    let mut blocks = Vec::new();
    for ((start, limit), declared) in starts.iter().zip(limits).zip(declared) {
        let indent = lines[*start].indent;
        let is_outside =
            |line: &Line<'_>| line.indent < indent || (line.indent == indent && line.follows_blank);
        let end = (declared.lines.end..limit).find(|index| is_outside(&lines[*index]));
        blocks.push(*start..end.unwrap_or(limit));
    }
    blocks
}

/// Of the least indented lines that lead up to a match, the last that follows a blank one, or else the last.
fn start_among(lines: &[Line<'_>], candidates: Range<usize>) -> usize {
    let rank = |index: &usize| (std::cmp::Reverse(lines[*index].indent), lines[*index].follows_blank);
    candidates.clone().max_by_key(rank).unwrap_or(candidates.start)
}

/// The stretches before, between and after the blocks.
fn between(blocks: &[Range<usize>], end: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = std::iter::once(0).chain(blocks.iter().map(|block| block.end));
    let ends = blocks.iter().map(|block| block.start).chain([end]);
    starts.zip(ends).map(|(start, end)| start..end)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use regex::Regex;

    use super::{Division, divide};

    /// Each check's id, which is a capital in quotes, and the text that it rests on.
    fn read(text: &str) -> Vec<(String, String)> {
        let matches: Vec<_> = Regex::new("\"[A-Z]\"").unwrap().find_iter(text).collect();
        let Division { own, shared } = divide(text, &Vec::from_iter(matches.iter().map(regex::Match::range)));
        let shared: String = shared.into_iter().map(|span| &text[span]).collect();
        let texts = own.into_iter().map(|span| [text[span].trim_end_matches(','), &shared].concat());
        matches.iter().map(|found| found.as_str().replace('"', "")).zip(texts).collect()
    }

    /// The ids of the checks that an edit reopens.
    #[track_caller]
    fn reopened(text: &str, old: &str, new: &str) -> String {
        assert!(text.contains(old));
        let after = read(&text.replace(old, new));
        read(text).into_iter().filter(|check| !after.contains(check)).map(|(id, _)| id).collect()
    }

    const LIST: &str = r#"const LIMIT = 3;
export const checks = [
  {
    run: (pot) => fits(pot, LIMIT),
    id: "A",
  },
  {
    run: (pot) => pot.name.split(" "),
    id: "B",
  }
];
"#;

    const DECORATED: &str = r#"import re

@rule("A")
def dry(pot):
    if pot.wet:
        log(pot, 1)

        return False

def helper():
    return 7

@slow
@rule("B")
def level(shelf):
    return shelf.tilt < 2
"#;

    #[test]
    fn an_edit_in_a_block_reopens_only_its_check() {
        assert_eq!(reopened(LIST, "fits(", "!fits("), "A");
        assert_eq!(reopened(LIST, "\" \"", "\"\""), "B");
        assert_eq!(reopened(DECORATED, "False", "True"), "A");
        assert_eq!(reopened(DECORATED, "@slow", "@off"), "B");
        assert_eq!(reopened(DECORATED, "        return False", "    return False"), "A");
    }

    #[test]
    fn an_edit_outside_the_blocks_reopens_all() {
        assert_eq!(reopened(LIST, "= 3", "= 30"), "AB");
        assert_eq!(reopened(DECORATED, "return 7", "return 8"), "AB");
        let apart = "const a = 1;\n\nadd(\"A\", a);\n\nconst b = 2;\n\nadd(\"B\", b);\n";
        assert_eq!(reopened(apart, "= 2", "= 0"), "AB");
        assert_eq!(reopened("add([\"A\", \"B\"], 1)", "1", "2"), "AB");
    }

    #[test]
    fn a_new_check_reopens_none() {
        assert_eq!(reopened(LIST, "  }\n]", "  },\n  { id: \"C\" },\n]"), "");
        assert_eq!(reopened(LIST, "= [\n", "= [\n  { id: \"C\" },\n"), "");
        assert_eq!(reopened(DECORATED, "@slow", "@rule(\"C\")\ndef more():\n    pass\n\n@slow"), "");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_word_of_a_file_is_unwatched(
            before in r#"(\n|\n\n|  |"A"|\{|\}|é){0,20}"#,
            after in r#"(\n|\n\n|  |"B"|\{|\}|é){0,20}"#,
        ) {
            let text = format!("{before} old {after}\"C\"");
            prop_assert_ne!(reopened(&text, "old", "new"), "");
        }

        #[test]
        fn every_match_gets_a_span(text in "[a \n]{0,12}", pattern in prop::sample::select(&["", "\\s+", "a\\s*", "\n"])) {
            let spans: Vec<_> = Regex::new(pattern).unwrap().find_iter(&text).map(|found| found.range()).collect();
            prop_assert_eq!(divide(&text, &spans).own.len(), spans.len());
        }
    }
}
