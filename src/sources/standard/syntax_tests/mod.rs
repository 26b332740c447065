//! The markup languages, in a few lines for each thing that they can say.

mod asciidoc;
mod markdown;
mod rst;
mod web;

use proptest::prelude::*;

use super::tests::{check_as, read_as, wordings};
use super::*;
use crate::base::finding::Code;
use crate::seeded;

const ONE_DOCUMENT: [(&str, &str); 6] = [
    (
        "a.md",
        "## Lids\n\nA *lid* **MUST** fit `jar_1` [well](x).\n\nA pot MUST:\n\n- dry\n- cool\n\n| Part | Rule |\n|-|-|\n| Knob | It MUST turn. |\n\n```\nMUST\n```\n",
    ),
    (
        "a.html",
        "<h2>Lids<a class=pilcrow>¶</a></h2>\n    <p>A <i>lid</i> <b>MUST</b> fit <code> jar_1 </code> <a href=x>well</a>.<p>A pot MUST:<ul><li>dry<li>cool</ul><table><tr><th>Part<th>Rule<tr><td>Knob<td>It MUST turn.</table><pre>MUST</pre>",
    ),
    (
        "a.bs",
        "Lids {#lids}\n====\n\n    A *lid* **MUST** fit {{Pot/jar_1}} [=good|well=].\n\nA pot MUST:\n    - dry\n    - cool\n\n| Part | Rule |\n|-|-|\n| Knob | It MUST turn. |\n\n```\nMUST\n```\n",
    ),
    (
        "a.xml",
        "<rfc><middle><section title='Lids'><t>A <em>lid</em> <bcp14>MUST</bcp14> fit <tt>jar_1</tt> <eref target='x'>well</eref>.</t><t>A pot MUST:<list style='symbols'><t>dry</t><t>cool</t></list></t><texttable><ttcol>Part</ttcol><ttcol>Rule</ttcol><c>Knob</c><c>It MUST turn.</c></texttable><artwork><![CDATA[MUST]]></artwork></section></middle></rfc>",
    ),
    (
        "a.adoc",
        "== Lids\n\nA _lid_ [.rule]*MUST* fit `jar_1` <<x,well>>.\n\nA pot MUST:\n\n* dry\n* cool\n\n|===\n|Part |Rule\n\n|Knob\n|It MUST turn.\n|===\n\n----\nMUST\n----\n",
    ),
    (
        "a.rst",
        "Lids\n====\n\nA *lid* **MUST** fit ``jar_1`` `well <x>`_.\n\nA pot MUST:\n\n  - dry\n  - cool\n\n==== =====\nPart Rule\n==== =====\nKnob It MUST\n     turn.\n==== =====\n\n::\n\n  MUST\n",
    ),
];
const PIECES: [&str; 64] = [
    " MUST ",
    "lid",
    "é",
    ". ",
    "\n",
    "\n\n",
    "\n  ",
    "    ",
    "\t",
    "<p>",
    "<li>",
    "<td rowspan=2>",
    "<table>",
    "</table>",
    "<h2>",
    "</h2>",
    "<pre>",
    "<code>",
    "</code>",
    "<a href='#x'>",
    "<",
    ">",
    "<!--",
    "&amp;",
    "&m;",
    "[",
    "]",
    "[[",
    "]]",
    "[=",
    "=]",
    "{m}",
    "|m|",
    "*",
    "**",
    "_",
    "`",
    "``",
    "#",
    "+",
    "\\",
    "- ",
    "* ",
    "1. ",
    "> ",
    ": ",
    ":: ",
    "::",
    "|",
    "====",
    "----",
    "|===",
    "== ",
    ":m: MUST",
    "ifdef::a[]",
    "endif::[]",
    ".. ",
    ".. note::",
    ".. list-table::",
    "+--+--+",
    "== ==",
    "<t>",
    "</t>",
    "\"",
];

#[track_caller]
fn check_reasons(name: &str, text: &str, expected: &[&str]) {
    let (standards, _) = read_as(name, text, |_| {});
    assert_eq!(
        standards.exclusions.iter().map(|exclusion| exclusion.reason.name()).collect::<Vec<_>>(),
        expected,
        "{text:?}"
    );
}

