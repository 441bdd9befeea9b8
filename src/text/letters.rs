//! Finds letters in a name by comparing all of its bytes at once, where a loop would stop at a place that
//! the CPU cannot foresee.

use wide::u8x16;

/// A name of ASCII that is not too long, in lower case. Nearly every name is one.
#[derive(Clone, Copy)]
pub(crate) struct PlainName([u8x16; 3]);

impl PlainName {
    #[inline]
    pub(crate) fn new(name: &[u8]) -> Option<Self> {
        let mut padded = [0u8; size_of::<Self>()];
        padded.get_mut(..name.len())?.copy_from_slice(name);
        padded.make_ascii_lowercase();
        let parts: [u8x16; 3] = bytemuck::cast(padded);
        ((parts[0] | parts[1] | parts[2]).to_bitmask() == 0).then_some(Self(parts))
    }

    /// A bit for each place that has `letter`, which is not 0.
    #[inline]
    fn bits_of(self, letter: u8) -> u64 {
        let [first, second, third] = self.0.map(|part| u64::from(part.simd_eq(u8x16::splat(letter)).to_bitmask()));
        first | second << 16 | third << 32
    }

    /// Each place that has `letter`.
    #[inline]
    pub(super) fn places_of(self, letter: u8) -> impl Iterator<Item = u32> {
        let remaining = std::iter::successors(Some(self.bits_of(letter)), |bits| Some(bits & bits.wrapping_sub(1)));
        remaining.take_while(|&bits| bits != 0).map(u64::trailing_zeros)
    }

    /// The earliest places that have `letters` in order, as far as any do.
    #[inline]
    pub(crate) fn places_in_order(self, letters: &[u8]) -> impl Iterator<Item = u32> {
        let mut later = u64::MAX;
        letters.iter().map_while(move |&letter| {
            let bits = self.bits_of(letter) & later;
            // These are the bits above the lowest that is set.
            later = bits ^ bits.wrapping_neg();
            (bits != 0).then(|| bits.trailing_zeros())
        })
    }
}
