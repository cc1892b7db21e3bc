//! What best play is worth, and how to play.

mod advice;
mod chooser;
mod solver;

pub use advice::{Advice, Extent, Situation};
pub use chooser::BestPlay;
use dice_core::{Expr, Result, Shown};
use solver::Solver;

use crate::{Moment, Options};

/// A roll whose choices have been solved; see [`Options::strategy`].
#[derive(Debug)]
pub struct Strategy {
    solver: Solver,
    mean: Option<Moment>,
}

/// What the choices of a roll rest on, where they are not exact or are not of the whole game.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PlayBounds {
    /// The most by which the mean of a choice may differ from the best. Null if the choices are exact.
    pub(crate) error: Option<f64>,
    /// If the game has no end of states, the size of number up to which they were followed.
    pub(crate) edge: Option<u64>,
    /// Whether those are judged from what was followed, and not proven.
    #[cfg_attr(feature = "serde", serde(rename = "judged"))]
    pub(crate) is_judged: bool,
}

impl Options {
    /// Finds the best play of a roll. It works out only means, and so takes far larger games than [`Options::odds`] does.
    ///
    /// ```
    /// use dice_core::Shown;
    ///
    /// let pig = "def turn(t) = best(hold: t, roll: let r = d6; if r=1 then 0 else turn(t+r)); turn(0)";
    /// let mut strategy = dice_odds::Options::default().strategy(&dice_notation::parse(pig)?)?;
    /// assert_eq!(strategy.mean().unwrap().to_string(), "492303203/60466176");
    ///
    /// let advice = strategy.advice(&[("t", Shown::Value(19.into()))])?;
    /// assert_eq!(advice[0].situations()[0].best_option().to_string(), "roll");
    /// # Ok::<(), dice_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Options::odds`], or if the game has no best play.
    pub fn strategy(&self, roll: &Expr) -> Result<Strategy> {
        let mut solver = Solver::new(roll, self.clone(), true)?;
        Ok(Strategy { mean: solver.ask(|planner| planner.mean_of_play())?, solver })
    }
}

impl Strategy {
    /// The mean of the roll, or of the first part of its tuple, unless that is no number.
    pub fn mean(&self) -> Option<&Moment> {
        self.mean.as_ref()
    }

    /// What its choices so far rest on. It is `None` if all were exact and of the whole game.
    pub fn bounds(&self) -> Option<PlayBounds> {
        self.solver.bounds()
    }

    /// How to play each choice, in the order of the text. Some names may be `fixed`, even at values that play never comes to.
    ///
    /// # Errors
    /// If no choice reads one of those names, or the game cannot be solved with them.
    pub fn advice(&mut self, fixed: &[(&str, Shown)]) -> Result<Vec<Advice>> {
        self.solver.ask(|planner| planner.advice(fixed)).map(Advice::merged)
    }
}

impl PlayBounds {
    /// The most by which the mean of any choice may differ from that of the best play, unless the choices are exact.
    pub fn error(&self) -> Option<f64> {
        self.error
    }

    /// If the game has no end of states, the size of number up to which they were followed. No way of playing comes to
    /// a larger one with a chance above the tolerance.
    pub fn edge(&self) -> Option<u64> {
        self.edge
    }

    /// Whether those are judged from what was followed, and not proven. That is so where dice explode without end, or
    /// where the states grow too fast to be followed much past the tolerance.
    pub fn is_judged(&self) -> bool {
        self.is_judged
    }
}
