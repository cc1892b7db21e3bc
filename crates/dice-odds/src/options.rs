//! The limits of a call, and the calls themselves.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use dice_core::internals::{Subject, resolve};
use dice_core::{Error, ErrorKind, Number, Result, Rollable};

use crate::budget::{Budget, TOO_MUCH};
use crate::plan::{Ceilings, Planner};
use crate::pool::Engine;
use crate::{Chance, Distribution};

/// What exact odds may cost, and how much of a roll without a top may be left unresolved.
///
/// Work and memory are counted, not clocked, so a call gives the same answer on every machine.
///
/// ```
/// use dice_core::{ErrorKind, Expr, ready};
/// use dice_odds::Options;
///
/// let error = Options::default().with_memory(1 << 20).odds(&Expr::dice(1000, ready::d6())?);
/// assert_eq!(error.unwrap_err().kind(), ErrorKind::Limit);
/// # Ok::<(), dice_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Options {
    work: u64,
    memory: u64,
    tolerance: f64,
    shortcuts: bool,
    watcher: Option<Arc<Watcher>>,
    /// The work done so far by the calls that share one limit, such as those for a table's cells.
    shared_work: Option<Arc<AtomicU64>>,
}

type Watcher = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// How far a call has got; see [`Options::with_watcher`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub(crate) work: u64,
    pub(crate) limit: u64,
}

impl Progress {
    /// The work done so far.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The work at which the call is refused. Most calls end long before.
    pub fn limit(&self) -> u64 {
        self.limit
    }
}

impl Default for Options {
    #[inline]
    fn default() -> Self {
        Self {
            work: 10_000_000_000,
            memory: 1 << 30,
            tolerance: 1e-12,
            shortcuts: true,
            watcher: None,
            shared_work: None,
        }
    }
}

impl Options {
    /// Sets the most work of one call. A unit is about a nanosecond, and the default is 10¹⁰.
    #[must_use]
    pub fn with_work(self, units: u64) -> Self {
        Self { work: units.min(TOO_MUCH / 2), ..self }
    }

    /// Sets the most memory that one call holds, in bytes. The default is 1 GiB.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: bytes.min(TOO_MUCH / 2), ..self }
    }

    /// Sets the most weight that may be unresolved, from 10⁻³⁰⁰ to 0.01. The default is 10⁻¹².
    #[must_use]
    pub fn with_tolerance(self, weight: f64) -> Self {
        Self { tolerance: weight, ..self }
    }

    /// Sets a closure that is called every few milliseconds of work, and that cancels the call by
    /// giving `Break`. The error is then [`ErrorKind::Cancelled`].
    #[must_use]
    pub fn with_watcher(
        self,
        watcher: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// Switches off every method that may decline, to test them against the one that never does.
    #[doc(hidden)]
    #[must_use]
    pub fn with_shortcuts(self, shortcuts: bool) -> Self {
        Self { shortcuts, ..self }
    }

    /// Makes later calls, one after another, share one limit of work.
    #[doc(hidden)]
    #[must_use]
    pub fn pooled(self) -> Self {
        Self { shared_work: Some(Arc::default()), ..self }
    }

    /// The most work of one call.
    #[inline]
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The most memory that one call holds, in bytes.
    #[inline]
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The most weight that may be unresolved.
    pub fn tolerance(&self) -> f64 {
        self.tolerance
    }

    /// The odds of every result of a roll.
    ///
    /// # Errors
    /// As for [`odds`](crate::odds), or if the tolerance is out of range or the watcher cancels.
    #[inline]
    pub fn odds(&self, roll: &(impl Rollable + ?Sized)) -> Result<Distribution> {
        self.solve(&roll.subject(), None)
    }

    /// The chance of a number or more. Where further explosions can only raise the result it is
    /// exact, although the roll has no top.
    ///
    /// # Errors
    /// As for [`Options::odds`], or if a result is not a number.
    pub fn at_least(
        &self,
        roll: &(impl Rollable + ?Sized),
        least: impl Into<Number>,
    ) -> Result<Chance> {
        let least = least.into();
        self.solve(&roll.subject(), Some(least))?.at_least(least)
    }

    /// The chance of a number or less. It is exact where [`Options::at_least`] is.
    ///
    /// # Errors
    /// As for [`Options::at_least`].
    pub fn at_most(
        &self,
        roll: &(impl Rollable + ?Sized),
        most: impl Into<Number>,
    ) -> Result<Chance> {
        let most = most.into();
        self.solve(&roll.subject(), most.checked_add(Number::ONE).ok())?.at_most(most)
    }

    #[inline]
    pub(crate) fn shared_work(&self) -> Option<&AtomicU64> {
        self.shared_work.as_deref()
    }

    pub(crate) fn watch(&self, progress: Progress) -> ControlFlow<()> {
        self.watcher.as_ref().map_or(ControlFlow::Continue(()), |watcher| watcher(progress))
    }

    /// Results from `ceiling` up may be given as one another.
    fn solve(&self, subject: &Subject, ceiling: Option<Number>) -> Result<Distribution> {
        if !(1e-300..=0.01).contains(&self.tolerance) {
            let message =
                format!("the tolerance must be from 1e-300 to 0.01, not {}", self.tolerance);
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        let (program, budget) = (resolve(subject.expr())?, Budget::new(self));
        let ceilings = Ceilings::find(&budget, program, ceiling)
            .map_err(|error| error.or_at(program.about(program.root()).span))?;
        let mut leeway = self.tolerance / 4.0;
        loop {
            let odds =
                Planner::new(Engine::new(&budget, leeway, self.shortcuts), program, &ceilings)
                    .subject(subject)?;
            let odds = Distribution::new(odds.compact(&budget)?);
            // Many pools may each leave a little, and together too much.
            match odds.unresolved_chance() / self.tolerance {
                ..0.999 => return Ok(odds),
                excess => leeway /= 4.0 * excess,
            }
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("work", &self.work)
            .field("memory", &self.memory)
            .field("tolerance", &self.tolerance)
            .finish_non_exhaustive()
    }
}
