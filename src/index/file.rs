//! An open index: one mapped file, and typed views of its sections.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytemuck::Pod;
use memmap2::Mmap;
use prefetch_index::prefetch_index;
use rayon::prelude::*;
use skillfind_index_schema::{
    self as schema, FORMAT_VERSION, Footer, Frame, IdEntry, Jagged, MAGIC, Manifest, Record, RowEntry, TermStatistics,
    section,
};
use tantivy::InvertedIndexReader;
use tantivy::directory::OwnedBytes;
use xxhash_rust::xxh3::xxh3_64;

use super::{KeyTable, LetterPairs, Row, id_hash, segment};
use crate::cache::Cache;
use crate::source::Stamp;
use crate::{Error, Problem, Result, limits};

/// A skill's number in one index. Shorter names have lower numbers, and lower numbers win ties.
pub(crate) type Doc = u32;

pub(crate) struct Index {
    path: PathBuf,
    bytes: OwnedBytes,
    sections: BTreeMap<String, OwnedBytes>,
    // The sections that every query reads, so that it need not look them up.
    rows: OwnedBytes,
    row_text: OwnedBytes,
    flags: OwnedBytes,
    popularity: OwnedBytes,
    name_keys: OwnedBytes,
    term_statistics: OwnedBytes,
    pub(crate) manifest: Manifest,
    pub(crate) postings: Arc<InvertedIndexReader>,
    pub(crate) keys: KeyTable,
    /// The file as it was when it was opened.
    pub(crate) stamp: Stamp,
}

impl Index {
    /// Maps the index at `path`. It is read in full only if `cache` does not know it to be whole.
    pub(crate) fn open(path: &Path, cache: &Cache) -> Result<Self> {
        let file = File::open(path).map_err(Error::reading(path))?;
        let metadata = file.metadata().map_err(Error::reading(path))?;
        let (stamp, settled) = (Stamp::exact(&metadata), Stamp::of(&metadata));
        let bytes = map(&file).map_err(Error::reading(path))?;
        if !cache.is_sealed(path, stamp) {
            check(&bytes).map_err(|reason| damaged(path, reason))?;
            cache.seal(path, settled);
        }
        Self::new(path, bytes, stamp)
    }

    /// Opens bytes that are known to be whole.
    pub(super) fn new(path: &Path, bytes: OwnedBytes, stamp: Stamp) -> Result<Self> {
        let (before, footer) = split_footer(&bytes).map_err(|reason| damaged(path, reason))?;
        if footer.version != FORMAT_VERSION {
            return Err(Error::NewerIndex { path: path.to_owned(), found: footer.version, supported: FORMAT_VERSION });
        }
        let manifest = &before[before.len().saturating_sub(footer.manifest_len as usize)..];
        let manifest: Manifest = schema::decode(manifest).map_err(|reason| damaged(path, reason))?;
        let mut sections = BTreeMap::new();
        for (name, range) in &manifest.sections {
            let range = range.start as usize..range.end as usize;
            bytes.get(range.clone()).ok_or_else(|| damaged(path, "a section lies outside the file"))?;
            sections.insert(name.clone(), bytes.slice(range));
        }
        let take = |name: &str| sections.get(name).cloned().ok_or_else(|| damaged(path, format!("it has no {name}")));
        let flags = take(section::FLAGS)?;
        Ok(Self {
            rows: take(section::ROWS)?,
            row_text: take(section::ROW_TEXT)?,
            name_keys: take(section::NAME_KEYS)?,
            popularity: take(section::POPULARITY)?,
            term_statistics: take(section::TERM_STATISTICS)?,
            keys: KeyTable::new(take(section::KEYS)?, take(section::KEY_DOCS)?)
                .map_err(|reason| damaged(path, reason))?,
            postings: segment::open(sections.clone(), flags.len() as u32).map_err(|reason| damaged(path, reason))?,
            path: path.to_owned(),
            flags,
            bytes,
            sections,
            manifest,
            stamp,
        })
    }

    /// Reads every byte against the checksum.
    pub(crate) fn verify(&self) -> Result<()> {
        check(&self.bytes).map_err(|reason| self.damaged(reason))
    }

    pub(crate) fn damaged(&self, reason: impl ToString) -> Error {
        damaged(&self.path, reason)
    }

    pub(crate) fn section(&self, name: &str) -> &[u8] {
        self.sections.get(name).map_or(&[], |bytes| bytes)
    }

