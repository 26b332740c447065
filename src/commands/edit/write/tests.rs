use proptest::prelude::*;

use super::{HEAD, Row};
use crate::base::finding::Source;
use crate::base::path::FilePath;
use crate::sources::ledger::{Entry, Ledger, Origin};

const READER: i64 = 1;
const VERSIONS: &str = "format = 3\nreader = 1\n";

fn parse(text: &str) -> Ledger {
    Ledger::parse(Source::new(FilePath::new("ledger.toml"), text.to_owned()), READER).unwrap()
}

/// The rows of a ledger, in the order of its file.
fn rows(ledger: &Ledger) -> Vec<Row<'_>> {
    let mut rows: Vec<(Option<Origin>, Row<'_>)> = Vec::new();
    rows.extend(ledger.entries.iter().map(|entry| (entry.origin, Row::Entry(entry))));
    rows.extend(ledger.exclusions.iter().map(|record| (record.origin, Row::Exclusion(record))));
    rows.extend(ledger.parts.values().map(|record| (record.origin, Row::Part(record))));
    rows.extend(ledger.rulings.iter().map(|record| (record.origin, Row::Ruling(record))));
    rows.sort_by_key(|(origin, _)| origin.map_or(usize::MAX, |origin| origin.offset));
    rows.into_iter().map(|(_, row)| row).collect()
}

/// Rewrites a ledger without its applied rulings named `gone`, and without each `note` of `gone`. In both texts, `@x`
/// stands for the header and the id of the ruling `x`.
#[track_caller]
fn check(input: &str, expected: &str) {
    let expand = |text: &str| {
        let headed =
            regex::Regex::new(r"@(\w+)").unwrap().replace_all(text, "[[ruling]]\nid = '$1'\napplied = true");
        format!("{VERSIONS}{headed}")
    };
    let mut ledger = parse(&expand(input));
    ledger.rulings.retain(|record| record.id.as_str() != "gone");
    for record in &mut ledger.rulings {
        record.note.take_if(|note| note == "gone");
    }
    assert_eq!(ledger.rewrite(&rows(&ledger), READER).unwrap(), expand(expected));
}

#[test]
fn a_new_ledger_explains_itself() {
    let text = parse("").rewrite(&[Row::Landmark("Clay\n and glaze")], READER).unwrap();
    assert_eq!(text, format!("{HEAD}{VERSIONS}\n# mustcov › Clay and glaze\n"));
}

#[test]
fn one_blank_line_parts_the_tables() {
    check("@a\n\n\n\n@b\n@c", "\n@a\n\n@b\n\n@c\n");
}

#[test]
fn old_landmarks_go() {
    check("\n# mustcov › Clay\n\n# mine\n@a\n\n# mustcov › Glaze\n", "\n# mine\n@a\n");
}

#[test]
fn the_comments_of_dropped_tables_go_to_the_next_or_to_the_end() {
    check("# 1\n@gone # 2\n\n# 3\n@gone\n\n# 4\n@a\n", "\n# 1\n# 2\n# 3\n# 4\n@a\n");
    check("@a\n\n# 1\n@gone\n\n# 2\n@gone\n\n# 3\n", "\n@a\n\n# 1\n# 2\n# 3\n");
}

#[test]
fn a_comment_that_touches_the_table_above_stays_with_it() {
    check("@a\n# of a\n\n@gone\n\n@b\n", "\n@a\n# of a\n\n@b\n");
    check("@a\n# of b\n@b\n", "\n@a\n\n# of b\n@b\n");
}

#[test]
fn a_comment_below_the_last_table_closes_the_file() {
    check("@a # 1\n# 2\n\n@gone\n", "\n@a # 1\n\n# 2\n");
    check("@a # 1\n# 2\n", "\n@a # 1\n\n# 2\n");
}

