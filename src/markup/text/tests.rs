//! What stands at the margin of an RFC, or looks like a heading, and is none.

use crate::base::finding::Source;
use crate::base::path::FilePath;
use crate::config::Syntax;
use crate::markup::{BlockKind, Document};

/// Enough of a body to make the layout an indented one.
const PREAMBLE: &str = "   Kilns\n   are\n   hot\n   and\n   pots\n   are\n   not\n   and\n   so\n   on.\n\n";
const PAGE_BREAK: &str = "\n\n                    [Page 1]\n\u{C}\n";

/// Each heading after a `#`, and each paragraph after a `>` for every item or inset around it.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let source = Source::new(FilePath::new("a.txt"), format!("{PREAMBLE}{text}"));
    let document = Document::parse(&source, Syntax::Text).unwrap();
    let mut outline = Vec::new();
    for (index, block) in document.blocks.iter_enumerated().skip(1) {
        let around =
            document.blocks[..index].iter().filter(|outer| outer.end > index && !outer.kind.is_list());
        match block.kind {
            BlockKind::Heading { section, .. } => {
                outline.push(format!("# {}", document.sections[section].heading))
            }
            BlockKind::Paragraph => outline.push("> ".repeat(around.count()) + document.text_of(index)),
            _ => {}
        }
    }
    assert_eq!(outline, expected, "{text}");
}

// mustcov: tests several-lines-must-be-dropped-rfc-f22a
#[test]
fn a_page_header_may_have_several_lines() {
    for header in [
        "RFC 0000                    May 1985\nKiln Protocol",
        "                            May 1981\nKiln Protocol\nFiring",
        "May 1981\n                       Kiln Protocol\n                              Firing",
        "May 1982                    RFC 0000\n                       Kiln Protocol",
        "Internet-Draft    A Protocol    May 2001\n                  for Kilns",
        "Kiln Protocol\nRFC 0000                    May 1985",
    ] {
        check(&format!("   A lid MUST be{PAGE_BREAK}{header}\n\n   round."), &["A lid MUST be round."]);
    }
}

#[test]
fn what_follows_a_header_without_a_blank_line_stays() {
    let page = |below: &str| format!("{PAGE_BREAK}RFC 0000      Kilns      May 2001\n{below}\n\n   Hot.");
    check(&page("2.  Lids"), &["# 2. Lids", "Hot."]);
    check(&page("   The lid"), &["The lid", "Hot."]);
    check(&page("                It MUST fit"), &["> It MUST fit", "Hot."]);
    check(&page("                It fits."), &["> It fits.", "Hot."]);
    check(&format!("{PAGE_BREAK}May 2001\n\n   Hot."), &["# May 2001", "Hot."]);
}

// mustcov: tests another-document-must-not-open-section-e24a
#[test]
fn a_heading_out_of_the_documents_order_is_a_quotation() {
    check(
        "Appendix B.  Prior Art\n\nB.1.  Ovens\n\n   2.4.  Doors\n\n   Hot.\n\n3.1.  Trays\n\n   Hot.\n\nB.2.  Pits",
        &[
            "# Appendix B. Prior Art",
            "# B.1. Ovens",
            "2.4. Doors",
            "Hot.",
            "3.1. Trays",
            "Hot.",
            "# B.2. Pits",
        ],
    );
    check(
        "3.  Updates\n\n   2.1.  Doors\n\n   4.2.  Trays\n\n4.  Safety",
        &["# 3. Updates", "2.1. Doors", "4.2. Trays", "# 4. Safety"],
    );
}

#[test]
fn a_documents_own_headings_may_be_indented_or_follow_an_appendix() {
    for headings in [
        ["   1.1 Doors", "2. Trays", "   2.1 Feet", "   4.1 Pits"],
        ["2.1 Doors", "   2.2 Trays", "   2.10 Feet", "3. Pits"],
        ["Appendix A", "7. Safety", "7.1 Doors", "   7.1.1 Trays"],
        ["Appendix 1", "1.1 Doors", "Appendix 2", "7.0 Safety"],
        ["3. Doors", "   3.1 Trays", "1. Feet", "2. Pits"],
        ["3.1 Doors", "A. Potter", "3.2 Trays", "3.3 Pits"],
    ] {
        let expected = headings.map(|heading| format!("# {}", heading.trim()));
        check(&headings.join("\n\n"), &expected.each_ref().map(String::as_str));
    }
}

// mustcov: tests margin-rfc-must-not-become-heading-05a3
#[test]
fn asn_1_at_the_margin_is_no_heading() {
    let lines = [
        "Kilns88",
        "{ iso(1) 7 }",
        "DEFINITIONS ::=",
        "BEGIN",
        "EXPORTS ALL",
        "END",
        "-- It MUST fit",
        "Lid ::= NULL",
    ];
    check(&(lines.join("\n\n") + "\n\nAuthors"), &[&lines[..], &["# Authors"]].concat());
    check("BEGIN\n\nDEFINITIONS\n\n   Hot.", &["BEGIN", "# DEFINITIONS", "Hot."]);
}

// mustcov: tests margin-rfc-must-not-become-heading-05a3
#[test]
fn the_prose_after_asn_1_is_no_part_of_it() {
    check("Kiln ::= SET  {\n   lid  Lid }\n\n   Hot.", &["Kiln ::= SET { lid Lid }", "Hot."]);
    check("Kiln ::=\n   Lid\n\n   Hot.", &["> Kiln ::=", "> Lid", "Hot."]);
    check(&format!("Lid ::= NULL{PAGE_BREAK}   Hot."), &["Lid ::= NULL", "Hot."]);
    check(
        &format!("Kiln ::= SET {{\n   lid Lid }}{PAGE_BREAK}   Hot."),
        &["Kiln ::= SET { lid Lid }", "Hot."],
    );
}
