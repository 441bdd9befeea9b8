//! The long-running front ends, through their pipes and sockets.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::clients::{Connection, Pipe, Server};
use crate::timing::{compare, print_figure, side};
use crate::workload::{Job, example};
use crate::{Outcome, Workload};

const LOAD_TIME: Duration = Duration::from_secs(4);
const LOAD_CONNECTIONS: usize = 8;

pub fn stdio(workload: &Workload) -> Outcome<()> {
    let mut ours = Pipe::start(workload.skillfind().args(["serve", "--stdio", "--index", "index"]))?;
    let mut theirs = Pipe::start(Command::new(example("stock-tantivy")?).arg("serve").arg(workload.path("stock")))?;
    theirs.call(&Pipe::request("search", &json!({ "query": "" })))?;
    for job in &workload.jobs {
        let mut sides = vec![side("", |request: &String| ours.call(request))];
        if matches!(job.name, "keywords" | "sentences" | "complete") {
            sides.push(side(if job.name == "complete" { "nucleo" } else { "stock tantivy" }, |request: &String| {
                theirs.call(request)
            }));
        }
        compare(
            job.name,
            "stdio",
            &job.requests.iter().map(|params| Pipe::request(job.method, params)).collect::<Vec<_>>(),
            sides,
        )?;
    }
    Ok(())
}

pub fn mcp(workload: &Workload) -> Outcome<()> {
    let is_offered = |job: &&Job| {
        ["search", "list", "show"].contains(&job.method) && !["filtered", "matched lines"].contains(&job.name)
    };
    let jobs: Vec<_> = workload.jobs.iter().filter(is_offered).collect();
    mcp_jobs("", workload.skillfind().args(["mcp", "--index", "index"]), &jobs)
}

pub fn mcp_jobs(prefix: &str, command: &mut Command, jobs: &[&Job]) -> Outcome<()> {
    let mut pipe = Pipe::start(command)?;
    let meta = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} });
    for job in jobs {
        let call =
            |arguments| Pipe::request("tools/call", &json!({ "name": "skill", "arguments": arguments, "_meta": meta }));
        let requests: Vec<_> = job.requests.iter().map(call).collect();
        compare(
            &format!("{prefix}{}", job.name),
            "MCP",
            &requests,
            vec![side("", |request: &String| pipe.call(request))],
        )?;
    }
    Ok(())
}

pub fn http(workload: &Workload) -> Outcome<()> {
    let mut server =
        Server(workload.skillfind().args(["serve", "--http", "0", "--index", "index"]).stderr(Stdio::piped()).spawn()?);
    let announcement =
        BufReader::new(server.0.stderr.as_mut().ok_or("no pipe")?).lines().next().ok_or("the server ended")??;
    let address = announcement.rsplit('/').next().unwrap_or_default();
    let requests = |job: &Job, limit| {
        job.requests.iter().map(|params| Connection::request(job.method, params, limit)).collect::<Vec<_>>()
    };
    let mut connection = Connection::open(address)?;
    for job in workload.jobs.iter().filter(|job| ["search", "complete", "list", "show"].contains(&job.method)) {
        compare(job.name, "HTTP", &requests(job, 50), vec![side("", |request: &String| connection.call(request))])?;
    }

    // Half-way through the load, another index is put in place. Any error ends the benchmark.
    let (live, next) = (workload.path("index/skills.index"), workload.path("next.index"));
    std::fs::copy(&live, &next)?;
    let (searches, started) = (requests(workload.job("keywords"), 10), Instant::now());
    let client = |first: usize| -> Outcome<usize> {
        let mut connection = Connection::open(address)?;
        let in_time = searches.iter().cycle().skip(first * 97).take_while(|_| started.elapsed() < LOAD_TIME);
        in_time.map(|request| connection.call(request).map(|_| 1)).sum()
    };
    let answered = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..LOAD_CONNECTIONS).map(|first| scope.spawn(move || client(first))).collect();
        std::thread::sleep(LOAD_TIME / 2);
        std::fs::rename(&next, &live)?;
        clients.into_iter().map(|client| client.join().expect("a client does not panic")).sum::<Outcome<usize>>()
    })?;
    print_figure(
        "keywords, 10 rows, across an index switch",
        "HTTP",
        &format!("{:.0} a second", answered as f64 / started.elapsed().as_secs_f64()),
    );
    Ok(())
}
