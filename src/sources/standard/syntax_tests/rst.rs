//! reStructuredText, as docutils and Sphinx show it.

use super::{check_as, check_reasons, read_as};
use crate::base::finding::Source;
use crate::base::path::FilePath;
use crate::config::Syntax;
use crate::markup::{BlockKind, Document, Numbering, Numerals};

const RULE: &str = "A lid MUST fit.";

/// Each row has the words as they are written, and as they are shown.
#[track_caller]
fn check_words(definitions: &str, rows: &[(&str, &str)]) {
    for (written, shown) in rows {
        let text = format!("A lid MUST be {written} now.\n\n{definitions}\n");
        check_as("a.rst", &text, &[&format!("A lid MUST be {shown} now.")]);
    }
}

fn kinds(text: &str) -> Vec<BlockKind> {
    let document =
        Document::parse(&Source::new(FilePath::new("a.rst"), text.to_owned()), Syntax::Rst).unwrap();
    document.blocks.iter().map(|block| block.kind).collect()
}

#[test]
fn signs_that_are_no_markup_stay() {
    let texts = ["\"*\" or \"*\"", "(*) or «*»", "a=*b* c", "*a*(b)", "__init__", "x_{1}", "x[1]_", "[a,b]_"];
    check_words("", &texts.map(|text| (text, text)));
}

#[test]
fn only_a_cross_reference_hides_a_target() {
    check_words(
        "",
        &[
            (":code:`Bearer <token>`", "`Bearer <token>`"),
            (":code:`!hot` :file:`~/lid`", "`!hot` `~/lid`"),
            ("`List <T>` :new:`a <b>`", "List <T> a <b>"),
            (":term:`lids<lid>` `pots <x>`__", "lids pots"),
            (":py:class:`~kiln.Lid` :class:`!Pot`", "`Lid` `Pot`"),
            ("`a <b>`:code:", "`a <b>`"),
            (":cwe:`787`", "CWE 787"),
            (r"*a\* b* `c \<d\>` ``e\*``", r"a* b c <d> `e\*`"),
            (r"hot\ [1]_", "hot"),
        ],
    );
}

#[test]
fn a_substitution_shows_its_value() {
    for (definitions, written, shown) in [
        (".. |A| replace:: 1\n.. |a| replace:: 2\n.. |b| replace:: 3", "|A| |a| |B|", "1 2 3"),
        (".. |a| unicode:: 8804 &#x2A; b u2A .. signs", "|a|", "≤*b*"),
        (".. |a|\n   replace:: 1", "|a|", "1"),
        ("- .. |a| replace:: 1\n\n::\n\n  .. |a| replace:: 2", "|a|", "1"),
        (".. |a| image:: a.png\n   :alt: red", "|a|", "red"),
        (".. |a| raw:: html\n\n   <b>&le;</b>", "|a|", "≤"),
    ] {
        check_words(definitions, &[(written, shown)]);
    }
}

#[test]
fn a_rule_is_read_whole_wherever_it_stands() {
    for text in [
        ".. _rules:\n\n  * A lid MUST fit.",
        "__ https://example.org\n\n  A lid MUST fit.",
        ".. image:: a.png\n\n   A lid MUST fit.",
        ".. rule::\n   :level: high\n   A lid MUST fit.",
        "..\tnote::\tA lid\n                        MUST fit.",
        ".. versionadded:: 2.0 A lid\n   MUST fit.",
        ".. code-block:: c\n   :caption: A lid\n      MUST fit.\n\n   lid();",
        ".. list-table:: A lid\n   MUST fit.\n\n   * - a",
        "-\tA lid\n\tMUST fit.",
        "== ==\n\nA lid MUST fit.",
        "== ==\na  b\n== ==\nc  d\n== ==\nA lid MUST fit.",
        "===  ====\nA lid MUST fit.\n---------\na    b\n===  ====",
    ] {
        let (standards, _) = read_as("a.rst", text, |_| {});
        assert_eq!(super::wordings(&standards), [RULE], "{text:?}");
    }
    for (text, wording) in [
        (":Rim: A lid MUST\n   fit.", "Rim: A lid MUST fit."),
        (":Rim: - A lid\n        MUST fit.\n      - Done.", "Rim: › A lid MUST fit."),
        ("-a  Fast\n-l N, --lid=N  A lid\n    MUST fit.", "-l N, --lid=N › A lid MUST fit."),
        ("Rim::\n   A lid MUST fit.", "Rim:: › A lid MUST fit."),
        ("=== ===\nRim - A lid\n      MUST fit.\n    - Done.\n=== ===", "Rim › A lid MUST fit."),
        (
            "+-----+------+\n| a   | b    |\n+-----+------+\n| It MUST be |\n| one | two. |\n+------------+",
            "It MUST be one | two.",
        ),
        (".. csv-table::\n   :delim: U+3B\n\n   Rim; A lid, too, MUST fit.", "Rim › A lid, too, MUST fit."),
    ] {
        check_as("a.rst", text, &[wording]);
    }
    check_reasons("a.rst", "== ==\na  So::\n\n     MUST\n== ==", &["code-block"]);
}

#[test]
fn a_list_keeps_its_numerals_and_a_table_its_title() {
    for (text, first, numerals) in [
        ("(c) a", 3, Numerals::LowerLetters),
        ("IV. a", 4, Numerals::UpperRoman),
        ("#. a", 1, Numerals::Decimal),
        ("2.\n   a", 2, Numerals::Decimal),
    ] {
        assert_eq!(kinds(text)[0], BlockKind::List(Numbering::From(first, numerals)), "{text:?}");
    }
    for text in [
        ".. table:: Lids\n\n   = =\n   a b\n   = =",
        ".. list-table:: Lids\n\n   * - a",
        ".. csv-table:: Lids\n\n   a",
    ] {
        assert_eq!(
            kinds(text)[..3],
            [BlockKind::Table, BlockKind::Caption, BlockKind::Paragraph],
            "{text:?}"
        );
    }
}
