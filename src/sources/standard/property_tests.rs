//! The properties that hold of any document.

use proptest::prelude::*;

use super::keywords;
use super::tests::read_as;
use super::*;
use crate::base::finding::Code;
use crate::seeded;

/// Pieces of markup, in any order.
pub fn soup() -> impl Strategy<Value = String> {
    const PIECES: [&str; 48] = [
        "MUST",
        " MUST ",
        " MAY ",
        " NOT",
        "lid",
        " ",
        " ",
        "\n",
        "\n",
        "\n\n",
        ". ",
        ":",
        ";",
        "- ",
        "1. ",
        "  ",
        "    ",
        "> ",
        "# ",
        "*",
        "_",
        "~~",
        "`",
        "```\n",
        "|",
        "|-|-|\n",
        "[",
        "](a)",
        "]",
        "[^1]",
        "<!--",
        "-->",
        "<td>",
        "<table>",
        "</table>",
        "<li>",
        "<Note>\n",
        "</Note>\n",
        "<code>",
        "&amp;",
        "\\",
        "(",
        "\"",
        "é",
        "。",
        ":::\n",
        "\t",
        "+--+\n",
    ];
    prop::collection::vec(prop::sample::select(&PIECES[..]), 0..40).prop_map(|pieces| pieces.concat())
}

/// A well-formed block, with `{}` for the name that sets it apart, and where each of its keywords belongs.
const PLACED_BLOCKS: [(&str, &[&str]); 14] = [
    ("Clay {} is wet.", &[]),
    ("Clay is wet. Pot {} **MUST**\ndry. Wait.", &["Pot {} MUST dry."]),
    ("Pot {} MUST dry. Lid {} MAY fit.", &["Pot {} MUST dry.", "Lid {} MAY fit."]),
    ("Pot {} MUST dry and MAY crack.", &["Pot {} MUST dry and MAY crack.", "Pot {} MUST dry and MAY crack."]),
    ("Pot {} MUST say `MAY`.", &["Pot {} MUST say `MAY`.", "code-span"]),
    ("> Pot {} SHOULD\n> dry.", &["Pot {} SHOULD dry."]),
    ("Pot {} MUST:\n- dry\n- cool, and MAY ring", &["Pot {} MUST:", "cool, and MAY ring"]),
    ("1. Pots.\n   - Lid {} MUST fit.", &["Lid {} MUST fit."]),
    ("| Part | Rule |\n|-|-|\n| lid | Lid {} MUST fit. |", &["Lid {} MUST fit."]),
    ("<div>Pot {} MUST dry.</div>", &["Pot {} MUST dry."]),
    ("## What {} MUST do", &["heading"]),
    ("```\n{} MUST run\n```", &["code-block"]),
    ("<!-- {} MUST go -->", &["comment"]),
    ("~~Pot {} MUST dry.~~", &["struck-through"]),
];

/// For each token, the text of its clause or the reason of its exclusion.
fn placements(standards: &Standards) -> Vec<&str> {
    let describe = |token: &Token| match token.placement {
        Placement::Clause(clause) => &*standards.clauses[clause].wording.text,
        Placement::Excluded(exclusion) => standards.exclusions[exclusion].reason.name(),
        Placement::Unreconciled => "unreconciled",
    };
    standards.tokens.iter().map(describe).collect()
}

fn ids(text: &str) -> Vec<String> {
    let (standards, _) = read_as("a.md", &crate::files::unify_newlines(text.to_owned()), |_| {});
    fresh_ids(&standards.clauses).into_iter().map(|id| id.to_string()).collect()
}

proptest! {
    #![proptest_config(seeded())]

    // mustcov: tests reader-must-place-keyword-exactly-once-1360
    #[test]
    fn every_raw_token_is_placed_once_or_reported(text in soup(), name in "a\\.(md|mdx|txt)") {
        let (standards, findings) = read_as(&name, &text, |_| {});
        let keywords = crate::config::Keywords::default().widened();
        let raw: Vec<usize> = keywords::scan(&text, &keywords).occurrences.iter().map(|found| found.offset).collect();
        prop_assert_eq!(standards.tokens.iter().map(|token| token.offset).collect::<Vec<_>>(), raw);
        let account = standards.account();
        prop_assert_eq!(account.unreconciled, findings.iter().filter(|finding| finding.code == Code::UnreconciledToken).count());
        prop_assert_eq!(account.excluded, standards.exclusions.iter().map(|exclusion| exclusion.tokens).sum::<usize>());
        for token in &standards.tokens {
            if let Placement::Clause(clause) = token.placement {
                prop_assert!(standards.clauses[clause].wording.text.contains(&*token.keyword));
            }
        }
    }

    // mustcov: tests reader-must-place-keyword-exactly-once-1360
    #[test]
    fn each_token_of_a_well_formed_document_is_placed_where_it_was_written(
        blocks in prop::collection::vec(prop::sample::select(&PLACED_BLOCKS[..]), 1..12),
    ) {
        let mut text = String::new();
        let mut expected = Vec::new();
        for (number, (block, places)) in blocks.iter().enumerate() {
            let named = |template: &str| template.replace("{}", &format!("n{number}"));
            text.extend([named(block).as_str(), "\n\n"]);
            expected.extend(places.iter().map(|place| named(place)));
        }
        let (standards, _) = read_as("a.md", &text, |_| {});
        prop_assert_eq!(placements(&standards), expected, "{}", text);
    }

    #[test]
    fn a_block_covers_the_source_of_its_words_and_its_children(text in soup(), name in "a\\.(md|mdx|txt)") {
        let (standards, _) = read_as(&name, &text, |_| {});
        let document = &standards.documents.raw[0].content;
        for (index, block) in document.blocks.iter_enumerated() {
            prop_assert!(text.get(block.source.clone()).is_some());
            let mut parts: Vec<_> = document.children(index).map(|child| document.blocks[child].source.clone()).collect();
            if block.kind.is_prose() {
                parts.push(document.source_of(block.text));
            }
            for part in parts {
                prop_assert!(block.source.start <= part.start && part.end <= block.source.end, "{block:?} {part:?}");
            }
        }
    }

    // mustcov: tests line-endings-must-not-change-id-b780
    #[test]
    fn layout_changes_no_id(
        words in prop::collection::vec((prop::sample::select(&["lid", "Pots", "MUST", "NOT", "e.g.", "dry.", "`a_b`", "(v1.2)", "cool;"][..]), 0..4_usize, 0..4_usize), 1..24),
        newline in "\n|\r\n|\r",
    ) {
        let plain: String = words.iter().map(|(word, ..)| format!("{word} ")).collect();
        let laid_out = words.iter().map(|(word, emphasis, gap)| {
            let mark = ["", "*", "__", "**"][*emphasis];
            format!("{mark}{word}{mark}{}", [" ", "   ", &newline, " "][*gap])
        });
        prop_assert_eq!(ids(&laid_out.collect::<String>()), ids(&plain));
    }
}
