//! One walk over the faces answers any questions about any pools, and lists no hand. It follows Liu,
//! "Icepool: Efficient Computation of Dice Pool Probabilities" (AIIDE 2022).
//!
//! Take `3d[1,2,4]kh2`. At each face, from the highest, the walk chooses how many of the dice that are
//! left show it. A *state* is how many are placed, and holds the ways for each sum so far, its *score*.
//! Once two are placed the state ends, and the third die is counted in one go.
//!
//! | After | None placed | One placed | Ended |
//! | --- | --- | --- | --- |
//! | the 4s | 0 in 1 way | 4 in 3 ways | 8 in 7 ways: two 4s or three |
//! | the 2s | 0 in 1 way | 4 in 3 ways, 2 in 3 | 6 in 3×3 ways, 4 in 4 |
//! | the 1s | | | 5 in 3 ways, 3 in 3, 2 in 1 |
//!
//! Those are all 27 ways. Other rolls need a little more:
//!
//! | Word | Is | For example | In |
//! | --- | --- | --- | --- |
//! | batch | members that are alike, and are placed together | `(4d6+2dF)kh3` has two | [`batch`], [`layout`] |
//! | tally | batches that go to the same steps | `wins(4d6+2dF, 3d6)` has two | [`key`] |
//! | node | a step, as a function of how many show the face | `a.cancel(b)` is one count less another | [`node`] |
//! | reader | a question, which is told of one node's count | `matches` remembers the greatest | [`reader`] |
//! | cells | what the nodes and readers remember, as part of a state | the run so far, for `straight` | [`network`] |
//! | guess | something that is yet to come. The walk starts once for each, and drops those that prove wrong | how many dice `.reroll_lowest(2, =1)` rerolls | [`plan`] |
//!
//! [`build`] makes the nodes and the readers, and [`run`] takes the states over the faces.

mod batch;
mod build;
mod key;
mod layout;
mod lump;
mod merge;
mod network;
mod node;
mod placing;
mod plan;
mod reader;
mod replies;
mod run;
mod states;

use std::rc::Rc;

use dice_core::Value;

pub(super) use placing::Placing;
pub(crate) use run::Walk;

use super::{Engine, Horizon, Measure, Pool, Reading};
use crate::algebra::{Odds, Residue};
use crate::budget::{cost, size};
use crate::stop::{Attempt, Stop};

/// Scores that are further apart than this, for each face, would leave a polynomial mostly zeros,
/// as those of `4d[1,2,500]kh2` would.
pub(super) const MAX_GAP: u64 = 64;

/// In `1000d6kh3r1` the walk must guess how many are rerolled, and listing the three is quicker. That is so
/// from about this many dice, if they are not just rolled and kept.
const MAX_FOR_A_KEEP: u64 = 256;

/// One question, with the pools that it is about.
pub(crate) enum Asked {
    Read(Pool, Measure),
    Wins([Pool; 2]),
    Fold { pools: Vec<Pool>, start: Value, step: FoldStep },
}

/// The step of a fold.
#[derive(Clone, Copy)]
pub(crate) struct FoldStep {
    /// Which it is, for the caller's [`FoldSteps`].
    pub id: usize,
    /// Whether it looks at the value, and not only at the counts.
    pub needs_values: bool,
    pub draws: bool,
}

/// The state after one step of a fold.
pub(crate) enum Next {
    Certain(Value),
    Rolled(Rc<Odds>),
}

pub(crate) trait FoldSteps {
    fn step(&mut self, id: usize, state: &Value, value: &Value, counts: &[u64]) -> Attempt<Next>;

    /// For a [merging walk](Engine::merging_walk): all that matters of the answers to some of the
    /// questions, which are given by number. It is false if that cannot be told.
    fn residue(&mut self, _answers: &[(usize, i64)], _residue: &mut Residue) -> Attempt<bool> {
        Ok(false)
    }
}

/// For a walk that has no folds.
impl FoldSteps for () {
    fn step(&mut self, _: usize, state: &Value, _: &Value, _: &[u64]) -> Attempt<Next> {
        Ok(Next::Certain(state.clone()))
    }
}

impl Asked {
    pub fn pools(&self) -> &[Pool] {
        match self {
            Self::Read(pool, _) => std::slice::from_ref(pool),
            Self::Wins(pools) => pools,
            Self::Fold { pools, .. } => pools,
        }
    }

    pub(super) fn pools_mut(&mut self) -> &mut [Pool] {
        match self {
            Self::Read(pool, _) => std::slice::from_mut(pool),
            Self::Wins(pools) => pools,
            Self::Fold { pools, .. } => pools,
        }
    }
}

impl Engine<'_> {
    pub(super) fn walk_faces(
        &self,
        pool: &Pool,
        readings: &[Reading],
        horizon: &Horizon,
    ) -> Attempt<Odds> {
        let is_plain = || pool.flat().is_some() && !pool.draws_late();
        if horizon.size > MAX_FOR_A_KEEP && !is_plain() && self.early_keep(pool).is_some() {
            return Err(Stop::Declined);
        }
        // Each reroll of the whole pool is one more guess, and they multiply. Listing takes each hand to each
        // other one, which for `4d6.reroll_lowest(1).reroll(1).reroll(1)` is far less.
        let rerolls = pool.steps.iter().filter(|step| step.draws()).count();
        let hands = if rerolls > 1 { size(self.likely_hands(pool)) } else { usize::MAX };
        let listing = cost([hands, hands, rerolls.max(1), 1000]);
        let pool = if readings.len() > 1 { &Pool::sharing(&Rc::new(pool.clone())) } else { pool };
        let ask = |reading: &Reading| {
            let mut read = pool.clone();
            reading.steps.iter().for_each(|step| read.apply(step.clone()));
            Asked::Read(read, reading.measure.clone())
        };
        let asked: Vec<_> = readings.iter().map(ask).collect();
        self.budget.within(listing, || self.build_walk(&asked, Some(horizon), false)?.run(&mut ()))
    }
}
