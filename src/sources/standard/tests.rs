//! Each shape of rule in a few lines.

use super::*;
use crate::base::finding::Code;

pub fn read_as(
    name: &str,
    text: &str,
    change: impl FnOnce(&mut StandardConfig),
) -> (Standards, Vec<Finding>) {
    let mut settings = StandardConfig::for_path(FilePath::default());
    settings.keywords = settings.keywords.widened();
    change(&mut settings);
    let mut standards = Standards::default();
    let mut findings = Vec::new();
    let part = Part::alone(Source::new(FilePath::new(name), text.to_owned()), &settings).unwrap();
    standards.add(&settings, &[part], &mut findings).unwrap();
    (standards, findings)
}

pub fn wordings(standards: &Standards) -> Vec<String> {
    standards.clauses.iter().map(|clause| clause.wording.line()).collect()
}

#[track_caller]
pub fn check_as(name: &str, text: &str, expected: &[&str]) {
    let (standards, findings) = read_as(name, text, |_| {});
    assert_eq!(wordings(&standards), expected, "{text:?}");
    assert_eq!(findings.iter().map(|finding| finding.code).collect::<Vec<_>>(), [], "{text:?}");
}

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    check_as("a.md", text, expected);
}

#[track_caller]
fn check_excluded(text: &str, reason: &str) {
    let (standards, _) = read_as("a.md", text, |_| {});
    let reasons: Vec<&str> = standards.exclusions.iter().map(|exclusion| exclusion.reason.name()).collect();
    assert_eq!((reasons, standards.account().excluded), (vec![reason], standards.tokens.len()), "{text:?}");
}

#[track_caller]
fn check_finding(text: &str, code: Code, line: usize) {
    let (_, findings) = read_as("a.md", &format!("A lid MUST fit.\n\n{text}"), |_| {});
    assert_eq!(
        findings.iter().map(|finding| (finding.code, finding.place.line())).collect::<Vec<_>>(),
        [(code, Some(line))]
    );
}

#[test]
fn sentences_end_where_a_reader_ends_them() {
    check("Clay is wet. Pots MUST dry\nslowly. So wait.", &["Pots MUST dry slowly."]);
    check("Pots (e.g. Mugs) MUST dry, cf. Annex B. Wait.", &["Pots (e.g. Mugs) MUST dry, cf. Annex B."]);
    check(
        "It MUST follow sec. 4 of v2.1. glaze_id MUST exist.",
        &["It MUST follow sec. 4 of v2.1.", "glaze_id MUST exist."],
    );
    check(
        "Mugs, jugs, etc. MUST dry, or so on etc. Then fire.",
        &["Mugs, jugs, etc. MUST dry, or so on etc."],
    );
    check(
        "It MUST say `Hot. Stop` (loudly. Twice) first.",
        &["It MUST say `Hot. Stop` (loudly. Twice) first."],
    );
    check("The \".\" MUST be kept. (Why? It MAY matter.)", &["The \".\" MUST be kept.", "It MAY matter.)"]);
    check("釉薬は乾く。蓋は\n閉じる（MUST）。", &["蓋は閉じる（MUST）。"]);
}

#[test]
fn text_is_plain() {
    check(
        "A [**lid**](l.md \"t\") _MUST_ fit &lt;1 mm, ~~not~~ `a  *b*`.",
        &["A lid MUST fit <1 mm, `a  *b*`."],
    );
    check("A <b>lid</b> MUST match <name> and <code>x</code>.", &["A lid MUST match <name> and `x`."]);
    check("A cafe\u{301} MUST open.", &["A café MUST open."]);
}

// mustcov: tests outside-sentence-must-be-part-clause-e15c
#[test]
fn governed_words_belong_to_the_clause() {
    check("A potter:\n- if it rains:\n  - MUST wait", &["A potter: › if it rains: › MUST wait"]);
    check(
        "A pot MUST:\n\n- dry. Slowly.\n- cool",
        &["A pot MUST:", "A pot MUST: › dry.", "A pot MUST: › cool"],
    );
    check("A pot MUST, beyond this:\n- dry", &["A pot MUST, beyond this:", "A pot MUST, beyond this: › dry"]);
    check("A pot MUST:\n- dry, or\n- cool", &["A pot MUST: • dry, or • cool"]);
    check("Glaze MUST be one of\n\n- ash\n- salt", &["Glaze MUST be one of • ash • salt"]);
    check(
        "It MUST use the following.\n\n| a | b |\n|-|-|\n| 1 | 2 |",
        &["It MUST use the following. • a | b • 1 | 2"],
    );
    check("1. It MUST print:\n\n```\nHOT  now\n```", &["It MUST print: • HOT now"]);
    check("Cooling (MUST). Wait a day. Then open.", &["Cooling (MUST). • Wait a day. Then open."]);
    check("- `cone` is a number. It MUST be 6.", &["`cone` is a number. › It MUST be 6."]);
    check("Cone\n: It MUST be 6.", &["Cone › It MUST be 6."]);
}

