//! Replaces an index so that, whatever happens, readers find the old one or the new one, whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use skillfind_index_schema::INDEX_FILE;

use crate::cache::Cache;
use crate::source::Stamp;
use crate::{Error, Result};

const LOCK_FILE: &str = "skills.lock";
const DRAFT_FILE: &str = "skills.index.draft";

/// The right to write an index folder. The system takes it back however the process ends.
pub(super) struct Writer {
    folder: PathBuf,
    _lock: File,
}

impl Writer {
    pub(super) fn lock(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).map_err(Error::writing(folder))?;
        let names: Vec<_> =
            fs::read_dir(folder).map_err(Error::reading(folder))?.flatten().map(|entry| entry.file_name()).collect();
        if !names.is_empty() && !names.iter().any(|name| name == INDEX_FILE || name == LOCK_FILE) {
            return Err(Error::ForeignFolder(folder.to_owned()));
        }
        let path = folder.join(LOCK_FILE);
        let mut lock =
            File::options().create(true).append(true).read(true).open(&path).map_err(Error::writing(&path))?;
        match lock.try_lock() {
            Ok(()) => _ = lock.set_len(0).and_then(|()| write!(lock, "process {}", std::process::id())),
            Err(TryLockError::WouldBlock) => {
                let holder = fs::read_to_string(&path).ok().filter(|holder| !holder.is_empty());
                return Err(Error::Locked {
                    path: folder.to_owned(),
                    holder: holder.unwrap_or_else(|| "another process".to_owned()),
                });
            }
            Err(TryLockError::Error(error)) => return Err(Error::writing(&path)(error)),
        }
        let writer = Self { folder: folder.to_owned(), _lock: lock };
        writer.discard_draft();
        Ok(writer)
    }

    pub(super) fn index_path(&self) -> PathBuf {
        self.folder.join(INDEX_FILE)
    }

    pub(super) fn new_draft(&self) -> io::Result<File> {
        step("create")?;
        File::options().read(true).write(true).create_new(true).open(self.folder.join(DRAFT_FILE))
    }

    pub(super) fn publish(&self, draft: &File, cache: &Cache) -> io::Result<()> {
        step("sync")?;
        draft.sync_all()?;
        step("rename")?;
        fs::rename(self.folder.join(DRAFT_FILE), self.index_path())?;
        seal(draft, &self.index_path(), cache);
        // The new index is in place. Were this to fail, or be impossible as on Windows, a power cut
        // could at worst bring back the old one.
        _ = step("sync folder").and_then(|()| File::open(&self.folder)?.sync_all());
        Ok(())
    }

    fn discard_draft(&self) {
        _ = fs::remove_file(self.folder.join(DRAFT_FILE));
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.discard_draft();
        _ = self._lock.set_len(0);
    }
}

/// Notes that `file`, which this process wrote and has put at `path`, is whole.
pub(crate) fn seal(file: &File, path: &Path, cache: &Cache) {
    // With its time set back, even a write within the same clock tick changes its stamp.
    if let Ok(metadata) = file.set_modified(SystemTime::now() - Duration::from_secs(3)).and_then(|()| file.metadata()) {
        cache.seal(path, Stamp::exact(&metadata));
    }
}

#[cfg(not(test))]
pub(super) fn step(_: &str) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
pub(super) use tests::step;

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::index::Index;
    use crate::{IndexOptions, build_index};

    thread_local!(static FAILING_STEP: Cell<&'static str> = const { Cell::new("") });

    pub(in crate::index) fn step(name: &str) -> io::Result<()> {
        if FAILING_STEP.get() == name { Err(io::Error::other("injected")) } else { Ok(()) }
    }

    #[test]
    fn a_failure_at_any_step_leaves_one_whole_index_and_no_draft() {
        let scratch = tempfile::tempdir().unwrap();
        let (source, folder) = (scratch.path().join("skills.jsonl"), scratch.path().join("index"));
        let options = IndexOptions { cache_home: Some(scratch.path().into()), ..IndexOptions::default() };
        let build = |name: &str| {
            fs::write(&source, format!(r#"{{"name":"{name}"}}"#)).unwrap();
            build_index(&[(&source).into()], &folder, &options)
        };
        build("old").unwrap();
        for (failing, survivor) in
            [("create", "old"), ("finish", "old"), ("sync", "old"), ("rename", "old"), ("sync folder", "new")]
        {
            FAILING_STEP.set(failing);
            assert_eq!(build("new").is_ok(), survivor == "new", "{failing}");
            let index = Index::open(&folder.join(INDEX_FILE), &Cache::default()).unwrap();
            assert_eq!(index.row(0).name(), survivor, "{failing}");
            assert!(!folder.join(DRAFT_FILE).exists(), "{failing}");
        }
    }
}
