//! Walks the whole of a folder that is not trusted. No link is followed.

use std::ffi::OsStr;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::archive::{self, Archive};
use super::marketplace::Claims;
use super::{Input, Plan, Provenance, SkillFolder, Stamp, escape_name, join, plugin};
use crate::skill::{self, SIDECAR};
use crate::{Error, Problem, Result, limits};

/// Folders that hold other people's files, never the source's own skills.
pub(crate) fn is_pruned(name: &OsStr) -> bool {
    name == ".git" || name == "node_modules"
}

#[derive(Default)]
struct Findings {
    skills: Vec<SkillFolder>,
    archives: Vec<Archive>,
    /// Plugin and marketplace manifests, as paths in the source.
    manifests: Vec<String>,
    /// Files that no skill has claimed yet, as paths in the source.
    loose_files: Vec<String>,
    problems: Vec<Problem>,
}

struct Walk<'a> {
    root: &'a Path,
    provenance: Arc<Provenance>,
}

/// Adds what lies under `root` to `plan`; with `only_top`, just the skill that `root` itself is.
pub(super) fn plan(root: &Path, label: &str, only_top: bool, plan: &mut Plan) -> Result<()> {
    let mut found = walk(root, label)?;
    if only_top {
        found.skills.retain(|skill| !skill.relative.contains('/'));
    }
    if found.skills.is_empty() && found.archives.is_empty() {
        found.problems.push(super::is_empty(label));
    }
    let claims = Claims::read(root, label, &found.manifests, &mut found.problems);
    plan.inputs.extend(found.skills.into_iter().map(|mut skill| {
        skill.provenance = claims.provenance(&skill.relative, &mut found.problems).unwrap_or(skill.provenance);
        Input::Folder(skill)
    }));
    plan.inputs.extend(found.archives.into_iter().map(Input::Archive));
    plan.problems.append(&mut found.problems);
    Ok(())
}

/// Every `SKILL.md` under `root`, in a fixed order. Links, `.git` and `node_modules` are passed over.
pub(crate) fn skill_files(root: &Path) -> Result<Vec<PathBuf>> {
    Ok(walk(root, "")?.skills.into_iter().map(|skill| skill.file).collect())
}

fn walk(root: &Path, label: &str) -> Result<Findings> {
    let provenance = Arc::new(Provenance { source: label.to_owned(), ..Provenance::default() });
    Walk { root, provenance }.visit(root, "", false).map_err(Error::reading(root))
}

impl Walk<'_> {
    fn visit(&self, folder: &Path, relative: &str, inside_skill: bool) -> std::io::Result<Findings> {
        let mut entries: Vec<_> = fs::read_dir(folder)?
            .map(|entry| entry.map(|entry| (entry.file_name(), entry)))
            .collect::<Result<_, _>>()?;
        // Capitals sort first, so `SKILL.md` wins over its other spellings.
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut found = Findings::default();
        let own = entries.iter().position(|(name, _)| skill::is_skill_file(name)).map(|at| entries.remove(at));
        let own = own.map(|(name, entry)| (name, stamp(&entry)));
        let inside_skill = inside_skill || own.is_some();
        let mut folders = Vec::new();
        for (name, entry) in entries {
            let path = join(relative, &escape_name(&name));
            if !entry.file_type()?.is_dir() {
                self.note_file(&entry, path, inside_skill, &mut found)?;
            } else if !is_pruned(&name) {
                folders.push((entry.path(), path));
            }
        }
        let below: Vec<_> = folders.par_iter().map(|(folder, path)| self.visit(folder, path, inside_skill)).collect();
        for (result, (_, path)) in below.into_iter().zip(&folders) {
            match result {
                Ok(mut more) => {
                    found.skills.append(&mut more.skills);
                    found.archives.append(&mut more.archives);
                    found.manifests.append(&mut more.manifests);
                    found.loose_files.append(&mut more.loose_files);
                    found.problems.append(&mut more.problems);
                }
                Err(error) => found.problems.push(skill::unreadable(error).at(join(&self.provenance.source, path))),
            }
        }
        if let Some((name, stamp)) = own {
            let prefix = if relative.is_empty() { 0 } else { relative.len() + 1 };
            let mut bundled: Vec<_> = found.loose_files.drain(..).map(|path| path[prefix..].to_owned()).collect();
            let sidecar = bundled.iter().any(|path| path == SIDECAR).then(|| {
                fs::symlink_metadata(folder.join(SIDECAR))
                    .map_or_else(|_| Stamp::unsettled(), |metadata| Stamp::of(&metadata))
            });
            bundled.retain(|path| super::is_bundled(path));
            bundled.truncate(limits::BUNDLED_FILES);
            let (file, relative) = (folder.join(&name), join(relative, &escape_name(&name)));
            found.skills.push(SkillFolder {
                file,
                relative,
                stamp,
                sidecar,
                bundled,
                provenance: self.provenance.clone(),
            });
        }
        Ok(found)
    }

    fn note_file(
        &self,
        entry: &DirEntry,
        path: String,
        inside_skill: bool,
        found: &mut Findings,
    ) -> std::io::Result<()> {
        let (file, label) = (entry.path(), &self.provenance.source);
        if entry.file_type()?.is_symlink() {
            let problem = match dunce::canonicalize(&file).ok().filter(|target| target.is_dir()) {
                Some(target) if !target.starts_with(self.root) => Some(Problem::ignored(
                    "the link leads out of the source",
                    "name the folder that it leads to as a source",
                )),
                Some(_) if !inside_skill => Some(Problem::ignored(
                    "the link is not followed, so its skills are listed only where they really lie",
                    "copy the folder to list them here too",
                )),
                _ => None,
            };
            found.problems.extend(problem.map(|problem| problem.at(join(label, &path))));
        } else if skill::is_skill_file(entry.file_name()) {
            found.problems.push(
                Problem::ignored("the folder has a SKILL.md already", "remove one of the two").at(join(label, &path)),
            );
        } else if plugin::is_manifest(&path) {
            found.manifests.push(path.clone());
        } else if !inside_skill && archive::is_bundle(&file) && entry.file_type()?.is_file() {
            found.archives.push(Archive {
                path: file,
                label: label.clone(),
                inside_source: Some(path.clone()),
                stamp: stamp(entry),
            });
        } else if !inside_skill && !path.contains('/') && [".jsonl", ".jsonl.gz"].iter().any(|end| path.ends_with(end))
        {
            let problem = Problem::ignored("JSON Lines in a folder are not read", "name the file as a source");
            found.problems.push(problem.at(join(label, &path)));
        }
        if inside_skill {
            found.loose_files.push(path);
        }
        Ok(())
    }
}

fn stamp(entry: &DirEntry) -> Stamp {
    entry.metadata().map_or_else(|_| Stamp::unsettled(), |metadata| Stamp::of(&metadata))
}
