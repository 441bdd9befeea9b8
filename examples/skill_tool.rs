//! A `skill` tool: give each line the JSON that a model would call it with.
//!
//! `echo '{"query": "flaky test"}' | cargo run --example skill_tool -- corpus`

use std::io;

use serde::Deserialize;
use skillfind::text::{escape_markup, shorten};
use skillfind::{Audience, Engine, Options, Page, Row, Skills};

#[derive(Deserialize)]
struct Call {
    query: Option<String>,
    name: Option<String>,
}

fn answer(engine: &Engine, call: Call) -> skillfind::Result<String> {
    // The model may have written a skill a moment ago, so this waits for the files as they are.
    let snapshot = engine.current()?;
    let view = snapshot.view(Audience::Model);
    let line =
        |row: &Row<'_>| escape_markup(&format!("- {}: {}", row.command(), shorten(row.description(), 200))) + "\n";
    Ok(match (call.name, call.query) {
        (Some(name), _) => view.load(&name)?.body,
        (None, Some(query)) => view.search(&query, Page::first(10))?.hits.iter().map(|hit| line(&hit.row)).collect(),
        (None, None) => {
            let listed = view.list(Page::default());
            listed.rows.iter().map(line).collect::<String>() + &format!("{} more", listed.total - listed.rows.len())
        }
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let roots: Vec<_> = std::env::args_os().skip(1).map(Into::into).collect();
    let skills = if roots.is_empty() { Skills::Discovered } else { Skills::Roots(roots) };
    let engine = Engine::open(Options { skills, ..Options::default() })?;
    for line in io::stdin().lines() {
        // An error is an answer too: it suggests names.
        println!("{}", answer(&engine, serde_json::from_str(&line?)?).unwrap_or_else(|error| error.to_string()));
    }
    Ok(())
}
