//! Generated files that no page produces any more, and regions that none fills.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;

use super::regions;
use super::signature::{BANNER, Signature};
use crate::base::finding::{Code, Finding, Fix, Place, Remedy, Result, Source};
use crate::base::parallel;
use crate::base::path::FilePath;
use crate::config::{Config, NestedProjects};
use crate::files::{self, Existing, Ignored, Inputs, Markers, Purpose, Walk};
use crate::markup::region::MARKER;

/// From this many files on, they are searched side by side.
const MANY_FILES: usize = 32;
/// Besides Markdown, the kind of file whose comments are those of a region's markers.
const HTML: [&str; 2] = ["html", "htm"];

/// What the pages write. Links are resolved.
pub struct Outputs<'a> {
    config: &'a Config,
    inputs: &'a Inputs,
    files: BTreeSet<FilePath>,
    regions: BTreeSet<(FilePath, &'a str)>,
}

impl<'a> Outputs<'a> {
    pub fn new(config: &'a Config, inputs: &'a Inputs) -> Self {
        let pages = config.page.iter();
        let files = pages.clone().map(|page| inputs.resolve(&page.output)).collect();
        let regions =
            pages.filter_map(|page| Some((inputs.resolve(&page.output), page.region.as_ref()?.as_str())));
        Self { config, inputs, files, regions: regions.collect() }
    }

    /// The orphans beside a page. Only these may be pruned.
    pub(super) fn orphans_beside(&self) -> Result<Vec<Finding>> {
        let folders: BTreeSet<FilePath> = self.config.page.iter().map(|page| page.output.folder()).collect();
        let mut findings = Vec::new();
        for folder in folders.iter().filter(|folder| !self.is_another_projects(folder)) {
            let neighbours = self.inputs.list(folder, Walk { skip: &self.config.skip, ..Walk::FLAT })?;
            for path in neighbours.iter().filter(|path| self.could_be_page(path)) {
                // A neighbour that cannot be read is none of ours.
                if let Ok(Existing::Text(file)) = self.inputs.consult(path)
                    && self.is_orphan(path, &file.text)
                {
                    let fix = Fix::Prune(path.clone());
                    findings.push(
                        orphan(path).help(Remedy::offer("add a `[[page]]` for it, or delete it with", fix)),
                    );
                }
            }
        }
        Ok(findings)
    }

    /// The orphans and the unowned regions of the whole project, but for the orphans that are `known`.
    pub fn orphans_anywhere(&self, known: &[Finding]) -> Result<Vec<Finding>> {
        let known = known.iter().filter(|finding| finding.code == Code::OrphanPage);
        let known: HashSet<&FilePath> = known.map(|finding| finding.place.file()).collect();
        let markers = Markers::new(&[BANNER, MARKER]);
        // Here too, a file that cannot be read is none of ours.
        let search = |path: &FilePath| self.inputs.search(path, &markers).ok().flatten();
        let mut findings = Vec::new();
        for candidate in parallel::map(&self.own_documents()?, MANY_FILES, search).into_iter().flatten() {
            let source = &candidate.source;
            let path = source.path();
            if !known.contains(path) && self.is_orphan(path, source.text()) {
                let help =
                    "delete it, add a `[[page]]` for it, or name it in the `skip` at the top of the config";
                findings.push(orphan(path).help(help));
            }
            findings.extend(self.unowned_regions(source));
        }
        Ok(findings)
    }

    /// The files that could be a page or hold a region, less those that are ignored, skipped or another project's.
    fn own_documents(&self) -> Result<Vec<FilePath>> {
        let walk = Walk { ignored: Ignored::Skipped, skip: &self.config.skip, ..Walk::DEEP };
        let mut paths = self.inputs.list(&FilePath::default(), walk)?;
        let nested = NestedProjects::among(&paths);
        let is_html = |path: &FilePath| HTML.iter().any(|extension| path.has_extension(extension));
        paths.retain(|path| (self.could_be_page(path) || is_html(path)) && !nested.hold(path));
        Ok(paths)
    }

    fn is_another_projects(&self, folder: &FilePath) -> bool {
        let config_in = |folder: &FilePath| folder.child(files::CONFIG_FILE);
        config_in(&self.inputs.resolve(folder))
            .folders_above()
            .any(|above| self.inputs.kind(&config_in(&above)).is_some())
    }

    fn could_be_page(&self, path: &FilePath) -> bool {
        path.is_markdown()
            || path.has_extension("svg")
            || self.files.iter().any(|output| output.has_extension(path.extension()))
    }

    fn is_orphan(&self, path: &FilePath, text: &str) -> bool {
        Signature::of(text) == Some(Signature::Page)
            && !regions::has_markers(text)
            && !self.files.contains(&self.inputs.resolve(path))
            && !self.is_input(path)
    }

    fn unowned_regions(&self, source: &Arc<Source>) -> Vec<Finding> {
        let path = source.path();
        let resolved = self.inputs.resolve(path);
        let mut regions = regions::filled(source.text());
        regions.retain(|name| !self.regions.contains(&(resolved.clone(), name)));
        if regions.is_empty() || self.is_input(path) {
            return Vec::new();
        }
        let unowned = |name: &str| {
            let message = format!("the region `{name}` of `{path}` is filled, but no `[[page]]` fills it");
            let help =
                "empty it, add a `[[page]]` for it, or name the file in the `skip` at the top of the config";
            Finding::new(Code::OrphanPage, source.place_of(name), message).help(help)
        };
        regions.into_iter().map(unowned).collect()
    }

    fn is_input(&self, path: &FilePath) -> bool {
        self.inputs.purpose_of(path) == Some(Purpose::Read)
    }
}

fn orphan(path: &FilePath) -> Finding {
    let message = format!("`{path}` was generated, but no `[[page]]` produces it");
    Finding::new(Code::OrphanPage, Place::File(path.clone()), message)
}
