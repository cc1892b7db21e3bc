//! `given`, which starts its run of `let`s again.

use super::Randomness;
use super::machine::Machine;
use super::record::Record;
use super::scratch::Task;
use crate::bounds::Ranges;
use crate::program::Id;
use crate::{Error, rules};

/// A run that has met a limit after so many tries is taken to be the cause.
const MANY_TRIES: usize = 100;

impl<S: Randomness, R: Record> Machine<'_, S, R> {
    /// Gives up all that the innermost run has rolled, and gives the task of its first `let`.
    pub(super) fn give_up_try(&mut self, tasks: &mut Vec<Task>) -> Task {
        loop {
            let task = tasks.pop().expect("a `given` stands in a run");
            self.record.abandon(task.step);
            if let Some(run) = tasks.last_mut().filter(|run| self.program.is_run(run.node)) {
                run.done += 1;
                self.scratch.release(run.mark);
                return task;
            }
        }
    }

    /// Lays a limit at the run that has used it up, if any has.
    #[cold]
    pub(super) fn blame_run(&self, error: Error, tasks: &[Task]) -> Error {
        let runs =
            tasks.iter().filter(|task| self.program.is_run(task.node) && task.done > MANY_TRIES);
        let Some(run) = runs.max_by_key(|run| run.done).filter(|_| error.limit().is_some()) else {
            return error;
        };
        let place = |id: Id| self.program.about(id).span;
        if let Some(condition) = Ranges::of(self.program).impossible_condition(run.node) {
            return rules::never_given().or_at(place(condition.into()));
        }
        let message =
            format!("this `given` is too rare to roll: it did not hold in {} tries", run.done - 1);
        let error =
            error.with_message(message).with_advice("ask for its odds, which need no tries");
        error.moved(None, |_| None).or_at(place(run.node))
    }
}
