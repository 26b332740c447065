//! What people and other programs read.

use crate::project::*;

const HOSTILE: &str = "=1+1 </script><img src=x> [a](javascript:b)\n::error::x \u{1b}[2J";

fn hostile() -> Project {
    let standard = "# K <script>a()</script>\n\nIt **MUST** hold [`x`](https://example.org).\n<img src=x onerror=a()> ![i](https://example.org/i.png) [j](javascript:a())\n\n<table onclick=a()><td>It MUST <iframe src=x>cool.</table>\n\n```\nMUST\n```\n";
    let project = Project::checked(standard);
    let mut set = project.command(&format!("set {} --disposition gap --note", project.id("hold")));
    assert_eq!(Run::of(set.arg(HOSTILE)).code, 0);
    project
}

// mustcov: tests users-text-must-stay-text-format-d517
#[test]
fn html_highlights_clauses_and_lets_no_markup_in() {
    let project = hostile();
    project.ok("report -o site/r.html");
    let html = project.read("site/r.html");
    let shown = [
        r#"<strong><mark class="is-gap" data-c="0">MUST</mark></strong>"#,
        r#"<small class="why">code-block</small>"#,
        "&lt;/script&gt;&lt;img src=x&gt;",
    ];
    assert_holds(&html, &shown);
    assert_eq!(html.matches("<script").count(), 2);
    for markup in ["<img", "<iframe", "<table on", "href=\"javascript", "\u{E000}"] {
        assert!(!html.contains(markup), "{markup}");
    }
    project.refuses("report -o STANDARD.md", &["also an input"]);
}

// mustcov: tests users-text-must-stay-text-format-d517
#[test]
fn a_csv_cell_is_no_formula_and_a_note_drives_no_terminal() {
    let project = hostile();
    let text = project.ok("report --format csv");
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!(
        (rows.len(), &rows[0][15]),
        (2, &*format!("'{}", HOSTILE.replace('\u{1b}', "\u{FFFD}").replace("\n::", "\n'::")))
    );
    assert!(!project.ok(&format!("show {} --color always", project.id("hold"))).contains("\u{1b}[2J"));
}

