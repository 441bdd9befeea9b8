//! A page whose rows are made when another language reads them.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::{fmt, mem};

use crate::api::json::{Answer, write_value};
use crate::api::row::Summary;
use crate::api::rows::{Draft, ROW_BYTES, RowSource, Rows};

/// The answer to a method that has pages, with its rows apart from the rest.
pub struct Paged {
    rows: Rows<()>,
    rest: Vec<u8>,
}

impl Paged {
    /// Takes `answer` apart. `rows_of` says where its rows are.
    pub(super) fn of<Whole: Answer, Row>(mut answer: Whole, rows_of: fn(&mut Whole) -> &mut Rows<Row>) -> Self {
        let (rows, mut rest) = (mem::take(rows_of(&mut answer)).untyped(), Vec::new());
        answer.write_json(&mut rest);
        Self { rows, rest }
    }

    /// How many rows it has.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The JSON of the row at `index`.
    pub fn row(&self, index: usize) -> Option<Vec<u8>> {
        self.rows.json(index)
    }

    /// The JSON of the answer with its rows left out.
    pub fn without_rows(&self) -> &[u8] {
        &self.rest
    }

    /// The id of each row, for which no skill's row is made.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> {
        self.rows.drafts.iter().map(|draft| match self.rows.skill_of(draft) {
            Some((skill, _)) => skill.id().into(),
            None => {
                serde_json::from_slice::<Summary>(&self.rows.json_of(draft)).expect("every row has a summary").id.into()
            }
        })
    }

    /// The score of each row, likewise. Only a search has any.
    pub fn scores(&self) -> impl Iterator<Item = f64> {
        self.short_scores().map(as_written)
    }

    fn short_scores(&self) -> impl Iterator<Item = f32> {
        self.rows.drafts.iter().map(|draft| draft.score).filter(|score| !score.is_nan())
    }

    /// What its rows are made from.
    pub fn source(&self) -> &RowSource {
        self.rows.source.as_ref().expect("the page was answered in this process")
    }

    /// All of it as bytes, for a language that would not free a `Paged` soon enough.
    ///
    /// Four lines of JSON have the number of rows, [`Paged::without_rows`], the ids and the scores.
    /// The bytes after them are for [`RowSource::rows`].
    pub fn to_bytes(&self) -> Vec<u8> {
        const USUAL_BYTES_A_ROW: usize = 160;
        let mut out = Vec::with_capacity(self.rest.len() + self.rows.json.len() + self.row_count() * USUAL_BYTES_A_ROW);
        write_value(&self.row_count(), &mut out);
        out.push(b'\n');
        out.extend_from_slice(&self.rest);
        push_array_line(&mut out, self.ids(), |id, out| json_escape_simd::escape_into(&id, out));
        push_array_line(&mut out, self.short_scores(), |score, out| write_value(&score, out));
        out.push(b'\n');
        out.extend_from_slice(bytemuck::cast_slice(&self.rows.drafts));
        out.extend_from_slice(&self.rows.json);
        out
    }
}

impl fmt::Debug for Paged {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Paged").field("rows", &self.row_count()).finish_non_exhaustive()
    }
}

impl RowSource {
    /// A line of JSON for each of the `count` rows of a page that has this source, from the end of its
    /// [`Paged::to_bytes`].
    ///
    /// # Panics
    ///
    /// It may, if the bytes are any others.
    pub fn rows(&self, count: usize, bytes: &[u8]) -> Vec<u8> {
        let (drafts, json) = bytes.split_at(count * size_of::<Draft>());
        let (drafts, json) = (bytemuck::pod_collect_to_vec(drafts), json.to_vec());
        let rows = Rows::<()> { drafts, json, source: Some(self.clone()), row: PhantomData };
        let mut out = Vec::with_capacity(count * ROW_BYTES);
        for draft in rows.drafts_to_write() {
            rows.write_row(draft, &mut out);
            out.push(b'\n');
        }
        out
    }
}

/// What a reader of JSON makes of a score, which is written with the fewest decimals that tell it from its neighbours.
/// A page's scores must equal its rows' own, and writing and reading each would take a tenth as long as the search.
fn as_written(score: f32) -> f64 {
    /// Doubles of this size have no fractions, so adding it to a smaller one rounds that.
    const ROUNDER: f64 = (1u64 << 52) as f64;
    /// Each of these powers of ten is exact.
    const MOST_DECIMALS: usize = 22;
    let scales = std::iter::successors(Some(1.0), |scale| Some(scale * 10.0)).take(MOST_DECIMALS + 1);
    let mut rounded = scales.map(|scale| (f64::from(score) * scale + ROUNDER - ROUNDER) / scale);
    rounded.find(|&rounded| rounded as f32 == score).unwrap_or(score.into())
}

fn push_array_line<T>(out: &mut Vec<u8>, items: impl Iterator<Item = T>, write: impl Fn(T, &mut Vec<u8>)) {
    out.extend_from_slice(b"\n[");
    for (place, item) in items.enumerate() {
        if place > 0 {
            out.push(b',');
        }
        write(item, out);
    }
    out.push(b']');
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::api::binding::Binding;

    fn read(line: &[u8]) -> Value {
        serde_json::from_slice(line).unwrap()
    }

    #[test]
    fn a_score_is_the_number_that_its_json_reads_as() {
        let mut rng = fastrand::Rng::with_seed(28);
        let random = (0..20_000).map(|_| f32::from_bits(rng.u32(1e-9f32.to_bits()..1e6f32.to_bits())));
        for score in random.chain((-30..20).map(|power| 2f32.powi(power))).chain([0.0, 0.1, 7.0]) {
            assert_eq!(Some(super::as_written(score)), read(&serde_json::to_vec(&score).unwrap()).as_f64());
        }
    }

    #[test]
    fn the_parts_of_a_page_agree_with_the_whole_answer() {
        let home = tempfile::tempdir().unwrap();
        let opening = json!({ "root": [concat!(env!("CARGO_MANIFEST_DIR"), "/corpus")], "home": home.path() });
        let skills = Binding::open(&opening.to_string()).unwrap();
        skills.call("register", r#"{"commands": [{"name": "clear"}]}"#).unwrap();
        for (method, parameters) in [
            ("search", r#"{"query": "failing tests"}"#),
            ("search", r#"{"query": "git commit", "lines": true, "highlight": true, "explain": true}"#),
            ("search", r#"{"query": "zzqxv"}"#),
            ("list", r#"{"offset": 3, "limit": 7}"#),
            ("complete", r#"{"text": "/c"}"#),
        ] {
            let mut whole = read(skills.call(method, parameters).unwrap().as_bytes());
            let rows = std::mem::take(whole["results"].as_array_mut().unwrap());
            let column = |key: &str| Value::from_iter(rows.iter().filter_map(|row| row.get(key).cloned()));
            let paged = skills.page(method, parameters).unwrap();
            assert_eq!(Value::from_iter(paged.ids()), column("id"));
            assert_eq!(Value::from_iter(paged.scores()), column("score"));

            let bytes = paged.to_bytes();
            let parts: Vec<_> = bytes.splitn(5, |&byte| byte == b'\n').collect();
            let head: Vec<_> = parts[..4].iter().map(|line| read(line)).collect();
            assert_eq!(head, [json!(rows.len()), whole, column("id"), column("score")]);
            let lines = paged.source().rows(rows.len(), parts[4]);
            assert_eq!(lines.split_inclusive(|&byte| byte == b'\n').map(read).collect::<Vec<_>>(), rows);
        }
    }
}
