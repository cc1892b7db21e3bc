//! Games with no end of states, such as a turn of Pig.
//!
//! Such a game has ever larger numbers, fractions or pools. So a call with an argument past some size is the *edge*,
//! and is not followed. The edge is moved out until no way of playing is likely to reach it, and the answer has stopped moving.

use dice_core::internals::Ranges;
use dice_core::internals::program::Program;
use dice_core::{Error, ErrorKind, Result};
use dice_markov::play::Game;

use crate::plan::largest_number;

/// It starts no further out, whatever prize the roll names.
const MOST_AT_FIRST: f64 = 4096.0;
/// With this much work for one place of the edge, it is time to see whether moving it is of any use.
const LONG_SEARCH: u64 = 100_000_000;

#[derive(Debug)]
pub(super) struct Edge {
    pub at: u64,
    pub widenings: usize,
    /// A game that has an end of states seldom comes to a larger number than this.
    far: f64,
    is_met: bool,
    /// By state: its mean before the edge was last moved, if it had one.
    before: Vec<f64>,
}

/// What a search has shown of one state.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub reach: f64,
    pub work: u64,
}

impl Edge {
    pub fn new(program: &Program) -> Self {
        let largest = match program.functions().is_empty() {
            true => 0.0,
            false => largest_number(program, &Ranges::of(program)),
        };
        let (at, far) =
            ((2.0 * largest).clamp(32.0, MOST_AT_FIRST), (8.0 * largest.max(4.0)).powi(2));
        Self { at: at as u64, widenings: 0, far, is_met: false, before: Vec::new() }
    }

    /// Where it lies, if any answer has rested on that.
    pub fn met(&self) -> Option<u64> {
        self.is_met.then_some(self.at)
    }

    /// Whether the worth of a solved state can be trusted.
    #[inline]
    pub fn is_clear_of(&self, game: &Game, state: usize, tolerance: f64) -> bool {
        let worth = game.worth(state);
        let stays =
            |before: &f64| (worth.mean() - before).abs() <= tolerance * before.abs().max(1.0);
        worth.reach() == 0.0
            || (worth.reach() <= tolerance && self.before.get(state).is_some_and(stays))
    }

    #[inline]
    pub fn note_use(&mut self, game: &Game, state: usize) {
        self.is_met |= game.worth(state).reach() > 0.0;
    }

    /// Moves it out, unless the last two looks at a state show that this will not help.
    pub fn widen(
        &mut self,
        game: &mut Game,
        states: usize,
        looks: (Option<Look>, Look),
        tolerance: f64,
    ) -> Result<()> {
        let (last, Look { reach, work }) = looks;
        if reach <= tolerance * tolerance && last.is_some_and(|last| last.reach <= tolerance) {
            return Err(moves_with_it());
        }
        let is_hopeless = |last: Look| {
            reach > 0.99 * last.reach
                && work > LONG_SEARCH.max(last.work / 2 * 3)
                && self.at as f64 > self.far
        };
        if last.is_some_and(is_hopeless) || self.at >= 1 << 62 {
            return Err(if reach <= tolerance { moves_with_it() } else { self.never_ends() });
        }
        let mean = |state| if game.is_solved(state) { game.worth(state).mean() } else { f64::NAN };
        self.before = (0..states).map(mean).collect();
        (self.at, self.widenings) = (2 * self.at, self.widenings + 1);
        game.forget_the_edge();
        Ok(())
    }

    pub fn bytes(&self) -> u64 {
        8 * self.before.len() as u64
    }

    #[cold]
    fn never_ends(&self) -> Error {
        let message = format!(
            "some way of playing may never end: it comes to ever new states, with numbers past {}",
            self.at
        );
        Error::new(ErrorKind::Endless, message)
            .with_hint("put a limit on the option that goes on, as in `roll where t<100: …`")
    }
}

/// For `def f(t) = best(t, if d2=1 then 0 else f(3*t))`, in which one more toss is always better.
#[cold]
pub(super) fn moves_with_it() -> Error {
    let message = "the game has no end of states, and what it is worth keeps changing as more of them are followed";
    Error::new(ErrorKind::Limit, message).with_hint(
        "going on may gain without bound; put a limit on it, as in `roll where t<100: …`",
    )
}
