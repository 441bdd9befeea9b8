//! The sections that are worked out from the store. Any release may change them.
//!
//! A *doc* is one distinct skill, and is what a search scores. A *row* is one place where it is
//! published. The first rows are those that stand for the docs, under the docs' own numbers, and the
//! rows of their other copies follow.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::store::Place;

/// The derived sections that are not tantivy's. Its own files are sections under their file names.
pub mod section {
    /// A [`RowEntry`](super::RowEntry) for each row.
    pub const ROWS: &str = "rows";
    /// The text that rows point into.
    pub const ROW_TEXT: &str = "row-text";
    /// Every [`IdEntry`](super::IdEntry), sorted.
    pub const IDS: &str = "ids";
    /// For each entry of the store, its row as a `u32`, or [`NO_ROW`](super::NO_ROW).
    pub const ENTRY_ROWS: &str = "entry-rows";
    /// Every [`InputEntry`](super::InputEntry), sorted.
    pub const INPUTS: &str = "inputs";
    /// A byte of [`flag`](super::flag) bits for each doc.
    pub const FLAGS: &str = "flags";
    /// A [`Profile`](super::Profile) for each doc.
    pub const PROFILES: &str = "profiles";
    /// A byte of standing for each doc. Empty if all of them are ordinary.
    pub const STANDING: &str = "standing";
    /// Every doc as a `u32`, in the order of their names.
    pub const BY_NAME: &str = "by-name";
    /// Every doc as a `u32`, in the order of a marketplace's home list.
    pub const BY_STANDING: &str = "by-standing";
    /// For each doc, the `u32` number of its group of forks, or [`NO_GROUP`](super::NO_GROUP).
    pub const DOC_GROUPS: &str = "doc-groups";
    /// [`Jagged`](crate::Jagged) `u32`: each group's docs.
    pub const GROUP_DOCS: &str = "group-docs";
    /// Sorted pairs of `u32`: a hash that forks are likely to share, and a doc that has it.
    pub const FORK_HINTS: &str = "fork-hints";
    /// A hash table of `u32` places in `COMMON_TERMS`, with linear probing. An empty slot has all bits set.
    pub const COMMON_SLOTS: &str = "common-slots";
    /// Every [`CommonTerm`](crate::CommonTerm).
    pub const COMMON_TERMS: &str = "common-terms";
    /// The vector of each doc's meaning, topic by topic.
    pub const VECTORS: &str = "vectors";
    /// For each doc, the `u32` place of its vector.
    pub const VECTOR_PLACES: &str = "vector-places";
    /// [`Jagged`](crate::Jagged) `u32`: each topic's docs, in the order of the vectors.
    pub const TOPIC_DOCS: &str = "topic-docs";
    /// An fst from a [`KeyKind`](super::KeyKind) byte and a key to the key's offset in `KEY_DOCS`.
    pub const KEYS: &str = "keys";
    /// The `u32` docs of each key, in the order of the keys, so that a prefix is one slice.
    pub const KEY_DOCS: &str = "key-docs";
    /// A Bloom filter, in `u64` words, of the keys and of how they start.
    pub const KEY_FILTER: &str = "key-filter";
    /// [`Jagged`](crate::Jagged) bytes: each doc's name, without case or separators.
    pub const NAME_KEYS: &str = "name-keys";
    /// For each ordered pair of letter classes, a bitmap of the docs whose names have that order.
    pub const LETTER_PAIRS: &str = "letter-pairs";
    /// [`Jagged`](crate::Jagged) bytes, sorted: a [`FacetKind`](super::FacetKind) byte and a value.
    pub const FACETS: &str = "facets";
    /// [`Jagged`](crate::Jagged) `u32`: each doc's places in `FACETS`.
    pub const DOC_FACETS: &str = "doc-facets";
    /// [`Jagged`](crate::Jagged) `u32`: each facet's docs, in order.
    pub const FACET_DOCS: &str = "facet-docs";
}

/// The row of an entry that was left out.
pub const NO_ROW: u32 = u32::MAX;
/// The group of a doc that has no forks.
pub const NO_GROUP: u32 = u32::MAX;

