//! The entry points of the fuzz targets. They are compiled only for those and for tests, and are no part of the API.

use std::path::Path;

use crate::base::finding::human::{self, Extent};
use crate::base::path::FilePath;
use crate::commands::edit::Sweep;
use crate::commands::edit::{self, Edit};
use crate::commands::results::{self, Run};
use crate::commands::runner::probe::data;
use crate::commands::runner::process::Finished;
use crate::commands::runner::{model, output, sarif};
use crate::commands::sheet::{self, Sheet};
use crate::coverage::Standing;
use crate::files::{CONFIG_FILE, Glob, Inputs, Memory};
use crate::project::{Project, Strictness};

const LEDGER: &str = "mustcov.ledger.toml";
const RESULTS: &str = "junit.xml";
const SHEET: &str = "verdicts.csv";
/// It is odd, so that both formats get their turn.
const REPORT_EVERY: usize = 3;

/// Tables of the config, each with the files for which it is wanted. A run is quick because it has only a few.
const TABLES: [(&[&str], &str); 17] = [
    (
        &["b.mdx"],
        "[[standard]]\npath = 'b.mdx'\nsplit-lists = 'always'\ninclude = ['code-block', 'comment', 'heading', 'markup', 'struck-through', 'front-matter']",
    ),
    (&["c.txt"], "[[standard]]\npath = 'c.txt'\nkeywords = 'all'"),
    (&["d.html"], "[[standard]]\npath = 'd.html'\nsyntax = 'html'"),
    (&["e.bs"], "[[standard]]\npath = 'e.bs'\nsyntax = 'bikeshed'"),
    (&["f.xml"], "[[standard]]\npath = 'f.xml'\nsyntax = 'xml2rfc'"),
    (&["g.adoc"], "[[standard]]\npath = 'g.adoc'\nsyntax = 'asciidoc'"),
    (&["h.rst"], "[[standard]]\npath = 'h.rst'\nsyntax = 'rst'"),
    (
        &["checks/01-k.md", LEDGER, SHEET],
        "[[registry]]\nkind = 'catalogue'\npath = 'catalogue.json'\nchecks = 'checks'\nplaybooks = 'playbooks'",
    ),
    (&["catalogue.toml"], "[[registry]]\nkind = 'catalogue'\npath = 'catalogue.toml'"),
    (&["packs/p/checks.md"], "[[registry]]\nkind = 'packs'\npath = 'packs'"),
    (&["adr/0001-a.md", LEDGER], "[decisions]\npath = 'adr'"),
    (&["src/a.rs", RESULTS], "[[evidence]]\nkind = 'comments'\npath = 'src'"),
    (&["src/a.rs"], "[[evidence]]\nkind = 'duvet'\npath = 'src'"),
    (
        &["a.md", "c.txt", "adr/0001-a.md", "src/a.rs", LEDGER],
        "[[page]]\ntemplate = 'standard-coverage'\noutput = 'out/a.md'",
    ),
    (
        &["checks/01-k.md", "catalogue.toml", "packs/p/checks.md"],
        "[[page]]\ntemplate = 'audit-master'\noutput = 'out/b.md'",
    ),
    (&["playbooks/fix.md"], "[[page]]\ntemplate = 'implement-master'\noutput = 'out/c.md'"),
    (&["README.md"], "[[page]]\ntemplate = 'summary'\noutput = 'README.md'\nregion = 'n'"),
];
const FIRST_TABLE: &str = "[[standard]]\npath = 'a.md'\nkeywords = 'all'\nsplit-semicolons = true";
/// Every other input is read with labels, and with rules that have no keyword.
const SELECTING: &str = "\nlabel = 'R-[0-9]'\nrule = [{ id = 'r' }, { text = 'lid' }, { section = 'a' }]";

