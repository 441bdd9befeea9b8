//! Walks one list of a clause's postings a block at a time, and turns each payload into points.

use std::ops::Range;

use skillfind_index_schema::{BLOCK, Depth, Payload};
use tantivy::postings::BlockSegmentPostings;

use super::clause::{Clause, Phrase};
use super::term::seek;
use super::tuning::{PHRASE_IN_HEADLINE, PHRASE_LIFT};
use crate::Result;
use crate::analysis::follower_mark;
use crate::index::{Doc, Index};

/// Docs whose points are summed at a time: few enough to stay near the CPU.
pub(super) const WINDOW: usize = 1 << 15;

/// A list is too short for the CPU to see where the reading goes, so it is told this far ahead.
const BLOCKS_AHEAD: usize = 3;

/// A clause in whole points, which sum to 16 bits. Each rate is in 256ths of a point.
#[derive(Clone, Copy, Default)]
pub(super) struct Rates {
    /// A skill that a search does not read had anything up to the heaviest unread weight, and is
    /// taken to have had half of it. The others count by how far they are above that.
    floor: u32,
    per_weight: u32,
    follower: u8,
    phrase_per_shortfall: u32,
    phrase_in_headline: u32,
}

impl Rates {
    /// A bound on what a clause can give one skill.
    pub(super) fn ceiling(clause: &Clause) -> f32 {
        let phrase = clause.phrase.map_or(0.0, |phrase| phrase.scale);
        clause.weight.max(phrase * PHRASE_LIFT) + phrase * PHRASE_IN_HEADLINE
    }

    fn new(clause: &Clause, depth: Depth, points_per_unit: f32) -> Self {
        let rate = |units: f32| (units * points_per_unit * 256.0) as u32;
        let Phrase { mark, scale } = clause.phrase.unwrap_or(Phrase { mark: 1, scale: 0.0 });
        let floor = clause.term.heaviest_unread(depth) / 2;
        let steps = Payload::MAX_WEIGHT - floor;
        Self {
            floor,
            per_weight: rate(clause.weight) / steps,
            follower: clause.partner.as_ref().map_or(mark, |partner| follower_mark(&partner.text)),
            phrase_per_shortfall: rate(scale * PHRASE_LIFT) / steps,
            phrase_in_headline: rate(scale * PHRASE_IN_HEADLINE),
        }
    }

    /// Never 0, so that a skill which matches at all is found. It has no branch, so it vectorises.
    #[inline(always)]
    pub(super) fn points(self, payload: Payload) -> u16 {
        let weight = payload.weight().max(self.floor);
        let in_headline = if payload.in_headline() { self.phrase_in_headline } else { 0 };
        let phrase = (Payload::MAX_WEIGHT - weight) * self.phrase_per_shortfall + in_headline;
        let phrase = if payload.is_followed_by(self.follower) { phrase } else { 0 };
        ((((weight - self.floor) * self.per_weight + phrase) >> 8) + 1) as u16
    }

    pub(super) fn is_phrase(self, payload: Payload) -> bool {
        self.phrase_in_headline > 0 && payload.is_followed_by(self.follower)
    }
}

/// Points for one doc. The high bits are the doc's place in the window, and the low 16 the points,
/// so that adding them to the window takes one load instead of two.
#[derive(Clone, Copy)]
struct Gain(u32);

impl Gain {
    const SHIFT: u32 = u32::BITS - WINDOW.ilog2();
    const NONE: Self = Self(0);

    #[inline(always)]
    fn new(doc: Doc, points: u16) -> Self {
        Self(doc << Self::SHIFT | u32::from(points))
    }

    #[inline(always)]
    fn add_to(self, window: &mut [u16; WINDOW]) {
        let points = &mut window[(self.0 >> Self::SHIFT) as usize];
        *points = points.wrapping_add(self.0 as u16);
    }
}

pub(super) struct Cursor {
    postings: BlockSegmentPostings,
    /// All lists of the clause's partner, if it has one.
    partner: Option<Vec<BlockSegmentPostings>>,
    pub(super) rates: Rates,
    /// The first posting of the block that has not been added.
    next: usize,
    /// The bytes of the list that have not been asked of memory yet.
    unfetched: Range<usize>,
}

