//! The benchmark's inputs, the same on every run.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::Result;

const STANDARD: &str = "STANDARD.md";
const STANDARD_BYTES: usize = 86_000;
const SOURCE_BYTES: usize = 4_200;

const NOUNS: [&str; 16] = [
    "kiln",
    "door",
    "shelf",
    "burner",
    "damper",
    "probe",
    "controller",
    "firing log",
    "glaze",
    "vent",
    "relay",
    "schedule",
    "operator",
    "cone",
    "chamber",
    "flue",
];
const VERBS: [&str; 8] = ["report", "record", "check", "limit", "follow", "replace", "precede", "match"];
const KEYWORDS: [&str; 10] = [
    "MUST",
    "MUST",
    "MUST",
    "MUST NOT",
    "SHALL",
    "SHOULD",
    "SHOULD NOT",
    "MAY",
    "is REQUIRED to",
    "is RECOMMENDED to",
];

const MUSTCOV_CONFIG: &str = r#"
[[standard]]
path = "STANDARD.md"
keywords = "all"

[[page]]
template = "standard-coverage"
output = "generated/standard-coverage.md"
"#;
const MUSTCOV_EVIDENCE: &str = "\n[[evidence]]\nkind = \"duvet\"\npath = \"src/**/*.rs\"\n";
const DUVET_CONFIG: &str = r#"'$schema' = "https://awslabs.github.io/duvet/config/v0.4.0.json"

[[source]]
pattern = "src/**/*.rs"

[[specification]]
source = "STANDARD.md"

[report.html]
enabled = false

[report.snapshot]
enabled = true
"#;

/// Where `write_with_tests` leaves JUnit XML.
pub const RESULTS: &str = "results.xml";
/// Where `write_with_line_coverage` leaves LCOV.
pub const LINE_COVERAGE: &str = "lcov.info";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    /// One test for each rule quotes it.
    EachRule,
    Nothing,
}

struct Rule {
    /// `FILE#ANCHOR`.
    section: String,
    text: String,
}

#[derive(Default)]
struct Writer {
    state: u64,
    rules: Vec<Rule>,
}

/// A standard of `scale` times 86 KB, and source files that each quote one of its rules.
pub fn write(folder: &Path, scale: usize, sources: usize) -> Result {
    let mut writer = Writer::default();
    fs::write(folder.join(STANDARD), writer.standard(scale))?;
    fs::create_dir_all(folder.join(".duvet"))?;
    fs::write(folder.join(".duvet/config.toml"), DUVET_CONFIG)?;
    fs::write(
        folder.join("mustcov.toml"),
        [MUSTCOV_CONFIG, if sources > 0 { MUSTCOV_EVIDENCE } else { "" }].concat(),
    )?;
    for (number, rule) in writer.rules.iter().cycle().take(sources).enumerate() {
        write_source(folder, number, rule.quote() + &test("holds"))?;
    }
    Ok(())
}

/// 2,000 rules in 40 documents, of which 1,000 source files quote 1,600.
pub fn write_many_documents(folder: &Path) -> Result {
    const DOCUMENTS: usize = 40;
    const SECTIONS_IN_EACH: usize = 10;
    const SOURCES: usize = 1_000;
    const QUOTES: usize = 1_600;
    let mut writer = Writer::default();
    fs::create_dir_all(folder.join("spec"))?;
    for number in 0..DOCUMENTS {
        let file = format!("spec/book-{number}.md");
        let text: String = (1..=SECTIONS_IN_EACH).map(|section| writer.section(&file, section)).collect();
        fs::write(folder.join(file), text)?;
    }
    fs::write(folder.join("mustcov.toml"), MUSTCOV_CONFIG.replace(STANDARD, "spec/*.md") + MUSTCOV_EVIDENCE)?;
    for number in 0..SOURCES {
        let rules = writer.rules.iter().enumerate().take(QUOTES).skip(number).step_by(SOURCES);
        let tests = rules.map(|(position, rule)| rule.quote() + &test(&format!("holds_{position}")));
        write_source(folder, number, tests.collect())?;
    }
    Ok(())
}

/// One standard, 1,000 source files that implement its rules, and 50 MB of LCOV on those and many others.
pub fn write_with_line_coverage(folder: &Path) -> Result {
    const CITED: usize = 1_000;
    const MEASURED: usize = 15_000;
    const LINES: usize = 380;
    let mut writer = Writer::default();
    fs::write(folder.join(STANDARD), writer.standard(1))?;
    fs::write(folder.join("mustcov.toml"), [MUSTCOV_CONFIG, MUSTCOV_EVIDENCE].concat())?;
    for (number, rule) in writer.rules.iter().cycle().take(CITED).enumerate() {
        write_source(
            folder,
            number,
            rule.quote().replace("type=test", "type=implementation") + "fn holds() {}\n",
        )?;
    }
    let lines: String = (1..=LINES).map(|line| format!("DA:{line},{}\n", line % 3)).collect();
    let records = (0..MEASURED)
        .map(|number| format!("SF:/ci/src/{}.rs\n{lines}end_of_record\n", path_of_source(number)));
    Ok(fs::write(folder.join(LINE_COVERAGE), records.collect::<String>())?)
}

