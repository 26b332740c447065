//! A check's true positive or true negative, laid out in a temporary folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use crate::inputs::{Disk, Inputs, Kind, Walk};
use crate::path::FilePath;
use crate::registry::Fixtures;

#[derive(Clone, Copy)]
pub(super) enum Case {
    Positive,
    Negative,
}

/// Its folder is removed as it is dropped, whatever the tool did there.
pub(super) struct Fixture {
    /// With symbolic links resolved, as a tool would print it.
    pub folder: PathBuf,
    pub files: Vec<FilePath>,
    _temporary: TempDir,
}

impl Case {
    pub fn name(self) -> &'static str {
        match self {
            Self::Positive => "positive",
            Self::Negative => "negative",
        }
    }
}

impl Fixture {
    /// None if there is no fixture for this case. `root` is the folder that `inputs` reads.
    pub fn lay_out(
        fixtures: &Fixtures,
        case: Case,
        inputs: &Inputs,
        root: &Disk,
    ) -> io::Result<Option<Self>> {
        let temporary = tempfile::Builder::new().prefix("mustcov-").tempdir()?;
        let folder = dunce::canonicalize(temporary.path())?;
        let mut files = Vec::new();
        match fixtures {
            Fixtures::Inline { name, positive, negative } => {
                let text = match case {
                    Case::Positive => positive,
                    Case::Negative => negative,
                };
                fs::write(make_room(&folder, name)?, text)?;
                files.push(FilePath::new(name));
            }
            Fixtures::Folder(both) => {
                let source = both.join(case.name());
                if inputs.kind(&source) != Some(Kind::Folder) {
                    return Ok(None);
                }
                for file in inputs.list(&source, Walk::DEEP).map_err(io::Error::other)? {
                    let Some(name) = file.below(&source) else { continue };
                    // It is copied and not read, since a check may be about its exact bytes or its permissions.
                    fs::copy(root.full_path(&file), make_room(&folder, name)?)?;
                    files.push(FilePath::new(name));
                }
            }
        }
        Ok(Some(Self { folder, files, _temporary: temporary }))
    }
}

/// A tool may leave folders that cannot be emptied, as Go's module cache does.
#[cfg(unix)]
impl Drop for Fixture {
    fn drop(&mut self) {
        use std::os::unix::fs::PermissionsExt;
        const OWNER_MAY_DO_ALL: u32 = 0o700;
        for entry in walkdir::WalkDir::new(&self.folder).into_iter().flatten() {
            if entry.file_type().is_dir() {
                // Where this fails, so does the removal, and the system clears its temporary folder later.
                let _ = fs::set_permissions(entry.path(), fs::Permissions::from_mode(OWNER_MAY_DO_ALL));
            }
        }
    }
}

/// Creates the folders that a file needs, and returns its path.
fn make_room(folder: &Path, name: &str) -> io::Result<PathBuf> {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    Ok(path)
}
