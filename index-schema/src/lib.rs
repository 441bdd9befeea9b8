//! What a skillfind index holds on disk. No other crate defines any of it.
//!
//! An index is one immutable file:
//!
//! ```text
//! section, section, ...   each starts on an 8-byte boundary; see `section`
//! manifest                bincode: where each section lies
//! footer                  the manifest's length, the format version, a checksum, the magic
//! ```
//!
//! Numbers are little-endian, and tables are read in place.

#![deny(missing_docs)]

mod frame;
mod jagged;
mod manifest;
mod posting;
mod record;
mod row;

pub use frame::{Frame, FrameHeader, SavedTerm};
pub use jagged::{Jagged, JaggedBuilder};
pub use manifest::{FORMAT_VERSION, Footer, MAGIC, Malformed, Manifest, SavedInput, decode, encode};
pub use posting::{BLOCK, Payload, SHORT_LIST_BODIES, TERMS_FIELD, TermStatistics, long_list_key, tantivy_schema};
pub use record::Record;
pub use row::{IdEntry, RowEntry, RowField, flag};

#[cfg(target_endian = "big")]
compile_error!("the index is read in place, which needs a little-endian processor");

/// The name of the index file inside an index folder.
pub const INDEX_FILE: &str = "skills.index";

/// The sections that are not tantivy's. Its own files are sections under their file names.
///
/// A *doc* is a skill's number: its place among the rows, shortest name first.
pub mod section {
    /// One [`Frame`](crate::Frame) for each skill met. It comes first, and the rest derives from it.
    pub const FRAMES: &str = "frames";
    /// [`Jagged`](crate::Jagged) bytes: the term that each id in a frame stands for.
    pub const VOCABULARY: &str = "vocabulary";
    /// A bincode list of [`SavedInput`](crate::SavedInput), for the next update.
    pub const INPUTS: &str = "inputs";
    /// A JSON list of what was skipped or repaired.
    pub const PROBLEMS: &str = "problems";
    /// A [`RowEntry`](crate::RowEntry) for each doc.
    pub const ROWS: &str = "rows";
    /// The text that rows point into.
    pub const ROW_TEXT: &str = "row-text";
    /// A byte of [`flag`](crate::flag) bits for each doc.
    pub const FLAGS: &str = "flags";
    /// Every doc as a `u32`, in the order of their names.
    pub const BY_NAME: &str = "by-name";
    /// Every [`IdEntry`](crate::IdEntry), sorted.
    pub const IDS: &str = "ids";
    /// A byte for each doc, its popularity on a log scale. Empty if no skill has one.
    pub const POPULARITY: &str = "popularity";
    /// [`TermStatistics`](crate::TermStatistics) for each term, in tantivy's order.
    pub const TERM_STATISTICS: &str = "term-statistics";
    /// An fst from a [`KeyKind`](crate::KeyKind) byte and a key to the key's offset in `KEY_DOCS`.
    pub const KEYS: &str = "keys";
    /// The `u32` docs of each key, in the order of the keys, so that a prefix is one slice.
    pub const KEY_DOCS: &str = "key-docs";
    /// [`Jagged`](crate::Jagged) bytes: each doc's name, without case or separators.
    pub const NAME_KEYS: &str = "name-keys";
    /// For each ordered pair of letter classes, a bitmap of the docs whose names have that order.
    pub const LETTER_PAIRS: &str = "letter-pairs";
    /// [`Jagged`](crate::Jagged) bytes, sorted: a [`FacetKind`](crate::FacetKind) byte and a value.
    pub const FACETS: &str = "facets";
    /// [`Jagged`](crate::Jagged) `u32`: each doc's places in `FACETS`.
    pub const DOC_FACETS: &str = "doc-facets";
    /// [`Jagged`](crate::Jagged) `u32`: each facet's docs, in order.
    pub const FACET_DOCS: &str = "facet-docs";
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
    /// The label of a source.
    Source = b's',
    /// A tag.
    Tag = b't',
}

impl FacetKind {
    /// A facet as it is stored. Categories and tags are typed by many hands, so their case is dropped.
    pub fn key(self, value: &str) -> Vec<u8> {
        let value = if self == Self::Source { value } else { &value.to_lowercase() };
        [&[self as u8], value.as_bytes()].concat()
    }
}
