//! The work and memory of one call, which are counted and never clocked, so that whether a roll is
//! refused does not depend on how fast or busy the machine is.
//!
//! A unit of work is one multiplication of machine words, or about a nanosecond. The bare numbers
//! that callers spend are rough estimates in that unit.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dice_core::{Error, ErrorKind, Limit, Remedy, Result};
pub use dice_markov::cost;

use crate::algebra::PATIENCE;
use crate::stop::{Attempt, Stop};
use crate::{Options, Progress};

/// The work of finding a value in a map.
pub(crate) const LOOKUP: u64 = 40;

/// The watcher is called each time that this much more work has been done.
const WATCH_EVERY: u64 = 10_000_000;

/// A smaller lease is not counted, so that a small roll such as `3d6` never allocates or updates
/// the shared count. Whatever keeps many small tables leases room for them itself.
pub(crate) const LEAST_COUNTED_BYTES: u64 = 4096;

/// What one call has used of the limits in its [`Options`].
#[derive(Debug)]
pub struct Budget<'a> {
    options: &'a Options,
    spent: Cell<u64>,
    /// The limit of work, or a lower one during an [attempt](Self::attempt).
    limit: Cell<u64>,
    /// How much of that the calls which share the limit know of.
    shared: Cell<u64>,
    /// Once more than this is spent, either the limit is passed or the watcher is due. One number
    /// stands for both, so that `spend` makes only one comparison.
    next_poll: Cell<u64>,
    /// About how much weight each approximation may lose, if the options allow any.
    leeway: Cell<Option<f64>>,
    /// Whether the answer already rests on bounds, so that exact weights are not worth twice the work.
    expects_bounds: Cell<bool>,
    /// The bytes of all counted leases. They share it, since a table may outlive the call.
    held: OnceCell<Arc<AtomicU64>>,
}

/// Memory that counts against a budget until this is dropped.
#[derive(Debug, Default)]
pub struct Lease {
    bytes: u64,
    /// The budget's count of bytes held, once this lease is large enough to be in it.
    ledger: Option<Arc<AtomicU64>>,
}

impl<'a> Budget<'a> {
    /// Starts from no work, or from that of earlier calls if the options share one limit.
    #[inline]
    pub fn new(options: &'a Options) -> Self {
        Self::after(options, 0)
    }

    /// The same, but options that share no limit start from this `work`.
    #[inline]
    pub(crate) fn after(options: &'a Options, work: u64) -> Self {
        let spent = options.shared_work().map_or(work, |shared| shared.load(Relaxed));
        let next_poll =
            Cell::new((spent / WATCH_EVERY + 1).saturating_mul(WATCH_EVERY).min(options.work()));
        let (spent, shared) = (Cell::new(spent), Cell::new(spent));
        let leeway = Cell::new(options.approximates.then(|| options.tolerance() / 4.0));
        Self {
            options,
            spent,
            limit: Cell::new(options.work()),
            shared,
            next_poll,
            leeway,
            expects_bounds: Cell::new(false),
            held: OnceCell::new(),
        }
    }

    #[inline]
    pub(crate) fn leeway(&self) -> Option<f64> {
        self.leeway.get()
    }

    pub(crate) fn set_leeway(&self, leeway: f64) {
        self.leeway.set(self.leeway.get().and(Some(leeway)));
    }

    /// Runs a job that may lose this much weight, or none, whatever the options say.
    pub fn with_leeway<T>(&self, leeway: Option<f64>, job: impl FnOnce() -> T) -> T {
        let outer = self.leeway.replace(leeway);
        let result = job();
        self.leeway.set(outer);
        result
    }

    /// The work so far.
    #[inline]
    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// The work that may still be done.
    pub(crate) fn left(&self) -> u64 {
        self.limit.get().saturating_sub(self.spent.get())
    }

    /// Whether the options prefer bounds even where exact odds are cheap.
    pub(crate) fn is_asked_to_approximate(&self) -> bool {
        self.options.approximates
    }

    /// Notes that the answer rests on bounds, whatever else is exact.
    pub(crate) fn expect_bounds(&self) {
        self.expects_bounds.set(true);
    }

