//! Names and choices. Every branch is rolled, since none can fail.

use dice_core::Value;
use dice_core::internals::program::{Bound, Control, Slot, ValueId};
use dice_core::internals::rules::{Comparison, Test};

use super::pool::Members;
use super::{Coded, Compiler};
use crate::kernel::coding::Coding;
use crate::kernel::plan::{Operator, Pool, Range, Total};

/// What is known of the value of a name.
#[derive(Clone)]
pub(super) enum Local {
    Value(Range, Coding),
    Pool(Members),
}

impl Compiler<'_> {
    pub(super) fn control(&mut self, control: &Control<ValueId>) -> Option<Coded> {
        match *control {
            Control::Inlined { body, .. } => self.value(body),
            Control::Let { slot, value, body } => {
                let (value, body) = self.naming(slot, value, |compiler| compiler.value(body))?;
                Some(Coded { total: Total::Let(Box::new((value, body.total))), ..body })
            }
            Control::If { condition, then, otherwise } => {
                let (condition, then, otherwise) =
                    (self.total(condition)?.0, self.value(then)?, self.value(otherwise)?);
                self.either(condition, then, otherwise)
            }
            Control::Case { subject, ref arms, otherwise } => {
                let Coded { total, range, coding } = self.value(subject)?;
                let index = self.lets;
                let subject =
                    || Coded { total: Total::Local(index), range, coding: coding.clone() };
                self.lets += 1;
                let last = self.value(otherwise)?;
                // Each arm is one level further in, when the kernel runs.
                self.deepen(arms.len())?;
                let all = arms.iter().try_rfold(last, |later, (test, then)| {
                    self.steps(coding.bulk())?;
                    let (condition, then) = (self.passes(&subject, test)?, self.value(*then)?);
                    self.either(condition.total, then, later)
                })?;

                Some(Coded {
                    total: Total::Let(Box::new((Pool::Repeat(1, total.into()), all.total))),
                    ..all
                })
            }
            Control::Unpack { .. }
            | Control::Run { .. }
            | Control::Given { .. }
            | Control::Choose { .. }
            | Control::Call { .. } => None,
        }
    }

    /// Compiles what a name is given, and then a body in which it is the last local.
    pub(super) fn naming<T>(
        &mut self,
        slot: Slot,
        value: Bound,
        body: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<(Pool, T)> {
        let (members, local) = match value {
            Bound::Total(total) => {
                let Coded { total, range, coding } = self.value(total)?;
                (Pool::Repeat(1, total.into()), Local::Value(range, coding))
            }
            Bound::Pool(pool) => {
                let known = self.pool(pool).filter(|known| known.members.can_be_held())?;
                (known.pool, Local::Pool(known.members))
            }
        };
        self.locals[slot.index()] = Some((self.lets, local));
        self.lets += 1;
        let body = body(self);
        self.lets -= 1;
        Some((members, body?))
    }

    /// Whether the subject of a `case` passes the test of an arm.
    fn passes(&mut self, subject: &dyn Fn() -> Coded, test: &Test<ValueId>) -> Option<Coded> {
        let mut compare =
            |how, target| self.arg(target).and_then(|target| self.compare(subject(), how, target));
        match test {
            Test::Compare(how, target) => compare(*how, target),
            Test::Between(low, high) => {
                let (low, high) =
                    (compare(Comparison::AtLeast, low)?, compare(Comparison::AtMost, high)?);
                self.join((low.total, low.range), Operator::And, (high.total, high.range))
                    .map(Coded::from)
            }
            Test::OneOf(set) => {
                self.steps(set.len() as u64)?;
                let is_in = |value: &Value| {
                    value.as_number().is_some_and(|number| set.binary_search(&number).is_ok())
                };
                self.tabulate(vec![subject()], |only| Ok(is_in(&only[0]).into()))
            }
            Test::Among(_) | Test::Matched { .. } => None,
        }
    }
}
