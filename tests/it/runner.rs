//! `prove` and `audit`, with small scripts for tools.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::{env, fs};

use crate::project::*;

/// P1 and P2 share a tool, which is this script. A fixture with a crack is a violation.
pub fn with_tool(script: &str, settings: &str) -> Project {
    let project = Project::pottery();
    project.write(
        "catalogue.json",
        r#"{"checks": [{"id": "P1", "tool": "t", "rule": "R1"}, {"id": "P2", "tool": "t", "rule": "R2"}]}"#,
    );
    project
        .edit("mustcov.toml", "\"catalogue.json\"", "\"catalogue.json\"\nfixtures = \"cases\"")
        .configure(&format!("[tools.t]\n{settings}"));
    project.write("cases/P1/positive/pot.txt", "crack\n").write("cases/P1/negative/pot.txt", "whole\n");
    script_at(&project, "tool", script);
    // Some tests want a config that is refused, so this may be too.
    project.run("accept P1");
    project
}

pub fn script_at(project: &Project, name: &str, script: &str) {
    // Written by another process, since a file that this one holds open while it forks cannot be run.
    let mut write = command("sh", &project.path(""));
    assert!(
        write
            .args(["-c", "printf '#!/bin/sh\\n%s\\n' \"$1\" > \"$0\"", name, script])
            .status()
            .unwrap()
            .success()
    );
    fs::set_permissions(project.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

fn proof(script: &str, settings: &str) -> String {
    text(
        &with_tool(script, &format!("run = [\"./tool\"]\n{settings}")).json("prove --check P1")["proofs"][0]
            ["result"],
    )
}

#[test]
fn a_check_is_proved_by_each_kind_of_output() {
    let sarif = r#"r=''; grep -q crack pot.txt && r='{"ruleId":"R1","message":{"text":"m"}}'; echo "{\"runs\":[{\"results\":[$r]}]}""#;
    assert_eq!(proof("! grep -q crack pot.txt", ""), "proved");
    assert_eq!(proof(sarif, "output = \"sarif\""), "proved");
    assert_eq!(
        proof("grep -n crack pot.txt; exit 0", "output = \"pattern\"\npattern = '^(?<line>\\d+):'"),
        "proved"
    );
    assert_eq!(
        proof("grep -q crack pot.txt && echo '- **FINDING:** `P1`'; exit 0", "output = \"finding-blocks\""),
        "proved"
    );
    assert_eq!(proof("echo 'FINDING: P2'", "output = \"finding-blocks\""), "silent");
    assert_eq!(proof("exit 1", ""), "noisy");
}

// mustcov: tests prints-nonsense-must-not-count-pass-22d6
#[test]
fn a_broken_tool_is_never_a_pass() {
    for (script, settings) in [
        ("exit 2", ""),
        ("kill -9 $$", ""),
        ("echo 'FINDING: P2'; exit 139", "output = \"finding-blocks\""),
        ("echo 'Error: try later'", "output = \"finding-blocks\""),
        ("echo 'FINDING: P2'; echo 'error: crashed'; exit 1", "output = \"finding-blocks\""),
        ("echo nonsense", "output = \"sarif\""),
        ("echo '{\"runs\":[{}]}'", "output = \"sarif\""),
        ("echo nonsense; exit 1", "output = \"finding-blocks\""),
        ("head -c 40000000 /dev/zero", "output = \"finding-blocks\""),
    ] {
        assert_eq!(proof(script, settings), "error", "{script}");
    }
    let project = with_tool("", "run = [\"no-such-program\"]");
    assert_holds(&project.exits(1, "prove"), &["not installed", "nothing-ran"]);
    project.exits(1, "audit cases/P1/negative");
}

// mustcov: tests level-error-must-make-tool-answer-e4d3
#[test]
fn a_tool_that_gives_up_on_a_file_says_which() {
    let notification = r#"{"level": "error", "message": {"text": "No parse."},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": "a.py"}}}]}"#;
    let invocation =
        format!(r#"{{"executionSuccessful": true, "toolExecutionNotifications": [{notification}]}}"#);
    let log = format!(r#"{{"runs": [{{"results": [], "invocations": [{invocation}]}}]}}"#);
    let project = with_tool(&format!("echo '{log}'"), "run = [\"./tool\"]\noutput = \"sarif\"");
    assert_eq!(
        project.json("audit cases")["results"][0]["reason"],
        "`t` reported an error at a.py: No parse."
    );
    project.exits(1, "audit cases");
}

// mustcov: tests leave-out-must-be-error-fa31
#[test]
fn only_a_listed_exit_code_is_an_answer() {
    let finds = |code| format!("grep -q crack pot.txt || exit 0; echo 'FINDING: P1'; exit {code}");
    for (code, settings, result) in [
        (2, "output = 'finding-blocks'", "proved"),
        (2, "output = 'finding-blocks'\nexits = [0, 1]", "error"),
        (183, "output = 'finding-blocks'\nexits = [0, 183]", "proved"),
        (3, "exits = [0, 3]", "proved"),
        (1, "exits = [0, 3]", "error"),
    ] {
        assert_eq!(proof(&finds(code), settings), result, "{code} with {settings}");
    }
    assert_eq!(proof("exit 1", "output = 'finding-blocks'\nexits = [0, 1]"), "error");
    with_tool("", "run = ['./tool']\nexits = [1]").refuses("check", &["mustcov.toml:", "`exits` lacks 0"]);
}

// mustcov: tests audit-release-must-fail-check-applies-46ac
#[test]
fn an_audit_needs_every_check_that_applies() {
    let project = with_tool(
        "! grep -qs crack pot.txt",
        "run = ['./tool', '{rule}']\n[tools.absent]\nrun = ['no-such-program']",
    );
    project.ok("audit cases --release");
    project.edit("catalogue.json", r#""t", "rule": "R2""#, r#""absent""#);
    assert_holds(&project.exits(1, "audit cases"), &["error[not-run]", "P2"]);
    project.edit("catalogue.json", r#""absent""#, r#""absent", "applies_when": ["has_iac"]"#);
    project.ok("audit cases --release");
}

// mustcov: tests prove-audit-must-fail-ledger-cites-f49c
#[test]
fn a_run_needs_every_check_that_is_cited() {
    let project = with_tool("! grep -q crack pot.txt", "run = ['./tool']");
    project.ok(&format!("set {} --disposition checked --check P2", project.id("lead")));
    project.write("catalogue.json", r#"{"checks": [{"id": "P1", "tool": "t"}]}"#);
    for command in ["prove", "audit cases/P1/negative"] {
        assert_holds(&project.exits(1, command), &["error[unknown-check]", "`P2`"]);
    }
}

// mustcov: tests prove-audit-must-count-checks-failed-f5e0
#[test]
fn the_last_line_counts_a_failed_check_that_no_clause_cites() {
    let project = with_tool("test $1 = R1 -a ! -f pot.txt", "run = ['./tool', '{rule}']");
    let last = |line| project.run(line).stdout.lines().next_back().unwrap().to_owned();
    assert_eq!(last("audit cases"), "1 of 2 checks failed.");
    assert_eq!(last("prove"), "0 of 2 checks are proved, 1 failed, 1 did not run.");
    script_at(&project, "tool", "exit 2");
    assert_eq!(last("audit cases"), "0 of 2 checks failed, 2 gave an error.");
}

#[test]
fn prove_gives_the_share_of_clauses_and_needs_every_check() {
    let project = with_tool("! grep -q crack pot.txt", "run = [\"./tool\"]");
    project.append("STANDARD.md", "An unmapped kiln MUST cool.\n");
    let ending = "3 of 3 checked clauses are proved.\n1 of 2 checks is proved, 0 failed, 1 did not run.\n";
    assert!(project.exits(1, "prove").ends_with(ending));
    project.configure("[gate]\nmax = { not-run = 1 }").ok("prove");
    project.exits(1, "prove --release");
}

/// A script that starts `child`, notes the process id, does `meanwhile`, and waits.
fn waiting_for(child: &str, meanwhile: &str) -> String {
    format!("{child} & echo $! > \"$(dirname \"$0\")/pid\"\n{meanwhile}\nwait")
}

#[track_caller]
fn assert_child_has_ended(project: &Project) {
    let stat = format!("/proc/{}/stat", project.read("pid").trim());
    // A killed process takes a moment to end. In a container it may then linger as a zombie.
    for _ in 0..200 {
        if fs::read_to_string(&stat).map_or(true, |state| state.contains(") Z ")) {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    panic!("the child lives on: {stat}");
}

// mustcov: tests timeout-must-end-tool-children-too-df0d
#[test]
fn a_timeout_ends_the_children_too() {
    // `timeout` starts a process group of its own.
    for child in ["sleep 60", "timeout 60 sleep 60"] {
        let project = with_tool(&waiting_for(child, ""), "run = [\"./tool\"]\ntimeout = 1");
        assert_holds(&project.exits(1, "prove --check P1"), &["timeout of 1 s"]);
        assert_child_has_ended(&project);
    }
}

#[test]
fn a_signal_ends_the_tools_and_removes_their_folders() {
    for signal in ["INT", "TERM", "HUP"] {
        let script = waiting_for("sleep 60", &format!("kill -{signal} $PPID"));
        let project = with_tool(&script, "run = [\"./tool\"]");
        // So many files are read by a pool of threads, any of which may take the signal.
        project.configure("[[evidence]]\nkind = \"comments\"\npath = \"many/*\"");
        for number in 0..300 {
            project.write(&format!("many/{number}.rs"), "");
        }
        fs::create_dir(project.path("tmp")).unwrap();
        let run = Run::of(project.command("prove --check P1").env("TMPDIR", project.path("tmp")));
        assert_eq!(run.code, 2, "{signal}");
        assert_holds(&run.stderr, &["interrupted"]);
        assert_child_has_ended(&project);
        assert_eq!(fs::read_dir(project.path("tmp")).unwrap().count(), 0);
    }
}

// mustcov: tests signal-must-end-process-it-does-16b8
#[test]
fn after_the_tools_a_signal_ends_the_process_again() {
    use std::os::unix::process::ExitStatusExt;

    const PROJECT: &str = "MUSTCOV_TEST_PROJECT";
    const SIGTERM: i32 = 15;
    if let Ok(folder) = env::var(PROJECT) {
        let _ = mustcov::run(["-C", &folder, "prove", "--check", "P1"]);
        return rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::TERM)
            .map(|()| std::thread::sleep(std::time::Duration::from_secs(30)))
            .unwrap();
    }
    // Handlers belong to a whole process, so this test runs again in one of its own.
    let project = with_tool("true", "run = [\"./tool\"]");
    let mut host = command(env::current_exe().unwrap().to_str().unwrap(), &project.path(""));
    host.args(["--exact", "runner::after_the_tools_a_signal_ends_the_process_again"]);
    assert_eq!(host.env(PROJECT, project.path("")).output().unwrap().status.signal(), Some(SIGTERM));
}

// mustcov: tests not-executable-must-not-hide-tool-caea
#[test]
fn a_tool_is_the_first_executable_in_an_absolute_part_of_the_path() {
    let project = with_tool("", "run = [\"probe\"]");
    project.write("plain/probe", "").write("real/keep", "").write("relative/keep", "");
    script_at(&project, "real/probe", "read word < pot.txt; test $word = whole");
    script_at(&project, "relative/probe", "exit 2");
    let prove_with = |folders: &[PathBuf]| {
        let path = env::join_paths(folders).unwrap();
        Run::of(project.command("prove --check P1").env("PATH", path)).stdout
    };
    let decoys = [PathBuf::from("relative"), project.path("plain")];
    assert_holds(&prove_with(&decoys), &["`probe` is not installed"]);
    assert_holds(&prove_with(&[&decoys[..], &[project.path("real")]].concat()), &["1 of 1 check is proved"]);
}

#[test]
fn an_empty_program_is_no_pass() {
    let project = with_tool("", "run = [\"./tool\"]");
    project.write("tool", "");
    assert_holds(&project.exits(1, "audit cases"), &["could not be run"]);
}

// mustcov: tests tool-must-be-started-without-shell-c314
#[test]
fn an_audit_runs_a_shared_tool_once_and_names_the_violated_clauses() {
    let script = "test -f pot.txt && echo 'pot.txt:1 R1 a crack' && exit; echo \"$@\" >> \"$(dirname \"$0\")/runs\"; echo 'a b.txt:4 R2 has lead'";
    let settings = "run = [\"./tool\", \"$HOME;\", \"{files}\"]\nfiles = \"*.txt\"\noutput = \"pattern\"\npattern = '^(?<file>.+):(?<line>\\d+) (?<rule>\\w+) (?<message>.*)'";
    let project = with_tool(script, settings);
    project.write("shop/-rf.txt", "").write("shop/a b.txt", "").write("shop/c.md", "");
    project.ok(&format!("set {} --disposition checked --check P2", project.id("lead")));
    assert_holds(
        &project.exits(1, "audit shop"),
        &["violated: Glaze MUST be free of lead.", "a b.txt:4", "1 violated, 2 met, 0 not known"],
    );
    assert_eq!(project.read("runs"), "$HOME; ./-rf.txt a b.txt\n");
    assert_holds(&project.exits(1, "audit shop --format sarif"), &["\"ruleId\": \"P2\"", "a%20b.txt"]);
    assert_eq!(column(&project.json("audit out")["results"], "status"), ["not-applicable"; 2]);
}

#[test]
fn a_violation_without_a_file_is_put_in_the_readme() {
    let project = with_tool("exit 1", "run = [\"./tool\"]");
    project.write("shop/Anvil.txt", "").write("shop/README.md", "");
    assert_holds(&project.exits(1, "audit shop --format sarif"), &["\"uri\": \"README.md\""]);
    assert_holds(&project.exits(1, "audit shop --format github"), &["::error file=README.md"]);
}

#[test]
fn conditions_and_fallbacks_decide_what_an_audit_runs() {
    let project = crate::registry::packs();
    let status = || text(&project.json("audit shop")["results"][0]["status"]);
    project.edit("packs/glaze/pack.json", "\"always\"", "\"has_iac\", \"glazed\"").edit(
        "packs/glaze/pack.json",
        "\"tool\": \"kit\"",
        "\"tool\": \"kit\", \"fallback\": \"llm\"",
    );
    project
        .configure("[conditions]\nglazed = [\"**/*.glaze\"]")
        .write("shop/a/b.glaze", "")
        .write("shop/k8s/a.yaml", "kind: Pod\n");
    assert_eq!(status(), "not-applicable");
    project.append("shop/k8s/a.yaml", "apiVersion: v1\n");
    assert_eq!(status(), "not-run");
    script_at(
        &project,
        "ask",
        "grep -q 'Look for lead' && printf 'FINDING: glaze/lead\\nfile: a/b.glaze:2\\nmessage: lead\\n'",
    );
    let result = &project
        .configure("[tools.llm]\nrun = [\"./ask\"]\noutput = \"finding-blocks\"")
        .json("audit shop")["results"][0];
    assert_eq!(
        [&result["status"], &result["severity"], &result["findings"][0]["file"]],
        ["fail", "high", "a/b.glaze"]
    );
    assert_eq!(project.json("prove")["proofs"][0]["result"], "not-run");
}

// mustcov: tests fixture-must-not-lead-outside-temporary-e2ce
#[test]
fn a_fixture_stays_inside_a_folder_that_is_removed() {
    let project = crate::registry::packs();
    project
        .edit("packs/glaze/checks.md", "`recipes/a.md`", "`../../a.md`")
        .configure("[tools.kit]\nrun = [\"./kit\"]")
        .write("tmp/keep", "");
    script_at(&project, "kit", "! grep -q lead a.md");
    let before = project.files();
    assert_eq!(Run::of(project.command("prove").env("TMPDIR", project.path("tmp"))).code, 0);
    assert!(project.files() == before && fs::read_dir(project.path("tmp")).unwrap().count() == 1);
}

// mustcov: tests check-must-not-write-file-start-281c
#[test]
fn check_starts_nothing_and_writes_nothing() {
    let project = with_tool("touch \"$(dirname \"$0\")/ran\"", "run = [\"./tool\"]");
    project.ok("update");
    let before = project.append(PAGE, "stale").files();
    project.exits(1, "check");
    assert!(project.files() == before && !project.path("ran").exists());
}
