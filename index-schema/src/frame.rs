//! One skill as it was read and analysed. An update copies unchanged frames byte for byte.

use bytemuck::{Pod, Zeroable};

use crate::{Malformed, Payload};

/// The start of a frame.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed)]
pub struct FrameHeader {
    /// Equal for identical skills.
    pub content_hash: u128,
    /// How many [`SavedTerm`]s follow the header.
    pub terms: u32,
    /// The bytes of JSON after the terms: the [`Record`](crate::Record), less its body.
    pub json_len: u32,
    /// The bytes after the JSON: the body as one LZ4 block, behind its length as a `u32`.
    pub body_len: u32,
}

/// A term of one skill. Its payload depends on that skill alone.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed)]
pub struct SavedTerm {
    /// The term's place in the vocabulary.
    pub id: u32,
    /// What the skill's posting holds.
    pub payload: Payload,
}

/// A frame, borrowed from its section.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// The whole frame.
    pub bytes: &'a [u8],
    /// Its header.
    pub header: FrameHeader,
    /// The record, less its body.
    pub json: &'a [u8],
    /// The compressed body.
    pub body: &'a [u8],
}

impl<'a> Frame<'a> {
    /// The frame that starts at `offset` in the frames section.
    pub fn at(frames: &'a [u8], offset: u64) -> Result<Self, Malformed> {
        let read = || {
            let bytes = frames.get(usize::try_from(offset).ok()?..)?;
            let (header, rest) = bytes.split_at_checked(size_of::<FrameHeader>())?;
            let header: FrameHeader = bytemuck::pod_read_unaligned(header);
            let rest = rest.get(header.terms as usize * size_of::<SavedTerm>()..)?;
            let (json, rest) = rest.split_at_checked(header.json_len as usize)?;
            let (body, rest) = rest.split_at_checked(header.body_len as usize)?;
            Some(Self { bytes: &bytes[..bytes.len() - rest.len()], header, json, body })
        };
        read().ok_or(Malformed("a stored skill"))
    }
}
