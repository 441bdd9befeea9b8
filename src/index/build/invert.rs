//! Analyses the docs that the previous index lacks, and sorts their postings by term.

use std::io;
use std::sync::Mutex;

use bytemuck::Zeroable;
use foldhash::HashMap;
use rayon::prelude::*;
use skillfind_index_schema::Payload;

use super::arrange::ArrangedDoc;
use crate::analysis::{SkillTerm, Weigher};
use crate::index::{Doc, Index};
use crate::interner::Interner;
use crate::lock::lock;
use crate::meaning::Vector;
use crate::store::WrittenStore;

/// Short runs share the work out evenly, and long ones are fewer to merge.
const RUNS_PER_THREAD: usize = 8;
const MIN_RUN_DOCS: usize = 64;
/// Few enough to number in 16 bits, and for a run's terms to be held twice while they are sorted.
const MAX_RUN_DOCS: usize = 16_384;

pub(super) struct Inverted<'a> {
    pub(super) postings: Postings<'a>,
    /// The meaning of each doc.
    pub(super) vectors: Vec<Vector>,
}

/// Every posting of the new index.
pub(super) struct Postings<'a> {
    /// The terms of the docs that were analysed, and their numbers in the order of the terms.
    pub(super) vocabulary: Interner,
    pub(super) order: Vec<u32>,
    pub(super) runs: Vec<Run>,
    /// The index that has the postings of the other docs, and for each of its docs the new number.
    pub(super) kept: Option<(&'a Index, Vec<Option<Doc>>)>,
}

/// The postings of some docs, term by term. At six bytes each, they set a build's memory.
pub(super) struct Run {
    docs: Vec<Doc>,
    /// In the order of the terms, once the vocabulary is whole.
    pub(super) terms: Vec<RunTerm>,
    postings: Vec<RunPosting>,
}

#[derive(Clone, Copy)]
pub(super) struct RunTerm {
    pub(super) number: u32,
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, packed)]
struct RunPosting {
    /// A place among the run's docs.
    place: u16,
    payload: Payload,
}

pub(super) fn invert<'a>(
    store: &WrittenStore,
    docs: &[ArrangedDoc<'_>],
    previous: Option<&'a Index>,
    searches_bodies: bool,
) -> io::Result<Inverted<'a>> {
    let mut vectors = vec![Vector::NONE; docs.len()];
    let mut is_new = vec![true; docs.len()];
    let kept = previous.map(|index| (index, new_numbers(index, docs)));
    if let Some((index, new_numbers)) = &kept {
        for (old, new) in (0..).zip(new_numbers).filter_map(|(old, new)| Some((old, (*new)? as usize))) {
            (vectors[new], is_new[new]) = (*index.vector(old), false);
        }
    }
    let new_docs: Vec<Doc> = (0..docs.len() as Doc).filter(|&doc| is_new[doc as usize]).collect();

    let (vocabulary, vectors) = (Mutex::new(Interner::default()), Mutex::new(vectors));
    // A weigher remembers the words that it has met, so each is passed on from run to run.
    let idle_weighers = Mutex::new(Vec::<Weigher>::new());
    let analyse = |run_docs: &[Doc]| {
        let mut weigher = lock(&idle_weighers).pop().unwrap_or_default();
        let mut terms = Vec::with_capacity(run_docs.len());
        for &doc in run_docs {
            let listing = docs[doc as usize].listing;
            let body = if searches_bodies { store.text(store.place_of(listing.body))? } else { String::new() };
            let of_doc = weigher.weigh(&listing.searched_text(), &body, &vocabulary);
            let meaning = weigher.meaning(&of_doc, &vocabulary);
            lock(&vectors)[doc as usize] = meaning;
            terms.push(of_doc);
        }
        lock(&idle_weighers).push(weigher);
        Ok(Run::new(run_docs, &terms))
    };
    let run_size =
        (new_docs.len() / (RUNS_PER_THREAD * rayon::current_num_threads())).clamp(MIN_RUN_DOCS, MAX_RUN_DOCS);
    let mut runs: Vec<_> = new_docs.par_chunks(run_size).with_max_len(1).map(analyse).collect::<io::Result<_>>()?;

    let (vocabulary, vectors) = (std::mem::take(&mut *lock(&vocabulary)), std::mem::take(&mut *lock(&vectors)));
    let order = vocabulary.sorted();
    let mut ranks = vec![0u32; order.len()];
    for (&number, rank) in order.iter().zip(0..) {
        ranks[number as usize] = rank;
    }
    runs.par_iter_mut().for_each(|run| run.terms.sort_by_cached_key(|term| ranks[term.number as usize]));
    Ok(Inverted { postings: Postings { vocabulary, order, runs, kept }, vectors })
}

/// For each doc of `previous`, the new doc that has the same terms, if there is one.
fn new_numbers(previous: &Index, docs: &[ArrangedDoc<'_>]) -> Vec<Option<Doc>> {
    let mut by_terms: HashMap<u64, Doc> = docs.iter().map(|doc| doc.listing.terms_hash()).zip(0..).collect();
    (0..previous.doc_count()).map(|old| by_terms.remove(&previous.profile(old).terms_hash)).collect()
}

impl Run {
    /// A counting sort of the terms of `docs`.
    fn new(docs: &[Doc], terms_of_docs: &[Vec<SkillTerm>]) -> Self {
        let all_terms = || terms_of_docs.iter().flatten();
        // For each term, first how many postings it has, and then where its next one goes.
        let mut next = vec![0u32; all_terms().map(|term| term.id as usize + 1).max().unwrap_or(0)];
        all_terms().for_each(|term| next[term.id as usize] += 1);
        let (mut terms, mut end) = (Vec::new(), 0);
        for (slot, number) in next.iter_mut().zip(0..).filter(|(count, _)| **count > 0) {
            let start = end;
            end += std::mem::replace(slot, start);
            terms.push(RunTerm { number, start, end });
        }
        terms.shrink_to_fit();
        let mut postings = vec![RunPosting::zeroed(); end as usize];
        for (of_doc, place) in terms_of_docs.iter().zip(0..) {
            for term in of_doc {
                let at = &mut next[term.id as usize];
                postings[*at as usize] = RunPosting { place, payload: term.payload };
                *at += 1;
            }
        }
        Self { docs: docs.to_vec(), terms, postings }
    }

    pub(super) fn postings(&self, term: RunTerm) -> impl Iterator<Item = (Doc, Payload)> {
        let postings = &self.postings[term.start as usize..term.end as usize];
        postings.iter().map(|posting| (self.docs[usize::from(posting.place)], posting.payload))
    }
}
