//! What the blocks say about themselves. The tests of `standard` cover their words.

use super::*;
use crate::base::path::FilePath;

fn parse(text: &str, syntax: Syntax) -> Document {
    Document::parse(&Source::new(FilePath::new("a.md"), text.to_owned()), syntax).unwrap()
}

#[track_caller]
fn check_blocks(text: &str, syntax: Syntax, expected: &[(BlockKind, &str)]) {
    let document = parse(text, syntax);
    let blocks: Vec<_> =
        document.blocks.iter().map(|block| (block.kind, &text[block.source.clone()])).collect();
    assert_eq!(blocks, expected);
}

#[track_caller]
fn check_code(text: &str, content: &str) {
    let document = parse(text, Syntax::Markdown);
    let code = document.code_blocks.first_key().unwrap();
    assert_eq!(document.code_content(code), content);
}

#[test]
fn markdown_blocks_know_their_kind_and_their_source() {
    check_blocks(
        "## Lids\n\n3. **Fit** it\n\n---\n\n```\nx\n```\n\n[^a]: Hot.\n",
        Syntax::Markdown,
        &[
            (BlockKind::Heading { section: 0.into(), depth: 2 }, "## Lids"),
            (BlockKind::List(Numbering::From(3, Numerals::Decimal)), "3. **Fit** it"),
            (BlockKind::Item, "3. **Fit** it"),
            (BlockKind::Paragraph, "**Fit** it"),
            (BlockKind::Rule, "---"),
            (BlockKind::Code(0.into()), "```\nx\n```"),
            (BlockKind::FootnoteLabel, "[^a]"),
            (BlockKind::Inset, "[^a]: Hot."),
            (BlockKind::Paragraph, "Hot."),
        ],
    );
}

#[test]
fn each_offset_of_the_text_finds_the_last_block_begun() {
    let text =
        String::from_iter((0..40).map(|length| format!("# A\n\n- {}\n\n", "lid ".repeat(length * length))));
    let document = parse(&text, Syntax::Markdown);
    for offset in (0..document.text.as_str().len() + 600).map(|offset| TextOffset::default() + offset) {
        let begun = document.blocks.raw.partition_point(|block| block.text.start <= offset);
        assert_eq!(document.last_begun(offset), (begun - 1).into());
    }
}

#[test]
fn a_footnotes_label_is_as_long_as_it_is_written() {
    check_blocks(
        "[^  日]: Hot.",
        Syntax::Markdown,
        &[
            (BlockKind::FootnoteLabel, "[^  日]"),
            (BlockKind::Inset, "[^  日]: Hot."),
            (BlockKind::Paragraph, "Hot."),
        ],
    );
}

#[test]
fn raw_text_ends_only_at_its_own_end_tag() {
    let document = parse("<xmp></xmpl><!--</XMP >Hot.", Syntax::Html);
    assert_eq!(document.code_content(0.into()), "</xmpl><!--");
    assert_eq!(document.text.as_str(), "Hot.\n");
}

#[test]
fn a_substitution_may_be_defined_with_more_spaces() {
    let document = parse("It |a b| fit.\n\n..  |A  b| replace :: MUST", Syntax::Rst);
    assert_eq!(document.text.as_str(), "It MUST fit.\n");
}

#[test]
fn an_include_without_a_target_or_in_a_cells_code_is_none() {
    for (text, syntax) in [
        ("<div data-include=''></div>", Syntax::Html),
        ("<rfc><xi:include/></rfc>", Syntax::Xml2rfc),
        ("|===\na|\n----\ninclude::a.c[]\n----\n|===", Syntax::Asciidoc),
    ] {
        let includes = parse(text, syntax).directions.includes;
        assert!(includes.iter().all(|include| include.content == Included::Code), "{text}");
    }
}

#[test]
fn an_html_element_ends_with_its_closer_or_its_last_words() {
    check_blocks(
        "<ol start=\"4\"><li>dry <li>cool</li></ol>",
        Syntax::Markdown,
        &[
            (
                BlockKind::List(Numbering::From(4, Numerals::Decimal)),
                "<ol start=\"4\"><li>dry <li>cool</li></ol>",
            ),
            (BlockKind::Item, "<li>dry"),
            (BlockKind::Paragraph, "dry"),
            (BlockKind::Item, "<li>cool</li>"),
            (BlockKind::Paragraph, "cool"),
        ],
    );
}

