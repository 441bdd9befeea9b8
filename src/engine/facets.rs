//! Counts by source, category and tag.

use skillfind_index_schema::{FacetKind, section};

use super::View;
use super::view::check_length;
use crate::index::Doc;
use crate::query::{self, Plan};
use crate::{Result, limits};

/// How many skills have each value: the 50 commonest of each kind, commonest first.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct FacetCounts {
    /// How many skills were counted.
    pub total: usize,
    /// By the label of their source.
    pub source: Vec<(String, usize)>,
    /// By category, in lower case.
    pub category: Vec<(String, usize)>,
    /// By tag, in lower case.
    pub tag: Vec<(String, usize)>,
}

impl View<'_> {
    /// Counts the skills that match `query`, or all of them, by source, category and tag.
    pub fn facets(&self, query: Option<&str>) -> Result<FacetCounts> {
        let index = self.index();
        let (names, of_docs) = (index.jagged::<u8>(section::FACETS), index.jagged::<u32>(section::DOC_FACETS));
        let (mut counts, mut total) = (vec![0; names.count()], 0);
        let count = |doc: Doc| {
            total += 1;
            of_docs
                .get(doc as usize)
                .iter()
                .for_each(|&facet| _ = counts.get_mut(facet as usize).map(|count| *count += 1));
        };
        match query {
            Some(query) => {
                check_length(query)?;
                query::for_each_match(index, &self.sieve, &Plan::new(index, &self.sieve, query)?, query, count)?;
            }
            None => (0..index.flags().len() as Doc).filter(|&doc| self.sieve.admits(doc)).for_each(count),
        }
        let mut used: Vec<_> = counts.into_iter().enumerate().filter(|(_, count)| *count > 0).collect();
        used.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let commonest = |kind: FacetKind| {
            let of_kind =
                used.iter().filter_map(|&(facet, count)| Some((names.get(facet).strip_prefix(&[kind as u8])?, count)));
            of_kind
                .take(limits::PAGE)
                .map(|(name, count)| (String::from_utf8_lossy(name).into_owned(), count))
                .collect()
        };
        Ok(FacetCounts {
            total,
            source: commonest(FacetKind::Source),
            category: commonest(FacetKind::Category),
            tag: commonest(FacetKind::Tag),
        })
    }
}
