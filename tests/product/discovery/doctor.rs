//! `doctor NAME` gives the true reason, and names only the hosts that see the skill.

use crate::sandbox::{MINDS_CASE, Sandbox, has, native};

fn hosts_that_see(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let diagnosis = sandbox.json(&format!("doctor {name}"));
    diagnosis["winners"].as_array().unwrap().iter().map(|winner| winner["host"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn only_the_hosts_that_load_a_skill_are_named() {
    let sandbox = Sandbox::new();
    sandbox.skill(".claude/skills/plain", "name: plain");
    sandbox.skill(".claude/skills/group/deep", "name: deep");
    sandbox.skill(".claude/skills/plain/inner", "name: inner");
    sandbox.write(".claude/skills/lower/skill.md", "Text");
    sandbox.skill("extra/added", "name: added");
    sandbox.write(".config/skillfind/settings.toml", "folders = ['~/extra']\ndisabled = ['plain']");
    assert_eq!(hosts_that_see(&sandbox, "added"), [""; 0]);
    assert_eq!(hosts_that_see(&sandbox, "plain").join(" "), "amp augment claude crush cursor goose kilo opencode warp");
    assert_eq!(hosts_that_see(&sandbox, "deep").join(" "), "amp augment crush cursor goose kilo opencode warp");
    assert_eq!(hosts_that_see(&sandbox, "inner"), ["opencode"]);
    assert_eq!(hosts_that_see(&sandbox, "lower").is_empty(), MINDS_CASE);
    has(&sandbox.run("doctor deep").out, &["claude does not look 2 folders deep"]);
}

#[test]
fn a_skill_that_is_off_in_one_host_is_said_to_be() {
    let sandbox = Sandbox::new();
    sandbox.skill(".agents/skills/noisy", "name: noisy\ndescription: Loud");
    sandbox.write(".gemini/settings.json", r#"{"skills":{"disabled":["noisy"]}}"#);
    has(&sandbox.run("doctor noisy").out, &["is offered to the user and the model", &native(".gemini/settings.json")]);
    let hosts = hosts_that_see(&sandbox, "noisy");
    assert!(hosts.contains(&"codex".to_owned()) && !hosts.contains(&"gemini".to_owned()), "{hosts:?}");
}

#[test]
fn the_reason_given_is_the_one_that_applies() {
    let sandbox = Sandbox::new();
    sandbox.skill(".claude/skills/.trash/old-folder", "name: retired");
    sandbox.skill(".claude/skills/denied", "");
    sandbox.skill(".claude/skills/twin", "");
    sandbox.skill(".agents/skills/twin", "");
    sandbox.write(".claude/settings.json", r#"{"permissions":{"deny":["Skill(denied)"]}}"#);
    has(&sandbox.run("doctor retired").out, &["it lies in the hidden folder `.trash`"]);
    has(&sandbox.run("doctor twin").out, &["differ in their text"]);
    has(&sandbox.run("doctor twin --host codex").out, &["codex needs a `description`"]);
    let denied = sandbox.run("doctor denied").out;
    assert!(denied.contains("is closed to the model in") && !denied.contains("disable-model-invocation"), "{denied}");
}

#[test]
fn a_skill_file_with_an_editors_ending_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("skills/notes/SKILL.md.txt", "---\ndescription: Takes notes\n---\n");
    sandbox.skill("skills/whole", "");
    sandbox.write("skills/whole/drafts/SKILL.md.txt", "");
    sandbox.run("index skills --index index");
    for origin in ["--root skills", "--index index"] {
        let problems = sandbox.json(&format!("doctor {origin}"))["problems"].to_string();
        assert_eq!(problems.matches("only a file called SKILL.md").count(), 1, "{problems}");
        assert!(problems.contains("SKILL.md.txt") && !problems.contains("drafts"), "{problems}");
    }
}