#[test]
fn a_list_or_a_sentence_may_go_on_after_a_break() {
    check(
        "A pot MUST:\n\n1. dry\n\n```\nx\n```\n\n2. cool",
        &["A pot MUST:", "A pot MUST: › dry", "A pot MUST: › cool"],
    );
    check(
        "If a pot:\n- rings\n- shines\n\nthen it MUST sell.",
        &["If a pot: › rings • shines › then it MUST sell."],
    );
    check("It MUST use\n<Link to=\"x\">`a\n  b`</Link> now.", &["It MUST use `a b` now."]);
    check("It MUST be 2<sup>8</sup> w.r.t. Cone 6.[1] Wait.", &["It MUST be 2^8 w.r.t. Cone 6.[1]"]);
}

#[test]
fn a_rule_about_keywords_is_a_rule() {
    for rule in
        ["This keyword is OPTIONAL and MUST be a list.", "Unknown keywords MUST be dropped, as in RFC 2119."]
    {
        check(rule, &[rule]);
    }
}

#[test]
fn shortcodes_can_hold_code_and_comments() {
    check_excluded("{{< highlight go >}}\n// it MUST run\n{{< /highlight >}}\nAfter.", "code-block");
    check_excluded("{% comment %}\nIt MUST fit.\n\n{% endcomment %}", "comment");
    check(
        "{% comment %}x{% endcomment %}\n\n- a\n\n    !!! note\n\n        It MUST fit.",
        &["a › It MUST fit."],
    );
    check("It MUST be:\n\n{{< highlight >}}\n\u{3000}éé\n{{< /highlight >}}", &["It MUST be: • éé"]);
    check("---\ntitle: x\n--- middle\nIt MUST fit.\n\n---\n", &["It MUST fit."]);
}

#[test]
fn rfc_asides_parameters_and_subheadings() {
    let text = "1.  Lids\n\n   1.1  Sizes\n\n   It MUST be 0...255\n   wide.\n\n      |  It MUST\n      |  NOT warp.\n\n   cone\n         REQUIRED.  The heat.\n";
    check_as(
        "a.txt",
        text,
        &["It MUST be 0...255 wide.", "It MUST NOT warp.", "cone › REQUIRED. • The heat."],
    );
    assert_eq!(read_as("a.txt", text, |_| {}).0.clauses.raw[0].section.number.as_deref(), Some("1.1"));
}

#[test]
fn tables() {
    check("| Part | Rule |\n|-|-|\n| lid | It MUST fit. |", &["lid › Rule › It MUST fit."]);
    check("| Id | Level | Rule |\n|-|-|-|\n| R1 | MUST | Dry it |", &["R1 › Level › MUST • Dry it"]);
    check("| Id | It MUST |\n|-|-|\n| R1 | dry |", &["Id | It MUST", "Id | It MUST › R1 | dry"]);
    check(
        "<table>\n<tr><th>Part<th>Rule\n<tr><td>lid<td>\n\nIt **MUST** fit.\n\n</table>",
        &["lid › Rule › It MUST fit."],
    );
}

#[test]
fn prose_is_read_inside_any_wrapper() {
    for text in [
        "> [!WARNING]\n> A lid MUST fit.",
        "See[^1].\n\n[^1]: A lid MUST fit.",
        "<details><summary>More</summary>A lid MUST fit.</details>",
        "<Tabs>\n  <Tab title=\"a > b\">\n    Intro.\n\n    A lid *MUST*\n    fit.\n  </Tab>\n</Tabs>",
        "<div>\n      A lid MUST\n      fit.\n</div>",
        "{{< note >}}A lid MUST fit.{{< /note >}}",
        "{% hint style=\"info\" %}\nA lid MUST fit.\n{% endhint %}",
        ":::warning Take care\nA lid MUST fit.\n:::",
        "!!! note \"Lids\"\n\n    A lid MUST fit.\n\nMore.",
    ] {
        check(text, &["A lid MUST fit."]);
    }
}

#[test]
fn built_in_exclusions() {
    check_excluded("The words \"MUST\" and \"MAY\" have their meaning from BCP 14.", "key-words");
    check_excluded("MUST, SHALL, SHOULD, MAY and OPTIONAL have their usual sense.", "key-words");
    check_excluded("It meets all MUST or REQUIRED level requirements.", "key-words");
    check_excluded("Each “MUST NOT” is tested.", "quoted");
    check_excluded("Write `MUST`.", "code-span");
    check_excluded("    it MUST run", "code-block");
    check_excluded("Lids <!-- MUST fit --> vary.", "comment");
    check_excluded("---\ntitle: MUST\n---\n", "front-matter");
    check_excluded("## What MUST hold", "heading");
    check_excluded("<del>It MUST fit.</del>", "struck-through");
    check_excluded("See https://example.org/MUST now.", "markup");
    check_excluded("[a]: b\n[a]: MUST", "markup");
    check(
        "Authors MUST read RFC 2119. It \"MUST\" be read.",
        &["Authors MUST read RFC 2119.", "It \"MUST\" be read."],
    );
}

