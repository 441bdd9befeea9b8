//! Strict validation of files and trees.

use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

use crate::{Error, Problem, ProblemKind, Result, skill, source};

/// The verdict on some skills.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Validation {
    /// Whether there is no problem.
    pub valid: bool,
    /// How many skills were checked.
    pub checked: usize,
    /// Every broken rule.
    pub problems: Vec<Problem>,
}

/// Checks skills against the Agent Skills specification. A path is a `SKILL.md`, a skill's folder
/// or a tree of them.
pub fn check(paths: &[PathBuf]) -> Result<Validation> {
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    for path in paths {
        let found = if path.metadata().map_err(Error::reading(path))?.is_dir() {
            source::skill_files(path)?
        } else {
            vec![path.clone()]
        };
        if found.is_empty() {
            problems
                .push(Problem::new(ProblemKind::Invalid, "there is no SKILL.md in it", "add one").at(path.display()));
        }
        files.extend(found);
    }
    problems.par_extend(files.par_iter().flat_map_iter(|file| skill::check_file(file)));
    Ok(Validation { valid: problems.is_empty(), checked: files.len(), problems })
}
