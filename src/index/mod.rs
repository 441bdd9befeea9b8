//! An index: a store, and all that is derived from it to make it searchable.
//!
//! `build` writes one, `reader` reads one, and a [`Stack`] makes several answer as one.

pub(crate) mod build;
mod common_terms;
mod contain;
mod curation;
pub(crate) mod forks;
mod key_filter;
mod keys;
mod letter_pairs;
mod losses;
mod naming;
mod open;
mod peers;
mod prefetch;
mod publication;
mod publish;
mod reader;
mod row_table;
mod segment;
mod sources;
mod stack;
mod standalone;
pub(crate) mod standing;
mod typos;

pub(crate) use common_terms::list_at;
pub(crate) use contain::contain;
pub(crate) use curation::Curation;
pub(crate) use keys::KeyTable;
pub(crate) use letter_pairs::LetterPairs;
pub use losses::{Loss, LossSign};
pub use naming::SkillRef;
pub(crate) use naming::{command_word, hash_of_id};
pub(crate) use open::{Access, index_file, open, open_cached};
pub(crate) use peers::Order;
pub(crate) use publication::Publication;
pub(crate) use publish::{WhenLocked, Writer};
pub(crate) use reader::Index;
pub use stack::{Details, Location, Row, Scope};
pub(crate) use stack::{GroupId, Layer, OwnSkill, RowId, RowKey, Stack, Visibility, flag, own_folder, relative_to};
pub use standalone::{IndexOptions, IndexReport, build_index, verify_index};
pub(crate) use typos::{Extent, Typos};

/// The number of a distinct skill, in one index or in a stack. Within an index, shorter names have
/// lower numbers, and lower numbers win ties.
pub(crate) type Doc = u32;
