//! The view of the standard: each shape, and what holds for any markup.

use proptest::prelude::*;
use regex::Regex;

use crate::files::Memory;
use crate::project::Project;

const EVERY_ASIDE: &str =
    r#"include = ["code-block", "comment", "heading", "markup", "struck-through", "front-matter"]"#;

/// The fragments of markup soup, between broken bars.
const SOUP: &str = "MUST¦It MUST fit. ¦A lid MUST:¦word¦é¦語¦ ¦    ¦\n¦\n\n¦\n\n¦\n# ¦\n- ¦\n1. ¦\n> ¦\n: ¦\n---\n¦\n```¦`¦``¦\
    *¦**¦~~¦\\¦[¦](#a)¦](https://a.example)¦](javascript:a)¦![¦[^n]¦\n[^n]: ¦\n[l]: ¦|¦\n|a|b|\n|-|-|\n¦&#60;¦\
    <!--¦-->¦<b>¦</b>¦<s>¦</s>¦<code>¦</code>¦<a href=\"#a\">¦</a>¦<br>¦<hr>¦<sup>¦<img alt=\"MUST\">¦<table>¦</table>¦\
    <tr>¦<td>¦</td>¦<ul>¦</ul>¦<li>¦<dd>¦<h2>¦</h2>¦<pre>¦</pre>¦<script>¦</script>¦<iframe src=a>¦\n<Note>\n¦\
    \n</Note>\n¦\n:::note\n¦\n{% comment %}\n¦\n+--+--+\n¦\u{C}¦\u{A0}¦\u{E000}";

struct View {
    html: String,
    clauses: usize,
}

fn view(path: &str, settings: &str, files: &[(&str, &str)]) -> View {
    let config = format!("[[standard]]\npath = \"{path}\"\n{settings}");
    let mut memory = Memory::default().with("mustcov.toml", config);
    for (name, text) in files {
        memory = memory.with(name, *text);
    }
    let project = Project::load(memory).unwrap();
    let report = super::html::report(&project, &project.findings).unwrap();
    let start = report.find("<section class=\"part\">").unwrap_or(0);
    let end = report.find("</div>\n</div>\n<div class=\"view\" id=\"view:clauses\"").unwrap_or(0);
    View { html: report[start..end].to_owned(), clauses: project.sources().standards.clauses.len() }
}

