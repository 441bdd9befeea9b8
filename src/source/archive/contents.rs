//! Sorts the members of an archive into skills, from their names alone.

use std::collections::BTreeMap;

use super::members::{Member, MemberContent, PackedFile, Packing};
use crate::skill::{self, SIDECAR};
use crate::source::bundled::{self, FileToBundle};
use crate::source::links::{self, BadLink};
use crate::source::paths::{ancestors, below, contained, escape_bytes, is_pruned, join, split};
use crate::source::stamp::FileKind;
use crate::source::trouble;
use crate::{Problem, ProblemKind, limits};

/// How many links may lie between a name and its file.
const LINK_HOPS: usize = 8;

pub(super) struct Contents {
    pub(super) skills: Vec<PackedSkill>,
    pub(super) problems: Vec<Problem>,
}

/// A skill in an archive that has been seen but not read.
pub(super) struct PackedSkill {
    /// The path of its `SKILL.md` in the archive.
    pub(super) path: String,
    pub(super) sidecar: Sidecar,
    /// Its other files, as [`bundled::shortlist`] leaves them.
    pub(super) bundled: Vec<FileInArchive>,
    /// All that has to be read for it.
    pub(super) parts: Vec<(Role, PackedFile)>,
}

pub(super) enum Sidecar {
    Absent,
    Readable,
    Refused(Problem),
}

/// What a file is to its skill.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Instructions,
    Sidecar,
    /// The file at this place in [`PackedSkill::bundled`].
    Bundled(usize),
}

pub(super) struct FileInArchive {
    path: String,
    file: PackedFile,
}

impl FileToBundle for FileInArchive {
    fn path(&self) -> &str {
        &self.path
    }

    fn kind(&self) -> FileKind {
        self.file.kind
    }

    fn size(&self) -> u64 {
        self.file.size
    }
}

impl PackedSkill {
    pub(super) fn bytes(&self) -> u64 {
        self.parts.iter().map(|(_, file)| file.size).sum()
    }
}

/// The members by their paths. Of two with one path the later stays, as it would on disk.
struct Paths(BTreeMap<String, MemberContent>);

impl Contents {
    /// Problems are placed under `archive_id`.
    pub(super) fn of(members: Vec<Member>, archive_id: &str) -> Self {
        let mut problems = Vec::new();
        let mut report = |problem: Problem, path: &str| problems.push(problem.at(join(archive_id, path)));
        let paths = Paths::new(members, &mut report);

        // Capitals sort first, so `SKILL.md` wins over its other spellings.
        let mut folders: BTreeMap<&str, (&str, Vec<FileInArchive>)> = BTreeMap::new();
        for path in paths.0.keys().filter(|path| skill::is_skill_file(split(path).1)) {
            let (chosen, _) = folders.entry(split(path).0).or_insert((path, Vec::new()));
            if chosen != path {
                report(trouble::second_skill_file(), path);
            }
        }
        for (path, content) in &paths.0 {
            let Some(top) = ancestors(path).find(|folder| folders.contains_key(folder)) else {
                if let Some(problem) = passed_over(path, content) {
                    report(problem, path);
                }
                continue;
            };
            let inside = below(top, path);
            if bundled::is_bundled(inside) {
                match paths.bundled_file(path) {
                    Ok(file) => folders.entry(top).or_default().1.push(FileInArchive { path: inside.to_owned(), file }),
                    Err(problem) => report(Problem { kind: ProblemKind::Ignored, ..problem }, path),
                }
            } else if let (folder, name) = split(inside)
                && (folder.is_empty() || bundled::is_bundled(folder))
                && let Some(problem) = bundled::hidden_file(name)
            {
                report(problem, path);
            }
        }
        if folders.is_empty() {
            report(trouble::holds_no_skills("archive"), "");
        }

        let mut skills = Vec::new();
        for (path, files) in folders.into_values() {
            match paths.skill(path, files) {
                Ok(skill) => skills.push(skill),
                Err(problem) => report(problem, path),
            }
        }
        Self { skills, problems }
    }
}

/// What to say of a member outside all skills, if it might have led to one.
fn passed_over(path: &str, content: &MemberContent) -> Option<Problem> {
    if Packing::of(path).is_some() || Packing::is_unsupported(path) {
        Some(Problem::ignored("an archive inside an archive is not read", "unpack the outer one"))
    } else if matches!(content, MemberContent::SymbolicLink(_)) {
        Some(Problem::ignored("it is a link outside the archive's skills, and is not followed", "unpack the archive"))
    } else {
        skill::misnamed(split(path).1)
    }
}

