//! What to simulate: how many trials, which of them, and when to stop.

mod counter;
mod engine;
mod memory;
mod precision;
mod shard;
mod store;
mod workers;

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;

use dice_core::internals::{self, Subject};
use dice_core::{Chooser, Error, Limit, Limits, Result, Rollable};
use dice_odds::BestPlay;

use crate::kernel::CHUNK;
use crate::tally::MAX_TRIALS;
use crate::{Tally, invalid};
use engine::Engine;
pub use memory::Memory;
pub use precision::Precision;
pub use shard::Shard;

const DEFAULT_TRIALS: u64 = 100_000;
const DEFAULT_MOST_TRIALS: u64 = 1_000_000_000;

/// Rolls something many times.
///
/// ```
/// use dice_core::ready;
/// use dice_stats::{Shard, Simulation};
///
/// let simulation = Simulation::new(42).with_trials(50_000);
/// let shard = |index| simulation.clone().with_shard(Shard::new(index, 2)?).run(&ready::d20());
///
/// let mut tally = shard(1)?;
/// tally.merge(&shard(2)?)?;
/// assert_eq!(tally, simulation.run(&ready::d20())?);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Simulation {
    seed: u64,
    trials: Option<u64>,
    precision: Option<Precision>,
    shard: Option<Shard>,
    #[cfg_attr(not(feature = "rayon"), expect(dead_code, reason = "there is only one thread"))]
    threads: Option<NonZeroUsize>,
    keeps_rolls: bool,
    limits: Limits,
    max_values: usize,
    memory: Memory,
    watcher: Option<Arc<Watcher>>,
    chooser: Option<Arc<dyn Chooser>>,
}

type Watcher = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// How far a simulation has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    trials: u64,
    planned: u64,
}

