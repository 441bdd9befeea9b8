//! From `/name arguments` to a message.

use serde_json::json;

use crate::sandbox::{Sandbox, has};

#[test]
fn placeholders_follow_the_skill_and_the_host() {
    let sandbox = Sandbox::new();
    let hint = "argument-hint: <a> <b>";
    for (keys, body, rest, expected) in [
        ("", "Fee: $1.50 awk '{print $1}'", "/a red blue", "Fee: $1.50 awk '{print $1}'\n\nARGUMENTS: red blue\n"),
        (hint, "first=$0 second=$1 third=$2 \\$1", "/a red blue", "first=red second=blue third= $1"),
        (hint, "$0", "@a red blue", "red\n\nARGUMENTS: blue\n"),
        (hint, "$ARGUMENTS|$1", "/skill:a '$1' '$ARGUMENTS'", "$1 $ARGUMENTS|$ARGUMENTS"),
        ("", "<$ARGUMENTS>", "fix auth /skill:a harden", "<fix auth harden>"),
        ("", "$1 $2", "--host opencode /a x y z", "x y z"),
        ("arguments: [from, to]", "$to $ARGUMENTS[0] $5", "--host claude '/a \"x y\" z'", "z x y $5"),
        ("", "$0", "--host claude /a \"it's Bob's\"", "it's\n\nARGUMENTS: Bob's\n"),
        ("arguments: [mode]", "$mode", "/a x", "x"),
        ("", "<$ARGUMENTS>", "--host codex 'for $5 use $a here'", "<for $5 use here>"),
        ("", "$0 $ARGUMENTS", "--host o4 /a x", "$0 x"),
        (
            "",
            "!rm -rf x\nSee !`date`, `vec!` and `b`\n![logo](a.png)",
            "/a",
            "[not run: `rm -rf x`]\nSee [not run: `date`], `vec!` and `b`\n![logo](a.png)",
        ),
    ] {
        sandbox.write("s/a/SKILL.md", format!("---\n{keys}\n---\n{body}"));
        assert_eq!(sandbox.run(&format!("expand --root s {rest}")).out, expected);
        assert_eq!(sandbox.json("show a --root s")["body"], body);
    }
    sandbox.fails("expand --root s just talk", 1, "invokes no skill");
}

#[test]
fn the_host_is_told_about_folders_forks_and_its_own_rules() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".o4/plugins/kit/skills/a/SKILL.md",
        "---\ncontext: fork\ndisable-model-invocation: true\n---\n${CLAUDE_PLUGIN_ROOT} $O4_PLUGIN_ROOT $CWD.",
    );
    sandbox.write(".o4/plugins/kit/skills/a/scripts/run.sh", "");
    let (expansion, root) = (sandbox.json("expand --host o4 /kit:a"), sandbox.path(".o4/plugins/kit"));
    assert_eq!(
        [&expansion["fork"], &expansion["show_to_user_only"], &sandbox.json("expand /a")["show_to_user_only"]],
        [&json!(true), &json!(true), &json!(false)]
    );
    has(
        expansion["message"].as_str().unwrap(),
        &["This skill's files are in", &format!("{0} {0} {1}.", root.display(), sandbox.home.display())],
    );
}
