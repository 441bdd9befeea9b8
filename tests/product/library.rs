//! The engine, shared and watched.

use std::sync::mpsc;
use std::time::Duration;

use skillfind::{Builtin, Error, Filter, Page, Snapshot};

use crate::sandbox::{Sandbox, eventually};

fn names(snapshot: &Snapshot) -> Vec<String> {
    snapshot.view(Filter::default()).list(Page::default()).rows.iter().map(|row| row.name().to_owned()).collect()
}

#[test]
fn a_snapshot_stays_as_it_was_until_a_current_one_is_asked_for() {
    let sandbox = Sandbox::new();
    let engine = sandbox.engine();
    let before = engine.set_builtins(vec![Builtin { name: "own".into(), text: "Built in".into() }]).unwrap();
    sandbox.skill(".agents/skills/new", "");
    assert_eq!(names(&engine.snapshot()), ["own"]);
    let shared = engine.clone();
    assert_eq!(names(&std::thread::spawn(move || shared.current()).join().unwrap().unwrap()), ["new", "own"]);
    assert_eq!(names(&before), ["own"]);
    assert!(
        matches!(before.view(Filter::default()).load("onw"), Err(Error::NotFound { suggestions, .. }) if suggestions == ["own"])
    );
}

#[test]
fn a_watcher_sees_new_folders_edits_sidecars_and_trust() {
    let mut sandbox = Sandbox::new();
    sandbox.skill("p/.claude/skills/theirs", "");
    sandbox.enter("p");
    let (engine, (sender, changes)) = (sandbox.engine(), mpsc::channel());
    let _watcher = engine.watch(move |change| _ = sender.send(change.map(drop)));
    let for_the_model = || engine.snapshot().view(skillfind::Audience::Model).list(Page::default()).total;

    for _ in 0..2 {
        sandbox.skill(".gemini/skills/group/a", "");
        eventually(|| names(&engine.snapshot()) == ["a"]);
        sandbox.skill(".gemini/skills/group/a", "name: b");
        eventually(|| names(&engine.snapshot()) == ["b"]);
        sandbox.write(".gemini/skills/group/a/agents/openai.yaml", "policy: {allow_implicit_invocation: false}");
        eventually(|| for_the_model() == 0);
        if cfg!(windows) {
            // Under Wine, a folder that is watched is never quite deleted.
            for file in ["agents/openai.yaml", "SKILL.md"] {
                std::fs::remove_file(sandbox.path(&format!(".gemini/skills/group/a/{file}"))).unwrap();
            }
        } else {
            std::fs::remove_dir_all(sandbox.path(".gemini")).unwrap();
        }
    }
    sandbox.run("trust");
    eventually(|| names(&engine.snapshot()) == ["theirs"]);
    sandbox.run("trust --revoke");
    eventually(|| names(&engine.snapshot()).is_empty());
    assert!(changes.recv_timeout(Duration::from_secs(5)).unwrap().is_ok());
}

#[test]
fn disabling_a_skill_spares_its_namesakes_here_and_in_other_projects() {
    let mut sandbox = Sandbox::new();
    sandbox.skill(".agents/skills/deploy", "");
    for project in ["a", "b"] {
        sandbox.skill(&format!("{project}/.agents/skills/deploy"), "");
        sandbox.enter(project);
        sandbox.run("trust");
    }
    let engine = sandbox.engine();
    engine.set_enabled(&engine.snapshot().view(skillfind::Audience::User).load("deploy").unwrap().row, false).unwrap();
    assert_eq!(sandbox.json("show deploy")["scope"], "user");
    sandbox.enter("a");
    assert_eq!(sandbox.json("show deploy")["scope"], "project");
}

#[test]
fn a_callback_is_never_called_once_its_watcher_is_dropped() {
    let sandbox = Sandbox::new();
    let (engine, (sender, calls)) = (sandbox.engine(), mpsc::channel());
    let watcher = engine.watch(move |_| {
        _ = sender.send("started");
        std::thread::sleep(Duration::from_millis(200));
        _ = sender.send("ended");
    });
    sandbox.skill(".agents/skills/a", "");
    assert_eq!(calls.recv(), Ok("started"));
    sandbox.skill(".agents/skills/b", "");
    drop(watcher);
    assert_eq!((calls.try_recv(), calls.recv().ok()), (Ok("ended"), None));
}