#[test]
fn the_comments_of_a_dropped_field_go_above_its_table() {
    check("# 1\n@a\n# 2\nnote = 'gone' # 3\n", "\n# 1\n# 2\n# 3\n@a\n");
}

#[test]
fn inline_tables_get_headers_and_their_comments_go_to_the_end() {
    check(
        "# 1\nruling = [ # 2\n{ # 3\nid = 'a', applied = true, # 4\n}, # 5\n] # 6\n",
        "\n@a\n\n# 1\n# 2\n# 3\n# 4\n# 5\n# 6\n",
    );
    check("# 1\nruling = [] # 2\n", "\n# 1\n# 2\n");
}

#[test]
fn keys_keep_their_order_until_one_is_added() {
    check("[[ruling]]\napplied=true\nid='a'\n", "\n[[ruling]]\napplied=true\nid='a'\n");
    check(
        "[[clause]]\ntext='t'\nid='a'\nfile='f'\n",
        "\n[[clause]]\nid='a'\nfile='f'\ntext='t'\ndisposition = \"unreviewed\"\n",
    );
}

#[test]
fn a_wide_array_gets_a_line_for_each_item() {
    let mut ledger = parse("format = 3\n[[clause]]\nid='a'\nfile='f'\ntext='t'\n");
    let name = "x".repeat(47);
    ledger.entries.raw[0].verdict.tests = vec![name.clone(); 2];
    let text = ledger.rewrite(&rows(&ledger), READER).unwrap();
    assert!(text.ends_with(&format!("tests = [\n  \"{name}\",\n  \"{name}\",\n]\n")), "{text}");
}

/// Tables as a person might write them. `¶` is where comment lines may stand, and `§` the end of a line.
const HEADED: [&str; 4] = [
    "¶[[clause]]§¶id = 'ID'§¶file = 'f'§¶text   = '''KEPT'''§¶checks = [§¶'a'§,§¶'b',§¶]§",
    "¶[[clause]]§¶note = 'n'§¶text   = '''KEPT'''§id = 'ID'§file = 'f'§¶tests = [§]§",
    "¶[[excluded]]§¶file = 'f'§reason = 'ID'§¶text   = '''KEPT'''§",
    "¶[[ruling]]§¶id = 'ID'§note   = '''KEPT'''§¶applied = true§",
];
const INLINE: &str = "¶clause = [§¶{§¶id = 'ID',§file = 'f'§, text = '''KEPT''', checks = [§'a'§],§¶}§,§¶]§";
const COMMENT_LINES: [&str; 7] = ["", "", "\n", "#C\n", "#C\n\n", "\n  #C\n#C\n", "# mustcov › Old\n\n"];
const LINE_ENDS: [&str; 3] = ["\n", "\n", " #C\n"];

/// What happens to a row.
#[derive(Clone, Debug)]
enum Action {
    Keep,
    Drop,
    MoveToFront,
    AddLandmark,
    /// The text becomes an entry's note and its only check.
    Judge(String),
    /// An entry loses its checks and its note.
    Clear,
}

/// A ledger in which each id and each comment is unique.
fn any_ledger() -> impl Strategy<Value = String> {
    let tables = prop::collection::vec(prop::sample::select(&HEADED[..]), 0..6);
    let choices = prop::collection::vec(any::<prop::sample::Index>(), 64);
    (tables, prop::bool::weighted(0.2), choices).prop_map(|(mut tables, has_inline, choices)| {
        if has_inline {
            tables.retain(|table| !table.contains("[[clause]]"));
            tables.insert(0, INLINE);
        }
        let mut text = String::new();
        for (c, choice) in format!("¶format = 3§{}¶", tables.concat()).chars().zip(choices.iter().cycle())
        {
            match c {
                '¶' => text.push_str(choice.get::<&str>(&COMMENT_LINES)),
                '§' => text.push_str(choice.get::<&str>(&LINE_ENDS)),
                _ => text.push(c),
            }
        }
        numbered(&numbered(&text, "#C"), "ID")
    })
}

