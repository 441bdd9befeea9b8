//! Finds the skills' files under one folder, following links. Which of them a host loads is decided later.
//!
//! A skill's own folder is listed only for a host that loads skills inside skills, so its
//! resources usually cost nothing however many they are.

use std::ffi::OsString;
use std::fs::{self, FileType, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::log::stays_inside;
use super::rules::Manifest;
use crate::skill::{self, FILE_NAME, SIDECAR};
use crate::source::{Provenance, SkillFolder, Stamp, escape_name, is_pruned, join, under};
use crate::{Problem, limits};

/// With fewer folders than this, starting threads costs more than they save.
const PARALLEL_FOLDERS: usize = 512;

/// How to search one folder.
#[derive(Clone, Copy)]
pub(super) struct Walk<'a> {
    pub(super) top: &'a Path,
    pub(super) provenance: &'a Arc<Provenance>,
    /// The folder that no link may lead out of.
    pub(super) boundary: Option<&'a Path>,
    /// The hidden folders that are searched all the same.
    pub(super) open_hidden: &'a [&'a str],
    /// How deep a skill inside another is looked for. At 0, no skill's folder is listed.
    pub(super) nested_depth: usize,
    pub(super) max_folders: usize,
    pub(super) takes_lone_files: bool,
    /// Whether the search ends at once if it starts in a folder with a `SKILL.md`.
    pub(super) may_start_in_skill: bool,
    /// Whether a folder at the top that has a plugin's manifest is set aside.
    pub(super) finds_plugins: bool,
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) files: Vec<SkillFileSeen>,
    pub(super) plugins: Vec<PathBuf>,
    /// Hidden folders that were passed over.
    pub(super) hidden: Vec<PathBuf>,
    pub(super) listed: Vec<PathBuf>,
    pub(super) problems: Vec<Problem>,
}

pub(super) struct SkillFileSeen {
    pub(super) folder: SkillFolder,
    pub(super) route: Route,
    /// Whether the file has no hard link, so that another with the same stamp lies in the same folder.
    pub(super) has_one_name: bool,
}

/// How a file is reached from the top.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Route {
    Direct,
    ThroughLinkedFolder,
    /// The file itself is a link, and its stamp is the link's.
    LinkedFile,
}

/// A folder that has yet to be looked into.
struct Pending {
    path: PathBuf,
    relative: String,
    route: Route,
    is_inside_skill: bool,
}

/// What one folder turned out to hold.
#[derive(Default)]
struct Sight {
    skill: Option<SkillFileSeen>,
    listing: Option<io::Result<Listing>>,
}

struct Listing {
    /// Its real path, if a link led to it.
    real: Option<PathBuf>,
    entries: Vec<(OsString, FileType)>,
}

