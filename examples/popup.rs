//! A slash popup: type the start of a name to see rows, or a whole line to see what would be sent.
//!
//! `cargo run --example popup -- corpus`

use std::io;

use skillfind::text::{printable, printable_line, shorten};
use skillfind::{Audience, Command, Commands, Engine, Options, Page, Skills};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let roots: Vec<_> = std::env::args_os().skip(1).map(Into::into).collect();
    let skills = if roots.is_empty() { Skills::Discovered } else { Skills::Roots(roots) };
    let engine = Engine::open(Options { skills, ..Options::default() })?;
    // A real host would redraw its popup here.
    let _watcher = engine.watch(|change| _ = change.inspect_err(|error| eprintln!("{error}")));
    let commands = Commands::new(vec![Command {
        name: "clear".into(),
        description: "Start afresh".into(),
        ..Command::default()
    }])?;

    for line in io::stdin().lines() {
        // A snapshot never waits for a rebuild, so a keystroke never does.
        let (line, snapshot) = (line?, engine.snapshot());
        let view = snapshot.view(Audience::User);
        let completions = view.complete_with(&commands, &line, Page::first(8))?;
        for row in &completions.rows {
            let (hint, description) =
                (row.item.argument_hint().unwrap_or_default(), shorten(row.item.description(), 50));
            println!("{}", printable_line(&format!("{:24}{hint:18}{description}", row.insert)));
        }
        if completions.rows.is_empty() {
            let message = view
                .expand_with(&commands, &line)
                .map_or_else(|error| error.to_string(), |expansion| expansion.message);
            println!("{}", printable(&message));
        }
    }
    Ok(())
}