impl Simulation {
    /// A simulation of 100,000 trials.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            trials: None,
            precision: None,
            shard: None,
            threads: None,
            keeps_rolls: false,
            limits: Limits::default(),
            max_values: 10_000_000,
            memory: Memory::OF_TALLY,
            watcher: None,
            chooser: None,
        }
    }

    /// Sets the number of trials. A longer run begins with the trials of a shorter one.
    #[must_use]
    pub fn with_trials(self, trials: u64) -> Self {
        Self { trials: Some(trials), ..self }
    }

    /// Stops once the estimates are this precise. The number of trials is then the most that are
    /// rolled, by default 10⁹; [`Precision::is_met`] tells whether they were enough.
    #[must_use]
    pub fn with_precision(self, precision: Precision) -> Self {
        Self { precision: Some(precision), ..self }
    }

    /// Rolls only one share of the trials.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Uses at most this many threads of the current rayon pool; the default is all of them.
    /// Without the `rayon` feature, there is only the caller's.
    #[must_use]
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Sets whether to keep the rolls in order, for [`Tally::rolls`].
    #[must_use]
    pub fn with_rolls(self, keeps_rolls: bool) -> Self {
        Self { keeps_rolls, ..self }
    }

    /// Sets what each trial may cost. Other limits may give a seed other trials.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Bounds memory: sets how many different results, or rolls in order, the tally may hold. The
    /// default is 10,000,000. A long result, such as a tuple, counts as one for each 32 bytes.
    #[must_use]
    pub fn with_max_values(self, max_values: usize) -> Self {
        Self { max_values, ..self }
    }

    /// Bounds memory in bytes too, so that a run is refused as soon as its results would not fit.
    #[doc(hidden)]
    #[must_use]
    pub fn with_memory(self, memory: Memory) -> Self {
        Self { memory, ..self }
    }

    /// Calls a closure many times a second, from any of the threads. If it breaks, the run stops
    /// and gives the trials so far; [`Tally::missing_trials`] then counts the rest.
    #[must_use]
    pub fn with_watcher(
        self,
        watcher: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// Sets who makes the choices, from any of the threads. The default is [`BestPlay`], with the default limits.
    #[must_use]
    pub fn with_chooser(self, chooser: impl Chooser + 'static) -> Self {
        Self { chooser: Some(Arc::new(chooser)), ..self }
    }

    /// Rolls the trials.
    ///
    /// # Errors
    /// With the error of the first trial that fails, as a `Roller` would give it. Also if the
    /// tally would hold too many values, there are more than 2⁵³ trials, a shard is to stop at a
    /// precision, or the precision is of a mean that the results do not have.
    pub fn run(&self, roll: &(impl Rollable + ?Sized)) -> Result<Tally> {
        self.run_subject(&roll.subject())
    }

    fn run_subject(&self, subject: &Subject) -> Result<Tally> {
        let program = internals::resolve(subject.expr())?;
        let default = if self.precision.is_some() { DEFAULT_MOST_TRIALS } else { DEFAULT_TRIALS };
        let trials = self.trials.unwrap_or(default);
        if trials > MAX_TRIALS {
            return Err(invalid(format!("a simulation has at most {MAX_TRIALS} trials")));
        }
        let chooser = || self.chooser.clone().unwrap_or_else(|| Arc::new(BestPlay::default()));
        let engine = Engine::new(
            subject,
            program,
            self.limits,
            (!program.choices().is_empty()).then(chooser),
        );
        let (tally, planned) = match (self.precision, self.shard) {
            (Some(_), Some(_)) => {
                let message = "a shard cannot stop at a precision, which is of the whole run";
                return Err(invalid(message).with_hint("give the shards a number of trials"));
            }
            (Some(precision), None) => self.run_until(&engine, precision, trials)?,
            (None, shard) => {
                let share = shard.map_or(0..trials, |shard| shard.share_of(trials));
                (workers::roll(self, &engine, share, 0)?.tally, trials)
            }
        };
        let notation = matches!(subject, Subject::Expr(_)).then(|| subject.expr().to_string());
        Ok(tally.labelled(notation, planned))
    }

    /// Rolls in rounds. Their sizes depend on the results alone, and so not on the threads.
    fn run_until(&self, engine: &Engine, precision: Precision, most: u64) -> Result<(Tally, u64)> {
        let mut tally = Tally::new();
        let mut planned = precision::FIRST_ROUND.min(most);
        loop {
            // A round's counts are held beside those so far, and then copied into them.
            let bare =
                Memory { limit: self.memory.limit, taken: self.memory.taken, ..Memory::OF_TALLY };
            let taken = bare.beside(&tally)?.taken;
            let simulation = self.clone().with_memory(Memory { taken, ..self.memory });
            let round =
                workers::roll(&simulation, engine, tally.trials()..planned, tally.trials())?;
            Memory { taken, ..bare }.beside(&round.tally)?.beside(&round.tally)?;
            tally.merge(&round.tally)?;
            self.memory.beside(&tally)?;
            self.check_values(match tally.rolls() {
                Some(rolls) => rolls.iter().map(store::size).sum(),
                None => tally.counts().map(|(value, _)| store::size(&value)).sum(),
            })?;
            if round.was_stopped || planned == most {
                return Ok((tally, planned));
            }
            match precision.next_round(&tally)? {
                Some(next) => planned = next.min(most),
                None => return Ok((tally, planned)),
            }
        }
    }

    fn check_values(&self, values: u64) -> Result<()> {
        if values <= self.max_values as u64 {
            return Ok(());
        }
        let what = if self.keeps_rolls { "rolls in order" } else { "different results" };
        let message = format!("the tally needs more than the limit of {} values", self.max_values);
        Err(Error::over(
            Limit::Values,
            format!("{message} for its {what}; a long result counts as several"),
        ))
    }
}

impl Progress {
    /// How many trials have been rolled.
    pub fn trials(self) -> u64 {
        self.trials
    }

    /// How many are to be rolled. On the way to a precision, this grows.
    pub fn planned(self) -> u64 {
        self.planned
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("seed", &self.seed)
            .field("trials", &self.trials)
            .field("precision", &self.precision)
            .field("shard", &self.shard)
            .finish_non_exhaustive()
    }
}
