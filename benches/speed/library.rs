//! In process, on one thread, from the text of a request to each row's name and description.

use rusqlite::Connection;
use serde_json::Value;
use skillfind::{Catalog, Engine, Environment, Filter, Options, Page, Row, Skills};

use crate::peers::{Names, Stock, plain_words};
use crate::timing::{compare, side};
use crate::workload::text;
use crate::{Outcome, Workload};

/// A request with nothing left to parse but its text.
struct Request {
    text: String,
    page: Page,
    category: Option<String>,
    lines: bool,
}

fn request(params: &Value) -> Request {
    Request {
        text: ["query", "text", "name", "line"].map(|key| text(params, key)).concat(),
        page: Page { offset: params["offset"].as_u64().unwrap_or(0) as usize, limit: 50 },
        category: params["category"].as_str().map(str::to_owned),
        lines: params["lines"] == true,
    }
}

fn read(row: &Row<'_>) -> usize {
    row.name().len() + row.description().len() + row.path().unwrap_or(row.id()).len()
}

pub fn run(workload: &Workload) -> Outcome<()> {
    let open = || Stock::open(&workload.path("stock"));
    let (stock, forgiving, completing) = (open()?, open()?.fuzzy(1, false), open()?.fuzzy(0, true));
    let stock_rows = stock.all_rows()?;
    let sqlite = workload.has_slow_peers.then(|| load_sqlite(workload)).transpose()?;
    let skills = Skills::Index(workload.path("index"));
    let engine =
        Engine::open(Options { skills, environment: Environment::isolated(workload.path("")), ..Options::default() })?;

    for job in &workload.jobs {
        let mut sides = vec![side("", |request: &Request| answer(workload, &engine, job.method, request))];
        let rows = |stock: &Stock, Request { text, page, category, .. }: &Request| {
            Ok(stock.rows(text, page.offset, category.as_deref())?.len())
        };
        match job.name {
            "misspelt" => sides.push(side("stock tantivy, fuzzy", |request: &Request| rows(&forgiving, request))),
            "unfinished" => {
                sides.push(side("stock tantivy, as prefixes", |request: &Request| rows(&completing, request)))
            }
            "keywords" | "sentences" | "whole tasks" | "untuned keywords" | "filtered" | "page 20" => {
                sides.push(side("stock tantivy", |request: &Request| rows(&stock, request)))
            }
            "complete" => {
                let mut names = Names::new(&stock_rows);
                sides.push(side("nucleo", move |request: &Request| Ok(names.complete(&request.text).len())));
            }
            _ => {}
        }
        if job.name == "keywords" {
            sides.push(side("stock tantivy, ids only", |request: &Request| {
                Ok(stock.ids(&request.text, 0, None)?.len())
            }));
        }
        let requests: Vec<_> = job.requests.iter().map(request).collect();
        compare(job.name, "library", &requests, sides)?;
        if job.name == "keywords" {
            let search = |ungrouped| {
                move |request: &Request| {
                    let view = workload.snapshot.view(Filter { ungrouped, ..Filter::default() });
                    Ok(view.search(&request.text, request.page)?.hits.iter().map(|hit| read(&hit.row)).sum())
                }
            };
            compare(job.name, "library", &requests, vec![side("", search(false)), side("ungrouped", search(true))])?;
        }
        // SQLite has time for few queries, so it is compared apart, and cuts no other side's short.
        if let Some(sqlite) = sqlite.as_ref().filter(|_| matches!(job.name, "keywords" | "sentences")) {
            let ours = side("", |request: &Request| answer(workload, &engine, job.method, request));
            compare(
                job.name,
                "library",
                &requests,
                vec![ours, side("SQLite FTS5", |request: &Request| search_sqlite(sqlite, &request.text))],
            )?;
        }
    }
    Ok(())
}

fn answer(
    workload: &Workload,
    engine: &Engine,
    method: &str,
    Request { text, page, category, lines }: &Request,
) -> Outcome<usize> {
    let view = workload.snapshot.view(Filter { category: category.clone(), ..Filter::default() });
    Ok(match method {
        "search" if *lines => view.search(text, *page)?.matched_lines()?.len(),
        "search" => view.search(text, *page)?.hits.iter().map(|hit| read(&hit.row)).sum(),
        "complete" => {
            view.complete(text, *page)?.rows.iter().map(|row| row.insert.len() + row.item.description().len()).sum()
        }
        "list" => view.list(*page).rows.iter().map(read).sum(),
        "show" => view.load(text)?.body.len(),
        "expand" => view.expand(text)?.message.len(),
        "catalog" => view.catalog(Catalog::DEFAULT_BUDGET)?.text.len(),
        "suggest" => view.suggest(text)?.len(),
        "export" => view.records(*page)?.0.len(),
        "check" => skillfind::check(std::slice::from_ref(&workload.source))?.checked,
        _ => engine.diagnose(None)?.problems.len(),
    })
}

fn load_sqlite(workload: &Workload) -> Outcome<Connection> {
    let sqlite = Connection::open_in_memory()?;
    sqlite.execute_batch("CREATE VIRTUAL TABLE skills USING fts5(name, description, body, id UNINDEXED); BEGIN")?;
    for record in workload.snapshot.view(Filter::default()).export() {
        let record = record?;
        sqlite.prepare_cached("INSERT INTO skills VALUES (?, ?, ?, ?)")?.execute([
            record.name,
            record.description,
            record.body,
            record.id,
        ])?;
    }
    sqlite.execute_batch("COMMIT; INSERT INTO skills(skills) VALUES ('optimize')")?;
    Ok(sqlite)
}

fn search_sqlite(sqlite: &Connection, query: &str) -> Outcome<usize> {
    let any_word =
        plain_words(query).split_whitespace().map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(" OR ");
    let mut statement = sqlite
        .prepare_cached("SELECT name, description, id FROM skills WHERE skills MATCH ? ORDER BY rank LIMIT 50")?;
    Ok(statement.query_map([any_word], |row| <(String, String, String)>::try_from(row))?.count())
}