impl Paths {
    fn new(members: Vec<Member>, report: &mut impl FnMut(Problem, &str)) -> Self {
        let mut paths = BTreeMap::new();
        for Member { name, content } in members {
            let text = name_as_text(&name);
            if text.split(['/', '\\']).any(|part| is_pruned(part.as_ref()) || part == "__MACOSX") {
                continue;
            }
            let Some(path) = contained(&text) else {
                let kind =
                    if skill::is_skill_file(split(&text).1) { ProblemKind::Skipped } else { ProblemKind::Ignored };
                let reason = format!("the path `{text}` leads out of the archive");
                report(Problem::new(kind, reason, "repack it with relative paths"), "");
                continue;
            };
            if str::from_utf8(&name).is_err() {
                let reason = "its name is not UTF-8, so its other bytes are written as %XX";
                report(Problem::repaired(reason, "repack it with UTF-8 names"), &path);
            }
            paths.insert(path, content);
        }
        Self(paths)
    }

    fn skill(&self, path: &str, mut files: Vec<FileInArchive>) -> Result<PackedSkill, Problem> {
        let (target, instructions) = self.text_file(path)?;
        links::check_skill_file(target.as_ref()).map_err(|link| link.problem(ProblemKind::Skipped))?;
        let mut parts = vec![(Role::Instructions, instructions)];

        let sidecar_path = join(split(path).0, SIDECAR);
        let sidecar = match self.0.contains_key(&sidecar_path).then(|| self.text_file(&sidecar_path)) {
            None => Sidecar::Absent,
            Some(Err(problem)) => Sidecar::Refused(problem),
            Some(Ok((_, file))) => {
                parts.push((Role::Sidecar, file));
                Sidecar::Readable
            }
        };

        bundled::shortlist(&mut files, |file| &file.path);
        for (place, fits) in bundled::fitting(&files).into_iter().enumerate() {
            if fits {
                parts.push((Role::Bundled(place), files[place].file));
            }
        }
        Ok(PackedSkill { path: path.to_owned(), sidecar, bundled: files, parts })
    }

    fn text_file(&self, path: &str) -> Result<(String, PackedFile), Problem> {
        let (target, file) = self.follow(path)?;
        if file.size > limits::FILE_BYTES { Err(skill::too_large()) } else { Ok((target, file)) }
    }

    fn bundled_file(&self, path: &str) -> Result<PackedFile, Problem> {
        let (target, file) = self.follow(path)?;
        links::check_bundled(path.as_ref(), target.as_ref()).map_err(|link| link.problem(ProblemKind::Ignored))?;
        Ok(file)
    }

    /// The file at a path, or that a link there leads to, with the path that it has in the archive.
    fn follow(&self, path: &str) -> Result<(String, PackedFile), Problem> {
        let mut path = path.to_owned();
        for _ in 0..LINK_HOPS {
            match self.0.get(&path) {
                Some(MemberContent::File(file)) => return Ok((path, *file)),
                // Both names are the file's own, so this one is not judged by the other.
                Some(MemberContent::HardLink(first_name)) => {
                    match contained(&name_as_text(first_name)).and_then(|first_name| self.0.get(&first_name)) {
                        Some(MemberContent::File(file)) => return Ok((path, *file)),
                        _ => break,
                    }
                }
                Some(MemberContent::SymbolicLink(target)) => {
                    let resolved = resolve(split(&path).0, &name_as_text(target));
                    path = resolved.ok_or_else(|| BadLink::Outside.problem(ProblemKind::Skipped))?;
                }
                Some(MemberContent::Other) => {
                    return Err(Problem::skipped("it is not a regular file", "replace it with one"));
                }
                None => break,
            }
        }
        Err(Problem::skipped("it is a link to no file of the archive", "pack the files themselves"))
    }
}

/// In the old encodings of Chinese and Japanese, a backslash can be the second half of a character.
fn name_as_text(name: &[u8]) -> String {
    let text = escape_bytes(name);
    if str::from_utf8(name).is_err() && name.contains(&b'/') { text.replace('\\', "%5C") } else { text }
}

/// Where a link in `folder` leads, unless that is outside the archive.
fn resolve(folder: &str, target: &str) -> Option<String> {
    if target.starts_with('/') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(target.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
