//! Keeps every id of an index unique.

use foldhash::{HashMap, HashSet};

use super::build::Listing;
use crate::{Problem, source};

/// An id as the id table holds it.
pub(super) fn id_hash(id: &str) -> [u64; 2] {
    let hash = xxhash_rust::xxh3::xxh3_128(id.as_bytes());
    [(hash >> 64) as u64, hash as u64]
}

/// Skips each skill whose id an earlier one has, and gives an id to each that came without.
pub(super) fn settle_ids(listings: &mut Vec<Listing>, problems: &mut Vec<Problem>) {
    let mut taken = HashSet::default();
    listings.retain(|listing| {
        let is_new = listing.id.is_empty() || taken.insert(id_hash(&listing.id));
        if !is_new {
            let reason = format!("`{}` repeats the id `{}`", listing.name, listing.id);
            problems.push(Problem::skipped(reason, "give each record an id of its own").at(&listing.source));
        }
        is_new
    });
    let wanted = |listing: &Listing| {
        source::join(&listing.source, if listing.path.is_empty() { &listing.name } else { &listing.path })
    };
    let mut rivals: HashMap<_, u32> = HashMap::default();
    listings
        .iter()
        .filter(|listing| listing.id.is_empty())
        .for_each(|listing| *rivals.entry(id_hash(&wanted(listing))).or_default() += 1);
    let mut copies = HashMap::default();
    for listing in listings.iter_mut().filter(|listing| listing.id.is_empty()) {
        // Numbering namesakes would let an id pass to another skill when their lines change places.
        let mut id = wanted(listing);
        if rivals[&id_hash(&id)] > 1 {
            id += &format!("~{:08x}", listing.content_hash as u32);
        }
        listing.id = id.as_str().into();
        while !taken.insert(id_hash(&listing.id)) {
            listing.id =
                format!("{id}~{}", copies.entry(id_hash(&id)).and_modify(|number| *number += 1).or_insert(2)).into();
        }
    }
}
