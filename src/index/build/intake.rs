//! The first step of a build: skills go into the store, and each leaves a [`Listing`] in memory.

use std::hash::Hash;

use rayon::prelude::*;
use skillfind_index_schema::derived::InputEntry;
use skillfind_index_schema::store::{Block, Compression, Entry};

use super::listing::{BodyFacts, Listing, PluginPrefix};
use crate::index::Index;
use crate::source::{Content, Reading, WholeSkill, fingerprint};
use crate::store::{BlockWriter, EntryReader, Output, Store, StoreWriter, to_json};
use crate::{Error, Problem, Result};

/// Inputs that one thread reads at a go. It is a whole number of the store's blocks.
const BATCH_INPUTS: usize = 32;
/// Batches that are read before their results are gathered, which bounds the memory that those take.
const BATCHES_AT_ONCE: usize = 512;

/// Changes whenever `input` does, and with each release, which may read it otherwise.
pub(crate) fn reading_of(input: impl Hash) -> u128 {
    fingerprint((input, env!("CARGO_PKG_VERSION")))
}

/// What kind of index to write.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Settings {
    pub(super) compression: Compression,
    pub(super) searches_bodies: bool,
    /// In a cache each skill is a doc of its own, since settings decide anew which are copies.
    pub(super) is_cache: bool,
}

impl Settings {
    pub(crate) const CACHE: Self = Self { compression: Compression::Lz4, searches_bodies: true, is_cache: true };

    pub(crate) fn stand_alone(searches_bodies: bool) -> Self {
        Self { compression: Compression::Zstd, searches_bodies, is_cache: false }
    }
}

/// What some inputs held. Entries and problems are numbered from the first of these inputs.
#[derive(Default)]
pub(crate) struct Intake {
    /// One for each entry of the store.
    pub(in crate::index) listings: Vec<Listing>,
    pub(in crate::index) problems: Vec<Problem>,
    /// The ids to hide in the indexes below.
    pub(in crate::index) deleted: Vec<String>,
    pub(super) inputs: Vec<InputEntry>,
    pub(super) blocks: Vec<Block>,
    /// How many skills and records were parsed, not copied.
    pub(crate) read: u64,
}

impl Intake {
    pub(in crate::index) fn append(&mut self, mut later: Self) {
        let (entries, problems) = (self.listings.len() as u32, self.problems.len() as u32);
        later.listings.iter_mut().for_each(|listing| listing.row.entry += entries);
        later.blocks.iter_mut().for_each(|block| block.first += entries);
        for input in &mut later.inputs {
            input.entries = input.entries.map(|number| number + entries);
            input.problems = input.problems.map(|number| number + problems);
        }
        self.listings.append(&mut later.listings);
        self.problems.append(&mut later.problems);
        self.deleted.append(&mut later.deleted);
        self.inputs.append(&mut later.inputs);
        self.blocks.append(&mut later.blocks);
        self.read += later.read;
    }
}

/// An index whose store is being filled.
pub(crate) struct Builder<'a> {
    pub(super) store: StoreWriter,
    pub(super) settings: Settings,
    /// An index from which to copy what has not changed, and its problems.
    pub(super) previous: Option<(&'a Index, Vec<Problem>)>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(output: Output, settings: Settings, previous: Option<&'a Index>) -> Result<Self> {
        let is_alike = |index: &&Index| {
            let summary = &index.store.summary;
            summary.compression == settings.compression && summary.searches_bodies == settings.searches_bodies
        };
        let previous = match previous.filter(is_alike) {
            Some(index) => Some((index, index.store.problems()?)),
            None => None,
        };
        Ok(Self { store: StoreWriter::new(output, settings.compression), settings, previous })
    }

    /// Calls `read` for each of `inputs`, on all cores. The result is in the order of the inputs.
    pub(crate) fn read_all<'s, T: Sync>(
        &'s self,
        inputs: &[T],
        read: impl Fn(&mut Batch<'s>, &T) -> Result<()> + Sync,
    ) -> Result<Intake> {
        let read_batch = |inputs: &[T]| {
            let mut batch =
                Batch { builder: self, blocks: BlockWriter::default(), entries: None, intake: Intake::default() };
            inputs.iter().try_for_each(|input| read(&mut batch, input))?;
            batch.finish()
        };
        if inputs.len() <= 1 {
            return read_batch(inputs);
        }
        let mut all = Intake::default();
        for inputs in inputs.chunks(BATCH_INPUTS * BATCHES_AT_ONCE) {
            // A few large archives should not fall to one thread.
            let size = if inputs.len() < BATCH_INPUTS { 1 } else { BATCH_INPUTS };
            let intakes: Vec<_> = inputs.par_chunks(size).with_max_len(1).map(read_batch).collect::<Result<_>>()?;
            intakes.into_iter().for_each(|intake| all.append(intake));
        }
        Ok(all)
    }
}

