//! Bad input gets a clear refusal, and nothing is lost.

use std::fs;
use std::process::Stdio;

use crate::project::*;

// mustcov: tests refusal-must-exit-2-name-file-a94c
#[test]
fn a_refusal_names_the_file_the_line_and_the_cause() {
    let project = Project::pottery();
    for (file, old, new, words) in [
        ("mustcov.toml", "output", "outptu", ["mustcov.toml:12", "did you mean `output`"]),
        ("ledger.toml", "format = 3", "format = 4\nlater = true", ["ledger.toml:3", "format = 4"]),
        ("ledger.toml", "format = 3", "format = 0", ["ledger.toml:3", "the first is 1"]),
        ("mustcov.toml", "STANDARD.md", "STANDART.md", ["mustcov.toml:4", "did you mean `STANDARD.md`"]),
        ("mustcov.toml", "standard-coverage", "standard-cover", ["mustcov.toml:11", "`standard-coverage`"]),
        ("mustcov.toml", "md\"\n", "md\"\nversion = '('\n", ["mustcov.toml:5", "regular expression"]),
        ("mustcov.toml", "json\"\n", "json\"\nrubric = 'a'\n", ["mustcov.toml:9", "only with"]),
        ("ledger.toml", "reader = 2", "reader = 3", ["ledger.toml:4", "reader = 3"]),
        ("ledger.toml", "[[clause]]", "<<<<<<< ours\n[[clause]]", ["ledger.toml:23", "merge conflict"]),
        ("ledger.toml", "checks =", "check =", ["ledger.toml:30", "did you mean `checks`"]),
        ("STANDARD.md", "Clay", "Cl\0ay", ["STANDARD.md", "binary"]),
    ] {
        let before = project.read(file);
        project.edit(file, old, new);
        for command in ["check", "update", "accept --all"] {
            project.refuses(command, &words);
        }
        project.write(file, before);
    }
}

// mustcov: tests line-endings-must-give-same-result-ec94
#[test]
fn every_file_may_be_saved_as_windows_saves_it() {
    let clean = Project::studio();
    let report = clean.json("report");
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for form in forms {
        let project = Project::empty();
        for (name, bytes) in files_in(&clean.path("")) {
            project.write(&name, form(&String::from_utf8(bytes).unwrap()));
        }
        assert_eq!(project.json("report"), report);
        let before = project.files();
        // A ledger in UTF-16 is refused, and one in UTF-8 is written as it was.
        project.exits(if str::from_utf8(&form("")).is_ok() { 0 } else { 2 }, "accept P1");
        assert!(project.files() == before, "the ledger lost its form");
    }
}

// mustcov: tests page-must-not-be-written-outside-3c26
#[test]
fn a_page_stays_inside_and_off_the_inputs() {
    let project = Project::pottery();
    let config = project.read("mustcov.toml");
    let refuses = |output: &str, words| {
        project.write("mustcov.toml", config.replace(PAGE, output)).refuses("update", &[words])
    };
    for output in ["../a.md", "/a.md", ".git/hooks/a"] {
        refuses(output, "outside the project");
    }
    for output in ["STANDARD.md", "ledger.toml", "./mustcov.toml", "catalogue.json"] {
        refuses(output, "also an input");
    }
    #[cfg(unix)]
    for (target, output, words) in
        [("..", "link/a.md", "outside the project"), ("STANDARD.md", "link", "also an input")]
    {
        std::os::unix::fs::symlink(target, project.path("link")).unwrap();
        refuses(output, words);
        fs::remove_file(project.path("link")).unwrap();
    }
}

#[test]
fn a_file_with_a_region_is_never_replaced_whole_however_its_markers_are_spaced() {
    let project = Project::pottery();
    project.write("own.j2", "No banner.\n").configure("[[page]]\ntemplate = 'own.j2'\noutput = 'NOTES.md'");
    for space in ["", " "] {
        let notes = format!("Mine.\n\n<!-- mustcov:{space}begin n -->\n<!-- mustcov:{space}end n -->\n");
        project.write("NOTES.md", notes).refuses("update", &["`NOTES.md` looks hand-written"]);
    }
}

// mustcov: tests write-fails-must-leave-file-whole-30af
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_every_file_whole_and_a_good_one_keeps_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::pottery();
    let set = format!("set {} --disposition gap --note Open.", project.id("lead"));
    project.append(PAGE, "stale").write("z", "a file, not a folder");
    for line in ["update", &set] {
        // A limit on the size of files stands in for a full disk.
        let before = project.files();
        let run = Run::of(
            command("sh", &project.path(""))
                .args(["-c", &format!("trap '' XFSZ; ulimit -f 0; mustcov {line}")]),
        );
        assert_eq!(
            (run.code, run.stderr.contains("cannot write"), project.files() == before),
            (2, true, true),
            "{}",
            run.stderr
        );
    }
    fs::set_permissions(project.path("ledger.toml"), fs::Permissions::from_mode(0o640)).unwrap();
    project.ok(&set);
    assert_eq!(fs::metadata(project.path("ledger.toml")).unwrap().permissions().mode() & 0o777, 0o640);
    project
        .configure("[[page]]\ntemplate = \"badge\"\noutput = \"z/b.svg\"")
        .refuses("update", &["cannot write `z/b.svg`"]);
}

