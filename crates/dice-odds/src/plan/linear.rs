//! The exact mean and variance of a `let` whose body only adds up multiples of what it reads.
//!
//! `let r = d6x; 2*r + r + d4` is solved for each listed value of `r`, which loses the moments of
//! those that are not listed. But it is one weighted sum of the name's readers, `3*r`, plus
//! something that is independent of them, `d4`, and the moments of both are known.

use std::collections::BTreeSet;

use dice_core::internals::program::{Bound, Control, Id, Op, Program, Slot, ValueId, ValueOp};
use dice_core::internals::rules::{Factor, Sign, Unary};
use dice_core::{ErrorKind, Number, Result};

use super::Planner;
use super::binding::Let;
use super::names::{Binding, Place, Places};
use super::picks::Picks;
use crate::algebra::{Odds, Tail};
use crate::budget::Budget;
use crate::method::Method;
use crate::pool::{Measure, Reading};
use crate::stop::{Attempt, Stop};
use crate::uses;

impl Planner<'_> {
    /// Gives the odds of a `let` their exact moments, if they lack them and those can be found.
    #[inline(never)]
    pub(super) fn find_moments(&mut self, id: Id, odds: &mut Odds) -> Attempt<()> {
        let Op::Value(ValueOp::Control(Control::Let { slot, body, .. })) = self.program[id] else {
            return Ok(());
        };
        let may_have = !self.calls.is_running() && self.names[slot].is_none();
        if matches!(odds.tail, Tail::Unknown) && odds.ends().is_some() && may_have {
            // The listed odds are right whatever fails here, and the moments are then those of the list.
            let tail = self.methods().attempt(Method::Moments, || {
                self.linear_tail(slot, body).map_err(|stop| match stop {
                    Stop::Failed(error) if error.kind() != ErrorKind::Cancelled => Stop::Declined,
                    stop => stop,
                })
            });
            odds.tail = tail?.unwrap_or(Tail::Unknown);
        }
        Ok(())
    }

    /// Whether [`Self::find_moments`] has something to do for a `let`, which must then be solved as a node.
    pub(super) fn has_moments(&self, Let { slot, value, body }: Let) -> Attempt<bool> {
        match self.program.as_value(body).filter(|_| self.program.effects(value).is_endless()) {
            Some(body) => Ok(weighted_readers(self.budget, self.program, slot, body)?.is_some()),
            None => Ok(false),
        }
    }

    fn linear_tail(&mut self, slot: Slot, body: ValueId) -> Attempt<Tail> {
        let weighted = self.weighted_sum(slot, body)?;
        let readers = self.program[slot].uses.readers.clone();
        let places =
            Places { names: vec![slot], places: vec![Place::Zero; readers.len()], readers };
        let zeros = Binding::Answers(places.into(), 0.into());
        let rest = self.with(slot, zeros, |planner| planner.solve(body))?;
        let both = weighted.moments(self.budget)?.zip(rest.moments(self.budget)?);
        // A part that was cut off at a ceiling has lost its moments, and shows it by having no tail.
        let (weighted, rest) = both.filter(|_| !weighted.tail.is_none()).ok_or(Stop::Declined)?;
        Ok(weighted.plus(&rest).into())
    }

    /// The odds of all that the name adds to the body, if it does nothing but add.
    fn weighted_sum(&mut self, slot: Slot, body: ValueId) -> Attempt<Odds> {
        let program = self.program;
        let terms = weighted_readers(self.budget, program, slot, body)?;
        let terms =
            terms.filter(|_| uses::questions(program, slot).is_some()).ok_or(Stop::Declined)?;
        let pool = match program[slot].bound.ok_or(Stop::Declined)? {
            Bound::Pool(pool) => pool,
            // A reader that is not the name itself counts its symbols.
            Bound::Total(_)
                if terms.iter().any(|&(_, reader)| program.about(reader).name.is_none()) =>
            {
                return Err(Stop::Declined);
            }
            Bound::Total(total) => {
                let weight = terms
                    .iter()
                    .try_fold(Number::ZERO, |sum, &(weight, _)| sum.checked_add(weight))?;
                let weight = Odds::certain(weight.into());
                return Ok(self.solve(total)?.by(self.budget, Factor::Times, &weight)?);
            }
        };
        let (mut picks, mut parts) = (Picks::default(), Vec::new());
        for (weight, reader) in terms {
            parts.push((weight, self.whole_reading(reader, &mut picks)?));
        }
        if !picks.is_certain() || !parts.iter().all(|(_, part)| part.is_additive()) {
            return Err(Stop::Declined);
        }
        let reading = Reading::of(Measure::Weighted(parts));
        self.each_case(&mut |planner, picks| {
            let pool = planner.pool(pool, picks)?;
            planner.engine.read(pool, &mut [reading.clone()])
        })
    }
}

