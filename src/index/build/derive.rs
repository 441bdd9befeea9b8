//! The second step of a build: everything that is worked out from the store.

use std::io;

use skillfind_index_schema::derived::section;
use skillfind_index_schema::store::{self, SourceSummary, Summary};

use super::invert::{Inverted, invert};
use super::{Arrangement, Builder, Intake, facets, keys, postings, rows, vectors};
use crate::index::reader::derivation;
use crate::index::{Curation, Index};
use crate::problem::count_skipped;
use crate::source::fingerprint;
use crate::store::{Store, WrittenStore, to_json};
use crate::{Error, Result};

/// What a build knows of its index as a whole.
#[derive(Default)]
pub(crate) struct Facts {
    pub(in crate::index) curation: Option<Curation>,
    pub(in crate::index) sources: Vec<SourceSummary>,
    pub(in crate::index) built_at: Option<u64>,
    pub(in crate::index) inputs_digest: u128,
}

/// Ends the store, derives the rest of the index from it, and opens the result.
pub(crate) fn finish(builder: Builder<'_>, mut intake: Intake, facts: Facts) -> Result<Index> {
    let Builder { store, settings, previous } = builder;
    let output = store.output.clone();
    let failure = Error::writing(output.path());
    let store = store.finish(&intake.blocks).map_err(&failure)?;
    let mut summary = Summary {
        compression: settings.compression,
        searches_bodies: settings.searches_bodies,
        built_at: facts.built_at,
        sources: facts.sources,
        skipped: count_skipped(&intake.problems),
        derivation: derivation(),
        inputs_digest: facts.inputs_digest,
        content_digest: 0,
    };
    let arrangement = if settings.is_cache {
        Arrangement::of_cache(&intake.listings)
    } else {
        Arrangement::of_marketplace(&intake.listings, &summary)
    };
    let previous = previous.map(|(index, _)| index);
    let rows_digest = derive(&store, &arrangement, intake.listings.len(), previous, settings.searches_bodies)?;
    summary.content_digest = fingerprint((rows_digest, &intake.problems, &intake.deleted, &facts.curation));

    intake.inputs.sort_unstable();
    let sections = [
        (section::INPUTS, bytemuck::cast_slice(&intake.inputs).to_vec()),
        (store::section::PROBLEMS, to_json(&intake.problems)),
        (store::section::DELETED, to_json(&intake.deleted)),
        (store::section::CURATION, to_json(&facts.curation)),
        (store::section::SUMMARY, to_json(&summary)),
    ];
    sections.iter().try_for_each(|(name, bytes)| output.section(name, bytes)).map_err(&failure)?;
    Index::new(Store::open(output.finish()?)?)
}

/// Writes the derived sections, and returns a hash of all that the rows and their skills say.
fn derive(
    store: &WrittenStore,
    arrangement: &Arrangement<'_>,
    entries: usize,
    previous: Option<&Index>,
    searches_bodies: bool,
) -> Result<u128> {
    let (output, docs) = (&store.output, &arrangement.docs);
    let failure = Error::writing(output.path());
    // The file is written from front to back, so of each pair of jobs only one may write to it.
    let (inverted, rows_digest) =
        rayon::join(|| invert(store, docs, previous, searches_bodies), || rows::write(store, arrangement, entries));
    let Inverted { postings, vectors } = inverted.map_err(&failure)?;
    let build_tables = || -> io::Result<Vec<(&str, Vec<u8>)>> {
        // These tables are made while the build's memory is at its peak, so what is done with is freed first.
        let by_topic = vectors::build(vectors);
        let facets = facets::build(docs);
        let keys = keys::build(docs, &facets.publishers)?;
        Ok(keys.into_iter().chain(facets.sections).chain(by_topic).collect())
    };
    let (written, tables) = rayon::join(|| postings::write(output, postings, docs), build_tables);
    written?;
    tables
        .and_then(|tables| tables.iter().try_for_each(|(name, bytes)| output.section(name, bytes)))
        .map_err(&failure)?;
    rows_digest.map_err(&failure)
}