    pub(crate) fn jagged<T: Pod>(&self, name: &str) -> Jagged<'_, T> {
        Jagged::new(self.section(name))
    }

    /// One byte of flags for each doc.
    #[inline]
    pub(crate) fn flags(&self) -> &[u8] {
        &self.flags
    }

    /// One byte for each doc, or none at all.
    pub(crate) fn popularity(&self) -> &[u8] {
        &self.popularity
    }

    pub(crate) fn term_statistics(&self, ordinal: u64) -> TermStatistics {
        table(&self.term_statistics).get(ordinal as usize).copied().unwrap_or_default()
    }

    pub(crate) fn name_keys(&self) -> Jagged<'_, u8> {
        Jagged::new(&self.name_keys)
    }

    pub(crate) fn by_name(&self) -> &[Doc] {
        table(self.section(section::BY_NAME))
    }

    pub(crate) fn letter_pairs(&self) -> LetterPairs<'_> {
        LetterPairs(table(self.section(section::LETTER_PAIRS)))
    }

    /// A doc's entry, and the row text from its start on.
    #[inline]
    fn entry(&self, doc: Doc) -> (&RowEntry, &[u8]) {
        const MISSING: &RowEntry = &RowEntry { start: 0, frame: 0, ends: [0; _] };
        let entry = table(&self.rows).get(doc as usize).unwrap_or(MISSING);
        (entry, self.row_text.get(entry.start as usize..).unwrap_or_default())
    }

    #[inline]
    pub(crate) fn row(&self, doc: Doc) -> Row<'_> {
        let (entry, bytes) = self.entry(doc);
        Row::new(doc, entry, bytes, self.flags.get(doc as usize).copied().unwrap_or_default())
    }

    /// The row that each item stands for. Later rows are fetched from memory while earlier ones are read.
    #[inline]
    pub(crate) fn rows<'a, T>(
        items: &[T],
        place: impl Fn(&T) -> (&'a Self, Doc),
    ) -> impl Iterator<Item = (&T, Row<'a>)> {
        const AHEAD: usize = 6;
        let fetch_text = |(index, doc): (&Self, Doc)| {
            let (_, text) = index.entry(doc);
            (0..8).for_each(|line| prefetch_index(text, line * 64));
        };
        for (index, doc) in items.iter().map(&place) {
            let start = doc as usize * size_of::<RowEntry>();
            [start, start + size_of::<RowEntry>() - 1].into_iter().for_each(|at| prefetch_index(&*index.rows, at));
        }
        items.iter().take(AHEAD).map(&place).for_each(fetch_text);
        items.iter().enumerate().map(move |(at, item)| {
            items.get(at + AHEAD).map(&place).into_iter().for_each(fetch_text);
            let (index, doc) = place(item);
            (item, index.row(doc))
        })
    }

    pub(crate) fn find_id(&self, id: &str) -> Option<&IdEntry> {
        let ids: &[IdEntry] = table(self.section(section::IDS));
        ids.binary_search_by_key(&id_hash(id), |entry| entry.hash).ok().map(|at| &ids[at])
    }

    pub(crate) fn frame(&self, offset: u64) -> Result<Frame<'_>> {
        Frame::at(self.section(section::FRAMES), offset).map_err(|reason| self.damaged(reason))
    }

    /// The record in a frame, without its body.
    pub(crate) fn header(&self, offset: u64) -> Result<Record> {
        serde_json::from_slice(self.frame(offset)?.json).map_err(|reason| self.damaged(reason))
    }

    pub(crate) fn record(&self, offset: u64) -> Result<Record> {
        Ok(Record { body: self.body(offset)?, ..self.header(offset)? })
    }

    pub(crate) fn body(&self, offset: u64) -> Result<String> {
        let (size, block) =
            lz4_flex::block::uncompressed_size(self.frame(offset)?.body).map_err(|reason| self.damaged(reason))?;
        let body =
            lz4_flex::decompress(block, size.min(limits::JSON_LINE_BYTES)).map_err(|reason| self.damaged(reason))?;
        simdutf8::basic::from_utf8(&body).map(str::to_owned).map_err(|reason| self.damaged(reason))
    }

    pub(crate) fn problems(&self) -> Result<Vec<Problem>> {
        serde_json::from_slice(self.section(section::PROBLEMS)).map_err(|reason| self.damaged(reason))
    }
}

/// A section as a table. Malformed bytes read as an empty one.
#[inline]
pub(super) fn table<T: Pod>(bytes: &[u8]) -> &[T] {
    bytemuck::try_cast_slice(bytes).unwrap_or_default()
}

fn damaged(path: &Path, reason: impl ToString) -> Error {
    Error::Damaged { path: path.to_owned(), reason: reason.to_string() }
}

#[allow(unsafe_code)]
pub(super) fn map(file: &File) -> std::io::Result<OwnedBytes> {
    // SAFETY: a published index is replaced by renaming and never written in place, so the mapped
    // bytes do not change.
    Ok(OwnedBytes::new(unsafe { Mmap::map(file) }?))
}

fn split_footer(bytes: &[u8]) -> Result<(&[u8], Footer), &'static str> {
    let at = bytes.len().checked_sub(size_of::<Footer>()).filter(|_| bytes.ends_with(&MAGIC));
    let (before, footer) = bytes.split_at(at.ok_or("it is cut short, or is not skillfind's")?);
    Ok((before, bytemuck::pod_read_unaligned(footer)))
}

fn check(bytes: &[u8]) -> Result<(), &'static str> {
    let (_, footer) = split_footer(bytes)?;
    let Ok(found) =
        checksum::<Infallible>((bytes.len() - Footer::UNCHECKED_BYTES) as u64, |piece| Ok(xxh3_64(&bytes[piece])));
    if found == footer.checksum { Ok(()) } else { Err("its checksum does not match") }
}

/// The hash of the hashes of a file's pieces, so that all cores can share the work.
pub(super) fn checksum<E: Send>(length: u64, hash: impl Fn(Range<usize>) -> Result<u64, E> + Sync) -> Result<u64, E> {
    let (length, size) = (length as usize, Footer::CHECKSUM_PIECE_BYTES);
    let pieces =
        (0..length.div_ceil(size)).into_par_iter().map(|piece| hash(piece * size..length.min((piece + 1) * size)));
    Ok(xxh3_64(bytemuck::cast_slice(&pieces.collect::<Result<Vec<u64>, E>>()?)))
}
