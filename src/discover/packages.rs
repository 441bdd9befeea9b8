//! Finds the packages of a monorepo that have skills of their own, two levels down.
//!
//! Listing every folder of a large repository's top two levels takes several times as long as a
//! search, so the outcome is kept in the cache, and believed while the folders' stamps stay the same.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::Problem;
use crate::cache::Cache;
use crate::source::{Stamp, fingerprint, join, under};

const LEVELS: usize = 2;
/// These hold other people's code, or what a build made.
const NOT_PACKAGES: [&str; 7] = ["build", "dist", "node_modules", "target", "third_party", "vendor", "venv"];
/// A search stops after this many folders.
const MAX_FOLDERS: usize = 20_000;
/// A search that meets fewer files and folders than this is about as quick as reading its note.
const ENTRIES_WORTH_A_NOTE: usize = 256;
/// Folders whose stamps are checked before a note is believed.
const MAX_CHECKED: usize = 256;
/// How long a note is believed if it has more folders than are checked.
const UNCHECKED_LIFE: Duration = Duration::from_secs(5 * 60);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Packages {
    /// The folders that have any host's folder, relative to the top and nearest first, with the marks of each.
    pub(super) with_skills: Vec<(String, Vec<String>)>,
    /// The folders that were listed; if they are too many, the top and those of the first level.
    pub(super) checked: Vec<String>,
    /// The first folder that was not searched, if there were too many.
    unsearched: Option<String>,
    stamps: u128,
    expires: Option<SystemTime>,
}

impl Packages {
    /// `marks` are the names of the hosts' own folders, such as `.claude`.
    pub(super) fn below(top: &Path, marks: &[&str], cache: &Cache) -> Self {
        let key = note_key(top, marks);
        let noted = cache.note(key).and_then(|note| serde_json::from_slice::<Self>(&note).ok());
        noted.filter(|noted| noted.is_current(top)).unwrap_or_else(|| Self::afresh(top, marks, cache))
    }

    /// Searches whatever the cache says, and corrects it.
    pub(super) fn afresh(top: &Path, marks: &[&str], cache: &Cache) -> Self {
        let mut packages = Self::default();
        let mut stamps = Vec::new();
        let mut folders = vec![(String::new(), 0)];
        let (mut done, mut entries) = (0, 0);
        while let Some((folder, level)) = folders.get(done).filter(|_| done < MAX_FOLDERS).cloned() {
            done += 1;
            // The stamp is taken first, so that a change during the listing spoils the note.
            if packages.checked.len() < MAX_CHECKED {
                stamps.push(stamp(top, &folder));
                packages.checked.push(folder.clone());
            }
            let contents = Contents::of(&top.join(&folder), marks);
            entries += contents.entries;
            // A repository inside this one has trust of its own.
            if level > 0 && contents.is_repository {
                continue;
            }
            if level < LEVELS {
                folders.extend(contents.subfolders.iter().map(|name| (join(&folder, name), level + 1)));
            }
            if level > 0 && !contents.marks.is_empty() {
                packages.with_skills.push((folder, contents.marks));
            }
        }
        packages.unsearched = folders.get(done).map(|(folder, _)| folder.clone());
        if done > MAX_CHECKED {
            // The upper level still shows every package that comes or goes.
            packages.checked.retain(|folder| !folder.contains('/'));
            stamps.truncate(packages.checked.len());
            packages.expires = Some(SystemTime::now() + UNCHECKED_LIFE);
        }
        packages.stamps = fingerprint(stamps);
        if entries >= ENTRIES_WORTH_A_NOTE
            && let Ok(note) = serde_json::to_vec(&packages)
        {
            cache.keep_note(note_key(top, marks), &note);
        }
        packages
    }

    /// Says where the search stopped, if it did not reach every folder.
    pub(super) fn shortfall(&self, top: &Path) -> Option<Problem> {
        let reason = format!("the search for packages' skills stopped here, after {MAX_FOLDERS} folders");
        let problem =
            Problem::ignored(reason, "work in the package, or name its skills folder in the `folders` setting");
        Some(problem.at(under(top, self.unsearched.as_ref()?).display()))
    }

    fn is_current(&self, top: &Path) -> bool {
        let stamps: Vec<_> = self.checked.iter().map(|folder| stamp(top, folder)).collect();
        self.expires.is_none_or(|expires| SystemTime::now() < expires) && fingerprint(stamps) == self.stamps
    }
}

/// Every folder below `top` that has a host's folder, at any depth and in other repositories too.
pub(super) fn all_below(top: &Path, marks: &[&str]) -> Vec<PathBuf> {
    let mut pending = VecDeque::from([top.to_owned()]);
    let mut found = Vec::new();
    for _ in 0..MAX_FOLDERS {
        let Some(folder) = pending.pop_front() else { break };
        let contents = Contents::of(&folder, marks);
        pending.extend(contents.subfolders.iter().map(|name| folder.join(name)));
        if !contents.marks.is_empty() {
            found.push(folder);
        }
    }
    found
}

fn note_key(top: &Path, marks: &[&str]) -> u128 {
    fingerprint(("packages", top, marks))
}

fn stamp(top: &Path, folder: &str) -> Option<Stamp> {
    top.join(folder).symlink_metadata().ok().map(|metadata| Stamp::of(&metadata))
}

/// What matters of one folder's listing.
#[derive(Default)]
struct Contents {
    /// Those that could be packages. Links are not among them.
    subfolders: Vec<String>,
    marks: Vec<String>,
    is_repository: bool,
    entries: usize,
}

impl Contents {
    fn of(folder: &Path, marks: &[&str]) -> Self {
        let mut contents = Self::default();
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            contents.entries += 1;
            let Ok(name) = entry.file_name().into_string() else { continue };
            if name.starts_with('.') {
                contents.is_repository |= name == ".git";
                contents.marks.extend(marks.contains(&name.as_str()).then_some(name));
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !NOT_PACKAGES.contains(&name.as_str()) {
                contents.subfolders.push(name);
            }
        }
        contents.subfolders.sort_unstable();
        contents
    }
}
