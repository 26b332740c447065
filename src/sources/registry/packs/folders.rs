//! Finds the folders of packs.

use std::collections::BTreeMap;

use super::{CHECKS_MD, MANIFEST};
use crate::base::finding::{Code, Finding, Place, Refusal, Result};
use crate::base::path::FilePath;
use crate::config::At;
use crate::files::{Glob, Ignored};
use crate::sources::registry::reader::Reader;

/// A folder with one or both files of a pack.
pub(super) struct PackFolder {
    pub manifest: Option<FilePath>,
    pub checks_md: Option<FilePath>,
}

impl Reader<'_> {
    /// `glob` names the folder of packs, a pack's own folder, or their manifests.
    pub(super) fn pack_folders(&self, glob: &At<Glob>, skip: &[Glob]) -> Result<Vec<PackFolder>> {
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
