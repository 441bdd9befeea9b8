//! The files that a skill bundles.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde::Serialize;

use super::Skill;
use crate::source::{escape_name, is_bundled, join, slashed};
use crate::{Error, Result, limits, skill};

/// Folders that are listed to find a skill's files.
const MAX_FOLDERS: usize = 256;

/// One of a skill's reference files.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Reference {
    /// Its path in the skill's folder.
    pub path: String,
    /// Its text, if it could be read.
    pub text: Option<String>,
    /// Otherwise, why not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub omitted: Option<String>,
}

/// Lists a skill's folder. A link may lead anywhere, and a skill inside it may be closed to whoever
/// asks, so those are left out.
pub(super) fn list_files(folder: &Path) -> (Vec<String>, bool) {
    let Ok(real) = dunce::canonicalize(folder) else { return (Vec::new(), false) };
    let (mut files, mut pending) = (Vec::new(), std::collections::VecDeque::from([(real.clone(), String::new())]));
    for _ in 0..MAX_FOLDERS {
        let Some((path, relative)) = pending.pop_front() else { break };
        let mut entries: Vec<_> =
            fs::read_dir(path).into_iter().flatten().flatten().take(4 * limits::BUNDLED_FILES).collect();
        if !relative.is_empty() && entries.iter().any(|entry| skill::is_skill_file(entry.file_name())) {
            continue;
        }
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        for entry in entries {
            let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
            let path = join(&relative, &escape_name(&name));
            if !is_bundled(&path) || skill::is_skill_file(&name) {
                continue;
            } else if kind.is_dir() {
                pending.push_back((entry.path(), path));
            } else if kind.is_file()
                || dunce::canonicalize(entry.path()).is_ok_and(|target| target.is_file() && is_own(&real, &target))
            {
                files.push(path);
            }
        }
        if files.len() > limits::BUNDLED_FILES {
            break;
        }
    }
    let more = files.len() > limits::BUNDLED_FILES || !pending.is_empty();
    files.truncate(limits::BUNDLED_FILES);
    files.sort_unstable();
    (files, more)
}

/// Whether a real path lies in a skill's real folder, and is not hidden.
fn is_own(folder: &Path, file: &Path) -> bool {
    file.strip_prefix(folder).is_ok_and(|inside| is_bundled(&slashed(inside)))
}

impl Skill<'_> {
    /// Reads one of [`Skill::files`], or `SKILL.md` itself. No other path can be read.
    pub fn read_file(&self, path: &str) -> Result<Vec<u8>> {
        let not_bundled = || Error::NotBundled(path.to_owned());
        if path == skill::FILE_NAME {
            let Some(own_file) = self.row.file() else { return Ok(self.recomposed().into_bytes()) };
            return skill::read_regular(&own_file)
                .map_err(|problem| Error::Refused(problem.at(own_file.display()).to_string()));
        }
        let folder =
            self.folder.as_ref().filter(|_| self.files.iter().any(|listed| listed == path)).ok_or_else(not_bundled)?;
        let real = |path: &Path| dunce::canonicalize(path).map_err(Error::reading(path));
        let file = real(&folder.join(path))?;
        if !is_own(&real(folder)?, &file) {
            return Err(not_bundled());
        }
        let mut bytes = Vec::new();
        File::open(&file)
            .and_then(|opened| opened.take(limits::BUNDLED_BYTES + 1).read_to_end(&mut bytes))
            .map_err(Error::reading(&file))?;
        if bytes.len() as u64 > limits::BUNDLED_BYTES {
            return Err(Error::Refused(format!(
                "`{path}` is larger than {} MiB; read it from the skill's folder",
                limits::BUNDLED_BYTES >> 20
            )));
        }
        Ok(bytes)
    }

    /// A `SKILL.md` for a skill that has no file. JSON values are YAML values.
    fn recomposed(&self) -> String {
        let mut keys = self.frontmatter.clone();
        keys.shift_insert(0, "description".to_owned(), self.row.description().into());
        keys.shift_insert(0, "name".to_owned(), self.row.name().into());
        let is_plain = |key: &str| key.chars().all(|c| c.is_ascii_lowercase() || c == '-') && key.len() > 3;
        let line = |(key, value): (&String, _)| {
            format!("{}: {value}\n", if is_plain(key) { key.clone() } else { serde_json::json!(key).to_string() })
        };
        format!("---\n{}---\n{}", keys.iter().map(line).collect::<String>(), self.body)
    }

    /// The files under `references/`, as text.
    pub fn references(&self) -> Vec<Reference> {
        let mut room = limits::BUNDLED_BYTES as usize;
        let mut read = |path: &str| {
            self.folder.as_ref().ok_or("a stand-alone index holds no bundled files")?;
            let bytes = self.read_file(path).map_err(|error| error.to_string())?;
            room = room.checked_sub(bytes.len()).ok_or("the references are too large to be shown together")?;
            skill::decode(&bytes).map(|text| text.into_owned()).map_err(|problem| problem.reason)
        };
        let reference = |path: &String| {
            let read = read(path);
            Reference { path: path.clone(), omitted: read.as_ref().err().cloned(), text: read.ok() }
        };
        self.files
            .iter()
            .filter(|path| path.starts_with("references/") || path.starts_with("reference/"))
            .map(reference)
            .collect()
    }
}
