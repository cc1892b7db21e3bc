//! Running Rust without the GIL, so that Ctrl-C stops it, and calling Python from within it.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use dice_report::internals::Fault;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// Looking for Ctrl-C takes the GIL, which another thread may keep for 5 ms.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// Twice what the deepest text that can be allowed needs.
pub const STACK: usize = 16 << 20;

thread_local! {
    /// What Python raised during the work on this thread, which cannot pass through the libraries.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
    static LAST_LOOK: Cell<Instant> = Cell::new(Instant::now());
}

/// Does work on this thread. It is cancelled if it has [`watch`] for its watcher.
pub fn here<T: Send, E: Into<Fault> + Send>(
    py: Python,
    work: impl FnOnce() -> Result<T, E> + Send,
) -> PyResult<T> {
    attached(|| py.detach(work))
}

/// The same, for short work that keeps the GIL.
pub fn attached<T, E: Into<Fault>>(work: impl FnOnce() -> Result<T, E>) -> PyResult<T> {
    let result = work();
    match RAISED.take() {
        Some(raised) => Err(raised),
        None => result.map_err(exception),
    }
}

/// Breaks once a callback has raised, or a signal's handler has.
pub fn watch() -> ControlFlow<()> {
    if LAST_LOOK.get().elapsed() >= BETWEEN_LOOKS {
        call_back(|py| py.check_signals());
        LAST_LOOK.set(Instant::now());
    }
    if has_raised() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Calls Python from work that is done [`here`]. After an exception it gives nothing, and `here` raises it.
pub fn call_back<T>(call: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
    if has_raised() {
        return None;
    }
    Python::attach(call).map_err(|raised| RAISED.set(Some(raised))).ok()
}

fn has_raised() -> bool {
    RAISED.with_borrow(Option::is_some)
}

/// Tells work that is done [`apart`] whether anyone still waits for it.
#[derive(Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn watch(&self) -> ControlFlow<()> {
        if self.0.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Does work on a thread of its own, while this one listens for Ctrl-C, which only Python's main thread
/// hears. It is for work that spreads over threads or has no watcher: starting one takes longer than
/// the odds of `100d6` do.
pub fn apart<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(Stop) -> Result<T, Fault> + Send + 'static,
) -> PyResult<T> {
    let (stop, (sender, mut receiver)) = (Stop::default(), mpsc::channel());
    let its_stop = stop.clone();
    std::thread::Builder::new().stack_size(STACK).spawn(move || _ = sender.send(work(its_stop)))?;
    loop {
        // A receiver may be lent to one thread, and not shared.
        let lent = &mut receiver;
        match py.detach(move || lent.recv_timeout(BETWEEN_LOOKS)) {
            Ok(result) => return result.map_err(exception),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the work panicked"));
            }
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| stop.0.store(true, Relaxed))?
            }
        }
    }
}

/// The `DiceError` of a fault.
pub fn exception(fault: impl Into<Fault>) -> PyErr {
    let json = fault.into().to_string();
    Python::attach(|py| {
        let made = py
            .import("dice_toolkit._errors")
            .and_then(|errors| errors.call_method1("error_of", (json,)));
        made.map_or_else(|raised| raised, PyErr::from_value)
    })
}
