//! Check packs. A check is made of what `pack.json`, `checks.md` and the severity rubric say of it.

mod check;
mod checks_md;
mod compare;
mod fixture;
mod json;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use self::check::WrittenCheck;
use self::checks_md::ChecksMd;
use self::json::{Manifest, Rating, Rubric};
use super::catalogue::Declaration;
use super::reader::RegistryReader;
use super::{Check, Details, Family, Fixtures, Rationale};
use crate::base::finding::{Code, Finding, Place, Refusal, Result, Source};
use crate::base::path::FilePath;
use crate::config::{At, RegistryConfig};
use crate::files::{Glob, Ignored};

const MANIFEST: &str = "pack.json";
const CHECKS_MD: &str = "checks.md";
/// Stands in a message for a value that a file lacks.
const NOT_GIVEN: &str = "not given";

/// A check's section of `checks.md`.
struct Section<'a> {
    written: &'a WrittenCheck<'a>,
    place: Place,
}

impl RegistryReader<'_> {
    pub fn packs(&mut self, settings: &RegistryConfig, rubric: Option<&At<FilePath>>) -> Result<()> {
        let rubric = rubric.map(|path| self.rubric(path)).transpose()?;
        self.findings.extend(rubric.iter().flat_map(|rubric| rubric.faults(self.config)));
        for folder in self.pack_folders(&settings.path, &settings.skip)? {
            let manifest = folder.manifest.as_ref().map(|path| self.inputs.required(path)).transpose()?;
            let checks_md = folder.checks_md.as_ref().map(|path| self.inputs.required(path)).transpose()?;
            self.findings.extend(folder.missing_file());
            if let Some(manifest) = manifest {
                self.pack(&manifest, checks_md.as_ref(), rubric.as_ref(), settings)?;
            }
        }
        Ok(())
    }

    fn rubric(&self, path: &At<FilePath>) -> Result<Rubric> {
        let rubric = self.inputs.required(path).and_then(|source| Rubric::read(&source));
        rubric.map_err(|refusal| refusal.or_at(self.config.place(path)))
    }

    fn pack(
        &mut self,
        manifest: &Arc<Source>,
        checks_md: Option<&Arc<Source>>,
        rubric: Option<&Rubric>,
        settings: &RegistryConfig,
    ) -> Result<()> {
        let manifest = self.manifest(manifest, rubric)?;
        let file = checks_md.map(ChecksMd::read).transpose()?;
        let faults = file.as_ref().map(|file| compare::findings(&manifest, file)).unwrap_or_default();
        self.add_family(family(&manifest, file.as_ref()));
        let mut sections = file.as_ref().map(sections_by_id).unwrap_or_default();
        let first = self.checks.next_key();
        for declaration in manifest.checks {
            let section = sections.remove(declaration.id.as_str());
            let rating = rubric.and_then(|rubric| rubric.rating(declaration.id.as_str()));
            self.checks.push(self.pack_check(declaration, section, rating, settings));
        }
        self.lint_tools(first, &manifest.tools);
        self.findings.extend(faults);
        Ok(())
    }

    fn pack_check(
        &self,
        declaration: Declaration,
        section: Option<Section<'_>>,
        rating: Option<&Rating>,
        settings: &RegistryConfig,
    ) -> Check {
        let Declaration { id, place, family, details, applies_when, .. } = declaration;
        let written = section.as_ref().map(|section| section.written);
        let mut extra = details.extra;
        if let Some(fix_confidence) = rating.and_then(|rating| rating.fix_confidence.as_deref()) {
            extra.insert("fix_confidence".to_owned(), fix_confidence.into());
        }
        let wiring = written.and_then(|written| written.wiring.as_ref());
        let rules = match wiring {
            Some(wiring) if details.rules.is_empty() => wiring.rules_for(details.tool.as_deref()),
            _ => details.rules,
        };
        let details = Details {
            rules,
            severity: self.spelt_as_configured(details.severity),
            instruction: written.and_then(|written| written.instruction.clone()).or(details.instruction),
            description: written.map(|written| written.description.clone()).unwrap_or_default(),
            severity_rationale: written.and_then(|written| written.severity_rationale.clone()),
            confidence_rationale: written.and_then(|written| written.confidence_rationale.clone()),
            wiring: wiring.map(|wiring| wiring.text.clone()),
            extra,
            ..details
        };
        Check {
            fixtures: self.fixture_folder(&id, settings).or_else(|| inline_fixtures(written?)),
            id,
            prose: section.map_or_else(|| place.clone(), |section| section.place),
            place,
            family,
            details,
            applies_when,
            rated: rating.and_then(|rating| rating.severity.clone()),
            source: None,
            shared_source: Default::default(),
            source_files: Vec::new(),
            rest_of_section: None,
        }
    }
}