/// The texts of a row, in the order in which they lie. An absent one is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowField {
    /// The name, as `plugin:skill` for an installed plugin's skill.
    Name,
    /// The description.
    Description,
    /// The id.
    Id,
    /// The `SKILL.md`, relative to its source. It is only ever shown, never opened.
    Path,
    /// The source's label.
    Source,
    /// The argument hint.
    ArgumentHint,
    /// The plugin's name.
    Plugin,
    /// The other name by which it is found, such as its folder's.
    Alias,
    /// The category.
    Category,
    /// The tags, one a line.
    Tags,
    /// Where it is published.
    Url,
    /// Its repository.
    Repository,
    /// The commit of its repository.
    Commit,
}

/// How many [`RowField`]s there are.
pub const ROW_FIELDS: usize = RowField::Commit as usize + 1;

/// One row.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct RowEntry {
    /// The offset of its first text in the row text section.
    pub start: u64,
    /// Its popularity, or NaN.
    pub popularity: f64,
    /// The end of each [`RowField`], from `start`.
    pub ends: [u32; ROW_FIELDS],
    /// Its entry in the store.
    pub entry: u32,
    /// The doc that it is a copy of.
    pub doc: u32,
    /// In the row that stands for a doc: the first row of its other copies.
    pub first_copy: u32,
    /// And how many those are.
    pub copies: u32,
    /// The bytes of its name that are an installed plugin's prefix.
    pub prefix_length: u16,
    /// 1 if its publisher is official, else 0.
    pub is_official: u8,
    /// 1 if its front matter has `paths`, for which some hosts withhold a skill, else 0.
    pub has_paths: u8,
}

impl RowEntry {
    /// Where a field lies, from `start`.
    #[inline]
    pub fn range(&self, field: RowField) -> Range<usize> {
        let start = (field as usize).checked_sub(1).map_or(0, |previous| self.ends[previous]);
        start as usize..self.ends[field as usize] as usize
    }
}

/// The row that has an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct IdEntry {
    /// A hash of the id. The row's own text confirms it.
    pub hash: u32,
    /// The row.
    pub row: u32,
}

/// What reading one file, archive or line gave, so that an update need not read it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct InputEntry {
    /// Changes whenever the input does.
    pub fingerprint: [u64; 2],
    /// The start and the end of its entries in the store.
    pub entries: [u32; 2],
    /// The start and the end of its problems in the store's list.
    pub problems: [u32; 2],
}

/// What is known of a doc's text as a whole.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Profile {
    /// Equal for identical skills.
    pub content_hash: [u64; 2],
    /// Equal for skills that have the same terms, so that an update can keep their postings.
    pub terms_hash: u64,
    /// Its body in the store.
    pub body: Place,
    /// A summary of its body that tells how alike two bodies are.
    pub sketch: [u8; 64],
}

/// The bits of a doc's flags that an index holds.
pub mod flag {
    /// A person may invoke it.
    pub const USER: u8 = 1;
    /// A model may invoke it.
    pub const MODEL: u8 = 1 << 1;
    /// Its text is about what its name says.
    pub const FITS_ITS_NAME: u8 = 1 << 2;
    /// Its name alone means another skill, but `plugin:name` means this one.
    pub const NEEDS_PLUGIN: u8 = 1 << 3;
    /// Only a hash of its id tells it from its namesakes.
    pub const NEEDS_HASH: u8 = 1 << 4;
    /// All of these. A snapshot uses the other bits for what settings and other indexes say.
    pub const STORED: u8 = (1 << 5) - 1;
}

/// The first byte of a key in the fst.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum KeyKind {
    /// The name of the skill's folder, where it differs from the skill's.
    Folder = b'f',
    /// The first letters of the words of a name.
    Initials = b'i',
    /// A name from its second, third or later word on.
    LaterWord = b'l',
    /// A name.
    Name = b'n',
    /// The term of a word by which a publisher is known. It leads to facets, where all others lead to docs.
    Publisher = b'p',
    /// A name after its plugin's.
    Qualified = b'q',
    /// A word of a name or description, in lower case and unstemmed.
    Word = b'w',
}

/// The first byte of a facet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum FacetKind {
    /// A category.
    Category = b'c',
    /// A repository, else a source.
    Publisher = b'p',
    /// The label of a source.
    Source = b's',
    /// A tag.
    Tag = b't',
}

impl FacetKind {
    /// A facet as it is stored. Categories and tags are typed by many hands, so their case is dropped.
    pub fn key(self, value: &str) -> Vec<u8> {
        let value = if matches!(self, Self::Category | Self::Tag) { &value.to_lowercase() } else { value };
        [&[self as u8], value.as_bytes()].concat()
    }
}
