//! The chance to win a large game, or its worth under best play, from the Storm model checker. It is GPL, and is only ever run.

use std::path::Path;

use anyhow::{Result, bail};

use super::python::Python;
use crate::timing::Seconds;

const VERSION: &str = "2.0.0";

pub struct Storm(Python);

pub struct Solved {
    /// The part of its time that went on finding the states.
    pub building: Seconds,
    pub states: u64,
    pub answer: f64,
}

impl Storm {
    /// Installs it, unless that has been done.
    pub fn install(base: Option<&Path>) -> Result<Self> {
        Python::with(base, "stormpy", VERSION).map(Self)
    }

    /// Its time in a new process, and its answer.
    pub fn run(&self, game: &str) -> Result<(f64, Solved)> {
        let text = self.0.run("time_storm.py", game)?;
        let figures = Vec::from_iter(text.lines().last().unwrap_or_default().split(' '));
        let [time, building, states, answer] = figures[..] else { bail!("Storm printed {text}") };
        let (building, states, answer) =
            (Seconds(building.parse()?), states.parse()?, answer.parse()?);
        Ok((time.parse()?, Solved { building, states, answer }))
    }
}
