//! Measures, and prints Markdown tables.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::Outcome;

/// Each side of a comparison gets this long in each of the rounds, in which the sides take turns.
const TURN: Duration = Duration::from_millis(150);
const ROUNDS: usize = 3;

/// Sorted times in microseconds.
pub struct Times(Vec<f64>);

impl Times {
    pub fn new(mut microseconds: Vec<f64>) -> Self {
        microseconds.sort_by(f64::total_cmp);
        Self(microseconds)
    }

    /// The median, the 99th percentile and the mean.
    fn summary(&self) -> [f64; 3] {
        let at = |share: f64| self.0[((self.0.len() - 1) as f64 * share).round() as usize];
        [at(0.5), at(0.99), self.0.iter().sum::<f64>() / self.0.len() as f64]
    }
}

pub fn time<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<f64> {
    let started = Instant::now();
    black_box(work()?);
    Ok(started.elapsed().as_secs_f64() * 1e6)
}

/// One way of doing a job on an input. It returns anything that depends on all of its work.
pub type Side<'a, I> = (&'a str, Box<dyn FnMut(&I) -> Outcome<usize> + 'a>);

pub fn side<'a, I>(name: &'a str, work: impl FnMut(&I) -> Outcome<usize> + 'a) -> Side<'a, I> {
    (name, Box::new(work))
}

/// Times skillfind, which is the first side, and its peers, all on the same inputs.
///
/// Inputs are taken in turn, never one twice running, so the CPU's caches hold no answer. A first
/// pass warms each side up, and drops the inputs that the slowest has no time for.
pub fn compare<I>(job: &str, interface: &str, mut inputs: &[I], mut sides: Vec<Side<'_, I>>) -> Outcome<()> {
    for (_, work) in sides.iter_mut().rev() {
        let started = Instant::now();
        let in_time = inputs.iter().take_while(|_| started.elapsed() < TURN * 10).map(work);
        inputs = &inputs[..in_time.collect::<Outcome<Vec<_>>>()?.len()];
    }
    let mut samples = vec![Vec::new(); sides.len()];
    for _ in 0..if inputs.is_empty() { 0 } else { ROUNDS } {
        for ((_, work), samples) in sides.iter_mut().zip(&mut samples) {
            let started = Instant::now();
            while samples.is_empty() || started.elapsed() < TURN {
                samples.extend(inputs.iter().map(|input| time(|| work(input))).collect::<Outcome<Vec<_>>>()?);
            }
        }
    }
    if !inputs.is_empty() {
        print(job, interface, sides.iter().map(|(name, _)| *name).zip(samples.into_iter().map(Times::new)).collect());
    }
    Ok(())
}

pub fn print_header(skills: usize) {
    println!(
        "\n{skills} skills\n\n| Job | Interface | p50 | p99 | Peer | Its p50 | × p50 | × p99 | × mean |\n|---|---|--:|--:|---|--:|--:|--:|--:|"
    );
}

/// Prints a row for each peer of the first side, or one row if it has none.
pub fn print(job: &str, interface: &str, sides: Vec<(&str, Times)>) {
    let ours = sides[0].1.summary();
    let start = format!("| {job} | {interface} | {} | {} |", duration(ours[0]), duration(ours[1]));
    if sides.len() == 1 {
        println!("{start} | | | | |");
    }
    for (peer, times) in &sides[1..] {
        let theirs = times.summary();
        let [p50, p99, mean] = std::array::from_fn(|at| theirs[at] / ours[at]);
        println!("{start} {peer} | {} | {p50:.2} | {p99:.2} | {mean:.2} |", duration(theirs[0]));
    }
}

/// Prints a figure that is not a time.
pub fn print_figure(job: &str, interface: &str, figure: &str) {
    println!("| {job} | {interface} | {figure} | | | | | | |");
}

fn duration(microseconds: f64) -> String {
    match microseconds {
        ..100.0 => format!("{microseconds:.1} µs"),
        ..1e3 => format!("{microseconds:.0} µs"),
        ..1e5 => format!("{:.2} ms", microseconds / 1e3),
        _ => format!("{:.2} s", microseconds / 1e6),
    }
}
