//! Stock tantivy's own way of indexing.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use rayon::prelude::*;
use serde::Deserialize;
use tantivy::indexer::NoMergePolicy;
use tantivy::schema::{STORED, STRING, Schema, TEXT};
use tantivy::{Index, IndexWriter, doc};

use crate::peers::{CATEGORY, FIELDS, Outcome};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Skill {
    name: String,
    description: String,
    body: String,
    id: String,
    category: Option<String>,
}

/// Indexes a tree of skills or a file of JSON Lines, merged to one segment. Bodies are not stored.
pub fn build(source: &Path, folder: &Path) -> Outcome<()> {
    let mut schema = Schema::builder();
    for (name, options) in [
        ("name", TEXT | STORED),
        ("description", TEXT | STORED),
        ("body", TEXT),
        ("path", STORED.into()),
        ("category", STRING),
    ] {
        schema.add_text_field(name, options);
    }
    fs::create_dir_all(folder)?;
    let index = Index::create_in_dir(folder, schema.build())?;
    let mut writer: IndexWriter = index.writer(1 << 30)?;
    writer.set_merge_policy(Box::new(NoMergePolicy));
    let [name, description, body, path] = FIELDS;
    let add = |skill: Skill| {
        let mut document =
            doc!(name => skill.name, description => skill.description, body => skill.body, path => skill.id);
        skill.category.inspect(|category| document.add_text(CATEGORY, category.to_lowercase()));
        Ok(writer.add_document(document).map(drop)?)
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
