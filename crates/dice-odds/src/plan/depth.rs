//! Keeping the planner's recursion within a small stack.
//!
//! A node that lies too deep is not solved where it is met. The whole attempt is given up, that node is
//! solved from the bottom of the stack and remembered, and the attempt is made again. [Calls](super::calls)
//! are postponed in the same way.

use dice_core::internals::program::ValueId;
use dice_core::{Error, ErrorKind};

use super::Planner;
use super::cases::Cases;
use super::memo::Key;
use super::names::Binding;
use crate::algebra::Odds;
use crate::budget::cost;
use crate::stop::{Attempt, Stop};

/// From this depth a node is postponed, and from twice this a call. A level takes up to 4 KiB of the stack.
pub(super) const DEEP: u32 = 64;
/// The nodes within a call cannot be postponed, and are refused at this depth.
const MAX_DEPTH: u32 = 320;

#[derive(Default)]
pub(super) struct Depth {
    level: u32,
    /// The nodes that have been postponed, each with what every name then stood for. Each waits for the next.
    waiting: Vec<(ValueId, Vec<Option<Binding>>)>,
    /// Why some of those have no odds. It is said where they are met, since a method may have met them
    /// [ahead](Stop::if_reached) of a branch that is never taken.
    stopped: Cases<Stop>,
}

impl Depth {
    #[inline]
    pub fn is_deep(&self) -> bool {
        self.level >= DEEP
    }

    pub fn is_deep_for_a_call(&self) -> bool {
        self.level >= 2 * DEEP
    }
}

#[cold]
pub(super) fn too_deep() -> Stop {
    Error::new(ErrorKind::Limit, "the roll nests too deeply for exact odds").into()
}

impl Planner<'_> {
    /// Runs a job one level deeper.
    #[inline(always)]
    pub(super) fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        if self.depth.level >= MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth.level += 1;
        let result = run(self);
        self.depth.level -= 1;
        result
    }

    /// The odds of a node that lies too deep, if it has been solved from the bottom.
    #[cold]
    pub(super) fn deep_node(&mut self, id: ValueId) -> Attempt<Odds> {
        if let Some(known) = self.recall(Key::Node(id)) {
            return Ok(known.odds.copy(self.budget)?);
        }
        let names = self.names.of(self.program.effects(id).names());
        if let Some(stop) = self.depth.stopped.get(id.index(), names) {
            return Err(stop.clone());
        }
        self.budget.spend(cost([self.program.slots(), 10]))?;
        self.depth.waiting.push((id, self.names.all().to_vec()));
        Err(Stop::Postponed)
    }

    /// Makes an attempt until it postpones nothing.
    #[inline]
    pub(crate) fn within_the_stack<T>(
        &mut self,
        attempt: impl Fn(&mut Self) -> Attempt<T>,
    ) -> Attempt<T> {
        loop {
            match attempt(self) {
                Err(Stop::Postponed) => self.solve_waiting()?,
                odds => return odds,
            }
        }
    }

    #[cold]
    fn solve_waiting(&mut self) -> Attempt<()> {
        while let Some((id, bindings)) = self.depth.waiting.last().cloned() {
            self.with_all(self.program.names().zip(bindings), |planner| {
                let solve = |planner: &mut Self| Ok(planner.node_apart(id)?.into());
                let known = planner.recall(Key::Node(id));
                match known.map_or_else(|| planner.remembered(Key::Node(id), solve), Ok) {
                    Ok(_) => {}
                    Err(Stop::Postponed) => return Ok(()),
                    Err(Stop::Failed(error)) if error.kind() == ErrorKind::Cancelled => {
                        return Err(error);
                    }
                    Err(stop) => {
                        let names = planner.names.of(planner.program.effects(id).names());
                        planner.depth.stopped.place(id.index(), names, || Ok(stop))?;
                    }
                }
                planner.depth.waiting.pop();
                Ok(())
            })?;
        }
        Ok(())
    }
}