#[test]
fn text_blocks_know_their_kind_and_their_source() {
    check_blocks(
        "1.1.  Lids\n\n   iv.  Dry it\n        slowly.\n",
        Syntax::Text,
        &[
            (BlockKind::Heading { section: 0.into(), depth: 2 }, "1.1.  Lids"),
            (BlockKind::List(Numbering::From(4, Numerals::LowerRoman)), "iv.  Dry it\n        slowly."),
            (BlockKind::Item, "iv.  Dry it\n        slowly."),
            (BlockKind::Paragraph, "Dry it\n        slowly."),
        ],
    );
}

#[test]
fn code_is_without_the_indentation_of_its_container() {
    check_code("```rust,ignore x\na\n\n b\n```", "a\n\n b\n");
    check_code("> 1. ```sh\n>    a\n>      b\n>    ```", "a\n  b\n");
    check_code("<div>\n  ```\n  <a>\n  ```\n</div>", "<a>\n");
    check_code("```\n```", "");
    check_code("    a\n      b\n", "a\n  b\n");
    check_code("<pre><code>a &amp;&lt; b</code></pre>", "a &< b");
}

#[test]
fn a_span_of_the_text_leads_back_to_the_source() {
    let source = "- A **lid** MUST fit.";
    let document = parse(source, Syntax::Markdown);
    let span = document.text.span().part(2..10);
    assert_eq!(&document.text[span], "lid MUST");
    assert_eq!(&source[document.source_of(span)], "lid** MUST");
}

/// Checks the kind and the plain text of each mark, but for words that are no prose.
#[track_caller]
fn check_marks(text: &str, expected: &[(MarkKind, &str)]) {
    let document = parse(text, Syntax::Markdown);
    let marks = document.marks.iter().filter(|mark| !matches!(mark.kind, MarkKind::Words(_)));
    assert_eq!(
        marks.map(|mark| (mark.kind.clone(), &document.text[mark.text])).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn marks_know_the_text_that_they_cover() {
    let link = MarkKind::Link { target: "l.md".into() };
    check_marks("a **b** `c`", &[(MarkKind::Strong, "b"), (MarkKind::Code, "`c`")]);
    check_marks("[*a* b][l] c\n\n[l]: l.md", &[(link.clone(), "a b"), (MarkKind::Emphasis, "a")]);
    check_marks("a <a href=\"l.md\">b", &[(link, "b")]);
    check_marks("a.[^n] b\n\n[^n]: c", &[(MarkKind::FootnoteReference { name: "n".into() }, "")]);
}

#[test]
fn an_image_alone_makes_no_block_but_is_among_the_marks_of_its_container() {
    let document = parse("> ![a *b*](c.png)\n\n~~d~~", Syntax::Markdown);
    let image = document.blocks[BlockIndex::from(0)].marks.start;
    assert_eq!(document.marks[image].kind, MarkKind::Image { target: "c.png".into() });
    assert_eq!((document.blocks.len(), document.wordless_paragraphs.len()), (1, 2));
}

#[track_caller]
fn check_anchors(text: &str, githubs: &str) {
    let sections = parse(text, Syntax::Markdown).sections;
    assert_eq!(
        sections.iter().map(|section| &*section.anchor).collect::<Vec<_>>().join(" "),
        githubs,
        "{text}"
    );
}

// mustcov: tests link-heading-must-use-anchor-github-cca4
#[test]
fn an_anchor_is_made_of_what_a_browser_shows() {
    check_anchors("# Lids {#lid}", "lids-lid");
    check_anchors("# ![A *kiln*](k.png) Lids", "-lids");
    check_anchors("# Lids <img src=\"k.png\">\n# Lids", "lids- lids");
    check_anchors("# Hot&nbsp;lids", "hotlids");
    check_anchors("# Hot <!-- a --> lids", "hot--lids");
    check_anchors("# Get <name> or <title>", "get--or-title");
    check_anchors("# Hot<br>[`lids`][a]\n\n[a]: b", "hotlids");
    check_anchors("<h2> Hot&nbsp;<i>lids</i><!-- > --> &amp; pots</h2>", "-hotlids--pots");
    check_anchors("# <a name=\"v\"></a> Vents", "v");
}
