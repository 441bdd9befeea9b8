//! The skills of a snapshot that pass a filter, and how they are listed.

use std::fmt;

use super::page::Page;
use super::snapshot::Snapshot;
use crate::index::{Doc, Order, Row, Stack, contain};
use crate::query::{self, Audience, Filter, Selection};
use crate::{Error, FrontMatter, Result, limits};

/// The skills of a snapshot that pass a filter. No method reaches any other.
#[derive(Clone)]
pub struct View<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) selection: Selection<'a>,
}

/// One page of a list.
#[derive(Debug)]
#[non_exhaustive]
pub struct Listed<'a> {
    /// The skills.
    pub rows: Vec<Row<'a>>,
    /// Whether there is a further page.
    pub more: bool,
    /// How many there are on all pages.
    pub total: usize,
}

pub(super) fn check_length(text: &str) -> Result<()> {
    if text.len() > limits::QUERY_BYTES { Err(Error::TooLong(text.len())) } else { Ok(()) }
}

impl Snapshot {
    /// The skills that pass `filter`, which may be just an [`Audience`].
    pub fn view(&self, filter: impl Into<Filter>) -> View<'_> {
        View { snapshot: self, selection: Selection::new(&self.stack, &filter.into()) }
    }
}

impl<'a> View<'a> {
    pub(super) fn stack(&self) -> &'a Stack {
        &self.snapshot.stack
    }

    /// Runs what reads the keys or the postings, which may be malformed in a file from elsewhere.
    pub(super) fn contained<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        contain(self.stack().path(), read)
    }

    /// The part of this view that passes `filter` too.
    pub fn narrowed(&self, filter: &Filter) -> Self {
        Self { snapshot: self.snapshot, selection: self.selection.clone().and(filter) }
    }

    /// The part of this view that is offered to `audience`: never a disabled or shadowed skill.
    pub(super) fn open_to(&self, audience: Audience) -> Self {
        self.narrowed(&audience.into())
    }

    /// A doc as this view shows it, standing for no other.
    #[inline(always)]
    pub(super) fn row(&self, doc: Doc) -> Row<'a> {
        self.stack().row(doc, self.selection.copy_to_show(doc))
    }

    /// The row of each item's doc. The rows are fetched from memory side by side, and not each in its turn.
    #[inline]
    pub(super) fn page_of_rows<'i, T>(
        &'i self,
        items: &'i [T],
        doc_of: impl Fn(&T) -> Doc + 'i,
    ) -> impl Iterator<Item = (&'i T, Row<'a>)> {
        let stack = self.stack();
        items.iter().for_each(|item| stack.prefetch_entry(doc_of(item)));
        items.iter().for_each(|item| stack.prefetch_headline(doc_of(item)));
        items.iter().map(move |item| {
            let doc = doc_of(item);
            (item, Row { variants: self.selection.variants(doc), ..self.row(doc) })
        })
    }

    /// The skills by name. A stand-alone index lists those of the highest standing first.
    pub fn list(&self, page: Page) -> Listed<'a> {
        let order = if self.stack().is_stand_alone() { Order::Standing } else { Order::Name };
        let listed = query::one_row_a_group(&self.selection, self.docs(order), page.wanted());
        let (listed, more) = page.of(&listed);
        let rows = self.page_of_rows(listed, |listed| listed.doc).map(|(_, row)| row).collect();
        Listed { rows, more, total: query::count_rows(&self.selection) }
    }

    /// The skill that `name` loads, and then the others that its row stands for, by standing.
    pub fn variants_of(&self, name: &str, page: Page) -> Result<Listed<'a>> {
        let (named, stack) = (self.find_or_suggest(name)?, self.stack());
        let members = stack.group_of(named.doc).into_iter().flat_map(|group| stack.members(group));
        let mut others: Vec<_> = members.filter(|&doc| doc != named.doc && self.selection.includes(doc)).collect();
        others.sort_by_cached_key(|&doc| stack.sort_key(Order::Standing, doc));
        let (rows, more) = page
            .cut(std::iter::once(Row { variants: 0, ..named }).chain(others.iter().map(|&doc| self.row(doc))), |row| {
                row
            });
        Ok(Listed { rows, more, total: others.len() + 1 })
    }

    /// Every distinct skill of this view, by name.
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        self.docs(Order::Name).map(|doc| self.row(doc))
    }

    /// Every skill of this view that `name` can mean, as a name, a folder's name or an id, closest first.
    pub fn called(&self, name: &str) -> Vec<Row<'a>> {
        let named = self.contained(|| Ok(query::namesakes(&self.selection, name))).unwrap_or_default();
        let by_id =
            query::find_id(&self.selection, name).filter(|&(doc, _)| named.iter().all(|named| named.doc != doc));
        let docs = named.iter().map(|named| named.doc).chain(by_id.map(|(doc, _)| doc));
        docs.map(|doc| self.row(doc)).collect()
    }

    /// The other skills of this view that have the name of `row`.
    pub fn namesakes(&self, row: &Row<'_>) -> Vec<Row<'a>> {
        let is_itself = |other: &Row<'_>| other.copies().any(|copy| copy.id() == row.id());
        let mut called = self.called(row.name());
        called.retain(|other| other.command().eq_ignore_ascii_case(&row.command()) && !is_itself(other));
        called
    }

    /// The keys of a skill's front matter, without the cost of loading it.
    pub fn frontmatter(&self, row: &Row<'_>) -> Result<FrontMatter> {
        Ok(row.entry()?.record.frontmatter)
    }

    fn docs(&self, order: Order) -> impl Iterator<Item = Doc> {
        self.stack().sorted(order, |doc| self.selection.includes(doc))
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("View").field("snapshot", self.snapshot).finish_non_exhaustive()
    }
}
