//! Time and peak memory at one size and at ten times that, each in a process of its own.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use dice_core::Limits;
use dice_stats::Simulation;

use crate::report;
use crate::session::Session;
use crate::timing::{Job, Seconds};

/// A name, the smaller size, and the job at any size.
struct Workload(&'static str, usize, fn(usize) -> Result<Job<'static>>);

const WORKLOADS: &[Workload] = &[
    Workload("parse n terms", 10_000, |n| parse(vec!["4d6dl"; n].join("+"), true)),
    Workload("parse n terms, failing", 10_000, |n| parse("4d6dl+".repeat(n), false)),
    Workload("parse n deep", 12, |n| parse("(1+".repeat(n) + "d6" + &")".repeat(n), true)),
    Workload("parse n deep on the left", 12, |n| {
        parse("(".repeat(n) + "d6" + &"+1)".repeat(n), true)
    }),
    Workload("parse n deep, failing", 12, |n| parse("(1+".repeat(n), false)),
    Workload("odds of {n}d6", 1_000, |n| odds(&format!("{n}d6"))),
    Workload("odds of 10d{n}", 1_000, |n| odds(&format!("10d{n}"))),
    Workload("odds of {n}d20kh10", 100, |n| odds(&format!("{n}d20kh10"))),
    Workload("odds of {n}d10>=7", 1_000, |n| odds(&format!("{n}d10>=7"))),
    Workload("approximate {n}d6", 100_000, |n| approximate(&format!("{n}d6"))),
    Workload("approximate {n}d10>=7", 100_000, |n| approximate(&format!("{n}d10>=7"))),
    Workload("approximate Risk, n states", 1_000_000, |n| {
        // Two armies fall in each battle, so only half of the pairs are reached.
        approximate(&format!("{} war({1}, {1})", super::processes::RISK, (2 * n).isqrt()))
    }),
    Workload("best play of Pig, n states", 100_000, |n| {
        let goal = (2 * n).isqrt().to_string();
        let roll = dice_notation::parse(&super::play::SOLITAIRE_PIG.replace("100", &goal))?;
        let options = dice_odds::Options::default().with_approximation(true);
        Ok(Job::new(move || options.strategy(black_box(&roll)).expect("it is within the budget")))
    }),
    Workload("simulate 3d6, n trials", 100_000_000, |n| simulate("3d6", n)),
    Workload("simulate 5d6u, n trials", 500_000, |n| simulate("5d6u", n)),
    Workload("simulate {n}d6", 100, |n| simulate(&format!("{n}d6"), 1_000_000)),
];

fn parse(text: String, parses: bool) -> Result<Job<'static>> {
    let options =
        dice_notation::Options::default().with_limits(Limits::default().with_text(1 << 20));
    ensure!(options.parse(&text).is_ok() == parses, "the text is not what its name says");
    Ok(Job::new(move || options.parse(black_box(&text))))
}

fn odds(text: &str) -> Result<Job<'static>> {
    let roll = dice_notation::parse(text)?;
    Ok(Job::new(move || dice_odds::odds(black_box(&roll)).expect("it is within the budget")))
}

fn approximate(text: &str) -> Result<Job<'static>> {
    let (roll, options) =
        (dice_notation::parse(text)?, dice_odds::Options::default().with_approximation(true));
    ensure!(options.odds(&roll)?.unresolved().to_f64() <= 1e-12, "too much is unresolved");
    Ok(Job::new(move || options.odds(black_box(&roll))))
}

fn simulate(text: &str, trials: usize) -> Result<Job<'static>> {
    let roll = dice_notation::parse(text)?;
    let simulation = Simulation::new(1).with_trials(trials as u64).with_threads(NonZeroUsize::MIN);
    Ok(Job::new(move || simulation.run(black_box(&roll)).expect("it can be rolled")))
}

pub fn run(session: &Session) -> Result<usize> {
    let workloads = session.select(WORKLOADS, |workload| workload.0);
    if let (Some(size), [Workload(_, _, job)]) = (session.size, &workloads[..]) {
        let (time, []) = session.race(job(size)?, []);
        println!("{} {}", time.0, peak_memory().map_or(String::new(), |bytes| bytes.to_string()));
        return Ok(1);
    }

    let columns = ["n", "time", "at 10n", "growth", "peak memory", "at 10n"];
    report::heading("Ten times the size", &columns);
    for &&Workload(name, size, _) in &workloads {
        let (small, large) = (in_new_process(name, size)?, in_new_process(name, size * 10)?);
        let cells = [
            size.to_string(),
            small.0.to_string(),
            large.0.to_string(),
            report::ratio(Some(large.0 / small.0)),
            report::megabytes(small.1),
            report::megabytes(large.1),
        ];
        report::row(name, &cells);
    }
    Ok(workloads.len())
}

fn in_new_process(name: &str, size: usize) -> Result<(Seconds, Option<u64>)> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["growth", name, "--size", &size.to_string()]).stderr(Stdio::inherit());
    let output = command.output()?;
    ensure!(output.status.success(), "`{name}` failed at {size}");
    let text = String::from_utf8(output.stdout)?;
    let (time, memory) = text.split_once(' ').context("no figures were printed")?;
    Ok((Seconds(time.parse()?), memory.trim().parse().ok()))
}

/// The most that this whole process has had resident, in bytes. Only Linux says.
fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
