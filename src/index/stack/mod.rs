//! Several indexes that answer as one.
//!
//! An index never changes, so whatever depends on the other layers or on a person's settings is an
//! overlay, which is worked out here for each snapshot: which docs are withdrawn, which are copies
//! of one another, and their groups and standing.

mod merge;
mod order;
mod own;
mod row;
mod visibility;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
pub(crate) use own::OwnSkill;
pub use row::{Details, Location, Row, Scope};
pub(crate) use row::{RowKey, own_folder, relative_to};
use skillfind_index_schema::derived::KeyKind;
pub(crate) use visibility::{Visibility, flag};

use super::standing::ORDINARY;
use super::{Curation, Doc, Index, Publication};
use crate::store::Section;

/// One index of a stack.
pub(crate) struct Layer {
    pub(crate) index: Arc<Index>,
    /// The number in the stack of its first doc.
    pub(crate) first: Doc,
}

/// One row of one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RowId {
    pub(crate) layer: u32,
    pub(crate) row: u32,
}

/// A group of forks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GroupId {
    /// As a layer stores it.
    Stored { layer: u32, group: u32 },
    /// One of the overlay's own.
    Merged(u32),
}

/// Where one of a person's own skills lies. Paths come from discovery alone, and never from an index.
pub(crate) struct Home {
    pub(crate) scope: Scope,
    pub(crate) file: Option<PathBuf>,
    /// `file` as it is shown, if that is not UTF-8.
    lossy_file: Option<String>,
    /// Its place in the order of precedence.
    rank: u32,
    shadowed_by: Option<RowId>,
}

pub(crate) struct Stack {
    /// Of equal ids, the earlier layer's wins.
    layers: Vec<Layer>,
    /// A byte of [`flag`] bits for each doc.
    flags: Section,
    /// A byte for each doc, or nothing if all are ordinary.
    standing: Section,
    overlay: Overlay,
    /// For a person's own skills, the home of each doc that is still there.
    homes: Option<Vec<Option<Home>>>,
    pub(crate) curation: Curation,
    /// How many docs there are for each [`Visibility`], once that has been asked.
    counts: [OnceLock<u32>; Visibility::KINDS],
}

/// How the stack differs from what its layers store.
#[derive(Default)]
struct Overlay {
    /// In order, the docs that are shown to fewer than their own flags allow.
    withdrawn: Vec<Doc>,
    /// The docs whose rows are not the stored ones.
    copies: HashMap<Doc, Vec<RowId>>,
    /// The rows that do not belong to the doc that they are stored under. A deleted one belongs to none.
    moved: HashMap<RowId, Option<Doc>>,
    /// The docs whose group, and place among their namesakes, are not the stored ones.
    revised: HashMap<Doc, Option<GroupId>>,
    groups: Vec<Vec<Doc>>,
}

impl Stack {
    /// The layers as they are stored, with no overlay yet.
    fn of(indexes: Vec<Arc<Index>>) -> Self {
        let (flags, standing) = match indexes.as_slice() {
            [only] => (only.flags.clone(), only.standing.clone()),
            _ => (Section::empty(), Section::empty()),
        };
        let mut next = 0;
        let layer = |index: Arc<Index>| {
            let first = next;
            next += index.doc_count();
            Layer { index, first }
        };
        Self {
            layers: indexes.into_iter().map(layer).collect(),
            flags,
            standing,
            overlay: Overlay::default(),
            homes: None,
            curation: Curation::default(),
            counts: Default::default(),
        }
    }

    pub(crate) fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// What an error calls the stack when it cannot tell which layer is damaged.
    pub(crate) fn path(&self) -> &Path {
        self.layers.last().map_or(Path::new("memory"), |layer| layer.index.store.container.path())
    }

    /// Whether these are stand-alone indexes, and not a person's own skills.
    #[inline]
    pub(crate) fn is_stand_alone(&self) -> bool {
        self.homes.is_none()
    }

    #[inline]
    pub(crate) fn flags(&self) -> &[u8] {
        &self.flags
    }

    #[inline]
    pub(crate) fn flags_of(&self, doc: Doc) -> u8 {
        self.flags.get(doc as usize).copied().unwrap_or(flag::ABSENT)
    }

