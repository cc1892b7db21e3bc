//! Making the best choices for a roller.

use std::sync::{Mutex, PoisonError};

use dice_core::internals::{Offer, offer, resolve, source};
use dice_core::{Chooser, Decision, Expr, Result};

use super::Situation;
use super::solver::Solver;
use crate::Options;
use crate::plan::Planner;
use crate::stop::Attempt;

/// Takes the best option of every choice, as the odds do.
///
/// ```
/// use dice_core::Roller;
///
/// let roll = dice_notation::parse("let r = d6; best(keep: r, again: d6)")?;
/// let mut roller = Roller::scripted([3, 1]).with_chooser(dice_odds::BestPlay::default());
/// assert!(roller.roll(&roll)?.to_string().ends_with("let r = [3]; best(again: [1]) = 1"));
/// # Ok::<(), dice_core::Error>(())
/// ```
///
/// A game is solved when its first choice is come to, and is kept until a choice of another roll is. All that is solved of
/// it shares one limit of work.
#[derive(Debug, Default)]
pub struct BestPlay {
    options: Options,
    last: Mutex<Option<Solver>>,
}

impl BestPlay {
    /// With these limits on solving each roll.
    pub fn new(options: Options) -> Self {
        Self { options, last: Mutex::default() }
    }

    /// What each option of a decision is worth, and which it would take.
    ///
    /// # Errors
    /// As for [`Options::strategy`].
    pub fn weigh(&self, decision: &Decision) -> Result<Situation> {
        self.ask(decision, |planner, offer| planner.situation_of(offer))
    }

    fn ask<T>(
        &self,
        decision: &Decision,
        question: fn(&mut Planner, &Offer) -> Attempt<T>,
    ) -> Result<T> {
        let (roll, offer) = offer(decision);
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|solver| !is_same(&solver.roll, roll));
        let solver = match &mut *last {
            Some(solver) => solver,
            none => none.insert(Solver::new(roll, self.options.clone(), false)?),
        };
        solver.ask(|planner| question(planner, offer))
    }
}

impl Chooser for BestPlay {
    fn choose(&self, decision: &Decision) -> Result<usize> {
        self.ask(decision, |planner, offer| planner.best_of(offer))
    }
}

/// Whether two rolls have the same nodes in the same places, as a text does that is parsed twice.
fn is_same(ours: &Expr, theirs: &Expr) -> bool {
    let (Ok(a), Ok(b)) = (resolve(ours), resolve(theirs)) else { return false };
    std::ptr::eq(a, b)
        || (a.choices() == b.choices() && source(ours) == source(theirs) && ours == theirs)
}