/// A standard of `scale` times 86 KB, tests that are named in its words, and their results.
pub fn write_with_tests(folder: &Path, scale: usize, tests: usize, quoting: Quoting) -> Result {
    const TESTS_IN_EACH_FILE: usize = 50;
    let mut writer = Writer::default();
    fs::write(folder.join(STANDARD), writer.standard(scale))?;
    fs::write(folder.join("mustcov.toml"), [MUSTCOV_CONFIG, MUSTCOV_EVIDENCE].concat())?;
    let mut results = "<testsuite name=\"kiln\">\n".to_owned();
    for file in 0..tests / TESTS_IN_EACH_FILE {
        let module = path_of_source(file).replace('/', "::");
        let mut code = String::new();
        for number in file * TESTS_IN_EACH_FILE..(file + 1) * TESTS_IN_EACH_FILE {
            let words = [writer.pick(&NOUNS), writer.pick(&VERBS), writer.pick(&NOUNS)];
            let name = format!("{}_{number}", words.join(" ").replace(' ', "_"));
            code.extend(writer.rules.get(number).filter(|_| quoting == Quoting::EachRule).map(Rule::quote));
            code.push_str(&test(&name));
            writeln!(results, "<testcase classname=\"kiln\" name=\"{module}::{name}\"/>")?;
        }
        write_source(folder, file, code)?;
    }
    Ok(fs::write(folder.join(RESULTS), results + "</testsuite>\n")?)
}

fn test(name: &str) -> String {
    format!("#[test]\nfn {name}() {{\n    assert_eq!(scale_0(0), 0);\n}}\n\n")
}

/// Fills the file up with functions.
fn write_source(folder: &Path, number: usize, mut code: String) -> Result {
    while code.len() < SOURCE_BYTES {
        writeln!(
            code,
            "/// Scales a reading.\npub fn scale_{}(reading: u32) -> u32 {{\n    reading * {number}\n}}\n",
            code.len()
        )?;
    }
    let path = folder.join(format!("src/{}.rs", path_of_source(number)));
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    Ok(fs::write(path, code)?)
}

/// Below `src`, and without the extension.
fn path_of_source(number: usize) -> String {
    format!("part_{}/unit_{number}", number / 50)
}

/// A Markdown standard, repeated. Each copy has headings of its own, so that no section replaces another.
pub fn copies(sample: &str, count: usize) -> String {
    let copy = |number: usize| {
        sample.lines().map(move |line| match number {
            1.. if line.starts_with('#') => format!("{line} copy {number}\n"),
            _ => format!("{line}\n"),
        })
    };
    (0..count).flat_map(|number| copy(number).chain(["\n".to_owned()])).collect()
}

impl Rule {
    fn quote(&self) -> String {
        format!("//= {}\n//= type=test\n//# {}\n", self.section, self.text)
    }
}

impl Writer {
    fn standard(&mut self, scale: usize) -> String {
        let mut text = "# The kiln standard\n".to_owned();
        for number in 1.. {
            if text.len() >= scale * STANDARD_BYTES {
                break;
            }
            text.push_str(&self.section(STANDARD, number));
        }
        text
    }

    /// Prose, a list, a table and some code: about one rule in 400 bytes, as in a hand-written standard.
    fn section(&mut self, file: &str, number: usize) -> String {
        let section = format!("{file}#part-{number}");
        let mut text = format!(
            "\n## Part {number}\n\n{} {}\n{} {}\n\n",
            self.prose(),
            self.rule(&section),
            self.prose(),
            self.prose()
        );
        for _ in 0..3 {
            let _ =
                writeln!(text, "- **The {}.** {} {}", self.pick(&NOUNS), self.rule(&section), self.prose());
        }
        text.push_str("\n| Field | Type | Notes |\n|---|---|---|\n");
        for row in 0..3 {
            let _ = writeln!(text, "| `field_{row}` | string | {} |", self.prose());
        }
        let _ = writeln!(
            text,
            "\n{} {}\n\n```json\n{{ \"part\": {number}, \"state\": \"cooling\" }}\n```",
            self.rule(&section),
            self.prose()
        );
        text
    }

    fn rule(&mut self, section: &str) -> String {
        let subject = self.pick(&NOUNS);
        let keyword = self.pick(&KEYWORDS);
        let verb = self.pick(&VERBS);
        let object = self.pick(&NOUNS);
        let rule = format!(
            "Each {subject} {keyword} {verb} the `limit_{}` of its {object}, as long as the {} is in use.",
            self.rules.len(),
            self.pick(&NOUNS)
        );
        self.rules.push(Rule { section: section.to_owned(), text: rule.clone() });
        rule
    }

    fn prose(&mut self) -> String {
        let first = self.pick(&NOUNS);
        let verb = self.pick(&VERBS);
        let second = self.pick(&NOUNS);
        let third = self.pick(&NOUNS);
        format!(
            "In most workshops the {first} will {verb} a *second* {second} (see [the overview](#part-1)), which keeps the `{third}` within its range."
        )
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        self.state =
            self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        words[(self.state >> 33) as usize % words.len()]
    }
}