    /// Says of a refusal that approximating would help, if it `helps` and has not been tried.
    #[inline]
    pub fn offering<T>(&self, helps: impl FnOnce() -> bool, result: Result<T>) -> Result<T> {
        result.map_err(|error| match error.limit() {
            Some(_) if self.leeway().is_none() && helps() => {
                error.with_remedies([Remedy::Approximate])
            }
            _ => error,
        })
    }

    /// Runs a job, and runs it again within bounds if the options fall back and its refusal says that would help.
    #[inline]
    pub(crate) fn falling_back<T>(&self, job: &mut dyn FnMut() -> Result<T>) -> Result<T> {
        job().or_else(|error| {
            let helps = self.options.falls_back
                && error.remedies().contains(&Remedy::Approximate)
                && self.afford(self.options.work() / 16).is_ok();
            if helps { self.with_leeway(Some(self.tolerance() / 4.0), job) } else { Err(error) }
        })
    }

    /// Runs a job that is exact. It gives `None` if that costs too much, and the options allow an answer within bounds.
    pub(crate) fn if_affordable<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let left = self.left();
        match (self.leeway(), self.options.falls_back) {
            (Some(_), _) => self.attempt(PATIENCE.min(left / 2), job),
            (None, true) if self.expects_bounds.get() => {
                self.attempt(PATIENCE.max(self.spent.get()).min(left / 2), job)
            }
            // Finding the states has cost about as much as an answer within bounds will.
            (None, true) => {
                self.attempt(left - (2 * self.spent.get()).max(left / 16).min(left / 2), job)
            }
            (None, false) => self.offering(|| true, job()).map(Some),
        }
    }

    pub(crate) fn tolerance(&self) -> f64 {
        self.options.tolerance()
    }

    /// The limit of memory.
    pub fn memory(&self) -> u64 {
        self.options.memory()
    }

    /// Counts work. Fails if that passes the limit, or if the watcher cancels.
    #[inline]
    pub fn spend(&self, work: u64) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(work));
        if self.spent.get() > self.next_poll.get() { self.poll(work) } else { Ok(()) }
    }

    /// Refuses a job whose work is known to be too much before any of it is done. Spends nothing.
    #[inline]
    pub fn afford(&self, work: u64) -> Result<()> {
        let all = self.spent.get().saturating_add(work);
        if all > self.limit.get() {
            return Err(exceeded(Limit::Work, self.options.work(), all, "units of work"));
        }
        Ok(())
    }

    /// Refuses a job whose memory is known to be too much before any of it is done. Holds nothing.
    #[inline]
    pub fn check_room(&self, bytes: u64) -> Result<()> {
        self.lease(bytes).map(drop)
    }

    /// Counts memory for as long as the lease is kept.
    #[inline]
    pub fn lease(&self, bytes: u64) -> Result<Lease> {
        let mut lease = Lease::default();
        self.extend(&mut lease, bytes)?;
        Ok(lease)
    }

    /// A lease that is counted however small it is, for what a caller may keep millions of.
    #[inline]
    pub fn hold(&self, bytes: u64) -> Result<Lease> {
        let mut lease =
            Lease { bytes: 0, ledger: Some(self.held.get_or_init(Arc::default).clone()) };
        self.extend(&mut lease, bytes)?;
        Ok(lease)
    }

    /// Adds to a lease, as what it stands for grows.
    #[inline]
    pub fn extend(&self, lease: &mut Lease, bytes: u64) -> Result<()> {
        let total = lease.bytes.saturating_add(bytes);
        if total >= LEAST_COUNTED_BYTES || lease.ledger.is_some() {
            let held = self.held.get_or_init(Arc::default);
            // A lease that has only now grown large enough to count brings all of its bytes.
            let more = if lease.ledger.is_some() { bytes } else { total };
            let limit = self.options.memory().min(isize::MAX as u64);
            let all = held.load(Relaxed).saturating_add(more);
            if all > limit {
                return Err(exceeded(Limit::Memory, limit, all, "bytes of memory"));
            }
            held.store(all, Relaxed);
            lease.ledger.get_or_insert_with(|| held.clone());
        }
        lease.bytes = total;
        Ok(())
    }

    /// Runs a job that is only worth so much work, since there is another way that costs no more. It gives
    /// `None` if the job needs more than that, or too much memory.
    pub fn attempt<T>(&self, work: u64, job: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let (outer, inner) = (self.limit.get(), self.spent.get().saturating_add(work));
        if inner >= outer {
            return job().map(Some);
        }
        self.limit.set(inner);
        self.next_poll.set(self.next_poll.get().min(inner));
        let result = job();
        self.limit.set(outer);
        match result {
            Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
            result => result.map(Some),
        }
    }

    /// The same for a method, which then declines.
    #[inline]
    pub(crate) fn within<T>(&self, work: u64, method: impl FnOnce() -> Attempt<T>) -> Attempt<T> {
        let run = || match method() {
            Err(Stop::Failed(error)) => Err(error),
            attempt => Ok(attempt),
        };
        self.attempt(work, run)?.ok_or(Stop::Declined)?
    }

    /// Calls a user's closure, whose calls may share the limit.
    pub fn call<T>(&self, closure: impl FnOnce() -> Result<T>) -> Result<T> {
        self.share();
        let result = closure();
        self.share();
        result.and_then(|result| self.spend(0).map(|()| result))
    }

    /// Tells the calls that share the limit of this one's work, and learns of theirs.
    #[inline]
    fn share(&self) {
        let Some(all) = self.options.shared_work() else { return };
        let unshared = self.spent.get() - self.shared.get();
        let (Ok(before) | Err(before)) =
            all.fetch_update(Relaxed, Relaxed, |all| Some(all.saturating_add(unshared)));
        self.spent.set(before.saturating_add(unshared));
        self.shared.set(self.spent.get());
    }

    /// Checks the limit of work, which has just grown by so much, and reports to the watcher.
    #[cold]
    fn poll(&self, last: u64) -> Result<()> {
        // One large step that is refused is never taken. The mean of `1000000d6kh1` then leaves the limit for its bounds.
        let untaken = if last > WATCH_EVERY { last } else { 0 };
        self.afford(0).inspect_err(|_| self.spent.set(self.spent.get() - untaken))?;
        let (work, limit) = (self.spent.get(), self.options.work());
        self.next_poll.set(work.saturating_add(WATCH_EVERY).min(self.limit.get()));
        if self.options.watch(Progress { work, limit }).is_break() {
            return Err(Error::new(ErrorKind::Cancelled, "the odds were cancelled"));
        }
        Ok(())
    }
}

