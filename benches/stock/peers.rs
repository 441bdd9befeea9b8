//! Tantivy and nucleo as their own documentation sets them up.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32String};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tantivy::collector::TopDocs;
use tantivy::indexer::NoMergePolicy;
use tantivy::query::QueryParser;
use tantivy::schema::{Field, STORED, Schema, TEXT, Value};
use tantivy::{DocAddress, Index, IndexWriter, ReloadPolicy, Searcher, TantivyDocument, doc};

pub type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

const PAGE: usize = 50;
const FIELDS: [Field; 4] =
    [Field::from_field_id(0), Field::from_field_id(1), Field::from_field_id(2), Field::from_field_id(3)];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Skill {
    name: String,
    description: String,
    body: String,
    id: String,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub description: String,
    pub path: String,
}

/// Indexes a tree of skills or a file of JSON Lines, merged to one segment. Bodies are not stored.
pub fn build(source: &Path, folder: &Path) -> Outcome<()> {
    let mut schema = Schema::builder();
    for (name, options) in
        [("name", TEXT | STORED), ("description", TEXT | STORED), ("body", TEXT), ("path", STORED.into())]
    {
        schema.add_text_field(name, options);
    }
    fs::create_dir_all(folder)?;
    let index = Index::create_in_dir(folder, schema.build())?;
    let mut writer: IndexWriter = index.writer(1 << 30)?;
    writer.set_merge_policy(Box::new(NoMergePolicy));
    let [name, description, body, path] = FIELDS;
    let add = |skill: Skill| {
        Ok(writer
            .add_document(
                doc!(name => skill.name, description => skill.description, body => skill.body, path => skill.id),
            )
            .map(drop)?)
    };
    if source.is_dir() {
        walk(source, source, &add)?;
    } else {
        BufReader::new(File::open(source)?).lines().try_for_each(|line| add(serde_json::from_str(&line?)?))?;
    }
    writer.commit()?;
    let segments = index.searchable_segment_ids()?;
    if segments.len() > 1 {
        writer.merge(&segments).wait()?;
    }
    Ok(writer.wait_merging_threads()?)
}

fn walk(root: &Path, folder: &Path, add: &(impl Fn(Skill) -> Outcome<()> + Sync)) -> Outcome<()> {
    fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?.par_iter().try_for_each(|entry| {
        if entry.file_type()?.is_dir() {
            return walk(root, &entry.path(), add);
        } else if !entry.file_name().eq_ignore_ascii_case("SKILL.md") {
            return Ok(());
        }
        let text = fs::read_to_string(entry.path()).unwrap_or_default();
        let (front, body) = text.strip_prefix("---").and_then(|rest| rest.split_once("\n---")).unwrap_or(("", &text));
        let mut skill: Skill = serde_yaml::from_str(front).unwrap_or_default();
        if skill.name.is_empty() {
            skill.name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        }
        add(Skill {
            body: body.to_owned(),
            id: entry.path().strip_prefix(root)?.to_string_lossy().into_owned(),
            ..skill
        })
    })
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
    pub fn open(folder: &Path, forgives_typos: bool) -> Outcome<Self> {
        let index = Index::open_in_dir(folder)?;
        let mut parser = QueryParser::for_index(&index, FIELDS[..3].to_vec());
        FIELDS[..2].iter().filter(|_| forgives_typos).for_each(|&field| parser.set_field_fuzzy(field, false, 1, true));
        Ok(Self { searcher: index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?.searcher(), parser })
    }

    pub fn ids(&self, query: &str, offset: usize) -> Outcome<Vec<(f32, DocAddress)>> {
        let (query, _) = self.parser.parse_query_lenient(&plain_words(query));
        Ok(self.searcher.search(&query, &TopDocs::with_limit(PAGE).and_offset(offset).order_by_score())?)
    }

    pub fn rows(&self, query: &str, offset: usize) -> Outcome<Vec<Row>> {
        self.ids(query, offset)?.into_iter().map(|(_, address)| self.row(address)).collect()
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