// mustcov: tests same-document-must-give-same-clauses-ab2d
#[test]
fn one_document_gives_the_same_clauses_in_every_syntax() {
    for (name, text) in ONE_DOCUMENT {
        let expected = [
            "A lid MUST fit `jar_1` well.",
            "A pot MUST:",
            "A pot MUST: › dry",
            "A pot MUST: › cool",
            "Knob › Rule › It MUST turn.",
        ];
        check_as(name, text, &expected);
        check_reasons(name, text, &["code-block"]);
        assert!(
            read_as(name, text, |_| {}).0.clauses.iter().all(|clause| &*clause.section.title == "Lids"),
            "{name}"
        );
    }
}

// mustcov: tests macro-substitution-must-have-token-reference-683e
#[test]
fn a_keyword_from_a_definition_has_its_token_at_the_reference() {
    for (name, text, reference) in [
        (
            "a.xml",
            "<!DOCTYPE rfc [<!ENTITY m '<bcp14>MUST</bcp14>'>]><rfc><t>A lid &m; fit.</t></rfc>",
            "&m;",
        ),
        ("a.adoc", ":MUST: *MUST*\n\nA lid {MUST} fit.", "{MUST}"),
        ("a.rst", "A lid |m| fit.\n\n.. |m| replace:: **MUST**\n", "|m|"),
        ("a.bs", "<pre class=metadata>\nText Macro: M MUST\n</pre>\nA lid [M] fit.", "[M]"),
    ] {
        check_as(name, text, &["A lid MUST fit."]);
        let (standards, _) = read_as(name, text, |_| {});
        assert_eq!(
            standards.keywords_of(0.into()).map(|token| &text[token.span()]).collect::<Vec<_>>(),
            [reference]
        );
    }
}

// mustcov: tests example-informative-must-be-excluded-reason-bf96
#[test]
fn examples_and_informative_parts_are_excluded_and_notes_are_read() {
    for (name, text) in [
        ("a.html", "<div class=example>A pot MUST dry.</div><div class=note>A lid MUST fit.</div>"),
        (
            "a.html",
            "<h2>A</h2><p><i>This section is non-normative.</i><h3>B</h3>A pot MUST dry.<h2>C</h2>A lid MUST fit.",
        ),
        ("a.adoc", "====\nA pot MUST dry.\n====\n\n[NOTE]\n====\nA lid MUST fit.\n====\n"),
        ("a.rst", "A (informative)\n====\n\nA pot MUST dry.\n\nB\n====\n\n.. note:: A lid\n   MUST fit.\n"),
    ] {
        check_as(name, text, &["A lid MUST fit."]);
        check_reasons(name, text, &["informative"]);
    }
}

// mustcov: tests branch-conditional-must-be-read-condition-8b95
#[test]
fn a_condition_is_context() {
    let text = "ifdef::a,b[]\n* A lid MUST fit.\nendif::[]\nifndef::a[* A pot MUST dry.]\n";
    check_as("a.adoc", text, &["if a or b › A lid MUST fit.", "unless a › A pot MUST dry."]);
    check_as("a.rst", ".. only:: hot\n\n   A lid MUST fit.\n", &["if hot › A lid MUST fit."]);
}

// mustcov: tests branch-conditional-must-be-read-condition-8b95
#[test]
fn only_a_real_comment_hides_a_conditional() {
    let befores = [
        "----\n////\n----",
        "```c\n////\n```",
        "////\n----\n////",
        "/////\n////\nifdef::b[]\n/////",
        "Lids\n----\n\n////\nifdef::b[]\n////",
    ];
    for before in befores {
        let text = format!("{before}\n\nifdef::a[]\nA lid MUST fit.\nendif::[]\n");
        check_as("a.adoc", &text, &["if a › A lid MUST fit."]);
    }
}

#[test]
fn a_cell_finds_its_row_and_column_past_spans() {
    let expected = ["Lid › Hot › It MUST fit."];
    check_as(
        "a.html",
        "<table><tr><th colspan=2>Part<th>Hot<tr><td rowspan=2>Lid<td>a<td>b<tr><td>c<td>It MUST fit.</table>",
        &expected,
    );
    check_as(
        "a.adoc",
        "[%header,cols=3]\n|===\n2+|Part |Hot\n.2+|Lid |a |b\n|c |It MUST fit.\n|===\n",
        &expected,
    );
    let grid = "+-----+---------+\n| Of  | Hot     |\n+=====+=========+\n| Lid | a       |\n|     +---------+\n|     | It MUST |\n|     | fit.    |\n+-----+---------+\n";
    check_as("a.rst", grid, &expected);
}

