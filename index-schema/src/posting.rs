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

/// A term's postings are parted into up to three lists, so that a search reads no more than it needs.
/// A depth names one of the lists, and a search to that depth reads it and those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Every skill that has the term in its name or description, and the others in which it weighs most.
    Strong,
    /// The next heaviest.
    Weak,
    /// All the rest.
    Faint,
}

impl Depth {
    /// The three, in order.
    pub const ALL: [Self; 3] = [Self::Strong, Self::Weak, Self::Faint];

    /// The key of a term's list in the dictionary. A term's three keys sort side by side.
    pub fn key(self, term: &[u8]) -> Vec<u8> {
        match self {
            Self::Strong => term.to_vec(),
            Self::Weak => [term, &[0]].concat(),
            Self::Faint => [term, &[1]].concat(),
        }
    }

    /// The term and the depth that a key stands for.
    pub fn of_key(key: &[u8]) -> (&[u8], Self) {
        match key {
            [term @ .., 0] => (term, Self::Weak),
            [term @ .., 1] => (term, Self::Faint),
            term => (term, Self::Strong),
        }
    }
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

/// How a term is used in some skills. The usages of several indexes add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Usage {
    /// Skills that have it.
    pub skills: u32,
    /// Skills that have it in their name or description.
    pub headlines: u32,
    /// The sum of its weights in them all.
    pub total_weight: u32,
}

impl Usage {
    /// The usage in one skill.
    #[inline]
    pub fn of(payload: Payload) -> Self {
        Self { skills: 1, headlines: payload.in_headline().into(), total_weight: payload.weight() }
    }

    fn combine(&mut self, other: Self, operation: impl Fn(u32, u32) -> u32) {
        self.skills = operation(self.skills, other.skills);
        self.headlines = operation(self.headlines, other.headlines);
        self.total_weight = operation(self.total_weight, other.total_weight);
    }
}

impl std::ops::AddAssign for Usage {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.combine(other, u32::saturating_add);
    }
}

impl std::ops::SubAssign for Usage {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        self.combine(other, u32::saturating_sub);
    }
}

/// What is stored about a term that has too many postings to count them for each query.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct CommonTerm {
    /// The XXH3-64 of the term.
    pub hash: u64,
    /// Its lists at [`Depth::Strong`] and at [`Depth::Weak`], which saves a search the dictionary.
    pub lists: [ListPlace; 2],
    /// Its usage for each combination of the two audience flags, so that hidden skills can be left out.
    pub usage: [Usage; 4],
    /// The greatest weight that a search leaves unread at [`Depth::Strong`] and at [`Depth::Weak`],
    /// or 0 if it leaves nothing.
    pub heaviest_unread: [u32; 2],
}

/// What tantivy's dictionary says of a list of postings.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ListPlace {
    /// Where it starts among the postings.
    pub start: u64,
    /// How many bytes it has.
    pub size: u32,
    /// How many postings it has, with its padding.
    pub postings: u32,
}

impl CommonTerm {
    /// Among so many docs, a term is common from this many postings on.
    pub fn min_postings(docs: usize) -> usize {
        (docs / 64).clamp(4, BLOCK / 2)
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
