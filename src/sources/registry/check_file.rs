//! Check files: `## ID — title`, then labels at column 0 with indented continuations.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::catalogue::Declaration;
use super::reader::RegistryReader;
use super::{Check, Details, Family};
use crate::base::finding::{Code, Finding, Place, Result, Source};
use crate::base::path::FilePath;
use crate::base::phrase::list;
use crate::base::text::fold;
use crate::config::{At, RegistryConfig};
use crate::markup::lines::{Line, lines};

pub struct CheckFile {
    pub family: Option<Family>,
    pub checks: Vec<Described>,
}

pub struct Described {
    pub id: String,
    pub title: Option<String>,
    pub place: Place,
    pub why: Option<String>,
    pub passes: Option<String>,
    pub severity: Option<Field>,
    pub method: Option<Field>,
    /// It names the check's playbooks, in code spans.
    remediation: Option<Field>,
    /// All else that the section says, such as when the check fails, on one line.
    pub rest: String,
}

/// A label's value, on one line and without comments.
pub struct Field {
    pub value: String,
    pub place: Place,
}

/// Whether the name starts with two digits and a hyphen.
pub fn is_check_file(path: &FilePath) -> bool {
    path.is_markdown() && matches!(path.name().as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'-', ..])
}

pub fn read(source: &Arc<Source>) -> CheckFile {
    let lines: Vec<Line<'_>> = lines(source.text()).collect();
    let family = lines.iter().find_map(|line| family(source, line));
    let sections = lines.chunk_by(|_, next| next.heading().is_none_or(|(depth, _)| depth != 2));
    CheckFile { family, checks: sections.filter_map(|section| described(source, section)).collect() }
}

/// A value's first word, without its markup. Prose may follow it.
pub fn first_word(value: &str) -> &str {
    let mut words = value.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_' && c != '/');
    words.find(|word| !word.is_empty()).unwrap_or("")
}

/// Whether a written value starts with the declared one, in any letter case.
pub fn opens_with(value: &str, declared: &str) -> bool {
    let split = value.trim_start_matches(['`', '*', '_']).split_at_checked(declared.len());
    split.is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(declared) && !rest.starts_with(char::is_alphanumeric)
    })
}

/// The family that a line such as ``# Clay (`CLAY`)`` names.
fn family(source: &Source, line: &Line<'_>) -> Option<Family> {
    let (1, title) = line.heading()? else { return None };
    let (name, code) = title.strip_suffix(')')?.rsplit_once('(')?;
    Some(Family {
        code: code.trim_matches('`').to_owned(),
        name: Some(name.trim().to_owned()),
        scope: Vec::new(),
        conditions: Vec::new(),
        file: Some(source.path().clone()),
    })
}

fn described(source: &Arc<Source>, section: &[Line<'_>]) -> Option<Described> {
    let (first, body) = section.split_first()?;
    let (2, heading) = first.heading()? else { return None };
    let (id, rest) = heading.split_once(' ').unwrap_or((heading, ""));
    let title =
        ["—", "–", "--", "-"].iter().find_map(|dash| rest.trim_start().strip_prefix(dash)).map(str::trim);
    let field = |label| field(source, body, label);
    let why = field("Why it matters").map(|why| why.value);
    let passes = field("Rubric").and_then(|rubric| pass_clause(&rubric.value));
    let severity = field("Severity");
    let method = field("Method");
    let words = [&severity, &method].into_iter().flatten().map(|field| first_word(&field.value));
    Some(Described {
        rest: rest_of(body, why.iter().chain(&passes).map(String::as_str).chain(words)),
        id: id.trim_matches(['`', ':']).to_owned(),
        title: title.map(str::to_owned),
        place: source.place_of(heading),
        why,
        passes,
        severity,
        method,
        remediation: field("Remediation"),
    })
}

/// A section's text without the values that were read from it, so that an edit is reported as one part's.
fn rest_of<'a>(body: &[Line<'_>], values: impl Iterator<Item = &'a str>) -> String {
    // A rule comes to stand below a section when the next check is added.
    let is_rule =
        |line: &Line<'_>| line.is_prose() && line.text.trim_matches(['-', '*', '_', ' ']).is_empty();
    let lines: Vec<&str> = body.iter().filter(|line| !is_rule(line)).map(|line| line.text).collect();
    let mut rest = fold(&without_comments(&lines.join(" ")));
    for value in values {
        rest = rest.replacen(value, "", 1);
    }
    rest
}

/// The first field with this label, unless it is empty.
fn field(source: &Arc<Source>, lines: &[Line<'_>], label: &str) -> Option<Field> {
    let (index, start) =
        lines.iter().enumerate().find_map(|(index, line)| Some((index, after_label(line.text, label)?)))?;
    let mut written = start.to_owned();
    for line in
        lines[index + 1..].iter().take_while(|line| line.is_blank() || line.text.starts_with([' ', '\t']))
    {
        written.push(' ');
        written.push_str(line.text);
    }
    let value = fold(&without_comments(&written));
    if value.is_empty() {
        return None;
    }
    Some(Field { value, place: source.place_of(lines[index].text) })
}

fn after_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(label.len())?;
    let is_whole = rest.is_empty() || rest.starts_with([' ', '\t', ':']);
    (is_whole && start.eq_ignore_ascii_case(label)).then(|| rest.trim_start_matches(':'))
}

fn without_comments(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    let mut backticks = 0;
    while let Some((before, opened)) = rest.split_once("<!--")
        && let Some((comment, after)) = opened.split_once("-->")
    {
        kept.push_str(before);
        backticks += before.matches('`').count();
        let is_in_code_span = backticks % 2 == 1;
        if is_in_code_span {
            kept.extend(["<!--", comment, "-->"]);
            backticks += comment.matches('`').count();
        }
        rest = after;
    }
    kept + rest
}

