//! The end of the file, and the only caller of `bincode`, which is no longer maintained.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Raised whenever the layout, the analyser or a stored weight changes.
pub const FORMAT_VERSION: u32 = 1;

/// The last bytes of every index.
pub const MAGIC: [u8; 8] = *b"SKILLFND";

/// Bytes that do not have the shape that the format gives them.
#[derive(Debug, thiserror::Error)]
#[error("{0} is malformed")]
pub struct Malformed(pub &'static str);

/// The end of an index. Its layout is the same in every format version.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Footer {
    /// The length of the manifest, which lies just before.
    pub manifest_len: u32,
    /// The [`FORMAT_VERSION`] of the writer.
    pub version: u32,
    /// XXH3-64 of the XXH3-64 hashes of the pieces of all that lies before this field.
    pub checksum: u64,
    /// [`MAGIC`].
    pub magic: [u8; 8],
}

impl Footer {
    /// The bytes at the end of the file that the checksum does not cover.
    pub const UNCHECKED_BYTES: usize = 16;
    /// The size of each piece that is hashed, but the last.
    pub const CHECKSUM_PIECE_BYTES: usize = 1 << 18;
}

/// The table of contents.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Manifest {
    /// Where each section lies in the file.
    pub sections: BTreeMap<String, Range<u64>>,
    /// Covers the stamps of all inputs and the settings: while it holds, there is nothing to update.
    pub plan_digest: u128,
    /// Covers what the index says, so that a rebuild which changed nothing can be told apart.
    pub content_digest: u128,
    /// Whether bodies are searched.
    pub searches_bodies: bool,
    /// Skills in the index, copies included.
    pub indexed: u64,
    /// Skills and records that were met and refused.
    pub skipped: u64,
    /// Terms of the vocabulary that no skill holds any longer.
    pub dead_terms: u64,
}

/// What reading one file, archive or line gave, so that an update need not read it again.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedInput {
    /// Changes whenever the input does.
    pub fingerprint: u128,
    /// Its skills, as offsets into the frames section.
    pub frames: Vec<u64>,
    /// Its refusals and repairs as a JSON list, or nothing.
    pub problems: Vec<u8>,
}

/// Encodes a manifest or a list of inputs.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).expect("plain data encodes into memory")
}

/// Decodes what [`encode`] wrote.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    let config = bincode::config::standard().with_limit::<{ 1 << 30 }>();
    let (value, _) = bincode::serde::decode_from_slice(bytes, config).map_err(|_| Malformed("a table of contents"))?;
    Ok(value)
}
