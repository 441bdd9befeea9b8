//! The cache folder: discovery's indexes, and a seal for each index that has passed its checksum.
//! All of it is disposable, so no failure here is an error.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::source::{Stamp, fingerprint};

/// Files that were last written longer ago are removed. One that is still in use is written again.
const MAX_AGE: Duration = Duration::from_secs(14 * 24 * 60 * 60);
/// No build takes this long, so a temporary file of this age was left by a killed process.
const MAX_TEMPORARY_AGE: Duration = Duration::from_secs(60 * 60);
/// Beyond this many indexes, the oldest are removed whatever their age.
const MAX_INDEXES: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Cache(Option<PathBuf>);

impl Cache {
    /// The cache under `XDG_CACHE_HOME`, else under `fallback`.
    pub(crate) fn new(xdg_cache_home: Option<&OsString>, fallback: Option<PathBuf>) -> Self {
        let base = xdg_cache_home.map(PathBuf::from).filter(|path| path.is_absolute()).or(fallback);
        Self(base.map(|base| base.join("skillfind")))
    }

    pub(crate) fn of_this_user() -> Self {
        Self::new(std::env::var_os("XDG_CACHE_HOME").as_ref(), dirs::cache_dir())
    }

    pub(crate) fn index_path(&self, key: u128) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(format!("{key:032x}.index")))
    }

    /// A new file in the cache, which only its owner can read.
    pub(crate) fn temporary_file(&self) -> Option<tempfile::NamedTempFile> {
        let folder = self.0.as_ref()?;
        fs::create_dir_all(folder).ok()?;
        tempfile::Builder::new().suffix(".tmp").tempfile_in(folder).ok()
    }

    fn seal_path(&self, index: &Path) -> Option<PathBuf> {
        let index = std::path::absolute(index).ok()?;
        Some(self.0.as_ref()?.join(format!("{:032x}.seal", fingerprint(index))))
    }

    /// Whether the file at `index` was found whole, or was written here, and has not changed since.
    pub(crate) fn is_sealed(&self, index: &Path, stamp: Stamp) -> bool {
        self.seal_path(index)
            .and_then(|seal| fs::read(seal).ok())
            .is_some_and(|seal| seal == fingerprint(stamp).to_le_bytes())
    }

    pub(crate) fn seal(&self, index: &Path, stamp: Stamp) {
        if let Some((folder, seal)) = self.0.as_ref().zip(self.seal_path(index)) {
            _ = fs::create_dir_all(folder).and_then(|()| fs::write(seal, fingerprint(stamp).to_le_bytes()));
            sweep(folder);
        }
    }

    pub(crate) fn unseal(&self, index: &Path) {
        _ = self.seal_path(index).map(fs::remove_file);
    }
}

fn sweep(folder: &Path) {
    let mut indexes = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age =
            entry.metadata().ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok()).unwrap_or_default();
        let path = entry.path();
        match path.extension().and_then(|ending| ending.to_str()) {
            Some("tmp") if age > MAX_TEMPORARY_AGE => _ = fs::remove_file(path),
            Some("index" | "seal") if age > MAX_AGE => _ = fs::remove_file(path),
            Some("index") => indexes.push((age, path)),
            _ => {}
        }
    }
    indexes.sort_unstable();
    for (_, path) in indexes.iter().skip(MAX_INDEXES) {
        _ = fs::remove_file(path);
    }
}