// mustcov: tests command-must-refuse-name-limit-a03d
#[test]
fn each_limit_is_named() {
    let project = Project::pottery();
    for deep in ["> ".repeat(201), "- ".repeat(5_000), "<blockquote>".repeat(201) + "</blockquote>"] {
        project
            .write("deep.md", deep + "It MUST fit.")
            .refuses("extract deep.md", &["deep.md:1", "limit of 200"]);
    }
    project.write("deep.md", "- ".repeat(200) + "It MUST fit.").ok("extract deep.md");
    let stems: String =
        (0..150).map(|depth| format!("{}- {}:\n", "  ".repeat(depth), "a".repeat(1_400))).collect();
    project.write("long.md", format!("{stems}{}- {}", "  ".repeat(150), "It MUST fit. ".repeat(5_000)));
    project.refuses("extract long.md", &["long.md:151", "wording", "limit of 64 MiB"]);
    project.write("many.md", "It MUST fit.\n\n".repeat(110_001));
    project.refuses("extract many.md", &["many.md:220001", "limit of 110000 clauses"]);
    project.write("a.md", "a\n\n".repeat(2_100_000)).refuses("extract a.md", &["`a.md`", "limit of 3000000"]);
    project.write("a.md", "MUST ".repeat(1_000_000)).refuses("extract a.md", &["`a.md`", "limit of 1000000"]);
    project.write("a.md", "a".repeat(25 << 20)).write("b.md", "a".repeat(25 << 20));
    project.refuses("extract a.md b.md", &["`b.md`", "limit of 32 MiB"]);
    project.write("t.j2", "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}");
    project.edit("mustcov.toml", "standard-coverage", "t.j2").refuses("update", &["t.j2", "fuel"]);
    fs::File::create(project.path("huge.md")).unwrap().set_len(257 << 20).unwrap();
    assert_holds(&project.exits(2, "extract huge.md"), &["256 MiB"]);
}

// mustcov: tests command-must-refuse-name-limit-a03d
#[test]
fn code_results_sheets_and_the_ledger_have_limits_too() {
    let project = Project::empty();
    let config =
        "ledger = 'l.toml'\n[[standard]]\npath = 'a.md'\n[[evidence]]\nkind = 'duvet'\npath = '*.rs'\n";
    project.write("a.md", "It MUST fit.\n").write("mustcov.toml", config);
    let signs = ";\n".repeat(1_600_000);
    project.write("a.rs", &signs).ok("set --file a.md --disposition house --guard a.rs --note Read.");
    // So large a guard is not parsed, and so its white space counts too.
    assert_holds(&project.append("a.rs", " ").exits(1, "check"), &["changed-guard"]);
    project.write("a.rs", format!("//= a.md\n{signs}")).refuses("check", &["`a.rs`", "limit of 3000000"]);
    project
        .write("a.rs", "//= a.md\n".repeat(200_001))
        .refuses("check", &["`*.rs`", "limit of 200000 citations"]);
    project.write("a.rs", "").write("r.xml", "<testsuite/>".repeat(1_000_001));
    project.refuses("check --junit r.xml", &["`r.xml`", "limit of 1000000 cases"]);
    project.write("r.info", String::from_iter((0..1_000_002).map(|number| format!("SF:{number}\n"))));
    project.refuses("check --coverage r.info", &["`r.info`", "limit of 1000000 files"]);
    for rows in ["a,gap\n".repeat(200_001), ",".repeat(8_000_001)] {
        project.write("v.csv", format!("id,disposition\n{rows}"));
        project.refuses("set --from v.csv", &["`v.csv`", "limit of 200000 rows"]);
    }
    for tables in ["[[part]]\n".repeat(400_001), "\n".repeat(8_000_001)] {
        project.write("l.toml", tables).refuses("check", &["`l.toml`", "limit of 400000 tables"]);
    }
    project
        .write("mustcov.toml", "\n".repeat(3_100_000))
        .refuses("check", &["`mustcov.toml`", "limit of 3000000"]);
}

#[test]
fn a_ledger_that_is_too_long_to_parse_whole_is_read_by_its_tables() {
    let project = Project::empty();
    project
        .write("a.md", "It MUST fit.\n")
        .write("mustcov.toml", "ledger = 'l.toml'\n[[standard]]\npath = 'a.md'\n");
    project.ok("accept --new");
    let long = format!("[[part]]\nname = 'file a'\n{}", "\n".repeat(3_100_000));
    project.append("l.toml", &format!("note = '''\n[[clause]]\n'''\n{long}")).ok("check");
    project
        .edit("l.toml", "note = ", "note ")
        .refuses("check", &["l.toml:8", "this table of `l.toml` is malformed"]);
}

#[test]
fn awkward_shapes_give_output_in_step_with_the_input() {
    let shapes: [fn(usize) -> String; 4] = [
        |size| "It MUST fit. ".repeat(size),
        |size| "# A\n\nIt MUST fit.\n\n".repeat(size),
        |size| format!("{} MUST:\n{}", "word ".repeat(size), "- fit\n".repeat(size)),
        |size| format!("{}|\n{}|\n{}|\n", "|a".repeat(size), "|-".repeat(size), "|MUST".repeat(size)),
    ];
    let project = Project::empty();
    for shape in shapes {
        let [small, large] = [500, 2_000]
            .map(|size| project.write("a.md", shape(size)).ok("extract a.md --format json").len());
        assert!(large < 5 * small, "{small} bytes grew to {large}");
    }
}

// mustcov: tests closed-pipe-must-not-be-crash-2057
#[test]
fn a_closed_pipe_is_no_crash() {
    let project = Project::empty();
    let mut extract = project.write("a.md", "It MUST fit.\n\n".repeat(5_000)).command("extract a.md");
    let mut child = extract.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
}
