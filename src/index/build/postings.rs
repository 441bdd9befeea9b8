//! Inverts the frames' terms into tantivy's postings.

use std::io;
use std::sync::Arc;

use bytemuck::Zeroable;
use rayon::prelude::*;
use skillfind_index_schema::{
    BLOCK, FrameHeader, Jagged, Payload, SHORT_LIST_BODIES, SavedTerm, long_list_key, section,
};
use tantivy::postings::FieldSerializer;

use super::weights::{LONG_LIST_BODIES, Usage};
use super::{Listing, Output};
use crate::index::{Doc, segment};

/// Docs in a run: few enough to number in 16 bits, and for the sort to stay near the CPU.
const RUN_DOCS: usize = 8192;

/// The postings of consecutive docs, sorted by term. At six bytes each, they set a build's memory.
pub(super) struct Run {
    first_doc: Doc,
    /// Each term's rank, and where its postings end.
    terms: Vec<(u32, u32)>,
    postings: Vec<RunPosting>,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, packed)]
struct RunPosting {
    doc: u16,
    payload: Payload,
}

/// Sorts the docs' terms on all cores. `order` lists the vocabulary's numbers in the order of the terms.
pub(super) fn invert(output: &Output, docs: &[Listing], order: &[u32]) -> io::Result<Vec<Run>> {
    let mut ranks = vec![0; order.len()];
    for (&number, rank) in order.iter().zip(0..) {
        ranks[number as usize] = rank;
    }
    docs.par_chunks(RUN_DOCS)
        .enumerate()
        .map(|(index, docs)| Run::new(output, (index * RUN_DOCS) as Doc, docs, &ranks))
        .collect()
}

/// Merges the runs into the segment and the term statistics, and returns how many terms no doc has.
pub(super) fn write(
    output: &Arc<Output>,
    runs: Vec<Run>,
    docs: u32,
    vocabulary: Jagged<'_, u8>,
    order: &[u32],
) -> io::Result<u64> {
    let (mut statistics, mut dead_terms) = (Vec::new(), 0);
    // For each run, its next term and where that term's postings start.
    let mut cursors = vec![(0, 0); runs.len()];
    let mut list: Vec<(Doc, Payload)> = Vec::new();
    segment::write(output, docs, |field| {
        for (&number, rank) in order.iter().zip(0..) {
            list.clear();
            for (run, (next, start)) in runs.iter().zip(&mut cursors) {
                if let Some(&(_, end)) = run.terms.get(*next).filter(|(term, _)| *term == rank) {
                    let postings = &run.postings[*start as usize..end as usize];
                    list.extend(
                        postings.iter().map(|posting| (run.first_doc + Doc::from(posting.doc), posting.payload)),
                    );
                    (*next, *start) = (*next + 1, end);
                }
            }
            if list.is_empty() {
                dead_terms += 1;
                continue;
            }
            let (term, usage) = (vocabulary.get(number as usize), usage(&list));
            statistics.push(usage.statistics(docs));
            if usage.skills - usage.headlines <= SHORT_LIST_BODIES {
                write_list(field, term, &list, docs)?;
            } else {
                write_list(field, term, &pruned(&list, SHORT_LIST_BODIES), docs)?;
                write_list(field, &long_list_key(term), &pruned(&list, LONG_LIST_BODIES), docs)?;
                statistics.push(usage.statistics(docs));
            }
        }
        Ok(())
    })
    .map_err(|error| match error {
        tantivy::TantivyError::IoError(cause) => io::Error::new(cause.kind(), cause),
        other => io::Error::other(other),
    })?;
    output.section(section::TERM_STATISTICS, bytemuck::cast_slice(&statistics))?;
    Ok(dead_terms)
}

fn write_list(field: &mut FieldSerializer<'_>, key: &[u8], list: &[(Doc, Payload)], docs: u32) -> io::Result<()> {
    let padding = if list.len() < BLOCK / 2 { 0 } else { list.len().wrapping_neg() % BLOCK };
    field.new_term(key, (list.len() + padding) as u32, true)?;
    list.iter().for_each(|&(doc, payload)| field.write_doc(doc, payload.0, &[]));
    (docs..).take(padding).for_each(|doc| field.write_doc(doc, 1, &[]));
    field.close_term()
}