/// How a clause's lists are read, and what they are worth.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub(super) depth: Depth,
    pub(super) points_per_unit: f32,
}

impl Cursor {
    /// Appends a cursor for each list that `clause` has in one layer.
    #[inline(always)]
    pub(super) fn open(clause: &Clause, layer: (usize, &Index), scale: Scale, cursors: &mut Vec<Self>) -> Result<()> {
        let rates = Rates::new(clause, scale.depth, scale.points_per_unit);
        let index = layer.1;
        clause.term.for_each_list(layer, scale.depth, |list| {
            let mut partner = None;
            if let Some(term) = &clause.partner {
                let lists = partner.insert(Vec::new());
                term.for_each_list(layer, Depth::Faint, |list| index.open_list(list).map(|list| lists.push(list)))?;
            }
            let mut unfetched = list.postings_range.clone();
            (0..BLOCKS_AHEAD).for_each(|_| index.prefetch_block(&mut unfetched));
            cursors.push(Self { postings: index.open_list(list)?, partner, rates, next: 0, unfetched });
            Ok(())
        })
    }

    /// Adds the points of all docs before `end` to their places in the window.
    #[inline(always)]
    pub(super) fn add_until(&mut self, index: &Index, end: Doc, window: &mut [u16; WINDOW]) {
        let mut gains = [Gain::NONE; BLOCK];
        while let Some(&last) = self.postings.docs().last() {
            let docs = &self.postings.docs()[self.next..];
            let docs = if last < end { docs } else { &docs[..docs.partition_point(|&doc| doc < end)] };
            let postings = docs.iter().zip(&self.postings.freqs()[self.next..]);
            let gains = &mut gains[..docs.len()];
            let mut weigh = |rates: Rates| {
                for (gain, (&doc, &payload)) in gains.iter_mut().zip(postings.clone()) {
                    *gain = Gain::new(doc, rates.points(Payload(payload)));
                }
            };
            // Spelling out the zeros lets the compiler drop the test for a phrase.
            match self.rates {
                Rates { phrase_per_shortfall: 0, phrase_in_headline: 0, per_weight, floor, .. } => {
                    weigh(Rates { per_weight, floor, ..Rates::default() })
                }
                rates => weigh(rates),
            }
            if let Some(partner) = &mut self.partner {
                for (gain, (&doc, &payload)) in gains.iter_mut().zip(postings) {
                    if !is_paired(partner, self.rates, doc, Payload(payload)) {
                        *gain = Gain::NONE;
                    }
                }
            }
            // The compiler unrolls a loop over whole eights.
            let (eights, rest) = gains.as_chunks::<8>();
            eights.iter().for_each(|gains| gains.iter().for_each(|gain| gain.add_to(window)));
            rest.iter().for_each(|gain| gain.add_to(window));
            if last >= end {
                self.next += docs.len();
                return;
            }
            index.prefetch_block(&mut self.unfetched);
            self.postings.advance();
            self.next = 0;
        }
    }

    /// Calls `visit` with every doc that the clause matches in this list, and its points.
    pub(super) fn for_each(mut self, mut visit: impl FnMut(Doc, u16)) {
        while !self.postings.docs().is_empty() {
            for (&doc, &payload) in self.postings.docs().iter().zip(self.postings.freqs()) {
                if self.partner.as_mut().is_none_or(|partner| is_paired(partner, self.rates, doc, Payload(payload))) {
                    visit(doc, self.rates.points(Payload(payload)));
                }
            }
            self.postings.advance();
        }
    }

    /// The payload of `doc`, if the clause matches it in this list. Docs must be asked for in order.
    pub(super) fn payload(&mut self, doc: Doc) -> Option<Payload> {
        let payload = seek(&mut self.postings, doc)?;
        self.partner.as_mut().is_none_or(|partner| is_paired(partner, self.rates, doc, payload)).then_some(payload)
    }
}

/// A mark is one byte, which other words share, so the partner's own postings must confirm it.
#[inline]
fn is_paired(partner: &mut [BlockSegmentPostings], rates: Rates, doc: Doc, payload: Payload) -> bool {
    payload.is_followed_by(rates.follower) && partner.iter_mut().any(|list| seek(list, doc).is_some())
}
