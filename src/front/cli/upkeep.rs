//! The commands for looking after one's skills.

use std::fmt::Write;
use std::io::{self, IsTerminal};

use super::args::{Check, Doctor, New, Trust};
use super::table::{BOLD, DIM};
use super::{print, print_value};
use crate::front::{Outcome, editor, note, plural};
use crate::text::printable_line;
use crate::{Engine, Environment, Options, Problem, ProblemKind};

fn problem_lines(problems: &[Problem]) -> String {
    let lines = problems.iter().map(|problem| {
        let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
        let [path, reason, remedy] = [&problem.path, &problem.reason, &problem.remedy].map(|text| printable_line(text));
        format!("{path}{line}: {BOLD}{}{BOLD:#}: {reason}{DIM}; {remedy}{DIM:#}\n", problem.kind)
    });
    lines.collect()
}

pub(super) fn doctor(args: &Doctor) -> Outcome {
    let diagnosis = Engine::open(args.origin.options())?.diagnose(args.name.as_deref())?;
    if args.format.json {
        print_value(&diagnosis)?;
    } else {
        let mut out: String =
            diagnosis.verdicts.iter().map(|verdict| format!("{}\n", printable_line(verdict))).collect();
        out.push_str(&problem_lines(&diagnosis.problems));
        for winners in diagnosis.winners.chunk_by(|a, b| a.name == b.name) {
            _ = writeln!(out, "\n{BOLD}{}{BOLD:#} in each host that sees it:", printable_line(&winners[0].name));
            winners
                .iter()
                .for_each(|winner| _ = writeln!(out, "  {:<15}{}", winner.host, printable_line(&winner.path)));
        }
        print(&out)?;
        match &args.name {
            None => note(format!(
                "{} loaded, {}",
                plural(diagnosis.skills, "skill"),
                plural(diagnosis.problems.len(), "problem")
            )),
            Some(name) if out.is_empty() => note(format!("no folder that is searched has a skill named `{name}`")),
            Some(_) => {}
        }
    }
    let is_lost = |problem: &Problem| problem.kind == ProblemKind::Skipped;
    Ok(if args.name.is_some() { diagnosis.offered } else { !diagnosis.problems.iter().any(is_lost) })
}

pub(super) fn check(args: &Check) -> Outcome {
    let validation = crate::check(&args.paths)?;
    if args.format.json {
        print_value(&validation)?;
    } else {
        print(&problem_lines(&validation.problems))?;
        note(format!(
            "{} checked, {}",
            plural(validation.checked, "skill"),
            plural(validation.problems.len(), "problem")
        ));
    }
    Ok(validation.valid)
}

pub(super) fn trust(args: &Trust) -> Outcome {
    let root = Environment::default().in_directory(&args.directory).set_trust(!args.revoke)?;
    print(&format!(
        "{} {}\n",
        if args.revoke { "No longer trusting" } else { "Trusting" },
        printable_line(&root.to_string_lossy())
    ))?;
    Ok(true)
}

pub(super) fn new(args: &New) -> Outcome {
    let (environment, host) = (Environment::default(), args.host.unwrap_or_default());
    let folder = args.root.clone().map_or_else(|| environment.skills_folder(host, args.scope), Ok)?;
    let file = crate::create(&folder, &args.name, args.template, args.description.as_deref())?;
    print(&format!("{}\n", printable_line(&file.to_string_lossy())))?;
    // The skill is written, so trouble with the others must not fail the command.
    if args.root.is_none()
        && let Ok(engine) = Engine::open(Options { host, environment, ..Options::default() })
    {
        engine.snapshot().problems_about(&args.name).into_iter().flatten().for_each(note);
    }
    if !args.no_edit && io::stdin().is_terminal() && io::stderr().is_terminal() {
        editor::edit(&file)?;
    }
    Ok(true)
}
