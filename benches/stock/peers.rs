//! Tantivy and nucleo as their own documentation sets them up.

use std::cmp::Reverse;
use std::path::Path;

use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32String};
use serde::Serialize;
use tantivy::collector::TopDocs;
use tantivy::query::{BooleanQuery, QueryParser, TermQuery};
use tantivy::schema::{Field, IndexRecordOption, Value};
use tantivy::{DocAddress, Index, ReloadPolicy, Searcher, TantivyDocument, Term};

pub type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

const PAGE: usize = 50;
pub const FIELDS: [Field; 4] =
    [Field::from_field_id(0), Field::from_field_id(1), Field::from_field_id(2), Field::from_field_id(3)];
pub const CATEGORY: Field = Field::from_field_id(4);

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub description: String,
    pub path: String,
}

/// A query with none of any engine's syntax in it.
pub fn plain_words(query: &str) -> String {
    query.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " ")
}

pub struct Stock {
    searcher: Searcher,
    parser: QueryParser,
}

impl Stock {
    pub fn open(folder: &Path) -> Outcome<Self> {
        let index = Index::open_in_dir(folder)?;
        let parser = QueryParser::for_index(&index, FIELDS[..3].to_vec());
        Ok(Self { searcher: index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher(), parser })
    }

    /// Lets a word of a name or description be `typos` away, or go on after what was typed.
    #[allow(dead_code, reason = "only the benchmark in process calls it")]
    pub fn fuzzy(mut self, typos: u8, may_go_on: bool) -> Self {
        FIELDS[..2].iter().for_each(|&field| self.parser.set_field_fuzzy(field, may_go_on, typos, true));
        self
    }

    pub fn ids(&self, query: &str, offset: usize, category: Option<&str>) -> Outcome<Vec<(f32, DocAddress)>> {
        let (mut query, _) = self.parser.parse_query_lenient(&plain_words(query));
        if let Some(category) = category {
            let filter = TermQuery::new(Term::from_field_text(CATEGORY, category), IndexRecordOption::Basic);
            query = Box::new(BooleanQuery::intersection(vec![query, Box::new(filter)]));
        }
        Ok(self.searcher.search(&query, &TopDocs::with_limit(PAGE).and_offset(offset).order_by_score())?)
    }

    pub fn rows(&self, query: &str, offset: usize, category: Option<&str>) -> Outcome<Vec<Row>> {
        self.ids(query, offset, category)?.into_iter().map(|(_, address)| self.row(address)).collect()
    }

    pub fn all_rows(&self) -> Outcome<Vec<Row>> {
        (0..self.searcher.num_docs() as u32).map(|doc| self.row(DocAddress::new(0, doc))).collect()
    }

    fn row(&self, address: DocAddress) -> Outcome<Row> {
        let stored: TantivyDocument = self.searcher.doc(address)?;
        let [name, description, _, path] =
            FIELDS.map(|field| stored.get_first(field).and_then(|value| value.as_str()).unwrap_or_default().to_owned());
        Ok(Row { name, description, path })
    }
}

/// Nucleo's matcher over every name, converted once.
pub struct Names<'a> {
    names: Vec<(Utf32String, &'a Row)>,
    matcher: Matcher,
}

impl<'a> Names<'a> {
    pub fn new(rows: &'a [Row]) -> Self {
        Self {
            names: rows.iter().map(|row| (row.name.as_str().into(), row)).collect(),
            matcher: Matcher::new(Config::DEFAULT),
        }
    }

    pub fn complete(&mut self, text: &str) -> Vec<&'a Row> {
        let pattern = Pattern::parse(text.trim_start_matches('/'), CaseMatching::Ignore, Normalization::Smart);
        let scores = self.names.iter().map(|(name, _)| pattern.score(name.slice(..), &mut self.matcher));
        let mut best: Vec<_> = scores.enumerate().filter_map(|(at, score)| Some((Reverse(score?), at))).collect();
        if best.len() > PAGE {
            best.select_nth_unstable(PAGE);
            best.truncate(PAGE);
        }
        best.sort_unstable();
        best.into_iter().map(|(_, at)| self.names[at].1).collect()
    }
}
