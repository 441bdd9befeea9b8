//! An open index: its store, and typed views of the derived sections.

use std::ops::Range;
use std::sync::Arc;

use prefetch_index::prefetch_index;
use skillfind_index_schema::derived::{IdEntry, InputEntry, NO_GROUP, NO_ROW, Profile, section};
use skillfind_index_schema::{Jagged, Payload};
use tantivy::InvertedIndexReader;
use tantivy::postings::{BlockSegmentPostings, TermInfo};
use tantivy::schema::IndexRecordOption;

use super::common_terms::CommonTerms;
use super::prefetch::{PREFETCHED_BYTES, prefetch_lines};
use super::row_table::RowTable;
use super::{Doc, KeyTable, LetterPairs, Publication, contain, hash_of_id, segment};
use crate::meaning::{self, Vector};
use crate::store::{Section, Store, table};
use crate::{Error, Result};

/// Raise it whenever a derived section or the standing changes. An index of another derivation is
/// derived again from its store when it is opened.
const DERIVATION: u32 = 4;

/// Says how this release derives an index.
pub(super) fn derivation() -> String {
    format!("{DERIVATION}.{}", meaning::VERSION)
}

pub(crate) struct Index {
    pub(crate) store: Store,
    pub(crate) keys: KeyTable,
    pub(crate) postings: Arc<InvertedIndexReader>,
    pub(crate) common_terms: CommonTerms,
    /// The file of the postings, from which lists are fetched ahead.
    posting_bytes: Section,
    pub(super) flags: Section,
    pub(super) standing: Section,
    pub(super) rows: RowTable,
    ids: Section,
    entry_rows: Section,
    inputs: Section,
    profiles: Section,
    by_name: Section,
    by_standing: Section,
    doc_groups: Section,
    group_docs: Section,
    fork_hints: Section,
    vectors: Section,
    vector_places: Section,
    topic_docs: Section,
    name_keys: Section,
    letter_pairs: Section,
    facets: Section,
    doc_facets: Section,
    facet_docs: Section,
}

impl Index {
    /// Opens the derived sections beside a store. They must be of this release's [`derivation`].
    pub(super) fn new(store: Store) -> Result<Self> {
        let file = &store.container;
        let flags = file.section(section::FLAGS)?;
        let (keys, postings) = contain(file.path(), || {
            let keys = KeyTable::new(
                file.section(section::KEYS)?,
                file.section(section::KEY_DOCS)?,
                file.section(section::KEY_FILTER)?,
            );
            let postings = segment::open(file, flags.len() as u32);
            Ok((keys.map_err(|reason| file.damaged(reason))?, postings.map_err(|reason| file.damaged(reason))?))
        })?;
        let index = Self {
            keys,
            postings,
            common_terms: CommonTerms::open(file)?,
            posting_bytes: segment::posting_bytes(file)?,
            flags,
            standing: file.section(section::STANDING)?,
            rows: RowTable::open(file)?,
            ids: file.section(section::IDS)?,
            entry_rows: file.section(section::ENTRY_ROWS)?,
            inputs: file.section(section::INPUTS)?,
            profiles: file.section(section::PROFILES)?,
            by_name: file.section(section::BY_NAME)?,
            by_standing: file.section(section::BY_STANDING)?,
            doc_groups: file.section(section::DOC_GROUPS)?,
            group_docs: file.section(section::GROUP_DOCS)?,
            fork_hints: file.section(section::FORK_HINTS)?,
            vectors: file.section(section::VECTORS)?,
            vector_places: file.section(section::VECTOR_PLACES)?,
            topic_docs: file.section(section::TOPIC_DOCS)?,
            name_keys: file.section(section::NAME_KEYS)?,
            letter_pairs: file.section(section::LETTER_PAIRS)?,
            facets: file.section(section::FACETS)?,
            doc_facets: file.section(section::DOC_FACETS)?,
            facet_docs: file.section(section::FACET_DOCS)?,
            store,
        };
        let docs = index.doc_count() as usize;
        if table::<Profile>(&index.profiles).len() != docs || (index.row_count() as usize) < docs {
            return Err(index.damaged("its tables differ in length"));
        }
        Ok(index)
    }

    pub(crate) fn damaged(&self, reason: impl ToString) -> Error {
        self.store.damaged(reason)
    }

    /// How many distinct skills it has.
    #[inline]
    pub(crate) fn doc_count(&self) -> Doc {
        self.flags.len() as Doc
    }

    /// How many skills it has, copies included.
    pub(crate) fn row_count(&self) -> u32 {
        self.rows.len()
    }

