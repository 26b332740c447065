//! The files that are open in the editor.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types::Uri;

use crate::base::path::FilePath;
use crate::files::{Disk, Existing, Inputs};

/// By their paths as the editor spells them, which may lead through links.
pub type Documents = BTreeMap<PathBuf, Document>;

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    /// A saved one is read from the disk, where an action or another program may have changed it since.
    pub is_saved: bool,
}

impl Document {
    pub fn new(path: &Path, uri: Uri, version: i32, text: String) -> Self {
        Self { is_saved: is_on_disk(path, &text), uri, version, text }
    }
}

fn is_on_disk(path: &Path, text: &str) -> bool {
    let Some(Ok(folder)) = path.parent().map(Disk::open) else { return false };
    let stored = Inputs::users_own(folder).consult(&FilePath::of(path));
    matches!(stored, Ok(Existing::Text(stored)) if stored.holds(text))
}
