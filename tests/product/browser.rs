//! One whole run of `browse` in a real terminal.

#![cfg(target_os = "linux")]

use std::process::Command;

use crate::sandbox::{Sandbox, eventually};

struct Tmux<'a>(&'a Sandbox);

impl Tmux<'_> {
    fn run(&self, arguments: &[&str]) -> String {
        let mut command = Command::new("tmux");
        command
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", &self.0.home)
            .env("EDITOR", "sed -i s/Say/Edited/")
            .current_dir(&self.0.home);
        String::from_utf8(
            command.args(["-u", "-S", "socket"]).args(arguments).output().expect("tmux is installed").stdout,
        )
        .unwrap()
    }

    #[track_caller]
    fn press(&self, keys: &[&str], expected: &str) {
        self.run(&[&["send-keys"], keys].concat());
        eventually(|| self.run(&["capture-pane", "-p"]).contains(expected));
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        self.run(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux; .ci/run includes it"]
fn create_edit_delete_resize_and_choose() {
    let sandbox = Sandbox::new();
    sandbox.skill(".agents/skills/deploy", "description: Ship it");
    let tmux = Tmux(&sandbox);
    tmux.run(&["new-session", "-d", "-x", "110", "-y", "24", "sh"]);
    let browse = format!(
        "before=$(stty -g); chosen=$({} browse); [ $before = $(stty -g) ] && echo \"restored<$chosen>\"",
        env!("CARGO_BIN_EXE_skillfind")
    );
    tmux.press(&[&browse, "Enter"], "Ship it");
    tmux.press(&["C-o", "triage", "Enter", "w"], "Edited what this skill does");
    tmux.press(&["C-x", "y"], "Removed");
    assert!(sandbox.path(".local/share/Trash/files/triage/SKILL.md").exists());

    sandbox.skill(".claude/skills/outside", "description: Written elsewhere");
    tmux.press(&["C-u"], "Written elsewhere");
    tmux.run(&["resize-window", "-x", "40", "-y", "10"]);
    tmux.press(&["/out"], "▌ outside");
    tmux.press(&["Enter"], "restored</outside >");
    tmux.press(&[&browse, "Enter"], "Ship it");
    tmux.press(&["C-c"], "restored<>");
}
