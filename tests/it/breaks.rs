//! `[[tests]]`, `check --run`, and `prove` on breaks. The tests are shell scripts, which a small script runs.

use std::os::unix::fs::symlink;
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};

use crate::evidence::with_evidence;
use crate::project::*;

const CODE: &str = "src/pots.sh";
const RUNNER: &str = r#"out=$1; shift
echo "$* $(tr '\n' ' ' <src/pots.sh)" >>"$LOG"
for file; do
  sh -n src/pots.sh || exit 3
  said=$(sh "$file") && failure= || failure="<failure message='$said'/>"
  cases="$cases<testcase name='$file'>$failure</testcase>"
done
echo "<testsuite>$cases</testsuite>" >"$out"
"#;

/// The test of `dry` is sound, and that of `lead` asserts too little. A third is cited by no clause.
fn project() -> Project {
    let project = with_evidence("comments");
    let test =
        |words, body| format!("#!/bin/sh\n# mustcov: tests {}\n. ./{CODE}\n{body}\n", project.id(words));
    project.write("src/dry_test.sh", test("dry", "echo \"$days days\"; test $days = 2"));
    project.write("src/lead_test.sh", test("lead", "test -n \"$lead\""));
    project
        .write("src/other_test.sh", "#!/bin/sh\nfalse\n")
        .write(CODE, "days=2\nlead=0\nlit=1\n")
        .write("run", RUNNER);
    let log = project.path("../log");
    project.configure(&format!(
        "[[tests]]\nrun = ['sh', 'run', '{{results}}', '{{files}}']\nenv = {{ LOG = {log:?} }}"
    ));
    project.ok("accept --new");
    project.ok("update");
    project
}

fn with_break<'a>(project: &'a Project, words: &str, edit: &str) -> &'a Project {
    project.ok(&format!("set {} --amend --break {CODE} {edit}", project.id(words)));
    project
}

/// Each break's result, with its reason if it has one.
fn proved(project: &Project) -> Vec<String> {
    let breaks = list(&project.json("prove --only breaks")["breaks"]);
    let line = |proof: &serde_json::Value| match proof["reason"].as_str() {
        Some(reason) => format!("{}: {reason}", text(&proof["result"])),
        None => text(&proof["result"]),
    };
    breaks.iter().map(line).collect()
}

// mustcov: tests check-run-must-give-runner-tests-e2a7
#[test]
fn the_gate_runs_the_tests_that_clauses_rely_on_and_only_if_it_is_asked_to() {
    let project = project();
    project.ok("check");
    assert!(!project.path("../log").exists());
    assert_holds(&project.ok("check --run"), &["2 of 2 tested clauses have a passing test"]);
    assert_holds(
        &project.edit(CODE, "days=2", "days=1").exits(1, "check --run"),
        &["error[failing-test]", "1 days"],
    );
    assert!(project.read("../log").starts_with("src/dry_test.sh src/lead_test.sh days=2"));

    let by_name = "[[tests]]\npath = 'src/lead*'\nrun = ['sh', 'names', '{tests}', '-t={tests}']\nresults = 'r.xml'\n[[tests]]";
    project.write(
        "names",
        "echo \"<testsuite><testcase name='$1'><failure message='$2'/></testcase></testsuite>\" >r.xml",
    );
    assert_holds(
        &project.edit("mustcov.toml", "[[tests]]", by_name).exits(1, "check --run"),
        &["1 days", "-t=lead_test"],
    );
}

// mustcov: tests failed-test-must-not-give-result-97a2
#[test]
fn a_runner_that_gives_no_whole_answer_gives_none() {
    for (then, cause) in [
        ("sleep 60", "was ended after its timeout of 1 s"),
        ("kill -9 $$", "crashed"),
        ("exit 139", "crashed"),
        ("exit 1", "exited with 1, although its results hold no failure"),
        ("rm $out", "exited with 0, and wrote no results"),
        ("echo '<testsuite>' >$out", "is no JUnit XML"),
    ] {
        let project = project();
        with_break(&project, "dry", "days=2 days=1").configure(if then == "sleep 60" {
            "timeout = 1"
        } else {
            ""
        });
        project.append("run", &format!("echo Oh.\nif grep -q days=1 {CODE}; then {then}; fi\n"));
        if then == "exit 1" {
            project.edit("run", "<failure", "<property");
        }
        let [result] = &proved(&project)[..] else { panic!("not one break") };
        assert!(result.starts_with("error: with") && result.contains(cause), "{result}");
        assert_holds(
            &project.edit(CODE, "days=2", "days=1").exits(2, "check --run"),
            &["mustcov.toml:", cause, "Oh."],
        );
    }
}

