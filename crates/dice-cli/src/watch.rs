//! The command's watcher: progress bars, and Ctrl-C during a simulation.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use dice_report::{Progress, Stage};
use indicatif::ProgressBar;

use crate::{interrupt, terminal};

/// Odds and simulations that end within about a third of a second need no progress bar.
const BRIEF_WORK: u64 = 333_333_333;
const BRIEF_TIME: Duration = Duration::from_millis(300);

pub fn watcher() -> impl Fn(Progress) -> ControlFlow<()> + Send + Sync {
    let bar = terminal::is_decorated().then(|| Mutex::new(None));
    move |progress| {
        if let Some(Ok(mut bar)) = bar.as_ref().map(Mutex::lock) {
            show(progress, &mut bar);
        }
        match interrupt::check().is_err() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

fn show(progress: Progress, bar: &mut Option<ProgressBar>) {
    let (label, is_long) = match progress.stage() {
        _ if progress.is_last() => return *bar = None,
        Stage::Solving => ("budget used", progress.done() > BRIEF_WORK),
        Stage::Simulating => ("rolling", bar.as_ref().is_some_and(|it| it.elapsed() > BRIEF_TIME)),
        _ => return,
    };
    let bar = bar.get_or_insert_with(|| terminal::progress_bar(label));
    if is_long {
        bar.update(|state| {
            state.set_len(progress.total());
            state.set_pos(progress.done());
        });
    }
}
