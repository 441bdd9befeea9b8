//! Asks memory for bytes a little before they are read.

use prefetch_index::prefetch_index;

/// About as many bytes as a block of postings has, and a few more than a usual row's text.
pub(super) const PREFETCHED_BYTES: usize = 640;

/// Starts to fetch [`PREFETCHED_BYTES`] from memory.
#[inline]
pub(super) fn prefetch_lines(bytes: &[u8], start: usize) {
    const CACHE_LINE: usize = 64;
    (0..PREFETCHED_BYTES / CACHE_LINE).for_each(|line| prefetch_index(bytes, start.wrapping_add(line * CACHE_LINE)));
}
