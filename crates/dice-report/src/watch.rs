//! The one watcher, which hears of every stage of every task, and may cancel it.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use dice_core::ErrorKind;

use crate::error::{Error, Result};

/// How far one stage of a request has come; see
/// [`Reporter::with_watcher`](crate::Reporter::with_watcher).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    stage: Stage,
    done: u64,
    total: u64,
    is_last: bool,
}

/// What is being done, and so what its progress counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Stage {
    /// Making sense of an expression or a file. It counts bytes.
    Reading,
    /// Rolling an expression. It counts rolls.
    Rolling,
    /// Working out exact odds. It counts work against its limit, and mostly ends long before that.
    Solving,
    /// Simulating. It counts trials, whose total grows on the way to a precision.
    Simulating,
}

impl Progress {
    /// What is being done.
    pub fn stage(self) -> Stage {
        self.stage
    }

    /// How much of it was done at the last count.
    pub fn done(self) -> u64 {
        self.done
    }

    /// The most that there is to do, or 0 until that is known.
    pub fn total(self) -> u64 {
        self.total
    }

    /// Whether the stage has ended, well or not, so that a progress bar can be put away.
    pub fn is_last(self) -> bool {
        self.is_last
    }
}

/// The caller's closure, if there is one.
#[derive(Clone, Default)]
pub(crate) struct Watcher(Option<Arc<Closure>>);

type Closure = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// A stage that is under way. It is shared with the closures that the odds and simulations call.
pub(crate) struct Watch {
    watcher: Watcher,
    stage: Stage,
    done: AtomicU64,
    total: AtomicU64,
    /// A watcher need only break once.
    is_cancelled: AtomicBool,
}

impl Watcher {
    pub fn new(closure: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(closure)))
    }

    /// Does the work of a stage that has nothing to show if it is cancelled.
    pub fn during<T>(
        &self,
        stage: Stage,
        total: u64,
        work: impl FnOnce(&Arc<Watch>) -> Result<T>,
    ) -> Result<T> {
        let watch = self.begin(stage, total);
        let result = watch.check().and_then(|()| work(&watch));
        watch.end();
        result.and_then(|result| watch.check().map(|()| result))
    }

    /// Begins a stage, which the caller must [end](Watch::end).
    pub fn begin(&self, stage: Stage, total: u64) -> Arc<Watch> {
        let watch = self.unannounced(stage, total);
        watch.tell(0, total, false);
        watch
    }

    /// A stage that the watcher hears of only if it lasts, within another that will end.
    pub fn unannounced(&self, stage: Stage, total: u64) -> Arc<Watch> {
        let (done, total, is_cancelled) = (0.into(), total.into(), false.into());
        Arc::new(Watch { watcher: self.clone(), stage, done, total, is_cancelled })
    }
}

impl Watch {
    /// Tells the watcher of a new count, for work that stops on a `Break`.
    pub fn count(&self, done: u64, total: u64) -> ControlFlow<()> {
        self.done.store(done, Relaxed);
        self.total.store(total, Relaxed);
        self.tell(done, total, false);
        if self.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Tells the watcher of a new count, for work that stops on an error.
    pub fn reach(&self, done: u64) -> Result<()> {
        self.done.store(done, Relaxed);
        self.tell(done, self.total.load(Relaxed), false);
        self.check()
    }

    pub fn end(&self) {
        self.tell(self.done.load(Relaxed), self.total.load(Relaxed), true);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    fn check(&self) -> Result<()> {
        match self.is_cancelled() {
            true => Err(Error::of_kind(ErrorKind::Cancelled, "the request was cancelled")),
            false => Ok(()),
        }
    }

    fn tell(&self, done: u64, total: u64, is_last: bool) {
        if let Some(closure) = &self.watcher.0
            && closure(Progress { stage: self.stage, done, total, is_last }).is_break()
        {
            self.is_cancelled.store(true, Relaxed);
        }
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").finish_non_exhaustive()
    }
}
