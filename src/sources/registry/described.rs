//! Joins a catalogue's checks to the sections of the check files that describe them.

use foldhash::HashMap;

use super::check_file::{self, Described, Field, first_word, is_check_file, opens_with};
use super::declaration::Declaration;
use super::reader::Reader;
use super::{Check, Details};
use crate::base::CheckDigests;
use crate::base::finding::{Code, Finding, Result};
use crate::base::path::FilePath;
use crate::base::text::fold;
use crate::config::{At, RegistryConfig};

impl Reader<'_> {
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
            let file = check_file::read(&self.inputs.required(path)?);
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
        let mut text_digests = CheckDigests::default();
        text_digests.add("section", [described.rest]);
        let check = self.undescribed_check(Declaration { details, ..declaration }, settings);
        Check { prose: described.place, text_digests, ..check }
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

fn comparable(title: &str) -> String {
    fold(&title.replace('`', ""))
}
