use proptest::prelude::*;

use super::index::SCANS_BEFORE_INDEX;
use super::slip;
use super::*;

fn find(quote: &str) -> Option<(&'static str, bool)> {
    let source = "A café door MUST\n   lock, and a lid MUST fit.";
    Squeezed::new(source, 0..source.len(), &[])
        .find(quote)
        .map(|(span, fit)| (&source[span], fit == Fit::Exact))
}

#[test]
fn white_space_does_not_matter() {
    assert_eq!(find("door MUST lock ,"), Some(("door MUST\n   lock,", true)));
}

#[test]
fn one_slip_is_forgiven_in_either_half() {
    for quote in ["cafe door MUST lock", "caf door MUST lock", "café door MUST loock", "café door MUST lack"]
    {
        assert_eq!(find(quote), Some(("café door MUST\n   lock", false)), "{quote}");
    }
}

#[test]
fn two_slips_are_not() {
    assert_eq!(find("cafe door MUST lack"), None);
}

#[test]
fn an_empty_quote_or_section_has_no_match() {
    assert_eq!(find(" "), None);
    assert_eq!(Squeezed::new("", 0..0, &[]).find("lid"), None);
}

#[test]
fn the_nearest_stretch_is_the_first_with_the_most_words() {
    assert_eq!(
        nearest("a lid may fit, a lid must fit, a lid must fit", "lid must close").unwrap(),
        "a lid must"
    );
    assert_eq!(nearest("a lid", "no door"), None);
}

/// A text of few letters, so that its pieces repeat, and a piece of it with up to two characters replaced.
fn text_and_quote() -> impl Strategy<Value = (String, String)> {
    let slips = prop::collection::vec((any::<prop::sample::Index>(), "[abéx]{0,2}"), 0..3);
    ("(a|b|é|abababab|aaaaaaaaaaaaaaaa){1,60}", any::<prop::sample::Index>(), 1..150_usize, slips).prop_map(
        |(text, start, length, slips)| {
            let start = start.index(text.chars().count());
            let mut quote: Vec<String> = text.chars().skip(start).take(length).map(String::from).collect();
            for (at, replacement) in slips {
                *at.get_mut(&mut quote) = replacement;
            }
            (text, quote.concat())
        },
    )
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_index_finds_what_a_naive_search_does((text, quote) in text_and_quote()) {
        prop_assume!(!quote.is_empty());
        let naive: Vec<usize> = text.match_indices(&quote).map(|(at, _)| at).collect();
        let indexed = IndexedText::new(text);
        for _ in 0..=SCANS_BEFORE_INDEX {
            drop(indexed.occurrences(&quote));
        }
        prop_assert_eq!(indexed.occurrences(&quote).collect::<Vec<_>>(), naive);
    }

    #[test]
    fn an_answer_does_not_depend_on_earlier_searches((text, quote) in text_and_quote()) {
        let squeezed = Squeezed::new(&text, 0..text.len(), &[]);
        let scanned = squeezed.find(&quote);
        for _ in 0..=SCANS_BEFORE_INDEX {
            prop_assert_eq!(&squeezed.find(&quote), &scanned);
        }
    }

    #[test]
    fn no_quote_with_one_slip_is_ruled_out((text, quote) in text_and_quote()) {
        let text = IndexedText::new(text);
        prop_assert_eq!(slip::find(&text, &quote), slip::find_by_halves(&text, &quote));
    }

    #[test]
    fn a_match_is_as_near_as_it_claims((text, quote) in text_and_quote()) {
        match Squeezed::new(&text, 0..text.len(), &[]).find(&quote) {
            Some((span, Fit::Exact | Fit::Twice(_))) => prop_assert_eq!(Some(span.start), text.find(&quote)),
            Some((span, Fit::OneCharacterOff(..))) => prop_assert_eq!(strsim::levenshtein(&text[span], &quote), 1),
            None => prop_assert!(quote.is_empty() || !text.contains(&quote)),
        }
    }
}