    /// The flags that a doc's own file gives it.
    #[inline]
    pub(crate) fn stored_flags(&self, doc: Doc) -> u8 {
        self.flags.get(doc as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn publication(&self, row: u32) -> Publication<'_> {
        self.rows.publication(row)
    }

    /// The rows of a doc. The first stands for it.
    pub(super) fn rows_of(&self, doc: Doc) -> impl Iterator<Item = u32> + use<> {
        let entry = self.rows.entry(doc);
        let end = entry.first_copy.saturating_add(entry.copies).min(self.row_count());
        std::iter::once(doc).chain(entry.first_copy..end)
    }

    /// Starts to fetch a row's numbers, and its group, from memory.
    #[inline]
    pub(super) fn prefetch_entry(&self, row: u32) {
        prefetch_index(&*self.doc_groups, row as usize * size_of::<u32>());
        self.rows.prefetch_entry(row);
    }

    pub(super) fn row_with_id(&self, id: &str) -> Option<u32> {
        let (ids, hash) = (table::<IdEntry>(&self.ids), hash_of_id(id));
        let with_hash = ids[ids.partition_point(|entry| entry.hash < hash)..].iter();
        let rows = with_hash.take_while(|entry| entry.hash == hash).map(|entry| entry.row);
        rows.into_iter().find(|&row| self.publication(row).id() == id)
    }

    pub(crate) fn row_of_entry(&self, entry: u32) -> Option<u32> {
        table(&self.entry_rows).get(entry as usize).copied().filter(|&row| row != NO_ROW)
    }

    /// What was made of the input with this fingerprint, if it was read for this index.
    pub(crate) fn input(&self, fingerprint: u128) -> Option<&InputEntry> {
        let (inputs, wanted) = (table::<InputEntry>(&self.inputs), bytemuck::cast::<_, [u64; 2]>(fingerprint));
        inputs.binary_search_by_key(&wanted, |input| input.fingerprint).ok().map(|at| &inputs[at])
    }

    pub(crate) fn input_count(&self) -> usize {
        table::<InputEntry>(&self.inputs).len()
    }

    pub(crate) fn profile(&self, doc: Doc) -> &Profile {
        static MISSING: Profile = bytemuck::zeroed();
        table(&self.profiles).get(doc as usize).unwrap_or(&MISSING)
    }

    pub(super) fn by_name(&self) -> &[Doc] {
        table(&self.by_name)
    }

    pub(super) fn by_standing(&self) -> &[Doc] {
        table(&self.by_standing)
    }

    #[inline]
    pub(super) fn group_of(&self, doc: Doc) -> Option<u32> {
        table(&self.doc_groups).get(doc as usize).copied().filter(|&group| group != NO_GROUP)
    }

    /// The docs of each group of forks.
    #[inline]
    pub(super) fn groups(&self) -> Jagged<'_, Doc> {
        Jagged::new(&self.group_docs)
    }

    pub(super) fn docs_with_hint(&self, hint: u32) -> impl Iterator<Item = Doc> {
        let hints = table::<[u32; 2]>(&self.fork_hints);
        let from_hint = hints[hints.partition_point(|&[other, _]| other < hint)..].iter();
        from_hint.take_while(move |&&[other, _]| other == hint).map(|&[_, doc]| doc)
    }

    /// The list of postings that has this key in the dictionary.
    pub(crate) fn list(&self, key: &[u8]) -> Result<Option<TermInfo>> {
        self.postings.terms().get(key).map_err(|reason| self.damaged(reason))
    }

    #[inline(always)]
    pub(crate) fn open_list(&self, list: &TermInfo) -> Result<BlockSegmentPostings> {
        let opened = self.postings.read_block_postings_from_terminfo(list, IndexRecordOption::WithFreqs);
        opened.map_err(|reason| self.damaged(reason))
    }

    /// Calls `visit` with each posting of a list, less its padding.
    #[inline]
    pub(crate) fn read_list(&self, list: &TermInfo, mut visit: impl FnMut(Doc, Payload)) -> Result<()> {
        let mut postings = self.open_list(list)?;
        while !postings.docs().is_empty() {
            for (&doc, &payload) in postings.docs().iter().zip(postings.freqs()) {
                if doc < self.doc_count() {
                    visit(doc, Payload(payload));
                }
            }
            postings.advance();
        }
        Ok(())
    }

    /// Starts to fetch from memory about a block of postings off the front of `bytes`, which is left with the rest.
    #[inline]
    pub(crate) fn prefetch_block(&self, bytes: &mut Range<usize>) {
        if bytes.start < bytes.end {
            prefetch_lines(&self.posting_bytes, bytes.start);
            bytes.start = bytes.start.saturating_add(PREFETCHED_BYTES);
        }
    }

    /// The docs of each topic. [`Index::vectors`] are in the same order.
    pub(crate) fn topics(&self) -> Jagged<'_, Doc> {
        Jagged::new(&self.topic_docs)
    }

    pub(crate) fn vectors(&self) -> &[Vector] {
        table(&self.vectors)
    }

    #[inline]
    pub(crate) fn vector(&self, doc: Doc) -> &Vector {
        let place = table::<u32>(&self.vector_places).get(doc as usize);
        place.and_then(|&place| self.vectors().get(place as usize)).unwrap_or(&Vector::NONE)
    }

    pub(crate) fn name_keys(&self) -> Jagged<'_, u8> {
        Jagged::new(&self.name_keys)
    }

    pub(crate) fn letter_pairs(&self) -> LetterPairs<'_> {
        LetterPairs(table(&self.letter_pairs))
    }

    /// Every facet, as its kind and its value, sorted.
    pub(crate) fn facets(&self) -> Jagged<'_, u8> {
        Jagged::new(&self.facets)
    }

    /// For each doc, the places of its facets among [`Index::facets`].
    pub(crate) fn doc_facets(&self) -> Jagged<'_, u32> {
        Jagged::new(&self.doc_facets)
    }

    pub(super) fn facet_docs(&self) -> Jagged<'_, Doc> {
        Jagged::new(&self.facet_docs)
    }

    /// Reads the whole of the store, the keys and the postings, to see that they can be read.
    pub(super) fn verify(&self) -> Result<()> {
        self.store.verify()?;
        contain(self.store.container.path(), || {
            self.keys.fst.verify().map_err(|reason| self.damaged(reason))?;
            let mut lists = self.postings.terms().stream().map_err(|reason| self.damaged(reason))?;
            while let Some((_, list)) = lists.next() {
                self.read_list(list, |_, _| {})?;
            }
            Ok(())
        })
    }
}
