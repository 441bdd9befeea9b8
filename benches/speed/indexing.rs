//! Builds and updates, as whole processes.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::timing::{self, Times, time};
use crate::workload::{self, example};
use crate::{Outcome, Workload};

pub fn run(workload: &Workload) -> Outcome<()> {
    let (stock, source) = (example("stock-tantivy")?, workload.path("edited"));
    copy_with_edits(&workload.source, &source, None)?;
    let index = || {
        let mut command = workload.skillfind();
        command.arg("index").arg(&source).args(["--index", "built"]);
        command
    };
    let [mut builds, mut stock_builds, mut unchanged, mut changed] = [const { Vec::new() }; 4];
    let mut peak = 0;
    for round in 0..if workload.count > 200_000 { 1 } else { 5 } {
        ["built", "stock-built"].iter().for_each(|folder| _ = fs::remove_dir_all(workload.path(folder)));
        settle();
        stock_builds.push(time(|| {
            workload::run(Command::new(&stock).arg("index").arg(&source).arg(workload.path("stock-built")))
        })?);
        builds.push(time(|| peak_memory(&mut index()).map(|kibibytes| peak = peak.max(kibibytes)))?);
        unchanged.push(time(|| workload::run(&mut index()))?);
        copy_with_edits(&workload.source, &source, Some(round))?;
        settle();
        changed.push(time(|| workload::run(&mut index()))?);
    }
    let full = || ("a full build", Times::new(builds.clone()));
    timing::print("index", "process", vec![full(), ("stock tantivy", Times::new(stock_builds))]);
    timing::print("update, nothing changed", "process", vec![("", Times::new(unchanged)), full()]);
    timing::print("update, 1% changed", "process", vec![("", Times::new(changed)), full()]);
    timing::print_figure("index, peak memory", "process", &format!("{} MiB", peak >> 10));
    timing::print_figure(
        "index, size on disk",
        "process",
        &format!("{} MiB", fs::metadata(workload.path("built/skills.index"))?.len() >> 20),
    );
    Ok(())
}

/// Lets the benchmark's own writes reach the disk, so that no build waits for them.
fn settle() {
    _ = Command::new("sync").status();
    std::thread::sleep(Duration::from_millis(50));
}

/// Copies the source, so that the original is never touched. In a `round`, changes one skill in a hundred.
fn copy_with_edits(from: &Path, to: &Path, round: Option<usize>) -> Outcome<()> {
    let is_edited = |number: usize| round == Some(number % 100);
    if from.is_file() {
        let mut out = BufWriter::new(File::create(to)?);
        for (number, line) in BufReader::new(File::open(from)?).lines().enumerate() {
            writeln!(
                out,
                "{}",
                if is_edited(number) { line?.replacen(r#""body":""#, r#""body":"Edited. "#, 1) } else { line? }
            )?;
        }
        return Ok(out.flush()?);
    }
    let pattern = format!("{}/**/*", glob::Pattern::escape(&from.to_string_lossy()));
    for (number, file) in glob::glob(&pattern)?.flatten().filter(|path| path.is_file()).enumerate() {
        let copy = to.join(file.strip_prefix(from)?);
        if is_edited(number) {
            File::options().append(true).open(copy)?.write_all(b"\nEdited.\n")?;
        } else if round.is_none() {
            fs::create_dir_all(copy.with_file_name(""))?;
            fs::copy(file, copy)?;
        }
    }
    Ok(())
}

/// Runs a command, and returns the most memory that it held, in KiB, where the system tells it.
fn peak_memory(command: &mut Command) -> Outcome<u64> {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let status = format!("/proc/{}/status", child.id());
    let so_far = move || {
        fs::read_to_string(&status)
            .ok()?
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse().ok())
    };
    let sampler = std::thread::spawn(move || {
        std::iter::from_fn(so_far).inspect(|_| std::thread::sleep(Duration::from_millis(5))).max()
    });
    if !child.wait()?.success() {
        return Err("the build failed".into());
    }
    Ok(sampler.join().expect("the sampler does not panic").unwrap_or(0))
}
