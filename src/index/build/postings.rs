//! Merges new postings with those that are kept, and writes each term's lists.

use std::io;
use std::sync::Arc;

use skillfind_index_schema::{BLOCK, CommonTerm, Depth, Payload, Usage};
use tantivy::postings::FieldSerializer;

use super::arrange::ArrangedDoc;
use super::invert::{Postings, Run};
use crate::index::common_terms::{CommonTerms, place_of};
use crate::index::peers::AUDIENCES;
use crate::index::{Doc, Index, contain, segment};
use crate::store::Output;
use crate::{Error, Result};

/// Beside its headlines, a term's strong list has this many skills, which is enough for keywords.
const STRONG_BODIES: u32 = 800;
/// With its weak list it has this many, which is enough for a sentence.
const STRONG_AND_WEAK_BODIES: u32 = 3500;

type Posting = (Doc, Payload);

pub(super) fn write(output: &Arc<Output>, postings: Postings<'_>, docs: &[ArrangedDoc<'_>]) -> Result<()> {
    let audiences: Vec<u8> = docs.iter().map(|doc| doc.peer.flags & AUDIENCES).collect();
    let mut common_terms = Vec::new();
    let dictionary = segment::write(output, docs.len() as u32, |field| {
        let mut writer =
            ListWriter { field, audiences: &audiences, lists: Default::default(), common_terms: &mut common_terms };
        for_each_term(&postings, &mut |term, list| writer.write_term(term, list).map_err(Error::writing(output.path())))
    })?;
    let mut write_common_terms = || {
        for (text, common) in &mut common_terms {
            for (place, depth) in common.lists.iter_mut().zip(Depth::ALL) {
                *place = dictionary.get(depth.key(text))?.as_ref().map(place_of).unwrap_or_default();
            }
        }
        CommonTerms::build(&common_terms).iter().try_for_each(|(name, bytes)| output.section(name, bytes))
    };
    write_common_terms().map_err(Error::writing(output.path()))
}

type Visit<'a> = &'a mut dyn FnMut(&[u8], &[Posting]) -> Result<()>;

/// Calls `visit` with each term, in order, and all of its postings, in order.
fn for_each_term(postings: &Postings<'_>, visit: Visit<'_>) -> Result<()> {
    let mut new = NewTerms::of(postings);
    if let Some((index, new_numbers)) = &postings.kept {
        for_each_kept_term(index, new_numbers, |term, list| {
            new.visit_until(Some(term), visit)?;
            if new.peek() == Some(term) {
                new.take_next(list);
            }
            // The list is a few sorted stretches, which this sort finds and merges.
            list.sort_by_key(|&(doc, _)| doc);
            if list.is_empty() { Ok(()) } else { visit(term, list) }
        })?;
    }
    new.visit_until(None, visit)
}

/// Calls `visit` with each term of `index`, and those of its postings that are kept, renumbered.
fn for_each_kept_term(
    index: &Index,
    new_numbers: &[Option<Doc>],
    mut visit: impl FnMut(&[u8], &mut Vec<Posting>) -> Result<()>,
) -> Result<()> {
    contain(index.store.container.path(), || {
        let mut lists = index.postings.terms().stream().map_err(|reason| index.damaged(reason))?;
        let (mut term, mut kept) = (Vec::new(), Vec::new());
        while let Some((key, list)) = lists.next() {
            if Depth::of_key(key).1 == Depth::Strong {
                visit(&term, &mut kept)?;
                key.clone_into(&mut term);
                kept.clear();
            }
            index.read_list(list, |old, payload| kept.extend(new_numbers[old as usize].map(|new| (new, payload))))?;
        }
        visit(&term, &mut kept)
    })
}

/// Walks the terms of the runs in order.
struct NewTerms<'a> {
    postings: &'a Postings<'a>,
    /// The numbers of the terms that are still to come.
    numbers: &'a [u32],
    /// Each run, with how many of its terms have been taken.
    runs: Vec<(&'a Run, usize)>,
    list: Vec<Posting>,
}

impl<'a> NewTerms<'a> {
    fn of(postings: &'a Postings<'a>) -> Self {
        let runs = postings.runs.iter().map(|run| (run, 0)).collect();
        Self { postings, numbers: &postings.order, runs, list: Vec::new() }
    }

    fn peek(&self) -> Option<&'a [u8]> {
        self.numbers.first().map(|&number| self.postings.vocabulary.strings.lists().get(number as usize))
    }

    /// Appends the next term's postings to `list`.
    fn take_next(&mut self, list: &mut Vec<Posting>) {
        let Some(&number) = self.numbers.split_off_first() else { return };
        for (run, taken) in &mut self.runs {
            if let Some(&term) = run.terms.get(*taken).filter(|term| term.number == number) {
                list.extend(run.postings(term));
                *taken += 1;
            }
        }
    }

    /// Visits the terms that sort before `end`, or all that are left.
    fn visit_until(&mut self, end: Option<&[u8]>, visit: Visit<'_>) -> Result<()> {
        let mut list = std::mem::take(&mut self.list);
        while let Some(term) = self.peek().filter(|&term| end.is_none_or(|end| term < end)) {
            list.clear();
            self.take_next(&mut list);
            // The vocabulary also has words that no doc counted, such as stop words in bodies.
            if !list.is_empty() {
                visit(term, &list)?;
            }
        }
        self.list = list;
        Ok(())
    }
}

