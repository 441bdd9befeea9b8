//! The parsers that this project wrote, under libFuzzer. `scripts/fuzz.sh` runs it.

#![no_main]

use std::sync::LazyLock;

use skillfind::{Builtin, Engine, Environment, Filter, Host, Options, Page, SkillFile, Skills};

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

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").unwrap());
    match PARSER.as_str() {
        "reader" => reader(bytes),
        "prompt" => prompt(&String::from_utf8_lossy(bytes)),
        "expansion" => expansion(&String::from_utf8_lossy(bytes)),
        other => panic!("there is no parser `{other}`"),
    }
});
