//! The text of `mustcov --help`, which lists the commands by task. clap would list them all under one heading.

use std::fmt::Write;

const TASKS: [(&str, &[&str]); 6] = [
    ("Start", &["extract", "init"]),
    ("Keep the pages and the ledger true", &["update", "check", "lsp"]),
    ("Give verdicts", &["review", "set", "accept", "suggest"]),
    ("Look things up", &["list", "show", "diff", "report", "explain"]),
    ("Write and run checks", &["new", "prove", "audit"]),
    ("Maintain the setup", &["migrate", "schema", "completions"]),
];

pub fn by_task(command: clap::Command) -> clap::Command {
    let heading = command.get_styles().get_header();
    let literal = command.get_styles().get_literal();
    let width = command.get_subcommands().map(|each| each.get_name().len()).max().unwrap_or(0);
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (task, names) in TASKS {
        let _ = writeln!(template, "\n{heading}{task}:{heading:#}");
        for name in names {
            let about = command.find_subcommand(name).and_then(clap::Command::get_about);
            let about = about.map(ToString::to_string).unwrap_or_default();
            let _ = writeln!(template, "  {literal}{name:width$}{literal:#}  {about}");
        }
    }
    let _ = write!(template, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn each_command_is_under_one_task() {
        let command = crate::cli::Cli::command();
        let mut all: Vec<&str> = command.get_subcommands().map(clap::Command::get_name).collect();
        let mut listed = TASKS.map(|(_, names)| names).concat();
        all.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, all);
    }
}