/// Some consecutive inputs, while one thread reads them.
pub(crate) struct Batch<'a> {
    builder: &'a Builder<'a>,
    blocks: BlockWriter,
    /// Reads the store that entries are copied from.
    entries: Option<EntryReader<'a>>,
    intake: Intake,
}

impl<'a> Batch<'a> {
    /// Adds one input, and returns its problems. `read` is called only if the previous index lacks it.
    pub(crate) fn add(
        &mut self,
        fingerprint: u128,
        read: impl FnOnce(&mut dyn FnMut(Reading) -> Result<()>) -> Result<()>,
    ) -> Result<&mut [Problem]> {
        let Intake { listings, problems, deleted, .. } = &self.intake;
        let (first_entry, first_problem, deletions) = (listings.len(), problems.len(), deleted.len());
        let previous = self.builder.previous.as_ref();
        match previous.and_then(|(index, problems)| Some((*index, problems, index.input(fingerprint)?))) {
            Some((index, problems, input)) => self.copy_input(index, problems, input)?,
            None => read(&mut |reading| self.take(reading))?,
        }
        let Intake { listings, problems, deleted, inputs, .. } = &mut self.intake;
        // A deletion leaves no entry to copy, so its line is read each time.
        if deleted.len() == deletions {
            inputs.push(InputEntry {
                fingerprint: bytemuck::cast(fingerprint),
                entries: [first_entry as u32, listings.len() as u32],
                problems: [first_problem as u32, problems.len() as u32],
            });
        }
        Ok(&mut problems[first_problem..])
    }

    /// How many skills have been added.
    pub(in crate::index) fn skill_count(&self) -> usize {
        self.intake.listings.len()
    }

    fn take(&mut self, reading: Reading) -> Result<()> {
        self.intake.read += 1;
        match reading {
            Ok(Content::Skill(skill)) => self.keep(*skill)?,
            Ok(Content::Deletion { id }) => self.intake.deleted.push(id),
            Err(refusal) => self.intake.problems.push(refusal),
        }
        Ok(())
    }

    /// Adds a skill that has been read.
    pub(super) fn keep(&mut self, mut skill: WholeSkill) -> Result<()> {
        self.intake.problems.append(&mut skill.repairs);
        let store = &self.builder.store;
        let (entry, body) = store.keep(skill).map_err(Error::writing(store.output.path()))?;
        let facts = self.examine(&entry, &body);
        self.list(&entry, &to_json(&entry), facts)
    }

    fn copy_input(&mut self, index: &'a Index, problems: &[Problem], input: &InputEntry) -> Result<()> {
        let [first, end] = input.problems.map(|number| number as usize);
        let problems = problems.get(first..end).ok_or_else(|| index.damaged("a stored problem is missing"))?;
        self.intake.problems.extend_from_slice(problems);
        for number in input.entries[0]..input.entries[1] {
            let doc = index.row_of_entry(number).map(|row| index.rows.entry(row).doc);
            self.copy(&index.store, number, doc.map(|doc| BodyFacts::stored_in(index, doc)))?;
        }
        Ok(())
    }

    /// Adds an entry of another store.
    pub(super) fn copy_entry(&mut self, store: &'a Store, number: u32) -> Result<()> {
        self.copy(store, number, None)
    }

    fn copy(&mut self, store: &'a Store, number: u32, facts: Option<BodyFacts>) -> Result<()> {
        let line = self.entries.get_or_insert_with(|| store.entries()).line(number)?.to_vec();
        let entry: Entry = serde_json::from_slice(&line).map_err(|reason| store.damaged(reason))?;
        self.builder.store.copy_blobs(&entry, store)?;
        let facts = match facts {
            Some(facts) => facts,
            None => self.examine(&entry, &store.text(store.place_of(entry.body)?)?),
        };
        self.list(&entry, &line, facts)
    }

    fn examine(&self, entry: &Entry, body: &str) -> BodyFacts {
        if self.builder.settings.is_cache { BodyFacts::of_own_skill(entry, body) } else { BodyFacts::of(entry, body) }
    }

    fn list(&mut self, entry: &Entry, line: &[u8], facts: BodyFacts) -> Result<()> {
        let Builder { store, settings, .. } = self.builder;
        let prefix = if settings.is_cache { PluginPrefix::Shown } else { PluginPrefix::Hidden };
        let mut listing = Listing::new(entry, facts, prefix);
        listing.row.entry = self.blocks.add(store, line).map_err(Error::writing(store.output.path()))?;
        self.intake.listings.push(listing);
        Ok(())
    }

    fn finish(self) -> Result<Intake> {
        let store = &self.builder.store;
        Ok(Intake { blocks: self.blocks.finish(store).map_err(Error::writing(store.output.path()))?, ..self.intake })
    }
}
