//! Walks the whole of a folder that is not trusted. Nothing outside it is listed.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::archive::{Archive, Packing};
use super::git::Checkout;
use super::links::{self, BadLink};
use super::paths::{below, escape_name, is_pruned, join, split};
use super::provenance::Provenance;
use super::skill_folder::{FileOnDisk, SkillFolder};
use super::stamp::Stamp;
use super::{bundled, plugin, trouble};
use crate::skill::{self, SIDECAR};
use crate::{Error, Problem, ProblemKind, Result};

/// Files and folders that one source's links may lead to. Links to links can multiply without end.
const LINKED_ENTRIES: usize = 200_000;

/// Levels of folders under a source. Each takes room on a thread's stack.
const DEPTH: usize = 64;

/// What lies in a folder and below it.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) skills: Vec<SkillFolder>,
    pub(super) archives: Vec<Archive>,
    /// Plugin and marketplace manifests, as paths in the source.
    pub(super) manifests: Vec<String>,
    pub(super) problems: Vec<Problem>,
    /// The files of the nearest skill above.
    files: Vec<FileOnDisk>,
}

impl Findings {
    fn append(&mut self, mut other: Self) {
        self.skills.append(&mut other.skills);
        self.archives.append(&mut other.archives);
        self.manifests.append(&mut other.manifests);
        self.problems.append(&mut other.problems);
        self.files.append(&mut other.files);
    }
}

/// Finds what lies under `root`, which is a real path, in a fixed order.
pub(super) fn walk(root: &Path, label: &str) -> Result<Findings> {
    let walk = Walk::new(root, label, FolderLinks::Follow);
    let found = walk.run()?;
    if !walk.has_too_many_links() {
        return Ok(found);
    }
    // Where the first walk gave up depends on its threads, so none of it is used.
    let mut found = Walk::new(root, label, FolderLinks::PassOver).run()?;
    let reason = format!("its links lead to over {LINKED_ENTRIES} files and folders, so no linked folder is read");
    found.problems.push(Problem::ignored(reason, "remove links, or split the source").at(label));
    Ok(found)
}

/// Every `SKILL.md` under `root`, in a fixed order. Linked folders are passed over.
pub(crate) fn skill_files(root: &Path) -> Result<Vec<PathBuf>> {
    let found = Walk::new(root, "", FolderLinks::PassOver).run()?;
    Ok(found.skills.into_iter().map(|skill| skill.file).collect())
}

#[derive(PartialEq)]
enum FolderLinks {
    Follow,
    PassOver,
}

struct Walk<'a> {
    root: &'a Path,
    provenance: Arc<Provenance>,
    folder_links: FolderLinks,
    linked_entries: AtomicUsize,
}

/// A folder to visit, and what the folders above it mean for it.
struct Folder {
    path: PathBuf,
    /// Its path in the source.
    relative: String,
    place: Place,
    checkout: Option<Arc<Checkout>>,
    /// Present if a link led here.
    detour: Option<Detour>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    OutsideSkills,
    /// Its files belong to the skill whose folder is the first `top` bytes of its path in the source.
    Bundled {
        top: usize,
    },
    /// In a skill, but in a part that is not bundled, such as a hidden folder.
    Unbundled,
}

struct Detour {
    real: PathBuf,
    /// The real path of each link on the way.
    links: Vec<PathBuf>,
}

impl Folder {
    fn real(&self) -> &Path {
        self.detour.as_ref().map_or(&self.path, |detour| &detour.real)
    }

    fn child(&self, entry: &Entry) -> Self {
        let text = entry.text();
        let is_left_out = self.place != Place::OutsideSkills && !bundled::is_bundled_name(&text);
        let descend = |detour: &Detour| Detour { real: detour.real.join(&entry.name), links: detour.links.clone() };
        Self {
            path: entry.listed.path(),
            relative: join(&self.relative, &text),
            place: if is_left_out { Place::Unbundled } else { self.place },
            checkout: self.checkout.clone(),
            detour: self.detour.as_ref().map(descend),
        }
    }
}

struct Entry {
    name: OsString,
    kind: fs::FileType,
    listed: DirEntry,
}

impl Entry {
    fn text(&self) -> Cow<'_, str> {
        self.name.to_str().map_or_else(|| escape_name(&self.name).into(), Cow::Borrowed)
    }

    fn stamp(&self) -> io::Result<Stamp> {
        Ok(Stamp::of(&self.listed.metadata()?))
    }
}

