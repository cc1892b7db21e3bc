//! The odds of a process, from the [model](dice_markov) of its states.
//!
//! | If | Then |
//! | --- | --- |
//! | no loop adds to the result | they are exact |
//! | some loop does, as in `1 + rounds(hp - d6)` | there is no end of results. They are listed until little is left, and their moments are exact |
//! | exact weights would cost too much, and the options allow it | they are found within bounds |

use std::cell::RefCell;

use dashu_int::{IBig, UBig};
use dice_core::internals::{Factor, Unary};
use dice_core::{Error, ErrorKind, Number, Result, Value};
use dice_markov::{Arrivals, Chances, Model, Solver};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::algebra::{Collector, Moments, Odds, Tail};
use crate::budget::{Budget, Lease};
use crate::weights::big;

/// Gains that are further apart than this, for each of them, are sparse.
const MAX_GAP: u64 = 256;
/// A loop has exact moments only by its rows, so those may be much emptier.
const MAX_GAP_IN_A_LOOP: u64 = 1 << 16;

/// A budget, as the solver sees it.
pub(crate) struct Meter<'a> {
    budget: &'a Budget<'a>,
    room: RefCell<Lease>,
}

/// Adds the chances of some odds to a model.
pub(crate) fn chances(model: &mut Model, odds: &Odds) -> Result<Chances> {
    let ways = odds.entries().map(|(_, ways)| big::from_words(ways));
    model.add_chances(ways, odds.total.clone()).map_err(explain)
}

/// The odds of the result: one of the `ends`, plus the gains on the way. `gain` gives the number that each of the
/// model's stands for. It gives `None` if any is no number, or if they lie so far apart that
/// a row for each multiple of their unit would be nearly all zeros, as for 1 and 1,000,000.
pub(crate) fn solve(
    meter: &Meter,
    mut model: Model,
    ends: &[Value],
    gain: impl Fn(i64) -> Option<Number>,
    leeway: f64,
) -> Result<Option<Odds>> {
    let (budget, leaks, gains) = (meter.budget, model.leaks(), model.gains_mut());
    let Some(unit) = count_in_units(gains, gain) else { return Ok(None) };

    let mut solver = Solver::new(model, ends.len()).map_err(explain)?;
    let mut tail = Tail::Unknown;
    if are_sparse(
        solver.gains(),
        if solver.gains_in_a_loop() { MAX_GAP_IN_A_LOOP } else { MAX_GAP },
    ) {
        return Ok(None);
    }
    if !solver.gains_in_a_loop() {
        if let Some(arrivals) = budget.if_affordable(|| solver.exactly().map_err(explain))? {
            let tail = if leaks { Tail::Unknown } else { Tail::None };
            return results(budget, &arrivals, ends, unit, tail).map(Some);
        }
    } else if !leaks {
        tail =
            budget.if_affordable(|| moments(budget, &solver, ends, unit))?.map_or(tail, Tail::from);
    }
    results(budget, &solver.within(leeway).map_err(explain)?, ends, unit, tail).map(Some)
}

fn are_sparse(gains: &[i64], gap: u64) -> bool {
    let widest = gains.iter().map(|gain| gain.unsigned_abs()).max().unwrap_or(0);
    widest > gap && widest / gap > IndexSet::<_, FxBuildHasher>::from_iter(gains).len() as u64
}

/// Gives the greatest number that every gain is a multiple of, and makes each gain that multiple. For 50 and 75 it is 25.
/// There is none to give for 1, 1/2 and so on to 1/43, since it would overflow.
fn count_in_units(gains: &mut [i64], number: impl Fn(i64) -> Option<Number>) -> Option<Number> {
    let mut unit = Number::ZERO;
    for alike in gains.chunk_by(|a, b| a == b) {
        let mut other = number(alike[0])?;
        while other != Number::ZERO && other != unit {
            (unit, other) = (other, Factor::Modulo.apply(unit, other).ok()?);
        }
    }
    let unit = if unit == Number::ZERO { Number::ONE } else { Unary::Abs.apply(unit).ok()? };
    for alike in gains.chunk_by_mut(|a, b| a == b) {
        let gain = number(alike[0])?;
        alike.fill(
            if unit == Number::ONE { gain } else { gain.checked_div(unit).ok()? }.numerator(),
        );
    }
    Some(unit)
}

