//! A skill's files, its download and the discovery index.

use std::io::{Cursor, Read};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::sandbox::{Sandbox, Server, has};

const SKILL: &str = "\u{feff}---\r\nname: PDF Forms\r\ndescription: Fill them in  # a comment\r\n---\r\nBody";
const PICTURE: &[u8] = b"\x89PNG\0\xff";

/// The same skills, served from their folders and from an index.
fn servers(sandbox: &Sandbox) -> [Server; 2] {
    sandbox.write("s/pdf/SKILL.md", SKILL);
    sandbox.write("s/pdf/assets/a b.png", PICTURE);
    sandbox.write("s/pdf/run.sh", "<script>x()</script>");
    sandbox.write("s/outside", "secret");
    sandbox.skill("s/plain", "name: plain\ndescription: One file");
    sandbox.skill("s/private", "user-invocable: false\ndisable-model-invocation: true");
    #[cfg(unix)]
    std::fs::set_permissions(sandbox.path("s/pdf/run.sh"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    assert_eq!(sandbox.run("index s --index ix").status, 0);
    ["--root s", "--index ix"].map(|skills| Server::start(sandbox, skills))
}

/// The name, bytes and run bit of each member, by name.
fn unzip(bytes: &[u8]) -> Vec<(String, Vec<u8>, bool)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let member = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(file.name_raw()).into_owned(), bytes, file.unix_mode().unwrap() & 0o100 != 0)
    };
    let mut members: Vec<_> = (0..3).map(member).collect();
    members.sort();
    members
}

fn members_under(folder: &str) -> Vec<(String, Vec<u8>, bool)> {
    vec![
        (format!("{folder}SKILL.md"), SKILL.into(), false),
        (format!("{folder}assets/a b.png"), PICTURE.into(), false),
        (format!("{folder}run.sh"), b"<script>x()</script>".into(), cfg!(unix)),
    ]
}

#[test]
fn every_file_arrives_byte_for_byte_and_no_other() {
    let sandbox = Sandbox::new();
    for server in servers(&sandbox) {
        let manifest = server.get("/api/manifest?name=pdf-forms");
        assert_eq!(manifest["manifest"].as_array().unwrap().len(), 3, "{manifest}");
        for (path, bytes, executable) in members_under("") {
            let sha256 = format!("{:x}", Sha256::digest(&bytes));
            let entry = json!({ "path": path, "sha256": sha256, "size": bytes.len(), "executable": executable });
            assert!(manifest["manifest"].as_array().unwrap().contains(&entry), "{manifest}");
            assert_eq!(server.bytes(&format!("/api/file?name=pdf-forms&path={}", path.replace(' ', "+"))), bytes);
        }
        has(&server.send("GET /api/file?name=pdf-forms&path=run.sh", "Host: localhost"), &["text/plain", "sandbox"]);
        has(&server.send("GET /skills/pdf-forms", "Host: localhost"), &["200 OK", "text/html"]);
        let download = server.get("/api/show?name=pdf-forms")["download"].clone();
        assert_eq!(unzip(&server.bytes(download.as_str().unwrap())), members_under("pdf-forms/"));

        for path in [
            "/api/file?name=pdf-forms&path=../outside",
            "/api/file?name=private&path=SKILL.md&all=true",
            "/api/manifest?name=private&all=true",
            "/api/download?name=private&all=true",
            "/skills/nothing",
            "/skills/private",
            "/skills/private/.well-known/agent-skills/index.json",
            "/skills/private/.well-known/agent-skills/SKILL.md",
        ] {
            has(&server.send(&format!("GET {path}"), "Host: localhost"), &["404 Not Found"]);
        }
    }
}

/// Fetches what an entry of the index in `folder` points to, as an installer would.
fn artifact(server: &Server, folder: &str, entry: &Value) -> Vec<u8> {
    let url = entry["url"].as_str().unwrap();
    let bytes = server.bytes(&url.strip_prefix("../..").map_or(format!("{folder}{url}"), str::to_owned));
    assert_eq!(entry["digest"], format!("sha256:{:x}", Sha256::digest(&bytes)));
    bytes
}

#[test]
fn the_discovery_index_of_the_site_and_of_a_skill_lead_to_its_files() {
    let sandbox = Sandbox::new();
    for server in servers(&sandbox) {
        let site = server.get("/.well-known/agent-skills/index.json");
        let [pdf, plain] = &site["skills"].as_array().unwrap()[..] else { panic!("{site}") };
        assert_eq!([&pdf["name"], &pdf["type"], &plain["type"]], ["pdf-forms", "archive", "skill-md"]);
        assert_eq!(unzip(&artifact(&server, "", pdf)), members_under(""));
        assert_eq!(artifact(&server, "", plain), std::fs::read(sandbox.path("s/plain/SKILL.md")).unwrap());

        let address = server.get("/api/show?name=pdf-forms")["address"].as_str().unwrap().to_owned();
        has(&server.send(&format!("GET {address}"), "Host: localhost"), &["200 OK", "text/html"]);
        let folder = format!("{address}/.well-known/agent-skills/");
        let own = server.get(&format!("{folder}index.json"));
        assert_eq!(own["$schema"], "https://schemas.agentskills.io/discovery/0.2.0/schema.json");
        assert_eq!(own["skills"].as_array().unwrap().len(), 1);
        assert_eq!(unzip(&artifact(&server, &folder, &own["skills"][0])), members_under(""));
    }
}

#[test]
fn half_a_skill_is_never_offered() {
    let sandbox = Sandbox::new();
    sandbox.index([json!({ "name": "half", "files": ["run.sh"], "url": "https://example.com/half" })]);
    let server = Server::start(&sandbox, "--index ix");
    for path in
        ["/api/manifest?name=half", "/api/download?name=half", "/skills/half/.well-known/agent-skills/index.json"]
    {
        has(&server.send(&format!("GET {path}"), "Host: localhost"), &["409", "https://example.com/half"]);
    }
    assert_eq!(server.get("/api/show?name=half").get("download"), None);
    let site = server.get("/.well-known/agent-skills/index.json");
    assert_eq!((&site["skills"], &site["omitted"]), (&json!([]), &json!(1)));
}

#[test]
fn a_name_that_several_have_is_installed_by_id() {
    let sandbox = Sandbox::new();
    let record = |(id, name)| json!({ "id": id, "name": name, "body": format!("By {id}") });
    sandbox.index([("a", "pdf"), ("b", "pdf"), ("c", "docx")].map(record));
    let server = Server::start(&sandbox, "--index ix");
    assert_eq!(server.get("/api/manifest?name=pdf")["others"].as_array().unwrap().len(), 1);
    for id in ["a", "b", "c"] {
        let word = server.get(&format!("/api/show?name={id}"))["install"].clone();
        let manifest = server.get(&format!("/api/manifest?name={}", word.as_str().unwrap()));
        assert_eq!((&manifest["id"], manifest.get("others")), (&json!(id), None));
    }
    assert_eq!(server.get("/api/show?name=c")["install"], "docx");
}
