//! No command destroys what a person wrote.

use std::fs;

use crate::project::*;

const COMMENTS: &str = "[[evidence]]\nkind = \"comments\"\npath = \"src/*\"";

fn page(template: &str, output: &str) -> String {
    format!("[[page]]\ntemplate = \"{template}\"\noutput = \"{output}\"")
}

// mustcov: tests page-banner-must-not-replace-file-f11b
#[test]
fn a_page_replaces_only_what_it_wrote() {
    let project = Project::pottery();
    project.configure(&page("badge", "badge.svg")).ok("update");
    let banner = project.read(PAGE).lines().next().unwrap().to_owned();
    let hand_written = [
        "Mine.".to_owned(),
        "# Mine\n\nThe steam generated is vented.\n\nTwo.\n".to_owned(),
        "<<<<<<< ours\nMine.\n".to_owned(),
        "\0\u{1}".to_owned(),
        format!("# Mine\n\nEach page starts with:\n\n{banner}\n"),
        format!("{banner}\n\nMine.\n\n<!-- mustcov:begin n -->\n<!-- mustcov:end n -->\n"),
    ];
    for output in [PAGE, "badge.svg"] {
        let generated = project.read(output);
        for mine in &hand_written {
            project.write(output, mine).refuses("update", &[output, "hand-written", "region"]);
        }
        for ours in ["\n".to_owned(), format!("<<<<<<< ours\n{generated}=======\n>>>>>>> theirs\n")] {
            project.write(output, ours).ok("update");
            assert_eq!(project.read(output), generated);
        }
    }
}

#[test]
fn a_page_and_a_region_may_lie_among_the_searched_files() {
    let project = Project::pottery();
    project.write("src/README.md", "Mine.\n\n<!-- mustcov:begin n -->\n<!-- mustcov:end n -->\n");
    project.configure(COMMENTS).configure(&page("badge", "src/badge.svg"));
    project.configure(&(page("summary", "src/README.md") + "\nregion = \"n\"")).ok("update");
    let said = project.ok(&format!("set {} --disposition gap --note Open.", project.id("lead")));
    assert_holds(&said, &["Wrote src/badge.svg", "Wrote src/README.md"]);
}

// mustcov: tests report-must-not-replace-file-neither-3ffd
#[test]
fn a_report_replaces_only_an_earlier_report() {
    let project = Project::pottery();
    project
        .write("src/plain.rs", "fn main() {}\n")
        .write("notes.json", "{\"format\": 1}")
        .write("../far", "Mine.");
    project.configure(COMMENTS).configure(&page("badge", "later.svg"));
    for (target, cause) in [
        ("src/plain.rs", "also an input"),
        ("ledger.toml", "also an input"),
        (PAGE, "also a page's"),
        ("later.svg", "also a page's"),
        ("notes.json", "no earlier report"),
        ("../far", "no earlier report"),
    ] {
        project.refuses(&format!("report -o {target}"), &[target, cause]);
    }
    for format in ["json", "html", "csv", "json"] {
        project.append("STANDARD.md", &format!("\nA {format} pot MUST dry.\n"));
        project.ok(&format!("report --format {format} -o src/report"));
        assert_holds(&project.read("src/report"), &[&format!("A {format} pot MUST dry.")]);
    }
}

#[cfg(unix)]
#[test]
fn the_target_of_a_linked_input_is_safe_among_many() {
    let project = Project::pottery();
    let citation = format!("// mustcov: implements {}\n", project.id("lead"));
    for number in 0..300 {
        project.write(&format!("src/{number}.rs"), &citation);
    }
    project.write("real.rs", &citation).write("t.j2", "No banner.");
    std::os::unix::fs::symlink("../real.rs", project.path("src/link.rs")).unwrap();
    project.configure(COMMENTS).configure(&page("t.j2", "real.rs")).refuses("update", &["also an input"]);
}

#[test]
fn the_ledger_is_safe_before_it_exists() {
    let project = Project::pottery();
    fs::remove_file(project.path("ledger.toml")).unwrap();
    project.refuses("report -o ledger.toml", &["also an input"]);
    project.edit("mustcov.toml", PAGE, "ledger.toml").refuses("update", &["also an input"]);
}

// mustcov: tests bulk-accept-must-not-run-while-f8a0
#[test]
fn nothing_is_accepted_in_bulk_while_the_account_has_an_error() {
    let project = Project::pottery();
    project.configure("[gate]\nmin = { enforced = 3 }").edit("STANDARD.md", "## 2.", "```\n## 2.");
    for sweep in ["--all", "--new", "--moved", "--context", "--gate"] {
        project.refuses(&format!("accept {sweep}"), &["STANDARD.md:8", "never closed", "close the block"]);
    }
}

