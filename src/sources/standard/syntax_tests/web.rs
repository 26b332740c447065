//! HTML, ReSpec, Bikeshed and xml2rfc, as their own tools show them.

use super::{check_as, check_reasons};
use crate::base::finding::Source;
use crate::base::path::FilePath;
use crate::config::Syntax;
use crate::markup::{BlockKind, Document, Included, Numbering, Numerals};

const RESPEC: &str = "<script>var respecConfig = {};</script><p>%";
const RESPECS_MARKDOWN: &str = "<script>var respecConfig = { format: 'markdown' };</script>\n\n%";

/// Each row is a phrase as it is written and as it is shown. The frame has `%` for the sentence around it.
#[track_caller]
fn check_phrases(name: &str, frame: &str, rows: &[(&str, &str)]) {
    for (written, shown) in rows {
        let text = frame.replace('%', &format!("A lid MUST be {written} now."));
        check_as(name, &text, &[&format!("A lid MUST be {shown} now.")]);
    }
}

fn with_metadata(lines: &str) -> String {
    format!("<pre class=metadata>\n{lines}\n</pre>\n\n%")
}

fn parsed(syntax: Syntax, text: &str) -> Document {
    Document::parse(&Source::new(FilePath::new("a"), text.to_owned()), syntax).unwrap()
}

#[test]
fn html_has_the_words_that_a_browser_shows() {
    let rows = [
        ("5&#150;9 &#x80;", "5–9 €"),
        ("&lt 5&deg C &#8804 R&D &hellip", "< 5° C ≤ R&D &hellip"),
        ("a <!-- b --!> c <!--!> d --> <!--> e", "a c e"),
        ("<q>hot</q> or</br>cold", "“hot” or cold"),
        ("<button>on</button>", "on"),
        ("<svg><title>icon</title></svg> <template><p>a</p></template> hot", "hot"),
    ];
    check_phrases("a.html", "<p>%", &rows);
}

#[test]
fn html_has_the_blocks_that_a_browser_shows() {
    for text in [
        "<b><p>A lid MUST </b>fit.</p>",
        "<h2>Pots<h3>Lids</h3>A lid MUST fit.",
        "<button>a<button>b</button>A lid MUST fit.",
        "<p>Pots<dialog open>A lid MUST fit.</dialog>Jars",
    ] {
        check_as("a.html", text, &["A lid MUST fit."]);
    }
}

#[test]
fn respec_has_only_its_own_shorthands() {
    let rows = [
        ("[$a$] [[:alpha:]] [[1, 2], [3]]", "[$a$] [[:alpha:]] [[1, 2], [3]]"),
        ("a|b|c or |size: long?| or |a: b, c|", "a|b|c or size or |a: b, c|"),
        ("`[[a]]` or `a &lt; b` or {{Pot/[[lid]]}}", "`[[a]]` or `a < b` or `[[lid]]`"),
        (r"[[\lid]] {{\Pot}}", "[[lid]] {{Pot}}"),
        ("[=a <b>b</b>/c=]", "[=a b/c=]"),
        ("<a data-cite=POTS></a>", "POTS"),
    ];
    check_phrases("a.html", RESPEC, &rows);
    check_phrases("a.html", RESPECS_MARKDOWN, &[(r"_a_ << 8, ''b/c'' >> \(2", "a << 8, ''b/c'' >> (2")]);
}

#[test]
fn bikesheds_shorthands_drop_no_words() {
    let rows = [
        ("''16 / 9'' or ''ratio: 4/3'' or ''a | b''", "`16 / 9` or `ratio: 4/3` or `a | b`"),
        ("''size/auto'' or <<length>>", "`auto` or <length>"),
        ("a << 8, not b >> 2", "a << 8, not b >> 2"),
        ("{{Pot/__lid__}} or {{List}}<{{Pot}}> or {^pot/lid^}", "`__lid__` or `List`<`Pot`> or `lid`"),
        ("[[POTS obsolete]] or [[1, 2], [3]] or [^a^]", "[POTS] or [[1, 2], [3]] or [^a^]"),
        (r"\[[a]] \<{b}> c\_d", r"[[a]] <{b}> c\_d"),
        ("|a: b| or __init__ or `{{a/b}}`", "|a: b| or __init__ or `{{a/b}}`"),
        ("a[0](b c) or [d](e 'f')", "a[0](b c) or d"),
        ("<https://a.example> <a@b> <? c >", "<https://a.example> <a@b> <? c >"),
        ("hot (see\n5) and dry", "hot (see 5) and dry"),
    ];
    check_phrases("a.bs", &with_metadata("Markup Shorthands: markdown yes"), &rows);
}

