use super::*;

/// Each result is `classname|name`.
fn results(cases: &[&str]) -> Vec<FullName> {
    let full = |case: &&str| {
        let (class, name) = case.split_once('|').unwrap();
        FullName { name: name.to_owned(), class: class.to_owned(), ..FullName::default() }
    };
    cases.iter().map(full).collect()
}

#[track_caller]
fn named(name: &str, cases: &[&str], expected: &[usize]) {
    assert_eq!(Names::new(&results(cases)).of_named(name), expected, "{name} among {cases:?}");
}

/// `path` is the suites and the name, parted by `/`.
#[track_caller]
fn declared(file: &str, path: &str, cases: &[&str], expected: &[usize]) {
    let mut suites: Vec<String> = path.split('/').map(str::to_owned).collect();
    let file = FilePath::new(file);
    let test = Test {
        name: suites.pop().unwrap(),
        alias: None,
        suites,
        is_reported_with_file: Language::of(&file).reports_file(&file),
        file,
        is_skipped: false,
    };
    assert_eq!(Names::new(&results(cases)).of_declared(&test), expected, "{path} among {cases:?}");
}

#[test]
fn a_name_may_have_its_suite_or_its_file_before_it() {
    let cases = ["tests.test_door.TestLid|test_fits", "tests.test_kiln|test_fits"];
    named(" test_fits ", &cases, &[0, 1]);
    named("tests/test_door.py::TestLid::test_fits", &cases, &[0]);
    named("tests.test_kiln.test_fits", &cases, &[1]);
    named("tests/test_oven.py::test_fits", &cases, &[]);
    named("DoorTest#locks", &["a.DoorTest|locks", "a.LidTest|locks"], &[0]);
}

// mustcov: tests result-must-not-count-test-whose-fe7b
#[test]
fn a_part_of_a_name_is_no_name() {
    named("locks", &["a|unlocks", "a|locks_twice", "a|door locks", "a|locks twice", "locks|other"], &[]);
    declared("a.js", "lid/locks", &["a|door locks", "a|lid never locks"], &[]);
}

#[test]
fn an_exact_name_wins_over_its_variants_but_subtests_always_count() {
    named("fits", &["a|fits[1]", "a|fits(int)[2]", "a|fits{int}[3]"], &[0, 1, 2]);
    named("fits", &["a|fits [slow]", "a|fits", "a|fits(again)"], &[1]);
    named("TestFits", &["a|TestFits", "a|TestFits/wide", "a|TestFitsToo"], &[0, 1]);
}

#[test]
fn tests_of_one_name_are_told_apart_by_their_file_and_suite() {
    let cases = ["shop|door::tests::locks", "shop|lid::tests::locks"];
    declared("src/lid.rs", "tests/locks", &cases, &[1]);
    declared("src/door/mod.rs", "tests/locks", &cases, &[0]);
    declared("src/kiln.rs", "tests/locks", &cases, &[]);
    declared("a.test.js", "lid/locks", &["a|door locks", "a|lid locks"], &[1]);
    declared("a.test.js", "lid/locks", &["a|door > locks", "a|lid > locks"], &[1]);
}

#[test]
fn a_namesake_in_a_nested_suite_is_another_test() {
    let cases = ["k.KilnTest|locks", "k.KilnTest$WhenHot|locks"];
    declared("KilnTest.java", "KilnTest/locks", &cases, &[0]);
    declared("KilnTest.java", "KilnTest/WhenHot/locks", &cases, &[1]);
    named("KilnTest#locks", &cases, &[0]);
    let cases = ["test_kiln|test_locks", "test_kiln.TestDoor|test_locks"];
    declared("test_kiln.py", "test_locks", &cases, &[0]);
    named("test_kiln.py::test_locks", &cases, &[0]);
}

#[test]
fn a_placeholder_stands_for_what_the_runner_fills_in() {
    declared("a.js", "fits %i pots", &["a|fits 1 pots", "a|fits 20 pots", "a|fits 3 lids"], &[0, 1]);
    declared("a.js", "fits ${size}", &["a|fits wide", "a|seals"], &[0]);
}
