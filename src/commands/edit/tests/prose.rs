//! Any document of these blocks, with any one word changed or with only its formatting changed.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::base::Disposition;
use crate::base::finding::Code;
use crate::commands::edit::{Edit, Sweep};
use crate::files::Memory;
use crate::project::Project;
use crate::sources::ledger::Verdict;

/// Each `@` becomes a word of its own that a reader sees.
const BLOCKS: [&str; 24] = [
    "The @ is @.",
    "A @ MUST be @.",
    "The @ is hot. It MUST @. So is the @.",
    "A @ MUST:\n\n- @\n- be @\n  - for @",
    "The @ MUST be one of:\n\n1. @\n2. @ [here](https://example.org/@)",
    "If the @ is cold:\n\n- it MUST @\n- it is @",
    "- **WHEN** @\n- **THEN** it MUST @",
    "> The @ MUST fit.\n>\n> It is @.",
    "> [!NOTE]\n> The @ is old.",
    "| @ | @ | Rule |\n|-|-|-|\n| @ | @ | MUST @ |\n| @ | | @ |",
    "It MUST allow:\n\n| @ | @ |\n|-|-|\n| @ | ![@](@.png) |",
    "It MUST read as follows:\n\n```\n@:\n  @: 1\n```",
    "```\nlet @ = @;\n```",
    "It MUST follow [the @](@.md) and ~~@~~ more.",
    "![@](@.png)",
    "It MUST retry.[^%]\n\n[^%]: At most @ times.",
    "The @[^%] is dry.\n\n[^%]: Or @.",
    "<Warning title=\"@\">\n\nThe @ MUST cool.\n\n</Warning>",
    "It MUST <Badge text=\"@\" /> be @.",
    "<table><tr><td>@</td><td>It MUST @.</td></tr></table>",
    "<details>\n<summary>@</summary>\n\nThe @.\n\n</details>",
    "@\n: It MUST @.",
    "### Notes on the @\n\nThe @ is wet.",
    ":::note @\nThe @ is small.\n:::",
];
const CONFIG: &str = "ledger = 'l.toml'\n[[standard]]\npath = 'S.md'\n";

fn load(standard: &str, ledger: &str) -> Project {
    let files = Memory::default().with("mustcov.toml", CONFIG).with("S.md", standard).with("l.toml", ledger);
    Project::load(files).unwrap()
}

fn swept(standard: &str, ledger: &str, sweeps: &[Sweep]) -> String {
    let project = load(standard, ledger);
    let mut edit = Edit::new(&project);
    for sweep in sweeps {
        edit.sweep(*sweep);
    }
    edit.ledger_text().unwrap()
}

fn judged(standard: &str) -> String {
    let project = load(standard, "");
    let mut edit = Edit::new(&project);
    edit.sweep(Sweep::New);
    for index in
        project.coverage().clauses.keys().filter(|index| project.coverage().clauses[*index].given.is_none())
    {
        edit.set(index, Verdict { disposition: Disposition::GraderFacing, ..Verdict::default() }).unwrap();
    }
    edit.ledger_text().unwrap()
}

fn codes(standard: &str, ledger: &str) -> Vec<Code> {
    load(standard, ledger).findings.iter().map(|finding| finding.code).collect()
}

/// A document whose words are `w0x`, `w1x` and so on, and how many it has.
fn documents() -> impl Strategy<Value = (String, usize)> {
    prop::collection::vec(select(&BLOCKS[..]), 1..6).prop_map(|blocks| {
        let numbered =
            blocks.iter().enumerate().map(|(number, block)| block.replace('%', &number.to_string()));
        let text = format!(
            "The @.\n\n# Kilns\n\nA kiln MUST stand.\n\n{}\n",
            numbered.collect::<Vec<_>>().join("\n\n")
        );
        let count = text.matches('@').count();
        ((0..count).fold(text, |text, number| text.replacen('@', &format!("w{number}x"), 1)), count)
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    // mustcov: tests has-verdict-must-raise-finding-3869
    #[test]
    fn changing_any_visible_word_raises_a_finding((text, count) in documents(), word: Index) {
        let ledger = judged(&text);
        prop_assert_eq!(codes(&text, &ledger), []);
        let edited = text.replace(&format!("w{}x", word.index(count)), "other");
        prop_assert_ne!(codes(&edited, &ledger), []);
    }

    #[test]
    fn recording_new_clauses_and_moves_settles_no_edit_of_the_prose((text, count) in documents(), word: Index) {
        let ledger = judged(&text);
        let edited = text.replace(&format!("w{}x", word.index(count)), "other").replace("# Kilns", "# Ovens");
        prop_assume!(!edited.contains("Notes on the other"));
        let next = swept(&edited, &ledger, &[Sweep::New, Sweep::Moved]);
        prop_assert_ne!(codes(&edited, &next), []);
    }

    // mustcov: tests formatting-must-not-count-change-surroundings-2940
    #[test]
    fn formatting_raises_nothing((text, _) in documents()) {
        let formatted = text
            .replace("\n- ", "\n* ")
            .replace("x is ", "x\n_is_   ")
            .replace("|-|", "| --- |")
            .replace("# Kilns\n", "# 7. Kilns\n\n<!-- ask -->\n")
            .replace("[^", "[^note");
        prop_assert_eq!(codes(&formatted, &judged(&text)), []);
    }
}
