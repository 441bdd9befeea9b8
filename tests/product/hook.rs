//! The prompt hook.

use serde_json::{Value, json};

use crate::sandbox::{CORPUS, Sandbox, has};

fn context(sandbox: &Sandbox, skills: &str, prompt: &str) -> String {
    let ran = sandbox.run_with_input(
        &format!("hook {skills}"),
        &json!({ "hook_event_name": "UserPromptSubmit", "prompt": prompt, "cwd": sandbox.home }).to_string(),
    );
    assert_eq!(ran.status, 0);
    serde_json::from_str::<Value>(&ran.out)
        .map_or(ran.out, |output| output["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned())
}

#[test]
fn it_speaks_for_a_strong_match_and_says_how_to_load_it() {
    let sandbox = Sandbox::new();
    let prompt = "help me resolve the merge conflicts from this rebase";
    has(&context(&sandbox, &format!("--root {CORPUS}"), prompt), &["- merge-conflicts:", "merge-conflicts/SKILL.md"]);
    has(
        &context(&sandbox, &format!("--root {CORPUS}"), "find the commit that introduced the regression"),
        &["- bisect:"],
    );
    sandbox.run(&format!("index {CORPUS} --index ix"));
    let said = context(&sandbox, "--index ix", prompt);
    has(&sandbox.run(said.split("run: skillfind ").nth(1).unwrap()).out, &["zdiff3"]);
}

#[test]
fn it_is_silent_on_chat_and_on_hidden_skills() {
    let sandbox = Sandbox::new();
    let chat = include_str!("../data/chat-prompts.txt").lines().filter(|line| !line.starts_with('#')).take(20);
    for prompt in
        chat.chain(["deploy the build to staging, then production", "/merge-conflicts resolve git merge conflicts"])
    {
        assert_eq!(context(&sandbox, &format!("--root {CORPUS}"), prompt), "", "{prompt}");
    }
}

#[test]
fn it_never_blocks_a_prompt() {
    for (line, input) in
        [("hook", "not json"), ("hook --index nowhere", r#"{"prompt":"x"}"#), ("hook --no-such-flag", "")]
    {
        let ran = Sandbox::new().run_with_input(line, input);
        assert_eq!((ran.status, ran.out.as_str(), ran.err.is_empty()), (0, "", false));
    }
}
