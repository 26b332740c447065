//! What a pack is held to.

use crate::project::*;
use crate::registry::{assert_faults, packs};

pub const JSON: &str = "packs/glaze/pack.json";
pub const MD: &str = "packs/glaze/checks.md";

/// Its one check has the tool `kit`, and no rule. `wiring` is added to its Spine Wiring.
pub fn wired(wiring: &str) -> Project {
    let project = packs();
    project.edit(MD, "detection: hybrid\n", &format!("detection: hybrid\n{wiring}\n"));
    project
}

const IN_PACK: &str = "invalid-pack packs/glaze/pack.json:1";
const IN_CHECK: &str = "invalid-pack packs/glaze/pack.json:2";
const IN_OUTLINE: &str = "invalid-pack packs/glaze/checks.md:1";
const IN_RUBRIC: &str = "invalid-pack rubric.json:1";

const SLIPS: [(&str, &str, &str, &str); 14] = [
    (JSON, r#""name""#, r#""owner": {"team": 1}, "name""#, IN_PACK),
    (JSON, r#""name""#, r#""severity_floor": "meduim", "name""#, IN_PACK),
    (JSON, r#""name""#, r#""tags": ["a", 1], "name""#, IN_PACK),
    (JSON, "1.0.0", "1.0", IN_PACK),
    (JSON, "1.0.0", "1.0.0-rc1", IN_PACK),
    (JSON, r#""tool":"#, r#""fallbak": "llm", "tool":"#, IN_CHECK),
    (JSON, r#""tool":"#, r#""auto_fixable": "no", "tool":"#, IN_CHECK),
    (JSON, r#""tool":"#, r#""rule": null, "tool":"#, IN_CHECK),
    (JSON, "high", "High", IN_CHECK),
    (JSON, "hybrid", "Hybrid", IN_CHECK),
    (MD, "## Quality", "### Quality", IN_OUTLINE),
    (MD, "## applies_when Rationale", "## Rationale", IN_OUTLINE),
    ("rubric.json", "{}", r#"{"fix_confidnce": "low"}"#, IN_RUBRIC),
    ("rubric.json", "{}", r#"{"fix_confidence": "sure"}"#, IN_RUBRIC),
];

#[test]
fn a_slip_is_a_finding() {
    assert_faults(&wired(""), &SLIPS);
}

#[test]
fn a_bad_value_is_found_even_if_all_files_agree_on_it() {
    for (old, new) in [
        ("shop/glaze", "glaze"),
        ("shop/glaze", "shop/gla.ze"),
        ("glaze/lead", "glaze/Lead"),
        ("high", "grave"),
        ("low", "meagre"),
    ] {
        let project = wired("");
        for file in [JSON, MD, "rubric.json"] {
            project.write(file, project.read(file).replace(old, new));
        }
        let mut codes = project.codes();
        codes.dedup();
        assert_eq!(codes, ["invalid-pack"], "{new}");
        if new == "grave" {
            assert_eq!(project.configure("[[severity]]\nname = 'grave'\nmeaning = 'Bad.'").codes(), NONE);
        }
    }
}

#[test]
fn a_tool_or_a_rule_must_not_contradict_the_wiring() {
    let codes = |wiring, rule: &str| {
        wired(wiring).edit(JSON, r#""tool":"#, &format!(r#""rule": {rule}, "tool":"#)).codes()
    };
    for (wiring, rule) in [
        ("", r#""K1""#),
        ("tool: kit # ours\nrule: 'K1'", r#""K1""#),
        ("tool: `kit` (if installed)\nrule: K1 — lead", r#""K1""#),
        ("rule: @shop/lead", r#""@shop/lead""#),
        ("rule: K{1,2}", r#""K{1,2}""#),
        ("rule: [K2, K1]", r#"["K1", "K2"]"#),
        ("rule: K2, K1", r#"["K1", "K2"]"#),
        ("rule:\n  - K1\n  - K2\nnote: it is: prose", r#"["K1", "K2"]"#),
        ("rule: K1", "[]"),
    ] {
        assert_eq!(codes(wiring, rule), NONE, "{wiring}");
    }
    for wiring in ["tool: kit-2", "tool: ~", "rule: K10", "rule: [K1, K2]", "rule: n/a"] {
        assert_eq!(codes(wiring, r#""K1""#), ["wiring-mismatch"], "{wiring}");
    }
}

#[test]
fn a_checks_own_references_agree_with_the_pack() {
    let project = wired("fallback: llm");
    project.edit(JSON, r#""tool": "kit""#, r#""tool": "kit", "fallback": "llm""#);
    let more = "Look for lead.\nFINDING: glaze/lead\nFINDING: <id>\n\n**Rubric entry:** `glaze/lead`\n\n\
                Fallback when tool absent: `llm` — it is slow\n";
    project.edit(MD, "Look for lead.\n", more);
    assert_faults(
        &project,
        &[
            (MD, "FINDING: glaze/lead", "FINDING: glaze/old", "registry-mismatch packs/glaze/checks.md:32"),
            (
                MD,
                "entry:** `glaze/lead`",
                "entry:** `spare/one`",
                "registry-mismatch packs/glaze/checks.md:35",
            ),
            (MD, "`llm` — it is slow", "`none — skip it`", "wiring-mismatch packs/glaze/checks.md:37"),
            (MD, "fallback: llm", "fallback: grep", "wiring-mismatch packs/glaze/checks.md:44"),
        ],
    );
}

// mustcov: tests has-name-must-be-file-own-33c9
#[cfg(unix)]
#[test]
fn a_fixture_may_have_several_files() {
    let project = wired("");
    project
        .edit(MD, "**True negative**", "`docs/RULES.md`:\n\n```\nNo lead.\n```\n\n**True negative**")
        .edit(MD, "```\ntin\n```", "```\ntin\n```\n\n```toml title=\"../kiln.toml\"\ncone = 6\n```");
    project.configure("[tools.kit]\nrun = ['./kit', '{files}']");
    crate::runner::script_at(
        &project,
        "kit",
        "grep -c . \"$@\" >> \"$(dirname \"$0\")/seen\"; ! test -d docs",
    );
    project.ok("prove");
    assert_eq!(project.read("seen"), "docs/RULES.md:1\nrecipes/a.md:4\nkiln.toml:1\nrecipes/a.md:1\n");
}
