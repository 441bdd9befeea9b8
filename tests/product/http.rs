//! `serve --http`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, column, eventually, has};

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(sandbox: &Sandbox, options: &str) -> Self {
        let mut child = sandbox.command(&format!("serve --http 0 {options}")).stderr(Stdio::piped()).spawn().unwrap();
        let announcement = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { address: announcement.split_once("http://").unwrap().1.to_owned(), child }
    }

    fn send(&self, start: &str, headers: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), String::new());
        _ = stream.write_all(format!("{start} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").as_bytes());
        _ = stream.read_to_string(&mut response);
        response
    }

    fn get(&self, path: &str) -> Value {
        serde_json::from_str(self.send(&format!("GET {path}"), "Host: localhost").split_once("\r\n\r\n").unwrap().1)
            .unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn it_answers_as_the_commands_do_and_describes_itself() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("index {} --index ix", crate::sandbox::CORPUS));
    let server = Server::start(&sandbox, "--index ix");
    assert!(server.address.starts_with("127.0.0.1:"));
    assert_eq!(
        server.get("/api/search?query=git+hook&tag=git&facets=true&lines=true"),
        sandbox.json("search --index ix git hook --tag git --facets")
    );
    assert_eq!(server.get("/api/complete?text=%2Fde"), sandbox.json("complete --index ix /de"));
    assert_eq!(server.get("/api/list?offset=3&limit=900"), sandbox.json("list --index ix --offset 3"));
    for (path, described) in server.get("/api/openapi.json")["paths"].as_object().unwrap() {
        let first = &described["get"]["parameters"][0]["name"];
        let answer = server.get(&first.as_str().map_or(path.clone(), |name| format!("{path}?{name}=commit")));
        assert!(answer.get("error").is_none(), "{path}: {answer}");
    }
}

#[test]
fn it_shows_no_private_skill_and_no_path_of_this_machine() {
    let sandbox = Sandbox::new();
    sandbox.skill("s/secret", "user-invocable: false\ndisable-model-invocation: true");
    ["s/open/SKILL.md", "s/copy/open/SKILL.md"].iter().for_each(|file| {
        sandbox.write(file, "<script>x()</script>\n\n[a](javascript:x()) ![b](https://example.com/b.png)")
    });
    let server = Server::start(&sandbox, "--root s");
    assert_eq!(column(&server.get("/api/list?all=true"), "path"), ["open/SKILL.md"]);
    has(&server.send("GET /api/show?name=secret&all=true", "Host: localhost"), &["404"]);
    let shown = server.get("/api/show?name=open");
    assert!(!shown.to_string().contains(sandbox.home.to_str().unwrap()));
    assert_eq!(
        shown["html"],
        "<p>&lt;script&gt;x()&lt;/script&gt;\n</p>\n<p>a <a href=\"https://example.com/b.png\">b</a></p>\n"
    );
    assert_eq!(Server::start(&sandbox, "--root s --all").get("/api/list")["total"], 2);
}

#[test]
fn other_sites_writes_and_large_requests_are_refused() {
    let sandbox = Sandbox::new();
    let (server, from_elsewhere) = (Server::start(&sandbox, ""), "Origin: https://example.com");
    for (start, headers, status) in [
        ("GET /api/list", "Host: example.com", "403"),
        ("POST /api/list", "Host: localhost", "405"),
        ("GET /api/search", "Host: [::1]:80", "400"),
        ("GET /api/list?limit=-1", "Host: localhost", "400"),
        ("GET /api/list", "Host: localhost\r\nContent-Length: 9999999", "413"),
        (&format!("GET /api/search?query={}", "x".repeat(66_000)), "Host: localhost", "4"),
    ] {
        assert!(server.send(start, headers).starts_with(&format!("HTTP/1.1 {status}")), "{headers} {status}");
    }
    assert!(!server.send("GET /api/list", &format!("Host: localhost\r\n{from_elsewhere}")).contains("access-control"));
    let open = Server::start(&sandbox, "--cors https://example.com --allow-host skills.example.com");
    has(
        &open.send("GET /api/list", &format!("Host: skills.example.com\r\n{from_elsewhere}")),
        &["200 OK", "access-control-allow-origin: https://example.com"],
    );
}

#[test]
fn it_switches_index_without_dropping_a_request_and_stops_cleanly() {
    let sandbox = Sandbox::new();
    sandbox.index([json!({ "name": "old" })]);
    let mut server = Server::start(&sandbox, "--index ix");
    std::thread::scope(|scope| {
        scope.spawn(|| ["newer", "newest"].map(|name| sandbox.index([json!({ "name": name })])));
        eventually(|| column(&server.get("/api/list"), "name") == ["newest"]);
    });
    if cfg!(unix) {
        std::process::Command::new("sh").args(["-c", &format!("kill -TERM {}", server.child.id())]).status().unwrap();
        assert!(server.child.wait().unwrap().success());
    }
}
