//! What has been solved, by what its names stood for.
//!
//! Odds that rest on an unfinished [call](super::calls) are provisional, and a later round will find better.
//! [`Planner::remembered`] is the only way in, and leaves those out.

use std::rc::Rc;
use std::sync::Arc;

use dice_core::Value;
use dice_core::internals::program::{Program, Slot, ValueId};

use super::Planner;
use super::cases::{Bindings, Cases};
use super::names::{Binding, Names, Places};
use crate::algebra::Odds;
use crate::budget::{LEAST_COUNTED_BYTES, Lease};
use crate::method::Method;
use crate::stop::Attempt;

/// A residue may never be met twice, so all of them get no more than one part in so many of the memory.
const RESIDUES_SHARE: u64 = 16;

#[derive(Default)]
pub(super) struct Memo {
    known: Cases<Solved>,
    room: Lease,
    bytes_of_residues: u64,
}

/// What is solved, and all that its odds depend on.
#[derive(Clone, Copy)]
pub(super) enum Key<'k> {
    /// A node, by the names that it reads.
    Node(ValueId),
    /// All that is asked of a named pool, by these names.
    Answers(Slot, &'k [Slot]),
    /// A `let`, by its [residue](super::residue).
    Residue(ValueId, &'k [Option<Binding>]),
}

/// The odds of a value, or of the answers to some readers.
#[derive(Clone)]
pub(super) struct Solved {
    pub odds: Rc<Odds>,
    pub places: Option<Arc<Places>>,
}

impl Planner<'_> {
    /// What was solved before for a key, or else what `solve` now gives.
    #[inline]
    pub(super) fn remembered(
        &mut self,
        key: Key,
        solve: impl FnOnce(&mut Self) -> Attempt<Solved>,
    ) -> Attempt<Solved> {
        if let Some(known) = self.recall(key) {
            let is_residue = matches!(key, Key::Residue(..));
            self.methods().note(if is_residue { Method::Residue } else { Method::Remember });
            return Ok(known);
        }
        let (solved, is_final) = self.with_finality(solve);
        let solved = solved?;
        if is_final {
            self.keep(key, &solved)?;
        }
        Ok(solved)
    }

    /// A node that was [postponed](super::depth) comes back this way, even if no method may remember.
    pub(super) fn recall(&self, key: Key) -> Option<Solved> {
        let (of, bindings) = key.case(self.program, &self.names);
        self.memo.known.get(of, bindings).cloned()
    }

    #[inline(never)]
    fn keep(&mut self, key: Key, solved: &Solved) -> Attempt<()> {
        let ((of, bindings), memo) = (key.case(self.program, &self.names), &mut self.memo);
        let readers = solved.places.as_ref().map_or(0, |places| places.readers.len());
        let bytes = 600
            + 48 * (bindings.clone().count() + readers) as u64
            + Binding::bytes_of(bindings.clone());
        if let Key::Residue(..) = key {
            let all = memo.bytes_of_residues + bytes + solved.odds.bytes();
            if all > self.budget.memory() / RESIDUES_SHARE {
                return Ok(());
            }
            memo.bytes_of_residues = all;
        }
        // Larger odds hold a lease themselves.
        self.budget.extend(&mut memo.room, bytes + solved.odds.bytes().min(LEAST_COUNTED_BYTES))?;
        memo.known.place(of, bindings, || Ok(solved.clone()))?;
        Ok(())
    }
}

impl<'k> Key<'k> {
    /// Its number, which no key of another kind has, and its bindings.
    #[inline]
    fn case(self, program: &'k Program, names: &'k Names) -> (usize, impl Bindings<'k>) {
        let (of, read, residue): (_, &[_], &[_]) = match self {
            Self::Node(id) => (3 * id.index(), program.effects(id).names(), &[]),
            Self::Answers(pool, read) => (3 * pool.index() + 1, read, &[]),
            Self::Residue(id, residue) => (3 * id.index() + 2, &[], residue),
        };
        (of, names.of(read).chain(residue))
    }
}

impl Solved {
    /// What a name stands for, if it is given these odds and they come to this value.
    #[inline]
    pub fn binding(&self, value: Value) -> Binding {
        match &self.places {
            Some(places) => Binding::Answers(places.clone(), value),
            None => Binding::Total(value),
        }
    }

    /// The names that are given these odds with `name`, which is one of them.
    pub fn names<'s>(&'s self, name: &'s Slot) -> &'s [Slot] {
        self.places.as_ref().map_or(std::slice::from_ref(name), |places| &places.names)
    }
}

impl From<Odds> for Solved {
    fn from(odds: Odds) -> Self {
        Self { odds: odds.into(), places: None }
    }
}