fn moments(budget: &Budget, solver: &Solver, ends: &[Value], unit: Number) -> Result<Moments> {
    // They are counted in a fraction that makes the unit and the ends all whole.
    let ends = ends.iter().map(Number::try_from).collect::<Result<Vec<_>>>()?;
    let mut denominators = ends.iter().chain([&unit]).map(|it| it.denominator().unsigned_abs());
    let parts = denominators.try_fold(UBig::ONE, |all, its| big::lcm(budget, &all, &its.into()))?;
    let whole = |it: Number| IBig::from(&parts / it.denominator().unsigned_abs()) * it.numerator();
    let ends = Vec::from_iter(ends.iter().copied().map(whole));
    let dice_markov::Moments { mean, square } =
        solver.moments(&whole(unit), &ends).map_err(explain)?;
    Ok(Moments::of_powers(
        big::fraction(budget, mean.0, &(mean.1 * &parts))?,
        big::fraction(budget, square.0, &(square.1 * parts.sqr()))?,
    ))
}

fn results(
    budget: &Budget,
    arrivals: &Arrivals,
    ends: &[Value],
    unit: Number,
    tail: Tail,
) -> Result<Odds> {
    let mut results = Collector::new(budget, arrivals.total().clone());
    for (end, units, ways) in arrivals.iter() {
        let result = match units {
            0 => ends[end].clone(),
            _ => unit.checked_mul(units.into())?.checked_add((&ends[end]).try_into()?)?.into(),
        };
        results.add(result, ways, &[1])?;
    }
    results.finish(tail)
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        Self { budget, room: RefCell::default() }
    }
}

impl dice_markov::Meter for Meter<'_> {
    fn spend(&self, work: u64) -> dice_markov::Result<()> {
        self.budget.spend(work).map_err(stopped)
    }

    fn spent(&self) -> u64 {
        self.budget.spent()
    }

    fn afford(&self, work: u64) -> dice_markov::Result<()> {
        self.budget.afford(work).map_err(stopped)
    }

    fn hold(&self, bytes: u64) -> dice_markov::Result<()> {
        self.budget.extend(&mut self.room.borrow_mut(), bytes).map_err(stopped)
    }

    fn release(&self, bytes: u64) {
        self.room.borrow_mut().release(bytes);
    }
}

#[cold]
fn stopped(error: Error) -> dice_markov::Error {
    dice_markov::Error::Stopped(Box::new(error))
}

/// The error of a roll whose model has no answer.
#[cold]
pub(crate) fn explain(error: dice_markov::Error) -> Error {
    match error {
        dice_markov::Error::Stopped(reason) => *reason.downcast().expect("a budget stopped it"),
        dice_markov::Error::Endless => endless(),
        // A game explains the others itself, with their states.
        dice_markov::Error::Play(..) => crate::plan::circular(),
        dice_markov::Error::NoKnownEnd => no_known_end(),
        dice_markov::Error::TooLarge => {
            Error::new(ErrorKind::Limit, "the process has too many states or results to number")
        }
    }
}

/// For `def f = if d6x-d6x=120 then 1 else f`, whose only way out lies in the unresolved weight.
#[cold]
pub(crate) fn no_known_end() -> Error {
    let message =
        "the process finishes, if at all, only by rolls that are rarer than the tolerance";
    Error::new(ErrorKind::Limit, message)
        .with_hint("if it can finish, make the tolerance smaller, and do not approximate")
}

#[cold]
pub(crate) fn endless() -> Error {
    Error::new(ErrorKind::Endless, "the process can reach a state from which it never finishes")
}