struct ListWriter<'a, 'f> {
    field: &'a mut FieldSerializer<'f>,
    /// The audience flags of each doc.
    audiences: &'a [u8],
    /// Scratch space: a term's list for each [`Depth`].
    lists: [Vec<Posting>; 3],
    common_terms: &'a mut Vec<(Vec<u8>, CommonTerm)>,
}

impl ListWriter<'_, '_> {
    fn write_term(&mut self, term: &[u8], postings: &[Posting]) -> io::Result<()> {
        let docs = self.audiences.len() as Doc;
        if postings.len() < CommonTerm::min_postings(docs as usize) {
            return write_list(self.field, term, postings, docs);
        }
        let mut common = CommonTerm::default();
        for &(doc, payload) in postings {
            common.usage[usize::from(self.audiences[doc as usize])] += Usage::of(payload);
        }
        part_by_depth(postings, [STRONG_BODIES, STRONG_AND_WEAK_BODIES], &mut self.lists);
        let heaviest = |list: &[Posting]| list.iter().map(|(_, payload)| payload.weight()).max().unwrap_or(0);
        common.heaviest_unread = [heaviest(&self.lists[1]), heaviest(&self.lists[2])];
        self.common_terms.push((term.to_vec(), common));
        for (depth, list) in Depth::ALL.into_iter().zip(&self.lists).filter(|(_, list)| !list.is_empty()) {
            write_list(self.field, &depth.key(term), list, docs)?;
        }
        Ok(())
    }
}

fn write_list(field: &mut FieldSerializer<'_>, key: &[u8], list: &[Posting], docs: Doc) -> io::Result<()> {
    let padding = if list.len() < BLOCK / 2 { 0 } else { list.len().wrapping_neg() % BLOCK };
    field.new_term(key, (list.len() + padding) as u32, true)?;
    list.iter().for_each(|&(doc, payload)| field.write_doc(doc, payload.0, &[]));
    (docs..).take(padding).for_each(|doc| field.write_doc(doc, 1, &[]));
    field.close_term()
}

/// The first list gets the headlines and the heaviest `bodies[0]` of the others, and the second
/// those up to the heaviest `bodies[1]`. Of equal weights, the earlier doc counts as the heavier.
fn part_by_depth(postings: &[Posting], bodies: [u32; 2], lists: &mut [Vec<Posting>; 3]) {
    // For each weight, the place in order of weight that the next body with it has.
    let mut next_place = [0u32; Payload::MAX_WEIGHT as usize + 1];
    for (_, payload) in postings {
        next_place[payload.weight() as usize] += u32::from(!payload.in_headline());
    }
    let mut heavier = 0;
    for place in next_place.iter_mut().rev() {
        heavier += std::mem::replace(place, heavier);
    }
    lists.iter_mut().for_each(Vec::clear);
    for &(doc, payload) in postings {
        let (place, is_body) = (&mut next_place[payload.weight() as usize], !payload.in_headline());
        let depth = usize::from(is_body & (*place >= bodies[0])) + usize::from(is_body & (*place >= bodies[1]));
        *place += u32::from(is_body);
        lists[depth].push((doc, payload));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parting_agrees_with_sorting_by_weight() {
        let mut rng = fastrand::Rng::with_seed(15);
        for _ in 0..300 {
            let (heaviest, strong, weak) = (rng.u32(1..128), rng.usize(1..50), rng.usize(..50));
            let postings: Vec<_> = (0..rng.u32(..120))
                .map(|doc| (doc, Payload(0).with_weight(rng.u32(..=heaviest), rng.u8(..5) == 0)))
                .collect();
            let (headlines, mut bodies): (Vec<Posting>, Vec<Posting>) =
                postings.iter().partition(|(_, payload)| payload.in_headline());
            bodies.sort_by_key(|(_, payload)| std::cmp::Reverse(payload.weight()));
            let mut bodies = bodies.into_iter();
            let mut expected: [Vec<_>; 3] =
                [strong, weak, usize::MAX].map(|count| bodies.by_ref().take(count).collect());
            expected[0].extend(headlines);
            expected.iter_mut().for_each(|list| list.sort_by_key(|&(doc, _)| doc));

            let mut lists = Default::default();
            part_by_depth(&postings, [strong as u32, (strong + weak) as u32], &mut lists);
            assert_eq!(lists, expected);
        }
    }
}
