use proptest::prelude::*;
use regex::Regex;

use super::blocks;
use crate::base::CheckDigests;
use crate::base::finding::Source;
use crate::base::path::FilePath;

/// Each check's id, which is a capital in quotes, and its digests.
fn read(name: &str, text: &str) -> Vec<(String, CheckDigests)> {
    let matches: Vec<_> = Regex::new("\"[A-Z]\"").unwrap().find_iter(text).collect();
    let spans: Vec<_> = matches.iter().map(regex::Match::range).collect();
    let ids = matches.iter().map(|found| found.as_str().replace('"', ""));
    let texts = blocks::own_texts(&Source::new(FilePath::new(name), text.to_owned()), &spans);
    ids.zip(texts.into_iter().map(|own| own.digests)).collect()
}

/// The ids of the checks that an edit reopens.
#[track_caller]
fn reopened((name, text): (&str, &str), old: &str, new: &str) -> String {
    assert!(text.contains(old));
    let after = read(name, &text.replace(old, new));
    read(name, text).into_iter().filter(|check| !after.contains(check)).map(|(id, _)| id).collect()
}

const LIST: (&str, &str) = (
    "a.js",
    r#"const LIMIT = 3;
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
"#,
);

const DECORATED: (&str, &str) = (
    "a.py",
    r#"import re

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
"#,
);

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
    let apart = ("a.js", "const a = 1;\n\nadd(\"A\", a);\n\nconst b = 2;\n\nadd(\"B\", b);\n");
    assert_eq!(reopened(apart, "= 2", "= 0"), "AB");
    assert_eq!(reopened(("a.js", "add([\"A\", \"B\"], 1)"), "1", "2"), "AB");
}

#[test]
fn a_new_check_reopens_none() {
    assert_eq!(reopened(LIST, "  }\n]", "  },\n  { id: \"C\" },\n]"), "");
    assert_eq!(reopened(LIST, "= [\n", "= [\n  { id: \"C\" },\n"), "");
    assert_eq!(reopened(DECORATED, "@slow", "@rule(\"C\")\ndef more():\n    pass\n\n@slow"), "");
}

#[test]
fn wrapping_and_indenting_reopen_none() {
    assert_eq!(reopened(LIST, "(pot, LIMIT)", "(\n      pot,\n      LIMIT,\n    )"), "");
    assert_eq!(reopened(LIST, "  ", "\t"), "");
    assert_eq!(reopened(DECORATED, "(pot, 1)", "(\n            pot,\n            1,\n        )"), "");
    assert_eq!(reopened(DECORATED, "    ", "  "), "");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_word_of_a_file_is_unwatched(
        before in r#"(\n|\n\n|  |"A"|\{|\}|é){0,20}"#,
        after in r#"(\n|\n\n|  |"B"|\{|\}|é){0,20}"#,
    ) {
        let text = format!("{before} old {after}\"C\"");
        prop_assert_ne!(reopened(("a.py", &text), "old", "new"), "");
    }

    #[test]
    fn every_match_gets_digests(text in "[a \n]{0,12}", pattern in prop::sample::select(&["", "\\s+", "a\\s*", "\n"])) {
        let spans: Vec<_> = Regex::new(pattern).unwrap().find_iter(&text).map(|found| found.range()).collect();
        prop_assert_eq!(blocks::own_texts(&Source::new(FilePath::new("a"), text), &spans).len(), spans.len());
    }
}
