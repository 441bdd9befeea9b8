//! Picks the best docs out of windows of scores, without looking at most of them one by one.

use crate::index::Doc;

/// Scores that are tested at once.
pub(super) const CHUNK: usize = 32;
/// The groups whose maxima give a first threshold.
const GROUPS: usize = 128;

/// The best `wanted` docs so far. Of equal scores, the lower doc is the better.
pub(super) struct Top {
    wanted: usize,
    /// What a doc must score to be kept.
    floor: u16,
    /// The best first when sorted: the score's complement, then the doc.
    kept: Vec<u64>,
}

impl Top {
    pub(super) fn new(wanted: usize) -> Self {
        Self { wanted, floor: 1, kept: Vec::with_capacity(4 * wanted.min(GROUPS)) }
    }

    /// Takes the scores, in whole chunks, of the docs from `first` on. Windows come in order.
    #[inline(always)]
    pub(super) fn offer(&mut self, first: Doc, scores: &[u16], admits: &impl Fn(Doc) -> bool) {
        let guess = if self.kept.is_empty() { self.guess(scores) } else { 0 };
        if guess > self.floor {
            let floor = std::mem::replace(&mut self.floor, guess);
            self.scan(first, scores, admits);
            if self.kept.len() >= self.wanted {
                return;
            }
            // The filter took too many of the best, so the guess was too high.
            self.kept.clear();
            self.floor = floor;
        }
        self.scan(first, scores, admits);
    }

    /// Like [`Top::offer`], for only those of `docs`, which are in order, that lie in the window.
    pub(super) fn offer_among(&mut self, docs: &[Doc], first: Doc, scores: &[u16], admits: &impl Fn(Doc) -> bool) {
        for &doc in &docs[docs.partition_point(|&doc| doc < first)..] {
            match scores.get((doc - first) as usize) {
                Some(&score) if score >= self.floor && admits(doc) => self.keep(doc, score),
                Some(_) => {}
                None => break,
            }
        }
    }

    /// A score that `wanted` docs and a few more reach: if that many groups reach it, so do they.
    #[inline(always)]
    fn guess(&self, scores: &[u16]) -> u16 {
        let rank = self.wanted.saturating_add(2);
        if rank >= GROUPS {
            return 0;
        }
        let mut maxima = [0; GROUPS];
        for row in scores.as_chunks::<GROUPS>().0 {
            for (maximum, &score) in maxima.iter_mut().zip(row) {
                *maximum = score.max(*maximum);
            }
        }
        // The greatest value that more than `rank` maxima reach, found bit by bit without a branch.
        (0..u16::BITS).rev().fold(0, |found, bit| {
            let tried = found | 1 << bit;
            let reaching: u16 = maxima.iter().map(|&maximum| u16::from(maximum >= tried)).sum();
            if usize::from(reaching) > rank { tried } else { found }
        })
    }

    #[inline(always)]
    fn scan(&mut self, first: Doc, scores: &[u16], admits: &impl Fn(Doc) -> bool) {
        for (chunk, start) in scores.as_chunks::<CHUNK>().0.iter().zip((first..).step_by(CHUNK)) {
            let floor = self.floor;
            if !chunk.iter().fold(false, |any, &score| any | (score >= floor)) {
                continue;
            }
            let mut reaching = (0..CHUNK).fold(0u32, |bits, lane| bits | u32::from(chunk[lane] >= floor) << lane);
            while reaching != 0 {
                let lane = reaching.trailing_zeros();
                reaching &= reaching - 1;
                if admits(start + lane) {
                    self.keep(start + lane, chunk[lane as usize]);
                }
            }
        }
    }

    #[inline(always)]
    fn keep(&mut self, doc: Doc, score: u16) {
        self.kept.push(u64::from(!score) << 32 | u64::from(doc));
        if self.kept.len() > self.wanted.saturating_mul(3) {
            self.cut();
        }
    }

    fn cut(&mut self) {
        let (_, &mut first_loser, _) = self.kept.select_nth_unstable(self.wanted);
        self.kept.truncate(self.wanted);
        // Docs still to come lose a tie with it, and it has lost already.
        self.floor = (!(first_loser >> 32) as u16).saturating_add(1);
    }

    /// The docs and their scores, best first.
    pub(super) fn finish(mut self) -> impl Iterator<Item = (Doc, u16)> {
        self.kept.sort_unstable();
        self.kept.into_iter().take(self.wanted).map(|key| (key as Doc, !(key >> 32) as u16))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selection_agrees_with_sorting_everything() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..400 {
            let (density, spread, visible) = (rng.f32(), 1 << rng.u32(0..16), rng.f32().sqrt());
            let scores: Vec<u16> = (0..CHUNK * rng.usize(..90))
                .map(|_| if rng.f32() < density { rng.u16(..=spread) } else { 0 })
                .collect();
            let shown: Vec<bool> = scores.iter().map(|_| rng.f32() < visible).collect();
            let (wanted, window) = (rng.usize(..1 << rng.clone().u32(1..9)), CHUNK * rng.usize(1..100));

            let mut top = Top::new(wanted);
            for (index, scores) in scores.chunks(window).enumerate() {
                top.offer((index * window) as Doc, scores, &|doc| shown[doc as usize]);
            }
            let mut all: Vec<(Doc, u16)> =
                (0..).zip(scores).filter(|&(doc, score)| score > 0 && shown[doc as usize]).collect();
            all.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
            all.truncate(wanted);
            assert_eq!(top.finish().collect::<Vec<_>>(), all);
        }
    }
}
