//! `cargo xtask growth`: finds input that costs the command more than its limits allow.
//!
//! Each family of input is run at ever greater sizes, under small limits. Work that is done without
//! being charged for shows as a run that is out of step with them, be it answered or refused.

mod family;
mod measure;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::shell;
use family::{Allowance, Family};
use measure::Usage;

/// The command's status when input is over a limit.
const REFUSED: i32 = 3;

/// Grow generated inputs, and report those whose time or memory is out of step with their limits.
#[derive(Debug, clap::Args)]
pub struct Task {
    /// Only the families whose names hold this, such as `odds` or `kh`.
    filter: Option<String>,
    /// The command to try, in place of a new release build.
    #[arg(long, value_name = "PATH")]
    dice: Option<PathBuf>,
    /// Multiplies the time that is allowed, for a slow machine or a debug build.
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    slack: f64,
    /// Runs one command and prints what it used. The task starts itself with this.
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true)]
    measure: Vec<OsString>,
}

impl Task {
    pub fn run(self) -> Result<()> {
        if let [seconds, program, arguments @ ..] = &self.measure[..] {
            return measure::as_parent(seconds.to_string_lossy().parse()?, program, arguments);
        }
        let dice = self.dice.clone().map_or_else(build, Ok)?;
        let mut families = family::all()?;
        families.retain(|family| family.name().contains(self.filter.as_deref().unwrap_or("")));
        ensure!(!families.is_empty(), "no family has such a name");

        println!("{:<11} {:>10} {:>8} {:>8}  family", "", "n", "seconds", "MB");
        let mut faults = 0;
        for family in &families {
            let Run { size, usage, fault, .. } = self.worst_run(&dice, family)?;
            let outcome = if usage.status == Some(REFUSED) { "refused" } else { "answered" };
            let (verdict, name) = (fault.unwrap_or(outcome), family.name());
            println!(
                "{verdict:<11} {size:>10} {:>8.2} {:>8.0}  {name}",
                usage.seconds, usage.megabytes
            );
            faults += usize::from(fault.is_some());
        }
        ensure!(faults == 0, "{faults} of {} families are out of step", families.len());
        Ok(())
    }

    /// The first run that is at fault, or else the one that came nearest.
    fn worst_run(&self, dice: &Path, family: &Family) -> Result<Run> {
        let mut allowed = family.limits.allowance();
        allowed.seconds *= self.slack;
        let mut runs = Vec::new();
        for size in family.sizes() {
            let (arguments, input) = (family.arguments(size)?, family.input(size));
            let usage = measure::run(dice, &arguments, &input, 3.0 * allowed.seconds)?;
            match Run::judge(size, usage, &allowed) {
                run if run.fault.is_some() => return Ok(run),
                run => runs.push(run),
            }
        }
        Ok(runs.into_iter().max_by(|a, b| a.share.total_cmp(&b.share)).expect("there is a size"))
    }
}

struct Run {
    size: u64,
    usage: Usage,
    /// The greater of the shares of its time and its memory that it used.
    share: f64,
    fault: Option<&'static str>,
}

impl Run {
    fn judge(size: u64, usage: Usage, allowed: &Allowance) -> Self {
        let (time, memory) = (usage.seconds / allowed.seconds, usage.megabytes / allowed.megabytes);
        let fault = match usage.status {
            _ if memory > 1.0 => Some("TOO LARGE"),
            _ if time > 1.0 => Some("TOO SLOW"),
            Some(0 | REFUSED) => None,
            // A family that is not valid input tests nothing.
            Some(2) => Some("INVALID"),
            _ => Some("CRASHED"),
        };
        Self { size, usage, share: time.max(memory), fault }
    }
}

fn build() -> Result<PathBuf> {
    let build = ["build", "--release", "--package", "dice-cli", "--target-dir", "target"];
    shell::run(shell::cargo().args(build))?;
    Ok(shell::root().join("target/release/dice"))
}
