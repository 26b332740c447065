//! `init`

use crate::project::*;

#[test]
fn one_command_gives_a_passing_gate_with_a_ceiling() {
    let project = Project::empty();
    project.write("README.md", "You MUST read on.\n").write("STANDARD.md", STANDARD);
    assert_holds(&project.ok("init"), &["3 clauses", "`mustcov check` now passes", "`mustcov review`"]);
    project.ok("check");
    project.refuses("init", &["config already"]);
    project.append("STANDARD.md", "A kiln MUST cool.\n").ok("accept --new");
    assert_eq!(project.codes(), ["over-ceiling", "unreviewed-clauses"]);
}

#[test]
fn it_finds_a_folder_of_documents_the_decisions_and_the_registry() {
    let project = Project::empty();
    project
        .write("spec/a.md", STANDARD)
        .write("spec/more/b.md", "No rules.\n")
        .write("node_modules/x/SPEC.md", STANDARD);
    project
        .write("doc/adr/0001-a.md", "It MUST.\n\n| Clause | Ruling |\n|-|-|\n| lead | Keep |\n")
        .write("audit/catalogue.json", r#"{"checks": [{"id": "P1"}]}"#);
    assert_holds(
        &project.ok("init"),
        &[
            "3 clauses, 1 check, 1 decision",
            "generated/audit-master.md",
            "1 of `uncarried-ruling`, 1 of `unclear-status`",
        ],
    );
    assert_holds(&project.read("mustcov.toml"), &["path = \"spec/**/*.md\""]);
    project.ok("check");
}

#[test]
fn it_writes_nothing_unless_it_can_finish() {
    let project = Project::empty();
    project.refuses("init", &["found no document"]);
    project.refuses("init gone.md", &["`gone.md` matches no file"]);
    assert_holds(
        &project.write("a.md", "It MUST dry.\n\n```\nIt MUST cool.\n").exits(1, "init a.md"),
        &["unclosed-block"],
    );
    assert_eq!(project.files().len(), 1);
    project
        .write("a.md", STANDARD)
        .write("generated/standard-coverage.md", "Mine.\n")
        .refuses("init a.md", &["generated/standard-coverage.md", "hand-written", "move it away"]);
}

#[test]
fn it_carries_over_a_duvet_project() {
    let project = Project::empty();
    let config = "[[source]]\npattern = \"lib/*.py\"\ntype = \"test\"\ncomment-style = { meta = \"##=\", content = \"##%\" }\n\n[[source]]\npattern = \"gone/*\"\n\n\
                  [[specification]]\nsource = \"https://www.rfc-editor.org/rfc/rfc0\"\n\n[report.html]\nenabled = true\n";
    project.write(".duvet/config.toml", config).write(
        ".duvet/specifications/www.rfc-editor.org/rfc/rfc0.txt",
        "1.  Clay\n\n   Clay MUST rest.  It MAY\n   sour.\n",
    );
    project.write(
        ".duvet/todos/a.toml",
        "[[TODO]]\ntarget = \"https://tools.ietf.org/rfc/rfc0.txt#1\"\nquote = \"It MAY sour.\"\n",
    );
    project.write(
        "lib/a.py",
        "##= https://www.rfc-editor.org/rfc/rfc0#section-1\n##% Clay MUST rest.\ndef test_rests(): pass\n",
    );
    assert_holds(&project.ok("init"), &["2 annotations", "left out `gone/*`"]);
    assert_eq!(column(&project.json("check --release")["findings"], "code"), ["unconfirmed"]);
    assert_eq!(project.dispositions(), ["tested", "gap"]);
}

// mustcov: tests init-must-name-what-it-saw-a46f
#[test]
fn it_names_what_it_leaves_out() {
    let project = Project::empty();
    project.write("STANDARD.md", format!("{STANDARD}\n## A kiln MUST cool\n\nIt shall cool slowly.\n"));
    project.write("docs/api.rst", "A call MUST end.\n").write("docs/tour.md", "Welcome.\n");
    project.write("LICENSE.txt", "You shall keep this notice.\n");
    for folder in ["a", "b"] {
        project.write(&format!("{folder}/catalogue.json"), r#"{"checks": [{"id": "P1"}]}"#);
        project.write(&format!("{folder}/adr/0001-clay.md"), "# Clay\n");
    }
    let said = project.ok("init");
    assert_holds(
        &said,
        &[
            "left out `docs/api.rst` (1 clause);",
            "`STANDARD.md` (1 keyword); to track them, give the standard `include = [\"heading\"]`",
            "stands in `STANDARD.md` (1 time);",
            "the checks in `b/catalogue.json`;",
            "the decisions in `b/adr`;",
        ],
    );
    assert_eq!(said.matches("note:").count(), 5, "{said}");
}

// mustcov: tests init-must-name-what-it-saw-a46f
#[test]
fn it_says_why_it_found_no_standard() {
    let project = Project::empty();
    project.write("spec.md", "A kiln shall cool.\n").write("rules.md", "# A pot MUST dry\n");
    project.refuses(
        "init",
        &["`rules.md` (1 keyword)", "`spec.md` (1 time)", "--keywords MUST,SHALL,REQUIRED,shall"],
    );
    assert!(!project.ok("init --keywords MUST,SHALL,REQUIRED,shall").contains("lower-case"));
}

// mustcov: tests init-must-point-out-version-history-0bdc
#[test]
fn a_version_history_gets_an_exclusion_to_uncomment() {
    let histories = [
        "## Revision history\n\nLids MUST fit from now on.\n",
        "## Status\n\n> v1.2: lids MUST fit from now on.\n",
    ];
    for history in histories {
        let project = Project::empty();
        project.write("STANDARD.md", format!("# Pots\n\n{history}\n## Rules\n\nA pot MUST dry.\n"));
        assert_holds(&project.ok("init"), &["looks like a version history has 1 clause", "STANDARD.md:5"]);
        assert_eq!(project.clauses().len(), 2);
        let uncommented = ["[[standard.exclude]]", "reason =", "section =", "block =", "text ="]
            .iter()
            .fold(project.read("mustcov.toml"), |config, key| config.replacen(&format!("# {key}"), key, 1));
        project.write("mustcov.toml", uncommented).ok("accept --all --gate");
        assert_eq!(column(&project.json("list")["clauses"], "text"), ["A pot MUST dry."]);
    }
}

#[test]
fn a_historys_exclusion_spares_the_other_quotations() {
    let project = Project::empty();
    let standard = "# Pots\n\n> v1.2: lids MUST fit from now on.\n\n## Rules\n\n> A pot MUST dry.\n";
    project.write("STANDARD.md", standard).ok("init");
    let config = project.read("mustcov.toml");
    let uncommented = ["[[standard.exclude]]", "reason =", "section =", "block =", "text ="]
        .iter()
        .fold(config, |config, key| config.replacen(&format!("# {key}"), key, 1));
    project.write("mustcov.toml", uncommented).ok("accept --all --gate");
    assert_eq!(column(&project.json("list")["clauses"], "text"), ["A pot MUST dry."]);
}

// mustcov: tests init-must-take-tests-it-finds-94d7
#[test]
fn it_finds_the_tests_and_their_runner() {
    let vitest = ("package.json", r#"{"devDependencies": {"vitest": "3"}}"#);
    for (files, runner) in [
        (&[("tests/test_clay.py", "def test_wedged_clay(): pass\n")][..], "pytest"),
        (&[("src/clay.test.ts", "test('wedged clay', () => {});\n"), vitest], "vitest"),
        (&[("src/lib.rs", "#[test]\nfn wedged_clay() {}\n"), ("Cargo.toml", "")], "nextest"),
        (&[("pot/clay_test.go", "func TestWedgedClay(t *testing.T) {}\n"), ("go.mod", "")], "gotestsum"),
    ] {
        let project = Project::empty();
        for (name, text) in files {
            project.write(name, text);
        }
        assert_holds(&project.write("STANDARD.md", STANDARD).ok("init"), &["3 clauses, 1 test"]);
        assert_holds(&project.read("mustcov.toml"), &["\n[[tests]]", runner]);
        assert_eq!(project.json("suggest clay")["suggestions"][0]["candidates"][0]["file"], files[0].0);
    }
}

#[test]
fn it_finds_the_specifications_that_agents_keep() {
    for (file, text) in [
        ("openspec/specs/lids/spec.md", "### Requirement: Fit\n\nThe lid SHALL fit.\n"),
        (".kiro/specs/lids/requirements.md", "1. WHEN it is hot THEN the lid SHALL fit\n"),
        ("specs/001-lids/spec.md", "- **FR-001**: The lid MUST fit.\n"),
    ] {
        let project = Project::empty();
        project.write(".specify/memory/notes.md", "").write(file, text).ok("init");
        assert_eq!(column(&project.json("list")["clauses"], "file"), [file]);
    }
}

#[test]
fn neither_brackets_in_a_folders_name_nor_an_empty_adr_dir_mislead_it() {
    let project = Project::empty();
    project.write("docs/[v1]/a.md", "It MUST dry.\n").write("docs/[v1]/b.md", "It MUST cool.\n");
    project.write(".adr-dir", "").write("doc/adr/0001-a.md", "# 1. A\n\n## Status\n\nAccepted\n");
    assert_holds(&project.ok("init"), &["2 clauses", "1 decision"]);
}

#[cfg(unix)]
#[test]
fn a_new_check_goes_into_a_pack_behind_a_link() {
    let project = Project::watched("It MUST dry.\n");
    project.ok("new pack glaze");
    project.configure("[[registry]]\nkind = 'packs'\npath = 'packs'");
    std::fs::rename(project.path("packs/glaze"), project.path("kept")).unwrap();
    std::os::unix::fs::symlink("../kept", project.path("packs/glaze")).unwrap();
    assert_holds(&project.ok("new check glaze/tin --title Tin"), &["`--title` is only for"]);
    assert_holds(&project.read("kept/pack.json"), &["glaze/tin"]);
}

// mustcov: tests init-must-lower-no-finding-level-3c98
#[test]
fn it_gives_the_faults_that_it_meets_a_ceiling() {
    let project = Project::empty();
    let cite = |kind: &str, words: &str| format!("//= STANDARD.md#2-glaze\n//= type={kind}\n//# {words}\n\n");
    let broken = cite("implementation", "Nothing like this.");
    project.write(
        "src/a.rs",
        broken.clone() + &cite("implementation", "Glaze MUST") + &cite("exception", "Glaze MUST"),
    );
    project.write("STANDARD.md", STANDARD).ok("init");
    let config = project.read("mustcov.toml");
    assert!(
        config.contains("broken-annotation = 1, conflicting-evidence = 1") && !config.contains("[findings]")
    );
    project.ok("check");
    project.ok("set clay --disposition gap --note None.");
    assert_holds(&project.ok("accept --gate"), &["`unreviewed` from 2 to 1"]);
    assert_holds(&project.write("src/b.rs", broken).exits(1, "check"), &["error[broken-annotation]"]);
}