fn family(manifest: &Manifest, file: Option<&ChecksMd<'_>>) -> Family {
    let rationale = |condition: &String| Rationale {
        condition: condition.clone(),
        reason: file.and_then(|file| file.reason_for(condition)),
    };
    Family {
        code: manifest.code.clone(),
        name: manifest.name.clone(),
        scope: file.map(|file| file.scope.clone()).unwrap_or_default(),
        conditions: manifest.applies_when.iter().map(rationale).collect(),
        file: file.map(|file| file.source.path().clone()),
    }
}

/// Of two sections with one id, the first counts.
fn sections_by_id<'a>(file: &'a ChecksMd<'a>) -> HashMap<&'a str, Section<'a>> {
    let mut sections = HashMap::default();
    for written in &file.checks {
        sections.entry(written.id).or_insert(Section { written, place: file.source.place_of(written.id) });
    }
    sections
}

fn inline_fixtures(written: &WrittenCheck<'_>) -> Option<Fixtures> {
    Some(written.positive.as_ref()?.with_negative(written.negative.as_ref()?))
}

// Finds the folders of packs.

/// A folder with one or both files of a pack.
struct PackFolder {
    pub manifest: Option<FilePath>,
    pub checks_md: Option<FilePath>,
}

impl RegistryReader<'_> {
    /// `glob` names the folder of packs, a pack's own folder, or their manifests.
    fn pack_folders(&self, glob: &At<Glob>, skip: &[Glob]) -> Result<Vec<PackFolder>> {
        let pattern = glob.as_path();
        let root = if pattern.name() == MANIFEST { pattern.folder() } else { pattern.clone() };
        let mut folders: BTreeMap<FilePath, Vec<FilePath>> = BTreeMap::new();
        for below in ["*", "*/*"] {
            let Ok(files) = Glob::try_from(root.join(below).as_str().to_owned()) else { continue };
            for path in self.inputs.find_except(&files, skip, Ignored::Listed)? {
                let is_of_pack = is_named(&path, MANIFEST) || is_named(&path, CHECKS_MD);
                if is_of_pack && !is_named(&path.folder(), "_TEMPLATE") {
                    folders.entry(path.folder()).or_default().push(path);
                }
            }
        }
        if folders.is_empty() {
            let help = "correct the path, or start a pack with `mustcov new pack NAME`";
            return Err(Refusal::at(self.config.place(glob), format!("`{}` matches no pack", **glob), help));
        }
        Ok(folders.values().map(|files| PackFolder::of(files)).collect())
    }
}

impl PackFolder {
    /// The finding for a folder that has only one of the two files.
    pub fn missing_file(&self) -> Option<Finding> {
        let (present, missing) = match (&self.manifest, &self.checks_md) {
            (Some(manifest), None) => (manifest, CHECKS_MD),
            (None, Some(checks_md)) => (checks_md, MANIFEST),
            _ => return None,
        };
        let folder = present.folder();
        let message = format!("the pack `{folder}` has no `{missing}`");
        let finding = Finding::new(Code::RegistryMismatch, Place::File(present.clone()), message);
        Some(finding.help(format!("write `{}`", folder.join(missing))))
    }

    fn of(files: &[FilePath]) -> Self {
        let named = |name| files.iter().find(|path| is_named(path, name)).cloned();
        Self { manifest: named(MANIFEST), checks_md: named(CHECKS_MD) }
    }
}

fn is_named(path: &FilePath, name: &str) -> bool {
    path.name().eq_ignore_ascii_case(name)
}
