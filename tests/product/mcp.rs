//! `mcp`, in both eras of the protocol.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::sandbox::{Rpc, Sandbox, has};

fn call(server: &mut Rpc, method: &str, mut params: Value) -> Value {
    params["_meta"] = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} });
    server.call(method, params)
}

fn tool(server: &mut Rpc, arguments: Value) -> String {
    let result = call(server, "tools/call", json!({ "name": "skill", "arguments": arguments }));
    result["content"]
        .as_array()
        .unwrap()
        .iter()
        .map(|block| block["text"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join("¶")
}

#[test]
fn one_small_tool_lists_searches_and_loads_what_was_just_written() {
    let sandbox = Sandbox::new();
    let mut server = Rpc::start(sandbox.command("mcp"));
    let tools = call(&mut server, "tools/list", json!({}));
    assert_eq!(
        (tools["tools"].as_array().unwrap().len(), &tools["tools"][0]["annotations"]["readOnlyHint"]),
        (1, &json!(true))
    );

    (0..60).for_each(|number| {
        sandbox.skill(&format!(".agents/skills/s{number}"), &format!("description: {}", "語".repeat(400)))
    });
    let listed = tool(&mut server, json!({}));
    has(&listed, &[&format!("- s0 (user): {}…\n", "語".repeat(199)), "10 more"]);
    assert_eq!((listed.lines().count(), call(&mut server, "tools/list", json!({}))), (51, tools));

    sandbox.write(".agents/skills/fresh/SKILL.md", "Costs $1 <b>\r\n");
    sandbox.write(".agents/skills/fresh/scripts/go.sh", "");
    has(&tool(&mut server, json!({ "query": "cost", "name": "" })), &["- fresh"]);
    let loaded = tool(&mut server, json!({ "name": "fresh" }));
    assert!(
        loaded.starts_with("Costs $1 <b>\r\n¶")
            && loaded.contains("scripts/go.sh")
            && loaded.contains("skill://fresh/")
    );
}

#[test]
fn a_client_that_initialises_is_served_too() {
    let mut server = Rpc::start(Sandbox::new().command("mcp"));
    let hello = server.call("initialize", json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } }));
    assert_eq!(hello["protocolVersion"], "2025-06-18");
    server.send(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
    assert_eq!(server.call("tools/call", json!({ "name": "skill" }))["content"][0]["text"], "No skills found.\n");
}

#[test]
fn hidden_and_untrusted_skills_are_out_of_reach() {
    let mut sandbox = Sandbox::new();
    sandbox.skill(".agents/skills/manual", "name: manual\ndescription: x\ndisable-model-invocation: true");
    sandbox.skill("p/.agents/skills/theirs", "");
    sandbox.enter("p");
    let mut server = Rpc::start(sandbox.command("mcp --all"));
    for arguments in [
        json!({}),
        json!({ "query": "manual theirs", "all": true }),
        json!({ "name": "manua" }),
        json!({ "name": "their" }),
    ] {
        let said = tool(&mut server, arguments);
        assert!(said.contains("is not trusted") && !said.contains("manual") && !said.contains("theirs"), "{said}");
    }
    for method in ["resources/read", "skills/get"] {
        assert_eq!(call(&mut server, method, json!({ "uri": "skill://manual/SKILL.md" }))["code"], -32602);
    }
    assert_eq!(call(&mut server, "skills/list", json!({}))["skills"], json!([]));
}

#[test]
fn the_skills_extension_describes_exactly_what_can_be_read() {
    let sandbox = Sandbox::new();
    sandbox.skill("s/pdf", "name: pdf\ndescription: Fill forms\nlicense: MIT");
    sandbox.skill("s/sloppy", "description: a: b");
    ["s/pdf/references/a b.md", "s/secret"].iter().for_each(|file| sandbox.write(file, "Text"));
    let mut server = Rpc::start(sandbox.command("mcp --root s"));
    assert_eq!(
        call(&mut server, "server/discover", json!({}))["capabilities"]["extensions"]["io.modelcontextprotocol/skills"],
        json!({})
    );

    let entry = call(&mut server, "skills/get", json!({ "uri": "skill://pdf/SKILL.md" }))["skill"].clone();
    assert_eq!(entry["frontmatter"], json!({ "name": "pdf", "description": "Fill forms", "license": "MIT" }));
    assert_eq!(call(&mut server, "skills/list", json!({}))["skills"], json!([entry]));
    assert_eq!(entry["resources"][1]["uri"], "skill://pdf/references/a%20b.md");
    for resource in entry["resources"].as_array().unwrap() {
        let read = call(&mut server, "resources/read", json!({ "uri": resource["uri"] }));
        assert_eq!(
            resource["digest"],
            format!("sha256:{:x}", Sha256::digest(read["contents"][0]["text"].as_str().unwrap()))
        );
    }
    for uri in [
        "skill://pdf/../secret",
        "skill://pdf/%2e%2e%2fsecret",
        "skill://pdf/references/../../secret",
        "file:///etc/hostname",
    ] {
        assert_eq!(call(&mut server, "resources/read", json!({ "uri": uri }))["code"], -32602, "{uri}");
    }
}
