//! The work and memory of one call, which are counted and never clocked.
//!
//! A unit of work is one multiplication of machine words, or about a nanosecond.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dice_core::{Error, ErrorKind, Limit, Result};

use crate::{Options, Progress};

/// The work of finding a value in a map.
pub(crate) const LOOKUP: u64 = 40;

/// The watcher is called each time that this much more work has been done.
const POLL: u64 = 10_000_000;

/// Smaller holdings are not counted. Whatever keeps many of them counts them itself.
const PETTY: u64 = 4096;

pub(crate) struct Budget<'a> {
    options: &'a Options,
    spent: Cell<u64>,
    /// The work at which the limit or the watcher is next due.
    due: Cell<u64>,
    held: OnceCell<Arc<AtomicU64>>,
}

/// Memory that counts against a budget until this is dropped.
#[derive(Debug, Default)]
pub(crate) struct Lease {
    bytes: u64,
    ledger: Option<Arc<AtomicU64>>,
}

impl<'a> Budget<'a> {
    #[inline]
    pub fn new(options: &'a Options) -> Self {
        let spent = options.pool().map_or(0, |pool| pool.load(Relaxed));
        let due = Cell::new((spent / POLL + 1).saturating_mul(POLL).min(options.work()));
        Self { options, spent: Cell::new(spent), due, held: OnceCell::new() }
    }

    #[inline]
    pub fn spend(&self, work: u64) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(work));
        if self.spent.get() > self.due.get() { self.poll() } else { Ok(()) }
    }

    /// Refuses a job that is known to be too big before any of it is done.
    #[inline]
    pub fn afford(&self, work: u64) -> Result<()> {
        if self.spent.get().saturating_add(work) > self.options.work() {
            return Err(exceeded(Limit::Work, self.options.work(), "units of work"));
        }
        Ok(())
    }

    #[inline]
    pub fn lease(&self, bytes: u64) -> Result<Lease> {
        let mut lease = Lease::default();
        self.extend(&mut lease, bytes)?;
        Ok(lease)
    }

    #[inline]
    pub fn extend(&self, lease: &mut Lease, bytes: u64) -> Result<()> {
        let total = lease.bytes.saturating_add(bytes);
        if total >= PETTY {
            let held = self.held.get_or_init(Arc::default);
            let more = if lease.ledger.is_some() { bytes } else { total };
            let limit = self.options.memory().min(isize::MAX as u64);
            if held.load(Relaxed).saturating_add(more) > limit {
                return Err(exceeded(Limit::Memory, limit, "bytes of memory"));
            }
            held.store(held.load(Relaxed) + more, Relaxed);
            lease.ledger.get_or_insert_with(|| held.clone());
        }
        lease.bytes = total;
        Ok(())
    }

    #[cold]
    fn poll(&self) -> Result<()> {
        self.afford(0)?;
        let (work, limit) = (self.spent.get(), self.options.work());
        self.due.set(work.saturating_add(POLL).min(limit));
        if self.options.watch(Progress { work, limit }).is_break() {
            return Err(Error::new(ErrorKind::Cancelled, "the odds were cancelled"));
        }
        Ok(())
    }
}

impl Drop for Budget<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(pool) = self.options.pool() {
            pool.fetch_max(self.spent.get(), Relaxed);
        }
    }
}

/// A copy belongs to whoever made it, and no longer to a call.
impl Clone for Lease {
    fn clone(&self) -> Self {
        Self::default()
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

/// The product of sizes. It stops at a number that no budget allows, and to which others can
/// still be added.
#[inline]
pub(crate) fn cost<const N: usize>(sizes: [usize; N]) -> u64 {
    sizes.into_iter().fold(1_u64, |product, size| product.saturating_mul(size as u64)).min(TOO_MUCH)
}

/// A size that a budget will refuse if it does not fit.
#[inline]
pub(crate) fn size(count: impl TryInto<usize>) -> usize {
    count.try_into().unwrap_or(usize::MAX).min(usize::MAX / 4)
}

/// More than any limit can be set to.
pub(crate) const TOO_MUCH: u64 = 1 << 58;

#[cold]
fn exceeded(limit: Limit, most: u64, of: &str) -> Error {
    Error::over(limit, format!("the exact odds need more than the limit of {most} {of}"))
}