impl Run {
    /// A counting sort of the docs' saved terms.
    fn new(output: &Output, first_doc: Doc, docs: &[Listing], ranks: &[u32]) -> io::Result<Self> {
        let mut saved = vec![SavedTerm::zeroed(); docs.iter().map(|doc| doc.terms as usize).sum()];
        // Indexed by term number, not rank: frequent terms have low numbers, and so stay in cache.
        let mut next = vec![0u32; ranks.len()];
        let mut rest = saved.as_mut_slice();
        for doc in docs {
            let terms = rest.split_off_mut(..doc.terms as usize).unwrap_or_default();
            output.read(bytemuck::cast_slice_mut(terms), doc.frame + size_of::<FrameHeader>() as u64)?;
            terms.iter().for_each(|term| next[term.id as usize] += 1);
        }
        let mut terms: Vec<_> = (0..)
            .zip(&next)
            .filter(|(_, count)| **count > 0)
            .map(|(number, _)| (ranks[number as usize], number))
            .collect();
        terms.sort_unstable_by_key(|&(rank, _)| rank);
        terms.shrink_to_fit();
        let mut end = 0;
        for (_, number) in &mut terms {
            end += std::mem::replace(&mut next[*number as usize], end);
            *number = end;
        }
        let mut postings = vec![RunPosting::zeroed(); saved.len()];
        let mut rest = saved.as_slice();
        for (listing, doc) in docs.iter().zip(0..) {
            for term in rest.split_off(..listing.terms as usize).unwrap_or_default() {
                let at = &mut next[term.id as usize];
                postings[*at as usize] = RunPosting { doc, payload: term.payload };
                *at += 1;
            }
        }
        Ok(Self { first_doc, terms, postings })
    }
}

fn usage(list: &[(Doc, Payload)]) -> Usage {
    Usage {
        skills: list.len() as u32,
        headlines: list.iter().map(|(_, payload)| u32::from(payload.in_headline())).sum(),
        total_weight: list.iter().map(|(_, payload)| u64::from(payload.weight())).sum(),
    }
}

/// The headlines, and the heaviest `bodies` of the rest.
fn pruned(list: &[(Doc, Payload)], bodies: u32) -> Vec<(Doc, Payload)> {
    const WEIGHTS: usize = Payload::MAX_WEIGHT as usize + 1;
    let mut counts = [0; WEIGHTS];
    for (_, payload) in list {
        counts[payload.weight() as usize] += u32::from(!payload.in_headline());
    }
    let (mut lightest, mut room) = (Payload::MAX_WEIGHT, bodies);
    while lightest > 0 && counts[lightest as usize] <= room {
        room -= counts[lightest as usize];
        lightest -= 1;
    }
    let (mut kept, mut count) = (list.to_vec(), 0);
    for &(doc, payload) in list {
        let fills_room = !payload.in_headline() & (payload.weight() == lightest) & (room > 0);
        room -= u32::from(fills_room);
        kept[count] = (doc, payload);
        count += usize::from(payload.in_headline() | (payload.weight() > lightest) | fills_room);
    }
    kept.truncate(count);
    // A skill that is left out had anything up to the lightest weight, and is taken to have had half.
    let floor = lightest / 2;
    let leads: [u32; WEIGHTS] = std::array::from_fn(|weight| {
        (weight as u32).saturating_sub(floor) * Payload::MAX_WEIGHT / (Payload::MAX_WEIGHT - floor)
    });
    kept.iter_mut().for_each(|(_, payload)| *payload = payload.reweighed(leads[payload.weight() as usize]));
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_agrees_with_sorting_by_weight() {
        let mut rng = fastrand::Rng::with_seed(15);
        for _ in 0..300 {
            let (heaviest, bodies) = (rng.u32(1..128), rng.u32(1..80));
            let list: Vec<_> = (0..rng.u32(..120))
                .map(|doc| (doc, Payload(0).with_weight(rng.u32(..=heaviest), rng.u8(..5) == 0)))
                .collect();
            let (mut expected, mut others): (Vec<_>, Vec<_>) =
                list.iter().partition(|(_, payload)| payload.in_headline());
            others.sort_by_key(|(_, payload): &(Doc, Payload)| std::cmp::Reverse(payload.weight()));
            expected.extend(others.into_iter().take(bodies as usize));
            expected.sort_by_key(|&(doc, _)| doc);
            let docs = |list: Vec<(Doc, Payload)>| list.into_iter().map(|(doc, _)| doc).collect::<Vec<_>>();
            assert_eq!(docs(pruned(&list, bodies)), docs(expected));
        }
    }
}
