//! First call against first call. icepool and dyceum remember their answers, so each of their times is
//! from a new process, with cold caches. A loop of ours would be no match for that.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::timing::Seconds;

/// Each side has this many turns, or as many as the peer has begun within its allowance of seconds.
const TURNS: usize = 9;
const ALLOWANCE: f64 = 3.0;

/// What a new process of ours is to time, from a text to its answer.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum FirstCall {
    Odds,
    /// Odds as the command finds them, by default and with `--approximate`.
    Fallback,
    Approximate,
    /// What best play is worth, as the command finds it by default and with `--approximate`.
    Strategy,
    ApproximateStrategy,
    Anydice,
}

impl FirstCall {
    /// Our best time and a peer's, with its answer.
    pub fn race<T>(
        self,
        text: &str,
        theirs: impl Fn() -> Result<(f64, T)>,
    ) -> Result<(Seconds, Seconds, T)> {
        let ([ours], theirs, answer) = take_turns(|| Ok([self.in_new_process(text)?]), theirs)?;
        Ok((ours, theirs, answer))
    }

    /// The seconds that it takes in this process, which has done nothing else.
    pub fn time(self, text: &str) -> Result<f64> {
        match self {
            Self::Odds => seconds(|| dice_odds::odds(&dice_notation::parse(text)?)),
            Self::Fallback | Self::Approximate => {
                let options = dice_odds::Options::default().with_fallback(true);
                let options = options.with_approximation(matches!(self, Self::Approximate));
                seconds(|| options.odds(&dice_notation::parse(text)?))
            }
            Self::Strategy | Self::ApproximateStrategy => {
                let options = dice_odds::Options::default()
                    .with_approximation(matches!(self, Self::ApproximateStrategy));
                seconds(|| options.strategy(&dice_notation::parse(text)?))
            }
            Self::Anydice => {
                // `time_dyceum.py` spares dyceum what it sets up, in the same way.
                dice_anydice::run("output 0")?;
                seconds(|| dice_anydice::run(text))
            }
        }
    }

    pub fn in_new_process(self, text: &str) -> Result<f64> {
        let name = self.to_possible_value().expect("none is hidden");
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["--first-call", name.get_name(), &format!("--text={text}")]);
        let output = command.stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "the first call failed");
        Ok(String::from_utf8(output.stdout)?.trim().parse()?)
    }
}

/// The best of each of our times and the best of a peer's, out of as many turns each, with its answer.
pub fn take_turns<const N: usize, T>(
    mut ours: impl FnMut() -> Result<[f64; N]>,
    theirs: impl Fn() -> Result<(f64, T)>,
) -> Result<([Seconds; N], Seconds, T)> {
    let mut our_best = ours()?;
    let (mut their_best, answer) = theirs()?;
    let mut spent = their_best;
    for _ in 1..TURNS {
        if spent >= ALLOWANCE {
            break;
        }
        our_best.iter_mut().zip(ours()?).for_each(|(best, time)| *best = best.min(time));
        let (time, _) = theirs()?;
        (their_best, spent) = (their_best.min(time), spent + time);
    }
    Ok((our_best.map(Seconds), Seconds(their_best), answer))
}

/// Freeing the answer is not timed, here or in the peers' scripts.
fn seconds<T, E: Into<anyhow::Error>>(call: impl FnOnce() -> Result<T, E>) -> Result<f64> {
    let start = Instant::now();
    let answer = black_box(call());
    let seconds = start.elapsed().as_secs_f64();
    answer.map(|_| seconds).map_err(Into::into)
}