#[test]
fn bikesheds_metadata_decides_what_is_markup() {
    for (metadata, written, shown) in [
        ("Title: Pots", "*a* or b[c](d)", "*a* or b[c](d)"),
        ("Markup Shorthands: css off, algorithm no", "''a/b'' or |c|", "''a/b'' or |c|"),
        ("Markup Shorthands: markdown-escapes yes", r"\(a\)", "(a)"),
        ("Text Macro: A 1\n  B\t<b>2<sup>8</sup></b>&nbsp;mm", "[A] or [B]", "1 or 2^8 mm"),
    ] {
        check_phrases("a.bs", &with_metadata(metadata), &[(written, shown)]);
    }
}

#[test]
fn bikesheds_blocks_lose_no_rule() {
    for (text, expected) in [
        ("<pre class=propdef>\nName: lid\nRim: It MUST\n  be: [=hot=].\n</pre>", "Rim › It MUST be: hot."),
        ("```simpledef\nRim: It MUST fit.\n```\n", "Rim › It MUST fit."),
        ("<pre class=metadata>\nAbstract: It MUST\n  fit.\nTitle: MUST\n</pre>", "It MUST fit."),
        ("<p>It MUST fit.</p>\n---\n", "It MUST fit."),
        (">It MUST\n>fit.\n", "It MUST fit."),
    ] {
        check_as("a.bs", text, &[expected]);
    }
    check_reasons(
        "a.bs",
        "<pre class=metadata>\nA: MUST\nAbstract: b\nC: MUST\n</pre>",
        &["front-matter"; 2],
    );
}

#[test]
fn blocks_of_data_do_not_nest() {
    parsed(Syntax::Bikeshed, &"<div><pre class=simpledef>a:</div>".repeat(20_000));
}

#[test]
fn what_is_included_as_markup_is_a_document() {
    for (syntax, text) in [
        (Syntax::Bikeshed, "<pre class=include-raw>\npath: b\n</pre>"),
        (Syntax::Bikeshed, "```include\npath: b\nmacros:\n  path: c\n```\n"),
        (Syntax::Xml2rfc, "<rfc><x:include href='b'/></rfc>"),
    ] {
        let includes = parsed(syntax, text).directions.includes;
        assert!(
            matches!(&includes[..], [it] if it.target == "b" && it.content == Included::Document),
            "{text}"
        );
    }
}

#[test]
fn xml2rfc_has_the_words_of_references_and_entities() {
    let frame = r#"<!DOCTYPE rfc [<!ENTITY deg "hot"><!ENTITY deg "cold"><!ENTITY lt "&#38;#60;">
        <!ENTITY size "2<sup>8</sup> <xref target='P'/>">]><rfc><t>%</t></rfc>"#;
    let rows = [
        ("<xref target='P' section='A.1' sectionFormat='comma'/>", "[P], Appendix A.1"),
        ("<xref target='P' section='3' sectionFormat='bare'/>", "3"),
        ("<xref target='MUST' section='3'>Pots</xref>", "Section 3 of Pots [MUST]"),
        ("<xref target='P' format='none'>hot</xref><xref target='P' format='none'/>", "hot"),
        ("<eref target='a:b' brackets='angle'/>", "<a:b>"),
        ("&deg; &lt; &size;", "hot < 2^8 [P]"),
    ];
    check_phrases("a.xml", frame, &rows);
    let entry = "<reference><refcontent>MUST</refcontent><annotation>It MUST fit.</annotation></reference>";
    check_as("a.xml", &format!("<rfc>{entry}</rfc>"), &["It MUST fit."]);
}

#[test]
fn xml2rfc_keeps_numerals_and_captions() {
    let list = |first, numerals| BlockKind::List(Numbering::From(first, numerals));
    for (text, kind) in [
        ("<ol type='(%i)' start='2'><li>a</li></ol>", list(2, Numerals::LowerRoman)),
        ("<list style='letters'><t>a</t></list>", list(1, Numerals::LowerLetters)),
        ("<list style='format R%d'><t>a</t></list>", list(1, Numerals::Decimal)),
        ("<table><name>a</name></table>", BlockKind::Caption),
        ("<texttable title='a'><ttcol>b</ttcol></texttable>", BlockKind::Caption),
    ] {
        assert!(parsed(Syntax::Xml2rfc, text).blocks.iter().any(|block| block.kind == kind), "{text}");
    }
}
