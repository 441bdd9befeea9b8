//! Finds the skills under one folder that its user chose, following links.
//!
//! A skill's own folder is never listed, so its resources cost nothing however many they are.

use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::hosts::Rules;
use super::survey::Root;
use crate::index::Scope;
use crate::skill::{self, FILE_NAME, SIDECAR};
use crate::source::plugin::before_glob;
use crate::source::{Provenance, SkillFolder, Stamp, escape_name, is_pruned, join};
use crate::{Problem, limits};

/// With fewer folders than this, starting threads costs more than they save.
const PARALLEL_FOLDERS: usize = 512;

#[derive(Default)]
pub(super) struct Found {
    pub(super) skills: Vec<SkillFolder>,
    pub(super) problems: Vec<Problem>,
    pub(super) listed: Vec<PathBuf>,
}

/// A folder that has yet to be looked into.
struct Pending {
    path: PathBuf,
    /// Its path with all links resolved, unless it is a link itself.
    real: Option<PathBuf>,
    relative: String,
}

/// What one folder turned out to be.
enum Look {
    Skill(SkillFolder),
    Group { real: PathBuf, entries: Vec<(OsString, fs::FileType)> },
    Trouble(Problem),
    Nothing,
}

struct Walk<'a> {
    root: &'a Root,
    provenance: &'a Arc<Provenance>,
}

pub(super) fn walk(root: &Root, rules: &Rules, provenance: &Arc<Provenance>) -> Found {
    let walk = Walk { root, provenance };
    let mut found = Found::default();
    let Some((_, plugin)) = &root.plugin else {
        let depth = if root.scope == Scope::Root { limits::DISCOVERY_DEPTH } else { rules.depth };
        walk.descend("", depth, rules.name, &mut found);
        return found;
    };
    for path in &plugin.skill_paths {
        walk.descend(&before_glob(path), limits::DISCOVERY_DEPTH, rules.name, &mut found);
    }
    if found.skills.is_empty() {
        found.skills.extend(walk.skill_in(&root.path, "", FILE_NAME));
    }
    let mut seen = HashSet::default();
    found.skills.retain(|skill| plugin.ships(&skill.relative) && seen.insert(skill.relative.clone()));
    found
}

impl Walk<'_> {
    /// Goes level by level, so that a folder that links lead to twice is met by its shortest path.
    fn descend(&self, start: &str, host_depth: usize, host: &str, found: &mut Found) {
        let path = if start.is_empty() { self.root.path.clone() } else { self.root.path.join(start) };
        let mut level = vec![Pending { path, real: None, relative: start.to_owned() }];
        let mut seen = HashSet::default();
        for depth in 0..=limits::DISCOVERY_DEPTH {
            // The top folder is searched even if it has a SKILL.md, which may be a stray.
            let look = |pending: &Pending| self.look(pending, depth > 0 || !start.is_empty());
            let looks: Vec<_> = if level.len() < PARALLEL_FOLDERS {
                level.iter().map(look).collect()
            } else {
                level.par_iter().map(look).collect()
            };
            for (pending, look) in std::mem::take(&mut level).into_iter().zip(looks) {
                let skills_before = found.skills.len();
                match look {
                    Look::Skill(skill) => found.skills.push(skill),
                    Look::Trouble(problem) => found.problems.push(problem.at(pending.path.display())),
                    Look::Group { real, entries } if seen.insert(real.clone()) => {
                        self.open_group(&pending, &real, entries, &mut level, found)
                    }
                    Look::Group { .. } => {}
                    Look::Nothing => found.listed.push(pending.path),
                }
                if depth > host_depth {
                    let too_deep = Problem::skipped(
                        format!("{host} does not look {depth} folders deep"),
                        "move it up into the skills folder",
                    );
                    found.problems.extend(
                        found.skills.drain(skills_before..).map(|skill| too_deep.clone().at(skill.file.display())),
                    );
                }
            }
            if self.root.scope != Scope::Root && seen.len() > limits::DISCOVERY_FOLDERS {
                break;
            }
        }
        if let Some(first) = level.first() {
            let reason =
                format!("it and {} more folders lie too deep, or among too many, to be searched", level.len() - 1);
            found.problems.push(Problem::ignored(reason, "name it in the `folders` setting").at(first.path.display()));
        }
    }

    fn look(&self, pending: &Pending, may_be_skill: bool) -> Look {
        if may_be_skill && let Some(skill) = self.skill_in(&pending.path, &pending.relative, FILE_NAME) {
            return Look::Skill(skill);
        }
        let list = || -> io::Result<Look> {
            let entries = fs::read_dir(&pending.path)?
                .map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))));
            let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
            entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            let misspelt = entries.iter().find(|(name, _)| may_be_skill && skill::is_skill_file(name));
            if let Some(skill) =
                misspelt.and_then(|(name, _)| self.skill_in(&pending.path, &pending.relative, name.to_str()?))
            {
                return Ok(Look::Skill(skill));
            }
            Ok(Look::Group {
                real: pending.real.clone().map_or_else(|| dunce::canonicalize(&pending.path), Ok)?,
                entries,
            })
        };
        list().unwrap_or_else(|error| match error.kind() {
            ErrorKind::NotADirectory => Look::Nothing,
            ErrorKind::PermissionDenied => Look::Trouble(skill::unreadable(error)),
            _ if pending.path.is_symlink() => Look::Trouble(Problem::skipped(
                "the link is broken or circular",
                "point it at a skill's folder, or remove it",
            )),
            ErrorKind::NotFound => Look::Nothing,
            _ => Look::Trouble(skill::unreadable(error)),
        })
    }

    fn open_group(
        &self,
        group: &Pending,
        real: &Path,
        entries: Vec<(OsString, fs::FileType)>,
        next: &mut Vec<Pending>,
        found: &mut Found,
    ) {
        let mut has_own_skill = false;
        for (name, kind) in entries {
            let text = escape_name(&name);
            let is_own = skill::is_skill_file(&name) && !std::mem::replace(&mut has_own_skill, true);
            let is_flat = self.root.has_flat_files && !kind.is_dir() && text.ends_with(".md") && text != "README.md";
            if is_own || is_flat {
                found.skills.extend(self.skill_in(&group.path, &group.relative, &text));
            } else if (kind.is_dir() || kind.is_symlink()) && !is_pruned(&name) {
                next.push(Pending {
                    path: group.path.join(&name),
                    real: kind.is_dir().then(|| real.join(&name)),
                    relative: join(&group.relative, &text),
                });
            }
        }
        found.listed.push(group.path.clone());
    }

    fn skill_in(&self, folder: &Path, relative: &str, file_name: &str) -> Option<SkillFolder> {
        let stamp = |path: &Path| fs::symlink_metadata(path).ok().map(|metadata| Stamp::of(&metadata));
        let file = folder.join(file_name);
        Some(SkillFolder {
            stamp: stamp(&file)?,
            sidecar: skill::is_skill_file(file_name).then(|| stamp(&folder.join(SIDECAR))).flatten(),
            file,
            relative: join(relative, file_name),
            bundled: Vec::new(),
            provenance: self.provenance.clone(),
        })
    }
}
