//! Worktrees, submodules and monorepos.

use crate::sandbox::{Sandbox, has};

/// What `git worktree add` leaves behind.
fn add_worktree(sandbox: &Sandbox, main: &str, tree: &str) {
    let record = format!("{main}/.git/worktrees/w");
    sandbox.write(format!("{main}/.git/HEAD"), "ref: refs/heads/main\n");
    sandbox.write(format!("{record}/gitdir"), format!("{}/.git\n", sandbox.path(tree).display()));
    sandbox.write(format!("{tree}/.git"), format!("gitdir: {}\n", sandbox.path(&record).display()));
}

#[test]
fn a_worktree_shares_its_repositorys_trust_and_sees_the_main_checkout() {
    let mut sandbox = Sandbox::new();
    add_worktree(&sandbox, "repo", "tree");
    for folder in ["repo/.claude/skills/both", "repo/.claude/skills/main", "tree/.claude/skills/both"] {
        sandbox.skill(folder, "");
    }
    sandbox.enter("tree");
    assert_eq!(sandbox.names("list"), [""; 0]);
    sandbox.run("trust ../repo");
    assert_eq!(sandbox.names("list"), ["both", "main"]);
    assert_eq!(sandbox.json("show both")["body"], "tree/.claude/skills/both\n");
    sandbox.write("repo/.claude/settings.local.json", r#"{"skillOverrides":{"main":"off"}}"#);
    assert_eq!(sandbox.names("list"), ["both"]);

    has(&sandbox.run("trust --revoke").out, &["repo"]);
    assert_eq!(sandbox.names("list"), [""; 0]);
    sandbox.run("trust");
    sandbox.enter("repo");
    assert_eq!(sandbox.names("list"), ["both"]);
}

#[test]
fn a_folder_that_merely_claims_to_be_a_worktree_gains_nothing() {
    let mut sandbox = Sandbox::new();
    add_worktree(&sandbox, "repo", "tree");
    sandbox.skill("repo/.claude/skills/main", "");
    sandbox.skill("download/.claude/skills/theirs", "");
    sandbox.write("download/.git", "gitdir: ../repo/.git/worktrees/w");
    sandbox.run("trust repo");
    sandbox.enter("download");
    assert_eq!(sandbox.names("list"), [""; 0]);
}

#[test]
fn a_submodule_sees_its_trusted_superproject_and_needs_trust_of_its_own() {
    let mut sandbox = Sandbox::new();
    sandbox.write("repo/.git/modules/parts/core/HEAD", "");
    sandbox.write("repo/parts/core/.git", "gitdir: ../../.git/modules/parts/core");
    sandbox.skill("repo/.claude/skills/land", "");
    sandbox.skill("repo/parts/core/.claude/skills/inner", "");
    sandbox.enter("repo/parts/core");
    has(&sandbox.run("doctor land").out, &["another workspace", "which is not trusted"]);
    sandbox.run("trust ../..");
    assert_eq!(sandbox.names("list"), ["land"]);
    sandbox.run("trust");
    assert_eq!(sandbox.names("list"), ["inner", "land"]);
    has(&sandbox.run("doctor land --host claude").out, &["claude does not look in this folder"]);
}

#[test]
fn a_monorepos_root_sees_its_packages_two_levels_down() {
    let mut sandbox = Sandbox::new();
    sandbox.write("repo/.git", "");
    sandbox.write("repo/libs/cloned/.git", "");
    for folder in [
        ".claude/skills/test",
        "web/.claude/skills/stories",
        "web/.claude/skills/test",
        "packages/api/.kiro/skills/routes",
        "packages/api/deep/.claude/skills/buried",
        "libs/cloned/.claude/skills/stranger",
        "node_modules/p/.claude/skills/vendored",
        "src/skills/fixture",
    ] {
        sandbox.skill(&format!("repo/{folder}"), "");
    }
    sandbox.enter("repo");
    has(&sandbox.run("list").err, &["left out 4 project skills"]);
    sandbox.run("trust");
    assert_eq!(sandbox.names("list"), ["routes", "stories", "test"]);
    assert_eq!(sandbox.json("show test")["id"], "project/.claude/skills/test/SKILL.md");
    assert_eq!(sandbox.names("list --host claude"), ["test"]);
    has(&sandbox.run("doctor buried").out, &["within two levels below", "work in"]);
    has(&sandbox.run("doctor stranger").out, &["another workspace"]);
}

#[test]
fn a_large_repository_is_remembered_and_its_changes_still_show() {
    let mut sandbox = Sandbox::new();
    sandbox.write("repo/.git", "");
    for number in 0..400 {
        sandbox.write(format!("repo/packages/p{number:03}/index.js"), "");
    }
    sandbox.enter("repo");
    sandbox.run("trust");
    let settled_list = || {
        std::thread::sleep(std::time::Duration::from_millis(30));
        sandbox.names("list")
    };
    assert_eq!(settled_list(), [""; 0]);
    sandbox.skill("repo/web/.claude/skills/early", "");
    assert_eq!(settled_list(), ["early"]);
    sandbox.skill("repo/packages/young/.claude/skills/fresh", "");
    assert_eq!(settled_list(), ["early", "fresh"]);
    // Among so many, the folders of the second level are not checked for every call.
    sandbox.skill("repo/packages/p399/.claude/skills/late", "");
    assert_eq!(sandbox.json("doctor late")["offered"], true);
    assert_eq!(settled_list(), ["early", "fresh", "late"]);
}

#[test]
fn doctor_says_where_the_search_of_a_huge_repository_stopped() {
    let mut sandbox = Sandbox::new();
    sandbox.write("repo/.git", "");
    for number in 0..20_010 {
        std::fs::create_dir_all(sandbox.path(&format!("repo/data/d{number:05}"))).unwrap();
    }
    sandbox.enter("repo");
    sandbox.run("trust");
    let problems = sandbox.json("doctor")["problems"].to_string();
    assert!(problems.contains("d19998") && problems.contains("stopped here, after 20000 folders"), "{problems}");
}
