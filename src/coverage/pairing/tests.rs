//! Each pass in a few lines, and what holds of any two revisions.

use proptest::prelude::*;

use super::*;
use crate::base::finding::Source;
use crate::config::StandardConfig;

#[derive(Clone, Copy)]
enum Verdicts {
    Alike,
    Different,
}

fn read(file: &str, text: &str) -> Standards {
    let settings = StandardConfig::for_path(FilePath::default());
    let source = Source::new(FilePath::new(file), text.to_owned());
    let mut standards = Standards::default();
    standards
        .add(&settings, &[crate::sources::standard::Part::alone(source, &settings).unwrap()], &mut Vec::new())
        .unwrap();
    standards
}

fn paired(old: &Standards, new: &Standards, verdicts: Verdicts) -> Pairing<ClauseIndex> {
    pair(&Side::of_all(old), new, &|_, _| matches!(verdicts, Verdicts::Alike))
}

/// Each new clause as `new` or with the number of its old one, then the old ones that are gone.
fn described(pairing: &Pairing<ClauseIndex>) -> String {
    let partners = pairing.partners.iter().map(|partner| match partner {
        Some(Partner { old, how }) => format!("{how:?} {}", usize::from(*old)).to_lowercase(),
        None => "new".to_owned(),
    });
    let gone = pairing.gone.iter().map(|old| format!("gone {}", usize::from(*old)));
    crate::base::phrase::list(partners.chain(gone))
}

#[track_caller]
fn check_with(verdicts: Verdicts, old: &str, new: &str, expected: &str) {
    assert_eq!(described(&paired(&read("a.md", old), &read("a.md", new), verdicts)), expected);
}

#[track_caller]
fn check(old: &str, new: &str, expected: &str) {
    check_with(Verdicts::Different, old, new, expected);
}

#[test]
fn order_within_a_section_makes_no_difference() {
    check("Lids MUST fit. Fans MUST spin.", "Fans MUST spin. Lids MUST fit.", "same 1, same 0");
}

#[test]
fn a_renamed_file_or_heading_is_a_move() {
    let text = "# A\nLids MUST fit.";
    assert_eq!(described(&paired(&read("a.md", text), &read("b.md", text), Verdicts::Different)), "moved 0");
    check("# A\nLids MUST fit.", "# B\nLids MUST fit.", "moved 0");
}

#[test]
fn twins_follow_their_own_headings_when_one_above_is_renamed() {
    check(
        "# A\n## X\nIt MUST fit.\n## Y\nIt MUST fit.",
        "# B\n## Y\nIt MUST fit.\n## X\nIt MUST fit.",
        "moved 1, moved 0",
    );
}

#[test]
fn twins_whose_headings_are_all_renamed_wait_for_a_person() {
    let old = "# X\nIt MUST fit.\n# Y\nIt MUST fit.";
    let new = "# P\nIt MUST fit.\n# Q\nIt MUST fit.";
    check_with(Verdicts::Different, old, new, "changed 0, changed 1");
    check_with(Verdicts::Alike, old, new, "moved 0, moved 1");
}

#[test]
fn leaving_a_section_that_stays_is_a_change() {
    check("# A\nLids MUST fit.\n# B", "# A\n# B\nLids MUST fit.", "changed 0");
}

#[test]
fn a_lost_twin_is_ambiguous_only_if_the_verdicts_differ() {
    check_with(Verdicts::Different, "It MUST fit. It MUST fit.", "It MUST fit.", "ambiguous 0");
    check_with(Verdicts::Alike, "It MUST fit. It MUST fit.", "It MUST fit.", "same 0, gone 1");
}

#[test]
fn a_reworded_clause_takes_the_likest_entry() {
    check(
        "Lids MUST fit the pot well. Fans MUST spin all day long.",
        "Fans MUST spin all night long. Lids MUST NOT fit the pot well.",
        "changed 1, changed 0",
    );
    check("Lids MUST fit the pot well.", "Fans MUST spin all day long.", "new, gone 0");
}

#[test]
fn a_short_clause_survives_in_a_long_one_only_in_its_own_section() {
    let old = "# A\nLids MUST fit.\n# B";
    let long = "Lids MUST fit on shelves that stand beside the door of each new electric kiln.";
    check(old, &format!("# A\n{long}\n# B"), "changed 0");
    check(old, &format!("# A\n# B\n{long}"), "new, gone 0");
}

#[test]
fn splits_and_merges_are_noted() {
    let whole = read("a.md", "Lids MUST fit the pot and fans MUST spin all day.");
    let parts = read("a.md", "Lids MUST fit the pot. Fans MUST spin all day.");
    let split = paired(&whole, &parts, Verdicts::Different);
    assert_eq!(described(&split), "changed 0, new");
    assert_eq!(Vec::from_iter(split.split), [(1.into(), 0.into())]);
    let merged = paired(&parts, &whole, Verdicts::Different);
    assert_eq!(described(&merged), "changed 0, gone 1");
    assert_eq!(Vec::from_iter(merged.merged), [(0.into(), vec![1.into()])]);
}

/// A few headings and rules from so small a stock that twins, moves and rewordings are all common.
fn standard() -> impl Strategy<Value = String> {
    let line = prop_oneof![
        1 => "#{1,2} [AB]",
        3 => "(Lids|Fans) MUST (fit|spin)( well| all day)?\\.",
    ];
    prop::collection::vec(line, 0..12).prop_map(|lines| lines.join("\n\n"))
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn each_old_clause_is_continued_once_or_gone_or_an_ambiguous_twin(old in standard(), new in standard()) {
        let old = read("a.md", &old);
        let pairing = paired(&old, &read("a.md", &new), Verdicts::Different);
        let certain = pairing.partners.iter().flatten().filter(|partner| partner.how != Match::Ambiguous);
        let mut accounted: Vec<ClauseIndex> = certain.map(|partner| partner.old).collect();
        accounted.extend(&pairing.gone);
        accounted.extend(pairing.ambiguous.iter().flat_map(|twins| &twins.old));
        accounted.sort();
        prop_assert_eq!(accounted, old.clauses.keys().collect::<Vec<_>>());
    }

    #[test]
    fn no_verdict_passes_to_other_words_or_out_of_a_section_that_stays(old in standard(), new in standard()) {
        let old = read("a.md", &old);
        let new = read("a.md", &new);
        let pairing = paired(&old, &new, Verdicts::Different);
        let before = Side::of_all(&old);
        for (partner, is) in pairing.partners.iter().zip(Side::of_all(&new)) {
            match partner {
                Some(Partner { old, how: Match::Same }) => prop_assert!(before[*old] == is),
                Some(Partner { old, how: Match::Moved }) => {
                    prop_assert_eq!(before[*old].wording, is.wording);
                    prop_assert!(headed_locations(&new).all(|today| today != before[*old].location));
                }
                _ => {}
            }
        }
    }

    #[test]
    fn an_added_section_disturbs_no_other_clause(text in standard(), added in standard()) {
        let old = read("a.md", &text);
        let new = read("a.md", &format!("{text}\n\n# New\n\n{}", added.replace("# ", "## ")));
        let pairing = paired(&old, &new, Verdicts::Different);
        let kept = old.clauses.keys().map(|old| format!("same {}", usize::from(old)));
        let fresh = (old.clauses.len()..new.clauses.len()).map(|_| "new".to_owned());
        prop_assert_eq!(described(&pairing), crate::base::phrase::list(kept.chain(fresh)));
    }
}
