//! The docs of a stack in order, as they would be in one index.

use super::Stack;
use crate::index::Doc;
use crate::index::peers::{Order, Seniority, SortKey};

impl Stack {
    /// Whether the docs' own numbers give their order, as they do in one index with no overlay.
    pub(crate) fn is_in_order(&self) -> bool {
        self.layers.len() <= 1 && self.overlay.revised.is_empty()
    }

    /// How many docs may stand elsewhere among their namesakes than their layer has them.
    pub(crate) fn displaced_count(&self) -> usize {
        self.overlay.revised.len()
    }

    /// Sorts first the doc that leads among those of one name.
    pub(crate) fn seniority(&self, doc: Doc) -> Seniority<'_> {
        let row = self.leading_row(doc);
        match self.home(row) {
            Some(home) => Seniority::of_rank(home.rank),
            None => Seniority::new(self.flags_of(doc), self.standing_of(doc), self.publication(row).id()),
        }
    }

    pub(crate) fn sort_key(&self, order: Order, doc: Doc) -> SortKey<'_> {
        order.key(self.publication(self.stored_row(doc)).name(), self.seniority(doc))
    }

    /// Sorts `items` as one index would number their docs, which is how every tie is settled.
    #[inline]
    pub(crate) fn sort_as_numbered<T>(&self, items: &mut [T], doc_of: impl Fn(&T) -> Doc) {
        // A key takes a row's text to make, and the docs that one layer has in their places need none.
        let layer_of = |item: &T| self.stored_row(doc_of(item)).layer;
        let is_in_place =
            |item: &T| layer_of(item) == layer_of(&items[0]) && !self.overlay.revised.contains_key(&doc_of(item));
        if self.is_in_order() || items.iter().all(is_in_place) {
            items.sort_unstable_by_key(doc_of);
        } else {
            items.sort_by_cached_key(|item| self.sort_key(Order::ShortestName, doc_of(item)));
        }
    }

    /// The docs that are `wanted`, by name or by standing.
    pub(crate) fn sorted<'a>(&'a self, order: Order, wanted: impl Fn(Doc) -> bool + Copy + 'a) -> Docs<'a> {
        let is_in_place = move |doc: &Doc| !self.overlay.revised.contains_key(doc) && wanted(*doc);
        let mut lists: Vec<Docs<'a>> = Vec::new();
        for layer in &self.layers {
            let stored = if order == Order::Standing { layer.index.by_standing() } else { layer.index.by_name() };
            lists.push(Box::new(layer.numbered(stored).filter(is_in_place)));
        }
        if self.is_in_order() {
            return lists.pop().unwrap_or_else(|| Box::new(std::iter::empty()));
        }
        let mut displaced: Vec<_> = self.overlay.revised.keys().copied().filter(|&doc| wanted(doc)).collect();
        displaced.sort_by_cached_key(|&doc| self.sort_key(order, doc));
        lists.push(Box::new(displaced.into_iter()));

        let with_keys = |list: Docs<'a>| list.map(move |doc| (self.sort_key(order, doc), doc)).peekable();
        let mut lists: Vec<_> = lists.into_iter().map(with_keys).collect();
        Box::new(std::iter::from_fn(move || {
            let heads = lists.iter_mut().enumerate().filter_map(|(list, docs)| Some((docs.peek()?, list)));
            let (_, first) = heads.min()?;
            lists[first].next().map(|(_, doc)| doc)
        }))
    }
}

type Docs<'a> = Box<dyn Iterator<Item = Doc> + 'a>;
