//! The peers as a process of their own, with none of skillfind in it.
//!
//! `stock-tantivy index SOURCE DIR`, `search DIR QUERY`, or `serve DIR` for JSON-RPC on stdio.

mod build;
mod peers;

use std::io::{self, BufRead, Write};
use std::path::Path;

use peers::{Names, Outcome, Row, Stock};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
struct Request {
    id: u64,
    params: Params,
}

#[derive(Deserialize)]
struct Params {
    query: Option<String>,
    text: Option<String>,
}

#[derive(Serialize)]
struct Answer<T> {
    jsonrpc: &'static str,
    id: u64,
    result: Page<T>,
}

#[derive(Serialize)]
struct Page<T> {
    results: Vec<T>,
}

fn print(id: u64, results: Vec<impl Serialize>) -> Outcome<()> {
    let mut line = Vec::with_capacity(1 << 15);
    serde_json::to_writer(&mut line, &Answer { jsonrpc: "2.0", id, result: Page { results } })?;
    line.push(b'\n');
    Ok(io::stdout().write_all(&line)?)
}

fn main() -> Outcome<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["index", source, folder] => build::build(Path::new(source), Path::new(folder)),
        ["search", folder, query] => print(0, Stock::open(Path::new(folder))?.rows(query, 0, None)?),
        ["serve", folder] => {
            let stock = Stock::open(Path::new(folder))?;
            let rows: Vec<Row> = stock.all_rows()?;
            let mut names = Names::new(&rows);
            for line in io::stdin().lock().lines() {
                let Request { id, params } = serde_json::from_str(&line?)?;
                match params.query {
                    Some(query) => print(id, stock.rows(&query, 0, None)?)?,
                    None => print(id, names.complete(&params.text.unwrap_or_default()))?,
                }
            }
            Ok(())
        }
        _ => Err("usage: stock-tantivy index SOURCE DIR | search DIR QUERY | serve DIR".into()),
    }
}
