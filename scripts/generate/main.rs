//! Prints distinct made-up skills as JSON Lines, or queries for them.
//!
//! `cargo run --release --example generate -- skills|queries COUNT`

mod words;

use std::io::{self, BufWriter, Write};

use rayon::prelude::*;
use serde_json::json;
use words::Skill;

fn main() -> io::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (kind, count): (_, u64) = match &arguments[..] {
        [kind, count] if kind == "skills" || kind == "queries" => (kind, count.parse().map_err(io::Error::other)?),
        _ => return Err(io::Error::other("usage: generate skills|queries COUNT")),
    };
    let mut out = BufWriter::new(io::stdout().lock());
    if kind == "queries" {
        for skill in (0..500).map(|number| Skill::new(number * count / 500)) {
            writeln!(out, "{}\n{}", json!({ "query": skill.keywords }), json!({ "query": skill.request }))?;
        }
        return out.flush();
    }
    let line = |number| {
        let Skill { name, description, body, category, .. } = Skill::new(number);
        json!({ "id": format!("s{number}"), "name": name, "description": description, "category": category, "body": body }).to_string()
    };
    for first in (0..count).step_by(4096) {
        let lines: Vec<_> = (first..count.min(first + 4096)).into_par_iter().map(line).collect();
        lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
    }
    out.flush()
}
