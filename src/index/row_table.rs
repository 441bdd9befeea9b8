//! The numbers and texts of an index's rows, read in place.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use prefetch_index::prefetch_index;
use skillfind_index_schema::derived::{RowEntry, section};

use super::Publication;
use super::prefetch::prefetch_lines;
use crate::Result;
use crate::store::{Container, Section, table};

/// An index may come from elsewhere, so a row's text is checked to be UTF-8 when it is first read. Checking all
/// at the start would cost a short-lived process more than its search, and checking every time a tenth of each.
pub(super) struct RowTable {
    entries: Section,
    text: Section,
    /// A bit for each row, set once its text has passed.
    checked: Box<[AtomicU64]>,
}

impl RowTable {
    pub(super) fn open(file: &Container) -> Result<Self> {
        Ok(Self::new(file.section(section::ROWS)?, file.section(section::ROW_TEXT)?))
    }

    fn new(entries: Section, text: Section) -> Self {
        let words = table::<RowEntry>(&entries).len().div_ceil(64);
        Self { entries, text, checked: (0..words).map(|_| AtomicU64::new(0)).collect() }
    }

    #[inline]
    pub(super) fn len(&self) -> u32 {
        table::<RowEntry>(&self.entries).len() as u32
    }

    /// A row that is not there has no text, and zeros for its numbers.
    #[inline]
    pub(super) fn entry(&self, row: u32) -> &RowEntry {
        static MISSING: RowEntry = bytemuck::zeroed();
        table(&self.entries).get(row as usize).unwrap_or(&MISSING)
    }

    /// A row whose text is malformed reads as having none.
    #[inline]
    #[allow(unsafe_code)]
    pub(super) fn publication(&self, row: u32) -> Publication<'_> {
        let entry = self.entry(row);
        let length = entry.ends[entry.ends.len() - 1] as usize;
        let bytes = self.text.get(entry.start as usize..).and_then(|rest| rest.get(..length)).unwrap_or_default();
        let is_checked =
            self.checked.get(row as usize / 64).is_some_and(|bits| bits.load(Relaxed) >> (row % 64) & 1 != 0);
        // SAFETY: `check` has found these very bytes to be UTF-8, and an index never changes.
        let text = if is_checked { unsafe { str::from_utf8_unchecked(bytes) } } else { self.check(row, bytes) };
        Publication { entry, text }
    }

    #[cold]
    fn check<'a>(&self, row: u32, bytes: &'a [u8]) -> &'a str {
        let Ok(text) = simdutf8::basic::from_utf8(bytes) else { return "" };
        if let Some(bits) = self.checked.get(row as usize / 64) {
            bits.fetch_or(1 << (row % 64), Relaxed);
        }
        text
    }

    /// Starts to fetch a row's numbers from memory.
    #[inline]
    pub(super) fn prefetch_entry(&self, row: u32) {
        let start = row as usize * size_of::<RowEntry>();
        prefetch_index(&*self.entries, start);
        prefetch_index(&*self.entries, start + size_of::<RowEntry>() - 1);
    }

    /// Starts to fetch a row's name and id, between which its description lies.
    #[inline]
    pub(super) fn prefetch_headline(&self, row: u32) {
        let RowEntry { start, ends: [name_end, description_end, id_end, ..], .. } = *self.entry(row);
        for offset in [0, name_end, description_end, id_end] {
            prefetch_index(&*self.text, (start as usize).wrapping_add(offset as usize));
        }
    }

    /// Starts to fetch all of a usual row's text.
    #[inline]
    pub(super) fn prefetch_text(&self, row: u32) {
        prefetch_lines(&self.text, self.entry(row).start as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_reading_of_a_row_agrees_with_checking_it_afresh() {
        let mut rng = fastrand::Rng::with_seed(26);
        let mut text = "aé語".repeat(40).into_bytes();
        text[100] = 0xff;
        let entry = |_| RowEntry { start: rng.u64(..260), ends: [rng.u32(..20); _], ..RowEntry::default() };
        let entries: Vec<_> = (0..200).map(entry).collect();
        let rows = RowTable::new(Section::new(bytemuck::cast_slice(&entries).to_vec()), Section::new(text.clone()));
        assert_eq!(rows.len(), 200);
        for row in (0..2000).map(|_| rng.u32(..210)) {
            let bytes = |entry: &RowEntry| text.get(entry.start as usize..)?.get(..entry.ends[0] as usize);
            let expected = entries.get(row as usize).and_then(bytes).and_then(|bytes| str::from_utf8(bytes).ok());
            assert_eq!(rows.publication(row).text, expected.unwrap_or_default());
        }
    }
}
