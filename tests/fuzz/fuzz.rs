//! The parsers that this project wrote, under libFuzzer. `scripts/fuzz.sh` runs it.

#![no_main]

use std::sync::LazyLock;

use skillfind::{Builtin, Engine, Environment, Filter, Host, IndexOptions, Options, Page, SkillFile, Skills};

fn open(roots: &[&str], host: Host, builtins: Vec<Builtin>) -> Engine {
    // A home that is a file has no cache, so every index stays in memory.
    let environment = Environment::isolated(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"));
    let skills = Skills::Roots(roots.iter().map(Into::into).collect());
    Engine::open(Options { skills, host, builtins, environment }).unwrap()
}

/// The reader of front matter.
fn reader(bytes: &[u8]) {
    if let Ok(skill) = SkillFile::parse(bytes, "folder") {
        assert!(!skill.name.is_empty() && !skill.name.contains('\n') && !skill.description.contains(['\n', '\r']));
    }
}

/// The analyser, the query planner and completion.
fn prompt(text: &str) {
    static CORPUS: LazyLock<Engine> =
        LazyLock::new(|| open(&[concat!(env!("CARGO_MANIFEST_DIR"), "/../../corpus")], Host::default(), Vec::new()));
    let snapshot = CORPUS.snapshot();
    let view = snapshot.view(Filter::default());
    let results = view.search(text, Page::first(2)).unwrap();
    assert!(results.highlighter().ranges(text).into_iter().all(|range| text.get(range).is_some()));
    assert_eq!(results.explain().unwrap().len(), results.hits.len());
    assert!(text.is_char_boundary(view.complete(text, Page::default()).unwrap().start));
    _ = view.expand(text);
}

/// Indexing any skill, and substituting arguments into it. Its last line is the arguments.
fn expansion(text: &str) {
    let host = Host::all().nth(text.len() % 13).unwrap_or_default();
    let snapshot = open(&[], host, vec![Builtin { name: "a".into(), text: text.into() }]).snapshot();
    let view = snapshot.view(Filter::default());
    for row in view.list(Page::default()).rows {
        assert_eq!(view.search(row.name(), Page::default()).unwrap().hits.len(), 1);
        _ = view.complete(row.name(), Page::default());
        _ = view.expand(&format!("/{} {}", row.id(), text.lines().last().unwrap_or_default()));
    }
}

/// Indexes one file, and returns what `export` would print.
fn index(name: &str, bytes: &[u8]) -> Vec<skillfind::Record> {
    let home = tempfile::tempdir().unwrap();
    let (source, folder) = (home.path().join(name), home.path().join("index"));
    std::fs::write(&source, bytes).unwrap();
    let options = IndexOptions { allow_empty: true, cache_home: Some(home.path().into()), ..IndexOptions::default() };
    let Ok(report) = skillfind::build_index(&[source.into()], &folder, &options) else { return Vec::new() };
    let options = Options {
        skills: Skills::Index(folder),
        environment: Environment::isolated(home.path()),
        ..Options::default()
    };
    let snapshot = Engine::open(options).unwrap().snapshot();
    let records: Vec<_> =
        snapshot.view(Filter { all: true, ..Filter::default() }).export().map(Result::unwrap).collect();
    assert_eq!(records.len() as u64, report.indexed);
    records
}

/// JSON Lines. What was exported must read back as it was.
fn records(bytes: &[u8]) {
    let mut first = index("in.jsonl", bytes);
    let exported: String = first.iter().map(|record| serde_json::to_string(record).unwrap() + "\n").collect();
    let mut second = index("in.jsonl", exported.as_bytes());
    [&mut first, &mut second].into_iter().for_each(|records| records.sort_by(|a, b| a.id.cmp(&b.id)));
    assert_eq!(first, second);
}

/// The paths in a bundle. Each paragraph is a member, and its first line the name.
fn bundle(text: &str) {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in text.split("\n\n").filter_map(|member| member.split_once('\n')) {
        let mut header = tar::Header::new_old();
        header.as_old_mut().name.iter_mut().zip(name.bytes()).for_each(|(place, byte)| *place = byte);
        header.set_size(content.len() as u64);
        header.set_cksum();
        archive.append(&header, content.as_bytes()).unwrap();
    }
    for record in index("in.tar", &archive.into_inner().unwrap()) {
        let mut paths = record.path.iter().chain(&record.files);
        assert!(paths.all(|path| path.split('/').all(|part| !["", ".."].contains(&part))));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").unwrap());
    match PARSER.as_str() {
        "reader" => reader(bytes),
        "prompt" => prompt(&String::from_utf8_lossy(bytes)),
        "expansion" => expansion(&String::from_utf8_lossy(bytes)),
        "records" => records(bytes),
        "bundle" => bundle(&String::from_utf8_lossy(bytes)),
        other => panic!("there is no parser `{other}`"),
    }
});