    /// A byte for each doc, or nothing if all are ordinary.
    pub(crate) fn standing(&self) -> &[u8] {
        &self.standing
    }

    #[inline]
    pub(crate) fn standing_of(&self, doc: Doc) -> u8 {
        self.standing.get(doc as usize).copied().unwrap_or(ORDINARY)
    }

    /// How many docs can be seen.
    pub(crate) fn count(&self, visibility: Visibility) -> u32 {
        let count = || self.flags.iter().map(|&flags| u32::from(visibility.allows(flags))).sum();
        *self.counts[visibility.kind()].get_or_init(count)
    }

    /// In order, the docs of a layer that are shown to fewer than their own flags allow.
    pub(crate) fn withdrawn_in(&self, layer: &Layer) -> &[Doc] {
        layer.among(&self.overlay.withdrawn)
    }

    /// The row that a doc is stored as, which has the doc's own number in its layer.
    #[inline]
    pub(crate) fn stored_row(&self, doc: Doc) -> RowId {
        let layer = self.layers.iter().rposition(|layer| layer.first <= doc).unwrap_or(0);
        RowId { layer: layer as u32, row: doc - self.layers[layer].first }
    }

    /// A doc's index, and its number there.
    #[inline]
    pub(crate) fn locate(&self, doc: Doc) -> (&Index, Doc) {
        let RowId { layer, row } = self.stored_row(doc);
        (&self.layers[layer as usize].index, row)
    }

    #[inline]
    pub(crate) fn index_of(&self, row: RowId) -> &Index {
        &self.layers[row.layer as usize].index
    }