/// Hands the count of work on to the next call that shares the limit.
impl Drop for Budget<'_> {
    #[inline]
    fn drop(&mut self) {
        self.share();
    }
}

/// A clone holds nothing, since `clone` has no way to refuse. That suits a user who clones a
/// finished distribution. Within a call, use `Odds::copy`, which takes a new lease.
impl Clone for Lease {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Lease {
    /// Gives back some of its memory.
    pub fn release(&mut self, bytes: u64) {
        if let Some(ledger) = &self.ledger {
            let bytes = bytes.min(self.bytes.saturating_sub(LEAST_COUNTED_BYTES));
            ledger.fetch_sub(bytes, Relaxed);
            self.bytes -= bytes;
        }
    }
}

impl Drop for Lease {
    #[inline]
    fn drop(&mut self) {
        if let Some(ledger) = &self.ledger {
            ledger.fetch_sub(self.bytes, Relaxed);
        }
    }
}

/// A count as a `usize`. One that is too large becomes a size that no memory holds, yet to which a
/// little can be added without overflow.
#[inline]
pub fn size(count: impl TryInto<usize>) -> usize {
    count.try_into().unwrap_or(usize::MAX).min(usize::MAX / 4)
}

#[cold]
fn exceeded(limit: Limit, most: u64, needed: u64, of: &str) -> Error {
    Error::over(limit, format!("the exact odds need more than the limit of {most} {of}"))
        .needing(needed)
}
