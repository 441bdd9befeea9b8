//! The project around a working directory, and whether its owner's skills are trusted.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::Environment;
use crate::{Error, Result};

/// A repository, or a folder outside any.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Workspace {
    /// Its real path.
    pub root: PathBuf,
    /// Whether its skills and settings are used.
    pub trusted: bool,
}

impl Environment {
    /// The workspace of the working directory. The home folder and those above it have none.
    pub fn workspace(&self) -> Option<Workspace> {
        self.workspace_of(&self.project_folders())
    }

    /// The real working directory and its ancestors, as far as they could belong to a project.
    pub(super) fn project_folders(&self) -> Vec<PathBuf> {
        let home = self.home.as_ref().and_then(|home| dunce::canonicalize(home).ok()).unwrap_or_default();
        let start = dunce::canonicalize(&self.working_directory).ok();
        start
            .iter()
            .flat_map(|start| start.ancestors())
            .take_while(|folder| !home.starts_with(folder))
            .map(Path::to_owned)
            .collect()
    }

    /// Trust stops at a repository's edge, so that cloning into a trusted folder trusts nothing.
    pub(super) fn workspace_of(&self, folders: &[PathBuf]) -> Option<Workspace> {
        let is_trusted = |folder: &Path| self.trust_file(folder).is_some_and(|file| file.exists());
        let repository = folders.iter().find(|folder| folder.join(".git").symlink_metadata().is_ok());
        let root = repository.or_else(|| folders.iter().find(|folder| is_trusted(folder))).or(folders.first())?;
        Some(Workspace { root: root.clone(), trusted: is_trusted(root) })
    }

    /// One file for each workspace, so that two processes never rewrite the same list.
    pub(super) fn trust_file(&self, root: &Path) -> Option<PathBuf> {
        let hash = xxhash_rust::xxh3::xxh3_128(root.as_os_str().as_encoded_bytes());
        Some(self.config_path("trusted")?.join(format!("{hash:032x}")))
    }

    /// Allows, or stops allowing, the skills and settings of the working directory's workspace.
    /// Returns its root.
    pub fn set_trust(&self, trusted: bool) -> Result<PathBuf> {
        let directory = &self.working_directory;
        let root = match directory.read_dir() {
            Ok(_) => self.workspace().map(|workspace| workspace.root),
            // Trust outlives its folder, and must not pass to the next one of that name.
            Err(error) if !trusted && error.kind() == ErrorKind::NotFound => Some(directory.clone()),
            Err(error) => return Err(Error::reading(directory)(error)),
        };
        let root = root.ok_or_else(|| {
            Error::Refused(format!(
                "{} is not a project: the skills in your home folder need no trust",
                directory.display()
            ))
        })?;
        let file = self.trust_file(&root).ok_or_else(no_settings_folder)?;
        let outcome = if trusted {
            fs::create_dir_all(file.with_file_name(""))
                .and_then(|()| fs::write(&file, [root.as_os_str().as_encoded_bytes(), b"\n"].concat()))
        } else {
            fs::remove_file(&file)
                .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
        };
        outcome.map(|()| root).map_err(Error::writing(&file))
    }
}

pub(super) fn no_settings_folder() -> Error {
    Error::Refused("there is no folder for settings; set HOME or XDG_CONFIG_HOME".to_owned())
}
