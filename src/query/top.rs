//! Picks the best docs out of windows of scores, without looking at most of them one by one.

use wide::{i8x16, i16x8, u16x8};

use crate::index::Doc;

const COLUMNS: usize = 128;
const ROWS: usize = 8;
/// Scores are read as tiles. A column is looked into only if its *peak*, its greatest score, is high enough.
pub(super) const TILE: usize = ROWS * COLUMNS;

type Row = [u16; COLUMNS];

/// The best `wanted` docs so far. Of equal scores, the lower doc is the better.
pub(super) struct Top {
    wanted: usize,
    /// What a doc must score to be kept.
    floor: u16,
    /// Each one's [`key`].
    kept: Vec<u64>,
    peaks: Vec<Row>,
}

/// Sorts the better doc first.
#[inline(always)]
fn key(doc: Doc, score: u16) -> u64 {
    u64::from(!score) << 32 | u64::from(doc)
}

#[inline(always)]
fn peaks(rows: &[Row]) -> Row {
    let mut peaks = [0; COLUMNS];
    for row in rows {
        for (peak, &score) in peaks.iter_mut().zip(row) {
            *peak = score.max(*peak);
        }
    }
    peaks
}

/// A bit for each column whose peak reaches `floor`, which is not 0.
#[inline(always)]
fn columns_reaching(floor: u16, peaks: &Row) -> u128 {
    let is_below = |lanes: [u16; 8]| {
        let excess = u16x8::from_array(lanes).saturating_sub(u16x8::splat(floor - 1));
        bytemuck::cast::<_, i16x8>(excess.simd_eq(u16x8::ZERO))
    };
    let mut below = [0u16; COLUMNS / 16];
    for (bits, &[first, second]) in below.iter_mut().zip(peaks.as_chunks().0.as_chunks().0) {
        *bits = i8x16::from_i16x16_saturate(bytemuck::cast([is_below(first), is_below(second)])).to_bitmask() as u16;
    }
    !bytemuck::cast::<_, u128>(below)
}

/// The greatest value that more than `count` of `scores` reach, found bit by bit without a branch.
#[inline(always)]
fn reached_by(count: usize, scores: &[u16]) -> u16 {
    let (mut found, mut bit) = (0, 1 << (u16::BITS - 1));
    while bit > 0 {
        let mut reaching = 0u16;
        for &score in scores {
            reaching += u16::from(score >= found | bit);
        }
        found |= if usize::from(reaching) > count { bit } else { 0 };
        bit >>= 1;
    }
    found
}

impl Top {
    pub(super) fn new(wanted: usize) -> Self {
        Self { wanted, floor: 1, kept: Vec::with_capacity(COLUMNS), peaks: Vec::new() }
    }

    /// Takes the scores, in whole tiles, of the docs from `first` on. Windows come in order.
    #[inline(always)]
    pub(super) fn offer(&mut self, first: Doc, scores: &[u16], admits: &impl Fn(Doc) -> bool) {
        let tiles = scores.as_chunks::<COLUMNS>().0.as_chunks::<ROWS>().0;
        self.peaks.clear();
        self.peaks.reserve(tiles.len());
        for tile in tiles {
            self.peaks.push(peaks(tile));
        }
        let guess = if self.kept.is_empty() { self.guess() } else { 0 };
        if guess > self.floor {
            let floor = std::mem::replace(&mut self.floor, guess);
            self.scan(first, tiles, admits);
            if self.kept.len() >= self.wanted {
                return;
            }
            // The filter took too many of the best, so the guess was too high.
            self.kept.clear();
            self.floor = floor;
        }
        self.scan(first, tiles, admits);
    }

    /// A score that `wanted` docs and a few more reach: if that many peaks reach it, so do they.
    #[inline(always)]
    fn guess(&self) -> u16 {
        /// With about this many peaks for each doc that is wanted, few of the best docs share a peak.
        const PEAKS_PER_DOC: usize = 4;
        let count = self.wanted.saturating_add(2);
        let rows = count.saturating_mul(PEAKS_PER_DOC).div_ceil(COLUMNS);
        let mut fewer = Vec::with_capacity(rows.min(self.peaks.len()));
        for tiles in self.peaks.chunks(self.peaks.len().div_ceil(rows).max(1)) {
            fewer.push(peaks(tiles));
        }
        reached_by(count, fewer.as_flattened())
    }

    /// Whether a score is high enough is a coin toss to the CPU, so it is counted and not branched on.
    #[inline(always)]
    fn scan(&mut self, first: Doc, tiles: &[[Row; ROWS]], admits: &impl Fn(Doc) -> bool) {
        let mut found = [0; TILE];
        for (at, tile) in tiles.iter().enumerate() {
            let (floor, start, mut count) = (self.floor, first + (at * TILE) as Doc, 0);
            let mut columns = columns_reaching(floor, &self.peaks[at]);
            while columns != 0 {
                let column = columns.trailing_zeros() as usize;
                columns &= columns - 1;
                for (row, scores) in tile.iter().enumerate() {
                    found[count % TILE] = (row * COLUMNS + column) as u16;
                    count += usize::from(scores[column] >= floor);
                }
            }
            for &place in found[..count].iter().filter(|&&place| admits(start + Doc::from(place))) {
                self.kept.push(key(start + Doc::from(place), tile.as_flattened()[usize::from(place)]));
            }
            self.trim();
        }
    }

    #[inline(always)]
    fn trim(&mut self) {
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

    /// The docs and their scores, in no order.
    pub(super) fn finish(mut self) -> impl Iterator<Item = (Doc, u16)> {
        if self.kept.len() > self.wanted {
            self.cut();
        }
        self.kept.into_iter().map(|key| (key as Doc, !(key >> 32) as u16))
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
            let scores: Vec<u16> =
                (0..TILE * rng.usize(..6)).map(|_| if rng.f32() < density { rng.u16(..=spread) } else { 0 }).collect();
            let shown: Vec<bool> = scores.iter().map(|_| rng.f32() < visible).collect();
            let (wanted, window) = (rng.usize(..1 << rng.clone().u32(1..9)), TILE * rng.usize(1..5));

            let mut top = Top::new(wanted);
            for (index, scores) in scores.chunks(window).enumerate() {
                top.offer((index * window) as Doc, scores, &|doc| shown[doc as usize]);
            }
            let mut all: Vec<(Doc, u16)> =
                (0..).zip(scores).filter(|&(doc, score)| score > 0 && shown[doc as usize]).collect();
            all.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
            all.truncate(wanted);
            let mut found: Vec<_> = top.finish().collect();
            found.sort_by_key(|&(doc, score)| key(doc, score));
            assert_eq!(found, all);
        }
    }
}
