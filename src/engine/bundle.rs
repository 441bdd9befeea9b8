//! Loading one skill, and the files that it bundles.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::View;
use super::view::check_length;
use crate::index::{Row, own_folder};
use crate::query::{self, Tier};
use crate::skill::{self, FrontMatter};
use crate::source::{escape_name, is_pruned, join};
use crate::{Error, Result, limits};

/// Folders that are listed to find a skill's files.
const MAX_FOLDERS: usize = 256;
const SUGGESTIONS: usize = 5;

/// A whole skill.
#[derive(Debug)]
#[non_exhaustive]
pub struct Skill<'a> {
    /// Its name, origin and flags.
    pub row: Row<'a>,
    /// Its instructions, unchanged.
    pub body: String,
    /// The keys of its front matter other than the name and description.
    pub frontmatter: FrontMatter,
    /// Its own folder on this machine. Loaded by the id of a copy, it has that copy's.
    pub folder: Option<PathBuf>,
    /// The other files in its folder, relative to it.
    pub files: Vec<String>,
    /// Whether it has more files than are listed.
    pub more_files: bool,
}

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

impl<'a> View<'a> {
    /// Loads a skill by name, `plugin:name` or id.
    pub fn load(&self, name: &str) -> Result<Skill<'a>> {
        check_length(name)?;
        let index = self.index();
        let resolve = |name| query::resolve(index, &self.sieve, name);
        let as_typed_in_a_prompt = name.trim_start_matches(['/', '@', '$']).trim_start_matches("skill:");
        let Some((doc, frame)) = resolve(name).or_else(|| resolve(as_typed_in_a_prompt)) else {
            return Err(Error::NotFound {
                name: crate::text::shorten(name, limits::NAME_CHARS).into_owned(),
                suggestions: self.near_misses(as_typed_in_a_prompt),
            });
        };
        let (row, record) = (index.row(doc), index.record(frame)?);
        let is_copy = frame != row.entry.frame && row.file().is_some();
        let copy =
            is_copy.then(|| row.details().locations.into_iter().find(|copy| copy.id == record.id)?.path).flatten();
        let folder = copy.map(PathBuf::from).or_else(|| row.file()).and_then(|file| own_folder(&file));
        let (files, more_files) = folder.as_deref().map_or((record.files, false), list_files);
        Ok(Skill { row, body: record.body, frontmatter: record.frontmatter, folder, files, more_files })
    }

    /// Whether loading the row's name gives that row, and not a namesake.
    pub fn answers_to_its_name(&self, row: &Row<'_>) -> bool {
        query::resolve(self.index(), &self.sieve, &row.command()).is_some_and(|(doc, _)| doc == row.doc)
    }

    fn near_misses(&self, name: &str) -> Vec<String> {
        let completions = query::complete(self.index(), &self.sieve, name, SUGGESTIONS);
        let (close, loose): (Vec<_>, Vec<_>) = completions.into_iter().partition(|(_, tier)| *tier < Tier::Letters);
        let docs = close
            .into_iter()
            .map(|(doc, _)| doc)
            .chain(query::similar(self.index(), &self.sieve, name))
            .chain(loose.into_iter().map(|(doc, _)| doc));
        let mut seen = foldhash::HashSet::default();
        docs.map(|doc| self.index().row(doc).command().into_owned())
            .filter(|name| seen.insert(name.clone()))
            .take(SUGGESTIONS)
            .collect()
    }
}

/// Lists a skill's folder. Hidden files may be secrets, a link may lead anywhere, and a skill inside
/// it may be closed to whoever asks, so all of those are left out.
fn list_files(folder: &Path) -> (Vec<String>, bool) {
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
            if name.as_encoded_bytes().starts_with(b".")
                || is_pruned(&name)
                || name == "__pycache__"
                || skill::is_skill_file(&name)
            {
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
    file.strip_prefix(folder).is_ok_and(|inside| inside.iter().all(|part| !part.as_encoded_bytes().starts_with(b".")))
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
