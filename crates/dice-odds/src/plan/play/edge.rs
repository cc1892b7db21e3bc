//! Games with no end of states, such as a turn of Pig.
//!
//! Such a game has ever larger numbers, fractions or pools. So a call with an argument past some size is the *edge*,
//! and is not followed. The edge is moved out until it is so hard to reach that no prize beyond it could matter.

use dice_core::internals::Ranges;
use dice_core::internals::program::Program;
use dice_core::{Error, ErrorKind, Result};
use dice_markov::play::{Game, LARGEST_RESULT, Worth};

use crate::plan::largest_number;

/// It starts no further out, whatever prize the roll names.
const MOST_AT_FIRST: f64 = 4096.0;
/// With this much work for one place of the edge, it is time to see whether moving it is of any use.
const LONG_SEARCH: u64 = 100_000_000;
/// A [`Worth`] holds no reach that is much smaller.
const LEAST_REACH: f64 = 1e-36;

#[derive(Debug)]
pub(super) struct Edge {
    pub at: u64,
    pub widenings: usize,
    /// Whether it could not be moved out far enough for a proof, and the answer had stopped moving.
    pub is_judged: bool,
    /// Where it last lay, and how far it next goes beyond the nearest call that it has cut off.
    before: u64,
    margin: u64,
    /// A game that has an end of states seldom comes to a larger number than this.
    far: f64,
    is_met: bool,
}

/// What a search has shown of one state.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub reach: f64,
    mean: f64,
    work: u64,
    /// Whether the last had another mean.
    pub has_moved: bool,
    /// Whether it had the same, and was already out of reach of the edge.
    is_steady: bool,
}

impl Look {
    pub fn new(worth: &Worth, work: u64, last: Option<Self>, tolerance: f64) -> Self {
        let (reach, mean) = (worth.reach(), worth.mean());
        let has_moved =
            last.is_some_and(|last| (mean - last.mean).abs() > tolerance * mean.abs().max(1.0));
        let is_steady = !has_moved && last.is_some_and(|last| last.reach.max(reach) <= tolerance);
        Self { reach, mean, work, has_moved, is_steady }
    }
}

impl Edge {
    pub fn new(program: &Program) -> Self {
        let largest = match program.functions().is_empty() {
            true => 0.0,
            false => largest_number(program, &Ranges::of(program)),
        };
        let (at, far) =
            ((2.0 * largest).clamp(32.0, MOST_AT_FIRST) as u64, (8.0 * largest.max(4.0)).powi(2));
        Self { at, widenings: 0, is_judged: false, before: at, margin: at, far, is_met: false }
    }

    /// Where it lies, if any answer has rested on that.
    pub fn met(&self) -> Option<u64> {
        self.is_met.then_some(self.at)
    }

    /// Whether a worth can be trusted.
    #[inline]
    pub fn is_clear_of(&self, worth: &Worth, tolerance: f64) -> bool {
        worth.reach() <= LEAST_REACH || worth.reach() <= tolerance && self.doubt(worth) <= tolerance
    }

    /// The most that what lies beyond it can add to a worth.
    #[inline]
    pub fn doubt(&self, worth: &Worth) -> f64 {
        if self.is_judged { 0.0 } else { worth.reach() * LARGEST_RESULT }
    }

    #[inline]
    pub fn note_use(&mut self, worth: &Worth) {
        self.is_met |= worth.reach() > 0.0;
    }

    /// Moves it out past the `nearest` call that it has cut off, unless the last two looks show that this is no use.
    pub fn widen(
        &mut self,
        game: &mut Game,
        nearest: u64,
        last: Option<Look>,
        look: Look,
    ) -> Result<()> {
        if look.is_steady && look.work > LONG_SEARCH && !self.is_judged {
            self.is_judged = true;
            return Ok(());
        }
        let is_hopeless = |last: Look| {
            look.reach > 0.99 * last.reach
                && look.work > LONG_SEARCH.max(last.work / 2 * 3)
                && self.at as f64 > self.far
        };
        if last.is_some_and(is_hopeless) {
            return Err(self.never_ends());
        }
        let at = if nearest == u64::MAX { self.at } else { nearest.max(self.at) };
        self.move_to(game, at.saturating_add(self.margin));
        self.margin = self.margin.saturating_mul(2);
        Ok(())
    }

    /// For a game whose numbers overflow further out, as `f(2*t)` soon does.
    pub fn go_back(&mut self, game: &mut Game) {
        self.move_to(game, self.before);
    }

    fn move_to(&mut self, game: &mut Game, at: u64) {
        (self.before, self.at, self.widenings) = (self.at, at, self.widenings + 1);
        game.forget_the_edge();
    }

    #[cold]
    fn never_ends(&self) -> Error {
        let message = format!(
            "the game seems to have no end: some way of playing keeps coming to new states, with numbers past {}",
            self.at
        );
        Error::new(ErrorKind::Endless, message).with_hint(
            "put a limit on the option that goes on, as in `roll where t<100: …`; or on the number, as in `min(t, 100)`",
        )
    }
}

/// For `def f(t) = best(t, if d2=1 then 0 else f(3*t))`, in which one more toss is always better.
#[cold]
pub(super) fn may_gain_for_ever(overflow: Error) -> Error {
    overflow.with_hint(
        "the game seems to have no end of states, and going on may gain without bound; put a limit on it, as in `roll where t<100: …`",
    )
}