#[test]
fn in_rst_a_backslash_escapes_any_character() {
    check_as("a.rst", r"All :term:`lid`\s MUST fit \*a\\b caf\é.", &[r"All lids MUST fit *a\b café."]);
}

#[test]
fn what_is_not_understood_is_prose() {
    check_as("a.rst", ".. rule::\n   :level: MUST\n\n   A lid MUST fit.\n", &["A lid MUST fit."]);
    check_as("a.html", "<x-rule>A lid MUST fit.</x-rule><nav>MUST</nav>", &["A lid MUST fit."]);
    check_as("a.html", "<p>A <code>lid MUST fit.<p>", &["A `lid MUST fit."]);
    check_as("a.xml", "<rfc><t>A lid MUST fit <xref target='MUST'/>.</t></rfc>", &["A lid MUST fit [MUST]."]);
}

#[test]
fn a_heading_ends_the_lists_before_it() {
    let (standards, _) = read_as("a.bs", "1. Dry it.\n##\u{A0}Lids ## {#lid}\nA lid MUST fit.\n", |_| {});
    assert_eq!(
        (&*standards.clauses.raw[0].section.anchor, wordings(&standards)),
        ("lid", vec!["A lid MUST fit.".to_owned()])
    );
}

#[test]
fn an_unclosed_block_that_swallows_a_keyword_is_an_error() {
    for (name, opener) in [
        ("a.html", "<pre>"),
        ("a.html", "<script>"),
        ("a.html", "<!--"),
        ("a.html", "<h2>"),
        ("a.html", "<div class=example>"),
        ("a.html", "<a href=\""),
        ("a.bs", "```"),
        ("a.adoc", "----"),
        ("a.adoc", "////"),
        ("a.adoc", "===="),
    ] {
        let (_, findings) = read_as(name, &format!("A lid MUST fit.\n\n{opener}\nA pot MUST dry.\n"), |_| {});
        let found: Vec<_> = findings.iter().map(|finding| (finding.code, finding.place.line())).collect();
        assert_eq!(found, [(Code::UnclosedBlock, Some(3))], "{opener}");
    }
}

// mustcov: tests lower-case-must-also-count-capital-f4fd
#[test]
fn a_lower_case_keyword_may_open_a_sentence() {
    let (standards, findings) = read_as("a.md", "Shall fit. It shall dry. Ask Shall about it.", |settings| {
        settings.keywords = "shall".parse().unwrap();
    });
    assert_eq!((standards.clauses.len(), findings.len()), (2, 0));
}

pub fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&PIECES[..]), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_token_is_placed_once(text in soup()) {
        for name in ["a.html", "a.bs", "a.adoc", "a.rst"] {
            let (standards, _) = read_as(name, &text, |_| {});
            prop_assert_eq!(standards.account().unreconciled, 0, "{}: {:?}", name, text);
        }
    }

    #[test]
    fn wrapping_changes_no_id(breaks in prop::collection::vec(any::<bool>(), 8)) {
        for (name, sentence) in [
            ("a.html", "<p>A <b>hot lid</b> MUST NOT fit <code>a b</code> well.</p>"),
            ("a.bs", "A [=hot lid=] MUST NOT fit `a b` well."),
            ("a.xml", "<rfc><t>A <em>hot lid</em> MUST NOT fit <tt>a b</tt> well.</t></rfc>"),
            ("a.adoc", "A *hot lid* MUST NOT fit `a b` well."),
            ("a.rst", "A *hot lid* MUST NOT fit ``a b`` well."),
        ] {
            let gaps = breaks.iter().map(|is_break| if *is_break { "\n" } else { " " }).chain([""]);
            let wrapped: String = sentence.split(' ').zip(gaps).flat_map(|(word, gap)| [word, gap]).collect();
            let ids = |text: &str| fresh_ids(&read_as(name, text, |_| {}).0.clauses);
            prop_assert_eq!(ids(&wrapped), ids(sentence), "{}", wrapped);
        }
    }
}
