//! `set`: short names, many clauses at once, amending, and sheets.

use crate::project::*;

const KILN: &str = "\
# Kiln

## 1. Loading

A shelf MUST be level.
A shelf MUST be washed,
and then dried.

## 2. Firing

The door MUST stay shut. The vent MUST stay open.
";

/// Every clause is unreviewed.
fn kiln() -> Project {
    let project = Project::empty();
    let config = "ledger = 'ledger.toml'\n[[standard]]\npath = 'rules/KILN.md'
[[registry]]\nkind = 'catalogue'\npath = 'catalogue.json'\n";
    project
        .write("rules/KILN.md", KILN)
        .write("mustcov.toml", config)
        .write("catalogue.json", r#"{"checks": [{"id": "K1"}, {"id": "K2"}]}"#)
        .ok("accept --new");
    project
}

// mustcov: tests short-name-must-stand-one-clause-e937
#[test]
fn a_clause_goes_by_the_start_of_its_id_or_by_its_line() {
    let project = kiln();
    for name in ["shelf-must-be-w", "rules/KILN.md:6", "KILN.md:7"] {
        assert_eq!(text(&project.json(&format!("show {name}"))["clause"]["id"]), project.id("washed"));
    }
    let level = project.id("level");
    project.refuses(
        "set shelf -d grader-facing",
        &["could be any of 2 clauses", &level, "A shelf MUST be washed"],
    );
    project.refuses("show KILN.md:11", &["door-must", "vent-must"]);
    project.refuses("show ILN.md:5", &["ILN.md:5"]);
    project.edit("rules/KILN.md", "stay shut", "stay quite shut").ok("accept door");
    assert!(!project.codes().contains(&"changed-clause".to_owned()));
}

#[test]
fn many_clauses_take_one_verdict_or_none_does() {
    let project = kiln();
    project.refuses("set door vent lid -d grader-facing", &["`lid`"]);
    project.refuses("set --section 2 --level may -d grader-facing", &["no clause fits"]);
    project.ok("set door vent -d grader-facing");
    project.ok("set --section 1 -d checked --check K1");
    assert_eq!(project.dispositions(), ["checked", "checked", "grader-facing", "grader-facing"]);
}

// mustcov: tests set-must-say-what-it-drops-22b9
#[test]
fn set_says_what_it_drops_and_amend_drops_nothing() {
    let project = kiln();
    project.ok("set door -d partial --check K1 --note 'Only when hot.'");
    project.ok("set door --amend --check K1 --check K2");
    let door = project.clause("door");
    assert_eq!([text(&door["disposition"]), text(&door["note"])], ["partial", "Only when hot."]);
    project.refuses("set door --amend --note ''", &["needs a note"]);
    let said = project.ok("set door -d checked --check K2");
    assert_holds(&said, &["instead of `partial`", "the check `K1`", "the note \"Only when hot.\""]);
}

// mustcov: tests amendment-must-not-renew-verdict-b7fb
#[test]
fn amending_a_note_does_not_judge_new_wording() {
    let project = kiln();
    project.ok("set door -d manual --note 'By eye.'");
    project.edit("rules/KILN.md", "door MUST", "door MUST NOT");
    project.refuses("set door --amend --note 'By hand.'", &["door-must"]);
    for row in ["The door MUST stay shut.", "stay shut"] {
        project.write("sheet.csv", format!("id,text,disposition,note\ndoor,{row},manual,By hand.\n"));
        project.refuses("set --from sheet.csv", &["sheet.csv:2", "today's wording"]);
    }
    project.write("sheet.csv", "text,disposition,note\nThe door MUST NOT stay shut.,manual,By hand.\n");
    project.ok("set --from sheet.csv");
    assert_eq!(project.clause("door")["disposition"], "manual");
}

// mustcov: tests sheet-must-give-same-verdicts-whatever-4add
#[test]
fn a_sheet_reads_alike_however_it_was_saved() {
    let sheets = [
        "id,disposition,checks,note\nshelf-must-be-l,checked,\"K1, K2\",\ndoor,not-applicable,,\"No door, no lid.\"\n",
        "\u{FEFF}Our verdicts;;\r\n;;\r\nOwner;ID;Disposition;Check;Notes\r\nAB;KILN.md:5;CHECKED;K1,K2;-\r\n;;;;\r\nCD;door;Not applicable;;No door, no lid.\r\n",
        "text\tdisposition\tchecks\tnote\n**A shelf** must … level\tchecked\t\"K1\nK2\"\n\nThe door MUST…\tnot-applicable\t\tNo door, no lid.",
    ];
    let ledgers = sheets.map(|sheet| {
        let project = kiln();
        project.write("sheet.csv", sheet).ok("set --from sheet.csv");
        assert_eq!(
            project.dispositions(),
            ["checked", "unreviewed", "not-applicable", "unreviewed"],
            "{sheet}"
        );
        assert_holds(&project.ok("set --from sheet.csv"), &["Of 2 rows, 2 said nothing new"]);
        project.read("ledger.toml")
    });
    assert_holds(&ledgers[0], &[r#"checks = ["K1", "K2"]"#, r#"note = "No door, no lid.""#]);
    assert_eq!([&ledgers[1], &ledgers[2]], [&ledgers[0]; 2]);
}

// mustcov: tests bad-row-must-be-named-line-862b
#[test]
fn every_bad_row_is_named_and_no_row_is_taken() {
    let project = kiln();
    let sheet = "id,text,disposition,checks,note
door,,grader-facing,,

vent,,checked,K9,
,A shelf MUST,grader-facing,,
,A lid MUST fit.,grader-facing,,
door,,manual,,By eye.
shelf-must-be-l,,gap,,No probe, no gauge.
,,gap,,Whose?
";
    let causes = [
        "6 bad rows",
        "sheet.csv:4: the registry has no check `K9`",
        "sheet.csv:5: its text fits 2 clauses",
        "sheet.csv:6: no clause has the words",
        "sheet.csv:7: sheet.csv:2 gives",
        "sheet.csv:8: it has more cells",
        "sheet.csv:9: it names no clause",
    ];
    project.write("sheet.csv", sheet).refuses("set --from sheet.csv", &causes);
    project
        .write("sheet.csv", "clause,verdict\n")
        .refuses("set --from sheet.csv", &["sheet.csv:1", "no header"]);
    project
        .write("sheet.csv", "id,disposition,Note,notes\n")
        .refuses("set --from sheet.csv", &["stands twice"]);
}

#[test]
fn an_open_quote_does_not_swallow_the_rows_below() {
    kiln()
        .write("sheet.csv", "id,disposition,note\n\ndoor,gap,\"Soon\nvent,gap,Later\n")
        .refuses("set --from sheet.csv", &["sheet.csv:3", "not closed"]);
    kiln()
        .write("sheet.csv", "id,disposition,note\ndoor,gap,\"Soon,\n\"\"ish\"\"\"\nvent,gap,A 5\" pipe\n")
        .ok("set --from sheet.csv");
}

#[test]
fn a_part_of_a_number_is_no_part_of_the_wording() {
    let project = Project::watched("A lid MUST weigh at most 100 grams.\n");
    project.write("sheet.csv", "text,disposition\nA lid MUST weigh at most 10,grader-facing\n");
    project.refuses("set --from sheet.csv", &["no clause has the words"]);
    project.edit("sheet.csv", "10", "100 gr").ok("set --from sheet.csv");
}

#[test]
fn a_line_tells_identical_clauses_apart() {
    let project = Project::watched("# Lids\n\nA lid MUST fit.\n\nA lid MUST fit.\n");
    project.write("sheet.csv", "text,disposition\nA lid MUST fit.,grader-facing\n");
    project.refuses("set --from sheet.csv", &["STANDARD.md:3", "STANDARD.md:5"]);
    project
        .write("sheet.csv", "line,text,disposition\n5,A lid MUST fit.,grader-facing\n")
        .ok("set --from sheet.csv");
    assert_eq!(project.dispositions(), ["manual", "grader-facing"]);
}

#[test]
fn the_reports_own_sheet_reads_back() {
    let with_test = || {
        let project = kiln();
        project
            .write("a.js", "test('opens, then shuts', () => {});")
            .configure("[[evidence]]\nkind = 'comments'\npath = 'a.js'");
        project
    };
    let judged = with_test();
    judged.ok("set door -d partial --check K1 --check K2 --note '=1, \"hot\"'");
    judged.ok("set vent -d gap --test 'opens, then shuts' --note '- later'");
    let fresh = with_test();
    fresh.write("sheet.csv", judged.run("report --format csv").stdout).ok("set --from sheet.csv");
    assert_eq!(fresh.read("ledger.toml"), judged.read("ledger.toml"));
}
