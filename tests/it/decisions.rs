//! Decision records as their tools write them, and the rulings in them.

use crate::project::*;

fn with_decisions() -> Project {
    let project = Project::pottery();
    project.configure("[decisions]\npath = \"adr\"").write("adr/README.md", "# Decisions\n");
    project
}

#[test]
fn a_status_is_found_wherever_it_stands() {
    let project = with_decisions();
    project.write("adr/0002-next.md", "# Next\n");
    for (record, status, successors) in [
        ("# A\n", "accepted", "[]"),
        ("# A\n\n## Status\n\nAPPROVED\n\nSupersedes [0](0000-a.md)\n", "accepted", "[]"),
        (
            "# A\n\n## Status\n\nAccepted\n\nSuperceded by [2. Next](0002-next.md)\n",
            "superseded",
            r#"["0002"]"#,
        ),
        ("# A\n\n- **Status:** ~~accepted~~ Rejected (2020-01-02)\n", "rejected", "[]"),
        ("# A\n\nDate: 2020-01-02\nStatus: proposed\n", "proposed", "[]"),
        ("---\nstatus: \"superseded by ADR-0002\"\n---\n# A\n", "superseded", r#"["0002"]"#),
        ("# A\n\n| | |\n|-|-|\n| Status | Deprecated |\n| Superseded by | N/A |\n", "deprecated", "[]"),
        ("# A\n\n| Date | Status |\n|-|-|\n| 2020 | Proposed |\n", "proposed", "[]"),
        ("# A\n\n## Status\n\nPartly superseded\n", "other", "[]"),
        (
            "# A\n\n## Status\n\nAccepted. Superseded on 3 May 2020 by\n[2. Third-party](0002-next.md)\n",
            "superseded",
            r#"["0002"]"#,
        ),
        ("# A\n\n## Current status\n\n- [ ] Accepted\n- [x] Proposed\n", "proposed", "[]"),
        (
            "# A\n\n## Status\n\n| Date | Status |\n|-|-|\n| 2020 | Proposed |\n| 2021 | <b>Rejected</b> |\n",
            "rejected",
            "[]",
        ),
        ("# A\n\n**Status**\n\nDeprecated\n", "deprecated", "[]"),
        (
            "# A\n\nStatus: Accepted\nSuperseded by: N/A\nDate: 2020\n\nThe status quo: rejected pots.\n",
            "accepted",
            "[]",
        ),
        ("# A\n\n```\nstatus: rejected\n```\n", "accepted", "[]"),
    ] {
        let decision = &project.write("adr/0001-a.md", record).json("report")["decisions"][0];
        assert_eq!(
            (text(&decision["status"]), text(&decision["superseded_by"])),
            (status.to_owned(), successors.to_owned()),
            "{record}"
        );
    }
}

#[test]
fn a_ruling_from_its_citation_to_its_application() {
    let project = with_decisions();
    let id = project.id("lead");
    project.write(
        "adr/0004-lead.md",
        "# Lead\n\nStatus: Accepted\n\n| Clause | Ruling | Reason |\n|-|-|-|\n| `lead` **glaze** | Demote | No kit. |\n",
    );
    project.ok(&format!("set {id} --disposition ruled --ruling '0004-lead: lead glaze'"));
    project.ok("update");
    assert_holds(
        &project.read(PAGE),
        &["[0004: lead glaze](../adr/0004-lead.md?plain=1#L7): Demote — No kit."],
    );
    assert_eq!(project.edit("adr/0004-lead.md", "No kit", "Too dear").codes(), ["changed-ruling"]);
    project.ok("set '0004: lead glaze' --applied --note 'In 1.1.'");
    assert_eq!(project.codes(), ["changed-ruling", "incomplete-entry"]);
    project.edit("STANDARD.md", "MUST be free", "SHOULD be free").ok(&format!("accept {id}"));
    assert_eq!(project.codes(), NONE);
    assert_eq!(project.write("adr/0004-lead.md", "# Lead\n").codes(), ["unknown-ruling"]);
    project.ok("accept '0004: lead glaze'");
    assert_eq!(project.codes(), NONE);
}

#[test]
fn a_superseded_decision_names_its_live_successor_and_a_cycle_its_members() {
    let project = with_decisions();
    project
        .write("adr/1-a.md", ACCEPTED)
        .ok(&format!("set {} --disposition ruled --ruling 1", project.id("lead")));
    project
        .write("adr/1-a.md", "Status: superseded by 2\n")
        .write("adr/2-b.md", "Status: superseded by 3\n")
        .write("adr/3-c.md", "# C\n");
    assert_holds(&project.exits(1, "check"), &["the decision 1 is superseded; 3 is in force instead"]);
    assert_holds(
        &project.write("adr/3-c.md", "Status: superseded by 2\n").exits(1, "check"),
        &["cycle: 2, 3", "adr/3-c.md:1"],
    );
}

#[test]
fn a_repeated_id_can_be_cited_only_by_the_stem() {
    let project = with_decisions();
    let set = |ruling| format!("set {} --disposition ruled --ruling {ruling}", project.id("lead"));
    project.write("adr/5-a.md", "# A\n").write("adr/5-b.md", ACCEPTED).refuses(&set("5"), &["ruling `5`"]);
    project.ok(&set("5-b"));
    assert_eq!(project.codes(), ["duplicate-decision"]);
}

#[test]
fn a_new_decision_takes_the_next_number() {
    let project = with_decisions();
    assert_holds(
        &project.write("adr/ADR-09-a.md", "# A\n").ok("new adr 'Allow tin'"),
        &["adr/ADR-10-allow-tin.md"],
    );
    assert_eq!(column(&project.json("report")["decisions"], "status"), ["accepted", "proposed"]);
    project.refuses("new adr Allow tin", &["already"]);
}

const ACCEPTED: &str = "# A\n\nStatus: Accepted\n\n";
const RULING: &str = "| Clause | Ruling |\n|-|-|\n| lids | Drop |\n";

fn cite(project: &Project, ruling: &str) -> String {
    project.ok(&format!("set {} --disposition ruled --ruling '{ruling}'", project.id("lead")))
}

fn of_decisions(project: &Project, key: &str) -> Vec<String> {
    column(&project.json("report")["decisions"], key)
}

// mustcov: tests decision-must-count-superseded-once-accepted-5416
#[test]
fn an_accepted_decision_supersedes_those_that_it_names() {
    let project = with_decisions();
    project.write("adr/0001-a.md", ACCEPTED);
    cite(&project, "0001");
    project.write("adr/0002-b.md", "# B\n\n## Status\n\nProposed\n\nSupersedes [1. A](0001-a.md)\n");
    assert_eq!(project.codes(), NONE);
    project.edit("adr/0002-b.md", "Proposed", "Accepted");
    assert_holds(&project.exits(1, "check"), &["the decision 0001 is superseded; 0002 is in force instead"]);
    project.write("adr/0003-c.md", format!("{ACCEPTED}Supersedes: ADR-2\n")).edit(
        "adr/0002-b.md",
        "Accepted",
        "Superseded by 3",
    );
    assert_eq!(of_decisions(&project, "superseded_by"), [r#"["0002"]"#, r#"["0003"]"#, "[]"]);
}

#[test]
fn an_unclear_status_matters_once_a_decision_rules_or_is_cited() {
    let project = with_decisions();
    assert_eq!(
        project.write("adr/1-a.md", "# A\n").write("adr/2-b.md", "# B\n\nStatus: Acepted\n").codes(),
        NONE
    );
    cite(project.write("adr/1-a.md", ACCEPTED), "1");
    project.write("adr/1-a.md", "# A\n").append("adr/2-b.md", &format!("\n{RULING}"));
    assert_eq!(project.codes().iter().filter(|code| *code == "unclear-status").count(), 2);
    assert_holds(
        &project.exits(1, "check --release"),
        &["1 states no status", "unknown status `Acepted`", "adr/2-b.md:3"],
    );
}

// mustcov: tests status-unclear-must-not-be-force-c87f
#[test]
fn a_status_that_is_unclear_is_not_in_force() {
    let project = with_decisions();
    for (status, message) in [
        (
            "Proposed; approved by the safety group",
            "no single stage in `Proposed; approved by the safety group`",
        ),
        ("~~Accepted~~", "blank or struck out"),
        ("Accepted\n\nWithdrawn in May", "is called accepted but also says `Withdrawn in May`"),
        ("- 2021: Deprecated\n- 2020: Accepted", "out of order at `2020: Accepted`"),
        ("Superseded in part by 2", "unclear successor `Superseded in part by 2`"),
    ] {
        project.write("adr/1-a.md", format!("# A\n\n## Status\n\n{status}\n\n## Decision\n\n{RULING}"));
        assert_eq!(of_decisions(&project, "status"), ["other"]);
        assert_eq!(project.codes(), ["unclear-status"]);
        assert_holds(&project.exits(1, "check --release"), &[message]);
    }
}

#[test]
fn an_unclear_decision_that_would_supersede_a_cited_one_is_reported() {
    let project = with_decisions();
    project.write("adr/1-a.md", ACCEPTED).write("adr/2-b.md", "# B\n\nStatus: Acepted\nSupersedes: ADR-1\n");
    assert_eq!(project.codes(), NONE);
    cite(&project, "1");
    assert_eq!(of_decisions(&project, "status"), ["accepted", "other"]);
    assert_holds(&project.exits(1, "check --release"), &["2 says that it supersedes 1", "adr/2-b.md:3"]);
    project.edit("adr/2-b.md", "Status: Acepted\n", "");
    assert_eq!(of_decisions(&project, "status"), ["superseded", "accepted"]);
    assert_holds(&project.exits(1, "check"), &["2 says that it supersedes 1"]);
}

#[test]
fn a_team_adds_its_own_words() {
    let project = with_decisions();
    project.configure(
        "[decisions.words]\nstatus = ['État']\ndecision = ['Décision']\naccepted = ['Mis en œuvre']\n\
         proposed = ['Approved']\nsuperseded-by = ['Remplacé par']\nsupersedes = ['Remplace']",
    );
    project
        .write("adr/1-a.md", "# A\n\n## ÉTAT\n\nmis en\nœuvre\n\nRemplace 4\n\n## De\u{301}cision\n\nOui.\n")
        .write("adr/2-b.md", "---\nétat: Approved\n---\n")
        .write("adr/3-c.md", "**État** : Remplacé par [A](1-a.md)\n")
        .write("adr/4-d.md", ACCEPTED);
    assert_eq!(of_decisions(&project, "status"), ["accepted", "proposed", "superseded", "superseded"]);
    assert_eq!(project.json("show 1")["ruling"]["text"], "Oui.");
    project
        .edit("mustcov.toml", "'Approved'", "'mis en œuvre'")
        .refuses("check", &["both `accepted` and `proposed`"]);
    project
        .edit("mustcov.toml", "'mis en œuvre'", "'✅'")
        .refuses("check", &["no letter or digit", "mustcov.toml:"]);
}

#[test]
fn rulings_outside_any_decision_are_reported() {
    let project = with_decisions();
    project
        .write("adr/lids.md", format!("# Lids\r\n\r\n{RULING}"))
        .write("adr/doors.adoc", "|===\n| Clause | Ruling\n")
        .write("adr/template.md", RULING)
        .write("adr/0003-c.md", format!("Status: Rejected\n\n{RULING}\n| doors | Drop |\n"));
    assert_eq!(project.codes(), ["unread-ruling"; 2]);
    assert_holds(&project.exits(1, "check --release"), &["adr/lids.md:3", "adr/doors.adoc:2"]);
}

// mustcov: tests folder-readme-must-be-read-decision-53ab
#[test]
fn a_decision_may_be_a_folder() {
    let project = with_decisions();
    project
        .write("adr/0007-lids/README.md", format!("{ACCEPTED}{RULING}"))
        .write("adr/2024/README.md", "# The decisions of 2024\n")
        .write("adr/2024/0003-c.md", "Status: superseded by [Lids](../0007-lids/)\n");
    project.write("adr/0007-lids/option-1.md", "# Tin\n");
    assert_eq!(of_decisions(&project, "id"), ["0007", "0003"]);
    assert_eq!(of_decisions(&project, "superseded_by"), ["[]", r#"["0007"]"#]);
    assert_eq!(project.codes(), ["uncarried-ruling"]);
    cite(&project, "0007-lids: lids");
    assert_eq!(project.codes(), NONE);
    assert_holds(&project.ok("new adr Doors"), &["adr/0008-doors.md"]);
}

// mustcov: tests successor-must-be-sought-whole-id-7f7a
#[test]
fn categories_and_teams_number_their_own() {
    let project = with_decisions();
    for (name, status) in [
        ("ADR-K8S-0001-a", "Superseded by 2"),
        ("ADR-K8S-0002-b", "Superseded by ADR-KILN-2"),
        ("ADR-KILN-0002-c", "Superseded by ADR-WHEEL-0002"),
        ("kiln/0001-a", "Superseded by ADR-0002"),
        ("kiln/0002-b", "Superseded by wheel/0002"),
        ("wheel/0001-a", "Superseded by [B](../kiln/0002-b.md)"),
        ("wheel/0002-b", "Accepted"),
    ] {
        project.write(&format!("adr/{name}.md"), format!("Status: {status}\n"));
    }
    let successors =
        ["ADR-K8S-0002", "ADR-KILN-0002", "ADR-WHEEL-0002", "kiln/0002", "wheel/0002", "kiln/0002"];
    assert_eq!(of_decisions(&project, "superseded_by")[..6], successors.map(|id| format!("[\"{id}\"]")));
    project.refuses(
        &format!("set {} --disposition ruled --ruling 0002", project.id("lead")),
        &["ruling `0002`"],
    );
    cite(&project, "wheel/0002");
    assert_eq!(project.codes(), NONE);
}

// mustcov: tests cited-whole-must-be-record-whole-343c
#[test]
fn a_decision_that_is_cited_whole_is_on_record_whole() {
    let project = with_decisions();
    project.write("adr/1-a.md", format!("{ACCEPTED}## Decision\n\nUse this:\n\n```\nlimit = 5\n```\n"));
    cite(&project, "1");
    assert_eq!(project.edit("adr/1-a.md", "Use this", "Use\n*this*").codes(), NONE);
    assert_eq!(project.edit("adr/1-a.md", "5", "7").codes(), ["changed-ruling"]);
    cite(&project, "1");
    assert_eq!(project.codes(), NONE);
}

#[test]
fn a_name_is_found_only_if_one_decision_has_it() {
    let project = with_decisions();
    for name in ["kiln/0001-a", "wheel/0001-b", "kiln/0002-c", "wheel/0002-c"] {
        project.write(&format!("adr/{name}.md"), ACCEPTED);
    }
    for name in ["0001-a", "kiln/0002-c"] {
        cite(&project, name);
        assert_eq!(project.codes(), NONE, "{name}");
    }
    project
        .refuses("set glaze --disposition ruled --ruling 0002-c", &["no decision holds the ruling `0002-c`"]);
}

// mustcov: tests table-rulings-must-not-share-id-0246
#[test]
fn rows_that_name_one_clause_get_ids_of_their_own() {
    let project = with_decisions();
    let rows = "| Clause | Ruling |\n|-|-|\n| Lids | Fit. |\n| Lids | Shine. |\n| Lids (2) | Seal. |\n";
    project.write("adr/0009-lids.md", format!("# Lids\n\nStatus: Accepted\n\n## Rulings\n\n{rows}"));
    let rulings = list(&project.json("report")["rulings"]);
    let ids: Vec<_> =
        rulings.iter().map(|ruling| text(&ruling["id"])).filter(|id| id.contains("Lids")).collect();
    assert_eq!(ids, ["0009: Lids", "0009: Lids (3)", "0009: Lids (2)"]);
}
