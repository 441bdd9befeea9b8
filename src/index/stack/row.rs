//! One skill as results show it, read in place.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use skillfind_index_schema::derived::RowField;
use skillfind_index_schema::store::Entry;

use super::{Home, RowId, Stack, flag};
use crate::index::{Doc, Publication, SkillRef, command_word, hash_of_id};
use crate::store::Store;
use crate::{Result, limits, text};

/// Where a skill was found. Earlier scopes win a name clash, unless a host says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scope {
    /// In the workspace.
    Project,
    /// In the user's home.
    User,
    /// In an installed plugin.
    Plugin,
    /// Part of a host.
    Builtin,
    /// Under a folder that was asked for.
    Root,
    /// In a stand-alone index.
    Index,
}

impl Scope {
    /// The name that flags and JSON use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Project => "project",
            Self::User => "user",
            Self::Plugin => "plugin",
            Self::Builtin => "builtin",
            Self::Root => "root",
            Self::Index => "index",
        }
    }
}

/// One of the places that hold the same skill.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The id of this copy, which resolves like the skill's own.
    pub id: String,
    /// The label of its source.
    pub source: String,
    /// Its `SKILL.md`.
    pub path: Option<String>,
}

impl Location {
    /// For a skill on this machine, its `SKILL.md` relative to its source.
    pub fn relative_path(&self) -> Option<&str> {
        relative_to(&self.id, &self.source)
    }
}

/// What only some skills have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Details {
    /// Its category in a marketplace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<String>,
    /// Its own tags and a marketplace's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Where it is published.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Installs, stars or the like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub popularity: Option<f64>,
    /// The places that hold it, if there are several: at most [`limits::LOCATIONS`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub locations: Vec<Location>,
    /// How many more places there are.
    #[serde(skip_serializing_if = "is_zero")]
    pub more_locations: usize,
    /// The id of the skill that has its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shadowed_by: Option<String>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// A skill in a list of results. Its text is as its author wrote it: pass it through
/// [`crate::text`] before it reaches a terminal or a prompt.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub(crate) stack: &'a Stack,
    pub(crate) doc: Doc,
    /// Which of the doc's copies it shows.
    pub(crate) copy: RowId,
    pub(crate) publication: Publication<'a>,
    pub(crate) variants: u32,
}

/// All that a stack needs to make one of its rows again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct RowKey {
    doc: Doc,
    layer: u32,
    row: u32,
    variants: u32,
}

impl RowKey {
    /// The key of no row.
    pub(crate) const NONE: Self = Self { doc: Doc::MAX, layer: 0, row: 0, variants: 0 };
}

impl Stack {
    #[inline]
    pub(crate) fn row_with_key(&self, RowKey { doc, layer, row, variants }: RowKey) -> Row<'_> {
        Row { variants, ..self.row(doc, RowId { layer, row }) }
    }

    /// Starts to fetch from memory all the text of a row that is about to be written out.
    #[inline]
    pub(crate) fn prefetch_text(&self, key: RowKey) {
        self.index_of(RowId { layer: key.layer, row: key.row }).rows.prefetch_text(key.row);
    }

    /// One copy of a doc, as a row.
    #[inline]
    pub(crate) fn row(&self, doc: Doc, copy: RowId) -> Row<'_> {
        Row { stack: self, doc, copy, publication: self.publication(copy), variants: 0 }
    }
}

impl<'a> Row<'a> {
    #[inline]
    pub(crate) fn key(&self) -> RowKey {
        RowKey { doc: self.doc, layer: self.copy.layer, row: self.copy.row, variants: self.variants }
    }

