//! The benchmark's inputs, the same on every run.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::Result;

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

const MUSTCOV_CONFIG: &str = r#"format = 2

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

#[derive(Default)]
struct Writer {
    state: u64,
    text: String,
    /// Each rule, with its section's anchor.
    rules: Vec<(String, String)>,
}

/// A standard of `scale` times 86 KB, and source files that each quote one of its rules.
pub fn write(folder: &Path, scale: usize, sources: usize) -> Result {
    let mut writer = Writer { text: "# The kiln standard\n".to_owned(), ..Writer::default() };
    for number in 1.. {
        if writer.text.len() >= scale * STANDARD_BYTES {
            break;
        }
        writer.section(number);
    }
    fs::create_dir_all(folder.join(".duvet"))?;
    fs::write(folder.join("STANDARD.md"), &writer.text)?;
    fs::write(folder.join(".duvet/config.toml"), DUVET_CONFIG)?;
    fs::write(
        folder.join("mustcov.toml"),
        [MUSTCOV_CONFIG, if sources > 0 { MUSTCOV_EVIDENCE } else { "" }].concat(),
    )?;
    for (number, (anchor, rule)) in writer.rules.iter().cycle().take(sources).enumerate() {
        let mut code = format!("//= STANDARD.md#{anchor}\n//= type=test\n//# {rule}\n");
        writeln!(code, "#[test]\nfn holds() {{\n    assert_eq!(scale_0(0), 0);\n}}\n")?;
        while code.len() < SOURCE_BYTES {
            writeln!(
                code,
                "/// Scales a reading.\npub fn scale_{}(reading: u32) -> u32 {{\n    reading * {number}\n}}\n",
                code.len()
            )?;
        }
        let module = folder.join(format!("src/part_{}", number / 50));
        fs::create_dir_all(&module)?;
        fs::write(module.join(format!("unit_{number}.rs")), code)?;
    }
    Ok(())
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

impl Writer {
    /// Prose, a list, a table and some code: about one rule in 400 bytes, as in a hand-written standard.
    fn section(&mut self, number: usize) {
        let anchor = format!("part-{number}");
        let mut text = format!(
            "\n## Part {number}\n\n{} {}\n{} {}\n\n",
            self.prose(),
            self.rule(&anchor),
            self.prose(),
            self.prose()
        );
        for _ in 0..3 {
            let _ =
                writeln!(text, "- **The {}.** {} {}", self.pick(&NOUNS), self.rule(&anchor), self.prose());
        }
        text.push_str("\n| Field | Type | Notes |\n|---|---|---|\n");
        for row in 0..3 {
            let _ = writeln!(text, "| `field_{row}` | string | {} |", self.prose());
        }
        let _ = writeln!(
            text,
            "\n{} {}\n\n```json\n{{ \"part\": {number}, \"state\": \"cooling\" }}\n```",
            self.rule(&anchor),
            self.prose()
        );
        self.text.push_str(&text);
    }

    fn rule(&mut self, anchor: &str) -> String {
        let subject = self.pick(&NOUNS);
        let keyword = self.pick(&KEYWORDS);
        let verb = self.pick(&VERBS);
        let object = self.pick(&NOUNS);
        let rule = format!(
            "Each {subject} {keyword} {verb} the `limit_{}` of its {object}, as long as the {} is in use.",
            self.rules.len(),
            self.pick(&NOUNS)
        );
        self.rules.push((anchor.to_owned(), rule.clone()));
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
