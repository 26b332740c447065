//! AsciiDoc, as Asciidoctor shows it.

use super::{check_as, check_reasons, read_as, wordings};
use crate::base::finding::Source;
use crate::base::path::FilePath;
use crate::config::Syntax;
use crate::markup::{BlockKind, Document, Numbering, Numerals};

fn kinds(text: &str) -> Vec<BlockKind> {
    let source = Source::new(FilePath::new("a.adoc"), text.to_owned());
    Document::parse(&source, Syntax::Asciidoc).unwrap().blocks.iter().map(|block| block.kind).collect()
}

#[test]
fn prose_is_not_taken_for_code_an_example_or_markup() {
    for (frame, shown) in [
        ("[.requirement]\n====\n@\n====", "@"),
        ("[%collapsible]\n====\n@\n====", "@"),
        ("[source]\n****\n@\n****", "@"),
        ("[comment]\n====\n@\n====", "@"),
        ("[verse]\n____\n  @\n____", "@"),
        ("++++\n  @\n++++", "@"),
        ("  ii) @", "@"),
        ("  • @", "@"),
        ("> Dry.\n>\n> @", "@"),
        ("****\nUse:\n----\nx\n----\n@\n****", "@"),
        ("* Dry.\n+\nUse:\n----\nx\n----\n\n@", "@"),
        ("--\n# @\n--", "# @"),
        ("[*@*]", "[@]"),
        ("audio:: @ See [1]", "audio › @"),
        ("ifdef:: @ See [1]", "ifdef › @"),
        ("<5mm> @", "<5mm> @"),
        ("[cols='1;a']\n|===\n.2+|Lid |b\n|[@]\n|===", "Lid › [@]"),
        ("[format=csv,separator=;]\n|===\nLid;So, @\n|===", "Lid › So, @"),
        ("|===\n|Dry\n\n@\n|===", "@"),
    ] {
        let [text, shown] = [frame, shown].map(|text| text.replace('@', "A lid MUST fit."));
        let (standards, _) = read_as("a.adoc", &text, |_| {});
        assert_eq!(wordings(&standards), [shown], "{text:?}");
    }
    check_reasons("a.adoc", "[#toy]\n====\nA toy MUST fit.\n====", &["informative"]);
}

#[test]
fn what_only_looks_like_markup_keeps_every_sign() {
    for words in [
        "x << 8, not y >> 2",
        "[[1,2],[3,4]] or [[[1, 2]]]",
        "(((a) / (b)))",
        r"\d\+\.\(x\) or a\{2,3\} or a\|b or \\host",
        "MAX_* or A_*B",
        "http://[::1] or http:[port] or image:[tag] or kbd:a[b]",
    ] {
        let sentence = format!("It MUST be {words} now.");
        check_as("a.adoc", &sentence, &[&sentence]);
    }
}

#[test]
fn a_clause_has_the_words_that_are_shown() {
    for (text, shown) in [
        (r"It MUST be \*a* or \{b} or \<<c>>.", "It MUST be *a* or {b} or <<c>>."),
        (r"It MUST be \<= $$*a*$$.", "It MUST be <= *a*."),
        ("It MUST be pass:[*a*] or pass:[[].", "It MUST be *a* or [."),
        ("It MUST fit <<rim,>>.", "It MUST fit rim."),
        ("It MUST fitfootnote:[or sit].", "It MUST fit (or sit)."),
        ("It MUST be in\n[-5, 5]\nnow.", "It MUST be in [-5, 5] now."),
        ("[subs=none]\nIt MUST be *a*.", "It MUST be *a*."),
        ("|===\nl|It MUST be *a*.\n|===", "It MUST be *a*."),
        ("|===\n|It MUST be a\\|b.\n|===", "It MUST be a|b."),
        (":a: 5\n:size: {a}\n:a: 7\n\nIt MUST be {size}.", "It MUST be 5."),
        (":size: 5\n:size: {size} mm\n\nIt MUST be {size}.", "It MUST be 5 mm."),
        (":size: 5 +\n  mm\n\nIt MUST be {size}.", "It MUST be 5 mm."),
        (":home: C:\\\n\nIt MUST be {home} now.", "It MUST be C:\\ now."),
    ] {
        check_as("a.adoc", text, &[shown]);
    }
}

#[test]
fn an_attribute_that_keeps_doubling_is_refused_where_it_is_used() {
    let text = format!(":a: lid\n{}\n{{a}}", ":a: {a}{a}\n".repeat(64));
    assert!(Document::parse(&Source::new(FilePath::new("a.adoc"), text), Syntax::Asciidoc).is_err());
}

#[test]
fn a_list_keeps_its_numerals_and_a_table_its_title() {
    for (text, first, numerals) in [
        ("3. Dry", 3, Numerals::Decimal),
        (".. Dry", 1, Numerals::LowerLetters),
        ("i. Dry", 9, Numerals::LowerLetters),
        ("IV) Dry", 4, Numerals::UpperRoman),
        ("[upperalpha, start=2]\n. Dry", 2, Numerals::UpperLetters),
    ] {
        assert_eq!(kinds(text)[0], BlockKind::List(Numbering::From(first, numerals)), "{text:?}");
    }
    assert_eq!(
        kinds(".Lids\n|===\n|a\n|===")[..4],
        [BlockKind::Table, BlockKind::Caption, BlockKind::Paragraph, BlockKind::Row]
    );
}
