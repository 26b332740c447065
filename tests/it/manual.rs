//! What the docs show has to work.

use std::fs;
use std::path::Path;

use crate::project::*;

fn doc(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// A `sh` block has to succeed. In a `console` block, each `$` line has to print what follows it.
#[cfg(unix)]
#[test]
fn the_tutorial_runs_as_it_is_written() {
    let project = Project::empty();
    let tutorial = doc("docs/tutorial.md");
    let shell = |script: &str| {
        Run::of(command("sh", &project.path("")).args(["-ec", &format!("exec 2>&1\n{script}")]))
    };
    let mut commands = 0;
    for (language, block) in
        tutorial.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        if language == "sh" {
            let run = shell(block);
            assert_eq!(run.code, 0, "{block}\n{}", run.stdout);
        }
        for step in format!("\n{block}\n").split("\n$ ").skip(1).filter(|_| language == "console") {
            let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
            snapbox::assert_data_eq!(shell(line).stdout.trim_end(), expected.trim_end());
            commands += 1;
        }
    }
    assert!(commands > 10);
    project.ok("check --release --junit results.xml");
}

// mustcov: tests skill-names-must-exist-2665
#[test]
fn the_skill_names_only_commands_and_flags_that_exist() {
    let project = Project::pottery();
    assert_holds(&project.ok("new skill"), &[".agents/skills/mustcov/SKILL.md"]);
    project.refuses("new skill", &["SKILL.md"]);
    let skill = project.read(".agents/skills/mustcov/SKILL.md");
    let calls = regex::Regex::new(r"(?m)(?:`|^ *)mustcov ([a-z]+)( [^`#\n]*|`)").unwrap();
    let mut flags = 0;
    for call in calls.captures_iter(&skill).filter(|call| &call[1] != "lists") {
        let help = project.ok(&format!("{} --help", &call[1]));
        for flag in call[2].split(' ').filter(|word| word.starts_with("--")) {
            assert_holds(&help, &[flag]);
            flags += 1;
        }
    }
    assert!(flags > 10);
}

/// A `text` block that follows a `markdown` block is what `extract` prints for it.
#[test]
fn the_examples_of_reading_are_what_extract_prints() {
    let page = doc("docs/reading.md");
    let mut parts: Vec<String> = page.split("```").map(str::to_owned).collect();
    let mut examples = 0;
    for output in (3..parts.len()).step_by(2) {
        if let Some(input) = parts[output - 2].strip_prefix("markdown\n") {
            parts[output] =
                format!("text\n{}", Project::empty().write("a.md", input).run("extract a.md").stdout);
            examples += 1;
        }
    }
    assert!(examples >= 4);
    snapbox::assert_data_eq!(parts.join("```"), snapbox::file!["../../docs/reading.md"].raw());
}

#[test]
fn the_examples_pass_their_gates() {
    for example in ["agent-ready", "commit-messages", "release-notes", "retries", "shell-scripts"] {
        mustcov::assert_releasable(Path::new(ROOT).join("examples").join(example));
    }
}

#[test]
fn the_readiness_checks_are_proved_and_all_answer_for_an_empty_folder() {
    let example = Project::copy_of("examples/agent-ready");
    example.ok("prove --release");
    std::fs::create_dir(example.path("../empty")).unwrap();
    let printed = example.exits(1, "audit ../empty");
    assert!(printed.trim_start().starts_with("fail  GUIDE-1") && !printed.contains("no answer"), "{printed}");
}

#[test]
fn every_config_key_and_command_is_documented() {
    let schema: serde_json::Value = serde_json::from_str(&doc("generated/config.schema.json")).unwrap();
    let tables = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    let config = doc("docs/config.md");
    let commands = doc("docs/commands.md");
    for key in tables.filter_map(|table| table["properties"].as_object()).flat_map(|keys| keys.keys()) {
        assert!(
            ["`", "[", "."].iter().any(|opener| config.contains(&format!("{opener}{key}")))
                || config.contains(&format!("\n{key} = ")),
            "docs/config.md lacks `{key}`"
        );
    }
    let help = Project::empty().ok("--help");
    let listed = help.split("Options:").next().unwrap().lines().filter(|line| line.starts_with("  "));
    let names: Vec<&str> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"check"));
    for name in names {
        assert!(commands.contains(&format!("`{name}")), "docs/commands.md lacks `{name}`");
    }
}
