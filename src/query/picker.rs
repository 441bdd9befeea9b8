//! Gathers the first docs of each tier of completion, without sorting all that match.

use foldhash::HashSet;

use super::Selection;
use crate::index::{Doc, GroupId, Layer};
use crate::limits;

/// Takes docs tier by tier until it has enough. No doc is taken twice, nor any group of forks.
pub(super) struct Picker<'a, Tier> {
    selection: &'a Selection<'a>,
    wanted: usize,
    pub(super) picked: Vec<(Doc, Tier)>,
    /// The docs that were picked, or passed over for a fork that was.
    taken: HashSet<Doc>,
    groups: HashSet<GroupId>,
    /// Scratch space, empty between tiers.
    candidates: Vec<Doc>,
}

impl<'a, Tier: Copy> Picker<'a, Tier> {
    pub(super) fn new(selection: &'a Selection<'a>, wanted: usize) -> Self {
        let room = wanted.min(2 * limits::PAGE);
        Self {
            selection,
            wanted,
            picked: Vec::with_capacity(room),
            taken: HashSet::with_capacity_and_hasher(room + room / 2, Default::default()),
            groups: HashSet::with_capacity_and_hasher(if selection.is_grouped { room } else { 0 }, Default::default()),
            candidates: Vec::with_capacity(3 * room),
        }
    }

    fn room(&self) -> usize {
        self.wanted - self.picked.len()
    }

    /// Takes docs that the selection includes, as they come.
    pub(super) fn take_in_order(&mut self, tier: Tier, docs: impl Iterator<Item = Doc>) {
        let (Selection { stack, is_grouped, .. }, room) = (self.selection, self.room());
        let is_new = |&doc: &Doc| {
            self.taken.insert(doc) && (!is_grouped || stack.group_of(doc).is_none_or(|group| self.groups.insert(group)))
        };
        self.picked.extend(docs.filter(is_new).take(room).map(|doc| (doc, tier)));
    }

    /// Takes the docs with the shortest names among those that `offer` gives for each layer.
    pub(super) fn take(&mut self, tier: Tier, offer: impl Fn(&Layer, &mut Lowest<'_>)) {
        // Forks share a row, so more docs are needed than rows. If they still run out, it asks for more.
        let mut spare = if self.selection.is_grouped { self.room() / 4 + 4 } else { 0 };
        let mut has_more = true;
        while self.room() > 0 && has_more {
            let (mut candidates, count) = (std::mem::take(&mut self.candidates), self.room().saturating_add(spare));
            self.gather(count, &offer, &mut candidates);
            has_more = candidates.len() >= count;
            candidates
                .iter()
                .take(count.min(2 * limits::PAGE))
                .for_each(|&doc| self.selection.stack.prefetch_entry(doc));
            self.take_in_order(tier, candidates.drain(..).take(count));
            self.candidates = candidates;
            spare = spare.saturating_mul(4);
        }
    }

    /// Puts into `candidates`, in order, at least the first `count` docs that are offered and not yet taken.
    fn gather(&self, count: usize, offer: impl Fn(&Layer, &mut Lowest<'_>), candidates: &mut Vec<Doc>) {
        let stack = self.selection.stack;
        for layer in stack.layers() {
            let mut lowest = Lowest {
                selection: self.selection,
                taken: &self.taken,
                first: layer.first,
                // A doc that its layer has just beyond the room may belong within it in the stack.
                room: count.saturating_add(stack.displaced_count()),
                bound: Doc::MAX,
                start: candidates.len(),
                docs: candidates,
            };
            offer(layer, &mut lowest);
            lowest.settle();
        }
        if !stack.is_in_order() {
            stack.sort_as_numbered(candidates, |&doc| doc);
        }
    }
}

/// The lowest docs of one layer among those that are offered. Docs are offered by their numbers in the layer.
pub(super) struct Lowest<'a> {
    selection: &'a Selection<'a>,
    taken: &'a HashSet<Doc>,
    /// The number in the stack of the layer's first doc.
    first: Doc,
    room: usize,
    /// No doc from this one on can be among the lowest.
    bound: Doc,
    /// This layer's docs are those from `start` on.
    docs: &'a mut Vec<Doc>,
    start: usize,
}

impl Lowest<'_> {
    /// Offers docs that are in no order. Most are dismissed sixteen at a time.
    #[inline]
    pub(super) fn offer(&mut self, docs: &[Doc], is_match: impl Fn(Doc) -> bool) {
        for chunk in docs.chunks(16) {
            if !chunk.iter().fold(false, |any, &doc| any | (doc < self.bound)) {
                continue;
            }
            for &doc in chunk {
                if doc < self.bound && self.is_open(doc) && is_match(doc) {
                    self.docs.push(self.first + doc);
                }
            }
            if (self.docs.len() - self.start) / 2 > self.room {
                self.settle();
            }
        }
    }

    /// Offers docs that are in order, and reads no further than it must.
    pub(super) fn offer_in_order(&mut self, docs: impl Iterator<Item = Doc>) {
        let mut lowest = std::mem::take(self.docs);
        lowest.extend(docs.filter(|&doc| self.is_open(doc)).take(self.room).map(|doc| self.first + doc));
        *self.docs = lowest;
    }

    #[inline]
    fn is_open(&self, doc: Doc) -> bool {
        let doc = doc.wrapping_add(self.first);
        self.selection.includes(doc) && !self.taken.contains(&doc)
    }

    /// Sorts the docs, and keeps as many as there is room for.
    fn settle(&mut self) {
        self.docs[self.start..].sort_unstable();
        self.docs.dedup();
        if self.docs.len() - self.start >= self.room {
            self.docs.truncate(self.start + self.room);
            self.bound = self.docs.last().map_or(self.bound, |last| last - self.first);
        }
    }
}
