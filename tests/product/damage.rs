//! Indexes that are damaged, newer or old.

use std::fs;

use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use crate::sandbox::{CORPUS, Sandbox};

#[test]
fn any_damage_is_an_error_with_a_remedy_and_a_rebuild_mends_it() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(11));
    let build = format!("index {CORPUS} --index ix");
    sandbox.run(&build);
    let (whole, answer) = (fs::read(sandbox.path("ix/skills.index")).unwrap(), sandbox.json("search git --index ix"));
    for round in 0..40 {
        let (mut bytes, at) =
            (whole.clone(), if round < 10 { whole.len() - 1 - round * 3 } else { rng.usize(..whole.len()) });
        if round % 2 == 0 {
            bytes[at] ^= 1 << rng.u8(..8)
        } else {
            bytes.truncate(at)
        }
        sandbox.write("ix/skills.index", bytes);
        sandbox.fails(
            ["search git --index ix", "show commit --index ix", "verify --index ix"][round % 3],
            2,
            "rebuild it with `skillfind index`",
        );
    }
    sandbox.write("ix/skills.lock", "junk");
    assert_eq!((sandbox.run(&build).status, sandbox.json("search git --index ix")), (0, answer));
}

#[test]
fn a_newer_index_is_neither_read_nor_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.index([json!({ "name": "a" })]);
    let mut bytes = fs::read(sandbox.path("ix/skills.index")).unwrap();
    let checked = bytes.len() - 16;
    bytes[checked - 4] += 1;
    let checksum = xxh3_64(&xxh3_64(&bytes[..checked]).to_le_bytes());
    bytes[checked..checked + 8].copy_from_slice(&checksum.to_le_bytes());
    sandbox.write("ix/skills.index", bytes);
    sandbox.fails("list --index ix", 2, "upgrade skillfind");
    sandbox.fails("index records.jsonl --index ix", 2, "upgrade skillfind");
}

/// The fixture is never rebuilt: it stands for the indexes that users have.
#[test]
fn an_index_of_format_1_opens_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("ix/skills.index", include_bytes!("../data/format-1/skills.index"));
    assert_eq!(sandbox.run("export --index ix").out, include_str!("../data/format-1/records.jsonl"));
    assert_eq!(
        [
            sandbox.names("search filling --index ix"),
            sandbox.names("complete /form --index ix"),
            sandbox.names("list --for model --index ix")
        ],
        [["pdf-forms"]; 3]
    );
    assert_eq!(sandbox.names("search 会议 --index ix"), ["minutes"]);
}