fn numbered(text: &str, word: &str) -> String {
    let mut numbered = String::new();
    for (number, part) in text.split_inclusive(word).enumerate() {
        numbered.push_str(part);
        if part.ends_with(word) {
            numbered.push_str(&number.to_string());
        }
    }
    numbered
}

fn any_actions() -> impl Strategy<Value = Vec<Action>> {
    let action = prop_oneof![
        Just(Action::Keep),
        Just(Action::Drop),
        Just(Action::MoveToFront),
        Just(Action::AddLandmark),
        Just(Action::Clear),
        r#"(a|é| |\n|\r|\x00|\\|"|'|#|\[\[clause\]\]){0,8}"#.prop_map(Action::Judge),
    ];
    prop::collection::vec(action, 8)
}

/// The rewritten text, and what each of its rows is to say.
fn edited(text: &str, actions: &[Action]) -> (String, Vec<String>) {
    let mut ledger = parse(text);
    for (Entry { verdict, .. }, action) in ledger.entries.iter_mut().zip(actions.iter().rev()) {
        match action {
            Action::Judge(text) => {
                verdict.note = Some(text.clone());
                verdict.checks = vec![text.as_str().into()];
            }
            Action::Clear => {
                verdict.note = None;
                verdict.checks.clear();
            }
            _ => {}
        }
    }
    let mut next = Vec::new();
    for (row, action) in rows(&ledger).into_iter().zip(actions) {
        match action {
            Action::Drop => {}
            Action::MoveToFront => next.insert(0, row),
            Action::AddLandmark => next.extend([Row::Landmark("New"), row]),
            _ => next.push(row),
        }
    }
    (ledger.rewrite(&next, READER).unwrap(), contents(&next))
}

/// What each table says, without where it stands.
fn contents(rows: &[Row<'_>]) -> Vec<String> {
    let shown = rows.iter().filter_map(|row| match row {
        Row::Landmark(_) => None,
        Row::Entry(entry) => Some(format!("{entry:?}")),
        Row::Exclusion(record) => Some(format!("{record:?}")),
        Row::Ruling(record) => Some(format!("{record:?}")),
        Row::Part(record) => Some(format!("{record:?}")),
    });
    shown.map(|row| row.rsplit_once("origin: ").unwrap().0.to_owned()).collect()
}

fn sorted_comments(text: &str) -> Vec<&str> {
    let mut comments: Vec<&str> = text.lines().filter_map(|line| Some(line.split_once("#C")?.1)).collect();
    comments.sort_unstable();
    comments
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_text_parses_back_to_the_rows(text in any_ledger(), actions in any_actions()) {
        let (rewritten, wanted) = edited(&text, &actions);
        prop_assert_eq!(contents(&rows(&parse(&rewritten))), wanted);
    }

    #[test]
    fn no_comment_is_lost_or_doubled(text in any_ledger(), actions in any_actions()) {
        let (rewritten, _) = edited(&text, &actions);
        prop_assert_eq!(sorted_comments(&rewritten), sorted_comments(&text));
    }

    #[test]
    fn a_second_rewrite_changes_nothing(text in any_ledger(), mut actions in any_actions()) {
        // Landmarks are not read back, so the second rewrite would not have them.
        actions.retain(|action| !matches!(action, Action::AddLandmark));
        let (rewritten, _) = edited(&text, &actions);
        let ledger = parse(&rewritten);
        prop_assert_eq!(ledger.rewrite(&rows(&ledger), READER).unwrap(), rewritten);
    }

    #[test]
    fn untouched_values_keep_their_spelling(text in any_ledger(), actions in any_actions()) {
        let (rewritten, tables) = edited(&text, &actions);
        prop_assert_eq!(rewritten.matches("= '''KEPT'''").count(), tables.len());
        prop_assert_eq!(rewritten.matches("= 'ID").count(), tables.len());
    }
}