#[test]
fn an_exclusion_can_be_switched_off() {
    let code = "```php\n/**\n * Opens it. This MUST NOT\n * block.\n */\nfunction open();\n```";
    let (standards, _) = read_as("a.md", code, |settings| settings.include.push(BuiltInExclusion::CodeBlock));
    assert_eq!(wordings(&standards), ["This MUST NOT block."]);
}

#[test]
fn semicolons_and_lists_split_as_configured() {
    let text = "A MUST dry; wait; B MUST (x; y) cool; done.\n\nC MUST hold:\n- ash";
    let (standards, _) = read_as("a.md", text, |settings| {
        settings.split_semicolons = true;
        settings.split_lists = crate::config::SplitLists::Always;
    });
    assert_eq!(
        wordings(&standards),
        ["A MUST dry;", "wait; B MUST (x; y) cool; done.", "C MUST hold:", "C MUST hold: › ash"]
    );
}

#[test]
fn negation_and_levels() {
    for (words, negated, strength) in [
        ("**MUST**\n> NOT", true, Strength::Must),
        ("SHOULD never", true, Strength::Should),
        ("is NOT RECOMMENDED to", true, Strength::Should),
        ("is NOT REQUIRED to", true, Strength::May),
        ("MUST not only", false, Strength::Must),
        ("MUST NOT only", true, Strength::Must),
        ("is no longer REQUIRED to", true, Strength::May),
        ("MUST note", false, Strength::Must),
    ] {
        let (standards, _) = read_as("a.md", &format!("> It {words} crack."), |_| {});
        assert_eq!(
            (standards.tokens.raw[0].negated, standards.clauses.raw[0].strength),
            (negated, strength),
            "{words}"
        );
    }
    let (standards, _) = read_as("a.md", "A pot SHOULD NOT:\n- crack", |_| {});
    assert_eq!(
        (standards.clauses.raw[1].negated, standards.clauses.raw[1].strength),
        (true, Strength::Should)
    );
}

#[test]
fn sections() {
    let (standards, _) = read_as(
        "a.md",
        "# Kiln\n## 2.1 Lids {#lid}\n### Fit\nIt MUST.\n## <a name=\"v\"></a>Vents\nIt MUST.",
        |_| {},
    );
    let sections: Vec<_> = standards.clauses.iter().map(|clause| &clause.section).collect();
    assert_eq!(
        (sections[0].number.as_deref(), sections[0].path.join("/")),
        (Some("2.1"), "Kiln/Lids/Fit".to_owned())
    );
    assert_eq!(
        [&*sections[0].parent.as_ref().unwrap().anchor, &sections[0].anchor, &sections[1].anchor],
        ["21-lids-lid", "fit", "v"]
    );
}

// mustcov: tests break-rfc-must-be-one-clause-c8e3
#[test]
fn rfc_text() {
    let text = "Table of Contents\n\n   1. What MUST hold ...... 2\n\n1.  Lids\n\n   A lid MUST be heat-\n   proof and\n\n\
                Potter       Informational       [Page 1]\n\u{C}\nRFC 0000      Kilns      May 2001\n\n   round.  It MUST read:\n\n     HOT\n\n\
                A.1.  Fields\n\n   cone:  The heat.  It\n      MUST be 6.\n\n   o  Fans MAY hum.\n\n\
                \x20  +======+==========+\n   | Part | Rule     |\n   +======+==========+\n   | vent | It MUST  |\n   |      | open.    |\n   +------+----------+\n";
    let expected = [
        "A lid MUST be heat-proof and round.",
        "It MUST read: • HOT",
        "cone: The heat. › It MUST be 6.",
        "Fans MAY hum.",
        "vent › Rule › It MUST open.",
    ];
    check_as("a.TXT", text, &expected);
    let (standards, _) = read_as("a.txt", text, |_| {});
    assert_eq!(
        [&*standards.clauses.raw[0].section.anchor, &standards.clauses.raw[2].section.anchor],
        ["section-1", "appendix-A.1"]
    );
}

#[test]
fn what_could_hide_a_rule_is_an_error() {
    check_finding("| a |\n|-|\n| b | It MUST fit |", Code::UnreconciledToken, 5);
    check_finding("It M*US*T fit.", Code::DisguisedKeyword, 3);
    check_finding("It MU\u{200B}ST fit.", Code::DisguisedKeyword, 3);
    check_finding("```\n\nIt MUST fit.", Code::UnclosedBlock, 3);
    check_finding("<!--\n\nIt MUST fit.", Code::UnclosedBlock, 3);
    check_finding("It MAY NOT fit.", Code::AmbiguousKeyword, 3);
}

#[test]
fn a_long_stem_is_not_repeated_in_full_but_its_edits_show() {
    let context_of = |last: &str| {
        let (standards, _) =
            read_as("a.md", &format!("{}{last} MUST:\n- dry\n", "very ".repeat(5_000)), |_| {});
        standards.clauses.raw[1].wording.context[0].clone()
    };
    assert!(context_of("pots").len() < 2_000);
    assert_ne!(context_of("pots"), context_of("mugs"));
}
