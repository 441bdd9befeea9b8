//! One term, as the skills that the asker may see use it.

use skillfind_index_schema::{CommonTerm, Depth, Payload, Usage};
use tantivy::postings::{BlockSegmentPostings, TermInfo};

use super::Selection;
use crate::Result;
use crate::index::{Doc, Index, Layer, list_at};

#[derive(Clone)]
pub(super) struct Term {
    pub(super) text: String,
    pub(super) usage: Usage,
    /// For each layer of the stack, what it has of the term.
    in_layers: Vec<Option<InLayer>>,
}

#[derive(Clone)]
struct InLayer {
    strong: TermInfo,
    /// Only a common term has a weak list, or leaves anything unread.
    weak: Option<TermInfo>,
    heaviest_unread: [u32; 2],
}

impl Term {
    /// Nothing, if no skill that the asker may see has the term.
    pub(super) fn find(selection: &Selection<'_>, text: &str) -> Result<Option<Self>> {
        let (mut usage, mut in_layers) = (Usage::default(), Vec::new());
        for (number, layer) in selection.stack.layers().iter().enumerate() {
            let common = layer.index.common_terms.get(text);
            let Some(found) = InLayer::find(&layer.index, text, common)? else { continue };
            usage += found.usage(text, common, selection, layer)?;
            in_layers.resize(number, None);
            in_layers.push(Some(found));
        }
        Ok((usage.skills > 0).then(|| Self { text: text.to_owned(), usage, in_layers }))
    }

    /// The greatest weight that a search to `depth` leaves unread, or 0 if it leaves nothing.
    pub(super) fn heaviest_unread(&self, depth: Depth) -> u32 {
        self.in_layers.iter().flatten().map(|found| found.heaviest_unread(depth)).max().unwrap_or(0)
    }

    /// Calls `visit` with each of its lists in one layer, down to `depth`.
    #[inline]
    pub(super) fn for_each_list(
        &self,
        (number, index): (usize, &Index),
        depth: Depth,
        visit: impl FnMut(&TermInfo) -> Result<()>,
    ) -> Result<()> {
        match self.in_layers.get(number) {
            Some(Some(found)) => found.for_each_list(&self.text, index, depth, visit),
            _ => Ok(()),
        }
    }
}

impl InLayer {
    fn find(index: &Index, text: &str, common: Option<&CommonTerm>) -> Result<Option<Self>> {
        let Some(&CommonTerm { lists: [strong, weak], heaviest_unread, .. }) = common else {
            return Ok(index.list(text.as_bytes())?.map(|strong| Self { strong, weak: None, heaviest_unread: [0; 2] }));
        };
        let found = Self { strong: list_at(strong), weak: (weak.postings > 0).then(|| list_at(weak)), heaviest_unread };
        [&found.strong]
            .into_iter()
            .chain(&found.weak)
            .for_each(|list| index.prefetch_block(&mut list.postings_range.clone()));
        Ok(Some(found))
    }

    fn heaviest_unread(&self, depth: Depth) -> u32 {
        self.heaviest_unread.get(depth as usize).map_or(0, |&weight| weight.min(Payload::MAX_WEIGHT))
    }

    #[inline]
    fn for_each_list(
        &self,
        text: &str,
        index: &Index,
        depth: Depth,
        mut visit: impl FnMut(&TermInfo) -> Result<()>,
    ) -> Result<()> {
        visit(&self.strong)?;
        if let Some(weak) = self.weak.as_ref().filter(|_| depth >= Depth::Weak) {
            visit(weak)?;
        }
        if depth == Depth::Faint
            && self.heaviest_unread(Depth::Weak) > 0
            && let Some(faint) = index.list(&Depth::Faint.key(text.as_bytes()))?
        {
            visit(&faint)?;
        }
        Ok(())
    }

    /// A rare term's postings are counted. For a common one the index has the sums, from which the
    /// few withdrawn docs are taken off again.
    fn usage(
        &self,
        text: &str,
        common: Option<&CommonTerm>,
        selection: &Selection<'_>,
        layer: &Layer,
    ) -> Result<Usage> {
        /// Seeking one doc in a list costs about as much as reading this many in a row.
        const SEEK_COST: usize = 16;
        let (index, withdrawn) = (&*layer.index, selection.stack.withdrawn_in(layer));
        let mut usage = Usage::default();
        let Some(common) = common.filter(|_| withdrawn.len() * SEEK_COST < self.strong.doc_freq as usize) else {
            self.for_each_list(text, index, Depth::Faint, |list| {
                index.read_list(list, |doc, payload| {
                    if selection.may_see(layer.first + doc) {
                        usage += Usage::of(payload);
                    }
                })
            })?;
            return Ok(usage);
        };
        for (of_audiences, audiences) in common.usage.into_iter().zip(0..) {
            if selection.visibility.allows(audiences) {
                usage += of_audiences;
            }
        }
        let was_counted = |&doc: &Doc| selection.visibility.allows(index.stored_flags(doc - layer.first));
        let uncounted = || withdrawn.iter().copied().filter(was_counted).filter(|&doc| !selection.may_see(doc));
        if uncounted().next().is_some() {
            self.for_each_list(text, index, Depth::Faint, |list| {
                let mut postings = index.open_list(list)?;
                uncounted()
                    .filter_map(|doc| seek(&mut postings, doc - layer.first))
                    .for_each(|payload| usage -= Usage::of(payload));
                Ok(())
            })?;
        }
        Ok(usage)
    }
}

/// The payload of `doc`, if the list has it. Docs must be asked for in order.
#[inline]
pub(super) fn seek(postings: &mut BlockSegmentPostings, doc: Doc) -> Option<Payload> {
    let at = postings.seek(doc);
    (postings.docs().get(at) == Some(&doc)).then(|| Payload(postings.freq(at)))
}
