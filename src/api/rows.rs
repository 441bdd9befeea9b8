//! The rows of an answer, which are made only when they are read or written out.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::ceiling::Caller;
use super::json::{Object, write_value};
use super::row_writer::write_summary;
use crate::Snapshot;
use crate::index::RowKey;

/// Room for a typical row's JSON, so that a page is seldom moved while it is written.
pub(super) const ROW_BYTES: usize = 768;

/// The rows of one page. A row is made only when it is read, from the skills as they were when it was asked for.
#[derive(Clone)]
pub struct Rows<Row> {
    pub(super) drafts: Vec<Draft>,
    /// The objects that the drafts point into.
    pub(super) json: Vec<u8>,
    /// Rows that came from elsewhere have none.
    pub(super) source: Option<RowSource>,
    pub(super) row: PhantomData<fn() -> Row>,
}

/// The skills that the rows of a page are made from, and who they are for.
#[derive(Clone, Debug)]
pub struct RowSource {
    pub(super) snapshot: Arc<Snapshot>,
    pub(super) caller: Caller,
}

impl PartialEq for RowSource {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.snapshot, &other.snapshot) && self.caller == other.caller
    }
}

/// A row that has not been made yet.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Draft {
    /// The skill whose summary starts the row, or [`RowKey::NONE`].
    skill: RowKey,
    /// NaN, unless the row is a hit.
    pub(super) score: f32,
    /// Where a JSON object with the row's other keys starts and ends.
    other_keys: [u32; 2],
}

impl<Row> Rows<Row> {
    pub(super) fn of(source: &RowSource, rows: usize) -> Self {
        Self {
            drafts: Vec::with_capacity(rows),
            json: Vec::with_capacity(2 * rows),
            source: Some(source.clone()),
            row: PhantomData,
        }
    }

    /// Adds a skill of the source. `write` must add the very keys that serde gives a `Row` after the score.
    #[inline(always)]
    pub(super) fn push_skill(
        &mut self,
        skill: &crate::Row<'_>,
        score: Option<f32>,
        write: impl FnOnce(&mut Object<'_>),
    ) {
        self.push_draft(skill.key(), score, |json| write(&mut Object::new(json)));
    }

    /// Adds a row that has been made already.
    pub(super) fn push(&mut self, row: &impl Serialize) {
        self.push_draft(RowKey::NONE, None, |json| write_value(row, json));
    }

    #[inline(always)]
    fn push_draft(&mut self, skill: RowKey, score: Option<f32>, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.json.len() as u32;
        write(&mut self.json);
        self.drafts.push(Draft {
            skill,
            score: score.unwrap_or(f32::NAN),
            other_keys: [start, self.json.len() as u32],
        });
    }

    /// Appends the rows as a JSON array.
    pub(super) fn write_json(&self, out: &mut Vec<u8>) {
        // The keys that follow the rows then fit too.
        out.reserve((self.len() + 1) * ROW_BYTES);
        out.push(b'[');
        for (place, draft) in self.drafts_to_write().enumerate() {
            if place > 0 {
                out.push(b',');
            }
            self.write_row(draft, out);
        }
        out.push(b']');
    }

    /// The drafts in turn. The text of later ones is fetched from memory while earlier ones are written.
    pub(super) fn drafts_to_write(&self) -> impl Iterator<Item = &Draft> {
        const AHEAD: usize = 6;
        let prefetch = |place: usize| {
            if let (Some(source), Some(draft)) = (&self.source, self.drafts.get(place))
                && draft.skill != RowKey::NONE
            {
                source.snapshot.prefetch_row(draft.skill);
            }
        };
        (0..AHEAD).for_each(prefetch);
        self.drafts.iter().zip(AHEAD..).map(move |(draft, later)| {
            prefetch(later);
            draft
        })
    }

    #[inline]
    pub(super) fn write_row(&self, draft: &Draft, out: &mut Vec<u8>) {
        let mut object = Object::new(out);
        if let Some((skill, caller)) = self.skill_of(draft) {
            write_summary(&mut object, &skill, caller);
        }
        object.optional_value("score", Some(draft.score).filter(|score| !score.is_nan()));
        object.keys_of(&self.json[draft.other_keys[0] as usize..draft.other_keys[1] as usize]);
    }

    #[inline]
    pub(super) fn skill_of(&self, draft: &Draft) -> Option<(crate::Row<'_>, Caller)> {
        let source = self.source.as_ref().filter(|_| draft.skill != RowKey::NONE)?;
        Some((source.snapshot.row(draft.skill), source.caller))
    }

    pub(super) fn json_of(&self, draft: &Draft) -> Vec<u8> {
        let mut json = Vec::with_capacity(ROW_BYTES);
        self.write_row(draft, &mut json);
        json
    }

    /// The same rows, for a reader of their JSON alone.
    pub(super) fn untyped(self) -> Rows<()> {
        Rows { drafts: self.drafts, json: self.json, source: self.source, row: PhantomData }
    }

    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.drafts.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.drafts.is_empty()
    }

    /// The JSON object of the row at `index`, for a caller that makes rows of its own.
    pub fn json(&self, index: usize) -> Option<Vec<u8>> {
        self.drafts.get(index).map(|draft| self.json_of(draft))
    }
}

impl<Row: DeserializeOwned> Rows<Row> {
    /// Makes the row at `index`.
    pub fn get(&self, index: usize) -> Option<Row> {
        self.json(index).as_deref().map(read)
    }

    /// Makes each row in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Row> {
        self.drafts.iter().map(|draft| read(&self.json_of(draft)))
    }
}

fn read<Row: DeserializeOwned>(json: &[u8]) -> Row {
    serde_json::from_slice(json).expect("the text was written from such a row")
}

impl<Row> PartialEq for Rows<Row> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && (0..self.len()).all(|index| self.json(index) == other.json(index))
    }
}

impl<Row> Default for Rows<Row> {
    fn default() -> Self {
        Self { drafts: Vec::new(), json: Vec::new(), source: None, row: PhantomData }
    }
}

impl<Row: Serialize> FromIterator<Row> for Rows<Row> {
    fn from_iter<Source: IntoIterator<Item = Row>>(source: Source) -> Self {
        let mut rows = Self::default();
        source.into_iter().for_each(|row| rows.push(&row));
        rows
    }
}

impl<Row: Serialize + DeserializeOwned> Serialize for Rows<Row> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de, Row: Serialize + Deserialize<'de>> Deserialize<'de> for Rows<Row> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<Row>::deserialize(deserializer).map(Self::from_iter)
    }
}

impl<Row: fmt::Debug + DeserializeOwned> fmt::Debug for Rows<Row> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}