// mustcov: tests runner-started-must-not-count-250b
#[test]
fn old_results_are_removed_and_nothing_else_is() {
    let project = project();
    project
        .edit("mustcov.toml", "'{results}'", "'r/a.xml'")
        .configure("results = 'r'")
        .write("r/notes.xml", "<notes/>");
    project.ok("check --run");
    assert_holds(&project.write("run", "").exits(2, "check --run"), &["holds no test case"]);
    assert_eq!(project.read("r/notes.xml"), "<notes/>");
    project
        .edit("mustcov.toml", "results = 'r'", "")
        .refuses("check", &["nothing says where this runner writes"]);
}

// mustcov: tests break-must-be-tried-alone-equal-2230 prove-must-count-tested-clause-proved-846d
#[test]
fn a_break_tells_a_test_from_its_likeness() {
    let project = project();
    with_break(with_break(&project, "dry", "days=2 days=1"), "lead", "lead=0 lead=1");
    with_break(with_break(&project, "lead", "days=2 days=1"), "lead", "lead=0 lead=");
    assert_data_eq!(
        project.run("prove --only breaks").stdout.split_once("\n\n  proved").unwrap().1,
        str![[r#"
  pot-must-dry-under-plastic-two-a803: `days=2` → `days=1` in src/pots.sh
          the test `dry_test` failed, as `src/dry_test.sh`:
          1 days
  silent  glaze-must-be-free-lead-7273: `lead=0` → `lead=1` in src/pots.sh
  silent  glaze-must-be-free-lead-7273: `days=2` → `days=1` in src/pots.sh
  proved  glaze-must-be-free-lead-7273: `lead=0` → `lead=` in src/pots.sh
          the test `lead_test` failed, as `src/lead_test.sh`

1 of 2 tested clauses is proved.
2 of 4 breaks are proved, 2 failed.

"#]]
    );
    assert_data_eq!(
        project.read("../log"),
        str![[r#"
src/dry_test.sh src/lead_test.sh days=2 lead=0 lit=1 
src/lead_test.sh days=2 lead=0 lit=1 
src/dry_test.sh src/lead_test.sh days=1 lead=0 lit=1 
src/dry_test.sh src/lead_test.sh )]} "mustcov has put this here, to see whether the tests notice 
src/lead_test.sh days=2 lead=1 lit=1 
src/lead_test.sh )]} "mustcov has put this here, to see whether the tests notice 
src/lead_test.sh days=2 lead= lit=1 

"#]]
    );
    project.ok(&format!("prove --clause {}", project.id("dry")));
    assert_eq!(project.dispositions(), ["unreviewed", "tested", "tested"]);
}

