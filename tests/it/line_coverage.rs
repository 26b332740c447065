//! `--coverage`: whether the code below an implementing citation ran.

use crate::evidence::with_evidence;
use crate::project::*;

/// The citations are on the lines 1, 8 and 13.
const CODE: &str = "\
# mustcov: implements WEDGED
@cached(
)
def wedge():
    return 1

def dry():
    # mustcov: implements DRY
    # A remark.
    return 2

# The limit.
# mustcov: implements LEAD
LIMIT = 0
def glaze(): return 3
";
const HITS: [(u32, u32); 7] = [(2, 1), (4, 1), (5, 0), (7, 1), (9, 0), (10, 5), (15, 0)];

fn cited() -> Project {
    let project = with_evidence("comments");
    let ids = ["wedged", "dry", "lead"].map(|words| (words.to_uppercase(), project.id(words)));
    project.write(
        "src/kiln/pots.py",
        ids.iter().fold(CODE.to_owned(), |code, (mark, id)| code.replace(mark, id)),
    );
    project.write(
        "src/test_pots.py",
        format!("# mustcov: tests {} {}\ndef test_a(): pass\n", ids[0].1, ids[1].1),
    );
    project.ok("accept --new");
    project.ok("update");
    project
}

fn lines(form: impl Fn(u32, u32) -> String) -> String {
    HITS.iter().map(|(line, hits)| form(*line, *hits)).collect()
}

fn lcov(path: &str) -> String {
    format!(
        "TN:\nSF:{path}\nFN:3,wedge\n{}end_of_record\n",
        lines(|line, hits| format!("DA:{line},{hits},a1\n"))
    )
}

fn executed(project: &Project, report: &str) -> Vec<String> {
    let clauses = list(&project.write("cov", report).json("report --coverage cov")["clauses"]);
    clauses.iter().map(|clause| text(&clause["evidence"][0]["executed"])).collect()
}

// mustcov: tests citation-must-be-executed-only-first-f1fd
#[test]
fn each_format_says_whether_the_code_below_a_citation_ran() {
    let cobertura = format!(
        "<coverage><sources><source>/ci/src</source></sources><class filename='kiln/pots.py'>{}</class></coverage>",
        lines(|line, hits| format!("<line number='{line}' hits='{hits}'/>"))
    );
    let jacoco = format!(
        "<!DOCTYPE report><report><package name='kiln'><class name='a'/><sourcefile name='pots.py'>{}</sourcefile></package></report>",
        lines(|line, hits| format!("<line nr='{line}' mi='1' ci='{hits}'/>"))
    );
    let project = cited();
    for report in [
        lcov("src/kiln/pots.py"),
        lcov("C:\\ci\\src\\kiln\\pots.py").replace('\n', "\r\n"),
        cobertura,
        jacoco,
    ] {
        assert_eq!(executed(&project, &report), ["false", "true", "null"], "{report}");
    }
    assert_holds(&project.exits(1, "check --coverage cov"), &["error[unexecuted-code]", "pots.py:1"]);
    assert_eq!(
        project.json("report --coverage cov")["standards"][0]["levels"]["must"]["enforced"],
        project.enforced() - 1
    );
    project.write("more", "SF:pots.py\nDA:5,1\nend_of_record\n").ok("check --coverage cov --coverage more");
}

// mustcov: tests measured-path-must-not-count-file-b79c
#[test]
fn a_measured_path_belongs_to_the_one_file_that_ends_most_like_it() {
    let project = cited();
    let other = "SF:/venv/shop/pots.py\nDA:5,1\nend_of_record\n";
    assert_eq!(executed(&project, &(lcov("/venv/kiln/pots.py") + other))[0], "false");
    project.write("tools/pots.py", "").write("src/tiles/pots.py", "").write("lib/shop/pots.py", "");
    for report in [
        lcov("/ci/tools/pots.py"),
        lcov("shop/pots.py"),
        lcov("pots.py"),
        lcov("/a/kiln/pots.py") + &lcov("/b/kiln/pots.py"),
    ] {
        project.write("cov", report).refuses("check --coverage cov", &["`cov` measures none of the files"]);
    }
}

// mustcov: tests coverage-malformed-must-be-refused-34d3
#[test]
fn a_report_that_is_malformed_or_of_other_files_is_refused() {
    let project = cited();
    let sound = lcov("src/kiln/pots.py");
    for (report, words) in [
        (&*sound.replace("end_of_record", ""), "ends before its last `end_of_record`"),
        (&sound.replace("DA:5,0", "DA:5,x"), "cov:6"),
        ("DA:1,1\n", "outside any file"),
        ("{\"files\": []}", "no line of LCOV"),
        ("<coverage><class filename='pots.py'>", "ends before its last element"),
        ("<testsuite/>", "starts with <testsuite>"),
        (&lcov("shop.py"), "it has shop.py"),
        ("", "it has no file"),
    ] {
        project.write("cov", report).refuses("check --coverage cov", &["`cov`", words]);
    }
}