    #[inline]
    fn home(&self) -> Option<&'a Home> {
        self.stack.home(self.copy)
    }

    #[inline]
    fn has(&self, flag: u8) -> bool {
        self.stack.flags_of(self.doc) & flag != 0
    }

    pub(crate) fn store(&self) -> &'a Store {
        &self.stack.index_of(self.copy).store
    }

    /// What the store has of it, but for its body and files.
    pub(crate) fn entry(&self) -> Result<Entry> {
        self.store().entries().get(self.publication.entry.entry)
    }

    pub(crate) fn body(&self) -> Result<String> {
        self.store().text(self.stack.index_of(self.copy).profile(self.publication.entry.doc).body)
    }

    /// The source's label and the relative path. It survives edits and rebuilds.
    #[inline]
    pub fn id(&self) -> &'a str {
        self.publication.id()
    }

    /// The name; `plugin:skill` for the skill of an installed plugin.
    #[inline]
    pub fn name(&self) -> &'a str {
        self.publication.name()
    }

    /// The name without the prefix of an installed plugin.
    #[inline]
    pub fn bare_name(&self) -> &'a str {
        self.publication.bare_name()
    }

    /// The name as one word, to follow a slash.
    pub fn command(&self) -> Cow<'a, str> {
        command_word(self.name())
    }

    /// One word that loads this very skill: [`Row::command`], qualified if that means a namesake.
    #[inline]
    pub fn invocation(&self) -> Cow<'a, str> {
        if !self.has(flag::NEEDS_PLUGIN | flag::NEEDS_HASH) {
            return self.command();
        }
        let is_leading = || self.copy == self.stack.leading_row(self.doc);
        match self.plugin().filter(|_| self.has(flag::NEEDS_PLUGIN) && is_leading()) {
            Some(plugin) => format!("{}:{}", command_word(plugin), self.command()).into(),
            None => format!("{:08x}:{}", hash_of_id(self.id()), text::visible(&self.command())).into(),
        }
    }

    /// [`Row::invocation`], in its parts.
    pub fn reference(&self) -> SkillRef {
        let Ok(reference) = self.invocation().parse();
        reference
    }

    /// The whole description, on one line.
    #[inline]
    pub fn description(&self) -> &'a str {
        self.publication.field(RowField::Description)
    }

    /// Its `SKILL.md`: absolute, or relative to its source in a stand-alone index.
    #[inline]
    pub fn path(&self) -> Option<&'a str> {
        match self.home() {
            Some(home) => home.lossy_file.as_deref().or_else(|| home.file.as_ref()?.to_str()),
            None => self.relative_path(),
        }
    }

    /// Its `SKILL.md`, relative to its source.
    #[inline]
    pub fn relative_path(&self) -> Option<&'a str> {
        self.publication.optional(RowField::Path)
    }

    /// Its `SKILL.md` on this machine. Built-in skills and those of a stand-alone index have none.
    pub fn file(&self) -> Option<PathBuf> {
        self.home()?.file.clone()
    }

    /// The label of the folder or file that it came from.
    #[inline]
    pub fn source(&self) -> &'a str {
        self.publication.field(RowField::Source)
    }

    /// In a stand-alone index, who published it: its repository, else its source.
    #[inline]
    pub fn publisher(&self) -> Option<&'a str> {
        self.stack.is_stand_alone().then(|| self.publication.publisher())
    }

    /// Whether the index's curation calls its publisher official.
    pub fn is_official(&self) -> bool {
        self.publication.is_official()
    }

    /// The repository that it was checked out from.
    pub fn repository(&self) -> Option<&'a str> {
        self.publication.optional(RowField::Repository)
    }

    /// The commit of that checkout.
    pub fn commit(&self) -> Option<&'a str> {
        self.publication.optional(RowField::Commit)
    }

    /// Where it is published.
    pub fn url(&self) -> Option<&'a str> {
        self.publication.optional(RowField::Url)
    }

    /// The plugin that ships it.
    pub fn plugin(&self) -> Option<&'a str> {
        self.publication.optional(RowField::Plugin)
    }

    /// Its category in a marketplace.
    pub fn category(&self) -> Option<&'a str> {
        self.publication.optional(RowField::Category)
    }

    /// Its own tags and a marketplace's.
    pub fn tags(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.publication.tags()
    }

    /// Installs, stars or the like.
    pub fn popularity(&self) -> Option<f64> {
        self.publication.popularity()
    }

    /// What to type after its name.
    pub fn argument_hint(&self) -> Option<&'a str> {
        self.publication.optional(RowField::ArgumentHint)
    }

    /// In a grouped answer, how many other skills it stands for.
    pub fn variants(&self) -> usize {
        self.variants as usize
    }

    /// Where it was found.
    #[inline]
    pub fn scope(&self) -> Scope {
        self.home().map_or(Scope::Index, |home| home.scope)
    }

    /// Whether a person may invoke it.
    pub fn user_invocable(&self) -> bool {
        self.has(flag::USER)
    }

    /// Whether a model may invoke it.
    pub fn model_invocable(&self) -> bool {
        self.has(flag::MODEL)
    }

    /// Whether a setting turns it off.
    pub fn is_disabled(&self) -> bool {
        self.has(flag::DISABLED)
    }

    /// Whether another skill has its name.
    pub fn is_shadowed(&self) -> bool {
        self.has(flag::SHADOWED)
    }

    /// The id of the skill that has its name.
    pub fn shadowed_by(&self) -> Option<&'a str> {
        let winner = self.stack.home(self.stack.leading_row(self.doc))?.shadowed_by?;
        Some(self.stack.publication(winner).id())
    }

    /// Whether more than one place holds it.
    pub fn has_locations(&self) -> bool {
        self.copy_count() > 1
    }

    /// How many places hold it.
    pub fn copy_count(&self) -> usize {
        self.stack.copy_count(self.doc)
    }

    /// A row for each place that holds it. The first is the one that an unfiltered answer shows.
    pub fn copies(&self) -> impl Iterator<Item = Self> + use<'a> {
        let Self { stack, doc, .. } = *self;
        stack.rows_of(doc).map(move |copy| stack.row(doc, copy))
    }

    /// Every place that holds it, even if there is just one.
    pub fn locations(&self) -> Vec<Location> {
        self.copies().map(|copy| copy.location()).collect()
    }

    fn location(&self) -> Location {
        Location { id: self.id().to_owned(), source: self.source().to_owned(), path: self.path().map(str::to_owned) }
    }

    /// Tags, copies and the like, as owned values.
    pub fn details(&self) -> Details {
        let listed = if self.has_locations() { limits::LOCATIONS } else { 0 };
        Details {
            category: self.category().map(str::to_owned),
            tags: self.tags().map(str::to_owned).collect(),
            url: self.url().map(str::to_owned),
            popularity: self.popularity(),
            locations: self.copies().take(listed).map(|copy| copy.location()).collect(),
            more_locations: self.copy_count().saturating_sub(limits::LOCATIONS),
            shadowed_by: self.shadowed_by().map(str::to_owned),
        }
    }
}

impl std::fmt::Debug for Row<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Row").field(&self.id()).finish()
    }
}

/// The folder that a skill's file has to itself. A skill that is one `name.md` file has none.
pub(crate) fn own_folder(file: &Path) -> Option<PathBuf> {
    file.parent().filter(|_| file.file_name().is_some_and(crate::skill::is_skill_file)).map(Path::to_owned)
}

/// The path in the id of a skill on this machine.
pub(crate) fn relative_to<'a>(id: &'a str, source: &str) -> Option<&'a str> {
    id.strip_prefix(source)?.strip_prefix('/')
}
