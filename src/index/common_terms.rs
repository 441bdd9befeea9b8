//! The table of the terms that many skills have, which are most of those that queries have.

use skillfind_index_schema::derived::section;
use skillfind_index_schema::{CommonTerm, ListPlace};
use tantivy::postings::TermInfo;
use xxhash_rust::xxh3::xxh3_64;

use crate::Result;
use crate::store::{Container, Section, table};

const EMPTY: u32 = u32::MAX;

pub(crate) struct CommonTerms {
    slots: Section,
    terms: Section,
}

impl CommonTerms {
    pub(super) fn open(file: &Container) -> Result<Self> {
        Ok(Self { slots: file.section(section::COMMON_SLOTS)?, terms: file.section(section::COMMON_TERMS)? })
    }

    /// The sections, by name.
    pub(super) fn build(terms: &[(Vec<u8>, CommonTerm)]) -> [(&'static str, Vec<u8>); 2] {
        let terms: Vec<_> = terms.iter().map(|&(ref text, term)| CommonTerm { hash: xxh3_64(text), ..term }).collect();
        let mut slots = vec![EMPTY; 3 * terms.len()];
        for (term, place) in terms.iter().zip(0..) {
            let free = probes(term.hash, slots.len()).find(|&slot| slots[slot] == EMPTY);
            slots[free.expect("there are more slots than terms")] = place;
        }
        [
            (section::COMMON_SLOTS, bytemuck::cast_slice(&slots).to_vec()),
            (section::COMMON_TERMS, bytemuck::cast_slice(&terms).to_vec()),
        ]
    }

    /// Starts to fetch from memory the slot at which [`CommonTerms::get`] will look first.
    pub(crate) fn prefetch(&self, text: &str) {
        let slots = table::<u32>(&self.slots);
        probes(xxh3_64(text.as_bytes()), slots.len())
            .take(1)
            .for_each(|slot| prefetch_index::prefetch_index(slots, slot));
    }

    pub(crate) fn get(&self, text: &str) -> Option<&CommonTerm> {
        let (slots, terms, hash) =
            (table::<u32>(&self.slots), table::<CommonTerm>(&self.terms), xxh3_64(text.as_bytes()));
        probes(hash, slots.len()).map_while(|slot| terms.get(slots[slot] as usize)).find(|term| term.hash == hash)
    }
}

/// The slots in which a hash may lie, in the order in which they are tried.
fn probes(hash: u64, slots: usize) -> impl Iterator<Item = usize> {
    let first = ((u128::from(hash) * slots as u128) >> u64::BITS) as usize;
    (first..slots).chain(0..first)
}

pub(super) fn place_of(list: &TermInfo) -> ListPlace {
    let bytes = &list.postings_range;
    ListPlace { start: bytes.start as u64, size: bytes.len() as u32, postings: list.doc_freq }
}

pub(crate) fn list_at(place: ListPlace) -> TermInfo {
    let start = place.start as usize;
    let postings_range = start..start.saturating_add(place.size as usize);
    TermInfo { doc_freq: place.postings, postings_range, positions_range: 0..0 }
}
