//! Loading one skill by what it is called.

use std::path::PathBuf;

use super::View;
use super::bundle::list_files;
use super::completion::{SIGILS, SKILL_PREFIX};
use super::view::check_length;
use crate::index::{Row, own_folder};
use crate::query::{self, Tier};
use crate::skill::FrontMatter;
use crate::{Error, Result, limits};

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

impl<'a> View<'a> {
    /// Loads a skill by name, `plugin:name` or id.
    pub fn load(&self, name: &str) -> Result<Skill<'a>> {
        check_length(name)?;
        let index = self.index();
        let resolve = |name| query::resolve(index, &self.sieve, name);
        let as_typed_in_a_prompt = name.trim_start_matches(SIGILS).trim_start_matches(SKILL_PREFIX);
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

    pub(super) fn near_misses(&self, name: &str) -> Vec<String> {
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
