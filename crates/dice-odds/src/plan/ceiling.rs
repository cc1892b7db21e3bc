//! How high each pool's answer matters, worked out from the result back to the dice.
//!
//! In `sum(d6x)>=8`, any total from 9 up is as good as another. A pool that knows this can stop
//! following its explosions there, and leave nothing unresolved.
//!
//! What matters of a node is an interval: a value from its top up may be replaced by any other
//! such, and so may one from its bottom down. An absent end means that every value that way matters.

use dice_core::internals::Interval;
use dice_core::internals::Ranges;
use dice_core::internals::program::{
    Bound, Control, Id, Op, PoolId, PoolOp, Program, ValueId, ValueOp,
};
use dice_core::internals::rules::{Arg, Factor, Modifier, Question, Sign, Test, Unary};
use dice_core::{Number, Result};

use crate::budget::{Budget, cost};

/// What matters of each node; for a pool, of each total among its members. It is empty if nothing
/// in the roll explodes without end.
#[derive(Debug)]
pub(crate) struct Ceilings {
    matters: Vec<Option<Interval>>,
    /// A run of which it only matters whether its conditions can hold. Its results would be wrong.
    pub tried: Option<Id>,
}

struct Search<'a> {
    program: &'a Program,
    ranges: Ranges<'a>,
    found: Ceilings,
    /// The last `given` of a run that is only tried.
    last_tried: Option<Id>,
}

impl Ceilings {
    /// `high` is the ceiling of the whole roll.
    #[inline]
    pub fn find(
        budget: &Budget,
        program: &Program,
        high: Option<Number>,
        tried: Option<Id>,
    ) -> Result<Self> {
        if !program.effects(program.root()).is_endless() {
            return Ok(Self { matters: Vec::new(), tried });
        }
        budget.spend(cost([program.ids().len(), 200]))?;
        let found = Self { matters: vec![None; program.ids().len()], tried };
        let last_tried = tried.and_then(|run| Some(program.links(run).0.last()?.id));
        let mut search = Search { program, ranges: Ranges::of(program), found, last_tried };
        search.need(program.root(), up_to(high));
        program.functions().iter().for_each(|function| search.need(function.body, Interval::ANY));
        // Every user of a node comes after it, so each has had its say by the time it is reached.
        program.ids().rev().for_each(|id| search.visit(id));
        Ok(search.found)
    }

    /// The answer from which up a node that reads a pool need not tell answers apart, or an `each` the members of its pool.
    #[inline]
    pub fn of(&self, node: impl Into<Id>) -> Option<Number> {
        self.matters.get(node.into().index()).copied()??.max
    }
}

fn up_to(high: Option<Number>) -> Interval {
    Interval::new(None, high)
}

/// Enough to tell each number in an interval from every number outside it.
fn around(interval: Interval) -> Interval {
    interval.plus(Interval::new(Some((-1).into()), Some(Number::ONE)))
}

/// Only whether it is 0 matters.
fn truth() -> Interval {
    around(Interval::ZERO)
}

