//! Says that the fst has no such key, in a fraction of the time that walking it would take.
//!
//! Most look-ups find nothing: a query is seldom a name, and hardly any change of one letter gives a word.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// With this many bits for each entry, a few look-ups in a hundred pass that should not.
const BITS_AN_ENTRY: usize = 10;

/// The first bytes of a key, its kind included, as far as they fit one number.
#[derive(Clone, Copy)]
pub(super) struct Start {
    bytes: u64,
    bits: u32,
}

impl Start {
    const MAX_BYTES: usize = size_of::<u64>();

    #[inline]
    pub(super) fn of(text: &[u8]) -> Self {
        let text = &text[..text.len().min(Self::MAX_BYTES)];
        let bytes = text.iter().rev().fold(0, |bytes, &byte| bytes << u8::BITS | u64::from(byte));
        Self { bytes, bits: text.len() as u32 * u8::BITS }
    }

    /// The start of a key that goes on with `rest`.
    #[inline]
    pub(super) fn then(self, rest: Self) -> Self {
        Self { bytes: self.bytes | rest.bytes.unbounded_shl(self.bits), bits: self.bits + rest.bits }
    }

    #[inline]
    fn hash(self) -> u64 {
        /// Any odd number whose bits have no pattern would do. This one is from the golden ratio.
        const MIXER: u128 = 0x9e37_79b9_7f4a_7c15;
        let product = u128::from(self.bytes) * MIXER;
        (product >> u64::BITS) as u64 ^ product as u64
    }
}

/// A Bloom filter of whole keys and of each [`Start`] of them. An entry sets three bits of one word.
#[derive(Clone, Copy)]
pub(super) struct KeyFilter<'a>(pub(super) &'a [u64]);

impl KeyFilter<'_> {
    /// The filter of `keys`, as its section. They are sorted, and each has its kind as its first byte.
    pub(super) fn build<'k>(keys: impl Iterator<Item = &'k [u8]> + Clone) -> Vec<u8> {
        let earlier_keys = std::iter::once(&[][..]).chain(keys.clone());
        let hashes = keys.zip(earlier_keys).flat_map(|(key, earlier)| {
            let shared = key.iter().zip(earlier).take_while(|(own, other)| own == other).count();
            let starts = (shared + 1..=key.len().min(Start::MAX_BYTES)).map(|length| Start::of(&key[..length]).hash());
            starts.chain([hash_of_key(key[0], &key[1..])])
        });
        let mut words = vec![0; (hashes.clone().count() * BITS_AN_ENTRY).div_ceil(u64::BITS as usize)];
        for hash in hashes {
            let (word, bits) = place_of(hash, words.len());
            words[word] |= bits;
        }
        bytemuck::cast_slice(&words).to_vec()
    }

    #[inline]
    pub(super) fn may_have_key(self, kind: u8, key: &[u8]) -> bool {
        self.may_have(hash_of_key(kind, key))
    }

    #[inline]
    pub(super) fn may_have_start(self, start: Start) -> bool {
        self.may_have(start.hash())
    }

    #[inline]
    fn may_have(self, hash: u64) -> bool {
        let (word, bits) = place_of(hash, self.0.len());
        self.0.get(word).is_some_and(|word| word & bits == bits)
    }
}

#[inline]
fn hash_of_key(kind: u8, key: &[u8]) -> u64 {
    xxh3_64_with_seed(key, kind.into())
}

/// Which of so many words a hash belongs to, and its bits there.
#[inline]
fn place_of(hash: u64, words: usize) -> (usize, u64) {
    let word = (u128::from(hash) * words as u128) >> u64::BITS;
    (word as usize, 1 << (hash % 64) | 1 << ((hash >> 6) % 64) | 1 << ((hash >> 12) % 64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_passes_all_that_is_there_and_little_else() {
        let mut rng = fastrand::Rng::with_seed(27);
        let mut word = || -> Vec<u8> { (0..rng.usize(2..14)).map(|_| rng.u8(b'a'..=b'z')).collect() };
        let mut keys: Vec<_> = (0..2000).map(|_| word()).collect();
        keys.sort();
        let words: Vec<u64> = bytemuck::pod_collect_to_vec(&KeyFilter::build(keys.iter().map(Vec::as_slice)));
        let filter = KeyFilter(&words);
        for key in &keys {
            assert!(filter.may_have_key(key[0], &key[1..]));
            for (head, rest) in (1..=key.len()).map(|end| key[..end].split_at(end / 2)) {
                assert!(filter.may_have_start(Start::of(head).then(Start::of(rest))));
            }
        }
        let absent = keys.iter().map(|key| [b"0", key.as_slice()].concat());
        let passes = |key: &Vec<u8>| filter.may_have_key(key[0], &key[1..]) || filter.may_have_start(Start::of(key));
        assert!(absent.filter(passes).count() < keys.len() / 10);
    }
}
