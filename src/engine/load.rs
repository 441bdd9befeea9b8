//! Loading one skill by what it is called.

use std::path::PathBuf;

use super::View;
use super::bundle::list_files;
use super::completion::{SIGILS, SKILL_PREFIX};
use super::view::check_length;
use crate::index::{Doc, Row, own_folder};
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
        let Some((doc, frame)) = self.find(name) else {
            return Err(Error::NotFound {
                name: crate::text::shorten(name, limits::NAME_CHARS).into_owned(),
                suggestions: self.near_misses(without_sigil(name)),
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

    fn find(&self, name: &str) -> Option<(Doc, u64)> {
        let by_id = |id| query::resolve_id(self.index(), &self.sieve, id);
        let by_name = |name| query::resolve(self.index(), &self.sieve, name);
        let bare = without_sigil(name);
        let found = by_id(name).or_else(|| by_name(bare));
        if bare == name { found } else { found.or_else(|| by_id(bare)).or_else(|| by_name(name)) }
    }

    /// Whether loading the row's name gives that row, and not a namesake.
    pub fn answers_to_its_name(&self, row: &Row<'_>) -> bool {
        self.find(&row.command()).is_some_and(|(doc, _)| doc == row.doc)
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

/// A name as it is typed in a prompt, less its `/` or `/skill:`.
fn without_sigil(word: &str) -> &str {
    let name = word.strip_prefix(SIGILS).unwrap_or(word);
    name.strip_prefix(SKILL_PREFIX).unwrap_or(name)
}
