//! Keeping the planner's recursion within a small stack.
//!
//! A node that lies too deep is put off: the planner gives up, solves that node from the top of the
//! stack, and then starts again with the answer at hand. No everyday roll comes near this.

use dice_core::internals::program::ValueId;
use dice_core::{Error, ErrorKind, Result};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Case, Planner};
use crate::algebra::Odds;

/// A level takes up to 4 KiB of stack.
pub(super) const MAX_DEPTH: u32 = 256;

#[derive(Default)]
pub(super) struct PutOff {
    waiting: Option<Case>,
    /// An error is kept too, since it may be in a branch that is never reached.
    solved: IndexMap<Case, Result<Odds>, FxBuildHasher>,
}

impl Planner<'_> {
    /// Runs a job, and again each time that it has had to put a node off.
    #[inline]
    pub(super) fn until_done(&mut self, job: impl Fn(&mut Self) -> Result<Odds>) -> Result<Odds> {
        loop {
            match (job(self), self.put_off.waiting.take()) {
                (Err(_), Some(case)) => self.catch_up(case)?,
                (odds, _) => return odds,
            }
        }
    }

    /// The odds of a node that is too deep, if they have been found since it was put off.
    #[cold]
    pub(super) fn too_deep(&mut self, id: ValueId) -> Result<Odds> {
        let case = self.case_of(id);
        match self.put_off.solved.get(&case) {
            Some(solved) => solved.as_ref().map_err(Error::clone)?.copy(self.budget),
            None => {
                self.put_off.waiting = Some(case);
                Err(Error::new(ErrorKind::Limit, "the odds were put off"))
            }
        }
    }

    #[cold]
    fn catch_up(&mut self, case: Case) -> Result<()> {
        let mut cases = vec![case];
        while let Some(case) = cases.pop() {
            let (id, bindings) = &case;
            let free = self.program.about(*id).free.as_slice();
            for (slot, binding) in free.iter().zip(bindings) {
                self.bindings[slot.index()].clone_from(binding);
            }
            self.varying = free.len();
            let odds = self.solve(*id);
            self.varying = 0;
            match (odds, self.put_off.waiting.take()) {
                (Err(_), Some(deeper)) => cases.extend([case, deeper]),
                (Err(error), _)
                    if matches!(error.kind(), ErrorKind::Limit | ErrorKind::Cancelled) =>
                {
                    return Err(error);
                }
                (odds, _) => {
                    self.hold(&case, odds.as_ref().ok())?;
                    self.put_off.solved.insert(case, odds);
                }
            }
        }
        Ok(())
    }
}