impl Search<'_> {
    fn need(&mut self, id: impl Into<Id>, matters: Interval) {
        let known = &mut self.found.matters[id.into().index()];
        *known = Some(known.map_or(matters, |known| known.hull(matters)));
    }

    /// Every value of these operands matters.
    fn need_fully(&mut self, operands: &[Id]) {
        operands.iter().for_each(|&operand| self.need(operand, Interval::ANY));
    }

    fn visit(&mut self, id: Id) {
        let Some(matters) = self.found.matters[id.index()] else {
            return;
        };
        match &self.program[id] {
            Op::Pool(op) => self.pool(id, op, matters.max),
            Op::Value(op) => {
                let matters = matters.within(around(self.ranges.value(id)));
                self.found.matters[id.index()] = Some(matters);
                self.value(id, op, matters);
            }
        }
    }

    fn value(&mut self, id: Id, op: &ValueOp, matters: Interval) {
        let operands = self.program.operands(id);
        match *op {
            ValueOp::Local(slot) => {
                let name = &self.program[slot];
                name.bound.into_iter().for_each(|bound| self.need(bound, matters));
                name.member_of.into_iter().for_each(|pool| self.need(pool, up_to(matters.max)));
            }
            ValueOp::Total(pool) => self.total(pool, matters),
            ValueOp::Ask { pool, ref question } => {
                let ceiling = self.highest_asked(question, matters);
                self.need(pool, up_to(ceiling));
                self.need_fully(&operands[1..]);
            }
            ValueOp::Control(Control::Let { slot, value, body }) => {
                self.need(body, matters);
                let name = &self.program[slot];
                match value {
                    Bound::Pool(pool) => self.need(pool, Interval::ANY),
                    Bound::Total(unused) if name.uses.readers.is_empty() => {
                        self.need(unused, truth())
                    }
                    Bound::Total(_) => {}
                }
            }
            ValueOp::Sum(ref terms) => self.terms(terms, matters),
            ValueOp::Product(ref factors) => self.factors(factors, matters),
            ValueOp::Label(..)
            | ValueOp::Extreme(..)
            | ValueOp::Control(Control::Inlined { .. } | Control::Run { .. }) => {
                operands.iter().for_each(|&operand| self.need(operand, matters));
            }
            ValueOp::Unary(Unary::Negate, operand) => self.need(operand, matters.negated()),
            ValueOp::Unary(Unary::Abs, operand) => {
                let high = up_to(matters.max.map(|high| high.max(Number::ONE)));
                self.need(operand, high.within(high.negated()));
            }
            ValueOp::Unary(Unary::Not, _) | ValueOp::Logic(..) => {
                operands.iter().for_each(|&operand| self.need(operand, truth()));
            }
            // Rounding to whole numbers, or finer, moves a value by less than 1.
            ValueOp::Round { value, places: Arg::Written(places), .. }
                if places >= Number::ZERO =>
            {
                self.need(value, around(matters));
            }
            ValueOp::Compare(_, left, right) => {
                self.need(left, around(self.ranges.value(right)));
                self.need(right, around(self.ranges.value(left)));
            }
            ValueOp::Control(Control::Unpack { value, body, .. }) => {
                self.need(value, Interval::ANY);
                self.need(body, matters);
            }
            ValueOp::Control(Control::Given { condition, body, .. }) => {
                self.need(condition, truth());
                if self.last_tried != Some(id) {
                    self.need(body, matters);
                }
            }
            ValueOp::Control(Control::If { condition, then, otherwise }) => {
                self.need(condition, truth());
                self.need(then, matters);
                self.need(otherwise, matters);
            }
            ValueOp::Control(Control::Case { subject, ref arms, otherwise }) => {
                self.need(subject, truth());
                for (test, then) in arms {
                    self.need(subject, self.targets(test));
                    test.map(&mut |&target| self.need(target, Interval::ANY));
                    self.need(*then, matters);
                }
                self.need(otherwise, matters);
            }
            ValueOp::Constant(_)
            | ValueOp::Variable(_)
            | ValueOp::Wins(..)
            | ValueOp::Fold { .. }
            | ValueOp::Control(Control::Call { .. } | Control::Choose { .. })
            | ValueOp::Power(..)
            | ValueOp::Round { .. }
            | ValueOp::Tuple(_)
            | ValueOp::Symbols { .. } => self.need_fully(operands),
        }
    }

    /// What matters of a value that is put to a test.
    fn targets(&self, test: &Test<ValueId>) -> Interval {
        around(match test {
            Test::Compare(_, target) => self.ranges.arg(target),
            Test::Between(low, high) => self.ranges.arg(low).hull(self.ranges.arg(high)),
            Test::OneOf(set) => Interval::new(set.first().copied(), set.last().copied()),
            Test::Among(_) | Test::Matched { .. } => Interval::ANY,
        })
    }

    /// The value from which up a question cannot tell members apart.
    fn highest_asked(&self, question: &Question<ValueId>, matters: Interval) -> Option<Number> {
        match question {
            Question::Size => Some(Number::ZERO),
            Question::Count { success, failure } => {
                self.targets(success).hull(self.targets(failure.as_ref().unwrap_or(success))).max
            }
            Question::Nth(_) | Question::Lowest => matters.max,
            Question::Pattern(_) => None,
        }
    }

    /// In `d6x+d4>=10` the d4 is at least 1, so the `d6x` matters up to 1 less than the sum does.
    fn terms(&mut self, terms: &[(Sign, ValueId)], matters: Interval) {
        let ranges: Vec<_> =
            terms.iter().map(|&(sign, term)| self.ranges.value(term).signed(sign)).collect();
        let running =
            |sum: &mut Interval, next: &Interval| Some(std::mem::replace(sum, sum.plus(*next)));
        let before = ranges.iter().scan(Interval::ZERO, running);
        let after: Vec<_> = ranges.iter().rev().scan(Interval::ZERO, running).collect();
        for (&(sign, term), (before, after)) in
            terms.iter().zip(before.zip(after.into_iter().rev()))
        {
            self.need(term, matters.plus(before.plus(after).negated()).signed(sign));
        }
    }

    /// In `d6x/2>=4` the die matters up to twice as high as the quotient does. This holds only
    /// where no factor is negative, so that raising one cannot lower the product.
    fn factors(&mut self, factors: &[(Factor, ValueId)], matters: Interval) {
        let start = matters.max.map(|high| high.max(Number::ZERO));
        let high = start.and_then(|start| {
            factors.iter().rev().try_fold(start, |high, &(by, factor)| {
                high.checked_add(Number::ONE).ok()?.checked_mul(self.shrinkage(by, factor)?).ok()
            })
        });
        // A product that is rounded early can come to 0, whatever multiplies it later.
        let mut is_rounded = false;
        for &(by, factor) in factors {
            is_rounded |= matches!(by, Factor::OverNearest | Factor::OverDown);
            self.need(factor, up_to(high.filter(|_| by == Factor::Times && !is_rounded)));
        }
    }

    /// The most by which a factor divides a product, unless it makes that 0.
    fn shrinkage(&self, by: Factor, factor: ValueId) -> Option<Number> {
        let range = self.ranges.value(factor);
        let least = range.min.filter(|least| *least >= Number::ZERO)?;
        let is_count = matches!(
            self.program[factor],
            ValueOp::Compare(..)
                | ValueOp::Logic(..)
                | ValueOp::Ask { question: Question::Count { .. }, .. }
        );
        let shrinkage = match by {
            Factor::Times if is_count => Number::ONE,
            Factor::Times => Number::ONE.checked_div(least).ok()?,
            Factor::Over | Factor::OverNearest | Factor::OverDown => range.max?,
            Factor::Modulo => return None,
        };
        Some(shrinkage.max(Number::ONE))
    }

    fn total(&mut self, pool: PoolId, matters: Interval) {
        let least = self.ranges.least_member(pool);
        match self.program[pool] {
            // In `sum((d6x)d4)>=10`, eleven dice are as good as any more.
            PoolOp::Dice { count: Arg::Computed(count), .. } if least >= Some(Number::ONE) => {
                self.need(count, up_to(matters.max.map(|high| high.max(Number::ONE))));
                self.need_fully(&self.program.operands(pool)[1..]);
            }
            _ => self.need(pool, up_to(matters.max.filter(|_| least >= Some(Number::ZERO)))),
        }
    }

    /// The totals among a pool's members matter only up to `ceiling`.
    fn pool(&mut self, id: Id, op: &PoolOp, ceiling: Option<Number>) {
        let operands = self.program.operands(id);
        match op {
            PoolOp::Members(_) | PoolOp::Join(_) | PoolOp::Label(..) => {
                operands.iter().for_each(|&part| self.need(part, up_to(ceiling)));
            }
            PoolOp::Repeat { body, .. } => {
                self.need(*body, up_to(ceiling));
                self.need_fully(&operands[..operands.len() - 1]);
            }
            PoolOp::Each(each) => {
                // Each use of its name adds to this.
                self.need(each.pool, up_to((!each.is_tuple).then_some(Number::ZERO)));
                each.filter.into_iter().for_each(|filter| self.need(filter, truth()));
                self.need(each.body, up_to(ceiling));
            }
            PoolOp::Modified { pool, modifiers } => {
                let is_rank = |modifier: &_| {
                    matches!(modifier, Modifier::Rank { .. } | Modifier::Sort { .. })
                };
                self.need(*pool, up_to(ceiling.filter(|_| modifiers.iter().all(is_rank))));
                self.need_fully(&operands[1..]);
            }
            PoolOp::Dice { .. }
            | PoolOp::Draw { .. }
            | PoolOp::Take { .. }
            | PoolOp::Bag(_)
            | PoolOp::Range(..)
            | PoolOp::Local(_)
            | PoolOp::Control(_) => self.need_fully(operands),
        }
    }
}