fn list(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for listed in fs::read_dir(folder)? {
        let listed = listed?;
        entries.push(Entry { name: listed.file_name(), kind: listed.file_type()?, listed });
    }
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

impl<'a> Walk<'a> {
    fn new(root: &'a Path, label: &str, folder_links: FolderLinks) -> Self {
        let provenance = Arc::new(Provenance::of_source(label.to_owned()));
        Self { root, provenance, folder_links, linked_entries: AtomicUsize::new(0) }
    }

    fn run(&self) -> Result<Findings> {
        let path = self.root.to_owned();
        let top = Folder { path, relative: String::new(), place: Place::OutsideSkills, checkout: None, detour: None };
        let entries = list(self.root).map_err(Error::reading(self.root))?;
        Ok(self.visit(top, entries))
    }

    fn has_too_many_links(&self) -> bool {
        self.linked_entries.load(Ordering::Relaxed) > LINKED_ENTRIES
    }

    /// Places a problem at a path in the source.
    fn locate(&self, problem: Problem, relative: &str) -> Problem {
        problem.at(join(&self.provenance.source, relative))
    }

    fn enter(&self, folder: Folder) -> Findings {
        if self.has_too_many_links() {
            return Findings::default();
        }
        let entries = if folder.relative.matches('/').count() < DEPTH {
            list(&folder.path).map_err(skill::unreadable)
        } else {
            Err(Problem::ignored(format!("it lies more than {DEPTH} folders deep"), "name it as a source"))
        };
        match entries {
            Ok(entries) => self.visit(folder, entries),
            Err(problem) => Findings { problems: vec![self.locate(problem, &folder.relative)], ..Findings::default() },
        }
    }

    fn visit(&self, mut folder: Folder, mut entries: Vec<Entry>) -> Findings {
        if folder.detour.is_some() {
            self.linked_entries.fetch_add(entries.len(), Ordering::Relaxed);
        }
        let is_checkout = entries.iter().any(|entry| entry.name == ".git");
        if is_checkout {
            folder.checkout = Some(Arc::new(Checkout::read(folder.real())));
        }
        // A clone that failed leaves nothing but `.git`.
        let is_unfinished_clone = is_checkout && entries.len() == 1 && !folder.relative.is_empty();
        // Capitals sort first, so `SKILL.md` wins over its other spellings.
        let skill_file = entries.iter().position(|entry| skill::is_skill_file(&entry.name));
        let skill_file = skill_file.map(|at| entries.remove(at));
        if skill_file.is_some() {
            folder.place = Place::Bundled { top: folder.relative.len() };
        }

        let (mut found, mut subfolders) = (Findings::default(), Vec::new());
        if is_unfinished_clone {
            found.problems.push(self.locate(trouble::holds_no_skills("checkout"), &folder.relative));
        }
        for entry in entries.iter().filter(|entry| !is_pruned(&entry.name)) {
            let noted = if entry.kind.is_dir() {
                subfolders.push(folder.child(entry));
                Ok(())
            } else if entry.kind.is_symlink() {
                self.note_link(&folder, entry, &mut found, &mut subfolders)
            } else {
                self.note_file(&folder, entry, || entry.stamp(), &mut found)
            };
            if let Err(problem) = noted {
                found.problems.push(self.locate(problem, &join(&folder.relative, &entry.text())));
            }
        }
        let skill = skill_file.map(|entry| self.skill_in(&folder, &entry, &entries));
        // An entry holds its folder open, and a deep tree would run out of handles.
        drop(entries);

        let below: Vec<_> = subfolders.into_par_iter().map(|subfolder| self.enter(subfolder)).collect();
        below.into_iter().for_each(|more| found.append(more));
        if let Some(skill) = skill {
            let mut files = std::mem::take(&mut found.files);
            bundled::shortlist(&mut files, |file| &file.path);
            match skill {
                Ok(skill) => found.skills.push(SkillFolder { bundled: files, ..skill }),
                Err(problem) => found.problems.push(problem),
            }
        }
        found
    }

    /// The skill that `skill_file` makes of a folder, as yet without its files.
    fn skill_in(&self, folder: &Folder, skill_file: &Entry, others: &[Entry]) -> Result<SkillFolder, Problem> {
        let (file, relative) = (skill_file.listed.path(), join(&folder.relative, &skill_file.text()));
        let stamp = if skill_file.kind.is_symlink() {
            links::follow(&file, self.root)
                .and_then(|(target, metadata)| links::check_skill_file(&target).map(|()| Stamp::of(&metadata)))
                .map_err(|link| link.problem(ProblemKind::Skipped))
        } else {
            skill_file.stamp().map_err(skill::unreadable)
        };
        let stamp = stamp.map_err(|problem| self.locate(problem, &relative))?;
        let (sidecar_folder, _) = split(SIDECAR);
        let may_have_sidecar = others.iter().any(|entry| entry.name == sidecar_folder);
        let sidecar = if may_have_sidecar { self.sidecar(&folder.path.join(SIDECAR)) } else { None };
        let provenance = self.provenance_in(folder);
        Ok(SkillFolder { file, relative, stamp, sidecar, bundled: Vec::new(), provenance })
    }

    /// A sidecar that cannot be reached still gets a stamp, since it may be there to hide its skill.
    fn sidecar(&self, path: &Path) -> Option<Stamp> {
        match links::follow(path, self.root) {
            Ok((_, metadata)) => Some(Stamp::of(&metadata)),
            Err(_) => match fs::symlink_metadata(path) {
                Err(error) if error.kind() != io::ErrorKind::PermissionDenied => None,
                _ => Some(Stamp::unsettled()),
            },
        }
    }

    fn provenance_in(&self, folder: &Folder) -> Arc<Provenance> {
        match &folder.checkout {
            Some(checkout) => {
                Arc::new(Provenance { published: checkout.publishes(folder.real()), ..(*self.provenance).clone() })
            }
            None => self.provenance.clone(),
        }
    }

    fn note_link(
        &self,
        folder: &Folder,
        entry: &Entry,
        found: &mut Findings,
        subfolders: &mut Vec<Folder>,
    ) -> Result<(), Problem> {
        let passed_over = |link: BadLink| link.problem(ProblemKind::Ignored);
        let mut child = folder.child(entry);
        let link = child.real().to_owned();
        let (target, metadata) = links::follow(&link, self.root).map_err(passed_over)?;
        // A linked skill is a skill of its own, so the rules for bundled files do not apply to it.
        let is_bundled = matches!(child.place, Place::Bundled { .. }) && !target.join(skill::FILE_NAME).exists();
        if is_bundled {
            links::check_bundled(&link, &target).map_err(passed_over)?;
        }
        if !metadata.is_dir() {
            return self.note_file(folder, entry, || Ok(Stamp::of(&metadata)), found);
        }
        // A folder that holds one of the links on the way here would lead here again.
        let mut links = child.detour.take().map_or_else(Vec::new, |detour| detour.links);
        links.push(link);
        if links.iter().any(|link| link.starts_with(&target)) {
            return Err(passed_over(BadLink::Circular));
        }
        if self.folder_links == FolderLinks::Follow {
            let mut folders_in_source = target.ancestors().take_while(|above| above.starts_with(self.root));
            let checkout = folders_in_source.find(|above| above.join(".git").exists());
            child.checkout = checkout.map(|top| Arc::new(Checkout::read(top)));
            subfolders.push(Folder { detour: Some(Detour { real: target, links }), ..child });
        }
        Ok(())
    }

    /// Most files outside skills are of no interest, so `stamp` is called only for those that are.
    fn note_file(
        &self,
        folder: &Folder,
        entry: &Entry,
        stamp: impl FnOnce() -> io::Result<Stamp>,
        found: &mut Findings,
    ) -> Result<(), Problem> {
        let name = entry.text();
        let relative = || join(&folder.relative, &name);
        let regular_stamp = || match stamp() {
            Ok(stamp) if stamp.kind.is_regular() => Ok(stamp),
            Ok(_) => Err(Problem::ignored("it is not a regular file", "remove it")),
            Err(error) => Err(skill::unreadable(error)),
        };
        if skill::is_skill_file(&entry.name) {
            return Err(trouble::second_skill_file());
        }
        if name.ends_with(".json") && plugin::is_manifest(&relative()) {
            found.manifests.push(relative());
        }
        match folder.place {
            Place::Bundled { top } if bundled::is_bundled_name(&name) => {
                let path = join(below(&folder.relative[..top], &folder.relative), &name);
                found.files.push(FileOnDisk { path, file: entry.listed.path(), stamp: regular_stamp()? });
            }
            Place::Bundled { .. } => return bundled::hidden_file(&name).map_or(Ok(()), Err),
            Place::Unbundled => {}
            Place::OutsideSkills => {
                if let Some(packing) = Packing::of(&name) {
                    let (file, provenance) = (entry.listed.path(), self.provenance_in(folder));
                    found.archives.push(Archive::in_folder(file, relative(), packing, regular_stamp()?, provenance));
                } else if Packing::is_unsupported(&name) {
                    return Err(Problem::ignored("this kind of archive is not read", "repack it as .zip or .tar.gz"));
                } else if name.ends_with(".jsonl") || name.ends_with(".jsonl.gz") {
                    return Err(Problem::ignored("JSON Lines in a folder are not read", "name the file as a source"));
                } else if let Some(problem) = skill::misnamed(&name) {
                    return Err(problem);
                }
            }
        }
        Ok(())
    }
}