#[test]
fn sarif_and_github_locate_a_finding_from_the_repositorys_root() {
    let project = Project::pottery();
    project
        .write("../.git/HEAD", "")
        .edit("mustcov.toml", "\"STANDARD.md\"", "\"a b,c.md\"")
        .write("a b,c.md", STANDARD)
        .ok("accept --moved");
    project.ok("update");
    project.edit("a b,c.md", "of lead", "of 5% lead").edit(
        "mustcov.toml",
        "[[page]]",
        "[findings]\nstale-page = \"allow\"\n[[page]]",
    );
    let log: serde_json::Value = serde_json::from_str(&project.run("check --format sarif").stdout).unwrap();
    let (run, place) = (&log["runs"][0], &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"]);
    let fields = [
        &run["tool"]["driver"]["rules"][0]["id"],
        &run["results"][0]["level"],
        &place["artifactLocation"]["uri"],
        &place["region"]["startLine"],
    ];
    assert_eq!(fields.map(text), ["changed-clause", "error", "project/a%20b%2Cc.md", "10"]);
    let commands = project.run("check --format github").stdout;
    assert_eq!(commands.lines().count(), 1);
    assert_holds(
        &commands,
        &["::error file=project/a b%2Cc.md,line=10,col=1,", "%0Awas: Glaze MUST be free of {+5%25+} lead"],
    );
}

#[test]
fn list_and_show_answer_questions() {
    let project = Project::pottery();
    let id = project.id("lead");
    project.ok(&format!("set {id} --disposition partial --check P2 --note 'Only by eye.'"));
    for filter in ["--disposition partial", "--check P2", "--section 2", "--section glaze"] {
        assert_eq!(
            column(&project.json(&format!("list {filter}"))["clauses"], "id"),
            [id.as_str()],
            "{filter}"
        );
    }
    project.refuses("list --disposition gaps", &["did you mean `gap`"]);
    assert_holds(
        &project.ok(&format!("show {id}")),
        &["STANDARD.md:10", "P2  No lead in the glaze", "Only by eye."],
    );
    assert_holds(&project.ok("show P1"), &["Cited by 2 clauses", "wedged"]);
}

#[test]
fn results_go_to_stdout_and_colour_follows_the_terminal() {
    let project = Project::pottery();
    let run = Run::of(project.command("list").env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE"));
    assert_eq!(
        (run.stdout.lines().count(), run.stderr.as_str(), run.stdout.contains('\u{1b}')),
        (3, "3 of 3 clauses\n", false)
    );
    assert!(project.ok("list --color always").contains('\u{1b}'));
}

#[test]
fn help_needs_no_project() {
    let project = Project::empty();
    assert_holds(&project.ok("explain changed-clause"), &["One added NOT", "mustcov accept ID"]);
    project.refuses("explain changed-claus", &["did you mean `changed-clause`"]);
    assert_holds(&project.ok("completions zsh"), &["extract", "--junit"]);
    assert_holds(&project.ok("schema config"), &["split-semicolons"]);
    project.refuses("check", &["mustcov init"]);
}

#[test]
fn a_link_that_leads_nowhere_in_the_html_report_keeps_its_text() {
    let project =
        Project::checked("A pot MUST follow [the `kiln` *guide*](guide.md) and ![a **map**](m.png).\n");
    let html = project.ok("report --format html");
    assert_holds(&html, &["kiln</mark></code>", "a map"]);
    assert!(!html.contains("guide.md\"") && !html.contains("m.png\""));
}

// mustcov: tests message-must-not-hold-command-ci-a361
#[test]
fn users_text_is_no_command_in_a_log() {
    let project = Project::pottery();
    let check = r#"{"id": "x\n::error::no ##[error]no"}"#;
    project.write("catalogue.json", format!(r#"{{"checks": [{check}, {check}]}}"#));
    project.write("sheet.csv", "id,disposition\n\"y\n  ::error::no\",gap\n");
    let folder = project.path("");
    let panic = std::panic::catch_unwind(move || mustcov::assert_fresh(folder)).unwrap_err();
    let printed =
        ["check", "check --color always", "update", "set --from sheet.csv"].map(|line| project.run(line));
    for log in printed.map(|run| run.stdout + &run.stderr).into_iter().chain([*panic.downcast().unwrap()]) {
        let log = anstream::adapter::strip_str(&log).to_string();
        assert!(log.contains("::error::no") && !log.contains("##["), "{log}");
        assert!(!log.lines().any(|line| line.trim_start().starts_with("::")), "{log}");
    }
}

// mustcov: tests report-must-name-commits-files-results-8a01
#[test]
fn with_git_a_report_says_what_it_was_made_from() {
    let project = Project::empty();
    project.write("spec/STANDARD.md", STANDARD).ok("init spec/STANDARD.md");
    assert!(project.json("report")["made_from"]["commit"].is_null());
    let head = |folder: &str| {
        project.git(&format!("-C {folder} init --quiet --initial-branch main"));
        project.git(&format!("-C {folder} commit --allow-empty --message {folder}"));
        project.read(&format!("{folder}/.git/refs/heads/main")).trim().to_owned()
    };
    let (own, standards) = (head("."), head("spec"));
    project.write("out/junit.xml", "<testsuite><testcase name='a'/></testsuite>");
    let results = std::fs::File::options().write(true).open(project.path("out/junit.xml")).unwrap();
    results.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(86_400)).unwrap();
    let expected = serde_json::json!({
        "commit": own,
        "standards": [{ "name": "Pottery", "commit": standards }],
        "results": [{ "file": "out/junit.xml", "modified": "1970-01-02T00:00:00Z" }],
    });
    assert_eq!(project.json("-C out report --junit junit.xml")["made_from"], expected);
    assert_holds(&project.ok("report --format html"), &[&own[..12], &standards[..12]]);
}
