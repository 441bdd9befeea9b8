//! The tantivy schema, and what a posting holds in place of a term frequency.

use bytemuck::{Pod, Zeroable};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};

/// The only field. Field weights are already part of each [`Payload`].
pub const TERMS_FIELD: Field = Field::from_field_id(0);

/// Postings in one of tantivy's blocks.
///
/// A list's last, partial block is stored in a form that is far slower to read. So a list of
/// half a block or more is padded to whole ones, with docs from the number of skills on.
pub const BLOCK: usize = 128;

/// A term's own list holds every skill that has it in its name or description, and at most this many others.
pub const SHORT_LIST_BODIES: u32 = 800;

/// The key of the longer list that a term has if its own left skills out. It sorts right after the term.
pub fn long_list_key(term: &[u8]) -> Vec<u8> {
    [term, &[0]].concat()
}

/// The schema of the one segment.
pub fn tantivy_schema() -> Schema {
    let indexing = TextFieldIndexing::default().set_index_option(IndexRecordOption::WithFreqs).set_fieldnorms(false);
    let mut schema = Schema::builder();
    schema.add_text_field("terms", TextOptions::default().set_indexing_options(indexing));
    schema.build()
}

/// What one skill says about one term, in the 32 bits that tantivy keeps for a frequency.
///
/// ```text
/// bits 0-6    the term's weight in the skill, never 0
/// bit  7      set if the name or the description holds it
/// bits 8-31   one-byte marks of up to three words that follow it; 0 for none
/// ```
///
/// The marks let a query reward phrases with no positions and no terms for pairs of words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Payload(pub u32);

impl Payload {
    /// The greatest weight.
    pub const MAX_WEIGHT: u32 = 127;
    const HEADLINE: u32 = 1 << 7;

    /// Completes a payload that has only followers so far. `weight` is brought into range.
    #[inline]
    pub fn with_weight(self, weight: u32, in_headline: bool) -> Self {
        Self(self.0 | weight.clamp(1, Self::MAX_WEIGHT) | if in_headline { Self::HEADLINE } else { 0 })
    }

    /// The same payload with another weight, which is brought into range.
    #[inline]
    pub fn reweighed(self, weight: u32) -> Self {
        Self(self.0 & !Self::MAX_WEIGHT).with_weight(weight, false)
    }

    /// Adds a follower to a payload that has no weight yet, if it is new and there is room.
    #[inline]
    pub fn with_follower(self, mark: u8) -> Self {
        let is_added = (self.0 >> 24 == 0) & !self.is_followed_by(mark);
        Self(std::hint::select_unpredictable(is_added, (self.0 | u32::from(mark)) << 8, self.0))
    }

    /// The term's weight in the skill.
    #[inline]
    pub fn weight(self) -> u32 {
        self.0 & Self::MAX_WEIGHT
    }

    /// Whether the name or the description holds the term.
    #[inline]
    pub fn in_headline(self) -> bool {
        self.0 & Self::HEADLINE != 0
    }

    /// Whether a word with this mark, which is not 0, follows the term.
    #[inline]
    pub fn is_followed_by(self, mark: u8) -> bool {
        // A byte that equals the mark becomes 0, and only a 0 borrows when 1 is taken from each.
        let differences = self.0 ^ (u32::from(mark) * 0x0101_0100);
        differences.wrapping_sub(0x0101_0100) & !differences & 0x8080_8000 != 0
    }
}

/// How a term is used across an index, a byte for each measure.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct TermStatistics([u8; 2]);

impl TermStatistics {
    const SCALES: [f32; 2] = [16.0, 255.0];

    /// `rarity` is an inverse document frequency, and `prominence` a mean weight from 0 to 1.
    pub fn new(rarity: f32, prominence: f32) -> Self {
        Self([(rarity * Self::SCALES[0]).ceil() as u8, (prominence * Self::SCALES[1]).ceil() as u8])
    }

    /// The inverse document frequency.
    pub fn rarity(self) -> f32 {
        f32::from(self.0[0]) / Self::SCALES[0]
    }

    /// The mean weight in the skills that have the term.
    pub fn prominence(self) -> f32 {
        f32::from(self.0[1]) / Self::SCALES[1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follower_test_agrees_with_comparing_bytes() {
        let edges = [1, 2, 127, 128, 129, 255];
        for followers in edges.iter().flat_map(|&a| edges.iter().flat_map(move |&b| edges.map(|c| [a, b, c]))) {
            let payload = followers.into_iter().fold(Payload::default(), Payload::with_follower).with_weight(1, true);
            for mark in 1..=255 {
                assert_eq!(payload.is_followed_by(mark), followers.contains(&mark));
            }
        }
    }
}