// mustcov: tests order-mark-must-be-refused-name-4727
#[test]
fn utf16_without_a_mark_is_refused_by_name() {
    for byte_order in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide = |text: &str| text.encode_utf16().flat_map(byte_order).collect::<Vec<u8>>();
        let project = Project::pottery();
        project.write("src/a.rs", wide(&format!("// mustcov: tests {}\n", project.id("lead"))));
        project.configure(COMMENTS).refuses("check", &["src/a.rs", "UTF-16"]);
        project.write("STANDARD.md", wide(STANDARD)).refuses("check", &["STANDARD.md", "UTF-16"]);
    }
}

// mustcov: tests searched-citations-must-be-skipped-whatever-d117
#[test]
fn binary_data_among_the_sources_is_skipped_at_any_size() {
    let project = Project::pottery();
    let grow = |name: &str| {
        fs::File::options().write(true).open(project.path(name)).unwrap().set_len(257 << 20).unwrap()
    };
    project.configure(COMMENTS).write("src/strings.dll", "\0\0N\0o\0v\0:\0").write("src/data.bin", "");
    grow("src/data.bin");
    project.ok("check");
    project.write("src/log.txt", "A line of text.\n".repeat(1_000));
    grow("src/log.txt");
    assert_holds(&project.exits(2, "check"), &["src/log.txt", "256 MiB"]);
}

// mustcov: tests file-read-must-be-utf-8-1af7
#[test]
fn text_that_is_not_utf8_is_refused_by_its_line_and_never_guessed_at() {
    let project = Project::pottery();
    project.write("v.csv", b"id,disposition,note\nglaze,gap,Za\xBF\xF3\xB3\xE6\n");
    project.refuses("set --from v.csv", &["v.csv:2", "not valid UTF-8", "save it as UTF-8"]);
    for file in ["STANDARD.md", "ledger.toml", "mustcov.toml"] {
        let sound = project.read(file);
        project.write(file, ["# Zoë\n".as_bytes(), b"# caf\xE9\n", sound.as_bytes()].concat());
        project.refuses("set glaze --disposition gap --note Open.", &[&format!("{file}:2"), "UTF-8"]);
        project.write(file, sound);
    }
    project.write("spec/a.md", "A lid MUST fit.\n").write("spec/b.md", b"A caf\xE9 MUST open.\n");
    project.configure("[[standard]]\npath = 'spec/*'").refuses("check", &["spec/b.md:1", "UTF-8"]);
    Project::empty()
        .write("STANDARD.md", b"A caf\xE9 MUST open.\n")
        .refuses("init", &["STANDARD.md:1", "UTF-8"]);
}

// mustcov: tests searched-citations-must-be-read-whatever-b9ed
#[test]
fn a_source_file_may_have_any_bytes() {
    let project = Project::pottery();
    let citation = format!("// mustcov: implements {}\n", project.id("lead"));
    project.configure(COMMENTS).write("src/a.c", [b"/* caf\xE9 */\n", citation.as_bytes()].concat());
    assert_eq!((project.codes().len(), list(&project.clause("lead")["evidence"]).len()), (0, 1));
}

// mustcov: tests rewrite-must-not-change-file-encoding-dd09
#[test]
fn a_file_that_is_read_only_or_not_in_utf8_is_not_rewritten() {
    let project = Project::pottery();
    let set = "set glaze --disposition gap --note Open.";
    let ledger = project.read("ledger.toml");
    let wide: Vec<u8> = format!("\u{FEFF}{ledger}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("ledger.toml", wide).refuses(set, &["ledger.toml", "UTF-16", "save it as UTF-8"]);
    let mut permissions =
        fs::metadata(project.write("ledger.toml", ledger).path("ledger.toml")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path("ledger.toml"), permissions).unwrap();
    project.refuses(set, &["ledger.toml", "read-only"]);
    // Source code is read although it is not valid, so only here could a rewrite garble a file.
    let project = Project::pottery();
    project.write("a.c", b"// Caf\xE9\n//= STANDARD.md#2-glaze\n//# Glaze MUST be Free\n");
    project
        .configure("[[evidence]]\nkind = 'duvet'\npath = 'a.c'")
        .refuses("accept --quotes", &["a.c", "UTF-8"]);
}

// mustcov: tests no-banner-must-not-replace-other-f81f
#[test]
fn a_template_without_a_banner_replaces_text_only_if_it_may_and_never_an_input() {
    let project = Project::pottery();
    project.write("t.j2", "{{ account.raw }}\n").write("src/count.rs", "fn main() {}\n");
    project.configure(&page("t.j2", "src/count.rs")).refuses("update", &["src/count.rs", "overwrite = true"]);
    project.append("mustcov.toml", "overwrite = true\n").configure(COMMENTS);
    project.refuses("update", &["src/count.rs", "also an input", "skip"]);
    project.write("src/other.rs", "").append("mustcov.toml", "skip = [\"src/count.rs\"]\n").ok("update");
    assert_eq!(project.read("src/count.rs"), "3\n");
}