/// The HTML with `{…}` for a clause's mark, `{{…}` for a keyword's, `@` for a label and `(reason)` for a reason.
fn shorthand(html: &str) -> String {
    let mut short = html.to_owned();
    for (pattern, replacement) in [
        (r#"<mark class="is-[^"]*" data-c="\d+">"#, "{"),
        (r#"<mark class="excluded">"#, "{{"),
        ("</mark>", "}"),
        (r#"<a class="label [^>]*>[^<]*</a>"#, "@"),
        (r#"<small class="why">([^<]*)</small>"#, "($1)"),
        (r"(</\w+>)\n", "$1"),
        (" +", " "),
    ] {
        short = Regex::new(pattern).unwrap().replace_all(&short, replacement).into_owned();
    }
    short
}

#[track_caller]
fn check_with(settings: &str, markdown: &str, expected: &str) {
    // Without any clause the report has no view of the standard.
    let text = format!("{markdown}\n\n# End\n\nIt MUST end.\n");
    let shown = shorthand(&view("a.md", settings, &[("a.md", &text)]).html);
    assert!(shown.contains(expected), "{shown}");
}

#[track_caller]
fn check(markdown: &str, expected: &str) {
    check_with("", markdown, expected);
}

#[test]
fn a_clause_is_marked_between_tags_and_then_labelled() {
    check("So. It MUST\nfit. So.", "<p>So. {It MUST fit.}@ So.</p>");
    check("It **MUST *fit***", "<p>{It }<strong>{MUST }<em>{fit}</em></strong>@</p>");
    check("`a` MUST be `` `b` ``", "<p><code>{a}</code>{ MUST be }<code>{`b`}</code>@</p>");
    check("&lt;a MUST be \\*b&gt;", "<p>{&lt;a MUST be *b&gt;}@</p>");
    check("[It MUST fit. So.](http://a.example)", "\">{It MUST fit.} So.</a>@</p>");
    check("a <b>b <i>c</b> <code>d</code></i>", "a <strong>b <em>c</em></strong> <code>d</code>");
    check("\u{E000}", "<p>\u{E000}</p>");
}

#[test]
fn an_excluded_keyword_says_why() {
    check("a &quot;MUST&quot; `MUST`", "&quot;{{MUST}(quoted)&quot; <code>{{MUST}(code-span)</code>");
    check("- ```\n  a\n   MUST\n  ```", "<code>a\n {{MUST}(code-block)\n</code>");
    check("<pre><b>a</b> &lt; MUST</pre>", "<code>a &lt; {{MUST}(code-block)</code>");
    check("# A *MUST* `b`", "<h1>A <em>{{MUST}(heading)</em> <code>b</code></h1>");
    check("<h2>A <i>b</i> MUST</h2>", "<h2> A <em>b</em> {{MUST}(heading) </h2>");
    check("a ~~b MUST~~ c", "<p>a <del>b {{MUST}(struck-through)</del> c</p>");
}

#[test]
fn what_is_hidden_is_shown_only_for_a_keyword() {
    check("a <!-- b --> c\n\n<!-- d -->\n\ne", "<p>a c</p><p>e</p>");
    check("a <!-- MUST -->", "<p>a<span class=\"comment\">&lt;!-- {{MUST}(comment) --&gt;</span></p>");
    check("---\na: MUST\n---", "<pre class=\"comment\">---\na: {{MUST}(front-matter)\n---</pre>");
    check("|a|\n|-|\n|b|MUST|", "{{MUST}(unreconciled)");
}

#[test]
fn a_clause_outside_the_prose_is_marked_too() {
    check_with(EVERY_ASIDE, "```\n// It MUST\n// fit.\n```", "// {It MUST}\n{// fit.}@\n");
    check_with(EVERY_ASIDE, "<!-- It MUST fit. -->", "&lt;!-- {It MUST fit.}@ --&gt;");
    check_with(EVERY_ASIDE, "## It MUST fit", "<h2>{It MUST fit}@</h2>");
}

#[test]
fn what_makes_no_block_is_still_shown() {
    check("![a *b*](c.png)", "<div class=\"wordless\">a b</div>");
    check("- ~~a~~\n- b", "<li><div class=\"wordless\"><del>a</del></div></li><li><p>b</p>");
    check("a\n\n<hr>\n\nb", "<p>a</p><div class=\"wordless\"><hr></div><p>b</p>");
    check("![a](a.png) b <img alt='c d' src=e> f ![g](h)", "<p>a b c d f g</p>");
    check("> [!TIP]\n> a", "<strong>Tip</strong></div><p>a</p>");
    check("- [x] a\\\n  b", "<p>☑ a<br> b</p>");
}

#[test]
fn blocks_keep_their_shape() {
    check("3. a\n4. b", "<ol start=\"3\"><li><p>a</p></li><li><p>b</p></li></ol>");
    check("|a|\n|-|\n|b|", "<table><tr><th><p>a</p></th></tr><tr><td><p>b</p></td></tr></table>");
    check("a\n: b", "<p class=\"term\">a</p><div class=\"definition\"><p>b</p></div>");
    check("<td>a</td>", "<table><tr><td><p>a</p></td></tr></table>");
    check("<table>a</table>", "<table><tr><td><p>a</p></td></tr></table>");
}

#[test]
fn links_lead_to_the_web_or_into_the_report() {
    check("a\n\n## B c", "</section><section class=\"part\"><span id=\"d0-b-c\"></span><h2>B c</h2>");
    check("<a id=\"b\"></a>[a](#b)", "<span id=\"d0-b\"></span><a href=\"#d0-b\">a</a>");
    check("<a href='https://a.example?b&amp;c'>d</a>", "<a href=\"https://a.example?b&amp;c\">d</a>");
    check("<a@b.example>", "<a href=\"mailto:a@b.example\">");
    check("[a](javascript:b) [c](d.md)", "<p>a c</p>");
    check("[a](#gone) [b]() [c](#é)\n\n# É", "<p>a b <a href=\"#d0-é\">c</a></p>");
    check("a[^N]\n\n[^n]: b", "<sup><a href=\"#d0:n\">N</a></sup></p><span id=\"d0:n\">");
    let html = view("*.md", "", &[("a.md", "It MUST [fit](b.md#lids)."), ("b.md", "# Lids")]).html;
    assert!(html.contains("href=\"#d1-lids\"") && html.contains("id=\"d1-lids\""), "{html}");
}

#[test]
fn text_keeps_its_layout_without_its_page_breaks() {
    let text = "1.  Lids\n\n   A <lid> MUST\n\nA  [Page 1]\n\u{C}\nRFC 1  Kilns  2020\n\n   fit.\n";
    let html = view("a.txt", "", &[("a.txt", text)]).html;
    assert!(
        html.contains("<span class=\"title\">1.  Lids</span>\n\n<span class=\"prose\">   <mark"),
        "{html}"
    );
    let bare = Regex::new("</?span[^>]*>").unwrap().replace_all(&html, "");
    assert!(shorthand(&bare).contains(" {A &lt;lid&gt; MUST}\n\n{ fit.}@</pre>"), "{html}");
}

#[test]
fn deep_nesting_is_drawn() {
    check(&format!("{}a", "> ".repeat(crate::markup::NESTING_LIMIT)), "<p>a</p>");
    check(&format!("{0}a{0}", "*".repeat(10_000)), "a</strong>");
}

/// Panics unless each tag is one of the report's own and is closed in order, and no link is in another.
fn assert_balanced(html: &str) {
    const KNOWN: &str = "section p div span h1 h2 h3 h4 h5 h6 pre code blockquote ul ol li table tr th td \
        em strong del sup a mark small";
    let mut open = Vec::new();
    for tag in html.split('<').skip(1) {
        let name = tag.split([' ', '>']).next().unwrap();
        if let Some(closed) = name.strip_prefix('/') {
            assert_eq!(open.pop(), Some(closed), "{html}");
        } else if !matches!(name, "br" | "hr") {
            assert!(KNOWN.split(' ').any(|known| known == name), "{html}");
            assert!(name != "a" || !open.contains(&"a"), "{html}");
            open.push(name);
        }
    }
    assert!(open.is_empty() && !html.contains("href=\"javascript"), "{html}");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_markup_gives_balanced_html_with_one_label_to_a_clause(
        fragments in prop::collection::vec(prop::sample::select(SOUP.split('¦').collect::<Vec<_>>()), 0..60),
        path in prop::sample::select(&["a.md", "a.md", "a.mdx", "a.txt"][..]),
        settings in prop::sample::select(&["", EVERY_ASIDE][..]),
    ) {
        let View { html, clauses } = view(path, settings, &[(path, &fragments.concat())]);
        assert_balanced(&html);
        for clause in 0..clauses {
            let mark = format!("data-c=\"{clause}\">");
            let label = format!("data-c=\"{clause}\" href=");
            prop_assert_eq!(html.matches(&label).count(), 1, "{}", html);
            prop_assert!(html.contains(&mark) && html.rfind(&mark) < html.find(&label), "{}", html);
        }
    }
}
