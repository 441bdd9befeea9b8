//! Times skillfind beside the strongest engines for the same jobs, and scores their rankings.
//!
//! `docs/performance.md` has the method and the figures.

mod labels;
mod seekstorm_peer;
#[path = "../../../speed/timing.rs"]
#[allow(dead_code, reason = "the main benchmark uses the rest")]
mod timing;
mod tuned_tantivy;

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Parser;
use labels::QuerySet;
use seekstorm_peer::SeekStorm;
use skillfind::{Engine, Environment, Filter, IndexOptions, Page, Record, Skills, Snapshot, Source};
use timing::{compare, side};
use tuned_tantivy::TunedTantivy;

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

const PAGE: usize = 50;

#[derive(Parser)]
struct Options {
    /// A folder of skills
    skills: PathBuf,
    /// Files of JSON Lines, each with a `query` and the paths that are `relevant` to it
    #[arg(required = true)]
    queries: Vec<PathBuf>,
}

/// An engine that is given records, and answers with their places in that list.
trait Peer {
    fn search(&self, query: &str) -> Outcome<Vec<usize>>;
}

/// What a peer indexes. Repeating a text in one field boosts it at no cost to a search.
fn boosted_text(Record { name, description, body, .. }: &Record) -> String {
    const NAME_REPEATS: usize = 16;
    const DESCRIPTION_REPEATS: usize = 8;
    format!("{name}\n").repeat(NAME_REPEATS) + &format!("{description}\n").repeat(DESCRIPTION_REPEATS) + body
}

fn main() -> Outcome<()> {
    let options = Options::parse();
    let sets = options.queries.iter().map(|file| QuerySet::read(file)).collect::<Outcome<Vec<_>>>()?;
    let scratch = tempfile::tempdir()?;
    let folder = |name: &str| scratch.path().join(name);

    println!("| Engine | Build | Size | nDCG@10 |\n|---|--:|--:|--:|");
    let started = Instant::now();
    let snapshot = build_ours(&options.skills, &folder("skillfind"))?;
    print_build("skillfind", started, &folder("skillfind"))?;
    // Labels name single files, so the rows that are scored must not be grouped.
    let ungrouped = snapshot.view(Filter { ungrouped: true, ..Filter::default() });
    print_score(&sets, |query| {
        let hits = ungrouped.search(query, Page::first(10))?.hits;
        Ok(hits.iter().map(|hit| hit.row.id().to_owned()).collect())
    })?;

    let records = ungrouped.export().collect::<Result<Vec<_>, _>>()?;
    type Build = fn(&[Record], &Path) -> Outcome<Box<dyn Peer>>;
    let builds: [(&str, Build); _] = [
        ("tuned tantivy", |records, folder| Ok(Box::new(TunedTantivy::build(records, folder)?))),
        ("SeekStorm", |records, folder| Ok(Box::new(SeekStorm::build(records, folder)?))),
    ];
    let mut peers = Vec::new();
    for (name, build) in builds {
        let started = Instant::now();
        let peer = build(&records, &folder(name))?;
        print_build(name, started, &folder(name))?;
        print_score(&sets, |query| Ok(peer.search(query)?.into_iter().map(|at| records[at].id.clone()).collect()))?;
        peers.push((name, peer));
    }

    timing::print_header(records.len());
    compare_searches(&snapshot, &peers, &records, &sets)?;
    compare_completion(&snapshot, &records)
}

fn build_ours(skills: &Path, folder: &Path) -> Outcome<std::sync::Arc<Snapshot>> {
    let home = folder.with_file_name("home");
    let options = IndexOptions { cache_home: Some(home.join(".cache")), ..IndexOptions::default() };
    skillfind::build_index(&[Source::from(skills)], folder, &options)?;
    let (skills, environment) = (Skills::Index(folder.to_owned()), Environment::isolated(home));
    Ok(Engine::open(skillfind::Options { skills, environment, ..Default::default() })?.snapshot())
}

fn print_build(engine: &str, started: Instant, folder: &Path) -> Outcome<()> {
    let seconds = started.elapsed().as_secs_f64();
    print!("| {engine} | {seconds:.2} s | {:.1} MiB ", size_of_files(folder)? as f64 / f64::from(1 << 20));
    Ok(())
}

fn size_of_files(path: &Path) -> Outcome<u64> {
    if path.is_file() {
        return Ok(path.metadata()?.len());
    }
    path.read_dir()?.map(|entry| size_of_files(&entry?.path())).sum()
}

fn print_score(sets: &[QuerySet], ids: impl Fn(&str) -> Outcome<Vec<String>>) -> Outcome<()> {
    let sum = sets.iter().map(|set| set.score(&ids)).sum::<Outcome<f64>>()?;
    println!("| {:.1} |", sum / sets.len() as f64);
    Ok(())
}

/// Every side ends with each row's name and description at hand. The peers take theirs from memory.
fn compare_searches(
    snapshot: &Snapshot,
    peers: &[(&str, Box<dyn Peer>)],
    records: &[Record],
    sets: &[QuerySet],
) -> Outcome<()> {
    for (job, words) in [("keywords", 1..5), ("sentences", 10..60)] {
        let queries = sets.iter().flat_map(QuerySet::queries);
        let queries: Vec<_> = queries.filter(|query| words.contains(&query.split_whitespace().count())).collect();
        let mut sides = vec![side("", |query: &&str| {
            let results = snapshot.view(Filter::default()).search(query, Page::first(PAGE))?;
            Ok(results.hits.iter().map(|hit| hit.row.name().len() + hit.row.description().len()).sum())
        })];
        for (name, peer) in peers {
            sides.push(side(name, |query: &&str| {
                Ok(peer.search(query)?.into_iter().map(|at| text_length(&records[at])).sum())
            }));
        }
        compare(job, "library", &queries, sides)?;
    }
    Ok(())
}

/// The first one to six keystrokes of names from all over the collection.
fn compare_completion(snapshot: &Snapshot, records: &[Record]) -> Outcome<()> {
    let names: Vec<_> = records.iter().map(|record| record.name.as_str()).collect();
    let sample = || names.iter().step_by(names.len().div_ceil(400));
    let keystrokes: Vec<String> =
        (1..=6).flat_map(|typed| sample().map(move |name| name.chars().take(typed).collect())).collect();
    let ours = side("", |typed: &String| {
        let popup = snapshot.view(Filter::default()).complete(typed, Page::first(PAGE))?;
        Ok(popup.rows.iter().map(|row| row.insert.len() + row.item.description().len()).sum())
    });
    let mut matcher = frizbee::Matcher::new("", &frizbee::Config::default());
    let theirs = side("frizbee", |typed: &String| {
        matcher.set_pattern(typed.as_str());
        let matches = matcher.match_list(&names);
        Ok(matches.iter().take(PAGE).map(|found| text_length(&records[found.index as usize])).sum())
    });
    compare("complete", "library", &keystrokes, vec![ours, theirs])
}

fn text_length(record: &Record) -> usize {
    record.name.len() + record.description.len()
}
