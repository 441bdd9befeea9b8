//! Builds and updates, as whole processes.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::timing::{self, Times, time};
use crate::workload::{self, example};
use crate::{Outcome, Workload};

/// More skills than this are built once, not five times.
const MAX_REPEATED: usize = 50_000;

/// One build by each side.
#[derive(Clone, Copy)]
pub struct Builds {
    ours: f64,
    stock: f64,
    peak_kibibytes: u64,
}

/// Every source gets one label, so that a copy of it counts as the same.
fn index(home: &Path, source: &Path, folder: &str) -> Command {
    let mut command = workload::skillfind(home);
    command.arg("index").arg(format!("skills={}", source.display())).args(["--index", folder]);
    command
}

impl Builds {
    pub fn run(home: &Path, source: &Path, folders: [&str; 2]) -> Outcome<Self> {
        let (program, mut peak_kibibytes) = (example("stock-tantivy")?, 0);
        folders.iter().for_each(|folder| _ = fs::remove_dir_all(home.join(folder)));
        settle();
        let stock = time(|| workload::run(Command::new(program).arg("index").arg(source).arg(home.join(folders[1]))))?;
        let ours = time(|| peak_memory(&mut index(home, source, folders[0])).map(|peak| peak_kibibytes = peak))?;
        Ok(Self { ours, stock, peak_kibibytes })
    }
}

pub fn run(workload: &Workload) -> Outcome<()> {
    let (home, copy) = (workload.scratch.path(), workload.path("edited"));
    let is_repeated = workload.count <= MAX_REPEATED || workload.source.is_dir();
    let (source, folder) = if is_repeated { (&copy, "built") } else { (&workload.source, "index") };
    if is_repeated {
        copy_with_edits(&workload.source, &copy, None)?;
    }
    let (mut rounds, mut unchanged, mut changed) = (Vec::new(), Vec::new(), Vec::new());
    for round in 0..if is_repeated { 5 } else { 1 } {
        rounds.push(if is_repeated {
            Builds::run(home, source, [folder, "stock-built"])?
        } else {
            workload.first_builds
        });
        unchanged.push(time(|| workload::run(&mut index(home, source, folder)))?);
        copy_with_edits(&workload.source, &copy, Some(round))?;
        settle();
        changed.push(time(|| workload::run(&mut index(home, &copy, folder)))?);
    }
    let (builds, stock_builds): (Vec<_>, _) = rounds.iter().map(|round| (round.ours, round.stock)).unzip();
    let peak = rounds.iter().map(|round| round.peak_kibibytes).max().unwrap_or(0);
    let full = || ("a full build", Times::new(builds.clone()));
    timing::print("index", "process", vec![full(), ("stock tantivy", Times::new(stock_builds))]);
    timing::print("update, nothing changed", "process", vec![("", Times::new(unchanged)), full()]);
    timing::print("update, 1% changed", "process", vec![("", Times::new(changed)), full()]);
    timing::print_figure("index, peak memory", "process", &format!("{} MiB", peak >> 10));
    timing::print_figure(
        "index, size on disk",
        "process",
        &format!("{} MiB", fs::metadata(home.join(folder).join("skills.index"))?.len() >> 20),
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
