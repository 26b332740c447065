//! A check's true positive or true negative, laid out in a temporary folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use super::model::Examined;
use crate::base::path::FilePath;
use crate::files::{Disk, Inputs, Kind, Route, Walk};
use crate::sources::registry::{FileTable, Fixtures};

#[derive(Clone, Copy)]
pub enum Case {
    Positive,
    Negative,
}

/// Its folder is removed as it is dropped, whatever the tool did there.
pub struct Fixture {
    /// With symbolic links resolved, as a tool would print it.
    pub folder: PathBuf,
    pub files: Vec<FilePath>,
    _temporary: TempDir,
}

impl Case {
    pub fn name(self) -> &'static str {
        self.of("positive", "negative")
    }

    pub fn examined(self) -> Examined {
        self.of(Examined::Positive, Examined::Negative)
    }

    fn of<T>(self, positive: T, negative: T) -> T {
        match self {
            Self::Positive => positive,
            Self::Negative => negative,
        }
    }
}

impl Fixture {
    /// Each fixture that there is for this case. `root` is the folder that `inputs` reads.
    pub fn lay_out(fixtures: &Fixtures, case: Case, inputs: &Inputs, root: &Disk) -> io::Result<Vec<Self>> {
        match fixtures {
            Fixtures::Inline { name, positive, negative } => {
                let table = FileTable::from([(FilePath::new(name), case.of(positive, negative).clone())]);
                Ok(vec![Self::written(&table)?])
            }
            Fixtures::Tables { positive, negative } => {
                case.of(positive, negative).iter().map(Self::written).collect()
            }
            Fixtures::Folder(both) => {
                let source = both.join(case.name());
                if inputs.kind(&source) != Some(Kind::Folder) {
                    return Ok(Vec::new());
                }
                let files = inputs.list(&source, Walk::DEEP).map_err(io::Error::other)?;
                files
                    .iter()
                    .try_for_each(|file| inputs.admit(file, Route::Direct))
                    .map_err(io::Error::other)?;
                let files = files.iter().filter_map(|file| Some((FilePath::new(file.below(&source)?), file)));
                // It is copied and not read, since a check may be about its exact bytes or its permissions.
                Ok(vec![Self::made(files, |file, path| fs::copy(root.full_path(file), path).map(drop))?])
            }
        }
    }

    fn written(table: &FileTable) -> io::Result<Self> {
        Self::made(table.iter().map(|(name, text)| (name.clone(), text)), |text, path| fs::write(path, text))
    }

    fn made<T>(
        contents: impl Iterator<Item = (FilePath, T)>,
        put: impl Fn(T, &Path) -> io::Result<()>,
    ) -> io::Result<Self> {
        let temporary = tempfile::Builder::new().prefix("mustcov-").tempdir()?;
        let folder = dunce::canonicalize(temporary.path())?;
        let mut files = Vec::new();
        for (name, content) in contents {
            let path = folder.join(name.as_str());
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            put(content, &path)?;
            files.push(name);
        }
        Ok(Self { folder, files, _temporary: temporary })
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