/// Each reader of the name with its weight, if the body is their sum and terms that do not use it.
fn weighted_readers(
    budget: &Budget,
    program: &Program,
    slot: Slot,
    body: ValueId,
) -> Result<Option<Vec<(Number, ValueId)>>> {
    let (mut pending, mut found) = (vec![(Number::ONE, body)], Vec::new());
    while let Some((weight, id)) = pending.pop() {
        budget.spend(50)?;
        if program[slot].uses.readers.binary_search(&id).is_ok() {
            found.push((weight, id));
        } else if program.effects(id).reads(slot) {
            let uses = |id: Id| program.effects(id).reads(slot);
            let Some(terms) = weighted_operands(program, &uses, id, weight) else {
                return Ok(None);
            };
            pending.extend(terms);
        }
    }
    Ok(Some(found))
}

/// The sums in a body that add up several of some readers. A sum lists each by its place, with its weight.
///
/// In `count(p>=7) - count(p=1)` only the difference matters, which has far fewer values than the pair.
/// So the first reader of a sum may be given all of it, and the others 0. Its weight is made 1 for that.
pub(super) fn sums_of_readers(
    budget: &Budget,
    program: &Program,
    names: &[Slot],
    body: Id,
    place_of: impl Fn(ValueId) -> Option<usize>,
) -> Result<Vec<Vec<(i64, usize)>>> {
    let uses = |id: Id| names.iter().any(|&slot| program.effects(id).reads(slot));
    let (mut pending, mut sums, mut seen) =
        (vec![(body, None)], Vec::<Vec<_>>::new(), BTreeSet::new());
    while let Some((id, within)) = pending.pop() {
        budget.spend(80)?;
        if !uses(id) {
            continue;
        }
        // A shared part may be in several sums.
        if !seen.insert(id) {
            return Ok(Vec::new());
        }
        let (sum, weight) = within.unwrap_or((sums.len(), Number::ONE));
        let value = program.as_value(id);
        if let Some(place) = value.and_then(&place_of) {
            sums.get_mut(sum)
                .into_iter()
                .for_each(|terms| terms.extend(weight.to_i64().map(|weight| (weight, place))));
        } else if let Some(terms) =
            value.and_then(|value| weighted_operands(program, &uses, value, weight))
        {
            sums.resize_with(sums.len().max(sum + 1), Vec::new);
            pending
                .extend(terms.into_iter().map(|(weight, term)| (term.into(), Some((sum, weight)))));
        } else {
            pending.extend(program.operands(id).iter().map(|&operand| (operand, None)));
        }
    }
    let led = |mut terms: Vec<(i64, usize)>| {
        let first = terms
            .iter()
            .position(|(weight, _)| weight.unsigned_abs() == 1)
            .filter(|_| terms.len() > 1)?;
        terms.swap(0, first);
        terms
            .iter()
            .map(|&(weight, place)| Some((weight.checked_mul(terms[0].0)?, place)))
            .collect()
    };
    Ok(sums.into_iter().filter_map(led).collect())
}

/// The operands of a node with their weights, if it is a sum of their multiples.
fn weighted_operands(
    program: &Program,
    uses: &dyn Fn(Id) -> bool,
    id: ValueId,
    weight: Number,
) -> Option<Vec<(Number, ValueId)>> {
    let signed = |sign: Sign, term| Some((sign.apply(Number::ZERO, weight).ok()?, term));
    match program[id] {
        ValueOp::Label(inner, _) | ValueOp::Control(Control::Inlined { body: inner, .. }) => {
            Some(vec![(weight, inner)])
        }
        ValueOp::Unary(Unary::Negate, inner) => Some(vec![signed(Sign::Minus, inner)?]),
        ValueOp::Sum(ref terms) => terms.iter().map(|&(sign, term)| signed(sign, term)).collect(),
        ValueOp::Product(ref factors) => {
            let at = factors
                .iter()
                .position(|&(by, factor)| by == Factor::Times && uses(factor.into()))?;
            let mut others = factors[..at].iter().chain(&factors[at + 1..]);
            let weight = others.try_fold(weight, |weight, &(by, factor)| {
                let number = program[factor].constant()?.as_number()?;
                matches!(by, Factor::Times | Factor::Over).then(|| by.apply(weight, number).ok())?
            });
            Some(vec![(weight?, factors[at].1)])
        }
        // Declining is always right: the moments are then those of the listed results.
        _ => None,
    }
}