    #[inline]
    pub(crate) fn publication(&self, row: RowId) -> Publication<'_> {
        self.index_of(row).publication(row.row)
    }

    /// The doc that a row is stored under.
    fn stored_doc(&self, row: RowId) -> Doc {
        let Layer { index, first } = &self.layers[row.layer as usize];
        first + index.rows.entry(row.row).doc.min(index.doc_count().saturating_sub(1))
    }

    /// The doc that shows a row, unless the row has been replaced or deleted.
    pub(crate) fn doc_of(&self, row: RowId) -> Option<Doc> {
        let stored = || Some(self.stored_doc(row)).filter(|&doc| self.flags_of(doc) & flag::ABSENT == 0);
        self.overlay.moved.get(&row).copied().unwrap_or_else(stored)
    }

    fn revised_copies(&self, doc: Doc) -> Option<&[RowId]> {
        self.overlay.copies.get(&doc).map(Vec::as_slice)
    }

    /// The row that stands for a doc.
    #[inline]
    pub(crate) fn leading_row(&self, doc: Doc) -> RowId {
        self.revised_copies(doc).map_or_else(|| self.stored_row(doc), |rows| rows[0])
    }

    /// Every row of a doc. The first stands for it.
    pub(crate) fn rows_of(&self, doc: Doc) -> impl Iterator<Item = RowId> {
        let revised = self.revised_copies(doc);
        let stored = revised.is_none().then(|| self.stored_rows(doc));
        revised.into_iter().flatten().copied().chain(stored.into_iter().flatten())
    }

    fn stored_rows(&self, doc: Doc) -> impl Iterator<Item = RowId> + use<> {
        let own = self.stored_row(doc);
        self.index_of(own).rows_of(own.row).map(move |row| RowId { row, ..own })
    }

    /// How many rows a doc has.
    pub(crate) fn copy_count(&self, doc: Doc) -> usize {
        let (index, row) = self.locate(doc);
        self.revised_copies(doc).map_or_else(|| index.rows_of(row).size_hint().0, <[RowId]>::len)
    }

    /// Whether a doc's rows, and so its facets, are the stored ones.
    pub(crate) fn has_stored_rows(&self, doc: Doc) -> bool {
        self.revised_copies(doc).is_none()
    }

    /// The row with this id, and the doc that shows it.
    pub(crate) fn find_id(&self, id: &str) -> Option<(Doc, RowId)> {
        let in_layer = |(layer, number): (&Layer, u32)| {
            let row = RowId { layer: number, row: layer.index.row_with_id(id)? };
            Some((self.doc_of(row)?, row))
        };
        self.layers.iter().zip(0..).find_map(in_layer)
    }

    /// The docs that have a key, withdrawn ones too.
    pub(crate) fn docs_with_key(&self, kind: KeyKind, key: &str) -> impl Iterator<Item = Doc> {
        self.layers.iter().flat_map(move |layer| layer.numbered(layer.index.keys.exact(kind, key)))
    }

    /// Calls `visit` with each doc that has a facet, in no order. Withdrawn docs may be among them.
    pub(crate) fn for_each_with_facet(&self, key: &[u8], mut visit: impl FnMut(Doc)) {
        for layer in &self.layers {
            let docs = layer.index.facets().position(key).map(|facet| layer.index.facet_docs().get(facet));
            layer.numbered(docs.unwrap_or_default()).filter(|&doc| self.has_stored_rows(doc)).for_each(&mut visit);
        }
        for (&doc, rows) in &self.overlay.copies {
            if rows.iter().any(|&row| self.publication(row).has_facet(key)) {
                visit(doc);
            }
        }
    }

    #[inline]
    pub(crate) fn group_of(&self, doc: Doc) -> Option<GroupId> {
        self.overlay.revised.get(&doc).copied().unwrap_or_else(|| self.stored_group(doc))
    }

    #[inline]
    fn stored_group(&self, doc: Doc) -> Option<GroupId> {
        let row = self.stored_row(doc);
        Some(GroupId::Stored { layer: row.layer, group: self.index_of(row).group_of(row.row)? })
    }

    #[inline]
    pub(crate) fn members(&self, group: GroupId) -> impl Iterator<Item = Doc> {
        let (first, docs) = match group {
            GroupId::Merged(group) => (0, self.overlay.groups[group as usize].as_slice()),
            GroupId::Stored { layer, group } => {
                let Layer { index, first } = &self.layers[layer as usize];
                (*first, index.groups().get(group as usize))
            }
        };
        docs.iter().map(move |doc| doc.wrapping_add(first))
    }

    /// Every group of forks.
    pub(crate) fn groups(&self) -> impl Iterator<Item = GroupId> {
        let stored = self.layers.iter().zip(0..).flat_map(|(Layer { index, .. }, layer)| {
            (0..index.groups().count() as u32).map(move |group| GroupId::Stored { layer, group })
        });
        // A group is revised whole or not at all.
        let is_current =
            |group: &GroupId| self.members(*group).take(1).all(|doc| !self.overlay.revised.contains_key(&doc));
        stored.filter(is_current).chain((0..self.overlay.groups.len() as u32).map(GroupId::Merged))
    }

    /// Where a row lies, if it is one of a person's own skills.
    #[inline]
    pub(crate) fn home(&self, row: RowId) -> Option<&Home> {
        self.homes.as_ref()?.get(self.stored_doc(row) as usize)?.as_ref()
    }

    /// Starts to fetch from memory what the row of a doc will need first.
    #[inline]
    pub(crate) fn prefetch_entry(&self, doc: Doc) {
        let (index, row) = self.locate(doc);
        index.prefetch_entry(row);
    }

    /// Once that has come, starts to fetch what its name, description and id will need.
    #[inline]
    pub(crate) fn prefetch_headline(&self, doc: Doc) {
        let (index, row) = self.locate(doc);
        index.rows.prefetch_headline(row);
    }
}

impl Layer {
    /// Docs of this layer under their numbers in the stack.
    #[inline]
    pub(crate) fn numbered<'a>(&self, docs: &'a [Doc]) -> impl Iterator<Item = Doc> + use<'a> {
        let first = self.first;
        docs.iter().map(move |doc| doc.wrapping_add(first))
    }

    /// Where its docs lie among those of the stack.
    pub(crate) fn range(&self) -> std::ops::Range<usize> {
        self.first as usize..(self.first + self.index.doc_count()) as usize
    }

    /// The part of a sorted list of the stack's docs that lies in this layer.
    pub(crate) fn among<'a>(&self, docs: &'a [Doc]) -> &'a [Doc] {
        let [start, end] =
            [self.range().start, self.range().end].map(|edge| docs.partition_point(|&doc| (doc as usize) < edge));
        &docs[start..end]
    }
}
