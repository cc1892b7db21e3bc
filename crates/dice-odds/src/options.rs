//! The limits of a call.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::method::{Log, Method, MethodSet};

/// The most that a limit can be set to, which leaves room to add costs without overflow.
pub(crate) const HIGHEST_LIMIT: u64 = dice_markov::TOO_MUCH / 2;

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
    pub(crate) approximates: bool,
    pub(crate) falls_back: bool,
    pub(crate) off: MethodSet,
    pub(crate) log: Option<Arc<Log>>,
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
            approximates: false,
            falls_back: false,
            off: MethodSet::default(),
            log: None,
            watcher: None,
            shared_work: None,
        }
    }
}

impl Options {
    /// Sets the most work of one call. A unit is about a nanosecond, and the default is 10¹⁰.
    #[must_use]
    pub fn with_work(self, units: u64) -> Self {
        Self { work: units.min(HIGHEST_LIMIT), ..self }
    }

    /// Sets the most memory that one call holds, in bytes. The default is 1 GiB.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: bytes.min(HIGHEST_LIMIT), ..self }
    }

    /// Sets the most weight that may be unresolved, from 10⁻³⁰⁰ to 0.01. The default is 10⁻¹².
    #[must_use]
    pub fn with_tolerance(self, weight: f64) -> Self {
        Self { tolerance: weight, ..self }
    }

    /// Lets long weights be rounded down, and negligible tails be dropped. All that this loses is
    /// unresolved weight, within the tolerance, so the true odds still lie within exact bounds. It
    /// speeds up sums, counts, mixtures and processes, and is off by default.
    ///
    /// ```
    /// use dice_core::{Expr, ready};
    ///
    /// let options = dice_odds::Options::default().with_approximation(true);
    /// let odds = options.odds(&Expr::dice(100_000, ready::d6())?)?;
    /// assert!(odds.unresolved().to_f64() <= 1e-12);
    /// assert_eq!(odds.mean()?.to_string(), "350000");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    #[must_use]
    pub fn with_approximation(self, approximates: bool) -> Self {
        Self { approximates, ..self }
    }

    /// Lets odds be [approximated](Self::with_approximation) only where exact ones would pass a limit. That is found
    /// out early, and not by spending the limit. It is off by default here, and on in the command and the packages.
    ///
    /// ```
    /// use dice_core::{Expr, ready};
    ///
    /// let options = dice_odds::Options::default().with_fallback(true);
    /// assert!(options.odds(&Expr::dice(1000, ready::d6())?)?.unresolved().is_zero());
    /// assert!(!options.odds(&Expr::dice(1_000_000, ready::d6())?)?.unresolved().is_zero());
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    #[must_use]
    pub fn with_fallback(self, falls_back: bool) -> Self {
        Self { falls_back, ..self }
    }

    /// Sets a closure that is called every few milliseconds of work, and that cancels the call by
    /// giving `Break`. The error is then [`ErrorKind::Cancelled`](dice_core::ErrorKind::Cancelled).
    ///
    /// A [`Distribution`](crate::Distribution) with unresolved weight keeps the closure, and calls
    /// it while it solves for an exact chance.
    #[must_use]
    pub fn with_watcher(
        self,
        watcher: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// Turns some short cuts off, to test them against the other methods.
    #[doc(hidden)]
    #[must_use]
    pub fn without(mut self, methods: impl IntoIterator<Item = Method>) -> Self {
        methods.into_iter().for_each(|method| self.off.insert(method));
        self
    }

    /// Notes in a log which methods solve each part of a roll.
    #[doc(hidden)]
    #[must_use]
    pub fn with_log(self, log: Option<Arc<Log>>) -> Self {
        Self { log, ..self }
    }

    /// Makes all later calls share one limit of work: those on these options and their clones, and
    /// those on any distribution that comes of them. A bot can so bound a whole request.
    ///
    /// ```
    /// use dice_core::{ErrorKind, ready};
    ///
    /// let request = dice_odds::Options::default().with_work(1_000_000).pooled();
    /// let die = request.odds(&ready::d100())?;
    /// assert!(die.sum_of(2).is_ok());
    /// assert_eq!(die.sum_of(1000).unwrap_err().kind(), ErrorKind::Limit);
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    #[must_use]
    pub fn pooled(self) -> Self {
        Self { shared_work: Some(Arc::default()), ..self }
    }

    /// For one of several jobs that run at once on pooled options. Its count of work starts at theirs and
    /// goes on apart, and it has a share of the memory.
    #[doc(hidden)]
    #[must_use]
    pub fn branch(&self, jobs: usize) -> Self {
        let shared_work = Some(Arc::new(self.work_done().into()));
        Self { shared_work, memory: self.memory / jobs.max(1) as u64, ..self.clone() }
    }

    /// The work that pooled options have done.
    #[doc(hidden)]
    pub fn work_done(&self) -> u64 {
        self.shared_work().map_or(0, |done| done.load(Relaxed))
    }

    /// Counts the work of a branch, unless it is more than is left.
    #[doc(hidden)]
    pub fn take_on(&self, work: u64) -> bool {
        let add = |done: u64| done.checked_add(work).filter(|&all| all <= self.work);
        self.shared_work().is_some_and(|done| done.fetch_update(Relaxed, Relaxed, add).is_ok())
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

    #[inline]
    pub(crate) fn shared_work(&self) -> Option<&AtomicU64> {
        self.shared_work.as_deref()
    }

    pub(crate) fn watch(&self, progress: Progress) -> ControlFlow<()> {
        self.watcher.as_ref().map_or(ControlFlow::Continue(()), |watcher| watcher(progress))
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("work", &self.work)
            .field("memory", &self.memory)
            .field("tolerance", &self.tolerance)
            .field("approximates", &self.approximates)
            .field("falls_back", &self.falls_back)
            .finish_non_exhaustive()
    }
}
