//! Walks one clause's postings a block at a time, and turns each payload into points.

use skillfind_index_schema::{BLOCK, Payload};
use tantivy::postings::BlockSegmentPostings;

use super::clause::Clause;
use crate::Result;
use crate::index::{Doc, Index, follower_mark};

/// Docs whose scores are summed at a time: few enough to stay near the CPU.
pub(super) const WINDOW: usize = if cfg!(test) { super::top::TILE } else { 1 << 15 };

/// A phrase lifts a faint match most: by this much of what its weight falls short of the greatest.
const PHRASE_LIFT: f32 = 2.2;
/// And by this much more in a name or description.
const PHRASE_IN_HEADLINE: f32 = 0.8;

/// A clause in whole points, which sum to a score of 16 bits. Each rate is in 256ths.
#[derive(Clone, Copy, Default)]
pub(super) struct Rates {
    per_weight: u32,
    follower: u8,
    phrase_per_shortfall: u32,
    phrase_in_headline: u32,
}

impl Rates {
    /// A bound on what a clause can give one skill.
    pub(super) fn ceiling(clause: &Clause) -> f32 {
        let phrase = clause.phrase.map_or(0.0, |(_, scale)| scale);
        clause.weight.max(phrase * PHRASE_LIFT) + phrase * PHRASE_IN_HEADLINE
    }

    pub(super) fn new(clause: &Clause, points_per_unit: f32) -> Self {
        let rate = |units: f32| (units * points_per_unit * 256.0) as u32;
        let (follower, phrase) = clause.phrase.unwrap_or((1, 0.0));
        Self {
            per_weight: rate(clause.weight) / Payload::MAX_WEIGHT,
            follower: clause.partner.as_ref().map_or(follower, |partner| follower_mark(&partner.text)),
            phrase_per_shortfall: rate(phrase * PHRASE_LIFT) / Payload::MAX_WEIGHT,
            phrase_in_headline: rate(phrase * PHRASE_IN_HEADLINE),
        }
    }

    /// Never 0, so that a skill which matches at all is found. It has no branch, so it vectorises.
    #[inline(always)]
    pub(super) fn points(self, payload: Payload) -> u16 {
        let shortfall = Payload::MAX_WEIGHT - payload.weight();
        let phrase =
            shortfall * self.phrase_per_shortfall + if payload.in_headline() { self.phrase_in_headline } else { 0 };
        let phrase = if payload.is_followed_by(self.follower) { phrase } else { 0 };
        (((payload.weight() * self.per_weight + phrase) >> 8) + 1) as u16
    }

    pub(super) fn is_phrase(self, payload: Payload) -> bool {
        self.phrase_in_headline > 0 && payload.is_followed_by(self.follower)
    }
}

/// A doc's place in the window above its points, so that one load fetches both.
#[derive(Clone, Copy)]
struct Gain(u32);

impl Gain {
    const SHIFT: u32 = u32::BITS - WINDOW.ilog2();

    #[inline(always)]
    fn new(doc: Doc, points: u16) -> Self {
        Self(doc << Self::SHIFT | u32::from(points))
    }

    #[inline(always)]
    fn add_to(self, scores: &mut [u16; WINDOW]) {
        let score = &mut scores[(self.0 >> Self::SHIFT) as usize];
        *score = score.wrapping_add(self.0 as u16);
    }
}

pub(super) struct Cursor {
    postings: BlockSegmentPostings,
    partner: Option<Box<BlockSegmentPostings>>,
    pub(super) rates: Rates,
    /// The first posting of the block that has not been added.
    next: usize,
}

impl Cursor {
    #[inline(always)]
    pub(super) fn new(index: &Index, clause: &Clause, points_per_unit: f32) -> Result<Self> {
        let partner = clause.partner.as_ref().map(|partner| partner.postings(index).map(Box::new)).transpose()?;
        Ok(Self {
            postings: clause.term.postings(index)?,
            partner,
            rates: Rates::new(clause, points_per_unit),
            next: 0,
        })
    }

    /// Adds the points of all docs before `end` to their places in the window.
    #[inline(always)]
    pub(super) fn add_until(&mut self, end: Doc, scores: &mut [u16; WINDOW]) {
        let mut gains = [Gain(0); BLOCK];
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
                Rates { phrase_per_shortfall: 0, phrase_in_headline: 0, per_weight, .. } => {
                    weigh(Rates { per_weight, ..Rates::default() })
                }
                rates => weigh(rates),
            }
            if let Some(partner) = &mut self.partner {
                for (gain, (&doc, &payload)) in gains.iter_mut().zip(postings) {
                    gain.0 *= u32::from(is_paired(partner, self.rates, doc, Payload(payload)));
                }
            }
            // Whole eights are unrolled.
            let (eights, rest) = gains.as_chunks::<8>();
            eights.iter().for_each(|gains| gains.iter().for_each(|gain| gain.add_to(scores)));
            rest.iter().for_each(|gain| gain.add_to(scores));
            if last >= end {
                self.next += docs.len();
                return;
            }
            self.postings.advance();
            self.next = 0;
        }
    }

    /// The payload of `doc`, if the clause matches it. Docs must be asked for in order.
    pub(super) fn payload(&mut self, doc: Doc) -> Option<Payload> {
        let payload = seek(&mut self.postings, doc)?;
        self.partner.as_mut().is_none_or(|partner| is_paired(partner, self.rates, doc, payload)).then_some(payload)
    }
}

/// A mark is one byte, which other words share, so the partner's own postings must confirm it.
fn is_paired(partner: &mut BlockSegmentPostings, rates: Rates, doc: Doc, payload: Payload) -> bool {
    payload.is_followed_by(rates.follower) && seek(partner, doc).is_some()
}

fn seek(postings: &mut BlockSegmentPostings, doc: Doc) -> Option<Payload> {
    let at = postings.seek(doc);
    (postings.docs().get(at) == Some(&doc)).then(|| Payload(postings.freq(at)))
}