fn pass_clause(rubric: &str) -> Option<String> {
    let (_, onward) = rubric.split_once("PASS:")?;
    let ends =
        ["PARTIAL:", "FAIL:", "NOT_APPLICABLE:", "UNKNOWN when:"].iter().filter_map(|next| onward.find(next));
    Some(onward[..ends.min().unwrap_or(onward.len())].trim().to_owned()).filter(|text| !text.is_empty())
}

// Joins a catalogue's checks to the sections of the check files that describe them.

impl RegistryReader<'_> {
    /// The section of each declared check, by its id. All that is missing or at odds is reported.
    pub fn check_files(
        &mut self,
        folder: &At<FilePath>,
        declarations: &[Declaration],
    ) -> Result<HashMap<String, Described>> {
        let declared: HashMap<&str, &Declaration> =
            declarations.iter().map(|declaration| (declaration.id.as_str(), declaration)).collect();
        let mut sections: HashMap<String, Described> = HashMap::default();
        for path in self.markdown_in(folder)?.iter().filter(|path| is_check_file(path)) {
            let file = read(&self.inputs.required(path)?);
            if let Some(family) = file.family {
                self.add_family(family);
            }
            for described in file.checks {
                let id = &described.id;
                if let Some(earlier) = sections.get(id) {
                    let message = format!("`{id}` is already described at {}", earlier.place);
                    self.report(Code::DuplicateCheck, described.place, message);
                } else if let Some(declaration) = declared.get(id.as_str()) {
                    self.compare_section(declaration, &described);
                    sections.insert(id.clone(), described);
                } else if described.title.is_some() {
                    // Without a title, it is some other heading.
                    let message = format!("`{id}` is not in the catalogue");
                    let finding = Finding::new(Code::RegistryMismatch, described.place, message);
                    self.findings.push(finding.help("add it to the catalogue, or remove this section"));
                }
            }
        }
        for Declaration { id, place, .. } in declarations {
            if !sections.contains_key(id.as_str()) {
                let message = format!("no check file in `{}` describes `{id}`", **folder);
                let help = format!("add a section `## {id} — title` to a file named like `01-topic.md`");
                self.findings.push(Finding::new(Code::RegistryMismatch, place.clone(), message).help(help));
            }
        }
        Ok(sections)
    }

    /// The catalogue has the last word on the title, severity and method, and the check file on the texts.
    pub fn described_check(
        &self,
        declaration: Declaration,
        described: Described,
        settings: &RegistryConfig,
    ) -> Check {
        let word = |field: Option<Field>| field.map(|field| first_word(&field.value).to_owned());
        let declared = declaration.details;
        let details = Details {
            title: declared.title.or(described.title),
            severity: declared.severity.or(word(described.severity)),
            method: declared.method.or(word(described.method)),
            why: described.why.or(declared.why),
            passes: described.passes.or(declared.passes),
            ..declared
        };
        let check = self.undescribed_check(Declaration { details, ..declaration }, settings);
        Check { prose: described.place, rest_of_section: Some(described.rest), ..check }
    }

    fn compare_section(&mut self, declaration: &Declaration, described: &Described) {
        let Declaration { id, place, details, .. } = declaration;
        for (name, declared, field) in [
            ("severity", &details.severity, &described.severity),
            ("method", &details.method, &described.method),
        ] {
            let Some(field) = field else { continue };
            let written = first_word(&field.value);
            let declared = declared.as_deref().unwrap_or(written);
            if !opens_with(&field.value, declared) {
                let message =
                    format!("the {name} of `{id}` is `{written}` here, but `{declared}` at {place}");
                self.report(Code::RegistryMismatch, field.place.clone(), message);
            }
        }
        if let Some(field) = &described.remediation
            && !details.playbooks.is_empty()
            && let Some(written) = listed_names(&field.value)
            && written != details.playbooks.iter().map(String::as_str).collect()
        {
            let (written, declared) = (list(written), list(&details.playbooks));
            let message =
                format!("the playbooks of `{id}` are [{written}] here, but [{declared}] at {place}");
            self.report(Code::RegistryMismatch, field.place.clone(), message);
        }
        if let Some(declared) = &details.title
            && let Some(written) = &described.title
            && comparable(declared) != comparable(written)
        {
            let message = format!("`{id}` has the title \"{declared}\" at {place}");
            self.report(Code::TitleMismatch, described.place.clone(), message);
        }
        for (part, text) in
            [("`Why it matters`", &described.why), ("`PASS:` in its `Rubric`", &described.passes)]
        {
            if text.is_none() {
                self.report(Code::IncompleteCheck, described.place.clone(), format!("`{id}` has no {part}"));
            }
        }
    }
}

/// The code spans that a value opens with, as in `` `a`, `b` and `c` (in this order) ``. None for prose.
fn listed_names(value: &str) -> Option<BTreeSet<&str>> {
    let pieces: Vec<&str> = value.split('`').collect();
    let is_separator =
        |between: &str| matches!(between.trim_matches([' ', ',', ';', '+']), "" | "and" | "then");
    let names = pieces.chunks_exact(2).take_while(|pair| is_separator(pair[0])).map(|pair| pair[1]);
    Some(names.collect::<BTreeSet<_>>())
        .filter(|names| !names.is_empty() && names.iter().all(|name| !name.contains(' ')))
}

fn comparable(title: &str) -> String {
    fold(&title.replace('`', ""))
}
