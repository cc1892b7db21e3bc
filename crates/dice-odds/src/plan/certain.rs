//! The one value of a node that draws nothing.
//!
//! The body of a `let` has such arithmetic, as `r+5 >= 15` is, for each value of its name. Tables of odds with one row
//! each would cost ten times as much. A [residue](super::residue) also asks for it while only some answers are known,
//! which a compiled [turn](crate::turn) could not do.

use dice_core::internals::bulk;
use dice_core::internals::program::{Bound, Control, ValueId, ValueOp};
use dice_core::internals::rules::{self, Logic, Sign};
use dice_core::{Number, Value};

use super::Planner;
use super::names::Binding;
use crate::method::Method;
use crate::stop::Attempt;

/// A larger node is left to the general way, which counts its work as it goes.
const MAX_WHOLE_NODES: u32 = 128;

impl Planner<'_> {
    #[inline]
    pub(super) fn is_certain(&self, id: ValueId) -> bool {
        self.program.effects(id).is_certain() && self.methods().allow(Method::Evaluate)
    }

    #[inline]
    pub(super) fn evaluate(&mut self, id: ValueId) -> Attempt<Value> {
        if !matches!(self.program[id], ValueOp::Constant(_)) {
            self.methods().note(Method::Evaluate);
        }
        self.as_whole(id)?.map_or_else(|| self.value(id), |whole| Ok(whole.into()))
    }

    /// The value of a node, if that is a whole number which is quickly found from the names in force.
    #[inline]
    pub(super) fn as_whole(&self, id: ValueId) -> Attempt<Option<i64>> {
        let mut nodes_left = MAX_WHOLE_NODES;
        let whole = self.whole(id, &mut nodes_left);
        self.budget.spend(5 * u64::from(MAX_WHOLE_NODES - nodes_left))?;
        Ok(whole)
    }

    /// Declines all but small arithmetic on whole numbers that cannot fail.
    #[inline(always)]
    fn whole(&self, id: ValueId, nodes_left: &mut u32) -> Option<i64> {
        *nodes_left = nodes_left.checked_sub(1)?;
        match &self.program[id] {
            ValueOp::Constant(value) => value.as_i64(),
            ValueOp::Local(slot) => match &self.names[*slot] {
                Some(Binding::Total(value)) => value.as_i64(),
                Some(_) => self.answered(id)?.as_i64(),
                None => None,
            },
            op => self.whole_operation(id, op, nodes_left),
        }
    }

    fn whole_operation(&self, id: ValueId, op: &ValueOp, left: &mut u32) -> Option<i64> {
        match *op {
            ValueOp::Sum(ref terms) => {
                terms.iter().try_fold(0_i64, |total, &(sign, term)| match sign {
                    Sign::Plus => total.checked_add(self.whole(term, left)?),
                    Sign::Minus => total.checked_sub(self.whole(term, left)?),
                })
            }
            ValueOp::Product(ref factors) => {
                factors.iter().try_fold(1, |product: i64, &(by, factor)| {
                    by.apply(product.into(), self.whole(factor, left)?.into()).ok()?.to_i64()
                })
            }
            ValueOp::Compare(comparison, a, b) => {
                Some(comparison.holds(self.whole(a, left)?.cmp(&self.whole(b, left)?)).into())
            }
            ValueOp::Extreme(end, ref all) => {
                all[1..].iter().try_fold(self.whole(all[0], left)?, |best, &next| {
                    Some(end.pick(best, self.whole(next, left)?))
                })
            }
            ValueOp::Logic(logic, ref operands) => {
                let settling = logic == Logic::Or;
                for &operand in operands {
                    if (self.whole(operand, left)? != 0) == settling {
                        return Some(settling.into());
                    }
                }
                Some((!settling).into())
            }
            ValueOp::Control(Control::If { condition, then, otherwise }) => {
                self.whole(if self.whole(condition, left)? == 0 { otherwise } else { then }, left)
            }
            ValueOp::Unary(operator, operand) => {
                operator.apply(self.whole(operand, left)?.into()).ok()?.to_i64()
            }
            ValueOp::Variable(number) => number?.to_i64(),
            _ => self.answered(id)?.as_i64(),
        }
    }

    #[inline]
    pub(super) fn value(&mut self, id: ValueId) -> Attempt<Value> {
        self.operation(id).map_err(|stop| stop.or_at(self.program.about(id).span))
    }

    #[inline]
    fn number(&mut self, id: ValueId) -> Attempt<Number> {
        let number = Number::try_from(&self.value(id)?);
        Ok(number.map_err(|error| error.or_at(self.program.about(id).span))?)
    }

    fn operation(&mut self, id: ValueId) -> Attempt<Value> {
        let program = self.program;
        self.budget.spend(15 * (1 + program.operands(id).len() as u64))?;
        let at = |operand: ValueId| {
            move |error: dice_core::Error| error.or_at(program.about(operand).span)
        };
        Ok(match program[id] {
            ValueOp::Constant(ref value) => value.clone(),
            ValueOp::Variable(number) => number.unwrap_or_default().into(),
            ValueOp::Sum(ref terms) => {
                let mut total = Value::from(0);
                for &(sign, term) in terms {
                    total = match (total, self.value(term)?) {
                        (Value::Number(total), Value::Number(term)) => {
                            sign.apply(total, term).map(Value::from)
                        }
                        (total, term) => self
                            .budget
                            .spend(bulk(&total) + bulk(&term))
                            .and_then(|()| sign.apply_to_values(&total, &term)),
                    }
                    .map_err(at(term))?;
                }
                total
            }
            ValueOp::Product(ref factors) => {
                let mut product = self.number(factors[0].1)?;
                for &(by, factor) in &factors[1..] {
                    product = by.apply(product, self.number(factor)?).map_err(at(factor))?;
                }
                product.into()
            }
            ValueOp::Compare(comparison, left, right) => {
                comparison.of_values(&self.value(left)?, &self.value(right)?)?.into()
            }
            ValueOp::Unary(operator, operand) => operator.apply(self.number(operand)?)?.into(),
            ValueOp::Extreme(end, ref all) => {
                let first = self.number(all[0])?;
                all[1..]
                    .iter()
                    .try_fold(first, |best, &next| {
                        self.number(next).map(|next| end.pick(best, next))
                    })?
                    .into()
            }
            ValueOp::Logic(logic, ref operands) => {
                // One true operand settles an `or`, and one false operand an `and`.
                let settling = logic == Logic::Or;
                for &operand in operands {
                    if (self.number(operand)? != Number::ZERO) == settling {
                        return Ok(settling.into());
                    }
                }
                (!settling).into()
            }
            ValueOp::Control(Control::Inlined { body, .. }) => self.value(body)?,
            ValueOp::Control(Control::If { condition, then, otherwise }) => {
                let branch = if self.number(condition)? == Number::ZERO { otherwise } else { then };
                self.value(branch)?
            }
            ValueOp::Control(Control::Let { slot, value: Bound::Total(value), body })
                if self.names[slot].is_none() =>
            {
                let value = Binding::Total(self.value(value)?);
                self.with(slot, value, |planner| planner.value(body))?
            }
            _ => return self.rarer_operation(id),
        })
    }

    #[inline(never)]
    fn rarer_operation(&mut self, id: ValueId) -> Attempt<Value> {
        if let Some(answer) = self.answered(id) {
            return Ok(answer);
        }
        match self.program[id] {
            ValueOp::Local(slot) => self.names.total(slot),
            ValueOp::Label(inner, _) => self.value(inner),
            ValueOp::Tuple(ref parts) => {
                let tuple =
                    parts.iter().map(|&part| self.value(part)).collect::<Attempt<Value>>()?;
                self.budget.spend(50 + bulk(&tuple))?;
                Ok(tuple)
            }
            ValueOp::Round { mode, value, ref places } => {
                let value = self.number(value)?;
                self.budget.spend(100)?;
                Ok(rules::round(mode, value, places.settle(&mut |&places| self.value(places))?)?
                    .into())
            }
            ValueOp::Control(Control::Case { subject, ref arms, otherwise }) => {
                let subject = self.value(subject)?;
                for (test, then) in arms {
                    self.budget.spend(20 + bulk(&subject))?;
                    if test.settle(&mut |&target| self.value(target))?.matches(&subject)? {
                        return self.value(*then);
                    }
                }
                self.value(otherwise)
            }
            ValueOp::Total(pool) | ValueOp::Ask { pool, .. } => {
                match self.certain_answer(id, pool)? {
                    Some(answer) => Ok(answer),
                    None => self.by_its_odds(id),
                }
            }
            _ => self.by_its_odds(id),
        }
    }

    /// The general way is right for any node.
    fn by_its_odds(&mut self, id: ValueId) -> Attempt<Value> {
        self.budget.spend(100)?;
        Ok(self.node(id)?.value(0))
    }
}
