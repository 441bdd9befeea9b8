//! Narrows down the names that may have some letters in order.

use skillfind_index_schema::Jagged;

use super::Doc;

/// For each two classes of bytes, the docs in whose name key the first comes before the second.
pub(crate) struct LetterPairs<'a>(pub(super) &'a [u64]);

impl<'a> LetterPairs<'a> {
    const CLASSES: usize = 32;
    const PAIRS: usize = Self::CLASSES * Self::CLASSES;

    /// Each letter has a class of its own; all other bytes share six.
    fn class(byte: u8) -> usize {
        usize::from(if byte.is_ascii_lowercase() { byte - b'a' } else { 26 + byte % 6 })
    }

    /// The bitmaps of these name keys, as their section.
    pub(super) fn build(names: Jagged<'_, u8>) -> Vec<u8> {
        let words = names.count().div_ceil(64);
        let mut bitmaps = vec![0; LetterPairs::PAIRS * words * size_of::<u64>()];
        for word in 0..words {
            // One word of every bitmap is filled at a time, which stays in the CPU's cache.
            let mut column = [0u64; LetterPairs::PAIRS];
            for bit in 0..64 {
                let mut earlier = 0u32;
                for second in names.get(word * 64 + bit).iter().map(|&byte| Self::class(byte)) {
                    let mut firsts = earlier;
                    while firsts != 0 {
                        column[firsts.trailing_zeros() as usize * Self::CLASSES + second] |= 1 << bit;
                        firsts &= firsts - 1;
                    }
                    earlier |= 1 << second;
                }
            }
            for (pair, bits) in column.into_iter().enumerate() {
                bitmaps.as_chunks_mut().0[pair * words + word] = bits.to_le_bytes();
            }
        }
        bitmaps
    }

    /// Whether every candidate for `key` is a match.
    pub(crate) fn are_exact_for(key: &str) -> bool {
        key.len() == 2 && key.bytes().all(|byte| byte.is_ascii_lowercase())
    }

    /// In order, a superset of the docs whose name keys hold the bytes of `key` in order.
    pub(crate) fn candidates(&self, key: &[u8]) -> impl Iterator<Item = Doc> + use<'a> {
        let words = self.0.len() / Self::PAIRS;
        let bitmap = |first: u8, second: u8| {
            &self.0[(Self::class(first) * Self::CLASSES + Self::class(second)) * words..][..words]
        };
        let mut bitmaps: Vec<_> = key.windows(2).map(|pair| bitmap(pair[0], pair[1])).collect();
        bitmaps.extend(key.windows(3).map(|triple| bitmap(triple[0], triple[2])));
        (0..words).flat_map(move |word| {
            let mut bits = bitmaps.iter().fold(u64::MAX, |bits, bitmap| bits & bitmap[word]);
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| bits.trailing_zeros())?;
                bits &= bits - 1;
                Some(word as Doc * u64::BITS + bit)
            })
        })
    }
}