// mustcov: tests break-must-be-proved-only-one-f8ab
#[test]
fn only_the_failure_of_a_test_that_had_passed_is_a_proof() {
    let result = |prepare: &dyn Fn(&Project) -> &Project| {
        proved(prepare(with_break(&project(), "dry", "days=2 days=1"))).concat() + "\n"
    };
    let results = [
        result(&|project| project),
        result(&|project| project.edit("src/dry_test.sh", "test $days = 2", "false")),
        result(&|project| project.edit("mustcov.ledger.toml", "days=1", "days=(")),
        result(&|project| project.edit("run", "message='", "message='failed on setup ")),
        result(&|project| project.edit("run", "name='$file'", "name='${failure:+un}$file'")),
        result(&|project| project.edit(CODE, "days=2", "days='2'")),
        result(&|project| project.edit("mustcov.toml", "'sh'", "'no-such-shell'")),
        result(&|project| project.configure("path = 'elsewhere'")),
    ];
    assert_data_eq!(
        results.concat(),
        str![[r#"
proved
error: without the break, the test `dry_test` failed, as `src/dry_test.sh`
error: with the break, `sh run` exited with 3, and wrote no results
error: with the break, the test `dry_test` did not pass: `src/dry_test.sh` failed, which may be its own or part of it
error: with the break, the test `dry_test` did not pass: `unsrc/dry_test.sh` failed, which may be its own or part of it
error: it finds nothing to replace
not-run: `no-such-shell` is not installed
not-run: no `[[tests]]` runs src/dry_test.sh

"#]]
    );
}

// mustcov: tests file-garbage-must-not-be-called-c42c
#[test]
fn tests_that_load_the_users_own_code_are_not_called_silent() {
    let project = project();
    with_break(&project, "dry", "days=2 days=1").edit(
        "run",
        "out=",
        &format!("cd {:?}; out=", project.path("")),
    );
    assert_eq!(
        proved(&project),
        ["error: the tests pass even when src/pots.sh is garbage, so they do not run the copy of it"]
    );
}

// mustcov: tests prove-must-not-change-file-project-b31f
#[test]
fn the_project_stays_as_it_was_however_a_proof_ends() {
    for signal in [Signal::INT, Signal::KILL] {
        let project = project();
        with_break(&project, "dry", "days=2 days=1");
        project
            .append("run", &format!("if grep -q days=1 {CODE} && mkdir \"$LOG.broken\"; then sleep 5; fi\n"));
        let before = files_in(&project.path(""));
        let mut child =
            project.command("prove --only breaks").stderr(std::process::Stdio::null()).spawn().unwrap();
        let pause = Duration::from_millis(10);
        let mut looks = 0..PATIENCE.as_millis() / pause.as_millis();
        while !project.path("../log.broken").exists() && looks.next().is_some() {
            thread::sleep(pause);
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert!(!child.wait().unwrap().success());
        assert!(files_in(&project.path("")) == before);
        assert_eq!(proved(&project), ["proved"]);
    }
}

// mustcov: tests scratch-copy-must-follow-work-tree-bbcf cargo-must-not-build-scratch-copy-f772
#[test]
fn with_git_the_copy_has_the_work_tree_as_it_is_and_what_was_built() {
    let project = project();
    project
        .write(".gitignore", "*.log\n")
        .write("kept.log", "")
        .write("ignored.log", "")
        .write("gone", "")
        .write("note", "a");
    project.git("init --quiet");
    project.git("add --force kept.log");
    let look = "echo $(ls *.log gone built) $(cat note) ${CARGO_TARGET_DIR#$PWD} >>\"$LOG.seen\"; touch built; echo b >note\n";
    with_break(&project, "dry", "days=2 days=1").append("run", look);
    let prove = || {
        Run::of(project.command("prove --only breaks").env("CARGO_TARGET_DIR", project.path("target"))).code
    };
    assert_eq!(prove(), 0);
    fs::remove_file(project.path("gone")).unwrap();
    project.write("note", "c");
    assert_eq!(prove(), 0);
    assert_data_eq!(
        project.read("../log.seen"),
        str![[r#"
gone kept.log a /target
built gone kept.log a /target
built kept.log c /target
built kept.log c /target

"#]]
    );
    let inside = Run::of(project.command("prove").env("MUSTCOV_CACHE", project.path("cache")));
    assert!(inside.code == 2 && inside.stderr.contains("is within the work tree"), "{}", inside.stderr);
}

// mustcov: tests scratch-copy-must-have-later-second-d06c
#[test]
fn a_cache_that_goes_by_the_second_misses_no_version() {
    let project = project();
    with_break(with_break(&project, "dry", "days=2 days=1"), "dry", "days=2 days=3");
    with_break(&project, "dry", "days=2 days=4")
        .append("run", &format!("date -r {CODE} +%s >>\"$LOG.times\"\n"));
    assert_eq!(proved(&project), ["proved"; 3]);
    let seconds =
        Vec::from_iter(project.read("../log.times").lines().map(|line| line.parse::<u64>().unwrap()));
    assert!(seconds.len() == 4 && seconds.is_sorted_by(|earlier, later| earlier < later), "{seconds:?}");
}

// mustcov: tests work-tree-must-lead-into-scratch-62c3
#[test]
fn a_workspaces_packages_are_those_of_the_copy() {
    let project = project();
    project
        .write(".gitignore", "modules\n")
        .write("app/modules/other/load.sh", ". ./app/modules/@own/pots/pots.sh\n");
    fs::create_dir(project.path("app/modules/@own")).unwrap();
    symlink("../../../src", project.path("app/modules/@own/pots")).unwrap();
    project.edit("src/dry_test.sh", CODE, "app/modules/other/load.sh").ok("accept dry_test");
    assert!(proved(with_break(&project, "dry", "days=2 days=1"))[0].starts_with("error: without the break"));
    let before = files_in(&project.configure("link = ['*/modules']").path(""));
    assert_eq!(proved(&project), ["proved"]);
    assert!(files_in(&project.path("")) == before);

    // What was a link in the copy is a file now, and must not be written through.
    project.edit("mustcov.toml", "link = ['*/modules']", "").write(".gitignore", "");
    project.ok(&format!(
        "set {} --amend --break app/modules/other/load.sh '. ./' 'days=1 #'",
        project.id("dry")
    ));
    let before = files_in(&project.path(""));
    assert_eq!(proved(&project), ["proved"; 2]);
    assert!(files_in(&project.path("")) == before);
}

// mustcov: tests outside-project-must-be-refused-2cbc
#[test]
fn a_break_has_to_fit_the_implementation() {
    let project = project();
    let rust = "fn wedge() -> u8 { 1 }\nmod tests {\n    const TWO: u8 = 2;\n    #[test]\n    fn wedges() { wedge(); }\n}\n";
    project.write("src/clay.rs", rust).write("../outside.sh", "days=2").write("tests/setup.sh", "days=2");
    let set = |edit: &str| format!("set {} --amend --break {edit}", project.id("dry"));
    for (edit, cause) in [
        ("src/pots.sh days=3 days=1", "finds nothing to replace"),
        ("src/pots.sh '' days=1", "finds nothing to replace"),
        ("src/pots.sh = -", "more than once, from line 1 to line 3"),
        ("src/pots.sh days days", "changes nothing"),
        ("src/dry_test.sh '= 2' '= 1'", "edits a test"),
        ("src/clay.rs '= 2' '= 1'", "edits a test"),
        ("tests/setup.sh days=2 days=1", "edits a test"),
        ("../outside.sh days=2 days=1", "names no text file of the project"),
    ] {
        project.refuses(&set(edit), &[cause]);
    }
    project.ok(&set("src/clay.rs '{ 1 }' '{ -1 }'"));
    project
        .write(CODE, "\u{FEFF}# \r\ndays=2\r\nlead=0\r\n")
        .ok(&set("src/pots.sh 'days=2\nlead' \"days='1'\nlead\""));
    assert_eq!(project.codes(), NONE);
    assert_eq!(project.edit(CODE, "days=2", "days=3").codes(), ["stale-break"]);
    assert_holds(
        &project.ok(&(set("src/pots.sh days=3 days=1") + " --no-breaks")),
        &["with 1 break; that drops the break"],
    );
}

// mustcov: tests pages-reports-must-show-clause-breaks-c2cd
#[test]
fn breaks_come_from_a_sheet_and_stay_text_wherever_they_are_shown() {
    let project = project();
    let id = project.id("dry");
    project.write(
        "v.csv",
        format!("id,Break file,break-find,break-replace\n{id},{CODE},=2,\"=`<b>` \"\n{id},{CODE},lit=1,-\n"),
    );
    project.ok("set --from v.csv");
    assert_eq!(column(&project.clause("dry")["breaks"], "replace"), ["=`<b>` ", "-"]);
    project.ok("update");
    assert_holds(
        &project.read("generated/standard-coverage.md"),
        &["Break: in `src/pots.sh`, `=2` becomes `` =`<b>`"],
    );
    assert_holds(&project.ok("report --format html"), &["<ins><code class=\"edit\">=`&lt;b&gt;` </code>"]);
    assert_holds(&project.ok(&format!("show {id}")), &["`lit=1` → `-` in src/pots.sh"]);
    project.ok("report -o own.csv");
    assert_holds(&project.read("own.csv"), &[",src/pots.sh,'=2,'=`<b>` ,"]);
    project.ok(&format!("set {id} --amend --no-breaks --note Later."));
    project.ok("set --from own.csv");
    assert_eq!(list(&project.clause("dry")["breaks"]).len(), 0);
}

#[test]
fn an_edit_of_the_project_during_a_proof_does_not_reach_the_copy() {
    let project = project();
    with_break(&project, "dry", "days=2 days=1").write("src/glaze.sh", "tin=1\n");
    project.ok(&format!("set {} --amend --break src/glaze.sh tin=1 tin=2", project.id("dry")));
    project.append("run", &format!("echo days=9 >{:?}\n", project.path(CODE)));
    assert!(proved(&project)[1].starts_with("error: the tests pass even when src/glaze.sh is garbage"));
}

#[test]
fn a_runners_results_are_only_of_its_own_files() {
    let project = project();
    project.write("src/twin/dry_test.sh", "#!/bin/sh\n").edit("run", "name='$file'", "name='${file##*/}'");
    assert_holds(
        &project.exits(1, "check --run"),
        &["may as well be that of a test in src/twin/dry_test.sh"],
    );
    project.configure("path = 'src/*'").ok("check --run");
}

#[test]
fn with_nothing_to_try_a_proof_passes_only_if_it_is_told_to() {
    let project = Project::watched(STANDARD);
    assert_holds(&project.exits(1, "prove"), &["error[nothing-ran]"]);
    project.ok("prove --if-present");
    project.ok("check --run");
}

#[test]
fn a_run_that_could_start_no_test_confirms_none() {
    let project = project();
    let config = project.read("mustcov.toml");
    project.write("mustcov.toml", config.split("\n[[tests]]").next().unwrap());
    assert_holds(&project.exits(1, "check --run"), &["error[unconfirmed]", "`[[tests]]`"]);
}

#[test]
fn a_long_break_is_shown_where_it_differs_and_a_row_with_only_a_break_clears_nothing() {
    let project = project();
    let (id, start) = (project.id("dry"), "x".repeat(100));
    project.write(CODE, format!("a={start}1\n  b=2\n")).ok(&format!("set {id} --amend --note Kept."));
    project.write(
        "v.csv",
        format!("id,note,break-file,break-find,break-replace\n{id},,{CODE},\"{start}1\n  b\",{start}3\n"),
    );
    project.ok("set --from v.csv");
    assert_holds(&project.ok(&format!("show {id}")), &["Kept.", "xx1 ⏎ b` → `…xx", "xx3` in"]);
}