const FILES: [(&str, &str); 17] = [
    ("a.md", "# 1. Lids\n\nA lid MUST fit:\n\n- well\n"),
    ("b.mdx", "A fan MUST spin.\n"),
    ("c.txt", "1.  Doors\n\n   A door MUST lock.\n"),
    ("d.html", "<p>A jar MUST shut."),
    ("e.bs", "A cup MUST stand.\n"),
    ("f.xml", "<rfc><t>A jug MUST pour.</t></rfc>"),
    ("g.adoc", "A tile MUST lie flat.\n"),
    ("h.rst", "A vase MUST hold.\n"),
    ("catalogue.json", r#"{"checks": [{"id": "K1", "playbooks": ["fix"]}]}"#),
    ("checks/01-k.md", "## K1 — Lids\n"),
    ("playbooks/fix.md", "## Goal\n"),
    (
        "packs/p/pack.json",
        r#"{"id": "p/p", "applies_when": ["always"], "checks": [{"id": "p/a", "detection": "llm"}]}"#,
    ),
    ("packs/p/checks.md", "## Checks\n\n### `p/a`\n"),
    ("adr/0001-a.md", "# A\n"),
    ("src/a.rs", "#[test]\nfn fits() {}\n"),
    ("src/a.toml", ""),
    ("README.md", "<!-- mustcov:begin n -->\n<!-- mustcov:end n -->\n"),
];

/// Runs the whole pipeline on a small project in which these files hold `bytes`.
///
/// # Panics
///
/// If the pipeline does, or if a ledger that was just written does not read back as current.
pub fn project_with(paths: &[&str], bytes: &[u8]) {
    pipeline(files_with(paths, bytes), paths, bytes);
}

/// The same for a document and two files that it may include, `i` and `j`. The byte 0x1E parts the three.
pub fn includes(bytes: &[u8]) {
    let (main, extension) =
        [("a.md", "md"), ("e.bs", "bs"), ("g.adoc", "adoc"), ("h.rst", "rst")][bytes.len() % 4];
    let paths = [main.to_owned(), format!("i.{extension}"), format!("j.{extension}")];
    let texts = paths.iter().zip(bytes.split(|byte| *byte == 0x1E));
    pipeline(
        texts.fold(files_with(&[main], bytes), |files, (path, text)| files.with(path, text)),
        &[main],
        bytes,
    );
}

fn pipeline(files: Memory, paths: &[&str], bytes: &[u8]) {
    let Ok(project) = Project::load(files.clone()) else { return };
    match project.plan() {
        Ok(plan) => drop(human::findings(&plan.findings, Extent::FirstFew)),
        Err(refusal) => {
            assert!(paths.contains(&CONFIG_FILE) || !refusal.message.contains("template"), "{refusal}")
        }
    }
    // The report takes longer than all the rest, and its template is compiled anew each time.
    if bytes.len().is_multiple_of(REPORT_EVERY) {
        assert!(crate::commands::report::html::report(&project, &project.findings).is_ok());
    }
    let mut edit = Edit::new(&project);
    edit.sweep(Sweep::New);
    let Ok(ledger) = edit::ledger_bytes(&project, &edit) else { return };
    let reread = Project::load(files.with(project.config().ledger.as_str(), ledger));
    let is_current =
        |project: Project| project.coverage().clauses.iter().all(|clause| clause.standing != Standing::New);
    // A fuzzed config may name any file as its ledger, itself included.
    assert!(paths.contains(&CONFIG_FILE) || reread.is_ok_and(is_current));
}

/// Joins `bytes`, as a JUnit file or as line coverage, to a project whose clause cites a test.
pub fn results(bytes: &[u8]) {
    let files = files_with(&[RESULTS], bytes)
        .with("src/a.rs", "// mustcov: tests lid-must-fit-e3f4\n#[test]\nfn fits() {}\n// mustcov: implements lid-must-fit-e3f4\nfn fit() {}\n");
    let joined = Project::load(files.clone()).and_then(|project| {
        let globs = vec![Glob::literal(FilePath::new(RESULTS))];
        let is_junit = bytes.windows(5).any(|window| window == b"<test");
        let run = if is_junit {
            Run { junit: globs, ..Run::default() }
        } else {
            Run { coverage: globs, ..Run::default() }
        };
        results::with_results(project, &run, files)
    });
    if let Ok(findings) = joined.and_then(|project| project.check(Strictness::AsConfigured)) {
        drop(human::findings(&findings, Extent::FirstFew));
    }
}

/// Gives the verdicts of `bytes`, as a sheet.
///
/// # Panics
///
/// If the ledger that holds them cannot be read.
pub fn sheet(bytes: &[u8]) {
    let files = files_with(&[SHEET], bytes);
    let inputs = Inputs::new(files.clone());
    let Ok(rows) = inputs.required(&FilePath::new(SHEET)).and_then(|source| sheet::rows(&source)) else {
        return;
    };
    let Ok(project) = Project::load(files.clone()) else { return };
    let sheet = Sheet::new(project.coverage());
    let mut edit = Edit::new(&project);
    for (clause, verdict) in rows.iter().filter_map(|row| sheet.verdicts(row).ok()).flatten() {
        if let Some(verdict) = verdict {
            drop(edit.set(clause, verdict));
        }
    }
    let Ok(ledger) = edit::ledger_bytes(&project, &edit) else { return };
    assert!(Project::load(files.with(LEDGER, ledger)).is_ok());
}

/// Reads `text` as what a tool printed, as SARIF, as finding blocks and as a model's answer.
pub fn tool_output(text: &str) {
    let folder = Path::new("/shop");
    drop(sarif::read(text, folder));
    let found = output::read_finding_blocks(text, folder).unwrap_or_default();
    let finished =
        Finished { status: Default::default(), stdout: Default::default(), stderr: Default::default() };
    drop(model::require_answer(text, &found, &finished));
}

/// Reads `text` as a probe reads a YAML file, and prints the value, which writes out each alias.
pub fn yaml(text: &str) {
    drop(data::parse_yaml(text).map(|value| value.to_string()));
}

fn files_with(paths: &[&str], bytes: &[u8]) -> Memory {
    let wanted = TABLES.iter().filter(|(files, _)| files.iter().any(|file| paths.contains(file)));
    let tables = [FIRST_TABLE].into_iter().chain(wanted.map(|(_, table)| *table));
    let selects = |table: &str| table.starts_with("[[standard]]") && bytes.len().is_multiple_of(2);
    let config: String =
        tables.flat_map(|table| [table, if selects(table) { SELECTING } else { "" }, "\n"]).collect();
    let sound = FILES
        .iter()
        .fold(Memory::default().with(CONFIG_FILE, config), |files, (path, text)| files.with(path, *text));
    paths.iter().fold(sound, |files, path| files.with(path, bytes))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;
    use crate::sources::standard::{property_tests, syntax_tests};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, ..seeded() })]

        // mustcov: tests input-must-not-cause-panic-010e
        #[test]
        fn no_input_panics_the_pipeline(text in property_tests::soup()) {
            let paths = ["a.md", "b.mdx", "c.txt", "checks/01-k.md", "playbooks/fix.md", "packs/p/checks.md", "adr/0001-a.md", "src/a.rs", "README.md"];
            project_with(&paths, text.as_bytes());
        }

        #[test]
        fn no_text_panics_the_other_readers(text in syntax_tests::soup()) {
            results(text.as_bytes());
            sheet(text.as_bytes());
            tool_output(&text);
            yaml(&text);
            includes(text.as_bytes());
        }

        #[test]
        fn no_markup_panics_the_pipeline(texts in prop::collection::vec(syntax_tests::soup(), 4)) {
            project_with(&["d.html", "e.bs", "g.adoc", "h.rst"], texts.concat().as_bytes());
            project_with(&["f.xml"], format!("<rfc><t>{}</t></rfc>", texts[0].replace('<', "&lt;")).as_bytes());
        }
    }
}
