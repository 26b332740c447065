//! Markdown's HTML and directives, and the informative parts that any syntax may have.

use super::{check_as, check_reasons, read_as, wordings};

// mustcov: tests html-must-give-same-clauses-within-4a1e
#[test]
fn html_gives_the_same_clauses_in_markdown_as_in_a_page() {
    let rows: [(&str, &[&str]); 7] = [
        (
            "<div class=example><p>A toy MUST bend.</div>\n<nav>It MUST link.</nav>\n<p>A lid MUST&nbspNOT be 5&#150;9.",
            &["A lid MUST NOT be 5–9."],
        ),
        (
            "<table><tr><th>Part<th>Use<th>Rule\n<tr><td rowspan=2>Lid<td>Hot<td>It MUST vent.\n<tr><td>Cold<td>It MUST seal.</table>",
            &["Lid › Rule › It MUST vent.", "Lid › Rule › It MUST seal."],
        ),
        (
            "<table><tr><th colspan=2>Part<th>Rule\n<tr><td>Lid<td>Hot<td>It MUST vent.</table>",
            &["Lid › Rule › It MUST vent."],
        ),
        (
            "<table><caption>If it is hot:</caption>\n<tr><td>Lid<td>It MUST vent.</table>",
            &["If it is hot: › Lid › It MUST vent."],
        ),
        (
            "<dl><dt>Lid<dd>It MUST fit.<dt>Pot<dd>It MUST dry.</dl>",
            &["Lid › It MUST fit.", "Pot › It MUST dry."],
        ),
        ("<p>A lid MUST fit<del> and MUST shine</del> <code>a&lt;b</code>.</p>", &["A lid MUST fit `a<b`."]),
        ("<p>A lid<br>MUST fit.</p><pre>It MUST run.</pre>", &["A lid MUST fit."]),
    ];
    for (html, expected) in rows {
        check_as("a.html", html, expected);
        check_as("a.md", html, expected);
    }
}

// mustcov: tests directive-myst-must-be-read-prose-64aa
#[test]
fn a_directive_is_prose_unless_it_is_for_code() {
    for fence in ["```", ":::", "~~~~"] {
        let directive = |head: &str, body: &str| format!("{fence}{head}\n{body}\n{fence}\n");
        let need = directive("{req} Lids", ":id: LID_1\n:tags: hot\n\nA *lid* MUST fit.");
        check_as("a.md", &need, &["A lid MUST fit."]);
        check_as("a.md", &directive("{note} A pot MUST dry.", ""), &["A pot MUST dry."]);
        check_as(
            "a.md",
            &directive("{only} indoor", "A kiln MUST vent."),
            &["if indoor › A kiln MUST vent."],
        );
        check_as("a.md", &directive("{eval-rst}", "A lid MUST be ``tight``."), &["A lid MUST be `tight`."]);
        check_reasons("a.md", &directive("{code-block} c", "// It MUST run."), &["code-block"]);
    }
    check_as("a.md", "````{req}\n```{note}\nA lid MUST fit.\n```\n````\n", &["A lid MUST fit."]);
    check_reasons("a.md", "```{python}\n# It MUST run.\n```\n", &["code-block"]);
}

// mustcov: tests informative-part-must-end-element-normative-b168
#[test]
fn the_innermost_part_that_has_a_status_decides() {
    for (name, text) in [
        ("a.html", "<section><h2>Toys (informative)</h2><p>A toy MUST bend.</section><p>A lid MUST fit."),
        ("a.md", "<div class=informative>\n\nA toy MUST bend.\n\n</div>\n\nA lid MUST fit.\n"),
        (
            "a.html",
            "<section class=informative><p>A toy MUST bend.<section class=normative><p>A lid MUST fit.</section></section>",
        ),
        ("a.adoc", "== Toys (informative)\n\nA toy MUST bend.\n\n=== Lids (normative)\n\nA lid MUST fit.\n"),
        ("a.adoc", "====\nA toy MUST bend.\n====\n\n[%collapsible]\n====\nA lid MUST fit.\n====\n"),
    ] {
        check_as(name, text, &["A lid MUST fit."]);
        check_reasons(name, text, &["informative"]);
    }
    let (standards, _) = read_as("a.md", "## Toys (informative)\n\nA toy MUST bend.\n", |_| {});
    assert_eq!(wordings(&standards), ["A toy MUST bend."]);
}

#[test]
fn words_that_only_look_like_markup_stay_in_their_clause() {
    for (name, text, expected) in [
        (
            "a.md",
            "It MUST NOT\nimport keys from file \"b\"\nat all.",
            "It MUST NOT import keys from file \"b\" at all.",
        ),
        ("a.md", "It MUST call {{< endpoint >}}\nfirst.", "It MUST call {{< endpoint >}} first."),
        (
            "a.md",
            "{% comment %}\n{% if a %}\n{% endif %}\nIt MUST go.\n{% endcomment %}\n\nIt MUST fit.",
            "It MUST fit.",
        ),
        ("a.md", "It MUST stay below 90 degrees.\n\n- A remark.", "It MUST stay below 90 degrees."),
        ("a.md", "```{note}\nIt MUST [fit][X].\n```\n\n[x]: b.md", "It MUST fit."),
        ("a.adoc", "Set appname: first.\n\nIt MUST give code:5.", "It MUST give code:5."),
    ] {
        check_as(name, text, &[expected]);
    }
}

#[test]
fn a_header_or_a_caption_reaches_its_own_rows() {
    let rows: [(&str, &[&str]); 3] = [
        (
            "<caption>It MUST dry. It MUST be one of:</caption><tr><td>red",
            &["It MUST dry.", "It MUST be one of: • red"],
        ),
        ("<tr><th>Part<th>Client<tr></tr><tr><td>lid<td>MUST fit", &["lid › Client › MUST fit"]),
        (
            "<tr><th>It MUST have<tr><td>lid<tr><th>Extras<tr><td>spout",
            &["It MUST have", "It MUST have › lid"],
        ),
    ];
    for (rows, expected) in rows {
        check_as("a.html", &format!("<table>{rows}</table>"), expected);
    }
}