impl Walk<'_> {
    /// Searches the folder at `start` below the top, which may be empty.
    ///
    /// It goes level by level, so that a folder that links lead to twice is met by its shortest path.
    pub(super) fn from(&self, start: &str) -> Findings {
        let mut findings = Findings::default();
        let path = if start.is_empty() { self.top.to_owned() } else { under(self.top, start) };
        let real_start = dunce::canonicalize(&path).unwrap_or_default();
        let route = if start.is_empty() { Route::Direct } else { Route::ThroughLinkedFolder };
        let mut level = vec![Pending { path: path.clone(), relative: start.to_owned(), route, is_inside_skill: false }];
        let mut visited = HashSet::default();
        for depth in 0..=limits::DISCOVERY_DEPTH {
            let look = |pending: &Pending| self.look(pending, depth);
            let sights: Vec<_> = if level.len() < PARALLEL_FOLDERS {
                level.iter().map(look).collect()
            } else {
                level.par_iter().map(look).collect()
            };
            for (mut folder, Sight { skill, listing }) in std::mem::take(&mut level).into_iter().zip(sights) {
                folder.is_inside_skill |= skill.is_some();
                findings.files.extend(skill);
                match listing {
                    Some(Ok(Listing { real, entries })) => {
                        let below_start = folder.path.strip_prefix(&path).unwrap_or(&folder.path);
                        if visited.insert(real.unwrap_or_else(|| real_start.join(below_start))) {
                            self.open(folder, depth, entries, &mut level, &mut findings);
                        }
                    }
                    Some(Err(error)) => note_failure(folder, error, &mut findings),
                    None => {}
                }
            }
            if visited.len() > self.max_folders {
                break;
            }
        }
        if let Some(first) = level.first() {
            let reason =
                format!("it and {} more folders lie too deep, or among too many, to be searched", level.len() - 1);
            let problem = Problem::ignored(reason, "name it in the `folders` setting");
            findings.problems.push(problem.at(first.path.display()));
        }
        findings
    }

    fn look(&self, folder: &Pending, depth: usize) -> Sight {
        let may_be_skill = depth > 0 || self.may_start_in_skill;
        let mut skill = if may_be_skill { self.file_in(folder, FILE_NAME) } else { None };
        if skill.is_some() && depth >= self.nested_depth {
            return Sight { skill, listing: None };
        }
        let listing = list(folder);
        if may_be_skill && skill.is_none() {
            let mut names = listing.iter().flat_map(|listing| &listing.entries).filter_map(|(name, _)| name.to_str());
            skill = names.find(|name| skill::is_skill_file(name)).and_then(|misspelt| self.file_in(folder, misspelt));
        }
        let is_searched = skill.is_none() || depth < self.nested_depth;
        Sight { skill, listing: is_searched.then_some(listing) }
    }

    fn open(
        &self,
        folder: Pending,
        depth: usize,
        entries: Vec<(OsString, FileType)>,
        next: &mut Vec<Pending>,
        findings: &mut Findings,
    ) {
        let has_manifest = || {
            entries.iter().any(|(name, _)| Path::new(Manifest::CLAUDE.path).starts_with(name))
                && folder.path.join(Manifest::CLAUDE.path).exists()
        };
        if self.finds_plugins && depth == 1 && has_manifest() {
            findings.plugins.push(folder.path);
            return;
        }
        let goes_deeper = !folder.is_inside_skill || depth < self.nested_depth;
        let mut wants_own_file = depth == 0 && !folder.is_inside_skill;
        for (name, kind) in entries {
            let text = escape_name(&name);
            let may_be_folder = kind.is_dir() || kind.is_symlink();
            if skill::is_skill_file(&name) {
                // Capitals sort first, so `SKILL.md` wins over its other spellings.
                if std::mem::take(&mut wants_own_file) {
                    findings.files.extend(self.file_in(&folder, &text));
                }
            } else if text.starts_with('.') && !self.open_hidden.contains(&text.as_str()) {
                findings.hidden.extend(may_be_folder.then(|| folder.path.join(&name)));
            } else if self.takes_lone_files && !kind.is_dir() && text.ends_with(".md") && !folder.is_inside_skill {
                findings.files.extend(self.file_in(&folder, &text));
            } else if let Some(problem) = skill::misnamed(&text).filter(|_| !folder.is_inside_skill) {
                findings.problems.push(problem.at(folder.path.join(&name).display()));
            } else if may_be_folder && goes_deeper && !is_pruned(&name) {
                let path = folder.path.join(&name);
                if kind.is_dir() || self.boundary.is_none_or(|boundary| stays_inside(&path, boundary)) {
                    let route = if kind.is_dir() { folder.route } else { Route::ThroughLinkedFolder };
                    let relative = join(&folder.relative, &text);
                    next.push(Pending { path, relative, route, is_inside_skill: folder.is_inside_skill });
                }
            }
        }
        findings.listed.push(folder.path);
    }

    fn file_in(&self, folder: &Pending, name: &str) -> Option<SkillFileSeen> {
        let file = folder.path.join(name);
        let metadata = file.symlink_metadata().ok()?;
        // Only a policy is taken from the sidecar, so a link to it may lead anywhere.
        let sidecar = skill::is_skill_file(name).then(|| folder.path.join(SIDECAR).metadata().ok()).flatten();
        Some(SkillFileSeen {
            route: if metadata.is_symlink() { Route::LinkedFile } else { folder.route },
            has_one_name: has_one_name(&metadata),
            folder: SkillFolder {
                file,
                relative: join(&folder.relative, name),
                stamp: Stamp::of(&metadata),
                sidecar: sidecar.as_ref().map(Stamp::of),
                bundled: Vec::new(),
                provenance: self.provenance.clone(),
            },
        })
    }
}

fn list(folder: &Pending) -> io::Result<Listing> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(&folder.path)? {
        let entry = entry?;
        entries.push((entry.file_name(), entry.file_type()?));
    }
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let real = (folder.route != Route::Direct).then(|| dunce::canonicalize(&folder.path)).transpose()?;
    Ok(Listing { real, entries })
}

fn note_failure(folder: Pending, error: io::Error, findings: &mut Findings) {
    let problem = match error.kind() {
        _ if folder.is_inside_skill => return,
        ErrorKind::PermissionDenied => skill::unreadable(error),
        ErrorKind::NotADirectory => return findings.listed.push(folder.path),
        _ if folder.path.is_symlink() => broken_link(),
        ErrorKind::NotFound => return findings.listed.push(folder.path),
        _ => skill::unreadable(error),
    };
    findings.problems.push(problem.at(folder.path.display()));
}

pub(super) fn broken_link() -> Problem {
    Problem::skipped("the link is broken or circular", "point it at a skill, or remove it")
}

#[cfg(unix)]
fn has_one_name(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) == 1
}

/// Here a stamp does not tell one file from another.
#[cfg(not(unix))]
fn has_one_name(_: &Metadata) -> bool {
    false
}
