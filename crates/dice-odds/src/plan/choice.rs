//! `if`, `case`, `and` and `or`. A branch that cannot be reached is never looked at, so its errors
//! are not the roll's.

use dashu_int::UBig;
use dice_core::internals::program::ValueId;
use dice_core::internals::rules::{Criterion, Logic, Test};
use dice_core::{Result, Value};

use super::Planner;
use crate::algebra::{Mixer, Odds, Tail};
use crate::weights::big;

/// The weights with which a number is 0 and is not.
struct Truth {
    ways: [UBig; 2],
    total: UBig,
    tail: Tail,
}

impl Planner<'_> {
    #[inline(never)]
    pub(super) fn branch(
        &mut self,
        condition: ValueId,
        then: ValueId,
        otherwise: ValueId,
    ) -> Result<Odds> {
        let Truth { ways, total, tail } = self.truth(condition)?;
        let mut mixer = Mixer::new(self.budget);
        for (ways, branch) in
            ways.into_iter().zip([otherwise, then]).filter(|(ways, _)| !ways.is_zero())
        {
            mixer.add(self.solve(branch)?, ways, &total)?;
        }
        mixer.finish(&tail)
    }

    #[inline(never)]
    pub(super) fn logic(&mut self, logic: Logic, operands: &[ValueId]) -> Result<Odds> {
        // One true operand settles an `or`, and one false operand an `and`.
        let settles = logic == Logic::Or;
        let (mut reached, mut of, mut tail) = (UBig::ONE, UBig::ONE, Tail::None);
        let mut mixer = Mixer::new(self.budget);
        for &operand in operands {
            let truth = self.truth(operand)?;
            (of, tail) = (big::product(self.budget, &of, &truth.total)?, tail.either(&truth.tail));
            mixer.add(
                Odds::certain(settles.into()),
                &reached * &truth.ways[usize::from(settles)],
                &of,
            )?;
            reached *= &truth.ways[usize::from(!settles)];
            if reached.is_zero() {
                break;
            }
        }
        mixer.add(Odds::certain((!settles).into()), reached, &of)?;
        mixer.finish(&tail)
    }

    #[inline(never)]
    pub(super) fn case(
        &mut self,
        subject: ValueId,
        arms: &[(Test<ValueId>, ValueId)],
        otherwise: ValueId,
    ) -> Result<Odds> {
        let mut left = self.solve(subject)?;
        let mut tail = left.tail.unknown();
        let mut mixer = Mixer::new(self.budget);
        for (test, then) in arms {
            let matched;
            [matched, left] = self.sift(&left, test)?;
            tail = tail.either(&left.tail);
            if !matched.is_empty() {
                mixer.add(self.solve(*then)?, matched.mass(), &matched.total)?;
            }
            if left.is_empty() {
                return mixer.finish(&tail);
            }
        }
        mixer.add(self.solve(otherwise)?, left.mass(), &left.total)?;
        mixer.finish(&tail)
    }

    fn truth(&mut self, id: ValueId) -> Result<Truth> {
        let odds = self.solve(id)?;
        odds.demand_numbers()?;
        let zero = odds.table.sum((0..odds.len()).filter(|&at| odds.value(at) == 0));
        Ok(Truth { ways: [zero.clone(), odds.mass() - zero], total: odds.total, tail: odds.tail })
    }

    /// The part of a subject that passes a test, which may roll dice of its own, and the rest.
    #[inline(never)]
    fn sift(&mut self, subject: &Odds, test: &Test<ValueId>) -> Result<[Odds; 2]> {
        let budget = self.budget;
        let pair = |a: &Value, b: &Value| Ok([a.clone(), b.clone()].into());
        let targets = match test {
            Test::Compare(_, target) => self.arg(target)?,
            Test::Between(low, high) => self.arg(low)?.combine(budget, &self.arg(high)?, pair)?,
            Test::OneOf(_) => Odds::certain(0.into()),
        };
        let mut parts = [Mixer::new(budget), Mixer::new(budget)];
        for (target, ways) in targets.entries() {
            let criterion = match (test, target.as_tuple()) {
                (Test::OneOf(set), _) => Criterion::OneOf(set.clone()),
                (Test::Compare(comparison, _), _) => Criterion::Compare(*comparison, target),
                (Test::Between(..), ends) => {
                    let ends = ends.unwrap_or_default();
                    Criterion::Between((&ends[0]).try_into()?, (&ends[1]).try_into()?)
                }
            };
            for (mixer, part) in
                parts.iter_mut().zip(subject.split(budget, |value| criterion.matches(value))?)
            {
                mixer.add(part, big::from_words(ways), &targets.total)?;
            }
        }
        let [passed, failed] = parts.map(|mixer| mixer.finish(&targets.tail));
        Ok([passed?, failed?])
    }
}
